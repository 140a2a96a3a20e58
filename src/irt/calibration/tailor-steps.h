/* An item with partial credit in the form in which it is estimated.
 *
 * Step k leads from category k - 1 to category k, and has the logit slope θ + intercept k. In the
 * graded model that is the log odds of category k or a higher one. In the partial credit model it
 * is the log odds of category k against k - 1, for each of the points that lie between the two.
 *
 * The state holds the slope, the mean of the intercepts, and the gaps between neighbouring ones. So
 * such an item has a slope and an intercept like any other, and they alone follow the scale. */

#pragma once

#include "irt/calibration/tailor-state.h"

typedef struct
{
  TailorItemModel model;
  guint n_steps;
  const guint8 *points; /* Borrowed: those of each category. */
  double slope;
  double intercepts[TAILOR_MAX_CATEGORIES]; /* From step 1 on. */
} TailorSteps;

/* The steps of @item in @state, but with the slope and mean intercept of @terms. */
void
tailor_steps_init (TailorSteps *self, const TailorState *state, gsize item, const double *terms);

/* The points that step @k is worth: more than 1 where it passes over an empty category. The mean
 * of the intercepts is weighted by these. */
static inline guint
tailor_steps_get_worth (const TailorSteps *self, guint k)
{
  return self->points[k] - self->points[k - 1];
}

/* The share of the item's worth that lies in the steps up to @k. */
static inline double
tailor_steps_get_share (const TailorSteps *self, guint k)
{
  return (double) (self->points[k] - self->points[0])
         / (self->points[self->n_steps] - self->points[0]);
}

/* Fills @intercepts from their @mean and @gaps, where gap k is intercept k less the next. */
void
tailor_steps_spread (const TailorSteps *self, double mean, const double *gaps, double *intercepts);

/* Gives @item of @state the slope and the intercepts of @self. */
void tailor_steps_store (const TailorSteps *self, TailorState *state, gsize item);

/* Fills @thresholds with one for each of the @full_points, on the scale of the grid. The categories
 * that are not modelled get thresholds that give them, together, about the share @rarity of the
 * persons, who are spread over the grid as @persons. */
void tailor_steps_find_thresholds (const TailorSteps *self,
                                   guint full_points,
                                   const double *persons,
                                   double rarity,
                                   double *thresholds);
