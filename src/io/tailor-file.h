/* Opening files, and writing them whole or not at all. */

#pragma once

#include <gio/gio.h>

/* The paths that “-” stands for on the command line. */
#define TAILOR_STANDARD_INPUT "/dev/stdin"
#define TAILOR_STANDARD_OUTPUT "/dev/stdout"

typedef gboolean (*TailorWriteFunc) (GOutputStream *stream,
                                     gconstpointer data,
                                     GCancellable *cancellable,
                                     GError **error);

/* Returns: (transfer full): where @path leads, whether or not a file is there yet. */
char *tailor_path_follow_links (const char *path);

/* Returns: (transfer full) (nullable): a stream that reads @file, or standard input. */
GInputStream *tailor_file_open (GFile *file, GCancellable *cancellable, GError **error);

/* Replaces @file with what @func writes to a buffered stream, and syncs it to the disk. If anything
 * fails, the old file stays as it was, and the message names the file. */
gboolean tailor_file_write (GFile *file,
                            TailorWriteFunc func,
                            gconstpointer data,
                            GCancellable *cancellable,
                            GError **error);
