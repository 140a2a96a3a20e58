/* Drawing each kind of layer. What is finer than the eye resolves is merged first, so that time and
 * the size of a vector file follow the size of the panel and not that of the data. */

#include "plot/tailor-scene-private.h"

#define GRAIN 0.5 /* Marks nearer than this along x are merged. */
#define MAX_ERROR_BARS 600
#define MARKER_ROOM 6.0

/* A line on its way into a path. Of the points in one column it keeps the extremes and the last. */
typedef struct
{
  TailorCanvas *canvas;
  gboolean open;
  gsize n_merged;
  double column;
  double top;
  double bottom;
  double x;
  double y;
} Trace;

static void
trace_flush (Trace *self)
{
  if (self->n_merged > 1)
    {
      cairo_line_to (self->canvas->cr, self->column, self->top);
      cairo_line_to (self->canvas->cr, self->column, self->bottom);
    }
  if (self->n_merged > 0)
    cairo_line_to (self->canvas->cr, self->x, self->y);
  self->n_merged = 0;
}

static void
trace_add (Trace *self, double x, double y)
{
  if (isnan (x) || isnan (y))
    {
      trace_flush (self);
      self->open = FALSE;
      return;
    }

  if (self->open && fabs (x - self->column) < GRAIN)
    {
      self->top = MIN (self->top, y);
      self->bottom = MAX (self->bottom, y);
      self->n_merged++;
    }
  else
    {
      trace_flush (self);
      /* A point between two breaks still shows, as a dot. */
      if (!self->open)
        cairo_move_to (self->canvas->cr, x, y);
      else
        tailor_room_take_line (&self->canvas->room, self->x, self->y, x, y);
      cairo_line_to (self->canvas->cr, x, y);
      self->open = TRUE;
      self->column = x;
      self->top = self->bottom = y;
    }
  self->x = x;
  self->y = y;
}

/* @spill lets the width of a line at the edge show. */
static void
clip (const TailorCanvas *canvas, double spill)
{
  const cairo_rectangle_t *area = &canvas->frame->area;

  cairo_rectangle (canvas->cr, area->x - spill, area->y - spill, area->width + 2 * spill,
                   area->height + 2 * spill);
  cairo_clip (canvas->cr);
}

static void
draw_curve (TailorCanvas *canvas, const TailorLayer *layer)
{
  const TailorPanelFrame *frame = canvas->frame;
  Trace trace = { canvas };

  cairo_save (canvas->cr);
  clip (canvas, 1);
  for (gsize i = 0; i < layer->n; i++)
    {
      double x = tailor_scale_place (&frame->x, layer->x[i]);

      if (layer->kind == TAILOR_LAYER_STEPS && trace.open)
        trace_add (&trace, x, trace.y);
      trace_add (&trace, x, tailor_scale_place (&frame->y, layer->y[i]));
    }
  trace_flush (&trace);
  tailor_pen_set_curve (canvas, layer);
  if (layer->n > frame->area.width)
    cairo_set_line_join (canvas->cr, CAIRO_LINE_JOIN_BEVEL);
  cairo_stroke (canvas->cr);
  cairo_restore (canvas->cr);
}

/* A limit that a logarithmic axis cannot show, or that is infinite, lies beyond the edge. */
static double
place_limit (const TailorScale *scale, double value)
{
  double place = tailor_scale_place (scale, value);

  if (isnan (place) && !isnan (value))
    return value > 0 ? 2 * scale->end - scale->start : 2 * scale->start - scale->end;

  return place;
}

static void
draw_error_bar (TailorCanvas *canvas, double x, double from, double to, double cap)
{
  if (isnan (x + from + to))
    return;

  cairo_move_to (canvas->cr, x, from);
  cairo_line_to (canvas->cr, x, to);
  for (int end = 0; end < 2 && cap > 0; end++)
    {
      cairo_move_to (canvas->cr, x - cap, end ? to : from);
      cairo_rel_line_to (canvas->cr, 2 * cap, 0);
    }
  cairo_stroke (canvas->cr);
  tailor_room_take_line (&canvas->room, x, from, x, to);
}

