/* From a figure's panels to frames: the style of each layer and the range of each axis. */

#include "plot/tailor-scene-private.h"

typedef struct
{
  TailorDataRange x;
  TailorDataRange y;
} Extents;

static const TailorDataRange no_extent = { INFINITY, -INFINITY };

double
tailor_layer_get_pitch (const TailorLayer *self)
{
  double pitch = INFINITY;

  for (gsize i = 1; i < self->n; i++)
    if (self->x[i] != self->x[i - 1])
      pitch = fmin (pitch, fabs (self->x[i] - self->x[i - 1]));

  return isfinite (pitch) ? pitch : 1;
}

/* The greatest value that an axis cannot show. */
static double
get_floor (const TailorAxis *axis)
{
  return axis->scale == TAILOR_AXIS_LOG || axis->scale == TAILOR_AXIS_RATIO ? 0 : -INFINITY;
}

static void
include (TailorDataRange *self, const TailorAxis *axis, const double *values, gsize n)
{
  double low = self->low, high = self->high, bottom = get_floor (axis);

  for (gsize i = 0; values != NULL && i < n; i++)
    if (values[i] > bottom && values[i] < INFINITY)
      {
        low = MIN (low, values[i]);
        high = MAX (high, values[i]);
      }
  self->low = low;
  self->high = high;
}

static void
include_paths (TailorDataRange *self, const TailorAxis *axis, const TailorLayer *layer)
{
  float low = INFINITY, high = -INFINITY, bottom = get_floor (axis);

#pragma omp simd reduction(min : low) reduction(max : high)
  for (gsize i = 0; i < layer->n * layer->n_paths; i++)
    {
      float value = layer->paths[i];
      gboolean shown = (value > bottom) & (value < INFINITY);

      low = MIN (low, shown ? value : INFINITY);
      high = MAX (high, shown ? value : -INFINITY);
    }
  include (self, axis, (double[]){ low, high }, 2);
}

static void
include_layer (Extents *self, const TailorPanel *panel, const TailorLayer *layer)
{
  TailorDataRange x = no_extent;

  include (&x, &panel->x, layer->x, layer->n);
  include (&self->y, &panel->y, layer->y, layer->n);
  include (&self->y, &panel->y, layer->lower, layer->n);
  include (&self->y, &panel->y, layer->upper, layer->n);
  include_paths (&self->y, &panel->y, layer);
  if (tailor_layer_is_bars (layer) && layer->n > 0)
    {
      double reach = 0.6 * tailor_layer_get_pitch (layer);

      x = (TailorDataRange){ x.low - reach, x.high + reach };
      include (&self->y, &panel->y, &(double){ 0 }, 1);
    }
  else if (layer->marker != TAILOR_MARKER_NONE || layer->kind == TAILOR_LAYER_TEXT)
    self->x.padded |= layer->kind != TAILOR_LAYER_PATHS;
  include (&self->x, &panel->x, (double[]){ x.low, x.high }, 2);
}

static Extents
measure_frame (TailorPanelFrame *self)
{
  Extents extents = { no_extent, no_extent };

  extents.y.padded = TRUE;
  for (gsize i = 0; i < self->n_layers; i++)
    include_layer (&extents, self->panel, &self->layers[i]);
  self->has_data = extents.x.low <= extents.x.high && extents.y.low <= extents.y.high;

  for (const TailorLayer *layer = self->layers; layer < self->layers + self->n_layers; layer++)
    if (layer->kind == TAILOR_LAYER_RULE_X)
      {
        include (&extents.x, &self->panel->x, &layer->value, 1);
        extents.y.headed |= layer->label != NULL;
      }
    else if (layer->kind == TAILOR_LAYER_RULE_Y)
      {
        extents.y.headed |= layer->label != NULL && layer->value >= extents.y.high;
        include (&extents.y, &self->panel->y, &layer->value, 1);
      }

  return extents;
}

static TailorDataRange
unite (TailorDataRange a, TailorDataRange b)
{
  return (TailorDataRange){ fmin (a.low, b.low), fmax (a.high, b.high), a.padded || b.padded,
                            a.headed || b.headed };
}

