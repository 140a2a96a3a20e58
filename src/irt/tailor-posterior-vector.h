/* For kernels: the steps of tailor-posterior.h on rows of floats. A row has @n_vectors, which
 * should be a constant, so that the row stays in registers. */

#pragma once

#include "irt/tailor-floats.h"
#include "irt/tailor-posterior.h"

#define TAILOR_ROW_VECTORS (TAILOR_QUADRATURE_ROW / TAILOR_LANES)

#define TAILOR_POINT_FROM(lane, first) TAILOR_QUADRATURE_POINT ((first) + (lane))
#define TAILOR_16_POINTS(first)                                                                    \
  TAILOR_8_LANES (TAILOR_POINT_FROM, first, 0), TAILOR_8_LANES (TAILOR_POINT_FROM, first, 8)

/* The standard grid as a row. */
static const _Alignas(64) float tailor_standard_points[TAILOR_QUADRATURE_ROW] = {
  TAILOR_16_POINTS (0), TAILOR_16_POINTS (16), TAILOR_16_POINTS (32), TAILOR_16_POINTS (48)
};

/* Fills @logs with a log-posterior: @log_prior plus the @n_rows listed @rows of a @table of
 * log-likelihoods. The table's rows are @stride floats apart. */
static inline void
tailor_floats_sum_rows (const float *log_prior,
                        const float *table,
                        gsize stride,
                        const guint32 *rows,
                        gsize n_rows,
                        int n_vectors,
                        TailorFloats *logs)
{
  TailorFloats sum[TAILOR_ROW_VECTORS];

  for (int v = 0; v < n_vectors; v++)
    sum[v] = tailor_floats_load (log_prior, v);
  for (gsize r = 0; r < n_rows; r++)
    for (int v = 0; v < n_vectors; v++)
      sum[v] += tailor_floats_load (table + rows[r] * stride, v);
  for (int v = 0; v < n_vectors; v++)
    logs[v] = sum[v];
}

/* Fills @weights, which may be @logs itself, with exp (@logs - @peak). Returns their sum in each
 * lane. The floor keeps denormal numbers out. */
static inline TailorFloats
tailor_floats_weigh (const TailorFloats *logs, float peak, int n_vectors, TailorFloats *weights)
{
  TailorFloats total = { 0 };

  for (int v = 0; v < n_vectors; v++)
    {
      weights[v] = tailor_floats_exp (tailor_floats_clamp (logs[v] - peak, -40, 0));
      total += weights[v];
    }

  return total;
}

/* Returns the sum of @weights, and gives the @moments of @points under them. */
static inline float
tailor_floats_measure (const float *points,
                       const TailorFloats *weights,
                       int n_vectors,
                       TailorPosteriorMoments *moments)
{
  TailorFloats total = { 0 }, first = { 0 }, second = { 0 };
  float sum, inverse, variance;

  for (int v = 0; v < n_vectors; v++)
    {
      const TailorFloats theta = tailor_floats_load (points, v);

      total += weights[v];
      first += weights[v] * theta;
      second += weights[v] * theta * theta;
    }

  sum = tailor_floats_sum (total);
  inverse = 1 / sum;
  moments->mean = tailor_floats_sum (first) * inverse;
  variance = tailor_floats_sum (second) * inverse - moments->mean * moments->mean;
  moments->variance = MAX (variance, 0);

  return sum;
}

/* Applies tailor_posterior_sharpen() at the peak of @weights. @logs (nullable) are their
 * logarithms, which have no floor. */
static inline void
tailor_floats_sharpen (const float *points,
                       const float *weights,
                       const float *logs,
                       int n_points,
                       TailorPosteriorMoments *moments)
{
  double near_points[3], near_logs[3];
  int peak = 0;

  /* A narrow posterior peaks at one of the two points beside its mean. */
  for (int q = 1; q < n_points - 1; q++)
    peak += points[q] < moments->mean;
  peak += weights[peak + 1] > weights[peak];
  peak = CLAMP (peak, 1, n_points - 2);

  for (int k = 0; k < 3; k++)
    {
      const int q = peak - 1 + k;

      near_points[k] = points[q];
      near_logs[k] = logs != NULL ? logs[q] : __builtin_logf (weights[q] + 1e-30f);
    }
  tailor_posterior_sharpen (near_points, near_logs, moments);
}

/* Measures a row of @weights on the standard grid, sharpened where need be. Returns their sum. A
 * very long test needs their @logs (nullable) for that. */
static inline float
tailor_floats_measure_with_logs (const TailorFloats *weights,
                                 const TailorFloats *logs,
                                 TailorPosteriorMoments *moments)
{
  const float step = TAILOR_QUADRATURE_STEP;
  const float sum =
      tailor_floats_measure (tailor_standard_points, weights, TAILOR_ROW_VECTORS, moments);

  if (moments->variance < TAILOR_NARROW * step * step)
    tailor_floats_sharpen (tailor_standard_points, (const float *) weights, (const float *) logs,
                           TAILOR_QUADRATURE_POINTS, moments);

  return sum;
}

static inline float
tailor_floats_measure_standard (const TailorFloats *weights, TailorPosteriorMoments *moments)
{
  return tailor_floats_measure_with_logs (weights, NULL, moments);
}
