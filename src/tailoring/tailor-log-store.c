/* A log as it is stored in a project: see docs/project-format.md. */

#include "core/tailor-variant.h"
#include "tailoring/tailor-log.h"

#define RESPONSE_TYPE "(uqn)"

/* A response, laid out as RESPONSE_TYPE is. */
typedef struct
{
  guint32 person;
  guint16 item;
  gint16 answer;
} StoredResponse;

static gboolean
has_same_bytes (GVariant *a, GVariant *b)
{
  const gsize size = g_variant_get_size (a);

  return a == b
         || (size == g_variant_get_size (b) && size > 0
             && memcmp (g_variant_get_data (a), g_variant_get_data (b), size) == 0);
}

/* Returns a floating "a{sv}" of the members of @state that differ from those @before (nullable). */
static GVariant *
find_changes (GVariant *state, GVariant *before)
{
  GVariantBuilder changes;
  GVariantIter iter;
  const char *key;
  GVariant *value;

  g_variant_builder_init (&changes, G_VARIANT_TYPE_VARDICT);
  g_variant_iter_init (&iter, state);
  while (g_variant_iter_loop (&iter, "{&sv}", &key, &value))
    {
      g_autoptr (GVariant) old = before != NULL ? g_variant_lookup_value (before, key, NULL) : NULL;

      if (old == NULL || !has_same_bytes (old, value))
        g_variant_builder_add (&changes, "{sv}", key, value);
    }

  return g_variant_builder_end (&changes);
}

/* Returns: (transfer full): the state @before (nullable) with the @changes (nullable) made. */
static GVariant *
apply_changes (GVariant *before, GVariant *changes)
{
  GVariantDict state;
  GVariantIter iter;
  const char *key;
  GVariant *value;

  g_variant_dict_init (&state, before);
  if (changes != NULL)
    for (g_variant_iter_init (&iter, changes); g_variant_iter_loop (&iter, "{&sv}", &key, &value);)
      g_variant_dict_insert_value (&state, key, value);

  return g_variant_ref_sink (g_variant_dict_end (&state));
}

static GVariant *
get_state_before (const TailorLog *self, gsize round)
{
  return round > 0 ? tailor_log_get_round (self, round - 1)->scores.method_state : NULL;
}

/* Returns a floating "ay". */
static GVariant *
list_points (const TailorRound *round)
{
  g_autofree guint8 *points = g_new (guint8, round->n_responses);

  for (gsize k = 0; k < round->n_responses; k++)
    points[k] = round->responses[k].points;

  return tailor_variant_new_bytes (points, round->n_responses);
}

static GVariant *
round_to_variant (const TailorLog *self, gsize number)
{
  const TailorRound *round = tailor_log_get_round (self, number);
  const TailorRoundScores *scores = &round->scores;
  g_autofree StoredResponse *responses = g_new (StoredResponse, round->n_responses);
  GVariantBuilder members;

  for (gsize k = 0; k < round->n_responses; k++)
    responses[k] = (StoredResponse){ round->responses[k].person, round->responses[k].item,
                                     round->responses[k].answer };

  g_variant_builder_init (&members, G_VARIANT_TYPE_VARDICT);
  g_variant_builder_add (&members, "{sv}", "responses",
                         g_variant_new_fixed_array (G_VARIANT_TYPE (RESPONSE_TYPE), responses,
                                                    round->n_responses, sizeof (StoredResponse)));
  g_variant_builder_add (&members, "{sv}", "filled", g_variant_new_uint64 (scores->n_filled));
  g_variant_builder_add (
      &members, "{sv}", "person-scores",
      tailor_variant_new_bytes (scores->person_scores,
                                tailor_log_get_n_persons (self) * sizeof (float)));
  g_variant_builder_add (&members, "{sv}", "item-scores",
                         tailor_variant_new_bytes (scores->item_scores,
                                                   tailor_log_get_n_items (self) * sizeof (float)));
  if (scores->person_errors != NULL)
    g_variant_builder_add (
        &members, "{sv}", "person-errors",
        tailor_variant_new_bytes (scores->person_errors,
                                  tailor_log_get_n_persons (self) * sizeof (float)));
  if (round->standings != NULL)
    g_variant_builder_add (
        &members, "{sv}", "standings",
        tailor_variant_new_bytes (round->standings, round->n_responses * sizeof (TailorStanding)));
  if (tailor_log_get_full_points (self) != NULL)
    g_variant_builder_add (&members, "{sv}", "points", list_points (round));
  if (scores->method_state != NULL)
    g_variant_builder_add (&members, "{sv}", "state",
                           find_changes (scores->method_state, get_state_before (self, number)));

  return g_variant_builder_end (&members);
}

