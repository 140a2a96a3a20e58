/* The Bayesian method on tests with several abilities, partial credit, a cut or a prior bank. */

#include "core/tailor-statistics.h"
#include "simulation/tailor-baseline.h"
#include "tailor-testing.h"
#include "tailoring/bayes/tailor-test-parts.h"
#include "tailoring/tailor-runner.h"

/* What a run came to, in means over its persons. */
typedef struct
{
  double validity;
  double coverage;       /* Of the true standing, by the score ± 1.96 errors. */
  double whole_coverage; /* Likewise of the points on all the items. */
  double agreement;      /* With the decision from all the items. */
  double length;
  double most_exposure;
  double n_abilities;
} Summary;

static double
count_points (const TailorAnswers *answers, gsize person)
{
  double points = 0;

  for (gsize j = 0; j < answers->n_items; j++)
    points += tailor_answers_get_points (answers, person, j);

  return points;
}

/* @prior_bank is (nullable). */
static TailorRunner *
make_runner (const TailorCohort *cohort, const char *assignments, const TailorBank *prior_bank)
{
  g_autoptr (TailorSettings) settings = tailor_test_method ("method=bayes");
  TailorRunner *runner;

  tailor_test_set (settings, assignments);
  runner = tailor_runner_new (settings, cohort->answers->n_persons, cohort->answers->n_items,
                              TAILOR_RECORD_OUTCOME, NULL, NULL);
  if (prior_bank != NULL)
    {
      g_autoptr (TailorTestPlan) plan = tailor_test_plan_new (prior_bank->n_items);

      plan->prior_bank = tailor_bank_ref (prior_bank);
      g_assert_true (tailor_runner_set_plan (runner, plan, NULL));
    }

  return runner;
}

static Summary
summarise (const TailorCohort *cohort, const char *assignments, const TailorBank *prior_bank)
{
  const gsize n = cohort->answers->n_persons;
  g_autoptr (TailorRunner) runner = make_runner (cohort, assignments, prior_bank);
  const TailorOutcome *outcome = tailor_runner_run (runner, cohort, &(TailorSeed){ 1 }, NULL);
  const TailorEstimates *estimates = &outcome->estimates;
  g_autofree double *exposures = g_new (double, cohort->answers->n_items);
  Summary summary = { .validity = tailor_spearman (cohort->abilities, estimates->person_scores, n),
                      .n_abilities = tailor_bank_get_n_abilities (estimates->bank) };

  for (gsize i = 0; i < n; i++)
    {
      const double points = count_points (cohort->answers, i), share = 1.0 / n;
      const double miss = estimates->person_scores[i] - cohort->abilities[i];

      summary.coverage += share * (fabs (miss) <= 1.96 * estimates->person_errors[i]);
      summary.whole_coverage +=
          share * (fabs (estimates->whole_scores[i] - points) <= 1.96 * estimates->whole_errors[i]);
      summary.agreement += share * (estimates->passes[i] == (points >= outcome->rules.cut));
      summary.length += share * outcome->n_asked[i];
    }
  tailor_outcome_get_exposure (outcome, exposures);
  for (gsize j = 0; j < cohort->answers->n_items; j++)
    summary.most_exposure = MAX (summary.most_exposure, exposures[j]);

  return summary;
}

static double
get_fixed_validity (const TailorCohort *cohort, gsize length)
{
  return tailor_test_fixed_validity (cohort->answers, cohort->abilities, length, 10,
                                     &(TailorSeed){ 1 }, NULL);
}

static void
test_finds_the_areas (gconstpointer n_areas)
{
  g_autofree char *design =
      g_strdup_printf ("model=2pl persons=2000 items=48 areas=%d", GPOINTER_TO_INT (n_areas));
  g_autoptr (TailorCohort) cohort = tailor_test_simulate (design, 1);
  const Summary summary = summarise (cohort, "length=18", NULL);

  g_assert_cmpfloat (summary.n_abilities, ==, GPOINTER_TO_INT (n_areas));
  g_assert_cmpfloat (summary.validity, >, get_fixed_validity (cohort, 24));
  g_assert_cmpfloat_with_epsilon (summary.coverage, 0.95, 0.03);
  g_assert_cmpfloat_with_epsilon (summary.whole_coverage, 0.95, 0.03);
}

