/* A row for each person and a column for each item. */

#include <glib/gi18n.h>

#include "io/recognise/tailor-doubts.h"
#include "io/recognise/tailor-ids.h"
#include "io/recognise/tailor-items.h"
#include "io/recognise/tailor-layouts.h"
#include "io/recognise/tailor-patterns.h"
#include "io/recognise/tailor-roles.h"
#include "io/recognise/tailor-variables.h"
#include "io/recognise/tailor-versions.h"
#include "io/recognise/tailor-wide-cells.h"
#include "io/tailor-number.h"

#define MIN_SCORED_COLUMNS 3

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
            const TailorColumnFacts *facts,
            const char *const *keys,
            const TailorReading *reading,
            TailorCoding *items)
{
  gsize n = 0;

  for (gsize c = 0; c < frame->n_columns; c++)
    if (tailor_columns_get_role (reading, c) == TAILOR_ROLE_ITEM)
      {
        const double stated =
            frame->maximum_row >= 0
                ? tailor_number_parse (tailor_grid_get_text (frame->grid, frame->maximum_row, c))
                : NAN;

        items[n++] = (TailorCoding){
          .name = facts[c].name,
          .column = c,
          .counts = frame->counts + c,
          .stride = frame->n_columns,
          .key = keys != NULL ? keys[c] : facts[c].key,
          .maximum = stated > 0 ? stated : facts[c].maximum,
        };
      }

  return n;
}

/* An item or two beside two columns of labels that both repeat is a long file with unusual names.
 */
static gboolean
looks_long (const TailorFrame *frame, gsize n_items, const TailorReading *reading)
{
  gsize n_repeating = 0;

  if (n_items > 2 || frame->key_row >= 0
      || (n_items == 2 && tailor_reading_get (reading, "item-columns") != NULL))
    return FALSE;

  for (gsize c = 0; c < frame->n_columns; c++)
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
    return tailor_reading_ask_among (
        reading, tailor_reading_list_offers (reading, "layout", "long", "layout", "wide", NULL),
        error,
        _ ("The table seems to have a row for each answer, but its column names do not say so. "
           "Choose the layout. If it is long, its columns are taken as persons, items and answers "
           "unless you choose them."));
  if (n_items > 0 && tailor_name_is_item (frame->columns[0].name)
      && frame->columns[0].n_binary < frame->n_rows && frame->columns[0].has_text)
    return tailor_reading_ask_among (
        reading,
        tailor_reading_list_offers (reading, "layout", "items-in-rows", "layout", "wide", NULL),
        error,
        _ ("The first column is called %s, so the rows may be items and the columns persons. "
           "Choose the layout."),
        tailor_frame_name_column (frame, 0, reading));

  return TRUE;
}

/* The further columns of the questions are many, and may have the items' own names: they are
 * counted. */
static void
note_unused_columns (const TailorFrame *frame,
                     const TailorColumnFacts *facts,
                     const TailorCoding *items,
                     TailorReading *reading)
{
  g_autofree guint8 *beside = g_new (guint8, frame->n_columns);
  gsize n = 0;

  for (gsize c = 0; c < frame->n_columns; c++)
    {
      beside[c] = facts[c].place == TAILOR_PLACE_BESIDE
                  && tailor_columns_get_role (reading, c) == TAILOR_ROLE_LEFT_OUT;
      n += beside[c];
    }
  if (n > 0)
    tailor_reading_note (reading,
                         ngettext ("Each question has several columns. Those such as %s were read, "
                                   "and %zu other was left out.",
                                   "Each question has several columns. Those such as %s were read, "
                                   "and %zu others were left out.",
                                   n),
                         tailor_frame_name_column (frame, items->column, reading), n);
  tailor_columns_note_left_out_except (frame, beside, reading);
}

