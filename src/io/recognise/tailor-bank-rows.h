/* Banks that do not have one row for each item, as R's packages write them. */

#pragma once

#include "io/recognise/tailor-frame.h"

/* Gives a row to each item of a table that has rows of standard errors or intervals between those
 * of the estimates, or a row or a column for each parameter of each item.
 * Returns: (transfer full) (nullable): NULL if @frame is laid out in none of these ways. */
TailorGrid *tailor_bank_rows_gather (const TailorFrame *frame);
