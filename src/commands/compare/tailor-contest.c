#include "commands/compare/tailor-contest.h"

#include "core/tailor-statistics.h"
#include "tailoring/tailor-measures.h"

/* From this many persons on, a run uses all threads itself, and runs take turns. */
#define LARGE_COHORT 10000

TailorContest *
tailor_contest_new (const TailorSettings *settings, gsize n_items, gsize length, gsize longest)
{
  TailorContest *self = g_new0 (TailorContest, 1);
  g_auto (GStrv) names = tailor_settings_get_list (settings, "method");

  self->n_items = n_items;
  self->entrants = g_new0 (TailorEntrant, g_strv_length (names));
  tailor_validity_curve_init (&self->fixed, length, n_items, 10);
  for (gsize m = 0; names[m] != NULL; m++)
    {
      TailorEntrant *entrant = &self->entrants[self->n_entrants];

      if (g_strv_contains ((const char *const *) names + m + 1, names[m]))
        continue;
      self->n_entrants++;
      entrant->name = g_strdup (names[m]);
      entrant->settings = tailor_method_copy_settings (settings);
      tailor_settings_put (entrant->settings, "method", names[m]);
      entrant->exposure = g_new0 (TailorMoments, n_items);
      entrant->length_counts = g_new0 (double, n_items + 1);
      entrant->regressions = g_new0 (TailorRegression, 2);
      if (!tailor_method_has_traits (names[m], TAILOR_METHOD_IS_BASELINE))
        tailor_validity_curve_init (&entrant->curve, length, longest, 4);
      if (!tailor_entrant_is_tailored (entrant))
        tailor_settings_put_number (entrant->settings, "length", length);
    }

  return self;
}

void
tailor_contest_free (TailorContest *self)
{
  for (TailorEntrant *entrant = self->entrants; entrant < self->entrants + self->n_entrants;
       entrant++)
    {
      g_free (entrant->name);
      g_free (entrant->failure);
      g_free (entrant->exposure);
      g_free (entrant->length_counts);
      g_free (entrant->regressions);
      g_clear_pointer (&entrant->precalibration, tailor_precalibration_unref);
      tailor_settings_free (entrant->settings);
    }
  g_free (self->entrants);
  g_free (self);
}

gboolean
tailor_entrant_is_tailored (const TailorEntrant *self)
{
  return tailor_method_has_traits (self->name, TAILOR_METHOD_ADAPTS);
}

const TailorEntrant *
tailor_contest_find (const TailorContest *self, const char *name)
{
  for (gsize m = 0; m < self->n_entrants; m++)
    if (g_str_equal (self->entrants[m].name, name) && self->entrants[m].failure == NULL)
      return &self->entrants[m];

  return NULL;
}

const TailorValidityCurve *
tailor_contest_get_curve (const TailorContest *self, const TailorEntrant *entrant)
{
  return entrant->curve.n_points > 0 ? &entrant->curve : &self->fixed;
}

double
tailor_contest_get_full_validity (const TailorContest *self)
{
  return tailor_moments_get_mean (&self->fixed.validity[self->fixed.n_points - 1]);
}

typedef struct
{
  double responses;
  double validity;
} Point;

