/* The job `study`: a factorial Monte Carlo study, begun or continued. */

#include <glib/gi18n.h>

#include "commands/run/tailor-examinees.h"
#include "commands/study/tailor-study-file.h"
#include "commands/study/tailor-study-layout.h"
#include "commands/study/tailor-study-plans.h"
#include "commands/study/tailor-study-report.h"
#include "commands/study/tailor-study-runner.h"
#include "commands/study/tailor-study-settings.h"

#define CHECKPOINT_SECONDS 10

/* Owns every member but the request and the context. */
typedef struct
{
  const TailorRequest *request;
  TailorContext *context;
  TailorStudyFile *resumed;  /* (nullable): that of --resume, until its rows are taken over. */
  TailorRequest *asked;      /* The request, with what --resume adds to it. */
  TailorRequest *origin;     /* The same with the design's settings, which name no files. */
  TailorExaminees examinees; /* Only where there are real answers or a bank. */
  GPtrArray *plans;
  TailorStudy *study;
  TailorStudyMeans *means;
  gint64 last_checkpoint;
  gboolean checkpoint_failed;
} Job;

static void
job_clear (Job *self)
{
  g_clear_pointer (&self->resumed, tailor_study_file_free);
  g_clear_pointer (&self->asked, tailor_request_free);
  g_clear_pointer (&self->origin, tailor_request_free);
  tailor_examinees_clear (&self->examinees);
  g_clear_pointer (&self->plans, g_ptr_array_unref);
  g_clear_pointer (&self->study, tailor_study_free);
  g_clear_pointer (&self->means, tailor_study_means_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Job, job_clear)

/* Whatever the request leaves out is taken from the file of --resume. */
static gboolean
complete_request (Job *self, GError **error)
{
  const TailorRequest *request = self->request;
  const char *path = tailor_settings_get_text (request->settings, "resume");

  if (path == NULL)
    {
      self->asked = tailor_request_copy (request);
      return TRUE;
    }
  if ((self->resumed = tailor_study_file_load (path, self->context, error)) == NULL)
    return FALSE;

  self->asked = tailor_study_new_request (
      self->resumed->study->design, request->inputs->len > 0 ? request : self->resumed->origin);
  tailor_settings_put (self->asked->settings, "out", path);
  /* The stored text of a blueprint is that of its files, so it must not be added to them. */
  if (tailor_settings_get_text (request->settings, "blueprint") != NULL)
    tailor_settings_put (self->asked->settings, "rules", NULL);
  if (tailor_settings_get_text (request->settings, "enemies") != NULL)
    tailor_settings_put (self->asked->settings, "enemy-sets", NULL);
  tailor_settings_merge (self->asked->settings, request->settings);

  return tailor_request_load_bank (self->asked, NULL, self->context, error);
}

/* Checks real answers and a bank, and matches them, as a single run would. */
static gboolean
read_data (Job *self, TailorStudyData *data, GError **error)
{
  g_autoptr (TailorRequest) single = tailor_request_copy (self->asked);
  const gboolean real = single->inputs->len > 0;
  const TailorSeed seed = { 0 };

  tailor_settings_put (single->settings, "persons", "1");
  if (tailor_settings_get_text (single->settings, "items") == NULL && single->bank != NULL)
    tailor_settings_put_number (single->settings, "items", single->bank->bank->n_items);
  if ((real || single->bank != NULL)
      && !tailor_examinees_init (&self->examinees, single, &seed, &seed, self->context, error))
    return FALSE;

  tailor_study_data_init (data, real ? self->examinees.cohort->answers : NULL,
                          self->examinees.bank);

  return tailor_study_read_plan_files (self->asked, &self->examinees, data, error);
}

/* Keeps the most that is finished already: in the previous result, or in either file. */
static gboolean
take_over (Job *self, GError **error)
{
  const TailorStudyDesign *design = self->study->design;
  const TailorStudy *start = self->resumed != NULL
                                 ? self->resumed->study
                                 : tailor_result_get_study (self->request->previous);
  const gboolean in_place = self->resumed != NULL
                            && !tailor_settings_is_given (self->request->settings, "out")
                            && self->resumed->project->pages->len == 1;
  g_autoptr (TailorStudyFile) found = NULL;

  if (start != NULL && !tailor_study_leads_to (start, design))
    start = NULL;
  if (start == NULL && self->resumed != NULL)
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                           _ ("A study continues only with its own design and data, and with no "
                              "fewer replications than it has. Start a new one instead."));
      return FALSE;
    }
  if (!in_place
      && !tailor_study_file_check_out (self->asked->settings, design, &found, self->context, error))
    return FALSE;

  if (found != NULL && (start == NULL || found->study->n_units > start->n_units))
    start = found->study;
  if (start != NULL)
    {
      tailor_study_absorb (self->study, start);
      self->study->n_units = start->n_units;
    }
  g_clear_pointer (&self->resumed, tailor_study_file_free);

  return TRUE;
}

