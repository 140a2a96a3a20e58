/* The job `compare`: the chosen methods on the same examinees. */

#include <glib/gi18n.h>

#include "commands/compare/tailor-compare-decisions.h"
#include "commands/compare/tailor-compare-verdict.h"
#include "commands/compare/tailor-compare-views.h"
#include "commands/run/tailor-examinees.h"
#include "commands/run/tailor-run-summary.h"
#include "data/tailor-density.h"
#include "irt/calibration/tailor-calibration.h"

/* Replications are run this many at a time, which one calibration serves. Where that would take
 * over so many seconds, they are run in pairs, so that there is soon a result to show. */
#define BATCH_REPLICATIONS 6
#define BATCH_SECONDS 6
/* Efficiency and error come from simulated examinees, in one replication for every so many real
 * ones. */
#define REPLICATIONS_PER_STAND_IN 3
/* Small groups get more of those replications, up to so many examinees in all. */
#define ENOUGH_STAND_INS 5000

static const TailorSettingSpec specs[] = {
  { "target-validity", TAILOR_SETTING_REAL, N_ ("Target validity"),
    /* xgettext:no-c-format */
    N_ ("Finds each method’s length for it; unless set, 95% of the whole test’s"), NULL, 0.01, 1 },
  { "target-agreement", TAILOR_SETTING_REAL, N_ ("Target agreement"),
    N_ ("Finds each method’s length for giving this share of persons the whole test’s decision"),
    "0.95", 0.5, 1 },
  { "replications", TAILOR_SETTING_INTEGER, N_ ("Replications"),
    N_ ("New examinees and items, or new held-out items; unless set, more for small groups"), NULL,
    1, 10000, .advanced = TRUE },
  { "longest", TAILOR_SETTING_INTEGER, N_ ("Longest test"),
    N_ ("Where the curves end; unless set, at twice the length, or four times with a cut"), NULL, 1,
    TAILOR_MAX_ITEMS, .advanced = TRUE },
  { "held-out", TAILOR_SETTING_REAL, N_ ("Held-out share"),
    N_ ("On real answers, the items that judge the scores and are never asked"), "0.33", 0.05, 0.8,
    .advanced = TRUE },
  { NULL },
};

static const TailorSettingGroup compare_settings = { N_ ("Comparison"), specs };

static void
declare (TailorSettings *settings)
{
  tailor_settings_add_group (settings, &tailor_simulation_settings);
  tailor_method_declare_settings (settings);
  tailor_settings_add_group (settings, &compare_settings);
  tailor_settings_allow_list (settings, "method");
  tailor_settings_set_default (settings, "method", "tailor,bayes,cat,short,fixed");
  tailor_settings_set_default (settings, "model", "3pl");
  tailor_settings_set_default (settings, "persons", "1000");
  tailor_settings_set_default (settings, "items", "100");
}

typedef struct
{
  const TailorRequest *request;
  TailorContext *context;
  TailorExaminees examinees;
  TailorTestPlan *test_plan;
  TailorComparisonPlan plan;
  gsize batch_size;
  TailorMethodComparison *comparison;
  TailorBank *calibrated; /* (nullable): the real items, for simulated examinees to answer. */
  char *lacking;          /* (nullable): why efficiency and error cannot be given. */
} Job;

static void
job_clear (Job *job)
{
  tailor_examinees_clear (&job->examinees);
  g_clear_pointer (&job->test_plan, tailor_test_plan_unref);
  g_clear_pointer (&job->comparison, tailor_method_comparison_free);
  g_clear_pointer (&job->calibrated, tailor_bank_unref);
  g_free (job->lacking);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Job, job_clear)

static gboolean
make_plan (Job *job, GError **error)
{
  const TailorSettings *settings = job->request->settings;
  const TailorCohort *cohort = job->examinees.cohort;
  double seconds;

  job->test_plan =
      tailor_examinees_load_plan (&job->examinees, job->request, settings, job->context, error);
  if (job->test_plan == NULL
      || !tailor_comparison_plan_init (&job->plan, settings, cohort, job->test_plan, job->context,
                                       error))
    return FALSE;

  job->comparison = tailor_method_comparison_new (settings, &job->plan, job->test_plan);
  if (!tailor_method_comparison_fit_memory (job->comparison, cohort->answers, job->context, error))
    return FALSE;

  seconds = tailor_method_comparison_estimate_seconds (job->comparison);
  job->batch_size = BATCH_REPLICATIONS * seconds < BATCH_SECONDS ? BATCH_REPLICATIONS : 2;
  if (job->plan.n_held_out > 0)
    seconds *= 1 + 0.5 / REPLICATIONS_PER_STAND_IN;
  tailor_context_expect (job->context, job->plan.n_replications * seconds);

  return TRUE;
}

