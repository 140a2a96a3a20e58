#include "io/recognise/tailor-versions.h"

#include <glib/gi18n.h>

#define MAX_COLUMNS_COMPARED 16

void
tailor_versions_offer (TailorOffers *offers, const char *name, const char *value)
{
  g_autofree char *condition = g_strconcat (name, "=", value, NULL);

  tailor_offers_add (offers, "keep-rows", g_utf8_validate (condition, -1, NULL) ? condition : NULL);
}

static gboolean
settles_all (const TailorFrame *frame, gsize column, const GArray *varying)
{
  TailorPrediction total = { 0 };

  for (guint i = 0; i < MIN (varying->len, MAX_COLUMNS_COMPARED) && total.n_errors == 0; i++)
    tailor_columns_predict (frame, column, g_array_index (varying, gsize, i), &total);

  return total.n_cells > 0 && total.n_errors == 0;
}

/* A column of few values from which the @varying ones follow: one that is called a version, or else
 * the first. That may be one of the varying columns itself. */
static gsize
find_version_column (const TailorFrame *frame, const GArray *varying)
{
  gsize found = TAILOR_NO_COLUMN;

  for (gsize c = 0; c < frame->n_columns; c++)
    {
      const TailorFrameColumn *column = &frame->columns[c];
      const gboolean is_named = tailor_name_is_version (column->name);

      if (column->n_values < 2 || !column->could_hold_answers || !(column->repeats || is_named)
          || (found != TAILOR_NO_COLUMN && !is_named) || !settles_all (frame, c, varying))
        continue;
      if (is_named)
        return c;
      found = c;
    }

  return found;
}

gboolean
tailor_versions_check (const TailorFrame *frame,
                       const GArray *varying,
                       TailorReading *reading,
                       GError **error)
{
  TailorOffers *offers;
  const char *example;
  gsize version;

  if (varying->len == 0)
    return TRUE;

  example = tailor_frame_name_column (frame, g_array_index (varying, gsize, 0), reading);
  if (tailor_reading_get (reading, "item-columns") != NULL)
    {
      tailor_reading_warn (
          reading,
          _ ("%s is not the same for everyone, but each chosen column was read as one item."),
          example);
      return TRUE;
    }

  version = find_version_column (frame, varying);
  if (version == TAILOR_NO_COLUMN)
    return tailor_reading_ask (reading, "item-columns", error,
                               _ ("%s is not the same for everyone, so a column may hold different "
                                  "questions. Export the answers in the order of the "
                                  "questions. If only the choices or the numbers in a question "
                                  "vary, choose the columns of scores as the items."),
                               example);

  offers = tailor_reading_list_offers (reading, NULL);
  for (guint code = 1; code < TAILOR_CODE_SPILLED; code++)
    if (frame->counts[code * frame->n_columns + version] > 0)
      tailor_versions_offer (offers, frame->columns[version].name,
                             tailor_grid_get_code_text (frame->grid, version, code));

  return tailor_reading_ask_among (reading, offers, error,
                                   _ ("The versions in %s have different keys or questions, as %s "
                                      "shows, so a column may hold different questions. Read one "
                                      "version at a time. If only the choices were shuffled, "
                                      "choose the columns of scores as the items."),
                                   tailor_frame_name_column (frame, version, reading), example);
}

gboolean
tailor_versions_keep_rows (TailorFrame *frame, TailorReading *reading, GError **error)
{
  const char *condition = tailor_reading_get (reading, "keep-rows");
  g_auto (GStrv) sides = condition != NULL ? g_strsplit (condition, "=", 2) : NULL;
  gsize column, n = 0;

  if (condition == NULL)
    return TRUE;

  column =
      sides[1] != NULL ? tailor_columns_resolve (frame, g_strstrip (sides[0])) : TAILOR_NO_COLUMN;
  for (gsize i = 0; i < frame->n_rows && column != TAILOR_NO_COLUMN; i++)
    if (tailor_cell_equal (tailor_frame_get_text (frame, i, column), g_strstrip (sides[1])))
      frame->rows[n++] = frame->rows[i];
  if (n == 0)
    return tailor_reading_ask (
        reading, "keep-rows", error,
        _ ("No row has %s. Write a column’s name and one of its values, as in Version=A."),
        tailor_reading_quote (reading, condition));

  tailor_reading_note (reading, _ ("Only the rows with %s were read: %'zu of %'zu."),
                       tailor_reading_quote (reading, condition), n, frame->n_rows);
  frame->n_rows = n;
  frame->n_bare_rows = 0;

  return tailor_frame_count (frame, reading, error);
}
