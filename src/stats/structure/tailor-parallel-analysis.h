/* How large an eigenvalue of the residuals' z can be by chance: parallel analysis (Horn 1965).
 *
 * The parallel data sets are the residuals themselves, each with a random sign. That ends all
 * dependence between items, and keeps everything else: who answered what, and how far each answer
 * lies from its item's curve. So the limit is right for any difficulties, guessing and design. */

#pragma once

#include "core/tailor-context.h"
#include "core/tailor-random.h"
#include "stats/tailor-residuals.h"

/* The limit that the largest eigenvalue exceeds in about one test in 70 that measures one ability.
 */
double tailor_parallel_analysis_find_limit (const TailorResiduals *residuals,
                                            const TailorSeed *seed,
                                            TailorContext *context);
/* A somewhat higher limit, from the theory of random matrices, which takes no time. */
double tailor_parallel_analysis_bound_limit (const TailorResiduals *residuals);
