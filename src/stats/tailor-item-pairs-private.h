/* What the ways of summing over pairs share. */

#pragma once

#include "stats/tailor-item-pairs.h"
#include "stats/tailor-pair-kernel.h"

/* So many items' rows of bits stay in the cache while all later ones pass by. A block of items has
 * whole tiles. */
#define ITEMS_IN_TILE 8

/* The pairs of steps of two items, among the n persons who answered both. The last two are n times
 * too large, which keeps them whole. */
typedef struct
{
  gint64 errors;
  gint64 expected_errors;
  gint64 products; /* Of the deviations from the two means. */
} Tally;

/* The Guttman errors are the rarer of the two mixed patterns, and their number under independence
 * follows from the margins (Loevinger 1948; Mokken 1971). */
static inline void
tally_steps (Tally *self, TailorPairCounts counts)
{
  const gint64 n = counts.n, both_right = counts.both_right;
  const gint64 easier_right = MAX (counts.first_right, counts.second_right);
  const gint64 harder_right = MIN (counts.first_right, counts.second_right);

  self->errors += harder_right - both_right;
  self->expected_errors += (n - easier_right) * harder_right;
  self->products += n * both_right - easier_right * harder_right;
}

static inline TailorPairSums
finish_tally (const Tally *self, gsize n_persons)
{
  const double share = 1.0 / (gint64) n_persons;

  return (TailorPairSums){ self->errors, self->expected_errors * share,
                           self->products * share * share, 1 };
}

/* Pairs each item from @first to before @end with all later ones, and adds each pair to the @sums
 * of both its items. */
typedef void (*TailorPairBlockFunc) (gconstpointer work,
                                     gsize first,
                                     gsize end,
                                     TailorPairSums *sums);

/* tailor-item-pairs-blocks.c: runs @func on blocks of the items in parallel, and adds what they
 * find to @sums in an order that does not depend on the threads. */
void tailor_item_pairs_sum_blocks (gsize n_items,
                                   TailorPairBlockFunc func,
                                   gconstpointer work,
                                   TailorPairSums *sums,
                                   TailorContext *context);

/* tailor-item-pairs-bits.c and tailor-item-pairs-lists.c: each counts all pairs, into @sums that
 * start as zeros. */
void tailor_item_pairs_sum_bits (const TailorColumnReader *columns,
                                 TailorPairSums *sums,
                                 TailorContext *context);
void tailor_item_pairs_sum_lists (const TailorColumnReader *columns,
                                  TailorPairSums *sums,
                                  TailorContext *context);

static inline gboolean
is_complete (const TailorAnswers *answers)
{
  return tailor_answers_count (answers) == answers->n_persons * answers->n_items;
}
