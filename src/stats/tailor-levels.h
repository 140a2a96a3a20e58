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

/* The points that a person of this @level can expect on an item of this @easiness. */
static inline double
tailor_levels_expect_points (const TailorAnswers *answers,
                             gsize item,
                             double level,
                             double easiness)
{
  const guint full_points = tailor_answers_get_full_points (answers, item);

  return CLAMP (easiness + full_points * level, 0, full_points);
}

/* @answers without their labels and attributes, which would be slow to copy. It borrows their
 * cells. */
static inline TailorAnswers
tailor_answers_borrow_cells (const TailorAnswers *answers)
{
  TailorAnswers cells = *answers;

  cells.person_labels = cells.item_labels = NULL;
  cells.person_variables = cells.item_attributes = NULL;
  cells.reversed = NULL;
  cells.choices = NULL;

  return cells;
}
