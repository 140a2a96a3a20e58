/* The M-step for careless slips: an upper asymptote below 1, shared by the items of one kind. */

#pragma once

#include "irt/calibration/tailor-expectation.h"

/* Moves the slips of @state to where they will be once the items have followed them, and corrects
 * the items' gradients in @expectation for that move. */
void tailor_slips_step (TailorState *state, TailorExpectation *expectation);
