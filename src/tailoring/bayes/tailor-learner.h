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
/* Says that the persons from @first to before @end have joined. */
void tailor_learner_add_persons (TailorLearner *self, gsize first, gsize end);
/* Takes in an answer that the run state has. Threads may call it for different persons at once. */
void tailor_learner_record (TailorLearner *self, const TailorResponse *response);
/* Improves the items by one pass over the answers. Of a cohort that is far larger than the items
 * need, it reads only a sample, unless it @reads_everyone. */
void tailor_learner_step (TailorLearner *self, TailorStepPurpose purpose, gboolean reads_everyone);
/* Steps that are taken between these two calls are undone by the second. */
void tailor_learner_save (TailorLearner *self);
void tailor_learner_restore (TailorLearner *self);

/* Finds the @posteriors of @n @persons, at most TAILOR_BAYES_BATCH, under the present items and the
 * prior that is the same for everyone. A rough posterior is good enough to choose an item by.
 * Threads may call it at once. */
void tailor_learner_score (const TailorLearner *self,
                           const guint32 *persons,
                           gsize n,
                           gboolean is_rough,
                           TailorBayesPosterior *posteriors);
/* Returns: (transfer none): the answers of @person. */
const TailorTranscript *tailor_learner_get_transcript (const TailorLearner *self, gsize person);
/* The error variance in how @person's part of the design is linked to the rest. */
double tailor_learner_get_link_variance (const TailorLearner *self, gsize person);

/* Returns: (transfer none): the persons whom the latest step read. */
const TailorCrowd *tailor_learner_get_crowd (const TailorLearner *self);
/* The abilities that persons are scored on. The items' further slopes beyond those mean nothing. */
guint tailor_learner_get_n_abilities (const TailorLearner *self);
/* Returns: (transfer none): those that the items' attributes name, if any. */
const TailorTestParts *tailor_learner_get_passages (const TailorLearner *self);
/* Returns: (transfer none): they stay at their address, and follow every step. */
const TailorBayesItem *tailor_learner_get_items (const TailorLearner *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorLearner, tailor_learner_free)
