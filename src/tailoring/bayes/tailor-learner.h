/* Learns persons and items together from the answers seen, by marginal maximum a posteriori. */

#pragma once

#include "tailoring/bayes/tailor-further-abilities.h"

typedef struct _TailorLearner TailorLearner;

/* It follows @state, which must outlive it. @n_abilities may be TAILOR_DIMENSIONS_AUTO. */
TailorLearner *tailor_learner_new (const TailorRunState *state, gsize n_abilities);
void tailor_learner_free (TailorLearner *self);
/* Roughly the memory that it takes. */
gsize tailor_learner_estimate_bytes (gsize n_persons, gsize n_items);

/* Forgets everything, and takes up the run's points, content areas and prior bank. */
void tailor_learner_reset (TailorLearner *self);
/* Lets each person's prior depend on the items that they were offered, where those differ in an
 * orderly way. Call it once everyone has joined, and before anyone has answered. */
void tailor_learner_study_design (TailorLearner *self);
/* Improves the items by one pass over the answers. */
void tailor_learner_step (TailorLearner *self, TailorStepPurpose purpose);

/* Finds the @posteriors of @n @persons, at most TAILOR_BAYES_BATCH, under the present items and the
 * prior that is the same for everyone. Threads may call it at once. */
void tailor_learner_score (const TailorLearner *self,
                           const guint32 *persons,
                           gsize n,
                           TailorBayesPosterior *posteriors);
/* The error variance in how @person's part of the design is linked to the rest. */
double tailor_learner_get_link_variance (const TailorLearner *self, gsize person);

/* The persons who had answered by the latest step. */
gsize tailor_learner_get_n_persons (const TailorLearner *self);
/* The abilities that persons are scored on. The items' further slopes beyond those mean nothing. */
guint tailor_learner_get_n_abilities (const TailorLearner *self);
/* Returns: (transfer none): those that the items' attributes name, if any. */
const TailorTestParts *tailor_learner_get_passages (const TailorLearner *self);
/* Returns: (transfer none): they stay at their address, and follow every step. */
const TailorBayesItem *tailor_learner_get_items (const TailorLearner *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorLearner, tailor_learner_free)
