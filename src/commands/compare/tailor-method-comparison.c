#include "commands/compare/tailor-method-comparison.h"

#include "core/tailor-statistics.h"
#include "simulation/tailor-baseline.h"
#include "simulation/tailor-measures.h"

/* From this many persons on, a run uses all threads itself, and runs take turns. */
#define LARGE_COHORT 10000

TailorMethodComparison *
tailor_method_comparison_new (const TailorSettings *settings,
                              gsize n_items,
                              gsize length,
                              gsize longest)
{
  TailorMethodComparison *self = g_new0 (TailorMethodComparison, 1);
  g_auto (GStrv) names = tailor_settings_get_list (settings, "method");

  self->n_items = n_items;
  self->methods = g_new0 (TailorMethodSummary, g_strv_length (names));
  tailor_validity_curve_init (&self->fixed, length, n_items, 10);
  for (gsize m = 0; names[m] != NULL; m++)
    {
      TailorMethodSummary *summary = &self->methods[self->n_methods];

      if (g_strv_contains ((const char *const *) names + m + 1, names[m]))
        continue;
      self->n_methods++;
      summary->name = g_strdup (names[m]);
      summary->settings = tailor_method_copy_settings (settings);
      tailor_settings_put (summary->settings, "method", names[m]);
      summary->exposure = g_new0 (TailorMoments, n_items);
      summary->length_counts = g_new0 (double, n_items + 1);
      summary->regressions = g_new0 (TailorRegression, 2);
      if (!tailor_method_has_traits (names[m], TAILOR_METHOD_IS_BASELINE))
        tailor_validity_curve_init (&summary->curve, length, longest, 4);
      if (!tailor_method_summary_is_tailored (summary))
        tailor_settings_put_number (summary->settings, "length", length);
    }

  return self;
}

void
tailor_method_comparison_free (TailorMethodComparison *self)
{
  for (TailorMethodSummary *summary = self->methods; summary < self->methods + self->n_methods;
       summary++)
    {
      g_free (summary->name);
      g_free (summary->failure);
      g_free (summary->exposure);
      g_free (summary->length_counts);
      g_free (summary->regressions);
      g_clear_pointer (&summary->precalibration, tailor_precalibration_unref);
      tailor_settings_free (summary->settings);
    }
  g_free (self->methods);
  g_free (self);
}

gboolean
tailor_method_summary_is_tailored (const TailorMethodSummary *self)
{
  return tailor_method_has_traits (self->name, TAILOR_METHOD_ADAPTS);
}

const TailorMethodSummary *
tailor_method_comparison_find (const TailorMethodComparison *self, const char *name)
{
  for (gsize m = 0; m < self->n_methods; m++)
    if (g_str_equal (self->methods[m].name, name) && self->methods[m].failure == NULL)
      return &self->methods[m];

  return NULL;
}

const TailorValidityCurve *
tailor_method_comparison_get_curve (const TailorMethodComparison *self,
                                    const TailorMethodSummary *summary)
{
  return summary->curve.n_points > 0 ? &summary->curve : &self->fixed;
}

double
tailor_method_comparison_get_full_validity (const TailorMethodComparison *self)
{
  return tailor_moments_get_mean (&self->fixed.validity[self->fixed.n_points - 1]);
}

typedef struct
{
  double responses;
  double validity;
} Point;

/* One method in one replication or, with no summary, the random fixed tests. */
typedef struct
{
  const TailorReplication *replication;
  TailorMethodSummary *summary;
  const TailorValidityCurve *curve;

  GError *error;
  TailorPrecalibration *precalibration;
  Point points[TAILOR_MAX_CURVE_POINTS];
  Point own;
  TailorMeasures measures;
  double baseline;
  double *exposure;
  guint32 *length_counts;
  TailorRegression *regressions;
} Trial;

static void
trial_clear (gpointer data)
{
  Trial *trial = data;

  g_clear_error (&trial->error);
  g_clear_pointer (&trial->precalibration, tailor_precalibration_unref);
  g_free (trial->exposure);
  g_free (trial->length_counts);
  g_free (trial->regressions);
}

/* What the scores are judged against: true ability, or the held-out items. */
static const double *
get_criterion (const TailorReplication *replication)
{
  const TailorCohort *cohort = replication->cohort;

  return cohort->held_out != NULL ? cohort->held_out : cohort->abilities;
}

static guint
count_draws (const TailorReplication *replication)
{
  return CLAMP (16000 / replication->cohort->answers->n_persons, 8, 32);
}

/* With missing answers, a fixed test of so many items draws fewer responses. */
static double
share_available (const TailorAnswers *answers)
{
  return (double) tailor_answers_count (answers) / (answers->n_persons * answers->n_items);
}

