#include "tailoring/tailor-log.h"

#include "core/tailor-variant.h"

#define ROUND_TYPE "(tayay)"

struct _TailorLog
{
  TailorSettings *settings;
  gsize n_persons;
  gsize n_items;
  gsize n_values; /* In a standing: person scores, item scores and memo, in one block. */
  GPtrArray *rounds;
};

static void
round_clear (gpointer data)
{
  TailorRound *round = data;

  g_free (round->responses);
  g_free (round->standing.person_scores);
}

static void
round_unref (gpointer round)
{
  g_atomic_rc_box_release_full (round, round_clear);
}

TailorLog *
tailor_log_new (const TailorSettings *settings, gsize n_persons, gsize n_items)
{
  TailorLog *self = g_atomic_rc_box_new (TailorLog);
  const TailorMethodClass *klass = tailor_method_from_settings (settings);

  self->settings = tailor_settings_copy (settings);
  self->n_persons = n_persons;
  self->n_items = n_items;
  self->n_values =
      n_persons + n_items
      + (klass->memo_size != NULL ? klass->memo_size (settings, n_persons, n_items) : 0);
  self->rounds = g_ptr_array_new_with_free_func (round_unref);

  return self;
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
  round->standing.person_scores = g_new0 (float, self->n_values);
  round->standing.item_scores = round->standing.person_scores + self->n_persons;
  round->standing.memo = round->standing.item_scores + self->n_items;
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
  if (self->n_responses == 0)
    return NULL;

  return bsearch (&person, self->responses, self->n_responses, sizeof (TailorResponse),
                  compare_person);
}

TailorAnswers *
tailor_log_rebuild_seen (const TailorLog *self, gsize round)
{
  TailorAnswers *seen = tailor_answers_new (self->n_persons, self->n_items);

  for (gsize r = 1; r <= round; r++)
    {
      const TailorRound *past = tailor_log_get_round (self, r);

      for (gsize n = 0; n < past->n_responses; n++)
        tailor_answers_set (seen, past->responses[n].person, past->responses[n].item,
                            past->responses[n].answer);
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
  klass->relate (self->settings, seen, &tailor_log_get_round (self, round)->standing, relations,
                 context);

  return relations;
}

GVariant *
tailor_log_to_variant (const TailorLog *self)
{
  GVariantBuilder rounds;

  g_variant_builder_init (&rounds, G_VARIANT_TYPE ("a" ROUND_TYPE));
  for (guint r = 0; r < self->rounds->len; r++)
    {
      const TailorRound *round = tailor_log_get_round (self, r);

      g_variant_builder_add (
          &rounds, "(t@ay@ay)", round->standing.n_filled,
          tailor_variant_new_bytes (round->responses, round->n_responses * sizeof (TailorResponse)),
          tailor_variant_new_bytes (round->standing.person_scores,
                                    self->n_values * sizeof (float)));
    }

  return g_variant_new ("(@a{ss}a" ROUND_TYPE ")", tailor_settings_to_variant (self->settings),
                        &rounds);
}

static gboolean
read_round (TailorLog *self, GVariant *variant)
{
  g_autoptr (GVariant) responses = NULL;
  g_autoptr (GVariant) standing = NULL;
  gconstpointer response_bytes, values;
  TailorRound *round;
  guint64 n_filled;
  gsize n;

  g_variant_get (variant, "(t@ay@ay)", &n_filled, &responses, &standing);
  n = g_variant_get_size (responses) / sizeof (TailorResponse);
  response_bytes = tailor_variant_peek_bytes (responses, n, sizeof (TailorResponse));
  values = tailor_variant_peek_bytes (standing, self->n_values, sizeof (float));
  if (response_bytes == NULL || values == NULL)
    return FALSE;

  round = tailor_log_add_round (self, n);
  round->standing.n_filled = n_filled;
  memcpy (round->standing.person_scores, values, self->n_values * sizeof (float));
  if (n > 0)
    memcpy (round->responses, response_bytes, n * sizeof (TailorResponse));
  for (gsize i = 0; i < n; i++)
    if (round->responses[i].person >= self->n_persons || round->responses[i].item >= self->n_items
        || ABS (round->responses[i].answer) != 1)
      return FALSE;

  return TRUE;
}

TailorLog *
tailor_log_new_from_variant (GVariant *variant, gsize n_persons, gsize n_items, GError **error)
{
  g_autoptr (TailorSettings) settings = tailor_settings_new ();
  g_autoptr (TailorLog) self = NULL;
  g_autoptr (GVariant) values = NULL;
  g_autoptr (GVariant) rounds = NULL;

  if (!tailor_variant_check (variant, "(a{ss}a" ROUND_TYPE ")", error))
    return NULL;

  g_variant_get (variant, "(@a{ss}@a*)", &values, &rounds);
  tailor_method_declare_settings (settings);
  if (!tailor_settings_load_variant (settings, values, error))
    return NULL;

  self = tailor_log_new (settings, n_persons, n_items);
  for (gsize r = 0; r < g_variant_n_children (rounds); r++)
    {
      g_autoptr (GVariant) round = g_variant_get_child_value (rounds, r);

      if (!read_round (self, round))
        return tailor_variant_damaged (error);
    }

  return self->rounds->len > 0 ? g_steal_pointer (&self) : tailor_variant_damaged (error);
}
