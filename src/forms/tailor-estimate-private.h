/* The two routes to an estimate. Each fills in @self from the pool's persons, counted as @weights
 * says. For a bootstrap replicate, @origin is the estimate to start from and @random its stream;
 * else both are NULL. */

#pragma once

#include "forms/tailor-estimate.h"

gboolean tailor_estimate_by_scores (TailorEstimate *self,
                                    const double *weights,
                                    const TailorEstimate *origin,
                                    TailorRandom *random,
                                    GError **error);
gboolean tailor_estimate_by_items (TailorEstimate *self,
                                   const double *weights,
                                   const TailorEstimate *origin,
                                   TailorRandom *random,
                                   TailorContext *context,
                                   GError **error);

/* Fails with TAILOR_ERROR_UNSUPPORTED where a test is too unreliable to have a curve. */
gboolean tailor_check_reliability (double reliability, TailorTestSide side, GError **error);
