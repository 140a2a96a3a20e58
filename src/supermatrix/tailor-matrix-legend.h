/* The key below a supermatrix. */

#pragma once

#include "supermatrix/tailor-matrix-layout.h"
#include "supermatrix/tailor-matrix-style.h"

/* The height to keep free: the same at every stage and zoom, so that the matrix stays in place. */
double tailor_matrix_legend_measure (const TailorMatrixLayout *layout, TailorText *text);

/* @sampled says that the picture rests on a sample of the cells. */
void tailor_matrix_legend_paint (const TailorMatrixLayout *layout,
                                 TailorText *text,
                                 cairo_t *cr,
                                 gboolean sampled);
