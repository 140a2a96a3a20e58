/* For kernels: a row on the grid as vectors of floats. Rows are aligned to 64 bytes. */

#pragma once

#include <string.h>

#include "core/tailor-kernel.h"
#include "irt/tailor-quadrature.h"

#ifdef __SSE2__
#include <immintrin.h>
#endif

#define TAILOR_LANES (TAILOR_VECTOR_BYTES / 4)
#define TAILOR_ROW_VECTORS (TAILOR_QUADRATURE_ROW / TAILOR_LANES)

typedef float TailorFloats __attribute__ ((vector_size (TAILOR_VECTOR_BYTES), may_alias));
typedef guint32 TailorWords __attribute__ ((vector_size (TAILOR_VECTOR_BYTES), may_alias));
typedef gint32 TailorInts __attribute__ ((vector_size (TAILOR_VECTOR_BYTES), may_alias));

/* The abilities in one @vector of a row. */
static inline TailorFloats
tailor_floats_points (int vector)
{
  TailorFloats points;

  for (int lane = 0; lane < TAILOR_LANES; lane++)
    points[lane] = tailor_quadrature_point (lane);

  return points
         + (float) (tailor_quadrature_point (vector * TAILOR_LANES) + TAILOR_QUADRATURE_LIMIT);
}

static inline float
tailor_floats_sum (TailorFloats values)
{
  typedef float Four __attribute__ ((vector_size (16)));
  Four parts[TAILOR_LANES / 4];

  memcpy (parts, &values, sizeof values);
  for (int n = TAILOR_LANES / 8; n > 0; n /= 2)
    for (int k = 0; k < n; k++)
      parts[k] += parts[k + n];

  return (parts[0][0] + parts[0][2]) + (parts[0][1] + parts[0][3]);
}

/* The greatest of @n negative @values. Their bits, read as unsigned, run in the opposite order, and
 * a minimum of integers vectorises where a maximum of floats may not. */
static inline float
tailor_floats_peak (const TailorFloats *values, int n)
{
  typedef guint32 Bits __attribute__ ((may_alias));
  const Bits *bits = (const Bits *) values;
  guint32 least = G_MAXUINT32;
  float peak;

#pragma GCC unroll 1
  for (int q = 0; q < n; q++)
    least = MIN (least, bits[q]);
  memcpy (&peak, &least, sizeof peak);

  return peak;
}

static inline TailorFloats
tailor_floats_clamp (TailorFloats x, float low, float high)
{
#if defined(__AVX512F__)
  return _mm512_min_ps (_mm512_max_ps (x, _mm512_set1_ps (low)), _mm512_set1_ps (high));
#elif defined(__AVX2__)
  return _mm256_min_ps (_mm256_max_ps (x, _mm256_set1_ps (low)), _mm256_set1_ps (high));
#elif defined(__SSE2__)
  return _mm_min_ps (_mm_max_ps (x, _mm_set1_ps (low)), _mm_set1_ps (high));
#else
  const TailorInts below = x<low, above = x> high;
  const TailorFloats zero = { 0 };

  return (TailorFloats) (((TailorInts) x & ~(below | above)) | ((TailorInts) (zero + low) & below)
                         | ((TailorInts) (zero + high) & above));
#endif
}

/* exp (@x) for @x within 80 of 0, to a few parts in ten million. */
static inline TailorFloats
tailor_floats_exp (TailorFloats x)
{
  const TailorFloats rounded = x * (float) (1 / G_LN2) + 0x1.8p23f;
  const TailorFloats r = x - (rounded - 0x1.8p23f) * (float) G_LN2;
  const TailorFloats square = r * r;
  const TailorFloats series =
      (1 + r)
      + square
            * ((0.5f + r * (1.f / 6))
               + square * ((1.f / 24 + r * (1.f / 120)) + square * (1.f / 720)));

  return (TailorFloats) ((TailorWords) series + ((TailorWords) rounded << 23));
}

/* A posterior narrower than the grid's steps is nearly normal, so its moments follow from the
 * parabola through the logarithms of the three weights around @mean. */
static inline void
tailor_floats_sharpen (const float *weights, float *mean, float *sd)
{
  const int nearest = (int) ((*mean + TAILOR_QUADRATURE_LIMIT) / TAILOR_QUADRATURE_STEP + 0.5);
  const int q = CLAMP (nearest, 1, TAILOR_QUADRATURE_POINTS - 2);
  const float below = __builtin_logf ((weights[q] + 1e-30f) / (weights[q - 1] + 1e-30f));
  const float above = __builtin_logf ((weights[q] + 1e-30f) / (weights[q + 1] + 1e-30f));

  if (below + above < 1)
    return;
  *mean = tailor_quadrature_point (q)
          + TAILOR_QUADRATURE_STEP * CLAMP ((below - above) / (below + above) / 2, -1, 1);
  *sd = TAILOR_QUADRATURE_STEP / __builtin_sqrtf (below + above);
}

/* Returns the sum of a row of @weights, and gives the mean and standard deviation of ability under
 * them. */
static inline float
tailor_floats_moments (const TailorFloats *weights, float *mean, float *sd)
{
  TailorFloats total = { 0 }, first = { 0 }, second = { 0 };
  float sum, inverse, variance;

  for (int v = 0; v < TAILOR_ROW_VECTORS; v++)
    {
      const TailorFloats theta = tailor_floats_points (v);

      total += weights[v];
      first += weights[v] * theta;
      second += weights[v] * theta * theta;
    }

  sum = tailor_floats_sum (total);
  inverse = 1 / sum;
  *mean = tailor_floats_sum (first) * inverse;
  variance = tailor_floats_sum (second) * inverse - *mean * *mean;
  *sd = __builtin_sqrtf (MAX (variance, 0));
  if (*sd < 0.6f * (float) TAILOR_QUADRATURE_STEP)
    tailor_floats_sharpen ((const float *) weights, mean, sd);

  return sum;
}
