#include "plot/tailor-theme.h"

#define DEFAULT_FONT_SIZE 12.0

static const guint32 light[TAILOR_N_COLOURS] = {
  0x0072b2, 0xd55e00, 0x009e73, 0xb8609a, 0xd99400,
  0x46a5dc, 0x1f2328, 0x626a73, 0xe7e9ec, 0xffffff,
};

static const guint32 dark[TAILOR_N_COLOURS] = {
  0x5ab0f0, 0xff8f4d, 0x3ccfa3, 0xe59cc6, 0xf2c744,
  0xa5dcf7, 0xf2f2f2, 0xaeb3b9, 0x48494b, 0x353535,
};

/* Neighbours in the palette alternate between dark and light. */
static const guint32 grey[TAILOR_N_COLOURS] = {
  0x1a1a1a, 0x808080, 0x4d4d4d, 0x999999, 0x666666,
  0xababab, 0x000000, 0x5c5c5c, 0xe8e8e8, 0xffffff,
};

static TailorRgb
look_up (const TailorTheme *self, TailorColour colour)
{
  const guint32 *coloured = self->dark ? dark : light;
  const guint32 rgb = self->greyscale ? grey[colour] : coloured[colour];

  return (TailorRgb){ (rgb >> 16) / 255.0, (rgb >> 8 & 0xff) / 255.0, (rgb & 0xff) / 255.0 };
}

TailorRgb
tailor_theme_get_colour (const TailorTheme *self, TailorColour colour)
{
  TailorRgb rgb = look_up (self, colour);
  double extreme = self->dark && !self->greyscale ? 1 : 0;
  double pull = colour == TAILOR_COLOUR_INK || colour == TAILOR_COLOUR_MUTED ? 0.8 : 0.2;

  if (!self->high_contrast || colour == TAILOR_COLOUR_PAPER)
    return rgb;

  return (TailorRgb){ rgb.red + pull * (extreme - rgb.red),
                      rgb.green + pull * (extreme - rgb.green),
                      rgb.blue + pull * (extreme - rgb.blue) };
}

void
tailor_theme_set_source (const TailorTheme *self, cairo_t *cr, TailorColour colour, double alpha)
{
  TailorRgb rgb = tailor_theme_get_colour (self, colour);

  cairo_set_source_rgba (cr, rgb.red, rgb.green, rgb.blue, alpha);
}

double
tailor_theme_get_font_size (const TailorTheme *self)
{
  return self->font_size > 0 ? self->font_size : DEFAULT_FONT_SIZE;
}

gboolean
tailor_theme_equal (const TailorTheme *a, const TailorTheme *b)
{
  return a->dark == b->dark && a->high_contrast == b->high_contrast && a->greyscale == b->greyscale
         && a->screen == b->screen && a->font_size == b->font_size
         && g_str_equal (a->font, b->font);
}
