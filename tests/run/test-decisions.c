/* How runs and comparisons report decisions, blueprints and partial credit. */

#include "commands/run/tailor-idle-settings.h"
#include "commands/run/tailor-run-tables.h"
#include "jobs/tailor-json.h"
#include "simulation/tailor-baseline.h"
#include "simulation/tailor-full-score.h"
#include "simulation/tailor-random-forms.h"
#include "tailor-testing.h"

static const double *
get_column (const TailorResult *result, const char *name, const char *key)
{
  const TailorTable *table = tailor_result_find_table (result, name);

  g_assert_cmpint (tailor_table_find_column (table, key), >=, 0);

  return tailor_table_get_numbers (table, tailor_table_find_column (table, key));
}

/* Returns: (transfer full): the result's JSON, or else the output called @name. */
static char *
write_out (const TailorResult *result, const char *name)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();

  if (name == NULL)
    {
      g_autoptr (TailorJson) json = tailor_json_new (stream);

      tailor_json_add_result (json, result);
      g_assert_true (tailor_json_finish (json, NULL));
    }
  for (const TailorOutput *output = result->job->outputs; output->name != NULL; output++)
    if (g_strcmp0 (output->name, name) == 0)
      g_assert_true (output->write (stream, result, NULL, NULL));

  return g_strndup (g_memory_output_stream_get_data (G_MEMORY_OUTPUT_STREAM (stream)),
                    g_memory_output_stream_get_data_size (G_MEMORY_OUTPUT_STREAM (stream)));
}

/* The shares are counted again from each person's decision and their points on file. */
static void
test_agreement_is_with_the_points (void)
{
  static const char *const cohorts[] = { "model=2pl persons=150 items=30",
                                         "model=gpcm categories=3 persons=150 items=15" };
  static const char *const methods[] = { "cut=16 method=tailor length=10", "cut=16 method=bayes",
                                         "cut=16 method=cat", "cut=16 method=short",
                                         "cut=16 method=fixed" };

  for (gsize k = 0; k < G_N_ELEMENTS (cohorts) * G_N_ELEMENTS (methods); k++)
    {
      g_autoptr (TailorCohort) cohort =
          tailor_test_simulate (cohorts[k / G_N_ELEMENTS (methods)], 4);
      g_autoptr (TailorResult) result =
          tailor_test_run_job ("replay", cohort->answers, methods[k % G_N_ELEMENTS (methods)]);
      const double *decisions = get_column (result, "persons", "decision");
      double n_false_passes = 0, n_false_fails = 0;

      for (gsize i = 0; i < 150; i++)
        {
          const gboolean passes = tailor_answers_sum_points (cohort->answers, i) >= 16;

          n_false_passes += decisions[i] == 1 && !passes;
          n_false_fails += decisions[i] == 0 && passes;
        }
      g_assert_cmpfloat_with_epsilon (tailor_result_get_value (result, "false_passes"),
                                      n_false_passes / 150, 1e-12);
      g_assert_cmpfloat_with_epsilon (tailor_result_get_value (result, "false_fails"),
                                      n_false_fails / 150, 1e-12);
      g_assert_cmpfloat_with_epsilon (tailor_result_get_value (result, "decision_agreement"),
                                      1 - (n_false_passes + n_false_fails) / 150, 1e-12);
      g_assert_cmpfloat (tailor_result_get_value (result, "decision_agreement"), >, 0.7);
      g_assert_true (isnan (tailor_result_get_value (result, "decision_accuracy")));
    }
}

static void
test_decisions_in_json (void)
{
  g_autoptr (TailorAnswers) answers = tailor_test_answers ("1111 .... 1000 1110");
  g_autoptr (TailorResult) result =
      tailor_test_run_job ("replay", answers, "method=fixed length=4 cut=3");
  g_autofree char *json = write_out (result, NULL);

  g_assert_nonnull (strstr (json, "\"person_decisions\":[true,null,false,true]"));
  g_assert_nonnull (strstr (json, "\"decision_agreement\":1,"));
}

