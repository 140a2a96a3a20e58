/* How often `dif` flags fair items, above all where the groups differ in ability, and how often it
 * finds biased ones. The argument is the number of tests of each design. */

#include "checks/tailor-planted-test.h"

/* The share of fair tests that may have a flag, and of a biased test's fair items. */
#define MOST_FALSE_TESTS 0.05
#define MOST_FALSE_ITEMS 0.02

static const struct
{
  const char *name;
  TailorPlantedTest test;
} designs[] = {
  { "fair 200 x 20", { 200, 20, .n_groups = 2 } },
  { "fair 1000 x 30", { 1000, 30, .n_groups = 2 } },
  { "fair 1000 x 30, 1 SD apart", { 1000, 30, .n_groups = 2, .impact = 1 } },
  { "fair 2000 x 30, guessing, 1 SD", { 2000, 30, 1.7, 0.2, .n_groups = 2, .impact = 1 } },
  { "fair 10000 x 12, guessing, 1 SD", { 10000, 12, 1.7, 0.2, .n_groups = 2, .impact = 1 } },
  { "fair 1000 x 12, points, 1 SD", { 1000, 12, .full_points = 3, .n_groups = 2, .impact = 1 } },
  { "fair 3000 x 50, booklets, 1 SD",
    { 3000, 50, 1.7, 0.2, .design = TAILOR_PLANTED_BOOKLETS, .n_groups = 2, .impact = 1 } },
  { "fair 3000 x 36, two stages, 1 SD",
    { 3000, 36, .design = TAILOR_PLANTED_TWO_STAGE, .n_groups = 2, .impact = 1 } },
  { "fair 3000 x 40, scattered, 1 SD",
    { 3000, 40, .design = TAILOR_PLANTED_SCATTERED, .n_groups = 2, .impact = 1 } },
  { "fair 2000 x 20, five groups", { 2000, 20, .n_groups = 5, .impact = 0.5 } },
  { "3 biased, 400 x 30", { 400, 30, .n_groups = 2, .impact = 0.5, .n_biased = 3, .bias = 0.8 } },
  { "3 biased, 1000 x 30", { 1000, 30, .n_groups = 2, .impact = 0.5, .n_biased = 3, .bias = 0.8 } },
  { "3 biased, 2000 x 30, guessing",
    { 2000, 30, 1.7, 0.2, .n_groups = 2, .impact = 0.5, .n_biased = 3, .bias = 1 } },
  { "9 biased, 2000 x 30", { 2000, 30, .n_groups = 2, .impact = 0.5, .n_biased = 9, .bias = 0.8 } },
  { "2 biased, 1000 x 12, points",
    { 1000, 12, .full_points = 3, .n_groups = 2, .impact = 0.5, .n_biased = 2, .bias = 0.8 } },
  { "3 biased, 3000 x 50, booklets",
    { 3000, 50, .design = TAILOR_PLANTED_BOOKLETS, .n_groups = 2, .impact = 0.5, .n_biased = 3,
      .bias = 0.8 } },
  { "1 half as steep, 2000 x 30",
    { 2000, 30, 1.7, .n_groups = 2, .n_biased = 1, .flattening = 0.5 } },
};

static gboolean
measure (const char *name, const TailorPlantedTest *test, guint n_tests)
{
  const double n_fair = (double) n_tests * (test->n_items - test->n_biased);
  double n_false_tests = 0, n_false_items = 0, n_classed = 0, n_found = 0;
  gboolean met;

  for (guint seed = 1; seed <= n_tests; seed++)
    {
      g_autoptr (TailorResult) result = tailor_planted_test_run (test, seed, "dif");
      double n_false = 0;

      for (gsize j = 0; j < test->n_items; j++)
        if (j < test->n_biased)
          n_found += tailor_planted_get_number (result, "items", j, "flagged");
        else
          {
            n_false += tailor_planted_get_number (result, "items", j, "flagged");
            n_classed += tailor_planted_get_text (result, "items", j, "favours")[0] != '\0';
          }
      n_false_tests += n_false > 0;
      n_false_items += n_false;
    }

  met = test->n_biased > 0
            ? n_false_items <= MOST_FALSE_ITEMS * n_fair
            : n_false_tests / n_tests
                  <= MOST_FALSE_TESTS + tailor_planted_allow_for_chance (MOST_FALSE_TESTS, n_tests);
  g_print ("%-34s %11.1f%% %11.2f%% %11.1f%%", name, 100 * n_classed / n_fair,
           100 * n_false_items / n_fair, 100 * n_false_tests / n_tests);
  if (test->n_biased > 0)
    g_print (" %11.1f%%", 100 * n_found / n_tests / test->n_biased);
  g_print ("%s\n", met ? "" : "  MISSED");

  return met;
}

int
main (int argc, char **argv)
{
  const guint n_tests = argc > 1 ? g_ascii_strtoull (argv[1], NULL, 10) : 200;
  gboolean met = TRUE;

  tailor_init ();
  g_print ("%-34s %12s %12s %12s %12s\n", "", "fair: B or C", "flagged", "tests with",
           "biased found");
  for (gsize d = 0; d < G_N_ELEMENTS (designs); d++)
    met &= measure (designs[d].name, &designs[d].test, n_tests);

  return !met;
}
