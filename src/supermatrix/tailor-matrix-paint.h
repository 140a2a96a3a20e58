/* Paints a supermatrix on any cairo_t. The cells, which are slow, and the frame around them, which
 * is quick, are painted apart, so that the window can leave the cells to another thread. */

#pragma once

#include "supermatrix/tailor-matrix-layout.h"

/* Paints @tile where @layout puts it, as shapes and numbers if its cells are large enough, and
 * else as an image. For @effort and the value returned, see tailor_tile_aggregate(). */
gboolean tailor_matrix_paint_tile (const TailorMatrixLayout *layout,
                                   const TailorTile *tile,
                                   cairo_t *cr,
                                   double effort,
                                   TailorContext *context);

/* Paints the outlines and captions of the blocks, and labels and scores in the margins. Those of
 * @focus (nullable) stand out. */
void tailor_matrix_paint_frame (const TailorMatrixLayout *layout,
                                TailorText *text,
                                cairo_t *cr,
                                const TailorCell *focus);
