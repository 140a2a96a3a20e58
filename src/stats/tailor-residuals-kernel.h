/* The inner loop of tailor-residuals.c. */

#pragma once

#include "core/tailor-kernel.h"

/* For each of the first @n_rows of @rows, which have @length values each: sets @sums to the sum of
 * its products with @row, and @squares to the sum of those products' squares. */
typedef void TailorResidualKernel (const float *row,
                                   const float *rows,
                                   gsize n_rows,
                                   gsize length,
                                   float *sums,
                                   float *squares);
TAILOR_KERNEL_DECLARE (TailorResidualKernel, tailor_multiply_residuals);
