#include "tailoring/calibrated/tailor-examiner-kernel.h"

#include "data/tailor-answers.h"
#include "irt/tailor-quadrature-vector.h"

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

/* exp (@x), with @x kept within FAR of 0. */
static inline TailorFloats
bounded_exp (TailorFloats x)
{
  return tailor_floats_exp (tailor_floats_clamp (x, -FAR, FAR));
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
#elif defined(__SSE2__)
  return _mm_movemask_ps ((__m128) (x < y));
#else
  const TailorInts bits = (x < y) & (TailorInts){ 1, 2, 4, 8 };

  return bits[0] | bits[1] | bits[2] | bits[3];
#endif
}

/* Fills @merits with those of the first @n vectors of @items. They are positive floats, whose bits
 * are in the same order as integers. */
typedef void Judge (const TailorItemWord *items, gsize n, float theta, TailorFloats *merits);

/* Fisher's information, P'² / PQ, written in the odds so that it takes one division. Short loops in
 * turn run faster than one long one, whose steps would wait for each other. */
static inline void
judge_information (const TailorItemWord *items, gsize n, float theta, TailorFloats *merits)
{
  for (gsize v = 0; v < n; v++)
    {
      const TailorItemWord *word = &items[v / WORD_VECTORS];

      merits[v] = bounded_exp (load (word->a, v % WORD_VECTORS)
                               * (load (word->b, v % WORD_VECTORS) - theta));
    }

  for (gsize v = 0; v < n; v++)
    {
      const TailorItemWord *word = &items[v / WORD_VECTORS];
      const TailorFloats c = load (word->c, v % WORD_VECTORS), d = load (word->d, v % WORD_VECTORS);
      const TailorFloats odds = merits[v];
      const TailorFloats rise = load (word->a, v % WORD_VECTORS) * (d - c) * odds;

      merits[v] =
          rise * rise / (((1 + odds) * (1 + odds)) * ((d + c * odds) * ((1 - d) + (1 - c) * odds)));
    }
}

static inline void
judge_nearness (const TailorItemWord *items, gsize n, float theta, TailorFloats *merits)
{
  for (gsize v = 0; v < n; v++)
    merits[v] =
        1 / (1e-6f + magnitude (load (items[v / WORD_VECTORS].b, v % WORD_VECTORS) - theta));
}

typedef gint32 Rank __attribute__ ((may_alias));

/* An item that is not open gets the rank -1. */
static inline gssize
choose (const TailorItemWord *items, gsize n_items, const guint64 *open, float theta, Judge *judge)
{
  const gsize n = (n_items + TAILOR_LANES - 1) / TAILOR_LANES;
  const guint32 end = n * TAILOR_LANES;
  const TailorInts lanes = lane_numbers ();
  TailorFloats merits[TAILOR_MAX_ITEMS / TAILOR_LANES + 1];
  const Rank *ranks = (const Rank *) merits;
  gint32 top = -1;
  guint32 place = G_MAXUINT32;

  judge (items, n, theta, merits);
  for (gsize v = 0; v < n; v++)
    {
      const gint32 bits = (open[v / WORD_VECTORS] >> v % WORD_VECTORS * TAILOR_LANES) & 0xffff;

      ((TailorInts *) merits)[v] |= (bits & (1 << lanes)) == 0;
    }

  for (guint32 j = 0; j < end; j++)
    top = MAX (top, ranks[j]);
  for (guint32 j = 0; j < end; j++)
    {
      const guint32 candidate = j | -(guint32) (ranks[j] != top);

      place = MIN (place, candidate);
    }

  return top >= 0 ? (gssize) place : -1;
}

gssize
TAILOR_KERNEL (tailor_choose_informative) (const TailorItemWord *items,
                                           gsize n_items,
                                           const guint64 *open,
                                           float theta)
{
  return choose (items, n_items, open, theta, judge_information);
}

gssize
TAILOR_KERNEL (tailor_choose_nearest) (const TailorItemWord *items,
                                       gsize n_items,
                                       const guint64 *open,
                                       float theta)
{
  return choose (items, n_items, open, theta, judge_nearness);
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
