#include "core/tailor-bits.h"

#include <string.h>

/* Rows that have a weight are gathered this many at a time. */
#define BATCH 2048
/* For fewer rows than this, walking their bits is quicker than clearing and folding the totals. */
#define FEW_ROWS 48

/* Halves the 256 @totals by the value of a byte, again and again, to find the sum for each bit. */
static void
fold_byte (double *totals, double *sums)
{
  for (guint bit = 8; bit-- > 0;)
    {
      const double *upper = totals + (1U << bit);
      double sum = 0;

#pragma omp simd reduction(+ : sum)
      for (guint value = 0; value < 1U << bit; value++)
        {
          sum += upper[value];
          totals[value] += upper[value];
        }
      sums[bit] += sum;
    }
}

static void
add_bits (const guint64 *words, const double *weights, gsize n, double *sums)
{
  for (gsize i = 0; i < n; i++)
    for (guint64 word = words[i]; word != 0;)
      sums[tailor_bits_pop (&word)] += weights[i];
}

/* A row adds its weight once for each byte, not for each bit, and takes no branch. */
static void
add_bytes (const guint64 *words, const double *weights, gsize n, double *sums)
{
  double totals[8][256];
  guint64 any = 0;
  gsize n_bytes = 0;

  for (gsize i = 0; i < n; i++)
    any |= words[i];
  for (; any != 0; any >>= 8)
    memset (totals[n_bytes++], 0, sizeof totals[0]);

  for (gsize i = 0; i < n; i++)
    {
      const double weight = weights[i];
      guint64 word = words[i];

      for (gsize byte = 0; byte < n_bytes; byte++, word >>= 8)
        totals[byte][word & 0xff] += weight;
    }

  for (gsize byte = 0; byte < n_bytes; byte++)
    fold_byte (totals[byte], sums + 8 * byte);
}

void
tailor_bits_sum_columns (const guint64 *rows,
                         gsize n_rows,
                         gsize stride,
                         const double *weights,
                         double *sums)
{
  memset (sums, 0, 64 * stride * sizeof (double));
  for (gsize w = 0; w < stride; w++)
    for (gsize i = 0; i < n_rows;)
      {
        guint64 words[BATCH];
        double kept[BATCH];
        gsize n = 0;

        for (; i < n_rows && n < BATCH; i++)
          {
            words[n] = rows[i * stride + w];
            kept[n] = weights[i];
            n += weights[i] > 0;
          }
        if (n < FEW_ROWS)
          add_bits (words, kept, n, sums + 64 * w);
        else
          add_bytes (words, kept, n, sums + 64 * w);
      }
}

gsize
tailor_bits_find (const guint64 *row, gsize rank)
{
  gsize w = 0;
  guint64 word;

  for (; rank >= tailor_bits_count_word (row[w]); w++)
    rank -= tailor_bits_count_word (row[w]);
  for (word = row[w]; rank > 0; rank--)
    word &= word - 1;

  return 64 * w + tailor_bits_pop (&word);
}
