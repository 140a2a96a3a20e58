#include "app/model/tailor-worker.h"

#include <math.h>
#include <sys/resource.h>

#define REPORT_INTERVAL_MS 40
#define HEAVY_NICENESS 10

/* One piece of work. Its thread leaves news here, and the main thread collects it on a timer. */
typedef struct
{
  const TailorWork *work;
  gpointer input;
  GCancellable *cancellable;
  double patience;
  gpointer output;
  GError *error;

  GMutex mutex; /* Guards the rest. */
  double fraction;
  char *message;
  TailorResult *partial;
} WorkItem;

struct _TailorWorker
{
  GObject parent_instance;

  GTask *current; /* (nullable) (unowned): the task that the caller waits for. */
  guint timer;
  double fraction;
  char *message;
};

enum
{
  CHANGED,
  PARTIAL,
  N_SIGNALS,
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (TailorWorker, tailor_worker, G_TYPE_OBJECT)

static void
work_item_free (gpointer data)
{
  WorkItem *item = data;

  if (item->work->free_input != NULL)
    g_clear_pointer (&item->input, item->work->free_input);
  if (item->work->free_output != NULL)
    g_clear_pointer (&item->output, item->work->free_output);
  g_clear_pointer (&item->partial, tailor_result_unref);
  g_clear_error (&item->error);
  g_object_unref (item->cancellable);
  g_mutex_clear (&item->mutex);
  g_free (item->message);
  g_free (item);
}

static void
progress_cb (double fraction, const char *message, gpointer user_data)
{
  WorkItem *item = user_data;

  g_mutex_lock (&item->mutex);
  item->fraction = fraction;
  if (message != NULL)
    {
      g_free (item->message);
      item->message = g_strdup (message);
    }
  g_mutex_unlock (&item->mutex);
}

static void
publish_cb (TailorResult *partial, gpointer user_data)
{
  WorkItem *item = user_data;
  TailorResult *unseen;

  g_mutex_lock (&item->mutex);
  unseen = item->partial;
  item->partial = partial;
  g_mutex_unlock (&item->mutex);

  g_clear_pointer (&unseen, tailor_result_unref);
}

static gboolean
collect_cb (gpointer user_data)
{
  TailorWorker *self = user_data;
  WorkItem *item = g_task_get_task_data (self->current);
  g_autoptr (TailorResult) partial = NULL;

  g_mutex_lock (&item->mutex);
  self->fraction = item->fraction;
  if (item->message != NULL)
    {
      g_free (self->message);
      self->message = g_steal_pointer (&item->message);
    }
  partial = g_steal_pointer (&item->partial);
  g_mutex_unlock (&item->mutex);

  if (partial != NULL)
    g_signal_emit (self, signals[PARTIAL], 0, partial);
  g_signal_emit (self, signals[CHANGED], 0);

  return G_SOURCE_CONTINUE;
}

static void
set_current (TailorWorker *self, GTask *task)
{
  self->current = task;
  self->fraction = -1;
  g_clear_pointer (&self->message, g_free);
  g_clear_handle_id (&self->timer, g_source_remove);
  if (task != NULL)
    self->timer = g_timeout_add (REPORT_INTERVAL_MS, collect_cb, self);

  g_signal_emit (self, signals[CHANGED], 0);
}

static void
work_in_thread (GTask *thread, gpointer source, gpointer data, GCancellable *cancellable)
{
  WorkItem *item = data;
  g_autoptr (TailorContext) context = tailor_context_new (0, item->cancellable);

  tailor_context_set_progress_func (context, progress_cb, item);
  tailor_context_set_patience (context, item->patience);
  if (tailor_context_check (context, &item->error))
    item->output = item->work->run (item->input, context, &item->error);

  g_task_return_boolean (thread, TRUE);
}

/* On Linux niceness is a thread's own, passes to the threads that it starts and cannot be taken
 * back: hence no pool. */
static gpointer
work_in_background (gpointer data)
{
  g_autoptr (GTask) thread = data;

#ifdef __linux__
  setpriority (PRIO_PROCESS, 0, getpriority (PRIO_PROCESS, 0) + HEAVY_NICENESS);
#endif
  work_in_thread (thread, NULL, g_task_get_task_data (thread), NULL);

  return NULL;
}

/* The caller's task is apart from the thread's, so that it is completed and freed on the main
 * thread, where it is known whether the work is still wanted. */
static void
thread_done_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  TailorWorker *self = g_task_get_source_object (task);
  WorkItem *item = g_task_get_task_data (task);

