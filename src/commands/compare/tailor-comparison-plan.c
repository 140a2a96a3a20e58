#include "commands/compare/tailor-comparison-plan.h"

#include <glib/gi18n.h>

#include "core/tailor-statistics.h"
#include "data/tailor-answers-by-item.h"
#include "simulation/tailor-random-forms.h"
#include "tailoring/tailor-cut.h"

#define USUAL_LENGTH 20
#define MIN_REAL_ITEMS 4
/* Persons are dealt into three groups once the median item has so many answers, and into six at
 * three times as many. */
#define ANSWERS_TO_GROUP 10000

static gsize
get_or (const TailorSettings *settings, const char *name, gsize otherwise)
{
  return tailor_settings_is_given (settings, name)
             ? (gsize) tailor_settings_get_integer (settings, name)
             : otherwise;
}

/* Sets how many items may be asked of the person who has most, and returns the same for the median
 * person. */
static gsize
count_askable (TailorComparisonPlan *plan, const TailorAnswers *answers)
{
  g_autofree double *counts = g_new (double, answers->n_persons);
  double most = 0;

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      counts[i] = tailor_answers_count_answered (answers, i);
      most = fmax (most, counts[i]);
    }

  /* Other replications of a simulation leave out other cells. */
  plan->n_askable = plan->is_real ? MIN ((gsize) most, plan->n_items) : plan->n_items;

  return (gsize) round (tailor_median (counts, answers->n_persons) * plan->n_items
                        / answers->n_items);
}

/* Sets the common length: the one that is given or else, from @usual on outwards, the first at
 * which a fixed test can meet the blueprint. Fails if there is none. */
static gboolean
choose_length (TailorComparisonPlan *plan,
               const TailorSettings *settings,
               const TailorTestPlan *test_plan,
               gsize usual,
               TailorContext *context,
               GError **error)
{
  const gboolean is_given = tailor_settings_is_given (settings, "length");
  const gsize n_items = test_plan->n_items;
  const gsize wanted = MIN (get_or (settings, "length", usual), plan->n_askable);
  g_autoptr (GError) refusal = NULL;

  plan->length = wanted;
  for (gsize step = 0; test_plan->rules != NULL && step < (is_given ? 1 : 2 * n_items); step++)
    {
      /* 0, -1, +1, -2, +2 and so on. */
      const gssize length = (gssize) wanted + (step % 2 == 0 ? 1 : -1) * (gssize) ((step + 1) / 2);
      gsize found;

      if (length < 1 || length > (gssize) n_items)
        continue;
      found =
          tailor_random_forms_find_length (test_plan, length, refusal == NULL ? &refusal : NULL);
      if (found > 0)
        {
          plan->length = MIN (found, plan->n_askable);
          return TRUE;
        }
      if (!tailor_context_check (context, error))
        return FALSE;
    }
  if (refusal == NULL)
    return TRUE;

  g_propagate_error (error, g_steal_pointer (&refusal));

  return FALSE;
}

/* Among very many persons, a validity is uncertain mostly by the luck of which items are held out.
 * Several splits of the items, each tried on a part of the persons, are then more precise than a
 * few on everyone, and quicker. The parts stay large enough for a method to learn the items. */
static gsize
count_groups (const TailorAnswers *answers)
{
  g_autofree guint32 *counts = tailor_answers_count_by_item (answers);
  g_autofree double *values = g_new (double, answers->n_items);
  double median;

  for (gsize j = 0; j < answers->n_items; j++)
    values[j] = counts[j];
  median = tailor_median (values, answers->n_items);
  if (median <= ANSWERS_TO_GROUP)
    return 1;

  return median < 3 * ANSWERS_TO_GROUP ? 3 : 6;
}

/* With a cut nothing is held out, so replications on real answers differ only by chance within the
 * methods, such as the folds of a calibration. Few are needed. */
static gsize
count_usual_replications (const TailorComparisonPlan *plan, const TailorAnswers *answers)
{
  const gsize size = MAX (answers->n_persons, answers->n_items / 2);

  if (plan->n_groups > 1)
    return plan->n_groups;
  if (plan->has_cut && plan->is_real)
    return CLAMP (4000 / size, 2, 12);

  return CLAMP (12000 / size, size <= 10000 ? TAILOR_LEAST_REPLICATIONS : 2, 40);
}

gboolean
tailor_comparison_plan_init (TailorComparisonPlan *self,
                             const TailorSettings *settings,
                             const TailorCohort *cohort,
                             const TailorTestPlan *test_plan,
                             TailorContext *context,
                             GError **error)
{
  const TailorAnswers *answers = cohort->answers;
  const gsize n_items = answers->n_items;
  const gboolean holds_out = cohort->abilities == NULL && !tailor_cut_is_given (settings);
  gsize usual_length;

  if (holds_out && n_items < MIN_REAL_ITEMS)
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
                           _ ("A comparison on real answers needs at least 4 items, since some are "
                              "held out to judge by."));
      return FALSE;
    }

  *self = (TailorComparisonPlan){ .n_groups = 1,
                                  .is_incomplete = cohort->design != NULL,
                                  .has_gaps =
                                      tailor_answers_count (answers) < answers->n_persons * n_items,
                                  .is_real = cohort->abilities == NULL,
                                  .has_cut = tailor_cut_is_given (settings) };
  if (holds_out)
    self->n_held_out =
        CLAMP (round (n_items * tailor_settings_get_real (settings, "held-out")), 1, n_items - 2);
  self->n_items = n_items - self->n_held_out;
  usual_length = (count_askable (self, answers) + 1) / 2;
  if (!choose_length (self, settings, test_plan, CLAMP (usual_length, 1, USUAL_LENGTH), context,
                      error))
    return FALSE;
  self->longest = CLAMP (get_or (settings, "longest", (self->has_cut ? 4 : 2) * self->length),
                         self->length, self->n_askable);

  if (holds_out && !tailor_settings_is_given (settings, "replications"))
    self->n_groups = count_groups (answers);
  self->n_persons = answers->n_persons / self->n_groups;
  self->n_replications =
      get_or (settings, "replications", count_usual_replications (self, answers));

  return TRUE;
}
