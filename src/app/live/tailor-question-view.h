/* A question as examinees see it, with its key marked.
 *
 * Signal: "key-chosen" (guint choice), where the key can be changed. */

#pragma once

#include <adwaita.h>

#include "data/tailor-questions.h"

#define TAILOR_TYPE_QUESTION_VIEW (tailor_question_view_get_type ())
G_DECLARE_FINAL_TYPE (TailorQuestionView, tailor_question_view, TAILOR, QUESTION_VIEW, GtkBox)

/* Gives each wrong choice a button that makes it the key. */
void tailor_question_view_allow_rekeying (TailorQuestionView *self);
/* Shows the question at @index of @questions (nullable), with the choice @key marked. */
void tailor_question_view_show (TailorQuestionView *self,
                                const TailorQuestions *questions,
                                gsize index,
                                gint key);
