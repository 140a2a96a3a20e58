#include "commands/run/tailor-run-figures.h"
#include "tailor-testing.h"

static const char *const methods[] = { "method=tailor", "method=bayes", "method=bayes errorless",
                                       "method=cat",    "method=short", "method=fixed" };

static void
test_honest_about_gain (void)
{
  g_autoptr (TailorResult) errorless =
      tailor_test_run_job ("simulate", NULL, "persons=100 items=100");
  g_autoptr (TailorResult) noisy =
      tailor_test_run_job ("simulate", NULL, "model=3pl persons=600 items=80");

  g_assert_cmpfloat (tailor_result_get_value (errorless, "gained"), !=, 0);
  g_assert_cmpfloat (tailor_result_get_value (errorless, "implied_right"), ==, 1);
  g_assert_cmpfloat (tailor_result_get_value (noisy, "gained"), ==, 0);
  g_assert_nonnull (strstr (noisy->sentence, "Nothing was gained"));
}

static void
test_the_unanswered_are_unranked (void)
{
  g_autoptr (TailorAnswers) answers = tailor_test_answers ("11.0 .... 10.0 00.0 11.1");
  g_autoptr (TailorResult) result = tailor_test_run_job ("replay", answers, "criterion=100");
  const double *scores = tailor_result_get_run (result)->final_scores;

  for (gsize k = 0; k < 9; k++)
    g_assert_cmpint (isnan (scores[k]) != 0, ==, k == 1 || k == 5 + 2);
  g_assert_cmpfloat (tailor_result_get_value (result, "share_asked"), ==, 1);
  g_assert_cmpfloat (tailor_result_get_value (result, "person_agreement"), ==, 1);
  g_assert_true (isnan (tailor_result_get_value (result, "person_validity")));
}

/* Each gives a result without NaN in its words, or a message. */
static void
test_degenerate (void)
{
  static const char *const cases[] = { "1",       "1 0 1",       "1011",   "111 111",
                                       "000 000", "101 101 101", "... ..." };

  for (gsize k = 0; k < G_N_ELEMENTS (cases) * G_N_ELEMENTS (methods); k++)
    {
      g_autoptr (TailorRequest) request = tailor_request_new (&tailor_replay_job);
      g_autoptr (TailorDataset) dataset = tailor_dataset_new (TAILOR_DATASET_RESPONSES, "few.csv");
      g_autoptr (TailorResult) result = NULL;
      g_autoptr (GError) error = NULL;

      dataset->answers = tailor_test_answers (cases[k / G_N_ELEMENTS (methods)]);
      tailor_request_add_input (request, dataset);
      tailor_test_set (request->settings, methods[k % G_N_ELEMENTS (methods)]);
      if ((result = tailor_request_run (request, NULL, &error)) == NULL)
        g_assert_error (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED);
      else
        g_assert_null (strstr (result->sentence, "nan"));
      g_assert_true (k % G_N_ELEMENTS (methods) > 2
                     || (result != NULL) == (tailor_answers_count (dataset->answers) > 0));
    }
}

static void
test_stored (void)
{
  for (gsize m = 0; m < G_N_ELEMENTS (methods); m++)
    {
      g_autofree char *settings = g_strconcat ("model=2pl persons=60 items=20 ", methods[m], NULL);
      g_autoptr (TailorResult) result = tailor_test_run_job ("simulate", NULL, settings);
      g_autoptr (GVariant) stored = g_variant_ref_sink (tailor_result_to_variant (result));
      g_autoptr (TailorResult) loaded = tailor_job_load_result (stored, NULL);
      g_autoptr (GVariant) again = g_variant_ref_sink (tailor_result_to_variant (loaded));
      g_autoptr (TailorAnswers) seen =
          tailor_log_rebuild_seen (tailor_result_get_run (loaded)->log, 3);
      g_autoptr (TailorAnswers) before =
          tailor_log_rebuild_relations (tailor_result_get_run (result)->log, 3, seen, NULL);
      g_autoptr (TailorAnswers) after =
          tailor_log_rebuild_relations (tailor_result_get_run (loaded)->log, 3, seen, NULL);

      g_assert_cmpmem (g_variant_get_data (stored), g_variant_get_size (stored),
                       g_variant_get_data (again), g_variant_get_size (again));
      tailor_test_assert_same_answers (before, after);
    }
}

