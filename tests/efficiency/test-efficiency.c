/* The `efficiency` job, against known truths. */

#include <gsl/gsl_cdf.h>

#include "forms/tailor-information.h"
#include "tailor-lord-design.h"

#define PAIR(design) (design)->responses[TAILOR_Y], (design)->responses[TAILOR_X]

static TailorResult *
run (const TailorDataset *y, const TailorDataset *x, const char *assignments)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *all = g_strconcat ("bootstrap=0 ", assignments, NULL);
  TailorResult *result = tailor_test_efficiency (y, x, all, NULL, &error);

  g_assert_no_error (error);

  return result;
}

static double
get_mean (const TailorDataset *y, const TailorDataset *x, const char *assignments)
{
  g_autoptr (TailorResult) result = run (y, x, assignments);

  return tailor_result_get_value (result, "mean_re");
}

static double
get_error (const TailorDataset *y,
           const TailorDataset *x,
           const char *assignments,
           const double *truth)
{
  g_autoptr (TailorResult) result = run (y, x, assignments);

  return tailor_test_get_curve_error (result, truth);
}

static void
assert_refused (const TailorDataset *y,
                const TailorDataset *x,
                const char *assignments,
                TailorError code,
                const char *words)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *message = NULL;

  g_assert_null (tailor_test_efficiency (y, x, assignments, NULL, &error));
  g_assert_error (error, TAILOR_ERROR, (int) code);
  message = tailor_error_describe (error);
  g_assert_nonnull (strstr (message, words));
}

static TailorDataset *
simulate (const char *assignments)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate (assignments, 1);

  return tailor_test_responses (tailor_answers_ref (cohort->answers));
}

static void
test_lords_design (gconstpointer assignments)
{
  g_autoptr (TailorLordDesign) design = tailor_lord_design_new (assignments, 3);

  g_assert_cmpfloat (get_error (PAIR (design), "groups=same method=scores", design->truth), <,
                     0.12);
  g_assert_cmpfloat (
      get_error (PAIR (design), "groups=same method=items common-items=true", design->truth), <,
      0.06);
  g_assert_cmpfloat (get_error (PAIR (design), "groups=same method=quick", design->truth), <, 0.3);
}

/* A huge sample must not let the error model's flaws bend the curves of a short test. */
static void
test_short_tests (void)
{
  for (guint seed = 0; seed < 4; seed++)
    {
      g_autoptr (TailorLordDesign) design = tailor_lord_design_new ("items=10 persons=30000", seed);

      g_assert_cmpfloat (get_error (PAIR (design), "groups=same method=scores", design->truth), <,
                         0.45);
    }
}

/* Exchanging the tests turns the curve over, and a test is as good as itself. */
static void
test_symmetry (void)
{
  static const char *const methods[] = { "groups=same method=scores", "groups=same method=quick",
                                         "groups=same method=items" };
  static const double zeros[TAILOR_PERCENTILES];
  g_autoptr (TailorLordDesign) design = tailor_lord_design_new ("persons=500 items=40", 4);

  for (gsize m = 0; m < G_N_ELEMENTS (methods); m++)
    {
      const TailorDataset *y = design->responses[TAILOR_Y];
      const TailorDataset *x = design->responses[TAILOR_X];

      g_assert_cmpfloat_with_epsilon (get_mean (y, x, methods[m]) * get_mean (x, y, methods[m]), 1,
                                      1e-3);
      g_assert_cmpfloat (get_error (x, x, methods[m], zeros), <, 1e-3);
    }
}

static void
test_length (void)
{
  g_autoptr (TailorDataset) longer = simulate ("model=2pl persons=600 items=600");
  g_autoptr (TailorDataset) gapped = simulate ("model=2pl persons=1000 items=80 missing-share=0.2");
  g_autoptr (TailorResult) result = run (gapped, NULL, "x=odd method=scores");

  g_assert_cmpfloat_with_epsilon (get_mean (longer, NULL, "x=random method=scores"), 2, 0.12);
  g_assert_cmpfloat_with_epsilon (tailor_result_get_value (result, "mean_re"), 2, 0.25);
  g_assert_true (tailor_test_has_note (result, "None counts as wrong"));
}

