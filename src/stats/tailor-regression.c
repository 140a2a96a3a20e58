#include "stats/tailor-regression.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "core/tailor-statistics.h"

/* Of the Gaussian kernel, in standard deviations of ability, at 5,000 examinees. */
#define BANDWIDTH 0.4

static void
sums_add (TailorSums *self, const TailorSums *other, double weight)
{
  self->n += weight * other->n;
  self->u += weight * other->u;
  self->z += weight * other->z;
  self->uu += weight * other->uu;
  self->uz += weight * other->uz;
  self->zz += weight * other->zz;
}

void
tailor_regression_add (TailorRegression *self,
                       const double *abilities,
                       const double *scores,
                       gsize n)
{
  g_autofree double *ranks = g_new (double, 2 * n);
  gsize n_ranked;

  for (gsize i = 0; i < n; i++)
    ranks[i] = isnan (scores[i]) ? NAN : abilities[i];
  tailor_rank (ranks, n, ranks);
  n_ranked = tailor_rank (scores, n, ranks + n);

  for (gsize i = 0; i < n; i++)
    if (!isnan (scores[i]))
      {
        const double share = (ranks[i] - 0.5) / n_ranked;
        const double u = gsl_cdf_ugaussian_Pinv (share),
                     z = gsl_cdf_ugaussian_Pinv ((ranks[n + i] - 0.5) / n_ranked);

        sums_add (
            &self->sums[i % TAILOR_REGRESSION_GROUPS][(gsize) (share * TAILOR_REGRESSION_BINS)],
            &(TailorSums){ 1, u, z, u * u, u * z, z * z }, 1);
      }
}

void
tailor_regression_merge (TailorRegression *self, const TailorRegression *other)
{
  for (gsize g = 0; g < TAILOR_REGRESSION_GROUPS; g++)
    for (gsize bin = 0; bin < TAILOR_REGRESSION_BINS; bin++)
      sums_add (&self->sums[g][bin], &other->sums[g][bin], 1);
}

static TailorSums
sum_bins (const TailorRegression *self, gsize first, gsize end)
{
  TailorSums total = { 0 };

  for (gsize g = 0; g < TAILOR_REGRESSION_GROUPS; g++)
    for (gsize bin = first; bin < end; bin++)
      sums_add (&total, &self->sums[g][bin], 1);

  return total;
}

double
tailor_regression_count (const TailorRegression *self)
{
  return sum_bins (self, 0, TAILOR_REGRESSION_BINS).n;
}

double
tailor_regression_get_error (const TailorRegression *self, guint decile)
{
  const gsize width = TAILOR_REGRESSION_BINS / TAILOR_N_DECILES;
  const TailorSums sums = sum_bins (self, decile * width, (decile + 1) * width);

  return sums.n > 0 ? sqrt (MAX (sums.zz - 2 * sums.uz + sums.uu, 0) / sums.n) : NAN;
}

static double
log_information (const TailorSums *s)
{
  const double uu = s->uu - s->u * s->u / s->n, uz = s->uz - s->u * s->z / s->n;
  const double slope = uz / uu, variance = (s->zz - s->z * s->z / s->n - slope * uz) / s->n;

  return slope > 0 && variance > 1e-9 ? log (slope * slope / variance) : NAN;
}

/* The log information with each group left out in turn, and last with none. */
static void
jackknife (const TailorRegression *self, const double *weights, double *values)
{
  TailorSums groups[TAILOR_REGRESSION_GROUPS] = { { 0 } }, total = { 0 };

  for (gsize g = 0; g < TAILOR_REGRESSION_GROUPS; g++)
    {
      for (gsize bin = 0; bin < TAILOR_REGRESSION_BINS; bin++)
        sums_add (&groups[g], &self->sums[g][bin], weights[bin]);
      sums_add (&total, &groups[g], 1);
    }
  for (gsize g = 0; g < TAILOR_REGRESSION_GROUPS; g++)
    {
      TailorSums rest = total;

      sums_add (&rest, &groups[g], -1);
      values[g] = log_information (&rest);
    }
  values[TAILOR_REGRESSION_GROUPS] = log_information (&total);
}

TailorInterval
tailor_regression_get_efficiency (const TailorRegression *y,
                                  const TailorRegression *x,
                                  double percentile)
{
  const gsize n = TAILOR_REGRESSION_GROUPS;
  const double centre = gsl_cdf_ugaussian_Pinv (percentile / 100);
  /* The rate that suits the estimate of a slope. */
  const double bandwidth = BANDWIDTH * pow (5000 / tailor_regression_count (y), 1.0 / 7);
  double weights[TAILOR_REGRESSION_BINS], of_y[TAILOR_REGRESSION_GROUPS + 1],
      of_x[TAILOR_REGRESSION_GROUPS + 1];
  TailorMoments left_out = { 0 };
  double log_ratio, margin;

  for (gsize bin = 0; bin < TAILOR_REGRESSION_BINS; bin++)
    weights[bin] = exp (
        -0.5
        * pow ((gsl_cdf_ugaussian_Pinv ((bin + 0.5) / TAILOR_REGRESSION_BINS) - centre) / bandwidth,
               2));
  jackknife (y, weights, of_y);
  jackknife (x, weights, of_x);
  for (gsize g = 0; g < n; g++)
    tailor_moments_add (&left_out, of_y[g] - of_x[g]);

  log_ratio = left_out.n == n ? of_y[n] - of_x[n] : NAN;
  margin = gsl_cdf_tdist_Pinv (0.975, n - 1) * sqrt (left_out.squares * (n - 1) / n);

  return (TailorInterval){ exp (log_ratio), exp (log_ratio - margin), exp (log_ratio + margin) };
}
