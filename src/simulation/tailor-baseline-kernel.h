/* The inner loops of drawing random items. */

#pragma once

#include "core/tailor-kernel.h"
#include "data/tailor-answers.h"

/* Fills @scores with each person's number right on the items of @form, a full row of bits. The
 * @answers are dense. */
typedef void
TailorScoreFormKernel (const TailorAnswers *answers, const guint64 *form, guint16 *scores);
TAILOR_KERNEL_DECLARE (TailorScoreFormKernel, tailor_score_form);

/* Gives each person in @forms, which has the shape of @answers and is empty, the @limit among their
 * answers whose items have the earliest @turns. */
typedef void TailorTakeEarliestKernel (const TailorAnswers *answers,
                                       const guint16 *turns,
                                       gsize limit,
                                       TailorAnswers *forms);
TAILOR_KERNEL_DECLARE (TailorTakeEarliestKernel, tailor_take_earliest);
