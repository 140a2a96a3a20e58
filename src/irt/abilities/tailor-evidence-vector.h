/* For kernels: what an answer says of an item's logit, of which only a normal distribution is
 * known. This is the step of expectation propagation (Minka 2001), with a different case in each
 * lane.
 *
 * Given the logit's mean m and variance v before the answer, they are m + v slope and
 * v - v² curvature after it. */

#pragma once

#include "irt/tailor-item-vector.h"

/* No answer has less chance than this, so that a chance can always divide. */
#define TAILOR_LEAST_EVIDENCE 1e-12f

typedef struct
{
  TailorFloats chance;    /* Of the answer. */
  TailorFloats slope;     /* The derivative of its logarithm by the mean. */
  TailorFloats curvature; /* Minus the second derivative. Guessing can make it negative. */
} TailorEvidence;

static inline float
tailor_floats_greatest (TailorFloats x)
{
  float greatest = 0;

  for (int lane = 0; lane < TAILOR_LANES; lane++)
    greatest = x[lane] > greatest ? x[lane] : greatest;

  return greatest;
}

/* A logistic curve that is averaged over a normal logit is close to the curve of the mean logit
 * times this factor. */
static inline TailorFloats
tailor_floats_blur (TailorFloats variance)
{
  return 1 / tailor_floats_sqrt (1 + (float) TAILOR_LOGIT_BLUR * variance);
}

/* An answer to a logistic item, which is @right in the lanes that are all ones. @by_guess (out)
 * gets the derivative of the logarithm of its chance by @c. */
static inline TailorEvidence
tailor_evidence_logistic (TailorFloats mean,
                          TailorFloats variance,
                          TailorFloats c,
                          TailorFloats d,
                          TailorInts right,
                          TailorFloats *by_guess)
{
  const TailorFloats blur = tailor_floats_blur (variance);
  const TailorFloats odds = tailor_floats_odds_against (blur * mean);
  const TailorFloats rise = 1 / (1 + odds), fall = odds * rise;
  const TailorFloats chance =
      tailor_floats_choose (right, c + (d - c) * rise, (1 - d) + (d - c) * fall);
  const TailorFloats by_right = 1 / tailor_floats_choose (right, chance, -chance);
  const TailorFloats slope = by_right * (d - c) * rise * fall * blur;

  *by_guess = by_right * fall;

  return (TailorEvidence){ chance, slope, slope * (slope - blur * (fall - rise)) };
}

/* An answer that reached the step whose mean logit is @reached, and missed the next. The last two
 * (out) get the derivatives of the logarithm of its chance by those logits. */
static inline TailorEvidence
tailor_evidence_between (TailorFloats reached,
                         TailorFloats missed,
                         TailorFloats variance,
                         TailorFloats *by_reached,
                         TailorFloats *by_missed)
{
  const TailorFloats blur = tailor_floats_blur (variance);
  const TailorFloatsLogistic below = tailor_floats_logistic (blur * reached, 0, 1);
  const TailorFloatsLogistic above = tailor_floats_logistic (blur * missed, 0, 1);
  /* The difference of the two curves, in a form that is accurate in both tails. */
  const TailorFloats chance =
      below.right * above.wrong - below.wrong * above.right + TAILOR_LEAST_EVIDENCE;
  TailorFloats slope;

  *by_reached = blur * below.change / chance;
  *by_missed = -blur * above.change / chance;
  slope = *by_reached + *by_missed;

  return (TailorEvidence){ chance, slope,
                           slope * slope
                               - blur
                                     * (*by_reached * (below.wrong - below.right)
                                        + *by_missed * (above.wrong - above.right)) };
}

/* An answer of @points to a graded item. The logit of step k + 1 is the one of @mean plus
 * @intercepts[k]. @by_steps (out) gets the derivatives of the logarithm of its chance by those. */
