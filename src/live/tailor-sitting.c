/* The server's thread queues calls. The sitting's own thread takes all that have gathered, has the
 * proctor decide and store them together, and only then lets their replies go. So the more
 * examinees answer at once, the more share each wait for the disk. */

#include "live/tailor-sitting.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <stdatomic.h>

#include "live/tailor-proctor.h"
#include "live/tailor-server.h"
#include "live/tailor-sitting-engine.h"
#include "live/tailor-sitting-form.h"
#include "live/tailor-sitting-setup.h"

/* In microseconds. */
#define TICK (G_TIME_SPAN_SECOND / 10)
#define WRONG_CODE_DELAY (G_TIME_SPAN_SECOND / 2)
/* After the end, pages have this long to hear of it. They ask every four seconds. */
#define FAREWELL (5 * G_TIME_SPAN_SECOND)

struct _TailorSitting
{
  char *path;
  char *url;
  char *join_url;
  GThread *thread;
  atomic_bool is_stopping;
  GMutex lock;
  TailorSittingStatus *status; /* Under the lock. */

  /* The thread's own, once it runs. */
  GAsyncQueue *calls;
  TailorListener *listener;
  TailorServer *server;
  TailorProctor *proctor;
  GQueue held; /* Of Held, the oldest first. */
};

/* A call with a wrong code. Only its own reply waits, so others at its address lose nothing. */
typedef struct
{
  TailorCall *call;
  gint64 until;
} Held;

void
tailor_sitting_declare_settings (TailorSettings *settings)
{
  tailor_sitting_engine_declare_settings (settings);
  tailor_settings_add_group (settings, &tailor_sitting_settings);
  tailor_settings_add_group (settings, &tailor_listener_settings);
}

/* Takes over @status (nullable). */
static void
publish (TailorSitting *self, TailorSittingStatus *status)
{
  g_autoptr (TailorSittingStatus) old = NULL;

  if (status == NULL)
    return;

  g_mutex_lock (&self->lock);
  old = g_steal_pointer (&self->status);
  self->status = status;
  g_mutex_unlock (&self->lock);
}

static void
release_held (TailorSitting *self, gint64 now)
{
  while (!g_queue_is_empty (&self->held)
         && ((Held *) g_queue_peek_head (&self->held))->until <= now)
    {
      g_autofree Held *held = g_queue_pop_head (&self->held);

      held->call->finish (held->call);
    }
}

static void
serve_batch (TailorSitting *self)
{
  g_autoptr (GPtrArray) batch = g_ptr_array_new ();

  g_async_queue_lock (self->calls);
  for (TailorCall *call = g_async_queue_timeout_pop_unlocked (self->calls, TICK); call != NULL;
       call = g_async_queue_try_pop_unlocked (self->calls))
    g_ptr_array_add (batch, call);
  g_async_queue_unlock (self->calls);

  tailor_proctor_decide (self->proctor, (TailorCall *const *) batch->pdata, batch->len);
  for (guint k = 0; k < batch->len; k++)
    {
      TailorCall *call = batch->pdata[k];

      if (call->refusal == TAILOR_REFUSAL_WRONG_CODE)
        {
          const Held held = { call, g_get_monotonic_time () + WRONG_CODE_DELAY };

          g_queue_push_tail (&self->held, g_memdup2 (&held, sizeof held));
        }
      else
        call->finish (call);
    }
  if (batch->len > 0)
    tailor_proctor_learn (self->proctor);
}

static void
stop_serving (TailorSitting *self)
{
  release_held (self, G_MAXINT64);
  g_clear_pointer (&self->server, tailor_server_free);
  g_clear_pointer (&self->listener, tailor_listener_free);
  g_clear_pointer (&self->proctor, tailor_proctor_free);
}

static gpointer
serve (gpointer data)
{
  TailorSitting *self = data;
  gint64 now = g_get_monotonic_time (), publish_at = 0, last_open = now;
  TailorSittingStatus *last_status;

  while (!self->is_stopping && now < last_open + FAREWELL)
    {
      serve_batch (self);
      now = g_get_monotonic_time ();
      release_held (self, now);
      if (now >= publish_at)
        {
          publish (self, tailor_proctor_take_news (self->proctor));
          publish_at = now + TICK;
        }
      if (!self->status->has_ended)
        last_open = now;
    }

  last_status = tailor_proctor_dup_last_status (self->proctor);
  stop_serving (self);
  publish (self, last_status);

  return NULL;
}

