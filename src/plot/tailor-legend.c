/* The legend. It stands above the panels, so it can cover no data. */

#include "plot/tailor-scene-private.h"

#define MAX_LAYERS 64

static gboolean
is_listed (const TailorLegend *self, const TailorLayer *layer, gboolean of_same_kind)
{
  for (guint i = 0; i < self->layers->len && self->layers->pdata[i] != layer; i++)
    {
      const TailorLayer *other = self->layers->pdata[i];

      if (g_str_equal (other->label, layer->label) && (!of_same_kind || other->kind == layer->kind))
        return TRUE;
    }

  return FALSE;
}

void
tailor_legend_collect (TailorLegend *self, const TailorPanelFrame *frames, gsize n_frames)
{
  self->layers = g_ptr_array_new ();
  for (const TailorPanelFrame *frame = frames; frame < frames + n_frames; frame++)
    for (TailorLayer *layer = frame->layers; layer < frame->layers + frame->n_layers; layer++)
      if (layer->label != NULL && layer->n > 0 && layer->kind != TAILOR_LAYER_TEXT
          && self->layers->len < MAX_LAYERS && !is_listed (self, layer, TRUE))
        g_ptr_array_add (self->layers, layer);
}

/* Whether two entries look the same, as when panels each use the palette from its start. */
gboolean
tailor_legend_is_ambiguous (const TailorLegend *self)
{
  for (guint i = 0; i < self->layers->len; i++)
    for (guint j = 0; j < i; j++)
      {
        const TailorLayer *a = self->layers->pdata[i], *b = self->layers->pdata[j];

        if (a->kind == b->kind && a->colour == b->colour && a->dash == b->dash
            && a->marker == b->marker && a->emphasis == b->emphasis)
          return TRUE;
      }

  return FALSE;
}

static gboolean
has_line (const TailorLayer *layer)
{
  return tailor_layer_is_curve (layer) || layer->kind == TAILOR_LAYER_PATHS;
}

static void
draw_key (const TailorCanvas *canvas, const TailorLayer *layer, double x, double y, double width)
{
  double em = canvas->scene->em;
  cairo_t *cr = canvas->cr;

  if (layer->kind == TAILOR_LAYER_BAND || tailor_layer_is_bars (layer))
    {
      tailor_canvas_set_colour (canvas, layer->colour, tailor_pen_get_fill (canvas, layer));
      cairo_rectangle (cr, round (x), round (y - 0.42 * em), round (width), round (0.84 * em));
      cairo_fill (cr);
      return;
    }

  if (has_line (layer))
    {
      tailor_pen_set_curve (canvas, layer);
      cairo_move_to (cr, x + 1, y);
      cairo_line_to (cr, x + width - 1, y);
      cairo_stroke (cr);
    }
  if (layer->marker != TAILOR_MARKER_NONE)
    tailor_pen_draw_marker (canvas, layer, x + width / 2, y, 3.3,
                            layer->emphasis == TAILOR_EMPHASIS_FAINT ? 0.5 : 1);
}

/* Draws, one over the other, the keys of all layers with @label, unless @x is NAN. */
static double
flow_keys (const TailorLegend *self,
           const TailorCanvas *canvas,
           const char *label,
           double x,
           double y)
{
  double width = 0.9 * canvas->scene->em;

  for (guint i = 0; i < self->layers->len; i++)
    {
      const TailorLayer *layer = self->layers->pdata[i];

      if (g_str_equal (layer->label, label)
          && (has_line (layer) || layer->kind == TAILOR_LAYER_BAND))
        width = 2.1 * canvas->scene->em;
    }
  for (guint i = 0; i < self->layers->len && !isnan (x); i++)
    if (g_str_equal (((const TailorLayer *) self->layers->pdata[i])->label, label))
      draw_key (canvas, self->layers->pdata[i], x, y, width);

  return width + 0.45 * canvas->scene->em;
}

double
tailor_legend_flow (const TailorLegend *self, const TailorCanvas *canvas)
{
  double em = canvas->scene->em, line = round (1.4 * em), x = 0, y = 0;

  if (self->layers == NULL || self->layers->len == 0)
    return 0;

  for (guint i = 0; i < self->layers->len; i++)
    {
      const TailorLayer *layer = self->layers->pdata[i];
      double key = flow_keys (self, canvas, layer->label, NAN, NAN), width;
      const TailorTextStyle style = { TAILOR_TICK_SCALE, .max_width = self->box.width - key,
                                      .y_anchor = 0.5 };

      if (is_listed (self, layer, FALSE))
        continue;

      width = key + tailor_text_measure (canvas->text, layer->label, &style, NULL);
      if (x > 0 && x + width > self->box.width)
        {
          x = 0;
          y += line;
        }
      if (canvas->cr != NULL)
        {
          double middle = round (self->box.y + y + line / 2);

          flow_keys (self, canvas, layer->label, self->box.x + x, middle);
          tailor_canvas_set_colour (canvas, TAILOR_COLOUR_INK, 1);
          tailor_text_draw (canvas->text, canvas->cr, layer->label, &style, self->box.x + x + key,
                            middle);
        }
      x += width + 1.3 * em;
    }

  return y + line + 0.45 * em;
}
