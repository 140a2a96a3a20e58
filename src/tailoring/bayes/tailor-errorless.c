/* Each person is asked the open pair whose odds are nearest to even, since an answer carries a full
 * bit only then. A person with no such pair sits the round out: others' answers may settle their
 * pairs, or even them. */

#include "tailoring/bayes/tailor-errorless.h"

#include <glib/gi18n.h>

#include <gsl/gsl_cdf.h>
#include <string.h>

#include "tailoring/bayes/tailor-positions.h"

/* The tolerance for uneven odds is steered so that about this share of the unsettled persons answer
 * in a round. A smaller share would save a few responses at the cost of many rounds. */
#define SHARE_ASKED 0.3
#define LEAST_TOLERANCE 0.02
#define LOOSENING 1.3
#define TIGHTENING 1.2

/* With more persons than this to an item, the turns alone revise the items often enough. */
#define CROWDED 30

#define MOST_RUNS 2048
#define PERSONS_BETWEEN_CHECKS 32

/* In place of a person. */
#define NOBODY G_MAXUINT32

/* What a person would be asked, as things stand. */
typedef struct
{
  guint32 person; /* NOBODY once any answer has come since. */
  TailorKnown known;
  gssize item;      /* The open item whose odds are nearest to even, or -1 for none. */
  double imbalance; /* The squared distance between the person and that item, in deviations. */
} Turn;

typedef struct
{
  TailorMethod parent;
  TailorPositions *positions;
  double *by_net; /* A value for each net score from -n_items to n_items. */
  Turn turn;      /* The latest. */

  /* A round is one pass over the queue, or more if nobody is asked in it. */
  guint32 *queue; /* The persons who may have an open pair left. */
  gsize n_queued;
  gsize n_passed;   /* Those who have had their turn in this pass, */
  gsize n_kept;     /* and those of them who stay in the queue. */
  double tolerance; /* The greatest imbalance that is asked. */
} Errorless;

static TailorMethod *
errorless_create (const TailorSettings *settings, const TailorRunState *state)
{
  Errorless *self = g_new0 (Errorless, 1);

  self->positions = tailor_positions_new (state->max_persons, state->n_items);
  self->queue = g_new (guint32, state->max_persons);
  self->by_net = g_new (double, 2 * state->n_items + 1);

  return &self->parent;
}

static void
errorless_destroy (TailorMethod *method)
{
  Errorless *self = (Errorless *) method;

  tailor_positions_free (self->positions);
  g_free (self->queue);
  g_free (self->by_net);
  g_free (self);
}

static gsize
errorless_estimate_bytes (const TailorSettings *settings,
                          gsize n_persons,
                          gsize n_items,
                          guint n_threads)
{
  return tailor_positions_estimate_bytes (n_persons, n_items) + n_persons * sizeof (guint32);
}

/* Shuffles the persons, so that the order of a file does not matter. A large cohort is shuffled in
 * runs of neighbours, which are neighbours in memory too. */
static void
line_up (Errorless *self)
{
  const gsize n_persons = self->parent.state->n_persons;
  const gsize n_runs = MIN (n_persons, MOST_RUNS);
  guint32 runs[MOST_RUNS];
  TailorRandom random;

  tailor_random_init (&random, &self->parent.state->seed, TAILOR_PURPOSE_ORDER, 0);
  tailor_random_sample (&random, runs, n_runs, n_runs);
  self->n_queued = 0;
  for (gsize k = 0; k < n_runs; k++)
    for (gsize i = runs[k] * n_persons / n_runs; i < (runs[k] + 1) * n_persons / n_runs; i++)
      self->queue[self->n_queued++] = i;
}

static void
errorless_start (TailorMethod *method)
{
  Errorless *self = (Errorless *) method;
  TailorRandom random;

  self->turn.person = NOBODY;
  self->tolerance = LEAST_TOLERANCE;
  tailor_random_init (&random, &method->state->seed, TAILOR_PURPOSE_SELECTION, 0);
  tailor_positions_reset (self->positions, &random);
}

/* Whether a loop over persons, now at @index, is to go on. */
static gboolean
may_go_on (const Errorless *self, gsize index)
{
  return index % PERSONS_BETWEEN_CHECKS != 0
         || !tailor_context_is_cancelled (self->parent.state->context);
}

