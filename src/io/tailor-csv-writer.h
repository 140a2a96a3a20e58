/* Rows of CSV, streamed: fast enough for millions. Failures are kept, and reported at the end. */

#pragma once

#include <gio/gio.h>

typedef struct _TailorCsvWriter TailorCsvWriter;

/* @stream and @cancellable (nullable) must outlive the writer. */
TailorCsvWriter *
tailor_csv_writer_new (GOutputStream *stream, char separator, GCancellable *cancellable);
void tailor_csv_writer_free (TailorCsvWriter *self);

/* Quotes @text where needed. What a spreadsheet would run as a formula gets an apostrophe in front,
 * which tailor_csv_unguard() takes off again. */
void tailor_csv_writer_add_label (TailorCsvWriter *self, const char *text);
/* NAN gives an empty cell. */
void tailor_csv_writer_add_number (TailorCsvWriter *self, double value);
/* @n empty cells, after one cell at least. */
void tailor_csv_writer_skip (TailorCsvWriter *self, gsize n);
/* Returns FALSE once writing has failed or was cancelled: go straight to finishing. */
gboolean tailor_csv_writer_end_row (TailorCsvWriter *self);
/* A whole row of labels, ending with NULL. */
void tailor_csv_writer_add_header (TailorCsvWriter *self, ...) G_GNUC_NULL_TERMINATED;
/* Writes what is left. The stream stays open. */
gboolean tailor_csv_writer_finish (TailorCsvWriter *self, GError **error);

/* Returns: (transfer none): the label that was written as @text. */
const char *tailor_csv_unguard (const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorCsvWriter, tailor_csv_writer_free)
