/* What a round's implied answers are rebuilt from, as the state of `bayes`, `cat` and `short` in a
 * log: see docs/project-format.md. */

#include "core/tailor-variant.h"
#include "tailoring/calibrated/tailor-implication.h"

#define LIMITS_TYPE "(ddddd)"

/* One item's part of a TailorLimitWord. */
typedef struct
{
  double sign;
  double b;
  double blur;
  double right;
  double wrong;
} Limits;

static void
save_sets (const TailorUnlinkedSets *sets, const TailorAnswers *seen, GVariantDict *members)
{
  g_variant_dict_insert_value (members, "person-sets",
                               g_variant_new_fixed_array (G_VARIANT_TYPE_UINT32, sets->of_person,
                                                          seen->n_persons, sizeof (guint32)));
  g_variant_dict_insert_value (members, "set-items",
                               g_variant_new_fixed_array (G_VARIANT_TYPE_UINT64, sets->items,
                                                          sets->n_sets * seen->stride,
                                                          sizeof (guint64)));
}

/* The sets point into @persons and @items, both (nullable). There are none unless both fit @seen.
 */
static TailorUnlinkedSets
read_sets (GVariant *persons, GVariant *items, const TailorAnswers *seen)
{
  TailorUnlinkedSets sets = { 0 };
  gsize n_persons, n_words;

  if (persons == NULL || items == NULL)
    return sets;

  sets.of_person = g_variant_get_fixed_array (persons, &n_persons, sizeof (guint32));
  sets.items = g_variant_get_fixed_array (items, &n_words, sizeof (guint64));
  sets.n_sets = n_persons == seen->n_persons ? n_words / seen->stride : 0;

  return sets;
}

GVariant *
tailor_implication_save_items (const TailorImplication *self)
{
  const TailorAnswers *seen = self->seen;
  g_autofree Limits *limits = g_new (Limits, self->n_folds * seen->n_items);
  GVariantDict members;

  for (gsize fold = 0; fold < self->n_folds; fold++)
    for (gsize j = 0; j < seen->n_items; j++)
      {
        const TailorLimitWord *word = &self->limits[fold * seen->stride + j / 64];
        const gsize k = j % 64;

        limits[fold * seen->n_items + j] =
            (Limits){ word->sign[k], word->b[k], word->blur[k], word->right[k], word->wrong[k] };
      }

  g_variant_dict_init (&members, NULL);
  g_variant_dict_insert_value (&members, "item-limits",
                               g_variant_new_fixed_array (G_VARIANT_TYPE (LIMITS_TYPE), limits,
                                                          self->n_folds * seen->n_items,
                                                          sizeof (Limits)));
  if (self->folds != NULL)
    g_variant_dict_insert_value (&members, "person-folds",
                                 tailor_variant_new_bytes (self->folds, seen->n_persons));
  if (self->unlinked->n_sets > 0)
    save_sets (self->unlinked, seen, &members);

  return g_variant_ref_sink (g_variant_dict_end (&members));
}

GVariant *
tailor_implication_save (const TailorImplication *self, GVariant *items)
{
  GVariantDict members;

  g_variant_dict_init (&members, items);
  g_variant_dict_insert_value (
      &members, "person-deviations",
      tailor_variant_new_bytes (self->sds, self->seen->n_persons * sizeof (float)));

  return g_variant_ref_sink (g_variant_dict_end (&members));
}

gboolean
tailor_implication_check_state (GVariant *state, gsize n_persons, gsize n_items)
{
  g_autoptr (GVariant) limits =
      g_variant_lookup_value (state, "item-limits", G_VARIANT_TYPE ("a" LIMITS_TYPE));
  g_autoptr (GVariant) sds =
      g_variant_lookup_value (state, "person-deviations", G_VARIANT_TYPE_BYTESTRING);
  g_autoptr (GVariant) stored_folds =
      g_variant_lookup_value (state, "person-folds", G_VARIANT_TYPE_BYTESTRING);
  const gsize n_limits = limits != NULL ? g_variant_n_children (limits) : 0;
  const gsize n_folds = n_limits / n_items;
  const guint8 *folds;

  if (n_folds == 0 || n_folds > TAILOR_MAX_FOLDS || n_limits % n_items != 0 || sds == NULL
      || tailor_variant_peek_bytes (sds, n_persons, sizeof (float)) == NULL)
    return FALSE;
  if (stored_folds == NULL)
    return TRUE;

  folds = tailor_variant_peek_bytes (stored_folds, n_persons, sizeof (guint8));
  for (gsize i = 0; folds != NULL && i < n_persons; i++)
    if (folds[i] >= n_folds)
      return FALSE;

  return folds != NULL;
}

/* Returns: (transfer full): the words of every fold, for g_aligned_free(). */
static TailorLimitWord *
read_limits (GVariant *state, gsize n_items, gsize *n_folds)
{
  g_autoptr (GVariant) stored = g_variant_lookup_value (state, "item-limits", NULL);
  const gsize stride = tailor_bits_words (n_items);
  gsize n;
  const Limits *limits = g_variant_get_fixed_array (stored, &n, sizeof (Limits));
  TailorLimitWord *words = tailor_vector_new0 (TailorLimitWord, n / n_items * stride);

  *n_folds = n / n_items;
  for (gsize fold = 0; fold < *n_folds; fold++)
    for (gsize j = 0; j < n_items; j++)
      {
        const Limits *item = &limits[fold * n_items + j];
        TailorLimitWord *word = &words[fold * stride + j / 64];

        word->sign[j % 64] = item->sign;
        word->b[j % 64] = item->b;
        word->blur[j % 64] = item->blur;
        word->right[j % 64] = item->right;
        word->wrong[j % 64] = item->wrong;
      }

  return words;
}

void
tailor_implication_relate (const TailorSettings *settings,
                           const TailorAnswers *seen,
                           const TailorRoundScores *scores,
                           TailorAnswers *relations,
                           TailorContext *context)
{
  GVariant *state = scores->method_state;
  g_autofree float *sds = g_new (float, seen->n_persons);
  g_autofree guint8 *folds = g_new (guint8, seen->n_persons);
  g_autoptr (GVariant) person_sets =
      g_variant_lookup_value (state, "person-sets", G_VARIANT_TYPE ("au"));
  g_autoptr (GVariant) set_items =
      g_variant_lookup_value (state, "set-items", G_VARIANT_TYPE ("at"));
  const TailorUnlinkedSets unlinked = read_sets (person_sets, set_items, seen);
  TailorImplication implication = {
    .seen = seen, .thetas = scores->person_scores, .sds = sds, .unlinked = &unlinked
  };
  TailorLimitWord *limits = read_limits (state, seen->n_items, &implication.n_folds);

  implication.limits = limits;
  tailor_variant_read_member (state, "person-deviations", sds, seen->n_persons, sizeof (float));
  if (tailor_variant_read_member (state, "person-folds", folds, seen->n_persons, sizeof (guint8)))
    implication.folds = folds;
  tailor_implication_find (&implication, relations, context);
  g_aligned_free (limits);
}
