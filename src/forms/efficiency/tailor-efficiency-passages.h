/* Allowing for passages in a curve that was found as if every item stood alone.
 *
 * Such a curve takes a person's luck with the passages for ability. On a scale of ability with a
 * variance of 1, let I be a test's information as found, and e the variance that passages add to
 * its score as a share of the true variance. That true variance was overstated by a factor f, so
 * the information is 1 / (f / I + e). */

#pragma once

#include "forms/efficiency/tailor-efficiency-curve.h"
#include "forms/efficiency/tailor-efficiency-folds.h"

/* Corrects @curve, which is of the tests in @folds, for the passages of @problem. Each person
 * counts as often as @weights says. With @calibrated, the curve is from one calibration of the
 * pool; else each test's part of it is from its own scores. With @random, for a bootstrap
 * replicate, it also draws the error of the formula itself. Fills @excess with each test's e. */
void tailor_efficiency_allow_for_passages (const TailorEfficiencyProblem *problem,
                                           const GArray *folds,
                                           const double *weights,
                                           gboolean calibrated,
                                           TailorRandom *random,
                                           TailorEfficiencyCurve *curve,
                                           double *excess);
/* Whether the passages of @problem could change its curve by more than a few percent. */
gboolean tailor_efficiency_passages_matter (const TailorEfficiencyProblem *problem);
