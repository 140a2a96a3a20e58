/* The method `bayes`: tailoring with no calibration sample. Each person is asked the item that
 * tells most about their score on the whole test, by what has been learned of the items from
 * everyone's answers so far. */

#include <glib/gi18n.h>

#include "irt/abilities/tailor-dimensions.h"
#include "tailoring/bayes/tailor-chooser.h"
#include "tailoring/bayes/tailor-errorless.h"
#include "tailoring/bayes/tailor-scorer.h"
#include "tailoring/bayes/tailor-ties.h"

#define BATCH TAILOR_BAYES_BATCH

/* Where the user sets no stop, a test has at most half the items, within these bounds. */
#define SHORTEST_CAP 10
#define LONGEST_CAP 30

/* Early answers teach much about the items, so early rounds are asked in batches, with a step of
 * learning after each. Later a step waits until the answers have grown by a factor, which keeps the
 * cost of all steps proportional to that of the last. */
typedef struct
{
  gsize batching; /* Round r has this many batches, divided by r, */
  gsize most_batches;
  double growth;
} Pace;

#define HUGE_COHORT 8000
static const Pace usual_pace = { 18, 3, 1.15 };
static const Pace huge_cohort_pace = { 4, 3, 1.25 };
#define BATCH_GROWTH 1.02 /* A step after nearly every batch. */
/* Further abilities take more steps to learn, and so do persons who come one by one. */
#define EAGER_GROWTH 1.05

/* The gains of a larger pool are kept on the heap. */
#define GAINS_ON_STACK 1024

/* Before the final scores, so many steps bring the items to rest, or twice as many with further
 * abilities, unless the answers have grown by less than this factor since they last did. */
#define CONVERGING_STEPS 2
#define CONVERGED_GROWTH 1.01
#define LEAST_STEPS 12

typedef struct
{
  TailorMethod parent;
  double confidence;

  TailorLearner *learner;
  TailorLearnedBank *bank;
  TailorChooser *chooser;
  TailorScorer *scorer;
  guint32 n_steps;
  double growth;       /* The factor by which the answers must grow before the next step. */
  guint64 n_learned;   /* The responses at the latest step, */
  guint64 n_converged; /* and when the items last came to rest. */

  gboolean has_rounds; /* Whether the driver plans its batches. */
  guint32 *batch;
} Bayes;

static TailorMethod *
bayes_create (const TailorSettings *settings, const TailorRunState *state)
{
  Bayes *self = g_new0 (Bayes, 1);

  self->confidence = tailor_settings_get_real (settings, "confidence");
  self->learner = tailor_learner_new (state, tailor_dimensions_read (settings));
  self->bank = tailor_learned_bank_new (self->learner, state);
  self->chooser = tailor_chooser_new (self->learner, self->bank, state);
  self->batch = g_new (guint32, state->max_persons);
  self->scorer = tailor_scorer_new (self->learner, self->bank, state);

  return &self->parent;
}

static void
bayes_destroy (TailorMethod *method)
{
  Bayes *self = (Bayes *) method;

  tailor_scorer_free (self->scorer);
  tailor_chooser_free (self->chooser);
  tailor_learned_bank_free (self->bank);
  tailor_learner_free (self->learner);
  g_free (self->batch);
  g_free (self);
}

static const Pace *
get_pace (const TailorRunState *state)
{
  return state->max_persons > HUGE_COHORT ? &huge_cohort_pace : &usual_pace;
}

/* Brings the scores up to date with the learner. */
static void
follow_learner (Bayes *self)
{
  tailor_learned_bank_follow (self->bank);
  tailor_scorer_outdate_all (self->scorer);
}

/* The same for the choice of items too, when the run goes on from what has been learned. */
static void
adopt_learning (Bayes *self)
{
  const TailorRunState *state = self->parent.state;

  self->n_learned = state->n_responses;
  follow_learner (self);
  tailor_chooser_plan (self->chooser, (double) state->n_responses / state->max_persons);
}

