/* Which point is under the pointer, and what to say about it. Read-outs and clicks both ask this.
 */

#include "plot/tailor-scene-private.h"

#include <glib/gi18n.h>

#define POINT_REACH 18.0
#define MAX_READOUT_SERIES 10

typedef struct
{
  const TailorPanelFrame *frame;
  double x;
  double y;
  double least;
  TailorHit hit;
} Search;

static void
offer (Search *self, const TailorHit *hit, double distance)
{
  if (distance <= self->least && tailor_panel_frame_contains (self->frame, hit->x, hit->y))
    {
      self->least = distance;
      self->hit = *hit;
    }
}

/* The point of @layer whose x lies nearest @place. */
static gsize
find_nearest_x (const TailorPanelFrame *frame, const TailorLayer *layer, double place)
{
  double least = INFINITY, x = tailor_scale_get_value (&frame->x, place);
  gsize nearest = 0;

  for (gsize i = 0; i < layer->n; i++)
    {
      double distance = fabs (layer->x[i] - x);

      if (distance < least)
        {
          least = distance;
          nearest = i;
        }
    }

  return nearest;
}

static TailorHit
hit_point (const TailorPanelFrame *frame, const TailorLayer *layer, gsize i)
{
  return (TailorHit){ 0,
                      layer,
                      i,
                      i,
                      tailor_scale_place (&frame->x, layer->x[i]),
                      tailor_scale_place (&frame->y, layer->y[i]) };
}

/* Returns the values that lie within reach of @place. */
static TailorDataRange
get_reach (const TailorScale *scale, double place)
{
  double a = tailor_scale_get_value (scale, place - POINT_REACH);
  double b = tailor_scale_get_value (scale, place + POINT_REACH);

  return (TailorDataRange){ fmin (a, b), fmax (a, b) };
}

static void
search_points (Search *self, const TailorLayer *layer)
{
  const TailorDataRange x = get_reach (&self->frame->x, self->x),
                        y = get_reach (&self->frame->y, self->y);

  for (gsize i = 0; i < layer->n; i++)
    if ((layer->x[i] > x.low) & (layer->x[i] < x.high) & (layer->y[i] > y.low)
        & (layer->y[i] < y.high))
      {
        TailorHit hit = hit_point (self->frame, layer, i);

        offer (self, &hit, hypot (hit.x - self->x, hit.y - self->y));
      }
}

/* Curves and bars answer at any height, but give way to a point that is near. */
static void
search_along (Search *self, const TailorLayer *layer)
{
  TailorHit hit = hit_point (self->frame, layer, find_nearest_x (self->frame, layer, self->x));
  double offset, width;

  if (!tailor_layer_is_bars (layer))
    {
      offer (self, &hit, 6 + hypot (hit.x - self->x, hit.y - self->y));
      return;
    }

  tailor_panel_frame_get_bar (self->frame, layer, &offset, &width);
  hit.x = tailor_scale_place (&self->frame->x, layer->x[hit.index] + offset + width / 2);
  offer (self, &hit, POINT_REACH + fabs (hit.x - self->x) + 0.01 * fabs (hit.y - self->y));
}

static void
search_paths (Search *self, const TailorLayer *layer)
{
  gsize step = find_nearest_x (self->frame, layer, self->x);
  double x = tailor_scale_place (&self->frame->x, layer->x[step]);

  for (gsize p = 0; p < layer->n_paths; p++)
    {
      double y = tailor_scale_place (&self->frame->y, layer->paths[step * layer->n_paths + p]);

      if (fabs (y - self->y) < POINT_REACH)
        offer (self, &(TailorHit){ 0, layer, p, step, x, y }, fabs (y - self->y));
    }
}

gboolean
tailor_scene_pick (const TailorScene *self, double x, double y, TailorHit *hit)
{
  Search search = { NULL, x, y, INFINITY };
  const cairo_rectangle_t *area;
  gsize panel;

  if (!tailor_scene_find_panel (self, x, y, &panel))
    return FALSE;

  search.frame = &self->frames[panel];
  area = &search.frame->area;
  if (x < area->x - 6 || x > area->x + area->width + search.frame->ends_width + 6 || y < area->y - 6
      || y > area->y + area->height + 6)
    return FALSE;

  for (gsize i = 0; i < search.frame->n_layers; i++)
    {
      const TailorLayer *layer = &search.frame->layers[i];

      if (layer->kind == TAILOR_LAYER_POINTS)
        search_points (&search, layer);
      else if (layer->n_paths > 0)
        search_paths (&search, layer);
      else if (layer->n > 0 && (tailor_layer_is_curve (layer) || tailor_layer_is_bars (layer)))
        search_along (&search, layer);
    }
  *hit = search.hit;
  hit->panel = panel;

  return hit->layer != NULL;
}

/* Finds where @layer has a point at exactly the hit's x. */
static gboolean
find_companion (const TailorPanelFrame *frame,
                const TailorHit *hit,
                const TailorLayer *layer,
                gsize *i)
{
  double x = hit->layer->x[hit->step];

  if (layer->n == 0)
    return FALSE;

  *i = find_nearest_x (frame, layer, tailor_scale_place (&frame->x, x));

  return layer->x[*i] == x;
}

