/* The engine's record of a run: which items each person was offered, and what they have answered.
 * All its rows have one shape, so that on compact answers the memory follows the answers on file.
 */

#pragma once

#include "tailoring/tailor-run-state.h"

/* Owns its members. */
typedef struct
{
  TailorAnswers *seen;
  guint32 *n_asked; /* By person. */
  guint64 *unasked; /* Laid out like `seen`: the items that are offered and not answered. */
} TailorAnswerSheet;

/* @shape is NULL for dense rows. */
void tailor_answer_sheet_init (TailorAnswerSheet *self,
                               gsize max_persons,
                               gsize n_items,
                               const TailorCompactShape *shape);
void tailor_answer_sheet_clear (TailorAnswerSheet *self);

/* Says what the items are worth: @full_points (nullable), or one point each. */
void tailor_answer_sheet_set_full_points (TailorAnswerSheet *self, const guint8 *full_points);
/* Forgets every answer. */
void tailor_answer_sheet_reset (TailorAnswerSheet *self);
/* Offers the persons from @first to before @end every item or, with @offered (nullable), those that
 * have an answer there. A compact sheet needs @offered, in its own shape. */
void tailor_answer_sheet_offer (TailorAnswerSheet *self,
                                gsize first,
                                gsize end,
                                const TailorAnswers *offered);
/* Enters @n @responses. Whoever reaches @max_length has nothing left to be asked. Threads may enter
 * those of different persons at once. */
void tailor_answer_sheet_enter (TailorAnswerSheet *self,
                                const TailorResponse *responses,
                                gsize n,
                                gsize max_length);
/* Copies the unasked items of @person into @words, which are laid out like them. */
void tailor_answer_sheet_copy_unasked (const TailorAnswerSheet *self, gsize person, guint64 *words);
