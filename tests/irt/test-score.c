#include "irt/scores/tailor-classification.h"
#include "tailor-testing.h"

static TailorResult *
score (const TailorAnswers *answers,
       const TailorBank *bank,
       const char *assignments,
       GError **error)
{
  g_autoptr (TailorRequest) request = tailor_test_request ("score", answers, assignments);

  request->bank = tailor_dataset_new (TAILOR_DATASET_BANK, "bank.csv");
  request->bank->bank = tailor_bank_ref (bank);

  return tailor_request_run (request, NULL, error);
}

static const double *
get_column (const TailorResult *result, const char *table_name, const char *key)
{
  const TailorTable *table = tailor_result_find_table (result, table_name);

  return tailor_table_get_numbers (table, tailor_table_find_column (table, key));
}

/* Under the Rasch models the raw score says all, so the table and the persons' own estimates agree.
 */
static void
test_table_agrees_with_persons (void)
{
  g_autoptr (TailorCohort) cohort =
      tailor_test_simulate ("model=pcm partial-share=0.3 persons=200 items=20", 1);

  for (const TailorChoice *estimator = tailor_ability_estimator_choices; estimator->name != NULL;
       estimator++)
    {
      g_autofree char *settings =
          g_strconcat ("scale=own scale-mean=20 scale-sd=4 estimator=", estimator->name, NULL);
      g_autoptr (TailorResult) result = score (cohort->answers, cohort->bank, settings, NULL);
      const double *raw = get_column (result, "persons", "raw_score"),
                   *abilities = get_column (result, "persons", "ability");

      for (gsize i = 0; i < 200; i++)
        if (fabs (abilities[i]) < 3)
          {
            const gsize row = raw[i];

            g_assert_cmpfloat_with_epsilon (get_column (result, "conversion", "ability")[row],
                                            abilities[i], 0.01);
            g_assert_cmpfloat_with_epsilon (get_column (result, "conversion", "error")[row],
                                            get_column (result, "persons", "error")[i], 0.01);
            g_assert_cmpfloat_with_epsilon (get_column (result, "conversion", "percentile")[row],
                                            get_column (result, "persons", "percentile")[i], 0.3);
            g_assert_cmpfloat_with_epsilon (get_column (result, "persons", "scaled")[i],
                                            20 + 4 * abilities[i], 1e-9);
          }
    }
}

/* Errors, percentiles, accuracy and consistency are what the simulated truth shows. */
static void
test_against_the_truth (void)
{
  static const char *const designs[] = { "model=3pl", "model=grm categories=3 partial-share=0.2",
                                         "model=2pl areas=2" };
  const gsize n = 4000;

  for (gsize d = 0; d < G_N_ELEMENTS (designs); d++)
    {
      g_autofree char *design =
          g_strconcat (designs[d], " persons=4000 items=25 ability-mean=1 ability-sd=1.5", NULL);
      g_autoptr (TailorCohort) cohort = tailor_test_simulate (design, d);
      g_autoptr (TailorCohort) retest = tailor_cohort_new_retest (cohort, &(TailorSeed){ d }, NULL);
      g_autoptr (TailorResult) result =
          score (cohort->answers, cohort->bank, "cut=17 population-mean=1 population-sd=1.5", NULL);
      const double *passes = get_column (result, "persons", "pass");
      const double *abilities = get_column (result, "persons", "ability"),
                   *errors = get_column (result, "persons", "error");
      g_autofree double *true_scores = g_new (double, n);
      double covered = 0, right = 0, same = 0;

      tailor_cohort_get_true_scores (cohort, true_scores);
      for (gsize i = 0; i < n; i++)
        {
          guint again = 0;

          for (gsize j = 0; j < 25; j++)
            again += tailor_answers_get_points (retest->answers, i, j);
          covered += fabs (abilities[i] - cohort->abilities[i]) < 1.96 * errors[i];
          right += passes[i] == (true_scores[i] >= 17);
          same += passes[i] == (again >= 17);
        }
      g_assert_cmpfloat_with_epsilon (covered / n, 0.95, 0.025);
      g_assert_cmpfloat_with_epsilon (tailor_result_get_value (result, "accuracy"), right / n,
                                      0.02);
      g_assert_cmpfloat_with_epsilon (tailor_result_get_value (result, "consistency"), same / n,
                                      0.02);
      for (gsize row = 0; row <= 25; row++)
        g_assert_cmpfloat_with_epsilon (get_column (result, "conversion", "percentile")[row],
                                        get_column (result, "conversion", "group_percentile")[row],
                                        2.5);
    }
}

