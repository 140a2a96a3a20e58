/* Lord's (1973) formula 1, I = (d E[x|θ] / dθ)² / Var(x|θ), estimated from simulated examinees.
 *
 * A nonlinear rescaling of a score changes its information (remark 4), so every score is first
 * turned into normalised ranks within its cohort. So is ability, whose scale cancels from a ratio.
 * The slope and the variance come from a local linear regression of the one on the other. */

#pragma once

#include <glib.h>

#define TAILOR_REGRESSION_BINS 50
#define TAILOR_REGRESSION_GROUPS 20
#define TAILOR_N_DECILES 10

typedef struct
{
  double n, u, z, uu, uz, zz;
} TailorSums;

/* Sums by bin of ability, and by a group of persons that the jackknife leaves out. Start from
 * zeros. */
typedef struct
{
  TailorSums sums[TAILOR_REGRESSION_GROUPS][TAILOR_REGRESSION_BINS];
} TailorRegression;

/* Adds one cohort. Persons without a score are left out. */
void tailor_regression_add (TailorRegression *self,
                            const double *abilities,
                            const double *scores,
                            gsize n);
void tailor_regression_merge (TailorRegression *self, const TailorRegression *other);
double tailor_regression_count (const TailorRegression *self);

/* The root mean square distance of normalised score from normalised ability, in a decile from 0. */
double tailor_regression_get_error (const TailorRegression *self, guint decile);

typedef struct
{
  double estimate;
  double lower; /* A 95% interval, from a jackknife over groups of examinees. */
  double upper;
} TailorInterval;

/* The efficiency of @y relative to @x, both from the same examinees, at a @percentile of ability.
 * NAN where either score does not rise with ability there. */
TailorInterval tailor_regression_get_efficiency (const TailorRegression *y,
                                                 const TailorRegression *x,
                                                 double percentile);
