/* The `efficiency` job on tests that are unlike each other, and on designs that support no curve.
 */

#include "core/tailor-statistics.h"
#include "tailor-unlike-tests.h"

#define PLAIN 40, 1.4, 0, 1
#define PAIR(tests) (tests)->responses[TAILOR_Y], (tests)->responses[TAILOR_X]

static const TailorUnlikeDesign alike = { { { PLAIN }, { PLAIN } }, 1000 };
static const TailorUnlikeDesign multiple_choice = { { { PLAIN, 0.25 }, { PLAIN } }, 1000 };
static const TailorUnlikeDesign true_false = { { { PLAIN, 0.5 }, { PLAIN } }, 1000 };
static const TailorUnlikeDesign slopes = { { { 40, 2, 0, 1 }, { 40, 1, 0, 1 } }, 1000 };
static const TailorUnlikeDesign slips = { { { PLAIN, 0, 0.1 }, { PLAIN } }, 1000 };
static const TailorUnlikeDesign passages = { { { PLAIN, 0, 0, 5, 8, 0.8 }, { PLAIN } }, 1000 };

static TailorResult *
run (const TailorDataset *y, const TailorDataset *x, const char *assignments)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *all = g_strconcat ("bootstrap=0 ", assignments, NULL);
  TailorResult *result = tailor_test_efficiency (y, x, all, NULL, &error);

  g_assert_no_error (error);

  return result;
}

static void
assert_asks (const TailorDataset *y,
             const TailorDataset *x,
             const char *assignments,
             const char *setting)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (tailor_test_efficiency (y, x, assignments, NULL, &error));
  g_assert_cmpuint (tailor_offers_get_length (tailor_error_get_offers (error)), >, 0);
  g_assert_cmpstr (tailor_offers_get (tailor_error_get_offers (error), 0)->setting, ==, setting);
}

/* By both methods, from two files and from one. */
static void
test_accuracy (gconstpointer design)
{
  TailorMoments by_scores = { 0 }, by_items = { 0 };

  for (guint64 seed = 0; seed < 3; seed++)
    {
      g_autoptr (TailorUnlikeTests) tests = tailor_unlike_tests_new (design, seed);
      g_autoptr (TailorResult) scores = run (PAIR (tests), "groups=same method=scores");
      g_autoptr (TailorResult) items =
          run (tests->both, NULL, "y-list=1:40 x-list=41:80 method=items");

      tailor_moments_add (&by_scores, tailor_test_get_curve_error (scores, tests->truth));
      tailor_moments_add (&by_items, tailor_test_get_curve_error (items, tests->truth));
      g_assert_true (g_str_has_prefix (scores->sentence, "Test "));
    }

  g_assert_cmpfloat (by_scores.mean, <, 0.15);
  g_assert_cmpfloat (by_items.mean, <, 0.15);
}

/* The chosen half is about the steep test. A prior that all items share would pull it down. */
static void
test_chosen_items_keep_their_slopes (void)
{
  const TailorUnlikeDesign design = { { { 30, 2.2, 0, 0.7 }, { 30, 0.9, 0, 0.7 } }, 240 };
  TailorMoments bias = { 0 };

  for (guint64 seed = 0; seed < 8; seed++)
    {
      g_autoptr (TailorUnlikeTests) tests = tailor_unlike_tests_new (&design, seed);
      g_autoptr (TailorResult) result =
          run (tests->both, NULL, "y=discriminating x-list=31:60 method=items");

      tailor_moments_add (&bias, log (tailor_result_get_value (result, "mean_re"))
                                     - tailor_curve_central_mean (tests->truth));
    }

  g_assert_cmpfloat (fabs (bias.mean), <, 0.15);
}

