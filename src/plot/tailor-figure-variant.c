/* The stored form of a figure. Project files hold it, so it must stay readable for good. */

#include "core/tailor-variant.h"
#include "plot/tailor-figure.h"

#define AXIS "(msudduayb)"
#define LAYER "(umsuuuudiuuayayayayayuay)"
#define PANEL "(ms" AXIS AXIS "da" LAYER ")"
#define FIGURE "(ssmsmsmsuda" PANEL ")"
/* The number of columns is stored above the arrangement, from this bit on. */
#define COLUMNS_SHIFT 8

static guint32
count_labels (const TailorLabels *labels)
{
  return labels != NULL ? tailor_labels_get_length (labels) : 0;
}

static GVariant *
labels_to_variant (const TailorLabels *labels)
{
  return labels != NULL ? tailor_labels_to_variant (labels) : tailor_variant_new_bytes (NULL, 0);
}

static GVariant *
numbers_to_variant (const double *values, gsize n)
{
  return tailor_variant_new_bytes (values, values != NULL ? n * sizeof (double) : 0);
}

static GVariant *
axis_to_variant (const TailorAxis *axis)
{
  return g_variant_new ("(msuddu@ayb)", axis->title, axis->scale, axis->minimum, axis->maximum,
                        count_labels (axis->categories), labels_to_variant (axis->categories),
                        axis->shared);
}

static GVariant *
layer_to_variant (const TailorLayer *layer)
{
  gsize n = layer->n;

  return g_variant_new (
      "(umsuuuudiuu@ay@ay@ay@ay@ayu@ay)", layer->kind, layer->label, layer->colour, layer->dash,
      layer->marker, layer->emphasis, layer->value, layer->tag, (guint32) n,
      (guint32) layer->n_paths, numbers_to_variant (layer->x, n), numbers_to_variant (layer->y, n),
      numbers_to_variant (layer->lower, n), numbers_to_variant (layer->upper, n),
      tailor_variant_new_bytes (layer->paths, n * layer->n_paths * sizeof (float)),
      count_labels (layer->labels), labels_to_variant (layer->labels));
}

static GVariant *
panel_to_variant (const TailorFigure *self, gsize index)
{
  const TailorPanel *panel = tailor_figure_get_panel (self, index);
  gsize n_layers;
  const TailorLayer *layers = tailor_figure_get_layers (self, index, &n_layers);
  GVariantBuilder builder;

  g_variant_builder_init (&builder, G_VARIANT_TYPE ("a" LAYER));
  for (gsize i = 0; i < n_layers; i++)
    g_variant_builder_add_value (&builder, layer_to_variant (&layers[i]));

  return g_variant_new ("(ms@r@rda" LAYER ")", panel->title, axis_to_variant (&panel->x),
                        axis_to_variant (&panel->y), panel->weight, &builder);
}

GVariant *
tailor_figure_to_variant (const TailorFigure *self)
{
  GVariantBuilder panels;

  if (tailor_figure_get_painter (self, NULL) != NULL)
    return NULL;

  g_variant_builder_init (&panels, G_VARIANT_TYPE ("a" PANEL));
  for (gsize i = 0; i < tailor_figure_get_n_panels (self); i++)
    g_variant_builder_add_value (&panels, panel_to_variant (self, i));

  return g_variant_new (FIGURE, tailor_figure_get_name (self), tailor_figure_get_title (self),
                        tailor_figure_get_description (self), tailor_figure_get_provenance (self),
                        tailor_figure_get_empty_reason (self),
                        tailor_figure_get_arrangement (self)
                            | tailor_figure_get_n_columns (self) << COLUMNS_SHIFT,
                        tailor_figure_get_aspect (self), &panels);
}

static gboolean
read_labels (GVariant *variant, gsize n, TailorLabels **labels)
{
  *labels = n > 0 ? tailor_labels_new_from_variant (variant, n, NULL) : NULL;

  return n == 0 || *labels != NULL;
}

/* The categories are (transfer full), even on failure. */
static gboolean
read_axis (GVariant *variant, TailorAxis *axis)
{
  g_autoptr (GVariant) categories = NULL;
  guint32 n;

  g_variant_get (variant, "(m&suddu@ayb)", &axis->title, &axis->scale, &axis->minimum,
                 &axis->maximum, &n, &categories, &axis->shared);

  return read_labels (categories, n, &axis->categories) && axis->scale < TAILOR_N_AXIS_SCALES;
}

