/* The detail of a `simulate` or `replay` result, finished or still running. */

#pragma once

#include "jobs/tailor-job.h"
#include "tailoring/tailor-log.h"

/* Immutable; it lives as long as its result. The arrays hold persons and then items. */
typedef struct
{
  TailorCohort *cohort; /* With labels. */
  TailorLog *log;
  /* The final scores, which for TAILOR come from one more pass and so differ from the last round's;
   * NULL while the run is unfinished. */
  double *final_scores;
  double *positions; /* See tailor_cohort_get_positions(). */

  TailorBank *learned_bank; /* (nullable) */
  gboolean is_unjudged;     /* Most persons were not offered its form, so it has no validity. */
} TailorRun;

extern const TailorJobClass tailor_simulate_job;
extern const TailorJobClass tailor_replay_job;
extern const TailorDetailClass tailor_run_detail;

/* Returns: (transfer none): NULL unless @result is of a run. */
const TailorRun *tailor_result_get_run (const TailorResult *result);

/* A run of @cohort that has no log yet. */
TailorRun *tailor_run_new (const TailorCohort *cohort);
/* An unfinished run of the same cohort, with a snapshot of @log. It shares the positions. */
TailorRun *tailor_run_with_log (const TailorRun *self, const TailorLog *log);
void tailor_run_free (TailorRun *self);

/* Returns: (transfer none): the method that it ran, with its style and traits. */
const TailorMethodClass *tailor_run_get_method (const TailorRun *self);
/* Everyone's scores after @round; after the last of a finished run, the final ones. Those who have
 * given or been given no answer by the end get NAN. */
void tailor_run_get_scores (const TailorRun *self, gsize round, double *scores);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorRun, tailor_run_free)
