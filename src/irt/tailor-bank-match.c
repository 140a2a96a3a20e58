#include "irt/tailor-bank-match.h"

#include <glib/gi18n.h>

#include "core/tailor-error.h"
#include "core/tailor-names.h"

static TailorLabels *
simplify_all (const TailorLabels *labels)
{
  TailorLabels *all = tailor_labels_new ();

  for (gsize j = 0; j < tailor_labels_get_length (labels); j++)
    {
      g_autofree char *simple = tailor_name_simplify (tailor_labels_get (labels, j));

      tailor_labels_append (all, simple, -1);
    }

  return all;
}

/* Fills in @order for each of @items that is still unmatched, and whose name is once in @items and
 * once in @bank. Returns the number of those. */
static gsize
match_names (const TailorLabels *bank, const TailorLabels *items, guint32 *order)
{
  g_autoptr (GArray) pairs = g_array_new (FALSE, FALSE, 2 * sizeof (guint32));
  const gsize n_pairs = tailor_labels_pair (items, bank, pairs);
  gsize n_new = 0;

  for (gsize p = 0; p < n_pairs; p++)
    {
      const guint32 *pair = (const guint32 *) pairs->data + 2 * p;
      guint32 *place = &order[pair[0]];

      n_new += *place == TAILOR_NOT_IN_BANK;
      if (*place == TAILOR_NOT_IN_BANK)
        *place = pair[1];
    }

  return n_new;
}

/* The last number in @name, or 0 if it has none. */
static guint64
last_number (const char *name)
{
  const char *at = name + strlen (name);

  while (at > name && !g_ascii_isdigit (at[-1]))
    at--;
  while (at > name && g_ascii_isdigit (at[-1]))
    at--;

  return g_ascii_isdigit (*at) ? g_ascii_strtoull (at, NULL, 10) : 0;
}

/* Whether @labels only count the items, as those of a file without names do: I1, V1 or 1, on up. */
static gboolean
are_positions (const TailorLabels *labels)
{
  for (gsize j = 0; j < tailor_labels_get_length (labels); j++)
    {
      const char *label = tailor_labels_get (labels, j);
      guint64 number;

      label += *label == 'I' || *label == 'V' || *label == 'X';
      if (!g_ascii_string_to_unsigned (label, 10, j + 1, j + 1, &number, NULL))
        return FALSE;
    }

  return TRUE;
}

/* Whether the names are numbered 1 to n, but not in that order. */
static gboolean
are_shuffled (const TailorLabels *labels)
{
  const gsize n = tailor_labels_get_length (labels);
  g_autofree guint8 *seen = g_malloc0 (n + 1);
  gboolean in_order = TRUE;

  for (gsize j = 0; j < n; j++)
    {
      const guint64 number = last_number (tailor_labels_get (labels, j));

      if (number == 0 || number > n || seen[number]++)
        return FALSE;
      in_order &= number == j + 1;
    }

  return !in_order;
}

/* The order serves if the bank has no names; if the responses have none, and the bank's are not out
 * of order; or if both number the items alike, as Q1 and Item1 do. */
static gboolean
allow_order (const TailorLabels *bank, const TailorLabels *items)
{
  const gsize n = tailor_labels_get_length (items);

  if (tailor_labels_get_length (bank) != n)
    return FALSE;
  if (are_positions (bank) || (are_positions (items) && !are_shuffled (bank)))
    return TRUE;

  for (gsize j = 0; j < n; j++)
    {
      const guint64 number = last_number (tailor_labels_get (items, j));

      if (number == 0 || number != last_number (tailor_labels_get (bank, j)))
        return FALSE;
    }

  return TRUE;
}

TailorBank *
tailor_bank_select_places (const TailorBank *bank, const guint32 *places, gsize n)
{
  TailorBank *selected = tailor_bank_new (n);

  for (gsize j = 0; j < n; j++)
    tailor_bank_set_item (selected, j,
                          places[j] != TAILOR_NOT_IN_BANK ? &bank->items[places[j]]
                                                          : &(TailorItem){ NAN, NAN, 0, 1 });

  return selected;
}

