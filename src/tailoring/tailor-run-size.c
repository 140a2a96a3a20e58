#include "tailoring/tailor-run-size.h"

#include <glib/gi18n.h>

/* Two each for the answers and the relations, one for the unasked items, and two for constraints.
 */
#define N_MATRICES 7
/* A person's count of answers, their place in a batch, their response and their estimates. */
#define PERSON_BYTES                                                                               \
  (2 * sizeof (guint32) + sizeof (TailorResponse) + 5 * (sizeof (double) + sizeof (guint8)))

TailorRunSize
tailor_run_size_of_answers (const TailorSettings *settings,
                            const TailorAnswers *answers,
                            const TailorTestPlan *plan)
{
  const gboolean runs_compact = tailor_method_get_traits (settings) & TAILOR_METHOD_RUNS_COMPACT
                                && (plan == NULL || plan->rules == NULL);

  return (TailorRunSize){ answers->n_persons, answers->n_items,
                          runs_compact ? answers->shape : NULL };
}

static void
refuse_pairs (gsize n_persons, gsize n_items, GError **error)
{
  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_LIMIT,
               _ ("Settling every pair takes at most %'d items and %'d pairs of a person and an "
                  "item, and here there are %'zu persons and %'zu items."),
               TAILOR_MAX_PAIRED_ITEMS, TAILOR_MAX_CELLS, n_persons, n_items);
}

gboolean
tailor_pairs_check (const TailorAnswers *answers, GError **error)
{
  const gsize n_steps = tailor_count_full_points (answers->full_points, answers->n_items);

  if (tailor_pairs_fit (answers->n_persons, n_steps))
    return TRUE;

  refuse_pairs (answers->n_persons, n_steps, error);
  if (n_steps > answers->n_items)
    g_prefix_error (error, "%s ", _ ("TAILOR takes each point of an item as one item."));

  return FALSE;
}

gboolean
tailor_run_size_check (const TailorRunSize *self, const TailorSettings *settings, GError **error)
{
  const TailorMethodClass *other = tailor_method_find_by_traits (TAILOR_METHOD_LEARNS_BANK);
  g_autofree char *advice = NULL;

  if (tailor_method_get_traits (settings) & TAILOR_METHOD_RUNS_COMPACT)
    {
      if (self->shape != NULL || (guint64) self->n_persons * self->n_items <= TAILOR_MAX_CELLS)
        return TRUE;

      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_LIMIT,
                   _ ("A blueprint can be kept for at most %'d pairs of a person and an item, and "
                      "these answers have %'zu × %'zu. Without it they can be replayed."),
                   TAILOR_MAX_CELLS, self->n_persons, self->n_items);
      return FALSE;
    }
  if (tailor_pairs_fit (self->n_persons, self->n_items))
    return TRUE;

  advice = g_strdup_printf (
      _ ("This size is too large for this method, but not for “%s” with its usual settings."),
      _ (other->style.label));
  refuse_pairs (self->n_persons, self->n_items, error);
  g_prefix_error (error, "%s ", advice);
  tailor_error_offer (error, "method", other->name);

  return FALSE;
}

gsize
tailor_run_size_count_words (const TailorRunSize *self)
{
  return self->shape != NULL ? self->shape->starts[self->n_persons]
                             : self->n_persons * tailor_bits_words (self->n_items);
}

gsize
tailor_run_size_estimate_bytes (const TailorRunSize *self,
                                const TailorSettings *settings,
                                guint n_threads)
{
  const TailorMethodClass *klass = tailor_method_from_settings (settings);

  return N_MATRICES * tailor_run_size_count_words (self) * sizeof (guint64)
         + self->n_persons * PERSON_BYTES + self->n_items * (sizeof (double) + sizeof (TailorItem))
         + klass->estimate_bytes (settings, self->n_persons, self->n_items, n_threads);
}
