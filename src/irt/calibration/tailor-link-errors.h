/* The errors that items inherit from the links between booklets' populations. */

#pragma once

#include "irt/calibration/tailor-expectation.h"

/* Adds to @covariances, which hold the populations at their estimates, what comes of not knowing
 * each population's mean and spread. @expectation was last run on @state. */
void tailor_link_errors_add (const TailorState *state,
                             const TailorExpectation *expectation,
                             TailorItemMatrix *covariances);
