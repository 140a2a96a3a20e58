#include "tailoring/bayes/tailor-chooser.h"

#include "irt/tailor-floats.h"

#define ABILITIES TAILOR_BAYES_ABILITIES

/* See tailor_chooser_plan(). */
#define CURIOSITY 1.2
#define EXPLORATION 1.3
#define LEAST_DOUBT 0.1
#define EXPLORING_ROUNDS 30
#define PERSONS_PER_ITEM 2
#define BRIEF_TEST 6.0
#define BRIEF_CROWDING 0.7
#define BRIEF_CAUTION 0.8
#define TIE_BREAK 0.01

/* See get_evenness(). */
#define EVEN_ANSWERS 6
#define SHORTEST_EVEN_TEST 11.0
#define FULLY_EVEN_TEST 14.0
#define SMALLEST_EVEN_COHORT 150.0
#define FULLY_EVEN_COHORT 400.0
#define LEAST_USE 0.3

/* See shade_belief(). */
#define RANK_PRECISION 1.8
#define SLIGHT_GUESSING 0.015
#define SKEW_BY_GUESSING 3.0
#define WIDENING 0.2
#define SHADING_ANSWERS 3.0f

/* An answer from a passage lowers the gain of its other items by about this share. */
#define PASSAGE_OVERLAP 0.4

/* The places in the table of noise that a person's turn may start from. */
#define N_DRAWS 1024

/* Low bits of a gain that are given up to hold the item's index, in most pools and in the largest.
 */
#define INDEX_MASK 0x1fff
#define WIDE_INDEX_MASK 0xffff
G_STATIC_ASSERT (TAILOR_MAX_ITEMS <= WIDE_INDEX_MASK);

struct _TailorChooser
{
  const TailorLearner *learner;
  const TailorLearnedBank *bank;
  const TailorRunState *state;

  guint64 salt;
  float skew;
  float *appeals; /* By item: a factor on its gain. */
  float *spreads; /* By item: how far the noise varies the root of its gain. */
  float *noise;   /* Uniform between -1 and 1: one for each item, and N_DRAWS more. */
};

TailorChooser *
tailor_chooser_new (const TailorLearner *learner,
                    const TailorLearnedBank *bank,
                    const TailorRunState *state)
{
  TailorChooser *self = g_new (TailorChooser, 1);

  *self = (TailorChooser){
    .learner = learner,
    .bank = bank,
    .state = state,
    .appeals = g_new (float, state->n_items),
    .spreads = g_new (float, state->n_items),
    .noise = g_new (float, state->n_items + N_DRAWS),
  };

  return self;
}

void
tailor_chooser_free (TailorChooser *self)
{
  g_free (self->appeals);
  g_free (self->spreads);
  g_free (self->noise);
  g_free (self);
}

void
tailor_chooser_reset (TailorChooser *self)
{
  TailorRandom random;

  tailor_random_init (&random, &self->state->seed, TAILOR_PURPOSE_SELECTION, 0);
  for (gsize k = 0; k < self->state->n_items + N_DRAWS; k++)
    self->noise[k] = 2 * tailor_random_uniform (&random) - 1;
  self->salt = (guint64) tailor_random_bits (&random) << 32;
}

/* Goes from 0 to 1 as @x goes from @start to @end. */
static double
ramp (double x, double start, double end)
{
  return CLAMP ((x - start) / (end - start), 0, 1);
}

/* How strongly the choice is spread over all the items, from 0 to 1.
 *
 * A further ability does not show until persons have a few answers each. Until then the items of
 * the area that is asked most look steepest, and so are asked still more. Left to that, the other
 * area can drop out before its ability is found. Short tests and small cohorts cannot spare the
 * answers, and seldom find an ability anyway. */
static double
get_evenness (const TailorChooser *self, double crowding)
{
  const TailorRunState *state = self->state;
  const TailorCrowd *crowd = tailor_learner_get_crowd (self->learner);

  if (crowd->n_persons == 0)
    return 0;

  return crowding * crowding * ramp (crowd->depth, EVEN_ANSWERS, 0)
         * ramp (state->rules.max_length, SHORTEST_EVEN_TEST, FULLY_EVEN_TEST)
         * ramp (state->n_persons, SMALLEST_EVEN_COHORT, FULLY_EVEN_COHORT);
}

/* Learning about an item pays if many persons and rounds are left to profit. Then a doubtful item's
 * gain is raised, and varied at random by about the doubt in its slope (after Thompson 1933).
 * Otherwise the doubt only flattens its curve, so a small cohort gathers on a few items and comes
 * to know them. Tests of fewer than BRIEF_TEST items teach so little that doubt is penalised
 * besides. */
