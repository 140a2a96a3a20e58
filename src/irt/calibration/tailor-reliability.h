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

/* Whether the items were fitted to so few persons that the posteriors are too sure. */
static inline gboolean
tailor_reliability_is_overfitted (const TailorReliability *self)
{
  return self->apparent > self->validated + 0.02;
}

/* What the scores' mean squared error then has beyond the posterior variances. Scores that have the
 * share v of the population's variance, and a reliability r, miss by 1 - 2 √(r v) + v of it, where
 * the posteriors claim 1 - v. */
static inline double
tailor_reliability_get_extra_variance (const TailorReliability *self,
                                       const TailorCalibration *calibration)
{
  const double v = self->apparent, r = self->validated;

  return 2 * (v - sqrt (r * v)) * pow (calibration->populations[TAILOR_ALL_GROUPS].sd, 2);
}
