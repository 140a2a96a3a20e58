/* The gaps between the intercepts of an item with partial credit (see tailor-steps.h).
 *
 * They are eliminated from the item's equations, which leaves a gradient and an information for its
 * slope and mean intercept alone. Priors, scales, links and errors then treat it as they treat a
 * 2PL item, and the gaps follow whatever step those two take. */

#pragma once

#include "irt/calibration/tailor-expectation-kernel.h"

/* The step of one gap: @change, and @follows for each unit that the slope and the intercept move.
 */
typedef struct
{
  double change;
  double follows[2];
  double gradient;
  double information;
} TailorGapStep;

/* How far the intercept of a step may be off: by @follows for each unit that the item's slope and
 * mean intercept are, and by an error of its own, which has this @variance and these
 * @covariances with the two. */
typedef struct
{
  double follows[2];
  double variance;
  double covariances[2];
} TailorStepError;

/* What is wanted of tailor_gaps_eliminate() beside the score. All are (nullable). */
typedef struct
{
  const double *variances; /* As in TailorStepsJob. */
  TailorGapStep *steps;    /* (out): from gap 1 on. */
  TailorStepError *errors; /* (out): from step 1 on. */
  double *inverse;         /* (out): of the gaps' information, with a row for each gap. */
  double *shifts;          /* (out): as in TailorStepsJob. */
} TailorGapsDetails;

/* Scores @item of @state with the slope and mean intercept of @terms. @counts has a row for each of
 * its categories. The gaps of an anchor stay where they are. */
void tailor_gaps_eliminate (const TailorState *state,
                            gsize item,
                            const double *terms,
                            const double *counts,
                            const TailorGapsDetails *details,
                            TailorItemScore *score);

/* Moves the gaps of @state, whose items have moved there from the terms of @before. @steps is by
 * category. With @free_share 1 they also take their own step, and with 0 they only follow. */
void tailor_gaps_move (TailorState *state,
                       const TailorState *before,
                       const TailorGapStep *steps,
                       double free_share);
/* Restores the order of the graded items' steps. */
void tailor_gaps_confine (TailorState *state);

/* Gives @item first values that suit its @counts, among persons whose mean ability is @ability. */
void tailor_gaps_start (TailorState *state, gsize item, const double *counts, double ability);
/* The number of gaps that are estimated. */
gsize tailor_gaps_count (const TailorState *state);
