/* Rows of bits in 64-bit words. Bits past the end of a row are always zero. */

#pragma once

#include <glib.h>

static inline gsize
tailor_bits_words (gsize n_bits)
{
  return (n_bits + 63) / 64;
}

static inline gboolean
tailor_bits_get (const guint64 *row, gsize index)
{
  return (row[index / 64] >> (index % 64)) & 1;
}

static inline void
tailor_bits_set (guint64 *row, gsize index)
{
  row[index / 64] |= G_GUINT64_CONSTANT (1) << (index % 64);
}

static inline void
tailor_bits_clear (guint64 *row, gsize index)
{
  row[index / 64] &= ~(G_GUINT64_CONSTANT (1) << (index % 64));
}

/* The number of ones in @word. Where the CPU's own instruction may be missing, the builtin is a
 * library call, which takes twice as long as these sums. */
static inline guint
tailor_bits_count_word (guint64 word)
{
#if defined(__x86_64__) && !defined(__POPCNT__)
  word -= (word >> 1) & 0x5555555555555555;
  word = (word & 0x3333333333333333) + ((word >> 2) & 0x3333333333333333);
  return (((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101) >> 56;
#else
  return __builtin_popcountll (word);
#endif
}

static inline gsize
tailor_bits_count (const guint64 *row, gsize n_words)
{
  gsize count = 0;

  for (gsize w = 0; w < n_words; w++)
    count += tailor_bits_count_word (row[w]);

  return count;
}

/* The number of places at which both rows have a one. */
static inline gsize
tailor_bits_count_both (const guint64 *a, const guint64 *b, gsize n_words)
{
  gsize count = 0;

  for (gsize w = 0; w < n_words; w++)
    count += tailor_bits_count_word (a[w] & b[w]);

  return count;
}

/* Clears the lowest one of *@word, which must not be zero, and returns its place. */
static inline guint
tailor_bits_pop (guint64 *word)
{
  const guint place = __builtin_ctzll (*word);

  *word &= *word - 1;

  return place;
}

/* Sets @sums[j], for all 64 · @stride places j, to the total of the @weights of those among the
 * @n_rows that have bit j. No weight is negative. */
void tailor_bits_sum_columns (const guint64 *rows,
                              gsize n_rows,
                              gsize stride,
                              const double *weights,
                              double *sums);

/* The place of the one that has @rank ones below it, which @row must have. */
gsize tailor_bits_find (const guint64 *row, gsize rank);
