/* The search for booklets in who answered what. Callers use data/tailor-booklets.h. */

#pragma once

#include "data/tailor-answers.h"

/* Returns: (transfer full): candidate booklets, each a row of bits, as guint64. It is for the
 * caller to see whether they account for the answers. */
GArray *tailor_booklet_search (const TailorAnswers *answers);

/* Fills @row with the items that @person answered, and returns their number. */
gsize tailor_answers_get_answered (const TailorAnswers *self, gsize person, guint64 *row);
/* The number of items in @row that @booklet lacks. */
gsize tailor_count_strays (const guint64 *row, const guint64 *booklet, gsize stride);
