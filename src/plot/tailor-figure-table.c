/* A figure's numbers as one tidy table. */

#include "plot/tailor-figure.h"

#include <glib/gi18n.h>
#include <math.h>

enum
{
  COLUMN_PANEL,
  COLUMN_SERIES,
  COLUMN_LABEL,
  COLUMN_X,
  COLUMN_Y,
  COLUMN_LOWER,
  COLUMN_UPPER,
};

static const TailorColumn columns[] = {
  { "panel", N_ ("Panel"), TAILOR_COLUMN_TEXT },
  { "series", N_ ("Series"), TAILOR_COLUMN_TEXT },
  { "label", N_ ("Label"), TAILOR_COLUMN_TEXT },
  { "x", N_ ("x"), TAILOR_COLUMN_NUMBER, 3 },
  { "y", N_ ("y"), TAILOR_COLUMN_NUMBER, 3 },
  { "lower", N_ ("Lower"), TAILOR_COLUMN_NUMBER, 3 },
  { "upper", N_ ("Upper"), TAILOR_COLUMN_NUMBER, 3 },
  { NULL },
};

static gsize
add_row (TailorTable *table, const char *panel, const TailorLayer *layer, double x, double y)
{
  gsize row = tailor_table_add_rows (table, 1);

  tailor_table_set_text (table, row, COLUMN_PANEL, panel);
  tailor_table_set_text (table, row, COLUMN_SERIES, layer->label != NULL ? layer->label : "");
  tailor_table_set_number (table, row, COLUMN_X, x);
  tailor_table_set_number (table, row, COLUMN_Y, y);

  return row;
}

static void
add_paths (TailorTable *table, const char *panel, const TailorLayer *layer)
{
  for (gsize p = 0; p < layer->n_paths; p++)
    {
      char number[24];

      g_snprintf (number, sizeof number, "%" G_GSIZE_FORMAT, p + 1);
      for (gsize i = 0; i < layer->n; i++)
        tailor_table_set_text (
            table, add_row (table, panel, layer, layer->x[i], layer->paths[i * layer->n_paths + p]),
            COLUMN_LABEL, layer->labels != NULL ? tailor_labels_get (layer->labels, p) : number);
    }
}

static void
add_points (TailorTable *table, const char *panel, const TailorAxis *x, const TailorLayer *layer)
{
  for (gsize i = 0; i < layer->n; i++)
    {
      gsize row = add_row (table, panel, layer, layer->x[i], layer->y ? layer->y[i] : NAN);
      const char *label = layer->labels != NULL ? tailor_labels_get (layer->labels, i)
                                                : tailor_axis_get_category (x, layer->x[i]);

      if (label != NULL)
        tailor_table_set_text (table, row, COLUMN_LABEL, label);
      if (layer->lower != NULL)
        {
          tailor_table_set_number (table, row, COLUMN_LOWER, layer->lower[i]);
          tailor_table_set_number (table, row, COLUMN_UPPER, layer->upper[i]);
        }
    }
}

static void
add_panel (TailorTable *table, const TailorFigure *self, gsize index)
{
  const TailorPanel *panel = tailor_figure_get_panel (self, index);
  const char *title = panel->title != NULL ? panel->title : panel->y.title;
  const char *name = title != NULL ? title : "";
  gsize n_layers;
  const TailorLayer *layers = tailor_figure_get_layers (self, index, &n_layers);

  for (const TailorLayer *layer = layers; layer < layers + n_layers; layer++)
    if (layer->kind == TAILOR_LAYER_PATHS)
      add_paths (table, name, layer);
    else if (layer->kind == TAILOR_LAYER_RULE_X)
      add_row (table, name, layer, layer->value, NAN);
    else if (layer->kind == TAILOR_LAYER_RULE_Y)
      add_row (table, name, layer, NAN, layer->value);
    else
      add_points (table, name, &panel->x, layer);
}

TailorTable *
tailor_figure_to_table (const TailorFigure *self)
{
  gconstpointer data;
  const TailorPainter *painter = tailor_figure_get_painter (self, &data);
  TailorTable *table;

  if (painter != NULL && painter->to_table != NULL)
    return painter->to_table (data);

  table = tailor_table_new (tailor_figure_get_name (self), tailor_figure_get_title (self),
                            TAILOR_JSON_OBJECTS, columns);
  for (gsize i = 0; i < tailor_figure_get_n_panels (self); i++)
    add_panel (table, self, i);

  return table;
}
