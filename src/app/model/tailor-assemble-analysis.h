/* The Assemble page's analysis. Its one input is the session's answers, or an item bank that was
 * opened on the page. The blueprint, pins and bars are all text in its settings, so projects and
 * undoing keep them. */

#pragma once

#include "app/model/tailor-analysis.h"
#include "assembly/tailor-blueprint.h"

extern const TailorAnalysisSpec tailor_assemble_analysis;

/* Returns: (transfer none) (nullable): the answers or the bank that the items come from. */
const TailorDataset *tailor_assemble_analysis_get_source (TailorAnalysis *self);
/* Its labels are NULL while there is no source. */
TailorItemPool tailor_assemble_analysis_get_pool (TailorAnalysis *self);
/* Makes @source (nullable) that. */
void tailor_assemble_analysis_open (TailorAnalysis *self, const TailorDataset *source);

/* Returns: (transfer full): the blueprint as it is set, as far as it can be read. */
TailorBlueprint *tailor_assemble_analysis_dup_blueprint (TailorAnalysis *self);
void tailor_assemble_analysis_set_blueprint (TailorAnalysis *self,
                                             const TailorBlueprint *blueprint);

/* Returns: (transfer full): by item of the pool, whether the @setting "pin" or "bar" lists it. */
gboolean *tailor_assemble_analysis_mark_listed (TailorAnalysis *self, const char *setting);
/* Lists @item in that @setting, which takes it off the other, or takes it off. */
void tailor_assemble_analysis_list_item (TailorAnalysis *self,
                                         const char *setting,
                                         gsize item,
                                         gboolean listed);
/* Returns: (transfer full): by item of the pool, whether it is in @form of the result. */
gboolean *tailor_assemble_analysis_mark_form (TailorAnalysis *self, gsize form);
gsize tailor_assemble_analysis_count_forms (TailorAnalysis *self);
