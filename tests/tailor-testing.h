/* What the tests share. */

#pragma once

#include "jobs/tailor-job.h"
#include "tailoring/tailor-method.h"

/* Returns: (transfer full): the path of a file in the shared folder beside the checkout. Where it
 * is absent, it marks the test as skipped and returns NULL. */
char *tailor_test_shared_path (const char *relative_path);

/* Applies @assignments, such as "persons=40 model=2pl". */
void tailor_test_set (TailorSettings *settings, const char *assignments);
/* Simulates a cohort from such assignments. */
TailorCohort *tailor_test_simulate (const char *assignments, guint64 seed);
/* Labelled answers from rows of 1, 0 and . (missing), such as "11. 010". */
TailorAnswers *tailor_test_answers (const char *rows);
void tailor_test_assert_same_answers (const TailorAnswers *a, const TailorAnswers *b);

/* The settings of a method, from such assignments. */
TailorSettings *tailor_test_method (const char *assignments);
/* A request for the job called @name, on @answers (nullable), which go by the name answers.csv. */
TailorRequest *
tailor_test_request (const char *name, const TailorAnswers *answers, const char *assignments);
/* Runs that request, and asserts that it succeeds. */
TailorResult *
tailor_test_run_job (const char *name, const TailorAnswers *answers, const char *assignments);
/* Whether one of the notes holds @words. */
gboolean tailor_test_has_note (const TailorResult *result, const char *words);
/* Reads a file of the shared folder. Where it is absent, as tailor_test_shared_path(). */
TailorDataset *tailor_test_load_shared (const char *relative_path, TailorDatasetKind kind);

/* The validity of @limit random items, scored by the share right, against the @positions of the
 * persons of one linked set. */
double tailor_test_fixed_validity (const TailorAnswers *answers,
                                   const double *positions,
                                   double limit,
                                   guint n_draws,
                                   const TailorSeed *seed,
                                   TailorContext *context);

/* Adds a test that has an empty folder as its working directory. */
void tailor_test_add_in_folder (const char *path, GTestFunc func);
