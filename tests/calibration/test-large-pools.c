/* Many items: with few answers to each, or with a few persons who answer them all. */

#include "core/tailor-statistics.h"
#include "irt/calibration/tailor-calibration.h"
#include "irt/scores/tailor-classification.h"
#include "irt/tailor-posterior.h"
#include "tailor-testing.h"

static TailorCalibration *
calibrate (const TailorAnswers *answers, TailorFitModel model)
{
  g_autoptr (GError) error = NULL;
  TailorCalibration *calibration = tailor_calibrate (
      answers, &(TailorCalibrationOptions){ model, .details = TRUE }, NULL, &error);

  g_assert_no_error (error);
  g_assert_true (calibration->converged);

  return calibration;
}

static TailorPopulation
make_standard (double *grid)
{
  TailorPopulation population = { .sd = 1 };

  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    {
      grid[q] = tailor_quadrature_point (q);
      population.weights[q] =
          TAILOR_QUADRATURE_STEP * exp (-grid[q] * grid[q] / 2) / sqrt (2 * G_PI);
    }

  return population;
}

/* The root mean square error of the scores in their standard errors, with the truth standardised.
 */
static double
measure_scores (const TailorCohort *cohort, const TailorCalibration *calibration)
{
  TailorMoments truth = { 0 }, squares = { 0 };

  for (gsize i = 0; i < cohort->answers->n_persons; i++)
    tailor_moments_add (&truth, cohort->abilities[i]);
  for (gsize i = 0; i < cohort->answers->n_persons; i++)
    {
      const double z = (cohort->abilities[i] - truth.mean) / sqrt (truth.squares / truth.n);

      tailor_moments_add (
          &squares, pow ((calibration->abilities[i] - z) / calibration->ability_errors[i], 2));
    }

  return sqrt (squares.mean);
}

static void
test_sparse_cohort (gconstpointer assignments)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate (assignments, 1);
  const TailorAnswers *answers = cohort->answers;
  g_autoptr (TailorAnswers) dense = tailor_answers_convert (answers, TAILOR_STORAGE_DENSE);
  g_autoptr (TailorCalibration) calibration = calibrate (answers, TAILOR_FIT_2PL);
  g_autoptr (TailorCalibration) twin = calibrate (dense, TAILOR_FIT_2PL);
  g_autofree double *true_scores = g_new (double, answers->n_persons);
  double expected = 0;

  g_assert_nonnull (answers->shape);
  g_assert_cmpfloat_with_epsilon (tailor_answers_count (answers),
                                  0.008 * answers->n_persons * answers->n_items, 600);
  g_assert_cmpfloat (calibration->log_likelihood, ==, twin->log_likelihood);
  g_assert_cmpfloat_with_epsilon (measure_scores (cohort, calibration), 1.05, 0.15);

  tailor_cohort_get_true_scores (cohort, true_scores);
  for (gsize j = 0; j < answers->n_items; j++)
    expected += tailor_item_expect_points (&cohort->bank->items[j], cohort->abilities[0]).mean;
  g_assert_cmpfloat_with_epsilon (true_scores[0], expected, 0.2);
}

/* The standard errors are a sixth of the grid's step. */
static void
test_few_persons (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=16 items=2500", 1);
  g_autoptr (TailorCalibration) calibration = calibrate (cohort->answers, TAILOR_FIT_2PL);

  g_assert_cmpfloat (calibration->ability_errors[0], <, 0.06);
  g_assert_cmpfloat (measure_scores (cohort, calibration), <, 1.4);
}

/* The first half is all right and the second all wrong, so the truth lies midway. No floor may let
 * the posterior forget the first half, or blunt its peak. */
