/* The job `compare`: the chosen methods on the same examinees. */

#include <glib/gi18n.h>

#include "commands/compare/tailor-compare-decisions.h"
#include "commands/compare/tailor-compare-verdict.h"
#include "commands/compare/tailor-compare-views.h"
#include "commands/run/tailor-examinees.h"
#include "commands/run/tailor-run-summary.h"
#include "irt/calibration/tailor-calibration.h"
#include "simulation/tailor-random-forms.h"
#include "simulation/tailor-run-memory.h"
#include "tailoring/tailor-cut.h"

#define USUAL_LENGTH 20
#define MIN_REAL_ITEMS 4
/* Replications are run this many at a time, or fewer where that would be more persons than this. */
#define BATCH_REPLICATIONS 8
#define BATCH_PERSONS 4000
/* Unless the user sets their number, there are at least this many replications. A large cohort, or
 * real answers with a cut, may begin with two, and get the rest only while its verdict is open. */
#define LEAST_REPLICATIONS 6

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
  gsize n_replications;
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

static gsize
get_or (const TailorSettings *settings, const char *name, gsize otherwise)
{
  return tailor_settings_is_given (settings, name)
             ? (gsize) tailor_settings_get_integer (settings, name)
             : otherwise;
}

/* Of one replication: each method's curve and its own run, which real answers repeat on stand-ins.
 */
static double
estimate_seconds (const Job *job)
{
  const TailorMethodComparison *comparison = job->comparison;
  const gsize n_persons = job->examinees.cohort->answers->n_persons;
  double seconds = 0;

  for (const TailorMethodSummary *summary = comparison->methods;
       summary < comparison->methods + comparison->n_methods; summary++)
    {
      g_autoptr (TailorSettings) settings = tailor_settings_copy (summary->settings);

      seconds += (1 + (job->plan.n_held_out > 0))
                 * tailor_method_estimate_seconds (settings, n_persons, comparison->plan.n_items);
      for (gsize k = 0; k < summary->curve.n_points; k++)
        if (job->plan.has_cut || k + 1 == summary->curve.n_points)
          {
            tailor_settings_put_number (settings, "length", summary->curve.lengths[k]);
            seconds +=
                tailor_method_estimate_seconds (settings, n_persons, comparison->plan.n_items);
          }
    }

  return seconds;
}

/* A trial holds the method's run, and the fixed test's beside it. */
static gboolean
fit_memory (const Job *job, GError **error)
{
  const TailorAnswers *answers = job->examinees.cohort->answers;
  guint64 largest = 0;

  TAILOR_FOR_EACH_SUMMARY (summary, job->comparison)
    {
      const TailorRunSize size =
          tailor_run_size_of_answers (summary->settings, answers, job->test_plan);
      const guint64 bytes = tailor_run_memory_estimate (summary->settings, &size);

      largest = MAX (largest, bytes);
    }

  /* Trials that take turns need room for one only. */
  return tailor_run_memory_fit (
      2 * largest, answers->n_persons < TAILOR_LARGE_COHORT ? job->context : NULL, error);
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
      counts[i] = tailor_answers_count_right (answers, i) + tailor_answers_count_wrong (answers, i);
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
choose_length (Job *job, gsize usual, GError **error)
{
  const gboolean is_given = tailor_settings_is_given (job->request->settings, "length");
  const gsize n_items = job->test_plan->n_items;
  const gsize wanted = MIN (get_or (job->request->settings, "length", usual), job->plan.n_askable);
  g_autoptr (GError) refusal = NULL;

  job->plan.length = wanted;
  for (gsize step = 0; job->test_plan->rules != NULL && step < (is_given ? 1 : 2 * n_items); step++)
    {
      /* 0, -1, +1, -2, +2 and so on. */
      const gssize length = (gssize) wanted + (step % 2 == 0 ? 1 : -1) * (gssize) ((step + 1) / 2);
      gsize found;

      if (length < 1 || length > (gssize) n_items)
        continue;
      found = tailor_random_forms_find_length (job->test_plan, length,
                                               refusal == NULL ? &refusal : NULL);
      if (found > 0)
        {
          job->plan.length = MIN (found, job->plan.n_askable);
          return TRUE;
        }
      if (!tailor_context_check (job->context, error))
        return FALSE;
    }
  if (refusal == NULL)
    return TRUE;

  g_propagate_error (error, g_steal_pointer (&refusal));

  return FALSE;
}

/* With a cut nothing is held out, so replications on real answers differ only by chance within the
 * methods, such as the folds of a calibration. Few are needed. */
static gsize
count_usual_replications (const Job *job)
{
  const TailorAnswers *answers = job->examinees.cohort->answers;
  const gsize size = MAX (answers->n_persons, answers->n_items / 2);

  if (job->plan.has_cut && job->plan.is_real)
    return CLAMP (4000 / size, 2, 12);

  return CLAMP (12000 / size, size <= 10000 ? LEAST_REPLICATIONS : 2, 40);
}

static gboolean
make_plan (Job *job, GError **error)
{
  const TailorSettings *settings = job->request->settings;
  const TailorCohort *cohort = job->examinees.cohort;
  const gsize n_items = cohort->answers->n_items;
  TailorComparisonPlan *plan = &job->plan;
  gsize usual_length;

  plan->is_real = cohort->abilities == NULL;
  plan->has_cut = tailor_cut_is_given (settings);
  if (plan->is_real && n_items < MIN_REAL_ITEMS && !plan->has_cut)
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
                           _ ("A comparison on real answers needs at least 4 items, since some are "
                              "held out to judge by."));
      return FALSE;
    }

  if (plan->is_real && !plan->has_cut)
    plan->n_held_out =
        CLAMP (round (n_items * tailor_settings_get_real (settings, "held-out")), 1, n_items - 2);
  plan->n_items = n_items - plan->n_held_out;
  plan->is_incomplete = cohort->design != NULL;
  usual_length = (count_askable (plan, cohort->answers) + 1) / 2;
  job->test_plan =
      tailor_examinees_load_plan (&job->examinees, job->request, settings, job->context, error);
  if (job->test_plan == NULL || !choose_length (job, CLAMP (usual_length, 1, USUAL_LENGTH), error))
    return FALSE;
  plan->longest = CLAMP (get_or (settings, "longest", (plan->has_cut ? 4 : 2) * plan->length),
                         plan->length, plan->n_askable);

  job->n_replications = get_or (settings, "replications", count_usual_replications (job));
  job->comparison = tailor_method_comparison_new (settings, plan, job->test_plan);
  tailor_context_expect (job->context, job->n_replications * estimate_seconds (job));

  return fit_memory (job, error);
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
         && job->n_replications < LEAST_REPLICATIONS && tailor_verdict_is_open (job->comparison);
}

