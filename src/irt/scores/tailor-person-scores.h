/* Persons' abilities from all their answers to known items. */

#pragma once

#include "irt/scores/tailor-conversion.h"

/* Fills @abilities and @errors, by person; NAN for one without answers. Where the likelihood has no
 * peak, the ability is the end of its range and has no error. @answers has the items of
 * @conversion, whose population is the prior unless @calibration (nullable) gives each person's. */
void tailor_person_scores_find (const TailorConversion *conversion,
                                const TailorAnswers *answers,
                                const TailorCalibration *calibration,
                                TailorAbilityEstimator estimator,
                                double *abilities,
                                double *errors,
                                TailorContext *context);