static void
test_posterior_of_a_long_test (void)
{
  const gsize n = 40000;
  g_autoptr (TailorBank) bank = tailor_bank_new (n);
  g_autoptr (TailorAnswers) answers = tailor_answers_new (1, n);
  g_autoptr (TailorLikelihoods) likelihoods = NULL;
  double grid[TAILOR_QUADRATURE_POINTS], posterior[TAILOR_QUADRATURE_POINTS];
  const TailorPopulation population = make_standard (grid);
  TailorPosteriorMoments moments;

  for (gsize j = 0; j < n; j++)
    {
      bank->items[j] = (TailorItem){ 2, 0.07, 0, 1 };
      tailor_answers_set (answers, 0, j, j < n / 2 ? TAILOR_RIGHT : TAILOR_WRONG);
    }
  likelihoods = tailor_likelihoods_new (
      bank, &(TailorQuadrature){ TAILOR_QUADRATURE_POINTS, 1, grid, population.weights });
  moments = tailor_posterior_estimate (likelihoods, NULL, answers, 0, posterior);

  g_assert_cmpfloat_with_epsilon (moments.mean, 0.07, 0.002);
  g_assert_cmpfloat_with_epsilon (sqrtf (moments.variance), 1 / sqrt (n), 0.0001);
}

/* With like Rasch items, the ability behind a score is its log odds. */
static void
test_long_conversion (void)
{
  const gsize n = 10000;
  g_autoptr (TailorBank) bank = tailor_bank_new (n);
  double grid[TAILOR_QUADRATURE_POINTS];
  const TailorPopulation population = make_standard (grid);

  for (TailorAbilityEstimator estimator = 0; estimator <= TAILOR_ABILITY_WLE; estimator++)
    {
      g_autoptr (TailorConversion) conversion =
          tailor_conversion_new (bank, grid, &population, estimator, NULL);

      for (gsize score = 1003; score < 9000; score += 517)
        {
          const double ability = log ((double) score / (n - score));

          g_assert_cmpfloat_with_epsilon (conversion->abilities[score], ability, 0.005);
          g_assert_cmpfloat_with_epsilon (conversion->errors[score],
                                          sqrt ((double) n / score / (n - score)), 0.0005);
          g_assert_cmpfloat_with_epsilon (conversion->percentiles[score],
                                          50 * erfc (-ability / G_SQRT2), 0.1);
        }
      /* An error of 0.02 at the densest ability misplaces 0.02 × 0.8 × 0.4 of the persons. */
      g_assert_cmpfloat_with_epsilon (tailor_classify_by_score (conversion, n / 2).accuracy, 0.9936,
                                      0.0005);
    }
}

static void
test_jobs (void)
{
  g_autoptr (TailorCohort) cohort =
      tailor_test_simulate ("model=rasch persons=1500 items=1200 missing-share=0.991", 1);
  g_autoptr (TailorResult) scored = tailor_test_run_job ("score", cohort->answers, "model=rasch");
  g_autoptr (TailorResult) assembled =
      tailor_test_run_job ("assemble", cohort->answers, "length=20 effort=0.05");
  const TailorTable *persons = tailor_result_find_table (scored, "persons");
  g_autofree double *truth = g_new (double, cohort->answers->n_persons);

  tailor_cohort_get_true_scores (cohort, truth);
  g_assert_cmpfloat (
      tailor_pearson (
          truth,
          tailor_table_get_numbers (persons, tailor_table_find_column (persons, "whole_score")),
          cohort->answers->n_persons),
      >, 0.7);
  g_assert_true (tailor_test_has_note (assembled, "come from a model of one ability"));
}

static void
test_form_too_long (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("persons=30 items=5001", 1);
  g_autoptr (TailorRequest) request = tailor_test_request ("efficiency", cohort->answers, "");
  g_autoptr (GError) error = NULL;

  g_assert_null (tailor_request_run (request, NULL, &error));
  g_assert_error (error, TAILOR_ERROR, TAILOR_ERROR_LIMIT);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  g_test_add_data_func ("/Tailor/LargePools/sparse/right-or-wrong",
                        "model=2pl persons=4000 items=1000 missing-share=0.992",
                        test_sparse_cohort);
  g_test_add_data_func ("/Tailor/LargePools/sparse/points",
                        "model=gpcm partial-share=0.2 persons=4000 items=700 missing-share=0.992",
                        test_sparse_cohort);
  g_test_add_func ("/Tailor/LargePools/few-persons", test_few_persons);
  g_test_add_func ("/Tailor/LargePools/posterior-of-a-long-test", test_posterior_of_a_long_test);
  g_test_add_func ("/Tailor/LargePools/long-conversion", test_long_conversion);
  g_test_add_func ("/Tailor/LargePools/jobs", test_jobs);
  g_test_add_func ("/Tailor/LargePools/form-too-long", test_form_too_long);

  return g_test_run ();
}
