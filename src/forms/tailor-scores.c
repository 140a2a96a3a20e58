#include "forms/tailor-scores.h"

#include <gsl/gsl_randist.h>
#include <math.h>

/* Errorless answers have 2k = n, which would make every efficiency infinite. */
#define MAX_SHARE 0.95

TailorScores *
tailor_scores_new (gsize n_items)
{
  TailorScores *self = g_new0 (TailorScores, 1);

  self->n_items = n_items;
  self->counts = g_new0 (double, n_items + 1);

  return self;
}

TailorScores *
tailor_scores_copy (const TailorScores *self)
{
  TailorScores *copy = g_memdup2 (self, sizeof *self);

  copy->counts = g_memdup2 (self->counts, (self->n_items + 1) * sizeof (double));

  return copy;
}

void
tailor_scores_free (TailorScores *self)
{
  if (self != NULL)
    g_free (self->counts);
  g_free (self);
}

void
tailor_scores_add_answers (TailorScores *self,
                           const TailorAnswers *answers,
                           const guint32 *items,
                           const double *weights)
{
  const gsize n = self->n_items;
  const double n_before = tailor_scores_get_moments (self).n_persons;
  g_autofree guint64 *mask = g_new0 (guint64, answers->stride);
  g_autofree double *passed = g_new (double, 64 * answers->stride);
  double n_added = 0;
  double total = 0;
  double variance = 0;

  for (gsize j = 0; j < n; j++)
    tailor_bits_set (mask, items[j]);

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      const guint64 *row = tailor_answers_right_row (answers, i);
      gsize score = 0;

      for (gsize w = 0; w < answers->stride; w++)
        score += tailor_bits_count_word (row[w] & mask[w]);
      self->counts[score] += weights[i];
      n_added += weights[i];
      total += weights[i] * score;
    }

  if (n_added == 0)
    return;

  tailor_bits_sum_columns (answers->right, answers->n_persons, answers->stride, weights, passed);
  for (gsize j = 0; j < n; j++)
    variance += pow ((passed[items[j]] - total / n) / n_added, 2) / n;
  self->item_variance += (variance - self->item_variance) * n_added / (n_before + n_added);
}

static unsigned long
next_bits (void *state)
{
  return tailor_random_bits (state);
}

static double
next_uniform (void *state)
{
  return tailor_random_uniform (state);
}

void
tailor_scores_resample (TailorScores *self, TailorRandom *random)
{
  static const gsl_rng_type type = { "tailor", G_MAXUINT32, 0, 0, NULL, next_bits, next_uniform };
  const gsl_rng source = { &type, random };
  const double n_persons = fmin (round (tailor_scores_get_moments (self).n_persons), G_MAXINT32);
  g_autofree guint *drawn = g_new (guint, self->n_items + 1);

  gsl_ran_multinomial (&source, self->n_items + 1, n_persons, self->counts, drawn);
  for (gsize x = 0; x <= self->n_items; x++)
    self->counts[x] = drawn[x];
}

/* Adds @count persons of @score, out of @n, to their hypergeometric scores on @shorter. */
static void
spread_score (TailorScores *shorter, gsize n, gsize score, double count)
{
  const gsize m = shorter->n_items;
  const gsize first = m + score > n ? m + score - n : 0;
  double mass = count * gsl_ran_hypergeometric_pdf (first, score, n - score, m);

  for (gsize x = first; x <= MIN (score, m); x++)
    {
      shorter->counts[x] += mass;
      mass *= (double) (score - x) * (m - x) / ((x + 1.0) * (n + x + 1 - score - m));
    }
}

TailorScores *
tailor_scores_shorten (const TailorScores *self, gsize n_items)
{
  const gsize n = self->n_items;
  TailorScores *shorter;

  if (n <= n_items)
    return tailor_scores_copy (self);

  shorter = tailor_scores_new (n_items);
  for (gsize score = 0; score <= n; score++)
    if (self->counts[score] > 0)
      spread_score (shorter, n, score, self->counts[score]);
  shorter->k = self->k * n_items * (n_items - 1.0) / (n * (n - 1.0));

  return shorter;
}

TailorScoreMoments
tailor_scores_get_moments (const TailorScores *self)
{
  TailorScoreMoments moments = { 0 };

  for (gsize x = 0; x <= self->n_items; x++)
    {
      moments.n_persons += self->counts[x];
      moments.mean += self->counts[x] * x;
    }
  moments.mean /= moments.n_persons;

  for (gsize x = 0; x <= self->n_items; x++)
    moments.variance += self->counts[x] * pow (x - moments.mean, 2) / moments.n_persons;

  return moments;
}

double
tailor_scores_get_kr20 (const TailorScores *self)
{
  const TailorScoreMoments moments = tailor_scores_get_moments (self);
  const double n = self->n_items;
  const double within = moments.mean * (n - moments.mean) / n - n * self->item_variance;

  return n > 1 && moments.variance > 0 ? n / (n - 1) * (1 - within / moments.variance) : NAN;
}

double
tailor_scores_get_reliability (const TailorScores *self)
{
  const TailorScoreMoments moments = tailor_scores_get_moments (self);
  const double n = self->n_items;
  const double error = (n - 2 * self->k) * (moments.mean * (n - moments.mean) - moments.variance)
                       / (n * (n - 1) + 2 * self->k);

  return moments.variance > 1e-9 ? 1 - error / moments.variance : NAN;
}

void
tailor_scores_set_kr20 (TailorScores *self, double kr20)
{
  const TailorScoreMoments moments = tailor_scores_get_moments (self);
  const double n = self->n_items;

  self->item_variance =
      (moments.mean * (n - moments.mean) / n - moments.variance * (1 - kr20 * (n - 1) / n)) / n;
}

static double
limit_k (const TailorScores *self, double k)
{
  return fmin (fmax (k, 0), MAX_SHARE * self->n_items / 2);
}

double
tailor_scores_get_lord_k (const TailorScores *self)
{
  const TailorScoreMoments moments = tailor_scores_get_moments (self);
  const double n = self->n_items;
  const double rest =
      moments.mean * (n - moments.mean) - moments.variance - n * self->item_variance;

  return limit_k (self, n * n * (n - 1) * self->item_variance / 2 / rest);
}

double
tailor_scores_get_corrected_k (const TailorScores *self)
{
  const TailorScoreMoments moments = tailor_scores_get_moments (self);
  const double n = self->n_items;
  const double total = moments.mean * (n - moments.mean) / (n * n);
  const double covariance = (moments.variance / n - total + self->item_variance) / (n - 1);
  const double persons = G_PI_2 * fmax (covariance, 0) / total;
  const double items = G_PI_2 * self->item_variance / total;
  const double shortfall = (asin (fmin (sin (persons) + sin (items), 1)) - persons) / items;

  return limit_k (self, tailor_scores_get_lord_k (self) * (items > 0 ? fmax (shortfall, 1) : 1));
}
