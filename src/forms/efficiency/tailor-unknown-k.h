/* k for a bare score table, which does not give the spread of its items' difficulties.
 *
 * For logistic items of one slope a, the logit of the true score rises by a (1 - 2k / n) for each
 * unit of ability, and 1 - 2k / n is about 1 / sqrt (1 + (a σ / 1.7)²) for difficulties of spread
 * σ. So a test whose true scores spread less has either wider difficulties, and the larger k, or
 * flatter items, and the smaller k. The scores cannot tell which. With guessing the same holds
 * above the floor, where 2k / n is larger in proportion. */

#pragma once

#include "forms/efficiency/tailor-true-scores.h"

/* The largest k that the slope of one test in @fit leaves plausible. The smallest is 0. */
double tailor_unknown_k_get_highest (const TailorScores *scores,
                                     const TailorTrueScores *fit,
                                     TailorTestSide side);

/* For tests whose items are of like quality, where the first reading is by far the likelier. Sets
 * the k of those @scores whose item_variance is NAN from the slopes in @fit: to its posterior mean,
 * or with @random to a draw from the posterior. */
void tailor_unknown_k_infer (TailorScores *const *scores,
                             const TailorTrueScores *fit,
                             TailorRandom *random);
