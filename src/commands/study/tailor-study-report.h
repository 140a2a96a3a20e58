/* What a study shows: its sentence, notes, tables and figures. */

#pragma once

#include "commands/study/tailor-tally.h"

/* Returns: (transfer full): a result of the `study` job with a copy of @study as its detail.
 * @origin is a request of that job with the design's settings. */
TailorResult *tailor_study_report (const TailorStudy *study,
                                   const TailorTally *tally,
                                   const TailorRequest *origin);

/* The parts of the report. */
void
tailor_study_add_tables (TailorResult *result, const TailorStudy *study, const TailorTally *tally);
void
tailor_study_add_figures (TailorResult *result, const TailorStudy *study, const TailorTally *tally);

/* The comparison with Cudeck, McCormick and Cliff (1979), for a study of their design: everything
 * but the general tables and figures. */
void tailor_paper_report (TailorResult *result, const TailorStudy *study, const TailorTally *tally);
