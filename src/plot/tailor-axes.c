/* A panel's grid, axes and titles. */

#include "plot/tailor-scene-private.h"

#define TICK_LENGTH 4.0

static double
get_rule_width (const TailorCanvas *canvas)
{
  return canvas->theme->screen ? 1 : 0.7;
}

static double
place_tick (const TailorCanvas *canvas, const TailorScale *scale, gsize tick)
{
  return tailor_pen_snap (canvas, tailor_scale_place (scale, scale->ticks[tick].value));
}

static gboolean
has_bars (const TailorPanelFrame *frame)
{
  for (gsize i = 0; i < frame->n_layers; i++)
    if (tailor_layer_is_bars (&frame->layers[i]))
      return TRUE;

  return FALSE;
}

void
tailor_draw_grid (const TailorCanvas *canvas)
{
  const TailorPanelFrame *frame = canvas->frame;
  gboolean upright = !has_bars (frame) && frame->panel->x.categories == NULL;
  double width = get_rule_width (canvas);
  cairo_t *cr = canvas->cr;

  /* Filled one by one, boxes take cairo's quickest path. */
  tailor_canvas_set_colour (canvas, TAILOR_COLOUR_GRID, 1);
  for (gsize i = 0; i < frame->y.n_ticks; i++)
    {
      cairo_rectangle (cr, frame->area.x, place_tick (canvas, &frame->y, i) - width / 2,
                       frame->area.width, width);
      cairo_fill (cr);
    }
  tailor_canvas_set_colour (canvas, TAILOR_COLOUR_GRID, 0.6);
  for (gsize i = 0; upright && i < frame->x.n_ticks; i++)
    {
      cairo_rectangle (cr, place_tick (canvas, &frame->x, i) - width / 2, frame->area.y, width,
                       frame->area.height);
      cairo_fill (cr);
    }
}

static void
draw_ticks (const TailorCanvas *canvas, double left, double bottom)
{
  const TailorPanelFrame *frame = canvas->frame;
  double gap = 0.55 * canvas->scene->em;
  cairo_t *cr = canvas->cr;

  for (gsize i = 0; i < frame->x.n_ticks; i++)
    {
      double x = place_tick (canvas, &frame->x, i);

      cairo_move_to (cr, x, bottom);
      cairo_rel_line_to (cr, 0, TICK_LENGTH);
      cairo_stroke (cr);
      tailor_text_draw (canvas->text, cr, tailor_tick_get_label (&frame->x.ticks[i]),
                        &frame->x.label_style, x, bottom + gap);
    }
  for (gsize i = 0; i < frame->y.n_ticks; i++)
    {
      double y = place_tick (canvas, &frame->y, i);

      cairo_move_to (cr, left, y);
      cairo_rel_line_to (cr, -TICK_LENGTH, 0);
      cairo_stroke (cr);
      if (!frame->repeats_y_labels)
        tailor_text_draw (canvas->text, cr, tailor_tick_get_label (&frame->y.ticks[i]),
                          &frame->y.label_style, left - gap - 1, y);
    }
}

static void
draw_titles (const TailorCanvas *canvas)
{
  const TailorPanelFrame *frame = canvas->frame;
  const TailorPanel *panel = frame->panel;
  const cairo_rectangle_t *area = &frame->area, *cell = &frame->cell;
  double em = canvas->scene->em;

  tailor_canvas_set_colour (canvas, TAILOR_COLOUR_INK, 1);
  if (panel->title != NULL)
    tailor_text_draw (canvas->text, canvas->cr, panel->title, &frame->title_style, area->x,
                      cell->y + 0.15 * em);
  if (panel->x.title != NULL && !frame->repeats_x_title)
    tailor_text_draw (canvas->text, canvas->cr, panel->x.title,
                      &(TailorTextStyle){ 1, FALSE, area->width + 2 * em, 2, 0.5, 0 },
                      area->x + area->width / 2,
                      area->y + area->height + fmax (frame->x.label_depth, em) + em);
  if (panel->y.title != NULL && !frame->repeats_y_title)
    tailor_text_draw (canvas->text, canvas->cr, panel->y.title,
                      &(TailorTextStyle){ 1, FALSE, area->height + 2 * em, 2, 0.5, 0, -G_PI_2 },
                      cell->x, area->y + area->height / 2);
}

void
tailor_draw_axes (const TailorCanvas *canvas)
{
  const cairo_rectangle_t *area = &canvas->frame->area;
  double left = tailor_pen_snap (canvas, area->x);
  double bottom = tailor_pen_snap (canvas, area->y + area->height);

  tailor_canvas_set_colour (canvas, TAILOR_COLOUR_MUTED, 1);
  tailor_pen_set_line (canvas, TAILOR_DASH_SOLID, get_rule_width (canvas));
  cairo_set_line_cap (canvas->cr, CAIRO_LINE_CAP_SQUARE);
  cairo_set_line_join (canvas->cr, CAIRO_LINE_JOIN_MITER);
  cairo_move_to (canvas->cr, left, tailor_pen_snap (canvas, area->y));
  cairo_line_to (canvas->cr, left, bottom);
  cairo_line_to (canvas->cr, left + area->width, bottom);
  cairo_stroke (canvas->cr);
  if (canvas->frame->has_data)
    draw_ticks (canvas, left, bottom);
  draw_titles (canvas);
}
