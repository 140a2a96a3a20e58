#pragma once

#include "core/tailor-settings.h"

typedef enum
{
  TAILOR_FORM_AIM_WHOLE,       /* The number right stands for that on the whole test. */
  TAILOR_FORM_AIM_DECISIONS,   /* The same near a cut. */
  TAILOR_FORM_AIM_INFORMATION, /* The most at the weakest of some abilities. */
  TAILOR_FORM_AIM_EFFICIENCY,  /* As efficient as an old form, with the fewest items. */
} TailorFormAim;

void tailor_assemble_declare (TailorSettings *settings);
/* The aim that is chosen, or else that which the other settings call for. */
TailorFormAim tailor_assemble_get_aim (const TailorSettings *settings, gboolean has_answers);
