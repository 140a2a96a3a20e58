/* The engine's part in a run's results: what it does before and after the method estimates. */

#pragma once

#include "tailoring/tailor-method.h"

/* For a run whose answers are @seen. */
void
tailor_estimates_init (TailorEstimates *self, TailorMethodTraits traits, const TailorAnswers *seen);
void tailor_estimates_clear (TailorEstimates *self);

/* Sets what a method need not set, and has @method estimate. Then it adds the decisions and the
 * stops, and takes away the scores that rest on no answer. */
void tailor_estimates_make (TailorEstimates *self,
                            const TailorMethodClass *klass,
                            TailorMethod *method,
                            gboolean scores_only);
