/* Where the ability of a person with errorless answers lies: above every item that they passed, and
 * below every one that they failed. They are taken to be uniform over that range. */

#pragma once

#include "tailoring/tailor-precalibration.h"
#include "tailoring/whole-score/tailor-whole-score.h"

typedef struct
{
  float low;
  float high;
} TailorAbilityRange;

/* The range before any answer, which reaches a unit past all the items' @positions. */
TailorAbilityRange tailor_ability_range_get_widest (const TailorPrecalibration *precalibration,
                                                    const float *positions,
                                                    gsize n_items);
/* Takes in an answer to the item at @position. Returns the mean and deviation of the range. */
TailorStanding
tailor_ability_range_narrow (TailorAbilityRange *self, float position, gboolean right);
/* The ability that halves the person's chances within the range. */
float tailor_ability_range_bisect (TailorAbilityRange self,
                                   const TailorPrecalibration *precalibration);
/* As tailor_whole_score_forecast(). The candidate's belief is not used. */
TailorForecast tailor_ability_range_forecast (TailorAbilityRange self,
                                              const float *positions,
                                              gsize n_items,
                                              const TailorCandidate *candidate,
                                              double cut);
