/* Each person is asked the item that tells most about their rank, by what has been learned of the
 * items from everyone's answers so far. */

#include <stdatomic.h>
#include <string.h>

#include <glib/gi18n.h>

#include "tailoring/bayes/tailor-errorless.h"
#include "tailoring/bayes/tailor-learner.h"
#include "tailoring/calibrated/tailor-implication.h"

#define PERSON_BLOCK 256

/* The stopping rule when neither a length nor a precision is given: this standard error, or half
 * the items, within these bounds. */
#define USUAL_PRECISION 0.3
#define SHORTEST_CAP 10
#define LONGEST_CAP 30
/* No test stops for its precision sooner. */
#define LEAST_LENGTH 5

/* In a small cohort every answer teaches much about the items, so round r is asked in BATCHING / r
 * batches, with a step of learning after each. With one batch, a step waits until the answers have
 * grown by a factor, which keeps the cost of all steps proportional to that of the last. */
#define SMALL_COHORT 2000
#define BATCHING 28
#define MOST_BATCHES 6
#define SMALL_GROWTH 1.05
#define LARGE_GROWTH 1.15
/* Once nobody is to be asked, so many steps settle the items, unless the answers have grown by less
 * than this factor since they last did. */
#define SETTLING_STEPS 3
#define SETTLED_GROWTH 1.01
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

typedef struct
{
  TailorMethod parent;
  const TailorSitting *sitting;
  double confidence;
  float precision; /* Negative for a fixed length. */
  gsize most_length;

  TailorLearner *learner;
  TailorBayesTables *tables;
  const TailorBayesItem *items;
  gsize round;
  guint32 n_steps;
  guint64 n_responses;
  guint64 n_learned; /* n_responses at the latest step of learning, */
  guint64 n_settled; /* and when the items were last settled. */

  /* By person. */
  float *means;
  float *sds;
  guint32 *scored_at; /* n_steps when those two were found, or STALE. */
  guint8 *folds;      /* All zero: there is one bank for everyone. */
  TailorLimitWord *limits;
} Noisy;

#define STALE G_MAXUINT32

static TailorMethod *
noisy_create (const TailorSettings *settings,
              gsize n_persons,
              gsize n_items,
              guint n_threads,
              GError **error)
{
  Noisy *self = g_new0 (Noisy, 1);
  const double precision = tailor_settings_get_real (settings, "precision");

  self->confidence = tailor_settings_get_real (settings, "confidence");
  self->precision = isnan (precision) ? -1 : precision;
  self->most_length = n_items;
  if (isnan (precision) && tailor_settings_get_integer (settings, "length") == 0)
    {
      self->precision = USUAL_PRECISION;
      self->most_length = CLAMP (n_items / 2, SHORTEST_CAP, LONGEST_CAP);
    }

  self->learner = tailor_learner_new (n_persons, n_items);
  self->tables = tailor_learner_get_tables (self->learner);
  self->items = tailor_learner_get_items (self->learner);
  self->means = g_new (float, n_persons);
  self->sds = g_new (float, n_persons);
  self->scored_at = g_new (guint32, n_persons);
  self->folds = g_new0 (guint8, n_persons);
  self->limits = tailor_vector_new0 (TailorLimitWord, tailor_bits_words (n_items));

  return &self->parent;
}

static void
noisy_destroy (TailorMethod *method)
{
  Noisy *self = (Noisy *) method;

  tailor_learner_free (self->learner);
  g_free (self->means);
  g_free (self->sds);
  g_free (self->scored_at);
  g_free (self->folds);
  g_aligned_free (self->limits);
  g_free (self);
}

static void
noisy_start (TailorMethod *method, const TailorSitting *sitting)
{
  Noisy *self = (Noisy *) method;
  TailorRandom random;

  self->sitting = sitting;
  self->round = self->n_steps = 0;
  self->n_responses = self->n_learned = self->n_settled = 0;
  for (gsize i = 0; i < sitting->n_persons; i++)
    self->scored_at[i] = STALE;
  tailor_learner_reset (self->learner);

  tailor_random_init (&random, &sitting->seed, TAILOR_PURPOSE_SELECTION, 0);
  for (gsize k = 0; k < sitting->n_items + TAILOR_BAYES_NOISE; k++)
    self->tables->noise[k] = 2 * tailor_random_uniform (&random) - 1;
}

/* The factor by which an error in the item's logit divides its square, on average. */
static float
blur (const TailorBayesItem *item)
{
  return 1 + (float) (G_PI / 8) * item->logit_variance;
}

/* Learning about an item pays if many persons and rounds are left to profit. Then a doubtful item's
 * gain is raised, and varied at random by about the doubt in its slope (after Thompson 1933).
 * Otherwise it is lowered, so that a small cohort gathers on a few items and comes to know them. */