static gboolean
run_replications (Job *job,
                  const TailorCohortSource *source,
                  TailorCompareAims aims,
                  GError **error)
{
  const gsize batch =
      CLAMP (BATCH_PERSONS / job->examinees.cohort->answers->n_persons, 2, BATCH_REPLICATIONS);
  const gint64 started = g_get_monotonic_time ();

  for (gsize first = 0, n; first < job->n_replications; first += n)
    {
      TailorReplication replications[BATCH_REPLICATIONS] = { 0 };
      gboolean added;

      n = MIN (batch, job->n_replications - first);
      for (gsize h = 0; h < n; h++)
        {
          const TailorSeed seed = { tailor_request_get_seed (job->request).seed,
                                    .replication = first + h };

          tailor_replication_draw (&replications[h], source, &seed, &seed, job->context);
        }
      added = tailor_method_comparison_add (job->comparison, replications, n, aims, job->context,
                                            error);
      for (gsize h = 0; h < n; h++)
        tailor_replication_clear (&replications[h]);
      if (!added)
        return FALSE;

      if (aims & TAILOR_COMPARE_VALIDITY && first + n == job->n_replications && needs_more (job))
        job->n_replications += 2;
      tailor_context_expect_rest (job->context, started, first + n, job->n_replications);
      tailor_context_report (job->context, (double) (first + n) / job->n_replications, NULL);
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

  g_clear_pointer (&job->lacking, g_free);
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

/* Efficiency and error need true abilities. They come from normal examinees who answer the
 * calibrated items. */
static gboolean
compare_on_stand_ins (Job *job, GError **error)
{
  const TailorAnswers *answers = job->examinees.cohort->answers;
  TailorCohortSource source = {
    TAILOR_SAMPLING_SIMULATE,
    { TAILOR_MODEL_4PL, answers->n_persons, answers->n_items, .ability = { .sd = 1 } },
  };

  if (tailor_cohort_is_unlinked (job->examinees.cohort))
    {
      g_free (job->lacking);
      job->lacking =
          g_strdup (_ ("This needs all items on one scale, and nothing links the sets."));
      return TRUE;
    }
  if (!calibrate_items (job))
    return tailor_context_check (job->context, error);
  source.true_items = job->calibrated;

  return run_replications (job, &source, TAILOR_COMPARE_INFORMATION, error);
}

static gboolean
compare (Job *job, GError **error)
{
  TailorCohortSource source = tailor_examinees_get_source (&job->examinees);

  if (job->plan.has_cut)
    return run_replications (job, &source, TAILOR_COMPARE_VALIDITY, error);
  if (source.real == NULL && tailor_simulation_is_errorless (&source.simulation))
    {
      job->lacking = g_strdup (_ ("Errorless answers have no error of measurement."));
      return run_replications (job, &source, TAILOR_COMPARE_VALIDITY, error);
    }
  if (source.real == NULL)
    return run_replications (job, &source, TAILOR_COMPARE_VALIDITY | TAILOR_COMPARE_INFORMATION,
                             error);

  source.sampling = TAILOR_SAMPLING_HOLD_OUT;
  source.simulation.n_items -= job->plan.n_held_out;
  job->lacking = g_strdup (_ ("This comes last, from simulated examinees."));
  tailor_context_set_stage (job->context, 0, 0.8);
  if (!run_replications (job, &source, TAILOR_COMPARE_VALIDITY, error))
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