static void
draw_error_bars (TailorCanvas *canvas, const TailorLayer *layer, double offset)
{
  const TailorPanelFrame *frame = canvas->frame;
  gboolean roomy = layer->n * 10 < frame->area.width;

  if (layer->lower == NULL)
    return;

  cairo_save (canvas->cr);
  clip (canvas, 1);
  tailor_canvas_set_colour (
      canvas, tailor_layer_is_bars (layer) ? TAILOR_COLOUR_INK : layer->colour, roomy ? 0.9 : 0.35);
  tailor_pen_set_line (canvas, TAILOR_DASH_SOLID, 1);
  for (gsize i = 0; i < layer->n; i += 1 + layer->n / MAX_ERROR_BARS)
    draw_error_bar (canvas, tailor_scale_place (&frame->x, layer->x[i] + offset),
                    place_limit (&frame->y, layer->lower[i]),
                    place_limit (&frame->y, layer->upper[i]), roomy ? 2.5 : 0);
  cairo_restore (canvas->cr);
}

/* Markers that would come nearer than @spacing to the one before are left out. */
static void
draw_markers (TailorCanvas *canvas,
              const TailorLayer *layer,
              double radius,
              double alpha,
              double spacing)
{
  const TailorPanelFrame *frame = canvas->frame;
  double last = -INFINITY;

  for (gsize i = 0; i < layer->n; i++)
    {
      double x = tailor_scale_place (&frame->x, layer->x[i]);
      double y = tailor_scale_place (&frame->y, layer->y[i]);

      if (!tailor_panel_frame_contains (frame, x, y) || fabs (x - last) < spacing)
        continue;

      tailor_pen_draw_marker (canvas, layer, x, y, radius, alpha);
      tailor_room_take_box (&canvas->room, &(cairo_rectangle_t){ x - 2, y - 2, 4, 4 });
      last = x;
    }
}

static void
draw_line (TailorCanvas *canvas, const TailorLayer *layer)
{
  double width = canvas->frame->area.width;

  draw_error_bars (canvas, layer, 0);
  draw_curve (canvas, layer);
  if (layer->marker != TAILOR_MARKER_NONE)
    draw_markers (canvas, layer, 3, 1, layer->n * 2 * MARKER_ROOM > width ? 4 * MARKER_ROOM : 0);
}

static gsize
count_visible (const TailorPanelFrame *frame, const TailorLayer *layer)
{
  gsize n = 0;

  for (gsize i = 0; i < layer->n; i++)
    n += tailor_panel_frame_contains (frame, tailor_scale_place (&frame->x, layer->x[i]),
                                      tailor_scale_place (&frame->y, layer->y[i]));

  return n;
}

static double
get_point_opacity (gsize n_points)
{
  if (n_points <= 120)
    return 1;

  return n_points <= 600 ? 0.7 : 0.45;
}

/* The more points there are, the smaller and more translucent each is. */
static void
draw_points (TailorCanvas *canvas, const TailorLayer *layer)
{
  const TailorPanelFrame *frame = canvas->frame;
  gsize n = frame->zoomed ? count_visible (frame, layer) : layer->n;
  double crowding = MAX (n, 1) * 1e5 / (frame->area.width * frame->area.height);
  double radius = CLAMP (5.6 * pow (crowding, -0.16), 1.1, 3.8);
  double alpha = get_point_opacity (n);

  if (layer->emphasis == TAILOR_EMPHASIS_STRONG)
    radius *= 1.35;
  else if (layer->emphasis == TAILOR_EMPHASIS_FAINT)
    alpha *= 0.5;

  draw_error_bars (canvas, layer, 0);
  if (n > (canvas->theme->screen ? 300 : 3000))
    tailor_draw_point_density (canvas, layer, radius);
  else
    draw_markers (canvas, layer, radius, alpha, 0);
}

static gboolean
band_has_point (const TailorPanelFrame *frame, const TailorLayer *layer, gsize i)
{
  return !isnan (tailor_scale_place (&frame->x, layer->x[i])) && !isnan (layer->lower[i])
         && !isnan (layer->upper[i]);
}

static void
draw_band (TailorCanvas *canvas, const TailorLayer *layer)
{
  const TailorPanelFrame *frame = canvas->frame;

  clip (canvas, 0);
  for (gsize first = 0, end; first < layer->n; first = end + 1)
    {
      Trace trace = { canvas };

      /* An unbroken stretch is outlined along its top, and back along its bottom. */
      for (end = first; end < layer->n && band_has_point (frame, layer, end); end++)
        trace_add (&trace, tailor_scale_place (&frame->x, layer->x[end]),
                   place_limit (&frame->y, layer->upper[end]));
      for (gsize i = end; i-- > first;)
        trace_add (&trace, tailor_scale_place (&frame->x, layer->x[i]),
                   place_limit (&frame->y, layer->lower[i]));
      trace_flush (&trace);
    }
  tailor_canvas_set_colour (canvas, layer->colour, tailor_pen_get_fill (canvas, layer));
  cairo_fill (canvas->cr);
}