static gboolean
read_persons (TailorFrame *frame,
              const TailorColumnFacts *facts,
              TailorCoding *items,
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
          ngettext ("%'zu row of empty cells was read as a person who answered nothing.",
                    "%'zu rows of empty cells were read as persons who answered nothing.",
                    frame->n_bare_rows),
          frame->n_bare_rows);
      tailor_frame_restore_bare_rows (frame);
    }
  dataset->answers = tailor_wide_cells_read (frame, items, n_items, reading, error);
  if (dataset->answers == NULL)
    return FALSE;

  dataset->answers->item_labels = tailor_labels_ref (item_labels);
  dataset->answers->person_labels = tailor_columns_read_labels (frame, id, "P", reading, error);
  if (dataset->answers->person_labels == NULL)
    return FALSE;

  tailor_variables_find (frame, reading, wanted);
  for (gsize c = 0; c < frame->n_columns; c++)
    wanted[c] &= facts[c].place == TAILOR_PLACE_UNKNOWN || facts[c].place == TAILOR_PLACE_VARIABLE;
  dataset->answers->person_variables =
      tailor_variables_read (frame, wanted, NULL, frame->n_rows, TAILOR_ROLE_VARIABLE, reading);
  note_unused_columns (frame, facts, items, reading);
  if (!tailor_patterns_expand (&dataset->answers, frame, id, reading, error))
    return FALSE;

  tailor_ids_note_repeats (dataset->answers->person_labels, reading);

  return tailor_items_finish (dataset->answers, reading, error)
         && tailor_doubts_check (dataset->answers, items, frame, reading, error);
}

/* Where many columns of choices, such as a questionnaire's, outnumber a series of scores, the
 * question about their key also offers those scores. */
static void
offer_scored_columns (const TailorFrame *frame, const TailorReading *reading, GError **error)
{
  g_autofree guint8 *scored = g_malloc0 (frame->n_columns);
  g_autoptr (TailorOffers) offers = tailor_offers_new ();
  gsize n = 0;

  if (g_strcmp0 (reading->preview->question, "key") != 0
      || tailor_reading_get (reading, "item-columns") != NULL)
    return;

  for (gsize c = 0; c < frame->n_columns; c++)
    {
      const TailorFrameColumn *column = &frame->columns[c];

      scored[c] = column->holds_scores && column->n_zeros > 0
                  && tailor_columns_get_role (reading, c) == TAILOR_ROLE_LEFT_OUT
                  && !tailor_name_is_covariate (column->name);
      n += scored[c];
    }
  if (n >= MIN_SCORED_COLUMNS)
    tailor_columns_offer (frame, scored, offers);
  tailor_error_add_offers (error, offers);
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
  g_autofree TailorColumnFacts *facts = g_new (TailorColumnFacts, frame->n_columns);
  g_autofree TailorCoding *items = g_new (TailorCoding, frame->n_columns);
  gsize n;

  if (!tailor_versions_keep_rows (frame, reading, error)
      || (tailor_reading_get (reading, "key") != NULL
          && (key = tailor_key_load (reading, error)) == NULL))
    return FALSE;

  keys = find_keys (frame, key);
  if (!tailor_column_sets_read (frame, facts, reading, error)
      || !tailor_patterns_set_counts_aside (frame, facts, reading, error)
      || !tailor_roles_assign (frame, facts, keys, reading, error))
    return FALSE;

  n = list_items (frame, facts, keys, reading, items);
  if (!check_layout (frame, n, reading, error))
    return FALSE;
  if (n == 0)
    return tailor_reading_ask (
        reading, "item-columns", error,
        _ ("No column holds right and wrong answers. A response file has a row for each "
           "person and a column of 1 and 0 for each item. If the items are there, name "
           "them."));
  if (!tailor_answers_check_count (frame->n_rows, n, 0, error)
      || (key != NULL && keys == NULL
          && !tailor_items_apply_key (items, n, key, frame, reading, error)))
    return FALSE;

  labels = tailor_items_settle (items, &n, frame, reading, error);
  if (labels == NULL)
    {
      offer_scored_columns (frame, reading, error);
      return FALSE;
    }

  return read_persons (frame, facts, items, labels, dataset, reading, error);
}
