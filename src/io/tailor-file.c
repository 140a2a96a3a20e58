#include "io/tailor-file.h"

#include <glib/gi18n.h>

gboolean
tailor_file_write (GFile *file,
                   TailorWriteFunc func,
                   gconstpointer data,
                   GCancellable *cancellable,
                   GError **error)
{
  g_autoptr (GFileOutputStream) stream =
      g_file_replace (file, NULL, FALSE, G_FILE_CREATE_NONE, cancellable, error);
  g_autoptr (GOutputStream) buffered = NULL;
  g_autoptr (GCancellable) abandon = NULL;
  g_autofree char *name = g_file_get_parse_name (file);

  if (stream != NULL)
    {
      buffered = g_buffered_output_stream_new_sized (G_OUTPUT_STREAM (stream), 1 << 16);
      g_filter_output_stream_set_close_base_stream (G_FILTER_OUTPUT_STREAM (buffered), FALSE);
      if (func (buffered, data, cancellable, error)
          && g_output_stream_close (buffered, cancellable, error)
          && g_output_stream_close (G_OUTPUT_STREAM (stream), cancellable, error))
        return TRUE;

      /* Closing under a cancelled cancellable is how GIO is told to keep the old file. */
      abandon = g_cancellable_new ();
      g_cancellable_cancel (abandon);
      g_output_stream_close (G_OUTPUT_STREAM (stream), abandon, NULL);
    }

  g_prefix_error (error, _ ("Could not write “%s”: "), name);

  return FALSE;
}
