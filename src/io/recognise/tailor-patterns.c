#include "io/recognise/tailor-patterns.h"

#include <glib/gi18n.h>
#include <math.h>

#include "io/tailor-number.h"

static const char sure_names[] = "freq frequency frequencies häufigkeit";
static const char likely_names[] = "count counts n f obs observed ob cases npersons nobs anzahl";

gboolean
tailor_patterns_set_counts_aside (const TailorFrame *frame,
                                  TailorColumnFacts *facts,
                                  TailorReading *reading,
                                  GError **error)
{
  gsize chosen = TAILOR_NO_COLUMN;

  if (!tailor_columns_choose (frame, "count-column", &chosen, reading, error))
    return FALSE;

  for (gsize c = 0; c < frame->n_columns; c++)
    {
      const TailorFrameColumn *column = &frame->columns[c];
      const gboolean is_named = (tailor_name_is (column->name, sure_names) && !column->is_binary)
                                || (tailor_name_is (column->name, likely_names)
                                    && !column->holds_scores && column->n_values > 5);

      if (c == chosen || (gssize) c == frame->grid->weight_column
          || (is_named && !column->has_text))
        facts[c].place = TAILOR_PLACE_VARIABLE;
    }

  return TRUE;
}

/* The count in a row, or NAN if it is none. */
static double
get_count (const TailorFrame *frame, gsize row, gsize column)
{
  const double count = tailor_number_parse (tailor_frame_get_text (frame, row, column));

  return count >= 0 && count == floor (count) ? count : NAN;
}

/* Whether @column holds counts, not all 1, which are not the rows' total scores. */
static gboolean
could_be_counts (const TailorAnswers *answers, const TailorFrame *frame, gsize column)
{
  gboolean has_several = FALSE, is_total = TRUE;

  for (gsize i = 0; i < frame->n_rows; i++)
    {
      const double count = get_count (frame, i, column);

      if (isnan (count))
        return FALSE;
      has_several |= count > 1;
      is_total &= count == tailor_answers_sum_points (answers, i);
    }

  return has_several && !is_total;
}

static gboolean
rows_differ (const TailorAnswers *answers)
{
  g_autoptr (GHashTable) seen =
      g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      guint32 *row = g_new (guint32, tailor_answers_count_answered (answers, i));
      gsize n = 0;

      for (TailorWalk at = tailor_answers_walk (answers, i); tailor_walk_next (&at);)
        row[n++] = at.item << 8 | tailor_walk_get_points (&at);
      if (!g_hash_table_add (seen, g_bytes_new_take (row, n * sizeof *row)))
        return FALSE;
    }

  return TRUE;
}

/* Among n persons, some two give the same of m patterns once n² / 2 is well above m. If no two
 * rows of such a table agree, they are no persons. */
static gboolean
lists_patterns (const TailorAnswers *answers)
{
  double n_patterns = 1;

  for (gsize j = 0; j < answers->n_items; j++)
    n_patterns *= tailor_answers_get_full_points (answers, j) + 1;

  return 0.5 * answers->n_persons * (answers->n_persons - 1.0) >= 6 * n_patterns
         && rows_differ (answers);
}

static gboolean
ascends (const TailorFrame *frame, gsize column)
{
  for (gsize i = 1; i < frame->n_rows; i++)
    if (!(get_count (frame, i, column) > get_count (frame, i - 1, column)))
      return FALSE;

  return TRUE;
}

/* A column that is named like counts; or else, with @takes_any, the last that could be counts. That
 * may be the one taken for the id, unless it numbers the rows. */
static gsize
find_counts (const TailorAnswers *answers,
             const TailorFrame *frame,
             gboolean takes_any,
             const TailorReading *reading)
{
  gsize found = TAILOR_NO_COLUMN;

  for (gsize c = 0; c < frame->n_columns; c++)
    {
      const char *name = frame->columns[c].name;
      const TailorRole role = tailor_columns_get_role (reading, c);
      const gboolean is_named =
          tailor_name_is (name, sure_names) || tailor_name_is (name, likely_names);
      const gboolean is_free = role == TAILOR_ROLE_VARIABLE
                               || (role == TAILOR_ROLE_ID && takes_any && !ascends (frame, c));

      if (!is_free || !(is_named || takes_any) || !could_be_counts (answers, frame, c))
        continue;
      if (is_named)
        return c;
      found = c;
    }

  return found;
}

