/* The reliability of a calibration's scores: the share of the variance of ability that they account
 * for, on the items that each person answered. */

#pragma once

#include "core/tailor-random.h"
#include "irt/calibration/tailor-calibration.h"

typedef struct
{
  /* The variance of the scores, over that plus their mean squared error. Items that are fitted to
   * few persons find a pattern even in noise, so this can be far too high. */
  double apparent;
  /* What holds on persons whom the items were not fitted to. It is at most the apparent one. */
  double validated;
} TailorReliability;

/* @calibration has its details, and came from @answers and @options, which have no weights. The
 * result means nothing if @context is cancelled. */
TailorReliability tailor_reliability_find (const TailorCalibration *calibration,
                                           const TailorAnswers *answers,
                                           const TailorCalibrationOptions *options,
                                           const TailorSeed *seed,
                                           TailorContext *context);
