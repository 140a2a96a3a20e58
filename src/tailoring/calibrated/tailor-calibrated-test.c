#include "tailoring/calibrated/tailor-calibrated-test.h"

#include "irt/abilities/tailor-dimensions.h"
#include "tailoring/tailor-score-error.h"

/* The time of a response, as a share of that under `bayes`. */
#define RESPONSE_COST 0.4
#define PERSON_BLOCK 256
/* The misfit of TailorCandidate. It is greater for a bank of one ability that the answers were not
 * allowed to choose. Both are fitted to real tests. */
#define MISFIT 0.1f
#define UNCHECKED_MISFIT 0.2f

/* A belief over up to so many abilities is kept from one answer to the next. Larger ones would take
 * too much memory. */
#define MOST_ABILITIES_KEPT 16

/* Room for a belief over any number of abilities. */
typedef struct
{
  float mean[TAILOR_MAX_ABILITIES];
  float covariance[TAILOR_MAX_ABILITIES * TAILOR_MAX_ABILITIES];
} BeliefRoom;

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
    .prior = tailor_vector_new0 (float, TAILOR_QUADRATURE_ROW),
    .folds = g_new0 (guint8, n_persons),
    .posteriors = g_aligned_alloc (n_persons, sizeof (float) * TAILOR_QUADRATURE_ROW, 64),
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
  g_free (self->sites);
  g_free (self->beliefs);
  g_free (self->n_counted);
  g_free (self->ranges);
  g_free (self->points);
  g_free (self->means);
  g_free (self->thetas);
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
      (TAILOR_QUADRATURE_ROW + 9) * sizeof (float) + sizeof (TailorAbilityRange);

  return n_persons * per_person + tailor_fold_tables_estimate_bytes (n_items);
}

/* The memory of answers that are never given is never touched. */
static void
make_room_for_beliefs (TailorCalibratedTest *self)
{
  const TailorRunState *state = self->parent.state;

  for (gsize fold = 0; fold < state->precalibration->n_folds; fold++)
    {
      const gsize n = self->tables.folds[fold].n_abilities;

      if (n > 1 && self->sites == NULL)
        self->sites = g_new (TailorSite, state->n_items * state->max_persons);
      if (n > 1 && n <= MOST_ABILITIES_KEPT && n + n * n > self->belief_size)
        {
          self->belief_size = n + n * n;
          g_free (self->beliefs);
          self->beliefs = g_new (float, self->belief_size * state->max_persons);
        }
    }
}

void
tailor_calibrated_test_start (TailorMethod *method)
{
  TailorCalibratedTest *self = (TailorCalibratedTest *) method;
  const TailorRunState *state = method->state;

  tailor_fold_tables_load (&self->tables, state->precalibration, &state->rules, self->max_abilities,
                           self->confidence);
  make_room_for_beliefs (self);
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
      self->n_counted[i] = self->points[i] = 0;
      self->bounded[i] = FALSE;
      if (self->tables.errorless)
        self->ranges[i] = widest;
    }
}

static void
narrow_range (TailorCalibratedTest *self, const TailorResponse *response)
{
  const gsize person = response->person;
  const TailorStanding standing =
      tailor_ability_range_narrow (&self->ranges[person], self->tables.positions[response->item],
                                   response->answer == TAILOR_RIGHT);

  self->thetas[person] = standing.score;
  self->sds[person] = self->errors[person] = standing.error;
}

static TailorAbility
solve (const TailorCalibratedTest *self, gsize person)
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
  const gsize person = response->person;
  const TailorFold *fold = tailor_calibrated_test_get_fold (self, person);

  self->doubts[person] += fold->doubts[response->item];
  if (self->doubts[person] == 0)
    return;

  self->errors[person] =
      unit
      * tailor_score_error ((self->thetas[person] - origin) / unit, self->errors[person] / unit,
                            self->doubts[person] / self->n_counted[person], fold->n_persons);
}

/* A logistic item sees only whether the answer has full points. */
static guint
get_category (const TailorFold *fold, const TailorResponse *response)
{
  const guint n_thresholds =
      fold->has_thresholds ? fold->bank->items[response->item].n_thresholds : 0;

  return n_thresholds > 0 ? MIN (response->points, n_thresholds) : response->answer == TAILOR_RIGHT;
}

