/* The method `bayes`: tailoring with no calibration sample. Each person is asked the item that
 * tells most about their rank, by what has been learned of the items from everyone's answers so
 * far. */

#include <glib/gi18n.h>

#include "tailoring/bayes/tailor-errorless.h"
#include "tailoring/bayes/tailor-learner.h"
#include "tailoring/calibrated/tailor-implication.h"
#include "tailoring/tailor-score-error.h"

#define PERSON_BLOCK 256

/* Where the user sets no stop, a test has at most half the items, within these bounds. */
#define SHORTEST_CAP 10
#define LONGEST_CAP 30

/* In a small cohort every answer teaches much about the items, so round r is asked in BATCHING / r
 * batches, with a step of learning after each. Otherwise a step waits until the answers have grown
 * by a factor, which keeps the cost of all steps proportional to that of the last. */
#define SMALL_COHORT 2000
#define BATCHING 28
#define MOST_BATCHES 6
#define SMALL_GROWTH 1.05
#define LARGE_GROWTH 1.15
/* Before the final scores, so many steps bring the items to rest, unless the answers have grown by
 * less than this factor since they last did. */
#define CONVERGING_STEPS 3
#define CONVERGED_GROWTH 1.01
#define LEAST_STEPS 12

/* See plan_exploration(). */
#define CAUTION 0.7
#define CURIOSITY 0.7
#define EXPLORATION 0.9
#define EXPLORING_ROUNDS 25
#define PERSONS_PER_ITEM 2
#define TIE_BREAK 0.01

/* In the joint order, items count as no flatter and no more guessable than this. */
#define FLATTEST 0.5
#define MOST_GUESSING 0.45
/* In the bank, a slope nearer to zero would give an absurd difficulty. */
#define LEAST_SLOPE 0.05

/* In place of the step at which a person was scored, once they have answered again. */
#define STALE G_MAXUINT32

typedef struct
{
  TailorMethod parent;
  double confidence;

  TailorLearner *learner;
  TailorBayesTables *tables;
  const TailorBayesItem *items;
  guint32 n_steps;
  float n_anchors;     /* The persons that the items and their scale rest on. */
  double growth;       /* The factor by which the answers must grow before the next step. */
  guint64 n_learned;   /* The responses at the latest step, */
  guint64 n_converged; /* and when the items last came to rest. */

  gboolean has_rounds; /* Whether the driver plans its batches. */
  gsize round;
  guint32 *batch;

  /* By person. */
  float *means; /* Of the posterior. */
  float *sds;
  guint32 *scored_at; /* n_steps when those two were found, or STALE. */

  TailorLimitWord *limits;
} Bayes;

static TailorMethod *
bayes_create (const TailorSettings *settings, const TailorRunState *state)
{
  Bayes *self = g_new0 (Bayes, 1);

  self->confidence = tailor_settings_get_real (settings, "confidence");
  self->learner = tailor_learner_new (state->max_persons, state->n_items);
  self->tables = tailor_learner_get_tables (self->learner);
  self->items = tailor_learner_get_items (self->learner);
  self->batch = g_new (guint32, state->max_persons);
  self->means = g_new0 (float, state->max_persons);
  self->sds = g_new0 (float, state->max_persons);
  self->scored_at = g_new (guint32, state->max_persons);
  self->limits = tailor_vector_new0 (TailorLimitWord, state->stride);

  return &self->parent;
}

static void
bayes_destroy (TailorMethod *method)
{
  Bayes *self = (Bayes *) method;

  tailor_learner_free (self->learner);
  g_free (self->batch);
  g_free (self->means);
  g_free (self->sds);
  g_free (self->scored_at);
  g_aligned_free (self->limits);
  g_free (self);
}

/* The factor by which the error in an item's logit divides the logit's square, on average over that
 * error (MacKay 1992b). */
static float
get_attenuation (const TailorBayesItem *item)
{
  return 1 + (float) (G_PI / 8) * item->logit_variance;
}

/* Learning about an item pays if many persons and rounds are left to profit. Then a doubtful item's
 * gain is raised, and varied at random by about the doubt in its slope (after Thompson 1933).
 * Otherwise it is lowered, so that a small cohort gathers on a few items and comes to know them. */
static void
plan_exploration (Bayes *self)
{
  const TailorRunState *state = self->parent.state;
  const double n_persons = state->max_persons;
  const double n_rounds = self->has_rounds ? self->round : state->n_responses / n_persons;
  const gsize length = state->rules.is_usual ? state->n_items : state->rules.max_length;
  const double crowding = n_persons / (n_persons + PERSONS_PER_ITEM * state->n_items);
  const double prospect = crowding * MAX (1 - n_rounds / MIN (length, EXPLORING_ROUNDS), 0);
  const float power = CURIOSITY * prospect - CAUTION * (1 - crowding);

  for (gsize j = 0; j < state->n_items; j++)
    {
      self->tables->appeal[j] = powf (get_attenuation (&self->items[j]), power);
      self->tables->spread[j] = TIE_BREAK + EXPLORATION * prospect * self->items[j].slope_doubt;
    }
}

