/* Where each person stands under the items as they are learned so far. A person is scored again
 * only after their next answer, or after the items have changed. Threads may work on different
 * persons at once. */

#pragma once

#include "tailoring/bayes/tailor-learned-bank.h"

typedef struct _TailorScorer TailorScorer;

/* It reads @learner, @bank and @state, which must outlive it. */
TailorScorer *tailor_scorer_new (const TailorLearner *learner,
                                 const TailorLearnedBank *bank,
                                 const TailorRunState *state);
void tailor_scorer_free (TailorScorer *self);

/* Says that the items have changed, or that @person has joined or answered. */
void tailor_scorer_outdate_all (TailorScorer *self);
void tailor_scorer_outdate (TailorScorer *self, gsize person);

/* Scores @n @persons, at most TAILOR_BAYES_BATCH, and fills their @posteriors. */
void tailor_scorer_score (TailorScorer *self,
                          const guint32 *persons,
                          gsize n,
                          TailorBayesPosterior *posteriors);
/* The @person who has @posterior, which the result borrows. */
TailorCandidate
tailor_scorer_describe (const TailorScorer *self, gsize person, TailorBayesPosterior *posterior);

/* Whether @person is up to date, and a stop rule ends their test. So one who had stopped is asked
 * more if the items turn out to have told less than it seemed. */
gboolean tailor_scorer_has_stopped (const TailorScorer *self, gsize person);
/* Brings @person up to date, and returns their score and standard error. */
TailorStanding tailor_scorer_get_standing (TailorScorer *self, gsize person);

/* Brings everyone up to date, and fills what @estimates (nullable) has of them. */
void tailor_scorer_score_everyone (TailorScorer *self, TailorEstimates *estimates);
/* What everyone's scores imply under @limits, once they are up to date. It borrows from both. */
TailorImplication tailor_scorer_imply (const TailorScorer *self, const TailorLimitWord *limits);
