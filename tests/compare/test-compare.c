#include <gsl/gsl_cdf.h>

#include "data/tailor-answers-builder.h"
#include "forms/tailor-information.h"
#include "simulation/tailor-full-score.h"
#include "simulation/tailor-replication.h"
#include "stats/tailor-regression.h"
#include "tailor-testing.h"

static double
get_cell (const TailorResult *result, const char *method, const char *key)
{
  const TailorTable *table = tailor_result_find_table (result, "methods");

  for (gsize row = 0; row < tailor_table_get_n_rows (table); row++)
    if (g_str_equal (tailor_table_get_text (table, row, 0), method))
      return tailor_table_get_number (table, row, tailor_table_find_column (table, key));

  g_assert_not_reached ();
}

/* An easy test against a hard one, so that the curve is far from flat. */
static void
test_formula_1_follows_formula_7 (void)
{
  const gsize n = 40000, length = 60;
  const TailorSimulation simulation = { TAILOR_MODEL_2PL, n, 2 * length, .ability = { .sd = 1 } };
  g_autoptr (TailorCohort) cohort = tailor_cohort_new_simulated (&simulation);
  g_autofree TailorRegression *regressions = g_new0 (TailorRegression, 2);
  g_autofree double *scores = g_new (double, n);
  guint32 items[2][60];

  for (gsize j = 0; j < 2 * length; j++)
    {
      cohort->bank->items[j] =
          (TailorItem){ 1.2, (j < length ? -1.5 : -0.5) + 2.0 * (j % length) / length, 0, 1 };
      items[j / length][j % length] = j;
    }
  tailor_cohort_draw_persons (cohort, &(TailorSeed){ 1 }, NULL);
  for (gsize test = 0; test < 2; test++)
    {
      g_autoptr (TailorAnswers) answers =
          tailor_answers_select (cohort->answers, NULL, 0, items[test], length);

      for (gsize i = 0; i < n; i++)
        scores[i] = tailor_answers_count_right (answers, i);
      tailor_regression_add (&regressions[test], cohort->abilities, scores, n);
    }

  for (guint percentile = 10; percentile <= 90; percentile += 20)
    {
      const double theta = gsl_cdf_ugaussian_Pinv (percentile / 100.0);
      const double exact =
          tailor_information_at (cohort->bank, items[0], length, theta).number_right
          / tailor_information_at (cohort->bank, items[1], length, theta).number_right;
      const TailorInterval re =
          tailor_regression_get_efficiency (&regressions[0], &regressions[1], percentile);

      g_assert_cmpfloat_with_epsilon (log (re.estimate), log (exact), 0.15);
      g_assert_cmpfloat_with_epsilon (log (re.upper / re.lower), 0.2, 0.15);
      g_assert_true (percentile != 10 || re.lower > 1.3);
    }
}

static void
test_first_replication_is_the_run (void)
{
  g_autoptr (TailorResult) run =
      tailor_test_run_job ("simulate", NULL, "model=2pl persons=200 items=30 seed=5");
  g_autoptr (TailorResult) result = tailor_test_run_job (
      "compare", NULL, "model=2pl persons=200 items=30 seed=5 method=tailor replications=1");

  g_assert_cmpfloat_with_epsilon (get_cell (result, "tailor", "validity"),
                                  tailor_result_get_value (run, "person_validity"), 1e-12);
  g_assert_cmpfloat (get_cell (result, "tailor", "responses_per_person"), ==,
                     tailor_result_get_value (run, "responses_per_person"));
}

/* A test that is read from the first rounds of a long run is the very test of that length. */
static void
test_long_run_holds_the_short_one (void)
{
  static const char *const methods[] = { "tailor", "bayes", "cat", "short", "fixed" };

  for (gsize m = 0; m < G_N_ELEMENTS (methods); m++)
    {
      g_autofree char *common =
          g_strdup_printf ("model=2pl persons=150 items=30 seed=5 length=8 method=%s", methods[m]);
      g_autofree char *once = g_strconcat (common, " replications=1", NULL);
      g_autoptr (TailorResult) run = tailor_test_run_job ("simulate", NULL, common);
      g_autoptr (TailorResult) result = tailor_test_run_job ("compare", NULL, once);

      g_assert_cmpfloat_with_epsilon (get_cell (result, methods[m], "validity"),
                                      tailor_result_get_value (run, "person_validity"), 1e-9);
    }
}

static void
test_items_and_persons_take_turns (void)
{
  g_autoptr (TailorCohort) truth = tailor_test_simulate ("model=2pl persons=61 items=12", 3);
  g_autoptr (TailorCohort) real = tailor_full_score_new_cohort (truth->answers, NULL);
  const TailorCohortSource source = {
    TAILOR_SAMPLING_HOLD_OUT, { .n_persons = 61, .n_items = 8 }, .real = real, .n_groups = 3
  };
  guint n_held_out[12] = { 0 }, n_tested[61] = { 0 };

  for (guint r = 0; r < 6; r++)
    {
      const TailorSeed seed = { 7, .replication = r };
      g_auto (TailorReplication) drawn = { 0 };

      tailor_replication_draw (&drawn, &source, &seed, &seed, NULL);
      for (gsize j = 8; j < 12; j++)
        n_held_out[drawn.items[j]]++;
      for (gsize i = 0; i < drawn.cohort->answers->n_persons; i++)
        {
          n_tested[drawn.persons[i]]++;
          g_assert_cmpfloat (drawn.cohort->positions[i], ==,
                             tailor_answers_count_right (real->answers, drawn.persons[i]) / 12.0);
        }
    }
  for (gsize j = 0; j < 12; j++)
    g_assert_cmpuint (n_held_out[j], ==, 2);
  for (gsize i = 0; i < 61; i++)
    g_assert_cmpuint (n_tested[i], ==, 2);
}

