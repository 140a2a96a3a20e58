#include "core/tailor-context.h"

#include <glib/gi18n.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

#include "core/tailor-memory.h"

/* Loops follow each other within microseconds, and waking a sleeping thread takes some fifty, so an
 * idle thread watches for this long before it sleeps. */
#define SPIN_MICROSECONDS 150
/* A user is told of work that takes over ten seconds; forecasts are rough, hence the margin. */
#define LONG_SECONDS 7
/* The pace of some work says how long it will take once it has run for this long. */
#define SETTLED_SECONDS 0.3
/* More threads than cores gain nothing, and each has its own workspace. This many are granted on
 * any machine, so that results can be compared between thread counts there too. */
#define ALWAYS_GRANTED_THREADS 8
/* The address space that a thread reserves in glibc: its stack and an arena for malloc(). */
#define THREAD_ADDRESS_SPACE ((8 + 64) << 20)
/* Under a limit on address space, threads may reserve one part in this many. */
#define ADDRESS_SPACE_PARTS 8

typedef struct
{
  gsize n;
  gsize block_size;
  TailorBlockFunc func;
  gpointer user_data;
  atomic_size_t next;
} Loop;

typedef struct
{
  TailorContext *context;
  pthread_t thread;
  guint index;
} Worker;

struct _TailorContext
{
  atomic_uint n_threads;
  GCancellable *cancellable;
  TailorProgressFunc progress;
  gpointer progress_data;
  double stage_from;
  double stage_to;
  double patience; /* In seconds. */
  atomic_bool warned;

  Worker *workers;
  guint n_workers;
  pthread_mutex_t lock;
  pthread_cond_t changed;
  _Atomic (Loop *) loop;  /* The loop that workers may join. */
  atomic_uint generation; /* Raised for each loop, and to quit. */
  atomic_uint n_inside;   /* Workers that may be looking at the loop. */
  atomic_uint n_sleeping;
  atomic_bool busy;
  atomic_bool quit;
};

static guint
grant_threads (guint n_asked)
{
  guint64 n_affordable;
  guint n_cores, n_useful;

  if (n_asked == 1)
    return 1;

  n_cores = g_get_num_processors ();
  n_useful = n_asked == 0 ? n_cores : MIN (n_asked, MAX (n_cores, ALWAYS_GRANTED_THREADS));
  n_affordable =
      1 + tailor_memory_get_address_limit () / ADDRESS_SPACE_PARTS / THREAD_ADDRESS_SPACE;

  return MIN (n_useful, n_affordable);
}

TailorContext *
tailor_context_new (guint n_threads, GCancellable *cancellable)
{
  TailorContext *self = g_new0 (TailorContext, 1);

  self->n_threads = grant_threads (n_threads);
  self->cancellable = cancellable != NULL ? g_object_ref (cancellable) : NULL;
  self->stage_to = 1;
  self->patience = INFINITY;
  pthread_mutex_init (&self->lock, NULL);
  pthread_cond_init (&self->changed, NULL);

  return self;
}

TailorContext *
tailor_context_new_serial (TailorContext *parent)
{
  return tailor_context_new (1, tailor_context_get_cancellable (parent));
}

static void
wake_sleepers (TailorContext *self)
{
  if (self->n_sleeping == 0)
    return;

  pthread_mutex_lock (&self->lock);
  pthread_cond_broadcast (&self->changed);
  pthread_mutex_unlock (&self->lock);
}

/* Waits until *@value equals @target or, if not @equal, until it differs. */
static void
wait_until (TailorContext *self, const atomic_uint *value, guint target, gboolean equal)
{
  const gint64 deadline = g_get_monotonic_time () + SPIN_MICROSECONDS;

  /* Yielding lets the awaited thread run where it shares this one's core. */
  for (; g_get_monotonic_time () < deadline; g_thread_yield ())
    if ((*value == target) == equal)
      return;

  pthread_mutex_lock (&self->lock);
  self->n_sleeping++;
  while ((*value == target) != equal)
    pthread_cond_wait (&self->changed, &self->lock);
  self->n_sleeping--;
  pthread_mutex_unlock (&self->lock);
}

void
tailor_context_free (TailorContext *self)
{
  self->quit = TRUE;
  self->generation++;
  wake_sleepers (self);
  for (guint i = 0; i < self->n_workers; i++)
    pthread_join (self->workers[i].thread, NULL);

  pthread_mutex_destroy (&self->lock);
  pthread_cond_destroy (&self->changed);
  g_clear_object (&self->cancellable);
  g_free (self->workers);
  g_free (self);
}

guint
tailor_context_get_n_threads (const TailorContext *self)
{
  return self != NULL ? self->n_threads : 1;
}

void
tailor_context_limit_threads (TailorContext *self, gsize n_threads)
{
  if (self != NULL && n_threads < self->n_threads)
    self->n_threads = MAX (n_threads, 1);
}

GCancellable *
tailor_context_get_cancellable (const TailorContext *self)
{
  return self != NULL ? self->cancellable : NULL;
}

