/* For kernels: vectors of floats and of integers, as wide as the instruction set's registers. Rows
 * of them are aligned to 64 bytes. */

#pragma once

#include <string.h>

#include "core/tailor-kernel.h"

#ifdef __SSE2__
#include <immintrin.h>
#endif

#define TAILOR_LANES (TAILOR_VECTOR_BYTES / 4)

typedef float TailorFloats __attribute__ ((vector_size (TAILOR_VECTOR_BYTES), may_alias));
typedef guint32 TailorWords __attribute__ ((vector_size (TAILOR_VECTOR_BYTES), may_alias));
typedef gint32 TailorInts __attribute__ ((vector_size (TAILOR_VECTOR_BYTES), may_alias));
typedef float TailorQuad __attribute__ ((vector_size (16), may_alias));

/* The list F (0, x), F (1, x), … with an entry for each lane. */
#define TAILOR_4_LANES(F, x, n) F (n, x), F ((n) + 1, x), F ((n) + 2, x), F ((n) + 3, x)
#define TAILOR_8_LANES(F, x, n) TAILOR_4_LANES (F, x, n), TAILOR_4_LANES (F, x, (n) + 4)
#if TAILOR_LANES == 16
#define TAILOR_EACH_LANE(F, x) TAILOR_8_LANES (F, x, 0), TAILOR_8_LANES (F, x, 8)
#elif TAILOR_LANES == 8
#define TAILOR_EACH_LANE(F, x) TAILOR_8_LANES (F, x, 0)
#else
#define TAILOR_EACH_LANE(F, x) TAILOR_4_LANES (F, x, 0)
#endif

/* Exchanges each lane with its partner at @distance, a power of two. */
#define TAILOR_PARTNER(lane, distance) (((lane) ^ (distance)) % TAILOR_LANES)
#define TAILOR_SWAP_LANES(vector, distance)                                                        \
  __builtin_shufflevector (vector, vector, TAILOR_EACH_LANE (TAILOR_PARTNER, distance))

/* 0, 1, 2, … */
static inline TailorInts
tailor_ints_lane_numbers (void)
{
  return (TailorInts){ TAILOR_EACH_LANE (TAILOR_PARTNER, 0) };
}

/* All ones in the lanes whose bit is set in @bits, and 0 in the others. */
static inline TailorInts
tailor_ints_from_bits (guint64 bits)
{
  return ((gint32) (bits & 0xffff) & (1 << tailor_ints_lane_numbers ())) != 0;
}

static inline TailorInts
tailor_ints_min (TailorInts x, TailorInts y)
{
#if defined(__AVX512F__)
  return (TailorInts) _mm512_min_epi32 ((__m512i) x, (__m512i) y);
#elif defined(__AVX2__)
  return (TailorInts) _mm256_min_epi32 ((__m256i) x, (__m256i) y);
#else
  const TailorInts less = x < y;

  return (x & less) | (y & ~less);
#endif
}

/* The least of the lanes, in every lane. */
static inline TailorInts
tailor_ints_least (TailorInts x)
{
  if (TAILOR_LANES > 8)
    x = tailor_ints_min (x, TAILOR_SWAP_LANES (x, 8));
  if (TAILOR_LANES > 4)
    x = tailor_ints_min (x, TAILOR_SWAP_LANES (x, 4));
  x = tailor_ints_min (x, TAILOR_SWAP_LANES (x, 2));

  return tailor_ints_min (x, TAILOR_SWAP_LANES (x, 1));
}

/* Vector number @vector of an aligned @row. */
static inline TailorFloats
tailor_floats_load (const float *row, gsize vector)
{
  return ((const TailorFloats *) row)[vector];
}

static inline TailorFloats
tailor_floats_load_unaligned (const float *values)
{
  TailorFloats vector;

  memcpy (&vector, values, sizeof vector);

  return vector;
}

static inline TailorFloats
tailor_floats_abs (TailorFloats x)
{
  return (TailorFloats) ((TailorInts) x & G_MAXINT32);
}

