/* Where each person stands under the items as they are learned so far. A person is scored again
 * only after their next answer, or after the items have changed. Threads may work on different
 * persons at once. */

#pragma once

#include "tailoring/bayes/tailor-learned-bank.h"

typedef struct _TailorScorer TailorScorer;

/* A person who has just been scored. The candidate points into the rest, so do not copy it. */
typedef struct
{
  TailorCandidate candidate;
  guint64 remaining[TAILOR_MAX_ITEMS / 64 + 1];
} TailorScored;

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
/* Fills @scored for the @person who has @posterior, which it borrows. */
void tailor_scorer_describe (const TailorScorer *self,
                             gsize person,
                             TailorBayesPosterior *posterior,
                             TailorScored *scored);

/* Whether @person is up to date, and a stop rule ends their test. So one who had stopped is asked
 * more if the items turn out to have told less than it seemed. */
gboolean tailor_scorer_has_stopped (const TailorScorer *self, gsize person);
/* Brings @person up to date, and returns their score and standard error. */
TailorStanding tailor_scorer_get_standing (TailorScorer *self, gsize person);

/* Brings everyone up to date, and fills what @estimates (nullable) has of them. Returns what their
 * scores imply under @limits; it borrows from both. */
TailorImplication tailor_scorer_score_everyone (TailorScorer *self,
                                                const TailorLimitWord *limits,
                                                TailorEstimates *estimates);
