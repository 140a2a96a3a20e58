/* Answers listed item by item, for work on one item at a time that passes over missing cells. */

#pragma once

#include "data/tailor-answers.h"

/* Owns its arrays, which take 5 bytes for each answer. */
typedef struct
{
  gsize n_items;
  guint32 *starts;  /* Item j has the answers from starts[j] to before starts[j + 1]. */
  guint32 *persons; /* By answer, rising within an item. */
  guint8 *points;   /* By answer. Without partial credit, 1 is right and 0 wrong. */
} TailorAnswersByItem;

TailorAnswersByItem *tailor_answers_by_item_new (const TailorAnswers *answers);
void tailor_answers_by_item_free (TailorAnswersByItem *self);

/* Returns: (transfer full): for each item, the number of persons who answered it. */
guint32 *tailor_answers_count_by_item (const TailorAnswers *answers);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorAnswersByItem, tailor_answers_by_item_free)
