/* What the tests of the supermatrix share. */

#pragma once

#include "supermatrix/tailor-supermatrix.h"
#include "jobs/tailor-job.h"

/* Runs the `supermatrix` job with @assignments, on @answers (nullable). */
TailorResult *
tailor_test_run_supermatrix (const char *assignments, const TailorAnswers *answers, GError **error);
/* Returns: (transfer full): the matrix of such a run, which must succeed. */
TailorSupermatrix *tailor_test_supermatrix (const char *assignments);