static void
settle_ranges (TailorScene *self)
{
  g_autofree Extents *own = g_new (Extents, self->n_frames);
  Extents shared = { no_extent, no_extent };
  const TailorZoom *zoom = &self->options.zoom;

  for (gsize f = 0; f < self->n_frames; f++)
    {
      own[f] = measure_frame (&self->frames[f]);
      if (self->frames[f].panel->x.shared)
        shared.x = unite (shared.x, own[f].x);
      if (self->frames[f].panel->y.shared)
        shared.y = unite (shared.y, own[f].y);
    }

  for (gsize f = 0; f < self->n_frames; f++)
    {
      TailorPanelFrame *frame = &self->frames[f];
      const TailorPanel *panel = frame->panel;

      tailor_scale_init (&frame->x, &panel->x, panel->x.shared ? shared.x : own[f].x);
      tailor_scale_init (&frame->y, &panel->y, panel->y.shared ? shared.y : own[f].y);
      frame->zoomed = tailor_zoom_is_active (zoom) && zoom->panel == f;
      if (!frame->zoomed)
        continue;

      tailor_scale_zoom (&frame->x, zoom->x_from, zoom->x_to);
      if (panel->y.categories != NULL)
        tailor_scale_zoom (&frame->y, 1 - zoom->y_to, 1 - zoom->y_from);
      else
        tailor_scale_zoom (&frame->y, zoom->y_from, zoom->y_to);
    }
}

/* Whether two layers of @kind in one panel differ in nothing but colour. */
static gboolean
relies_on_colour (const TailorScene *self, TailorLayerKind kind)
{
  for (const TailorPanelFrame *frame = self->frames; frame < self->frames + self->n_frames; frame++)
    for (const TailorLayer *a = frame->layers; a < frame->layers + frame->n_layers; a++)
      for (const TailorLayer *b = frame->layers; b < a; b++)
        if (a->kind == kind && b->kind == kind && a->colour != b->colour && a->dash == b->dash
            && a->marker == b->marker && a->emphasis == b->emphasis)
          return TRUE;

  return FALSE;
}

static void
replace_colour (TailorScene *self, TailorLayerKind kind)
{
  for (TailorPanelFrame *frame = self->frames; frame < self->frames + self->n_frames; frame++)
    for (TailorLayer *layer = frame->layers; layer < frame->layers + frame->n_layers; layer++)
      if (layer->kind == kind && tailor_layer_is_curve (layer))
        layer->dash = (layer->dash + layer->colour) % TAILOR_N_DASHES;
      else if (layer->kind == kind)
        layer->marker = 1 + (layer->marker - 1 + layer->colour) % (TAILOR_N_MARKERS - 1);
}

static void
copy_layers (TailorPanelFrame *self, const TailorFigure *figure, gsize panel)
{
  const TailorLayer *layers = tailor_figure_get_layers (figure, panel, &self->n_layers);

  self->layers = g_new (TailorLayer, self->n_layers + 1);
  for (gsize i = 0; i < self->n_layers; i++)
    {
      self->layers[i] = layers[i];
      if (layers[i].marker == TAILOR_MARKER_NONE
          && (layers[i].kind == TAILOR_LAYER_POINTS || layers[i].kind == TAILOR_LAYER_PATHS))
        self->layers[i].marker = TAILOR_MARKER_CIRCLE;
    }
}

/* Without colour, paths show against a crowd only if they are dark and it is light. */
static void
lighten_crowd (TailorPanelFrame *self)
{
  gboolean crowded = FALSE;

  for (gsize i = 0; i < self->n_layers; i++)
    crowded |= tailor_layer_is_crowd (&self->layers[i]);
  for (TailorLayer *layer = self->layers; crowded && layer < self->layers + self->n_layers; layer++)
    if (layer->kind == TAILOR_LAYER_PATHS)
      layer->colour = tailor_layer_is_crowd (layer) ? TAILOR_COLOUR_PURPLE : TAILOR_COLOUR_BLUE;
}

void
tailor_scene_build_frames (TailorScene *self)
{
  static const TailorLayerKind kinds[] = { TAILOR_LAYER_LINE, TAILOR_LAYER_STEPS,
                                           TAILOR_LAYER_POINTS, TAILOR_LAYER_PATHS };
  const TailorTheme *theme = &self->options.theme;

  self->n_frames = tailor_figure_get_n_panels (self->figure);
  self->frames = g_new0 (TailorPanelFrame, self->n_frames);
  for (gsize f = 0; f < self->n_frames; f++)
    {
      self->frames[f].panel = tailor_figure_get_panel (self->figure, f);
      copy_layers (&self->frames[f], self->figure, f);
    }

  for (gsize k = 0; k < G_N_ELEMENTS (kinds) && (theme->greyscale || theme->high_contrast); k++)
    if (relies_on_colour (self, kinds[k]))
      replace_colour (self, kinds[k]);
  for (gsize f = 0; f < self->n_frames && theme->greyscale; f++)
    lighten_crowd (&self->frames[f]);
  settle_ranges (self);
}
