/* Tables as text. */

#pragma once

#include <gio/gio.h>

#include "core/tailor-table.h"

typedef enum
{
  TAILOR_TABLE_FORMAT_CSV, /* For programs: column keys and full precision. */
  TAILOR_TABLE_FORMAT_TSV, /* For pasting: titles, and numbers as the user's locale has them. */
  TAILOR_TABLE_FORMAT_MARKDOWN, /* This and the next: titles, rounded numbers, a decimal point. */
  TAILOR_TABLE_FORMAT_LATEX,    /* A tabular with the rules of the booktabs package. */
  TAILOR_TABLE_FORMAT_TEXT,     /* For a terminal: aligned, and as the window shows it. */
} TailorTableFormat;

gboolean tailor_table_write (const TailorTable *table,
                             TailorTableFormat format,
                             GOutputStream *stream,
                             GCancellable *cancellable,
                             GError **error);
/* The same for CSV, as a TailorWriteFunc whose data is the TailorTable. */
gboolean tailor_table_write_csv (GOutputStream *stream,
                                 gconstpointer table,
                                 GCancellable *cancellable,
                                 GError **error);

/* Returns: (transfer full): the same as a string, for the clipboard. */
char *tailor_table_to_text (const TailorTable *table, TailorTableFormat format);
