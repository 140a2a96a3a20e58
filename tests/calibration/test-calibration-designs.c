/* The default calibration on booklets, adaptive tests, mixed formats and small samples. The
 * benchmark calibration-designs measures the same things on more and larger designs. */

#include "irt/calibration/tailor-reliability.h"
#include "tailor-testing.h"
#include "tailor-trial.h"

static const TailorCalibrationOptions defaults = { .details = TRUE };

static double
get_b_error (const TailorTrial *trial,
             const TailorCohort *truth,
             const TailorCalibration *calibration,
             double least_guess)
{
  TailorTrialErrors errors = { 0 };

  tailor_trial_add_errors (trial, truth, calibration, least_guess, &errors);

  return sqrt (errors.b_squares / errors.n_items);
}

static void
test_unequal_groups (void)
{
  const TailorTrial trial = { "grades", 2000, 56, 1.4, "0", TAILOR_PLAN_CHAIN, 4, 8, 0.9 };
  g_autoptr (TailorCohort) truth = tailor_trial_draw (&trial, 1);
  g_autoptr (TailorCalibration) own = tailor_calibrate (truth->answers, &defaults, NULL, NULL);
  g_autoptr (TailorCalibration) pooled = tailor_calibrate (
      truth->answers, &(TailorCalibrationOptions){ .details = TRUE, .equivalent_booklets = TRUE },
      NULL, NULL);
  g_autoptr (TailorCalibration) resumed =
      tailor_calibrate (truth->answers, &(TailorCalibrationOptions){ .start = own }, NULL, NULL);

  g_assert_cmpuint (own->n_booklet_populations, ==, 4);
  g_assert_cmpfloat (get_b_error (&trial, truth, own, 0), <, 0.18);
  g_assert_cmpfloat (get_b_error (&trial, truth, pooled, 0), >, 0.25);
  g_assert_cmpfloat_with_epsilon (own->populations[0].mean, 0, 1e-3);
  g_assert_cmpfloat_with_epsilon (own->populations[0].sd, 1, 1e-3);
  for (gsize person = 0; person < 4; person++)
    {
      const double mean = 0.9 * (person - 1.5) / sqrt (1 + 1.25 * 0.9 * 0.9);

      g_assert_cmpfloat_with_epsilon (tailor_calibration_get_prior (own, person)->mean, mean, 0.1);
      g_assert_cmpfloat_with_epsilon (tailor_calibration_get_prior (resumed, person)->mean,
                                      tailor_calibration_get_prior (own, person)->mean, 0.01);
    }
}

/* The model is chosen on a sample, on which these booklets would not differ enough. */
static void
test_small_difference_of_many (void)
{
  const TailorTrial trial = { "many", 150000, 12, 1.6, "0", TAILOR_PLAN_CHAIN, 2, 8, 0.235 };
  g_autoptr (TailorCohort) truth = tailor_trial_draw (&trial, 1);
  g_autoptr (TailorCalibration) calibration =
      tailor_calibrate (truth->answers, &(TailorCalibrationOptions){ TAILOR_FIT_2PL }, NULL, NULL);

  g_assert_true (calibration->converged);
  g_assert_cmpuint (calibration->n_booklet_populations, ==, 2);
}

/* A few persons with a booklet of their own do not keep the others from having a shape. */
static void
test_shape_beside_a_small_booklet (void)
{
  const TailorTrial trial = { "skewed",          3000, 32, 1.6, "0",
                              TAILOR_PLAN_CHAIN, 3,    8,  0.8, .shape = TAILOR_SHAPE_TWO_HUMPED };
  g_autoptr (TailorCohort) truth = tailor_trial_draw (&trial, 1);
  g_autofree double *weights = g_new (double, trial.n_persons);
  g_autoptr (TailorCalibration) calibration = NULL;

  for (gsize i = 0; i < trial.n_persons; i++)
    weights[i] = i % 3 > 0 || i < 150;
  calibration = tailor_calibrate (truth->answers, &(TailorCalibrationOptions){ .weights = weights },
                                  NULL, NULL);

  g_assert_cmpuint (calibration->n_booklet_populations, ==, 3);
  g_assert_cmpint (calibration->form, ==, TAILOR_POPULATION_SMOOTH);
}