/* The layer that holds the limits for a point: its own, or the topmost band in its colour. */
static const TailorLayer *
find_limits (const TailorPanelFrame *frame, const TailorHit *hit, gsize *i)
{
  *i = hit->index;
  if (hit->layer->lower != NULL && hit->layer->n_paths == 0)
    return hit->layer;

  for (gsize k = frame->n_layers; k-- > 0 && tailor_layer_is_curve (hit->layer);)
    if (frame->layers[k].kind == TAILOR_LAYER_BAND && frame->layers[k].colour == hit->layer->colour
        && find_companion (frame, hit, &frame->layers[k], i))
      return &frame->layers[k];

  return NULL;
}

static void
append_line (GString *text, const char *name, const char *value)
{
  if (text->len > 0)
    g_string_append_c (text, '\n');
  if (name != NULL)
    /* Translators: a line of a figure's read-out: what is measured, and its value. */
    g_string_append_printf (text, C_ ("read-out", "%s: %s"), name, value);
  else
    g_string_append (text, value);
}

static char *
format_y (const TailorPanelFrame *frame, const TailorHit *hit)
{
  const TailorLayer *layer = hit->layer;
  g_autofree char *value = tailor_scale_format (
      &frame->y, layer->n_paths > 0 ? layer->paths[hit->step * layer->n_paths + hit->index]
                                    : layer->y[hit->index]);
  g_autofree char *lower = NULL, *upper = NULL;
  gsize i;
  const TailorLayer *limits = find_limits (frame, hit, &i);

  if (limits == NULL || !isfinite (limits->lower[i] + limits->upper[i]))
    return g_steal_pointer (&value);

  lower = tailor_scale_format (&frame->y, limits->lower[i]);
  upper = tailor_scale_format (&frame->y, limits->upper[i]);

  /* Translators: a value and the two ends of its interval. */
  return g_strdup_printf (_ ("%s (%s to %s)"), value, lower, upper);
}

/* The other named curves at the same x, for comparison. */
static void
append_companions (GString *text, const TailorPanelFrame *frame, const TailorHit *hit)
{
  gsize i, n = 0;

  for (const TailorLayer *layer = frame->layers; layer < frame->layers + frame->n_layers; layer++)
    if (layer != hit->layer && tailor_layer_is_curve (layer) && layer->label != NULL
        && find_companion (frame, hit, layer, &i) && isfinite (layer->y[i])
        && n++ < MAX_READOUT_SERIES)
      {
        g_autofree char *value = format_y (frame, &(TailorHit){ 0, layer, i, i });

        append_line (text, layer->label, value);
      }
}

char *
tailor_scene_describe (const TailorScene *self, const TailorHit *hit)
{
  const TailorPanelFrame *frame = &self->frames[hit->panel];
  const TailorLayer *layer = hit->layer;
  const char *name = layer->labels != NULL ? tailor_labels_get (layer->labels, hit->index) : "";
  gboolean series = tailor_layer_is_curve (layer) && layer->label != NULL && *name == '\0';
  g_autofree char *x = tailor_scale_format (&frame->x, layer->x[hit->step]);
  g_autofree char *y = format_y (frame, hit);
  GString *text = g_string_new (name);

  /* A curve's label goes with its value; that of any other layer heads an unnamed point. */
  if (*name == '\0' && !series && layer->label != NULL)
    g_string_assign (text, layer->label);
  append_line (text, frame->panel->x.title, x);
  append_line (text, series ? layer->label : frame->panel->y.title, y);
  if (series)
    append_companions (text, frame, hit);

  return g_string_free (text, FALSE);
}

void
tailor_scene_draw_hit (const TailorScene *self, cairo_t *cr, const TailorHit *hit)
{
  const TailorPanelFrame *frame = &self->frames[hit->panel];
  const TailorCanvas canvas = { self, &self->options.theme, NULL, cr, frame };

  cairo_save (cr);
  cairo_rectangle (cr, frame->area.x, frame->area.y, frame->area.width, frame->area.height);
  cairo_clip (cr);
  if (hit->layer->n_paths > 0)
    {
      tailor_panel_frame_trace_path (frame, cr, hit->layer, hit->index);
      tailor_canvas_set_colour (&canvas, TAILOR_COLOUR_INK, 0.9);
      tailor_pen_set_line (&canvas, TAILOR_DASH_SOLID, 1.6);
      cairo_stroke (cr);
    }
  else if (tailor_layer_is_curve (hit->layer))
    {
      cairo_rectangle (cr, floor (hit->x), frame->area.y, 1, frame->area.height);
      tailor_canvas_set_colour (&canvas, TAILOR_COLOUR_MUTED, 0.5);
      cairo_fill (cr);
    }
  cairo_restore (cr);

  tailor_pen_draw_marker (&canvas, hit->layer, hit->x, hit->y, 8.5, 0.25);
  tailor_pen_draw_marker (&canvas, hit->layer, hit->x, hit->y, 4.2, 1);
}
