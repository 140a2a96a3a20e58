/* What the answers to one item say of its guessing, over the whole range. The likelihood is often
 * far from normal there: a flat easy item and a steep one with guessing can fit alike. */

#pragma once

#include "irt/calibration/tailor-expectation.h"

/* Guessing of 0, 0.06, … 0.6. */
#define TAILOR_PROFILE_POINTS 11
#define TAILOR_PROFILE_STEP 0.06

typedef struct
{
  /* The likelihood with slope and intercept integrated out under their priors. The greatest is 1.
   */
  double evidence[TAILOR_PROFILE_POINTS];
  double terms[TAILOR_PROFILE_POINTS][TAILOR_N_TERMS]; /* The best at each point. */
} TailorGuessProfile;

/* @expectation was last run on @state. */
void tailor_guess_profile_find (TailorGuessProfile *self,
                                const TailorState *state,
                                const TailorExpectation *expectation,
                                gsize item);
