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

gboolean
tailor_run_size_check (const TailorRunSize *self, const TailorSettings *settings, GError **error)
{
  const TailorMethodClass *klass = tailor_method_from_settings (settings);
  const TailorMethodClass *other = tailor_method_find_by_traits (TAILOR_METHOD_LEARNS_BANK);

  if (self->shape != NULL || (guint64) self->n_persons * self->n_items <= TAILOR_MAX_CELLS)
    return TRUE;

  if (klass->traits & TAILOR_METHOD_RUNS_COMPACT)
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_LIMIT,
                   _ ("A blueprint can be kept for at most %'d pairs of a person and an item, and "
                      "these answers have %'zu × %'zu. Without it they can be replayed."),
                   TAILOR_MAX_CELLS, self->n_persons, self->n_items);
      return FALSE;
    }

  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_LIMIT,
               _ ("The method “%s” settles every pair of a person and an item, and can hold %'d of "
                  "them. These answers have %'zu × %'zu. The method “%s” needs only the answers "
                  "that were given."),
               _ (klass->style.label), TAILOR_MAX_CELLS, self->n_persons, self->n_items,
               _ (other->style.label));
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
