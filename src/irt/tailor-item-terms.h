/* A logistic item in the form in which it is estimated:
 *
 *   P(θ) = guess + (ceiling - guess) / (1 + exp (-(slope θ + intercept)))
 *
 * Unlike the difficulty, the intercept stays regular as the slope passes through 0. */

#pragma once

#include "irt/tailor-item.h"

/* Places in an array of an item's terms. */
enum
{
  TAILOR_SLOPE,
  TAILOR_INTERCEPT,
  TAILOR_GUESS,
  TAILOR_N_TERMS,
};

/* A symmetric matrix over three parameters of an item: an information or a covariance. */
typedef struct
{
  double at[TAILOR_N_TERMS][TAILOR_N_TERMS];
} TailorItemMatrix;

static inline TailorLogistic
tailor_item_terms_respond (const double *terms, double ceiling, double theta)
{
  return tailor_logistic (terms[TAILOR_SLOPE] * theta + terms[TAILOR_INTERCEPT],
                          terms[TAILOR_GUESS], ceiling);
}

/* The inverse of @information with @precisions added to its diagonal. It goes by the Schur
 * complement of the last term, so an infinite precision there gives a row of zeros. A matrix that
 * rounding has left short of positive definite gives large variances, never negative ones. */
static inline TailorItemMatrix
tailor_item_matrix_invert (const TailorItemMatrix *information, const double *precisions)
{
  const double (*h)[TAILOR_N_TERMS] = information->at;
  const double last = 1 / (h[2][2] + precisions[2]);
  const double u = h[0][2] * last, v = h[1][2] * last;
  /* The Schur complement. */
  const double s00 = MAX (h[0][0] - u * h[0][2], 0) + precisions[0];
  const double s11 = MAX (h[1][1] - v * h[1][2], 0) + precisions[1];
  const double s01 = h[0][1] - u * h[1][2];
  const double scale = 1 / MAX (s00 * s11 - s01 * s01, 1e-12 * s00 * s11);
  const double i00 = s11 * scale, i11 = s00 * scale, i01 = -s01 * scale;
  const double i02 = -(i00 * u + i01 * v), i12 = -(i01 * u + i11 * v);

  return (TailorItemMatrix){ {
      { i00, i01, i02 },
      { i01, i11, i12 },
      { i02, i12, last - u * i02 - v * i12 },
  } };
}