/* Answers that are missing from one test only must not make it look worse. */
static void
test_missing (void)
{
  g_autoptr (TailorLordDesign) whole = tailor_lord_design_new ("", 5);
  g_autoptr (TailorLordDesign) gapped = tailor_lord_design_new ("missing-share=0.15", 5);
  g_autoptr (TailorDataset) sparse = simulate ("model=2pl persons=500 items=40 missing-share=0.7");

  g_assert_cmpfloat (get_error (gapped->responses[TAILOR_Y], whole->responses[TAILOR_X],
                                "groups=same method=scores", whole->truth),
                     <, 0.14);
  assert_refused (sparse, NULL, "method=scores", TAILOR_ERROR_UNSUPPORTED, "--method items");
  g_assert_cmpfloat_with_epsilon (get_mean (sparse, NULL, "x=odd"), 2, 0.4);
}

static void
test_score_tables (void)
{
  g_autoptr (TailorLordDesign) design = tailor_lord_design_new ("", 6);
  double y_kr20, x_kr20;
  g_autoptr (TailorDataset) y = tailor_test_score_table (design->responses[TAILOR_Y], &y_kr20);
  g_autoptr (TailorDataset) x = tailor_test_score_table (design->responses[TAILOR_X], &x_kr20);
  g_autofree char *known = g_strdup_printf ("y-kr20=%.9f x-kr20=%.9f", y_kr20, x_kr20);
  g_autoptr (TailorResult) bare = run (y, x, "like-items=true");
  double lowest[TAILOR_PERCENTILES], highest[TAILOR_PERCENTILES];

  g_assert_cmpfloat_with_epsilon (get_mean (y, x, known),
                                  get_mean (PAIR (design), "groups=same method=scores"), 0.02);
  g_assert_cmpfloat (tailor_test_get_curve_error (bare, design->truth), <, 0.14);
  g_assert_true (tailor_test_has_note (bare, "Without KR-20"));
  tailor_test_get_logs (bare, "lowest", lowest);
  tailor_test_get_logs (bare, "highest", highest);
  g_assert_true (lowest[49] < design->truth[49] && design->truth[49] < highest[49]);

  assert_refused (y, x, "y-kr20=0.3", TAILOR_ERROR_USAGE, "KR-21");
  assert_refused (y, x, "y-items=10", TAILOR_ERROR_USAGE, "--y-items");
  assert_refused (y, x, "method=items", TAILOR_ERROR_UNSUPPORTED, "no items");
  assert_refused (y, x, "groups=different", TAILOR_ERROR_UNSUPPORTED, "equivalent groups");
  assert_refused (y, NULL, "seed=1", TAILOR_ERROR_USAGE, "second score table");
}

/* A user may be wrong that the items are of like quality, so the band must allow for steeper ones.
 */
static void
test_bare_tables_cover_better_items (void)
{
  g_autoptr (TailorCohort) steep =
      tailor_test_simulate ("model=rasch persons=1800 items=40 discrimination=1.8", 1);
  g_autoptr (TailorCohort) flat =
      tailor_test_simulate ("model=rasch persons=1800 items=40 discrimination=1.1", 1);
  g_autoptr (TailorDataset) y_answers = tailor_test_responses (tailor_answers_ref (steep->answers));
  g_autoptr (TailorDataset) x_answers = tailor_test_responses (tailor_answers_ref (flat->answers));
  double kr20, lower[TAILOR_PERCENTILES], upper[TAILOR_PERCENTILES];
  g_autoptr (TailorDataset) y = tailor_test_score_table (y_answers, &kr20);
  g_autoptr (TailorDataset) x = tailor_test_score_table (x_answers, &kr20);
  g_autoptr (TailorResult) result = run (y, x, "bootstrap=60 like-items=true");
  const double truth = log (tailor_information_at (steep->bank, NULL, 0, 0).number_right
                            / tailor_information_at (flat->bank, NULL, 0, 0).number_right);

  tailor_test_get_logs (result, "lower", lower);
  tailor_test_get_logs (result, "upper", upper);
  g_assert_cmpfloat (lower[49], <, truth);
  g_assert_cmpfloat (upper[49], >, truth);
  g_assert_nonnull (strstr (result->sentence, "Without KR-20"));
}

/* Only one test can be guessed, so the two must not share a prior for c. */
static void
test_guessing_in_one_test (void)
{
  g_autoptr (TailorCohort) cohort =
      tailor_test_simulate ("model=3pl persons=1800 items=80 guessing=0.25", 2);
  guint32 items[80];
  g_autoptr (TailorDataset) y = NULL;
  g_autoptr (TailorDataset) x = NULL;
  double truth[TAILOR_PERCENTILES];

  for (guint j = 0; j < 80; j++)
    {
      items[j] = j;
      cohort->bank->items[j].c *= j < 40;
    }
  tailor_cohort_draw_persons (cohort, &(TailorSeed){ 3 }, NULL);
  y = tailor_test_responses (tailor_answers_select (cohort->answers, NULL, 0, items, 40));
  x = tailor_test_responses (tailor_answers_select (cohort->answers, NULL, 0, items + 40, 40));
  for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
    {
      const double theta = gsl_cdf_ugaussian_Pinv ((i + 1) / 100.0);

      truth[i] = log (tailor_information_at (cohort->bank, items, 40, theta).number_right
                      / tailor_information_at (cohort->bank, items + 40, 40, theta).number_right);
    }

  g_assert_cmpfloat (get_error (y, x, "groups=same method=items", truth), <, 0.06);
}

