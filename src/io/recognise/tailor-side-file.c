#include "io/recognise/tailor-side-file.h"

#include <glib/gi18n.h>

#include "data/tailor-answers.h"
#include "io/containers/tailor-container.h"
#include "io/recognise/tailor-words.h"

#define MAX_LINES (4 * TAILOR_MAX_ITEMS)
#define MAX_CELLS (100 * MAX_LINES)

static gsize
choose_sheet (const char *const *sheets, const char *words)
{
  for (gsize i = 0; sheets != NULL && sheets[i] != NULL; i++)
    if (tailor_name_has (sheets[i], words))
      return i;

  return 0;
}

static TailorGrid *
read_grid (const char *setting, const char *sheet_words, TailorReading *reading, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (tailor_reading_get (reading, setting));
  g_autoptr (TailorSettings) settings = tailor_settings_new ();
  g_autoptr (TailorReading) inner = tailor_reading_new (settings, reading->context);
  g_autoptr (TailorContainer) container = NULL;

  tailor_settings_add_group (settings, &tailor_import_settings);
  tailor_settings_put (settings, "encoding", tailor_reading_get (reading, "encoding"));
  container = tailor_container_open_file (file, inner, error);
  if (container == NULL)
    return NULL;

  return tailor_container_take_grid (
      container, choose_sheet (tailor_container_get_sheets (container), sheet_words), inner, error);
}

TailorGrid *
tailor_side_file_read (const char *setting,
                       const char *sheet_words,
                       TailorReading *reading,
                       GError **error)
{
  g_autoptr (GError) problem = NULL;
  g_autoptr (TailorGrid) grid = read_grid (setting, sheet_words, reading, &problem);

  if (grid != NULL && MAX (grid->n_rows, grid->n_columns) <= MAX_LINES
      && grid->n_rows * grid->n_columns <= MAX_CELLS)
    return g_steal_pointer (&grid);

  /* What the container offers are settings of the main file, so only another file helps. */
  if (g_error_matches (problem, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    g_propagate_error (error, g_steal_pointer (&problem));
  else
    {
      reading->preview->question = setting;
      tailor_input_error (error, "%s",
                          problem != NULL ? problem->message
                                          : _ ("It is too large for a table of items."));
      tailor_error_offer (error, setting, NULL);
    }

  return NULL;
}

const char *
tailor_side_file_quote (const char *setting, TailorReading *reading)
{
  g_autofree char *name = g_filename_display_basename (tailor_reading_get (reading, setting));

  return tailor_reading_quote (reading, name);
}