static TailorResult *
build_result (const Job *job)
{
  const TailorSettings *settings = job->request->settings;
  TailorResult *result = tailor_examinees_new_result (&job->examinees, job->request);
  gsize n_abilities = 0;

  TAILOR_FOR_EACH_SUMMARY (summary, job->comparison)
    n_abilities = MAX (n_abilities, summary->n_abilities);
  if (job->plan.is_real)
    tailor_note_failed_checks (result->notes, job->examinees.cohort->answers, n_abilities);

  if (job->plan.n_held_out == 0)
    tailor_settings_mark_unused (result->settings, "held-out");
  else
    tailor_notes_add (
        result->notes, TAILOR_NOTE_INFO,
        _ ("Each replication holds out %zu random items of %zu. They judge the scores and are "
           "never asked, so their own error lowers every validity alike."),
        job->plan.n_held_out, job->examinees.cohort->answers->n_items);
  if (job->plan.n_groups > 1)
    tailor_notes_add (
        result->notes, TAILOR_NOTE_INFO,
        _ ("The persons are dealt into %zu groups of %'zu, and each replication tests one group. "
           "With the number of replications set, each tests everyone."),
        job->plan.n_groups, job->plan.n_persons);
  if (job->test_plan->rules != NULL)
    tailor_notes_add (
        result->notes, TAILOR_NOTE_INFO,
        _ ("The random items keep to the blueprint too: exactly at a length of %zu, and in "
           "proportion at others. A method’s curve has only the lengths at which the blueprint can "
           "be met."),
        job->plan.length);
  if (job->calibrated != NULL)
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO, "%s",
                      _ ("Efficiency and error need true abilities, so they come from "
                         "examinees simulated on a calibration of these items. There the "
                         "calibrated adaptive test knows the true parameters."));

  if (job->plan.has_cut)
    tailor_compare_report_decisions (result, job->comparison,
                                     tailor_settings_get_real (settings, "target-agreement"));
  else
    {
      tailor_compare_summarise (result, job->comparison,
                                tailor_settings_get_real (settings, "target-validity"));
      tailor_compare_add_score_figures (result, job->comparison, job->lacking);
    }
  tailor_compare_add_usage_figures (result, job->comparison);

  return result;
}

static gboolean
needs_more (const Job *job)
{
  return !tailor_settings_is_given (job->request->settings, "replications")
         && job->comparison->n_replications < TAILOR_LEAST_REPLICATIONS
         && tailor_verdict_is_open (job->comparison);
}

static gboolean
run_replications (Job *job,
                  const TailorCohortSource *source,
                  gsize n_replications,
                  TailorCompareAims aims,
                  GError **error)
{
  const gint64 started = g_get_monotonic_time ();
  g_autoptr (TailorPrecalibration) calibrated = NULL;

  for (gsize first = 0, n; first < n_replications; first += n)
    {
      TailorSeed seed = { tailor_request_get_seed (job->request).seed, .replication = first };

      if (source->sampling == TAILOR_SAMPLING_HOLD_OUT && source->bank == NULL
          && first % BATCH_REPLICATIONS == 0)
        {
          g_clear_pointer (&calibrated, tailor_precalibration_unref);
          calibrated = tailor_method_comparison_calibrate (job->comparison, source->real, &seed,
                                                           job->context);
        }
      n = MIN (job->batch_size, n_replications - first);
      if (!tailor_method_comparison_add (
              job->comparison, &(TailorComparisonBatch){ source, seed, n, aims, calibrated },
              job->context, error))
        return FALSE;

      if (aims & TAILOR_COMPARE_VALIDITY && first + n == n_replications && needs_more (job))
        n_replications += MAX (job->plan.n_groups, 2);
      tailor_context_expect_rest (job->context, started, first + n, n_replications);
      tailor_context_report (job->context, (double) (first + n) / n_replications, NULL);
      if (job->request->publish != NULL)
        tailor_request_publish (job->request, build_result (job));
    }

  return TRUE;
}

