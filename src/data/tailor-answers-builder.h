/* Makes answers from a list of cells, in time and memory that follow the list. */

#pragma once

#include "data/tailor-answers.h"

typedef struct _TailorAnswersBuilder TailorAnswersBuilder;

/* @full_points is (nullable), and copied. @n_expected is a guess of the number of answers. */
TailorAnswersBuilder *tailor_answers_builder_new (gsize n_persons,
                                                  gsize n_items,
                                                  const guint8 *full_points,
                                                  gsize n_expected);
void tailor_answers_builder_free (TailorAnswersBuilder *self);

/* Cells may come in any order, though person by person is the quickest. Of two in one place, the
 * later holds. Without partial credit, @points is 1 for right and 0 for wrong. */
void
tailor_answers_builder_add (TailorAnswersBuilder *self, gsize person, gsize item, guint points);

/* Frees @self. Returns: (transfer full): the answers, without labels. Compact ones have room for
 * just these cells. */
TailorAnswers *tailor_answers_builder_end (TailorAnswersBuilder *self, TailorStorage storage);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorAnswersBuilder, tailor_answers_builder_free)
