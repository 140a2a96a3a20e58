#include "cli/tailor-interruption.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>

#define ECHO_INTERVAL (G_USEC_PER_SEC / 10)
#define FINISHING_SECONDS 10

G_LOCK_DEFINE_STATIC (may_finish);
static gboolean may_finish;

static void
get_stop_signals (sigset_t *signals)
{
  sigemptyset (signals);
  sigaddset (signals, SIGINT);
  sigaddset (signals, SIGTERM);
}

/* The lock is held to the end, so that no file is begun meanwhile. */
static void
end_unless_finishing (GCancellable *cancelled)
{
  g_autoptr (GError) error = NULL;

  G_LOCK (may_finish);
  if (!may_finish && g_cancellable_set_error_if_cancelled (cancelled, &error))
    {
      fprintf (stderr, "%stailor-cli: %s\n", isatty (STDERR_FILENO) ? "\033[K" : "",
               error->message);
      _exit (EXIT_FAILURE);
    }
  G_UNLOCK (may_finish);
}

static gpointer
await_signals (gpointer cancellable)
{
  sigset_t signals;
  int number;

  get_stop_signals (&signals);
  sigwait (&signals, &number);
  g_cancellable_cancel (cancellable);
  end_unless_finishing (cancellable);

  /* A parent that passes a signal on, as timeout(1) does, makes it arrive twice at once. */
  g_usleep (ECHO_INTERVAL);
  sigtimedwait (&signals, NULL, &(const struct timespec){ 0 });

  /* Being suspended and resumed interrupts the wait, and is no reason to end. */
  while (sigtimedwait (&signals, NULL, &(const struct timespec){ .tv_sec = FINISHING_SECONDS }) < 0
         && errno == EINTR)
    continue;
  _exit (128 + number);
}

GCancellable *
tailor_interruption_watch (void)
{
  GCancellable *cancellable = g_cancellable_new ();
  sigset_t signals;

  get_stop_signals (&signals);
  pthread_sigmask (SIG_BLOCK, &signals, NULL);
  g_thread_unref (g_thread_new ("signals", await_signals, cancellable));

  return cancellable;
}

void
tailor_interruption_allow_finishing (void)
{
  G_LOCK (may_finish);
  may_finish = TRUE;
  G_UNLOCK (may_finish);
}
