#include "stats/dif/tailor-mantel-haenszel.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#define SIGNIFICANCE 0.05
#define MODERATE_DELTA 1.0
#define LARGE_DELTA 1.5

/* One stratum's counts by category, and its persons, in each group. */
typedef struct
{
  const double *reference;
  const double *focal;
  double n_reference;
  double n_focal;
  double n;
  double level;
} Stratum;

/* Returns whether both groups are in it. */
static gboolean
get_stratum (const TailorStrata *strata, gsize index, Stratum *stratum)
{
  *stratum = (Stratum){ tailor_strata_get_counts (strata, index, TAILOR_REFERENCE),
                        tailor_strata_get_counts (strata, index, TAILOR_FOCAL),
                        .level = strata->levels[index] };
  for (guint k = 0; k < strata->n_categories; k++)
    {
      stratum->n_reference += stratum->reference[k];
      stratum->n_focal += stratum->focal[k];
    }
  stratum->n = stratum->n_reference + stratum->n_focal;

  return stratum->n_reference > 0 && stratum->n_focal > 0;
}

typedef struct
{
  /* Of the pairs of one person from each group, over the stratum's persons: the points by which the
   * reference person leads, and by which the focal person does. Their ratio is alpha. */
  double reference_leads;
  double focal_leads;
  double deviation; /* The focal group's points, less those expected without a difference. */
  double variance;
  /* Each stratum's deviation and variance times its level, and its variance times the level's
   * square. */
  double level_deviation;
  double level_variance;
  double square_variance;
  double differences; /* Between the groups' mean points, times the focal persons. */
  double n_reference;
  double n_focal;
} Sums;

static void
add_stratum (Sums *sums, const Stratum *own, guint n_categories)
{
  double reference_above = 0, focal_above = 0, points = 0, squares = 0, focal_points = 0;
  double deviation, variance;

  for (guint k = n_categories - 1; k > 0; k--)
    {
      reference_above += own->reference[k];
      focal_above += own->focal[k];
      sums->reference_leads += reference_above * (own->n_focal - focal_above) / own->n;
      sums->focal_leads += focal_above * (own->n_reference - reference_above) / own->n;
      points += k * (own->reference[k] + own->focal[k]);
      squares += k * k * (own->reference[k] + own->focal[k]);
      focal_points += k * own->focal[k];
    }
  deviation = focal_points - own->n_focal * points / own->n;
  variance = own->n_reference * own->n_focal * (own->n * squares - points * points)
             / (own->n * own->n * (own->n - 1));
  sums->deviation += deviation;
  sums->variance += variance;
  sums->level_deviation += own->level * deviation;
  sums->level_variance += own->level * variance;
  sums->square_variance += own->level * own->level * variance;
  sums->differences += focal_points - own->n_focal * (points - focal_points) / own->n_reference;
  sums->n_reference += own->n_reference;
  sums->n_focal += own->n_focal;
}

/* One stratum's part in the variance of (reference leads - alpha × focal leads), for a
 * right-or-wrong item: Robins, Breslow & Greenland (1986). */
static double
vary_right_or_wrong (const Stratum *own, double alpha)
{
  const double agreeing = own->reference[1] + own->focal[0],
               opposed = own->reference[0] + own->focal[1];

  return (own->reference[1] * own->focal[0] + alpha * own->reference[0] * own->focal[1])
         * (agreeing + alpha * opposed) / (2 * own->n * own->n);
}

/* The same for points (Liu & Agresti 1996). It sums over each two cuts between categories, with r
 * and f the shares of the reference and the focal group that are above a cut. */
static double
vary_points (const Stratum *own, guint n_categories, double alpha)
{
  double sum = 0, r_high = 0, f_high = 0;

  for (guint high = n_categories - 1; high > 0; high--)
    {
      double r_low = r_high, f_low = f_high;

      r_high += own->reference[high] / own->n_reference;
      f_high += own->focal[high] / own->n_focal;
      for (guint low = high; low > 0; low--)
        {
          r_low += own->reference[low] / own->n_reference;
          f_low += own->focal[low] / own->n_focal;
          sum += (low < high ? 2 : 1)
                 * (alpha * (1 - r_low) * f_high * own->n_focal * (1 + (alpha - 1) * f_low)
                    + r_high * own->n_reference * (1 - f_low) * (alpha - (alpha - 1) * r_low));
        }
    }

  return sum * own->n_reference * own->n_focal / (own->n * own->n);
}

/* Sets alpha, and returns the variance of its logarithm. */
static double
estimate_odds (const TailorStrata *strata, const Sums *sums, double *alpha)
{
  double variance = 0;
  Stratum own;

  /* Where one group never leads, half a lead for each keeps the estimate finite. */
  if (sums->reference_leads == 0 || sums->focal_leads == 0)
    {
      *alpha = (sums->reference_leads + 0.5) / (sums->focal_leads + 0.5);
      return 1 / (sums->reference_leads + 0.5) + 1 / (sums->focal_leads + 0.5);
    }

  *alpha = sums->reference_leads / sums->focal_leads;
  for (gsize s = 0; s < strata->n_strata; s++)
    if (get_stratum (strata, s, &own))
      variance += strata->n_categories == 2 ? vary_right_or_wrong (&own, *alpha)
                                            : vary_points (&own, strata->n_categories, *alpha);

  return variance / (sums->reference_leads * sums->reference_leads);
}

static double
test_trend (const Sums *sums)
{
  const double mean_level = sums->level_variance / sums->variance;
  const double variance = sums->square_variance - mean_level * sums->level_variance;

  return variance > 1e-9 ? (sums->level_deviation - mean_level * sums->deviation) / sqrt (variance)
                         : 0;
}

TailorMantelHaenszel
tailor_mantel_haenszel_test (const TailorStrata *strata)
{
  TailorMantelHaenszel result = { NAN, NAN, NAN, NAN, NAN, NAN, NAN };
  Sums sums = { 0 };
  Stratum own;
  double excess;

  for (gsize s = 0; s < strata->n_strata; s++)
    if (get_stratum (strata, s, &own))
      add_stratum (&sums, &own, strata->n_categories);
  result.n_matched = MIN (sums.n_reference, sums.n_focal);
  if (!(sums.variance > 0))
    return result;

  excess = fabs (sums.deviation);
  if (strata->n_categories == 2 && excess >= 0.5)
    excess -= 0.5;
  result.chi2 = excess * excess / sums.variance;
  result.p = gsl_cdf_chisq_Q (result.chi2, 1);
  result.difference = sums.differences / sums.n_focal;
  result.trend = test_trend (&sums);
  result.delta_error = TAILOR_DELTA_SCALE * sqrt (estimate_odds (strata, &sums, &result.alpha));
  result.delta = TAILOR_DELTA_SCALE * log (1 / result.alpha);

  return result;
}

TailorEtsClass
tailor_mantel_haenszel_classify (const TailorMantelHaenszel *self)
{
  const double size = fabs (self->delta);

  if (isnan (size))
    return TAILOR_ETS_NONE;
  if (size < MODERATE_DELTA || self->p >= SIGNIFICANCE)
    return TAILOR_ETS_A;

  return size >= LARGE_DELTA
                 && (size - MODERATE_DELTA) / self->delta_error
                        > gsl_cdf_ugaussian_Qinv (SIGNIFICANCE)
             ? TAILOR_ETS_C
             : TAILOR_ETS_B;
}
