/* tailor-cli: fills in a request from the command line, runs it and prints the result. */

#include "config.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>

#include "cli/tailor-interruption.h"
#include "cli/tailor-outputs.h"

enum
{
  EXIT_BAD_INPUT = 1,
  EXIT_BAD_USAGE = 2,
};

#define PROGRESS_INTERVAL (G_USEC_PER_SEC / 2)

typedef struct
{
  gboolean on_terminal;
  atomic_llong due;
} Progress;

static void
print_commands (FILE *stream)
{
  fprintf (stream, "%s\n\n", _ ("Usage: tailor-cli COMMAND [OPTION…]"));
  for (const TailorJobClass *const *job = tailor_job_list (); *job != NULL; job++)
    fprintf (stream, "  %-12s %s\n", (*job)->name, _ ((*job)->summary));
  fprintf (stream, "\n%s\n", _ ("“tailor-cli COMMAND --help” lists a command’s options."));
}

static void
progress_cb (double fraction, const char *message, gpointer user_data)
{
  Progress *progress = user_data;
  const gint64 now = g_get_monotonic_time ();

  if (fraction < 0 && message != NULL)
    fprintf (stderr, "%s\n", message);
  else if (progress->on_terminal && fraction >= 0 && now >= progress->due)
    {
      progress->due = now + PROGRESS_INTERVAL;
      fprintf (stderr, "\033[K%3.0f%%  %s\r", 100 * fraction, message != NULL ? message : "");
    }
}

/* Prints what was noted of the inputs and then of the result, each once. */
static void
print_notes (const TailorRequest *request, const TailorResult *result)
{
  g_autoptr (GPtrArray) notes = tailor_notes_new ();

  for (guint i = 0; i < request->inputs->len; i++)
    tailor_notes_extend (notes, tailor_request_get_input (request, i)->notes);
  if (request->bank != NULL)
    tailor_notes_extend (notes, request->bank->notes);
  tailor_notes_extend (notes, result->notes);

  for (guint i = 0; i < notes->len; i++)
    {
      const TailorNote *note = notes->pdata[i];
      g_autofree char *text = tailor_note_describe (note);

      if (tailor_notes_find (notes, note->text) == note)
        fprintf (stderr,
                 note->severity == TAILOR_NOTE_WARNING ? _ ("Warning: %s\n") : _ ("Note: %s\n"),
                 text);
    }
}

/* Prints and writes what a service publishes. It goes on even if nobody reads that. */
static void
publish_cb (TailorResult *partial, gpointer user_data)
{
  const TailorInvocation *invocation = user_data;
  g_autoptr (TailorResult) result = partial;
  g_autoptr (GError) error = NULL;

  signal (SIGPIPE, SIG_IGN);
  print_notes (invocation->request, result);
  if (!tailor_outputs_write (invocation, result, &error))
    fprintf (stderr, "tailor-cli: %s\n", error->message);
}

static gboolean
run (TailorInvocation *invocation, GError **error)
{
  g_autoptr (TailorContext) context = tailor_context_new (
      tailor_settings_get_integer (invocation->general, "threads"), tailor_interruption_watch ());
  g_autoptr (TailorResult) result = NULL;
  TailorRequest *request = invocation->request;
  Progress progress = { isatty (STDERR_FILENO), g_get_monotonic_time () + PROGRESS_INTERVAL };

  tailor_context_set_progress_func (context, progress_cb, &progress);
  if (request->job->is_service)
    {
      request->publish = publish_cb;
      request->publish_data = invocation;
    }
  if (tailor_outputs_prepare (invocation, error)
      && tailor_invocation_read_files (invocation, context, error))
    {
      if (!request->job->is_all_or_nothing)
        tailor_interruption_allow_finishing ();
      result = tailor_request_run (request, context, error);
    }
  tailor_interruption_allow_finishing ();
  if (progress.on_terminal)
    fputs ("\033[K", stderr);
  if (result == NULL || request->job->is_service)
    return result != NULL;

  print_notes (request, result);

  /* What was finished before an interruption is written in full. */
  if (!tailor_context_is_cancelled (context))
    invocation->stop_writing = tailor_context_get_cancellable (context);

  return tailor_outputs_write (invocation, result, error) && tailor_context_check (context, error);
}

int
main (int argc, char **argv)
{
  g_autoptr (TailorInvocation) invocation = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *message = NULL;
  const TailorJobClass *job;

  /* Operands are paths, so GIO need not look for a session bus. */
  g_setenv ("GIO_USE_VFS", "local", TRUE);
  g_set_prgname ("tailor-cli");
  tailor_init ();

  if (argc > 1 && g_str_equal (argv[1], "--version"))
    return puts ("tailor-cli " PACKAGE_VERSION) < 0;
  if (argc > 1 && g_strv_contains ((const char *const[]){ "--help", "-h", "help", NULL }, argv[1]))
    {
      print_commands (stdout);
      return EXIT_SUCCESS;
    }
  if (argc < 2 || (job = tailor_job_find (argv[1])) == NULL)
    {
      if (argc > 1)
        fprintf (stderr, _ ("There is no command called “%s”.\n\n"), argv[1]);
      print_commands (stderr);
      return EXIT_BAD_USAGE;
    }

  invocation = tailor_invocation_new (job, (const char *const *) argv + 1, &error);
  if (invocation != NULL && invocation->help != NULL)
    return fputs (invocation->help, stdout) < 0;
  if (invocation != NULL && run (invocation, &error))
    return EXIT_SUCCESS;

  message = tailor_error_describe (error);
  fprintf (stderr, "tailor-cli: %s\n", message);

  return g_error_matches (error, TAILOR_ERROR, TAILOR_ERROR_USAGE) ? EXIT_BAD_USAGE
                                                                   : EXIT_BAD_INPUT;
}
