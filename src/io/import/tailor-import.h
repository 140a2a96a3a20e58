/* From a file to a dataset: opens the container, finds the table in it, and recognises that. */

#pragma once

#include "io/tailor-dataset.h"
#include "io/tailor-preview.h"

typedef struct
{
  GFile *file; /* One of these two. */
  GBytes *bytes;
  const char *name; /* For bytes. */
} TailorSource;

/* Returns: (transfer full): its name for people. */
char *tailor_source_dup_name (const TailorSource *self);

/* Reads @file as one of @kinds. @settings (nullable) holds at least tailor_import_settings. Where
 * the user must choose, it fails with TAILOR_ERROR_AMBIGUOUS. */
TailorDataset *tailor_dataset_load (GFile *file,
                                    TailorDatasetKind kinds,
                                    const TailorSettings *settings,
                                    TailorContext *context,
                                    GError **error);

/* As tailor_dataset_load(). @preview (out) (optional) (transfer full) is set on failure too. */
TailorDataset *tailor_import (const TailorSource *source,
                              TailorDatasetKind kinds,
                              const TailorSettings *settings,
                              TailorContext *context,
                              TailorPreview **preview,
                              GError **error);

/* Returns: (transfer full): @responses without the items marked in @excluded, of which at least one
 * must stay. Its import settings and notes say so. */
TailorDataset *tailor_dataset_exclude_items (const TailorDataset *responses,
                                             const gboolean *excluded);
