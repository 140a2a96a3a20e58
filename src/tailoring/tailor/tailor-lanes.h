/* A register of 32-bit lanes, and the few operations on it that C's vector extension lacks. */

#pragma once

#include "core/tailor-kernel.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

typedef gint32 Lanes __attribute__ ((vector_size (TAILOR_VECTOR_BYTES), may_alias, aligned (4)));
typedef guint32 UnsignedLanes __attribute__ ((vector_size (TAILOR_VECTOR_BYTES)));
typedef float FloatLanes __attribute__ ((vector_size (TAILOR_VECTOR_BYTES)));

#define N_LANES (TAILOR_VECTOR_BYTES / 4)
#define INLINE static inline __attribute__ ((always_inline))

/* Ones are counted in two steps. Up to PARTIALS_AT_ONCE results of lanes_count_partly() can be
 * added before lanes_count_finish() turns them into a count for each lane. */
#define PARTIALS_AT_ONCE (N_LANES == 16 ? 1 << 20 : 15)
#define COUNT_COST (N_LANES == 16 ? 3 : N_LANES == 8 ? 8 : 13)

INLINE Lanes
lanes_count_partly (Lanes bits)
{
#if defined(__AVX512F__)
  return (Lanes) _mm512_popcnt_epi32 ((__m512i) bits);
#elif defined(__AVX2__)
  const __m256i table =
      _mm256_broadcastsi128_si256 (_mm_setr_epi8 (0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));

  return (Lanes) _mm256_shuffle_epi8 (table, (__m256i) (bits & 0x0f0f0f0f))
         + (Lanes) _mm256_shuffle_epi8 (table, (__m256i) ((bits >> 4) & 0x0f0f0f0f));
#else
  UnsignedLanes sums = (UnsignedLanes) bits;

  sums -= (sums >> 1) & 0x55555555;
  sums = (sums & 0x33333333) + ((sums >> 2) & 0x33333333);

  return (Lanes) ((sums + (sums >> 4)) & 0x0f0f0f0f);
#endif
}

INLINE Lanes
lanes_count_finish (Lanes partial)
{
#if defined(__AVX512F__)
  return partial;
#elif defined(__AVX2__)
  return (Lanes) _mm256_madd_epi16 (_mm256_maddubs_epi16 ((__m256i) partial, _mm256_set1_epi8 (1)),
                                    _mm256_set1_epi16 (1));
#else
  const Lanes halves = (partial + (partial >> 8)) & 0x00ff00ff;

  return (halves + (halves >> 16)) & 0xffff;
#endif
}

INLINE Lanes
lanes_count (Lanes bits)
{
  return lanes_count_finish (lanes_count_partly (bits));
}

/* The sign bit of each lane. */
INLINE guint32
lanes_signs (Lanes lanes)
{
#if defined(__AVX512F__)
  return _mm512_movepi32_mask ((__m512i) lanes);
#elif defined(__AVX2__)
  return _mm256_movemask_ps ((__m256) lanes);
#elif defined(__SSE2__)
  return _mm_movemask_ps ((__m128) lanes);
#else
  return (lanes[0] < 0) | (lanes[1] < 0) << 1 | (lanes[2] < 0) << 2 | (lanes[3] < 0) << 3;
#endif
}

/* The number of lanes whose sign bit is set. */
INLINE guint
lanes_count_signs (Lanes lanes)
{
#ifdef __POPCNT__
  return __builtin_popcount (lanes_signs (lanes));
#else
  return (G_GUINT64_CONSTANT (0x4332322132212110) >> 4 * lanes_signs (lanes)) & 0xf;
#endif
}

INLINE Lanes
lanes_shift_left (Lanes lanes, guint places)
{
  return (Lanes) ((UnsignedLanes) lanes << places);
}

/* The lanewise @value where @a ≥ @b, else 0, added to @sum. */
INLINE Lanes
lanes_add_where_at_least (Lanes sum, FloatLanes a, FloatLanes b, Lanes value)
{
#ifdef __AVX512F__
  return (Lanes) _mm512_mask_add_epi32 ((__m512i) sum, _mm512_cmp_ps_mask (a, b, _CMP_GE_OQ),
                                        (__m512i) sum, (__m512i) value);
#else
  return (Lanes) ((UnsignedLanes) sum + (UnsignedLanes) ((a >= b) & value));
#endif
}

#ifdef __AVX512F__
/* The same where @a ≥ @table[@index], for a table of up to 128 bytes of which @size matter. */
INLINE Lanes
lanes_add_where_reaching (Lanes sum,
                          Lanes a,
                          const guint8 *table,
                          gsize size,
                          Lanes index,
                          Lanes value)
{
  const __mmask64 low_bytes = 0x1111111111111111;
  const __m512i first = _mm512_loadu_si512 (table), second = _mm512_loadu_si512 (table + 64);
  const __m512i entries =
      size <= 64 ? _mm512_maskz_permutexvar_epi8 (low_bytes, (__m512i) index, first)
                 : _mm512_maskz_permutex2var_epi8 (low_bytes, first, (__m512i) index, second);

  return (Lanes) _mm512_mask_add_epi32 ((__m512i) sum,
                                        _mm512_cmpge_epi32_mask ((__m512i) a, entries),
                                        (__m512i) sum, (__m512i) value);
}
#endif

INLINE Lanes
lanes_min (Lanes a, Lanes b)
{
  Lanes least;

  for (guint lane = 0; lane < N_LANES; lane++)
    least[lane] = MIN (a[lane], b[lane]);

  return least;
}

/* Of @least and @value, which is not negative, in the lanes where @bits has @bit; else @least. */
INLINE Lanes
lanes_min_where_set (Lanes least, Lanes value, Lanes bits, guint32 bit)
{
#ifdef __AVX512F__
  return (Lanes) _mm512_mask_min_epi32 (
      (__m512i) least, _mm512_test_epi32_mask ((__m512i) bits, _mm512_set1_epi32 ((gint32) bit)),
      (__m512i) least, (__m512i) value);
#else
  return lanes_min (least, value | (((bits & (gint32) bit) == 0) & G_MAXINT32));
#endif
}

INLINE Lanes
lanes_abs (Lanes lanes)
{
  for (guint lane = 0; lane < N_LANES; lane++)
    lanes[lane] = abs (lanes[lane]);

  return lanes;
}
