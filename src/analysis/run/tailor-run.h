/* The detail of a `simulate` or `replay` result, finished or still running. */

#pragma once

#include "analysis/tailor-job.h"
#include "tailoring/tailor-log.h"

/* Immutable; it lives as long as its result. */
typedef struct
{
  TailorCohort *cohort; /* With labels. */
  TailorLog *log;
  /* Persons, then items. The final scores, which for TAILOR come from one more pass and so differ
   * from the last round's; NULL while the run is unfinished. */
  double *final_scores;
  /* Persons, then items: see tailor_cohort_get_positions(). */
  double *positions;
  TailorBank *learned_bank; /* (nullable) */
} TailorRun;

/* Returns: (transfer none): NULL unless @result is of a run. */
const TailorRun *tailor_result_get_run (const TailorResult *result);
