#include "commands/compare/tailor-trial.h"

#include "commands/run/tailor-run-summary.h"
#include "tailoring/tailor-cut.h"

/* The place of a method's own test, after the points of its curve. */
#define OWN_TEST TAILOR_MAX_CURVE_POINTS
/* Efficiency is held against so many random tests in each replication on stand-ins. Those are few,
 * and the luck of one random test would outweigh that of their examinees. */
#define STAND_IN_DRAWS 6

void
tailor_yardstick_init (TailorYardstick *self,
                       const TailorMethodComparison *comparison,
                       const TailorComparisonBatch *batch,
                       gsize index,
                       TailorContext *context)
{
  const TailorSeed seed = { batch->seed.seed, batch->seed.cell, batch->seed.replication + index };
  TailorReplication *replication = &self->replication;
  const TailorCohort *cohort;

  tailor_replication_draw (replication, batch->source, &seed, &seed, context);
  cohort = replication->cohort;
  if (batch->calibrated != NULL)
    self->calibrated = tailor_precalibration_select (batch->calibrated, replication->persons,
                                                     cohort->answers->n_persons, replication->items,
                                                     cohort->answers->n_items);
  else if (cohort->abilities == NULL && replication->items == NULL && replication->bank == NULL)
    self->calibrated = tailor_method_comparison_calibrate (comparison, cohort, &seed, context);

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
  g_clear_pointer (&self->calibrated, tailor_precalibration_unref);
  tailor_replication_clear (&self->replication);
}

/* A trial at work. */
typedef struct
{
  TailorTrial *trial;
  const TailorYardstick *yardstick;
  TailorContext *context;
  const TailorCohort *cohort; /* The replication's, and then its retest. */
  gsize own_checkpoint; /* The point of the present run that is the own test too, or OWN_TEST. */
  /* (owned) (nullable): the decisions of each test, kept for the retest. */
  guint8 *passes[OWN_TEST + 1];
} Work;

static gboolean
is_retest (const Work *work)
{
  return work->cohort != work->yardstick->replication.cohort;
}

