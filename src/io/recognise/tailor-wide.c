/* A row for each person and a column for each item. */

#include <glib/gi18n.h>

#include "io/recognise/tailor-items.h"
#include "io/recognise/tailor-layouts.h"
#include "io/recognise/tailor-roles.h"
#include "io/recognise/tailor-variables.h"
#include "io/tailor-bytes.h"
#include "io/tailor-number.h"

#define CELLS_IN_BLOCK (1 << 20)

/* Eight items in a row. If they are adjacent columns with one code for right, and one for wrong or
 * else for missing, as they nearly always are, a word of cells is scored at once. */
typedef struct
{
  gboolean at_once;
  guint64 right_codes;
  guint64 other_codes;
  guint64 by_missing; /* A bit for each item whose other code is that for missing. */
} Octet;

typedef struct
{
  const TailorFrame *frame;
  const TailorCoding *items;
  const Octet *octets;
  TailorAnswers *answers;
} Filling;

/* The one code of @item that means @answer; a code that no item has if there is none; else -1. */
static int
sole_code (const TailorCoding *item, TailorAnswer answer)
{
  int found = TAILOR_CODE_SPILLED;

  for (int code = 0; code < TAILOR_CODE_SPILLED && found >= 0; code++)
    if (item->answers[code] == answer && item->counts[code * item->stride] > 0)
      found = found == TAILOR_CODE_SPILLED ? code : -1;

  return found;
}

static Octet
plan_octet (const TailorCoding *items, gsize n)
{
  Octet octet = { TRUE, G_MAXUINT64, G_MAXUINT64 };

  for (gsize j = 0; j < n; j++)
    {
      const int right = sole_code (&items[j], TAILOR_RIGHT),
                wrong = sole_code (&items[j], TAILOR_WRONG);
      const gboolean by_missing = wrong < 0;
      const int other = by_missing ? sole_code (&items[j], TAILOR_MISSING) : wrong;

      octet.at_once &= right >= 0 && other >= 0 && items[j].column == items[0].column + j;
      octet.right_codes ^= (guint64) (guint8) ~right << (8 * j);
      octet.other_codes ^= (guint64) (guint8) ~other << (8 * j);
      octet.by_missing |= (guint64) by_missing << j;
    }

  return octet;
}

static void
fill_row (const Filling *self, const guint8 *codes, gsize person)
{
  const gsize n_items = self->answers->n_items;

  for (gsize w = 0; w < self->answers->stride; w++)
    {
      const gsize end = MIN (64 * w + 64, n_items);
      const guint64 used = G_MAXUINT64 >> (64 * w + 64 - end);
      guint64 right = 0, wrong = 0;

      for (gsize first = 64 * w; first < end; first += 8)
        {
          const Octet *octet = &self->octets[first / 8];
          guint64 cells, passed, others;

          if (!octet->at_once)
            {
              for (gsize j = first; j < MIN (first + 8, end); j++)
                {
                  const gint8 answer = self->items[j].answers[codes[self->items[j].column]];

                  right |= (guint64) (answer == TAILOR_RIGHT) << (j % 64);
                  wrong |= (guint64) (answer == TAILOR_WRONG) << (j % 64);
                }
              continue;
            }
          cells = tailor_bytes_load (codes + self->items[first].column);
          passed = tailor_bytes_gather (tailor_bytes_equal (cells, octet->right_codes));
          others = tailor_bytes_gather (tailor_bytes_equal (cells, octet->other_codes));
          right |= passed << (first % 64);
          wrong |= ((others ^ octet->by_missing) & ~passed) << (first % 64);
        }
      tailor_answers_right_row (self->answers, person)[w] = right & used;
      tailor_answers_wrong_row (self->answers, person)[w] = wrong & used;
    }
}

static void
fill_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Filling *self = user_data;
  const TailorFrame *frame = self->frame;
  g_autofree guint8 *padded = g_malloc0 (frame->n_columns + sizeof (guint64));

  for (gsize i = first; i < end; i++)
    {
      const guint8 *codes = tailor_grid_get_codes (frame->grid, frame->rows[i]);
      const gsize width = tailor_grid_get_width (frame->grid, frame->rows[i]);

      if (width < frame->n_columns)
        {
          memset (padded, TAILOR_CODE_EMPTY, frame->n_columns);
          codes = memcpy (padded, codes, width);
        }
      fill_row (self, codes, i);
    }
}

