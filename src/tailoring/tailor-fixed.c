/* The method `fixed`: randomly drawn items, the same for everyone, scored by their points.
 *
 * All the items are shuffled once, and each person is given the first that they can be asked. So in
 * an incomplete design everyone has as many items, drawn at random from their own, and under a
 * blueprint the items that it refuses are passed over. A person's score is their share of the
 * points that they could earn, scaled to the test's length. An item's score is the share of its
 * points that were lost, on the same scale. */

#include <glib/gi18n.h>

#include "tailoring/tailor-method.h"

typedef struct
{
  guint32 earned;
  guint32 possible;
} Tally;

typedef struct
{
  TailorMethod parent;
  guint32 *order;      /* Of all the items. */
  guint32 *turns;      /* By item: its place in that order. */
  guint32 *n_answered; /* By item. */
  guint32 *lost;       /* The points. */
  Tally *tallies;      /* By person. */
  double top_score;    /* On a test of the greatest length. */
  guint16 *places;     /* By person: where in the order their next item is sought. */
} Fixed;

static TailorMethod *
fixed_create (const TailorSettings *settings, const TailorRunState *state)
{
  Fixed *self = g_new0 (Fixed, 1);

  self->order = g_new (guint32, state->n_items);
  self->turns = g_new (guint32, state->n_items);
  self->n_answered = g_new (guint32, state->n_items);
  self->lost = g_new (guint32, state->n_items);
  self->tallies = g_new (Tally, state->max_persons);
  self->places = g_new (guint16, state->max_persons);

  return &self->parent;
}

static void
fixed_destroy (TailorMethod *method)
{
  Fixed *self = (Fixed *) method;

  g_free (self->order);
  g_free (self->turns);
  g_free (self->n_answered);
  g_free (self->lost);
  g_free (self->tallies);
  g_free (self->places);
  g_free (self);
}

static gsize
fixed_estimate_bytes (const TailorSettings *settings,
                      gsize n_persons,
                      gsize n_items,
                      guint n_threads)
{
  return 4 * n_items * sizeof (guint32) + n_persons * (sizeof (Tally) + sizeof (guint16));
}

static void
fixed_start (TailorMethod *method)
{
  Fixed *self = (Fixed *) method;
  const TailorRunState *state = method->state;
  TailorRandom random;

  memset (self->n_answered, 0, state->n_items * sizeof (guint32));
  memset (self->lost, 0, state->n_items * sizeof (guint32));
  memset (self->tallies, 0, state->max_persons * sizeof (Tally));
  memset (self->places, 0, state->max_persons * sizeof (guint16));
  tailor_random_init (&random, &state->seed, TAILOR_PURPOSE_FIXED_TEST, 0);
  tailor_random_sample (&random, self->order, state->n_items, state->n_items);
  for (gsize k = 0; k < state->n_items; k++)
    self->turns[self->order[k]] = k;

  self->top_score = 0;
  for (gsize k = 0; k < state->rules.max_length; k++)
    self->top_score += tailor_answers_get_full_points (state->seen, self->order[k]);
}

/* Returns the eligible item that comes first in the order, or -1. A compact row has few items, so
 * it is quicker to go through those than through the order. */
static gssize
select_item (Fixed *self, gsize person)
{
  const TailorRunState *state = self->parent.state;
  guint32 first = G_MAXUINT32;

  if (state->seen->shape == NULL)
    return tailor_run_state_next_of_form (state, person, self->order, state->n_items,
                                          &self->places[person]);

  for (TailorWalk at = tailor_run_state_walk_eligible (state, person); tailor_walk_next (&at);)
    first = MIN (first, self->turns[at.item]);

  return first < state->n_items ? (gssize) self->order[first] : -1;
}

static gsize
fixed_select (TailorMethod *method, const guint32 *persons, gsize n, TailorResponse *questions)
{
  gsize n_questions = 0;

  for (gsize k = 0; k < n; k++)
    {
      const gssize item = select_item ((Fixed *) method, persons[k]);

      if (item >= 0)
        questions[n_questions++] = (TailorResponse){ persons[k], item };
    }

  return n_questions;
}

static void
fixed_record (TailorMethod *method, const TailorResponse *responses, gsize n)
{
  Fixed *self = (Fixed *) method;
  const TailorAnswers *seen = method->state->seen;

  for (const TailorResponse *response = responses; response < responses + n; response++)
    {
      const guint full = tailor_answers_get_full_points (seen, response->item);
      const guint points = tailor_answers_get_points (seen, response->person, response->item);

      self->n_answered[response->item]++;
      self->lost[response->item] += full - points;
      self->tallies[response->person].earned += points;
      self->tallies[response->person].possible += full;
    }
}

static guint64
fixed_count_filled (TailorMethod *method)
{
  return method->state->n_responses;
}

static double
scale_share (const Fixed *self, double count, double total)
{
  return total > 0 ? count * self->top_score / total : self->top_score / 2;
}

static double
score_person (const Fixed *self, gsize person)
{
  return scale_share (self, self->tallies[person].earned, self->tallies[person].possible);
}

static double
score_item (const Fixed *self, gsize item)
{
  const double full = tailor_answers_get_full_points (self->parent.state->seen, item);

  return scale_share (self, self->lost[item], full * self->n_answered[item]);
}

static void
fixed_observe (TailorMethod *method, TailorRoundScores *scores)
{
  for (gsize i = 0; i < method->state->n_persons; i++)
    scores->person_scores[i] = score_person ((Fixed *) method, i);
  for (gsize j = 0; j < method->state->n_items; j++)
    scores->item_scores[j] = score_item ((Fixed *) method, j);
}

static TailorStanding
fixed_observe_person (TailorMethod *method, gsize person)
{
  return (TailorStanding){ score_person ((Fixed *) method, person), NAN };
}

static void
fixed_estimate (TailorMethod *method, TailorEstimates *estimates)
{
  const TailorRunState *state = method->state;

  for (gsize i = 0; i < state->n_persons; i++)
    estimates->person_scores[i] = score_person ((Fixed *) method, i);
  for (gsize j = 0; j < state->n_items; j++)
    estimates->item_scores[j] = score_item ((Fixed *) method, j);
  tailor_answers_assign (estimates->relations, state->seen);
}

const TailorMethodClass tailor_fixed_method = {
  .name = "fixed",
  .style = { .label = N_ ("Random fixed test"),
             .score_title = N_ ("Number right"),
             .score_digits = 2 },
  .traits = TAILOR_METHOD_IS_BASELINE | TAILOR_METHOD_RUNS_COMPACT,
  .get_usual_length = tailor_method_get_usual_form_length,
  .estimate_bytes = fixed_estimate_bytes,
  .create = fixed_create,
  .destroy = fixed_destroy,
  .start = fixed_start,
  .select = fixed_select,
  .record = fixed_record,
  .count_filled = fixed_count_filled,
  .observe = fixed_observe,
  .observe_person = fixed_observe_person,
  .estimate = fixed_estimate,
};
