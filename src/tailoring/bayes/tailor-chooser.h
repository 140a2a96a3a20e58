/* Chooses a person's next item: by what it would tell of their whole score, and by what there is to
 * gain from learning about the item. */

#pragma once

#include "tailoring/bayes/tailor-learned-bank.h"

typedef struct _TailorChooser TailorChooser;

/* It reads @learner, @bank and @state, which must outlive it. */
TailorChooser *tailor_chooser_new (const TailorLearner *learner,
                                   const TailorLearnedBank *bank,
                                   const TailorRunState *state);
void tailor_chooser_free (TailorChooser *self);

/* Begins a run. */
void tailor_chooser_reset (TailorChooser *self);
/* Reconsiders each item's appeal, now that persons have given @n_rounds answers on average. */
void tailor_chooser_plan (TailorChooser *self, double n_rounds);

/* Fills @gains, as weigh() of a TailorMethodClass does, for the @candidate who is @person. They
 * have a random part, which stays the same until that person answers. Threads may call it at once,
 * and the next function too. */
void tailor_chooser_weigh (const TailorChooser *self,
                           gsize person,
                           const TailorCandidate *candidate,
                           float *gains);
/* Returns the eligible item with the greatest of those @gains, for which the caller lends the room.
 * There must be one. */
gsize tailor_chooser_choose (const TailorChooser *self,
                             gsize person,
                             const TailorCandidate *candidate,
                             float *gains);
