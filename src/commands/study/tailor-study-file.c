#include "commands/study/tailor-study-file.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "commands/run/tailor-run.h"
#include "simulation/tailor-full-score.h"
#include "tailoring/tailor-cut.h"

static gboolean
write_rows (GOutputStream *stream, gconstpointer result, GCancellable *cancellable, GError **error)
{
  return tailor_study_write_csv (tailor_result_get_study (result), stream, cancellable, error);
}

static gboolean
has_rows (const TailorResult *result)
{
  return tailor_result_get_study (result) != NULL;
}

const TailorOutput tailor_study_outputs[] = {
  { "rows", N_ ("Every replication, as tidy CSV"), "replications.csv", has_rows, write_rows },
  { NULL },
};

gboolean
tailor_study_has_data (const TailorStudy *study, const TailorRequest *origin)
{
  const TailorDataset *input = origin != NULL ? tailor_request_get_input (origin, 0) : NULL;
  const TailorStudyData *data = &study->design->data;

  if (!tailor_study_design_is_real (study->design))
    return origin != NULL && input == NULL;

  return input != NULL && input->answers != NULL && input->answers->n_persons == data->n_persons
         && input->answers->n_items == data->n_items;
}

TailorRequest *
tailor_study_new_request (const TailorStudyDesign *design, const TailorRequest *origin)
{
  TailorRequest *request = tailor_request_copy (origin);

  request->job = &tailor_study_job;
  tailor_settings_free (request->settings);
  request->settings = tailor_settings_copy (design->settings);
  g_clear_pointer (&request->paths, g_strfreev);

  return request;
}

/* Returns: (transfer full): the sample of @whole that is replication @number of @condition. */
static TailorDataset *
draw_sample (const TailorStudyDesign *design,
             const TailorDataset *whole,
             gsize condition,
             gsize number)
{
  g_autoptr (TailorCohort) real = tailor_cohort_new_real (whole->answers);
  g_autofree char *name = g_strdup_printf (_ ("%s (sample %zu)"), whole->name, number);
  g_auto (TailorReplication) replication = { 0 };
  TailorDataset *sample;

  tailor_study_design_draw (design,
                            &(TailorCohortSource){ TAILOR_SAMPLING_SUBSAMPLE, .real = real },
                            condition, number, &replication, NULL);
  if (replication.cohort == real)
    return tailor_dataset_ref (whole);

  sample = tailor_dataset_new (TAILOR_DATASET_RESPONSES, name);
  sample->answers = tailor_answers_ref (replication.cohort->answers);

  return sample;
}

/* The cut of a study is one on all the items of the file. On a sample of them it passes the same
 * share of the persons. */
static void
carry_cut_over (TailorSettings *settings,
                const TailorAnswers *whole,
                const TailorAnswers *sample,
                const TailorDataset *bank)
{
  g_autoptr (TailorCohort) cohort = tailor_cohort_new_real (whole);
  g_autofree double *scores = tailor_full_score_get_for_cut (cohort, settings, NULL);
  const TailorCutEvidence evidence = {
    tailor_count_full_points (whole->full_points, whole->n_items), whole, .whole_scores = scores
  };
  const double cut = bank == NULL || isnan (tailor_settings_get_real (settings, "cut-ability"))
                         ? tailor_cut_find (settings, &evidence, NULL, NULL)
                         : NAN;

  if (isnan (cut))
    return;

  tailor_cut_clear (settings);
  tailor_settings_put_number (
      settings, "cut", tailor_cut_find_for_rate (sample, tailor_cut_find_pass_rate (whole, cut)));
}

TailorRequest *
tailor_study_new_run_request (const TailorStudyDesign *design,
                              const TailorRequest *origin,
                              gsize cell,
                              gsize number)
{
  const gboolean real = tailor_study_design_is_real (design);
  const gsize condition = cell / design->n_arms;
  const TailorSeed seed = tailor_study_design_get_seed (design, condition, number);
  TailorRequest *request = tailor_request_new (real ? &tailor_replay_job : &tailor_simulate_job);

  tailor_settings_merge (request->settings, design->cells[cell].settings);
  tailor_settings_put_number (request->settings, "cell", seed.cell);
  tailor_settings_put_number (request->settings, "replication", seed.replication);
  if (origin->bank != NULL)
    request->bank = tailor_dataset_ref (origin->bank);

  if (real)
    {
      g_autoptr (TailorDataset) sample =
          draw_sample (design, tailor_request_get_input (origin, 0), condition, number);

      tailor_request_add_input (request, sample);
      if (sample->answers->n_items < design->data.n_items
          && tailor_cut_is_given (request->settings))
        carry_cut_over (request->settings, tailor_request_get_input (origin, 0)->answers,
                        sample->answers, origin->bank);
    }
  else if (design->fixed_bank)
    tailor_settings_put_number (
        request->settings, "bank-replication",
        tailor_study_design_get_item_seed (design, condition, number).replication);

  return request;
}

TailorStudyFile *
tailor_study_file_load (const char *path, TailorContext *context, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (TailorStudyFile) self = g_new0 (TailorStudyFile, 1);
  const TailorProjectPage *page;

  self->name = g_filename_display_name (path);
  self->project = tailor_project_load (file, tailor_context_get_cancellable (context), error);
  if (self->project == NULL)
    return NULL;

  page = tailor_project_find_result (self->project, &tailor_study_job);
  if (page == NULL || page->origin == NULL
      || (self->study = tailor_result_get_study (page->result)) == NULL)
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
                   _ ("The project “%s” holds no study. Name a file written by “study --out”."),
                   self->name);
      return NULL;
    }
  self->origin = page->origin;

  return g_steal_pointer (&self);
}

void
tailor_study_file_free (TailorStudyFile *self)
{
  g_clear_pointer (&self->project, tailor_project_free);
  g_free (self->name);
  g_free (self);
}

gboolean
tailor_study_file_check_out (const TailorSettings *settings,
                             const TailorStudyDesign *design,
                             TailorStudyFile **found,
                             TailorContext *context,
                             GError **error)
{
  const char *path = tailor_settings_get_text (settings, "out");
  g_autoptr (TailorStudyFile) file = NULL;
  g_autofree char *name = NULL;
  GStatBuf status;

  if (path == NULL || tailor_settings_get_flag (settings, "overwrite")
      || g_stat (path, &status) != 0 || status.st_size == 0)
    return TRUE;

  file = tailor_study_file_load (path, context, NULL);
  if (file != NULL && file->project->pages->len == 1 && tailor_study_leads_to (file->study, design))
    {
      if (found != NULL)
        *found = g_steal_pointer (&file);
      return TRUE;
    }

  name = g_filename_display_name (path);
  if (!tailor_context_check (context, error))
    return FALSE;

  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
               _ ("“%s” holds work that this study would wipe out: another design, more "
                  "replications or something else. Name another file, or allow overwriting."),
               name);
  tailor_error_offer (error, "out", NULL);
  tailor_error_offer (error, "overwrite", NULL);

  return FALSE;
}

gboolean
tailor_study_file_save_out (const TailorSettings *settings,
                            const TailorRequest *origin,
                            const TailorResult *result,
                            GError **error)
{
  const char *path = tailor_settings_get_text (settings, "out");
  g_autoptr (GFile) file = path != NULL ? g_file_new_for_path (path) : NULL;

  return file == NULL || tailor_project_save_result (origin, result, file, NULL, error);
}
