/* The result of `calibrate` where the model has several abilities. */

#pragma once

#include "commands/calibrate/tailor-calibrate.h"
#include "irt/abilities/tailor-abilities.h"

/* Adds the sentence, values, tables and figures. @findings are those with one ability, and @answers
 * those that were calibrated. */
void tailor_calibrate_describe_abilities (TailorResult *result,
                                          const TailorCalibrateFindings *findings,
                                          const TailorAnswers *answers,
                                          const TailorAbilities *abilities,
                                          TailorContext *context);
/* For a search for further abilities that found none. */
void tailor_calibrate_note_one_ability (TailorResult *result);