/* Reads or makes the record, and stores it only once the server is known to run. */
static gboolean
open_doors (TailorSitting *self,
            TailorSittingFile *file,
            const TailorQuestions *questions,
            const TailorSettings *settings,
            GPtrArray *notes,
            GError **error)
{
  g_autoptr (TailorSittingRecord) record = NULL;
  gboolean is_new;

  tailor_sitting_file_begin (file);
  is_new = questions != NULL && tailor_sitting_file_is_blank (file);
  record = is_new ? tailor_sitting_setup_new (questions, settings, notes, error)
                  : tailor_sitting_file_read (file, error);
  if (record == NULL
      || (!is_new && !tailor_sitting_setup_continue (record, questions, settings, notes, error))
      || (self->listener = tailor_listener_new (settings, record->port, notes, error)) == NULL)
    return FALSE;

  self->server = tailor_server_new (self->listener, record->questions, TAILOR_SERVER_LIMITS,
                                    self->calls, error);
  if (self->server == NULL)
    return FALSE;

  self->url = g_strdup (self->listener->url);
  self->join_url = g_strconcat (self->url, "#", record->code, NULL);
  record->port = self->listener->port;
  if (is_new)
    tailor_sitting_file_create (file, record);
  tailor_sitting_file_put_state (file, record);
  tailor_sitting_file_put_roster (file, record);

  return tailor_sitting_file_commit (file, error);
}

TailorSitting *
tailor_sitting_start (const char *path,
                      const TailorQuestions *pool,
                      const TailorSettings *given,
                      GPtrArray *notes,
                      GError **error)
{
  g_autoptr (TailorSitting) self = g_new0 (TailorSitting, 1);
  g_autoptr (TailorSittingFile) file = NULL;
  g_autoptr (TailorSettings) settings = tailor_settings_copy (given);
  g_autoptr (TailorQuestions) questions = NULL;
  const gboolean existed = g_file_test (path, G_FILE_TEST_EXISTS);

  self->path = g_strdup (path);
  self->calls = g_async_queue_new ();
  g_mutex_init (&self->lock);

  if (pool != NULL && (questions = tailor_sitting_form_take (pool, settings, error)) == NULL)
    return NULL;

  /* A limit on the size of files is then like a full disk, and no reason to die. */
  signal (SIGXFSZ, SIG_IGN);

  file = existed || questions != NULL ? tailor_sitting_file_claim (path, error)
                                      : tailor_sitting_file_open (path, error);
  if (file == NULL)
    return NULL;
  if (!open_doors (self, file, questions, settings, notes, error))
    {
      tailor_sitting_file_roll_back (file);
      if (!existed && tailor_sitting_file_is_blank (file))
        g_unlink (path);
      return NULL;
    }

  self->proctor = tailor_proctor_new (g_steal_pointer (&file), error);
  if (self->proctor == NULL)
    return NULL;

  publish (self, tailor_proctor_take_news (self->proctor));
  self->thread = g_thread_new ("sitting", serve, self);

  return g_steal_pointer (&self);
}

typedef struct
{
  char *path;
  TailorQuestions *questions;
  TailorSettings *settings;
  GPtrArray *notes;
} Start;

static void
start_free (gpointer data)
{
  Start *start = data;

  g_free (start->path);
  g_clear_pointer (&start->questions, tailor_questions_unref);
  tailor_settings_free (start->settings);
  g_ptr_array_unref (start->notes);
  g_free (start);
}

static void
start_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Start *start = data;
  GError *error = NULL;
  TailorSitting *sitting =
      tailor_sitting_start (start->path, start->questions, start->settings, start->notes, &error);

  if (sitting != NULL)
    g_task_return_pointer (task, sitting, (GDestroyNotify) tailor_sitting_free);
  else
    g_task_return_error (task, error);
}

void
tailor_sitting_start_async (const char *path,
                            const TailorQuestions *questions,
                            const TailorSettings *settings,
                            GAsyncReadyCallback callback,
                            gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, callback, user_data);
  Start *start = g_new (Start, 1);

  *start = (Start){ g_strdup (path), questions != NULL ? tailor_questions_ref (questions) : NULL,
                    tailor_settings_copy (settings), tailor_notes_new () };
  g_task_set_source_tag (task, tailor_sitting_start_async);
  g_task_set_task_data (task, start, start_free);
  g_task_run_in_thread (task, start_in_thread);
}

TailorSitting *
tailor_sitting_start_finish (GAsyncResult *result, GPtrArray *notes, GError **error)
{
  const Start *start = g_task_get_task_data (G_TASK (result));

  tailor_notes_extend (notes, start->notes);

  return g_task_propagate_pointer (G_TASK (result), error);
}

void
tailor_sitting_stop (TailorSitting *self)
{
  self->is_stopping = TRUE;
}

void
tailor_sitting_free (TailorSitting *self)
{
  tailor_sitting_stop (self);
  g_clear_pointer (&self->thread, g_thread_join);
  stop_serving (self);
  g_clear_pointer (&self->status, tailor_sitting_status_unref);
  g_async_queue_unref (self->calls);
  g_mutex_clear (&self->lock);
  g_free (self->path);
  g_free (self->url);
  g_free (self->join_url);
  g_free (self);
}

const char *
tailor_sitting_get_path (const TailorSitting *self)
{
  return self->path;
}

const char *
tailor_sitting_get_url (const TailorSitting *self)
{
  return self->url;
}

const char *
tailor_sitting_get_join_url (const TailorSitting *self)
{
  return self->join_url;
}

TailorSittingStatus *
tailor_sitting_dup_status (TailorSitting *self)
{
  TailorSittingStatus *status;

  g_mutex_lock (&self->lock);
  status = tailor_sitting_status_ref (self->status);
  g_mutex_unlock (&self->lock);

  return status;
}
