/* Bringing data into the window. A clean table is read at once; one that is ambiguous, or was read
 * on a judgement, goes through the import dialog, over the window of @parent.
 *
 * The first reading runs in @worker. @callback is always called, with @parent as its source. */

#pragma once

#include <gtk/gtk.h>

#include "app/model/tailor-worker.h"

void tailor_import_file_async (GtkWidget *parent,
                               TailorWorker *worker,
                               GFile *file,
                               TailorDatasetKind kinds,
                               GAsyncReadyCallback callback,
                               gpointer user_data);
/* For cells that were pasted or dropped. */
void tailor_import_text_async (GtkWidget *parent,
                               TailorWorker *worker,
                               const char *text,
                               TailorDatasetKind kinds,
                               GAsyncReadyCallback callback,
                               gpointer user_data);
/* Opens the dialog on the file of @dataset, which must have a path, with the choices made before.
 */
void tailor_import_again_async (GtkWidget *parent,
                                const TailorDataset *dataset,
                                GAsyncReadyCallback callback,
                                gpointer user_data);

/* Returns: (transfer full). Fails with G_IO_ERROR_CANCELLED if stopped or dismissed. */
TailorDataset *tailor_import_finish (GAsyncResult *result, GError **error);
