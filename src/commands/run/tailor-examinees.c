#include "commands/run/tailor-examinees.h"

#include <glib/gi18n.h>

#include "io/import/tailor-test-plan-file.h"
#include "irt/tailor-bank-match.h"
#include "simulation/tailor-full-score.h"
#include "tailoring/tailor-cut.h"

/* So many unlinked sets are named. */
#define MAX_SETS_NAMED 6

static char *
describe (const TailorAnswers *answers, const char *origin)
{
  g_autofree char *n_persons = tailor_format_number (answers->n_persons, TAILOR_COLUMN_NUMBER, 0);
  g_autofree char *persons =
      g_strdup_printf (ngettext ("%s person", "%s persons", answers->n_persons), n_persons);
  g_autofree char *items =
      g_strdup_printf (ngettext ("%zu item", "%zu items", answers->n_items), answers->n_items);

  return g_strdup_printf ("%s · %s × %s", origin, persons, items);
}

/* Returns: (transfer none): the label of the first of @set_of that is in @set. */
static const char *
get_first_label (const TailorLabels *labels, const guint32 *set_of, guint32 set)
{
  gsize first = 0;

  while (set_of[first] != set)
    first++;

  return tailor_labels_get (labels, first);
}

void
tailor_examinees_note_sets (GPtrArray *notes,
                            const TailorAnswers *answers,
                            const TailorBooklets *design,
                            const char *consequence)
{
  g_autoptr (GString) sets = NULL;

  if (design->n_linked_sets <= 1)
    return;

  sets = g_string_new (NULL);
  for (guint32 set = 0; set < MIN (design->n_linked_sets, MAX_SETS_NAMED); set++)
    g_string_append_printf (g_string_append_c (sets, ' '),
                            _ ("Set %u: %'zu × %zu, beginning with person “%s” and item “%s”."),
                            set + 1, design->set_sizes[set].n_persons,
                            design->set_sizes[set].n_items,
                            get_first_label (answers->person_labels, design->set_of_person, set),
                            get_first_label (answers->item_labels, design->set_of_item, set));
  /* Translators: the number of sets, a sentence on what follows from that, and a list of them. */
  tailor_notes_add (
      notes, TAILOR_NOTE_WARNING,
      _ ("The answers fall into %zu sets of persons and items that nothing links. %s%s%s"),
      design->n_linked_sets, consequence, sets->str,
      design->n_linked_sets > MAX_SETS_NAMED ? " …" : "");
}

static void
note_design (TailorExaminees *self)
{
  if (self->cohort->positions != NULL)
    tailor_notes_add (
        self->notes, TAILOR_NOTE_INFO, "%s",
        _ ("The persons were offered different items, so the scores are judged against a Rasch "
           "ability, which allows for difficulty. The random items that methods are held against "
           "are drawn from those that each person was offered, and get a Rasch score too."));
  if (self->cohort->design != NULL)
    tailor_examinees_note_sets (self->notes, self->cohort->answers, self->cohort->design,
                                _ ("Validities hold within a set only, and so do scores that no "
                                   "item bank puts on one scale."));
}

static gboolean
init_real (TailorExaminees *self,
           const TailorRequest *request,
           TailorContext *context,
           GError **error)
{
  const TailorDataset *input = tailor_request_get_input (request, 0);

  if (tailor_answers_count (input->answers) == 0)
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
                   _ ("Every answer in “%s” is missing, so there is nothing to ask."), input->name);
      return FALSE;
    }

  self->cohort = tailor_full_score_new_cohort (input->answers, context);
  self->subject = describe (input->answers, input->name);
  if (!tailor_context_check (context, error))
    return FALSE;

  note_design (self);
  if (request->bank != NULL)
    self->bank = tailor_bank_match (request->bank->bank, request->bank->name,
                                    input->answers->item_labels, self->notes, error);

  return request->bank == NULL || self->bank != NULL;
}

static gboolean
init_from_bank (TailorExaminees *self,
                TailorSimulation *simulation,
                const TailorRequest *request,
                GError **error)
{
  const TailorBank *bank = request->bank->bank;

  if (tailor_settings_is_given (request->settings, "items") && simulation->n_items != bank->n_items)
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                   _ ("A simulation takes its items from the bank, and “%s” has %zu, not %zu. "
                      "Leave the number of items unset."),
                   request->bank->name, bank->n_items, simulation->n_items);
      return FALSE;
    }
  for (gsize j = 0; j < bank->n_items; j++)
    if (!tailor_item_is_usable (&bank->items[j]))
      {
        g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
                     _ ("Item “%s” of the bank has no parameters, so answers to it cannot be "
                        "simulated. Take it out of the bank."),
                     tailor_labels_get (bank->labels, j));
        return FALSE;
      }

  simulation->model = TAILOR_MODEL_4PL;
  simulation->n_items = bank->n_items;
  if (!tailor_answers_check_size (simulation->n_persons, simulation->n_items, error))
    return FALSE;

  self->bank = tailor_bank_ref (bank);
  tailor_notes_add (self->notes, TAILOR_NOTE_INFO,
                    _ ("The simulated persons answer the items of the bank “%s”."),
                    request->bank->name);

  return TRUE;
}