static double
get_usual_growth (const TailorRunState *state)
{
  return state->max_persons <= SMALL_COHORT ? SMALL_GROWTH : LARGE_GROWTH;
}

static void
bayes_start (TailorMethod *method)
{
  Bayes *self = (Bayes *) method;
  const TailorRunState *state = method->state;
  TailorRandom random;

  self->has_rounds = FALSE;
  self->n_steps = 0;
  self->n_anchors = 1;
  self->growth = get_usual_growth (state);
  self->n_learned = self->n_converged = 0;
  tailor_learner_reset (self->learner);
  plan_exploration (self);

  tailor_random_init (&random, &state->seed, TAILOR_PURPOSE_SELECTION, 0);
  for (gsize k = 0; k < state->n_items + TAILOR_BAYES_NOISE; k++)
    self->tables->noise[k] = 2 * tailor_random_uniform (&random) - 1;
}

static void
bayes_add_persons (TailorMethod *method, gsize first, gsize end)
{
  Bayes *self = (Bayes *) method;

  for (gsize i = first; i < end; i++)
    self->scored_at[i] = STALE;
}

static void
score (const Bayes *self, gsize person, TailorBayesPosterior *posterior)
{
  tailor_learner_score (self->learner, self->parent.state->seen, person, posterior);
  self->means[person] = posterior->mean;
  self->sds[person] = sqrtf (posterior->variance);
  self->scored_at[person] = self->n_steps;
}

static double
get_error (const Bayes *self, gsize person)
{
  const float error = tailor_score_error (self->means[person], self->sds[person],
                                          tailor_item_doubt (self->n_anchors), self->n_anchors);

  return sqrt (error * error + tailor_learner_get_link_variance (self->learner, person));
}

/* Whether @person is known to stop. One who had stopped is scored again after every step, and is
 * asked more if the items turn out to have told less than it seemed. */
static gboolean
has_stopped (const Bayes *self, gsize person)
{
  const TailorRunState *state = self->parent.state;

  /* No error is below the posterior's deviation, which is at hand. */
  return self->scored_at[person] == self->n_steps
         && tailor_run_state_stops (state, person, self->sds[person])
         && tailor_run_state_stops (state, person, get_error (self, person));
}

static gsize
bayes_select (TailorMethod *method, const guint32 *persons, gsize n, TailorResponse *questions)
{
  const Bayes *self = (Bayes *) method;
  const TailorRunState *state = method->state;
  TailorBayesChooseKernel *choose = TAILOR_KERNEL_SELECT (tailor_bayes_choose, tailor_isa_get ());
  const gsize turn = self->has_rounds ? self->round : state->n_asked[persons[0]];
  TailorRandom random;
  gsize n_questions = 0;

  tailor_random_init (&random, &state->seed, TAILOR_PURPOSE_SELECTION,
                      1 + turn * state->max_persons + persons[0]);
  for (gsize k = 0; k < n; k++)
    {
      const guint32 person = persons[k];
      TailorBayesPosterior posterior;
      gsize item;

      if (!tailor_run_state_has_eligible (state, person) || has_stopped (self, person))
        continue;
      score (self, person, &posterior);
      if (has_stopped (self, person))
        continue;

      item = choose (self->tables, &posterior, tailor_run_state_get_eligible (state, person),
                     tailor_random_below (&random, TAILOR_BAYES_NOISE));
      questions[n_questions++] = (TailorResponse){ person, item };
    }

  return n_questions;
}

static void
bayes_record (TailorMethod *method, const TailorResponse *responses, gsize n)
{
  Bayes *self = (Bayes *) method;

  for (gsize k = 0; k < n; k++)
    self->scored_at[responses[k].person] = STALE;
}

static void
take_step (Bayes *self)
{
  const TailorRunState *state = self->parent.state;

  tailor_learner_step (self->learner, state->seen, state->context);
  self->n_steps++;
  self->n_anchors = MAX (tailor_learner_get_n_persons (self->learner), 1);
  self->n_learned = state->n_responses;
  if (!self->has_rounds)
    plan_exploration (self);
}

static void
bayes_learn (TailorMethod *method)
{
  Bayes *self = (Bayes *) method;

  if (method->state->n_responses > self->n_learned * self->growth)
    take_step (self);
}

/* Brings the items to rest. Returns FALSE if they were so already. */
static gboolean
converge (Bayes *self)
{
  const guint64 n_responses = self->parent.state->n_responses;

  if (n_responses <= self->n_converged * CONVERGED_GROWTH)
    return FALSE;

  for (guint step = 0; step < CONVERGING_STEPS || self->n_steps < LEAST_STEPS; step++)
    take_step (self);
  self->n_converged = n_responses;

  return TRUE;
}

/* Every @step-th person from @first on, so that the order of a file does not matter. */
static TailorBatch
gather_batch (Bayes *self, gsize first, gsize step)
{
  gsize n = 0;

  for (gsize i = first; i < self->parent.state->n_persons; i += step)
    self->batch[n++] = i;
  plan_exploration (self);

  return (TailorBatch){ self->batch, n };
}

