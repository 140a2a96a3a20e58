#include "analysis/supermatrix/tailor-matrix-kernel.h"

#include "tailoring/tailor/tailor-pass.h"

void
TAILOR_KERNEL (tailor_matrix_share) (const guint64 *line,
                                     gsize n_words,
                                     const guint64 *planes,
                                     gsize stride,
                                     gsize n,
                                     guint32 *restrict counts)
{
  memset (counts, 0, n * sizeof (guint32));
  for (gsize w = 0; w < n_words; w += 2)
    {
      const gboolean is_pair = w + 1 < n_words;
      const guint64 first = line[w], second = is_pair ? line[w + 1] : 0;
      const guint64 *first_plane = planes + w * stride;
      const guint64 *second_plane = first_plane + (is_pair ? stride : 0);

      if ((first | second) == 0)
        continue;
      for (gsize c = 0; c < n; c++)
        counts[c] += (guint64) tailor_bits_count_word (first & first_plane[c])
                     + tailor_bits_count_word (second & second_plane[c]);
    }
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
