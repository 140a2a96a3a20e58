/* Items divided into areas, each of which measures an ability of its own. The covariance of two
 * items is the product of their loadings and of the correlation between their areas' abilities. */

#pragma once

#include <glib.h>

#define TAILOR_MAX_AREAS 8

/* Both are borrowed, and have a value for each pair of items at [j * n_items + k]. */
typedef struct
{
  gsize n_items;
  const float *covariances;
  const float *weights; /* One over the squared standard error; 0 leaves a pair out. */
} TailorPairs;

/* It owns every member. Areas are numbered in the order of their first items. */
typedef struct
{
  gsize n_items;
  gsize n_areas;
  guint8 *area_of_item;
  double *loadings;
  double correlations[TAILOR_MAX_AREAS][TAILOR_MAX_AREAS];
} TailorAreas;

/* One area, with a copy of these @loadings. */
TailorAreas *tailor_areas_new (gsize n_items, const double *loadings);
void tailor_areas_free (TailorAreas *self);

/* Fills @z with what each pair's covariance has beyond the areas' account, in standard errors. */
void tailor_areas_get_misfit (const TailorAreas *self, const TailorPairs *pairs, float *z);

/* Returns: (transfer full): one more area, where the misfit most calls for it, with every item
 * moved to the area that suits it best. An area may turn out empty. */
TailorAreas *tailor_areas_split (const TailorAreas *self, const TailorPairs *pairs);
/* Hands the items of @area to the others. */
void tailor_areas_dissolve (TailorAreas *self, const TailorPairs *pairs, guint area);

gsize tailor_areas_get_size (const TailorAreas *self, guint area);
/* The highest and the lowest correlation between two areas; NAN for one area. */
double tailor_areas_get_closest (const TailorAreas *self);
double tailor_areas_get_furthest (const TailorAreas *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorAreas, tailor_areas_free)
