/* A table that has each person's answers as one string in one cell, as scanners export them. */

#pragma once

#include "io/recognise/tailor-frame.h"

/* Returns: (transfer full) (nullable): @frame with a cell for each answer; NULL unless it has a
 * column of equally long answer strings, and no other items. */
TailorGrid *tailor_answer_strings_spread (const TailorFrame *frame);
