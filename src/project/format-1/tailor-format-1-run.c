/* A run's detail, whose log kept each round as one block of floats: the persons' scores, the items'
 * scores, and a memo in the layout of the method's memory.
 *
 * The memo of `bayes` held each person's posterior deviation, and then the items' limits. That of
 * `cat` and `short` held the deviations, a byte for each person's fold, padded to whole floats, and
 * the limits of five folds. The limits of 64 items at a time lay in five arrays of 64 floats. The
 * other methods had no memo. */

#include "core/tailor-variant.h"
#include "data/tailor-answers.h"
#include "project/format-1/tailor-format-1.h"

#define N_FOLDS 5
#define N_LIMITS 5
#define RESPONSE_BYTES 8

typedef struct
{
  gsize n_persons;
  gsize n_items;
} Size;

/* The cohort is converted already. */
static gboolean
find_size (GVariant *cohort, Size *size)
{
  g_autoptr (GVariant) answers = NULL;
  guint32 n_persons, n_items;

  if (g_variant_is_of_type (cohort, G_VARIANT_TYPE_VARDICT))
    answers = g_variant_lookup_value (cohort, "answers", NULL);
  if (answers == NULL || !g_variant_is_of_type (answers, G_VARIANT_TYPE_VARDICT)
      || !g_variant_lookup (answers, "persons", "u", &n_persons)
      || !g_variant_lookup (answers, "items", "u", &n_items))
    return FALSE;

  *size = (Size){ n_persons, n_items };

  return n_persons > 0 && n_items > 0 && tailor_answers_check_size (n_persons, n_items, NULL);
}

static gsize
count_limit_bytes (const Size *size)
{
  return tailor_bits_words (size->n_items) * N_LIMITS * 64 * sizeof (float);
}

/* Returns a floating "a(ddddd)". @bytes may be unaligned. */
static GVariant *
convert_limits (const guint8 *bytes, const Size *size, gsize n_folds)
{
  g_autofree double *limits = g_new (double, n_folds * size->n_items * N_LIMITS);
  double *next = limits;

  for (gsize fold = 0; fold < n_folds; fold++)
    for (gsize j = 0; j < size->n_items; j++)
      for (gsize k = 0; k < N_LIMITS; k++)
        {
          const gsize index = (j / 64 * N_LIMITS + k) * 64 + j % 64;
          float value;

          memcpy (&value, bytes + fold * count_limit_bytes (size) + index * sizeof value,
                  sizeof value);
          *next++ = value;
        }

  return g_variant_new_fixed_array (G_VARIANT_TYPE ("(ddddd)"), limits, n_folds * size->n_items,
                                    N_LIMITS * sizeof (double));
}

/* Returns a floating "a{sv}", or NULL. The length of a memo tells whose it is. The folds and their
 * limits were the same in every round, so only the first keeps them. */
static GVariant *
convert_memo (const guint8 *memo, gsize length, const Size *size, gboolean is_first)
{
  const gsize deviation_bytes = size->n_persons * sizeof (float);
  const gsize fold_bytes = (size->n_persons + sizeof (float) - 1) / sizeof (float) * sizeof (float);
  const gboolean has_folds =
      length == deviation_bytes + fold_bytes + N_FOLDS * count_limit_bytes (size);
  GVariantDict state;

  if (!has_folds && length != deviation_bytes + count_limit_bytes (size))
    return NULL;

  g_variant_dict_init (&state, NULL);
  g_variant_dict_insert_value (&state, "person-deviations",
                               tailor_variant_new_bytes (memo, deviation_bytes));
  memo += deviation_bytes;
  if (!has_folds)
    g_variant_dict_insert_value (&state, "item-limits", convert_limits (memo, size, 1));
  else if (is_first)
    {
      g_variant_dict_insert_value (&state, "person-folds",
                                   tailor_variant_new_bytes (memo, size->n_persons));
      g_variant_dict_insert_value (&state, "item-limits",
                                   convert_limits (memo + fold_bytes, size, N_FOLDS));
    }

  return g_variant_dict_end (&state);
}

