/* The inner loops of tailor-true-scores-fit.c, over its grid of abilities. */

#pragma once

#include "core/tailor-kernel.h"

#define TAILOR_NODES 64
#define TAILOR_ROW_MULTIPLE 8

typedef double TailorNodeValues[TAILOR_NODES];

/* Fills @chances[x], for each score x of @n_items, with its chance at each true score @zeta under
 * Lord's two-term compound binomial, and @slopes[x] with the derivative by @zeta. */
typedef void TailorCompoundKernel (gsize n_items,
                                   double k,
                                   const double *zeta,
                                   TailorNodeValues *chances,
                                   TailorNodeValues *slopes);
TAILOR_KERNEL_DECLARE (TailorCompoundKernel, tailor_compound);

/* Sets @products[i * @stride + j] to the inner product of rows @a[i] and @b[j], each of @length,
 * which is a multiple of TAILOR_ROW_MULTIPLE. */
typedef void TailorRowProductsKernel (const double *a,
                                      gsize n_a,
                                      const double *b,
                                      gsize n_b,
                                      gsize length,
                                      double *products,
                                      gsize stride);
TAILOR_KERNEL_DECLARE (TailorRowProductsKernel, tailor_row_products);
