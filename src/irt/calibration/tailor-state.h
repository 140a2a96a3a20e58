/* The parameters of a model that is being fitted. */

#pragma once

#include "irt/calibration/tailor-calibration.h"
#include "irt/calibration/tailor-categories.h"

/* On the grid's steps a steeper item cannot be told from a step function. */
#define TAILOR_MAX_SLOPE 12.0
#define TAILOR_MAX_GUESS 0.85
#define TAILOR_MAX_SLIP 0.3
/* The values -1, 0 and 1 of the option `kinds`. */
#define TAILOR_N_KINDS 3

/* The chance that an item is of each format. */
typedef struct
{
  double shares[TAILOR_N_FORMATS];
} TailorFormatShares;

/* What items have in common. All are doubles. */
typedef struct
{
  /* The centres and spreads of the items' normal priors. Where formats are not told apart, the
   * first centre of guessing serves every item. */
  double slope_centre;
  double guess_centres[TAILOR_N_FORMATS];
  double log_spreads[TAILOR_N_TERMS];
  double contrasts[TAILOR_N_TERMS]; /* Added to a centre, times the item's kind. */
  double slips[TAILOR_N_KINDS];     /* 1 - d. */
  /* With anchors: on their scale, the grid's 0 and the length of its unit. */
  double origin;
  double unit;
} TailorSharedTerms;

/* Owns every member. */
struct _TailorState
{
  TailorFitModel model;
  TailorItemModel points_model;
  TailorPopulationForm form;
  gboolean no_prior;
  gboolean has_slips;
  gsize n_items;
  gsize n_populations;
  gint8 *kinds;                 /* By item. */
  TailorFormatShares *formats;  /* (nullable): by item. */
  TailorCategories *categories; /* (nullable) */
  TailorBank *anchors;          /* (nullable): as in the options. */

  /* Everything that an iteration changes, as one vector, and its parts. */
  gsize n_values;
  double *values;
  TailorSharedTerms *shared;
  double (*items)[TAILOR_N_TERMS];
  /* By item: the ability at which the prior of its difficulty is centred. */
  double *targets;
  double (*log_densities)[TAILOR_QUADRATURE_POINTS];
  /* By category: see tailor-steps.h. An item's first and last category have no gap. */
  double *gaps;
};

/* Every value is 0. @kinds and @categories are (nullable). */
TailorState *tailor_state_new (gsize n_items,
                               gsize n_populations,
                               const gint8 *kinds,
                               const TailorCategories *categories);
TailorState *tailor_state_copy (const TailorState *self);
/* A copy with other populations, whose log-densities are left at 0. */
TailorState *tailor_state_copy_items (const TailorState *self, gsize n_populations);
void tailor_state_free (TailorState *self);

/* Copies the values of @other, which has as many. */
void tailor_state_assign (TailorState *self, const TailorState *other);

/* An ability that is reported is the origin plus the unit times that on the grid. */
typedef struct
{
  double origin;
  double unit;
} TailorScale;

TailorScale tailor_state_get_scale (const TailorState *self);

/* The number of kinds of item whose slip is above 0. */
guint tailor_state_count_slips (const TailorState *self);

static inline gboolean
tailor_state_has_points (const TailorState *self, gsize item)
{
  return tailor_categories_count (self->categories, item) > 0;
}

static inline gboolean
tailor_state_is_anchor (const TailorState *self, gsize item)
{
  return self->anchors != NULL && tailor_item_is_usable (&self->anchors->items[item]);
}

/* Whether guessing and slips could be estimated for @item. */
static inline gboolean
tailor_state_has_free_asymptotes (const TailorState *self, gsize item)
{
  return !tailor_state_has_points (self, item) && !tailor_state_is_anchor (self, item);
}

/* Both are for an item with points. */
static inline TailorItemModel
tailor_state_get_item_model (const TailorState *self, gsize item)
{
  return tailor_state_is_anchor (self, item) ? self->anchors->items[item].model
                                             : self->points_model;
}

static inline double *
tailor_state_get_gaps (const TailorState *self, gsize item)
{
  return self->gaps + self->categories->first[item];
}

/* The upper asymptote d of a right-or-wrong item. */
static inline double
tailor_state_get_ceiling (const TailorState *self, gsize item)
{
  return tailor_state_is_anchor (self, item) ? self->anchors->items[item].d
                                             : 1 - self->shared->slips[self->kinds[item] + 1];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorState, tailor_state_free)