/* Returns a floating "a{sv}", or NULL. */
static GVariant *
convert_round (GVariant *round, const Size *size, gboolean is_first)
{
  const gsize person_bytes = size->n_persons * sizeof (float);
  const gsize score_bytes = person_bytes + size->n_items * sizeof (float);
  g_autoptr (GVariant) responses = NULL;
  g_autoptr (GVariant) values = NULL;
  g_auto (GVariantDict) members = G_VARIANT_DICT_INIT (NULL);
  const guint8 *bytes;
  guint64 n_filled;
  gsize length;

  g_variant_get (round, "(t@ay@ay)", &n_filled, &responses, &values);
  bytes = g_variant_get_fixed_array (values, &length, 1);
  if (length < score_bytes || g_variant_get_size (responses) % RESPONSE_BYTES != 0)
    return NULL;

  if (length > score_bytes)
    {
      GVariant *state = convert_memo (bytes + score_bytes, length - score_bytes, size, is_first);

      if (state == NULL)
        return NULL;
      g_variant_dict_insert_value (&members, "state", state);
    }
  g_variant_dict_insert_value (
      &members, "responses",
      g_variant_new_fixed_array (G_VARIANT_TYPE ("(uqn)"), g_variant_get_data (responses),
                                 g_variant_get_size (responses) / RESPONSE_BYTES, RESPONSE_BYTES));
  g_variant_dict_insert (&members, "filled", "t", n_filled);
  g_variant_dict_insert_value (&members, "person-scores",
                               tailor_variant_new_bytes (bytes, person_bytes));
  g_variant_dict_insert_value (
      &members, "item-scores",
      tailor_variant_new_bytes (bytes + person_bytes, score_bytes - person_bytes));

  return g_variant_dict_end (&members);
}

/* Returns a floating "a{sv}", or NULL. */
static GVariant *
convert_log (GVariant *log, const Size *size)
{
  g_auto (GVariantBuilder) converted = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aa{sv}"));
  g_autoptr (GVariant) settings = NULL;
  g_autoptr (GVariant) rounds = NULL;
  GVariantDict members;

  if (!g_variant_is_of_type (log, G_VARIANT_TYPE ("(a{ss}a(tayay))")))
    return NULL;

  g_variant_get (log, "(@a{ss}@a*)", &settings, &rounds);
  for (gsize r = 0; r < g_variant_n_children (rounds); r++)
    {
      g_autoptr (GVariant) stored = g_variant_get_child_value (rounds, r);
      GVariant *round = convert_round (stored, size, r == 0);

      if (round == NULL)
        return NULL;
      g_variant_builder_add_value (&converted, round);
    }

  g_variant_dict_init (&members, NULL);
  g_variant_dict_insert_value (&members, "settings", settings);
  g_variant_dict_insert_value (&members, "rounds", g_variant_builder_end (&converted));

  return g_variant_dict_end (&members);
}

static GVariant *
convert_run (GVariant *run)
{
  g_autoptr (GVariant) cohort = NULL;
  g_autoptr (GVariant) stored_log = NULL;
  g_autoptr (GVariant) final_scores = NULL;
  g_autoptr (GVariant) bank = NULL;
  GVariantDict members;
  GVariant *log;
  Size size;

  g_variant_get (run, "(vv@aymv)", &cohort, &stored_log, &final_scores, &bank);
  log = find_size (cohort, &size) ? convert_log (stored_log, &size) : NULL;
  if (log == NULL)
    return NULL;

  g_variant_dict_init (&members, NULL);
  g_variant_dict_insert_value (&members, "cohort", cohort);
  g_variant_dict_insert_value (&members, "log", log);
  if (g_variant_get_size (final_scores) > 0)
    g_variant_dict_insert_value (&members, "final-scores", final_scores);
  if (bank != NULL)
    g_variant_dict_insert_value (&members, "learned-bank", bank);

  return g_variant_dict_end (&members);
}

const TailorFormat1Part tailor_format_1_run = { "(vvaymv)", convert_run };
