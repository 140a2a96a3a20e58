/* All pairs of many members, where the processor has no population count for vectors.
 *
 * A slab is as many opponents as a register has bytes. For every four bits of a set, a table gives
 * the slab's sixteen possible counts, so one addition counts four bits against the whole slab (the
 * method of the Four Russians). The tables pay because every later member is looked up in them, and
 * each pair is met only once. */

#pragma once

#include "tailoring/tailor/tailor-column-lanes.h"

/* Byte k of lane l stands for the slab's opponent k · N_LANES + l. */
#define SLAB (4 * N_LANES)
#define EACH_BYTE 0x01010101
#define EVEN_BYTES 0x00ff00ff
/* The tables of so many chunks fit the first-level cache, and the counts of so many subjects the
 * second. */
#define CHUNKS_AT_ONCE 4
#define SUBJECTS_AT_ONCE 512

typedef UnsignedLanes NibbleTables[8 * CHUNKS_AT_ONCE][16];

/* A subject's counts against a slab, in 16 bits each: from the even bytes, and from the odd. */
typedef struct
{
  UnsignedLanes even;
  UnsignedLanes odd;
} SlabCounts;

/* Fills @tables for the slab from @first on, and for @n_nibbles of its sets from @chunk on. */
static inline void
slab_tabulate (const TailorBitColumns *sets,
               gsize first,
               gsize chunk,
               gsize n_nibbles,
               NibbleTables tables)
{
  for (gsize n = 0; n < n_nibbles; n++)
    {
      UnsignedLanes nibbles = { 0 };

      for (gsize k = 0; k < 4 && first + k * N_LANES < sets->stride; k++)
        {
          const UnsignedLanes words =
              (UnsignedLanes) *lanes_at (sets, chunk + n / 8, first + k * N_LANES);

          nibbles |= (words >> 4 * (n % 8) & 0xf) << 8 * k;
        }
      tables[n][0] = (UnsignedLanes){ 0 };
      for (guint bit = 0; bit < 4; bit++)
        for (guint lower = 0; lower < 1U << bit; lower++)
          tables[n][1U << bit | lower] = tables[n][lower] + (nibbles >> bit & EACH_BYTE);
    }
}

INLINE void
slab_look_up (const TailorBitColumns *sets,
              gsize from,
              gsize n_subjects,
              gsize chunk,
              NibbleTables tables,
              SlabCounts *counts,
              gsize n_bytes)
{
  const guint32 *words = sets->words + chunk * sets->stride + from;
  const gsize stride = sets->stride;

  for (gsize i = 0; i < n_subjects; i++)
    {
      UnsignedLanes low = { 0 }, high = { 0 };

#pragma GCC unroll 16
      for (gsize b = 0; b < n_bytes; b++)
        {
          const guint32 word = words[b / 4 * stride + i];

          low += tables[2 * b][word >> 8 * (b % 4) & 0xf];
          high += tables[2 * b + 1][word >> (8 * (b % 4) + 4) & 0xf];
        }
      low += high;
      counts[i].even = (chunk > 0 ? counts[i].even : (UnsignedLanes){ 0 }) + (low & EVEN_BYTES);
      counts[i].odd = (chunk > 0 ? counts[i].odd : (UnsignedLanes){ 0 }) + (low >> 8 & EVEN_BYTES);
    }
}

/* Fills @counts with the bits that each of @n_subjects from @from on shares with each of the
 * @opponents in the slab from @first on. */
static inline void
slab_count (const TailorBitColumns *subjects,
            gsize from,
            gsize n_subjects,
            const TailorBitColumns *opponents,
            gsize first,
            SlabCounts *counts)
{
  NibbleTables tables;

  for (gsize chunk = 0; chunk < subjects->n_chunks; chunk += CHUNKS_AT_ONCE)
    {
      const gsize n_bits = MIN (subjects->n_bits - 32 * chunk, 32 * CHUNKS_AT_ONCE);

      /* The look-ups are unrolled for each of a few lengths. */
#pragma GCC unroll 8
      for (gsize n_bytes = 2; n_bytes <= 4 * CHUNKS_AT_ONCE; n_bytes += 2)
        if (n_bytes == (n_bits + 15) / 16 * 2)
          {
            slab_tabulate (opponents, first, chunk, 2 * n_bytes, tables);
            slab_look_up (subjects, from, n_subjects, chunk, tables, counts, n_bytes);
          }
    }
}

/* The counts against the opponents from @k · N_LANES on. */
INLINE Lanes
slab_get_lanes (const SlabCounts *counts, gsize k)
{
  const UnsignedLanes halves = k % 2 == 0 ? counts->even : counts->odd;

  return (Lanes) (k < 2 ? halves & 0xffff : halves >> 16);
}
