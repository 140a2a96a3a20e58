#include "checks/tailor-planted-test.h"
#include "commands/dif/tailor-dif-report.h"
#include "core/tailor-statistics.h"
#include "tailor-testing.h"

#define get_item(result, row, key) tailor_planted_get_number (result, "items", row, key)

/* Gives @answers the variable @name, whose values repeat the words of @cycle. */
static void
add_variable (TailorAnswers *answers, const char *name, const char *cycle)
{
  g_auto (GStrv) words = g_strsplit (cycle, ",", -1);
  g_autoptr (TailorLabels) values = tailor_labels_new ();

  for (gsize i = 0; i < answers->n_persons; i++)
    tailor_labels_append (values, words[i % g_strv_length (words)], -1);
  if (answers->person_variables == NULL)
    answers->person_variables = tailor_attributes_new (answers->n_persons);
  tailor_attributes_add (answers->person_variables, name, values);
}

static GError *
refuse (const TailorAnswers *answers, const char *assignments)
{
  g_autoptr (TailorRequest) request = tailor_test_request ("dif", answers, assignments);
  GError *error = NULL;

  g_assert_null (tailor_request_run (request, NULL, &error));

  return error;
}

/* One stratum: the odds ratio is 30 × 25 / (10 × 15), with Woolf's variance. An item whose middle
 * category nobody is in has the same. */
static void
test_one_table (void)
{
  const double level = 0, error = 2.35 * sqrt (1 / 30.0 + 1 / 10.0 + 1 / 15.0 + 1 / 25.0);
  const TailorMantelHaenszel two =
      tailor_mantel_haenszel_test (&(TailorStrata){ 1, 2, &level, (double[]){ 10, 30, 25, 15 } });
  const TailorMantelHaenszel three = tailor_mantel_haenszel_test (
      &(TailorStrata){ 1, 3, &level, (double[]){ 10, 0, 30, 25, 0, 15 } });
  const TailorMantelHaenszel parted =
      tailor_mantel_haenszel_test (&(TailorStrata){ 1, 2, &level, (double[]){ 10, 30, 40, 0 } });

  g_assert_cmpfloat_with_epsilon (two.alpha, 5, 1e-12);
  g_assert_cmpfloat_with_epsilon (two.delta, -2.35 * log (5), 1e-12);
  g_assert_cmpfloat_with_epsilon (two.delta_error, error, 1e-12);
  g_assert_cmpfloat_with_epsilon (two.chi2, 7 * 7 / (40.0 * 40 * 45 * 35 / (80 * 80 * 79)), 1e-12);
  g_assert_cmpfloat_with_epsilon (two.difference, -0.375, 1e-12);
  g_assert_cmpint (tailor_mantel_haenszel_classify (&two), ==, TAILOR_ETS_C);
  g_assert_cmpfloat_with_epsilon (three.alpha, 5, 1e-12);
  g_assert_cmpfloat_with_epsilon (three.delta_error, error, 1e-12);
  g_assert_cmpint (tailor_mantel_haenszel_classify (&parted), ==, TAILOR_ETS_C);
}

/* Without DIF, delta over its error is standard normal, and each χ² averages 1. */
static void
test_null_distributions (void)
{
  for (guint full_points = 1; full_points <= 4; full_points += 3)
    {
      TailorMoments z = { 0 }, chi2 = { 0 }, uniform = { 0 }, nonuniform = { 0 };

      for (guint64 seed = 1; seed <= 10; seed++)
        {
          const TailorPlantedTest test = { 800, 25, .full_points = full_points, .n_groups = 2 };
          g_autoptr (TailorResult) result = tailor_planted_test_run (&test, seed, "dif");

          for (gsize j = 0; j < test.n_items; j++)
            {
              tailor_moments_add (&z,
                                  get_item (result, j, "delta") / get_item (result, j, "delta_se"));
              tailor_moments_add (&chi2, get_item (result, j, "chi2"));
              tailor_moments_add (&uniform, get_item (result, j, "lr_uniform"));
              tailor_moments_add (&nonuniform, get_item (result, j, "lr_nonuniform"));
            }
        }
      g_assert_cmpfloat_with_epsilon (tailor_moments_get_sd (&z), 1, 0.12);
      g_assert_cmpfloat_with_epsilon (chi2.mean, 1, 0.3);
      g_assert_cmpfloat_with_epsilon (uniform.mean, 1, 0.3);
      g_assert_cmpfloat_with_epsilon (nonuniform.mean, 1, 0.3);
    }
}

