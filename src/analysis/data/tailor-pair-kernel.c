#include "analysis/data/tailor-pair-kernel.h"

#include "core/tailor-bits.h"

gsize
TAILOR_KERNEL (tailor_count_both) (const guint64 *a, const guint64 *b, gsize n_words)
{
  gsize count = 0;

  for (gsize w = 0; w < n_words; w++)
    count += tailor_bits_count_word (a[w] & b[w]);

  return count;
}
