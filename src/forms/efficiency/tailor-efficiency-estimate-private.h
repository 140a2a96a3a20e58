/* The two routes to an estimate. Each fills in @self from the persons and items in @folds, as if no
 * item were in a passage. For a bootstrap replicate, @origin is the estimate to start from and
 * @random its stream; else both are NULL. */

#pragma once

#include "forms/efficiency/tailor-efficiency-estimate.h"
#include "forms/efficiency/tailor-efficiency-folds.h"

gboolean tailor_efficiency_estimate_by_scores (TailorEfficiencyEstimate *self,
                                               const GArray *folds,
                                               const TailorEfficiencyEstimate *origin,
                                               TailorRandom *random,
                                               GError **error);
gboolean tailor_efficiency_estimate_by_items (TailorEfficiencyEstimate *self,
                                              const GArray *folds,
                                              const TailorEfficiencyEstimate *origin,
                                              TailorRandom *random,
                                              TailorContext *context,
                                              GError **error);

/* Fails with TAILOR_ERROR_UNSUPPORTED where a test is too unreliable to have a curve. */
gboolean tailor_check_reliability (double reliability, TailorTestSide side, GError **error);
