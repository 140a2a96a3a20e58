/* Reading with a preview, and from memory: what the import dialog needs beyond
 * tailor_dataset_load(). */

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
