#include "tailor-study-testing.h"

static TailorResult *run_study (const TailorAnswers *answers, const char *format, ...)
    G_GNUC_PRINTF (2, 3);

static TailorResult *
run_study (const TailorAnswers *answers, const char *format, ...)
{
  g_autofree char *assignments = NULL;
  va_list arguments;

  va_start (arguments, format);
  assignments = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  return tailor_test_run_job ("study", answers, assignments);
}

static void
write_study (const char *assignments)
{
  tailor_result_unref (tailor_test_run_job ("study", NULL, assignments));
}

/* Leaves a study that was stopped before its first replication. */
static void
write_stopped_study (const char *assignments)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (TailorContext) context = tailor_context_new (1, cancellable);
  g_autoptr (TailorRequest) request = tailor_test_request ("study", NULL, assignments);
  g_autoptr (TailorResult) result = NULL;

  g_cancellable_cancel (cancellable);
  result = tailor_request_run (request, context, NULL);
  g_assert_true (result->partial);
}

static TailorRequest *
new_merge (const char *paths, const char *assignments)
{
  TailorRequest *request = tailor_test_request ("merge", NULL, assignments);

  request->paths = g_strsplit (paths, " ", -1);

  return request;
}

static void
test_merge (void)
{
  static const char *const designs[] = {
    "preset=cudeck-1979 replications=20",
    "method=tailor,fixed model=rasch,3pl fixed-bank=true replications=2",
    "persons=1,30 items=10 method=tailor,short replications=4",
  };
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl", 1);

  for (gsize i = 0; i < G_N_ELEMENTS (designs); i++)
    {
      const TailorAnswers *real = i == 2 ? cohort->answers : NULL;
      g_autoptr (TailorResult) whole = run_study (real, "%s", designs[i]);
      g_autoptr (TailorRequest) merge = new_merge ("3 1 2", "out=all overwrite=true");
      g_autoptr (TailorResult) merged = NULL;
      g_autoptr (TailorResult) longer = run_study (real, "%s replications=23", designs[i]);
      g_autoptr (TailorResult) extended = NULL;

      for (guint k = 1; k <= 3; k++)
        tailor_result_unref (
            run_study (real, "%s shard=%u/3 out=%u overwrite=true", designs[i], k, k));
      merged = tailor_test_run_on_threads (merge, 1);
      tailor_test_assert_same_studies (merged, whole);

      extended = run_study (NULL, "resume=all replications=23");
      tailor_test_assert_same_studies (extended, longer);
    }
}

static void
test_merge_refusals (void)
{
  static const char *const cases[][2] = {
    { "1", "Shards 2, 3 of 3 are missing*" },
    { "3 1", "Shard 2 of 3 is missing*" },
    { "1 2 3 2", "Shard 2 is repeated*" },
    { "1 seed 3", "“seed” is from another design than “1”*" },
    { "1 size 3", "*another design*" },
    { "1 longer 3", "*another design*" },
    { "1 halves 3", "*another design*" },
    { "1 stopped 3", "*“stopped” is not finished*" },
    { "1 text 3", "*not a Tailor project*" },
  };

  write_study ("replications=6 shard=1/3 out=1");
  write_study ("replications=6 shard=2/3 out=2");
  write_study ("replications=6 shard=3/3 out=3");
  write_study ("replications=6 shard=2/3 out=seed seed=2");
  write_study ("replications=6 shard=2/3 out=size items=39");
  write_study ("replications=7 shard=2/3 out=longer");
  write_study ("replications=6 shard=2/2 out=halves");
  write_stopped_study ("replications=6 shard=2/3 out=stopped");
  g_file_set_contents ("text", "a,b\n", -1, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (TailorRequest) merge = new_merge (cases[i][0], "");

      tailor_test_assert_refused (merge, TAILOR_ERROR_INPUT, cases[i][1]);
    }
}

static void
test_other_data (void)
{
  g_autoptr (TailorRequest) merge = new_merge ("1 2", "");

  for (guint k = 1; k <= 2; k++)
    {
      g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl", k);

      tailor_result_unref (run_study (cohort->answers, "replications=2 shard=%u/2 out=%u", k, k));
    }

  tailor_test_assert_refused (merge, TAILOR_ERROR_INPUT, "*another design*");
}

