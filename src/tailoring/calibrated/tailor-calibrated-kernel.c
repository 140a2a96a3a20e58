#include "tailoring/calibrated/tailor-calibrated-kernel.h"

#include "irt/tailor-item-vector.h"
#include "irt/tailor-posterior-vector.h"

#define WORD_VECTORS (64 / TAILOR_LANES)

/* The vectors of a word from its first open item to its last. */
typedef struct
{
  guint first;
  guint end;
} Span;

static inline Span
find_span (guint64 open)
{
  if (open == 0)
    return (Span){ 0, 0 };

  return (Span){ __builtin_ctzll (open) / TAILOR_LANES,
                 (63 - __builtin_clzll (open)) / TAILOR_LANES + 1 };
}

/* Fills the @span of @merits with those of a @word of items. Two short loops in turn run faster
 * than one long one, whose steps would wait for each other. */
static inline void
judge_information (const TailorItemWord *word, Span span, float theta, TailorFloats *merits)
{
  for (guint v = span.first; v < span.end; v++)
    merits[v] = tailor_floats_odds_against (tailor_floats_load (word->a, v)
                                            * (theta - tailor_floats_load (word->b, v)));
  for (guint v = span.first; v < span.end; v++)
    merits[v] = tailor_floats_information (merits[v], tailor_floats_load (word->a, v),
                                           tailor_floats_load (word->c, v),
                                           tailor_floats_load (word->d, v));
}

static inline void
judge_nearness (const TailorItemWord *word, Span span, float theta, TailorFloats *merits)
{
  for (guint v = span.first; v < span.end; v++)
    merits[v] = 1 / (1e-6f + tailor_floats_abs (tailor_floats_load (word->b, v) - theta));
}

/* The best item so far in each lane. Merits are not negative, so their bits are in the same order
 * as integers. A cost is those bits inverted, and 0 for an item that is not open. */
typedef struct
{
  TailorInts costs;
  TailorInts items;
} Leaders;

/* Enters the @open items of the word at @place, which have these @merits. */
static inline void
challenge (Leaders *self, const TailorFloats *merits, Span span, guint64 open, gsize place)
{
  for (guint v = span.first; v < span.end; v++)
    {
      const TailorInts costs =
          ~(TailorInts) merits[v] & tailor_ints_from_bits (open >> v * TAILOR_LANES);
      const TailorInts is_better = costs < self->costs;

      self->items =
          (self->items & ~is_better) | ((gint32) (64 * place + v * TAILOR_LANES) & is_better);
      self->costs = tailor_ints_min (costs, self->costs);
    }
}

static inline gssize
find_winner (const Leaders *self)
{
  const TailorInts least = tailor_ints_least (self->costs);
  const TailorInts items =
      (self->items + tailor_ints_lane_numbers ()) | ((self->costs != least) & G_MAXINT32);

  return least[0] < 0 ? tailor_ints_least (items)[0] : -1;
}

typedef void Judge (const TailorItemWord *word, Span span, float theta, TailorFloats *merits);

G_ALWAYS_INLINE static inline gssize
choose (const TailorItemWord *items, const TailorOpenItems *open, float theta, Judge *judge)
{
  Leaders leaders = { 0 };

  for (gsize w = 0; w < open->n_words; w++)
    {
      const gsize place = tailor_open_items_get_place (open, w);
      const Span span = find_span (open->words[w]);
      TailorFloats merits[WORD_VECTORS];

      judge (&items[place], span, theta, merits);
      challenge (&leaders, merits, span, open->words[w], place);
    }

  return find_winner (&leaders);
}

gssize
TAILOR_KERNEL (tailor_choose_informative) (const TailorItemWord *items,
                                           const TailorOpenItems *open,
                                           float theta)
{
  return choose (items, open, theta, judge_information);
}

gssize
TAILOR_KERNEL (tailor_choose_nearest) (const TailorItemWord *items,
                                       const TailorOpenItems *open,
                                       float theta)
{
  return choose (items, open, theta, judge_nearness);
}

gssize
TAILOR_KERNEL (tailor_choose_greatest) (const float *gains, const TailorOpenItems *open)
{
  Leaders leaders = { 0 };

  for (gsize w = 0; w < open->n_words; w++)
    {
      const gsize place = tailor_open_items_get_place (open, w);

      challenge (&leaders, (const TailorFloats *) gains + place * WORD_VECTORS,
                 find_span (open->words[w]), open->words[w], place);
    }

  return find_winner (&leaders);
}

void
TAILOR_KERNEL (tailor_find_informations) (const TailorItemWord *items,
                                          gsize n_items,
                                          float theta,
                                          float *gains)
{
  for (gsize w = 0; w < tailor_bits_words (n_items); w++)
    judge_information (&items[w], (Span){ 0, WORD_VECTORS }, theta,
                       (TailorFloats *) gains + w * WORD_VECTORS);
}

