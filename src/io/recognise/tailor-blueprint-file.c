#include "io/recognise/tailor-blueprint-file.h"

#include <glib/gi18n.h>

#include "core/tailor-names.h"
#include "io/recognise/tailor-name-index.h"
#include "io/recognise/tailor-side-file.h"
#include "io/recognise/tailor-words.h"
#include "io/tailor-csv-writer.h"
#include "io/tailor-number.h"

typedef enum
{
  ATTRIBUTE,
  VALUE,
  LEAST,
  MOST,
  N_ROLES,
} Role;

static const char *const headings[N_ROLES] = {
  [ATTRIBUTE] = "attribute attributes variable property constraint rule merkmal attribut",
  [VALUE] = "value values level category wert",
  [LEAST] = "min minimum least atleast lower lowerbound lb from minitems mindestens",
  [MOST] = "max maximum most atmost upper upperbound ub to maxitems",
};

/* Where the rules stand. A column that the file lacks is past its last, and so reads as empty. */
typedef struct
{
  const TailorGrid *grid;
  gsize first_row;
  gsize columns[N_ROLES];
} Layout;

static const TailorSettingSpec file_specs[] = {
  { "blueprint", TAILOR_SETTING_FILE },
  { "enemies", TAILOR_SETTING_FILE },
  { NULL },
};

static const TailorSettingGroup file_group = { NULL, file_specs };

static TailorGrid *
read_grid (const char *setting, const char *path, const TailorSettings *import, GError **error)
{
  g_autoptr (TailorSettings) settings = tailor_settings_new ();
  g_autoptr (TailorReading) reading = tailor_reading_new (settings, NULL);

  tailor_settings_add_group (settings, &tailor_import_settings);
  tailor_settings_add_group (settings, &file_group);
  if (import != NULL)
    tailor_settings_merge (settings, import);
  tailor_settings_put (settings, setting, path);

  return tailor_side_file_read (
      setting, g_str_equal (setting, "enemies") ? "enemies enemy" : "blueprint constraints rules",
      reading, error);
}

/* Puts the file's name before the message, by @format. Returns FALSE. */
static gboolean
blame_file (const char *format, const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *quoted = tailor_name_quote (name);

  g_prefix_error (error, format, quoted);

  return FALSE;
}

static char *
dup_text (const TailorGrid *grid, gsize row, gsize column)
{
  return g_utf8_make_valid (tailor_csv_unguard (tailor_grid_get_text (grid, row, column)), -1);
}

static gboolean
read_header (Layout *self, gsize row)
{
  const TailorGrid *grid = self->grid;
  /* R's write.table() puts no heading over its row names. */
  const gsize shift =
      grid->is_delimited && row + 1 < grid->n_rows
      && tailor_grid_get_width (grid, row + 1) == tailor_grid_get_width (grid, row) + 1
      && tailor_grid_get_code (grid, row + 1, 0) == '1';

  for (Role role = 0; role < N_ROLES; role++)
    {
      self->columns[role] = grid->n_columns;
      for (gsize c = grid->n_columns; c-- > 0;)
        if (tailor_name_is (tailor_grid_get_text (grid, row, c), headings[role]))
          self->columns[role] = c + shift;
    }
  self->first_row = row + 1;

  return self->columns[ATTRIBUTE] < grid->n_columns
         && MIN (self->columns[LEAST], self->columns[MOST]) < grid->n_columns;
}

/* Without a known header the four columns go by their order, from the first row with a number for
 * a limit. */
static gboolean
find_layout (Layout *self, GError **error)
{
  const TailorGrid *grid = self->grid;

  for (gsize row = 0; row < grid->n_rows; row++)
    if (read_header (self, row))
      return TRUE;

  for (gsize row = 0; row < grid->n_rows && grid->n_columns == N_ROLES; row++)
    if (!isnan (tailor_number_parse (tailor_grid_get_text (grid, row, LEAST)))
        || !isnan (tailor_number_parse (tailor_grid_get_text (grid, row, MOST))))
      {
        *self = (Layout){ grid, row, { ATTRIBUTE, VALUE, LEAST, MOST } };
        return TRUE;
      }

  return tailor_input_error (error, _ ("It needs the columns attribute, value, min and max."));
}

/* @limit keeps its value where the cell sets none. */
static gboolean
read_limit (const Layout *self, gsize row, Role role, double *limit, GError **error)
{
  const char *text = tailor_grid_get_text (self->grid, row, self->columns[role]);
  g_autofree char *quoted = tailor_name_quote (text);

  if (tailor_cell_classify (text).kind == TAILOR_CELL_MISSING
      || tailor_name_is (text, "inf infinity"))
    return TRUE;

  *limit = tailor_number_parse (text);
  if (isnan (*limit))
    return tailor_input_error (error, _ ("The limit %s in row %zu is not a plain number."), quoted,
                               row + 1);
  if (g_regex_match_simple ("^[1-9][0-9]{0,2}[.,][0-9]{3}$", text, G_REGEX_RAW, 0))
    return tailor_input_error (error,
                               _ ("The limit %s in row %zu may have decimals or thousands. Write "
                                  "it without a mark for thousands, or with fewer decimals."),
                               quoted, row + 1);

  return TRUE;
}

