/* The Equate page's analysis. Its files, groups and common items are those of the Efficiency page:
 * change the files there, through tailor-test-pair.h, and it follows. */

#pragma once

#include "app/model/tailor-analysis.h"
#include "forms/tailor-side.h"

extern const TailorAnalysisSpec tailor_equate_analysis;

/* Returns: (transfer none) (nullable): the file of a form. */
const TailorDataset *tailor_equate_analysis_get_form (TailorAnalysis *self, TailorTestSide side);
/* Whether the setting called @name bears on its files. None does until it has both. */
gboolean tailor_equate_analysis_uses (TailorAnalysis *self, const char *name);
