/* The two routes to an estimate. Each fills in @self from the pool's persons, counted as @weights
 * says. For a bootstrap replicate, @origin is the estimate to start from and @random its stream;
 * else both are NULL. */

#pragma once

#include "forms/efficiency/tailor-efficiency-estimate.h"

gboolean tailor_efficiency_estimate_by_scores (TailorEfficiencyEstimate *self,
                                               const double *weights,
                                               const TailorEfficiencyEstimate *origin,
                                               TailorRandom *random,
                                               GError **error);
gboolean tailor_efficiency_estimate_by_items (TailorEfficiencyEstimate *self,
                                              const double *weights,
                                              const TailorEfficiencyEstimate *origin,
                                              TailorRandom *random,
                                              TailorContext *context,
                                              GError **error);

/* Fails with TAILOR_ERROR_UNSUPPORTED where a test is too unreliable to have a curve. */
gboolean tailor_check_reliability (double reliability, TailorTestSide side, GError **error);