static gboolean
init_simulated (TailorExaminees *self,
                const TailorRequest *request,
                const TailorSeed *seed,
                const TailorSeed *item_seed,
                TailorContext *context,
                GError **error)
{
  TailorCohortSource source = { TAILOR_SAMPLING_SIMULATE };
  g_auto (TailorReplication) drawn = { 0 };
  g_autofree char *origin = NULL;

  if (!tailor_simulation_init (&source.simulation, request->settings, error)
      || (request->bank != NULL && !init_from_bank (self, &source.simulation, request, error)))
    return FALSE;

  source.true_items = self->bank;
  tailor_replication_draw (&drawn, &source, seed, item_seed, context);
  self->cohort = g_steal_pointer (&drawn.cohort);
  if (self->bank != NULL)
    self->cohort->answers->item_labels = tailor_labels_ref (self->bank->labels);
  tailor_answers_ensure_labels (self->cohort->answers);
  self->cohort->bank->labels = tailor_labels_ref (self->cohort->answers->item_labels);

  origin = g_strdup_printf (
      _ ("Simulated: %s"),
      request->bank != NULL
          ? request->bank->name
          : _ (tailor_choices_find (tailor_settings_find (request->settings, "model")->choices,
                                    source.simulation.model)
                   ->label));
  self->subject = describe (self->cohort->answers, origin);

  return tailor_context_check (context, error);
}

gboolean
tailor_examinees_init (TailorExaminees *self,
                       const TailorRequest *request,
                       const TailorSeed *seed,
                       const TailorSeed *item_seed,
                       TailorContext *context,
                       GError **error)
{
  self->notes = tailor_notes_new ();
  if (request->inputs->len > 0)
    return init_real (self, request, context, error);

  return init_simulated (self, request, seed, item_seed, context, error);
}

void
tailor_examinees_clear (TailorExaminees *self)
{
  g_clear_pointer (&self->cohort, tailor_cohort_unref);
  g_clear_pointer (&self->bank, tailor_bank_unref);
  g_clear_pointer (&self->subject, g_free);
  g_clear_pointer (&self->notes, g_ptr_array_unref);
}

static void
note_gaps (TailorExaminees *self)
{
  const TailorAnswers *answers = self->cohort->answers;
  const double missing =
      1 - (double) tailor_answers_count (answers) / (answers->n_persons * answers->n_items);

  if (missing > 0)
    tailor_notes_add (
        self->notes, TAILOR_NOTE_INFO,
        _ ("%.3g%% of the answers are missing. For the whole test’s decision, each counts "
           "with the points that the person’s other answers lead one to expect, under the "
           "Rasch model, and not as wrong."),
        100 * missing);
}

TailorTestPlan *
tailor_examinees_load_plan (TailorExaminees *self,
                            const TailorRequest *request,
                            const TailorSettings *settings,
                            TailorContext *context,
                            GError **error)
{
  const TailorDataset *input = tailor_request_get_input (request, 0);
  g_autofree double *whole_scores = tailor_full_score_get_for_cut (self->cohort, settings, context);
  TailorPlanSource source =
      tailor_plan_source_of_cohort (self->cohort, self->bank, input != NULL ? input->import : NULL);

  source.whole_scores = whole_scores;
  if (tailor_cut_is_given (settings))
    note_gaps (self);

  return tailor_test_plan_load (settings, &source, self->notes, context, error);
}

TailorCohortSource
tailor_examinees_get_source (const TailorExaminees *self)
{
  const TailorAnswers *answers = self->cohort->answers;

  if (self->cohort->abilities != NULL)
    return (TailorCohortSource){ TAILOR_SAMPLING_SIMULATE, self->cohort->simulation,
                                 .true_items = self->bank, .bank = self->bank };

  return (TailorCohortSource){ TAILOR_SAMPLING_SUBSAMPLE,
                               { .n_persons = answers->n_persons, .n_items = answers->n_items },
                               .real = self->cohort,
                               .bank = self->bank };
}

TailorResult *
tailor_examinees_new_result (const TailorExaminees *self, const TailorRequest *request)
{
  TailorResult *result = tailor_request_new_result (request);

  g_free (result->subject);
  result->subject = g_strdup (self->subject);
  tailor_notes_extend (result->notes, self->notes);

  return result;
}