static void
fill_answers (TailorAnswers *answers,
              const TailorFrame *frame,
              const TailorCoding *items,
              TailorContext *context)
{
  g_autofree Octet *octets = g_new (Octet, answers->n_items / 8 + 1);

  for (gsize first = 0; first < answers->n_items; first += 8)
    octets[first / 8] = plan_octet (items + first, MIN (answers->n_items - first, 8));
  tailor_parallel_for (context, frame->n_rows, CELLS_IN_BLOCK / frame->n_columns, fill_block,
                       &(Filling){ frame, items, octets, answers });
}

/* Ids that rise, as most do, cannot repeat: that spares the hash table. */
static gboolean
labels_rise (const TailorLabels *labels)
{
  const char *previous = "";
  gsize previous_length = 0;

  for (gsize i = 0; i < tailor_labels_get_length (labels); i++)
    {
      const char *label = tailor_labels_get (labels, i);
      const gsize length = strlen (label);

      if (length < previous_length || (length == previous_length && strcmp (label, previous) <= 0))
        return FALSE;
      previous = label;
      previous_length = length;
    }

  return TRUE;
}

static void
note_repeated_ids (const TailorLabels *labels, TailorReading *reading)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) repeated = g_ptr_array_new ();

  if (labels_rise (labels))
    return;

  for (gsize i = 0; i < tailor_labels_get_length (labels); i++)
    if (!g_hash_table_add (seen, (char *) tailor_labels_get (labels, i)))
      g_ptr_array_add (repeated, (char *) tailor_labels_get (labels, i));
  if (repeated->len == 0)
    return;

  reading->preview->doubtful = TRUE;
  tailor_reading_note (
      reading,
      ngettext ("%u row repeats an earlier id, and was read as another person: %s.",
                "%u rows repeat an earlier id, and were read as other persons: %s.", repeated->len),
      repeated->len, tailor_reading_quote_all (reading, repeated));
}

/* Returns: (transfer full) (nullable): each column's key, from the key file or the KEY row. */
static const char **
find_keys (const TailorFrame *frame, const TailorKey *key)
{
  g_autofree const char **keys = g_new0 (const char *, frame->n_columns);
  g_autofree const char **names = g_new (const char *, frame->n_columns);

  for (gsize c = 0; c < frame->n_columns; c++)
    {
      const char *text = frame->key_row >= 0 && key == NULL
                             ? tailor_grid_get_text (frame->grid, frame->key_row, c)
                             : "";

      names[c] = frame->columns[c].name;
      if (tailor_cell_classify (text).kind != TAILOR_CELL_MISSING && !tailor_name_is_key (text))
        keys[c] = text;
    }

  return (key != NULL ? tailor_key_match_names (key, names, frame->n_columns, keys)
                      : frame->key_row >= 0)
             ? g_steal_pointer (&keys)
             : NULL;
}

static gsize
list_items (const TailorFrame *frame,
            const char *const *keys,
            const TailorReading *reading,
            TailorCoding *items)
{
  gsize n = 0;

  for (gsize c = 0; c < frame->n_columns; c++)
    if (tailor_columns_get_role (reading, c) == TAILOR_ROLE_ITEM)
      {
        const char *name = frame->columns[c].name;
        const double stated =
            frame->maximum_row >= 0
                ? tailor_number_parse (tailor_grid_get_text (frame->grid, frame->maximum_row, c))
                : NAN;

        items[n++] = (TailorCoding){ name,
                                     c,
                                     frame->counts + c,
                                     frame->n_columns,
                                     keys != NULL ? keys[c] : NULL,
                                     stated > 0 ? stated : tailor_roles_parse_maximum (name) };
      }

  return n;
}

/* An item or two beside two columns of labels that both repeat is a long file with unusual names.
 */
static gboolean
looks_long (const TailorFrame *frame, gsize n_items, const TailorReading *reading)
{
  gsize n_repeating = 0;

  for (gsize c = 0; c < frame->n_columns && n_items <= 2; c++)
    {
      const TailorFrameColumn *column = &frame->columns[c];

      if (!column->repeats && tailor_columns_get_role (reading, c) == TAILOR_ROLE_ID)
        return FALSE;
      n_repeating += tailor_columns_get_role (reading, c) != TAILOR_ROLE_ITEM && column->repeats
                     && column->n_values >= 2;
    }

  return n_repeating >= 2;
}

