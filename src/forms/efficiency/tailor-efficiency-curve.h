/* The relative efficiency of test Y against test X, from the 1st to the 99th percentile. */

#pragma once

#include "forms/tailor-side.h"

#define TAILOR_PERCENTILES 99

/* Entry i is percentile i + 1. NAN marks what the method, or the data, cannot give. It holds
 * nothing but doubles. */
typedef struct
{
  double log_re[TAILOR_PERCENTILES];
  double true_score[TAILOR_SIDES][TAILOR_PERCENTILES]; /* As a number right. */
  double error[TAILOR_SIDES][TAILOR_PERCENTILES];      /* Its standard error of measurement. */
  /* Each method has a scale of ability of its own, to which the information of formula 1 refers. */
  double ability[TAILOR_PERCENTILES];
  double information[TAILOR_SIDES][TAILOR_PERCENTILES];
  double fisher[TAILOR_SIDES][TAILOR_PERCENTILES]; /* From item parameters only. */
} TailorEfficiencyCurve;

static inline double
tailor_curve_share (gsize index)
{
  return (index + 1.0) / (TAILOR_PERCENTILES + 1);
}

/* Makes every entry NAN. */
void tailor_curve_clear (TailorEfficiencyCurve *self);
/* Sets log_re from the two tests' information. */
void tailor_curve_divide (TailorEfficiencyCurve *self);
/* Moves each entry of @self a @share of the way to that of @other. With a share of 1, @self need
 * not have been filled. */
void
tailor_curve_blend (TailorEfficiencyCurve *self, const TailorEfficiencyCurve *other, double share);
/* The mean of those @values, one for each percentile, from the 5th to the 95th that are not NAN. */
double tailor_curve_central_mean (const double *values);
/* The root mean square of @a - @b over the same percentiles. */
double tailor_curve_distance (const double *a, const double *b);

/* Fills @places with the percentiles of @n masses, which need not sum to 1. Mass i is spread evenly
 * from i - ½ to i + ½. */
void tailor_curve_locate (const double *masses, gsize n, double *places);
/* Interpolates @n @values at such a place. */
double tailor_curve_interpolate (const double *values, gsize n, double place);
