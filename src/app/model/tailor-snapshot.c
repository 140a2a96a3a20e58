#include "app/model/tailor-snapshot.h"

#include <glib/gi18n.h>

typedef struct
{
  TailorSnapshot *snapshot;
  GFile *file;
  TailorFileStamp *expected; /* (nullable) */
} Saving;

/* So that no window writes between another's look at a file and its own writing. */
G_LOCK_DEFINE_STATIC (saving);

TailorSnapshot *
tailor_snapshot_new (TailorProject *project, const char *name)
{
  TailorSnapshot *self = g_atomic_rc_box_new0 (TailorSnapshot);

  self->project = project;
  self->name = g_strdup (name);

  return self;
}

TailorSnapshot *
tailor_snapshot_ref (TailorSnapshot *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
snapshot_clear (gpointer data)
{
  TailorSnapshot *self = data;

  tailor_project_free (self->project);
  g_free (self->name);
  g_clear_object (&self->file);
}

void
tailor_snapshot_unref (TailorSnapshot *self)
{
  g_atomic_rc_box_release_full (self, snapshot_clear);
}

char *
tailor_file_dup_name (GFile *file)
{
  g_autofree char *base = g_file_get_basename (file);

  return g_filename_display_name (base);
}

/* A file that is absent, unreadable or too short to be a project has the size 0. */
static TailorFileStamp
read_stamp (GFile *file)
{
  g_autoptr (GFileInputStream) stream = NULL;
  TailorFileStamp stamp = { 0 };

  if (g_file_query_file_type (file, G_FILE_QUERY_INFO_NONE, NULL) == G_FILE_TYPE_REGULAR)
    stream = g_file_read (file, NULL, NULL);
  if (stream != NULL
      && g_seekable_seek (G_SEEKABLE (stream), -(goffset) sizeof stamp.checksum, G_SEEK_END, NULL,
                          NULL)
      && g_input_stream_read_all (G_INPUT_STREAM (stream), &stamp.checksum, sizeof stamp.checksum,
                                  NULL, NULL, NULL))
    stamp.size = g_seekable_tell (G_SEEKABLE (stream));

  return stamp;
}

/* The stamp is read first, so that a change during the reading counts as a change. */
static gpointer
load_in_thread (gpointer file, TailorContext *context, GError **error)
{
  const TailorFileStamp stamp = read_stamp (file);
  TailorProject *project =
      tailor_project_load (file, tailor_context_get_cancellable (context), error);
  TailorSnapshot *self;

  if (project == NULL)
    return NULL;

  self = tailor_snapshot_new (project, NULL);
  self->file = g_object_ref (file);
  self->stamp = stamp;

  return self;
}

void
tailor_snapshot_load_async (GFile *file,
                            TailorWorker *worker,
                            GAsyncReadyCallback callback,
                            gpointer user_data)
{
  static const TailorWork work = { load_in_thread, g_object_unref,
                                   (GDestroyNotify) tailor_snapshot_unref, .is_heavy = TRUE };

  tailor_worker_run_async (worker, &work, g_object_ref (file), callback, user_data);
}

static void
saving_free (gpointer data)
{
  Saving *saving = data;

  tailor_snapshot_unref (saving->snapshot);
  g_object_unref (saving->file);
  g_free (saving->expected);
  g_free (saving);
}

static gboolean
has_changed (GFile *file, const TailorFileStamp *expected)
{
  const TailorFileStamp found = read_stamp (file);

  return (found.size != expected->size || found.checksum != expected->checksum)
         && g_file_query_exists (file, NULL);
}

static gpointer
save_in_thread (gpointer input, TailorContext *context, GError **error)
{
  const Saving *saving = input;
  TailorFileStamp *stamp = NULL;

  G_LOCK (saving);
  if (saving->expected != NULL && has_changed (saving->file, saving->expected))
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG, _ ("The Project Has Changed"));
  else if (tailor_project_save (saving->snapshot->project, saving->file,
                                tailor_context_get_cancellable (context), error))
    {
      stamp = g_new (TailorFileStamp, 1);
      *stamp = read_stamp (saving->file);
    }
  G_UNLOCK (saving);

  return stamp;
}

void
tailor_snapshot_save_async (TailorSnapshot *self,
                            GFile *file,
                            const TailorFileStamp *expected,
                            TailorWorker *worker,
                            GAsyncReadyCallback callback,
                            gpointer user_data)
{
  static const TailorWork work = { save_in_thread, saving_free, g_free, .is_heavy = TRUE };
  Saving *saving = g_new (Saving, 1);

  saving->snapshot = tailor_snapshot_ref (self);
  saving->file = g_object_ref (file);
  saving->expected = g_memdup2 (expected, sizeof *expected);
  tailor_worker_run_async (worker, &work, saving, callback, user_data);
}