/* The link is one item, so most of each difficulty's error is that of the link. */
static void
test_errors_of_a_weak_link (void)
{
  const TailorTrial trial = {
    "link", 400, 31, 1, "0", TAILOR_PLAN_CHAIN, 2, 1, 2, .equal_slopes = TRUE
  };
  double squares = 0;

  for (guint64 seed = 0; seed < 100; seed++)
    {
      g_autoptr (TailorCohort) truth = tailor_trial_draw (&trial, seed);
      g_autoptr (TailorCalibration) calibration =
          tailor_calibrate (truth->answers,
                            &(TailorCalibrationOptions){ TAILOR_FIT_RASCH, TAILOR_POPULATION_NORMAL,
                                                         .details = TRUE },
                            NULL, NULL);

      for (gsize j = 0; j < trial.n_items; j++)
        squares += pow ((calibration->bank->items[j].b - truth->bank->items[j].b)
                            / calibration->errors[j].b,
                        2);
    }
  g_assert_cmpfloat_with_epsilon (sqrt (squares / (100 * trial.n_items)), 1, 0.15);
}

static void
test_one_population (gconstpointer data)
{
  const TailorTrial *trial = data;
  g_autoptr (TailorCohort) truth = tailor_trial_draw (trial, 2);
  g_autoptr (TailorCalibration) calibration =
      tailor_calibrate (truth->answers, &defaults, NULL, NULL);

  g_assert_cmpuint (calibration->n_booklet_populations, ==, 0);
  g_assert_cmpuint (calibration->n_linked_sets, ==, 1);
  g_assert_cmpfloat (get_b_error (trial, truth, calibration, 0), <, 0.22);
}

static void
test_unlinked (void)
{
  const TailorTrial trial = { "unlinked", 300, 30, 1.3, "0", TAILOR_PLAN_CHAIN, 3, 0, 1 };
  g_autoptr (TailorCohort) truth = tailor_trial_draw (&trial, 3);
  g_autoptr (TailorCalibration) calibration = tailor_calibrate (truth->answers, NULL, NULL, NULL);

  g_assert_cmpuint (calibration->n_linked_sets, ==, 3);
  g_assert_cmpuint (calibration->n_booklet_populations, ==, 0);
}

static void
test_formats (gconstpointer formats)
{
  const TailorTrial trial = { "formats", 1200, 36, 1.4, formats };
  g_autoptr (TailorCohort) truth = tailor_trial_draw (&trial, 4);
  g_autoptr (TailorCalibration) calibration =
      tailor_calibrate (truth->answers, &defaults, NULL, NULL);

  g_assert_cmpint (calibration->model, ==, TAILOR_FIT_3PL);
  g_assert_nonnull (calibration->formats);
  g_assert_cmpfloat (get_b_error (&trial, truth, calibration, 0.5), <, 0.4);
  g_assert_cmpfloat (get_b_error (&trial, truth, calibration, 0), <, 0.3);
}

static void
test_intervals_where_guessing_varies (void)
{
  const TailorTrial trial = { "intervals", 300, 35, 1.4, "v" };
  TailorTrialErrors errors = { 0 };

  for (guint64 seed = 0; seed < 20; seed++)
    {
      g_autoptr (TailorCohort) truth = tailor_trial_draw (&trial, seed);
      g_autoptr (TailorCalibration) calibration =
          tailor_calibrate (truth->answers, &defaults, NULL, NULL);

      tailor_trial_add_errors (&trial, truth, calibration, 0, &errors);
    }
  g_assert_cmpfloat_with_epsilon (errors.a_covered / errors.n_items, 0.94, 0.04);
  g_assert_cmpfloat_with_epsilon (errors.b_covered / errors.n_items, 0.94, 0.04);
}

/* The first kind of item is twice as steep as the second, and has a tenth of slips. */
static void
test_kinds (void)
{
  g_autoptr (TailorCohort) truth = tailor_test_simulate ("model=2pl persons=2000 items=40", 5);
  g_autoptr (TailorCalibration) calibration = NULL;
  gint8 kinds[40];
  double slopes[2] = { 0 };

  for (gsize j = 0; j < 40; j++)
    {
      kinds[j] = j % 2 == 0 ? 1 : -1;
      truth->bank->items[j].a = j % 2 == 0 ? 2 : 1;
      truth->bank->items[j].d = j % 2 == 0 ? 0.9 : 1;
    }
  tailor_cohort_draw_persons (truth, &(TailorSeed){ 6 }, NULL);
  calibration = tailor_calibrate (
      truth->answers, &(TailorCalibrationOptions){ .kinds = kinds, .slips = TRUE }, NULL, NULL);

  for (gsize j = 0; j < 40; j++)
    slopes[j % 2] += calibration->bank->items[j].a / 20;
  g_assert_cmpfloat_with_epsilon (slopes[0] / slopes[1], 2, 0.15);
  g_assert_cmpfloat_with_epsilon (calibration->bank->items[0].d, 0.9, 0.02);
  g_assert_cmpfloat (calibration->bank->items[1].d, >, 0.97);
}

