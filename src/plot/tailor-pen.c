/* The look of lines, fills and markers, which layers and their legend entries share. */

#include "plot/tailor-scene-private.h"

void
tailor_pen_set_line (const TailorCanvas *canvas, TailorDash dash, double width)
{
  /* In line widths, before the round caps. */
  static const double patterns[TAILOR_N_DASHES][4] = {
    [TAILOR_DASH_DASHED] = { 2.6, 2.8, 2.6, 2.8 },
    [TAILOR_DASH_DOTTED] = { 0.01, 2.1, 0.01, 2.1 },
    [TAILOR_DASH_DASH_DOT] = { 4, 2.4, 0.01, 2.4 },
    [TAILOR_DASH_LONG] = { 6.5, 3, 6.5, 3 },
  };
  double lengths[4];

  for (gsize i = 0; i < G_N_ELEMENTS (lengths); i++)
    lengths[i] = patterns[dash][i] * fmax (width, 1.4);
  cairo_set_dash (canvas->cr, lengths, dash == TAILOR_DASH_SOLID ? 0 : G_N_ELEMENTS (lengths), 0);
  cairo_set_line_width (canvas->cr, width);
  cairo_set_line_cap (canvas->cr, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join (canvas->cr, CAIRO_LINE_JOIN_ROUND);
}

void
tailor_pen_set_curve (const TailorCanvas *canvas, const TailorLayer *layer)
{
  static const double widths[TAILOR_N_EMPHASES] = { 1.7, 1.1, 2.5 };
  gboolean faint = layer->emphasis == TAILOR_EMPHASIS_FAINT && !canvas->theme->high_contrast;

  tailor_canvas_set_colour (canvas, layer->colour, faint ? 0.6 : 1);
  tailor_pen_set_line (canvas, layer->dash, widths[layer->emphasis] * canvas->scene->em / 11.5);
}

double
tailor_pen_get_fill (const TailorCanvas *canvas, const TailorLayer *layer)
{
  static const double band[TAILOR_N_EMPHASES] = { 0.17, 0.09, 0.3 };
  static const double histogram[TAILOR_N_EMPHASES] = { 0.5, 0.25, 0.85 };
  static const double bars[TAILOR_N_EMPHASES] = { 0.85, 0.4, 1 };

  if (layer->kind == TAILOR_LAYER_BAND)
    return band[layer->emphasis] * (canvas->theme->dark || canvas->theme->high_contrast ? 1.3 : 1);

  return (layer->kind == TAILOR_LAYER_BARS ? bars : histogram)[layer->emphasis];
}

double
tailor_pen_snap (const TailorCanvas *canvas, double place)
{
  return canvas->theme->screen ? floor (place + 1e-6) + 0.5 : place;
}

static void
trace_polygon (cairo_t *cr, double x, double y, double radius, int n, double turn)
{
  for (int i = 0; i < n; i++)
    cairo_line_to (cr, x + radius * sin (turn + 2 * G_PI * i / n),
                   y - radius * cos (turn + 2 * G_PI * i / n));
  cairo_close_path (cr);
}

static void
trace_cross (cairo_t *cr, double x, double y, double radius)
{
  static const double corners[][2] = { { 0, -0.4 }, { 0.7, -1.1 }, { 1.1, -0.7 } };

  for (int quarter = 0; quarter < 4; quarter++)
    for (gsize i = 0; i < G_N_ELEMENTS (corners); i++)
      {
        double c = radius * cos (quarter * G_PI_2), s = radius * sin (quarter * G_PI_2);

        cairo_line_to (cr, x + c * corners[i][0] - s * corners[i][1],
                       y + s * corners[i][0] + c * corners[i][1]);
      }
  cairo_close_path (cr);
}

/* The shapes have about the same area, so that none looks weightier. */
void
tailor_pen_trace_marker (cairo_t *cr, TailorMarker marker, double x, double y, double radius)
{
  cairo_new_sub_path (cr);
  if (marker == TAILOR_MARKER_SQUARE || marker == TAILOR_MARKER_DIAMOND)
    trace_polygon (cr, x, y, 1.25 * radius, 4, marker == TAILOR_MARKER_SQUARE ? G_PI_4 : 0);
  else if (marker == TAILOR_MARKER_TRIANGLE)
    trace_polygon (cr, x, y, 1.4 * radius, 3, 0);
  else if (marker == TAILOR_MARKER_CROSS)
    trace_cross (cr, x, y, radius);
  else
    cairo_arc (cr, x, y, marker == TAILOR_MARKER_RING ? 1.15 * radius : radius, 0, 2 * G_PI);

  if (marker == TAILOR_MARKER_RING)
    {
      cairo_new_sub_path (cr);
      cairo_arc_negative (cr, x, y, 0.72 * radius, 2 * G_PI, 0);
    }
}

/* An opaque marker gets a rim of paper, which parts it from its neighbours. */
void
tailor_pen_draw_marker (const TailorCanvas *canvas,
                        const TailorLayer *layer,
                        double x,
                        double y,
                        double radius,
                        double alpha)
{
  if (alpha == 1)
    {
      tailor_pen_trace_marker (canvas->cr, layer->marker, x, y, radius + 0.7);
      tailor_canvas_set_colour (canvas, TAILOR_COLOUR_PAPER, 1);
      cairo_fill (canvas->cr);
    }
  tailor_pen_trace_marker (canvas->cr, layer->marker, x, y, radius);
  tailor_canvas_set_colour (canvas, layer->colour, alpha);
  cairo_fill (canvas->cr);
}
