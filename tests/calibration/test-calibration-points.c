/* Calibration of items with points, on anchors, and in groups. */

#include <gsl/gsl_cdf.h>

#include "forms/tailor-imputation.h"
#include "forms/tailor-information.h"
#include "io/import/tailor-import.h"
#include "irt/calibration/tailor-calibration.h"
#include "irt/tailor-posterior.h"
#include "tailor-testing.h"

#define N_ITEMS 12

/* The first @n_logistic items are right or wrong, with this @guessing. The others have from two to
 * four points. */
static TailorBank *
make_bank (TailorItemModel model, gsize n_logistic, double guessing)
{
  TailorBank *bank = tailor_bank_new (N_ITEMS);

  for (gsize j = 0; j < N_ITEMS; j++)
    {
      const double a = 0.9 + 0.25 * (j % 4), b = (j * 5 % N_ITEMS) / 6.0 - 0.8;
      const guint n = 2 + j % 3;
      double thresholds[4];
      TailorItem item = { a + 0.8, b, guessing, 1 };

      for (guint k = 0; k < n; k++)
        thresholds[k] = b + 0.7 * (k - (n - 1) / 2.0);
      if (j >= n_logistic)
        item = tailor_item_with_thresholds (model, a, thresholds, n);
      tailor_bank_set_item (bank, j, &item);
    }

  return bank;
}

/* Every second person has an ability with this @mean and @sd, and the others a standard normal one.
 * A tenth of the answers are missing. */
static TailorAnswers *
draw_answers (const TailorBank *bank, gsize n_persons, double mean, double sd)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (7);
  TailorAnswers *answers = tailor_answers_new (n_persons, N_ITEMS);
  guint8 full_points[N_ITEMS];

  for (gsize j = 0; j < N_ITEMS; j++)
    full_points[j] = tailor_item_get_n_categories (&bank->items[j]) - 1;
  tailor_answers_set_full_points (answers, full_points);
  tailor_answers_ensure_labels (answers);
  for (gsize i = 0; i < n_persons; i++)
    {
      const double deviate = gsl_cdf_ugaussian_Pinv ((i + 0.5) / n_persons);

      for (gsize j = 0; j < N_ITEMS; j++)
        {
          TailorCategory categories[5];
          double left = g_rand_double (random);
          guint points = 0;

          tailor_item_evaluate (&bank->items[j], i % 2 == 1 ? mean + sd * deviate : deviate,
                                categories);
          while (points < full_points[j] && (left -= categories[points].chance) > 0)
            points++;
          if (g_rand_double (random) > 0.1)
            tailor_answers_set_points (answers, i, j, points);
        }
    }

  return answers;
}

static TailorCalibration *
calibrate (const TailorAnswers *answers, TailorCalibrationOptions options)
{
  g_autoptr (GError) error = NULL;
  TailorCalibration *calibration;

  options.details = TRUE;
  calibration = tailor_calibrate (answers, &options, NULL, &error);
  g_assert_no_error (error);
  g_assert_true (calibration->converged);

  return calibration;
}

/* The errors of the slopes and thresholds from item @first on, in units of their standard errors,
 * have a root mean square near 1. */
static void
assert_recovered (const TailorCalibration *calibration, const TailorBank *truth, gsize first)
{
  double squares = 0, n = 0;

  for (gsize j = first; j < N_ITEMS; j++)
    {
      const TailorItem *found = &calibration->bank->items[j], *error = &calibration->errors[j];

      g_assert_cmpint (found->model, ==, truth->items[j].model);
      squares += pow ((found->a - truth->items[j].a) / error->a, 2);
      for (guint k = 0; k < found->n_thresholds; k++)
        squares +=
            pow ((found->thresholds[k] - truth->items[j].thresholds[k]) / error->thresholds[k], 2);
      n += 1 + found->n_thresholds;
    }
  g_assert_cmpfloat_with_epsilon (sqrt (squares / n), 1, 0.4);
}

/* By the item model itself, from the bank that is reported. */
static double
sum_log_likelihood (const TailorCalibration *calibration, const TailorAnswers *answers)
{
  const TailorQuadrature quadrature = { TAILOR_QUADRATURE_POINTS, 1, calibration->grid,
                                        calibration->populations[0].weights };
  g_autoptr (TailorLikelihoods) likelihoods =
      tailor_likelihoods_new (calibration->bank, &quadrature);
  double posterior[TAILOR_QUADRATURE_POINTS], sum = 0;

  for (gsize i = 0; i < answers->n_persons; i++)
    sum += tailor_posterior_find (likelihoods, NULL, answers, i, posterior);

  return sum;
}

