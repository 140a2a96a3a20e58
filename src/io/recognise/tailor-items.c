#include "io/recognise/tailor-items.h"

#include <glib/gi18n.h>

#include "io/recognise/tailor-columns.h"

gboolean
tailor_items_apply_key (TailorCoding *items,
                        gsize n,
                        const TailorKey *key,
                        TailorReading *reading,
                        GError **error)
{
  g_autofree const char **names = g_new (const char *, n);
  g_autofree const char **keys = g_new0 (const char *, n);
  /* These are our own names, given to the answers of a fixed-width line. */
  const gboolean named = *items[0].name != '\0' && !g_str_equal (items[0].name, "I1");

  for (gsize j = 0; j < n; j++)
    names[j] = items[j].name;
  if (!tailor_key_match_names (key, names, n, keys)
      && !tailor_key_match_order (key, named, n, keys, reading, error))
    return FALSE;

  for (gsize j = 0; j < n; j++)
    items[j].key = keys[j];

  return TRUE;
}

/* Later items of the same name become "Q1 (2)" and so on. */
static TailorLabels *
read_labels (const TailorCoding *items, gsize n, TailorReading *reading, GError **error)
{
  g_autoptr (TailorLabels) labels = tailor_labels_new ();
  g_autoptr (GHashTable) uses = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) repeated = g_ptr_array_new ();

  for (gsize j = 0; j < n; j++)
    {
      const char *name = items[j].name;
      const guint use = GPOINTER_TO_UINT (g_hash_table_lookup (uses, name)) + 1;
      g_autofree char *numbered =
          use > 1 && *name != '\0' ? g_strdup_printf ("%s (%u)", name, use) : NULL;

      g_hash_table_insert (uses, (char *) name, GUINT_TO_POINTER (use));
      if (use == 2 && numbered != NULL)
        g_ptr_array_add (repeated, (char *) name);
      if (!tailor_columns_add_label (labels, numbered != NULL ? numbered : name, "I", reading,
                                     error))
        return NULL;
    }

  if (repeated->len > 0)
    tailor_reading_note (reading, _ ("Several items have the same name, and were numbered: %s."),
                         tailor_reading_quote_all (reading, repeated));

  return g_steal_pointer (&labels);
}

void
tailor_items_note_excluded (const GPtrArray *excluded, TailorReading *reading)
{
  if (excluded->len > 0)
    tailor_reading_note (
        reading,
        ngettext ("%u item was excluded: %s.", "%u items were excluded: %s.", excluded->len),
        excluded->len, tailor_reading_quote_all (reading, excluded));
}

/* Fills @kept with the indices of the items that stay, and returns their number; 0 on failure. */
static gsize
exclude (const TailorLabels *labels, guint32 *kept, TailorReading *reading, GError **error)
{
  g_auto (GStrv) names = tailor_reading_get_list (reading, "exclude-items");
  g_autoptr (GHashTable) wanted = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) excluded = g_ptr_array_new ();
  gsize n = 0;

  for (gsize i = 0; names[i] != NULL; i++)
    g_hash_table_add (wanted, names[i]);
  for (gsize j = 0; j < tailor_labels_get_length (labels); j++)
    if (g_hash_table_remove (wanted, tailor_labels_get (labels, j)))
      g_ptr_array_add (excluded, (char *) tailor_labels_get (labels, j));
    else
      kept[n++] = j;

  for (gsize i = 0; names[i] != NULL; i++)
    if (g_hash_table_contains (wanted, names[i]))
      return tailor_reading_ask (reading, "exclude-items", error,
                                 _ ("There is no item %s to exclude (--exclude-items)."),
                                 tailor_reading_quote (reading, names[i]));
  if (n == 0)
    return tailor_reading_ask (reading, "exclude-items", error,
                               _ ("Every item is excluded (--exclude-items)."));
  tailor_items_note_excluded (excluded, reading);

  return n;
}

static gboolean
check_keys (const TailorCoding *items,
            const TailorLabels *labels,
            TailorReading *reading,
            GError **error)
{
  g_autoptr (GPtrArray) lacking = g_ptr_array_new ();
  const gsize n = tailor_labels_get_length (labels);

  for (gsize j = 0; j < n; j++)
    if (items[j].key == NULL)
      g_ptr_array_add (lacking, (char *) tailor_labels_get (labels, j));
  if (lacking->len == 0)
    tailor_reading_note (reading,
                         _ ("The answers are raw choices, and were scored against the key."));

  return lacking->len == 0 || (lacking->len == n && tailor_reading_get (reading, "key") == NULL)
         || tailor_reading_ask (
             reading, "key", error,
             _ ("The key has no entry for %s. Complete it, or leave that out (--exclude-items)."),
             tailor_reading_quote_all (reading, lacking));
}

TailorLabels *
tailor_items_settle (TailorCoding *items,
                     gsize *n,
                     const TailorFrame *frame,
                     TailorReading *reading,
                     GError **error)
{
  g_autoptr (TailorLabels) all = read_labels (items, *n, reading, error);
  g_autoptr (TailorLabels) labels = NULL;
  g_autofree guint32 *kept = g_new (guint32, *n);

  if (all == NULL || (*n = exclude (all, kept, reading, error)) == 0)
    return NULL;

  for (gsize j = 0; j < *n; j++)
    items[j] = items[kept[j]];
  labels = tailor_labels_select (all, kept, *n);

  return check_keys (items, labels, reading, error)
                 && tailor_coding_decide (items, *n, frame, reading, error)
             ? g_steal_pointer (&labels)
             : NULL;
}
