/* The inner loops of the supermatrix's tiles. */

#pragma once

#include "core/tailor-kernel.h"
#include "tailoring/tailor/tailor-bit-columns.h"

/* For each member of @columns, the ones that it shares with @line. @counts has room for whole
 * blocks of members. */
typedef void
TailorShareKernel (const guint64 *line, const TailorBitColumns *columns, guint32 *counts);
TAILOR_KERNEL_DECLARE (TailorShareKernel, tailor_matrix_share);

/* Sets each of @n @marks to @mark where the wins dominate the losses, and to 0 elsewhere. */
typedef void TailorMarkKernel (const guint32 *wins,
                               const guint32 *losses,
                               gsize n,
                               double criterion,
                               guint32 mark,
                               guint32 *marks);
TAILOR_KERNEL_DECLARE (TailorMarkKernel, tailor_matrix_mark);

/* The same both ways, as bits. The counts are padded with zeros to 64 for each word. */
typedef void TailorJudgeKernel (const guint32 *wins,
                                const guint32 *losses,
                                gsize n_words,
                                double criterion,
                                guint64 *won,
                                guint64 *lost);
TAILOR_KERNEL_DECLARE (TailorJudgeKernel, tailor_matrix_judge);

/* Adds @mark to each of @n @marks whose value is not what it was @before. */
typedef void TailorDifferKernel (const guint32 *values,
                                 const guint32 *before,
                                 gsize n,
                                 guint32 mark,
                                 guint32 *marks);
TAILOR_KERNEL_DECLARE (TailorDifferKernel, tailor_matrix_differ);

/* Adds (value >> @shift) & @mask to each of @n @sums. */
typedef void
TailorTallyKernel (const guint32 *values, gsize n, guint shift, guint32 mask, guint32 *sums);
TAILOR_KERNEL_DECLARE (TailorTallyKernel, tailor_matrix_tally);
