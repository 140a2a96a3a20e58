/* The outside of a .tailor file: a signature, a format version, a length, one serialised GVariant
 * and a checksum. */

#pragma once

#include "io/tailor-file.h"

#define TAILOR_PROJECT_FORMAT 2

/* A TailorWriteFunc whose data is the GVariant. It needs memory for one copy of the file. */
gboolean tailor_project_file_write (GOutputStream *stream,
                                    gconstpointer contents,
                                    GCancellable *cancellable,
                                    GError **error);

/* Returns: (transfer full): the contents of @file, taken to be of @type, in the current format. */
GVariant *
tailor_project_file_read (GFile *file, const char *type, GCancellable *cancellable, GError **error);

/* Whether @file is a regular file that begins with the signature. */
gboolean tailor_project_file_is_signed (GFile *file);

/* Sets @error to say that @file is damaged, and returns NULL. */
gpointer tailor_project_file_damaged (GFile *file, GError **error);
