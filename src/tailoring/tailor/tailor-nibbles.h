/* Deciding relations between short sets in AVX2, which has no population count.
 *
 * A register holds a byte for each subject of a block: for the wins in its low half, and for the
 * losses in its high half. One shuffle of a table, which an opponent's two nibbles choose, then
 * counts four bits of both products for the whole block. */

#pragma once

#include "tailoring/tailor/tailor-algebra-kernel.h"
#include "tailoring/tailor/tailor-column-lanes.h"

#define MAX_NIBBLES 32

#define ONES(x) (((x) &1) + ((x) >> 1 & 1) + ((x) >> 2 & 1) + ((x) >> 3 & 1))
#define FOUR_OVERLAPS(a, b)                                                                        \
  ONES ((a) & (b)), ONES ((a) & ((b) + 1)), ONES ((a) & ((b) + 2)), ONES ((a) & ((b) + 3))
#define OVERLAPS(a)                                                                                \
  FOUR_OVERLAPS (a, 0), FOUR_OVERLAPS (a, 4), FOUR_OVERLAPS (a, 8), FOUR_OVERLAPS (a, 12)
#define TABLE(k)                                                                                   \
  {                                                                                                \
    OVERLAPS ((k) % 16), OVERLAPS ((k) / 16)                                                       \
  }
#define TABLES_4(k) TABLE (k), TABLE ((k) + 1), TABLE ((k) + 2), TABLE ((k) + 3)
#define TABLES_16(k) TABLES_4 (k), TABLES_4 ((k) + 4), TABLES_4 ((k) + 8), TABLES_4 ((k) + 12)
#define TABLES_64(k) TABLES_16 (k), TABLES_16 ((k) + 16), TABLES_16 ((k) + 32), TABLES_16 ((k) + 48)

/* Row 16 l + w has the bits that each nibble shares with w, and then those that it shares with l.
 */
static _Alignas(32) const guint8 overlaps[256][32] = { TABLES_64 (0), TABLES_64 (64),
                                                       TABLES_64 (128), TABLES_64 (192) };

typedef gint8 Bytes __attribute__ ((vector_size (32)));

typedef struct
{
  __m256i subjects[MAX_NIBBLES];
  __m256i limits;
  gsize n_nibbles;
  const TailorBitColumns *win_opponents;
  const TailorBitColumns *loss_opponents;
} Nibbles;

INLINE gboolean
nibbles_can_decide (const TailorProduct *wins, const TailorProduct *losses, const TailorBar *bar)
{
  return wins->subjects->n_bits == losses->subjects->n_bits
         && tailor_bar_suits_bytes (bar, wins->subjects->n_bits);
}

/* Turns four registers of four words in each half into one for each byte of a word, or back. */
INLINE void
transpose_bytes (__m256i *rows, guint n_steps)
{
  for (guint step = 0; step < n_steps; step++)
    {
      const __m256i a = rows[0], b = rows[1], c = rows[2], d = rows[3];

      rows[0] = _mm256_unpacklo_epi8 (a, c);
      rows[1] = _mm256_unpackhi_epi8 (a, c);
      rows[2] = _mm256_unpacklo_epi8 (b, d);
      rows[3] = _mm256_unpackhi_epi8 (b, d);
    }
}

#define WORDS_TO_BYTES 4
#define BYTES_TO_WORDS 2

INLINE void
nibbles_init (Nibbles *self,
              const TailorProduct *wins,
              const TailorProduct *losses,
              const TailorBar *bar)
{
  self->limits = _mm256_broadcastsi128_si256 (_mm_loadu_si128 ((const __m128i *) bar->limits));
  self->n_nibbles = (wins->subjects->n_bits + 3) / 4;
  self->win_opponents = wins->opponents;
  self->loss_opponents = losses->opponents;

  for (gsize c = 0; c < wins->subjects->n_chunks; c++)
    {
      const __m128i *low = (const __m128i *) lanes_at (wins->subjects, c, wins->first);
      const __m128i *high = (const __m128i *) lanes_at (losses->subjects, c, losses->first);
      __m256i rows[4];

      for (gsize k = 0; k < 4; k++)
        rows[k] = _mm256_loadu2_m128i (high + k, low + k);
      transpose_bytes (rows, WORDS_TO_BYTES);
      for (gsize k = 0; k < 4; k++)
        {
          self->subjects[8 * c + 2 * k] = (__m256i) ((Lanes) rows[k] & 0x0f0f0f0f);
          self->subjects[8 * c + 2 * k + 1] = (__m256i) ((Lanes) rows[k] >> 4 & 0x0f0f0f0f);
        }
    }
}

/* For each nibble, where in the overlaps the row for each of a chunk's opponents starts. */
typedef guint32 Offsets[MAX_NIBBLES][32];

