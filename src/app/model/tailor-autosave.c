#include "app/model/tailor-autosave.h"

#include "app/model/tailor-refresher.h"

#define LEAST_DELAY_MS 1000
/* The wait between two writings, as a multiple of the time that the last one took. */
#define REST_FACTOR 10

/* Work and its file. Both are owned and (nullable). */
typedef struct
{
  TailorSnapshot *snapshot;
  TailorRecovery *recovery;
} Copy;

/* One writing. */
typedef struct
{
  GArray *copies; /* Of Copy. */
  GError *error;
  gint64 microseconds;
} Writing;

struct _TailorAutosave
{
  const TailorAutosaveClass *klass;
  gpointer owner;
  TailorRefresher *writer;
  GArray *copies; /* Of Copy: what is on disk. */
  guint timer;
  guint delay;
  gboolean failing;
};

static void
copy_clear (gpointer data)
{
  Copy *copy = data;

  g_clear_pointer (&copy->snapshot, tailor_snapshot_unref);
  g_clear_pointer (&copy->recovery, tailor_recovery_unref);
}

static GArray *
copies_new (void)
{
  GArray *copies = g_array_new (FALSE, FALSE, sizeof (Copy));

  g_array_set_clear_func (copies, copy_clear);

  return copies;
}

static void
writing_free (gpointer data)
{
  Writing *writing = data;

  g_array_unref (writing->copies);
  g_clear_error (&writing->error);
  g_free (writing);
}

static gpointer
list_copies (gpointer owner)
{
  TailorAutosave *self = owner;
  g_autoptr (GPtrArray) snapshots = g_ptr_array_new ();
  GArray *copies = copies_new ();

  self->klass->collect (self->owner, snapshots);
  for (guint i = 0; i < snapshots->len; i++)
    {
      Copy copy = { .snapshot = snapshots->pdata[i] };

      for (guint k = 0; k < self->copies->len; k++)
        if (g_array_index (self->copies, Copy, k).snapshot == copy.snapshot)
          copy.recovery = tailor_recovery_ref (g_array_index (self->copies, Copy, k).recovery);
      g_array_append_val (copies, copy);
    }

  return copies;
}

static gpointer
write_copies (gpointer copies, TailorContext *context, GError **error)
{
  const gint64 start = g_get_monotonic_time ();
  Writing *writing = g_new0 (Writing, 1);

  writing->copies = g_array_ref (copies);
  for (guint i = 0; i < writing->copies->len && writing->error == NULL; i++)
    {
      Copy *copy = &g_array_index (writing->copies, Copy, i);

      if (copy->recovery == NULL)
        copy->recovery = tailor_recovery_write (
            copy->snapshot, tailor_context_get_cancellable (context), &writing->error);
    }
  writing->microseconds = g_get_monotonic_time () - start;

  return writing;
}

static void
replace_copies (gpointer owner, gpointer output)
{
  TailorAutosave *self = owner;
  Writing *writing = output;

  if (writing->error == NULL)
    {
      g_array_unref (self->copies);
      self->copies = g_array_ref (writing->copies);
    }
  else if (!self->failing)
    self->klass->warn (self->owner, writing->error);

  self->failing = writing->error != NULL;
  self->delay = MAX (LEAST_DELAY_MS, REST_FACTOR * writing->microseconds / 1000);
  writing_free (writing);
}

TailorAutosave *
tailor_autosave_new (const TailorAutosaveClass *klass, gpointer owner)
{
  static const TailorRefresherClass writer = {
    .work = { write_copies, (GDestroyNotify) g_array_unref, writing_free, .is_heavy = TRUE },
    .prepare = list_copies,
    .deliver = replace_copies,
  };
  TailorAutosave *self = g_new0 (TailorAutosave, 1);

  self->klass = klass;
  self->owner = owner;
  self->writer = tailor_refresher_new (&writer, self);
  self->copies = copies_new ();
  self->delay = LEAST_DELAY_MS;

  return self;
}

void
tailor_autosave_free (TailorAutosave *self)
{
  g_clear_handle_id (&self->timer, g_source_remove);
  tailor_refresher_free (self->writer);

  /* A writing in progress may hold the files too, and may not end before the program does. */
  for (guint i = 0; i < self->copies->len; i++)
    g_file_delete (tailor_recovery_get_file (g_array_index (self->copies, Copy, i).recovery), NULL,
                   NULL);
  g_array_unref (self->copies);
  g_free (self);
}

static gboolean
due_cb (gpointer user_data)
{
  TailorAutosave *self = user_data;

  if (tailor_refresher_is_busy (self->writer))
    return G_SOURCE_CONTINUE;

  self->timer = 0;
  tailor_refresher_request (self->writer);

  return G_SOURCE_REMOVE;
}

void
tailor_autosave_schedule (TailorAutosave *self)
{
  if (self->timer == 0)
    self->timer = g_timeout_add (self->delay, due_cb, self);
}

void
tailor_autosave_adopt (TailorAutosave *self, TailorRecovery *recovery)
{
  const Copy copy = { .recovery = tailor_recovery_ref (recovery) };

  /* A writing in progress lacks this work, and would take the place of its file. */
  tailor_refresher_abandon (self->writer);
  tailor_recovery_adopt (recovery);
  g_array_append_val (self->copies, copy);
}