/* In every design, three biased items are found in a group that is also less able, and no others.
 */
static void
test_designs (void)
{
  for (guint full_points = 1; full_points <= 2; full_points++)
    for (TailorPlantedDesign design = 0; design <= TAILOR_PLANTED_SCATTERED; design++)
      {
        const TailorPlantedTest test = { 4000,
                                         40,
                                         .full_points = full_points,
                                         .design = design,
                                         .n_groups = 2,
                                         .impact = 0.7,
                                         .n_biased = 3,
                                         .bias = 1 };
        g_autoptr (TailorResult) result = tailor_planted_test_run (&test, 2, "dif");

        for (gsize j = 0; j < test.n_biased; j++)
          {
            g_assert_cmpfloat (get_item (result, j, "flagged"), ==, 1);
            g_assert_cmpfloat_with_epsilon (get_item (result, j, "adjusted_delta"), -2.35, 0.8);
            g_assert_cmpstr (tailor_planted_get_text (result, "items", j, "favours"), ==, "a");
          }
        g_assert_cmpfloat (tailor_result_get_value (result, "n_flagged_items"), <=,
                           test.n_biased + 1);
      }
}

static void
test_purification (void)
{
  const TailorPlantedTest test = { 4000, 20, .n_groups = 2, .n_biased = 6, .bias = 1.2 };
  g_autoptr (TailorAnswers) answers = tailor_planted_test_draw (&test, 3, NULL);
  g_autoptr (TailorResult) pure = tailor_test_run_job ("dif", answers, "");
  g_autoptr (TailorResult) plain = tailor_test_run_job ("dif", answers, "no-purify=true");
  TailorMoments with = { 0 }, without = { 0 };

  for (gsize j = test.n_biased; j < test.n_items; j++)
    {
      tailor_moments_add (&with, get_item (pure, j, "delta"));
      tailor_moments_add (&without, get_item (plain, j, "delta"));
    }
  g_assert_cmpfloat_with_epsilon (with.mean, 0, 0.15);
  g_assert_cmpfloat (without.mean, >, 0.6);
  g_assert_cmpfloat (tailor_result_get_value (pure, "n_flagged_items"), ==, test.n_biased);
}

static void
test_crossing_curves (void)
{
  const TailorPlantedTest test = { 3000, 20, 1.7, .n_groups = 2, .n_biased = 1, .flattening = 0.6 };
  g_autoptr (TailorResult) result = tailor_planted_test_run (&test, 4, "dif");

  g_assert_cmpfloat (get_item (result, 0, "lr_nonuniform"), >, 30);
  g_assert_cmpfloat (get_item (result, 0, "flagged"), ==, 1);
  g_assert_cmpfloat (tailor_result_get_value (result, "n_flagged_items"), ==, 1);
}

