/* The explanation of a cell, in words and numbers.
 *
 * Signal: "element-chosen" (const TailorElement *element): a name in the evidence was activated. */

#pragma once

#include <adwaita.h>

#include "supermatrix/tailor-explanation.h"

#define TAILOR_TYPE_EXPLANATION_VIEW (tailor_explanation_view_get_type ())
G_DECLARE_FINAL_TYPE (TailorExplanationView,
                      tailor_explanation_view,
                      TAILOR,
                      EXPLANATION_VIEW,
                      AdwBin)

/* It keeps neither argument. */
void tailor_explanation_view_show (TailorExplanationView *self,
                                   const TailorExplanation *explanation,
                                   const TailorSupermatrix *matrix);
