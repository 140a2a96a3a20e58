/* The options of the items that hold raw choices, and the slot in which each code is kept. */

#pragma once

#include "data/tailor-answers.h"
#include "io/recognise/tailor-coding.h"

/* Fills in the slots of the settled @items. Returns: (transfer full) (nullable): their
 * options with cells that are still to be filled, or NULL if no item holds raw choices. They have
 * the size and shape of @answers. */
TailorRawChoices *
tailor_options_plan (TailorCoding *items, const TailorAnswers *answers, const TailorGrid *grid);