static void
test_several_groups (void)
{
  const TailorPlantedTest test = { 3000, 15, .n_groups = 3, .n_biased = 1, .bias = 1.2 };
  g_autoptr (TailorAnswers) answers = tailor_planted_test_draw (&test, 5, NULL);
  g_autoptr (TailorResult) all = tailor_test_run_job ("dif", answers, "");
  g_autoptr (TailorResult) fair = tailor_test_run_job ("dif", answers, "focal=C");
  g_autoptr (TailorResult) turned = tailor_test_run_job ("dif", answers, "focal=a reference=b");
  g_autoptr (TailorFigure) curves = tailor_dif_plot_curves (all, &(guint32){ 7 }, 1);
  gsize n_layers;

  g_assert_cmpstr (tailor_planted_get_text (all, "items", 0, "focal"), ==, "b");
  g_assert_cmpstr (tailor_planted_get_text (all, "items", 0, "ets"), ==, "C");
  g_assert_cmpuint (tailor_table_get_n_rows (tailor_result_find_table (all, "comparisons")), ==,
                    30);
  g_assert_cmpfloat (tailor_result_get_value (fair, "n_flagged_items"), ==, 0);
  g_assert_cmpfloat_with_epsilon (get_item (turned, 0, "delta"), -get_item (all, 0, "delta"), 1e-9);
  g_assert_cmpstr (tailor_figure_get_layers (curves, 0, &n_layers)[2].label, ==, "c");
  g_assert_cmpuint (n_layers, ==, 3);
}

/* Each group has a form of its own, and the forms share their first twenty items. */
static void
test_a_form_for_each_group (void)
{
  const TailorPlantedTest test = {
    2000, 40, .n_groups = 2, .impact = 0.5, .n_biased = 1, .bias = 1
  };
  g_autoptr (TailorAnswers) answers = tailor_planted_test_draw (&test, 6, NULL);
  g_autoptr (TailorResult) result = NULL;

  for (gsize i = 0; i < test.n_persons; i++)
    for (gsize j = 20 + i % 2; j < test.n_items; j += 2)
      tailor_answers_set (answers, i, j, TAILOR_MISSING);
  result = tailor_test_run_job ("dif", answers, "");
  g_assert_cmpfloat (get_item (result, 0, "flagged"), ==, 1);
  g_assert_cmpfloat (tailor_result_get_value (result, "n_flagged_items"), ==, 1);
  g_assert_cmpstr (tailor_planted_get_text (result, "items", 25, "ets"), ==, "");
}

static void
test_small_groups (void)
{
  const TailorPlantedTest test = { 80, 15, .n_groups = 2, .n_biased = 1, .bias = 4 };
  g_autoptr (TailorResult) result = tailor_planted_test_run (&test, 7, "dif");

  g_assert_true (g_str_has_prefix (result->sentence, "No item gets a verdict"));
  g_assert_cmpstr (tailor_planted_get_text (result, "items", 0, "ets"), ==, "");
  g_assert_cmpfloat (tailor_result_get_value (result, "n_flagged_items"), ==, 0);
}

static void
test_means_and_pass_rates (void)
{
  g_autoptr (TailorAnswers) answers = tailor_test_answers ("111 110 100 110 000 111 101 ...");
  g_autoptr (TailorResult) result = NULL;

  add_variable (answers, "sex", "F, m,f ,M,f,m,,m");
  result = tailor_test_run_job ("dif", answers, "cut=2");
  g_assert_cmpuint (tailor_table_get_n_rows (tailor_result_find_table (result, "groups")), ==, 2);
  g_assert_cmpfloat_with_epsilon (tailor_planted_get_number (result, "groups", 0, "mean"), 4 / 3.0,
                                  1e-12);
  g_assert_cmpfloat_with_epsilon (tailor_planted_get_number (result, "groups", 1, "mean"), 7 / 3.0,
                                  1e-12);
  g_assert_cmpfloat_with_epsilon (tailor_planted_get_number (result, "groups", 0, "pass_rate"),
                                  1 / 3.0, 1e-12);
  g_assert_cmpfloat_with_epsilon (tailor_planted_get_number (result, "groups", 1, "pass_ratio"), 3,
                                  1e-12);
  g_assert_true (tailor_test_has_note (result, "1 person has no value"));
}