INLINE void
nibbles_locate (const Nibbles *self, gsize chunk, gsize from, Offsets offsets)
{
  for (gsize c = 0; 8 * c < self->n_nibbles; c++)
    {
      const UnsignedLanes wins =
          (UnsignedLanes) *lanes_at (self->win_opponents, c, 32 * chunk + from);
      const UnsignedLanes losses =
          (UnsignedLanes) *lanes_at (self->loss_opponents, c, 32 * chunk + from);
      const UnsignedLanes rows[] = { (wins & 0x0f0f0f0f) | (losses << 4 & 0xf0f0f0f0),
                                     (wins >> 4 & 0x0f0f0f0f) | (losses & 0xf0f0f0f0) };

      for (guint n = 0; n < 8; n++)
        *(Lanes *) &offsets[8 * c + n][from] =
            (Lanes) ((n < 2 ? rows[n] << 5 : rows[n % 2] >> (n / 2 * 8 - 5)) & 0xff << 5);
    }
}

/* Returns bits for four opponents, from @first on: where a subject dominates them in the low half,
 * and where they dominate in the high one. */
INLINE __m256i
nibbles_decide_four (const Nibbles *self, Offsets offsets, gsize first)
{
  Bytes counts[4] = { { 0 } };
  __m256i bits = _mm256_setzero_si256 ();

#pragma GCC unroll 1
  for (gsize n = 0; n < self->n_nibbles; n++)
    for (gsize h = 0; h < 4; h++)
      counts[h] += (Bytes) _mm256_shuffle_epi8 (
          *(const __m256i *) ((const guint8 *) overlaps + offsets[n][first + h]),
          self->subjects[n]);

  for (gsize h = 0; h < 4; h++)
    {
      const __m256i own = (__m256i) counts[h], against = _mm256_permute2x128_si256 (own, own, 1);
      const __m256i lead = _mm256_min_epu8 (_mm256_subs_epu8 (own, against), _mm256_set1_epi8 (15));

      bits |= _mm256_cmpgt_epi8 (_mm256_shuffle_epi8 (self->limits, lead), against)
              & _mm256_set1_epi8 ((char) (1 << h));
    }

  return bits;
}

/* Sets the block's words @up and @down for the @chosen opponents of chunk @c. */
INLINE void
nibbles_decide (const Nibbles *self, gsize c, guint32 chosen, Lanes up[2], Lanes down[2])
{
  __m256i rows[4];
  Offsets offsets;

  for (gsize from = 0; from < 32; from += 8)
    if ((chosen >> from & 0xff) != 0)
      nibbles_locate (self, c, from, offsets);
  for (gsize k = 0; k < 4; k++)
    {
      rows[k] = _mm256_setzero_si256 ();
      if ((chosen >> 8 * k & 0x0f) != 0)
        rows[k] = nibbles_decide_four (self, offsets, 8 * k);
      if ((chosen >> 8 * k & 0xf0) != 0)
        rows[k] |= _mm256_slli_epi32 (nibbles_decide_four (self, offsets, 8 * k + 4), 4);
    }
  transpose_bytes (rows, BYTES_TO_WORDS);
  for (gsize k = 0; k < 2; k++)
    {
      up[k] =
          (Lanes) _mm256_permute2x128_si256 (rows[2 * k], rows[2 * k + 1], 0x20) & (gint32) chosen;
      down[k] =
          (Lanes) _mm256_permute2x128_si256 (rows[2 * k], rows[2 * k + 1], 0x31) & (gint32) chosen;
    }
}

/* The kernel `duel`. With no @ledger, it only finds the nets. */
static inline guint32
duel_by_nibbles (const TailorProduct *wins,
                 const TailorProduct *losses,
                 const TailorBar *bar,
                 const guint32 *which,
                 TailorLedger *ledger,
                 gsize first,
                 gint32 *nets)
{
  const gsize n_opponents = losses->opponents->n_members;
  Tally tallies[2] = { { { 0 } } };
  Nibbles nibbles;

  nibbles_init (&nibbles, wins, losses, bar);
  for (gsize c = 0; c < tailor_count_chunks (n_opponents); c++)
    {
      const guint32 chosen = get_chosen (which, c, n_opponents);
      Lanes up[2], down[2];

      nibbles_decide (&nibbles, c, chosen, up, down);
      for (gsize k = 0; k < 2; k++)
        if (ledger != NULL)
          enter (ledger, c, first + k * N_LANES, chosen, up[k], down[k], &tallies[k]);
        else
          tallies[k].net += lanes_count (up[k]) - lanes_count (down[k]);
    }
  *(Lanes *) nets = tallies[0].net;
  *(Lanes *) (nets + N_LANES) = tallies[1].net;

  return lanes_signs (tallies[0].changes != 0) | lanes_signs (tallies[1].changes != 0) << N_LANES;
}
