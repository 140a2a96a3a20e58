#include "tailor-testing.h"

static char *
write_bank (const TailorResult *result)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();

  g_assert_true (result->job->outputs[0].write (stream, result, NULL, NULL));
  g_assert_true (g_output_stream_write_all (stream, "", 1, NULL, NULL, NULL));

  return g_strdup (g_memory_output_stream_get_data (G_MEMORY_OUTPUT_STREAM (stream)));
}

static void
test_names_what_is_odd (void)
{
  g_autoptr (TailorAnswers) answers =
      tailor_test_answers ("1.000 1.100 1.110 1.111 1.010 1.101 .....");
  g_autoptr (TailorResult) result = tailor_test_run_job ("calibrate", answers, "model=2pl");
  const TailorTable *items = tailor_result_find_table (result, "items");

  g_assert_true (tailor_test_has_note (result, "Everyone passed 1 item: I1."));
  g_assert_true (tailor_test_has_note (result, "no parameters: I2."));
  g_assert_true (tailor_test_has_note (result, "1 person gave no answers"));
  g_assert_true (tailor_test_has_note (result, "D = 1"));
  g_assert_nonnull (strstr (result->sentence, "2 items need a look"));
  g_assert_true (isnan (tailor_table_get_number (items, 1, tailor_table_find_column (items, "b"))));
  g_assert_cmpfloat (tailor_result_get_value (result, "n_persons"), ==, 6);
}

static void
test_stored_result_keeps_its_bank (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=3pl persons=300 items=12", 1);
  g_autoptr (TailorResult) result = tailor_test_run_job ("calibrate", cohort->answers, "model=3pl");
  g_autoptr (GVariant) stored = g_variant_ref_sink (tailor_result_to_variant (result));
  g_autoptr (TailorResult) loaded = tailor_job_load_result (stored, NULL);
  g_autofree char *before = write_bank (result);
  g_autofree char *after = write_bank (loaded);

  g_assert_true (g_str_has_prefix (before, "item,a,b,c,d,scaling"));
  g_assert_cmpstr (before, ==, after);
  g_assert_cmpuint (loaded->figures->len, ==, 4);
}

/* However poor the answers, every single value can be shown. */
static void
test_poor_answers (void)
{
  static const char *const cohorts[] = {
    "model=guttman persons=40 items=40",
    "model=2pl persons=3 items=30",
    "model=3pl persons=20 items=300",
    "model=2pl persons=200 items=2",
    "model=2pl persons=150 items=12 discrimination=0.05",
    "model=3pl persons=150 items=40 missing-share=0.95",
  };
  static const char *const models[] = { "model=auto", "model=rasch", "model=rasch no-prior=true",
                                        "model=3pl no-prior=true" };

  for (gsize k = 0; k < G_N_ELEMENTS (cohorts) * G_N_ELEMENTS (models); k++)
    {
      g_autoptr (TailorCohort) cohort =
          tailor_test_simulate (cohorts[k / G_N_ELEMENTS (models)], k);
      g_autoptr (TailorResult) result =
          tailor_test_run_job ("calibrate", cohort->answers, models[k % G_N_ELEMENTS (models)]);

      for (gsize c = 0; c < tailor_table_get_n_columns (result->values); c++)
        if (tailor_table_get_column (result->values, c)->kind == TAILOR_COLUMN_NUMBER)
          g_assert_cmpfloat (fabs (tailor_table_get_number (result->values, 0, c)), <, 1e5);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  g_test_add_func ("/Tailor/CalibrateJob/names-what-is-odd", test_names_what_is_odd);
  g_test_add_func ("/Tailor/CalibrateJob/stored-result-keeps-its-bank",
                   test_stored_result_keeps_its_bank);
  g_test_add_func ("/Tailor/CalibrateJob/poor-answers", test_poor_answers);

  return g_test_run ();
}