static void
test_between_rounds (void)
{
  g_autoptr (TailorResult) result = tailor_test_run_job ("simulate", NULL, "persons=12 items=9");
  const TailorRun *run = tailor_result_get_run (result);
  g_autoptr (TailorFigure) figure = tailor_run_order_figure (run, 2.25, 4);
  g_autoptr (TailorTable) trail = tailor_run_audit_trail (run, 4, 2);
  const double before =
      tailor_table_get_number (trail, 1, tailor_table_find_column (trail, "score_after"));
  const double after = tailor_log_get_round (run->log, 3)->scores.person_scores[4];
  gsize n_layers;
  const TailorLayer *layers = tailor_figure_get_layers (figure, 0, &n_layers);

  g_assert_cmpuint (n_layers, ==, 3);
  g_assert_cmpfloat (layers[0].x[3], ==, 2.25);
  g_assert_cmpfloat (layers[0].paths[3 * 12 + 4], ==, 0.75 * before + 0.25 * after);
  g_assert_cmpfloat (layers[2].paths[3], ==, layers[0].paths[3 * 12 + 4]);
  g_assert_cmpint (tailor_run_figure_get_member (run, layers[1].tag, 2), ==, 12 + 2);
}

static TailorResult *
replay_with_bank (const TailorAnswers *answers, TailorBank *bank, GError **error)
{
  g_autoptr (TailorRequest) request = tailor_request_new (&tailor_replay_job);
  g_autoptr (TailorDataset) dataset = tailor_dataset_new (TAILOR_DATASET_RESPONSES, "answers.csv");

  dataset->answers = tailor_answers_ref (answers);
  tailor_request_add_input (request, dataset);
  request->bank = tailor_dataset_new (TAILOR_DATASET_BANK, "bank.csv");
  request->bank->bank = bank;
  tailor_test_set (request->settings, "method=cat length=2");

  return tailor_request_run (request, NULL, error);
}

static void
test_bank_is_matched_by_name (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=30 items=4", 2);
  g_autoptr (GError) error = NULL;
  g_autoptr (TailorResult) straight =
      replay_with_bank (cohort->answers, tailor_bank_ref (cohort->bank), NULL);
  g_autoptr (TailorResult) shuffled = replay_with_bank (
      cohort->answers, tailor_bank_select (cohort->bank, (const guint32[]){ 2, 0, 3, 1 }, 4), NULL);

  g_assert_cmpmem (tailor_result_get_run (straight)->final_scores, 34 * sizeof (double),
                   tailor_result_get_run (shuffled)->final_scores, 34 * sizeof (double));
  g_assert_null (replay_with_bank (
      cohort->answers, tailor_bank_select (cohort->bank, (const guint32[]){ 0, 1, 3 }, 3), &error));
  g_assert_nonnull (strstr (error->message, "“I3”"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  g_test_add_func ("/Tailor/RunJob/honest-about-gain", test_honest_about_gain);
  g_test_add_func ("/Tailor/RunJob/the-unanswered-are-unranked", test_the_unanswered_are_unranked);
  g_test_add_func ("/Tailor/RunJob/degenerate", test_degenerate);
  g_test_add_func ("/Tailor/RunJob/stored", test_stored);
  g_test_add_func ("/Tailor/RunJob/between-rounds", test_between_rounds);
  g_test_add_func ("/Tailor/RunJob/bank-is-matched-by-name", test_bank_is_matched_by_name);

  return g_test_run ();
}
