/* Rating items that are worded the other way round, so that agreeing means less of the trait. */

#pragma once

#include "data/tailor-answers.h"
#include "io/tailor-reading.h"

/* Turns round the points of the items that the setting "reverse-items" names. Where it is unset and
 * most items have several points, those are the ones that clearly run against the rest. */
gboolean tailor_reversal_apply (TailorAnswers *answers, TailorReading *reading, GError **error);
