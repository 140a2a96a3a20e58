/* Whole scores and chances of passing for the methods that have no model of their own. They follow
 * from the answers that were asked, and from no others. docs/pass-or-fail.md has the method. */

#pragma once

#include "tailoring/tailor-method.h"

/* Fills the whole scores, their errors and the chances of passing of those who have answered and
 * have no chance of passing yet. The run has a cut, and @estimates its relations. */
void tailor_plain_scores_fill (const TailorRunState *state, TailorEstimates *estimates);
