/* How much more two items go together than one ability explains: a Q3 (Yen 1984) that needs no item
 * model.
 *
 * Each item is regressed on the persons' standing on the whole test, and the curved part of that
 * regression is taken out of its answers. The covariances of items that depend on one ability alone
 * are then products of loadings, whatever their difficulties or guessing. What a pair has beyond
 * that product is its residual covariance. An answer counts as its points, and a missing one is
 * left out pair by pair. */

#pragma once

#include "stats/tailor-standings.h"

/* It owns every member. A pair's values are at [j * n_items + k], for j ≠ k in either order. */
typedef struct
{
  gsize n_items;
  float *covariances;
  float *errors;        /* Their standard errors; infinite where too few persons answered both. */
  double *variances;    /* By item: of its answers at a given standing. */
  float *counts;        /* The persons who answered both. */
  double *max_loadings; /* By item: half its full points, which no standard deviation exceeds. */
  float *curves;        /* The covariances of the curved parts that were taken out. */

  /* Set by tailor_residuals_fit(). Standings have errors, so not all that is curved in ability
   * shows in them: the rest is this multiple of @curves. */
  double *loadings; /* By item. */
  double curvature;

  /* By item, a row of each person's residual, which is 0 for a missing answer. */
  float *rows;
  gsize row_length;
} TailorResiduals;

/* For @n_items items of the answers, from @first on. Each person of the answers counts as often as
 * @weights (nullable) says. Time and memory grow with the square of @n_items. */
TailorResiduals *tailor_residuals_new (const TailorStandings *standings,
                                       gsize first,
                                       gsize n_items,
                                       const double *weights);
void tailor_residuals_free (TailorResiduals *self);

/* Finds the loadings from the pairs whose items have different @units, such as passages. With NULL,
 * every item is a unit. */
void tailor_residuals_fit (TailorResiduals *self, const guint32 *units);

static inline double
tailor_residuals_get_covariance (const TailorResiduals *self, gsize j, gsize k)
{
  const gsize pair = j * self->n_items + k;

  return self->covariances[pair] - self->loadings[j] * self->loadings[k]
         - self->curvature * self->curves[pair];
}

/* The residual covariance over its standard error: near standard normal for independent items. */
static inline double
tailor_residuals_get_z (const TailorResiduals *self, gsize j, gsize k)
{
  return tailor_residuals_get_covariance (self, j, k) / self->errors[j * self->n_items + k];
}

/* Fills @weights, by pair, with one over the squared standard error, and 0 within each of the
 * @units (nullable). */
void
tailor_residuals_get_weights (const TailorResiduals *self, const guint32 *units, float *weights);
/* Fills @covariances, by pair, with what is linear in ability: all but the curved parts. */
void tailor_residuals_get_linear (const TailorResiduals *self, float *covariances);

/* The residual correlation: 0 on average for independent items, and where nothing is known. */
double tailor_residuals_get_q3 (const TailorResiduals *self, gsize j, gsize k);

/* How many times more the sum of the covariances among @items varies than it would if they were
 * uncorrelated. It is large where a few persons account for them all. */
double tailor_residuals_get_design_effect (const TailorResiduals *self,
                                           const guint32 *items,
                                           gsize n_items);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorResiduals, tailor_residuals_free)
