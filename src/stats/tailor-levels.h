/* The plainest account of answers with gaps: the points on an item are its easiness plus its full
 * points times the person's level. It compares persons who answered different items. */

#pragma once

#include "data/tailor-answers.h"

/* Fits the account by alternating least squares, from the items in @mask (nullable: all), which is
 * a row of bits. Fills @levels by person and @easiness by item, with 0 where there are no answers.
 */
void tailor_levels_fit (const TailorAnswers *answers,
                        const guint64 *mask,
                        double *levels,
                        double *easiness);

/* Word @w of the items in @mask (nullable: all) that @person answered. */
static inline guint64
tailor_answered_word (const TailorAnswers *answers, gsize person, gsize w, const guint64 *mask)
{
  const guint64 answered =
      tailor_answers_right_row (answers, person)[w] | tailor_answers_wrong_row (answers, person)[w];

  return mask != NULL ? answered & mask[w] : answered;
}
