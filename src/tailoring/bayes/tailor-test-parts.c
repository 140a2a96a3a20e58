#include "tailoring/bayes/tailor-test-parts.h"

#include "irt/tailor-keying.h"

/* Parts of the names of attributes that are about content, the most telling first. */
static const char *const content_words[] = {
  "area",    "content", "domain",  "subject", "subtest", "scale", "strand",   "topic",
  "section", "part",    "chapter", "passage", "testlet", "unit",  "stimulus",
};

/* Lower is likelier to be about content. */
static gsize
rank_name (const char *name)
{
  g_autofree char *lower = g_ascii_strdown (name, -1);
  gsize rank = 0;

  while (rank < G_N_ELEMENTS (content_words) && strstr (lower, content_words[rank]) == NULL)
    rank++;

  return rank;
}

static TailorTestParts
number_groups (const TailorAttributes *attributes, gsize column, gsize n_items)
{
  g_autoptr (GHashTable) numbers = g_hash_table_new (g_str_hash, g_str_equal);
  TailorTestParts groups = { 0, g_new (guint32, n_items) };

  for (gsize j = 0; j < n_items; j++)
    {
      const char *value = tailor_attributes_get (attributes, j, column);

      if (value[0] != '\0' && !g_hash_table_contains (numbers, value))
        g_hash_table_insert (numbers, (gpointer) value, GSIZE_TO_POINTER (groups.n_groups++));
      groups.of_item[j] = value[0] != '\0' ? GPOINTER_TO_SIZE (g_hash_table_lookup (numbers, value))
                                           : TAILOR_NO_GROUP;
    }

  return groups;
}

void
tailor_test_parts_find (const TailorAttributes *attributes,
                        gsize n_items,
                        gsize most_areas,
                        TailorTestParts *areas,
                        TailorTestParts *passages)
{
  gsize area_rank = G_MAXSIZE, passage_rank = G_MAXSIZE;

  tailor_test_parts_clear (areas);
  tailor_test_parts_clear (passages);
  for (gsize column = 0; column < tailor_attributes_get_n_columns (attributes); column++)
    {
      const char *name = tailor_attributes_get_name (attributes, column);
      const gsize rank = rank_name (name);
      TailorTestParts groups = number_groups (attributes, column, n_items);
      TailorTestParts *best = groups.n_groups <= most_areas ? areas : passages;
      gsize *best_rank = best == areas ? &area_rank : &passage_rank;

      /* Groups of fewer than two items, on average, are names or numbers of single items. */
      if (groups.n_groups >= 2 && 2 * groups.n_groups <= n_items && rank < *best_rank
          && !g_strv_contains (tailor_calibration_attributes, name))
        {
          tailor_test_parts_clear (best);
          *best = groups;
          *best_rank = rank;
        }
      else
        tailor_test_parts_clear (&groups);
    }
}

void
tailor_test_parts_clear (TailorTestParts *self)
{
  g_clear_pointer (&self->of_item, g_free);
  self->n_groups = 0;
}
