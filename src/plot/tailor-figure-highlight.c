#include "plot/tailor-figure-highlight.h"

#include <math.h>

/* Returns the place of the path or the drawn point with this @label, or -1. */
static gssize
find_member (const TailorLayer *layer, const char *label)
{
  const gboolean has_paths = layer->kind == TAILOR_LAYER_PATHS;

  if (layer->labels == NULL || !(has_paths || layer->kind == TAILOR_LAYER_POINTS))
    return -1;

  for (gsize k = 0; k < tailor_labels_get_length (layer->labels); k++)
    if (g_str_equal (tailor_labels_get (layer->labels, k), label)
        && (has_paths || !isnan (layer->y[k])))
      return (gssize) k;

  return -1;
}

static gboolean
panel_has_member (const TailorFigure *self, gsize panel, const char *label)
{
  gsize n;
  const TailorLayer *layers = tailor_figure_get_layers (self, panel, &n);

  for (gsize i = 0; i < n; i++)
    if (find_member (&layers[i], label) >= 0)
      return TRUE;

  return FALSE;
}

static void
add_member (TailorFigure *figure, const TailorLayer *layer, guint32 member)
{
  g_autoptr (TailorLabels) label = tailor_labels_select (layer->labels, &member, 1);
  g_autofree float *path = layer->kind == TAILOR_LAYER_PATHS ? g_new (float, layer->n) : NULL;
  TailorLayer strong = { layer->kind,
                         .colour = TAILOR_COLOUR_INK,
                         .marker = layer->marker,
                         .emphasis = TAILOR_EMPHASIS_STRONG,
                         .labels = label,
                         .tag = -1 };

  for (gsize i = 0; path != NULL && i < layer->n; i++)
    path[i] = layer->paths[i * layer->n_paths + member];
  strong.n = path != NULL ? layer->n : 1;
  strong.n_paths = path != NULL;
  strong.paths = path;
  strong.x = path != NULL ? layer->x : layer->x + member;
  strong.y = path != NULL ? NULL : layer->y + member;
  tailor_figure_add_layer (figure, &strong);
}

static void
copy_panel (TailorFigure *copy, const TailorFigure *self, gsize panel, const char *label)
{
  const gboolean has_member = panel_has_member (self, panel, label);
  gsize n;
  const TailorLayer *layers = tailor_figure_get_layers (self, panel, &n);

  tailor_figure_add_panel (copy, tailor_figure_get_panel (self, panel));
  for (gsize i = 0; i < n; i++)
    {
      TailorLayer layer = layers[i];

      if (has_member && layer.kind == TAILOR_LAYER_PATHS)
        layer.emphasis = TAILOR_EMPHASIS_FAINT;
      tailor_figure_add_layer (copy, &layer);
    }
  for (gsize i = 0; i < n; i++)
    if (find_member (&layers[i], label) >= 0)
      add_member (copy, &layers[i], find_member (&layers[i], label));
}

TailorFigure *
tailor_figure_highlight (const TailorFigure *self, const char *label)
{
  gboolean has_member = FALSE;
  TailorFigure *copy;

  for (gsize panel = 0; panel < tailor_figure_get_n_panels (self); panel++)
    has_member |= panel_has_member (self, panel, label);
  if (!has_member)
    return tailor_figure_ref (self);

  copy = tailor_figure_new (tailor_figure_get_name (self), tailor_figure_get_title (self),
                            tailor_figure_get_description (self));
  tailor_figure_set_arrangement (copy, tailor_figure_get_arrangement (self));
  tailor_figure_set_n_columns (copy, tailor_figure_get_n_columns (self));
  tailor_figure_set_aspect (copy, tailor_figure_get_aspect (self));
  tailor_figure_set_provenance (copy, tailor_figure_get_provenance (self));
  for (gsize panel = 0; panel < tailor_figure_get_n_panels (self); panel++)
    copy_panel (copy, self, panel, label);

  return copy;
}

const char *
tailor_figure_find_label (const TailorFigure *self, int tag, gsize index)
{
  for (gsize panel = 0; panel < tailor_figure_get_n_panels (self); panel++)
    {
      gsize n;
      const TailorLayer *layers = tailor_figure_get_layers (self, panel, &n);

      for (gsize i = 0; i < n; i++)
        if (layers[i].tag == tag && layers[i].labels != NULL
            && index < tailor_labels_get_length (layers[i].labels))
          return tailor_labels_get (layers[i].labels, index);
    }

  return NULL;
}
