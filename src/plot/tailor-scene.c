#include "plot/tailor-scene-private.h"

#include <glib/gi18n.h>

gboolean
tailor_scene_options_equal (const TailorSceneOptions *a, const TailorSceneOptions *b)
{
  return a->width == b->width && a->height == b->height && a->title == b->title
         && a->caption == b->caption && tailor_theme_equal (&a->theme, &b->theme)
         && a->zoom.panel == b->zoom.panel && a->zoom.x_from == b->zoom.x_from
         && a->zoom.x_to == b->zoom.x_to && a->zoom.y_from == b->zoom.y_from
         && a->zoom.y_to == b->zoom.y_to;
}

static TailorTextStyle
get_title_style (const TailorScene *self)
{
  return (TailorTextStyle){ 1.18, TRUE, self->body.width, 2 };
}

static TailorTextStyle
get_caption_style (const TailorScene *self)
{
  return (TailorTextStyle){ 0.68, FALSE, self->body.width, 4, .y_anchor = 1 };
}

static const char *
get_caption (const TailorScene *self)
{
  return self->options.caption ? tailor_figure_get_provenance (self->figure) : NULL;
}

static double
get_border (const TailorScene *self)
{
  return round (0.7 * self->em);
}

static void
find_body (TailorScene *self, TailorText *text)
{
  double border = get_border (self), top = border, bottom = self->options.height - border, height;
  TailorTextStyle style;

  self->body.x = border;
  self->body.width = fmax (self->options.width - 2 * border, 1);
  if (self->options.title)
    {
      style = get_title_style (self);
      tailor_text_measure (text, tailor_figure_get_title (self->figure), &style, &height);
      top += height + 0.5 * self->em;
    }
  if (get_caption (self) != NULL)
    {
      style = get_caption_style (self);
      tailor_text_measure (text, get_caption (self), &style, &height);
      bottom -= height + 0.7 * self->em;
    }
  self->body.y = round (top);
  self->body.height = fmax (floor (bottom - top), 1);
}

TailorScene *
tailor_scene_new (const TailorFigure *figure, const TailorSceneOptions *options)
{
  TailorScene *self = g_new0 (TailorScene, 1);
  g_autoptr (TailorText) text = tailor_text_new (&options->theme);

  self->figure = tailor_figure_ref (figure);
  self->options = *options;
  self->em = tailor_theme_get_font_size (&options->theme);
  find_body (self, text);
  if (tailor_figure_get_empty_reason (figure) == NULL && tailor_figure_get_n_panels (figure) > 0)
    {
      tailor_scene_build_frames (self);
      tailor_scene_lay_out (self, &(TailorCanvas){ self, &self->options.theme, text });
    }

  return self;
}

void
tailor_scene_free (TailorScene *self)
{
  for (gsize f = 0; f < self->n_frames; f++)
    {
      g_free (self->frames[f].layers);
      g_clear_pointer (&self->frames[f].legend.layers, g_ptr_array_unref);
    }
  g_free (self->frames);
  g_clear_pointer (&self->legend.layers, g_ptr_array_unref);
  tailor_figure_unref (self->figure);
  g_free (self);
}

static void
draw_message (const TailorCanvas *canvas, const cairo_rectangle_t *box, const char *message)
{
  const TailorTextStyle style = { .max_width = fmin (0.9 * box->width, 32 * canvas->scene->em),
                                  .max_lines = 8,
                                  .x_anchor = 0.5,
                                  .y_anchor = 0.5 };

  tailor_canvas_set_colour (canvas, TAILOR_COLOUR_MUTED, 1);
  tailor_text_draw (canvas->text, canvas->cr, message != NULL ? message : _ ("No values to show"),
                    &style, box->x + box->width / 2, box->y + box->height / 2);
}

static void
draw_frame (TailorCanvas *canvas, const TailorPanelFrame *frame)
{
  canvas->frame = frame;
  if (frame->has_data)
    tailor_draw_grid (canvas);
  tailor_draw_axes (canvas);
  tailor_legend_flow (&frame->legend, canvas);
  if (!frame->has_data)
    {
      draw_message (canvas, &frame->area, NULL);
      return;
    }

  tailor_room_init (&canvas->room, &frame->area);
  for (gsize i = 0; i < frame->n_layers; i++)
    tailor_draw_layer (canvas, &frame->layers[i]);
  tailor_draw_ends (canvas);
  tailor_draw_notes (canvas);
  g_clear_pointer (&canvas->room.cells, g_free);
}

static void
draw_body (TailorCanvas *canvas)
{
  const TailorScene *self = canvas->scene;
  const char *reason = tailor_figure_get_empty_reason (self->figure);
  gconstpointer data;
  const TailorPainter *painter = tailor_figure_get_painter (self->figure, &data);

  if (painter != NULL && reason == NULL)
    {
      cairo_translate (canvas->cr, self->body.x, self->body.y);
      painter->paint (data, canvas->cr, self->body.width, self->body.height, canvas->theme);
    }
  else if (self->n_frames == 0)
    draw_message (canvas, &self->body, reason);

  tailor_legend_flow (&self->legend, canvas);
  for (gsize f = 0; f < self->n_frames; f++)
    draw_frame (canvas, &self->frames[f]);
}

void
tailor_scene_draw (const TailorScene *self, cairo_t *cr)
{
  g_autoptr (TailorText) text = tailor_text_new (&self->options.theme);
  TailorCanvas canvas = { self, &self->options.theme, text, cr };
  TailorTextStyle style;

  cairo_save (cr);
  if (self->options.title)
    {
      style = get_title_style (self);
      tailor_canvas_set_colour (&canvas, TAILOR_COLOUR_INK, 1);
      tailor_text_draw (text, cr, tailor_figure_get_title (self->figure), &style, self->body.x,
                        get_border (self));
    }
  if (get_caption (self) != NULL)
    {
      style = get_caption_style (self);
      tailor_canvas_set_colour (&canvas, TAILOR_COLOUR_MUTED, 1);
      tailor_text_draw (text, cr, get_caption (self), &style, self->body.x,
                        self->options.height - get_border (self));
    }
  draw_body (&canvas);
  cairo_restore (cr);
}

gboolean
tailor_scene_find_panel (const TailorScene *self, double x, double y, gsize *panel)
{
  double least = INFINITY;

  for (gsize f = 0; f < self->n_frames; f++)
    {
      const cairo_rectangle_t *area = &self->frames[f].area;
      double distance =
          hypot (x - CLAMP (x, area->x, area->x + area->width + self->frames[f].ends_width),
                 y - CLAMP (y, area->y, area->y + area->height));

      if (distance < least)
        {
          least = distance;
          *panel = f;
        }
    }

  return isfinite (least);
}

cairo_rectangle_t
tailor_scene_get_area (const TailorScene *self, gsize panel)
{
  return panel < self->n_frames ? self->frames[panel].area : self->body;
}