/* The values are the maxima that mirt's estimates were polished to. */
static void
test_real_likelihoods (void)
{
  static const struct
  {
    const char *path;
    double log_likelihoods[3];
  } tests[] = {
    { "data/peers/polytomous/anxiety.csv", { -18010.864, -17518.394, -17420.408 } },
    { "data/peers/polytomous/matura.csv", { -38187.234, -37254.664, -37270.349 } },
  };
  g_autoptr (TailorSettings) import = tailor_settings_new ();

  tailor_settings_add_group (import, &tailor_import_settings);
  tailor_test_set (import, "partial-credit=keep");
  for (gsize t = 0; t < G_N_ELEMENTS (tests); t++)
    {
      g_autofree char *path = tailor_test_shared_path (tests[t].path);
      g_autoptr (GFile) file = path != NULL ? g_file_new_for_path (path) : NULL;
      g_autoptr (TailorDataset) dataset = NULL;

      if (path == NULL)
        return;
      dataset = tailor_dataset_load (file, TAILOR_DATASET_RESPONSES, import, NULL, NULL);
      for (TailorFitModel model = TAILOR_FIT_PCM; model <= TAILOR_FIT_GRM; model++)
        {
          g_autoptr (TailorCalibration) calibration =
              calibrate (dataset->answers, (TailorCalibrationOptions){ model, .no_prior = TRUE });

          g_assert_cmpfloat_with_epsilon (calibration->log_likelihood,
                                          tests[t].log_likelihoods[model - TAILOR_FIT_PCM], 0.02);
        }
    }
}

/* The default finds the model, and guessing beside it. */
static void
test_recovery (gconstpointer data)
{
  const TailorItemModel model = GPOINTER_TO_INT (data);
  g_autoptr (TailorBank) truth = make_bank (model, 5, 0.25);
  g_autoptr (TailorAnswers) answers = draw_answers (truth, 4000, 0, 1);
  g_autoptr (TailorCalibration) calibration = calibrate (answers, (TailorCalibrationOptions){ 0 });

  g_assert_cmpint (calibration->model, ==, TAILOR_FIT_3PL);
  g_assert_cmpint (calibration->points_model, ==, model);
  g_assert_cmpfloat (calibration->bank->items[N_ITEMS - 1].c, ==, 0);
  assert_recovered (calibration, truth, 0);
  g_assert_cmpfloat_with_epsilon (calibration->log_likelihood,
                                  sum_log_likelihood (calibration, answers), 0.02);
}

/* Empty categories in the middle and at either end leave the other points their worth. */
static void
test_empty_categories (gconstpointer data)
{
  g_autoptr (TailorBank) truth = make_bank (GPOINTER_TO_INT (data), 0, 0);
  g_autoptr (TailorAnswers) answers = draw_answers (truth, 600, 0, 1);
  g_autoptr (TailorCalibration) calibration = NULL;
  static const guint moved[][3] = { { 2, 2, 1 }, { 2, 3, 4 }, { 5, 0, 1 }, { 8, 4, 3 } };

  for (gsize i = 0; i < answers->n_persons; i++)
    for (gsize m = 0; m < G_N_ELEMENTS (moved); m++)
      if (tailor_answers_get (answers, i, moved[m][0]) != TAILOR_MISSING
          && tailor_answers_get_points (answers, i, moved[m][0]) == moved[m][1])
        tailor_answers_set_points (answers, i, moved[m][0], moved[m][2]);
  calibration =
      calibrate (answers, (TailorCalibrationOptions){ TAILOR_FIT_2PL, .no_prior = TRUE,
                                                      .points_model = GPOINTER_TO_INT (data) });

  for (gsize j = 0; j < N_ITEMS; j++)
    {
      g_assert_true (tailor_item_is_valid (&calibration->bank->items[j]));
      g_assert_cmpuint (calibration->bank->items[j].n_thresholds, ==, truth->items[j].n_thresholds);
      g_assert_cmpint (tailor_calibration_has_empty_category (calibration, j), ==,
                       j == 2 || j == 5 || j == 8);
    }
  g_assert_cmpfloat_with_epsilon (calibration->log_likelihood,
                                  sum_log_likelihood (calibration, answers), 0.05);
}

/* The sample's own mean and spread are an error that all thresholds share, however many the items.
 * So no threshold's error is below theirs. */
static void
test_errors_hold_the_scale (gconstpointer assignments)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate (assignments, 1);
  g_autoptr (TailorCalibration) calibration =
      calibrate (cohort->answers, (TailorCalibrationOptions){ TAILOR_FIT_GRM });
  const double n = cohort->answers->n_persons;

  for (gsize j = 0; j < cohort->bank->n_items; j++)
    for (guint k = 0; k < calibration->errors[j].n_thresholds; k++)
      g_assert_false (calibration->errors[j].thresholds[k]
                      < sqrt ((1 + pow (calibration->bank->items[j].thresholds[k], 2) / 2) / n));
}

