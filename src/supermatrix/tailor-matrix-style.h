/* How cells look. Shape says as much as colour: what was observed is solid and what is implied is
 * hollow; what agrees with the rest is a square, a contradicted answer is a diamond, and a
 * wrongly implied one a ring. */

#pragma once

#include "plot/tailor-theme.h"
#include "supermatrix/tailor-matrix-tile.h"

/* The scale of the text in margins, captions and legend. */
#define TAILOR_MATRIX_SMALL_TEXT 0.85

typedef struct
{
  TailorRgb ground; /* Of a cell that holds 0. */
  TailorRgb fills[TAILOR_N_MARKS];
  TailorRgb edges[TAILOR_N_MARKS];
  TailorRgb flats[TAILOR_N_MARKS];  /* For cells too small for a shape. */
  TailorRgb peaks[TAILOR_N_BLOCKS]; /* Of the greatest count. */
  TailorRgb ink;
  TailorRgb paper;
} TailorMatrixPalette;

TailorMatrixPalette tailor_matrix_palette_for_theme (const TailorTheme *theme);

/* The colour of a count that is @share of the greatest in @block. */
TailorRgb
tailor_matrix_palette_get_heat (const TailorMatrixPalette *self, TailorBlock block, double share);
/* The colour of a bin of ones and zeros. */
TailorRgb tailor_matrix_palette_blend (const TailorMatrixPalette *self, const TailorBin *bin);
/* Ink or paper, whichever is the more legible on @fill. */
TailorRgb tailor_matrix_palette_get_text (const TailorMatrixPalette *self, TailorRgb fill);

void tailor_matrix_set_source (cairo_t *cr, TailorRgb colour);

/* Adds the shape of @mark, for a cell at @box, to the path. */
void tailor_matrix_add_shape (cairo_t *cr, TailorMark mark, const cairo_rectangle_t *box);
/* Paints the shapes in the path, which are of @mark and in cells of @size, and clears it. */
void tailor_matrix_paint_shapes (cairo_t *cr,
                                 const TailorMatrixPalette *palette,
                                 TailorMark mark,
                                 double size);