static void
test_strangers_are_not_paired (void)
{
  g_autoptr (TailorLordDesign) one = tailor_lord_design_new ("persons=400", 1);
  g_autoptr (TailorLordDesign) other = tailor_lord_design_new ("persons=400", 2);

  assert_refused (one->responses[TAILOR_Y], other->responses[TAILOR_X], "groups=same",
                  TAILOR_ERROR_AMBIGUOUS, "correlate");
}

static TailorDataset *
new_bank (const TailorBank *source, gsize n_items, double stretch, double shift)
{
  TailorDataset *dataset = tailor_dataset_new (TAILOR_DATASET_BANK, "bank");

  dataset->bank = tailor_bank_new (n_items);
  dataset->bank->labels = tailor_labels_new_numbered ("Q", n_items);
  for (gsize j = 0; j < n_items; j++)
    {
      TailorItem *item = &dataset->bank->items[j];

      *item = source->items[j % source->n_items];
      item->a /= stretch;
      item->b = item->b * stretch + shift;
    }

  return dataset;
}

static void
test_banks (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=3pl items=20", 7);
  g_autoptr (TailorBank) plain = tailor_bank_new (1);
  g_autoptr (TailorDataset) single = new_bank (cohort->bank, 20, 1, 0);
  g_autoptr (TailorDataset) triple = new_bank (cohort->bank, 60, 1, 0);
  g_autoptr (TailorDataset) rescaled = new_bank (cohort->bank, 60, 1.5, -1);
  g_autoptr (TailorDataset) equivalent = new_bank (plain, 10, 1, 0);

  g_assert_cmpfloat_with_epsilon (get_mean (triple, single, "seed=1"), 3, 1e-9);
  g_assert_cmpfloat_with_epsilon (get_mean (rescaled, single, "groups=different common-items=true"),
                                  3, 1e-9);
  g_assert_cmpfloat_with_epsilon (get_mean (equivalent, NULL, "x=standard-equivalent x-items=40"),
                                  0.25, 1e-9);
  g_assert_cmpfloat (get_mean (equivalent, NULL, "x=standard-uniform"), >, 1.1);
  assert_refused (rescaled, single, "seed=1", TAILOR_ERROR_AMBIGUOUS, "--groups different");
  assert_refused (triple, single, "method=scores", TAILOR_ERROR_UNSUPPORTED, "--method items");
  assert_refused (triple, single, "x=standard-uniform", TAILOR_ERROR_USAGE, "one file");
}

static void
test_persons (void)
{
  g_autoptr (TailorLordDesign) design = tailor_lord_design_new ("persons=300 items=40", 8);
  const TailorDataset *y = design->responses[TAILOR_Y];
  guint32 rows[300];
  g_autoptr (TailorDataset) reversed = NULL;
  g_autoptr (TailorResult) result = NULL;

  for (gsize i = 0; i < 300; i++)
    rows[i] = 299 - i;
  reversed = tailor_test_responses (
      tailor_answers_select (design->responses[TAILOR_X]->answers, rows, 300, NULL, 0));
  result = run (y, reversed, "groups=same method=items");

  assert_refused (PAIR (design), "seed=1", TAILOR_ERROR_AMBIGUOUS, "--groups");
  g_assert_true (tailor_test_has_note (result, "identical answers"));
  g_assert_cmpfloat_with_epsilon (
      tailor_result_get_value (result, "mean_re"),
      get_mean (PAIR (design), "groups=same method=items common-items=true"), 1e-6);
}

