/* The main way in which persons differ in the items that they were offered: along a chain of
 * booklets, say, or from the easy to the hard end of an adaptive test. No answer is looked at. */

#pragma once

#include "tailoring/tailor-run-state.h"

/* Returns: (transfer full) (nullable): each person's place on the axis, standardised, from the
 * items that are eligible before anyone has answered. NULL where there is no such axis: everyone
 * was offered much the same items, or random ones, or sets of items that nothing links. */
float *tailor_design_axis_find (const TailorRunState *state);
