#include "plot/tailor-figure.h"

#include <math.h>

typedef struct
{
  TailorPanel spec;
  GArray *layers;
} Panel;

struct _TailorFigure
{
  char *name;
  char *title;
  char *description;
  char *provenance;
  char *empty_reason;
  TailorArrangement arrangement;
  guint n_columns;
  double aspect;
  GArray *panels;
  GPtrArray *blocks; /* The strings and arrays that panels and layers point to. */
  GPtrArray *labels;
  const TailorPainter *painter;
  gpointer data;
};

static char *
copy_text (const char *text)
{
  return text != NULL ? g_utf8_make_valid (text, -1) : NULL;
}

static void
clear_panel (gpointer panel)
{
  g_array_unref (((Panel *) panel)->layers);
}

TailorFigure *
tailor_figure_new (const char *name, const char *title, const char *description)
{
  TailorFigure *self;

  g_return_val_if_fail (name != NULL && title != NULL, NULL);

  self = g_atomic_rc_box_new0 (TailorFigure);
  self->name = copy_text (name);
  self->title = copy_text (title);
  self->description = copy_text (description);
  self->panels = g_array_new (FALSE, FALSE, sizeof (Panel));
  g_array_set_clear_func (self->panels, clear_panel);
  self->blocks = g_ptr_array_new_with_free_func (g_free);
  self->labels = g_ptr_array_new_with_free_func ((GDestroyNotify) tailor_labels_unref);

  return self;
}

TailorFigure *
tailor_figure_new_painted (const char *name,
                           const char *title,
                           const char *description,
                           const TailorPainter *painter,
                           gpointer data)
{
  TailorFigure *self = tailor_figure_new (name, title, description);

  self->painter = painter;
  self->data = data;

  return self;
}

TailorFigure *
tailor_figure_ref (const TailorFigure *self)
{
  return g_atomic_rc_box_acquire ((TailorFigure *) self);
}

static void
clear_figure (gpointer figure)
{
  TailorFigure *self = figure;

  if (self->painter != NULL && self->painter->free != NULL)
    self->painter->free (self->data);
  g_free (self->name);
  g_free (self->title);
  g_free (self->description);
  g_free (self->provenance);
  g_free (self->empty_reason);
  g_array_unref (self->panels);
  g_ptr_array_unref (self->blocks);
  g_ptr_array_unref (self->labels);
}

void
tailor_figure_unref (TailorFigure *self)
{
  g_atomic_rc_box_release_full (self, clear_figure);
}

static gpointer
keep (TailorFigure *self, gpointer block)
{
  g_ptr_array_add (self->blocks, block);

  return block;
}

static void
keep_labels (TailorFigure *self, TailorLabels *labels)
{
  if (labels != NULL)
    g_ptr_array_add (self->labels, tailor_labels_ref (labels));
}

static const double *
keep_numbers (TailorFigure *self, const double *values, gsize n)
{
  return keep (self, g_memdup2 (values, n * sizeof (double)));
}

static const double *
keep_indices (TailorFigure *self, gsize n)
{
  double *indices = g_new (double, n);

  for (gsize i = 0; i < n; i++)
    indices[i] = i;

  return keep (self, indices);
}

const char *
tailor_axis_get_category (const TailorAxis *self, double value)
{
  double index = round (value);

  if (self->categories != NULL && index >= 0 && index < tailor_labels_get_length (self->categories))
    return tailor_labels_get (self->categories, index);

  return NULL;
}

static void
keep_axis (TailorFigure *self, TailorAxis *axis)
{
  axis->title = keep (self, copy_text (axis->title));
  keep_labels (self, axis->categories);
  if (axis->minimum >= axis->maximum)
    axis->minimum = axis->maximum = NAN;
}

void
tailor_figure_add_panel (TailorFigure *self, const TailorPanel *panel)
{
  Panel copy = { *panel, g_array_new (FALSE, FALSE, sizeof (TailorLayer)) };

  copy.spec.title = keep (self, copy_text (panel->title));
  copy.spec.weight = panel->weight > 0 ? CLAMP (panel->weight, 1e-3, 1e3) : 1;
  keep_axis (self, &copy.spec.x);
  keep_axis (self, &copy.spec.y);
  g_array_append_val (self->panels, copy);
}

