#include "efficiency/tailor-unknown-k.h"

#include <math.h>

#define STEPS 32
/* The standard deviation of the log ratio of two tests' mean discriminations. */
#define SLOPE_DOUBT 0.08

/* The share 2k / n at a step of the flat prior. */
static double
get_share (const TailorScores *scores, gsize step)
{
  if (isnan (scores->item_variance))
    return TAILOR_PLAUSIBLE_SHARE * step / (STEPS - 1);

  return 2 * scores->k / scores->n_items;
}

void
tailor_unknown_k_infer (TailorScores *const *scores,
                        const TailorTrueScores *fit,
                        TailorRandom *random)
{
  const double observed = tailor_true_scores_get_log_slope (fit, TAILOR_Y)
                          - tailor_true_scores_get_log_slope (fit, TAILOR_X);
  double chosen[TAILOR_SIDES] = { 0 };
  double total = 0;

  for (gsize i = 0; i < STEPS * STEPS; i++)
    {
      const double shares[TAILOR_SIDES] = { get_share (scores[TAILOR_Y], i / STEPS),
                                            get_share (scores[TAILOR_X], i % STEPS) };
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
      scores[side]->k = chosen[side] * scores[side]->n_items / 2;
}