/* One method in one heat or, with no entrant, the random fixed tests. */
typedef struct
{
  const TailorHeat *heat;
  TailorEntrant *entrant;
  const TailorValidityCurve *curve;

  GError *error;
  TailorPrecalibration *precalibration;
  Point points[TAILOR_MAX_CURVE_POINTS];
  Point own;
  double agreement;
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

static guint
count_draws (const TailorHeat *heat)
{
  return CLAMP (16000 / heat->cohort->answers->n_persons, 8, 32);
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
  const TailorAnswers *answers = trial->heat->cohort->answers;

  for (gsize k = 0; k < trial->curve->n_points && !tailor_context_is_cancelled (context); k++)
    {
      const gsize length = trial->curve->lengths[k];

      trial->points[k].responses = length * share_available (answers);
      trial->points[k].validity = tailor_fixed_validity (
          answers, trial->heat->criterion, length,
          length < answers->n_items ? count_draws (trial->heat) : 1, &trial->heat->seed, context);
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
  const TailorHeat *heat = trial->heat;
  g_autoptr (TailorRunner) runner =
      tailor_runner_new (settings, heat->cohort->answers->n_persons, heat->cohort->answers->n_items,
                         TAILOR_RECORD_OUTCOME, context, &trial->error);

  if (runner == NULL)
    return NULL;

  tailor_runner_set_bank (runner, heat->bank);
  tailor_runner_set_precalibration (runner, trial->precalibration);
  if ((*outcome = tailor_runner_run (runner, heat->cohort, &heat->seed, &trial->error)) == NULL)
    return NULL;
  if (trial->precalibration == NULL && (*outcome)->precalibration != NULL)
    trial->precalibration = tailor_precalibration_ref ((*outcome)->precalibration);

  return g_steal_pointer (&runner);
}

static Point
get_point (const TailorHeat *heat, const TailorOutcome *outcome)
{
  const gsize n_persons = outcome->seen->n_persons;

  return (Point){ (double) outcome->totals[outcome->n_rounds].n_responses / n_persons,
                  tailor_spearman (heat->criterion, outcome->estimates.person_scores, n_persons) };
}

/* Longest first. A limit that nobody reached gives the same run as any other such limit. */
static void
trace_curve (Trial *trial, TailorContext *context)
{
  g_autoptr (TailorSettings) settings = tailor_settings_copy (trial->entrant->settings);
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
      trial->points[k] = get_point (trial->heat, outcome);
      longest_test = outcome->n_rounds;
    }
}

static void
describe_validity (Trial *trial, const TailorOutcome *outcome, TailorContext *context)
{
  const TailorHeat *heat = trial->heat;
  const TailorAnswers *answers = heat->cohort->answers;

  trial->agreement = heat->full_scores != NULL ? tailor_spearman (
                         heat->full_scores, outcome->estimates.person_scores, answers->n_persons)
                                               : NAN;
  trial->baseline = tailor_fixed_validity (answers, heat->criterion,
                                           trial->own.responses / share_available (answers),
                                           4 * count_draws (heat), &heat->seed, context);
  trial->exposure = g_new (double, answers->n_items);
  tailor_outcome_get_exposure (outcome, trial->exposure);
  trial->length_counts = g_new0 (guint32, answers->n_items + 1);
  for (gsize i = 0; i < answers->n_persons; i++)
    trial->length_counts[outcome->n_asked[i]]++;
}

static void
describe_information (Trial *trial, const TailorOutcome *outcome, TailorContext *context)
{
  const TailorCohort *cohort = trial->heat->cohort;
  g_autoptr (TailorSettings) settings = tailor_settings_copy (trial->entrant->settings);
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
      || (runner = run_once (trial, trial->entrant->settings, context, &outcome)) == NULL)
    return;

  trial->own = get_point (trial->heat, outcome);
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
    if (trial->entrant != NULL)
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

/* Overlap is the chance that an item of one person is also among those of another. */
static void
add_exposure (TailorEntrant *entrant, const double *exposure, gsize n_persons, gsize n_items)
{
  g_autofree guint32 *order = g_new (guint32, n_items);
  double total = 0, shared = 0, n_unused = 0;

  tailor_order (exposure, n_items, order);
  for (gsize j = 0; j < n_items; j++)
    {
      tailor_moments_add (&entrant->exposure[j], exposure[order[n_items - 1 - j]]);
      total += exposure[j];
      shared += exposure[j] * (exposure[j] * n_persons - 1);
      n_unused += exposure[j] == 0;
    }
  tailor_moments_add (&entrant->overlap, tailor_ratio (shared, total * (n_persons - 1.0)));
  tailor_moments_add (&entrant->unused, n_unused / n_items);
}

static void
entrant_add (TailorEntrant *entrant, Trial *trial)
{
  const TailorAnswers *answers = trial->heat->cohort->answers;

  if (trial->error != NULL && entrant->failure == NULL)
    entrant->failure = g_strdup (trial->error->message);
  for (gsize k = 0; trial->regressions != NULL && k < 2; k++)
    tailor_regression_merge (&entrant->regressions[k], &trial->regressions[k]);
  if (trial->exposure == NULL)
    return;

  if (entrant->precalibration == NULL)
    entrant->precalibration = g_steal_pointer (&trial->precalibration);
  curve_add (&entrant->curve, trial->points);
  tailor_moments_add (&entrant->responses, trial->own.responses);
  tailor_moments_add (&entrant->validity, trial->own.validity);
  tailor_moments_add (&entrant->agreement, trial->agreement);
  tailor_moments_add (&entrant->baseline, trial->baseline);
  tailor_moments_add (&entrant->gain, trial->own.validity - trial->baseline);
  add_exposure (entrant, trial->exposure, answers->n_persons, answers->n_items);
  for (gsize length = 0; length <= answers->n_items; length++)
    entrant->length_counts[length] += trial->length_counts[length];
}

gboolean
tailor_contest_add (TailorContest *self,
                    const TailorHeat *heats,
                    gsize n_heats,
                    TailorCompareAims aims,
                    TailorContext *context,
                    GError **error)
{
  g_autoptr (GArray) trials = g_array_new (FALSE, FALSE, sizeof (Trial));
  Batch batch = { .aims = aims,
                  .context = context,
                  .in_turn = heats[0].cohort->answers->n_persons >= LARGE_COHORT };

  g_array_set_clear_func (trials, trial_clear);
  for (gsize m = 0; m < self->n_entrants; m++)
    for (gsize h = 0; h < n_heats && self->entrants[m].failure == NULL; h++)
      g_array_append_vals (trials,
                           &(Trial){ &heats[h], &self->entrants[m], &self->entrants[m].curve }, 1);
  for (gsize h = 0; h < n_heats && aims & TAILOR_COMPARE_VALIDITY; h++)
    g_array_append_vals (trials, &(Trial){ &heats[h], NULL, &self->fixed }, 1);

  batch.trials = (Trial *) trials->data;
  tailor_parallel_for (context, trials->len, batch.in_turn ? trials->len : 1, run_trials, &batch);
  if (!tailor_context_check (context, error))
    return FALSE;

  for (guint t = 0; t < trials->len; t++)
    if (batch.trials[t].entrant != NULL)
      entrant_add (batch.trials[t].entrant, &batch.trials[t]);
    else
      curve_add (&self->fixed, batch.trials[t].points);
  if (aims & TAILOR_COMPARE_VALIDITY)
    self->n_heats += n_heats;

  return TRUE;
}
