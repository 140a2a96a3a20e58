#include "stats/tailor-pair-kernel.h"

#include "core/tailor-bits.h"

gsize
TAILOR_KERNEL (tailor_count_both) (const guint64 *a, const guint64 *b, gsize n_words)
{
  return tailor_bits_count_both (a, b, n_words);
}

TailorPairCounts
TAILOR_KERNEL (tailor_count_pair) (TailorItemRows first, TailorItemRows second, gsize n_words)
{
  TailorPairCounts counts = { 0 };

  for (gsize w = 0; w < n_words; w++)
    {
      const guint64 answered =
          (first.right[w] | first.wrong[w]) & (second.right[w] | second.wrong[w]);

      counts.n += tailor_bits_count_word (answered);
      counts.both_right += tailor_bits_count_word (first.right[w] & second.right[w]);
      counts.first_right += tailor_bits_count_word (first.right[w] & answered);
      counts.second_right += tailor_bits_count_word (second.right[w] & answered);
    }

  return counts;
}