static void
test_many_persons_are_dealt_into_groups (void)
{
  g_autoptr (TailorCohort) truth = tailor_test_simulate ("model=2pl persons=10200 items=9", 3);
  g_autoptr (TailorResult) dealt = tailor_test_run_job ("compare", truth->answers, "method=fixed");
  g_autoptr (TailorResult) whole =
      tailor_test_run_job ("compare", truth->answers, "method=fixed replications=3");

  g_assert_true (tailor_test_has_note (dealt, "3 groups"));
  g_assert_false (tailor_test_has_note (whole, "groups"));
  g_assert_cmpfloat_with_epsilon (get_cell (dealt, "fixed", "validity"),
                                  get_cell (whole, "fixed", "validity"), 0.03);
}

/* TAILOR cannot relate so many items to each other. */
static void
test_goes_on_without_a_method (void)
{
  TailorAnswersBuilder *builder = tailor_answers_builder_new (40, 20001, NULL, 0);
  g_autoptr (TailorAnswers) answers = NULL;
  g_autoptr (TailorResult) result = NULL;
  g_autoptr (TailorRequest) replay = NULL;
  g_autoptr (GError) error = NULL;

  for (gsize i = 0; i < 40; i++)
    for (gsize k = 0; k < 21; k++)
      tailor_answers_builder_add (builder, i, 1000 * k, (7 * i + 11 * k) % 40 < i);
  answers = tailor_answers_builder_end (builder, TAILOR_STORAGE_COMPACT);
  tailor_answers_ensure_labels (answers);

  result = tailor_test_run_job ("compare", answers, "method=tailor,fixed replications=1");
  g_assert_true (tailor_test_has_note (result, "“TAILOR” cannot be judged"));
  g_assert_cmpfloat (get_cell (result, "fixed", "responses_per_person"), >, 1);

  replay = tailor_test_request ("replay", answers, "method=tailor");
  g_assert_null (tailor_request_run (replay, NULL, &error));
  g_assert_error (error, TAILOR_ERROR, TAILOR_ERROR_LIMIT);
  g_assert_nonnull (strstr (error->message, "Bayesian"));
}

static void
test_simulated (void)
{
  g_autoptr (TailorResult) result =
      tailor_test_run_job ("compare", NULL, "persons=300 items=60 length=12 replications=3");

  g_assert_cmpfloat (get_cell (result, "bayes", "validity"), >,
                     get_cell (result, "bayes", "fixed_validity"));
  g_assert_cmpfloat (get_cell (result, "cat", "equivalent_length"), >, 18);
  g_assert_cmpfloat (get_cell (result, "bayes", "calibration_responses"), ==, 0);
  g_assert_cmpfloat (get_cell (result, "short", "calibration_responses"), >, 0);
  g_assert_cmpfloat_with_epsilon (get_cell (result, "fixed", "overlap"), 1, 1e-12);
  g_assert_cmpfloat_with_epsilon (get_cell (result, "fixed", "unused"), 0.8, 1e-12);
  g_assert_nonnull (strstr (result->sentence, "TAILOR: no "));
  g_assert_true (tailor_test_has_note (result, "true item parameters"));
  g_assert_cmpuint (tailor_table_get_n_rows (tailor_result_find_table (result, "efficiency")), ==,
                    4 * 91);
}

/* Answers that measure nothing agree with their own total, but not with held-out items. */
static void
test_held_out_items_judge (void)
{
  g_autoptr (TailorCohort) noise =
      tailor_test_simulate ("model=rasch discrimination=0.05 persons=600 items=30", 3);
  g_autoptr (TailorResult) result = tailor_test_run_job (
      "compare", noise->answers, "method=tailor,fixed length=15 replications=4");

  g_assert_cmpfloat_with_epsilon (get_cell (result, "fixed", "validity"), 0, 0.1);
  g_assert_cmpfloat (get_cell (result, "fixed", "person_agreement"), >, 0.6);
  g_assert_nonnull (strstr (result->sentence, "No method measures clearly better"));
}

static void
test_degenerate (void)
{
  static const char *const cases[] = { "1011", "1111 1111 1111", "1010 1010 1010", "1... .... ..0.",
                                       "10110 01... 11100" };

  for (gsize c = 0; c < G_N_ELEMENTS (cases); c++)
    {
      g_autoptr (TailorAnswers) answers = tailor_test_answers (cases[c]);
      g_autoptr (TailorResult) result = tailor_test_run_job ("compare", answers, "replications=3");

      g_assert_null (strstr (result->sentence, "nan"));
      g_assert_false (tailor_test_has_note (result, "nan"));
      g_assert_cmpuint (result->figures->len, ==, 5);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  g_test_add_func ("/Tailor/Compare/formula-1-follows-formula-7", test_formula_1_follows_formula_7);
  g_test_add_func ("/Tailor/Compare/first-replication-is-the-run",
                   test_first_replication_is_the_run);
  g_test_add_func ("/Tailor/Compare/long-run-holds-the-short-one",
                   test_long_run_holds_the_short_one);
  g_test_add_func ("/Tailor/Compare/items-and-persons-take-turns",
                   test_items_and_persons_take_turns);
  g_test_add_func ("/Tailor/Compare/many-persons-are-dealt-into-groups",
                   test_many_persons_are_dealt_into_groups);
  g_test_add_func ("/Tailor/Compare/goes-on-without-a-method", test_goes_on_without_a_method);
  g_test_add_func ("/Tailor/Compare/simulated", test_simulated);
  g_test_add_func ("/Tailor/Compare/held-out-items-judge", test_held_out_items_judge);
  g_test_add_func ("/Tailor/Compare/degenerate", test_degenerate);

  return g_test_run ();
}
