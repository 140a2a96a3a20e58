/* Keeps outputs off inputs, and off each other. Files are compared by what they are on the disk at
 * the time of the check, so links and other spellings of a path make no difference. A device or a
 * pipe holds nothing that could be lost, and passes always. */

#pragma once

#include "io/tailor-dataset.h"

typedef struct _TailorFileGuard TailorFileGuard;

TailorFileGuard *tailor_file_guard_new (void);
void tailor_file_guard_free (TailorFileGuard *self);

/* Each passes over NULL. */
void tailor_file_guard_add_input (TailorFileGuard *self, const char *path);
/* Adds every file that @settings names for that @use. */
void tailor_file_guard_add_settings (TailorFileGuard *self,
                                     const TailorSettings *settings,
                                     TailorFileUse use);
/* Adds the file that @dataset was read from, and those read with it, such as its key. */
void tailor_file_guard_add_dataset (TailorFileGuard *self, const TailorDataset *dataset);

/* Fails with TAILOR_ERROR_USAGE if @path is one of the inputs or of the outputs added before. */
gboolean tailor_file_guard_add_output (TailorFileGuard *self, const char *path, GError **error);
/* The same for every file that @settings names as TAILOR_FILE_WRITTEN. */
gboolean tailor_file_guard_add_outputs (TailorFileGuard *self,
                                        const TailorSettings *settings,
                                        GError **error);

/* Whether both paths lead to one regular file, or would once it is written. */
gboolean tailor_paths_are_same_file (const char *a, const char *b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorFileGuard, tailor_file_guard_free)
