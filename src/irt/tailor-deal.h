/* Folds for cross-validation. */

#pragma once

#include "core/tailor-random.h"

/* Shuffles the persons and deals them round into @n_folds, at most 256, whose sizes then differ by
 * one at most. Returns: (transfer full): the fold of each person. */
guint8 *tailor_deal_folds (const TailorSeed *seed, gsize n_persons, gsize n_folds);

/* Whether @person is in an even sample of this @share of the persons, which always has the first.
 * It goes by the multiples of the golden ratio, which keep step with no rotation of booklets. */
static inline gboolean
tailor_is_in_even_sample (gsize person, double share)
{
  const double turns = (double) person * 1.618033988749895;

  return turns - (double) (gint64) turns < share;
}
