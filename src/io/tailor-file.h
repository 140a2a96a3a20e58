/* Writing files, whole or not at all. */

#pragma once

#include <gio/gio.h>

typedef gboolean (*TailorWriteFunc) (GOutputStream *stream,
                                     gconstpointer data,
                                     GCancellable *cancellable,
                                     GError **error);

/* Replaces @file with what @func writes to a buffered stream. If anything fails, the old file stays
 * as it was, and the message names the file. */
gboolean tailor_file_write (GFile *file,
                            TailorWriteFunc func,
                            gconstpointer data,
                            GCancellable *cancellable,
                            GError **error);
