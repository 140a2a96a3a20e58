#include "irt/checks/tailor-person-fit.h"

#include "stats/tailor-discoveries.h"

#define N_POINTS TAILOR_QUADRATURE_POINTS
#define MIN_ANSWERS 5
/* Nobody above this lz* could be flagged, so their chance is not worked out. */
#define SUSPECT_LZ (-2.5)
#define NEWTON_STEPS 12
/* The false discovery rate. It is also the chance that anyone is flagged if everybody fits. */
#define FALSE_ALARMS 0.01
/* In a long test, a misfit with a lower infit than this is beyond chance but slight. */
#define MIN_INFIT 1.2

/* What one answer to one item adds to a person's sums, at one ability. */
typedef struct
{
  float chance;
  float surprise; /* The log chance, less its mean. */
  float score;    /* The derivative of the log chance by ability. */
  float square;   /* The squared residual of the points. */
  /* The rest are the same for each of the item's answers. */
  float surprise_variance;
  float covariance; /* Of the surprise and the score. */
  float information;
  float points_variance;
} Terms;

typedef struct
{
  const TailorScoredSample *sample;
  const TailorContext *context;
  gsize *first_terms; /* By item, and the end. */
  guint8 *points;     /* By person: the point of the grid nearest their ability, or N_POINTS. */
  TailorPersonFit *fits;
  double *chances; /* By person: of so low an lz*. */
} Work;

static void
fill_terms (const TailorItem *item, double theta, Terms *terms)
{
  const guint n = tailor_item_get_n_categories (item);
  TailorCategory categories[TAILOR_MAX_CATEGORIES];
  Terms shared = { .information = tailor_item_evaluate (item, theta, categories) };
  double mean_log = 0, mean_points = 0;

  for (guint k = 0; k < n; k++)
    {
      terms[k].surprise = log (MAX (categories[k].chance, 1e-30));
      mean_log += categories[k].chance * terms[k].surprise;
      mean_points += categories[k].chance * k;
    }
  for (guint k = 0; k < n; k++)
    {
      const double surprise = terms[k].surprise - mean_log;

      shared.surprise_variance += categories[k].chance * surprise * surprise;
      shared.covariance += categories[k].chance * surprise * categories[k].score;
      shared.points_variance += categories[k].chance * (k - mean_points) * (k - mean_points);
    }
  for (guint k = 0; k < n; k++)
    {
      shared.chance = categories[k].chance;
      shared.surprise = terms[k].surprise - mean_log;
      shared.score = categories[k].score;
      shared.square = (k - mean_points) * (k - mean_points);
      terms[k] = shared;
    }
}

/* The cumulant generating function of a person's statistic, with its two derivatives. */
typedef struct
{
  double value;
  double slope;
  double curvature;
} Cumulants;

/* The statistic is the sum of each answer's surprise less @overlap times its score. */
static Cumulants
find_cumulants (const Work *self, gsize person, const Terms *row, double overlap, double t)
{
  const TailorScoredSample *sample = self->sample;
  Cumulants sum = { 0 };

  for (TailorWalk at = tailor_answers_walk (sample->answers, person);
       tailor_scored_sample_next (sample, &at);)
    {
      double total = 0, mean = 0, square = 0;

      for (gsize k = self->first_terms[at.item]; k < self->first_terms[at.item + 1]; k++)
        {
          const double term = row[k].surprise - overlap * row[k].score;
          const double weight = row[k].chance * exp (MIN (t * term, 300));

          total += weight;
          mean += weight * term;
          square += weight * term * term;
        }
      sum.value += log (total);
      sum.slope += mean / total;
      sum.curvature += square / total - mean * mean / total / total;
    }

  return sum;
}

/* The chance of a @statistic as low. Its lower tail is far longer than the normal's, which matters
 * for the worst of thousands of persons, so this is the saddlepoint approximation (Bahadur & Rao
 * 1960). Newton's method finds the t at which the slope of the cumulants equals the statistic. */