static gboolean
check_layout (const TailorFrame *frame, gsize n_items, TailorReading *reading, GError **error)
{
  if (tailor_settings_get_choice (reading->settings, "layout") != TAILOR_LAYOUT_AUTO)
    return TRUE;
  if (looks_long (frame, n_items, reading))
    return tailor_reading_ask (
        reading, "layout", error,
        _ ("The table seems to have a row for each answer, but its column names do not say so. "
           "Choose the layout (--layout long or wide), and if it is long, its columns "
           "(--id-column, --item-columns and --value-column)."));
  if (tailor_name_is_item (frame->columns[0].name) && frame->columns[0].n_binary < frame->n_rows
      && frame->columns[0].has_text)
    return tailor_reading_ask (
        reading, "layout", error,
        _ ("The first column is called %s, so the rows may be items and the columns persons. "
           "Choose the layout (--layout items-in-rows or wide)."),
        tailor_frame_name_column (frame, 0, reading));

  return TRUE;
}

static gboolean
read_persons (TailorFrame *frame,
              const TailorCoding *items,
              TailorLabels *item_labels,
              TailorDataset *dataset,
              TailorReading *reading,
              GError **error)
{
  const gsize n_items = tailor_labels_get_length (item_labels);
  g_autofree guint8 *wanted = g_new (guint8, frame->n_columns);
  gsize id = TAILOR_NO_COLUMN;

  for (gsize c = 0; c < frame->n_columns; c++)
    if (tailor_columns_get_role (reading, c) == TAILOR_ROLE_ID)
      id = c;
  if (id == TAILOR_NO_COLUMN && frame->n_bare_rows > 0)
    {
      tailor_reading_note (
          reading,
          ngettext ("%zu row of empty cells was read as a person who answered nothing.",
                    "%zu rows of empty cells were read as persons who answered nothing.",
                    frame->n_bare_rows),
          frame->n_bare_rows);
      tailor_frame_restore_bare_rows (frame);
    }
  if (!tailor_answers_check_size (frame->n_rows, n_items, error))
    return FALSE;

  dataset->answers = tailor_answers_new (frame->n_rows, n_items);
  dataset->answers->item_labels = tailor_labels_ref (item_labels);
  dataset->answers->person_labels = tailor_columns_read_labels (frame, id, "P", reading, error);
  if (dataset->answers->person_labels == NULL)
    return FALSE;

  tailor_variables_find (frame, reading, wanted);
  dataset->answers->person_variables =
      tailor_variables_read (frame, wanted, NULL, frame->n_rows, TAILOR_ROLE_VARIABLE, reading);
  tailor_columns_note_left_out (frame, reading);
  note_repeated_ids (dataset->answers->person_labels, reading);
  fill_answers (dataset->answers, frame, items, reading->context);

  return tailor_context_check (reading->context, error);
}

gboolean
tailor_wide_read (TailorFrame *frame,
                  TailorDataset *dataset,
                  TailorReading *reading,
                  GError **error)
{
  g_autoptr (TailorKey) key = NULL;
  g_autoptr (TailorLabels) labels = NULL;
  g_autofree const char **keys = NULL;
  g_autofree TailorCoding *items = g_new (TailorCoding, frame->n_columns);
  gsize n;

  if (tailor_reading_get (reading, "key") != NULL
      && (key = tailor_key_load (reading, error)) == NULL)
    return FALSE;

  keys = find_keys (frame, key);
  if (!tailor_roles_assign (frame, keys, reading, error))
    return FALSE;

  n = list_items (frame, keys, reading, items);
  if (!check_layout (frame, n, reading, error)
      || !tailor_answers_check_size (frame->n_rows, n, error)
      || (key != NULL && keys == NULL && !tailor_items_apply_key (items, n, key, reading, error)))
    return FALSE;

  labels = tailor_items_settle (items, &n, frame, reading, error);

  return labels != NULL && read_persons (frame, items, labels, dataset, reading, error);
}
