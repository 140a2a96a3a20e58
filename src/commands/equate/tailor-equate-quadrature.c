/* A population that the user gives as a table of abilities and weights. */

#include <glib/gi18n.h>

#include "commands/equate/tailor-equate.h"
#include "io/recognise/tailor-side-file.h"
#include "io/recognise/tailor-words.h"
#include "io/tailor-number.h"

#define MAX_POINTS 1000

/* The first column whose heading is one of @words, or else @otherwise. */
static gsize
find_column (const TailorGrid *grid, const char *words, gsize otherwise)
{
  for (gsize column = 0; grid->n_rows > 0 && column < grid->n_columns; column++)
    if (tailor_name_is (tailor_grid_get_text (grid, 0, column), words))
      return column;

  return otherwise;
}

/* Returns the sum of the weights, or NAN if a row is not sound. */
static double
read_rows (TailorEquateFindings *self, const TailorGrid *grid)
{
  const gsize abilities = find_column (grid, "theta ability point node", 0);
  const gsize weights = find_column (grid, "weight weights", 1);
  double total = 0;

  for (gsize row = 0; row < grid->n_rows; row++)
    {
      const double ability = tailor_number_parse (tailor_grid_get_text (grid, row, abilities));
      const double weight = tailor_number_parse (tailor_grid_get_text (grid, row, weights));

      if ((row == 0 && isnan (ability)) || tailor_grid_count_filled (grid, row) == 0)
        continue;
      if (!isfinite (ability) || !(weight >= 0) || abilities == weights)
        return NAN;

      g_array_append_val (self->abilities, ability);
      g_array_append_val (self->weights, weight);
      total += weight;
    }

  return total;
}

gboolean
tailor_equate_read_quadrature (TailorEquateFindings *self, TailorContext *context, GError **error)
{
  g_autoptr (TailorSettings) settings = tailor_settings_copy (self->request->settings);
  g_autoptr (TailorReading) reading = tailor_reading_new (settings, context);
  g_autoptr (TailorGrid) grid = NULL;
  const char *file;
  double total;

  if (tailor_reading_get (reading, "quadrature") == NULL)
    return TRUE;

  tailor_settings_add_group (settings, &tailor_import_settings);
  file = tailor_side_file_quote ("quadrature", reading);
  grid = tailor_side_file_read ("quadrature", "quadrature", reading, error);
  if (grid == NULL)
    {
      g_prefix_error (error, _ ("Could not read the quadrature from %s: "), file);
      return FALSE;
    }

  total = read_rows (self, grid);
  if (!(total > 0 && isfinite (total)) || self->weights->len > MAX_POINTS)
    return tailor_input_error (error,
                               _ ("%s is not a quadrature. It needs up to %d rows, each with an "
                                  "ability and a weight that is not negative."),
                               file, MAX_POINTS);

  for (guint q = 0; q < self->weights->len; q++)
    g_array_index (self->weights, double, q) /= total;

  return TRUE;
}
