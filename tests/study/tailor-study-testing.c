#include "tailor-study-testing.h"

#include "jobs/tailor-print.h"

TailorResult *
tailor_test_run_on_threads (const TailorRequest *request, guint n_threads)
{
  g_autoptr (TailorContext) context = tailor_context_new (n_threads, NULL);
  g_autoptr (GError) error = NULL;
  TailorResult *result = tailor_request_run (request, context, &error);

  g_assert_no_error (error);

  return result;
}

void
tailor_test_assert_refused (const TailorRequest *request, TailorError code, const char *pattern)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (tailor_request_run (request, NULL, &error));
  g_assert_error (error, TAILOR_ERROR, (int) code);
  if (!g_pattern_match_simple (pattern, error->message))
    g_assert_cmpstr (error->message, ==, pattern);
}

double
tailor_test_get_number (const TailorResult *result, const char *table, gsize row, const char *key)
{
  const TailorTable *found = tailor_result_find_table (result, table);

  g_assert_nonnull (found);
  g_assert_cmpint (tailor_table_find_column (found, key), >=, 0);

  return tailor_table_get_number (found, row, tailor_table_find_column (found, key));
}

static GBytes *
to_json (const TailorResult *result)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();

  g_assert_true (tailor_result_print (result, TRUE, stream, NULL));
  g_output_stream_close (stream, NULL, NULL);

  return g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (stream));
}

void
tailor_test_assert_same_studies (const TailorResult *a, const TailorResult *b)
{
  const TailorStudy *of_a = tailor_result_get_study (a), *of_b = tailor_result_get_study (b);
  g_autoptr (GBytes) json_a = to_json (a);
  g_autoptr (GBytes) json_b = to_json (b);

  g_assert_cmpuint (of_a->n_units, ==, of_b->n_units);
  for (gsize row = 0; row < of_a->n_units * of_a->design->n_arms; row++)
    {
      TailorMeasures x, y;

      g_assert_cmpstr (tailor_study_read_row (of_a, row, &x), ==,
                       tailor_study_read_row (of_b, row, &y));
      x.cpu_seconds = y.cpu_seconds;
      g_assert_cmpmem (&x, sizeof x, &y, sizeof y);
    }

  g_assert_cmpmem (of_a->fill, of_a->n_fill * sizeof (TailorFillSum), of_b->fill,
                   of_b->n_fill * sizeof (TailorFillSum));
  g_assert_true (g_bytes_equal (json_a, json_b));
}
