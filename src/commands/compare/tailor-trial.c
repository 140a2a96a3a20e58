#include "commands/compare/tailor-trial.h"

#include "commands/run/tailor-run-summary.h"
#include "tailoring/tailor-cut.h"

/* The place of a method's own test, after the points of its curve. */
#define OWN_TEST TAILOR_MAX_CURVE_POINTS

void
tailor_yardstick_init (TailorYardstick *self,
                       const TailorMethodComparison *comparison,
                       const TailorReplication *replication,
                       TailorContext *context)
{
  const TailorCohort *cohort = replication->cohort;

  self->replication = replication;
  self->plan = tailor_replication_select_plan (replication, comparison->test_plan);
  if (comparison->plan.has_cut && isnan (self->plan->cut))
    {
      g_autoptr (TailorTestPlan) shared = self->plan;
      const TailorCutEvidence evidence = {
        tailor_count_full_points (cohort->answers->full_points, cohort->answers->n_items),
        cohort->answers,
        cohort->bank,
      };

      self->plan = tailor_test_plan_select (shared, NULL, shared->n_items);
      self->plan->cut = tailor_cut_find (comparison->methods[0].settings, &evidence, context, NULL);
    }

  if (comparison->plan.has_cut)
    {
      self->whole = tailor_whole_test_new (cohort, &replication->seed, context);
      self->criterion = tailor_criterion_new_for_decisions (
          self->whole->scores, self->whole->n_persons, self->plan->cut);
    }
  else
    self->criterion = tailor_criterion_new_for_cohort (cohort);

  self->baseline = tailor_baseline_new (cohort, self->criterion);
  tailor_baseline_follow_plan (self->baseline, self->plan, comparison->plan.length,
                               4 * comparison->plan.longest, &replication->seed, context);
}

void
tailor_yardstick_clear (TailorYardstick *self)
{
  g_clear_pointer (&self->baseline, tailor_baseline_free);
  g_clear_pointer (&self->criterion, tailor_criterion_free);
  g_clear_pointer (&self->whole, tailor_whole_test_free);
  g_clear_pointer (&self->plan, tailor_test_plan_unref);
}

/* A trial at work. */
typedef struct
{
  TailorTrial *trial;
  const TailorYardstick *yardstick;
  TailorContext *context;
  const TailorCohort *cohort; /* The replication's, and then its retest. */
  guint8 *passes[OWN_TEST
                 + 1]; /* (owned) (nullable): the decisions of each test, kept for the retest. */
} Work;

static gboolean
is_retest (const Work *work)
{
  return work->cohort != work->yardstick->replication->cohort;
}

/* In a scattered design a single draw gives the persons many different forms, so fewer draws do. */
static TailorValidity
validate_random_items (const Work *work, double limit, guint effort)
{
  const TailorBooklets *design = work->cohort->design;
  const guint thinning = design != NULL && design->kind == TAILOR_DESIGN_SCATTERED ? 4 : 1;
  const guint n_draws = effort * CLAMP (16000 / work->cohort->answers->n_persons, 8, 32) / thinning;

  return tailor_baseline_validate (work->yardstick->baseline, limit, n_draws,
                                   &work->yardstick->replication->seed, work->context);
}

static void
trace_random_items (const Work *work)
{
  const TailorValidityCurve *curve = &work->trial->comparison->fixed;

  for (gsize k = 0; k < curve->n_points && !tailor_context_is_cancelled (work->context); k++)
    {
      work->trial->points[k].responses =
          tailor_baseline_count_responses (work->yardstick->baseline, curve->lengths[k]);
      work->trial->points[k].validity = validate_random_items (work, curve->lengths[k], 1);
    }
}

/* Takes in the @outcome of the test at @place. A form that most persons were not offered has
 * neither a length nor a validity. */
static void
judge (const TailorOutcome *outcome, gsize place, gpointer user_data)
{
  Work *work = user_data;
  TailorTrial *trial = work->trial;
  const TailorYardstick *yardstick = work->yardstick;
  const gboolean is_own = place == OWN_TEST;
  TailorTestOutcome *test = is_own ? &trial->own : &trial->points[place];
  const gsize limit = is_own ? outcome->rules.max_length : trial->method->curve.lengths[place];

  if (is_retest (work) && work->passes[place] != NULL)
    test->measures.decision_consistency =
        tailor_whole_test_get_consistency (yardstick->whole, work->passes[place], outcome);
  if (is_retest (work)
      || !tailor_outcome_check_offered (outcome, trial->method->traits, limit,
                                        is_own ? &trial->error : NULL))
    return;

  test->responses = tailor_outcome_get_mean_length (outcome, yardstick->criterion->percentiles);
  if (is_own && trial->aims & TAILOR_COMPARE_VALIDITY)
    tailor_measure (outcome, work->cohort, trial->method->traits, &test->measures);
  if (yardstick->whole == NULL)
    {
      test->validity =
          tailor_criterion_validate (yardstick->criterion, outcome->estimates.person_scores);
      return;
    }

  test->validity =
      tailor_criterion_validate_decisions (yardstick->criterion, outcome->estimates.passes);
  tailor_whole_test_judge (yardstick->whole, outcome, &test->measures);
  g_free (work->passes[place]);
  work->passes[place] = g_memdup2 (outcome->estimates.passes, yardstick->whole->n_persons);
}

