/* Whether few cells hold an answer. What a method does should depend on this, and not on how the
 * answers happen to be stored. */

#pragma once

#include "data/tailor-answers.h"

/* A table is sparse if it has more than 512 items, and answers in fewer than one cell of 32. */
static inline gboolean
tailor_is_sparse (gsize n_persons, gsize n_items, gsize n_answers)
{
  return n_items > 512 && 32 * n_answers < n_persons * n_items;
}

static inline gboolean
tailor_answers_are_sparse (const TailorAnswers *self)
{
  return tailor_is_sparse (self->n_persons, self->n_items, tailor_answers_count (self));
}
