/* From the codes of a wide table to the bits of its answers, eight cells at a time. */

#pragma once

#include "data/tailor-answers.h"
#include "io/recognise/tailor-coding.h"

/* Returns: (transfer full): answers without labels, with a row for each of the frame's and a column
 * for each of the settled @items. Fails past the limits, or if cancelled. */
TailorAnswers *tailor_wide_cells_read (const TailorFrame *frame,
                                       TailorCoding *items,
                                       gsize n_items,
                                       TailorReading *reading,
                                       GError **error);