static gboolean
calibrate_items (Job *job)
{
  const TailorAnswers *answers = job->examinees.cohort->answers;
  g_autoptr (TailorCalibration) calibration = NULL;
  g_autoptr (GError) error = NULL;
  /* With no slope, half of all persons pass it, so it tells nothing. */
  const TailorItem uninformative = { .d = 1 };

  if ((calibration = tailor_calibrate (answers, NULL, job->context, &error)) == NULL)
    {
      job->lacking = g_strdup_printf (
          _ ("This needs true abilities, and no examinees could be simulated like these. %s"),
          error->message);
      return FALSE;
    }

  job->calibrated = tailor_bank_new (answers->n_items);
  for (gsize j = 0; j < answers->n_items; j++)
    tailor_bank_set_item (job->calibrated, j,
                          tailor_item_is_usable (&calibration->bank->items[j])
                              ? &calibration->bank->items[j]
                              : &uninformative);

  return TRUE;
}

/* The replications on stand-ins: a share of the real ones, or more where the persons are few. */
static gsize
count_stand_ins (const Job *job)
{
  const gsize n_real = job->comparison->n_replications;
  const gsize n = (n_real + REPLICATIONS_PER_STAND_IN - 1) / REPLICATIONS_PER_STAND_IN;

  return CLAMP (ENOUGH_STAND_INS / job->plan.n_persons, n, n_real);
}

/* Efficiency and error need true abilities. They come from normal examinees who answer the
 * calibrated items. */
static gboolean
compare_on_stand_ins (Job *job, GError **error)
{
  const TailorAnswers *answers = job->examinees.cohort->answers;
  TailorCohortSource source = {
    TAILOR_SAMPLING_SIMULATE,
    { TAILOR_MODEL_4PL, job->plan.n_persons, answers->n_items, .ability = { .sd = 1 } },
  };

  g_clear_pointer (&job->lacking, g_free);
  if (tailor_cohort_is_unlinked (job->examinees.cohort))
    job->lacking = g_strdup (_ ("This needs all items on one scale, and nothing links the sets."));
  else if (tailor_answers_are_sparse (answers)
           || !tailor_answers_check_size (job->plan.n_persons, answers->n_items, NULL))
    job->lacking =
        g_strdup (_ ("This needs simulated examinees who can be asked every item, and the "
                     "real ones were offered only a few of them."));
  if (job->lacking != NULL)
    return TRUE;
  if (!calibrate_items (job))
    return tailor_context_check (job->context, error);
  source.true_items = job->calibrated;

  return run_replications (job, &source, count_stand_ins (job), TAILOR_COMPARE_INFORMATION, error);
}

static gboolean
compare (Job *job, GError **error)
{
  const gsize n = job->plan.n_replications;
  TailorCohortSource source = tailor_examinees_get_source (&job->examinees);

  if (job->plan.has_cut)
    return run_replications (job, &source, n, TAILOR_COMPARE_VALIDITY, error);
  if (source.real == NULL && tailor_simulation_is_errorless (&source.simulation))
    {
      job->lacking = g_strdup (_ ("Errorless answers have no error of measurement."));
      return run_replications (job, &source, n, TAILOR_COMPARE_VALIDITY, error);
    }
  if (source.real == NULL)
    return run_replications (job, &source, n, TAILOR_COMPARE_VALIDITY | TAILOR_COMPARE_INFORMATION,
                             error);

  source.sampling = TAILOR_SAMPLING_HOLD_OUT;
  source.n_groups = job->plan.n_groups;
  source.simulation.n_items -= job->plan.n_held_out;
  job->lacking = g_strdup (_ ("This comes last, from simulated examinees."));
  tailor_context_set_stage (job->context, 0, 0.8);
  if (!run_replications (job, &source, n, TAILOR_COMPARE_VALIDITY, error))
    return FALSE;

  tailor_context_set_stage (job->context, 0.8, 1);

  return compare_on_stand_ins (job, error);
}

static TailorResult *
run (const TailorRequest *request, TailorContext *context, GError **error)
{
  const TailorSeed seed = tailor_request_get_seed (request);
  g_auto (Job) job = { request, context };
  g_autoptr (GError) stopped = NULL;
  TailorResult *result;

  if (!tailor_examinees_init (&job.examinees, request, &seed, &seed, context, error)
      || !make_plan (&job, error))
    return NULL;
  if (!compare (&job, &stopped) && job.comparison->n_replications == 0)
    {
      g_propagate_error (error, g_steal_pointer (&stopped));
      return NULL;
    }

  result = build_result (&job);
  result->partial = stopped != NULL;

  return result;
}

const TailorJobClass tailor_compare_job = {
  .name = "compare",
  .title = N_ ("Comparison of methods"),
  .summary = N_ ("Compare methods on the same real or simulated examinees"),
  .operands = "[FILE]",
  .max_inputs = 1,
  .input_kinds = TAILOR_DATASET_RESPONSES,
  .declare = declare,
  .run = run,
};
