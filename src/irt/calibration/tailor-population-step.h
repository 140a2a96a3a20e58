/* The M-step for populations. */

#pragma once

#include "irt/calibration/tailor-expectation.h"

/* A booklet's mean is drawn towards its group's as if by this many persons, and its variance
 * towards that within the group's booklets as if by this many. */
#define TAILOR_MEAN_PERSONS 0.5
#define TAILOR_VARIANCE_PERSONS 15.0

/* Fits the populations of @state to the expected numbers of persons. The first group's mean and
 * deviation may move too, and everything, items included, is then rescaled to make them 0 and 1
 * again (parameter expansion; Liu, Rubin & Wu 1998). Plain EM finds the scale very slowly. */
void tailor_population_step (TailorState *state, const TailorExpectation *expectation);
