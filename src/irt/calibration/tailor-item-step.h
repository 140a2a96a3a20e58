/* The M-step for items, and their priors.
 *
 * Slopes and guessing parameters have normal priors whose centres and spreads are learned from the
 * items themselves. The Rasch model is the case where the slopes have no spread. */

#pragma once

#include "irt/calibration/tailor-expectation-kernel.h"

/* A precision that holds a term where it is. */
#define TAILOR_PINNED 1e11

typedef struct
{
  double centres[TAILOR_N_TERMS];
  double precisions[TAILOR_N_TERMS];
} TailorItemPrior;

/* Gives the priors in @state their starting values. */
void tailor_item_prior_start (TailorState *state, TailorFitModel model);
TailorItemPrior
tailor_item_prior_get (const TailorState *state, TailorFitModel model, gboolean no_prior);
/* The precision with which the centre of @term's prior is known beforehand. */
double tailor_item_prior_get_anchor (int term, gboolean no_prior);

/* Brings @item within the limits of slope and guessing. */
void tailor_item_confine (double *item);

/* Moves the items and the priors of @state by one step of Fisher scoring. Returns the effective
 * number of item parameters. */
double tailor_item_step (TailorState *state,
                         const TailorItemScore *scores,
                         const gint8 *kinds,
                         gsize n_items,
                         TailorFitModel model,
                         gboolean no_prior);