/* Returns: (transfer full) (nullable): a runner whose *@outcome lasts as long as it does. The first
 * @n_checkpoints points of the method's curve are judged on the way. */
static TailorRunner *
run_once (Work *work,
          const TailorSettings *settings,
          gsize n_checkpoints,
          const TailorOutcome **outcome,
          GError **error)
{
  TailorTrial *trial = work->trial;
  const TailorReplication *replication = work->yardstick->replication;
  const TailorAnswers *answers = work->cohort->answers;
  g_autoptr (TailorRunner) runner = tailor_runner_new_for_answers (
      settings, answers, work->yardstick->plan, TAILOR_RECORD_OUTCOME, work->context, error);

  if (runner == NULL)
    return NULL;

  tailor_runner_set_bank (runner, replication->bank);
  /* Under a blueprint, the beginning of a form is not the shorter form. */
  if (work->yardstick->plan->rules == NULL || !(trial->method->traits & TAILOR_METHOD_IS_BEST_FORM))
    tailor_runner_set_precalibration (runner, trial->precalibration);
  if (n_checkpoints > 0)
    tailor_runner_set_checkpoints (runner, trial->method->curve.lengths, n_checkpoints, judge,
                                   work);
  *outcome = tailor_runner_run (runner, work->cohort, &replication->seed, error);
  if (*outcome == NULL)
    return NULL;
  if (trial->precalibration == NULL && (*outcome)->precalibration != NULL)
    trial->precalibration = tailor_precalibration_ref ((*outcome)->precalibration);

  return g_steal_pointer (&runner);
}

/* Whether the first rounds of a long run stand for a short run. They do not where a rule is met
 * only by the end of a test, or where one person's whole test comes before another's. */
static gboolean
has_checkpoints (const Work *work)
{
  const TailorMethodSummary *method = work->trial->method;
  const gboolean is_capped = method->traits & TAILOR_METHOD_CAPS_EXPOSURE
                             && tailor_settings_get_real (method->settings, "max-exposure") < 1;

  return method->curve.n_points > 0 && method->curve.certainties[0] == 0
         && work->yardstick->plan->rules == NULL && !is_capped
         && !tailor_method_is_one_by_one (method->settings);
}

/* Whether the method's own test is the same run as the point at @place. */
static gboolean
is_own_test (const Work *work, gsize place)
{
  const TailorMethodSummary *method = work->trial->method;
  const TailorStopRules rules =
      tailor_method_get_stop_rules (method->settings, work->cohort->answers->n_items);

  return isnan (rules.precision) && rules.max_length == method->curve.lengths[place]
         && (method->curve.certainties[place] == 0
             || method->curve.certainties[place] == rules.certainty);
}

/* Whether the method's own test goes on until nothing is left to ask, and is not changed by being
 * looked at. Its one run then gives the curve too. */
static gboolean
own_test_gives_curve (const Work *work)
{
  const TailorMethodSummary *method = work->trial->method;

  return has_checkpoints (work) && !tailor_settings_is_given (method->settings, "length")
         && !(method->traits & (TAILOR_METHOD_STOPS_AT_PRECISION | TAILOR_METHOD_LEARNS_BANK));
}

/* Runs the test at @place on the curve, and judges the @n_checkpoints before it on the way. Where
 * the blueprint cannot be met at that length, the curve has no point. */
static void
run_point (Work *work, gsize place, gsize n_checkpoints)
{
  const TailorValidityCurve *curve = &work->trial->method->curve;
  g_autoptr (TailorSettings) settings = tailor_settings_copy (work->trial->method->settings);
  g_autoptr (TailorRunner) runner = NULL;
  const TailorOutcome *outcome;

  tailor_settings_put (settings, "precision", NULL);
  tailor_settings_put_number (settings, "length", curve->lengths[place]);
  if (curve->certainties[place] > 0)
    tailor_settings_put_number (settings, "certainty", curve->certainties[place]);
  if ((runner = run_once (work, settings, n_checkpoints, &outcome, NULL)) != NULL)
    judge (outcome, place, work);
}

/* The longest test comes first, since its calibration serves the shorter ones. A method that learns
 * the items runs a little differently when it is looked at, so the point that the verdict rests on
 * gets a run of its own. */
static void
trace_curve (Work *work)
{
  const TailorMethodSummary *method = work->trial->method;
  const gsize last = method->curve.n_points - 1;
  const gboolean in_one_run = has_checkpoints (work);

  if (in_one_run)
    run_point (work, last, last);
  for (gsize k = last + 1; k-- > 0 && !tailor_context_is_cancelled (work->context);)
    {
      const gboolean is_common = method->curve.lengths[k] == work->trial->comparison->plan.length;

      if (!is_own_test (work, k)
          && (!in_one_run || (is_common && method->traits & TAILOR_METHOD_LEARNS_BANK)))
        run_point (work, k, 0);
    }
}

