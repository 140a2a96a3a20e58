#include "tailoring/tailor-outcome.h"

#include <glib/gi18n.h>

#include "data/tailor-answers-by-item.h"
#include "data/tailor-steps.h"

void
tailor_outcome_get_exposure (const TailorOutcome *outcome, double *shares)
{
  g_autofree guint32 *counts = tailor_answers_count_by_item (outcome->seen);

  for (gsize j = 0; j < outcome->seen->n_items; j++)
    shares[j] = (double) counts[j] / outcome->seen->n_persons;
}

void
tailor_outcome_add_notes (const TailorOutcome *outcome, GPtrArray *notes)
{
  if (outcome->traits & TAILOR_METHOD_USES_NET_SCORES)
    tailor_steps_add_note (outcome->seen, notes);
  if (outcome->n_unmet > 0)
    tailor_notes_add (
        notes, TAILOR_NOTE_WARNING,
        ngettext ("%'zu person lacks answers that the blueprint needs. Their test keeps to every "
                  "maximum, and comes as near to the minima as their answers allow.",
                  "%'zu persons lack answers that the blueprint needs. Their tests keep to every "
                  "maximum, and come as near to the minima as their answers allow.",
                  outcome->n_unmet),
        outcome->n_unmet);
  if (outcome->n_over_cap > 0)
    {
      TailorNote *note = tailor_notes_add (
          notes, TAILOR_NOTE_WARNING,
          ngettext ("%zu item went over the exposure cap, because some persons’ tests could not "
                    "meet the blueprint without it.",
                    "%zu items went over the exposure cap, because some persons’ tests could not "
                    "meet the blueprint without them.",
                    outcome->n_over_cap),
          outcome->n_over_cap);

      tailor_offers_add (note->offers, "max-exposure", NULL);
    }
}
