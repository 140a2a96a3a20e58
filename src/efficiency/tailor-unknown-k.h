/* k for a bare score table, which does not give the spread of its items' difficulties.
 *
 * For logistic items of one slope a, the logit of the true score rises by a (1 - 2k / n) for each
 * unit of ability. If the items of two tests discriminate about equally, the test whose true scores
 * are less spread out therefore has the larger k. With guessing the same holds above the floor,
 * where 2k / n is larger in proportion. */

#pragma once

#include "efficiency/tailor-true-scores.h"

/* Sets the k of those @scores whose item_variance is NAN from the slopes in @fit: to its posterior
 * mean, or with @random to a draw from the posterior. */
void tailor_unknown_k_infer (TailorScores *const *scores,
                             const TailorTrueScores *fit,
                             TailorRandom *random);
