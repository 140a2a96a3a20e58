/* The main way in which persons differ in the items that they were offered: along a chain of
 * booklets, say, or from the easy to the hard end of an adaptive test. No answer is looked at. */

#pragma once

#include "tailoring/tailor-run-state.h"

/* Returns: (transfer full) (nullable): each person's place on the axis, standardised, from the
 * items that are eligible before anyone has answered. NULL where there is no such axis: everyone
 * was offered much the same items, or random ones, or sets of items that nothing links. */
float *tailor_design_axis_find (const TailorRunState *state);

/* The mean of @values, by item, over the items in a row of bits; 0 for an empty row. */
double tailor_row_average (const guint64 *row, gsize stride, const double *values);
/* Adds @value times @weight to the @sums, and @weight to the @weights, of the items in a row. */
void tailor_row_spread (const guint64 *row,
                        gsize stride,
                        double value,
                        double weight,
                        double *sums,
                        double *weights);
