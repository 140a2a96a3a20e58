/* The search for booklets in who answered what. Callers use data/tailor-booklets.h. */

#pragma once

#include "data/tailor-answers.h"

/* Returns: (transfer full): candidate booklets, each a row of bits, as guint64. It is for the
 * caller to see whether they account for the answers. */
GArray *tailor_booklet_search (const TailorAnswers *answers);

/* The number of the items answered in @row that are not in @booklet, a full row of bits. */
static inline gsize
tailor_answer_row_count_strays (const TailorAnswerRow *row, const guint64 *booklet)
{
  gsize n = 0;

  for (gsize w = 0; w < row->n_words; w++)
    {
      const guint64 strays =
          (row->right[w] | row->wrong[w]) & ~booklet[tailor_answer_row_get_place (row, w)];

      if (strays != 0)
        n += tailor_bits_count_word (strays);
    }

  return n;
}

/* Adds the items answered in @row to @items, a full row of bits. */
static inline void
tailor_answer_row_mark_items (const TailorAnswerRow *row, guint64 *items)
{
  for (gsize w = 0; w < row->n_words; w++)
    items[tailor_answer_row_get_place (row, w)] |= row->right[w] | row->wrong[w];
}