static inline TailorEvidence
tailor_evidence_graded (TailorFloats mean,
                        TailorFloats variance,
                        const float *intercepts,
                        int n_steps,
                        TailorInts points,
                        TailorFloats *by_steps)
{
  const TailorFloats zero = { 0 };
  TailorFloats reached = zero + 1e3f, missed = zero - 1e3f, by_reached, by_missed;
  TailorEvidence evidence;

  for (int k = 0; k < n_steps; k++)
    {
      reached = tailor_floats_choose (points == k + 1, mean + intercepts[k], reached);
      missed = tailor_floats_choose (points == k, mean + intercepts[k], missed);
    }
  evidence = tailor_evidence_between (reached, missed, variance, &by_reached, &by_missed);
  for (int k = 0; k < n_steps; k++)
    by_steps[k] = tailor_floats_choose (points == k + 1, by_reached,
                                        tailor_floats_choose (points == k, by_missed, zero));

  return evidence;
}

/* The same for a partial credit item, which has no closed form. The logit is summed over points
 * about 1 apart. Where it is narrow in every lane, five serve, whose weights give it the first five
 * moments of the normal. */
static inline TailorEvidence
tailor_evidence_partial_credit (TailorFloats mean,
                                TailorFloats variance,
                                const float *intercepts,
                                int n_steps,
                                TailorInts points,
                                TailorFloats *by_steps)
{
  static const float weights[] = { 1 / 96.f, 5 / 24.f, 9 / 16.f, 5 / 24.f, 1 / 96.f };
  const float widest = __builtin_sqrtf (tailor_floats_greatest (variance));
  const gboolean is_narrow = widest < 0.7f;
  /* In standard deviations, of which the points span four to either side. */
  const float step = is_narrow ? (float) G_SQRT2 : widest > 1 ? 1 / MIN (widest, 6) : 1;
  const int reach = is_narrow ? 2 : (int) (4 / step);
  const TailorFloats zero = { 0 }, spacing = step * tailor_floats_sqrt (variance);
  const TailorFloats earned = __builtin_convertvector(points, TailorFloats);
  TailorFloats chance = zero + TAILOR_LEAST_EVIDENCE, first = zero, second = zero, slope;
  TailorFloats terms[TAILOR_MAX_CATEGORIES];

  for (int k = 0; k < n_steps; k++)
    by_steps[k] = zero;
  for (int q = -reach; q <= reach; q++)
    {
      const float z = step * (float) q;
      const float weight =
          is_narrow ? weights[q + 2]
                    : step * __builtin_expf (-z * z / 2) / __builtin_sqrtf (2 * (float) G_PI);
      const TailorFloats logit = mean + (float) q * spacing;
      TailorFloats peak = zero, total = zero, given = zero, tail = zero;
      TailorFloats expected = zero, square = zero, scale, gap;

      terms[0] = zero;
      for (int k = 1; k <= n_steps; k++)
        {
          terms[k] = terms[k - 1] + logit + intercepts[k - 1];
          peak = tailor_floats_choose (terms[k] > peak, terms[k], peak);
        }
      for (int k = 0; k <= n_steps; k++)
        {
          terms[k] = tailor_floats_exp (tailor_floats_clamp (terms[k] - peak, -25, 0));
          total += terms[k];
          expected += (float) k * terms[k];
          square += (float) (k * k) * terms[k];
          given = tailor_floats_choose (points == k, terms[k], given);
        }
      scale = 1 / total;
      given *= weight * scale;
      expected *= scale;
      gap = earned - expected;
      chance += given;
      first += given * gap;
      second += given * (gap * gap - (square * scale - expected * expected));
      /* By the intercept of a step: whether it was taken, less the chance of taking it. */
      for (int k = n_steps; k > 0; k--)
        {
          tail += terms[k] * scale;
          by_steps[k - 1] += given * tailor_floats_choose (points >= k, 1 - tail, -tail);
        }
    }

  for (int k = 0; k < n_steps; k++)
    by_steps[k] /= chance;
  slope = first / chance;

  return (TailorEvidence){ chance, slope, slope * slope - second / chance };
}
