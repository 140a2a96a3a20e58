/* With one ability, the line of tailor-whole-score-kernel.c is that ability, and no sum over the
 * items is needed. An answer's gain is then the belief's variance times Fisher's information in the
 * item's curve, once that is flattened by the same variance. */

#include "irt/abilities/tailor-evidence-vector.h"
#include "tailoring/whole-score/tailor-points-vector.h"
#include "tailoring/whole-score/tailor-whole-score-kernel.h"

#define BLOCK_VECTORS (TAILOR_BLOCK_ITEMS / TAILOR_LANES)
/* The vectors that take each step together, so that the processor overlaps them. */
#define BATCH 32

static inline const TailorItemBlock *
get_block (const TailorItemBlocks *items, guint32 vector)
{
  return &items->blocks[vector / BLOCK_VECTORS];
}

static inline TailorFloats
load (const TailorBlockRow row, guint32 vector)
{
  return tailor_floats_load (row, vector % BLOCK_VECTORS);
}

/* Weighs the @n listed @vectors or, without a list, those from @first on. */
G_ALWAYS_INLINE static inline void
weigh_batch (const TailorItemBlocks *items,
             const TailorCandidate *candidate,
             const guint32 *vectors,
             guint32 first,
             gsize n,
             TailorFloats *gains)
{
  const float mean = candidate->belief.mean[0];
  const float variance = (1 + candidate->doubt) * candidate->belief.covariance[0];
  TailorFloats slopes[BATCH], logits[BATCH];

  for (gsize k = 0; k < n; k++)
    {
      const guint32 v = vectors != NULL ? vectors[k] : first + k;
      const TailorFloats slope = load (get_block (items, v)->slopes[0], v);
      const TailorFloats shrink = tailor_floats_blur (variance * slope * slope);

      slopes[k] = shrink * slope;
      logits[k] = shrink * (mean * slope + load (get_block (items, v)->steps[0], v));
    }
  for (gsize k = 0; k < n; k++)
    logits[k] = tailor_floats_odds_against (logits[k]);
  for (gsize k = 0; k < n; k++)
    {
      const guint32 v = vectors != NULL ? vectors[k] : first + k;
      const TailorFloats floor = load (get_block (items, v)->fixed[TAILOR_BLOCK_FLOOR], v);
      const TailorFloats span = load (get_block (items, v)->fixed[TAILOR_BLOCK_SPAN], v);

      /* A lane without an item has no span, and would get 0 / 0. */
      gains[v] = tailor_floats_positive_part (
          variance * tailor_floats_information (logits[k], slopes[k], floor, floor + span));
    }
}

void
TAILOR_KERNEL (tailor_weigh_plain_items) (const TailorItemBlocks *items,
                                          const TailorCandidate *candidate,
                                          float *gains)
{
  const TailorAnswerRow *row = &candidate->answered;
  const gsize n_vectors = (items->n_items + TAILOR_LANES - 1) / TAILOR_LANES;
  guint32 vectors[BATCH];
  gsize n = 0;

  if (row->places == NULL || candidate->eligible == NULL)
    {
      for (gsize v = 0; v < n_vectors; v += BATCH)
        weigh_batch (items, candidate, NULL, v, MIN (BATCH, n_vectors - v), (TailorFloats *) gains);
      return;
    }

  for (gsize w = 0; w < row->n_words; w++)
    for (guint64 left = candidate->eligible[w]; left != 0;)
      {
        vectors[n++] = (64 * row->places[w] + tailor_bits_pop_vector (&left)) / TAILOR_LANES;
        if (n < BATCH)
          continue;
        weigh_batch (items, candidate, vectors, 0, n, (TailorFloats *) gains);
        n = 0;
      }
  weigh_batch (items, candidate, vectors, 0, n, (TailorFloats *) gains);
}