static gboolean
repeat_rows (TailorAnswers **answers,
             const TailorFrame *frame,
             gsize column,
             TailorReading *reading,
             GError **error)
{
  g_autofree guint32 *rows = NULL;
  TailorAnswers *persons;
  TailorNote *note;
  double total = 0, n_answers = 0;
  gsize n = 0;

  for (gsize i = 0; i < frame->n_rows; i++)
    {
      total += get_count (frame, i, column);
      n_answers += get_count (frame, i, column) * tailor_answers_count_answered (*answers, i);
      if (isnan (total) || (total == 0 && i + 1 == frame->n_rows))
        return tailor_reading_ask_among (
            reading, tailor_reading_list_offers (reading, "count-column", "none", NULL), error,
            _ ("%s: %s is no number of persons. Other weights cannot be applied: read each row as "
               "one person."),
            tailor_frame_name_cell (frame, frame->rows[i], column, reading),
            tailor_reading_quote (reading, tailor_frame_get_text (frame, i, column)));
    }
  total = fmin (total, G_MAXUINT32);
  if ((*answers)->shape != NULL ? !tailor_answers_check_count (total, (*answers)->n_items,
                                                               fmin (n_answers, G_MAXUINT32), error)
                                : !tailor_answers_check_size (total, (*answers)->n_items, error))
    return FALSE;

  rows = g_new (guint32, (gsize) total);
  for (gsize i = 0; i < frame->n_rows; i++)
    for (gsize left = get_count (frame, i, column); left > 0; left--)
      rows[n++] = i;
  persons = tailor_answers_select (*answers, rows, n, NULL, 0);
  tailor_labels_unref (persons->person_labels);
  persons->person_labels = tailor_labels_new_numbered ("P", n);
  tailor_answers_unref (*answers);
  *answers = persons;

  note = tailor_reading_note (
      reading, _ ("Each row is a pattern of answers, and %s counts its persons: %zu in all."),
      tailor_frame_name_column (frame, column, reading), n);
  tailor_offers_add (note->offers, "count-column", "none");

  return TRUE;
}

gboolean
tailor_patterns_expand (TailorAnswers **answers,
                        const TailorFrame *frame,
                        gsize id,
                        TailorReading *reading,
                        GError **error)
{
  const gboolean names_persons =
      id != TAILOR_NO_COLUMN
      && (tailor_name_rank_as_id (frame->columns[id].name) > 0 || frame->columns[id].has_text);
  gsize column =
      frame->grid->weight_column >= 0 ? (gsize) frame->grid->weight_column : TAILOR_NO_COLUMN;
  g_autofree char *reference = NULL;
  gboolean is_list;

  if (!tailor_columns_choose (frame, "count-column", &column, reading, error))
    return FALSE;
  if (column != TAILOR_NO_COLUMN)
    return repeat_rows (answers, frame, column, reading, error);
  if (tailor_reading_get (reading, "count-column") != NULL
      || ((*answers)->person_variables == NULL && (names_persons || id == TAILOR_NO_COLUMN)))
    return TRUE;

  is_list = lists_patterns (*answers);
  column = is_list || !names_persons
               ? find_counts (*answers, frame, is_list && !names_persons, reading)
               : TAILOR_NO_COLUMN;
  if (column == TAILOR_NO_COLUMN)
    return TRUE;
  if (is_list && tailor_name_is (frame->columns[column].name, sure_names))
    return repeat_rows (answers, frame, column, reading, error);
  /* Patterns repeat within a table that also has groups, but then the counts are plainly named. */
  if (!is_list && !tailor_name_is (frame->columns[column].name, sure_names)
      && !rows_differ (*answers))
    return TRUE;

  reference = tailor_columns_dup_reference (frame, column);

  return tailor_reading_ask_among (
      reading,
      tailor_reading_list_offers (reading, "count-column", reference, "count-column", "none", NULL),
      error,
      _ ("The rows may be patterns of answers, with %s counting the persons who gave each. Choose "
         "that as the counts, or none if each row is one person."),
      tailor_frame_name_column (frame, column, reading));
}
