/* The M-step for items, and their priors.
 *
 * Slopes and guessing parameters have normal priors whose centres and spreads are learned from the
 * items themselves. The Rasch model is the case where the slopes have no spread. */

#pragma once

#include "irt/calibration/tailor-expectation-kernel.h"

/* A precision that holds a term where it is. */
#define TAILOR_PINNED 1e11
/* The learned centres: that of the slopes, and then that of guessing in each format. */
#define TAILOR_N_CENTRES (1 + TAILOR_N_FORMATS)

/* A normal belief. */
typedef struct
{
  double mean;
  double sd;
} TailorBelief;

typedef struct
{
  double centres[TAILOR_N_TERMS];
  double precisions[TAILOR_N_TERMS];
  /* The weight of each learned centre in the centre of its term. */
  double loadings[TAILOR_N_CENTRES];
} TailorItemPrior;

/* A step of Fisher scoring for one item. */
typedef struct
{
  double change[TAILOR_N_TERMS];
  TailorItemMatrix inverse; /* Of the information and the prior's precision together. */
} TailorItemStep;

/* The term whose prior has learned centre number @centre. */
static inline int
tailor_centre_get_term (int centre)
{
  return centre == 0 ? TAILOR_SLOPE : TAILOR_GUESS;
}

/* What is believed of learned centre number @centre before any item is seen. */
TailorBelief tailor_centre_get_belief (const TailorState *state, int centre);
/* The same for the centre of guessing in @format. */
TailorBelief tailor_format_get_belief (TailorItemFormat format);

/* Gives the priors in @state their starting values. */
void tailor_item_prior_start (TailorState *state);
TailorItemPrior tailor_item_prior_get (const TailorState *state, gsize item);

/* Brings @item within the limits of slope and guessing. */
void tailor_item_confine (double *item);
/* The step that @item would take if the priors stayed. It ends within the limits. */
TailorItemStep
tailor_item_solve (const TailorState *state, gsize item, const TailorItemScore *score);
/* Adds @change to @item, or a part of it if it is too long to trust. */
void tailor_item_move (double *item, const double *change);

/* Moves the items and the priors of @state by one step of Fisher scoring. Returns the effective
 * number of item parameters. */
double tailor_item_step (TailorState *state, const TailorItemScore *scores);