/* In a scattered design a single draw gives the persons many different forms, so fewer draws do. */
static TailorValidity
validate_random_items (const Work *work, double limit, guint effort)
{
  const TailorBooklets *design = work->cohort->design;
  const guint thinning = design != NULL && design->kind == TAILOR_DESIGN_SCATTERED ? 4 : 1;
  const guint n_draws = effort * CLAMP (16000 / work->cohort->answers->n_persons, 8, 32) / thinning;

  return tailor_baseline_validate (work->yardstick->baseline, limit, n_draws,
                                   &work->yardstick->replication.seed, work->context);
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

/* Takes in the @outcome of the test at @place, which had this @limit. A form that most persons were
 * not offered has neither a length nor a validity. */
static void
judge (Work *work, const TailorOutcome *outcome, gsize place, gsize limit)
{
  TailorTrial *trial = work->trial;
  const TailorYardstick *yardstick = work->yardstick;
  const gboolean is_own = place == OWN_TEST;
  TailorTestOutcome *test = is_own ? &trial->own : &trial->points[place];

  if (is_retest (work) && work->passes[place] != NULL)
    test->measures.decision_consistency =
        tailor_whole_test_get_consistency (yardstick->whole, work->passes[place], outcome);
  if (is_retest (work)
      || !tailor_outcome_check_offered (outcome, trial->method->traits, limit,
                                        is_own ? &trial->error : NULL))
    return;

  test->responses = tailor_outcome_get_mean_length (outcome, yardstick->criterion->percentiles);
  if (!(trial->aims & TAILOR_COMPARE_VALIDITY))
    return;

  if (is_own)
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
describe_information (const Work *work, const TailorOutcome *outcome, double limit)
{
  TailorTrial *trial = work->trial;
  const gsize n_persons = work->cohort->answers->n_persons;
  const gboolean is_baseline = trial->method->traits & TAILOR_METHOD_IS_BASELINE;
  const guint n_draws = trial->comparison->plan.is_real ? STAND_IN_DRAWS : 1;
  g_autofree double *scores = g_new (double, n_persons);

  trial->regressions = g_new0 (TailorRegression, 2);
  if (!is_baseline)
    tailor_regression_add (&trial->regressions[0], work->cohort->abilities,
                           outcome->estimates.person_scores, n_persons);
  /* The fixed test is such a draw itself, so the draws stand for it. */
  for (guint draw = 0; draw < n_draws && !tailor_context_is_cancelled (work->context); draw++)
    {
      tailor_baseline_score (work->yardstick->baseline, round (limit), draw,
                             &work->yardstick->replication.seed, scores);
      tailor_regression_add (&trial->regressions[is_baseline ? 0 : 1], work->cohort->abilities,
                             scores, n_persons);
    }
}

static void
judge_own_test (Work *work, const TailorOutcome *outcome, gsize max_length)
{
  TailorTrial *trial = work->trial;
  double limit;

  judge (work, outcome, OWN_TEST, max_length);
  if (trial->error != NULL || is_retest (work))
    return;

  limit = tailor_baseline_find_limit (work->yardstick->baseline, trial->own.responses);
  if (trial->aims & TAILOR_COMPARE_VALIDITY)
    describe_validity (work, outcome, limit);
  if (trial->aims & TAILOR_COMPARE_INFORMATION && trial->own.responses > 0)
    describe_information (work, outcome, limit);
}

/* One run of a method, and the tests that are read from it. */
typedef struct
{
  gsize place;           /* The test that it ends as: a point of the curve, or OWN_TEST. */
  gsize n_checkpoints;   /* The first points of the curve, which are judged on the way. */
  gboolean has_own_test; /* Whether the method's own test is among all those. */
} Run;

/* Whether the first rounds of a long run stand for a short run. They do not where a rule is met
 * only by the end of a test, or where one person's whole test comes before another's. */
static gboolean
has_checkpoints (const TailorMethodComparison *comparison, const TailorMethodSummary *method)
{
  const gboolean is_capped = method->traits & TAILOR_METHOD_CAPS_EXPOSURE
                             && tailor_settings_get_real (method->settings, "max-exposure") < 1;

  return method->curve.certainties[0] == 0 && comparison->test_plan->rules == NULL && !is_capped
         && !tailor_method_is_one_by_one (method->settings);
}

/* Returns the point of the curve that is the method's own test as well, or else OWN_TEST. */
static gsize
find_own_place (const TailorMethodSummary *method, gsize n_items)
{
  const TailorStopRules rules = tailor_method_get_stop_rules (method->settings, n_items);
  const TailorValidityCurve *curve = &method->curve;

  for (gsize k = 0; k < curve->n_points && isnan (rules.precision); k++)
    if (rules.max_length == curve->lengths[k]
        && (curve->certainties[k] == 0 || curve->certainties[k] == rules.certainty))
      return k;

  return OWN_TEST;
}

/* Whether, at the common length, the rounds of a long run are exactly the test of that length. With
 * TAILOR a person can sit out a round and catch up later, and in a longer form a person who lacks
 * some of the first items goes on to later ones. */
static gboolean
holds_common_test (const TailorComparisonPlan *plan, const TailorMethodSummary *method)
{
  if (method->traits & TAILOR_METHOD_ADAPTS)
    return (method->traits & TAILOR_METHOD_STOPS_AT_PRECISION) != 0;

  return !(method->traits & TAILOR_METHOD_IS_BEST_FORM && plan->has_gaps);
}

/* Fills @runs with the fewest that give the curve of @method and its own test, and returns their
 * number. The longest comes first, since its calibration serves the shorter ones. */
static gsize
plan_runs (const TailorMethodComparison *comparison, const TailorMethodSummary *method, Run *runs)
{
  const TailorValidityCurve *curve = &method->curve;
  const gsize own_place = find_own_place (method, comparison->plan.n_items);
  gsize n = 0;

  if (curve->n_points == 0 || !has_checkpoints (comparison, method))
    {
      for (gsize k = curve->n_points; k-- > 0;)
        if (k != own_place)
          runs[n++] = (Run){ k };
    }
  else if (!tailor_settings_is_given (method->settings, "length")
           && !(method->traits & (TAILOR_METHOD_STOPS_AT_PRECISION | TAILOR_METHOD_LEARNS_BANK)))
    /* Its own test goes on until nothing is left to ask, and so passes every point. */
    runs[n++] = (Run){ OWN_TEST, curve->n_points, TRUE };
  else
    runs[n++] = (Run){ curve->n_points - 1, curve->n_points - 1,
                       own_place != OWN_TEST && curve->lengths[own_place] == comparison->plan.length
                           && holds_common_test (&comparison->plan, method) };

  if (n == 0 || !runs[0].has_own_test)
    runs[n++] = (Run){ OWN_TEST, .has_own_test = TRUE };

  return n;
}

/* Returns: (transfer full): the settings of @run. */
static TailorSettings *
get_settings (const TailorMethodSummary *method, const Run *run)
{
  TailorSettings *settings = tailor_settings_copy (method->settings);

  if (run->place == OWN_TEST)
    return settings;

  tailor_settings_put (settings, "precision", NULL);
  tailor_settings_put_number (settings, "length", method->curve.lengths[run->place]);
  if (method->curve.certainties[run->place] > 0)
    tailor_settings_put_number (settings, "certainty", method->curve.certainties[run->place]);

  return settings;
}

double
tailor_trial_estimate_seconds (const TailorMethodComparison *comparison,
                               const TailorMethodSummary *method)
{
  const TailorComparisonPlan *plan = &comparison->plan;
  Run runs[OWN_TEST + 1];
  const gsize n_runs = plan_runs (comparison, method, runs);
  double seconds = 0;

  for (const Run *run = runs; run < runs + n_runs; run++)
    {
      g_autoptr (TailorSettings) settings = get_settings (method, run);

      seconds += tailor_method_estimate_seconds (settings, plan->n_persons, plan->n_items);
    }

  /* With a cut, simulated examinees are tested twice. */
  return plan->has_cut && !plan->is_real ? 2 * seconds : seconds;
}

static void
judge_point (const TailorOutcome *outcome, gsize place, gpointer user_data)
{
  Work *work = user_data;
  const gsize length = work->trial->method->curve.lengths[place];

  if (place == work->own_checkpoint)
    judge_own_test (work, outcome, length);
  else
    judge (work, outcome, place, length);
}

/* Where the blueprint cannot be met at the length of a point, the curve has none there. */
static void
perform (Work *work, const Run *run)
{
  TailorTrial *trial = work->trial;
  const TailorYardstick *yardstick = work->yardstick;
  const gboolean is_measured = run->has_own_test && trial->aims & TAILOR_COMPARE_VALIDITY;
  GError **error = run->has_own_test ? &trial->error : NULL;
  g_autoptr (TailorSettings) settings = get_settings (trial->method, run);
  g_autoptr (TailorRunner) runner = tailor_runner_new_for_answers (
      settings, work->cohort->answers, yardstick->plan,
      is_measured ? TAILOR_RECORD_OUTCOME : TAILOR_RECORD_SCORES, work->context, error);
  g_autoptr (GError) failure = NULL;
  const TailorOutcome *outcome;

  if (runner == NULL)
    return;

  tailor_runner_set_bank (runner, yardstick->replication.bank);
  tailor_runner_set_calibrated (runner, yardstick->calibrated);
  /* Under a blueprint, the beginning of a form is not the shorter form. */
  if (yardstick->plan->rules == NULL || !(trial->method->traits & TAILOR_METHOD_IS_BEST_FORM))
    tailor_runner_set_precalibration (runner, trial->precalibration);
  if (run->n_checkpoints > 0)
    tailor_runner_set_checkpoints (runner, trial->method->curve.lengths, run->n_checkpoints,
                                   judge_point, work);
  /* The verdict rests on the common length, so up to there a long run is just that test. */
  if (run->n_checkpoints > 0 && run->place != OWN_TEST)
    tailor_runner_aim_at (runner, trial->comparison->plan.length);

  work->own_checkpoint = run->has_own_test && run->place != OWN_TEST
                             ? find_own_place (trial->method, trial->comparison->plan.n_items)
                             : OWN_TEST;
  outcome = tailor_runner_run (runner, work->cohort, &yardstick->replication.seed, &failure);
  if (outcome == NULL)
    {
      if (error != NULL && *error == NULL)
        *error = g_steal_pointer (&failure);
      return;
    }

  if (trial->precalibration == NULL && outcome->precalibration != NULL)
    trial->precalibration = tailor_precalibration_ref (outcome->precalibration);
  if (run->place == OWN_TEST)
    judge_own_test (work, outcome, outcome->rules.max_length);
  else
    judge_point (outcome, run->place, work);
}

static void
try_method (Work *work)
{
  TailorTrial *trial = work->trial;
  const gsize own_place = find_own_place (trial->method, trial->comparison->plan.n_items);
  Run runs[OWN_TEST + 1] = { { OWN_TEST, .has_own_test = TRUE } };
  const gsize n_runs = trial->aims & TAILOR_COMPARE_VALIDITY
                           ? plan_runs (trial->comparison, trial->method, runs)
                           : 1;

  for (gsize k = 0; k < n_runs && !tailor_context_is_cancelled (work->context); k++)
    perform (work, &runs[k]);
  if (own_place != OWN_TEST)
    trial->points[own_place] = trial->own;
}

void
tailor_trial_run (TailorTrial *self, TailorContext *context)
{
  const TailorWholeTest *whole = self->yardstick->whole;
  Work work = { self, self->yardstick, context, self->yardstick->replication.cohort };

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