/* An array of the wrong length reads as none, and the layer's own check then decides. */
static gconstpointer
peek_array (GVariant *variant, gsize n, gsize element_size)
{
  return n > 0 ? tailor_variant_peek_bytes (variant, n, element_size) : NULL;
}

static gboolean
read_layer (TailorFigure *self, GVariant *variant)
{
  g_autoptr (GVariant) x = NULL, y = NULL, lower = NULL, upper = NULL, paths = NULL, names = NULL;
  g_autoptr (TailorLabels) labels = NULL;
  TailorLayer layer;
  guint32 n, n_paths, n_labels;

  g_variant_get (variant, "(um&suuuudiuu@ay@ay@ay@ay@ayu@ay)", &layer.kind, &layer.label,
                 &layer.colour, &layer.dash, &layer.marker, &layer.emphasis, &layer.value,
                 &layer.tag, &n, &n_paths, &x, &y, &lower, &upper, &paths, &n_labels, &names);
  if (!read_labels (names, n_labels, &labels))
    return FALSE;

  layer.n = n;
  layer.n_paths = n_paths;
  layer.labels = labels;
  layer.x = peek_array (x, n, sizeof (double));
  layer.y = peek_array (y, n, sizeof (double));
  layer.lower = peek_array (lower, n, sizeof (double));
  layer.upper = peek_array (upper, n, sizeof (double));
  layer.paths = peek_array (paths, (gsize) n * n_paths, sizeof (float));
  if ((n > 0 && layer.x == NULL) || !tailor_layer_is_valid (&layer))
    return FALSE;

  tailor_figure_add_layer (self, &layer);

  return TRUE;
}

static gboolean
read_panel (TailorFigure *self, GVariant *variant)
{
  g_autoptr (GVariant) x = NULL, y = NULL, layers = NULL;
  TailorPanel panel = { 0 };
  gboolean sound;

  g_variant_get (variant, "(m&s@r@rd@a*)", &panel.title, &x, &y, &panel.weight, &layers);
  sound = read_axis (x, &panel.x) && read_axis (y, &panel.y);
  if (sound)
    tailor_figure_add_panel (self, &panel);
  g_clear_pointer (&panel.x.categories, tailor_labels_unref);
  g_clear_pointer (&panel.y.categories, tailor_labels_unref);

  for (gsize i = 0; sound && i < g_variant_n_children (layers); i++)
    {
      g_autoptr (GVariant) layer = g_variant_get_child_value (layers, i);

      sound = read_layer (self, layer);
    }

  return sound;
}

TailorFigure *
tailor_figure_new_from_variant (GVariant *variant, GError **error)
{
  g_autoptr (TailorFigure) self = NULL;
  g_autoptr (GVariant) panels = NULL;
  const char *name, *title, *description, *provenance, *reason;
  guint32 arrangement, n_columns;
  double aspect;

  if (!tailor_variant_check (variant, FIGURE, error))
    return NULL;

  g_variant_get (variant, "(&s&sm&sm&sm&sud@a*)", &name, &title, &description, &provenance, &reason,
                 &arrangement, &aspect, &panels);
  n_columns = arrangement >> COLUMNS_SHIFT;
  arrangement -= n_columns << COLUMNS_SHIFT;
  if (arrangement >= TAILOR_N_ARRANGEMENTS)
    return tailor_variant_damaged (error);

  self = tailor_figure_new (name, title, description);
  tailor_figure_set_provenance (self, provenance);
  tailor_figure_set_empty_reason (self, reason);
  tailor_figure_set_arrangement (self, arrangement);
  tailor_figure_set_n_columns (self, n_columns);
  tailor_figure_set_aspect (self, aspect);
  for (gsize i = 0; i < g_variant_n_children (panels); i++)
    {
      g_autoptr (GVariant) panel = g_variant_get_child_value (panels, i);

      if (!read_panel (self, panel))
        return tailor_variant_damaged (error);
    }

  return g_steal_pointer (&self);
}