static void
test_passages_are_allowed_for (void)
{
  g_autoptr (TailorUnlikeTests) tests = tailor_unlike_tests_new (&passages, 5);
  g_autoptr (TailorResult) found = run (PAIR (tests), "groups=same method=scores bootstrap=20");
  g_autoptr (TailorResult) ignored = run (PAIR (tests), "groups=same method=scores passages=none");

  g_assert_true (tailor_test_has_note (found, "5 sets of items"));
  g_assert_nonnull (tailor_result_find_table (found, "passages"));
  g_assert_true (g_str_has_prefix (found->sentence, "Test X measures better"));
  g_assert_cmpfloat (tailor_test_get_coverage (found, tests->truth), >, 0.8);
  g_assert_cmpfloat (tailor_test_get_curve_error (ignored, tests->truth), >, 0.4);
}

/* Only Y's file has the attribute, under a name that says what it is and under one that does not.
 */
static void
test_passages_by_attribute (void)
{
  g_autoptr (TailorUnlikeTests) tests = tailor_unlike_tests_new (&passages, 6);
  g_autoptr (TailorLabels) texts = tailor_labels_new ();
  TailorAnswers *y = tests->responses[TAILOR_Y]->answers;
  g_autoptr (TailorResult) named = NULL;
  g_autoptr (TailorResult) unasked = NULL;

  for (gsize j = 0; j < 40; j++)
    tailor_labels_append (texts, &"ABCDE"[j / 8], 1);
  y->item_attributes = tailor_attributes_new (40);
  tailor_attributes_add (y->item_attributes, "story", texts);
  named = run (PAIR (tests), "groups=same method=scores passages=story");
  tailor_attributes_add (y->item_attributes, "Testlet_ID", texts);
  unasked = run (PAIR (tests), "groups=same method=scores");

  g_assert_true (tailor_test_has_note (named, "name 5 passages"));
  g_assert_true (tailor_test_has_note (unasked, "name 5 passages"));
  g_assert_cmpfloat (tailor_test_get_curve_error (named, tests->truth), <, 0.2);
  assert_asks (PAIR (tests), "groups=same passages=chapter", "passages");
}

/* Half of each of four sets is half as good as the whole if they are content areas, and nearly as
 * good if they are passages. */
static void
test_content_areas (void)
{
  const TailorUnlikeDesign design = { { { 48, 1.4, 0, 1, 0, 0, 4, 12, 0.8 }, { PLAIN } }, 1000 };
  g_autoptr (TailorUnlikeTests) tests = tailor_unlike_tests_new (&design, 13);
  const TailorDataset *y = tests->responses[TAILOR_Y];
  g_autoptr (TailorResult) areas = run (y, NULL, "y=odd method=scores passages=none");
  g_autoptr (TailorResult) texts = run (y, NULL, "y=odd method=scores passages=found");
  g_autoptr (TailorResult) halves = run (y, NULL, "y=odd x=even method=scores");
  g_autoptr (TailorResult) apart = run (PAIR (tests), "groups=same method=scores");

  assert_asks (y, NULL, "y=odd method=scores", "passages");
  g_assert_cmpfloat_with_epsilon (tailor_result_get_value (areas, "mean_re"), 0.5, 0.07);
  g_assert_cmpfloat (tailor_result_get_value (texts, "mean_re"), >, 0.65);
  g_assert_true (tailor_test_has_note (halves, "4 sets of items"));
  g_assert_true (tailor_test_has_note (apart, "4 sets of items"));
}

/* Scores cannot tell Y's floor from the population's skew, so the items must take the lead. */
static void
test_choice_in_skewed_population (void)
{
  const TailorUnlikeDesign design = { { { 30, 1.7, 0.3, 0.8, 0.2 }, { 50, 1.1, -0.2, 1.2 } },
                                      1000,
                                      0.25 };
  TailorMoments by_default = { 0 }, by_scores = { 0 };

  for (guint64 seed = 0; seed < 8; seed++)
    {
      g_autoptr (TailorUnlikeTests) tests = tailor_unlike_tests_new (&design, seed);
      g_autoptr (TailorResult) leading = run (PAIR (tests), "groups=same");
      g_autoptr (TailorResult) scores = run (PAIR (tests), "groups=same method=scores");

      tailor_moments_add (&by_default, tailor_test_get_curve_error (leading, tests->truth));
      tailor_moments_add (&by_scores, tailor_test_get_curve_error (scores, tests->truth));
    }

  g_assert_cmpfloat (by_default.mean, <, fmin (0.13, by_scores.mean - 0.02));
}

