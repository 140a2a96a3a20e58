#include "simulation/tailor-run-memory.h"

#include <glib/gi18n.h>

#include "core/tailor-memory.h"
#include "tailoring/tailor-runner.h"

/* For each person and item: true values, and the ranks and sorting that the measures need. */
#define MEASURING_BYTES 96
/* The answers, and either those held out or a calibration's sample. */
#define N_ANSWER_COPIES 2
/* Freed memory is not all reused at once. */
#define HEADROOM 1.25

guint64
tailor_run_memory_estimate (const TailorSettings *settings, gsize n_persons, gsize n_items)
{
  const guint64 answers = 2 * n_persons * tailor_bits_words (n_items) * sizeof (guint64);

  return HEADROOM
         * (tailor_runner_estimate_bytes (settings, n_persons, n_items, 1)
            + N_ANSWER_COPIES * answers + MEASURING_BYTES * (n_persons + n_items));
}

gboolean
tailor_run_memory_fit (guint64 run_bytes, TailorContext *context, GError **error)
{
  const guint64 available = tailor_memory_get_available ();
  g_autofree char *needed = NULL;
  g_autofree char *left = NULL;

  if (run_bytes <= available)
    {
      tailor_context_limit_threads (context, available / run_bytes);
      return TRUE;
    }

  needed = g_format_size (run_bytes);
  left = g_format_size (available);
  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_LIMIT,
               _ ("Even one run at a time would need about %s of memory, and %s is available. "
                  "Choose fewer persons or items."),
               needed, left);

  return FALSE;
}
