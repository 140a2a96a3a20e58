#pragma once

#include "forms/equating/tailor-equating.h"

/* Returns: (transfer full): the scores of a form's group. For a resample, persons with answers
 * count by their @weights in the pool, and a score table is drawn from @random. Else both are NULL.
 */
TailorJointScores *tailor_equating_count_scores (const TailorEquating *self,
                                                 TailorTestSide side,
                                                 const double *weights,
                                                 TailorRandom *random);