  if (task != self->current)
    {
      g_clear_error (&item->error);
      g_cancellable_set_error_if_cancelled (item->cancellable, &item->error);
    }
  else
    set_current (self, NULL);

  if (item->error != NULL)
    g_task_return_error (task, g_steal_pointer (&item->error));
  else
    g_task_return_pointer (task, g_steal_pointer (&item->output), item->work->free_output);
}

static WorkItem *
work_item_new (const TailorWork *work, gpointer input)
{
  WorkItem *item = g_new0 (WorkItem, 1);

  item->work = work;
  item->input = input;
  item->cancellable = g_cancellable_new ();
  item->patience = INFINITY;
  item->fraction = -1;
  g_mutex_init (&item->mutex);

  return item;
}

static void
start (TailorWorker *self, WorkItem *item, GAsyncReadyCallback callback, gpointer user_data)
{
  GTask *task = g_task_new (self, NULL, callback, user_data);
  g_autoptr (GTask) thread = g_task_new (NULL, NULL, thread_done_cb, task);

  g_task_set_source_tag (task, tailor_worker_run_async);
  g_task_set_task_data (task, item, work_item_free);
  g_task_set_task_data (thread, item, NULL);

  tailor_worker_stop (self);
  set_current (self, task);
  if (item->work->is_heavy)
    g_thread_unref (g_thread_new ("work", work_in_background, g_steal_pointer (&thread)));
  else
    g_task_run_in_thread (thread, work_in_thread);
}

static void
tailor_worker_class_init (TailorWorkerClass *klass)
{
  signals[CHANGED] = g_signal_new ("changed", TAILOR_TYPE_WORKER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 0);
  signals[PARTIAL] = g_signal_new ("partial", TAILOR_TYPE_WORKER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void
tailor_worker_init (TailorWorker *self)
{
  self->fraction = -1;
}

TailorWorker *
tailor_worker_new (void)
{
  return g_object_new (TAILOR_TYPE_WORKER, NULL);
}

void
tailor_worker_run_async (TailorWorker *self,
                         const TailorWork *work,
                         gpointer input,
                         GAsyncReadyCallback callback,
                         gpointer user_data)
{
  g_return_if_fail (TAILOR_IS_WORKER (self));

  start (self, work_item_new (work, input), callback, user_data);
}

gpointer
tailor_job_work_run (gpointer request, TailorContext *context, GError **error)
{
  return tailor_request_run (request, context, error);
}

void
tailor_worker_run_request_async (TailorWorker *self,
                                 TailorRequest *request,
                                 double patience,
                                 GAsyncReadyCallback callback,
                                 gpointer user_data)
{
  static const TailorWork work = TAILOR_JOB_WORK;
  WorkItem *item;

  g_return_if_fail (TAILOR_IS_WORKER (self));

  item = work_item_new (&work, request);
  item->patience = patience;
  request->publish = publish_cb;
  request->publish_data = item;
  start (self, item, callback, user_data);
}

gpointer
tailor_worker_run_finish (TailorWorker *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}

void
tailor_worker_stop (TailorWorker *self)
{
  g_return_if_fail (TAILOR_IS_WORKER (self));

  if (self->current != NULL)
    g_cancellable_cancel (((WorkItem *) g_task_get_task_data (self->current))->cancellable);
}

void
tailor_worker_abandon (TailorWorker *self)
{
  if (!tailor_worker_is_busy (self))
    return;

  tailor_worker_stop (self);
  set_current (self, NULL);
}

gboolean
tailor_worker_is_busy (TailorWorker *self)
{
  g_return_val_if_fail (TAILOR_IS_WORKER (self), FALSE);

  return self->current != NULL;
}

double
tailor_worker_get_fraction (TailorWorker *self)
{
  return self->fraction;
}

const char *
tailor_worker_get_message (TailorWorker *self)
{
  return self->message;
}