static void
plan_exploration (Noisy *self)
{
  const TailorSitting *sitting = self->sitting;
  const double crowding =
      (double) sitting->n_persons / (sitting->n_persons + PERSONS_PER_ITEM * sitting->n_items);
  const double prospect =
      crowding * MAX (1 - (double) self->round / MIN (sitting->length, EXPLORING_ROUNDS), 0);
  const float power = CURIOSITY * prospect - CAUTION * (1 - crowding);

  for (gsize j = 0; j < sitting->n_items; j++)
    {
      self->tables->appeal[j] = powf (blur (&self->items[j]), power);
      self->tables->spread[j] = TIE_BREAK + EXPLORATION * prospect * self->items[j].slope_doubt;
    }
}

static void
score (const Noisy *self,
       TailorBayesScoreKernel *kernel,
       gsize person,
       TailorBayesPosterior *posterior)
{
  kernel (self->tables, self->sitting->seen, person, posterior, NULL);
  self->means[person] = posterior->mean;
  self->sds[person] = sqrtf (posterior->variance);
  self->scored_at[person] = self->n_steps;
}

/* As far as the present items have been used to find out. */
static gboolean
is_precise (const Noisy *self, gsize person)
{
  return self->scored_at[person] == self->n_steps && self->sds[person] <= self->precision
         && self->sitting->n_asked[person] >= LEAST_LENGTH;
}

static gboolean
can_be_asked (const Noisy *self, gsize person)
{
  const TailorSitting *sitting = self->sitting;
  guint64 left = 0;

  for (gsize w = 0; w < sitting->stride && left == 0; w++)
    left = sitting->askable[person * sitting->stride + w];

  return left != 0 && sitting->n_asked[person] < self->most_length;
}

/* Every n_batches-th person, from the batch-th on, so that the order of a file does not matter. */
typedef struct
{
  const Noisy *method;
  TailorDesk *desk;
  gsize batch;
  gsize n_batches;
  _Atomic guint64 n_asked;
} Batch;

static void
ask_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  Batch *batch = user_data;
  const Noisy *self = batch->method;
  const TailorSitting *sitting = self->sitting;
  TailorBayesScoreKernel *kernel = TAILOR_KERNEL_SELECT (tailor_bayes_score, tailor_isa_get ());
  TailorBayesChooseKernel *choose = TAILOR_KERNEL_SELECT (tailor_bayes_choose, tailor_isa_get ());
  TailorRandom random;
  guint64 n_asked = 0;

  tailor_random_init (&random, &sitting->seed, TAILOR_PURPOSE_SELECTION,
                      1 + self->round * sitting->n_persons + first * batch->n_batches
                          + batch->batch);
  for (gsize k = first; k < end; k++)
    {
      const gsize i = k * batch->n_batches + batch->batch;
      TailorBayesPosterior posterior;

      if (!can_be_asked (self, i) || is_precise (self, i))
        continue;
      score (self, kernel, i, &posterior);
      if (is_precise (self, i))
        continue;

      tailor_desk_ask (batch->desk, i,
                       choose (self->tables, &posterior, sitting->askable + i * sitting->stride,
                               tailor_random_below (&random, TAILOR_BAYES_NOISE)));
      self->scored_at[i] = STALE;
      n_asked++;
    }

  batch->n_asked += n_asked;
}

static void
ask (Noisy *self, TailorDesk *desk, gsize index, gsize n_batches)
{
  Batch batch = { self, desk, index, n_batches, 0 };
  const gsize n = (self->sitting->n_persons + n_batches - 1 - index) / n_batches;

  plan_exploration (self);
  tailor_parallel_for (self->sitting->context, n, PERSON_BLOCK, ask_block, &batch);
  self->n_responses += batch.n_asked;
}

static void
learn (Noisy *self)
{
  tailor_learner_step (self->learner, self->sitting->seen, self->sitting->context);
  self->n_steps++;
  self->n_learned = self->n_responses;
}

/* A person who had stopped is asked again if the items turn out to have told less than it seemed.
 */
static void
noisy_play (TailorMethod *method, TailorDesk *desk)
{
  Noisy *self = (Noisy *) method;
  const gboolean small = self->sitting->n_persons <= SMALL_COHORT;
  const gsize n_batches = small ? CLAMP (BATCHING / (self->round + 1), 1, MOST_BATCHES) : 1;
  const double growth = n_batches > 1 ? 1 : (small ? SMALL_GROWTH : LARGE_GROWTH);
  const guint64 n_before = self->n_responses;

  for (gsize batch = 0; batch < n_batches; batch++)
    {
      ask (self, desk, batch, n_batches);
      if (self->n_responses > n_before && self->n_responses > self->n_learned * growth)
        learn (self);
    }

  if (self->n_responses == n_before && self->n_responses > self->n_settled * SETTLED_GROWTH)
    {
      for (guint step = 0; step < SETTLING_STEPS || self->n_steps < LEAST_STEPS; step++)
        learn (self);
      self->n_settled = self->n_responses;
      ask (self, desk, 0, 1);
    }
  self->round++;
}

static void
score_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Noisy *self = user_data;
  TailorBayesScoreKernel *kernel = TAILOR_KERNEL_SELECT (tailor_bayes_score, tailor_isa_get ());
  TailorBayesPosterior posterior;

  for (gsize i = first; i < end; i++)
    if (self->scored_at[i] != self->n_steps)
      score (self, kernel, i, &posterior);
}