static void
test_variables (void)
{
  g_autoptr (TailorAnswers) answers =
      tailor_planted_test_draw (&(TailorPlantedTest){ 140, 5 }, 8, NULL);
  g_autoptr (GError) none = refuse (answers, "");
  g_autoptr (GError) several = NULL;
  g_autoptr (GError) unknown = NULL;
  g_autoptr (GError) constant = NULL;
  g_autoptr (TailorResult) ages = NULL;

  add_variable (answers, "age", "11,12,13,14,15,16,17,18,19,20,21,22,23,24");
  add_variable (answers, "flag", "1,1.0,0");
  add_variable (answers, "year", "2020");
  several = refuse (answers, "");
  unknown = refuse (answers, "group-column=flag focal=2");
  constant = refuse (answers, "group-column=year");
  g_assert_error (none, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED);
  g_assert_error (several, TAILOR_ERROR, TAILOR_ERROR_AMBIGUOUS);
  g_assert_cmpstr (tailor_offers_get (tailor_error_get_offers (several), 0)->value, ==, "flag");
  g_assert_cmpuint (tailor_offers_get_length (tailor_error_get_offers (unknown)), ==, 2);
  g_assert_nonnull (strstr (constant->message, "makes no groups"));

  ages = tailor_test_run_job ("dif", answers, "group-column=Age");
  g_assert_cmpstr (tailor_planted_get_text (ages, "groups", 0, "name"), ==, "≤ 17");
  g_assert_cmpfloat (tailor_planted_get_number (ages, "groups", 1, "n_persons"), ==, 70);
}

static void
test_variable_read_as_item (void)
{
  g_autoptr (TailorAnswers) answers = tailor_test_answers ("111 110 001 100 1.0");
  g_autoptr (TailorResult) result = tailor_test_run_job ("dif", answers, "group-column=I2");

  g_assert_cmpstr (tailor_planted_get_text (result, "items", 1, "name"), ==, "I3");
  g_assert_cmpfloat (tailor_planted_get_number (result, "groups", 1, "mean"), ==, 1.5);
}

static void
test_against_r (void)
{
  static const char *const keys[] = { NULL,         "chi2",          "p",  "alpha",
                                      "delta",      "delta_se",      NULL, NULL,
                                      "lr_uniform", "lr_nonuniform", NULL, "r2_change" };
  g_autoptr (TailorDataset) data =
      tailor_test_load_shared ("data/peers/dif/msatb.csv", TAILOR_DATASET_RESPONSES);
  g_auto (GStrv) peer = tailor_planted_read_shared_lines ("data/peers/dif/msatb-dif.csv");
  g_autoptr (TailorResult) result = NULL;

  if (data == NULL || peer == NULL)
    return;

  result = tailor_test_run_job ("dif", data->answers, "no-purify=true");
  g_assert_cmpuint (data->answers->n_items, ==, 20);
  for (gsize j = 0; j < 20; j++)
    {
      g_auto (GStrv) cells = g_strsplit (peer[j + 1], ",", -1);

      g_assert_cmpstr (tailor_planted_get_text (result, "items", j, "ets"), ==, cells[6]);
      for (gsize k = 0; k < G_N_ELEMENTS (keys); k++)
        if (keys[k] != NULL)
          g_assert_cmpfloat_with_epsilon (get_item (result, j, keys[k]),
                                          g_ascii_strtod (cells[k], NULL), 1e-5);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  g_test_add_func ("/Tailor/Dif/one-table", test_one_table);
  g_test_add_func ("/Tailor/Dif/null-distributions", test_null_distributions);
  g_test_add_func ("/Tailor/Dif/designs", test_designs);
  g_test_add_func ("/Tailor/Dif/purification", test_purification);
  g_test_add_func ("/Tailor/Dif/crossing-curves", test_crossing_curves);
  g_test_add_func ("/Tailor/Dif/several-groups", test_several_groups);
  g_test_add_func ("/Tailor/Dif/a-form-for-each-group", test_a_form_for_each_group);
  g_test_add_func ("/Tailor/Dif/small-groups", test_small_groups);
  g_test_add_func ("/Tailor/Dif/means-and-pass-rates", test_means_and_pass_rates);
  g_test_add_func ("/Tailor/Dif/variables", test_variables);
  g_test_add_func ("/Tailor/Dif/variable-read-as-item", test_variable_read_as_item);
  g_test_add_func ("/Tailor/Dif/against-r", test_against_r);

  return g_test_run ();
}