GVariant *
tailor_log_to_variant (const TailorLog *self)
{
  GVariantBuilder rounds;
  GVariantDict members;

  g_variant_builder_init (&rounds, G_VARIANT_TYPE ("aa{sv}"));
  for (gsize r = 0; !tailor_log_is_empty (self) && r <= tailor_log_get_n_rounds (self); r++)
    g_variant_builder_add_value (&rounds, round_to_variant (self, r));

  g_variant_dict_init (&members, NULL);
  g_variant_dict_insert_value (&members, "settings",
                               tailor_settings_to_variant (tailor_log_get_settings (self)));
  g_variant_dict_insert_value (&members, "rounds", g_variant_builder_end (&rounds));
  if (tailor_log_get_full_points (self) != NULL)
    g_variant_dict_insert_value (&members, "full-points",
                                 tailor_variant_new_bytes (tailor_log_get_full_points (self),
                                                           tailor_log_get_n_items (self)));

  return g_variant_dict_end (&members);
}

static gboolean
read_points (const guint8 *full_points, GVariant *members, TailorRound *round)
{
  g_autofree guint8 *points = g_new (guint8, round->n_responses);

  if (round->n_responses > 0
      && !tailor_variant_read_member (members, "points", points, round->n_responses, 1))
    return FALSE;

  for (gsize k = 0; k < round->n_responses; k++)
    {
      TailorResponse *response = &round->responses[k];
      const guint full = full_points[response->item];

      if (points[k] > full || (points[k] == full) != (response->answer == TAILOR_RIGHT))
        return FALSE;
      response->points = points[k];
    }

  return TRUE;
}

static gboolean
read_round (TailorLog *self, gsize number, GVariant *members)
{
  const TailorMethodClass *klass = tailor_method_from_settings (tailor_log_get_settings (self));
  const gsize n_persons = tailor_log_get_n_persons (self), n_items = tailor_log_get_n_items (self);
  g_autoptr (GVariant) stored =
      g_variant_lookup_value (members, "responses", G_VARIANT_TYPE ("a" RESPONSE_TYPE));
  g_autoptr (GVariant) changes = g_variant_lookup_value (members, "state", G_VARIANT_TYPE_VARDICT);
  const StoredResponse *responses;
  TailorRoundScores *scores;
  TailorRound *round;
  gsize n;

  if (stored == NULL)
    return FALSE;

  responses = g_variant_get_fixed_array (stored, &n, sizeof (StoredResponse));
  round = tailor_log_add_round (self, n);
  for (gsize k = 0; k < n; k++)
    {
      if (responses[k].person >= n_persons || responses[k].item >= n_items
          || ABS (responses[k].answer) != 1)
        return FALSE;
      round->responses[k] =
          (TailorResponse){ responses[k].person, responses[k].item, responses[k].answer,
                            responses[k].answer == TAILOR_RIGHT };
    }

  if (tailor_log_get_full_points (self) != NULL
      && !read_points (tailor_log_get_full_points (self), members, round))
    return FALSE;
  if (round->standings != NULL
      && !tailor_variant_read_member (members, "standings", round->standings, n,
                                      sizeof (TailorStanding)))
    return FALSE;

  scores = &round->scores;
  if (scores->person_errors != NULL
      && !tailor_variant_read_member (members, "person-errors", scores->person_errors, n_persons,
                                      sizeof (float)))
    g_clear_pointer (&scores->person_errors, g_free);
  if (klass->check_state != NULL)
    {
      scores->method_state = apply_changes (get_state_before (self, number), changes);
      if (!klass->check_state (scores->method_state, n_persons, n_items))
        return FALSE;
    }

  return g_variant_lookup (members, "filled", "t", &scores->n_filled)
         && tailor_variant_read_member (members, "person-scores", scores->person_scores, n_persons,
                                        sizeof (float))
         && tailor_variant_read_member (members, "item-scores", scores->item_scores, n_items,
                                        sizeof (float));
}

TailorLog *
tailor_log_new_from_variant (GVariant *variant, gsize n_persons, gsize n_items, GError **error)
{
  g_autoptr (TailorSettings) settings = tailor_settings_new ();
  g_autoptr (TailorLog) self = NULL;
  g_autoptr (GVariant) values = NULL;
  g_autoptr (GVariant) rounds = NULL;
  g_autofree guint8 *full_points = g_new (guint8, n_items);

  if (!tailor_variant_check (variant, "a{sv}", error))
    return NULL;

  values = g_variant_lookup_value (variant, "settings", G_VARIANT_TYPE ("a{ss}"));
  rounds = g_variant_lookup_value (variant, "rounds", G_VARIANT_TYPE ("aa{sv}"));
  if (values == NULL || rounds == NULL || g_variant_n_children (rounds) == 0)
    return tailor_variant_damaged (error);

  tailor_method_declare_settings (settings);
  if (!tailor_settings_load_variant (settings, values, error))
    return NULL;

  self = tailor_log_new (settings, n_persons, n_items);
  if (tailor_variant_read_member (variant, "full-points", full_points, n_items, 1))
    {
      if (memchr (full_points, 0, n_items) != NULL)
        return tailor_variant_damaged (error);
      tailor_log_set_full_points (self, full_points);
    }
  for (gsize r = 0; r < g_variant_n_children (rounds); r++)
    {
      g_autoptr (GVariant) round = g_variant_get_child_value (rounds, r);

      if (!read_round (self, r, round))
        return tailor_variant_damaged (error);
    }

  return g_steal_pointer (&self);
}
