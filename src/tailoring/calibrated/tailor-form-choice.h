/* Choosing the items of a short form from a bank. */

#pragma once

#include "core/tailor-context.h"
#include "data/tailor-answers.h"
#include "tailoring/tailor-precalibration.h"

/* Fills the form of @fold from its bank. An item counts in proportion to the share who answered it
 * in the calibration @sample (nullable), among the persons who have @weights (nullable). */
void tailor_short_form_choose (TailorPrecalibration *precalibration,
                               gsize fold,
                               const TailorAnswers *sample,
                               const double *weights,
                               TailorContext *context);