/* In these cohorts, choosing by the early slopes alone leaves one area almost unasked. */
static void
test_keeps_asking_both_areas (void)
{
  static const guint seeds[] = { 16, 19 };

  for (gsize k = 0; k < G_N_ELEMENTS (seeds); k++)
    {
      g_autoptr (TailorCohort) cohort = tailor_test_simulate (
          "model=2pl persons=2100 items=60 areas=2 area-correlation=0.4", seeds[k]);
      const Summary summary = summarise (cohort, "length=14", NULL);

      g_assert_cmpfloat (summary.n_abilities, ==, 2);
      g_assert_cmpfloat (summary.validity, >, 0.9);
    }
}

/* A class is too small to find areas for itself. */
static void
test_uses_given_areas (void)
{
  double gain = 0;

  for (guint seed = 0; seed < 90; seed++)
    {
      g_autoptr (TailorCohort) untold =
          tailor_test_simulate ("model=2pl persons=40 items=60 areas=3 area-correlation=0.3", seed);
      g_autoptr (TailorCohort) told = tailor_test_simulate (
          "model=2pl persons=40 items=60 areas=3 area-correlation=0.3 tell-areas=true", seed);

      gain += summarise (told, "length=12", NULL).validity / 90;
      gain -= summarise (untold, "length=12", NULL).validity / 90;
    }

  g_assert_cmpfloat (gain, >, 0.015);
}

static void
test_spreads_over_passages (void)
{
  double n_passages[2] = { 0 };

  for (guint is_told = 0; is_told <= 1; is_told++)
    {
      g_autofree char *design =
          g_strdup_printf ("model=2pl persons=100 items=60 passage-length=5 tell-passages=%s",
                           is_told ? "true" : "false");
      g_autoptr (TailorCohort) cohort = tailor_test_simulate (design, 1);
      g_autoptr (TailorRunner) runner = make_runner (cohort, "length=12", NULL);
      const TailorAnswers *seen =
          tailor_runner_run (runner, cohort, &(TailorSeed){ 1 }, NULL)->seen;

      for (gsize i = 0; i < 100; i++)
        for (gsize first = 0; first < 60; first += 5)
          n_passages[is_told] += ((seen->right[i] | seen->wrong[i]) >> first & 0x1f) != 0;
    }

  g_assert_cmpfloat (n_passages[1] / 100, >, n_passages[0] / 100 + 0.5);
}

static void
add_attribute (TailorAttributes *attributes, const char *name, const char *letters)
{
  g_autoptr (TailorLabels) values = tailor_labels_new ();

  for (const char *letter = letters; *letter != '\0'; letter++)
    tailor_labels_append (values, letter, *letter != ' ');
  tailor_attributes_add (attributes, name, values);
}

static void
test_tells_areas_from_other_attributes (void)
{
  static const guint32 expected[] = { 0, 0, 0, TAILOR_NO_GROUP, 1, 1, 1, 0 };
  g_autoptr (TailorAttributes) attributes = tailor_attributes_new (8);
  TailorTestParts areas = { 0 }, passages = { 0 };

  add_attribute (attributes, "content_id", "abcdefgh");
  add_attribute (attributes, "subject", "aaaaaaaa");
  add_attribute (attributes, "format", "mcmcmcmc");
  add_attribute (attributes, "Topic", "aaa bbba");
  add_attribute (attributes, "text", "aabbccdd");
  tailor_test_parts_find (attributes, 8, 3, &areas, &passages);
  g_assert_cmpuint (areas.n_groups, ==, 2);
  g_assert_cmpmem (areas.of_item, 8 * sizeof (guint32), expected, sizeof expected);
  g_assert_cmpuint (passages.n_groups, ==, 4);

  tailor_test_parts_find (NULL, 8, 3, &areas, &passages);
  g_assert_cmpuint (areas.n_groups + passages.n_groups, ==, 0);
}

