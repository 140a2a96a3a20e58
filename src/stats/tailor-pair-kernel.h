#pragma once

#include "core/tailor-kernel.h"

/* The number of places at which both rows of @n_words words have a one. */
typedef gsize TailorCountBothKernel (const guint64 *a, const guint64 *b, gsize n_words);
TAILOR_KERNEL_DECLARE (TailorCountBothKernel, tailor_count_both);

/* The right and the wrong answers to an item, as rows of bits. */
typedef struct
{
  const guint64 *right;
  const guint64 *wrong;
} TailorItemRows;

/* The answers to two items, of those who answered both. */
typedef struct
{
  gsize n;
  gsize both_right;
  gsize first_right;
  gsize second_right;
} TailorPairCounts;

typedef TailorPairCounts
TailorCountPairKernel (TailorItemRows first, TailorItemRows second, gsize n_words);
TAILOR_KERNEL_DECLARE (TailorCountPairKernel, tailor_count_pair);