gboolean
tailor_layer_is_valid (const TailorLayer *self)
{
  gsize n_labels = self->kind == TAILOR_LAYER_PATHS ? self->n_paths : self->n;

  if (self->kind >= TAILOR_N_LAYER_KINDS || self->colour >= TAILOR_N_COLOURS
      || self->dash >= TAILOR_N_DASHES || self->marker >= TAILOR_N_MARKERS
      || self->emphasis >= TAILOR_N_EMPHASES)
    return FALSE;
  if (self->n == 0)
    return TRUE;
  if ((self->lower == NULL) != (self->upper == NULL)
      || (self->labels != NULL && tailor_labels_get_length (self->labels) < n_labels))
    return FALSE;

  switch (self->kind)
    {
    case TAILOR_LAYER_BAND:
      return self->lower != NULL;
    case TAILOR_LAYER_PATHS:
      return self->paths != NULL || self->n_paths == 0;
    case TAILOR_LAYER_TEXT:
      return self->y != NULL && self->labels != NULL;
    default:
      return self->y != NULL;
    }
}

void
tailor_figure_add_layer (TailorFigure *self, const TailorLayer *layer)
{
  TailorLayer copy = *layer;

  g_return_if_fail (self->panels->len > 0);
  g_return_if_fail (tailor_layer_is_valid (layer));

  if (layer->kind != TAILOR_LAYER_PATHS || layer->n == 0)
    copy.n_paths = 0;
  if (layer->n == 0)
    copy.labels = NULL;
  copy.label = keep (self, copy_text (layer->label));
  copy.x = layer->x ? keep_numbers (self, layer->x, layer->n) : keep_indices (self, layer->n);
  copy.y = keep_numbers (self, layer->y, layer->n);
  copy.lower = keep_numbers (self, layer->lower, layer->n);
  copy.upper = keep_numbers (self, layer->upper, layer->n);
  copy.paths = keep (self, g_memdup2 (layer->paths, copy.n * copy.n_paths * sizeof (float)));
  keep_labels (self, copy.labels);
  g_array_append_val (g_array_index (self->panels, Panel, self->panels->len - 1).layers, copy);
}

void
tailor_figure_set_arrangement (TailorFigure *self, TailorArrangement arrangement)
{
  self->arrangement = arrangement;
}

void
tailor_figure_set_n_columns (TailorFigure *self, guint n_columns)
{
  self->n_columns = n_columns;
}

void
tailor_figure_set_aspect (TailorFigure *self, double aspect)
{
  self->aspect = aspect > 0 ? CLAMP (aspect, 0.25, 6) : 0;
}

void
tailor_figure_set_provenance (TailorFigure *self, const char *text)
{
  g_free (self->provenance);
  self->provenance = copy_text (text);
}

void
tailor_figure_set_empty_reason (TailorFigure *self, const char *text)
{
  g_free (self->empty_reason);
  self->empty_reason = copy_text (text);
}

const char *
tailor_figure_get_name (const TailorFigure *self)
{
  return self->name;
}

const char *
tailor_figure_get_title (const TailorFigure *self)
{
  return self->title;
}

const char *
tailor_figure_get_description (const TailorFigure *self)
{
  return self->description;
}

const char *
tailor_figure_get_provenance (const TailorFigure *self)
{
  return self->provenance;
}

const char *
tailor_figure_get_empty_reason (const TailorFigure *self)
{
  return self->empty_reason;
}

TailorArrangement
tailor_figure_get_arrangement (const TailorFigure *self)
{
  return self->arrangement;
}

guint
tailor_figure_get_n_columns (const TailorFigure *self)
{
  return self->n_columns;
}

double
tailor_figure_get_aspect (const TailorFigure *self)
{
  guint n = self->panels->len;

  if (self->aspect > 0)
    return self->aspect;
  if (n <= 1)
    return self->painter != NULL ? 1.25 : 1.5;
  if (self->n_columns > 0 && self->n_columns < n)
    return CLAMP (1.1 * (self->n_columns + 1) / (ceil ((double) n / self->n_columns) + 0.7), 0.6,
                  2);
  if (self->arrangement == TAILOR_ARRANGE_STACK)
    return MAX (2.4 / n, 0.6);

  /* Up to three panels stand in one row, and more in a grid. */
  if (n <= 3 || self->n_columns > 0)
    return 1.6 + 0.25 * MIN (n, 4);

  return n <= 6 ? 1.4 : MAX (10.0 / n, 0.7);
}

gsize
tailor_figure_get_n_panels (const TailorFigure *self)
{
  return self->panels->len;
}

const TailorPanel *
tailor_figure_get_panel (const TailorFigure *self, gsize panel)
{
  return &g_array_index (self->panels, Panel, panel).spec;
}

const TailorLayer *
tailor_figure_get_layers (const TailorFigure *self, gsize panel, gsize *n)
{
  const GArray *layers = g_array_index (self->panels, Panel, panel).layers;

  *n = layers->len;

  return (const TailorLayer *) layers->data;
}

const TailorPainter *
tailor_figure_get_painter (const TailorFigure *self, gconstpointer *data)
{
  if (data != NULL)
    *data = self->data;

  return self->painter;
}
