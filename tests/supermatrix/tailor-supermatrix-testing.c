#include "tailor-supermatrix-testing.h"

#include "tailor-testing.h"

TailorResult *
tailor_test_run_supermatrix (const char *assignments, const TailorAnswers *answers, GError **error)
{
  g_autoptr (TailorRequest) request = tailor_test_request ("supermatrix", answers, assignments);

  return tailor_request_run (request, NULL, error);
}

TailorSupermatrix *
tailor_test_supermatrix (const char *assignments)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TailorResult) result = tailor_test_run_supermatrix (assignments, NULL, &error);

  g_assert_no_error (error);

  return tailor_supermatrix_ref (result->detail);
}
