/* Blueprints and lists of enemies, from any kind of file that holds a table. */

#pragma once

#include "assembly/tailor-blueprint.h"
#include "core/tailor-context.h"

/* Both add to @blueprint. @import (nullable) holds the choices that the items' own file was read
 * with, of which the encoding serves here too. */

/* The columns attribute, value, min and max: in any order under a header, else in that order. */
gboolean tailor_blueprint_read_rows (TailorBlueprint *blueprint,
                                     const char *path,
                                     const TailorSettings *import,
                                     GError **error);
/* Two names or more in each row. Columns that name none of the @items are passed over. */
gboolean tailor_blueprint_read_enemies (TailorBlueprint *blueprint,
                                        const char *path,
                                        const TailorLabels *items,
                                        const TailorSettings *import,
                                        GError **error);

/* Writes the rows of @blueprint as they are read. */
gboolean tailor_blueprint_write_csv (const TailorBlueprint *blueprint,
                                     GOutputStream *stream,
                                     GCancellable *cancellable,
                                     GError **error);
