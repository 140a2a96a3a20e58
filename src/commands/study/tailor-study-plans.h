/* The blueprint, the cut and the prior bank of each cell of a study. */

#pragma once

#include "commands/run/tailor-examinees.h"
#include "commands/study/tailor-study-design.h"

/* Replaces the files of a blueprint in the settings of @request by their text, which a study can
 * store, and tell from another's. A prior bank goes into the digest of @data instead. @examinees
 * has a cohort only where there are real answers or a bank. */
gboolean tailor_study_read_plan_files (TailorRequest *request,
                                       const TailorExaminees *examinees,
                                       TailorStudyData *data,
                                       GError **error);

/* Returns: (transfer full): a TailorTestPlan for each cell, or NULL for one that needs none. With
 * real answers it is for all the items of the file. */
GPtrArray *tailor_study_load_plans (const TailorStudyDesign *design,
                                    const TailorRequest *request,
                                    TailorExaminees *examinees,
                                    TailorContext *context,
                                    GError **error);
