#include "io/recognise/tailor-key.h"

#include <glib/gi18n.h>
#include <math.h>

#include "io/recognise/tailor-name-index.h"
#include "io/recognise/tailor-side-file.h"
#include "io/recognise/tailor-words.h"
#include "io/tailor-number.h"

/* Names and keys are looked for in so many rows, or columns. */
#define MAX_DEPTH 32

struct _TailorKey
{
  TailorGrid
      *grids[2]; /* As it is and transposed, so that names and keys are rows in one of them. */
};

static gboolean
is_heading (const char *text)
{
  return tailor_name_is_key (text) || tailor_name_is (text, "answer answers correct right");
}

TailorKey *
tailor_key_load (TailorReading *reading, GError **error)
{
  TailorGrid *grid = tailor_side_file_read ("key", "key keys", reading, error);
  TailorKey *self;

  if (grid == NULL)
    {
      g_prefix_error (error, _ ("Could not read the key %s: "),
                      tailor_side_file_quote ("key", reading));
      return NULL;
    }

  self = g_new (TailorKey, 1);
  *self = (TailorKey){ { grid, tailor_grid_transpose (grid, 0, 0) } };

  return self;
}

void
tailor_key_free (TailorKey *self)
{
  tailor_grid_free (self->grids[0]);
  tailor_grid_free (self->grids[1]);
  g_free (self);
}

static gboolean
has_heading (const TailorGrid *grid, gsize row)
{
  for (gsize c = 0; c < MIN (tailor_grid_get_width (grid, row), MAX_DEPTH); c++)
    if (is_heading (tailor_grid_get_text (grid, row, c)))
      return TRUE;

  return FALSE;
}

/* The row of keys that goes with the names in @names_row: the one headed so, else the only other
 * one that is about as full. Returns -1 if there is none. */
static gssize
find_key_row (const TailorGrid *grid, gssize names_row, gsize n_filled)
{
  gssize found = -1;
  gsize n_found = 0;

  for (gsize row = 0; row < MIN (grid->n_rows, MAX_DEPTH); row++)
    if ((gssize) row != names_row && 2 * tailor_grid_count_filled (grid, row) > n_filled)
      {
        if (has_heading (grid, row))
          return row;
        found = row;
        n_found++;
      }

  return n_found == 1 ? found : -1;
}

/* The number of different names in @row; and with @keys, their keys from @key_row. */
static gsize
match_row (const TailorGrid *grid,
           gsize row,
           const TailorNameIndex *places,
           gsize key_row,
           const char **keys)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  for (gsize c = 0; c < tailor_grid_get_width (grid, row); c++)
    {
      const gssize place = tailor_name_index_find (places, tailor_grid_get_text (grid, row, c));
      const char *key = keys != NULL ? tailor_grid_get_text (grid, key_row, c) : "";

      if (place >= 0)
        g_hash_table_add (seen, GSIZE_TO_POINTER (place));
      if (place >= 0 && tailor_cell_classify (key).kind != TAILOR_CELL_MISSING && !is_heading (key))
        keys[place] = key;
    }

  return g_hash_table_size (seen);
}

gboolean
tailor_key_match_names (const TailorKey *self, const char *const *names, gsize n, const char **keys)
{
  g_autoptr (TailorNameIndex) places = tailor_name_index_new ();
  const TailorGrid *best_grid = NULL;
  gsize n_named = 0, best = 0, best_row = 0, best_key_row = 0;

  for (gsize j = 0; j < n; j++)
    {
      tailor_name_index_add (places, names[j], j);
      n_named += *names[j] != '\0';
    }

  for (gsize turn = 0; turn < 2; turn++)
    for (gsize row = 0; row < MIN (self->grids[turn]->n_rows, MAX_DEPTH); row++)
      {
        const TailorGrid *grid = self->grids[turn];
        const gsize n_matched = match_row (grid, row, places, 0, NULL);
        const gssize key_row = find_key_row (grid, row, tailor_grid_count_filled (grid, row));

        if (n_matched > best && key_row >= 0
            && 2 * n_matched >= MIN (n_named, tailor_grid_count_filled (grid, row)))
          {
            best = n_matched;
            best_grid = grid;
            best_row = row;
            best_key_row = key_row;
          }
      }

  return best > 0 && match_row (best_grid, best_row, places, best_key_row, keys) > 0;
}

/* Whether @row ends in @n numbers that count up from @first. */
static gboolean
counts_from (const TailorGrid *grid, gsize row, gsize first, gsize n)
{
  for (gsize c = tailor_grid_get_width (grid, row); c-- > 0 && n > 0;)
    if (tailor_grid_get_code (grid, row, c) != TAILOR_CODE_EMPTY
        && tailor_number_parse (tailor_grid_get_text (grid, row, c)) != (double) (first + --n))
      return FALSE;

  return n == 0;
}

/* Row numbers stand for no other names. R starts them at 1, and pandas at 0. */
static gboolean
holds_row_numbers (const TailorGrid *grid, gsize row, gsize n)
{
  return counts_from (grid, row, 1, n) || counts_from (grid, row, 0, n);
}

static gsize
fullest_row (const TailorGrid *grid, gsize *n_filled)
{
  gsize best = 0;

  *n_filled = 0;
  for (gsize row = 0; row < MIN (grid->n_rows, MAX_DEPTH); row++)
    if (tailor_grid_count_filled (grid, row) > *n_filled)
      {
        best = row;
        *n_filled = tailor_grid_count_filled (grid, row);
      }

  return best;
}

gboolean
tailor_key_match_order (const TailorKey *self,
                        gboolean named,
                        gsize n,
                        const char **keys,
                        TailorReading *reading,
                        GError **error)
{
  gsize n_across, n_down, n_found = 0;
  const gsize across = fullest_row (self->grids[0], &n_across),
              down = fullest_row (self->grids[1], &n_down);
  const TailorGrid *grid = self->grids[n_down > n_across];
  const gsize first = n_down > n_across ? down : across;
  const gssize second = find_key_row (grid, first, MAX (n_across, n_down));
  gsize row = second >= 0 ? (gsize) second : first;
  gssize numbers = -1;

  /* R writes its row numbers beside the keys, and may head the keys with any word. */
  if (second >= 0 && holds_row_numbers (grid, first, n))
    numbers = first;
  else if (second >= 0 && holds_row_numbers (grid, second, n))
    {
      numbers = second;
      row = first;
    }
  if (second >= 0 && named && self->grids[0]->n_items == 0 && numbers < 0)
    return tailor_reading_ask (reading, "key", error,
                               _ ("The key %s names other items than the file has. Give it the "
                                  "same names, or none to go by order."),
                               tailor_side_file_quote ("key", reading));

  for (gsize c = 0; grid->n_rows > 0 && c < tailor_grid_get_width (grid, row); c++)
    {
      const char *text = tailor_grid_get_text (grid, row, c);

      if (is_heading (text)
          || (numbers >= 0 && isnan (tailor_number_parse (tailor_grid_get_text (grid, numbers, c)))
              && n_found < n))
        n_found = 0;
      else if (*text != '\0' && n_found++ < n)
        keys[n_found - 1] = text;
    }

  return n_found == n
         || tailor_reading_ask_among (
             reading, tailor_reading_list_offers (reading, "key", NULL, "item-columns", NULL, NULL),
             error,
             _ ("The number of keys in %s (%zu) is not that of the items (%zu). Mend the key, or "
                "choose the items."),
             tailor_side_file_quote ("key", reading), n_found, n);
}
