#include "live/tailor-roster.h"

#include <glib/gi18n.h>

#include "core/tailor-names.h"
#include "io/containers/tailor-container.h"
#include "io/recognise/tailor-words.h"
#include "io/sitting/tailor-sitting-record.h"
#include "live/tailor-credentials.h"

#define WHOLE_NAMES                                                                                \
  "name names fullname student students studentname examinee examinees participant person pupil"
#define GIVEN_NAMES "firstname givenname forename first vorname"
#define FAMILY_NAMES "lastname familyname surname last nachname familienname"
#define IDS "id studentid username email"

/* The header may stand under a title. */
#define MAX_HEADER_ROW 5

typedef struct
{
  gsize first_row;
  gssize columns[2]; /* The parts of a name, or -1. With neither, a name is its whole row. */
} Layout;

static gssize
find_column (const TailorGrid *grid, gsize row, const char *headings)
{
  for (gsize column = 0; column < tailor_grid_get_width (grid, row); column++)
    if (tailor_name_is (tailor_grid_get_text (grid, row, column), headings))
      return (gssize) column;

  return -1;
}

/* Beside given names, a column headed “Name” has the family names. */
static Layout
find_layout (const TailorGrid *grid)
{
  for (gsize row = 0; row < MIN (grid->n_rows, MAX_HEADER_ROW); row++)
    {
      const gssize given = find_column (grid, row, GIVEN_NAMES);
      const gssize family = find_column (grid, row, FAMILY_NAMES);
      const gssize whole = find_column (grid, row, WHOLE_NAMES);
      const gssize id = find_column (grid, row, IDS);

      if (given >= 0)
        return (Layout){ row + 1, { given, family >= 0 ? family : whole } };
      if (whole >= 0 || family >= 0 || id >= 0)
        return (Layout){ row + 1, { whole >= 0 ? whole : family >= 0 ? family : id, -1 } };
    }

  return (Layout){ 0, { -1, -1 } };
}

/* Returns: (transfer full): the name in @row, as the file has it. */
static char *
read_name (const TailorGrid *grid, const Layout *layout, gsize row)
{
  GString *name = g_string_new (NULL);

  if (layout->columns[0] < 0)
    for (gsize column = 0; column < tailor_grid_get_width (grid, row); column++)
      g_string_append_printf (name, " %s", tailor_grid_get_text (grid, row, column));
  for (gsize k = 0; k < G_N_ELEMENTS (layout->columns); k++)
    if (layout->columns[k] >= 0)
      g_string_append_printf (name, " %s", tailor_grid_get_text (grid, row, layout->columns[k]));

  return g_strstrip (g_string_free (name, FALSE));
}

static gboolean
read_names (const TailorGrid *grid, GPtrArray *names, GError **error)
{
  g_autoptr (GHashTable) keys = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  const Layout layout = find_layout (grid);

  for (gsize row = layout.first_row; row < grid->n_rows; row++)
    {
      g_autofree char *text = read_name (grid, &layout, row);
      g_autofree char *name = tailor_person_name_tidy (text);
      g_autofree char *quoted = tailor_name_quote (text);

      if (*text == '\0')
        continue;
      if (name == NULL)
        return tailor_input_error (error,
                                   _ ("%s in row %zu is not a name of at most 80 characters, or "
                                      "the file is not saved as UTF-8."),
                                   quoted, row + 1);
      if (!g_hash_table_add (keys, tailor_person_name_to_key (name)))
        return tailor_input_error (error, _ ("%s is listed twice. Tell the two apart."), quoted);
      if (names->len == TAILOR_MAX_EXAMINEES)
        return tailor_input_error (error, _ ("It has more than %d names."), TAILOR_MAX_EXAMINEES);
      g_ptr_array_add (names, g_steal_pointer (&name));
    }

  return names->len > 0 || tailor_input_error (error, _ ("It has no names."));
}

/* Returns: (transfer full) (nullable): the file's first table, with its text parted at @separator.
 */
static TailorGrid *
read_grid (const char *path, const char *separator, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (TailorSettings) settings = tailor_settings_new ();
  g_autoptr (TailorReading) reading = tailor_reading_new (settings, NULL);
  g_autoptr (TailorContainer) container = NULL;

  tailor_settings_add_group (settings, &tailor_import_settings);
  tailor_settings_put (settings, "separator", separator);
  container = tailor_container_open_file (file, reading, error);

  return container != NULL ? tailor_container_take_grid (container, 0, reading, error) : NULL;
}

gboolean
tailor_roster_read (const char *path, GPtrArray *names, GPtrArray *notes, GError **error)
{
  g_autofree char *file_name = g_filename_display_basename (path);
  g_autoptr (TailorGrid) grid = read_grid (path, "tab", error);
  g_autofree char *first = NULL;

  /* In a plain list, spaces and commas belong to the names. Only a header shows that they part
   * columns. */
  for (const char *const *separator = (const char *const[]){ "comma", "semicolon", NULL };
       grid != NULL && find_layout (grid).first_row == 0 && *separator != NULL; separator++)
    {
      g_autoptr (TailorGrid) parted = read_grid (path, *separator, NULL);

      if (parted != NULL && find_layout (parted).first_row > 0)
        {
          tailor_grid_free (grid);
          grid = g_steal_pointer (&parted);
        }
    }

  if (grid == NULL || !read_names (grid, names, error))
    {
      g_prefix_error (error, _ ("Could not read “%s”: "), file_name);
      return FALSE;
    }

  first = tailor_name_quote (names->pdata[0]);
  tailor_notes_add (notes, TAILOR_NOTE_INFO,
                    ngettext ("The roster has %u name, which must be typed like this: %s.",
                              "The roster has %u names, which must be typed like its first: %s.",
                              names->len),
                    names->len, first);

  return TRUE;
}