/* In a long test the posteriors are summed in windows, and for the persons' scores on all of the
 * grid. */
static void
test_narrow_posteriors (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=300 items=150", 1);
  g_autoptr (TailorCalibration) whole =
      calibrate (cohort->answers, (TailorCalibrationOptions){ TAILOR_FIT_2PL });
  g_autoptr (TailorCalibration) narrow =
      tailor_calibrate (cohort->answers, &(TailorCalibrationOptions){ TAILOR_FIT_2PL }, NULL, NULL);

  g_assert_cmpfloat_with_epsilon (narrow->log_likelihood, whole->log_likelihood, 0.005);
  g_assert_cmpfloat_with_epsilon (narrow->log_likelihood,
                                  sum_log_likelihood (narrow, cohort->answers), 0.02);
}

/* Half of the persons are much abler than the bank's scale. */
static void
test_anchors (gconstpointer data)
{
  g_autoptr (TailorBank) truth = make_bank (GPOINTER_TO_INT (data), 3, 0);
  g_autoptr (TailorAnswers) answers = draw_answers (truth, 3000, 1.6, 1);
  g_autoptr (TailorBank) anchors = tailor_bank_new (N_ITEMS);
  g_autoptr (TailorCalibration) calibration = NULL;

  for (gsize j = 0; j < N_ITEMS; j++)
    tailor_bank_set_item (anchors, j, j < 5 ? &truth->items[j] : &(TailorItem){ NAN, NAN, 0, 1 });
  calibration = calibrate (answers, (TailorCalibrationOptions){ .anchors = anchors });

  g_assert_cmpfloat (calibration->bank->items[0].a, ==, truth->items[0].a);
  g_assert_cmpfloat (calibration->bank->items[4].thresholds[1], ==, truth->items[4].thresholds[1]);
  g_assert_cmpfloat_with_epsilon (calibration->populations[0].mean, 0.8, 0.06);
  g_assert_cmpfloat_with_epsilon (calibration->populations[0].sd, hypot (1, 0.8), 0.08);
  assert_recovered (calibration, truth, 5);
  g_assert_cmpfloat_with_epsilon (calibration->log_likelihood,
                                  sum_log_likelihood (calibration, answers), 0.02);
}

static void
test_rasch_anchors (void)
{
  g_autoptr (TailorBank) truth = tailor_bank_new (N_ITEMS);
  g_autoptr (TailorBank) anchors = tailor_bank_new (N_ITEMS);
  g_autoptr (TailorAnswers) answers = NULL;
  g_autoptr (TailorCalibration) calibration = NULL;

  for (gsize j = 0; j < N_ITEMS; j++)
    {
      truth->items[j].b = j / 4.0 - 2;
      anchors->items[j] = j % 3 == 0 ? truth->items[j] : (TailorItem){ NAN, NAN, 0, 1 };
    }
  answers = draw_answers (truth, 3000, -1, 1.5);
  calibration = calibrate (answers, (TailorCalibrationOptions){ .anchors = anchors });

  g_assert_cmpint (calibration->model, ==, TAILOR_FIT_RASCH);
  g_assert_cmpfloat_with_epsilon (calibration->populations[0].mean, -0.5, 0.08);
  for (gsize j = 0; j < N_ITEMS; j++)
    {
      g_assert_cmpfloat (calibration->bank->items[j].a, ==, 1);
      g_assert_cmpfloat_with_epsilon (calibration->bank->items[j].b, truth->items[j].b, 0.2);
    }
}

static void
test_groups (void)
{
  g_autoptr (TailorBank) truth = make_bank (TAILOR_ITEM_GRADED, 2, 0);
  g_autoptr (TailorAnswers) answers = draw_answers (truth, 2000, 0.7, 1.3);
  g_autoptr (TailorLabels) schools = tailor_labels_new ();
  g_autoptr (TailorResult) result = NULL;
  const TailorTable *groups;

  for (gsize i = 0; i < answers->n_persons; i++)
    tailor_labels_append (schools,
                          i == 1001    ? ""
                          : i % 2 == 0 ? "9"
                          : i % 4 == 1 ? "10"
                                       : "10.0",
                          -1);
  answers->person_variables = tailor_attributes_new (answers->n_persons);
  tailor_attributes_add (answers->person_variables, "school", schools);
  result = tailor_test_run_job ("calibrate", answers, "model=grm group-column=school");
  groups = tailor_result_find_table (result, "groups");

  g_assert_cmpuint (tailor_table_get_n_rows (groups), ==, 3);
  g_assert_cmpstr (tailor_table_get_text (groups, 0, 0), ==, "9");
  g_assert_cmpfloat_with_epsilon (tailor_table_get_number (groups, 0, 2), 0, 0.001);
  g_assert_cmpfloat_with_epsilon (tailor_table_get_number (groups, 1, 2), 0.7, 0.1);
  g_assert_cmpfloat_with_epsilon (tailor_table_get_number (groups, 1, 3), 1.3, 0.1);
  /* A lone person's group keeps a spread. */
  g_assert_cmpfloat (tailor_table_get_number (groups, 2, 3), >, 0.8);
  g_assert_cmpint (
      tailor_table_find_column (tailor_result_find_table (result, "items"), "thresholds.4"), >, 0);
}

