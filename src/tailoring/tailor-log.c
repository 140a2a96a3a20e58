#include "tailoring/tailor-log.h"

struct _TailorLog
{
  TailorSettings *settings;
  gsize n_persons;
  gsize n_items;
  guint8 *full_points;
  gboolean has_errors;
  gboolean is_one_by_one;
  GPtrArray *rounds;
};

static void
round_clear (gpointer data)
{
  TailorRound *round = data;

  g_free (round->responses);
  g_free (round->standings);
  g_free (round->scores.person_errors);
  g_free (round->scores.person_scores);
  g_clear_pointer (&round->scores.method_state, g_variant_unref);
}

static void
round_unref (gpointer round)
{
  g_atomic_rc_box_release_full (round, round_clear);
}

TailorLog *
tailor_log_new (const TailorSettings *settings, gsize n_persons, gsize n_items)
{
  TailorLog *self = g_atomic_rc_box_new0 (TailorLog);

  self->settings = tailor_settings_copy (settings);
  self->n_persons = n_persons;
  self->n_items = n_items;
  self->has_errors = (tailor_method_get_traits (settings) & TAILOR_METHOD_ESTIMATES_ABILITY) != 0;
  self->is_one_by_one = tailor_method_is_one_by_one (settings);
  self->rounds = g_ptr_array_new_with_free_func (round_unref);

  return self;
}

void
tailor_log_set_full_points (TailorLog *self, const guint8 *full_points)
{
  g_free (self->full_points);
  self->full_points = g_memdup2 (full_points, self->n_items);
}

const guint8 *
tailor_log_get_full_points (const TailorLog *self)
{
  return self->full_points;
}

TailorRound *
tailor_log_add_round (TailorLog *self, gsize n_responses)
{
  TailorRound *round = g_atomic_rc_box_new0 (TailorRound);

  round->responses = g_new (TailorResponse, n_responses);
  round->n_responses = n_responses;
  round->n_responses_so_far = n_responses;
  if (self->rounds->len > 0)
    round->n_responses_so_far +=
        tailor_log_get_round (self, self->rounds->len - 1)->n_responses_so_far;
  round->scores.person_scores = g_new0 (float, self->n_persons + self->n_items);
  round->scores.item_scores = round->scores.person_scores + self->n_persons;
  if (self->has_errors)
    round->scores.person_errors = g_new0 (float, self->n_persons);
  if (self->is_one_by_one)
    round->standings = g_new0 (TailorStanding, n_responses);
  g_ptr_array_add (self->rounds, round);

  return round;
}

void
tailor_log_drop_round (TailorLog *self)
{
  g_ptr_array_remove_index (self->rounds, self->rounds->len - 1);
}

TailorLog *
tailor_log_snapshot (const TailorLog *self)
{
  TailorLog *copy = tailor_log_new (self->settings, self->n_persons, self->n_items);

  tailor_log_set_full_points (copy, self->full_points);
  for (guint r = 0; r < self->rounds->len; r++)
    g_ptr_array_add (copy->rounds, g_atomic_rc_box_acquire (self->rounds->pdata[r]));

  return copy;
}

TailorLog *
tailor_log_ref (const TailorLog *self)
{
  return g_atomic_rc_box_acquire ((TailorLog *) self);
}

static void
log_clear (gpointer data)
{
  TailorLog *self = data;

  tailor_settings_free (self->settings);
  g_free (self->full_points);
  g_ptr_array_unref (self->rounds);
}

void
tailor_log_unref (TailorLog *self)
{
  g_atomic_rc_box_release_full (self, log_clear);
}

const TailorSettings *
tailor_log_get_settings (const TailorLog *self)
{
  return self->settings;
}

gsize
tailor_log_get_n_persons (const TailorLog *self)
{
  return self->n_persons;
}

gsize
tailor_log_get_n_items (const TailorLog *self)
{
  return self->n_items;
}

gboolean
tailor_log_is_empty (const TailorLog *self)
{
  return self->rounds->len == 0;
}

gsize
tailor_log_get_n_rounds (const TailorLog *self)
{
  return MAX (self->rounds->len, 1) - 1;
}

const TailorRound *
tailor_log_get_round (const TailorLog *self, gsize round)
{
  g_assert (round < self->rounds->len);

  return self->rounds->pdata[round];
}

static int
compare_person (gconstpointer key, gconstpointer element)
{
  const gsize wanted = *(const gsize *) key;
  const gsize person = ((const TailorResponse *) element)->person;

  return (wanted > person) - (wanted < person);
}

const TailorResponse *
tailor_round_find (const TailorRound *self, gsize person)
{
  const TailorResponse *found;

  if (self->n_responses == 0)
    return NULL;

  found = bsearch (&person, self->responses, self->n_responses, sizeof (TailorResponse),
                   compare_person);
  while (found != NULL && found + 1 < self->responses + self->n_responses
         && found[1].person == person)
    found++;

  return found;
}

TailorStanding
tailor_round_get_standing (const TailorRound *self, gsize index)
{
  const gsize person = self->responses[index].person;
  const float *errors = self->scores.person_errors;

  if (self->standings != NULL)
    return self->standings[index];

  return (TailorStanding){ self->scores.person_scores[person],
                           errors != NULL ? errors[person] : NAN };
}

TailorAnswers *
tailor_log_rebuild_seen (const TailorLog *self, gsize round)
{
  TailorAnswers *seen = tailor_answers_new (self->n_persons, self->n_items);

  if (self->full_points != NULL)
    tailor_answers_set_full_points (seen, self->full_points);
  for (gsize r = 1; r <= round; r++)
    {
      const TailorRound *past = tailor_log_get_round (self, r);

      for (gsize n = 0; n < past->n_responses; n++)
        tailor_answers_set_points (seen, past->responses[n].person, past->responses[n].item,
                                   past->responses[n].points);
    }

  return seen;
}

TailorAnswers *
tailor_log_rebuild_relations (const TailorLog *self,
                              gsize round,
                              const TailorAnswers *seen,
                              TailorContext *context)
{
  const TailorMethodClass *klass = tailor_method_from_settings (self->settings);
  TailorAnswers *relations;

  if (klass->relate == NULL)
    return tailor_answers_ref (seen);

  relations = tailor_answers_new (self->n_persons, self->n_items);
  klass->relate (self->settings, seen, &tailor_log_get_round (self, round)->scores, relations,
                 context);

  return relations;
}