static gboolean
share_an_x (const TailorLayer *a, const TailorLayer *b)
{
  gsize i = 0, j = 0;

  while (i < a->n && j < b->n)
    {
      if (a->x[i] == b->x[j] && !isnan (a->y[i]) && !isnan (b->y[j]))
        return TRUE;
      if (a->x[i] < b->x[j])
        i++;
      else
        j++;
    }

  return FALSE;
}

/* Layers of bars make room for each other only where they would meet. */
void
tailor_panel_frame_get_bar (const TailorPanelFrame *self,
                            const TailorLayer *layer,
                            double *offset,
                            double *width)
{
  double pitch = self->panel->x.categories != NULL ? 1 : tailor_layer_get_pitch (layer);
  gsize n_beside = 0, rank = 0;

  if (layer->kind == TAILOR_LAYER_HISTOGRAM)
    {
      *width = pitch;
      *offset = -pitch / 2;
      return;
    }

  for (const TailorLayer *other = self->layers; other < self->layers + self->n_layers; other++)
    if (other == layer || (other->kind == TAILOR_LAYER_BARS && share_an_x (layer, other)))
      {
        n_beside++;
        rank += other < layer;
      }
  *width = 0.76 * pitch / n_beside;
  *offset = (rank - n_beside / 2.0) * *width;
}

static void
trace_bar (TailorCanvas *canvas, cairo_rectangle_t bar)
{
  if (bar.width > 5)
    {
      double right = tailor_pen_snap (canvas, bar.x + bar.width) - 0.5;

      bar.x = tailor_pen_snap (canvas, bar.x) + 0.5;
      bar.width = right - bar.x;
    }
  cairo_rectangle (canvas->cr, bar.x, bar.y, bar.width, bar.height);
  tailor_room_take_box (&canvas->room, &bar);
}

static void
draw_bars (TailorCanvas *canvas, const TailorLayer *layer)
{
  const TailorPanelFrame *frame = canvas->frame;
  double base = place_limit (&frame->y, frame->panel->y.scale == TAILOR_AXIS_RATIO);
  double offset, width;
  cairo_rectangle_t bar = { 0 };

  tailor_panel_frame_get_bar (frame, layer, &offset, &width);
  clip (canvas, 0);
  for (gsize i = 0; i < layer->n; i++)
    {
      double left = tailor_scale_place (&frame->x, layer->x[i] + offset);
      double right = tailor_scale_place (&frame->x, layer->x[i] + offset + width);
      double y = tailor_scale_place (&frame->y, layer->y[i]);
      double top = fmin (y, base), bottom = fmax (y, base);

      if (isnan (left + right + y) || right < frame->x.start || left > frame->x.end)
        continue;

      if (bar.width > 0 && left >= bar.x && right - bar.x < 2 * GRAIN)
        {
          bottom = fmax (bottom, bar.y + bar.height);
          top = fmin (top, bar.y);
          left = bar.x;
        }
      else if (bar.width > 0)
        trace_bar (canvas, bar);
      bar = (cairo_rectangle_t){ left, top, right - left, bottom - top };
    }
  trace_bar (canvas, bar);
  tailor_canvas_set_colour (canvas, layer->colour, tailor_pen_get_fill (canvas, layer));
  cairo_fill (canvas->cr);
  draw_error_bars (canvas, layer, offset + width / 2);
}

gboolean
tailor_panel_frame_get_rule (const TailorPanelFrame *self, const TailorLayer *layer, double ends[4])
{
  const TailorScale *x = &self->x, *y = &self->y;
  double from = tailor_scale_get_value (x, x->start), to = tailor_scale_get_value (x, x->end);

  if (layer->kind == TAILOR_LAYER_DIAGONAL)
    {
      from = fmax (from, tailor_scale_get_value (y, y->start) - layer->value);
      to = fmin (to, tailor_scale_get_value (y, y->end) - layer->value);
    }
  for (int end = 0; end < 2; end++)
    {
      double along = end ? to : from;
      double rise = layer->kind == TAILOR_LAYER_DIAGONAL ? along : 0;

      if (layer->kind == TAILOR_LAYER_RULE_X)
        {
          ends[2 * end] = tailor_scale_place (x, layer->value);
          ends[2 * end + 1] = end ? y->end : y->start;
        }
      else
        {
          ends[2 * end] = tailor_scale_place (x, along);
          ends[2 * end + 1] = tailor_scale_place (y, layer->value + rise);
        }
    }

  return tailor_panel_frame_contains (self, ends[0], ends[1])
         && tailor_panel_frame_contains (self, ends[2], ends[3]);
}

