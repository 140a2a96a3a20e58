#include "tailoring/bayes/tailor-chooser.h"

#include "tailoring/calibrated/tailor-calibrated-kernel.h"

#define ABILITIES TAILOR_BAYES_ABILITIES

/* See tailor_chooser_plan(). */
#define CURIOSITY 1.1
#define LEAST_CURIOSITY 0.15
#define FADING 1.5
#define EXPLORATION 1.0
#define LEAST_DOUBT 0.065
#define EXPLORING_ROUNDS 30
#define PERSONS_PER_ITEM 2.2
#define BRIEF_TEST 6.0
#define BRIEF_CROWDING 1.3
#define BRIEF_CAUTION 1.25
#define TIE_BREAK 0.01

/* See get_evenness(). */
#define EVEN_ANSWERS 6
#define SHORTEST_EVEN_TEST 11.0
#define FULLY_EVEN_TEST 14.0
#define SMALLEST_EVEN_COHORT 150.0
#define FULLY_EVEN_COHORT 400.0
#define LEAST_USE 0.3

/* See shade_belief(). */
#define RANK_PRECISION 2.05
#define SLIGHT_GUESSING 0.027
#define SKEW_BY_GUESSING 2.1
#define WIDENING 0.2
#define SHADING_ANSWERS 5.3f

/* An answer from a passage lowers the gain of its other items by about this share. */
#define PASSAGE_OVERLAP 0.4

/* The places in the table of noise that a person's turn may start from. */
#define N_DRAWS 1024

struct _TailorChooser
{
  const TailorLearner *learner;
  const TailorLearnedBank *bank;
  const TailorRunState *state;
  TailorChooseGreatestKernel *choose_greatest;

  guint64 salt;
  float rank_precision;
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
    .choose_greatest = TAILOR_KERNEL_SELECT (tailor_choose_greatest, tailor_isa_get ()),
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
         * ramp (state->rules.aimed_length, SHORTEST_EVEN_TEST, FULLY_EVEN_TEST)
         * ramp (state->n_persons, SMALLEST_EVEN_COHORT, FULLY_EVEN_COHORT);
}

/* Learning about an item pays if many persons and rounds are left to profit. Then a doubtful item's
 * gain is raised, and varied at random by about the doubt in its slope (after Thompson 1933).
 * Otherwise the doubt mostly flattens its curve, so a small cohort gathers on a few items and comes
 * to know them. Tests of fewer than BRIEF_TEST items teach so little that doubt is penalised
 * besides. */
void
tailor_chooser_plan (TailorChooser *self, double n_rounds)
{
  const TailorRunState *state = self->state;
  const TailorBayesItem *items = tailor_learner_get_items (self->learner);
  const TailorCrowd *crowd = tailor_learner_get_crowd (self->learner);
  const double n_persons = state->max_persons;
  const gsize length = state->rules.is_usual ? state->n_items : state->rules.aimed_length;
  const double brevity = MAX (BRIEF_TEST / length - 1, 0);
  const double crowding =
      n_persons / (n_persons + PERSONS_PER_ITEM * (1 + BRIEF_CROWDING * brevity) * state->n_items);
  const double prospect =
      crowding * pow (ramp (n_rounds, MIN (length, EXPLORING_ROUNDS), 0), FADING);
  const float power =
      LEAST_CURIOSITY + CURIOSITY * prospect - BRIEF_CAUTION * brevity * (1 - crowding);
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
  self->rank_precision =
      isnan (state->rules.cut) ? RANK_PRECISION * ramp (length, 2, BRIEF_TEST) : 0;
  self->skew = SKEW_BY_GUESSING * (guessing / state->n_items - SLIGHT_GUESSING);
}

/* Fills @shaded with the belief that items are chosen for.
 *
 * A normal belief lacks the long lower tail of a person who may have guessed, so it is moved down
 * and widened. And ranks change fastest in the middle of the cohort, so it is drawn towards there,
 * as by an observation of 0. That is left out with a cut, whose aim is the decision, and
 * fades in a brief test, whose second item must split both halves of the cohort. A wide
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
  const float precision = share * self->rank_precision;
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
  const TailorTranscript *transcript = tailor_learner_get_transcript (self->learner, person);
  g_autofree guint16 *n_answered = g_new0 (guint16, passages->n_groups);

  for (gsize t = 0; t < transcript->length; t++)
    if (passages->of_item[transcript->marks[t].item] != TAILOR_NO_GROUP)
      n_answered[passages->of_item[transcript->marks[t].item]]++;
  for (TailorWalk at = tailor_run_state_walk_eligible (self->state, person);
       tailor_walk_next (&at);)
    if (passages->of_item[at.item] != TAILOR_NO_GROUP)
      gains[at.item] /= 1 + PASSAGE_OVERLAP * n_answered[passages->of_item[at.item]];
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

/* The factor on the gain of @item, for a person who has this row of @noise. */
static inline float
get_favour (const TailorChooser *self, const float *noise, gsize item)
{
  const float luck = 1 + self->spreads[item] * noise[item];

  return self->appeals[item] * luck * luck;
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
  tailor_whole_score_weigh (tailor_learned_bank_get_whole_score (self->bank), &shaded, gains);

  if (candidate->answered.places != NULL)
    for (TailorWalk at = tailor_run_state_walk_eligible (self->state, person);
         tailor_walk_next (&at);)
      gains[at.item] *= get_favour (self, noise, at.item);
  else
#pragma omp simd
    for (gsize j = 0; j < self->state->n_items; j++)
      gains[j] *= get_favour (self, noise, j);
  if (tailor_learner_get_passages (self->learner)->n_groups > 0)
    spread_over_passages (self, person, gains);
}

gsize
tailor_chooser_choose (const TailorChooser *self,
                       gsize person,
                       const TailorCandidate *candidate,
                       float *gains)
{
  const TailorOpenItems open = { (guint64 *) candidate->eligible, candidate->answered.places,
                                 candidate->answered.n_words };

  tailor_chooser_weigh (self, person, candidate, gains);

  return self->choose_greatest (gains, &open);
}
