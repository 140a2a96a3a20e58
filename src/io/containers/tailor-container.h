/* The first step of reading: a file of any supported kind becomes one or more tables. */

#pragma once

#include "io/tailor-grid.h"
#include "io/tailor-reading.h"

typedef struct _TailorContainer TailorContainer;

/* Tells the kind of @stream by its signature, and reads it. @size is for progress; 0 if unknown. */
TailorContainer *
tailor_container_open (GInputStream *stream, goffset size, TailorReading *reading, GError **error);
TailorContainer *tailor_container_open_file (GFile *file, TailorReading *reading, GError **error);
void tailor_container_free (TailorContainer *self);

/* Returns: (transfer none) (nullable): the names of a workbook's sheets, at least one. */
const char *const *tailor_container_get_sheets (const TailorContainer *self);
/* Returns: (transfer full): a sheet, or the only table, which can be taken once. */
TailorGrid *tailor_container_take_grid (TailorContainer *self,
                                        gsize sheet,
                                        TailorReading *reading,
                                        GError **error);

/* Returns: (transfer full): @bytes past any byte-order mark, and converted to UTF-8 if the mark or
 * the setting "encoding" names another encoding. */
GBytes *tailor_container_decode (GBytes *bytes, TailorReading *reading, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorContainer, tailor_container_free)
