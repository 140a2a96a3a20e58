#include <math.h>

#include "stats/tailor-item-pairs-private.h"

/* Each block has sums of its own for every item, so there are few. */
#define MAX_BLOCKS 32

typedef struct
{
  gsize n_items;
  gsize block_size;
  TailorPairSums *sums; /* For each block, a row with every item. */
  TailorPairBlockFunc func;
  gconstpointer work;
  TailorContext *context;
} Blocks;

static TailorPairSums *
get_sums (const Blocks *self, gsize first)
{
  return self->sums + first / self->block_size * self->n_items;
}

static void
run_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Blocks *self = user_data;

  self->func (self->work, first, end, get_sums (self, first));
  tailor_context_report (self->context, 1 - pow (1 - (double) end / self->n_items, 2), NULL);
}

void
tailor_item_pairs_sum_blocks (gsize n_items,
                              TailorPairBlockFunc func,
                              gconstpointer work,
                              TailorPairSums *sums,
                              TailorContext *context)
{
  const gsize block_size = ITEMS_IN_TILE * (n_items / ITEMS_IN_TILE / MAX_BLOCKS + 1);
  g_autofree TailorPairSums *block_sums =
      g_new0 (TailorPairSums, (n_items / block_size + 1) * n_items);
  Blocks blocks = { n_items, block_size, block_sums, func, work, context };

  tailor_parallel_for (context, n_items, block_size, run_block, &blocks);
  for (gsize first = 0; first < n_items; first += block_size)
    for (gsize j = first; j < n_items; j++)
      tailor_pair_sums_add (&sums[j], get_sums (&blocks, first)[j]);
}
