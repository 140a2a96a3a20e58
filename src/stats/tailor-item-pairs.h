/* Sums over the pairs of items, each among those who answered both: what Loevinger's H and alpha
 * need. With partial credit a pair of items stands for all pairs of their steps. */

#pragma once

#include "core/tailor-context.h"
#include "data/tailor-column-reader.h"

/* Over the pairs that an item is in, and that two persons or more answered. */
typedef struct
{
  double errors;
  double expected_errors;
  double covariances;
  double n_pairs;
} TailorPairSums;

/* Fills @sums by item. Where there are over 5,000 items, some answers are missing, and all pairs
 * would cost far more than the answers do, each item is paired with a random thousand others or
 * more. Returns whether that was so. If @context is cancelled, the sums mean nothing. */
gboolean tailor_item_pairs_sum (const TailorColumnReader *columns,
                                TailorPairSums *sums,
                                TailorContext *context);

static inline void
tailor_pair_sums_add (TailorPairSums *self, TailorPairSums other)
{
  self->errors += other.errors;
  self->expected_errors += other.expected_errors;
  self->covariances += other.covariances;
  self->n_pairs += other.n_pairs;
}
