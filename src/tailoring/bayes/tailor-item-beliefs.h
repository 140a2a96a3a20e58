/* What the Bayesian method believes of the items' general slopes, intercepts and guessing: a normal
 * posterior for each item, under a prior whose means and variances are learned from all of them. */

#pragma once

#include "irt/tailor-bank.h"
#include "tailoring/bayes/tailor-bayes-item.h"

typedef struct _TailorItemBeliefs TailorItemBeliefs;

/* It keeps the terms and their doubts up to date in the @n_items @items, which must outlive it. */
TailorItemBeliefs *tailor_item_beliefs_new (TailorBayesItem *items, gsize n_items);
void tailor_item_beliefs_free (TailorItemBeliefs *self);

/* Forgets all evidence. @prior_bank (nullable) hints at how the items differ from each other. */
void tailor_item_beliefs_reset (TailorItemBeliefs *self, const TailorBank *prior_bank);
/* Adds all that a step may change, but for the items, to @snapshot. */
void tailor_item_beliefs_save (TailorItemBeliefs *self, GByteArray *snapshot);

/* Takes a step of Fisher scoring for the items and their prior, and moves to the scale on which
 * @crowd has mean 0 and deviation 1. @evidence (by item) is that of all the answers. It starts from
 * the terms in the items, so others may change those between steps. */
void tailor_item_beliefs_update (TailorItemBeliefs *self,
                                 const TailorBayesEvidence *evidence,
                                 const TailorCrowd *crowd);