/* Works out self->turn for @person. */
static void
consider (Errorless *self, gsize person)
{
  const TailorRunState *state = self->parent.state;
  const TailorPosition *positions = tailor_positions_get (self->positions);
  const TailorPosition *items = positions + state->max_persons;
  const guint64 *eligible = tailor_run_state_get_eligible (state, person);
  TailorKnown *known = &self->turn.known;
  double least = INFINITY;
  gssize best = -1;

  tailor_positions_revise (self->positions, person);
  tailor_positions_recall (self->positions, person, known);
  for (gsize w = 0; w < state->stride; w++)
    for (guint64 open = eligible[w] & ~(known->right[w] | known->wrong[w]); open != 0;)
      {
        const gssize j = 64 * w + tailor_bits_pop (&open);
        const double distance = positions[person].mean - items[j].mean;
        const double value = distance * distance / (positions[person].variance + items[j].variance);

        best = value < least ? j : best;
        least = MIN (value, least);
      }
  self->turn.person = person;
  self->turn.item = best;
  self->turn.imbalance = least;
}

static gsize
errorless_select (TailorMethod *method, const guint32 *persons, gsize n, TailorResponse *questions)
{
  Errorless *self = (Errorless *) method;
  const Turn *turn = &self->turn;
  gsize n_questions = 0;

  for (gsize k = 0; k < n; k++)
    {
      const guint64 *eligible = tailor_run_state_get_eligible (method->state, persons[k]);

      if (turn->person != persons[k] || turn->item < 0 || !tailor_bits_get (eligible, turn->item))
        consider (self, persons[k]);
      if (turn->item >= 0)
        questions[n_questions++] = (TailorResponse){ persons[k], turn->item };
    }

  return n_questions;
}

/* Only an answer to an open pair is taken into the order, which therefore never contradicts itself.
 * Others' answers may have settled a pair since it was selected. */
static void
errorless_record (TailorMethod *method, const TailorResponse *responses, gsize n)
{
  Errorless *self = (Errorless *) method;
  TailorKnown *known = &self->turn.known;

  for (const TailorResponse *response = responses; response < responses + n; response++)
    {
      if (self->turn.person != response->person)
        tailor_positions_recall (self->positions, response->person, known);
      self->turn.person = NOBODY;
      if (tailor_bits_get (known->right, response->item)
          || tailor_bits_get (known->wrong, response->item))
        continue;

      tailor_positions_add (self->positions, response->person, response->item, response->answer,
                            known);
      tailor_positions_revise (self->positions, response->person);
    }
}

/* Keeps the items' positions fresh for those whose turn comes early. */
static void
revise_all (Errorless *self)
{
  if (self->parent.state->n_persons > CROWDED * self->parent.state->n_items)
    return;

  for (gsize i = 0; i < self->parent.state->n_persons && may_go_on (self, i); i++)
    tailor_positions_revise (self->positions, i);
}

/* Goes on through the queue to a person whose odds are even enough. Returns FALSE at its end. */
static gboolean
find_next_turn (Errorless *self)
{
  while (self->n_passed < self->n_queued && may_go_on (self, self->n_passed))
    {
      consider (self, self->queue[self->n_passed++]);
      if (self->turn.item < 0)
        continue;

      self->queue[self->n_kept++] = self->turn.person;
      if (self->turn.imbalance <= self->tolerance)
        return TRUE;
    }

  return FALSE;
}

static void
begin_pass (Errorless *self)
{
  revise_all (self);
  self->n_passed = self->n_kept = 0;
}

/* Every answer bears on the next person's choice, so a batch is one person. */
static gboolean
errorless_plan_batch (TailorMethod *method, const TailorRoundProgress *round, TailorBatch *batch)
{
  Errorless *self = (Errorless *) method;

  if (round->n_batches == 0 && round->number == 0)
    line_up (self);
  if (round->n_batches == 0)
    begin_pass (self);

  while (!find_next_turn (self))
    {
      self->n_queued = self->n_kept;
      if (round->n_responses < SHARE_ASKED * self->n_queued)
        self->tolerance *= LOOSENING;
      else
        self->tolerance = MAX (self->tolerance / TIGHTENING, LEAST_TOLERANCE);
      if (round->n_responses > 0 || self->n_queued == 0)
        return FALSE;
      begin_pass (self);
    }
  *batch = (TailorBatch){ &self->queue[self->n_kept - 1], 1 };

  return TRUE;
}

