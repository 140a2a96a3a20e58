/* A logged run of a method, for the tests of the calibrated ones. */

#pragma once

#include "core/tailor-statistics.h"
#include "tailor-testing.h"
#include "tailoring/tailor-runner.h"

typedef struct
{
  TailorRunner *runner;
  const TailorOutcome *outcome;
} Run;

static inline void
run_clear (Run *self)
{
  tailor_runner_free (self->runner);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Run, run_clear)

static inline Run
run_with_plan (TailorContext *context,
               const char *assignments,
               const TailorCohort *cohort,
               const TailorBank *bank,
               const TailorTestPlan *plan)
{
  g_autoptr (TailorSettings) settings = tailor_test_method (assignments);
  g_autoptr (GError) error = NULL;
  Run run = { tailor_runner_new (settings, cohort->answers->n_persons, cohort->answers->n_items,
                                 TAILOR_RECORD_LOG, context, &error) };

  g_assert_no_error (error);
  tailor_runner_set_bank (run.runner, bank);
  if (plan != NULL)
    g_assert_true (tailor_runner_set_plan (run.runner, plan, NULL));
  run.outcome = tailor_runner_run (run.runner, cohort, &(TailorSeed){ 1 }, &error);
  g_assert_no_error (error);

  return run;
}

static inline Run
run_in (TailorContext *context,
        const char *assignments,
        const TailorCohort *cohort,
        const TailorBank *bank)
{
  return run_with_plan (context, assignments, cohort, bank, NULL);
}

static inline Run
run_method (const char *assignments, const TailorCohort *cohort)
{
  return run_in (NULL, assignments, cohort, NULL);
}

static inline gsize
item_asked (const Run *run, gsize person, gsize round)
{
  return tailor_round_find (tailor_log_get_round (tailor_runner_get_log (run->runner), round),
                            person)
      ->item;
}

static inline gsize
count_exposures (const TailorAnswers *seen, gsize item)
{
  gsize count = 0;

  for (gsize i = 0; i < seen->n_persons; i++)
    count += tailor_answers_get (seen, i, item) != TAILOR_MISSING;

  return count;
}

static inline double
validity (const Run *run, const TailorCohort *cohort)
{
  return tailor_spearman (run->outcome->estimates.person_scores, cohort->abilities,
                          cohort->answers->n_persons);
}
