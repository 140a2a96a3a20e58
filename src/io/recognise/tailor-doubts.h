/* A reading checked against itself. Answers to one test go together; where they do not, the
 * likeliest cause is a judgement made in reading them. */

#pragma once

#include "data/tailor-answers.h"
#include "io/recognise/tailor-coding.h"

/* Asks or warns about the @answers that were read from @frame, as its @items. The
 * setting "accept-reading" turns every question here off. */
gboolean tailor_doubts_check (const TailorAnswers *answers,
                              const TailorCoding *items,
                              const TailorFrame *frame,
                              TailorReading *reading,
                              GError **error);
