#include "tailoring/calibrated/tailor-calibrated-test.h"

#include "irt/abilities/tailor-dimensions.h"

/* The time of a response, as a share of that under `bayes`. */
#define RESPONSE_COST 0.3
#define PERSON_BLOCK 256
/* The misfit of TailorCandidate. It is greater for a bank of one ability that the answers were not
 * allowed to choose. Both are fitted to real tests. */
#define MISFIT 0.1f
#define UNCHECKED_MISFIT 0.2f

gsize
tailor_calibrated_test_read_dimensions (const TailorSettings *settings,
                                        TailorAbilityEstimator estimator)
{
  return estimator == TAILOR_ABILITY_EAP ? tailor_dimensions_read (settings) : 1;
}

void
tailor_calibrated_test_init (TailorCalibratedTest *self,
                             const TailorSettings *settings,
                             const TailorRunState *state,
                             TailorAbilityEstimator estimator)
{
  const gsize n_persons = state->max_persons;
  const gsize dimensions = tailor_calibrated_test_read_dimensions (settings, estimator);

  *self = (TailorCalibratedTest){
    .estimator = estimator,
    .max_abilities = dimensions == TAILOR_DIMENSIONS_AUTO ? TAILOR_MAX_ABILITIES : dimensions,
    .confidence = tailor_settings_get_real (settings, "confidence"),
    .folds = g_new0 (guint8, n_persons),
    .posteriors = g_aligned_alloc (n_persons, sizeof (float) * TAILOR_QUADRATURE_ROW, 64),
    .nodes = g_new (guint16, n_persons),
    .masses = g_new (float, n_persons),
    .n_counted = g_new (guint16, n_persons),
    .ranges = g_new (TailorAbilityRange, n_persons),
    .points = g_new (guint32, n_persons),
    .means = g_new (float, n_persons),
    .thetas = g_new0 (float, n_persons),
    .sds = g_new0 (float, n_persons),
    .errors = g_new (float, n_persons),
    .doubts = g_new (float, n_persons),
    .log_ratios = g_new (float, n_persons),
    .bounded = g_new (guint8, n_persons),
  };
  tailor_fold_tables_init (&self->tables, state->n_items);
}

void
tailor_calibrated_test_clear (TailorCalibratedTest *self)
{
  tailor_fold_tables_clear (&self->tables);
  for (gsize fold = 0; fold < TAILOR_MAX_FOLDS; fold++)
    tailor_answer_tree_clear (&self->trees[fold]);
  g_clear_pointer (&self->saved_items, g_variant_unref);
  g_free (self->folds);
  g_aligned_free (self->posteriors);
  g_free (self->nodes);
  g_free (self->masses);
  tailor_beliefs_clear (&self->beliefs);
  g_free (self->n_counted);
  g_free (self->ranges);
  g_free (self->points);
  g_free (self->means);
  g_free (self->thetas);
  g_free (self->matched);
  g_free (self->sds);
  g_free (self->errors);
  g_free (self->doubts);
  g_free (self->log_ratios);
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
      (TAILOR_QUADRATURE_ROW + 11) * sizeof (float) + sizeof (TailorAbilityRange);

  return n_persons * per_person + tailor_fold_tables_estimate_bytes (n_items);
}

static void
make_room_for_beliefs (TailorCalibratedTest *self)
{
  const TailorRunState *state = self->parent.state;

  for (gsize fold = 0; fold < state->precalibration->n_folds; fold++)
    if (self->tables.folds[fold].n_abilities > 1)
      tailor_beliefs_reserve (&self->beliefs, state->max_persons,
                              self->tables.folds[fold].n_abilities);
  if (self->beliefs.n_persons > 0 && self->matched == NULL)
    self->matched = g_new0 (float, state->max_persons);
}

void
tailor_calibrated_test_start (TailorCalibratedTest *self)
{
  const TailorRunState *state = self->parent.state;

  tailor_fold_tables_load (&self->tables, state->precalibration, &state->rules, self->max_abilities,
                           self->confidence);
  make_room_for_beliefs (self);
  self->implication = (TailorImplication){
    .seen = state->seen,
    .thetas = self->matched != NULL && !self->tables.errorless ? self->matched : self->thetas,
    .sds = self->sds,
    .n_folds = state->precalibration->n_folds,
    .folds = state->precalibration->fold_of_person,
    .limits = self->tables.limits,
    .unlinked = &state->unlinked,
  };
  g_clear_pointer (&self->saved_items, g_variant_unref);
}

/* In compact answers, few persons were offered the same items. */
void
tailor_calibrated_test_grow_trees (TailorCalibratedTest *self, TailorNextItemFunc *next_item)
{
  const TailorRunState *state = self->parent.state;
  const gsize n_folds = state->precalibration->n_folds;
  const gsize max_depth =
      next_item != NULL && state->seen->shape == NULL ? state->rules.max_length : 0;

  for (gsize fold = 0; fold < n_folds; fold++)
    tailor_answer_tree_grow (&self->trees[fold], &self->tables, fold, state->max_persons / n_folds,
                             max_depth, next_item, self);
}

