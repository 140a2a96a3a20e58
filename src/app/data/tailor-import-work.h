/* One reading of a table, in a worker. */

#pragma once

#include "app/model/tailor-worker.h"
#include "io/import/tailor-import.h"

/* Owns every member. */
typedef struct
{
  TailorSource source;
  TailorDatasetKind kinds;
  TailorSettings *settings;

  /* Once it has run: the preview, and one of the other two. */
  TailorPreview *preview;
  TailorDataset *dataset;
  GError *error;
} TailorImportWork;

/* Copies @source and @settings (nullable). */
TailorImportWork *tailor_import_work_new (const TailorSource *source,
                                          TailorDatasetKind kinds,
                                          const TailorSettings *settings);
void tailor_import_work_free (TailorImportWork *self);

/* Reads as @self says. The worker's output is a copy of it that has run. */
void tailor_import_work_start (const TailorImportWork *self,
                               TailorWorker *worker,
                               GAsyncReadyCallback callback,
                               gpointer user_data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorImportWork, tailor_import_work_free)
