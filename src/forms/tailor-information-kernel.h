/* The sums of tailor-information.h for logistic items, at many abilities at once. */

#pragma once

#include "core/tailor-kernel.h"
#include "irt/tailor-item.h"

/* Adds @item, which is logistic with a finite slope, to the four rows of @sums. Each has a value
 * for each of the @n @thetas: the items' P, PQ, P′ and P′² / PQ. */
typedef void
TailorInformationKernel (const TailorItem *item, const double *thetas, gsize n, double *sums);
TAILOR_KERNEL_DECLARE (TailorInformationKernel, tailor_add_information);
