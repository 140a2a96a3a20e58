/* What the tests of studies and projects share. */

#pragma once

#include "commands/study/tailor-study-file.h"
#include "tailor-testing.h"

/* Asserts that @request succeeds. */
TailorResult *tailor_test_run_on_threads (const TailorRequest *request, guint n_threads);
/* Asserts that it fails with @code, and with a message that matches @pattern. */
void
tailor_test_assert_refused (const TailorRequest *request, TailorError code, const char *pattern);

/* A number from a table of @result, which must be there. */
double
tailor_test_get_number (const TailorResult *result, const char *table, gsize row, const char *key);
/* Asserts the same rows, CPU time aside, the same fill, and the same JSON to the last digit. */
void tailor_test_assert_same_studies (const TailorResult *a, const TailorResult *b);
