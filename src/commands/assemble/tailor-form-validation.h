/* How well forms do for persons who had no part in choosing them. The whole procedure is repeated
 * without each fifth of the persons, and its forms and cut scores are judged on that fifth. */

#pragma once

#include "commands/assemble/tailor-form-quality.h"

/* Means over the folds and the forms. */
typedef struct
{
  TailorFormQuality quality;
  /* From items that are calibrated on the judges alone, and NAN where those are too few. */
  double log_efficiency[TAILOR_FORM_CURVE_POINTS];
  /* The same for the aims that go by parameters: the information or the relative efficiency, at the
   * weakest of the plan's abilities. */
  double level;
} TailorFormValidation;

/* @plan has answers, and @assembly came from all of them. */
gboolean tailor_form_validate (const TailorFormPlan *plan,
                               const TailorAssembly *assembly,
                               TailorFormValidation *validation,
                               TailorContext *context,
                               GError **error);

/* The mean quality of forms of @length items that are drawn at random, without regard to rules. */
TailorFormQuality
tailor_form_judge_random (const TailorFormPlan *plan, gsize length, const TailorContext *context);