static gboolean
bayes_plan_batch (TailorMethod *method, const TailorRoundProgress *round, TailorBatch *batch)
{
  Bayes *self = (Bayes *) method;
  const gboolean is_small = method->state->max_persons <= SMALL_COHORT;
  const gsize n_batches = is_small ? CLAMP (BATCHING / (round->number + 1), 1, MOST_BATCHES) : 1;

  if (!self->has_rounds && method->state->n_responses == 0)
    tailor_learner_study_design (self->learner, method->state);
  self->has_rounds = TRUE;
  self->round = round->number;
  if (round->n_batches < n_batches)
    {
      self->growth = n_batches > 1 ? 1 : get_usual_growth (method->state);
      *batch = gather_batch (self, round->n_batches, n_batches);
      return TRUE;
    }

  /* Once everyone has stopped, the items come to rest, and everyone is judged once more by them. */
  if (round->n_responses == 0 && converge (self))
    {
      self->growth = INFINITY;
      *batch = gather_batch (self, 0, 1);
      return TRUE;
    }

  return FALSE;
}

static void
score_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Bayes *self = user_data;
  TailorBayesPosterior posterior;

  for (gsize i = first; i < end; i++)
    if (self->scored_at[i] != self->n_steps)
      score (self, i, &posterior);
}

/* The item with its slope and intercept multiplied by @factor. */
static TailorItem
to_bank_item (const TailorBayesItem *item, double factor)
{
  const double slope =
      copysign (MAX (fabs (item->terms[TAILOR_SLOPE]), LEAST_SLOPE), item->terms[TAILOR_SLOPE]);

  if (!item->answered)
    return (TailorItem){ NAN, NAN, 0, 1 };

  return (TailorItem){ slope * factor, -item->terms[TAILOR_INTERCEPT] / slope,
                       item->terms[TAILOR_GUESS], 1 };
}

/* Brings the persons' scores up to date, and returns what they imply. A doubtful item implies as a
 * flatter one would. */
static TailorImplication
get_implication (Bayes *self)
{
  const TailorRunState *state = self->parent.state;

  tailor_parallel_for (state->context, state->n_persons, PERSON_BLOCK, score_block, self);
  for (gsize w = 0; w < state->stride; w++)
    {
      const gsize n = MIN (64, state->n_items - 64 * w);
      const TailorBayesItem *items = self->items + 64 * w;
      TailorItem flattened[64];

      for (gsize j = 0; j < n; j++)
        flattened[j] = to_bank_item (&items[j], 1 / sqrtf (get_attenuation (&items[j])));
      tailor_limits_fill (&self->limits[w], flattened, n, self->confidence);
    }

  return (TailorImplication){ .seen = state->seen,
                              .thetas = self->means,
                              .sds = self->sds,
                              .n_folds = 1,
                              .limits = self->limits,
                              .unlinked = &state->unlinked };
}

static guint64
bayes_count_filled (TailorMethod *method)
{
  const TailorImplication implication = get_implication ((Bayes *) method);

  return tailor_implication_find (&implication, NULL, method->state->context);
}

/* The ability at which the item is passed half the time. */
static double
place_item (const TailorBayesItem *item)
{
  const double logit = log (1 - 2 * MIN (item->terms[TAILOR_GUESS], MOST_GUESSING));

  return (logit - item->terms[TAILOR_INTERCEPT]) / MAX (item->terms[TAILOR_SLOPE], FLATTEST);
}

static void
bayes_observe (TailorMethod *method, TailorRoundScores *scores)
{
  Bayes *self = (Bayes *) method;
  const TailorImplication implication = get_implication (self);
  g_autoptr (GVariant) items = tailor_implication_save_items (&implication);

  memcpy (scores->person_scores, self->means, method->state->n_persons * sizeof (float));
  for (gsize j = 0; j < method->state->n_items; j++)
    scores->item_scores[j] = place_item (&self->items[j]);
  scores->method_state = tailor_implication_save (&implication, items);
}

static void
bayes_estimate (TailorMethod *method, TailorEstimates *estimates)
{
  Bayes *self = (Bayes *) method;
  const TailorRunState *state = method->state;
  TailorImplication implication;

  converge (self);
  implication = get_implication (self);
  tailor_implication_find (&implication, estimates->relations, state->context);
  for (gsize i = 0; i < state->n_persons; i++)
    {
      estimates->person_scores[i] = self->means[i];
      estimates->person_errors[i] = get_error (self, i);
    }
  for (gsize j = 0; j < state->n_items; j++)
    {
      estimates->item_scores[j] = place_item (&self->items[j]);
      estimates->bank->items[j] = to_bank_item (&self->items[j], 1);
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
         + 2 * n_persons * (sizeof (float) + sizeof (guint32));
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
            | TAILOR_METHOD_STOPS_AT_PRECISION | TAILOR_METHOD_PREDICTS_ANSWERS,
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
  .record = bayes_record,
  .treats_persons_apart = TRUE,
  .learn = bayes_learn,
  .plan_batch = bayes_plan_batch,
  .count_filled = bayes_count_filled,
  .observe = bayes_observe,
  .estimate = bayes_estimate,
  .check_state = tailor_implication_check_state,
  .relate = tailor_implication_relate,
};
