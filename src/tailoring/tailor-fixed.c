/* The method `fixed`: randomly drawn items, the same for everyone, scored by number right.
 *
 * All the items are shuffled once, and each person is given the first that they can be asked. So in
 * an incomplete design everyone has as many items, drawn at random from their own. The score of a
 * person who has fewer is their share right, scaled to the test's length. An item's score is its
 * share of wrong answers on the same scale. */

#include <glib/gi18n.h>

#include "tailoring/tailor-method.h"

typedef struct
{
  TailorMethod parent;
  guint32 *order;      /* Of all the items. */
  guint32 *n_answered; /* By item. */
  guint32 *n_wrong;
  guint16 *places; /* By person: where in the order their next item is sought. */
} Fixed;

static TailorMethod *
fixed_create (const TailorSettings *settings, const TailorRunState *state)
{
  Fixed *self = g_new0 (Fixed, 1);

  self->order = g_new (guint32, state->n_items);
  self->n_answered = g_new (guint32, state->n_items);
  self->n_wrong = g_new (guint32, state->n_items);
  self->places = g_new (guint16, state->max_persons);

  return &self->parent;
}

static void
fixed_destroy (TailorMethod *method)
{
  Fixed *self = (Fixed *) method;

  g_free (self->order);
  g_free (self->n_answered);
  g_free (self->n_wrong);
  g_free (self->places);
  g_free (self);
}

static gsize
fixed_estimate_bytes (const TailorSettings *settings,
                      gsize n_persons,
                      gsize n_items,
                      guint n_threads)
{
  return 3 * n_items * sizeof (guint32) + n_persons * sizeof (guint16);
}

static void
fixed_start (TailorMethod *method)
{
  Fixed *self = (Fixed *) method;
  const TailorRunState *state = method->state;
  TailorRandom random;

  memset (self->n_answered, 0, state->n_items * sizeof (guint32));
  memset (self->n_wrong, 0, state->n_items * sizeof (guint32));
  memset (self->places, 0, state->max_persons * sizeof (guint16));
  tailor_random_init (&random, &state->seed, TAILOR_PURPOSE_FIXED_TEST, 0);
  tailor_random_sample (&random, self->order, state->n_items, state->n_items);
}

static gsize
fixed_select (TailorMethod *method, const guint32 *persons, gsize n, TailorResponse *questions)
{
  Fixed *self = (Fixed *) method;
  const TailorRunState *state = method->state;
  gsize n_questions = 0;

  for (gsize k = 0; k < n; k++)
    {
      const gssize item = tailor_run_state_next_of_form (state, persons[k], self->order,
                                                         state->n_items, &self->places[persons[k]]);

      if (item >= 0)
        questions[n_questions++] = (TailorResponse){ persons[k], item };
    }

  return n_questions;
}

static void
fixed_record (TailorMethod *method, const TailorResponse *responses, gsize n)
{
  Fixed *self = (Fixed *) method;

  for (gsize k = 0; k < n; k++)
    {
      self->n_answered[responses[k].item]++;
      self->n_wrong[responses[k].item] += responses[k].answer == TAILOR_WRONG;
    }
}

static guint64
fixed_count_filled (TailorMethod *method)
{
  return method->state->n_responses;
}

static double
scale_share (const TailorRunState *state, gsize count, gsize total)
{
  const gsize length = state->rules.max_length;

  return total > 0 ? (double) (count * length) / total : length / 2.0;
}

static double
score_person (const TailorRunState *state, gsize person)
{
  return scale_share (state, tailor_answers_count_right (state->seen, person),
                      state->n_asked[person]);
}

static void
fixed_observe (TailorMethod *method, TailorRoundScores *scores)
{
  const Fixed *self = (Fixed *) method;
  const TailorRunState *state = method->state;

  for (gsize i = 0; i < state->n_persons; i++)
    scores->person_scores[i] = score_person (state, i);
  for (gsize j = 0; j < state->n_items; j++)
    scores->item_scores[j] = scale_share (state, self->n_wrong[j], self->n_answered[j]);
}

static void
fixed_estimate (TailorMethod *method, TailorEstimates *estimates)
{
  const Fixed *self = (Fixed *) method;
  const TailorRunState *state = method->state;

  for (gsize i = 0; i < state->n_persons; i++)
    estimates->person_scores[i] = score_person (state, i);
  for (gsize j = 0; j < state->n_items; j++)
    estimates->item_scores[j] = scale_share (state, self->n_wrong[j], self->n_answered[j]);
  tailor_answers_assign (estimates->relations, state->seen);
}

const TailorMethodClass tailor_fixed_method = {
  .name = "fixed",
  .style = { .label = N_ ("Random fixed test"),
             .score_title = N_ ("Number right"),
             .score_digits = 2 },
  .traits = TAILOR_METHOD_IS_BASELINE,
  .get_usual_length = tailor_method_get_usual_form_length,
  .estimate_bytes = fixed_estimate_bytes,
  .create = fixed_create,
  .destroy = fixed_destroy,
  .start = fixed_start,
  .select = fixed_select,
  .record = fixed_record,
  .count_filled = fixed_count_filled,
  .observe = fixed_observe,
  .estimate = fixed_estimate,
};
