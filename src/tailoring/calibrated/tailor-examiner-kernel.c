#include "tailoring/calibrated/tailor-examiner-kernel.h"

#include "core/tailor-bits.h"
#include "irt/calibration/tailor-grid-vector.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

#define WORD_VECTORS (64 / TAILOR_LANES)
/* Logits are cut off here, where the fourth power of the odds still fits a float. */
#define FAR 20.0f

static inline TailorFloats
load (const float *values, gsize vector)
{
  return ((const TailorFloats *) values)[vector];
}

static inline TailorFloats
magnitude (TailorFloats x)
{
  return (TailorFloats) ((TailorInts) x & G_MAXINT32);
}

static inline TailorInts
blend (TailorInts mask, TailorInts yes, TailorInts no)
{
  return (yes & mask) | (no & ~mask);
}

/* exp (@x), with @x kept within FAR of 0. */
static inline TailorFloats
bounded_exp (TailorFloats x)
{
  const TailorInts far = (TailorInts) ((TailorFloats){ 0 } + FAR) | ((TailorInts) x & G_MININT32);

  return tailor_floats_exp ((TailorFloats) blend (magnitude (x) < FAR, (TailorInts) x, far));
}

static inline TailorInts
lane_numbers (void)
{
  TailorInts numbers;

  for (int lane = 0; lane < TAILOR_LANES; lane++)
    numbers[lane] = lane;

  return numbers;
}

/* A bit for each lane in which @x is less than @y. */
static inline guint64
bits_less (TailorFloats x, TailorFloats y)
{
#if defined(__AVX512F__)
  return _mm512_cmp_ps_mask (x, y, _CMP_LT_OQ);
#elif defined(__AVX2__)
  return _mm256_movemask_ps ((__m256) (x < y));
#else
  const TailorInts bits = (x < y) & (TailorInts){ 1, 2, 4, 8 };

  return bits[0] | bits[1] | bits[2] | bits[3];
#endif
}

/* Fisher's information, P'² / PQ, written in the odds so that it takes one division. */
static inline TailorFloats
inform (const TailorItemWord *items, gsize v, float theta)
{
  const TailorFloats a = load (items->a, v), c = load (items->c, v), d = load (items->d, v);
  const TailorFloats odds = bounded_exp (a * (load (items->b, v) - theta));
  const TailorFloats rise = a * (d - c) * odds;

  return rise * rise / ((1 + odds) * (1 + odds) * (d + c * odds) * ((1 - d) + (1 - c) * odds));
}

static inline TailorFloats
nearness (const TailorItemWord *items, gsize v, float theta)
{
  return 1 / (1e-6f + magnitude (load (items->b, v) - theta));
}

typedef TailorFloats Judge (const TailorItemWord *items, gsize v, float theta);

/* Merits are positive floats, whose bits are in the same order as integers. */
static inline gssize
choose (const TailorItemWord *items, gsize n_items, const guint64 *open, float theta, Judge *judge)
{
  const TailorInts lanes = lane_numbers ();
  TailorInts best = (TailorInts){ 0 } - 1, places = { 0 };
  gint32 top = -1, place = G_MAXINT32;

  for (gsize first = 0; first < n_items; first += TAILOR_LANES)
    {
      const TailorItemWord *word = &items[first / 64];
      const gsize v = first % 64 / TAILOR_LANES;
      const gint32 bits = (open[first / 64] >> first % 64) & 0xffff;
      const TailorFloats merit = judge (word, v, theta);
      const TailorInts better = ((TailorInts) merit > best) & ((bits & (1 << lanes)) != 0);

      best = blend (better, (TailorInts) merit, best);
      places = blend (better, lanes + (gint32) first, places);
    }

#pragma GCC unroll 1
  for (int lane = 0; lane < TAILOR_LANES; lane++)
    top = MAX (top, best[lane]);
  places |= (best != top) & G_MAXINT32;
#pragma GCC unroll 1
  for (int lane = 0; lane < TAILOR_LANES; lane++)
    place = MIN (place, places[lane]);

  return top >= 0 ? place : -1;
}

gssize
TAILOR_KERNEL (tailor_choose_informative) (const TailorItemWord *items,
                                           gsize n_items,
                                           const guint64 *open,
                                           float theta)
{
  return choose (items, n_items, open, theta, inform);
}

gssize
TAILOR_KERNEL (tailor_choose_nearest) (const TailorItemWord *items,
                                       gsize n_items,
                                       const guint64 *open,
                                       float theta)
{
  return choose (items, n_items, open, theta, nearness);
}

void
TAILOR_KERNEL (tailor_trace_item) (float slope, float intercept, float c, float d, float *rows)
{
  for (int v = 0; v < TAILOR_ROW_VECTORS; v++)
    {
      const TailorFloats odds = bounded_exp (-slope * tailor_floats_points (v) - intercept);
      const TailorFloats share = (d - c) / (1 + odds);

      ((TailorFloats *) rows)[v] = (1 - d) + share * odds;
      ((TailorFloats *) rows)[TAILOR_ROW_VECTORS + v] = c + share;
    }
}

/* The floor under each weight keeps denormals out. */
void
TAILOR_KERNEL (tailor_update_posterior) (const float *prior,
                                         const float *chances,
                                         float *posterior,
                                         float *mean,
                                         float *sd)
{
  TailorFloats weights[TAILOR_ROW_VECTORS];
  float scale;

  for (int v = 0; v < TAILOR_ROW_VECTORS; v++)
    weights[v] = load (prior, v) * load (chances, v);
  scale = 1e10f / tailor_floats_moments (weights, mean, sd);
  for (int v = 0; v < TAILOR_ROW_VECTORS; v++)
    ((TailorFloats *) posterior)[v] = weights[v] * scale + 1e-25f;
}

gsize
TAILOR_KERNEL (tailor_imply_answers) (const TailorLimitWord *limits,
                                      gsize n_items,
                                      float theta,
                                      float sd,
                                      guint64 *right,
                                      guint64 *wrong)
{
  gsize count = 0;

  for (gsize w = 0; w < tailor_bits_words (n_items); w++, limits++)
    {
      const guint64 open =
          ~(right[w] | wrong[w]) & G_MAXUINT64 >> (64 - MIN (64, n_items - 64 * w));
      guint64 above = 0, below = 0;

      for (int v = 0; v < WORD_VECTORS; v++)
        {
          const TailorFloats lead = load (limits->sign, v) * (theta - load (limits->b, v));
          const TailorFloats square = lead * magnitude (lead);
          const TailorFloats spread = load (limits->blur, v) + sd * sd;

          above |= bits_less (load (limits->right, v) * spread, square) << v * TAILOR_LANES;
          below |= bits_less (square, load (limits->wrong, v) * spread) << v * TAILOR_LANES;
        }
      right[w] |= above & open;
      wrong[w] |= below & open;
      count += tailor_bits_count_word (right[w] | wrong[w]);
    }

  return count;
}