/* An empty attribute repeats the one above, as in a sheet with merged cells. */
static gboolean
read_rules (const Layout *self, TailorBlueprint *blueprint, GError **error)
{
  g_autofree char *attribute = g_strdup ("");
  const guint n_before = blueprint->rows->len;

  for (gsize row = self->first_row; row < self->grid->n_rows; row++)
    {
      g_autofree char *value = dup_text (self->grid, row, self->columns[VALUE]);
      double least = -INFINITY, most = INFINITY;

      if (*tailor_grid_get_text (self->grid, row, 0) == '#'
          || read_header (&(Layout){ self->grid }, row))
        continue;
      if (self->grid->is_delimited && self->first_row > 0
          && tailor_grid_count_filled (self->grid, row)
                 > tailor_grid_get_width (self->grid, self->first_row - 1) + 1)
        return tailor_input_error (error, _ ("Row %zu has more cells than the header."), row + 1);
      if (!read_limit (self, row, LEAST, &least, error)
          || !read_limit (self, row, MOST, &most, error))
        return FALSE;

      if (tailor_grid_get_code (self->grid, row, self->columns[ATTRIBUTE]) != TAILOR_CODE_EMPTY)
        {
          g_free (attribute);
          attribute = dup_text (self->grid, row, self->columns[ATTRIBUTE]);
        }
      if (isfinite (least) || isfinite (most))
        tailor_blueprint_add_row (blueprint, attribute, g_str_equal (value, "NA") ? "" : value,
                                  least, most);
    }

  return blueprint->rows->len > n_before
         || tailor_input_error (error, _ ("None of its rows sets a limit."));
}

gboolean
tailor_blueprint_read_rows (TailorBlueprint *blueprint,
                            const char *path,
                            const TailorSettings *import,
                            GError **error)
{
  g_autoptr (TailorGrid) grid = read_grid ("blueprint", path, import, error);
  Layout layout = { grid };

  return (grid != NULL && find_layout (&layout, error) && read_rules (&layout, blueprint, error))
         || blame_file (_ ("Could not read a blueprint from %s: "), path, error);
}

/* Whether a column only counts the rows, as R and pandas write one. Items may be named by numbers
 * too, so it takes a header that is blank or short there. */
static gboolean
counts_rows (const TailorGrid *grid)
{
  return grid->n_columns > 2
         && (tailor_grid_get_code (grid, 0, 0) == TAILOR_CODE_EMPTY
             || tailor_grid_get_width (grid, 0) + 1 == grid->n_columns)
         && grid->n_rows > 1 && tailor_number_parse (tailor_grid_get_text (grid, 1, 0)) <= 1;
}

static gboolean
read_sets (const TailorGrid *grid,
           const TailorNameIndex *index,
           TailorBlueprint *blueprint,
           GError **error)
{
  g_autofree gboolean *has_names = g_new0 (gboolean, grid->n_columns);
  gsize first_row = grid->n_rows, n_columns = 0;

  for (gsize c = counts_rows (grid); c < grid->n_columns; c++)
    for (gsize row = 0; row < grid->n_rows && !has_names[c]; row++)
      if (tailor_name_index_find (index, tailor_csv_unguard (tailor_grid_get_text (grid, row, c)))
          >= 0)
        {
          has_names[c] = TRUE;
          first_row = MIN (first_row, row);
          n_columns++;
        }
  if (grid->n_columns < 2 || (n_columns < 2 && grid->n_rows > 1))
    return tailor_input_error (error, _ ("It needs two columns with the names of items."));

  for (gsize row = first_row; row < grid->n_rows; row++)
    {
      g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (2, g_free, TRUE);

      for (gsize c = 0; c < grid->n_columns; c++)
        if (has_names[c] && tailor_grid_get_code (grid, row, c) != TAILOR_CODE_EMPTY
            && !g_str_equal (tailor_grid_get_text (grid, row, c), "NA"))
          g_ptr_array_add (names, dup_text (grid, row, c));
      if (names->len > 1)
        g_ptr_array_add (blueprint->enemies, g_ptr_array_free (g_steal_pointer (&names), FALSE));
    }

  return TRUE;
}

gboolean
tailor_blueprint_read_enemies (TailorBlueprint *blueprint,
                               const char *path,
                               const TailorLabels *items,
                               const TailorSettings *import,
                               GError **error)
{
  g_autoptr (TailorGrid) grid = read_grid ("enemies", path, import, error);
  g_autoptr (TailorNameIndex) index = tailor_name_index_new ();

  for (gsize j = 0; j < tailor_labels_get_length (items); j++)
    tailor_name_index_add (index, tailor_labels_get (items, j), j);

  return (grid != NULL && read_sets (grid, index, blueprint, error))
         || blame_file (_ ("Could not read enemies from %s: "), path, error);
}

gboolean
tailor_blueprint_write_csv (const TailorBlueprint *blueprint,
                            GOutputStream *stream,
                            GCancellable *cancellable,
                            GError **error)
{
  g_autoptr (TailorCsvWriter) writer = tailor_csv_writer_new (stream, ',', cancellable);

  tailor_csv_writer_add_header (writer, "attribute", "value", "min", "max", NULL);
  for (gsize i = 0; i < blueprint->rows->len; i++)
    {
      const TailorBlueprintRow *row = &g_array_index (blueprint->rows, TailorBlueprintRow, i);

      tailor_csv_writer_add_label (writer, row->attribute);
      tailor_csv_writer_add_label (writer, row->value);
      tailor_csv_writer_add_number (writer, row->least);
      tailor_csv_writer_add_number (writer, row->most);
      tailor_csv_writer_end_row (writer);
    }

  return tailor_csv_writer_finish (writer, error);
}
