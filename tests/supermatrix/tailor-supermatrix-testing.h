/* What the tests of the supermatrix share. */

#pragma once

#include "jobs/tailor-job.h"
#include "supermatrix/tailor-supermatrix.h"

/* Runs the `supermatrix` job with @assignments, on @answers (nullable). */
TailorResult *
tailor_test_run_supermatrix (const char *assignments, const TailorAnswers *answers, GError **error);
/* Returns: (transfer full): the matrix of such a run, which must succeed. */
TailorSupermatrix *tailor_test_supermatrix (const char *assignments);
