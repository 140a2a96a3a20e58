#include "tailoring/calibrated/tailor-calibrated-kernel.h"

#include "data/tailor-answers.h"
#include "irt/tailor-item-vector.h"
#include "irt/tailor-posterior-vector.h"

#define WORD_VECTORS (64 / TAILOR_LANES)

/* Fills @merits with those of the first @n vectors of @items. They are positive floats, whose bits
 * are in the same order as integers. */
typedef void Judge (const TailorItemWord *items, gsize n, float theta, TailorFloats *merits);

/* Two short loops in turn run faster than one long one, whose steps would wait for each other. */
static inline void
judge_information (const TailorItemWord *items, gsize n, float theta, TailorFloats *merits)
{
  for (gsize v = 0; v < n; v++)
    {
      const TailorItemWord *word = &items[v / WORD_VECTORS];

      merits[v] =
          tailor_floats_odds_against (tailor_floats_load (word->a, v % WORD_VECTORS)
                                      * (theta - tailor_floats_load (word->b, v % WORD_VECTORS)));
    }

  for (gsize v = 0; v < n; v++)
    {
      const TailorItemWord *word = &items[v / WORD_VECTORS];
      const gsize k = v % WORD_VECTORS;

      merits[v] = tailor_floats_information (merits[v], tailor_floats_load (word->a, k),
                                             tailor_floats_load (word->c, k),
                                             tailor_floats_load (word->d, k));
    }
}

static inline void
judge_nearness (const TailorItemWord *items, gsize n, float theta, TailorFloats *merits)
{
  for (gsize v = 0; v < n; v++)
    merits[v] = 1
                / (1e-6f
                   + tailor_floats_abs (
                       tailor_floats_load (items[v / WORD_VECTORS].b, v % WORD_VECTORS) - theta));
}

typedef gint32 Rank __attribute__ ((may_alias));

static inline gsize
count_vectors (gsize n_items)
{
  return (n_items + TAILOR_LANES - 1) / TAILOR_LANES;
}

/* An item that is not open gets the rank -1. */
static inline gssize
find_greatest (TailorFloats *merits, gsize n, const guint64 *open)
{
  const guint32 end = n * TAILOR_LANES;
  const Rank *ranks = (const Rank *) merits;
  gint32 top = -1;
  guint32 place = G_MAXUINT32;

  for (gsize v = 0; v < n; v++)
    ((TailorInts *) merits)[v] |=
        ~tailor_ints_from_bits (open[v / WORD_VECTORS] >> v % WORD_VECTORS * TAILOR_LANES);

  for (guint32 j = 0; j < end; j++)
    top = MAX (top, ranks[j]);
  for (guint32 j = 0; j < end; j++)
    {
      const guint32 candidate = j | -(guint32) (ranks[j] != top);

      place = MIN (place, candidate);
    }

  return top >= 0 ? (gssize) place : -1;
}

static inline gssize
choose (const TailorItemWord *items, gsize n_items, const guint64 *open, float theta, Judge *judge)
{
  TailorFloats merits[TAILOR_MAX_ITEMS / TAILOR_LANES + 1];

  judge (items, count_vectors (n_items), theta, merits);

  return find_greatest (merits, count_vectors (n_items), open);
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

gssize
TAILOR_KERNEL (tailor_choose_greatest) (float *gains, gsize n_items, const guint64 *open)
{
  return find_greatest ((TailorFloats *) gains, count_vectors (n_items), open);
}

void
TAILOR_KERNEL (tailor_find_informations) (const TailorItemWord *items,
                                          gsize n_items,
                                          float theta,
                                          float *gains)
{
  judge_information (items, count_vectors (n_items), theta, (TailorFloats *) gains);
}

/* By Lagrange's cubic through the four nearest points. */
void
TAILOR_KERNEL (tailor_interpolate_informations) (const float *logs,
                                                 gsize n_items,
                                                 float z,
                                                 float *gains)
{
  const gsize row = 64 * tailor_bits_words (n_items);
  const float place = (z + TAILOR_QUADRATURE_LIMIT) / TAILOR_QUADRATURE_STEP;
  const int second = CLAMP ((int) place, 1, TAILOR_QUADRATURE_POINTS - 3);
  const float t = CLAMP (place - second, -1, 2);
  const float weights[] = { -t * (t - 1) * (t - 2) / 6, (t + 1) * (t - 1) * (t - 2) / 2,
                            -(t + 1) * t * (t - 2) / 2, (t + 1) * t * (t - 1) / 6 };

  for (gsize v = 0; v < count_vectors (n_items); v++)
    {
      TailorFloats sum = { 0 };

      for (int k = 0; k < 4; k++)
        sum += weights[k] * tailor_floats_load (logs + (second - 1 + k) * row, v);
      ((TailorFloats *) gains)[v] = tailor_floats_exp (sum);
    }
}

void
TAILOR_KERNEL (tailor_trace_item) (float slope, float intercept, float c, float d, float *rows)
{
  for (int v = 0; v < TAILOR_ROW_VECTORS; v++)
    {
      const TailorFloats logit = slope * tailor_floats_load (tailor_standard_points, v) + intercept;
      const TailorFloatsLogistic curve = tailor_floats_logistic (logit, c, d);

      ((TailorFloats *) rows)[v] = curve.wrong;
      ((TailorFloats *) rows)[TAILOR_ROW_VECTORS + v] = curve.right;
    }
}

/* The weights are scaled up and given a floor, so that their product with the least chance is not
 * denormal. */
void
TAILOR_KERNEL (tailor_update_posterior) (const float *prior,
                                         const float *chances,
                                         float *posterior,
                                         float *mean,
                                         float *sd)
{
  TailorFloats weights[TAILOR_ROW_VECTORS];
  TailorPosteriorMoments moments;
  float scale;

  for (int v = 0; v < TAILOR_ROW_VECTORS; v++)
    weights[v] = tailor_floats_load (prior, v) * tailor_floats_load (chances, v);
  scale = 1e12f / tailor_floats_measure_standard (weights, &moments);
  for (int v = 0; v < TAILOR_ROW_VECTORS; v++)
    ((TailorFloats *) posterior)[v] = weights[v] * scale + 1e-23f;
  *mean = moments.mean;
  *sd = sqrtf (moments.variance);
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
          const TailorFloats lead =
              tailor_floats_load (limits->sign, v) * (theta - tailor_floats_load (limits->b, v));
          const TailorFloats square = lead * tailor_floats_abs (lead);
          const TailorFloats spread = tailor_floats_load (limits->blur, v) + sd * sd;

          above |= tailor_floats_less (tailor_floats_load (limits->right, v) * spread, square)
                   << v * TAILOR_LANES;
          below |= tailor_floats_less (square, tailor_floats_load (limits->wrong, v) * spread)
                   << v * TAILOR_LANES;
        }
      right[w] |= above & open;
      wrong[w] |= below & open;
      count += tailor_bits_count_word (right[w] | wrong[w]);
    }

  return count;
}