/* The whole test agrees with itself, and yet it errs. Errorless answers do not. */
static void
test_agreement_is_not_accuracy (void)
{
  g_autoptr (TailorResult) noisy = tailor_test_run_job (
      "simulate", NULL, "model=rasch persons=2000 items=20 method=fixed length=20 cut=10");
  g_autoptr (TailorResult) errorless =
      tailor_test_run_job ("simulate", NULL, "persons=100 items=20 method=fixed length=20 cut=10");
  const double accuracy = tailor_result_get_value (noisy, "decision_accuracy");

  g_assert_cmpfloat (tailor_result_get_value (noisy, "decision_agreement"), ==, 1);
  g_assert_cmpfloat_with_epsilon (accuracy, 0.85, 0.05);
  g_assert_cmpfloat (tailor_result_get_value (noisy, "whole_accuracy"), ==, accuracy);
  g_assert_cmpfloat_with_epsilon (tailor_result_get_value (noisy, "decision_consistency"),
                                  accuracy - 0.05, 0.03);
  g_assert_cmpfloat (tailor_result_get_value (errorless, "decision_accuracy"), ==, 1);
  g_assert_cmpfloat (tailor_result_get_value (errorless, "decision_consistency"), ==, 1);
}

static void
test_lopsided_cut (void)
{
  g_autoptr (TailorResult) result = tailor_test_run_job (
      "simulate", NULL, "model=rasch persons=300 items=30 method=fixed pass-rate=0.95");

  g_assert_nonnull (strstr (result->sentence, "Passing everyone without a test would agree for 9"));
}

/* Half of the persons lack the easiest third of the items and half the hardest. Neither may lose or
 * gain by that, as they would by their points or by their share. */
static void
test_whole_score_with_booklets (void)
{
  g_autoptr (TailorCohort) truth = tailor_test_simulate ("model=rasch persons=1000 items=30", 2);
  g_autoptr (TailorAnswers) answers = NULL;
  g_autoptr (TailorCohort) cohort = NULL;
  double scores[1000];
  TailorMoments errors[2] = { 0 };

  for (gsize j = 0; j < 30; j++)
    truth->bank->items[j].b = (j - 14.5) / 8;
  tailor_cohort_draw_persons (truth, &(TailorSeed){ 2 }, NULL);
  answers = tailor_answers_select (truth->answers, NULL, 0, NULL, 0);
  for (gsize i = 0; i < 1000; i++)
    for (gsize j = 0; j < 10; j++)
      tailor_answers_set (answers, i, j + 20 * (i % 2), TAILOR_MISSING);

  cohort = tailor_full_score_new_cohort (answers, NULL);
  tailor_full_score_get_whole (cohort, scores, NULL);
  for (gsize i = 0; i < 1000; i++)
    tailor_moments_add (&errors[i % 2], scores[i] - tailor_answers_count_right (truth->answers, i));
  for (gsize booklet = 0; booklet < 2; booklet++)
    {
      g_assert_cmpfloat_with_epsilon (errors[booklet].mean, 0, 0.25);
      g_assert_cmpfloat (tailor_moments_get_sd (&errors[booklet]), <, 1.8);
    }
}

/* Half the persons lack the easier half of the items, so their share right understates them. */
static void
test_pass_rate_with_booklets (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=rasch persons=600 items=60", 3);
  g_autoptr (TailorAnswers) answers = tailor_answers_select (cohort->answers, NULL, 0, NULL, 0);
  g_autoptr (TailorResult) result = NULL;

  for (gsize i = 0; i < 600; i++)
    for (gsize j = 0; j < 60; j++)
      if (i % 2 == 1 && cohort->bank->items[j].b < 0)
        tailor_answers_set (answers, i, j, TAILOR_MISSING);

  result = tailor_test_run_job ("replay", answers, "method=fixed length=10 pass-rate=0.6");
  g_assert_cmpfloat_with_epsilon (tailor_result_get_value (result, "whole_share_passed"), 0.6,
                                  0.02);
}

/* Nobody here has full points on anything, so right or wrong tells nothing. */
static void
test_baseline_counts_points (void)
{
  g_autoptr (TailorAnswers) answers = tailor_test_answers ("0000 0000 0000");
  const double order[] = { 0, 1, 2 };

  tailor_answers_set_full_points (answers, (const guint8[]){ 3, 3, 3, 3 });
  for (gsize i = 0; i < 3; i++)
    for (gsize j = 0; j < 4; j++)
      tailor_answers_set_points (answers, i, j, i);

  g_assert_cmpfloat_with_epsilon (
      tailor_test_fixed_validity (answers, order, 2, 5, &(TailorSeed){ 1 }, NULL), 1, 1e-12);
}

