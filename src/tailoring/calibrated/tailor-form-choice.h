/* Choosing the items of a short form from a bank. */

#pragma once

#include "tailoring/tailor-run-state.h"

/* Fills the places of a form that a blueprint leaves shorter than its greatest length. */
#define TAILOR_NO_ITEM G_MAXUINT32

/* What a form is chosen on. It borrows its members. */
typedef struct
{
  const TailorRunState *state; /* For the cut and the blueprint. */
  const TailorSeed *seed;
  /* (nullable): the calibration sample, of whom those count who have @weights (nullable). An item
   * is worth the less, the fewer of them answered it. */
  const TailorAnswers *sample;
  const double *weights;
} TailorFormChoice;

/* Fills the form of @fold from its bank. Fails if no form meets the blueprint. */
gboolean tailor_form_choice_run (const TailorFormChoice *self,
                                 TailorPrecalibration *precalibration,
                                 gsize fold,
                                 TailorContext *context,
                                 GError **error);