static void
test_learns_partial_credit (void)
{
  g_autoptr (TailorCohort) cohort =
      tailor_test_simulate ("model=grm persons=1500 items=20 categories=4 partial-share=0.5", 1);
  g_autoptr (TailorRunner) runner = make_runner (cohort, "length=20", NULL);
  const TailorBank *bank =
      tailor_runner_run (runner, cohort, &(TailorSeed){ 1 }, NULL)->estimates.bank;
  const Summary brief = summarise (cohort, "length=6", NULL);
  TailorMoments misses = { 0 };

  for (gsize j = 0; j < bank->n_items; j++)
    {
      const TailorItem *truth = &cohort->bank->items[j], *learned = &bank->items[j];

      g_assert_true (tailor_item_is_valid (learned));
      g_assert_cmpint (learned->model, ==, truth->model);
      for (guint k = 0; k < truth->n_thresholds; k++)
        tailor_moments_add (&misses, learned->thresholds[k] - truth->thresholds[k]);
    }
  g_assert_cmpfloat_with_epsilon (misses.mean, 0, 0.1);
  g_assert_cmpfloat (tailor_moments_get_sd (&misses), <, 0.15);
  g_assert_cmpfloat (brief.validity, >, get_fixed_validity (cohort, 8));
  g_assert_cmpfloat_with_epsilon (brief.coverage, 0.95, 0.03);
  g_assert_cmpfloat_with_epsilon (brief.whole_coverage, 0.95, 0.04);
}

/* Essays of 11 points leave most categories empty in a small class. */
static void
test_survives_empty_categories (void)
{
  g_autoptr (TailorCohort) cohort =
      tailor_test_simulate ("model=gpcm persons=25 items=8 categories=12", 1);

  g_assert_cmpfloat (summarise (cohort, "length=4", NULL).validity, >, 0.85);
}

static void
test_decides (gconstpointer assignments)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=400 items=60", 1);
  const Summary summary = summarise (cohort, assignments, NULL);

  g_assert_cmpfloat (summary.agreement, >, 0.95);
  g_assert_cmpfloat (summary.length, <, 35);
}

static void
test_caps_exposure (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=400 items=60", 1);
  const Summary capped = summarise (cohort, "length=10 max-exposure=0.25", NULL);

  g_assert_cmpfloat (summarise (cohort, "length=10", NULL).most_exposure, >, 0.4);
  g_assert_cmpfloat (capped.most_exposure, <=, 0.25);
  g_assert_cmpfloat_with_epsilon (capped.length, 10, 1e-9);
  g_assert_cmpfloat (capped.validity, >, get_fixed_validity (cohort, 10));
}

/* The gain in validity from a prior bank whose difficulties are the true ones times @sign. */
static double
get_gain_from_prior (const char *design, double sign, guint n_cohorts)
{
  double gain = 0;

  for (guint seed = 0; seed < n_cohorts; seed++)
    {
      g_autoptr (TailorCohort) cohort = tailor_test_simulate (design, seed);
      g_autoptr (TailorBank) prior = tailor_bank_new (cohort->bank->n_items);

      for (gsize j = 0; j < prior->n_items; j++)
        prior->items[j].b = j % 10 == 0 ? NAN : sign * cohort->bank->items[j].b;
      gain += summarise (cohort, "length=10", prior).validity
              - summarise (cohort, "length=10", NULL).validity;
    }

  return gain / n_cohorts;
}

static void
test_prior_bank (void)
{
  g_assert_cmpfloat (get_gain_from_prior ("model=2pl persons=30 items=60", 1, 120), >, 0.008);
  g_assert_cmpfloat (get_gain_from_prior ("model=2pl persons=300 items=60", -1, 5), >, -0.01);
}

/* The bank is exact, but of other items than the test's. It leaves little trace in the learned
 * ones.
 */