static void
try_fixed_tests (Trial *trial, TailorContext *context)
{
  const TailorAnswers *answers = trial->replication->cohort->answers;

  for (gsize k = 0; k < trial->curve->n_points && !tailor_context_is_cancelled (context); k++)
    {
      const gsize length = trial->curve->lengths[k];

      trial->points[k].responses = length * share_available (answers);
      trial->points[k].validity =
          tailor_fixed_validity (answers, get_criterion (trial->replication), length,
                                 length < answers->n_items ? count_draws (trial->replication) : 1,
                                 &trial->replication->seed, context);
    }
}

/* Returns: (transfer full) (nullable): a runner whose *@outcome lasts as long as it does. What the
 * first run of a trial learned beforehand serves the later, shorter ones. */
static TailorRunner *
run_once (Trial *trial,
          const TailorSettings *settings,
          TailorContext *context,
          const TailorOutcome **outcome)
{
  const TailorReplication *replication = trial->replication;
  g_autoptr (TailorRunner) runner = tailor_runner_new (
      settings, replication->cohort->answers->n_persons, replication->cohort->answers->n_items,
      TAILOR_RECORD_OUTCOME, context, &trial->error);

  if (runner == NULL)
    return NULL;

  tailor_runner_set_bank (runner, replication->bank);
  tailor_runner_set_precalibration (runner, trial->precalibration);
  if ((*outcome =
           tailor_runner_run (runner, replication->cohort, &replication->seed, &trial->error))
      == NULL)
    return NULL;
  if (trial->precalibration == NULL && (*outcome)->precalibration != NULL)
    trial->precalibration = tailor_precalibration_ref ((*outcome)->precalibration);

  return g_steal_pointer (&runner);
}

static Point
get_point (const TailorReplication *replication, const TailorOutcome *outcome)
{
  const gsize n_persons = outcome->seen->n_persons;

  return (Point){ (double) outcome->totals[outcome->n_rounds].n_responses / n_persons,
                  tailor_spearman (get_criterion (replication), outcome->estimates.person_scores,
                                   n_persons) };
}

/* Longest first. A limit that nobody reached gives the same run as any other such limit. */
static void
trace_curve (Trial *trial, TailorContext *context)
{
  g_autoptr (TailorSettings) settings = tailor_settings_copy (trial->summary->settings);
  gsize longest_test = G_MAXSIZE;

  tailor_settings_put (settings, "precision", NULL);
  for (gsize k = trial->curve->n_points; k-- > 0;)
    {
      g_autoptr (TailorRunner) runner = NULL;
      const TailorOutcome *outcome;

      if (trial->curve->lengths[k] > longest_test)
        {
          trial->points[k] = trial->points[k + 1];
          continue;
        }
      tailor_settings_put_number (settings, "length", trial->curve->lengths[k]);
      if ((runner = run_once (trial, settings, context, &outcome)) == NULL)
        return;
      trial->points[k] = get_point (trial->replication, outcome);
      longest_test = outcome->n_rounds;
    }
}

static void
describe_validity (Trial *trial, const TailorOutcome *outcome, TailorContext *context)
{
  const TailorReplication *replication = trial->replication;
  const TailorAnswers *answers = replication->cohort->answers;

  tailor_measure (outcome, replication->cohort, 0, &trial->measures);
  trial->measures.responses_per_person = trial->own.responses;
  trial->baseline = tailor_fixed_validity (
      answers, get_criterion (replication), trial->own.responses / share_available (answers),
      4 * count_draws (replication), &replication->seed, context);
  trial->exposure = g_new (double, answers->n_items);
  tailor_measure_exposure (outcome, trial->exposure, &trial->measures);
  trial->length_counts = g_new0 (guint32, answers->n_items + 1);
  for (gsize i = 0; i < answers->n_persons; i++)
    trial->length_counts[outcome->n_asked[i]]++;
}

static void
describe_information (Trial *trial, const TailorOutcome *outcome, TailorContext *context)
{
  const TailorCohort *cohort = trial->replication->cohort;
  g_autoptr (TailorSettings) settings = tailor_settings_copy (trial->summary->settings);
  g_autoptr (TailorRunner) runner = NULL;
  const TailorOutcome *fixed;

  tailor_settings_put (settings, "method",
                       tailor_method_find_by_traits (TAILOR_METHOD_IS_BASELINE)->name);
  tailor_settings_put_number (
      settings, "length",
      CLAMP (round (trial->own.responses / share_available (cohort->answers)), 1,
             cohort->answers->n_items));
  if ((runner = run_once (trial, settings, context, &fixed)) == NULL)
    return;

  trial->regressions = g_new0 (TailorRegression, 2);
  tailor_regression_add (&trial->regressions[0], cohort->abilities,
                         outcome->estimates.person_scores, cohort->answers->n_persons);
  tailor_regression_add (&trial->regressions[1], cohort->abilities, fixed->estimates.person_scores,
                         cohort->answers->n_persons);
}