/* Returns: (transfer full): the places. @n_respelt (out) of them needed a simplified name, and
 * @is_by_order (out) says that no name matched and the order served. */
static guint32 *
find_places (const TailorBank *bank,
             const TailorLabels *items,
             gsize *n_respelt,
             gboolean *is_by_order)
{
  const gsize n = tailor_labels_get_length (items);
  g_autoptr (TailorLabels) simple_bank = simplify_all (bank->labels);
  g_autoptr (TailorLabels) simple_items = simplify_all (items);
  guint32 *order = g_new (guint32, n);
  gsize n_exact;

  for (gsize j = 0; j < n; j++)
    order[j] = TAILOR_NOT_IN_BANK;
  n_exact = match_names (bank->labels, items, order);
  *n_respelt = match_names (simple_bank, simple_items, order);
  *is_by_order = n_exact + *n_respelt == 0 && allow_order (bank->labels, items);
  for (gsize j = 0; j < n && *is_by_order; j++)
    order[j] = j;

  return order;
}

guint32 *
tailor_bank_find_places (const TailorBank *bank, const TailorLabels *items)
{
  gsize n_respelt;
  gboolean is_by_order;

  return find_places (bank, items, &n_respelt, &is_by_order);
}

static TailorBank *
match (const TailorBank *bank,
       const char *bank_name,
       const TailorLabels *items,
       gboolean needs_all,
       GPtrArray *notes,
       GError **error)
{
  const gsize n = tailor_labels_get_length (items);
  gsize n_respelt, n_lacking = 0;
  gboolean is_by_order;
  g_autofree guint32 *order = find_places (bank, items, &n_respelt, &is_by_order);

  if (is_by_order)
    tailor_notes_add (notes, TAILOR_NOTE_WARNING,
                      _ ("The bank “%s” shares no item names with the answers, so its items were "
                         "taken in their order."),
                      bank_name);

  for (gsize j = 0; j < n; j++)
    n_lacking += order[j] == TAILOR_NOT_IN_BANK;
  for (gsize j = 0; j < n && (needs_all || n_lacking == n); j++)
    if (order[j] == TAILOR_NOT_IN_BANK)
      {
        g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
                     _ ("The bank “%s” has no item called “%s”. Give it the names that the answers "
                        "have, or leave that item out."),
                     bank_name, tailor_labels_get (items, j));
        return NULL;
      }

  if (n_respelt > 0)
    tailor_notes_add (
        notes, TAILOR_NOTE_INFO,
        ngettext ("%zu item was found in the bank “%s” under a name that differs only "
                  "in case, spaces or punctuation.",
                  "%zu items were found in the bank “%s” under names that differ only "
                  "in case, spaces or punctuation.",
                  n_respelt),
        n_respelt, bank_name);

  if (n_lacking == 0)
    return tailor_bank_select (bank, order, n);

  tailor_notes_add (notes, TAILOR_NOTE_INFO,
                    ngettext ("The bank “%s” lacks %zu item, of which nothing is assumed.",
                              "The bank “%s” lacks %zu items, of which nothing is assumed.",
                              n_lacking),
                    bank_name, n_lacking);

  return tailor_bank_select_places (bank, order, n);
}

TailorBank *
tailor_bank_match (const TailorBank *bank,
                   const char *bank_name,
                   const TailorLabels *items,
                   GPtrArray *notes,
                   GError **error)
{
  return match (bank, bank_name, items, TRUE, notes, error);
}

TailorBank *
tailor_bank_match_some (const TailorBank *bank,
                        const char *bank_name,
                        const TailorLabels *items,
                        GPtrArray *notes,
                        GError **error)
{
  return match (bank, bank_name, items, FALSE, notes, error);
}
