/* The sums for an item's correlation with the rest, from its rows of bits. */

#pragma once

#include "stats/tailor-pair-kernel.h"

/* Over those who answered an item: of their rest scores, of the squares of these, and of their
 * products with the points. */
typedef struct
{
  double rests;
  double squares;
  double products;
} TailorRestSums;

/* A rest score is (surplus − (points − @easiness)) · weight. Both arrays have 64 · @n_words
 * persons. */
typedef TailorRestSums TailorSumRestsKernel (TailorItemRows item,
                                             gsize n_words,
                                             double easiness,
                                             const double *surplus,
                                             const double *weights);
TAILOR_KERNEL_DECLARE (TailorSumRestsKernel, tailor_sum_rests);
