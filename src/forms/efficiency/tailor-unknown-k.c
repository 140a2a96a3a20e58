#include "forms/efficiency/tailor-unknown-k.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#define STEPS 24
#define MAX_SHARE 0.55
/* Standard deviations of a log ratio between two tests: of what they share, and of the mean slopes
 * and the spreads of difficulty where those differ. */
#define ALIKE 0.06
#define SLOPES_APART 0.5
#define SPREADS_APART 1.0
/* The prior chance that it is the slopes which differ: for the curve, and for the draws of its
 * band, which must cover that case too. */
#define CHANCE_OF_SLOPES 0.08
#define CHANCE_OF_SLOPES_IN_BAND 0.7

/* The most that a real test has: of 2k / n above the floor, of its items' typical slope, and of the
 * standard deviation of their difficulties. */
#define HIGHEST_SHARE 0.6
#define HIGHEST_SLOPE 4.0
#define HIGHEST_SPREAD 2.5

/* With f the slope of the true score's logit and s the share, f = a (1 - s), and so
 * (1 - s)² = 1 - (f σ / 1.7)². */
double
tailor_unknown_k_get_highest (const TailorScores *scores,
                              const TailorTrueScores *fit,
                              TailorTestSide side)
{
  const double slope = exp (tailor_true_scores_get_log_slope (fit, side));
  const double by_slope = 1 - slope / HIGHEST_SLOPE;
  const double by_spread = 1 - sqrt (fmax (1 - pow (slope * HIGHEST_SPREAD / 1.7, 2), 0));
  const double share = CLAMP (fmin (by_slope, by_spread), 0.1, HIGHEST_SHARE);

  return share * tailor_true_scores_get_earned (fit, side) * scores->n_items / 2;
}

/* The share 2k / n above the floor, at a step of its flat prior. */
static double
get_share (const TailorScores *scores, double earned, gsize step)
{
  if (isnan (scores->item_variance))
    return MAX_SHARE * (step + 0.5) / STEPS;

  return CLAMP (2 * scores->k / scores->n_items / earned, 0.01, 0.95);
}

/* The posterior weight of @shares, given the @observed log ratio of the true scores' slopes. */
static double
get_weight (const double *shares, double observed, double chance)
{
  const double y = 1 - shares[TAILOR_Y], x = 1 - shares[TAILOR_X];
  const double slopes = observed - log (y / x);
  const double spreads = 0.5 * log ((1 - y * y) / (1 - x * x)) - observed;

  return (1 - chance) * gsl_ran_gaussian_pdf (slopes, ALIKE)
             * gsl_ran_gaussian_pdf (spreads, SPREADS_APART)
         + chance * gsl_ran_gaussian_pdf (slopes, SLOPES_APART)
               * gsl_ran_gaussian_pdf (spreads, SPREADS_APART / 3);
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
      const double weight =
          get_weight (shares, observed,
                      random != NULL ? CHANCE_OF_SLOPES_IN_BAND : CHANCE_OF_SLOPES)
          + G_MINDOUBLE;
      double pull;

      total += weight;
      pull = random != NULL ? tailor_random_uniform (random) * total <= weight : weight / total;
      for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
        chosen[side] += pull * (shares[side] - chosen[side]);
    }

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    if (isnan (scores[side]->item_variance))
      scores[side]->k = chosen[side] * earned[side] * scores[side]->n_items / 2;
}
