/* What the Bayesian method has learned of the items, in the forms that the rest of the engine
 * takes. */

#pragma once

#include "tailoring/bayes/tailor-learner.h"
#include "tailoring/calibrated/tailor-implication.h"
#include "tailoring/whole-score/tailor-whole-score.h"

typedef struct _TailorLearnedBank TailorLearnedBank;

/* It reads @learner and @state, which must outlive it. */
TailorLearnedBank *tailor_learned_bank_new (const TailorLearner *learner,
                                            const TailorRunState *state);
void tailor_learned_bank_free (TailorLearnedBank *self);

/* Call it whenever the learner has changed, before anything below. */
void tailor_learned_bank_follow (TailorLearnedBank *self);

/* Returns: (transfer none): the whole test, in which each item is averaged over the doubt in it. */
const TailorWholeScore *tailor_learned_bank_get_whole_score (const TailorLearnedBank *self);
/* Returns: (transfer none): a word for each 64 items, for answers to be implied at @confidence. */
const TailorLimitWord *tailor_learned_bank_find_limits (TailorLearnedBank *self, double confidence);
/* The place of an item in the joint order: the ability at which it earns half its points. */
double tailor_learned_bank_place (const TailorLearnedBank *self, gsize index);
/* Fills @bank with the best estimates. An item that nobody has answered gets no parameters. */
void tailor_learned_bank_copy_to (const TailorLearnedBank *self, TailorBank *bank);
