/* How far the items' estimates may lie from the truth. */

#pragma once

#include "irt/calibration/tailor-expectation.h"

/* Fills @covariances with those of each item's terms, on the scale of the grid. @step_errors
 * (nullable) is by category, and gets those of the steps of items with points. @expectation must
 * last have been run on @state, and is left at another. Returns FALSE where the model is not
 * identified; each item then has the covariance that it would have if the others were known. */
gboolean tailor_item_errors_find (const TailorState *state,
                                  TailorExpectation *expectation,
                                  TailorItemMatrix *covariances,
                                  TailorStepError *step_errors);