static TailorStanding
update_posterior (TailorCalibratedTest *self,
                  const TailorResponse *response,
                  TailorUpdateKernel *update)
{
  const gsize person = response->person;
  const TailorFold *fold = tailor_calibrated_test_get_fold (self, person);
  float *posterior = self->posteriors + person * TAILOR_QUADRATURE_ROW;
  TailorStanding standing;

  update (self->n_counted[person] == 1 ? self->prior : posterior,
          tailor_fold_get_chances (fold, response->item, get_category (fold, response)), posterior,
          &standing.score, &standing.error);

  return standing;
}

static TailorSites
get_sites (const TailorCalibratedTest *self, gsize person)
{
  const TailorRunState *state = self->parent.state;

  return (TailorSites){
    .items = tailor_calibrated_test_get_fold (self, person)->bank->items,
    .origin = state->precalibration->origin,
    .unit = state->precalibration->unit,
    .sites = self->sites + person,
    .n_sites = self->n_counted[person],
    .stride = state->max_persons,
  };
}

/* Returns @person's belief. Unless it is kept, it is put together from the sites, in @room. */
static TailorBelief
get_belief (const TailorCalibratedTest *self, gsize person, BeliefRoom *room)
{
  const gsize n = tailor_calibrated_test_get_fold (self, person)->n_abilities;
  const TailorSites sites = get_sites (self, person);
  TailorBelief belief = { n, room->mean, room->covariance };

  if (n <= MOST_ABILITIES_KEPT && sites.n_sites > 0)
    {
      float *kept = self->beliefs + person * self->belief_size;

      return (TailorBelief){ n, kept, kept + n };
    }

  TAILOR_KERNEL_SELECT (tailor_infer_belief, tailor_isa_get ()) (&sites, &belief);

  return belief;
}

/* The first sites were fitted to a vague belief, so all are fitted anew as the answers grow by
 * about a quarter: after 2 to 8 of them, then after 10, 12, 14, 16, 20, 24, and so on. */
static gboolean
is_time_to_refit (gsize n_answers)
{
  return n_answers < 8 || n_answers % (1u << (g_bit_storage (n_answers) - 3)) == 0;
}

G_GNUC_NO_INLINE static TailorStanding
update_belief (TailorCalibratedTest *self, const TailorResponse *response)
{
  const gsize person = response->person, n = self->n_counted[person];
  const TailorFold *fold = tailor_calibrated_test_get_fold (self, person);
  const TailorSites sites = get_sites (self, person);
  TailorFitSitesKernel *fit_sites = TAILOR_KERNEL_SELECT (tailor_fit_sites, tailor_isa_get ());
  TailorBelief belief;
  BeliefRoom room;

  self->sites[(n - 1) * self->parent.state->max_persons + person] =
      (TailorSite){ response->item, get_category (fold, response) };
  belief = get_belief (self, person, &room);
  if (n == 1)
    tailor_belief_reset (&belief);
  fit_sites (&sites, is_time_to_refit (n) ? n : 1, &belief);

  return tailor_whole_score_find_standing (fold->whole, &belief);
}

/* Adds to Wald's ratio the answer's chance just above the cut, against that just below. */
G_GNUC_NO_INLINE static void
update_log_ratio (TailorCalibratedTest *self, const TailorResponse *response)
{
  const TailorRunState *state = self->parent.state;
  const TailorFold *fold = tailor_calibrated_test_get_fold (self, response->person);
  const double cut = tailor_whole_score_get_cut_standing (fold->whole);
  TailorCategory categories[TAILOR_MAX_CATEGORIES];

  for (int side = -1; side <= 1; side += 2)
    {
      const double z = cut + side * state->rules.indifference;

      tailor_item_evaluate (&fold->bank->items[response->item],
                            state->precalibration->origin + state->precalibration->unit * z,
                            categories);
      self->log_ratios[response->person] +=
          side * log (categories[get_category (fold, response)].chance);
    }
}

/* With several abilities, the ratio follows from the belief. */
static gboolean
keeps_log_ratio (const TailorCalibratedTest *self, const TailorFold *fold)
{
  const TailorStopRules *rules = &self->parent.state->rules;

  return rules->decision_rule == TAILOR_DECIDE_BY_SPRT && !isnan (rules->cut)
         && fold->n_abilities == 1;
}

