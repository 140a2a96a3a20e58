/* For the model search: rough fits to one set of patterns, and the choice among them. */

#pragma once

#include "irt/calibration/tailor-model-search.h"

/* Akaike's criterion, halved and with the sign turned, less the prices of slips and booklets. */
double tailor_fit_rate (const TailorFit *fit, const TailorPatterns *patterns);

/* Runs @fit roughly on @expectation, and counts its iterations as those of @self. Returns @fit. */
TailorFit *
tailor_model_search_fit (TailorModelSearch *self, TailorExpectation *expectation, TailorFit *fit);
/* Returns: (transfer full): a rough fit of @model from a first guess. */
TailorFit *tailor_model_search_fit_afresh (TailorModelSearch *self,
                                           TailorFitModel model,
                                           const TailorCalibrationOptions *options);

/* Sets the best fit of @self and its rival: it chooses the model for points, which it notes in
 * @options, and guessing, formats, shapes and slips. It takes over @fit, on which the expectation
 * was last run. */
void tailor_model_search_choose (TailorModelSearch *self,
                                 TailorFit *fit,
                                 gboolean may_guess,
                                 TailorCalibrationOptions *options);
