/* For kernels: the points to expect on a vector of a block's items, whose logits are normal. A
 * @vector is numbered within its block. */

#pragma once

#include "irt/tailor-item-vector.h"
#include "tailoring/whole-score/tailor-item-blocks.h"

typedef struct
{
  TailorFloats mean;
  TailorFloats slope; /* Of the mean, by the logit. */
  TailorFloats variance;
} TailorPointsVector;

/* Clears the first vector's worth of *@word that has a bit, and returns the place where it begins.
 */
static inline guint
tailor_bits_pop_vector (guint64 *word)
{
  const guint first = __builtin_ctzll (*word) / TAILOR_LANES * TAILOR_LANES;

  *word &= ~(((G_GUINT64_CONSTANT (1) << TAILOR_LANES) - 1) << first);

  return first;
}

static inline TailorFloats
tailor_floats_positive_part (TailorFloats x)
{
  return (TailorFloats) ((TailorInts) x & (x > 0));
}

/* Right-or-wrong and graded items. With F the chance of k points or more, the mean is Σ F, and the
 * mean square Σ (2k - 1) F. The logit's variance makes each step's logit @shrink, and the
 * @odds are those against the first step. */
static inline TailorPointsVector
tailor_block_expect_steps (const TailorItemBlock *block,
                           gsize vector,
                           TailorFloats logit,
                           TailorFloats shrink,
                           TailorFloats odds)
{
  const TailorFloats floor = tailor_floats_load (block->fixed[TAILOR_BLOCK_FLOOR], vector);
  const TailorFloats span = tailor_floats_load (block->fixed[TAILOR_BLOCK_SPAN], vector);
  TailorFloats steps = 1 / (1 + odds), slope = odds * steps * steps, squares = steps;
  TailorFloats mean;

  for (guint k = 1; k < block->n_steps; k++)
    {
      const TailorFloatsLogistic curve = tailor_floats_logistic (
          (logit + tailor_floats_load (block->steps[k], vector)) * shrink, 0, 1);

      steps += curve.right;
      slope += curve.change;
      squares += (float) (2 * k + 1) * curve.right;
    }
  mean = floor + span * steps;

  return (TailorPointsVector){ mean, span * slope * shrink,
                               tailor_floats_positive_part (floor + span * squares - mean * mean) };
}

/* Partial credit items have no closed form, so five points of Gauss and Hermite average them. At
 * one logit, the slope of their mean is their variance. Over a wide belief that is too peaked for
 * five points, and their regression on the logit gives the slope. Other items get zeros. */
static inline TailorPointsVector
tailor_block_expect_credits (const TailorItemBlock *block,
                             gsize vector,
                             TailorFloats logit,
                             TailorFloats blur)
{
  static const float nodes[] = { -2.856970f, -1.355626f, 0, 1.355626f, 2.856970f };
  static const float weights[] = { 0.01125741f, 0.2220759f, 0.5333333f, 0.2220759f, 0.01125741f };
  const TailorFloats sd = tailor_floats_sqrt (blur);
  TailorFloats covariance = { 0 };
  TailorPointsVector points = { 0 };

  for (gsize q = 0; q < G_N_ELEMENTS (nodes); q++)
    {
      const TailorFloats z = logit + nodes[q] * sd;
      TailorFloats peak = { 0 }, first = { 0 }, second = { 0 }, total;

      for (guint k = 1; k <= block->n_credits; k++)
        peak += tailor_floats_positive_part (
            (float) k * z + tailor_floats_load (block->credits[k - 1], vector) - peak);
      total = tailor_floats_odds_against (peak);
      for (guint k = 1; k <= block->n_credits; k++)
        {
          const TailorFloats odds = tailor_floats_odds_against (
              peak - (float) k * z - tailor_floats_load (block->credits[k - 1], vector));

          total += odds;
          first += (float) k * odds;
          second += (float) (k * k) * odds;
        }
      total = 1 / total;
      first *= total;
      second *= total;
      points.mean += weights[q] * first;
      points.slope += weights[q] * tailor_floats_positive_part (second - first * first);
      points.variance += weights[q] * second;
      covariance += weights[q] * nodes[q] * first;
    }
  points.slope = tailor_floats_choose (sd > 0.1f, covariance / (sd + 1e-6f), points.slope);
  points.variance = tailor_floats_positive_part (points.variance - points.mean * points.mean);

  return points;
}