gboolean
tailor_context_is_cancelled (const TailorContext *self)
{
  return self != NULL && self->cancellable != NULL
         && g_cancellable_is_cancelled (self->cancellable);
}

gboolean
tailor_context_check (const TailorContext *self, GError **error)
{
  return !g_cancellable_set_error_if_cancelled (tailor_context_get_cancellable (self), error);
}

void
tailor_context_set_progress_func (TailorContext *self, TailorProgressFunc func, gpointer user_data)
{
  g_return_if_fail (self != NULL);

  self->progress = func;
  self->progress_data = user_data;
}

void
tailor_context_set_stage (TailorContext *self, double from, double to)
{
  if (self == NULL)
    return;

  self->stage_from = from;
  self->stage_to = to;
}

void
tailor_context_report (const TailorContext *self, double fraction, const char *message)
{
  if (self == NULL || self->progress == NULL)
    return;

  if (fraction >= 0)
    fraction = self->stage_from + MIN (fraction, 1) * (self->stage_to - self->stage_from);
  self->progress (fraction, message, self->progress_data);
}

void
tailor_context_set_patience (TailorContext *self, double seconds)
{
  self->patience = seconds;
}

void
tailor_context_expect (TailorContext *self, double seconds)
{
  g_autofree char *message = NULL;
  gulong minutes;

  if (self != NULL && seconds / self->n_threads > self->patience)
    g_cancellable_cancel (self->cancellable);
  if (self == NULL || seconds / self->n_threads < LONG_SECONDS
      || atomic_exchange (&self->warned, TRUE))
    return;

  seconds /= self->n_threads;
  minutes = (gulong) round (seconds / 60);
  message = minutes == 0 ? g_strdup (_ ("This may take up to half a minute."))
                         : g_strdup_printf (ngettext ("This may take about %lu minute.",
                                                      "This may take about %lu minutes.", minutes),
                                            minutes);
  tailor_context_report (self, -1, message);
}

void
tailor_context_expect_rest (TailorContext *self, gint64 started, gsize n_done, gsize n)
{
  const double seconds = 1e-6 * (g_get_monotonic_time () - started);

  if (seconds >= SETTLED_SECONDS && n_done < n)
    tailor_context_expect (self, tailor_context_get_n_threads (self) * seconds * n / n_done);
}

/* Returns the time, or 0 where there is nobody to warn of a long @loop. */
static gint64
start_watch (const TailorContext *self, const Loop *loop)
{
  return self != NULL && self->progress != NULL && !self->warned && loop->n > loop->block_size
             ? g_get_monotonic_time ()
             : 0;
}

static void
run_blocks (TailorContext *self, Loop *loop, guint worker)
{
  const gint64 started = worker == 0 ? start_watch (self, loop) : 0;

  while (!tailor_context_is_cancelled (self))
    {
      const gsize first =
          atomic_fetch_add_explicit (&loop->next, loop->block_size, memory_order_relaxed);

      if (first >= loop->n)
        break;
      loop->func (first, MIN (first + loop->block_size, loop->n), worker, loop->user_data);
      if (started != 0)
        tailor_context_expect_rest (self, started, loop->next, loop->n);
    }
}

static gpointer
worker_main (gpointer data)
{
  const Worker *worker = data;
  TailorContext *self = worker->context;

  for (;;)
    {
      const guint generation = self->generation;
      Loop *loop;

      if (self->quit)
        return NULL;

      self->n_inside++;
      if ((loop = self->loop) != NULL && worker->index < self->n_threads)
        run_blocks (self, loop, worker->index);
      if (--self->n_inside == 0)
        wake_sleepers (self);
      wait_until (self, &self->generation, generation, FALSE);
    }
}

/* A thread that cannot be had is done without. */
static void
start_workers (TailorContext *self)
{
  self->workers = g_new0 (Worker, self->n_threads - 1);
  for (; self->n_workers + 1 < self->n_threads; self->n_workers++)
    {
      Worker *worker = &self->workers[self->n_workers];

      worker->context = self;
      worker->index = self->n_workers + 1;
      if (pthread_create (&worker->thread, NULL, worker_main, worker) != 0)
        break;
    }
}

void
tailor_parallel_for (TailorContext *self,
                     gsize n,
                     gsize block_size,
                     TailorBlockFunc func,
                     gpointer user_data)
{
  Loop loop = { n, MAX (block_size, 1), func, user_data, 0 };

  if (n <= loop.block_size || tailor_context_get_n_threads (self) == 1
      || atomic_exchange (&self->busy, TRUE))
    {
      const gint64 started = start_watch (self, &loop);

      for (gsize first = 0; first < n && !tailor_context_is_cancelled (self);
           first += loop.block_size)
        {
          func (first, MIN (first + loop.block_size, n), 0, user_data);
          if (started != 0)
            tailor_context_expect_rest (self, started, first + loop.block_size, n);
        }
      return;
    }

  self->loop = &loop;
  self->generation++;
  if (self->workers == NULL)
    start_workers (self);
  wake_sleepers (self);

  run_blocks (self, &loop, 0);
  self->loop = NULL;
  wait_until (self, &self->n_inside, 0, TRUE);
  self->busy = FALSE;
}
