#include "io/recognise/tailor-info-files.h"

#include <glib/gi18n.h>

#include "io/recognise/tailor-name-index.h"
#include "io/recognise/tailor-side-file.h"
#include "io/recognise/tailor-variables.h"
#include "io/tailor-csv-writer.h"

#define NO_ROW G_MAXSIZE
/* The names are looked for in so many columns. */
#define MAX_DEPTH 8

/* The members of a file are items or persons. */
typedef struct
{
  gboolean of_persons;
  const char *setting;
  const TailorGrid *grid;
  const TailorLabels *names;
  const TailorNameIndex *index; /* Of the names. */
  TailorReading *reading;
  const char *file; /* Its name in quotation marks. */
  gsize name_column;
  gsize header;
  gsize *rows; /* Each member's, or NO_ROW. */
} Info;

static gssize
find_member (const Info *self, gsize row, gsize column)
{
  return tailor_name_index_find (self->index, tailor_grid_get_text (self->grid, row, column));
}

/* The names stand first, unless row numbers do. Returns how many members they name. Each counts
 * once, or a column of a few codes would pass for numbers that are ids. */
static gsize
find_name_column (Info *self)
{
  gsize most = 0;

  for (gsize c = 0; c < MIN (self->grid->n_columns, MAX_DEPTH); c++)
    {
      const gsize n_words = tailor_bits_words (tailor_labels_get_length (self->names));
      g_autofree guint64 *named = g_new0 (guint64, n_words);
      gsize n;

      for (gsize row = 0; row < self->grid->n_rows; row++)
        {
          const gssize member = find_member (self, row, c);

          if (member >= 0)
            tailor_bits_set (named, member);
        }
      n = tailor_bits_count (named, n_words);
      if (n > most)
        {
          most = n;
          self->name_column = c;
        }
    }

  return most;
}

/* Above the first member stand titles, the header, and members that the responses lack. The header
 * says "item" or the like, or else is the first of the fullest rows. */
static gsize
find_header (const Info *self)
{
  gsize best = NO_ROW, best_score = 0;

  for (gsize row = 0; find_member (self, row, self->name_column) < 0; row++)
    {
      const char *heading = tailor_grid_get_text (self->grid, row, self->name_column);
      const gsize n_filled = tailor_grid_count_filled (self->grid, row);
      const gboolean tells =
          tailor_name_is_item (heading) || tailor_name_is (heading, "name id label");
      const gsize score =
          n_filled + (*heading == '\0' ? 1 : 0) + (tells ? self->grid->n_columns : 0);

      if (n_filled > 0 && score > best_score)
        {
          best = row;
          best_score = score;
        }
    }

  return best;
}

static gboolean
rows_agree (const TailorGrid *grid, gsize first, gsize second, gsize from_column)
{
  for (gsize c = from_column; c < grid->n_columns; c++)
    if (!g_str_equal (tailor_grid_get_text (grid, first, c),
                      tailor_grid_get_text (grid, second, c)))
      return FALSE;

  return TRUE;
}

/* R's write.table() puts no heading over its row names, so every row has one cell more than the
 * header. Returns 1 if so, and else 0. */
static gsize
measure_name_shift (const Info *self)
{
  const gsize width = tailor_grid_get_width (self->grid, self->header);
  gboolean is_used = FALSE;

  for (gsize row = self->header + 1; row < self->grid->n_rows; row++)
    {
      if (find_member (self, row, self->name_column) >= 0
          && tailor_grid_get_width (self->grid, row) != width + 1)
        return 0;
      is_used |= tailor_grid_get_code (self->grid, row, width) != TAILOR_CODE_EMPTY;
    }

  return self->grid->is_delimited && is_used;
}

static gboolean
find_rows (const Info *self, GError **error)
{
  const gsize width = tailor_grid_get_width (self->grid, self->header) + measure_name_shift (self);

  for (gsize j = 0; j < tailor_labels_get_length (self->names); j++)
    self->rows[j] = NO_ROW;
  for (gsize row = self->header + 1; row < self->grid->n_rows; row++)
    {
      const gssize member = find_member (self, row, self->name_column);

      if (member < 0)
        continue;
      if (self->rows[member] != NO_ROW
          && !rows_agree (self->grid, self->rows[member], row, self->name_column + 1))
        return tailor_reading_ask (
            self->reading, self->setting, error,
            self->of_persons
                ? _ ("%s describes the person %s twice, in rows %zu and %zu. Remove one of them.")
                : _ ("%s describes the item %s twice, in rows %zu and %zu. Remove one of them."),
            self->file,
            tailor_reading_quote (self->reading, tailor_labels_get (self->names, member)),
            self->rows[member] + 1, row + 1);
      if (self->grid->is_delimited
          && tailor_grid_get_code (self->grid, row, width) != TAILOR_CODE_EMPTY)
        return tailor_reading_ask (self->reading, self->setting, error,
                                   _ ("Row %zu of %s has more cells than its header. Look for a "
                                      "stray separator, or a text that needs quotation marks."),
                                   row + 1, self->file);
      self->rows[member] = row;
    }

  return TRUE;
}

