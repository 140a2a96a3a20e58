/* From the codes of a wide table to the bits of its answers, eight cells at a time. */

#pragma once

#include "data/tailor-answers.h"
#include "io/recognise/tailor-coding.h"

/* Fills @answers, which has a row for each of the frame's and a column for each of @items. */
void tailor_wide_cells_fill (TailorAnswers *answers,
                             const TailorFrame *frame,
                             const TailorCoding *items,
                             TailorContext *context);
