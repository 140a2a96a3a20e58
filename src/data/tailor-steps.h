/* The steps of items with partial credit. An item that is worth m points has m steps, and step k is
 * passed with k points or more. TAILOR knows only right and wrong, so it takes each step as an
 * item. */

#pragma once

#include "data/tailor-answers.h"

/* Owns its arrays. */
typedef struct
{
  gsize n_items;
  gsize n_steps;
  guint32 *first; /* Item j has the steps from first[j] to before first[j + 1]. */
  guint32 *item_of_step;
} TailorSteps;

/* Returns NULL for @answers without partial credit. */
TailorSteps *tailor_steps_new (const TailorAnswers *answers);
void tailor_steps_free (TailorSteps *self);

/* Returns: (transfer full): the member `first`, for answers without partial credit too. */
guint32 *tailor_steps_list_first (const TailorAnswers *answers);

/* Returns: (transfer full): missing answers with a column for each step. If @by_item is compact, so
 * are they, with room for the steps of each cell that it has room for. */
TailorAnswers *tailor_steps_new_answers (const TailorSteps *self, const TailorAnswers *by_item);
/* Sets, in @by_step, the cells of the steps of @item for a @person who earned @points on it. */
void tailor_steps_set_points (const TailorSteps *self,
                              TailorAnswers *by_step,
                              gsize person,
                              gsize item,
                              guint points);
/* Returns: (transfer full): @answers with a column for each step, labelled as “Q3 ≥ 2” if they have
 * labels. Without partial credit, they themselves. */
TailorAnswers *tailor_answers_split_steps (const TailorAnswers *answers);
/* Fills @by_item from @by_step: an item's answer is known once those of all its steps are. */
void
tailor_steps_join (const TailorSteps *self, const TailorAnswers *by_step, TailorAnswers *by_item);
/* Says in @notes that steps were taken as items, if @answers have partial credit. */
void tailor_steps_add_note (const TailorAnswers *answers, GPtrArray *notes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorSteps, tailor_steps_free)
