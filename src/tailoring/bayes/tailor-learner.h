/* Learns persons and items together from the answers seen, by marginal maximum a posteriori. */

#pragma once

#include "core/tailor-context.h"
#include "tailoring/bayes/tailor-bayes-kernel.h"

typedef struct _TailorLearner TailorLearner;

TailorLearner *tailor_learner_new (gsize n_persons, gsize n_items);
void tailor_learner_free (TailorLearner *self);
/* Roughly the memory that it takes. */
gsize tailor_learner_estimate_bytes (gsize n_persons, gsize n_items);

/* Forgets everything. */
void tailor_learner_reset (TailorLearner *self);
/* Improves the items, and with them the tables, by one pass over @seen. */
void tailor_learner_step (TailorLearner *self, const TailorAnswers *seen, TailorContext *context);

/* Returns: (transfer none): both stay at their addresses, and follow every step. */
TailorBayesTables *tailor_learner_get_tables (TailorLearner *self);
const TailorBayesItem *tailor_learner_get_items (const TailorLearner *self);
