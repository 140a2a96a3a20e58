/* In a test of very few items, persons with the same number right differ by little more than the
 * errors in their items. Ranking them by that would put noise into the order. */

#pragma once

#include "tailoring/tailor-run-state.h"

/* In such a test, gives the persons with the same numbers right and wrong the mean of their
 * @scores, unless those differ enough to improve the order. */
void tailor_tie_close_scores (const TailorRunState *state, double *scores);
