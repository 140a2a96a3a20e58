/* The jobs `simulate` and `replay`: one run of one method. */

#include <glib/gi18n.h>

#include "commands/run/tailor-examinees.h"
#include "commands/run/tailor-run-blueprint.h"
#include "commands/run/tailor-run-decisions.h"
#include "commands/run/tailor-run-figures.h"
#include "commands/run/tailor-run-outputs.h"
#include "commands/run/tailor-run-summary.h"
#include "io/import/tailor-bank-agreement.h"
#include "irt/tailor-keying.h"
#include "simulation/tailor-measures.h"
#include "simulation/tailor-run-memory.h"
#include "supermatrix/tailor-matrix-figure.h"

#define PUBLISH_INTERVAL (G_USEC_PER_SEC / 10)

static const TailorSettingSpec key_specs[] = {
  { "cell", TAILOR_SETTING_INTEGER, N_ ("Cell"),
    N_ ("The key of a study’s cell, to repeat one of its runs"), "0", 0, 0x1p53 - 1,
    .advanced = TRUE },
  { "replication", TAILOR_SETTING_INTEGER, N_ ("Replication"),
    N_ ("Another draw from the same seed, as in a study"), "0", 0, 0x1p53 - 1, .advanced = TRUE },
  { "bank-replication", TAILOR_SETTING_INTEGER, N_ ("Replication of the items"),
    N_ ("Draws the simulated items as in that replication"), NULL, 0, 0x1p53 - 1,
    .advanced = TRUE },
  { NULL },
};

static const TailorSettingGroup key_settings = { N_ ("Randomness"), key_specs };

static void
declare_replay (TailorSettings *settings)
{
  tailor_method_declare_settings (settings);
  tailor_settings_add_group (settings, &key_settings);
}

static void
declare_simulate (TailorSettings *settings)
{
  tailor_settings_add_group (settings, &tailor_simulation_settings);
  declare_replay (settings);
}

typedef struct
{
  const TailorRequest *request;
  TailorContext *context;
  TailorExaminees examinees;
  TailorTestPlan *plan;
  TailorRun *start;
  gint64 publish_at;
} Job;

