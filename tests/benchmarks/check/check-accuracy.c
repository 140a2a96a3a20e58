/* How often `check` raises each kind of finding: on sound tests, where the target is at most 5%,
 * and on tests with a planted fault. Arguments: the tests of each design, and a regular expression
 * for their names. */

#include "checks/tailor-planted-test.h"

#define MOST_FALSE 0.05

typedef struct
{
  const char *name;
  TailorPlantedTest test;
  const char *fault; /* (nullable): the finding that is due, */
  double least; /* and in what share of the tests. For abilities, their number must be right. */
} Design;

static const char *const kinds[] = { "abilities", "dependence", "reversed",
                                     "flat",      "misfit",     "persons" };

static const Design designs[] = {
  { "sound 40 x 20", { 40, 20 } },
  { "sound 100 x 60, guessing", { 100, 60, 1.7, 0.2 } },
  { "sound 300 x 6", { 300, 6 } },
  { "sound 300 x 30, guessing", { 300, 30, 1.7, 0.25 } },
  { "sound 500 x 20", { 500, 20 } },
  { "sound 500 x 40, flat, guessing", { 500, 40, 0.9, 0.2 } },
  { "sound 500 x 30, steep", { 500, 30, 3 } },
  { "sound 1000 x 30, guessing, skewed", { 1000, 30, 1.7, 0.2, .skewed = TRUE } },
  { "sound 1000 x 120, guessing", { 1000, 120, 1.7, 0.2 } },
  { "sound 5000 x 10, guessing", { 5000, 10, 1.7, 0.2 } },
  { "sound 10000 x 30, guessing, skewed", { 10000, 30, 2, 0.25, .skewed = TRUE } },
  { "sound 600 x 24, named passages", { 600, 24, .passage_length = 3, .names_passages = TRUE } },
  { "sound 1000 x 30, omissions", { 1000, 30, 1.7, 0.2, .design = TAILOR_PLANTED_OMISSIONS } },
  { "sound 2500 x 50, booklets", { 2500, 50, 1.7, 0.2, .design = TAILOR_PLANTED_BOOKLETS } },
  { "sound 2000 x 36, two stages", { 2000, 36, .design = TAILOR_PLANTED_TWO_STAGE } },
  { "sound 2000 x 40, scattered", { 2000, 40, .design = TAILOR_PLANTED_SCATTERED } },
  { "sound 150 x 12, points", { 150, 12, .full_points = 4 } },
  { "sound 2000 x 20, points, skewed", { 2000, 20, 2, .full_points = 3, .skewed = TRUE } },
  { "sound 1500 x 30, points, booklets",
    { 1500, 30, .full_points = 2, .design = TAILOR_PLANTED_BOOKLETS } },

  { "two at .6, 500 x 20", { 500, 20, .n_abilities = 2, .correlation = 0.6 }, "abilities", 0.95 },
  { "two at .6, 500 x 30, flat",
    { 500, 30, 1, .n_abilities = 2, .correlation = 0.6 },
    "abilities",
    0.95 },
  { "two at .6, 500 x 30, guessing",
    { 500, 30, 1.7, 0.2, .n_abilities = 2, .correlation = 0.6 },
    "abilities",
    0.95 },
  { "two at .6, 500 x 20, guessing",
    { 500, 20, 1.3, 0.2, .n_abilities = 2, .correlation = 0.6 },
    "abilities",
    0.95 },
  { "two at .6, 500 x 12, points",
    { 500, 12, .full_points = 3, .n_abilities = 2, .correlation = 0.6 },
    "abilities",
    0.95 },
  { "two at .2, 5000 x 40, guessing",
    { 5000, 40, 2, 0.2, .n_abilities = 2, .correlation = 0.2 },
    "abilities",
    0.9 },
  { "two at .6, 2500 x 50, booklets",
    { 2500, 50, .design = TAILOR_PLANTED_BOOKLETS, .n_abilities = 2, .correlation = 0.6 },
    "abilities",
    0.95 },
  { "four at .5, 1000 x 40", { 1000, 40, .n_abilities = 4, .correlation = 0.5 }, "abilities", 0.9 },
  { "passages, 1000 x 30",
    { 1000, 30, .passage_length = 5, .passage_sd = 0.7 },
    "dependence",
    0.95 },
  { "two at .6 and passages, 2000 x 40",
    { 2000, 40, .n_abilities = 2, .correlation = 0.6, .passage_length = 4, .passage_sd = 0.7 },
    "abilities",
    0.9 },
  { "copied item, 500 x 30", { 500, 30, .fault = TAILOR_PLANTED_COPY }, "dependence", 0.8 },
  { "reversed item, 300 x 30", { 300, 30, .fault = TAILOR_PLANTED_REVERSED }, "reversed", 0.95 },
  { "random item, 1000 x 30", { 1000, 30, .fault = TAILOR_PLANTED_RANDOM }, "flat", 0.8 },
  { "dipping item, 1000 x 30", { 1000, 30, .fault = TAILOR_PLANTED_DIP }, "misfit", 0.8 },
  { "erratic persons, 500 x 40", { 500, 40, .n_erratic = 5 }, "persons", 0.95 },
};

static gboolean
measure (const Design *design, guint n_tests)
{
  guint counts[G_N_ELEMENTS (kinds)] = { 0 }, n_found = 0;
  gboolean met = TRUE;

  for (guint seed = 1; seed <= n_tests; seed++)
    {
      g_autoptr (TailorResult) result = tailor_planted_test_run (&design->test, seed, "check");

      for (gsize k = 0; k < G_N_ELEMENTS (kinds); k++)
        counts[k] += tailor_planted_has_finding (result, kinds[k]);
      n_found +=
          design->fault != NULL && tailor_planted_has_finding (result, design->fault)
          && tailor_result_get_value (result, "dimensions") == MAX (design->test.n_abilities, 1);
    }

  g_print ("%-36s", design->name);
  for (gsize k = 0; k < G_N_ELEMENTS (kinds); k++)
    {
      g_print (" %9.1f%%", 100.0 * counts[k] / n_tests);
      met &= design->fault != NULL
             || counts[k] <= (MOST_FALSE + tailor_planted_allow_for_chance (MOST_FALSE, n_tests))
                                 * n_tests;
    }
  if (design->fault != NULL)
    {
      met = n_found
            >= (design->least - tailor_planted_allow_for_chance (design->least, n_tests)) * n_tests;
      g_print (" %9.1f%%", 100.0 * n_found / n_tests);
    }
  g_print ("%s\n", met ? "" : "  MISSED");

  return met;
}

int
main (int argc, char **argv)
{
  const guint n_tests = argc > 1 ? g_ascii_strtoull (argv[1], NULL, 10) : 200;
  gboolean met = TRUE;

  tailor_init ();
  g_print ("%-36s", "Tests with a finding of");
  for (gsize k = 0; k < G_N_ELEMENTS (kinds); k++)
    g_print (" %10s", kinds[k]);
  g_print (" %10s\n", "the truth");
  for (gsize d = 0; d < G_N_ELEMENTS (designs); d++)
    if (argc < 3 || g_regex_match_simple (argv[2], designs[d].name, 0, 0))
      met &= measure (&designs[d], n_tests);

  return !met;
}
