/* What the tests of studies and projects share. */

#pragma once

#include "analysis/study/tailor-study-file.h"
#include "tailor-testing.h"

/* A request for the job called @name, on @answers (nullable). */
TailorRequest *
study_test_request (const char *name, const TailorAnswers *answers, const char *assignments);
/* Asserts that it succeeds. */
TailorResult *study_test_run (const TailorRequest *request, guint n_threads);
/* Asserts that it fails with @code, and with a message that matches @pattern. */
void study_test_refuse (const TailorRequest *request, TailorError code, const char *pattern);

/* A number from a table of @result, which must be there. */
double
study_test_number (const TailorResult *result, const char *table, gsize row, const char *key);
/* Asserts the same rows, CPU time aside, the same fill, and the same JSON to the last digit. */
void study_test_assert_same (const TailorResult *a, const TailorResult *b);