void
tailor_chooser_plan (TailorChooser *self, double n_rounds)
{
  const TailorRunState *state = self->state;
  const TailorBayesItem *items = tailor_learner_get_items (self->learner);
  const TailorCrowd *crowd = tailor_learner_get_crowd (self->learner);
  const double n_persons = state->max_persons;
  const gsize length = state->rules.is_usual ? state->n_items : state->rules.max_length;
  const double brevity = MAX (BRIEF_TEST / length - 1, 0);
  const double crowding =
      n_persons / (n_persons + PERSONS_PER_ITEM * (1 + BRIEF_CROWDING * brevity) * state->n_items);
  const double prospect = crowding * MAX (1 - n_rounds / MIN (length, EXPLORING_ROUNDS), 0);
  const float power = CURIOSITY * prospect - BRIEF_CAUTION * brevity * (1 - crowding);
  const float evenness = get_evenness (self, crowding);
  const double mean_answers = MAX (crowd->n_persons * crowd->depth, 1) / state->n_items;
  double guessing = 0;

  for (gsize j = 0; j < state->n_items; j++)
    {
      self->appeals[j] = powf (tailor_bayes_item_blur (&items[j]), power);
      if (evenness > 0)
        self->appeals[j] /= powf (LEAST_USE + items[j].n_answers / mean_answers, evenness);
      self->spreads[j] = TIE_BREAK + prospect * (LEAST_DOUBT + EXPLORATION * items[j].slope_doubt);
      guessing += items[j].terms[TAILOR_GUESS];
    }
  self->skew = SKEW_BY_GUESSING * (guessing / state->n_items - SLIGHT_GUESSING);
}

/* Fills @shaded with the belief that items are chosen for.
 *
 * A normal belief lacks the long lower tail of a person who may have guessed, so it is moved down
 * and widened. And ranks change fastest in the middle of the cohort, so it is drawn towards there,
 * as by an observation of 0. With a cut, the decision is the aim in place of the rank. A wide
 * belief would move too far, so all this sets in over the first few answers. */
static void
shade_belief (const TailorChooser *self,
              gsize person,
              const TailorBelief *belief,
              TailorBelief *shaded)
{
  const gsize n = belief->n_abilities;
  const float n_answers = self->state->n_asked[person];
  const float share = (n_answers + 1) / (n_answers + 1 + SHADING_ANSWERS);
  const float precision = isnan (self->state->rules.cut) ? share * RANK_PRECISION : 0;
  const float pull = precision * belief->mean[0] / (1 + precision * belief->covariance[0]);

  for (gsize k = 0; k < n; k++)
    shaded->mean[k] = belief->mean[k] - (pull + share * self->skew) * belief->covariance[k];
  for (gsize k = 0; k < n * n; k++)
    shaded->covariance[k] = (1 + share * WIDENING) * belief->covariance[k];
}

/* Items of one passage have more in common than the ability, so each tells less than the one
 * before.
 */
static void
spread_over_passages (const TailorChooser *self, gsize person, float *gains)
{
  const TailorTestParts *passages = tailor_learner_get_passages (self->learner);
  const TailorAnswers *seen = self->state->seen;
  guint16 n_answered[TAILOR_MAX_ITEMS / 2];

  memset (n_answered, 0, passages->n_groups * sizeof n_answered[0]);
  for (gsize j = 0; j < seen->n_items; j++)
    if (passages->of_item[j] != TAILOR_NO_GROUP)
      n_answered[passages->of_item[j]] += tailor_answers_get (seen, person, j) != TAILOR_MISSING;
  for (gsize j = 0; j < seen->n_items; j++)
    if (passages->of_item[j] != TAILOR_NO_GROUP)
      gains[j] /= 1 + PASSAGE_OVERLAP * n_answered[passages->of_item[j]];
}

/* The place in the table of noise for the present turn of @person: a hash of both, with the salt.
 */
static gsize
draw_place (const TailorChooser *self, gsize person)
{
  const guint64 golden = G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  const guint64 mixed =
      ((guint64) self->state->n_asked[person] << 20 ^ person ^ self->salt) * golden;

  return ((mixed ^ mixed >> 32) * golden >> 32) % N_DRAWS;
}

void
tailor_chooser_weigh (const TailorChooser *self,
                      gsize person,
                      const TailorCandidate *candidate,
                      float *gains)
{
  const float *noise = self->noise + draw_place (self, person);
  float mean[ABILITIES], covariance[ABILITIES * ABILITIES];
  TailorCandidate shaded = *candidate;

  shaded.belief = (TailorBelief){ candidate->belief.n_abilities, mean, covariance };
  shade_belief (self, person, &candidate->belief, &shaded.belief);
  tailor_whole_score_forecast (tailor_learned_bank_get_whole_score (self->bank), &shaded, gains);

#pragma omp simd
  for (gsize j = 0; j < self->state->n_items; j++)
    {
      const float luck = 1 + self->spreads[j] * noise[j];

      gains[j] *= self->appeals[j] * luck * luck;
    }
  if (tailor_learner_get_passages (self->learner)->n_groups > 0)
    spread_over_passages (self, person, gains);
}

gsize
tailor_chooser_choose (const TailorChooser *self, gsize person, const TailorCandidate *candidate)
{
  const guint64 *eligible = tailor_run_state_get_eligible (self->state, person);
  const TailorInts lanes = tailor_ints_lane_numbers ();
  _Alignas(64) float gains[TAILOR_MAX_ITEMS + 64];
  const gint32 mask = self->state->n_items <= INDEX_MASK ? INDEX_MASK : WIDE_INDEX_MASK;
  TailorInts best = { 0 };

  tailor_chooser_weigh (self, person, candidate, gains);
  /* Negative keys, least for the greatest gain. An item that is not eligible has zero. */
  for (gsize j = 0; j < self->state->n_items; j += TAILOR_LANES)
    {
      const TailorInts bits = (TailorInts) tailor_floats_load (gains, j / TAILOR_LANES);
      const TailorInts keys = ~((bits & ~mask & G_MAXINT32) | (lanes + (gint32) j));

      best = tailor_ints_min (best, keys & tailor_ints_from_bits (eligible[j / 64] >> j % 64));
    }

  return ~tailor_ints_least (best)[0] & mask;
}