static void
test_random_forms_keep_to_the_blueprint (void)
{
  g_autoptr (TailorTestPlan) plan = tailor_test_plan_new (30);
  g_autofree guint32 *orders = NULL;
  TailorRule *rule;

  plan->rules = tailor_rules_new (30);
  rule = tailor_rules_add (plan->rules, TAILOR_RULE_COUNT, "the first eight", 4, 4);
  for (guint32 j = 0; j < 8; j++)
    tailor_rule_add_term (rule, j, 1);

  g_assert_null (tailor_random_forms_draw (plan, 3, 30, 1, &(TailorSeed){ 1 }, NULL));
  orders = tailor_random_forms_draw (plan, 6, 30, 10, &(TailorSeed){ 1 }, NULL);
  for (const guint32 *order = orders; order < orders + 10 * 30; order += 30)
    {
      guint64 seen = 0;
      guint counts[5] = { 0 };

      for (gsize k = 0; k < 30; k++)
        {
          tailor_bits_set (&seen, order[k]);
          counts[k / 6] += order[k] < 8;
        }
      g_assert_cmpuint (tailor_bits_count_word (seen), ==, 30);
      g_assert_cmpuint (counts[0], ==, 4);
      g_assert_cmpuint (counts[1], ==, 4);
    }
  g_assert_cmpint (memcmp (orders, orders + 30, 6 * sizeof (guint32)), !=, 0);
}

static void
test_blueprint_table (void)
{
  g_autoptr (TailorResult) result =
      tailor_test_run_job ("simulate", NULL,
                           "model=2pl persons=50 items=20 method=cat length=6 "
                           "rules=length,,6,6;item,I3,1,1 enemy-sets=I1,I2;I4,I5");

  g_assert_cmpuint (tailor_table_get_n_rows (tailor_result_find_table (result, "blueprint")), ==,
                    3);
  g_assert_cmpfloat (get_column (result, "blueprint", "mean")[0], ==, 6);
  for (gsize row = 0; row < 3; row++)
    g_assert_cmpfloat (get_column (result, "blueprint", "met")[row], ==, 1);
}

/* A person's last line has their final score, whether they came together or alone. */
static void
test_full_log (void)
{
  static const char *const arrivals[] = {
    "model=2pl persons=1 items=20 method=cat length=4",
    "model=2pl persons=1 items=20 method=fixed length=4 arrival=one-by-one"
  };

  for (gsize k = 0; k < G_N_ELEMENTS (arrivals); k++)
    {
      g_autoptr (TailorResult) result = tailor_test_run_job ("simulate", NULL, arrivals[k]);
      g_autofree char *plain = write_out (result, "log");
      g_autofree char *full = write_out (result, "full-log");
      g_auto (GStrv) lines = g_strsplit (full, "\n", -1);
      g_auto (GStrv) cells = g_strsplit (lines[4], ",", -1);
      g_autoptr (TailorTable) audit =
          tailor_run_audit_trail (tailor_result_get_run (result), 0, G_MAXSIZE);

      g_assert_true (g_str_has_prefix (plain, "round,person,item,response\n"));
      g_assert_cmpstr (lines[0], ==, "round,person,item,response,estimate,se");
      g_assert_cmpfloat_with_epsilon (g_ascii_strtod (cells[4], NULL),
                                      get_column (result, "persons", "score")[0], 0.01);
      g_assert_cmpuint (tailor_table_get_n_rows (audit), ==, 4);
      g_assert_cmpfloat (tailor_table_get_number (audit, 3, 4), ==,
                         tailor_table_get_number (audit, 2, 5));
    }
}

static void
test_comparison (void)
{
  g_autoptr (TailorResult) run = tailor_test_run_job (
      "simulate", NULL, "model=2pl persons=400 items=40 method=cat pass-rate=0.6");
  g_autoptr (TailorResult) result = tailor_test_run_job (
      "compare", NULL,
      "model=2pl persons=400 items=40 method=cat,fixed pass-rate=0.6 replications=1");
  const double *responses = get_column (result, "curves", "responses_per_person");
  const double *agreement = get_column (result, "curves", "decision_agreement");

  g_assert_cmpfloat (get_column (result, "methods", "decision_agreement")[0], ==,
                     tailor_result_get_value (run, "decision_agreement"));
  g_assert_cmpfloat (get_column (result, "methods", "decision_accuracy")[0], ==,
                     tailor_result_get_value (run, "decision_accuracy"));
  g_assert_cmpfloat_with_epsilon (get_column (result, "methods", "decision_consistency")[0],
                                  tailor_result_get_value (run, "decision_consistency"), 0.03);
  g_assert_nonnull (
      strstr (result->sentence, "items on average give the same decision as all 40 for"));

  /* The curve of a test that stops when it is sure follows the certainty. */
  for (gsize k = 1; k < 5; k++)
    g_assert_cmpfloat (responses[k], >=, responses[k - 1]);
  g_assert_cmpfloat (responses[4], >, responses[0] + 3);
  g_assert_cmpfloat (agreement[4], >, agreement[0]);
  g_assert_cmpfloat (
      agreement[tailor_table_get_n_rows (tailor_result_find_table (result, "curves")) - 1], ==, 1);
}

