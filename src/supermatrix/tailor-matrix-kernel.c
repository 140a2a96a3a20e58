#include "supermatrix/tailor-matrix-kernel.h"

#include "tailoring/tailor/tailor-lanes.h"
#include "tailoring/tailor/tailor-pass.h"

/* As many as stay in registers, and an even number, so that they start on a word of the line. */
#define CHUNKS_AT_ONCE 4

INLINE void
share_chunks (const guint64 *line,
              const TailorBitColumns *columns,
              gsize first,
              gsize n,
              guint32 *counts)
{
  const guint32 *words = columns->words + first * columns->stride;
  const gsize stride = columns->stride;
  gint32 own[CHUNKS_AT_ONCE];

  for (gsize k = 0; k < n; k++)
    own[k] = line[(first + k) / 2] >> (k % 2 * 32);
  for (gsize c = 0; c < stride; c += N_LANES)
    {
      Lanes *sums = (Lanes *) (counts + c), partial = { 0 };

      for (gsize k = 0; k < n; k++)
        partial += lanes_count_partly (*(const Lanes *) (words + k * stride + c) & own[k]);
      if (first == 0)
        *sums = lanes_count_finish (partial);
      else
        *sums += lanes_count_finish (partial);
    }
}

void
TAILOR_KERNEL (tailor_matrix_share) (const guint64 *line,
                                     const TailorBitColumns *columns,
                                     guint32 *counts)
{
  gsize first = 0;

  for (; first + CHUNKS_AT_ONCE <= columns->n_chunks; first += CHUNKS_AT_ONCE)
    share_chunks (line, columns, first, CHUNKS_AT_ONCE, counts);
  if (first < columns->n_chunks)
    share_chunks (line, columns, first, columns->n_chunks - first, counts);
}

void
TAILOR_KERNEL (tailor_matrix_mark) (const guint32 *wins,
                                    const guint32 *losses,
                                    gsize n,
                                    double criterion,
                                    guint32 mark,
                                    guint32 *restrict marks)
{
  for (gsize c = 0; c < n; c++)
    marks[c] = tailor_dominates (wins[c], losses[c], criterion) ? mark : 0;
}

void
TAILOR_KERNEL (tailor_matrix_judge) (const guint32 *wins,
                                     const guint32 *losses,
                                     gsize n_words,
                                     double criterion,
                                     guint64 *won,
                                     guint64 *lost)
{
  for (gsize w = 0; w < n_words; w++, wins += 64, losses += 64)
    {
      guint64 won_bits = 0, lost_bits = 0;

      for (guint64 bit = 0; bit < 64; bit++)
        {
          won_bits |= (guint64) tailor_dominates (wins[bit], losses[bit], criterion) << bit;
          lost_bits |= (guint64) tailor_dominates (losses[bit], wins[bit], criterion) << bit;
        }
      won[w] = won_bits;
      lost[w] = lost_bits;
    }
}

void
TAILOR_KERNEL (tailor_matrix_differ) (const guint32 *values,
                                      const guint32 *before,
                                      gsize n,
                                      guint32 mark,
                                      guint32 *marks)
{
#pragma omp simd
  for (gsize c = 0; c < n; c++)
    marks[c] |= values[c] != before[c] ? mark : 0;
}

void
TAILOR_KERNEL (tailor_matrix_tally) (const guint32 *values,
                                     gsize n,
                                     guint shift,
                                     guint32 mask,
                                     guint32 *restrict sums)
{
  for (gsize c = 0; c < n; c++)
    sums[c] += values[c] >> shift & mask;
}