/* Returns: (transfer full): the share of persons who were asked each item, from the most used down.
 */
static double *
rank_exposure (const TailorOutcome *outcome)
{
  const gsize n_items = outcome->seen->n_items;
  g_autofree double *by_item = g_new (double, n_items);
  g_autofree guint32 *order = g_new (guint32, n_items);
  double *shares = g_new (double, n_items);

  tailor_outcome_get_exposure (outcome, by_item);
  tailor_order (by_item, n_items, order);
  for (gsize j = 0; j < n_items; j++)
    shares[j] = by_item[order[n_items - 1 - j]];

  return shares;
}

static void
describe_validity (const Work *work, const TailorOutcome *outcome, double limit)
{
  TailorTrial *trial = work->trial;
  const TailorAnswers *answers = work->cohort->answers;

  trial->baseline = validate_random_items (work, limit, 4).value;
  trial->exposure = rank_exposure (outcome);
  trial->n_abilities = tailor_outcome_count_abilities (outcome);
  trial->notes = tailor_notes_new ();
  tailor_outcome_add_notes (outcome, trial->notes);

  trial->length_counts = g_new0 (guint32, answers->n_items + 1);
  for (gsize i = 0; i < answers->n_persons; i++)
    trial->length_counts[outcome->n_asked[i]] +=
        tailor_criterion_judges (work->yardstick->criterion, i);
}

static void
describe_information (Work *work, const TailorOutcome *outcome, double limit)
{
  TailorTrial *trial = work->trial;
  const gsize n_persons = work->cohort->answers->n_persons;
  g_autoptr (TailorSettings) settings = tailor_settings_copy (trial->method->settings);
  g_autoptr (TailorRunner) runner = NULL;
  const TailorOutcome *fixed;

  tailor_settings_put (settings, "method",
                       tailor_method_find_by_traits (TAILOR_METHOD_IS_BASELINE)->name);
  tailor_settings_put (settings, "arrival", NULL);
  tailor_settings_put_number (settings, "length", fmax (round (limit), 1));
  if ((runner = run_once (work, settings, 0, &fixed, NULL)) == NULL)
    return;

  trial->regressions = g_new0 (TailorRegression, 2);
  tailor_regression_add (&trial->regressions[0], work->cohort->abilities,
                         outcome->estimates.person_scores, n_persons);
  tailor_regression_add (&trial->regressions[1], work->cohort->abilities,
                         fixed->estimates.person_scores, n_persons);
}

static void
try_method (Work *work)
{
  TailorTrial *trial = work->trial;
  const gsize n_points = trial->aims & TAILOR_COMPARE_VALIDITY ? trial->method->curve.n_points : 0;
  const gsize n_checkpoints = own_test_gives_curve (work) ? n_points : 0;
  g_autoptr (TailorRunner) runner = NULL;
  const TailorOutcome *outcome;
  double limit;

  if (n_checkpoints < n_points)
    trace_curve (work);
  if ((runner = run_once (work, trial->method->settings, n_checkpoints, &outcome, &trial->error))
      == NULL)
    return;

  judge (outcome, OWN_TEST, work);
  for (gsize k = 0; k < n_points; k++)
    if (is_own_test (work, k))
      trial->points[k] = trial->own;
  if (trial->error != NULL || is_retest (work))
    return;

  limit = tailor_baseline_find_limit (work->yardstick->baseline, trial->own.responses);
  if (trial->aims & TAILOR_COMPARE_VALIDITY)
    describe_validity (work, outcome, limit);
  if (trial->aims & TAILOR_COMPARE_INFORMATION && trial->own.responses > 0)
    describe_information (work, outcome, limit);
}

void
tailor_trial_run (TailorTrial *self, TailorContext *context)
{
  const TailorWholeTest *whole = self->yardstick->whole;
  Work work = { self, self->yardstick, context, self->yardstick->replication->cohort };

  self->own = tailor_test_outcome_none ();
  for (gsize k = 0; k < TAILOR_MAX_CURVE_POINTS; k++)
    self->points[k] = self->own;
  if (self->method == NULL)
    {
      trace_random_items (&work);
      return;
    }

  try_method (&work);
  if (self->error == NULL && whole != NULL && whole->retest != NULL)
    {
      work.cohort = whole->retest;
      try_method (&work);
    }
  for (gsize k = 0; k <= OWN_TEST; k++)
    g_free (work.passes[k]);
}

void
tailor_trial_clear (TailorTrial *self)
{
  g_clear_error (&self->error);
  g_clear_pointer (&self->precalibration, tailor_precalibration_unref);
  g_clear_pointer (&self->notes, g_ptr_array_unref);
  g_free (self->exposure);
  g_free (self->length_counts);
  g_free (self->regressions);
}