static void
bayes_start (TailorMethod *method)
{
  Bayes *self = (Bayes *) method;

  self->has_rounds = FALSE;
  self->n_steps = 0;
  self->n_converged = 0;
  self->growth = method->state->max_persons > HUGE_COHORT ? huge_cohort_pace.growth : EAGER_GROWTH;
  tailor_learner_reset (self->learner);
  tailor_chooser_reset (self->chooser);
  adopt_learning (self);
}

static void
bayes_add_persons (TailorMethod *method, gsize first, gsize end)
{
  Bayes *self = (Bayes *) method;

  tailor_learner_add_persons (self->learner, first, end);
  for (gsize i = first; i < end; i++)
    tailor_scorer_outdate (self->scorer, i);
}

/* Whether a test may end for what is known of the person. If not, no choice needs their score. */
static gboolean
may_stop_early (const TailorRunState *state)
{
  return !isnan (state->rules.precision) || state->rules.certainty < 1;
}

static gsize
bayes_select (TailorMethod *method, const guint32 *persons, gsize n, TailorResponse *questions)
{
  const Bayes *self = (Bayes *) method;
  const gboolean may_stop = may_stop_early (method->state);
  const gsize n_gains = 64 * method->state->stride;
  _Alignas(64) float on_stack[GAINS_ON_STACK];
  float *gains =
      n_gains <= GAINS_ON_STACK ? on_stack : g_aligned_alloc (n_gains, sizeof (float), 64);
  gsize n_questions = 0;

  for (gsize next = 0; next < n;)
    {
      guint32 batch[BATCH];
      TailorBayesPosterior posteriors[BATCH];
      gsize n_batch = 0;

      for (; next < n && n_batch < BATCH; next++)
        if (tailor_run_state_has_eligible (method->state, persons[next])
            && !(may_stop && tailor_scorer_has_stopped (self->scorer, persons[next])))
          batch[n_batch++] = persons[next];
      if (may_stop)
        tailor_scorer_score (self->scorer, batch, n_batch, posteriors);
      else
        tailor_learner_score (self->learner, batch, n_batch, TRUE, posteriors);

      for (gsize k = 0; k < n_batch; k++)
        if (!(may_stop && tailor_scorer_has_stopped (self->scorer, batch[k])))
          {
            const TailorCandidate candidate =
                tailor_scorer_describe (self->scorer, batch[k], &posteriors[k]);

            questions[n_questions++] =
                (TailorResponse){ batch[k], tailor_chooser_choose (self->chooser, batch[k],
                                                                   &candidate, gains) };
          }
    }
  if (gains != on_stack)
    g_aligned_free (gains);

  return n_questions;
}

static gboolean
bayes_weigh (TailorMethod *method, gsize person, float *gains)
{
  const Bayes *self = (Bayes *) method;
  TailorBayesPosterior posterior;
  TailorCandidate candidate;

  tailor_learner_score (self->learner, &(guint32){ person }, 1, !may_stop_early (method->state),
                        &posterior);
  candidate = tailor_scorer_describe (self->scorer, person, &posterior);
  tailor_chooser_weigh (self->chooser, person, &candidate, gains);

  return TRUE;
}

static void
bayes_record (TailorMethod *method, const TailorResponse *responses, gsize n)
{
  Bayes *self = (Bayes *) method;

  for (gsize k = 0; k < n; k++)
    {
      tailor_learner_record (self->learner, &responses[k]);
      tailor_scorer_outdate (self->scorer, responses[k].person);
    }
}

static void
bayes_learn (TailorMethod *method)
{
  Bayes *self = (Bayes *) method;

  if (method->state->n_responses <= self->n_learned * self->growth)
    return;

  tailor_learner_step (self->learner, TAILOR_STEP_TO_CHOOSE, FALSE);
  self->n_steps++;
  adopt_learning (self);
}

