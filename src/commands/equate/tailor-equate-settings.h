/* The settings of the `equate` job. Its first file is form X, and its second form Y. */

#pragma once

#include "forms/tailor-side.h"
#include "jobs/tailor-job.h"

extern const TailorChoice tailor_equating_method_choices[];
extern const TailorChoice tailor_linking_choices[];

extern const TailorSettingGroup tailor_equate_method_settings;
extern const TailorSettingGroup tailor_equate_link_settings;
extern const TailorSettingGroup tailor_equate_score_settings;

void tailor_equate_declare (TailorSettings *settings);
/* Whether the setting called @name can matter, given the two files of @request. */
gboolean tailor_equate_uses_setting (const TailorRequest *request, const char *name);

/* Returns: (transfer none) */
static inline const TailorDataset *
tailor_equate_get_input (const TailorRequest *request, TailorTestSide side)
{
  return tailor_request_get_input (request, side == TAILOR_X ? 0 : 1);
}

/* The name of the setting that gives a score table's number of items. */
static inline const char *
tailor_equate_length_setting (TailorTestSide side)
{
  return side == TAILOR_X ? "x-items" : "y-items";
}
