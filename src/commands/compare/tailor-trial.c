#include "commands/compare/tailor-trial.h"

#include "simulation/tailor-baseline.h"

/* A trial at work. */
typedef struct
{
  TailorTrial *trial;
  const TailorCohort *cohort;
  const TailorCriterion *criterion;
  const TailorBaseline *baseline;
  TailorContext *context;
} Work;

/* In a scattered design a single draw gives the persons many different forms, so fewer draws do. */
static TailorValidity
validate_random_items (const Work *work, double limit, guint effort)
{
  const TailorBooklets *design = work->cohort->design;
  const guint thinning = design != NULL && design->kind == TAILOR_DESIGN_SCATTERED ? 4 : 1;
  const guint n_draws = effort * CLAMP (16000 / work->cohort->answers->n_persons, 8, 32) / thinning;

  return tailor_baseline_validate (work->baseline, limit, n_draws, &work->trial->replication->seed,
                                   work->context);
}

static void
trace_random_items (const Work *work)
{
  const TailorValidityCurve *curve = &work->trial->comparison->fixed;

  for (gsize k = 0; k < curve->n_points && !tailor_context_is_cancelled (work->context); k++)
    work->trial->points[k] =
        (TailorTestOutcome){ tailor_baseline_count_responses (work->baseline, curve->lengths[k]),
                             validate_random_items (work, curve->lengths[k], 1) };
}

/* Returns: (transfer full) (nullable): a runner whose *@outcome lasts as long as it does. */
static TailorRunner *
run_once (const Work *work, const TailorSettings *settings, const TailorOutcome **outcome)
{
  TailorTrial *trial = work->trial;
  const TailorAnswers *answers = work->cohort->answers;
  g_autoptr (TailorRunner) runner =
      tailor_runner_new (settings, answers->n_persons, answers->n_items, TAILOR_RECORD_OUTCOME,
                         work->context, &trial->error);

  if (runner == NULL)
    return NULL;

  tailor_runner_set_bank (runner, trial->replication->bank);
  tailor_runner_set_precalibration (runner, trial->precalibration);
  *outcome = tailor_runner_run (runner, work->cohort, &trial->replication->seed, &trial->error);
  if (*outcome == NULL)
    return NULL;
  if (trial->precalibration == NULL && (*outcome)->precalibration != NULL)
    trial->precalibration = tailor_precalibration_ref ((*outcome)->precalibration);

  return g_steal_pointer (&runner);
}

/* A form that most persons were not offered has neither a length nor a validity. */
static TailorTestOutcome
judge (const Work *work, const TailorOutcome *outcome, gsize limit, GError **error)
{
  if (!tailor_outcome_check_offered (outcome, work->trial->method->traits, limit, error))
    return (TailorTestOutcome){ NAN, { NAN } };

  return (TailorTestOutcome){
    tailor_outcome_get_mean_length (outcome, work->criterion->percentiles),
    tailor_criterion_validate (work->criterion, outcome->estimates.person_scores)
  };
}

/* Longest first. A limit that nobody reached gives the same run as any other such limit. */
static void
trace_curve (const Work *work)
{
  TailorTrial *trial = work->trial;
  const TailorValidityCurve *curve = &trial->method->curve;
  g_autoptr (TailorSettings) settings = tailor_settings_copy (trial->method->settings);
  gsize longest_test = G_MAXSIZE;

  tailor_settings_put (settings, "precision", NULL);
  for (gsize k = curve->n_points; k-- > 0;)
    {
      g_autoptr (TailorRunner) runner = NULL;
      const TailorOutcome *outcome;

      if (curve->lengths[k] > longest_test)
        {
          trial->points[k] = trial->points[k + 1];
          continue;
        }
      tailor_settings_put_number (settings, "length", curve->lengths[k]);
      if ((runner = run_once (work, settings, &outcome)) == NULL)
        return;
      trial->points[k] = judge (work, outcome, curve->lengths[k], NULL);
      if (trial->method->traits & TAILOR_METHOD_ADAPTS)
        longest_test = outcome->n_rounds;
    }
}

static void
describe_validity (const Work *work, const TailorOutcome *outcome, double limit)
{
  TailorTrial *trial = work->trial;
  const TailorAnswers *answers = work->cohort->answers;

  trial->baseline = validate_random_items (work, limit, 4).value;
  trial->exposure = g_new (double, answers->n_items);
  tailor_measure (outcome, work->cohort, trial->method->traits, &trial->measures);
  tailor_measure_exposure (outcome, trial->exposure, &trial->measures);

  trial->length_counts = g_new0 (guint32, answers->n_items + 1);
  for (gsize i = 0; i < answers->n_persons; i++)
    trial->length_counts[outcome->n_asked[i]] += tailor_criterion_judges (work->criterion, i);
}

static void
describe_information (const Work *work, const TailorOutcome *outcome, double limit)
{
  TailorTrial *trial = work->trial;
  const gsize n_persons = work->cohort->answers->n_persons;
  g_autoptr (TailorSettings) settings = tailor_settings_copy (trial->method->settings);
  g_autoptr (TailorRunner) runner = NULL;
  const TailorOutcome *fixed;

  tailor_settings_put (settings, "method",
                       tailor_method_find_by_traits (TAILOR_METHOD_IS_BASELINE)->name);
  tailor_settings_put_number (settings, "length", fmax (round (limit), 1));
  if ((runner = run_once (work, settings, &fixed)) == NULL)
    return;

  trial->regressions = g_new0 (TailorRegression, 2);
  tailor_regression_add (&trial->regressions[0], work->cohort->abilities,
                         outcome->estimates.person_scores, n_persons);
  tailor_regression_add (&trial->regressions[1], work->cohort->abilities,
                         fixed->estimates.person_scores, n_persons);
}

static void
try_method (const Work *work)
{
  TailorTrial *trial = work->trial;
  const TailorSettings *settings = trial->method->settings;
  g_autoptr (TailorRunner) runner = NULL;
  const TailorOutcome *outcome;
  double limit;

  if (trial->aims & TAILOR_COMPARE_VALIDITY)
    trace_curve (work);
  if (trial->error != NULL || (runner = run_once (work, settings, &outcome)) == NULL)
    return;

  trial->own =
      judge (work, outcome, tailor_settings_get_integer (settings, "length"), &trial->error);
  if (trial->error != NULL)
    return;

  limit = tailor_baseline_find_limit (work->baseline, trial->own.responses);
  if (trial->aims & TAILOR_COMPARE_VALIDITY)
    describe_validity (work, outcome, limit);
  if (trial->aims & TAILOR_COMPARE_INFORMATION && trial->own.responses > 0)
    describe_information (work, outcome, limit);
}

void
tailor_trial_run (TailorTrial *self, TailorContext *context)
{
  const TailorCohort *cohort = self->replication->cohort;
  g_autoptr (TailorCriterion) criterion = tailor_criterion_new_for_cohort (cohort);
  g_autoptr (TailorBaseline) baseline = tailor_baseline_new (cohort, criterion);
  const Work work = { self, cohort, criterion, baseline, context };

  if (self->method != NULL)
    try_method (&work);
  else
    trace_random_items (&work);
}

void
tailor_trial_clear (TailorTrial *self)
{
  g_clear_error (&self->error);
  g_clear_pointer (&self->precalibration, tailor_precalibration_unref);
  g_free (self->exposure);
  g_free (self->length_counts);
  g_free (self->regressions);
}
