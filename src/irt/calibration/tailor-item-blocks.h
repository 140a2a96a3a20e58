/* Each item's own block of the observed information, inverted: its covariance if the other items
 * were known.
 *
 * A vector has the terms of each item, and then an entry for each category. That of a gap says how
 * far the gap moves beyond following its item's terms, so no block joins the two. */

#pragma once

#include "irt/calibration/tailor-expectation.h"
#include "irt/calibration/tailor-item-step.h"

/* Guessing below this rests on its limit. */
#define TAILOR_LEAST_FREE_GUESS 0.002

typedef struct
{
  /* Borrowed. */
  const TailorState *state;
  const TailorExpectation *expectation;
  TailorItemMatrix *covariances; /* By item. */
  TailorStepError *step_errors;  /* (nullable): by category. */

  /* Owned. */
  TailorItemPrior *priors;  /* By item, as far as the errors trust them. */
  TailorGapStep *gap_steps; /* By category: how the gaps follow their items. */
  double **gap_covariances; /* By item: a row for each of its gaps, or NULL. */
} TailorItemBlocks;

/* The categories from @first up to @end. */
typedef struct
{
  gsize first;
  gsize end;
} TailorGapRange;

/* Fills @covariances and @step_errors. @expectation was last run on @state. The result is
 * incomplete if that is cancelled. */
TailorItemBlocks *tailor_item_blocks_new (const TailorState *state,
                                          const TailorExpectation *expectation,
                                          TailorItemMatrix *covariances,
                                          TailorStepError *step_errors);
void tailor_item_blocks_free (TailorItemBlocks *self);

/* Whether a term is no parameter of the model, or rests on a limit. */
gboolean tailor_item_blocks_is_held (const TailorItemBlocks *self, gsize item, int term);
/* The gaps of @item that are estimated. */
TailorGapRange tailor_item_blocks_get_gaps (const TailorItemBlocks *self, gsize item);
/* Multiplies @vector by the inverted blocks. */
void tailor_item_blocks_apply (const TailorItemBlocks *self, double *vector);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorItemBlocks, tailor_item_blocks_free)