void
tailor_calibrated_test_add_persons (TailorMethod *method, gsize first, gsize end)
{
  TailorCalibratedTest *self = (TailorCalibratedTest *) method;
  const TailorPrecalibration *precalibration = method->state->precalibration;
  const TailorAbilityRange widest =
      self->tables.errorless ? tailor_ability_range_get_widest (
          precalibration, self->tables.positions, self->tables.n_items)
                             : (TailorAbilityRange){ 0 };

  for (gsize i = first; i < end; i++)
    {
      self->folds[i] =
          precalibration->fold_of_person != NULL ? precalibration->fold_of_person[i] : 0;
      self->thetas[i] = precalibration->origin;
      self->sds[i] = self->errors[i] = precalibration->unit;
      self->means[i] = self->doubts[i] = self->log_ratios[i] = 0;
      self->nodes[i] = TAILOR_ROOT;
      self->n_counted[i] = self->points[i] = 0;
      self->bounded[i] = FALSE;
      if (self->matched != NULL)
        self->matched[i] = precalibration->origin;
      if (self->tables.errorless)
        self->ranges[i] = widest;
    }
}

TailorAbility
tailor_calibrated_test_solve (const TailorCalibratedTest *self, gsize person)
{
  const TailorRunState *state = self->parent.state;
  const TailorPrecalibration *precalibration = state->precalibration;
  const TailorScorer scorer = {
    .estimator = self->estimator,
    .items = tailor_calibrated_test_get_fold (self, person)->reduced->items,
    .answers = state->seen,
    .origin = precalibration->origin,
    .unit = precalibration->unit,
  };

  return tailor_scorer_solve (&scorer, person, self->thetas[person]);
}

static float
get_misfit (const TailorCalibratedTest *self, const TailorFold *fold)
{
  const TailorPrecalibration *precalibration = self->parent.state->precalibration;
  const gboolean is_given = precalibration->source == TAILOR_PRECALIBRATED_FROM_BANK;

  if (fold->n_abilities == 1 && (is_given || self->max_abilities == 1))
    return UNCHECKED_MISFIT;

  return precalibration->source == TAILOR_PRECALIBRATED_FROM_TRUTH ? 0 : MISFIT;
}

/* The belief borrows from @room. */
static TailorCandidate
describe (const TailorCalibratedTest *self,
          gsize person,
          const guint64 *eligible,
          TailorBeliefRoom *room)
{
  const TailorRunState *state = self->parent.state;
  const TailorFold *fold = tailor_calibrated_test_get_fold (self, person);
  const float sd = self->sds[person] / state->precalibration->unit;

  room->values[0] = self->means[person];
  room->values[1] = sd * sd;

  return (TailorCandidate){
    .belief = fold->n_abilities > 1
                  ? tailor_beliefs_get (&self->beliefs, fold, person, self->n_counted[person], room)
                  : (TailorBelief){ 1, &room->values[0], &room->values[1] },
    .answered = tailor_answers_get_row (state->seen, person),
    .eligible = eligible,
    .points = self->points[person],
    .doubt = self->doubts[person] / MAX (self->n_counted[person], 1),
    .misfit = get_misfit (self, fold),
  };
}

TailorForecast
tailor_calibrated_test_forecast (const TailorCalibratedTest *self,
                                 gsize person,
                                 const guint64 *eligible,
                                 float *gains)
{
  const TailorRunState *state = self->parent.state;
  const TailorFold *fold = tailor_calibrated_test_get_fold (self, person);
  TailorBeliefRoom room;
  const TailorCandidate candidate = describe (self, person, eligible, &room);
  TailorForecast forecast;

  if (self->tables.errorless)
    return tailor_ability_range_forecast (self->ranges[person], self->tables.positions,
                                          state->n_items, &candidate, state->rules.cut);

  /* With several abilities, Wald's ratio follows from the belief. */
  forecast = tailor_whole_score_forecast (fold->whole, &candidate, gains);
  if (tailor_calibrated_test_uses_sprt (self) && fold->n_abilities == 1
      && isfinite (forecast.pass_log_odds))
    forecast.pass_log_odds = self->log_ratios[person];

  return forecast;
}

void
tailor_calibrated_test_weigh (const TailorCalibratedTest *self,
                              gsize person,
                              const guint64 *eligible,
                              float *gains)
{
  TailorBeliefRoom room;
  const TailorCandidate candidate = describe (self, person, eligible, &room);

  tailor_whole_score_weigh (tailor_calibrated_test_get_fold (self, person)->whole, &candidate,
                            gains);
}

static float
find_matched (const TailorCalibratedTest *self, gsize person)
{
  const TailorPrecalibration *precalibration = self->parent.state->precalibration;
  const TailorFold *fold = tailor_calibrated_test_get_fold (self, person);
  TailorBeliefRoom room;
  TailorBelief belief;

  if (fold->n_abilities == 1)
    return self->thetas[person];

  belief = tailor_beliefs_get (&self->beliefs, fold, person, self->n_counted[person], &room);

  return precalibration->origin
         + precalibration->unit * tailor_whole_score_match_standing (fold->whole, &belief).score;
}

