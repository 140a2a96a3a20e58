#include "tailoring/calibrated/tailor-ranks-kernel.h"

#include "irt/tailor-floats.h"

#ifdef __AVX2__
#define WIDTH 32
#define EACH_FOUR(F) TAILOR_8_LANES (F, 0, 0)
#else
#define WIDTH 16
#define EACH_FOUR(F) TAILOR_4_LANES (F, 0, 0)
#endif

typedef guint8 Bytes __attribute__ ((vector_size (WIDTH), may_alias));
typedef guint32 Fours __attribute__ ((vector_size (WIDTH)));
typedef guint64 Eights __attribute__ ((vector_size (WIDTH)));

static inline Bytes
min_bytes (Bytes x, Bytes y)
{
#if defined(__AVX2__)
  return (Bytes) _mm256_min_epu8 ((__m256i) x, (__m256i) y);
#elif defined(__SSE2__)
  return (Bytes) _mm_min_epu8 ((__m128i) x, (__m128i) y);
#else
  const Bytes is_less = (Bytes) (x < y);

  return (x & is_less) | (y & ~is_less);
#endif
}

/* A bit for each byte that is all ones. The others are 0. */
static inline guint64
to_bits (Bytes mask)
{
#if defined(__AVX2__)
  return (guint32) _mm256_movemask_epi8 ((__m256i) mask);
#elif defined(__SSE2__)
  return _mm_movemask_epi8 ((__m128i) mask);
#else
  guint64 bits = 0;

  for (int k = 0; k < WIDTH; k++)
    bits |= (mask[k] & 1) << k;

  return bits;
#endif
}

/* For each four bytes of a vector, the byte of a guint32 that has their bits. Every 16 bytes take
 * from their own copy of it, which the processor does in one step. */
#define SOURCE(four)                                                                               \
  ((four) / 4 * 16 + (G_BYTE_ORDER == G_LITTLE_ENDIAN ? (four) / 2 : 3 - (four) / 2))
#define FOUR_SOURCES(four, unused) SOURCE (four), SOURCE (four), SOURCE (four), SOURCE (four)
#define FOUR_BITS(four, unused)                                                                    \
  1 << (four) % 2 * 4, 2 << (four) % 2 * 4, 4 << (four) % 2 * 4, 8 << (four) % 2 * 4

/* All ones in the bytes whose bit is not set in @open. */
static inline Bytes
find_closed (guint32 open)
{
  const Bytes copies = (Bytes) ((Fours){ 0 } + open);
  const Bytes spread = __builtin_shufflevector (copies, copies, EACH_FOUR (FOUR_SOURCES));

  return (Bytes) ((spread & (Bytes){ EACH_FOUR (FOUR_BITS) }) == 0);
}

/* The two rows are folded side by side, each into one group of eight bytes and then into one byte.
 */
static inline TailorLeaders
find_least (Bytes lower, Bytes upper)
{
  const Eights x = (Eights) lower, y = (Eights) upper;
#if WIDTH == 32
  const Eights both = (Eights) min_bytes ((Bytes) __builtin_shufflevector (x, y, 0, 4, 2, 6),
                                          (Bytes) __builtin_shufflevector (x, y, 1, 5, 3, 7));
  Eights least =
      (Eights) min_bytes ((Bytes) both, (Bytes) __builtin_shufflevector (both, both, 2, 3, 0, 1));
#else
  Eights least = (Eights) min_bytes ((Bytes) __builtin_shufflevector (x, y, 0, 2),
                                     (Bytes) __builtin_shufflevector (x, y, 1, 3));
#endif

#pragma GCC unroll 3
  for (int bits = 32; bits >= 8; bits /= 2)
    least = (Eights) min_bytes ((Bytes) least, (Bytes) (least >> bits));

  return (TailorLeaders){ least[0] & 0xff, least[1] & 0xff };
}

TailorLeaders
TAILOR_KERNEL (tailor_find_leaders) (const guint8 *lower,
                                     const guint8 *upper,
                                     const TailorOpenItems *open)
{
  Bytes least_lower = ~(Bytes){ 0 }, least_upper = least_lower;

  for (gsize w = 0; w < open->n_words; w++)
    {
      const gsize first = 64 * tailor_open_items_get_place (open, w);

#pragma GCC unroll 4
      for (gsize k = 0; k < 64; k += WIDTH)
        {
          const Bytes closed = find_closed (open->words[w] >> k);

          least_lower = min_bytes (least_lower, *(const Bytes *) (lower + first + k) | closed);
          least_upper = min_bytes (least_upper, *(const Bytes *) (upper + first + k) | closed);
        }
    }

  return find_least (least_lower, least_upper);
}

void
TAILOR_KERNEL (tailor_keep_ranked) (const guint8 *ranks,
                                    guint last,
                                    const TailorOpenItems *open,
                                    guint64 *kept)
{
  for (gsize w = 0; w < open->n_words; w++)
    {
      const guint8 *word = ranks + 64 * tailor_open_items_get_place (open, w);
      guint64 bits = 0;

      for (gsize k = 0; k < 64; k += WIDTH)
        bits |= to_bits ((Bytes) (*(const Bytes *) (word + k) <= (guint8) last)) << k;
      kept[w] = open->words[w] & bits;
    }
}
