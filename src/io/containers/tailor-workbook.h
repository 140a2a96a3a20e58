/* Excel workbooks (ECMA-376). */

#pragma once

#include "io/tailor-grid.h"
#include "io/tailor-reading.h"

typedef struct _TailorWorkbook TailorWorkbook;

/* @context must outlive the workbook. */
TailorWorkbook *tailor_workbook_open (GBytes *bytes, TailorContext *context, GError **error);
void tailor_workbook_free (TailorWorkbook *self);

/* Returns: (transfer none): the names of the visible worksheets, at least one, ending with NULL. */
const char *const *tailor_workbook_get_sheets (const TailorWorkbook *self);
TailorGrid *tailor_workbook_read_sheet (TailorWorkbook *self,
                                        gsize sheet,
                                        TailorReading *reading,
                                        GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorWorkbook, tailor_workbook_free)