/* The score that is reported. */
static float
get_score (const TailorCalibratedTest *self, gsize person)
{
  if (self->matched != NULL && isnan (self->matched[person]))
    self->matched[person] = find_matched (self, person);

  return self->implication.thetas[person];
}

static void
match_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  for (gsize i = first; i < end; i++)
    get_score (user_data, i);
}

/* Returns: (transfer none): the implication, with everyone's reported score. */
static const TailorImplication *
score_everyone (TailorCalibratedTest *self)
{
  const TailorRunState *state = self->parent.state;

  if (self->matched != NULL)
    tailor_parallel_for (state->context, state->n_persons, PERSON_BLOCK, match_block, self);

  return &self->implication;
}

guint64
tailor_calibrated_test_count_filled (TailorMethod *method)
{
  return tailor_implication_find (score_everyone ((TailorCalibratedTest *) method), NULL,
                                  method->state->context);
}

/* An item without parameters stands in the middle while the run lasts. */
void
tailor_calibrated_test_observe (TailorMethod *method, TailorRoundScores *scores)
{
  TailorCalibratedTest *self = (TailorCalibratedTest *) method;
  const TailorRunState *state = method->state;
  const float *positions = self->tables.positions;

  memcpy (scores->person_scores, score_everyone (self)->thetas, state->n_persons * sizeof (float));
  for (gsize i = 0; scores->person_errors != NULL && i < state->n_persons; i++)
    scores->person_errors[i] = tailor_calibrated_test_get_error (self, i);
  for (gsize j = 0; j < state->n_items; j++)
    scores->item_scores[j] = isnan (positions[j]) ? state->precalibration->origin : positions[j];

  if (self->saved_items == NULL)
    self->saved_items = tailor_implication_save_items (&self->implication);
  scores->method_state = tailor_implication_save (&self->implication, self->saved_items);
}

TailorStanding
tailor_calibrated_test_observe_person (TailorMethod *method, gsize person)
{
  const TailorCalibratedTest *self = (TailorCalibratedTest *) method;

  return (TailorStanding){ get_score (self, person),
                           tailor_calibrated_test_get_error (self, person) };
}

/* Whether @person earned every point that they could, or none. */
static gboolean
is_all_alike (const TailorCalibratedTest *self, gsize person)
{
  const TailorRunState *state = self->parent.state;

  return state->n_asked[person] > 0
         && (self->points[person] == 0 || tailor_answers_count_wrong (state->seen, person) == 0);
}

typedef struct
{
  const TailorCalibratedTest *test;
  TailorEstimates *estimates;
} Estimation;

/* Items may be left that the test cannot use, such as those without parameters. */
static void
estimate_whole_score (const TailorCalibratedTest *self, gsize person, TailorEstimates *estimates)
{
  const TailorRunState *state = self->parent.state;
  const TailorForecast forecast = tailor_calibrated_test_forecast (self, person, NULL, NULL);
  const gboolean is_decided =
      tailor_run_state_stops_with (state, person, NAN, forecast.pass_log_odds)
      && !tailor_run_state_stops (state, person, NAN);

  estimates->whole_scores[person] = forecast.points;
  estimates->whole_errors[person] = forecast.error;
  estimates->pass_chances[person] = forecast.pass_chance;
  estimates->stops[person] = is_decided ? TAILOR_STOP_DECIDED : TAILOR_STOP_NO_ITEMS;
}

static void
estimate_persons (gsize first, gsize end, guint worker, gpointer user_data)
{
  const TailorCalibratedTest *self = ((Estimation *) user_data)->test;
  TailorEstimates *estimates = ((Estimation *) user_data)->estimates;

  for (gsize i = first; i < end; i++)
    {
      const float score = get_score (self, i);

      estimates->person_scores[i] =
          self->bounded[i] ? tailor_calibrated_test_solve (self, i).theta : score;
      estimates->person_errors[i] = tailor_calibrated_test_get_error (self, i);
      if (estimates->scores_only)
        continue;
      estimate_whole_score (self, i, estimates);
      estimates->extreme[i] = self->bounded[i] || is_all_alike (self, i);
    }
}

void
tailor_calibrated_test_estimate (TailorMethod *method, TailorEstimates *estimates)
{
  const TailorCalibratedTest *self = (TailorCalibratedTest *) method;
  const TailorRunState *state = method->state;

  tailor_parallel_for (state->context, state->n_persons, PERSON_BLOCK, estimate_persons,
                       &(Estimation){ self, estimates });
  if (estimates->scores_only)
    return;

  for (gsize j = 0; j < state->n_items; j++)
    estimates->item_scores[j] = self->tables.positions[j];
  estimates->n_filled =
      tailor_implication_find (&self->implication, estimates->relations, state->context);
}
