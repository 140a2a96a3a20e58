/* The colours and type in which figures are drawn. */

#pragma once

#include <cairo.h>
#include <glib.h>

/* The palette follows Okabe and Ito's, which colour-blind readers can tell apart. The n-th series
 * of a figure takes colour n % TAILOR_N_SERIES_COLOURS. Values are stored in projects. */
typedef enum
{
  TAILOR_COLOUR_BLUE,
  TAILOR_COLOUR_VERMILION,
  TAILOR_COLOUR_GREEN,
  TAILOR_COLOUR_PURPLE,
  TAILOR_COLOUR_AMBER,
  TAILOR_COLOUR_SKY,
  TAILOR_COLOUR_INK,   /* Text. */
  TAILOR_COLOUR_MUTED, /* Secondary text and reference lines. */
  TAILOR_COLOUR_GRID,
  TAILOR_COLOUR_PAPER,
  TAILOR_N_COLOURS,
} TailorColour;

#define TAILOR_N_SERIES_COLOURS TAILOR_COLOUR_MUTED

typedef struct
{
  double red;
  double green;
  double blue;
} TailorRgb;

/* A plain value. All zero is the light theme of exports. */
typedef struct
{
  gboolean dark;
  gboolean high_contrast;
  gboolean greyscale;
  gboolean screen;  /* Text and rules keep to whole pixels, and speed comes before fine detail. */
  double font_size; /* In user units; 0 for the default. */
  char font[64];    /* A family; empty for the default sans. */
} TailorTheme;

TailorRgb tailor_theme_get_colour (const TailorTheme *self, TailorColour colour);
void
tailor_theme_set_source (const TailorTheme *self, cairo_t *cr, TailorColour colour, double alpha);
double tailor_theme_get_font_size (const TailorTheme *self);
gboolean tailor_theme_equal (const TailorTheme *a, const TailorTheme *b);