/* Y's group is abler, and one common item is much harder for it. */
static void
test_different_groups (void)
{
  g_autoptr (TailorLordDesign) low = tailor_lord_design_new ("guessing=0", 9);
  g_autoptr (TailorLordDesign) high = tailor_lord_design_new ("guessing=0 ability-mean=0.7", 9);
  const TailorDataset *y = high->responses[TAILOR_Y];
  const TailorDataset *x = low->responses[TAILOR_X];
  g_autoptr (TailorResult) linked = run (y, x, "groups=different common-items=true");
  g_autoptr (TailorResult) mistaken =
      run (y, x, "groups=equivalent common-items=true method=scores");
  const char *label =
      tailor_table_get_text (tailor_result_find_table (linked, "common_items"), 0, 0);
  g_autoptr (TailorResult) drifted = NULL;
  g_autoptr (TailorResult) failed = NULL;
  gsize item = 0;

  g_assert_cmpfloat (tailor_test_get_curve_error (linked, low->truth), <, 0.07);
  g_assert_true (tailor_test_has_note (linked, "No common item drifts"));
  g_assert_true (tailor_test_has_note (mistaken, "do not look equivalent"));
  assert_refused (y, x, "groups=different common-items=true method=scores",
                  TAILOR_ERROR_UNSUPPORTED, "formula 16");
  assert_refused (y, x, "groups=different", TAILOR_ERROR_AMBIGUOUS, "--common-items");
  assert_refused (y, x, "groups=different common-list=#1=#1,#1=#2", TAILOR_ERROR_USAGE,
                  "exactly one");

  while (!g_str_equal (tailor_labels_get (y->answers->item_labels, item), label))
    item++;
  for (gsize i = 0; i < y->answers->n_persons; i += 2)
    tailor_answers_set (y->answers, i, item, TAILOR_WRONG);
  drifted = run (y, x, "groups=different common-items=true");
  g_assert_true (tailor_test_has_note (drifted, "1 common item drifts"));
  g_assert_cmpuint (tailor_table_get_n_rows (tailor_result_find_table (drifted, "common_items")),
                    ==,
                    tailor_table_get_n_rows (tailor_result_find_table (linked, "common_items")));

  /* An item that the whole group fails takes no sound item with it. */
  for (gsize i = 1; i < y->answers->n_persons; i += 2)
    tailor_answers_set (y->answers, i, item, TAILOR_WRONG);
  failed = run (y, x, "groups=different common-items=true");
  g_assert_true (tailor_test_has_note (failed, "1 common item drifts"));
}

/* With equal true slopes, the items that look most discriminating are no better than others. */
static void
test_cross_validation (gconstpointer method)
{
  double chosen = 0;

  for (guint seed = 0; seed < 8; seed++)
    {
      g_autoptr (TailorCohort) cohort = tailor_test_simulate (
          "model=rasch discrimination=1.2 difficulty-sd=0 persons=150 items=80", seed);
      g_autoptr (TailorDataset) test = tailor_test_responses (tailor_answers_ref (cohort->answers));
      g_autofree char *assignments =
          g_strconcat ("y=discriminating y-items=20 method=", method, NULL);

      chosen += get_mean (test, NULL, assignments) / 8;
    }

  g_assert_cmpfloat_with_epsilon (chosen, 0.25, 0.03);
}

static void
test_band (gconstpointer assignments)
{
  g_autoptr (TailorLordDesign) design = tailor_lord_design_new ("persons=800 items=50", 10);
  g_autoptr (TailorContext) context = tailor_context_new (3, NULL);
  g_autoptr (TailorResult) serial = run (PAIR (design), assignments);
  g_autoptr (TailorResult) parallel =
      tailor_test_efficiency (PAIR (design), assignments, context, NULL);
  double lower[TAILOR_PERCENTILES], upper[TAILOR_PERCENTILES], again[TAILOR_PERCENTILES],
      outer[TAILOR_PERCENTILES];

  tailor_test_get_logs (serial, "lower", lower);
  tailor_test_get_logs (serial, "upper", upper);
  tailor_test_get_logs (serial, "simultaneous_upper", outer);
  tailor_test_get_logs (parallel, "upper", again);

  g_assert_cmpmem (upper, sizeof upper, again, sizeof again);
  g_assert_true (lower[49] < design->truth[49] && design->truth[49] < upper[49]);
  g_assert_true (upper[49] < outer[49] && outer[49] < 0);
  g_assert_nonnull (strstr (serial->sentence, "Test X measures better from"));
}

static void
stop_at_partial (TailorResult *partial, gpointer cancellable)
{
  g_assert_true (partial->partial);
  g_assert_false (isnan (tailor_result_get_value (partial, "mean_re")));
  tailor_result_unref (partial);
  g_cancellable_cancel (cancellable);
}

