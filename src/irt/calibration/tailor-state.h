/* Everything that an iteration of the calibration changes. */

#pragma once

#include "irt/calibration/tailor-calibration.h"
#include "irt/tailor-item-terms.h"

/* On the grid's steps a steeper item cannot be told from a step function. */
#define TAILOR_MAX_SLOPE 12.0
#define TAILOR_MAX_GUESS 0.85

/* All doubles, so that it can also be taken as one vector. */
typedef struct
{
  double centres[TAILOR_N_TERMS]; /* Of the items' normal priors. */
  double log_spreads[TAILOR_N_TERMS];
  double guess_contrast; /* Added to the centre of guessing for one kind of item, taken off for the
                            other. */
  double log_densities[TAILOR_MAX_GROUPS][TAILOR_QUADRATURE_POINTS];
  double items[][TAILOR_N_TERMS];
} TailorState;

static inline gsize
tailor_state_size (gsize n_items)
{
  return sizeof (TailorState) + n_items * TAILOR_N_TERMS * sizeof (double);
}