static void
update_score (TailorCalibratedTest *self,
              const TailorResponse *response,
              TailorUpdateKernel *update)
{
  const TailorPrecalibration *precalibration = self->parent.state->precalibration;
  const gsize person = response->person;
  const TailorFold *fold = tailor_calibrated_test_get_fold (self, person);
  TailorStanding standing;

  self->n_counted[person]++;
  standing = fold->n_abilities > 1 ? update_belief (self, response)
                                   : update_posterior (self, response, update);
  self->means[person] = standing.score;
  self->thetas[person] = precalibration->origin + precalibration->unit * standing.score;
  self->sds[person] = self->errors[person] = precalibration->unit * standing.error;
  if (self->estimator != TAILOR_ABILITY_EAP)
    apply_estimator (self, person);
  allow_for_calibration (self, response);
  if (keeps_log_ratio (self, fold))
    update_log_ratio (self, response);
}

/* A blueprint may ask for an item without parameters. The answer to it earns points, and no more.
 */
void
tailor_calibrated_test_record (TailorMethod *method, const TailorResponse *responses, gsize n)
{
  TailorCalibratedTest *self = (TailorCalibratedTest *) method;
  TailorUpdateKernel *update = TAILOR_KERNEL_SELECT (tailor_update_posterior, tailor_isa_get ());

  for (const TailorResponse *response = responses; response < responses + n; response++)
    {
      const TailorFold *fold = tailor_calibrated_test_get_fold (self, response->person);

      self->points[response->person] += method->state->seen->full_points != NULL
                                            ? response->points
                                            : response->answer == TAILOR_RIGHT;
      if (!tailor_bits_get (fold->usable, response->item))
        continue;
      if (self->tables.errorless)
        narrow_range (self, response);
      else
        update_score (self, response, update);
    }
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

TailorForecast
tailor_calibrated_test_forecast (const TailorCalibratedTest *self, gsize person, float *gains)
{
  const TailorRunState *state = self->parent.state;
  const TailorFold *fold = tailor_calibrated_test_get_fold (self, person);
  const float sd = self->sds[person] / state->precalibration->unit;
  guint64 remaining[TAILOR_MAX_ITEMS / 64 + 1];
  BeliefRoom room;
  TailorCandidate candidate = {
    .belief = { 1, room.mean, room.covariance },
    .remaining = remaining,
    .points = self->points[person],
    .doubt = self->doubts[person] / MAX (self->n_counted[person], 1),
    .misfit = get_misfit (self, fold),
  };
  TailorForecast forecast;

  for (gsize w = 0; w < state->stride; w++)
    remaining[w] = ~(tailor_answers_right_row (state->seen, person)[w]
                     | tailor_answers_wrong_row (state->seen, person)[w]);
  if (self->tables.errorless)
    return tailor_ability_range_forecast (self->ranges[person], self->tables.positions,
                                          state->n_items, &candidate, state->rules.cut);

  room.mean[0] = self->means[person];
  room.covariance[0] = sd * sd;
  if (fold->n_abilities > 1)
    candidate.belief = get_belief (self, person, &room);
  forecast = tailor_whole_score_forecast (fold->whole, &candidate, gains);
  if (keeps_log_ratio (self, fold) && isfinite (forecast.pass_log_odds))
    forecast.pass_log_odds = self->log_ratios[person];

  return forecast;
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
  if (scores->person_errors != NULL)
    memcpy (scores->person_errors, self->errors, state->n_persons * sizeof (float));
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

  return (TailorStanding){ self->thetas[person], self->errors[person] };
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
estimate_persons (gsize first, gsize end, guint worker, gpointer user_data)
{
  const TailorCalibratedTest *self = ((Estimation *) user_data)->test;
  TailorEstimates *estimates = ((Estimation *) user_data)->estimates;

  for (gsize i = first; i < end; i++)
    {
      const TailorForecast forecast = tailor_calibrated_test_forecast (self, i, NULL);
      const gboolean is_decided =
          tailor_run_state_stops_with (self->parent.state, i, NAN, forecast.pass_log_odds)
          && !tailor_run_state_stops (self->parent.state, i, NAN);

      estimates->person_scores[i] = self->bounded[i] ? solve (self, i).theta : self->thetas[i];
      estimates->person_errors[i] = self->errors[i];
      estimates->whole_scores[i] = forecast.points;
      estimates->whole_errors[i] = forecast.error;
      estimates->pass_chances[i] = forecast.pass_chance;
      estimates->stops[i] = is_decided ? TAILOR_STOP_DECIDED : TAILOR_STOP_NO_ITEMS;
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
  for (gsize j = 0; j < state->n_items; j++)
    estimates->item_scores[j] = self->tables.positions[j];
  tailor_implication_find (&self->implication, estimates->relations, state->context);
}