/* By Lagrange's cubic through the four nearest points. */
void
TAILOR_KERNEL (tailor_interpolate_informations) (const float *logs,
                                                 gsize n_items,
                                                 const TailorOpenItems *open,
                                                 float z,
                                                 float *gains)
{
  const gsize row = 64 * tailor_bits_words (n_items);
  const float place = (z + TAILOR_QUADRATURE_LIMIT) / TAILOR_QUADRATURE_STEP;
  const int second = CLAMP ((int) place, 1, TAILOR_QUADRATURE_POINTS - 3);
  const float t = CLAMP (place - second, -1, 2);
  const float weights[] = { -t * (t - 1) * (t - 2) / 6, (t + 1) * (t - 1) * (t - 2) / 2,
                            -(t + 1) * t * (t - 2) / 2, (t + 1) * t * (t - 1) / 6 };

  for (gsize w = 0; w < open->n_words; w++)
    {
      const gsize before = tailor_open_items_get_place (open, w) * WORD_VECTORS;
      const Span span = find_span (open->words[w]);

      for (gsize v = before + span.first; v < before + span.end; v++)
        {
          TailorFloats sum = { 0 };

          for (int k = 0; k < 4; k++)
            sum += weights[k] * tailor_floats_load (logs + (second - 1 + k) * row, v);
          ((TailorFloats *) gains)[v] = tailor_floats_exp (sum);
        }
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

/* The sums of @x, @y and @z, in the first three lanes. */
static inline TailorQuad
sum_three (TailorFloats x, TailorFloats y, TailorFloats z)
{
  const TailorQuad a = tailor_floats_sum_quads (x), b = tailor_floats_sum_quads (y),
                   c = tailor_floats_sum_quads (z);
  const TailorQuad pairs =
      __builtin_shufflevector (a, b, 0, 4, 1, 5) + __builtin_shufflevector (a, b, 2, 6, 3, 7);
  const TailorQuad last = c + __builtin_shufflevector (c, c, 2, 3, 0, 1);

  return __builtin_shufflevector (pairs, last, 0, 1, 4, 4)
         + __builtin_shufflevector (pairs, last, 2, 3, 5, 5);
}

/* Returns the sums of the new weights times the powers 0, 1 and 2 of the grid's points. The weights
 * are scaled up and given a floor, so that their product with the least chance is not denormal. */
static inline TailorQuad
multiply (const TailorUpdate update, float scale)
{
  TailorFloats total = { 0 }, first = { 0 }, second = { 0 };

#pragma GCC unroll 16
  for (int v = 0; v < TAILOR_ROW_VECTORS; v++)
    {
      const TailorFloats theta = tailor_floats_load (tailor_standard_points, v);
      const TailorFloats weights =
          tailor_floats_load (update.prior, v) * (scale * tailor_floats_load (update.chances, v))
          + 1e-23f;

      ((TailorFloats *) update.posterior)[v] = weights;
      total += weights;
      first += weights * theta;
      second += weights * (theta * theta);
    }

  return sum_three (total, first, second);
}

void
TAILOR_KERNEL (tailor_update_posteriors) (const TailorUpdate *updates,
                                          gsize n,
                                          TailorStanding *standings)
{
  const float step = TAILOR_QUADRATURE_STEP;
  TailorQuad sums[TAILOR_UPDATE_BATCH];
  float scales[TAILOR_UPDATE_BATCH];

  for (gsize k = 0; k < n; k++)
    scales[k] = 1e12f / *updates[k].mass;
  for (gsize k = 0; k < n; k++)
    sums[k] = multiply (updates[k], scales[k]);
  for (gsize k = 0; k < n; k++)
    {
      const TailorQuad powers = sums[k] / sums[k][0];
      TailorPosteriorMoments moments = { powers[1], powers[2] - powers[1] * powers[1] };

      if (moments.variance < TAILOR_NARROW * step * step)
        tailor_floats_measure_standard ((const TailorFloats *) updates[k].posterior, &moments);
      *updates[k].mass = sums[k][0];
      standings[k] = (TailorStanding){ moments.mean, sqrtf (moments.variance) };
    }
}

void
TAILOR_KERNEL (tailor_imply_answers) (const TailorLimitWord *limits,
                                      gsize n_items,
                                      float theta,
                                      float sd,
                                      const TailorAnswerRow *row)
{
  for (gsize w = 0; w < row->n_words; w++)
    {
      const gsize place = tailor_answer_row_get_place (row, w);
      const guint n_here = MIN (64, n_items - 64 * place);
      const TailorLimitWord *word = &limits[place];
      const guint64 open = ~(row->right[w] | row->wrong[w]) & G_MAXUINT64 >> (64 - n_here);
      guint64 above = 0, below = 0;

      for (guint v = 0; v * TAILOR_LANES < n_here; v++)
        {
          const TailorFloats lead =
              tailor_floats_load (word->sign, v) * (theta - tailor_floats_load (word->b, v));
          const TailorFloats square = lead * tailor_floats_abs (lead);
          const TailorFloats spread = tailor_floats_load (word->blur, v) + sd * sd;

          above |= tailor_floats_less (tailor_floats_load (word->right, v) * spread, square)
                   << v * TAILOR_LANES;
          below |= tailor_floats_less (square, tailor_floats_load (word->wrong, v) * spread)
                   << v * TAILOR_LANES;
        }
      row->right[w] |= above & open;
      row->wrong[w] |= below & open;
    }
}
