#include "tailoring/calibrated/tailor-calibrated-test.h"

#include "tailoring/tailor-score-error.h"

/* The time of a response, as a share of that under `bayes`. */
#define RESPONSE_COST 0.4

void
tailor_calibrated_test_init (TailorCalibratedTest *self,
                             const TailorSettings *settings,
                             const TailorRunState *state,
                             TailorAbilityEstimator estimator)
{
  const gsize n_persons = state->max_persons;

  *self = (TailorCalibratedTest){
    .estimator = estimator,
    .confidence = tailor_settings_get_real (settings, "confidence"),
    .prior = tailor_vector_new0 (float, TAILOR_QUADRATURE_ROW),
    .folds = g_new0 (guint8, n_persons),
    .posteriors = g_aligned_alloc (n_persons, sizeof (float) * TAILOR_QUADRATURE_ROW, 64),
    .ranges = g_new (TailorAbilityRange, n_persons),
    .thetas = g_new0 (float, n_persons),
    .sds = g_new0 (float, n_persons),
    .errors = g_new (float, n_persons),
    .doubts = g_new (float, n_persons),
    .bounded = g_new (guint8, n_persons),
  };
  tailor_fold_tables_init (&self->tables, state->n_items);
  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    self->prior[q] = exp (-tailor_quadrature_point (q) * tailor_quadrature_point (q) / 2);
}

void
tailor_calibrated_test_clear (TailorCalibratedTest *self)
{
  tailor_fold_tables_clear (&self->tables);
  g_aligned_free (self->prior);
  g_clear_pointer (&self->saved_items, g_variant_unref);
  g_free (self->folds);
  g_aligned_free (self->posteriors);
  g_free (self->ranges);
  g_free (self->thetas);
  g_free (self->sds);
  g_free (self->errors);
  g_free (self->doubts);
  g_free (self->bounded);
}

/* A calibration warns of its own time. */
double
tailor_calibrated_test_estimate_seconds (const TailorSettings *settings,
                                         gsize n_persons,
                                         gsize n_items)
{
  return tailor_method_estimate_adaptive (settings, n_persons, n_items, RESPONSE_COST);
}

gsize
tailor_calibrated_test_estimate_bytes (const TailorSettings *settings,
                                       gsize n_persons,
                                       gsize n_items,
                                       guint n_threads)
{
  const gsize per_person =
      (TAILOR_QUADRATURE_ROW + 5) * sizeof (float) + sizeof (TailorAbilityRange);

  return n_persons * per_person + tailor_fold_tables_estimate_bytes (n_items);
}

void
tailor_calibrated_test_start (TailorMethod *method)
{
  TailorCalibratedTest *self = (TailorCalibratedTest *) method;
  const TailorRunState *state = method->state;

  tailor_fold_tables_load (&self->tables, state->precalibration, self->confidence);
  self->implication = (TailorImplication){
    .seen = state->seen,
    .thetas = self->thetas,
    .sds = self->sds,
    .n_folds = state->precalibration->n_folds,
    .folds = state->precalibration->fold_of_person,
    .limits = self->tables.limits,
    .unlinked = &state->unlinked,
  };
  g_clear_pointer (&self->saved_items, g_variant_unref);
}

/* An errorless test begins with a range that reaches a unit past all the items. */
static TailorAbilityRange
get_widest_range (const TailorCalibratedTest *self)
{
  const TailorPrecalibration *precalibration = self->parent.state->precalibration;
  float low = precalibration->origin, high = precalibration->origin;

  for (gsize j = 0; self->tables.errorless && j < self->tables.n_items; j++)
    {
      low = fminf (low, self->tables.positions[j]);
      high = fmaxf (high, self->tables.positions[j]);
    }

  return (TailorAbilityRange){ low - precalibration->unit, high + precalibration->unit };
}

void
tailor_calibrated_test_add_persons (TailorMethod *method, gsize first, gsize end)
{
  TailorCalibratedTest *self = (TailorCalibratedTest *) method;
  const TailorPrecalibration *precalibration = method->state->precalibration;
  const TailorAbilityRange widest = get_widest_range (self);

  for (gsize i = first; i < end; i++)
    {
      self->folds[i] =
          precalibration->fold_of_person != NULL ? precalibration->fold_of_person[i] : 0;
      self->thetas[i] = precalibration->origin;
      self->sds[i] = self->errors[i] = precalibration->unit;
      self->doubts[i] = 0;
      self->bounded[i] = FALSE;
      if (self->tables.errorless)
        self->ranges[i] = widest;
    }
}

/* The person is taken to be uniform over their range. For what that implies, the range is narrowed
 * by a hair, so that items of just the same difficulty fall outside it. */
static void
narrow_range (TailorCalibratedTest *self, const TailorResponse *response)
{
  const gsize person = response->person;
  TailorAbilityRange *range = &self->ranges[person];
  const float b = self->tables.positions[response->item];
  const double hair = 1e-6 * (1 + fabsf (b));

  if (response->answer == TAILOR_RIGHT)
    range->low = fmaxf (range->low, b);
  else
    range->high = fminf (range->high, b);
  self->thetas[person] = (range->low + range->high) / 2;
  self->sds[person] = fmax ((range->high - range->low) / 2 - hair, 0) / sqrt (3);
  self->errors[person] = self->sds[person];
}