/* The curve comes before its band, and outlasts a stop. */
static void
test_preset (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (TailorContext) context = tailor_context_new (1, cancellable);
  g_autoptr (TailorRequest) request = tailor_request_new (tailor_job_find ("efficiency"));
  g_autoptr (TailorResult) result = NULL;
  g_autoptr (TailorResult) changed = run (NULL, NULL, "preset=lord-1973 persons=200 method=scores");

  tailor_settings_put (request->settings, "preset", "lord-1973");
  request->publish = stop_at_partial;
  request->publish_data = cancellable;
  result = tailor_request_run (request, context, NULL);

  g_assert_true (result->partial);
  g_assert_true (g_str_has_prefix (result->subject, "Lord’s 1973 comparison, simulated"));
  g_assert_nonnull (strstr (result->sentence, "may be chance"));
  g_assert_cmpfloat (tailor_result_get_value (result, "disagreement"), <, 0.15);
  g_assert_null (strstr (changed->subject, "Lord"));
}

static void
test_scant_data (void)
{
  g_autoptr (TailorDataset) few = simulate ("model=2pl persons=12 items=20");
  g_autoptr (TailorDataset) brief = simulate ("model=2pl persons=200 items=2");
  g_autoptr (TailorDataset) perfect = simulate ("persons=100 items=20 ability-mean=10");
  g_autoptr (TailorDataset) noise = simulate ("model=2pl persons=500 items=20 discrimination=0.05");
  g_autoptr (TailorDataset) class = simulate ("model=2pl persons=50 items=40");
  g_autoptr (TailorResult) result = run (class, NULL, "y=odd x=even method=scores");
  double logs[TAILOR_PERCENTILES];

  assert_refused (few, NULL, "seed=1", TAILOR_ERROR_UNSUPPORTED, "12 persons");
  assert_refused (brief, NULL, "seed=1", TAILOR_ERROR_UNSUPPORTED, "1 item");
  assert_refused (perfect, NULL, "method=scores", TAILOR_ERROR_UNSUPPORTED, "chance");
  assert_refused (noise, NULL, "method=scores", TAILOR_ERROR_UNSUPPORTED, "chance");
  assert_refused (noise, NULL, "method=items", TAILOR_ERROR_UNSUPPORTED, "chance");
  assert_refused (class, NULL, "y=peaked y-items=41", TAILOR_ERROR_USAGE, "--y-items");

  tailor_test_get_logs (result, "re", logs);
  g_assert_true (isnan (logs[8]) && !isnan (logs[9]) && !isnan (logs[89]) && isnan (logs[90]));
  g_assert_true (tailor_test_has_note (result, "18 percentiles"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/Tailor/EfficiencyTruth/normal", "guessing=0", test_lords_design);
  g_test_add_data_func ("/Tailor/EfficiencyTruth/skewed", "ability=skewed difficulty=uniform",
                        test_lords_design);
  g_test_add_data_func ("/Tailor/EfficiencyTruth/two-humped", "ability=two-humped",
                        test_lords_design);
  g_test_add_func ("/Tailor/EfficiencyTruth/short", test_short_tests);
  g_test_add_func ("/Tailor/EfficiencyTruth/symmetry", test_symmetry);
  g_test_add_func ("/Tailor/EfficiencyTruth/length", test_length);
  g_test_add_func ("/Tailor/EfficiencyInputs/missing", test_missing);
  g_test_add_func ("/Tailor/EfficiencyInputs/score-tables", test_score_tables);
  g_test_add_func ("/Tailor/EfficiencyInputs/guessing-in-one-test", test_guessing_in_one_test);
  g_test_add_func ("/Tailor/EfficiencyInputs/strangers-are-not-paired",
                   test_strangers_are_not_paired);
  g_test_add_func ("/Tailor/EfficiencyInputs/bare-tables-cover-better-items",
                   test_bare_tables_cover_better_items);
  g_test_add_func ("/Tailor/EfficiencyInputs/banks", test_banks);
  g_test_add_func ("/Tailor/EfficiencyInputs/persons", test_persons);
  g_test_add_func ("/Tailor/EfficiencyInputs/different-groups", test_different_groups);
  g_test_add_func ("/Tailor/EfficiencyInputs/scant", test_scant_data);
  g_test_add_func ("/Tailor/EfficiencyInputs/preset", test_preset);
  g_test_add_data_func ("/Tailor/EfficiencyCrossValidation/scores", "scores",
                        test_cross_validation);
  g_test_add_data_func ("/Tailor/EfficiencyCrossValidation/items", "items", test_cross_validation);
  g_test_add_data_func ("/Tailor/EfficiencyBand/scores", "groups=same method=scores bootstrap=40",
                        test_band);
  g_test_add_data_func ("/Tailor/EfficiencyBand/items", "groups=same method=items bootstrap=40",
                        test_band);

  return g_test_run ();
}