static void
test_bank_of_other_items (void)
{
  double likeness = 0;

  for (guint seed = 0; seed < 20; seed++)
    {
      g_autoptr (TailorCohort) cohort =
          tailor_test_simulate ("model=2pl discrimination=1.3 persons=40 items=60", seed);
      g_autoptr (TailorCohort) other = tailor_test_simulate ("model=2pl items=60", 100 + seed);
      g_autoptr (TailorRunner) runner = make_runner (cohort, "length=15", other->bank);
      const TailorOutcome *outcome = tailor_runner_run (runner, cohort, &(TailorSeed){ 1 }, NULL);
      double difficulties[60];

      for (gsize j = 0; j < G_N_ELEMENTS (difficulties); j++)
        difficulties[j] = other->bank->items[j].b;
      likeness += tailor_spearman (difficulties, outcome->estimates.item_scores, 60) / 20;
    }

  g_assert_cmpfloat (likeness, <, 0.09);
}

static void
test_whole_scores_of_few_persons (gconstpointer design)
{
  double coverage = 0;

  for (guint seed = 0; seed < 150; seed++)
    {
      g_autoptr (TailorCohort) cohort = tailor_test_simulate (design, seed);

      coverage += summarise (cohort, "length=12", NULL).whole_coverage / 150;
    }

  g_assert_cmpfloat_with_epsilon (coverage, 0.95, 0.045);
}

static void
test_ties_in_a_tiny_test (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=rasch persons=30 items=10", 1);
  g_autoptr (TailorRunner) runner = make_runner (cohort, "length=2", NULL);
  const TailorOutcome *outcome = tailor_runner_run (runner, cohort, &(TailorSeed){ 1 }, NULL);

  for (gsize i = 0; i < 30; i++)
    for (gsize h = 0; h < 30; h++)
      g_assert_cmpint (outcome->estimates.person_scores[i] > outcome->estimates.person_scores[h],
                       ==, count_points (outcome->seen, i) > count_points (outcome->seen, h));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  g_test_add_data_func ("/Tailor/Bayes/areas/one", GINT_TO_POINTER (1), test_finds_the_areas);
  g_test_add_data_func ("/Tailor/Bayes/areas/two", GINT_TO_POINTER (2), test_finds_the_areas);
  g_test_add_data_func ("/Tailor/Bayes/areas/three", GINT_TO_POINTER (3), test_finds_the_areas);
  g_test_add_func ("/Tailor/Bayes/areas/both-asked", test_keeps_asking_both_areas);
  g_test_add_func ("/Tailor/Bayes/areas/given", test_uses_given_areas);
  g_test_add_func ("/Tailor/Bayes/areas/attributes", test_tells_areas_from_other_attributes);
  g_test_add_func ("/Tailor/Bayes/passages", test_spreads_over_passages);
  g_test_add_func ("/Tailor/Bayes/points/learned", test_learns_partial_credit);
  g_test_add_func ("/Tailor/Bayes/points/empty-categories", test_survives_empty_categories);
  g_test_add_data_func ("/Tailor/Bayes/cut/chance", "cut=36", test_decides);
  g_test_add_data_func ("/Tailor/Bayes/cut/sprt", "cut=36 decision-rule=sprt", test_decides);
  g_test_add_data_func ("/Tailor/Bayes/cut/interval", "cut=36 decision-rule=interval",
                        test_decides);
  g_test_add_func ("/Tailor/Bayes/exposure", test_caps_exposure);
  g_test_add_func ("/Tailor/Bayes/prior-bank", test_prior_bank);
  g_test_add_func ("/Tailor/Bayes/prior-bank/other-items", test_bank_of_other_items);
  g_test_add_data_func ("/Tailor/Bayes/whole-score/1", "model=3pl persons=1 items=40",
                        test_whole_scores_of_few_persons);
  g_test_add_data_func ("/Tailor/Bayes/whole-score/10", "model=3pl persons=10 items=40",
                        test_whole_scores_of_few_persons);
  g_test_add_func ("/Tailor/Bayes/ties", test_ties_in_a_tiny_test);

  return g_test_run ();
}