/* @yes in the lanes where @mask is all ones, and @no where it is 0. */
static inline TailorFloats
tailor_floats_choose (TailorInts mask, TailorFloats yes, TailorFloats no)
{
  return (TailorFloats) (((TailorInts) yes & mask) | ((TailorInts) no & ~mask));
}

static inline TailorFloats
tailor_floats_sqrt (TailorFloats x)
{
#if defined(__AVX512F__)
  return _mm512_sqrt_ps (x);
#elif defined(__AVX2__)
  return _mm256_sqrt_ps (x);
#elif defined(__SSE2__)
  return _mm_sqrt_ps (x);
#else
  for (int lane = 0; lane < TAILOR_LANES; lane++)
    x[lane] = __builtin_sqrtf (x[lane]);

  return x;
#endif
}

/* A bit for each lane in which @x is less than @y. */
static inline guint64
tailor_floats_less (TailorFloats x, TailorFloats y)
{
#if defined(__AVX512F__)
  return _mm512_cmp_ps_mask (x, y, _CMP_LT_OQ);
#elif defined(__AVX2__)
  return _mm256_movemask_ps ((__m256) (x < y));
#elif defined(__SSE2__)
  return _mm_movemask_ps ((__m128) (x < y));
#else
  const TailorInts bits = (x < y) & (TailorInts){ 1, 2, 4, 8 };

  return bits[0] | bits[1] | bits[2] | bits[3];
#endif
}

/* The sum of the vector's groups of four lanes. */
static inline TailorQuad
tailor_floats_sum_quads (TailorFloats x)
{
  if (TAILOR_LANES > 8)
    x += TAILOR_SWAP_LANES (x, 8);
  if (TAILOR_LANES > 4)
    x += TAILOR_SWAP_LANES (x, 4);

  return __builtin_shufflevector (x, x, 0, 1, 2, 3);
}

static inline float
tailor_floats_sum (TailorFloats x)
{
  const TailorQuad quad = tailor_floats_sum_quads (x);

  return (quad[0] + quad[2]) + (quad[1] + quad[3]);
}

/* The greatest value in @n_vectors of negative @values. Their bits, read as integers, run in the
 * opposite order, and a minimum of integers vectorises where a maximum of floats may not. */
static inline float
tailor_floats_peak (const TailorFloats *values, int n_vectors)
{
  TailorInts least = (TailorInts) values[0];

  for (int v = 1; v < n_vectors; v++)
    least = tailor_ints_min (least, (TailorInts) values[v]);

  return ((TailorFloats) tailor_ints_least (least))[0];
}

static inline TailorFloats
tailor_floats_clamp (TailorFloats x, float low, float high)
{
#if defined(__AVX512F__)
  return _mm512_min_ps (_mm512_max_ps (x, _mm512_set1_ps (low)), _mm512_set1_ps (high));
#elif defined(__AVX2__)
  return _mm256_min_ps (_mm256_max_ps (x, _mm256_set1_ps (low)), _mm256_set1_ps (high));
#elif defined(__SSE2__)
  return _mm_min_ps (_mm_max_ps (x, _mm_set1_ps (low)), _mm_set1_ps (high));
#else
  const TailorInts below = x < low;
  const TailorInts above = x > high;
  const TailorFloats zero = { 0 };

  return (TailorFloats) (((TailorInts) x & ~(below | above)) | ((TailorInts) (zero + low) & below)
                         | ((TailorInts) (zero + high) & above));
#endif
}

/* exp (@x) for @x within 80 of 0, to a few parts in ten million. */
static inline TailorFloats
tailor_floats_exp (TailorFloats x)
{
  const TailorFloats rounded = x * (float) (1 / G_LN2) + 0x1.8p23f;
  const TailorFloats r = x - (rounded - 0x1.8p23f) * (float) G_LN2;
  const TailorFloats square = r * r;
  const TailorFloats series =
      (1 + r)
      + square
            * ((0.5f + r * (1.f / 6))
               + square * ((1.f / 24 + r * (1.f / 120)) + square * (1.f / 720)));

  return (TailorFloats) ((TailorWords) series + ((TailorWords) rounded << 23));
}
