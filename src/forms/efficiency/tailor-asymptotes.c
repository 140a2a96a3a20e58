#include "forms/efficiency/tailor-asymptotes.h"

#include <gsl/gsl_cdf.h>

#include "core/tailor-statistics.h"
#include "irt/tailor-item.h"

#define MIN_ITEMS 8
/* More persons would say no more, given the error that follows. */
#define MAX_PERSONS 20000
/* The curve is not exactly logistic, which adds about this much error. */
#define MODEL_ERROR 0.015
/* A flat likelihood rules out less than a normal one of the same deviation would. */
#define WIDENING 1.3
/* A person's answers to the quarter go together, so they count for only this much each. */
#define ANSWER_WEIGHT 0.6
/* The curve is fitted up to this percentile, short of the other asymptote. */
#define REACH 0.75

#define MAX_STRATA 32
/* The asymptotes that are tried, in equal steps from 0. */
#define STEP 0.02
#define GUESSING_STEPS 29
#define SLIPS_STEPS 9

/* Persons with about the same score on the other items. */
typedef struct
{
  double n_persons;
  double z;    /* Their normal score. */
  double hits; /* Their answers of the kind that is counted, to the items of the quarter. */
} Stratum;

typedef struct
{
  Stratum strata[MAX_STRATA];
  gsize n_strata;
  gsize length; /* Of the quarter. */
} Regression;

/* @rows are the answers' right ones or their wrong ones, and @quarter and @rest are rows of bits.
 */
static void
stratify (Regression *self,
          const TailorAnswers *answers,
          const guint64 *rows,
          const guint64 *quarter,
          const guint64 *rest)
{
  const gsize n = MIN (answers->n_persons, MAX_PERSONS), stride = answers->stride;
  const gsize n_scores = tailor_bits_count (rest, stride) + 1;
  Stratum all[MAX_STRATA] = { 0 };
  double below = 0;

  for (gsize i = 0; i < n; i++)
    {
      const guint64 *row = rows + (guint64) i * answers->n_persons / n * stride;
      Stratum *stratum = &all[tailor_bits_count_both (row, rest, stride) * MAX_STRATA / n_scores];

      stratum->n_persons++;
      stratum->hits += tailor_bits_count_both (row, quarter, stride);
    }

  for (gsize s = 0; s < MAX_STRATA && below < REACH * n; s++)
    if (all[s].n_persons > 0)
      {
        all[s].z = gsl_cdf_ugaussian_Pinv ((below + all[s].n_persons / 2) / n);
        below += all[s].n_persons;
        self->strata[self->n_strata++] = all[s];
      }
}

/* Takes one step of Fisher scoring in the intercept and slope of the logit, which are @line, for a
 * given @floor. Returns the log-likelihood before the step. A weak prior keeps the line finite, and
 * its slope near that of usual items. */
static double
improve_line (const Regression *self, double floor, double *line)
{
  const double precisions[] = { 0.04, 1 }, centres[] = { -1, 1.3 };
  double gradient[2], information[3] = { precisions[0], 0, precisions[1] };
  double log_likelihood = 0, determinant;

  for (gsize t = 0; t < 2; t++)
    {
      gradient[t] = precisions[t] * (centres[t] - line[t]);
      log_likelihood -= gradient[t] * (centres[t] - line[t]) / 2;
    }

  for (gsize s = 0; s < self->n_strata; s++)
    {
      const Stratum *stratum = &self->strata[s];
      const double n = ANSWER_WEIGHT * stratum->n_persons * self->length,
                   hits = ANSWER_WEIGHT * stratum->hits;
      const TailorLogistic curve = tailor_logistic (line[0] + line[1] * stratum->z, floor, 1);
      const double ratio = curve.change / (curve.right * curve.wrong);

      log_likelihood += hits * log (curve.right) + (n - hits) * log (curve.wrong);
      gradient[0] += (hits - n * curve.right) * ratio;
      gradient[1] += (hits - n * curve.right) * ratio * stratum->z;
      information[0] += n * curve.change * ratio;
      information[1] += n * curve.change * ratio * stratum->z;
      information[2] += n * curve.change * ratio * stratum->z * stratum->z;
    }

  determinant = information[0] * information[2] - information[1] * information[1];
  line[0] +=
      CLAMP ((information[2] * gradient[0] - information[1] * gradient[1]) / determinant, -1, 1);
  line[1] +=
      CLAMP ((information[0] * gradient[1] - information[1] * gradient[0]) / determinant, -1, 1);

  return log_likelihood;
}

/* The mean and deviation of the profile likelihood. Each floor starts from the line of the last. */
static TailorAsymptote
fit_floor (const Regression *self, gsize n_steps)
{
  double line[] = { -1, 1.3 }, profile[GUESSING_STEPS];
  double peak = -INFINITY, total = 0, sum = 0, squares = 0, mean;
  gsize n_tried = 0;

  for (guint round = 0; round < 4; round++)
    improve_line (self, 0, line);
  while (n_tried < n_steps && (n_tried == 0 || profile[n_tried - 1] > peak - 10))
    {
      improve_line (self, n_tried * STEP, line);
      profile[n_tried] = improve_line (self, n_tried * STEP, line);
      peak = fmax (peak, profile[n_tried++]);
    }

  for (gsize step = 0; step < n_tried; step++)
    {
      const double weight = exp (profile[step] - peak);

      total += weight;
      sum += weight * step * STEP;
      squares += weight * pow (step * STEP, 2);
    }
  mean = sum / total;

  return (TailorAsymptote){ mean, sqrt (fmax (squares / total - mean * mean, 0)) * WIDENING
                                      + MODEL_ERROR };
}

/* @rows are as for stratify(). The quarter has the items with the fewest @n_hits, their ones. */
static TailorAsymptote
find_asymptote (const TailorAnswers *answers,
                const guint64 *rows,
                const guint32 *items,
                const double *n_hits,
                gsize n_items,
                gsize n_steps)
{
  g_autofree guint32 *order = g_new (guint32, n_items);
  g_autofree guint64 *quarter = g_new0 (guint64, answers->stride);
  g_autofree guint64 *rest = g_new0 (guint64, answers->stride);
  Regression regression = { .length = (n_items + 3) / 4 };

  tailor_order (n_hits, n_items, order);
  for (gsize j = 0; j < n_items; j++)
    tailor_bits_set (j < regression.length ? quarter : rest, items[order[j]]);
  stratify (&regression, answers, rows, quarter, rest);

  return fit_floor (&regression, n_steps);
}

TailorAsymptotes
tailor_find_asymptotes (const TailorAnswers *answers, const guint32 *items, gsize n_items)
{
  g_autoptr (TailorAnswers) by_item = NULL;
  g_autofree double *n_right = g_new (double, n_items);
  g_autofree double *n_wrong = g_new (double, n_items);

  if (n_items < MIN_ITEMS)
    return TAILOR_UNKNOWN_ASYMPTOTES;

  by_item = tailor_answers_transpose (answers);
  for (gsize j = 0; j < n_items; j++)
    {
      n_right[j] = tailor_answers_count_right (by_item, items[j]);
      n_wrong[j] = answers->n_persons - n_right[j];
    }

  return (TailorAsymptotes){
    .guessing = find_asymptote (answers, answers->right, items, n_right, n_items, GUESSING_STEPS),
    .slips = find_asymptote (answers, answers->wrong, items, n_wrong, n_items, SLIPS_STEPS),
  };
}
