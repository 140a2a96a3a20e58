/* The engine's part in a run's results: what it does before and after the method estimates. */

#pragma once

#include "tailoring/tailor-method.h"

void tailor_estimates_init (TailorEstimates *self,
                            TailorMethodTraits traits,
                            gsize max_persons,
                            gsize n_items);
void tailor_estimates_clear (TailorEstimates *self);

/* Sets what a method need not set. */
void tailor_estimates_preset (TailorEstimates *self, const TailorRunState *state);
/* Adds the decisions and the stops, and takes away the scores that rest on no answer. */
void tailor_estimates_complete (TailorEstimates *self,
                                const TailorRunState *state,
                                TailorMethodTraits traits);
