#include "supermatrix/tailor-matrix-style.h"

#include <math.h>

/* How far a changed cell is tinted where it is too small for a corner of its own. */
#define CHANGE_TINT 0.7

static const struct
{
  TailorColour colour;
  double fill; /* The strength of the colour inside the shape, */
  double flat; /* and in a cell that has no room for it. */
  gboolean outlined;
} styles[TAILOR_N_MARKS] = {
  [TAILOR_MARK_OBSERVED] = { TAILOR_COLOUR_BLUE, 1, 1 },
  [TAILOR_MARK_IMPLIED] = { TAILOR_COLOUR_BLUE, 0.22, 0.36, TRUE },
  [TAILOR_MARK_CONTRADICTED] = { TAILOR_COLOUR_VERMILION, 1, 1 },
  [TAILOR_MARK_MISTAKEN] = { TAILOR_COLOUR_PURPLE, 0.4, 1, TRUE },
  [TAILOR_MARK_ORDERED] = { TAILOR_COLOUR_GREEN, 0.62, 0.7 },
  [TAILOR_MARK_OPEN] = { TAILOR_COLOUR_MUTED, 0.75, 0.16 },
  [TAILOR_MARK_CHANGED] = { TAILOR_COLOUR_AMBER, 1, 1 },
};

static TailorRgb
mix (TailorRgb from, TailorRgb to, double share)
{
  return (TailorRgb){ from.red + share * (to.red - from.red),
                      from.green + share * (to.green - from.green),
                      from.blue + share * (to.blue - from.blue) };
}

TailorMatrixPalette
tailor_matrix_palette_for_theme (const TailorTheme *theme)
{
  TailorMatrixPalette self = {
    .ink = tailor_theme_get_colour (theme, TAILOR_COLOUR_INK),
    .paper = tailor_theme_get_colour (theme, TAILOR_COLOUR_PAPER),
  };

  self.ground = mix (self.paper, self.ink, theme->dark ? 0.04 : 0.02);
  for (TailorMark mark = 0; mark < TAILOR_N_MARKS; mark++)
    {
      const TailorRgb colour = tailor_theme_get_colour (theme, styles[mark].colour);

      self.fills[mark] = mix (self.ground, colour, styles[mark].fill);
      /* Pale tints fade sooner on a dark ground. */
      self.flats[mark] =
          mix (self.ground, colour,
               theme->dark && mark == TAILOR_MARK_IMPLIED ? 0.52 : styles[mark].flat);
      self.edges[mark] =
          mix (self.ground, colour, theme->high_contrast || mark != TAILOR_MARK_IMPLIED ? 1 : 0.65);
    }
  /* Without hue, lightness alone must keep these four apart. */
  if (theme->greyscale)
    {
      self.flats[TAILOR_MARK_OBSERVED] = mix (self.ground, self.ink, 0.72);
      self.flats[TAILOR_MARK_IMPLIED] = mix (self.ground, self.ink, 0.22);
      self.flats[TAILOR_MARK_CONTRADICTED] = self.ink;
      self.flats[TAILOR_MARK_MISTAKEN] = mix (self.ground, self.ink, 0.46);
    }
  for (TailorBlock block = 0; block < TAILOR_N_BLOCKS; block++)
    self.peaks[block] = tailor_theme_get_colour (
        theme, tailor_block_is_square (block) ? TAILOR_COLOUR_GREEN : TAILOR_COLOUR_BLUE);

  return self;
}

TailorRgb
tailor_matrix_palette_get_heat (const TailorMatrixPalette *self, TailorBlock block, double share)
{
  /* The root keeps small counts apart from zero. */
  return mix (self->ground, self->peaks[block], sqrt (MIN (share, 1)));
}

TailorRgb
tailor_matrix_palette_blend (const TailorMatrixPalette *self, const TailorBin *bin)
{
  TailorRgb colour = self->ground;

  for (TailorMark mark = 0; mark < TAILOR_MARK_CHANGED; mark++)
    {
      colour.red += bin->shares[mark] * (self->flats[mark].red - self->ground.red);
      colour.green += bin->shares[mark] * (self->flats[mark].green - self->ground.green);
      colour.blue += bin->shares[mark] * (self->flats[mark].blue - self->ground.blue);
    }

  return mix (colour, self->flats[TAILOR_MARK_CHANGED],
              CHANGE_TINT * bin->shares[TAILOR_MARK_CHANGED]);
}

static double
get_lightness (TailorRgb colour)
{
  return 0.3 * colour.red + 0.59 * colour.green + 0.11 * colour.blue;
}

TailorRgb
tailor_matrix_palette_get_text (const TailorMatrixPalette *self, TailorRgb fill)
{
  return (get_lightness (fill) > 0.5) == (get_lightness (self->paper) > 0.5) ? self->ink
                                                                             : self->paper;
}

void
tailor_matrix_set_source (cairo_t *cr, TailorRgb colour)
{
  cairo_set_source_rgb (cr, colour.red, colour.green, colour.blue);
}

static double
get_line_width (double size)
{
  return size >= 30 ? 2 : size >= 8 ? 1 : 0.6;
}

void
tailor_matrix_add_shape (cairo_t *cr, TailorMark mark, const cairo_rectangle_t *box)
{
  const double size = MIN (box->width, box->height);
  const double seam = size >= 30 ? 2 : size >= 6 ? 1 : 0.5;
  const double inset = styles[mark].outlined ? get_line_width (size) / 2 : 0;
  const double left = box->x + floor (seam / 2) + inset, top = box->y + floor (seam / 2) + inset;
  const double width = box->width - seam - 2 * inset, height = box->height - seam - 2 * inset;
  const double corner = MAX (0.36 * size, MIN (0.65 * size, 8)), dot = CLAMP (0.1 * size, 0.6, 2.5);

  switch (mark)
    {
    case TAILOR_MARK_MISTAKEN:
      cairo_new_sub_path (cr);
      cairo_arc (cr, left + width / 2, top + height / 2, MIN (width, height) / 2, 0, 2 * G_PI);
      break;
    case TAILOR_MARK_CONTRADICTED:
      cairo_move_to (cr, left + width / 2, top);
      cairo_line_to (cr, left + width, top + height / 2);
      cairo_line_to (cr, left + width / 2, top + height);
      cairo_line_to (cr, left, top + height / 2);
      cairo_close_path (cr);
      break;
    case TAILOR_MARK_OPEN:
      cairo_rectangle (cr, left + width / 2 - dot, top + height / 2 - dot, 2 * dot, 2 * dot);
      break;
    case TAILOR_MARK_CHANGED:
      cairo_move_to (cr, left + width, top);
      cairo_rel_line_to (cr, 0, corner);
      cairo_rel_line_to (cr, -corner, -corner);
      cairo_close_path (cr);
      break;
    default:
      cairo_rectangle (cr, left, top, width, height);
    }
}

void
tailor_matrix_paint_shapes (cairo_t *cr,
                            const TailorMatrixPalette *palette,
                            TailorMark mark,
                            double size)
{
  tailor_matrix_set_source (cr, palette->fills[mark]);
  cairo_fill_preserve (cr);
  if (styles[mark].outlined)
    {
      tailor_matrix_set_source (cr, palette->edges[mark]);
      cairo_set_line_width (cr, get_line_width (size));
      cairo_stroke_preserve (cr);
    }
  cairo_new_path (cr);
}
