#include "commands/study/tailor-study-plans.h"

#include "io/import/tailor-import.h"
#include "io/import/tailor-test-plan-file.h"
#include "tailoring/tailor-cut.h"

gboolean
tailor_study_read_plan_files (TailorRequest *request,
                              const TailorExaminees *examinees,
                              TailorStudyData *data,
                              GError **error)
{
  const TailorDataset *input = tailor_request_get_input (request, 0);
  const char *prior = tailor_settings_applies (request->settings, "prior-bank")
                          ? tailor_settings_get_text (request->settings, "prior-bank")
                          : NULL;
  g_autoptr (TailorTestPlan) plan = tailor_test_plan_new (0);
  g_autoptr (TailorLabels) labels = NULL;
  g_autoptr (GFile) file = NULL;
  g_autoptr (TailorDataset) bank = NULL;

  if (tailor_settings_get_text (request->settings, "blueprint") != NULL
      || tailor_settings_get_text (request->settings, "enemies") != NULL)
    {
      labels = examinees->cohort != NULL
                   ? tailor_labels_ref (examinees->cohort->answers->item_labels)
                   : tailor_labels_new_numbered ("I", TAILOR_MAX_ITEMS);
      plan->blueprint = tailor_blueprint_new ();
      if (!tailor_blueprint_read (plan->blueprint, request->settings, labels,
                                  input != NULL ? input->import : NULL, error))
        return FALSE;
      tailor_test_plan_settle (plan, request->settings);
    }
  if (prior == NULL)
    return TRUE;

  file = g_file_new_for_path (prior);
  if ((bank = tailor_dataset_load (file, TAILOR_DATASET_BANK, NULL, NULL, error)) == NULL)
    return FALSE;
  tailor_study_data_add_prior (data, bank->bank);

  return TRUE;
}

/* Without a plan, a runner places the cut on each cohort by itself. */
static gboolean
needs_plan (const TailorStudyDesign *design, const TailorSettings *settings)
{
  return tailor_settings_get_text (settings, "rules") != NULL
         || tailor_settings_get_text (settings, "enemy-sets") != NULL
         || (tailor_settings_applies (settings, "prior-bank")
             && tailor_settings_get_text (settings, "prior-bank") != NULL)
         || (tailor_study_design_is_real (design) && tailor_cut_is_given (settings));
}

/* The names and attributes of simulated items are the same in every replication. */
static TailorTestPlan *
load_simulated (const TailorStudyDesign *design,
                gsize cell,
                GPtrArray *notes,
                TailorContext *context,
                GError **error)
{
  TailorSimulation simulation = design->conditions[cell / design->n_arms].simulation;
  g_autoptr (TailorCohort) example = NULL;
  TailorPlanSource source;

  simulation.n_persons = 1;
  example = tailor_cohort_simulate (&simulation, &(TailorSeed){ design->seed }, context);
  source = tailor_plan_source_of_cohort (example, NULL, NULL);

  return tailor_test_plan_load (design->cells[cell].settings, &source, notes, context, error);
}

/* Many cells make the same assumptions. */
static void
drop_repeated_notes (GPtrArray *notes)
{
  for (guint n = notes->len; n-- > 0;)
    if (tailor_notes_find (notes, ((const TailorNote *) notes->pdata[n])->text) != notes->pdata[n])
      g_ptr_array_remove_index (notes, n);
}

static void
release_plan (gpointer plan)
{
  if (plan != NULL)
    tailor_test_plan_unref (plan);
}

GPtrArray *
tailor_study_load_plans (const TailorStudyDesign *design,
                         const TailorRequest *request,
                         TailorExaminees *examinees,
                         TailorContext *context,
                         GError **error)
{
  g_autoptr (GPtrArray) plans = g_ptr_array_new_full (design->n_cells, release_plan);

  if (examinees->notes == NULL)
    examinees->notes = tailor_notes_new ();

  g_ptr_array_set_size (plans, (int) design->n_cells);
  for (gsize cell = 0; cell < design->n_cells; cell++)
    {
      const TailorSettings *settings = design->cells[cell].settings;

      if (!needs_plan (design, settings))
        continue;

      if (examinees->cohort == NULL)
        plans->pdata[cell] = load_simulated (design, cell, examinees->notes, context, error);
      else if (cell < design->n_arms)
        plans->pdata[cell] =
            tailor_examinees_load_plan (examinees, request, settings, context, error);
      else
        plans->pdata[cell] = tailor_test_plan_ref (plans->pdata[cell % design->n_arms]);
      if (plans->pdata[cell] == NULL)
        return NULL;
      drop_repeated_notes (examinees->notes);
    }

  return g_steal_pointer (&plans);
}
