#include "simulation/tailor-run-memory.h"

#include <glib/gi18n.h>

#include "core/tailor-memory.h"

/* For each person and item: true values, and the ranks and sorting that the measures need. */
#define MEASURING_BYTES 96
/* The answers, and either those held out or a calibration's sample. */
#define N_ANSWER_COPIES 2
/* Freed memory is not all reused at once. */
#define HEADROOM 1.25
/* For each person and item: a name, and a row in the tables of a result. */
#define TABLE_BYTES 128
/* What a log's round holds of an item whose parameters are being learned. */
#define LEARNED_ITEM_BYTES 40
/* A method that goes on until every pair is settled takes up to about this many rounds for each
 * doubling of the items. */
#define SETTLING_ROUNDS 8

guint64
tailor_run_memory_estimate (const TailorSettings *settings, const TailorRunSize *size)
{
  const guint64 answers = 2 * tailor_run_size_count_words (size) * sizeof (guint64);

  return HEADROOM
         * (tailor_run_size_estimate_bytes (size, settings, 1) + N_ANSWER_COPIES * answers
            + MEASURING_BYTES * (size->n_persons + size->n_items));
}

guint64
tailor_run_memory_estimate_logged (const TailorSettings *settings, const TailorRunSize *size)
{
  const gsize n_persons = size->n_persons, n_items = size->n_items;
  const TailorMethodTraits traits = tailor_method_get_traits (settings);
  const gboolean settles =
      traits & TAILOR_METHOD_ADAPTS && !(traits & TAILOR_METHOD_STOPS_AT_PRECISION);
  const guint64 longest = tailor_method_get_stop_rules (settings, n_items).max_length;
  const guint64 n_rounds =
      settles ? MIN (longest, SETTLING_ROUNDS * g_bit_storage (n_items)) : longest;
  /* A response and a score, and the posterior's deviation where that is needed to imply answers. */
  const gsize person_bytes =
      sizeof (TailorResponse) + sizeof (float) * (traits & TAILOR_METHOD_PREDICTS_ANSWERS ? 2 : 1);
  const gsize item_bytes =
      sizeof (float) + (traits & TAILOR_METHOD_LEARNS_BANK ? LEARNED_ITEM_BYTES : 0);

  return tailor_run_memory_estimate (settings, size) + TABLE_BYTES * (n_persons + n_items)
         + (n_rounds + 1) * (n_persons * person_bytes + n_items * item_bytes);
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
               _ ("A single run of this size would need about %s of memory, and %s is available. "
                  "Choose fewer persons or items."),
               needed, left);

  return FALSE;
}
