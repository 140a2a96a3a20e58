/* Sums over short vectors of floats, outside the kernels. */

#pragma once

#include <glib.h>

static inline float
tailor_dot_product (const float *x, const float *y, gsize n)
{
  float sum = 0;

#pragma omp simd reduction(+ : sum)
  for (gsize i = 0; i < n; i++)
    sum += x[i] * y[i];

  return sum;
}
