/* The options of the items that hold raw choices, and the slot in which each code is kept. */

#pragma once

#include "data/tailor-raw-choices.h"
#include "io/recognise/tailor-coding.h"

/* Fills in the slots of the @n_items settled @items. Returns: (transfer full) (nullable): their
 * options with cells that are still to be filled, or NULL if no item holds raw choices. */
TailorRawChoices *
tailor_options_plan (TailorCoding *items, gsize n_items, gsize n_persons, const TailorGrid *grid);
