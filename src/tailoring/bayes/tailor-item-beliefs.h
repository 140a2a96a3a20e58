/* What the Bayesian method believes of the items: a normal posterior for each, under a normal
 * prior whose means and variances are learned from all of them. */

#pragma once

#include "tailoring/bayes/tailor-bayes-kernel.h"

typedef struct _TailorItemBeliefs TailorItemBeliefs;

TailorItemBeliefs *tailor_item_beliefs_new (gsize n_items);
void tailor_item_beliefs_free (TailorItemBeliefs *self);

/* Forgets all evidence. */
void tailor_item_beliefs_reset (TailorItemBeliefs *self);
/* The persons, as a pass over their answers found them. */
typedef struct
{
  double depth; /* Answers per person. */
  double mean;  /* Of ability, on the present scale. */
  double sd;
} TailorCrowd;

/* Takes a step of Fisher scoring for the items and their prior, and moves to the scale on which
 * @crowd has mean 0 and deviation 1. @evidence (by item) is that of all the answers, at the present
 * beliefs. */
void tailor_item_beliefs_update (TailorItemBeliefs *self,
                                 const TailorBayesEvidence *evidence,
                                 const TailorCrowd *crowd);

/* Adds @shifts, by item, to the difficulties. */
void tailor_item_beliefs_shift (TailorItemBeliefs *self, const double *shifts);

void tailor_item_beliefs_get (const TailorItemBeliefs *self, gsize index, TailorBayesItem *item);