static gboolean
has_converged (const Bayes *self)
{
  return self->parent.state->n_responses <= self->n_converged * CONVERGED_GROWTH;
}

/* Brings the items to rest, and returns the steps that it took. The last reads everyone. Where
 * only scores are wanted, one step on the sample does as well. */
static guint32
converge (Bayes *self, gboolean scores_only)
{
  const guint n_abilities = tailor_learner_get_n_abilities (self->learner);
  const guint32 n_more = scores_only ? 1 : CONVERGING_STEPS * MIN (n_abilities, 2);
  const guint32 n_steps = MAX (self->n_steps + n_more, LEAST_STEPS) - self->n_steps;

  for (guint32 step = 1; step <= n_steps; step++)
    tailor_learner_step (self->learner, TAILOR_STEP_TO_SCORE, step == n_steps && !scores_only);

  return n_steps;
}

/* Every @step-th person from @first on, so that the order of a file does not matter. */
static TailorBatch
gather_batch (Bayes *self, gsize first, gsize step)
{
  gsize n = 0;

  for (gsize i = first; i < self->parent.state->n_persons; i += step)
    self->batch[n++] = i;

  return (TailorBatch){ self->batch, n };
}

static gboolean
bayes_plan_batch (TailorMethod *method, const TailorRoundProgress *round, TailorBatch *batch)
{
  Bayes *self = (Bayes *) method;
  const Pace *pace = get_pace (method->state);
  const gsize n_batches = CLAMP (pace->batching / (round->number + 1), 1, pace->most_batches);

  if (!self->has_rounds && method->state->n_responses == 0)
    tailor_learner_study_design (self->learner);
  self->has_rounds = TRUE;
  if (round->n_batches < n_batches)
    {
      const gboolean has_further = tailor_learner_get_n_abilities (self->learner) > 1;

      self->growth = n_batches > 1 ? BATCH_GROWTH : has_further ? EAGER_GROWTH : pace->growth;
      *batch = gather_batch (self, round->n_batches, n_batches);
      return TRUE;
    }

  /* Once everyone has stopped, the items come to rest, and everyone is judged once more by them. */
  if (round->n_responses == 0 && !has_converged (self))
    {
      self->n_steps += converge (self, FALSE);
      self->n_converged = method->state->n_responses;
      adopt_learning (self);
      self->growth = INFINITY;
      *batch = gather_batch (self, 0, 1);
      return TRUE;
    }

  return FALSE;
}

/* Brings everyone up to date, and returns what their scores imply. */
static TailorImplication
imply (Bayes *self)
{
  tailor_scorer_score_everyone (self->scorer, NULL);

  return tailor_scorer_imply (self->scorer,
                              tailor_learned_bank_find_limits (self->bank, self->confidence));
}

static guint64
bayes_count_filled (TailorMethod *method)
{
  const TailorImplication implication = imply ((Bayes *) method);

  return tailor_implication_find (&implication, NULL, method->state->context);
}

static void
bayes_observe (TailorMethod *method, TailorRoundScores *scores)
{
  Bayes *self = (Bayes *) method;
  const TailorRunState *state = method->state;
  const TailorImplication implication = imply (self);
  g_autoptr (GVariant) items = tailor_implication_save_items (&implication);

  memcpy (scores->person_scores, implication.thetas, state->n_persons * sizeof (float));
  for (gsize i = 0; i < state->n_persons && scores->person_errors != NULL; i++)
    scores->person_errors[i] = tailor_scorer_get_standing (self->scorer, i).error;
  for (gsize j = 0; j < state->n_items; j++)
    scores->item_scores[j] = tailor_learned_bank_place (self->bank, j);
  scores->method_state = tailor_implication_save (&implication, items);
}

static TailorStanding
bayes_observe_person (TailorMethod *method, gsize person)
{
  return tailor_scorer_get_standing (((Bayes *) method)->scorer, person);
}

