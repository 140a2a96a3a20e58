/* The parts of the command `assemble`, and what others may read from its result. */

#pragma once

#include "commands/assemble/tailor-form-validation.h"

/* It borrows the plan and the assembly. Its arrays are by form. */
typedef struct
{
  const TailorFormPlan *plan;
  const TailorAssembly *assembly;
  double cuts[TAILOR_MAX_FORMS];
  TailorFormQuality qualities[TAILOR_MAX_FORMS]; /* On all of the plan's evidence. */
  /* With answers, from cross-validation. Else the quality is the forms' mean, and the rest NAN. */
  TailorFormValidation validation;
  TailorFormQuality random; /* Only with answers. */
} TailorAssembleFindings;

void tailor_assemble_summarise (TailorResult *result, const TailorAssembleFindings *findings);
void tailor_assemble_add_tables (TailorResult *result, const TailorAssembleFindings *findings);
void tailor_assemble_add_figures (TailorResult *result, const TailorAssembleFindings *findings);

gsize tailor_assemble_result_count_forms (const TailorResult *result);
/* Returns: (transfer full): the names of the items of @form, from 0, which @result owns. */
GPtrArray *tailor_assemble_result_list_items (const TailorResult *result, gsize form);
/* Returns: (transfer none) (nullable): all that the setting "rules" or "enemy-sets" and the file
 * beside it said, as the text of that @setting. */
const char *tailor_assemble_result_get_blueprint (const TailorResult *result, const char *setting);