static void
job_clear (Job *job)
{
  tailor_examinees_clear (&job->examinees);
  g_clear_pointer (&job->plan, tailor_test_plan_unref);
  g_clear_pointer (&job->start, tailor_run_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Job, job_clear)

static TailorResult *
new_result (const Job *job, const TailorLog *log)
{
  TailorResult *result = tailor_examinees_new_result (&job->examinees, job->request);

  result->detail = tailor_run_with_log (job->start, log);

  return result;
}

static void
add_views (TailorResult *result)
{
  const TailorRun *run = result->detail;
  const gsize last = tailor_log_get_n_rounds (run->log);

  tailor_result_add_table (result, tailor_run_fill_table (run));
  tailor_result_add_figure (result, tailor_run_order_figure (run, last, -1));
  tailor_result_add_figure (result, tailor_run_fill_figure (run, last));
  /* Ranking everyone would keep Stop waiting, for an order that is not final. */
  if (!result->partial)
    tailor_result_add_figure (result, tailor_run_ranks_figure (run, last, -1));
  tailor_result_add_figure (result, tailor_matrix_figure_new_for_run (run->cohort, run->log));
}

/* Fill is the only gauge of progress that every method has. It rises fast and then creeps. */
static void
round_cb (const TailorLog *log, gpointer user_data)
{
  Job *job = user_data;
  const TailorAnswers *answers = job->start->cohort->answers;
  const gsize round = tailor_log_get_n_rounds (log);
  const double fill = (double) tailor_log_get_round (log, round)->scores.n_filled
                      / (answers->n_persons * answers->n_items);
  TailorResult *partial;

  tailor_context_report (job->context, fill * fill * fill * fill, NULL);
  if (job->request->publish == NULL || g_get_monotonic_time () < job->publish_at)
    return;

  partial = new_result (job, log);
  partial->sentence = g_strdup_printf (_ ("Testing: round %zu."), round);
  tailor_request_publish (job->request, partial);
  job->publish_at = g_get_monotonic_time () + PUBLISH_INTERVAL;
}

static TailorResult *
new_stopped_result (const Job *job, const TailorLog *log)
{
  TailorResult *result = new_result (job, log);

  result->partial = TRUE;
  result->lacks_main_table = TRUE;
  result->sentence = g_strdup_printf (_ ("Stopped after round %zu, so the order is not final."),
                                      tailor_log_get_n_rounds (log));
  add_views (result);

  return result;
}

static TailorRunner *
new_runner (const Job *job,
            const TailorCohort *cohort,
            const TailorSettings *method,
            TailorRecord record,
            GError **error)
{
  TailorRunner *runner = tailor_runner_new_for_answers (method, cohort->answers, job->plan, record,
                                                        job->context, error);

  if (runner != NULL)
    tailor_runner_set_bank (runner, job->examinees.bank);

  return runner;
}

static double
find_consistency (const Job *job, const TailorLog *log, const TailorRunEnd *end)
{
  g_autoptr (TailorRunner) runner = NULL;

  if (end->whole != NULL && end->whole->retest != NULL)
    runner = new_runner (job, end->whole->retest, tailor_log_get_settings (log),
                         TAILOR_RECORD_OUTCOME, NULL);

  return runner != NULL ? tailor_whole_test_retest (end->whole, end->outcome, runner, end->seed)
                        : NAN;
}

static TailorResult *
new_finished_result (const Job *job,
                     const TailorLog *log,
                     const TailorOutcome *outcome,
                     const TailorSeed *seed)
{
  const TailorAnswers *answers = job->start->cohort->answers;
  TailorResult *result = new_result (job, log);
  TailorRun *run = result->detail;
  g_autoptr (TailorWholeTest) whole =
      isnan (outcome->rules.cut) ? NULL : tailor_whole_test_new (run->cohort, seed, job->context);
  TailorRunEnd end = { outcome, job->plan, seed, whole };

  end.consistency = find_consistency (job, log, &end);
  run->is_unjudged =
      !tailor_outcome_check_offered (outcome, tailor_run_get_method (run)->traits, 0, NULL);
  run->final_scores = g_new (double, answers->n_persons + answers->n_items);
  memcpy (run->final_scores, outcome->estimates.person_scores,
          answers->n_persons * sizeof (double));
  memcpy (run->final_scores + answers->n_persons, outcome->estimates.item_scores,
          answers->n_items * sizeof (double));
  if (outcome->estimates.bank != NULL)
    {
      const TailorBank *bank = outcome->estimates.bank;

      run->learned_bank = tailor_bank_new (answers->n_items);
      run->learned_bank->labels = tailor_labels_ref (answers->item_labels);
      run->learned_bank->attributes =
          tailor_attributes_select (bank->attributes, NULL, answers->n_items);
      tailor_bank_assign (run->learned_bank, bank);
      if (job->request->inputs->len > 0)
        tailor_keying_store (
            run->learned_bank, answers,
            tailor_dataset_get_lowest_rating (tailor_request_get_input (job->request, 0)));
    }

  tailor_run_summarise (result, &end, job->context);
  tailor_result_add_table (result, tailor_run_persons_table (run, outcome, whole));
  tailor_result_add_table (result, tailor_run_items_table (run, outcome));
  if (outcome->blueprint != NULL)
    tailor_result_add_table (result, tailor_run_blueprint_table (outcome));
  add_views (result);
  if (whole != NULL)
    tailor_result_add_figure (result, tailor_run_decisions_figure (run, outcome, whole));

  return result;
}

/* Fails if the run and its log cannot be held. */
static gboolean
check_size (TailorRunSize size, const TailorSettings *method, GError **error)
{
  return tailor_run_size_check (&size, method, error)
         && tailor_run_memory_fit (tailor_run_memory_estimate_logged (method, &size), NULL, error);
}

/* The same before any examinee is drawn or scored. Only a sparse simulation must be drawn first,
 * since its size is that of its design. */
static gboolean
check_size_ahead (const TailorRequest *request, const TailorSettings *method, GError **error)
{
  const TailorDataset *input = tailor_request_get_input (request, 0);
  TailorSimulation simulation;

  if (input != NULL)
    return check_size (tailor_run_size_of_answers (method, input->answers, NULL), method, error);
  if (!tailor_simulation_init (&simulation, request->settings, error))
    return FALSE;
  if (request->bank != NULL)
    simulation.n_items = request->bank->bank->n_items;

  return tailor_simulation_is_sparse (&simulation)
         || (tailor_answers_check_size (simulation.n_persons, simulation.n_items, error)
             && check_size ((TailorRunSize){ simulation.n_persons, simulation.n_items }, method,
                            error));
}

static TailorResult *
run_job (const TailorRequest *request, TailorContext *context, GError **error)
{
  const TailorSettings *settings = request->settings;
  const TailorSeed seed = { tailor_request_get_seed (request).seed,
                            tailor_settings_get_integer (settings, "cell"),
                            tailor_settings_get_integer (settings, "replication") };
  const TailorSeed item_seed = { seed.seed, seed.cell,
                                 tailor_settings_is_given (settings, "bank-replication")
                                     ? (guint64) tailor_settings_get_integer (settings,
                                                                              "bank-replication")
                                     : seed.replication };
  g_autoptr (TailorSettings) method = tailor_method_copy_settings (settings);
  g_auto (Job) job = { request, context, .publish_at = g_get_monotonic_time () + PUBLISH_INTERVAL };
  g_autoptr (TailorRunner) runner = NULL;
  g_autoptr (TailorResult) result = NULL;
  g_autoptr (GError) failure = NULL;
  const TailorOutcome *outcome;
  const TailorCohort *cohort;
  const TailorLog *log;

  if (!check_size_ahead (request, method, error)
      || !tailor_examinees_init (&job.examinees, request, &seed, &item_seed, context, error))
    return NULL;
  cohort = job.examinees.cohort;
  if ((job.plan = tailor_examinees_load_plan (&job.examinees, request, method, context, error))
          == NULL
      || !check_size (tailor_run_size_of_answers (method, cohort->answers, job.plan), method, error)
      || (runner = new_runner (&job, cohort, method, TAILOR_RECORD_LOG, error)) == NULL)
    return NULL;

  job.start = tailor_run_new (cohort);
  tailor_runner_set_round_func (runner, round_cb, &job);
  tailor_context_expect (context,
                         tailor_method_estimate_seconds (method, cohort->answers->n_persons,
                                                         cohort->answers->n_items));
  outcome = tailor_runner_run (runner, cohort, &seed, &failure);
  log = tailor_runner_get_log (runner);
  if (outcome != NULL)
    result = new_finished_result (&job, log, outcome, &seed);

  if (outcome != NULL && tailor_context_check (context, &failure))
    return g_steal_pointer (&result);
  if (log != NULL && tailor_log_get_n_rounds (log) > 0)
    return new_stopped_result (&job, log);

  g_propagate_error (error, g_steal_pointer (&failure));

  return NULL;
}

const TailorJobClass tailor_simulate_job = {
  .name = "simulate",
  .title = N_ ("Simulated test"),
  .summary = N_ ("Give a tailored test to simulated examinees"),
  .operands = "",
  .declare = declare_simulate,
  .run = run_job,
  .outputs = tailor_run_outputs,
  .detail = &tailor_run_detail,
};

const TailorJobClass tailor_replay_job = {
  .name = "replay",
  .title = N_ ("Replay of real answers"),
  .summary = N_ ("Replay real answers as a tailored test"),
  .operands = "FILE",
  .min_inputs = 1,
  .max_inputs = 1,
  .input_kinds = TAILOR_DATASET_RESPONSES,
  .declare = declare_replay,
  .run = run_job,
  .outputs = tailor_run_outputs,
  .detail = &tailor_run_detail,
};
