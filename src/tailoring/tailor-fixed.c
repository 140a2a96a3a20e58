/* The method `fixed`: the same randomly drawn items for everyone, scored by number right.
 *
 * A person who has no answer on file to one of them is not given another; their score is then the
 * share right of what they answered, scaled to the test's length. An item's score is its share of
 * wrong answers on the same scale. */

#include <glib/gi18n.h>

#include "tailoring/tailor-method.h"

#define DEFAULT_LENGTH 20

typedef struct
{
  TailorMethod parent;
  const TailorSitting *sitting;
  gsize length;
  guint32 *form;
  guint32 *n_answered; /* By item. */
  guint32 *n_wrong;
  gsize n_given; /* Items of the form put so far. */
  guint64 n_responses;
} Fixed;

static TailorMethod *
fixed_create (const TailorSettings *settings,
              gsize n_persons,
              gsize n_items,
              guint n_threads,
              GError **error)
{
  Fixed *self = g_new0 (Fixed, 1);
  const gsize length = tailor_settings_get_integer (settings, "length");

  self->length = length > 0 ? MIN (length, n_items) : MIN (DEFAULT_LENGTH, (n_items + 1) / 2);
  self->form = g_new (guint32, n_items);
  self->n_answered = g_new (guint32, n_items);
  self->n_wrong = g_new (guint32, n_items);

  return &self->parent;
}

static void
fixed_destroy (TailorMethod *method)
{
  Fixed *self = (Fixed *) method;

  g_free (self->form);
  g_free (self->n_answered);
  g_free (self->n_wrong);
  g_free (self);
}

static void
fixed_start (TailorMethod *method, const TailorSitting *sitting)
{
  Fixed *self = (Fixed *) method;
  TailorRandom random;

  self->sitting = sitting;
  self->n_given = 0;
  self->n_responses = 0;
  memset (self->n_answered, 0, sitting->n_items * sizeof (guint32));
  memset (self->n_wrong, 0, sitting->n_items * sizeof (guint32));
  tailor_random_init (&random, &sitting->seed, TAILOR_PURPOSE_FIXED_TEST, 0);
  tailor_random_sample (&random, self->form, sitting->n_items, self->length);
}

/* An item that nobody can be asked takes no round. */
static void
fixed_play (TailorMethod *method, TailorDesk *desk)
{
  Fixed *self = (Fixed *) method;
  const TailorSitting *sitting = self->sitting;
  const guint64 before = self->n_responses;

  while (self->n_responses == before && self->n_given < self->length)
    {
      const gsize item = self->form[self->n_given++];

      for (gsize i = 0; i < sitting->n_persons; i++)
        if (tailor_bits_get (sitting->askable + i * sitting->stride, item))
          {
            self->n_wrong[item] += tailor_desk_ask (desk, i, item) == TAILOR_WRONG;
            self->n_answered[item]++;
          }
      self->n_responses += self->n_answered[item];
    }
}

static guint64
fixed_count_filled (TailorMethod *method)
{
  return ((Fixed *) method)->n_responses;
}

static double
scaled_share (const Fixed *self, gsize count, gsize total)
{
  return total > 0 ? (double) (count * self->length) / total : self->length / 2.0;
}

static double
person_score (const Fixed *self, gsize person)
{
  return scaled_share (self, tailor_answers_count_right (self->sitting->seen, person),
                       self->sitting->n_asked[person]);
}

static void
fixed_observe (TailorMethod *method, TailorStanding *standing)
{
  const Fixed *self = (Fixed *) method;

  for (gsize i = 0; i < self->sitting->n_persons; i++)
    standing->person_scores[i] = person_score (self, i);
  for (gsize j = 0; j < self->sitting->n_items; j++)
    standing->item_scores[j] = scaled_share (self, self->n_wrong[j], self->n_answered[j]);
}

static void
fixed_finish (TailorMethod *method, TailorEstimates *estimates)
{
  const Fixed *self = (Fixed *) method;

  for (gsize i = 0; i < self->sitting->n_persons; i++)
    {
      estimates->person_scores[i] = person_score (self, i);
      estimates->stops[i] =
          self->sitting->n_asked[i] == self->length ? TAILOR_STOP_LENGTH : TAILOR_STOP_NO_ITEMS;
    }
  for (gsize j = 0; j < self->sitting->n_items; j++)
    estimates->item_scores[j] = scaled_share (self, self->n_wrong[j], self->n_answered[j]);
  tailor_answers_assign (estimates->relations, self->sitting->seen);
}

const TailorMethodClass tailor_fixed_method = {
  .name = "fixed",
  .style = { .label = N_ ("Random fixed test"),
             .score_title = N_ ("Number right"),
             .score_digits = 2 },
  .traits = TAILOR_METHOD_IS_BASELINE,
  .create = fixed_create,
  .destroy = fixed_destroy,
  .start = fixed_start,
  .play = fixed_play,
  .count_filled = fixed_count_filled,
  .observe = fixed_observe,
  .finish = fixed_finish,
};