/* Y is the odd items and X the even ones. */
static void
test_efficiency (void)
{
  static const guint32 odd[] = { 0, 2, 4, 6, 8, 10 }, even[] = { 1, 3, 5, 7, 9, 11 };
  g_autoptr (TailorBank) truth = make_bank (TAILOR_ITEM_PARTIAL_CREDIT, 2, 0);
  g_autoptr (TailorAnswers) answers = draw_answers (truth, 3000, 0, 1);
  g_autoptr (TailorResult) result =
      tailor_test_run_job ("efficiency", answers, "y=odd x=even bootstrap=5");
  g_autoptr (TailorRequest) by_scores =
      tailor_test_request ("efficiency", answers, "method=scores");
  g_autoptr (GError) error = NULL;

  g_assert_cmpfloat_with_epsilon (tailor_result_get_value (result, "re_50"),
                                  tailor_information_at (truth, odd, 6, 0).number_right
                                      / tailor_information_at (truth, even, 6, 0).number_right,
                                  0.08);
  g_assert_null (tailor_request_run (by_scores, NULL, &error));
  g_assert_nonnull (strstr (error->message, "formula 18"));
}

/* Answers that are filled in have the points that the others have. */
static void
test_imputation (void)
{
  g_autoptr (TailorBank) truth = make_bank (TAILOR_ITEM_GRADED, 2, 0);
  g_autoptr (TailorAnswers) answers = draw_answers (truth, 1500, 0, 1);
  g_autoptr (TailorAnswers) filled = tailor_impute (answers, &(TailorSeed){ 1 }, 0, NULL, NULL);
  double given = 0, all = 0;

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      given += tailor_answers_sum_points (answers, i);
      all += tailor_answers_sum_points (filled, i);
    }
  g_assert_cmpfloat_with_epsilon (all / tailor_answers_count (filled),
                                  given / tailor_answers_count (answers), 0.015);
}

/* The model is chosen on a third of the persons, and the estimates are those of all. */
static void
test_search_on_sample (void)
{
  g_autoptr (TailorBank) truth = make_bank (TAILOR_ITEM_GRADED, 0, 0);
  g_autoptr (TailorAnswers) answers = draw_answers (truth, 37000, 0, 1);
  g_autoptr (TailorCalibration) calibration = calibrate (answers, (TailorCalibrationOptions){ 0 });

  g_assert_cmpuint (calibration->n_persons, ==, 37000);
  assert_recovered (calibration, truth, 0);
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *name;
    GTestDataFunc func;
  } for_each_model[] = {
    { "recovery", test_recovery },
    { "empty-categories", test_empty_categories },
    { "anchors", test_anchors },
  };

  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  g_test_add_func ("/Tailor/CalibrationPoints/real-likelihoods", test_real_likelihoods);
  g_test_add_func ("/Tailor/CalibrationPoints/narrow-posteriors", test_narrow_posteriors);
  g_test_add_data_func ("/Tailor/CalibrationPoints/errors-hold-the-scale/long",
                        "model=grm categories=5 discrimination=3 persons=300 items=30",
                        test_errors_hold_the_scale);
  g_test_add_data_func ("/Tailor/CalibrationPoints/errors-hold-the-scale/short",
                        "model=grm categories=5 discrimination=3 persons=300 items=12",
                        test_errors_hold_the_scale);
  g_test_add_func ("/Tailor/CalibrationPoints/rasch-anchors", test_rasch_anchors);
  g_test_add_func ("/Tailor/CalibrationPoints/groups", test_groups);
  g_test_add_func ("/Tailor/CalibrationPoints/efficiency", test_efficiency);
  g_test_add_func ("/Tailor/CalibrationPoints/imputation", test_imputation);
  g_test_add_func ("/Tailor/CalibrationPoints/search-on-sample", test_search_on_sample);
  for (gsize t = 0; t < G_N_ELEMENTS (for_each_model); t++)
    for (TailorItemModel model = TAILOR_ITEM_PARTIAL_CREDIT; model <= TAILOR_ITEM_GRADED; model++)
      {
        g_autofree char *path =
            g_strdup_printf ("/Tailor/CalibrationPoints/%s/%s", for_each_model[t].name,
                             model == TAILOR_ITEM_GRADED ? "grm" : "gpcm");

        g_test_add_data_func (path, GINT_TO_POINTER (model), for_each_model[t].func);
      }

  return g_test_run ();
}
