/* Folds for cross-validation. */

#pragma once

#include "core/tailor-random.h"

/* Shuffles the persons and deals them round into @n_folds, at most 256, whose sizes then differ by
 * one at most. Returns: (transfer full): the fold of each person. */
guint8 *tailor_deal_folds (const TailorSeed *seed, gsize n_persons, gsize n_folds);
