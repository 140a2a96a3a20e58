/* Descriptive statistics. NAN marks a value that cannot be given: such values, or pairs, are left
 * out, and a statistic that is undefined on the rest is NAN. */

#pragma once

#include <glib.h>
#include <math.h>

/* A normal 95% interval reaches so many standard errors to each side. */
#define TAILOR_Z_95 1.959964

/* NAN where there is no @whole. */
static inline double
tailor_ratio (double part, double whole)
{
  return whole > 0 ? part / whole : NAN;
}

/* A running mean and variance (Welford 1962). Start from { 0 }. */
typedef struct
{
  gsize n;
  double mean;
  double squares;
} TailorMoments;

void tailor_moments_add (TailorMoments *self, double value);
double tailor_moments_get_mean (const TailorMoments *self);
/* With n - 1 in the denominator. */
double tailor_moments_get_sd (const TailorMoments *self);
/* The standard error of the mean. */
double tailor_moments_get_se (const TailorMoments *self);

/* Fills @order with the indices of @values from least to greatest, ties by index and NAN last.
 * Returns the number of values that are not NAN. */
gsize tailor_order (const double *values, gsize n, guint32 *order);
/* Ranks from 1, ties sharing their mean; NAN stays NAN. @ranks may be @values itself. Returns the
 * number ranked. */
gsize tailor_rank (const double *values, gsize n, double *ranks);
/* The quantile at @share of @n sorted values, interpolated as R's default does. */
double tailor_quantile (const double *sorted, gsize n, double share);
/* Of values in any order. */
double tailor_median (const double *values, gsize n);

double tailor_pearson (const double *x, const double *y, gsize n);
double tailor_spearman (const double *x, const double *y, gsize n);
/* Kendall's tau-b, in O(n log n). */
double tailor_tau_b (const double *x, const double *y, gsize n);
