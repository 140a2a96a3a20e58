#include "irt/tailor-posterior.h"

#include <string.h>

/* A product of chances is scaled back to a sum of 1 after this many, long before it underflows. */
#define ANSWERS_PER_SCALING 8
/* A chance counts as at least this, so that those many stay within a double. */
#define LEAST_CHANCE 1e-30

struct _TailorLikelihoods
{
  TailorBank *bank;
  TailorQuadrature quadrature;
  gsize *first_rows; /* By item. */
  double *chances;
};

TailorLikelihoods *
tailor_likelihoods_new (const TailorBank *bank, const TailorQuadrature *quadrature)
{
  TailorLikelihoods *self = g_new (TailorLikelihoods, 1);
  const gsize n_points = quadrature->n_points;
  gsize n_rows = 0;

  self->bank = tailor_bank_ref (bank);
  self->quadrature = *quadrature;
  self->first_rows = g_new (gsize, bank->n_items);
  for (gsize j = 0; j < bank->n_items; j++)
    {
      self->first_rows[j] = n_rows;
      n_rows += tailor_item_get_n_categories (&bank->items[j]);
    }

  self->chances = g_new (double, n_rows *n_points);
  for (gsize j = 0; j < bank->n_items; j++)
    {
      const TailorItem *item = &bank->items[j];
      double *rows = self->chances + self->first_rows[j] * n_points;

      tailor_item_tabulate (item, quadrature, rows);
      for (gsize k = 0; k < tailor_item_get_n_categories (item) * n_points; k++)
        rows[k] = tailor_item_is_usable (item) ? MAX (rows[k], LEAST_CHANCE) : 1;
    }

  return self;
}

void
tailor_likelihoods_free (TailorLikelihoods *self)
{
  tailor_bank_unref (self->bank);
  g_free (self->first_rows);
  g_free (self->chances);
  g_free (self);
}

const double *
tailor_likelihoods_get_row (const TailorLikelihoods *self, gsize item, guint category)
{
  return self->chances + (self->first_rows[item] + category) * self->quadrature.n_points;
}

/* Makes the @n @weights sum to 1, and returns the logarithm of the sum that they had. A floor keeps
 * denormal numbers, which are slow, out of later products. */
static double
normalise (double *weights, gsize n)
{
  double total = 0, scale;

#pragma omp simd reduction(+ : total)
  for (gsize q = 0; q < n; q++)
    total += weights[q];
  scale = 1 / total;
#pragma omp simd
  for (gsize q = 0; q < n; q++)
    weights[q] = weights[q] * scale + 1e-200;

  return log (total);
}

double
tailor_posterior_find (const TailorLikelihoods *likelihoods,
                       const double *prior,
                       const TailorAnswers *answers,
                       gsize person,
                       double *posterior)
{
  const gsize n_points = likelihoods->quadrature.n_points;
  const guint64 *right = tailor_answers_right_row (answers, person);
  const guint64 *wrong = tailor_answers_wrong_row (answers, person);
  double log_likelihood = 0;
  gsize n_answers = 0;

  memcpy (posterior, prior != NULL ? prior : likelihoods->quadrature.weights,
          n_points * sizeof *posterior);
  for (gsize w = 0; w < answers->stride; w++)
    for (guint64 word = right[w] | wrong[w]; word != 0;)
      {
        const gsize j = 64 * w + tailor_bits_pop (&word);
        const guint category =
            tailor_item_read_answer (&likelihoods->bank->items[j], answers, person, j);
        const double *row = tailor_likelihoods_get_row (likelihoods, j, category);

#pragma omp simd
        for (gsize q = 0; q < n_points; q++)
          posterior[q] *= row[q];
        if (++n_answers % ANSWERS_PER_SCALING == 0)
          log_likelihood += normalise (posterior, n_points);
      }

  return log_likelihood + normalise (posterior, n_points);
}

TailorPosteriorMoments
tailor_posterior_measure (const TailorQuadrature *quadrature, const double *posterior)
{
  const double *points = quadrature->abilities;
  double mean = 0, variance = 0, logs[3];
  gsize peak = 1;
  TailorPosteriorMoments moments;

  for (gsize q = 0; q < quadrature->n_points; q++)
    mean += posterior[q] * points[q];
  for (gsize q = 0; q < quadrature->n_points; q++)
    variance += posterior[q] * (points[q] - mean) * (points[q] - mean);
  moments = (TailorPosteriorMoments){ mean, variance };

  for (gsize q = 2; q + 1 < quadrature->n_points; q++)
    peak = posterior[q] > posterior[peak] ? q : peak;
  for (gsize k = 0; k < 3; k++)
    logs[k] = log (posterior[peak - 1 + k]);
  tailor_posterior_sharpen (points + peak - 1, logs, &moments);

  return moments;
}

void
tailor_posterior_sharpen (const double *points, const double *logs, TailorPosteriorMoments *moments)
{
  const double before = points[1] - points[0], after = points[2] - points[1];
  /* The parabola's slopes halfway between the points. */
  const double rise = (logs[1] - logs[0]) / before, fall = (logs[1] - logs[2]) / after;
  const double variance = (before + after) / 2 / (rise + fall);
  const double mean = points[1] - before / 2 + rise * variance;

  /* A posterior that is piled against an end of the grid is narrow without being curved. */
  if (moments->variance > TAILOR_NARROW * before * after || variance <= 0
      || variance > before * after)
    return;

  *moments = (TailorPosteriorMoments){ CLAMP (mean, points[0], points[2]), variance };
}