static TailorAbility
solve (const TailorCalibratedTest *self, gsize person)
{
  const TailorRunState *state = self->parent.state;
  const TailorPrecalibration *precalibration = state->precalibration;
  const TailorScorer scorer = {
    .estimator = self->estimator,
    .items = precalibration->banks[self->folds[person]]->items,
    .answers = state->seen,
    .origin = precalibration->origin,
    .unit = precalibration->unit,
  };

  return tailor_scorer_solve (&scorer, person, self->thetas[person]);
}

/* Replaces @person's posterior mean by the estimator's root. */
static void
apply_estimator (TailorCalibratedTest *self, gsize person)
{
  const TailorAbility ability = solve (self, person);

  self->bounded[person] = ability.bounded;
  self->errors[person] = ability.bounded ? NAN : ability.error;

  /* An estimate at a bound would choose a useless item, so the mean stands in until the end. */
  if (!ability.bounded)
    self->thetas[person] = ability.theta;
}

/* Widens the error of the person who gave @response for what the calibration left uncertain. */
static void
allow_for_calibration (TailorCalibratedTest *self, const TailorResponse *response)
{
  const TailorRunState *state = self->parent.state;
  const float origin = state->precalibration->origin, unit = state->precalibration->unit;
  const gsize person = response->person, fold = self->folds[person];

  self->doubts[person] += self->tables.doubts[fold * state->n_items + response->item];
  if (self->doubts[person] == 0)
    return;

  self->errors[person] =
      unit
      * tailor_score_error ((self->thetas[person] - origin) / unit, self->errors[person] / unit,
                            self->doubts[person] / state->n_asked[person],
                            self->tables.n_persons[fold]);
}

static void
update_posterior (TailorCalibratedTest *self,
                  TailorUpdateKernel *update,
                  const TailorResponse *response)
{
  const TailorRunState *state = self->parent.state;
  const gsize person = response->person;
  const float *chances = tailor_fold_tables_get_chances (
      &self->tables, self->folds[person], response->item, response->answer == TAILOR_RIGHT);
  float *posterior = self->posteriors + person * TAILOR_QUADRATURE_ROW;
  float mean, sd;

  update (state->n_asked[person] == 1 ? self->prior : posterior, chances, posterior, &mean, &sd);
  self->thetas[person] = state->precalibration->origin + state->precalibration->unit * mean;
  self->sds[person] = self->errors[person] = state->precalibration->unit * sd;
  if (self->estimator != TAILOR_ABILITY_EAP)
    apply_estimator (self, person);
  allow_for_calibration (self, response);
}

void
tailor_calibrated_test_record (TailorMethod *method, const TailorResponse *responses, gsize n)
{
  TailorCalibratedTest *self = (TailorCalibratedTest *) method;
  TailorUpdateKernel *update = TAILOR_KERNEL_SELECT (tailor_update_posterior, tailor_isa_get ());

  for (gsize k = 0; k < n; k++)
    if (self->tables.errorless)
      narrow_range (self, &responses[k]);
    else
      update_posterior (self, update, &responses[k]);
}

guint64
tailor_calibrated_test_count_filled (TailorMethod *method)
{
  const TailorCalibratedTest *self = (TailorCalibratedTest *) method;

  return tailor_implication_find (&self->implication, NULL, method->state->context);
}

/* An item without parameters stands in the middle while the run lasts. */
void
tailor_calibrated_test_observe (TailorMethod *method, TailorRoundScores *scores)
{
  TailorCalibratedTest *self = (TailorCalibratedTest *) method;
  const TailorRunState *state = method->state;
  const float *positions = self->tables.positions;

  memcpy (scores->person_scores, self->thetas, state->n_persons * sizeof (float));
  for (gsize j = 0; j < state->n_items; j++)
    scores->item_scores[j] = isnan (positions[j]) ? state->precalibration->origin : positions[j];

  if (self->saved_items == NULL)
    self->saved_items = tailor_implication_save_items (&self->implication);
  scores->method_state = tailor_implication_save (&self->implication, self->saved_items);
}

static gboolean
is_all_alike (const TailorAnswers *seen, gsize person)
{
  return (tailor_answers_count_right (seen, person) == 0)
         != (tailor_answers_count_wrong (seen, person) == 0);
}

/* Items may be left that the test cannot use, such as those without parameters. */
void
tailor_calibrated_test_estimate (TailorMethod *method, TailorEstimates *estimates)
{
  const TailorCalibratedTest *self = (TailorCalibratedTest *) method;
  const TailorRunState *state = method->state;

  for (gsize i = 0; i < state->n_persons; i++)
    {
      estimates->person_scores[i] = self->bounded[i] ? solve (self, i).theta : self->thetas[i];
      estimates->person_errors[i] = self->errors[i];
      estimates->stops[i] = TAILOR_STOP_NO_ITEMS;
      estimates->extreme[i] = self->bounded[i] || is_all_alike (state->seen, i);
    }
  for (gsize j = 0; j < state->n_items; j++)
    estimates->item_scores[j] = self->tables.positions[j];
  tailor_implication_find (&self->implication, estimates->relations, state->context);
}
