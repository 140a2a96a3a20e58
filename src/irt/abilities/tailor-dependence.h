/* What the answers to pairs of items have in common beyond the abilities of a model.
 *
 * If a further ability had the small slopes f, the residuals of items j and k would have products
 * that sum to about f[j] f[k] times the variance of that sum. So the sum over the root of its
 * variance is a score test of that pair, and standard normal where the model holds. */

#pragma once

#include "irt/abilities/tailor-propagation.h"

/* Of the items with the most answers, which have places from 0 to n - 1 in the order of the test.
 */
typedef struct
{
  gsize n;
  gsize width;    /* Of the matrices, which are symmetric with a diagonal of 0. */
  guint32 *items; /* By place. */
  float *z;
  float *roots;      /* The root of the variance of each pair's sum. */
  double *variances; /* By place: of the residuals. */
  /* Chance alone gives the greatest eigenvalue of z about 2 sqrt (degree) + skew. */
  double degree; /* With how many others an item was answered. */
  double skew;
} TailorDependence;

TailorDependence *tailor_dependence_measure (TailorPropagation *propagation,
                                             const TailorFactorModel *model,
                                             TailorContext *context);
void tailor_dependence_free (TailorDependence *self);

/* The eigenvalue that chance exceeds in about one sample in a hundred. */
double tailor_dependence_get_edge (const TailorDependence *self);
/* Returns the greatest eigenvalue of z, and fills @vector, by place, with its eigenvector. */
double tailor_dependence_find_eigenvector (const TailorDependence *self, float *vector);

/* Fills @slopes, by item and 0 at first, with those of the ability that best explains the
 * dependence along @direction, which is by place. Returns the information that the whole test has
 * on it. */
double
tailor_dependence_fit_slopes (const TailorDependence *self, const float *direction, float *slopes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorDependence, tailor_dependence_free)