/* Returns the number of cells observed or implied, and fills @relations (nullable) with them. */
static guint64
relate_now (const Errorless *self, TailorAnswers *relations)
{
  const gsize stride = self->parent.state->stride;
  guint64 n_filled = 0;

  for (gsize i = 0; i < self->parent.state->max_persons && may_go_on (self, i); i++)
    {
      TailorKnown known;

      tailor_positions_recall (self->positions, i, &known);
      tailor_known_overrule (&known, self->parent.state->seen, i);
      n_filled += tailor_bits_count (known.right, stride) + tailor_bits_count (known.wrong, stride);
      if (relations != NULL)
        tailor_known_store (&known, relations, i);
    }

  return n_filled;
}

static guint64
errorless_count_filled (TailorMethod *method)
{
  return relate_now ((Errorless *) method, NULL);
}

static void
errorless_observe (TailorMethod *method, TailorRoundScores *scores)
{
  const Errorless *self = (Errorless *) method;
  const TailorPosition *positions = tailor_positions_get (self->positions);

  for (gsize i = 0; i < self->parent.state->n_persons; i++)
    scores->person_scores[i] = positions[i].mean;
  for (gsize j = 0; j < self->parent.state->n_items; j++)
    scores->item_scores[j] = positions[method->state->max_persons + j].mean;
}

static void
errorless_relate (const TailorSettings *settings,
                  const TailorAnswers *seen,
                  const TailorRoundScores *scores,
                  TailorAnswers *relations,
                  TailorContext *context)
{
  tailor_closure_relate (seen, relations, context);
}

/* The score of a person or, counting on from the last of them, an item. */
static double *
score_of (const Errorless *self, const TailorEstimates *estimates, gsize element)
{
  const gsize n_persons = self->parent.state->n_persons;

  return element < n_persons ? &estimates->person_scores[element]
                             : &estimates->item_scores[element - n_persons];
}

/* Orders by the items known to lie below, less those above, which is greater for the winner of
 * every settled pair. The scores are the normal quantiles of the ranks, ties sharing their mean. */
static void
score_by_net (Errorless *self, TailorEstimates *estimates)
{
  const gsize n_persons = self->parent.state->n_persons;
  const gsize n_items = self->parent.state->n_items;
  const gsize n = n_persons + n_items;
  double n_below = 0;

  memset (self->by_net, 0, (2 * n_items + 1) * sizeof (double));
  for (gsize e = 0; e < n; e++)
    {
      const gsize place = e < n_persons
                              ? n_items + tailor_answers_count_right (estimates->relations, e)
                                    - tailor_answers_count_wrong (estimates->relations, e)
                              : n_items + tailor_positions_get_net (self->positions, e - n_persons);

      *score_of (self, estimates, e) = place;
      self->by_net[place]++;
    }

  for (gsize place = 0; place <= 2 * n_items; place++)
    {
      const double n_tied = self->by_net[place];

      if (n_tied > 0)
        self->by_net[place] = gsl_cdf_ugaussian_Pinv ((n_below + n_tied / 2) / n);
      n_below += n_tied;
    }

  for (gsize e = 0; e < n; e++)
    *score_of (self, estimates, e) = self->by_net[(gsize) *score_of (self, estimates, e)];
}

static void
errorless_estimate (TailorMethod *method, TailorEstimates *estimates)
{
  Errorless *self = (Errorless *) method;

  relate_now (self, estimates->relations);
  if (!tailor_context_is_cancelled (self->parent.state->context))
    score_by_net (self, estimates);
}

/* Sorting gains nothing from wide registers, and has more rounds with more items. */
static double
errorless_estimate_seconds (const TailorSettings *settings, gsize n_persons, gsize n_items)
{
  return 7e-8 * (n_persons + n_items) * n_items;
}

const TailorMethodClass tailor_errorless_method = {
  .name = "bayes",
  .style = { .label = N_ ("Bayesian"),
             .score_title = N_ ("Position"),
             .score_digits = 2,
             .series = 2 },
  .traits = TAILOR_METHOD_ADAPTS,
  .estimate_seconds = errorless_estimate_seconds,
  .estimate_bytes = errorless_estimate_bytes,
  .create = errorless_create,
  .destroy = errorless_destroy,
  .start = errorless_start,
  .select = errorless_select,
  .record = errorless_record,
  .plan_batch = errorless_plan_batch,
  .count_filled = errorless_count_filled,
  .observe = errorless_observe,
  .estimate = errorless_estimate,
  .relate = errorless_relate,
};
