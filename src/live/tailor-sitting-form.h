/* A sitting of one form: some of the questions, which everybody gets. */

#pragma once

#include "core/tailor-settings.h"
#include "data/tailor-questions.h"

/* Returns: (transfer full) (nullable): those of @questions that the setting "form" names, or all of
 * them where it is not given. With a form, and unless they say otherwise, @settings are changed to
 * give everybody the whole of it. */
TailorQuestions *tailor_sitting_form_take (const TailorQuestions *questions,
                                           TailorSettings *settings,
                                           GError **error);