static void
test_reliability (gconstpointer data)
{
  const TailorTrial *trial = data;
  double truly = 0, reported = 0;

  for (guint64 seed = 0; seed < 8; seed++)
    {
      g_autoptr (TailorCohort) truth = tailor_trial_draw (trial, seed);
      g_autoptr (TailorCalibration) calibration =
          tailor_calibrate (truth->answers, &defaults, NULL, NULL);

      truly += tailor_trial_get_true_reliability (truth, calibration) / 8;
      reported += tailor_reliability_find (calibration, truth->answers, &defaults,
                                           &(TailorSeed){ seed }, NULL)
                      .validated
                  / 8;
    }
  g_assert_cmpfloat_with_epsilon (reported, truly, 0.08);
}

/* Each person has 10 of 80 items, and so about an eighth of their information. */
static void
test_information_of_answered_items (void)
{
  const TailorTrial trial = { "information", 1500, 80, 1.3, "0", TAILOR_PLAN_SCATTERED, 0, 10 };
  g_autoptr (TailorCohort) truth = tailor_trial_draw (&trial, 7);
  g_autoptr (TailorCalibration) calibration =
      tailor_calibrate (truth->answers, &defaults, NULL, NULL);
  double whole = 0;

  for (gsize j = 0; j < trial.n_items; j++)
    whole += tailor_item_information (&truth->bank->items[j], 0.3);
  g_assert_cmpfloat_with_epsilon (
      tailor_calibration_get_information (calibration, 0.3, NULL) / whole, 0.12, 0.015);
}

static void
add_trials (const char *prefix, const TailorTrial *trials, gsize n, GTestDataFunc func)
{
  for (gsize t = 0; t < n; t++)
    {
      g_autofree char *path = g_strconcat (prefix, trials[t].name, NULL);

      g_test_add_data_func (path, &trials[t], func);
    }
}

int
main (int argc, char **argv)
{
  static const TailorTrial pooled[] = {
    { "rotated", 1400, 42, 1.4, "0", TAILOR_PLAN_ROTATED, 7 },
    { "two-stage", 1200, 40, 1.4, "0", TAILOR_PLAN_TWO_STAGE, 2, 10 },
    { "weighted-routing", 1200, 40, 1.4, "0", TAILOR_PLAN_WEIGHTED, 2, 16 },
    { "multistage", 1200, 35, 1.4, "0", TAILOR_PLAN_MULTISTAGE, 0, 5 },
    { "discontinued", 1200, 40, 1.4, "0", TAILOR_PLAN_DISCONTINUED, 0, 5 },
    { "adaptive", 900, 80, 1.5, "0", TAILOR_PLAN_ADAPTIVE, 0, 24 },
  };
  static const TailorTrial samples[] = {
    { "noise", 30, 40, 0, "0" },
    { "long-noise", 60, 80, 0, "0" },
    { "sound", 25, 30, 1.3, "0" },
    { "few-answers", 400, 40, 1.3, "0", TAILOR_PLAN_SCATTERED, 0, 5 },
  };

  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  g_test_add_func ("/Tailor/Designs/unequal-groups", test_unequal_groups);
  g_test_add_func ("/Tailor/Designs/small-difference-of-many", test_small_difference_of_many);
  g_test_add_func ("/Tailor/Designs/shape-beside-a-small-booklet",
                   test_shape_beside_a_small_booklet);
  g_test_add_func ("/Tailor/Designs/errors-of-a-weak-link", test_errors_of_a_weak_link);
  add_trials ("/Tailor/Designs/one-population/", pooled, G_N_ELEMENTS (pooled),
              test_one_population);
  g_test_add_func ("/Tailor/Designs/unlinked", test_unlinked);
  g_test_add_data_func ("/Tailor/Designs/formats/among-open", "020", test_formats);
  g_test_add_data_func ("/Tailor/Designs/formats/among-choices", "442", test_formats);
  g_test_add_data_func ("/Tailor/Designs/formats/three", "0520", test_formats);
  g_test_add_func ("/Tailor/Designs/intervals", test_intervals_where_guessing_varies);
  g_test_add_func ("/Tailor/Designs/kinds", test_kinds);
  add_trials ("/Tailor/Designs/reliability/", samples, G_N_ELEMENTS (samples), test_reliability);
  g_test_add_func ("/Tailor/Designs/information", test_information_of_answered_items);

  return g_test_run ();
}
