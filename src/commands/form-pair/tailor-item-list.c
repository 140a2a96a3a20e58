#include "commands/form-pair/tailor-item-list.h"

#include <glib/gi18n.h>

/* The number, from 1, of the item that @word names among @n; else 0. */
static guint64
find_item (GHashTable *index, gsize n, const char *word)
{
  guint64 number = 0;

  if (word[0] == '#' && g_ascii_string_to_unsigned (word + 1, 10, 1, n, &number, NULL))
    return number;

  number = GPOINTER_TO_SIZE (g_hash_table_lookup (index, word));
  if (number == 0)
    g_ascii_string_to_unsigned (word, 10, 1, n, &number, NULL);

  return number;
}

GArray *
tailor_item_list_parse (const char *text,
                        const TailorLabels *labels,
                        const char *setting,
                        GError **error)
{
  const gsize n = tailor_labels_get_length (labels);
  g_autoptr (GHashTable) index = tailor_labels_index (labels);
  g_autoptr (GArray) items = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_auto (GStrv) words = g_strsplit (text, ",", -1);

  for (gsize w = 0; words[w] != NULL; w++)
    {
      const char *word = g_strstrip (words[w]);
      g_auto (GStrv) ends = g_strsplit (word, ":", 2);
      guint64 first = find_item (index, n, word);
      guint64 last = first;

      if (word[0] == '\0')
        continue;

      if (first == 0 && ends[1] != NULL)
        {
          first = find_item (index, n, ends[0]);
          last = find_item (index, n, ends[1]);
        }
      if (first == 0 || last < first)
        {
          g_set_error (
              error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
              _ ("“%s” in a list of items names no item or range of items. Use labels, or numbers "
                 "from 1 to %zu."),
              word, n);
          tailor_error_offer (error, setting, NULL);
          return NULL;
        }

      for (guint32 item = first - 1; item < last; item++)
        g_array_append_val (items, item);
    }

  return g_steal_pointer (&items);
}

static void
append_item (GString *text, const TailorLabels *labels, GHashTable *index, gsize item)
{
  const char *label = tailor_labels_get (labels, item);

  if (label[0] != '\0' && strpbrk (label, ",:#= \t\r\n") == NULL
      && g_hash_table_contains (index, label))
    g_string_append (text, label);
  else
    g_string_append_printf (text, "#%zu", item + 1);
}

char *
tailor_item_list_write (const TailorLabels *labels, const gboolean *ticked)
{
  const gsize n = tailor_labels_get_length (labels);
  g_autoptr (GHashTable) index = tailor_labels_index (labels);
  GString *text = g_string_new (NULL);

  for (gsize j = 0; j < n; j++)
    {
      const gboolean follows = j > 0 && ticked[j - 1];

      if (!ticked[j] || (follows && j + 1 < n && ticked[j + 1]))
        continue;
      if (text->len > 0)
        g_string_append_c (text, follows ? ':' : ',');
      append_item (text, labels, index, j);
    }

  return g_string_free (text, FALSE);
}
