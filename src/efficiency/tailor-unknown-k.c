#include "efficiency/tailor-unknown-k.h"

#include <math.h>

#define STEPS 24
#define MAX_SHARE 0.55
/* The standard deviation of the log ratio of two tests' mean discriminations. */
#define SLOPE_DOUBT 0.06

/* The share 2k / n above the floor, at a step of its flat prior. */
static double
get_share (const TailorScores *scores, double earned, gsize step)
{
  if (isnan (scores->item_variance))
    return MAX_SHARE * step / (STEPS - 1);

  return fmin (2 * scores->k / scores->n_items / earned, 0.95);
}

void
tailor_unknown_k_infer (TailorScores *const *scores,
                        const TailorTrueScores *fit,
                        TailorRandom *random)
{
  const double observed = tailor_true_scores_get_log_slope (fit, TAILOR_Y)
                          - tailor_true_scores_get_log_slope (fit, TAILOR_X);
  const double earned[] = { tailor_true_scores_get_earned (fit, TAILOR_Y),
                            tailor_true_scores_get_earned (fit, TAILOR_X) };
  double chosen[TAILOR_SIDES] = { 0 };
  double total = 0;

  for (gsize i = 0; i < STEPS * STEPS; i++)
    {
      const double shares[TAILOR_SIDES] = {
        get_share (scores[TAILOR_Y], earned[TAILOR_Y], i / STEPS),
        get_share (scores[TAILOR_X], earned[TAILOR_X], i % STEPS)
      };
      const double gap = observed - log ((1 - shares[TAILOR_Y]) / (1 - shares[TAILOR_X]));
      /* Student's t on 5 degrees of freedom: now and then the items do differ in quality. */
      const double weight = pow (1 + pow (gap / SLOPE_DOUBT, 2) / 5, -3);
      double pull;

      total += weight;
      pull = random != NULL ? tailor_random_uniform (random) * total <= weight : weight / total;
      for (TailorSide side = 0; side < TAILOR_SIDES; side++)
        chosen[side] += pull * (shares[side] - chosen[side]);
    }

  for (TailorSide side = 0; side < TAILOR_SIDES; side++)
    if (isnan (scores[side]->item_variance))
      scores[side]->k = chosen[side] * earned[side] * scores[side]->n_items / 2;
}
