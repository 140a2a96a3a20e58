/* The rows of a blueprint as a table whose limits can be typed over, with what the pool and the
 * forms have beside each rule. Its buttons use the action blueprint.remove.
 *
 * Signal: "limit-changed" (guint row, gboolean is_least, double limit). */

#pragma once

#include <gtk/gtk.h>

#include "assembly/tailor-blueprint.h"

/* Further rules hold, and have no row. */
#define TAILOR_BLUEPRINT_GRID_MAX_ROWS 300

#define TAILOR_TYPE_BLUEPRINT_GRID (tailor_blueprint_grid_get_type ())
G_DECLARE_FINAL_TYPE (TailorBlueprintGrid, tailor_blueprint_grid, TAILOR, BLUEPRINT_GRID, GtkGrid)

/* Each of the @forms marks items of the @pool. Without them (nullable) the table is narrow. */
void tailor_blueprint_grid_show (TailorBlueprintGrid *self,
                                 const TailorBlueprint *blueprint,
                                 const TailorItemPool *pool,
                                 const GPtrArray *forms);
