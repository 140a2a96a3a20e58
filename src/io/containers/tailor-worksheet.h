/* The cells of one sheet of a workbook. */

#pragma once

#include "core/tailor-labels.h"
#include "io/containers/tailor-package.h"
#include "io/tailor-reading.h"

/* What the sheets of a workbook have in common. */
typedef struct
{
  TailorLabels *strings;
  GPtrArray *id_formats;   /* For each cell style, its tailor_worksheet_dup_id_format(), or NULL. */
  GPtrArray *format_codes; /* For each cell style, the code of its number format. */
  gboolean awaits_calculation; /* The program that wrote it left the formulas to a spreadsheet. */
  gboolean counts_from_1904;   /* Its days, as in workbooks from older Macs. */
} TailorWorksheetCommons;

/* A number format that pads whole numbers with zeros, such as 00000 or "P"000, makes them ids.
 * Returns: (transfer full) (nullable): @code with a 0 for each digit and the rest as it is shown;
 * NULL for any other format. */
char *tailor_worksheet_dup_id_format (const char *code);

/* Reads the sheet at @path. Fails if its table has formulas that were never calculated. */
TailorGrid *tailor_worksheet_read (const TailorPackage *package,
                                   const char *path,
                                   const TailorWorksheetCommons *commons,
                                   TailorReading *reading,
                                   GError **error);
