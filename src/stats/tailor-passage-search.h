/* The search for sets of items that depend on each other. */

#pragma once

#include "stats/tailor-residuals.h"

/* Sets @units[j] to the first item of item j's set, which is j itself for an item that stands
 * alone, and fits the loadings of @residuals to those units. Returns the number of sets.
 *
 * The evidence for a set is half the square of Z, the sum of its pairs' z over the root of their
 * number. Its price is the logarithm of the number of such sets that could have been chosen: few
 * for neighbouring items, and many for scattered ones. A set counts if its evidence exceeds its
 * price by so much that a sound test seldom shows any, if its items' mean Q3 is not negligible, and
 * if it does not rest on a few persons.
 */
gsize tailor_search_passages (TailorResiduals *residuals, guint32 *units);