/* From two replications the margin is so wide that it can hide a large gain. */
static void
test_comparison_settles_a_gain (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=1400 items=24", 1);
  g_autoptr (TailorResult) few =
      tailor_test_run_job ("compare", cohort->answers, "method=short cut=12 replications=2");
  g_autoptr (TailorResult) usual =
      tailor_test_run_job ("compare", cohort->answers, "method=short cut=12");

  g_assert_nonnull (strstr (few->sentence, "no clear gain"));
  g_assert_null (strstr (usual->sentence, "no clear gain"));
  g_assert_cmpfloat (tailor_result_get_value (usual, "replications"), >, 2);
}

/* The common length moves to where the blueprint can be met, and the curve has no other point. */
static void
test_comparison_under_a_blueprint (void)
{
  g_autoptr (TailorResult) result =
      tailor_test_run_job ("compare", NULL,
                           "model=2pl persons=100 items=30 method=cat rules=length,,8,8 "
                           "replications=2 target-validity=0.5");

  g_assert_cmpfloat (tailor_result_get_value (result, "common_length"), ==, 8);
  g_assert_cmpfloat (get_column (result, "common", "responses_per_person")[0], ==, 8);
  g_assert_true (isnan (get_column (result, "curves", "validity")[0]));
  g_assert_cmpfloat (get_column (result, "methods", "length_needed")[0], ==, 8);
}

static void
test_idle_settings (void)
{
  g_autoptr (TailorSettings) plain = tailor_test_method ("method=short");
  g_autoptr (TailorSettings) with_cut = tailor_test_method ("method=cat cut=3");
  g_auto (GStrv) real = tailor_list_idle_settings (plain, TRUE);
  g_auto (GStrv) simulated = tailor_list_idle_settings (with_cut, FALSE);

  g_assert_true (g_strv_contains ((const char *const *) real, "calibration-persons"));
  g_assert_true (g_strv_contains ((const char *const *) real, "certainty"));
  g_assert_false (g_strv_contains ((const char *const *) simulated, "calibration-persons"));
  g_assert_false (g_strv_contains ((const char *const *) simulated, "certainty"));
  g_assert_true (g_strv_contains ((const char *const *) simulated, "pass-rate"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  g_test_add_func ("/Tailor/Decisions/agreement-is-with-the-points",
                   test_agreement_is_with_the_points);
  g_test_add_func ("/Tailor/Decisions/decisions-in-json", test_decisions_in_json);
  g_test_add_func ("/Tailor/Decisions/agreement-is-not-accuracy", test_agreement_is_not_accuracy);
  g_test_add_func ("/Tailor/Decisions/lopsided-cut", test_lopsided_cut);
  g_test_add_func ("/Tailor/Decisions/whole-score-with-booklets", test_whole_score_with_booklets);
  g_test_add_func ("/Tailor/Decisions/pass-rate-with-booklets", test_pass_rate_with_booklets);
  g_test_add_func ("/Tailor/Decisions/baseline-counts-points", test_baseline_counts_points);
  g_test_add_func ("/Tailor/Decisions/random-forms-keep-to-the-blueprint",
                   test_random_forms_keep_to_the_blueprint);
  g_test_add_func ("/Tailor/Decisions/blueprint-table", test_blueprint_table);
  g_test_add_func ("/Tailor/Decisions/full-log", test_full_log);
  g_test_add_func ("/Tailor/Decisions/comparison", test_comparison);
  g_test_add_func ("/Tailor/Decisions/comparison-settles-a-gain", test_comparison_settles_a_gain);
  g_test_add_func ("/Tailor/Decisions/comparison-under-a-blueprint",
                   test_comparison_under_a_blueprint);
  g_test_add_func ("/Tailor/Decisions/idle-settings", test_idle_settings);

  return g_test_run ();
}
