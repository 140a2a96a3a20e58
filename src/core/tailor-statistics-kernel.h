/* All-pairs comparisons, which beat sorting on the short lists that a study makes by the million.
 */

#pragma once

#include "core/tailor-kernel.h"

#define TAILOR_SHORT_LIST 128

/* Gives each of @n values, none NAN and at most TAILOR_SHORT_LIST, the count of those below it and
 * of those above it. */
typedef void TailorPlaceKernel (const double *values, gsize n, gint16 *below, gint16 *above);
TAILOR_KERNEL_DECLARE (TailorPlaceKernel, tailor_place);

/* Concordant less discordant pairs among @n places, which are zero-padded to TAILOR_SHORT_LIST. */
typedef gint64 TailorConcordanceKernel (const gint16 *x, const gint16 *y, gsize n);
TAILOR_KERNEL_DECLARE (TailorConcordanceKernel, tailor_concordance);
