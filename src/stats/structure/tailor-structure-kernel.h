/* The inner loops of parallel analysis. */

#pragma once

#include "core/tailor-kernel.h"

/* Copies @n values, a multiple of 32, to @flipped, and changes the sign of those whose bit is set
 * in
 * @signs. */
typedef void TailorFlipKernel (const float *values, const guint32 *signs, gsize n, float *flipped);
TAILOR_KERNEL_DECLARE (TailorFlipKernel, tailor_flip_signs);

/* Adds to the lower triangle of @products, which is @n_rows square, the sum of the products of each
 * two of @rows. Cells of the upper triangle may change too. */
typedef void TailorGramKernel (const float *rows, gsize n_rows, gsize length, float *products);
TAILOR_KERNEL_DECLARE (TailorGramKernel, tailor_add_row_products);

/* Sets @image to @matrix, which is @n square, times @vector. */
typedef void TailorApplyKernel (const float *matrix, gsize n, const float *vector, float *image);
TAILOR_KERNEL_DECLARE (TailorApplyKernel, tailor_apply_matrix);
