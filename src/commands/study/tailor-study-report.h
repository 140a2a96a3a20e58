/* What a study shows: its sentence, notes, tables and figures. */

#pragma once

#include "commands/study/tailor-study-means.h"

/* Returns: (transfer full): a result of the `study` job with a copy of @study as its detail.
 * @origin is a request of that job with the design's settings. */
TailorResult *tailor_study_report (const TailorStudy *study,
                                   const TailorStudyMeans *means,
                                   const TailorRequest *origin);

/* The parts of the report. The overview is the tables of main outcomes and of CPU time. */
void tailor_study_add_tables (TailorResult *result,
                              const TailorStudy *study,
                              const TailorStudyMeans *means,
                              gboolean with_overview);
void tailor_study_add_figures (TailorResult *result,
                               const TailorStudy *study,
                               const TailorStudyMeans *means);

/* What a preset that repeats a published study reports in place of the overview. */
typedef struct
{
  const char *subject;    /* Marked with N_(). */
  TailorMeasure headline; /* In place of the validity. */
  /* Adds its own notes, tables and figures, and the sentence once there is one. */
  void (*add_findings) (TailorResult *result,
                        const TailorStudy *study,
                        const TailorStudyMeans *means);
} TailorPresetReport;

/* The comparison with Cudeck, McCormick and Cliff (1979). */
extern const TailorPresetReport tailor_paper_report;