static void
test_range_without_kr20 (void)
{
  g_autoptr (TailorUnlikeTests) tests = tailor_unlike_tests_new (&slopes, 7);
  double y_kr20, x_kr20, curve[TAILOR_PERCENTILES];
  g_autoptr (TailorDataset) y = tailor_test_score_table (tests->responses[TAILOR_Y], &y_kr20);
  g_autoptr (TailorDataset) x = tailor_test_score_table (tests->responses[TAILOR_X], &x_kr20);
  g_autofree char *one_given = g_strdup_printf ("y-kr20=%.3f", y_kr20);
  g_autoptr (TailorResult) bare = run (y, x, "bootstrap=20");
  g_autoptr (TailorResult) half = run (y, x, one_given);
  const TailorNote *note = tailor_notes_find (bare->notes, "KR-20");
  const double truth = exp (tailor_curve_central_mean (tests->truth));

  tailor_test_get_logs (bare, "re", curve);
  g_assert_true (isnan (tailor_curve_central_mean (curve)));
  g_assert_true (isnan (tailor_result_get_value (bare, "mean_re")));
  g_assert_true (isnan (tailor_result_get_value (bare, "differs")));
  g_assert_true (g_str_has_prefix (bare->sentence, "Without KR-20 there is no telling"));
  g_assert_cmpstr (tailor_offers_get (note->offers, 0)->setting, ==, "y-kr20");

  g_assert_cmpfloat (tailor_result_get_value (bare, "mean_re_lowest"), <,
                     tailor_result_get_value (half, "mean_re_lowest"));
  g_assert_cmpfloat (tailor_result_get_value (half, "mean_re_lowest"), <, truth);
  g_assert_cmpfloat (tailor_result_get_value (half, "mean_re_highest"), >, truth);
  g_assert_cmpfloat (tailor_result_get_value (bare, "mean_re_highest"), >,
                     tailor_result_get_value (half, "mean_re_highest"));
}

/* No k makes up for eight times the length. */
static void
test_range_can_decide (void)
{
  const TailorUnlikeDesign design = { { { 120, 1.4, 0, 1 }, { 15, 1.4, 0, 1 } }, 1000 };
  g_autoptr (TailorUnlikeTests) tests = tailor_unlike_tests_new (&design, 8);
  double kr20;
  g_autoptr (TailorDataset) y = tailor_test_score_table (tests->responses[TAILOR_Y], &kr20);
  g_autoptr (TailorDataset) x = tailor_test_score_table (tests->responses[TAILOR_X], &kr20);
  g_autoptr (TailorResult) result = run (y, x, "bootstrap=20");

  g_assert_true (g_str_has_prefix (result->sentence, "Test Y measures better"));
  g_assert_nonnull (strstr (result->sentence, "at least"));
}

/* Half of the persons took Y's items and half X's, in one file. */
static void
test_unlinked (void)
{
  g_autoptr (TailorUnlikeTests) tests = tailor_unlike_tests_new (&alike, 9);
  g_autoptr (TailorResult) stated = NULL;
  g_autoptr (TailorResult) within = NULL;

  for (gsize i = 0; i < 1000; i++)
    for (gsize j = 0; j < 40; j++)
      tailor_answers_set (tests->both->answers, i, i % 2 * 40 + j, TAILOR_MISSING);
  stated = run (tests->both, NULL, "y-list=1:40 x-list=41:80 groups=equivalent");
  within = run (tests->both, NULL, "y-list=1:40 x-list=1:20");

  assert_asks (tests->both, NULL, "y-list=1:40 x-list=41:80", "groups");
  g_assert_cmpfloat (tailor_test_get_curve_error (stated, tests->truth), <, 0.3);
  g_assert_nonnull (strstr (stated->command, "--groups equivalent"));
  g_assert_cmpfloat_with_epsilon (tailor_result_get_value (within, "mean_re"), 2, 0.4);
}