/* CPU times never repeat, so equal ones show that the rows were taken from the file. */
static void
test_continue (void)
{
  g_autoptr (TailorResult) first = run_study (NULL, "items=9,12 replications=3 out=a");
  g_autoptr (TailorResult) again = run_study (NULL, "items=9,12 replications=3 out=a");
  g_autoptr (TailorResult) unbroken = run_study (NULL, "items=9,12 replications=8");
  g_autoptr (TailorResult) copied = run_study (NULL, "resume=a out=b replications=8");
  g_autoptr (TailorStudyFile) a = tailor_study_file_load ("a", NULL, NULL);
  g_autoptr (TailorResult) resumed = NULL;

  g_assert_cmpfloat (tailor_test_get_number (again, "times", 1, "cpu_seconds.mean"), ==,
                     tailor_test_get_number (first, "times", 1, "cpu_seconds.mean"));
  tailor_test_assert_same_studies (copied, unbroken);
  g_assert_cmpuint (a->study->n_units, ==, 6);

  write_stopped_study ("items=9,12 replications=8 out=c");
  resumed = run_study (NULL, "resume=c");
  tailor_test_assert_same_studies (resumed, unbroken);
}

static void
test_nothing_is_wiped_out (void)
{
  static const char *const refused[] = {
    "replications=5 out=a seed=2",    "replications=4 out=a", "replications=5 out=a shard=1/2",
    "replications=5 out=answers.csv", "resume=a out=other",
  };
  g_autoptr (TailorRequest) changed = tailor_test_request ("study", NULL, "resume=a items=7");
  g_autoptr (TailorRequest) merge = new_merge ("a", "out=other");
  g_autoptr (TailorStudyFile) file = NULL;

  g_file_set_contents ("answers.csv", "a,b\n", -1, NULL);
  g_file_set_contents ("a", "", 0, NULL);
  write_study ("replications=5 out=a");
  write_study ("replications=5 out=other seed=3");
  for (gsize i = 0; i < G_N_ELEMENTS (refused); i++)
    {
      g_autoptr (TailorRequest) request = tailor_test_request ("study", NULL, refused[i]);

      tailor_test_assert_refused (request, TAILOR_ERROR_INPUT, "*allow overwriting*");
    }
  tailor_test_assert_refused (changed, TAILOR_ERROR_USAGE, "*its own design*");
  tailor_test_assert_refused (merge, TAILOR_ERROR_INPUT, "*allow overwriting*");

  write_study ("replications=2 out=a seed=2 overwrite=true");
  file = tailor_study_file_load ("a", NULL, NULL);
  g_assert_cmpuint (file->study->design->seed, ==, 2);
}

/* Copies a project that release 1.0.0 wrote into the working directory. */
static void
copy_format_1 (const char *name, const char *copy)
{
  g_autofree char *contents = NULL;
  gsize length;

  g_assert_true (
      g_file_get_contents (g_test_get_filename (G_TEST_DIST, "project", "format-1", name, NULL),
                           &contents, &length, NULL));
  g_assert_true (g_file_set_contents (copy, contents, (gssize) length, NULL));
}

/* Of a method whose results are exact on every CPU. */
static void
assert_same_mean (const TailorResult *a, const TailorResult *b, const char *key)
{
  g_assert_cmpfloat_with_epsilon (tailor_test_get_number (a, "cells", 0, key),
                                  tailor_test_get_number (b, "cells", 0, key), 1e-12);
}

static void
test_format_1_merges (void)
{
  const char *design =
      "model=2pl persons=30 items=15 method=tailor,bayes,cat,short,fixed length=5 replications=6";
  g_autoptr (TailorResult) whole = run_study (NULL, "%s", design);
  g_autoptr (TailorRequest) merge = new_merge ("1 2", "");
  g_autoptr (TailorResult) merged = NULL;

  copy_format_1 ("study-shard.tailor", "1");
  tailor_result_unref (run_study (NULL, "%s shard=2/2 out=2", design));
  merged = tailor_test_run_on_threads (merge, 1);

  g_assert_cmpfloat (tailor_result_get_value (merged, "replications"), ==, 6);
  assert_same_mean (merged, whole, "person_validity.mean");
  assert_same_mean (merged, whole, "tau_b.mean");
}

static void
test_format_1_continues (void)
{
  g_autoptr (TailorResult) continued = NULL;
  g_autoptr (TailorResult) unbroken = NULL;
  g_autoptr (TailorStudyFile) file = NULL;

  copy_format_1 ("study-real.tailor", "a");
  continued = run_study (NULL, "resume=a replications=7");
  file = tailor_study_file_load ("a", NULL, NULL);
  unbroken = run_study (tailor_request_get_input (file->origin, 0)->answers,
                        "persons=40 items=12 method=tailor,bayes,fixed length=5 replications=7");

  g_assert_cmpuint (file->study->n_units, ==, 7);
  assert_same_mean (continued, unbroken, "held_out_validity.mean");
  assert_same_mean (continued, unbroken, "item_agreement.mean");
}

