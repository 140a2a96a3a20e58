#include "stats/tailor-pair-kernel.h"

#include "core/tailor-bits.h"

gsize
TAILOR_KERNEL (tailor_count_both) (const guint64 *a, const guint64 *b, gsize n_words)
{
  return tailor_bits_count_both (a, b, n_words);
}