static void
draw_rule (TailorCanvas *canvas, const TailorLayer *layer)
{
  double ends[4];

  if (!tailor_panel_frame_get_rule (canvas->frame, layer, ends))
    return;

  tailor_canvas_set_colour (canvas, TAILOR_COLOUR_MUTED,
                            layer->emphasis == TAILOR_EMPHASIS_FAINT ? 0.5 : 1);
  tailor_pen_set_line (canvas, layer->dash, layer->emphasis == TAILOR_EMPHASIS_STRONG ? 1.6 : 1);
  cairo_move_to (canvas->cr, tailor_pen_snap (canvas, ends[0]), tailor_pen_snap (canvas, ends[1]));
  cairo_line_to (canvas->cr, tailor_pen_snap (canvas, ends[2]), tailor_pen_snap (canvas, ends[3]));
  cairo_stroke (canvas->cr);
  tailor_room_take_line (&canvas->room, ends[0], ends[1], ends[2], ends[3]);
}

void
tailor_panel_frame_trace_path (const TailorPanelFrame *self,
                               cairo_t *cr,
                               const TailorLayer *layer,
                               gsize path)
{
  double last = -INFINITY;

  cairo_new_sub_path (cr);
  for (gsize i = 0; i < layer->n; i++)
    {
      double x = tailor_scale_place (&self->x, layer->x[i]);
      double y = tailor_scale_place (&self->y, layer->paths[i * layer->n_paths + path]);

      if (isnan (x + y))
        cairo_new_sub_path (cr);
      else if (x - last >= GRAIN || i + 1 == layer->n)
        {
          cairo_line_to (cr, x, y);
          last = x;
        }
    }
}

static void
draw_paths (TailorCanvas *canvas, const TailorLayer *layer)
{
  gboolean strong = layer->emphasis == TAILOR_EMPHASIS_STRONG;
  gsize n_segments = layer->n_paths * MIN (layer->n, canvas->frame->area.width);
  double alpha = CLAMP (3.4 / sqrt (layer->n_paths), 0.25, 0.85);

  if (layer->n_paths > 12
      && (tailor_layer_is_crowd (layer) || n_segments > (canvas->theme->screen ? 1000 : 20000)))
    {
      tailor_draw_path_density (canvas, layer);
      return;
    }

  clip (canvas, 1);
  for (gsize p = 0; p < layer->n_paths; p++)
    {
      tailor_panel_frame_trace_path (canvas->frame, canvas->cr, layer, p);
      if (strong)
        {
          tailor_canvas_set_colour (canvas, TAILOR_COLOUR_PAPER, 0.85);
          tailor_pen_set_line (canvas, TAILOR_DASH_SOLID, 5);
          cairo_stroke_preserve (canvas->cr);
          tailor_pen_set_curve (canvas, layer);
        }
      else
        {
          tailor_canvas_set_colour (canvas, layer->colour,
                                    layer->emphasis == TAILOR_EMPHASIS_FAINT ? alpha / 2 : alpha);
          tailor_pen_set_line (canvas, layer->dash, layer->n_paths <= 20 ? 1.4 : 1);
        }
      cairo_stroke (canvas->cr);
    }
}

void
tailor_draw_layer (TailorCanvas *canvas, const TailorLayer *layer)
{
  static void (*const draw[TAILOR_N_LAYER_KINDS]) (TailorCanvas *, const TailorLayer *) = {
    [TAILOR_LAYER_LINE] = draw_line,     [TAILOR_LAYER_STEPS] = draw_line,
    [TAILOR_LAYER_POINTS] = draw_points, [TAILOR_LAYER_BAND] = draw_band,
    [TAILOR_LAYER_BARS] = draw_bars,     [TAILOR_LAYER_HISTOGRAM] = draw_bars,
    [TAILOR_LAYER_RULE_X] = draw_rule,   [TAILOR_LAYER_RULE_Y] = draw_rule,
    [TAILOR_LAYER_DIAGONAL] = draw_rule, [TAILOR_LAYER_PATHS] = draw_paths,
  };

  /* Text comes last, with the other labels. */
  if (layer->kind == TAILOR_LAYER_TEXT)
    return;

  cairo_save (canvas->cr);
  draw[layer->kind](canvas, layer);
  cairo_restore (canvas->cr);
}
