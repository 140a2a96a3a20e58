/* Learns persons and items together from the answers seen, by marginal maximum a posteriori. */

#pragma once

#include "tailoring/bayes/tailor-bayes-kernel.h"
#include "tailoring/tailor-run-state.h"

typedef struct _TailorLearner TailorLearner;

TailorLearner *tailor_learner_new (gsize n_persons, gsize n_items);
void tailor_learner_free (TailorLearner *self);
/* Roughly the memory that it takes. */
gsize tailor_learner_estimate_bytes (gsize n_persons, gsize n_items);

/* Forgets everything. */
void tailor_learner_reset (TailorLearner *self);
/* Lets each person's prior depend on the items that they were offered, where those differ in an
 * orderly way. Call it once everyone has joined, and before anyone has answered. */
void tailor_learner_study_design (TailorLearner *self, const TailorRunState *state);
/* Improves the items, and with them the tables, by one pass over @seen. */
void tailor_learner_step (TailorLearner *self, const TailorAnswers *seen, TailorContext *context);

/* Finds the @posterior of @person under the present items, and the prior that is the same for
 * everyone. */
void tailor_learner_score (const TailorLearner *self,
                           const TailorAnswers *seen,
                           gsize person,
                           TailorBayesPosterior *posterior);
/* The error variance in how @person's part of the design is linked to the rest. */
double tailor_learner_get_link_variance (const TailorLearner *self, gsize person);

/* The persons who had answered by the latest step. */
gsize tailor_learner_get_n_persons (const TailorLearner *self);
/* Returns: (transfer none): both stay at their addresses, and follow every step. */
TailorBayesTables *tailor_learner_get_tables (TailorLearner *self);
const TailorBayesItem *tailor_learner_get_items (const TailorLearner *self);