static void
note_lacking (const Info *self)
{
  g_autoptr (GPtrArray) lacking = g_ptr_array_new ();

  for (gsize j = 0; j < tailor_labels_get_length (self->names); j++)
    if (self->rows[j] == NO_ROW)
      g_ptr_array_add (lacking, (char *) tailor_labels_get (self->names, j));
  if (lacking->len > 0)
    tailor_reading_warn (
        self->reading,
        self->of_persons
            ? _ ("%s has no row for these persons, so their variables are unknown: %s.")
            : _ ("%s has no row for these items, so their attributes are unknown: %s."),
        self->file, tailor_reading_quote_all (self->reading, lacking));
}

static void
add_columns (const Info *self, TailorAttributes *attributes)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) mended = g_ptr_array_new ();
  const gsize shift = measure_name_shift (self);

  for (gsize c = shift; c < self->grid->n_columns; c++)
    {
      const char *heading =
          tailor_csv_unguard (tailor_grid_get_text (self->grid, self->header, c - shift));
      g_autoptr (TailorLabels) values = tailor_labels_new ();
      gboolean valid = TRUE;
      char *name;

      if (c == self->name_column || *heading == '\0')
        continue;
      for (gsize j = 0; j < tailor_labels_get_length (self->names); j++)
        valid &= tailor_variables_append (
            values,
            self->rows[j] != NO_ROW ? tailor_grid_get_text (self->grid, self->rows[j], c) : "");
      name = g_utf8_make_valid (heading, -1);
      tailor_attributes_add (attributes, name, values);
      g_ptr_array_add (names, name);
      if (!valid)
        g_ptr_array_add (mended, name);
    }

  if (names->len > 0)
    tailor_reading_note (self->reading,
                         self->of_persons ? _ ("The persons’ variables were read from %s: %s.")
                                          : _ ("The items’ attributes were read from %s: %s."),
                         self->file, tailor_reading_quote_all (self->reading, names));
  tailor_variables_note_encoding (mended, self->reading);
}

static gboolean
read_attributes (Info *self, TailorAttributes *attributes, GError **error)
{
  if (find_name_column (self) == 0)
    return tailor_reading_ask (
        self->reading, self->setting, error,
        self->of_persons ? _ ("%s names none of the persons, such as %s. It needs a row for each "
                              "person: their id, and then their variables.")
                         : _ ("%s names none of the items, such as %s. It needs a row for each "
                              "item: its name, and "
                              "then its attributes."),
        self->file, tailor_reading_quote (self->reading, tailor_labels_get (self->names, 0)));

  self->header = find_header (self);
  if (self->header != NO_ROW)
    {
      if (!find_rows (self, error))
        return FALSE;
      add_columns (self, attributes);
      note_lacking (self);
    }

  return tailor_attributes_get_n_columns (attributes) > 0
         || tailor_reading_ask (
             self->reading, self->setting, error,
             self->of_persons
                 ? _ ("%s does not name any variable. Give it a header, such as “id,gender”.")
                 : _ ("%s does not name any attribute. Give it a header, such as “item,topic”."),
             self->file);
}

/* Adds the columns of one file, if its setting names any, to those that are @known (inout)
 * (nullable) of the members that have these @names. */
static gboolean
apply_file (gboolean of_persons,
            const TailorLabels *names,
            TailorAttributes **known,
            TailorReading *reading,
            GError **error)
{
  const char *setting = of_persons ? "person-info" : "item-info";
  g_autoptr (TailorGrid) grid = NULL;
  g_autoptr (TailorNameIndex) index = NULL;
  g_autoptr (TailorAttributes) attributes = NULL;
  g_autofree gsize *rows = NULL;
  const char *file;

  if (tailor_reading_get (reading, setting) == NULL)
    return TRUE;

  file = tailor_side_file_quote (setting, reading);
  grid = tailor_side_file_read (
      setting, of_persons ? "person persons students variables" : "item items info attributes",
      reading, error);
  if (grid == NULL)
    {
      g_prefix_error (error,
                      of_persons ? _ ("Could not read the persons’ variables from %s: ")
                                 : _ ("Could not read the items’ attributes from %s: "),
                      file);
      return FALSE;
    }

  index = tailor_name_index_new ();
  for (gsize j = 0; j < tailor_labels_get_length (names); j++)
    tailor_name_index_add (index, tailor_labels_get (names, j), j);
  rows = g_new (gsize, tailor_labels_get_length (names));
  attributes = tailor_attributes_new (tailor_labels_get_length (names));
  if (!read_attributes (
          &(Info){ of_persons, setting, grid, names, index, reading, file, .rows = rows },
          attributes, error))
    return FALSE;

  /* What the response file itself says stays, unless this file says it too. */
  for (gsize c = 0; c < tailor_attributes_get_n_columns (*known); c++)
    {
      const char *name = tailor_attributes_get_name (*known, c);

      if (tailor_attributes_find (attributes, name) == NULL)
        tailor_attributes_add (attributes, name, tailor_attributes_get_values (*known, c));
    }
  g_clear_pointer (known, tailor_attributes_unref);
  *known = g_steal_pointer (&attributes);

  return TRUE;
}

gboolean
tailor_info_files_apply (TailorAnswers *answers, TailorReading *reading, GError **error)
{
  return apply_file (FALSE, answers->item_labels, &answers->item_attributes, reading, error)
         && apply_file (TRUE, answers->person_labels, &answers->person_variables, reading, error);
}
