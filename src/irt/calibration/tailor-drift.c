/* Common items that behave differently in two groups. */

#include <gsl/gsl_cdf.h>

#include "irt/calibration/tailor-expectation.h"

/* The chance that any item of a test without drift is beyond chance. */
#define FALSE_ALARMS 0.05
/* In the first group's standard deviations. */
#define LEAST_DRIFT 0.2
#define SCORING_STEPS 8
/* Over less than this, the information does not change. */
#define SLIGHT_SHIFT 0.01

typedef struct
{
  double shift; /* Of the intercept. */
  double variance;
  int extreme; /* 1 if the whole group passed the item, -1 if it failed it, and else 0. */
} Shift;

/* Refits the intercept of item @index to one group's @expectation. The shift is NAN if the group
 * did not answer it. A group that all passed or all failed is given half an answer of the other
 * kind, which keeps the shift finite.
 *
 * The variance is the inverse of the mean information along the shift, as in Terrell's gradient
 * statistic. The information at its end alone would not do: it vanishes for an item that has become
 * very easy or very hard, so the grossest drift would seem the least certain. */
static Shift
refit (const TailorState *state, const TailorExpectation *expectation, gsize index)
{
  const TailorItemCounts *counts = &expectation->counts[index];
  const double *item = state->items[index];
  double moved[TAILOR_N_TERMS] = { item[0], item[1], item[2] };
  double right = 0, wrong = 0, information = 0, first_gradient = 0, shift;
  int extreme;

  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    {
      right += counts->right[q];
      wrong += counts->wrong[q];
    }
  if (right == 0 && wrong == 0)
    return (Shift){ NAN, NAN };

  extreme = (wrong == 0) - (right == 0);
  for (int n = 0; n < SCORING_STEPS; n++)
    {
      TailorItemScore score;
      double gradient;

      tailor_item_score (state, index, moved, tailor_expectation_get_rows (expectation, index),
                         &score);
      gradient = score.gradient[TAILOR_INTERCEPT] - extreme / 2.0;
      if (n == 0)
        first_gradient = gradient;
      information = score.information.at[TAILOR_INTERCEPT][TAILOR_INTERCEPT] + 1e-9;
      moved[TAILOR_INTERCEPT] += CLAMP (gradient / information, -1, 1);
    }

  shift = moved[TAILOR_INTERCEPT] - item[TAILOR_INTERCEPT];
  if (fabs (shift) > SLIGHT_SHIFT && first_gradient / shift > 0)
    information = first_gradient / shift;

  return (Shift){ shift, 1 / information, extreme };
}

TailorDrift *
tailor_calibration_find_drift (const TailorCalibration *self,
                               const TailorAnswers *answers,
                               const TailorCalibrationOptions *options,
                               TailorContext *context)
{
  const TailorState *state = self->state;
  const gsize n_items = answers->n_items;
  g_autofree double *weights = g_new (double, answers->n_persons);
  g_autofree Shift *shifts = g_new (Shift, 2 * n_items);
  TailorDrift *drifts;
  gsize n_common = 0;
  double critical;

  g_return_val_if_fail (self->n_groups >= 2, NULL);

  for (int g = 0; g < 2; g++)
    {
      g_autoptr (TailorPatterns) patterns = NULL;
      g_autoptr (TailorExpectation) expectation = NULL;

      for (gsize i = 0; i < answers->n_persons; i++)
        weights[i] =
            (options->groups[i] == g) * (options->weights != NULL ? options->weights[i] : 1);
      patterns =
          tailor_patterns_new (answers, self->grouping, state->categories, weights, TRUE, context);
      expectation = tailor_expectation_new (patterns, context);
      if (!tailor_expectation_run (expectation, state))
        return NULL;
      for (gsize j = 0; j < n_items; j++)
        shifts[2 * j + g] = refit (state, expectation, j);
    }

  drifts = g_new (TailorDrift, n_items);
  for (gsize j = 0; j < n_items; j++)
    {
      const TailorItem *item = &self->bank->items[j];
      const Shift *pair = &shifts[2 * j];
      const double z = (pair[0].shift - pair[1].shift) / sqrt (pair[0].variance + pair[1].variance);

      drifts[j] = (TailorDrift){ { NAN, NAN }, NAN, FALSE };
      /* An item that everybody passed, or everybody failed, has no difficulty to compare. */
      if (isnan (z) || pair[0].extreme * pair[1].extreme > 0)
        continue;
      drifts[j].difficulties[0] = item->b - pair[0].shift / item->a;
      drifts[j].difficulties[1] = item->b - pair[1].shift / item->a;
      drifts[j].z = item->a < 0 ? -z : z;
      n_common++;
    }

  critical = gsl_cdf_ugaussian_Qinv (FALSE_ALARMS / 2 / MAX (n_common, 1));
  for (gsize j = 0; j < n_items; j++)
    drifts[j].drifts = fabs (drifts[j].z) > critical
                       && fabs (drifts[j].difficulties[1] - drifts[j].difficulties[0])
                              > LEAST_DRIFT * self->populations[0].sd;

  return drifts;
}