/* Fills the implied answers and all that is about the items. */
static void
estimate_items (Bayes *self, TailorEstimates *estimates)
{
  const TailorRunState *state = self->parent.state;
  const TailorImplication implication = imply (self);

  estimates->n_filled =
      tailor_implication_find (&implication, estimates->relations, state->context);
  for (gsize j = 0; j < state->n_items; j++)
    estimates->item_scores[j] = tailor_learned_bank_place (self->bank, j);
  tailor_learned_bank_copy_to (self->bank, estimates->bank);
}

static void
bayes_estimate (TailorMethod *method, TailorEstimates *estimates)
{
  Bayes *self = (Bayes *) method;
  const gboolean is_provisional = !has_converged (self);

  if (is_provisional)
    {
      tailor_learner_save (self->learner);
      converge (self, estimates->scores_only);
      follow_learner (self);
    }

  tailor_scorer_score_everyone (self->scorer, estimates);
  tailor_tie_close_scores (method->state, estimates->person_scores);
  if (!estimates->scores_only)
    estimate_items (self, estimates);

  /* The run goes on as if nobody had looked. */
  if (is_provisional)
    {
      tailor_learner_restore (self->learner);
      follow_learner (self);
    }
}

static gsize
bayes_get_usual_length (gsize n_items)
{
  return CLAMP (n_items / 2, SHORTEST_CAP, LONGEST_CAP);
}

static double
bayes_estimate_seconds (const TailorSettings *settings, gsize n_persons, gsize n_items)
{
  return tailor_method_estimate_adaptive (settings, n_persons, n_items, 1);
}

static gsize
bayes_estimate_bytes (const TailorSettings *settings,
                      gsize n_persons,
                      gsize n_items,
                      guint n_threads)
{
  return tailor_learner_estimate_bytes (n_persons, n_items)
         + n_persons * (3 * sizeof (float) + 2 * sizeof (guint32));
}

static const TailorSettingSpec specs[] = {
  { "errorless", TAILOR_SETTING_FLAG, N_ ("Errorless answers"),
    N_ ("Trust every answer, imply by transitivity, and go on until every pair is settled"),
    "false", .when = "method=bayes" },
  { NULL },
};

static const TailorSettingGroup group = { N_ ("Bayesian"), specs };

extern const TailorMethodClass tailor_bayes_method;

static const TailorMethodClass *
bayes_get_variant (const TailorSettings *settings)
{
  return tailor_settings_get_flag (settings, "errorless") ? &tailor_errorless_method
                                                          : &tailor_bayes_method;
}

const TailorMethodClass tailor_bayes_method = {
  .name = "bayes",
  .style = { .label = N_ ("Bayesian"),
             .score_title = N_ ("Ability or difficulty"),
             .score_digits = 2,
             .series = 2 },
  .traits = TAILOR_METHOD_ADAPTS | TAILOR_METHOD_ESTIMATES_ABILITY | TAILOR_METHOD_LEARNS_BANK
            | TAILOR_METHOD_STOPS_AT_PRECISION | TAILOR_METHOD_PREDICTS_ANSWERS
            | TAILOR_METHOD_CAPS_EXPOSURE | TAILOR_METHOD_RUNS_COMPACT,
  .settings = &group,
  .get_variant = bayes_get_variant,
  .get_usual_length = bayes_get_usual_length,
  .estimate_seconds = bayes_estimate_seconds,
  .estimate_bytes = bayes_estimate_bytes,
  .create = bayes_create,
  .destroy = bayes_destroy,
  .start = bayes_start,
  .add_persons = bayes_add_persons,
  .select = bayes_select,
  .weigh = bayes_weigh,
  .record = bayes_record,
  .treats_persons_apart = TRUE,
  .learn = bayes_learn,
  .plan_batch = bayes_plan_batch,
  .count_filled = bayes_count_filled,
  .observe = bayes_observe,
  .observe_person = bayes_observe_person,
  .estimate = bayes_estimate,
  .check_state = tailor_implication_check_state,
  .relate = tailor_implication_relate,
};