static void
try_method (Trial *trial, TailorCompareAims aims, TailorContext *context)
{
  g_autoptr (TailorRunner) runner = NULL;
  const TailorOutcome *outcome;

  if (aims & TAILOR_COMPARE_VALIDITY)
    trace_curve (trial, context);
  if (trial->error != NULL
      || (runner = run_once (trial, trial->summary->settings, context, &outcome)) == NULL)
    return;

  trial->own = get_point (trial->replication, outcome);
  if (aims & TAILOR_COMPARE_VALIDITY)
    describe_validity (trial, outcome, context);
  if (aims & TAILOR_COMPARE_INFORMATION && trial->own.responses > 0)
    describe_information (trial, outcome, context);
}

typedef struct
{
  Trial *trials;
  TailorCompareAims aims;
  TailorContext *context;
  gboolean in_turn;
} Batch;

static void
run_trials (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Batch *batch = user_data;
  g_autoptr (TailorContext) serial =
      batch->in_turn ? NULL : tailor_context_new_serial (batch->context);

  for (Trial *trial = batch->trials + first;
       trial < batch->trials + end && !tailor_context_is_cancelled (batch->context); trial++)
    if (trial->summary != NULL)
      try_method (trial, batch->aims, batch->in_turn ? batch->context : serial);
    else
      try_fixed_tests (trial, batch->in_turn ? batch->context : serial);
}

static void
curve_add (TailorValidityCurve *self, const Point *points)
{
  for (gsize k = 0; k < self->n_points; k++)
    {
      tailor_moments_add (&self->responses[k], points[k].responses);
      tailor_moments_add (&self->validity[k], points[k].validity);
    }
}

static void
summary_add (TailorMethodSummary *summary, Trial *trial)
{
  const TailorAnswers *answers = trial->replication->cohort->answers;

  if (trial->error != NULL && summary->failure == NULL)
    summary->failure = g_strdup (trial->error->message);
  for (gsize k = 0; trial->regressions != NULL && k < 2; k++)
    tailor_regression_merge (&summary->regressions[k], &trial->regressions[k]);
  if (trial->exposure == NULL)
    return;

  if (summary->precalibration == NULL)
    summary->precalibration = g_steal_pointer (&trial->precalibration);
  curve_add (&summary->curve, trial->points);
  tailor_totals_add (&summary->totals, TAILOR_MEASURE_BIT (TAILOR_N_MEASURES) - 1, &trial->measures,
                     NULL);
  tailor_moments_add (&summary->validity, trial->own.validity);

  tailor_moments_add (&summary->baseline, trial->baseline);
  tailor_moments_add (&summary->gain, trial->own.validity - trial->baseline);
  for (gsize j = 0; j < answers->n_items; j++)
    tailor_moments_add (&summary->exposure[j], trial->exposure[j]);
  for (gsize length = 0; length <= answers->n_items; length++)
    summary->length_counts[length] += trial->length_counts[length];
}

gboolean
tailor_method_comparison_add (TailorMethodComparison *self,
                              const TailorReplication *replications,
                              gsize n_replications,
                              TailorCompareAims aims,
                              TailorContext *context,
                              GError **error)
{
  g_autoptr (GArray) trials = g_array_new (FALSE, FALSE, sizeof (Trial));
  Batch batch = { .aims = aims,
                  .context = context,
                  .in_turn = replications[0].cohort->answers->n_persons >= LARGE_COHORT };

  g_array_set_clear_func (trials, trial_clear);
  for (gsize m = 0; m < self->n_methods; m++)
    for (gsize h = 0; h < n_replications && self->methods[m].failure == NULL; h++)
      g_array_append_vals (
          trials, &(Trial){ &replications[h], &self->methods[m], &self->methods[m].curve }, 1);
  for (gsize h = 0; h < n_replications && aims & TAILOR_COMPARE_VALIDITY; h++)
    g_array_append_vals (trials, &(Trial){ &replications[h], NULL, &self->fixed }, 1);

  batch.trials = (Trial *) trials->data;
  tailor_parallel_for (context, trials->len, batch.in_turn ? trials->len : 1, run_trials, &batch);
  if (!tailor_context_check (context, error))
    return FALSE;

  for (guint t = 0; t < trials->len; t++)
    if (batch.trials[t].summary != NULL)
      summary_add (batch.trials[t].summary, &batch.trials[t]);
    else
      curve_add (&self->fixed, batch.trials[t].points);
  if (aims & TAILOR_COMPARE_VALIDITY)
    self->n_replications += n_replications;

  return TRUE;
}
