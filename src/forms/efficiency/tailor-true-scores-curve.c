#include "forms/efficiency/tailor-true-scores-private.h"

#include <gsl/gsl_randist.h>
#include <math.h>

void
tailor_true_scores_get_curve (const TailorTrueScores *self, TailorEfficiencyCurve *curve)
{
  double places[TAILOR_PERCENTILES];

  tailor_curve_clear (curve);
  tailor_curve_locate (self->masses, TAILOR_NODES, places);
  for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
    {
      double log_information[TAILOR_SIDES];

      for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
        {
          const Test *test = &self->tests[side];
          const double zeta = tailor_curve_interpolate (test->zeta, TAILOR_NODES, places[i]);
          const double rise = tailor_curve_interpolate (test->log_rise, TAILOR_NODES, places[i]);
          const double distortion =
              tailor_curve_interpolate (test->distortion, TAILOR_NODES, places[i]);
          const double error =
              sqrt (tailor_error_variance (test->n_items, test->k, zeta) * exp (distortion));

          curve->true_score[side][i] = zeta * test->n_items;
          curve->error[side][i] = error;
          log_information[side] = 2 * (rise + log (test->n_items / error));
        }
      curve->log_re[i] = log_information[TAILOR_Y] - log_information[TAILOR_X];
    }
}

static double
average (const TailorTrueScores *self, const double *values)
{
  double mean = 0;

  for (gsize q = 0; q < TAILOR_NODES; q++)
    mean += self->masses[q] * values[q];

  return mean;
}

double
tailor_true_scores_get_log_slope (const TailorTrueScores *self, TailorTestSide side)
{
  return average (self, self->tests[side].log_slope);
}

double
tailor_true_scores_get_earned (const TailorTrueScores *self, TailorTestSide side)
{
  return 1 - self->tests[side].floor / average (self, self->tests[side].zeta);
}

double
tailor_true_scores_get_fitted (const TailorTrueScores *self, TailorTestSide side, gsize score)
{
  const Test *test = &self->tests[side];
  TailorNodeValues density;

  if (test->n_items <= MAX_LENGTH)
    return test->fitted[score];

  /* A long test's errors are near enough normal; they are widened to bridge the grid's gaps. */
  for (gsize q = 0; q < TAILOR_NODES; q++)
    {
      const double gap = exp (test->log_rise[q]) * SPACING * test->n_items;
      const double variance = tailor_error_variance (test->n_items, test->k, test->zeta[q]);

      density[q] = gsl_ran_gaussian_pdf (score - test->zeta[q] * test->n_items,
                                         fmax (sqrt (variance), 0.6 * gap));
    }

  return average (self, density);
}
