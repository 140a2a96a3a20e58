#include "forms/efficiency/tailor-true-scores-private.h"

#include <gsl/gsl_randist.h>
#include <math.h>

/* The error variance is at least this share of the binomial's. */
#define MIN_VARIANCE 0.05

double
tailor_true_score_fit_average (const TailorTrueScoreFit *self, const double *values)
{
  double mean = 0;

  for (gsize q = 0; q < TAILOR_NODES; q++)
    mean += self->masses[q] * values[q];

  return mean;
}

/* Formula 18 takes 2k ζ (1 - ζ) off the binomial variance. Unless @plain, the same mean amount is
 * taken off in proportion to (ζ - floor) (ceiling - ζ) instead. */
static void
find_error_variances (const TailorTrueScoreFit *self,
                      const Test *test,
                      gboolean plain,
                      double *variances)
{
  TailorNodeValues binomial, shape;
  double scale;

  for (gsize q = 0; q < TAILOR_NODES; q++)
    {
      const double zeta = test->zeta[q];

      binomial[q] = zeta * (1 - zeta);
      shape[q] = plain ? binomial[q] : (zeta - test->floor) * (test->ceiling - zeta);
    }
  scale = 2 * test->k / test->n_items * tailor_true_score_fit_average (self, binomial)
          / tailor_true_score_fit_average (self, shape);

  for (gsize q = 0; q < TAILOR_NODES; q++)
    variances[q] = test->n_items * exp (test->distortion[q])
                   * fmax (binomial[q] - scale * shape[q], MIN_VARIANCE * binomial[q]);
}

void
tailor_true_score_fit_get_curve (const TailorTrueScoreFit *self,
                                 gboolean plain,
                                 TailorEfficiencyCurve *curve)
{
  double places[TAILOR_PERCENTILES];

  tailor_curve_clear (curve);
  tailor_curve_locate (self->masses, TAILOR_NODES, places);
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      const Test *test = &self->tests[side];
      TailorNodeValues variances;

      find_error_variances (self, test, plain, variances);
      for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
        {
          const double rise =
              test->n_items * tailor_curve_interpolate (test->rise, TAILOR_NODES, places[i]);
          const double variance = tailor_curve_interpolate (variances, TAILOR_NODES, places[i]);

          curve->ability[i] = places[i] * SPACING - REACH;
          curve->true_score[side][i] =
              test->n_items * tailor_curve_interpolate (test->zeta, TAILOR_NODES, places[i]);
          curve->error[side][i] = sqrt (variance);
          curve->information[side][i] = rise * rise / variance;
        }
    }
  tailor_curve_divide (curve);
}

double
tailor_true_score_fit_get_share (const TailorTrueScoreFit *self, TailorTestSide side, gsize score)
{
  const Test *test = &self->tests[side];
  TailorNodeValues density;

  if (test->n_items <= MAX_LENGTH)
    return test->fitted[score];

  /* A long test's errors are near enough normal; they are widened to bridge the grid's gaps. */
  for (gsize q = 0; q < TAILOR_NODES; q++)
    {
      const double gap = test->rise[q] * SPACING * test->n_items;
      const double variance = tailor_error_variance (test->n_items, test->k, test->zeta[q]);

      density[q] = gsl_ran_gaussian_pdf (score - test->zeta[q] * test->n_items,
                                         fmax (sqrt (variance), 0.6 * gap));
    }

  return tailor_true_score_fit_average (self, density);
}