static void
test_gaps (void)
{
  static const guint32 kept[] = { 2, 0, 1 };
  g_autoptr (TailorAnswers) answers = tailor_test_answers ("1101 1100 1..1 ...1");
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=1 items=4", 1);
  g_autoptr (TailorCohort) with_points = tailor_test_simulate ("model=grm persons=1 items=4", 1);
  g_autoptr (TailorBank) bank = tailor_bank_select (cohort->bank, kept, 3);
  g_autoptr (TailorResult) result = score (answers, bank, "cut=2", NULL);
  const double *abilities = get_column (result, "persons", "ability");
  g_autoptr (GError) error = NULL;

  g_assert_nonnull (strstr (result->sentence, "only part of it"));
  g_assert_true (tailor_test_has_note (result, "Only 3 of the 4"));
  g_assert_cmpuint (tailor_table_get_n_rows (tailor_result_find_table (result, "conversion")), ==,
                    4);
  g_assert_cmpfloat (abilities[0], ==, abilities[1]);
  g_assert_cmpfloat (get_column (result, "persons", "raw_score")[0], ==, 2);
  g_assert_cmpfloat_with_epsilon (
      get_column (result, "persons", "whole_score")[2],
      1 + tailor_item_probability (&cohort->bank->items[1], abilities[2], NULL)
          + tailor_item_probability (&cohort->bank->items[2], abilities[2], NULL),
      1e-9);
  g_assert_true (isnan (abilities[3]) && isnan (get_column (result, "persons", "pass")[3]));

  g_assert_null (score (answers, with_points->bank, "", &error));
  g_assert_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT);
  bank->items[0].a = INFINITY;
  g_assert_null (score (answers, bank, "", NULL));
}

static void
test_without_a_bank (void)
{
  g_autoptr (TailorCohort) cohort =
      tailor_test_simulate ("model=2pl persons=300 items=20 missing-share=0.1", 2);
  g_autoptr (TailorResult) scored = tailor_test_run_job ("score", cohort->answers, "");
  g_autoptr (TailorResult) calibrated = tailor_test_run_job ("calibrate", cohort->answers, "");

  for (gsize i = 0; i < 300; i++)
    {
      g_assert_cmpfloat_with_epsilon (get_column (scored, "persons", "ability")[i],
                                      get_column (calibrated, "persons", "ability")[i], 1e-3);
      g_assert_cmpfloat_with_epsilon (get_column (scored, "persons", "error")[i],
                                      get_column (calibrated, "persons", "se")[i], 1e-3);
    }
}

/* The figures are those of the R package cacIRT 1.4. Its 3PL information divides by 1 - c² in place
 * of (1 - c)², so Rudner's are compared on that information. */
static void
test_against_cacirt (void)
{
  static const double lee[][3] = { { 12, 0.898862, 0.867863 },
                                   { 18, 0.874163, 0.837047 },
                                   { 30, 0.964174, 0.951142 } };
  static const double rudner[][3] = { { -0.9, 0.892317, 0.850021 },
                                      { 0.1, 0.8725, 0.817396 },
                                      { 1.1, 0.934506, 0.905254 } };
  g_autoptr (TailorDataset) dataset =
      tailor_test_load_shared ("data/peers/equating/kb36_y-3pl.csv", TAILOR_DATASET_BANK);
  g_autoptr (TailorConversion) conversion = NULL;
  TailorPopulation population = { .sd = 1 };
  double grid[TAILOR_QUADRATURE_POINTS];

  if (dataset == NULL)
    return;

  for (gsize j = 0; j < dataset->bank->n_items; j++)
    dataset->bank->items[j].a *= 1.7;
  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    {
      grid[q] = tailor_quadrature_point (q);
      population.weights[q] =
          TAILOR_QUADRATURE_STEP * exp (-grid[q] * grid[q] / 2) / sqrt (2 * G_PI);
    }
  conversion = tailor_conversion_new (dataset->bank, grid, &population, TAILOR_ABILITY_EAP, NULL);
  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    for (const TailorItem *item = dataset->bank->items;
         item < dataset->bank->items + dataset->bank->n_items; item++)
      conversion->points[q].test.information -=
          tailor_item_information (item, grid[q]) * 2 * item->c / (1 + item->c);

  for (gsize k = 0; k < 3; k++)
    {
      g_assert_cmpfloat_with_epsilon (tailor_classify_by_score (conversion, lee[k][0]).accuracy,
                                      lee[k][1], 1e-5);
      g_assert_cmpfloat_with_epsilon (tailor_classify_by_score (conversion, lee[k][0]).consistency,
                                      lee[k][2], 1e-5);
      g_assert_cmpfloat_with_epsilon (
          tailor_classify_by_ability (conversion, rudner[k][0]).accuracy, rudner[k][1], 1e-5);
      g_assert_cmpfloat_with_epsilon (
          tailor_classify_by_ability (conversion, rudner[k][0]).consistency, rudner[k][2], 1e-5);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  g_test_add_func ("/Tailor/Score/table-agrees-with-persons", test_table_agrees_with_persons);
  g_test_add_func ("/Tailor/Score/against-the-truth", test_against_the_truth);
  g_test_add_func ("/Tailor/Score/gaps", test_gaps);
  g_test_add_func ("/Tailor/Score/without-a-bank", test_without_a_bank);
  g_test_add_func ("/Tailor/Score/against-cacirt", test_against_cacirt);

  return g_test_run ();
}