/* The item with its slope and intercept multiplied by @factor. */
static TailorItem
to_bank_item (const TailorBayesItem *item, double factor)
{
  const double slope = copysign (MAX (fabsf (item->slope), LEAST_SLOPE), item->slope);

  if (!item->answered)
    return (TailorItem){ NAN, NAN, 0, 1 };

  return (TailorItem){ slope * factor, -item->intercept / slope, item->guessing, 1 };
}

/* Brings the persons' scores and the limits up to date. A doubtful item implies as a flatter one
 * would. */
static void
take_stock (Noisy *self)
{
  const TailorSitting *sitting = self->sitting;

  tailor_parallel_for (sitting->context, sitting->n_persons, PERSON_BLOCK, score_block, self);
  for (gsize w = 0; w < sitting->stride; w++)
    {
      const gsize n = MIN (64, sitting->n_items - 64 * w);
      const TailorBayesItem *items = self->items + 64 * w;
      TailorItem flattened[64];

      for (gsize j = 0; j < n; j++)
        flattened[j] = to_bank_item (&items[j], 1 / sqrtf (blur (&items[j])));
      tailor_limits_fill (&self->limits[w], flattened, n, self->confidence);
    }
}

/* Returns the number of cells observed or implied, and fills @relations (nullable) with them. */
static guint64
relate_now (Noisy *self, TailorAnswers *relations)
{
  take_stock (self);

  return tailor_implication_find (&(TailorImplication){ self->sitting->seen, self->means, self->sds,
                                                        self->folds, self->limits },
                                  relations, self->sitting->context);
}

static guint64
noisy_count_filled (TailorMethod *method)
{
  return relate_now ((Noisy *) method, NULL);
}

/* The ability at which the item is passed half the time. */
static double
item_score (const TailorBayesItem *item)
{
  const double logit = log (1 - 2 * MIN (item->guessing, MOST_GUESSING));

  return (logit - item->intercept) / MAX (item->slope, FLATTEST);
}

static gsize
limits_size (gsize n_items)
{
  return tailor_bits_words (n_items) * sizeof (TailorLimitWord);
}

/* The memo is each person's standard error, and then the limits. */
static gsize
noisy_memo_size (const TailorSettings *settings, gsize n_persons, gsize n_items)
{
  return n_persons + limits_size (n_items) / sizeof (float);
}

static void
noisy_observe (TailorMethod *method, TailorStanding *standing)
{
  Noisy *self = (Noisy *) method;
  const TailorSitting *sitting = self->sitting;

  take_stock (self);
  memcpy (standing->person_scores, self->means, sitting->n_persons * sizeof (float));
  memcpy (standing->memo, self->sds, sitting->n_persons * sizeof (float));
  memcpy (standing->memo + sitting->n_persons, self->limits, limits_size (sitting->n_items));
  for (gsize j = 0; j < sitting->n_items; j++)
    standing->item_scores[j] = item_score (&self->items[j]);
}

static void
noisy_relate (const TailorSettings *settings,
              const TailorAnswers *seen,
              const TailorStanding *standing,
              TailorAnswers *relations,
              TailorContext *context)
{
  TailorLimitWord *limits = tailor_vector_new0 (TailorLimitWord, seen->stride);
  g_autofree guint8 *folds = g_new0 (guint8, seen->n_persons);

  memcpy (limits, standing->memo + seen->n_persons, limits_size (seen->n_items));
  tailor_implication_find (
      &(TailorImplication){ seen, standing->person_scores, standing->memo, folds, limits },
      relations, context);
  g_aligned_free (limits);
}

static void
noisy_finish (TailorMethod *method, TailorEstimates *estimates)
{
  Noisy *self = (Noisy *) method;

  relate_now (self, estimates->relations);
  for (gsize i = 0; i < self->sitting->n_persons; i++)
    {
      estimates->person_scores[i] = self->means[i];
      estimates->person_errors[i] = self->sds[i];
      if (is_precise (self, i))
        estimates->stops[i] = TAILOR_STOP_PRECISION;
      else if (estimates->stops[i] == TAILOR_STOP_SETTLED)
        estimates->stops[i] = TAILOR_STOP_LENGTH;
    }

  for (gsize j = 0; j < self->sitting->n_items; j++)
    {
      estimates->item_scores[j] = item_score (&self->items[j]);
      estimates->bank->items[j] = to_bank_item (&self->items[j], 1);
    }
}

static double
noisy_estimate_seconds (const TailorSettings *settings, gsize n_persons, gsize n_items)
{
  return tailor_method_estimate_adaptive (settings, n_persons, n_items, 1);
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
get_variant (const TailorSettings *settings)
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
  .get_variant = get_variant,
  .estimate_seconds = noisy_estimate_seconds,
  .create = noisy_create,
  .destroy = noisy_destroy,
  .start = noisy_start,
  .play = noisy_play,
  .count_filled = noisy_count_filled,
  .observe = noisy_observe,
  .finish = noisy_finish,
  .memo_size = noisy_memo_size,
  .relate = noisy_relate,
};