/* The rows of a version that had other measures. */
static void
test_measures_go_by_name (void)
{
  g_autoptr (TailorResult) result = run_study (NULL, "replications=2");
  g_autoptr (GVariant) stored =
      g_variant_ref_sink (tailor_study_detail.to_variant (result->detail));
  g_autoptr (GVariant) changed = NULL;
  g_autoptr (TailorStudy) study = NULL;
  TailorMeasures measures;
  GVariantDict members;

  g_variant_dict_init (&members, stored);
  g_variant_dict_insert_value (
      &members, "measures", g_variant_new_parsed ("['responses_per_person', 'unknown', 'tau_b']"));
  g_variant_dict_insert_value (&members, "rows", g_variant_new_parsed ("[1.0, 2, 3, 4, 5, 6]"));
  changed = g_variant_ref_sink (g_variant_dict_end (&members));
  study = tailor_study_detail.from_variant (changed, NULL);

  g_assert_null (tailor_study_read_row (study, 1, &measures));
  g_assert_cmpfloat (measures.responses_per_person, ==, 4);
  g_assert_cmpfloat (measures.tau_b, ==, 6);
  g_assert_true (isnan (measures.share_asked));
}

/* Returns: (transfer full): @result, as a version that stored no definitions would have left it. */
static TailorResult *
make_earlier (TailorResult *result)
{
  g_autoptr (GVariant) stored =
      g_variant_ref_sink (tailor_study_detail.to_variant (result->detail));
  g_autoptr (GVariant) changed = NULL;
  GVariantDict members;

  g_variant_dict_init (&members, stored);
  g_variant_dict_remove (&members, "definitions");
  changed = g_variant_ref_sink (g_variant_dict_end (&members));
  tailor_study_free (result->detail);
  result->detail = tailor_study_detail.from_variant (changed, NULL);

  return result;
}

static void
test_definitions_are_not_mixed (void)
{
  const char *design = "model=2pl items=10 method=bayes length=5 ability-mean=2";
  g_autoptr (TailorRequest) request = tailor_test_request ("study", NULL, design);
  g_autoptr (TailorResult) unbroken = run_study (NULL, "%s replications=3", design);
  g_autoptr (TailorResult) continued = NULL;
  TailorMeasures first, last;

  request->previous = make_earlier (run_study (NULL, "%s replications=2", design));
  tailor_test_set (request->settings, "replications=3");
  continued = tailor_test_run_on_threads (request, 1);
  tailor_study_read_row (tailor_result_get_study (continued), 0, &first);
  tailor_study_read_row (tailor_result_get_study (continued), 2, &last);

  g_assert_false (isnan (first.bias));
  g_assert_cmpfloat (tailor_test_get_number (continued, "cells", 0, "bias.mean"), ==, last.bias);
  assert_same_mean (continued, unbroken, "person_validity.mean");
  g_assert_true (tailor_test_has_note (continued, "left out of the means: Bias, RMSE."));
}

/* Tests that stop at a precision were shorter. Their rows count for as long as they are alone. */
static void
test_stop_rules_are_not_mixed (void)
{
  const char *design = "model=2pl items=30 method=bayes precision=0.5";
  g_autoptr (TailorRequest) request = tailor_test_request ("study", NULL, design);
  g_autoptr (TailorResult) finished = NULL;
  g_autoptr (TailorResult) continued = NULL;
  TailorMeasures last;

  request->previous = make_earlier (run_study (NULL, "%s replications=2", design));
  tailor_test_set (request->settings, "replications=2");
  finished = tailor_test_run_on_threads (request, 1);
  assert_same_mean (finished, request->previous, "responses_per_person.mean");

  tailor_test_set (request->settings, "replications=3");
  continued = tailor_test_run_on_threads (request, 1);
  tailor_study_read_row (tailor_result_get_study (continued), 2, &last);
  g_assert_cmpfloat (tailor_test_get_number (continued, "cells", 0, "responses_per_person.mean"),
                     ==, last.responses_per_person);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();

  tailor_test_add_in_folder ("/Tailor/Shards/merge", test_merge);
  tailor_test_add_in_folder ("/Tailor/Shards/merge-refusals", test_merge_refusals);
  tailor_test_add_in_folder ("/Tailor/Shards/other-data", test_other_data);
  tailor_test_add_in_folder ("/Tailor/Shards/continue", test_continue);
  tailor_test_add_in_folder ("/Tailor/Shards/nothing-is-wiped-out", test_nothing_is_wiped_out);

  tailor_test_add_in_folder ("/Tailor/Shards/format-1-merges", test_format_1_merges);
  tailor_test_add_in_folder ("/Tailor/Shards/format-1-continues", test_format_1_continues);
  g_test_add_func ("/Tailor/Shards/stop-rules-are-not-mixed", test_stop_rules_are_not_mixed);
  g_test_add_func ("/Tailor/Shards/measures-go-by-name", test_measures_go_by_name);
  g_test_add_func ("/Tailor/Shards/definitions-are-not-mixed", test_definitions_are_not_mixed);

  return g_test_run ();
}