static TailorResult *
report (const Job *self, const TailorStudy *study, const TailorStudyMeans *means)
{
  TailorResult *result = tailor_study_report (study, means, self->origin);

  tailor_notes_extend (result->notes, self->examinees.notes);

  return result;
}

static gboolean
save (Job *self, const TailorResult *result, GError **error)
{
  self->last_checkpoint = g_get_monotonic_time ();

  return tailor_study_file_save_out (self->asked->settings, self->origin, result, error);
}

/* The study goes on if this fails: there may be room again by the next time. */
static void
checkpoint (Job *self, const TailorStudy *study, const TailorStudyMeans *means)
{
  g_autoptr (TailorResult) result = report (self, study, means);
  g_autoptr (GError) error = NULL;

  if (!save (self, result, &error) && !self->checkpoint_failed)
    tailor_context_report (self->context, -1, error->message);
  self->checkpoint_failed = error != NULL;
}

/* Returns: (transfer full) (nullable) */
static char *
describe_time_left (double seconds)
{
  gulong n;

  if (isnan (seconds))
    return NULL;

  if ((n = (gulong) ceil (seconds)) <= 90)
    return g_strdup_printf (ngettext ("About %lu second left", "About %lu seconds left", n), n);
  if ((n = (gulong) ceil (seconds / 60)) <= 90)
    return g_strdup_printf (ngettext ("About %lu minute left", "About %lu minutes left", n), n);
  n = (gulong) ceil (seconds / 3600);

  return g_strdup_printf (ngettext ("About %lu hour left", "About %lu hours left", n), n);
}

static void
news_cb (const TailorStudy *study,
         const TailorStudyMeans *means,
         double seconds_left,
         double seconds_to_next,
         gpointer user_data)
{
  Job *self = user_data;
  g_autofree char *message = describe_time_left (seconds_left);
  const double unsaved = 1e-6 * (g_get_monotonic_time () - self->last_checkpoint);

  tailor_context_report (self->context, (double) study->n_units / tailor_study_count_due (study),
                         message);
  if (self->request->publish != NULL)
    tailor_request_publish (self->request, report (self, study, means));
  if (tailor_settings_is_given (self->asked->settings, "out")
      && unsaved + seconds_to_next >= CHECKPOINT_SECONDS)
    checkpoint (self, study, means);
}

/* The first save shows at once whether the file can be written, and leaves one to continue. */
static gboolean
prepare (Job *self, GError **error)
{
  g_autoptr (TailorStudyDesign) design = NULL;
  g_autoptr (TailorResult) start = NULL;
  TailorStudyData data;

  if (!complete_request (self, error) || !read_data (self, &data, error)
      || (design = tailor_study_design_new (self->asked->settings, &data, error)) == NULL
      || !tailor_study_layout_check (design, error)
      || (self->study = tailor_study_new (design, error)) == NULL
      || (self->plans =
              tailor_study_load_plans (design, self->asked, &self->examinees, self->context, error))
             == NULL
      || !tailor_study_runner_check (design, self->plans, self->context, error)
      || !take_over (self, error))
    return FALSE;

  self->origin = tailor_study_new_request (design, self->asked);
  self->means = tailor_study_means_new (design);
  tailor_study_means_update (self->means, self->study);
  if (!tailor_settings_is_given (self->asked->settings, "out"))
    return TRUE;

  start = report (self, self->study, self->means);

  return save (self, start, error);
}

static TailorResult *
study_run (const TailorRequest *request, TailorContext *context, GError **error)
{
  g_auto (Job) job = { request, context };
  TailorCohortSource source = { TAILOR_SAMPLING_SIMULATE };
  g_autoptr (TailorResult) result = NULL;

  if (!prepare (&job, error))
    return NULL;

  if (job.examinees.cohort != NULL)
    source = tailor_examinees_get_source (&job.examinees);
  tailor_study_runner_run (
      &(TailorStudyRunner){ job.study, job.means, source, job.plans, news_cb, &job }, context);
  result = report (&job, job.study, job.means);
  if (result->partial)
    tailor_notes_add (
        result->notes, TAILOR_NOTE_INFO, "%s",
        _ ("The study was stopped early. These are the replications that were finished."));

  return save (&job, result, error) ? g_steal_pointer (&result) : NULL;
}

const TailorJobClass tailor_study_job = {
  .name = "study",
  .title = N_ ("Monte Carlo study"),
  .summary = N_ ("Run a Monte Carlo study that crosses any settings"),
  .operands = "[FILE]",
  .max_inputs = 1,
  .input_kinds = TAILOR_DATASET_RESPONSES,
  .declare = tailor_study_declare_settings,
  .run = study_run,
  .outputs = tailor_study_outputs,
  .detail = &tailor_study_detail,
};
