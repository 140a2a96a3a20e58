/* The gaps between the steps of items worth several points, in logits. Their logarithms have a
 * normal prior, whose mean is learned from all such items. */

#pragma once

#include "tailoring/bayes/tailor-bayes-item.h"

typedef struct _TailorStepGaps TailorStepGaps;

/* Sets the offsets of those of the @n_items @items that have several full points. It owns the
 * offsets, and the items must outlive it. */
TailorStepGaps *tailor_step_gaps_new (TailorBayesItem *items, gsize n_items);
void tailor_step_gaps_free (TailorStepGaps *self);
/* Adds all that a step may change to @snapshot. */
void tailor_step_gaps_save (TailorStepGaps *self, GByteArray *snapshot);

/* Centres the prior of item @index's gaps on those of @prior, if it has as many thresholds. */
void tailor_step_gaps_expect (TailorStepGaps *self, gsize index, const TailorItem *prior);

/* Takes a step of Fisher scoring. @evidence is by the categories of @model. */
void tailor_step_gaps_update (TailorStepGaps *self,
                              const TailorBayesModel *model,
                              const TailorBayesEvidence *evidence);