static double
find_chance (const Work *self, gsize person, const Terms *row, double overlap, double statistic)
{
  const double max_step = 0.5;
  double t = -max_step;
  Cumulants at = find_cumulants (self, person, row, overlap, t);

  for (guint step = 0; step < NEWTON_STEPS; step++)
    {
      const double change = (statistic - at.slope) / MAX (at.curvature, 1e-9);

      if (fabs (change) < 0.02)
        break;
      t += CLAMP (change, -max_step, -t / 2);
      at = find_cumulants (self, person, row, overlap, t);
    }

  return exp (at.value - t * statistic) / fmax (1, -t * sqrt (2 * G_PI * at.curvature));
}

/* @row has the terms of all items at the person's ability. */
static void
fit_person (const Work *self, gsize i, const Terms *row)
{
  const TailorScoredSample *sample = self->sample;
  Terms sum = { 0 };
  gsize n_answers = 0;
  double overlap, statistic, variance;

  for (TailorWalk at = tailor_answers_walk (sample->answers, i);
       tailor_scored_sample_next (sample, &at);)
    {
      const Terms *own = &row[self->first_terms[at.item]
                              + tailor_item_read_walk (&sample->bank->items[at.item], &at)];

      sum.surprise += own->surprise;
      sum.score += own->score;
      sum.square += own->square;
      sum.surprise_variance += own->surprise_variance;
      sum.covariance += own->covariance;
      sum.information += own->information;
      sum.points_variance += own->points_variance;
      n_answers++;
    }

  overlap = sum.information > 0 ? sum.covariance / sum.information : 0;
  statistic = sum.surprise - overlap * sum.score;
  variance = sum.surprise_variance - overlap * sum.covariance;
  if (n_answers < MIN_ANSWERS || !(variance > 1e-4))
    return;

  self->fits[i] =
      (TailorPersonFit){ statistic / sqrt (variance), sum.square / sum.points_variance };
  self->chances[i] =
      self->fits[i].lz < SUSPECT_LZ ? find_chance (self, i, row, overlap, statistic) : 1;
}

/* lz* hardly changes with a small error in ability, so the persons nearest a @point of the grid
 * share its terms. */
static void
fit_at_point (gsize point, gsize end, guint worker, gpointer user_data)
{
  const Work *self = user_data;
  const TailorScoredSample *sample = self->sample;
  const TailorBank *bank = sample->bank;
  g_autofree Terms *row = NULL;

  if (memchr (self->points, (int) point, sample->answers->n_persons) == NULL)
    return;

  row = g_new0 (Terms, self->first_terms[bank->n_items]);
  for (gsize j = 0; j < bank->n_items; j++)
    if (tailor_bits_get (sample->usable, j))
      fill_terms (&bank->items[j], sample->grid[point], row + self->first_terms[j]);
  for (gsize i = 0; i < sample->answers->n_persons; i++)
    if (self->points[i] == point && !tailor_context_is_cancelled (self->context))
      fit_person (self, i, row);
}

TailorPersonFit *
tailor_person_fit_find (const TailorScoredSample *sample, TailorContext *context)
{
  const TailorBank *bank = sample->bank;
  const gsize n_persons = sample->answers->n_persons;
  g_autofree gsize *first_terms = g_new0 (gsize, bank->n_items + 1);
  g_autofree guint8 *points = g_malloc (n_persons);
  g_autofree double *chances = g_new (double, n_persons);
  Work work = { sample, context, first_terms, points, g_new (TailorPersonFit, n_persons), chances };
  double bound;

  for (gsize j = 0; j < bank->n_items; j++)
    first_terms[j + 1] = first_terms[j] + tailor_item_get_n_categories (&bank->items[j]);
  for (gsize i = 0; i < n_persons; i++)
    {
      const double place =
          (sample->abilities[i] - sample->grid[0]) / (sample->grid[1] - sample->grid[0]);

      points[i] = isnan (place) ? N_POINTS : lround (CLAMP (place, 0, N_POINTS - 1));
      work.fits[i] = (TailorPersonFit){ NAN, NAN };
      chances[i] = NAN;
    }

  tailor_parallel_for (context, N_POINTS, 1, fit_at_point, &work);
  bound = tailor_discoveries_find_bound (chances, n_persons, FALSE_ALARMS);
  for (gsize i = 0; i < n_persons; i++)
    work.fits[i].misfits = chances[i] <= bound && work.fits[i].infit >= MIN_INFIT;

  return work.fits;
}