/* The file lacks a quarter of its answers, but Y half of its own. */
static void
test_missing_in_one_test (void)
{
  g_autoptr (TailorUnlikeTests) tests = tailor_unlike_tests_new (&alike, 10);

  for (gsize i = 0; i < 1000; i += 2)
    for (gsize j = 0; j < 40; j++)
      tailor_answers_set (tests->both->answers, i, j, TAILOR_MISSING);

  assert_asks (tests->both, NULL, "y-list=1:40 x-list=41:80 method=scores", "method");
}

/* One passage that is the whole of Y gives it an ability that correlates at .64 with X's. */
static void
test_two_abilities (void)
{
  const TailorUnlikeDesign design = { { { 40, 1, 0, 1, 0, 0, 1, 40, 1.2 }, { PLAIN } }, 1000 };
  g_autoptr (TailorUnlikeTests) tests = tailor_unlike_tests_new (&design, 11);
  g_autoptr (TailorResult) result = run (PAIR (tests), "groups=same method=scores bootstrap=10");

  g_assert_true (g_str_has_prefix (result->sentence, "The tests measure different things"));
  g_assert_cmpfloat_with_epsilon (tailor_result_get_value (result, "ability_correlation"), 0.64,
                                  0.06);
  g_assert_true (isnan (tailor_result_get_value (result, "differs")));
}

static void
test_settings_that_matter (void)
{
  g_autoptr (TailorUnlikeTests) tests = tailor_unlike_tests_new (&alike, 12);
  g_autoptr (TailorResult) result = run (
      tests->both, NULL, "method=scores x-difficulty=1 y-difficulty=2 persons=77 standard-slope=3");

  g_assert_nonnull (strstr (result->command, "--x-difficulty 1"));
  g_assert_null (strstr (result->command, "--y-difficulty"));
  g_assert_null (strstr (result->command, "--standard-slope"));
  g_assert_false (tailor_settings_applies (result->settings, "persons"));
  g_assert_false (tailor_settings_applies (result->settings, "model"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/Tailor/EfficiencyUnlike/multiple-choice", &multiple_choice,
                        test_accuracy);
  g_test_add_data_func ("/Tailor/EfficiencyUnlike/true-false", &true_false, test_accuracy);
  g_test_add_data_func ("/Tailor/EfficiencyUnlike/slopes", &slopes, test_accuracy);
  g_test_add_data_func ("/Tailor/EfficiencyUnlike/slips", &slips, test_accuracy);
  g_test_add_data_func ("/Tailor/EfficiencyUnlike/passages", &passages, test_accuracy);
  g_test_add_func ("/Tailor/EfficiencyUnlike/chosen-items", test_chosen_items_keep_their_slopes);
  g_test_add_func ("/Tailor/EfficiencyPassages/allowed-for", test_passages_are_allowed_for);
  g_test_add_func ("/Tailor/EfficiencyPassages/by-attribute", test_passages_by_attribute);
  g_test_add_func ("/Tailor/EfficiencyPassages/content-areas", test_content_areas);
  g_test_add_func ("/Tailor/EfficiencyUnlike/skewed-choice", test_choice_in_skewed_population);
  g_test_add_func ("/Tailor/EfficiencyRange/without-kr20", test_range_without_kr20);
  g_test_add_func ("/Tailor/EfficiencyRange/can-decide", test_range_can_decide);
  g_test_add_func ("/Tailor/EfficiencyDesign/unlinked", test_unlinked);
  g_test_add_func ("/Tailor/EfficiencyDesign/missing-in-one-test", test_missing_in_one_test);
  g_test_add_func ("/Tailor/EfficiencyDesign/two-abilities", test_two_abilities);
  g_test_add_func ("/Tailor/EfficiencyRecord/settings-that-matter", test_settings_that_matter);

  return g_test_run ();
}
