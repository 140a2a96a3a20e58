/* The verdicts of runs, comparisons and studies, on designs whose truth is known. */

#include "commands/run/tailor-run-tables.h"
#include "core/tailor-memory.h"
#include "core/tailor-statistics.h"
#include "simulation/tailor-baseline.h"
#include "simulation/tailor-full-score.h"
#include "simulation/tailor-replication.h"
#include "simulation/tailor-run-memory.h"
#include "tailor-testing.h"

#define N_ITEMS 36

/* Even persons take the easiest @booklet_length items, and odd ones the hardest. */
static TailorCohort *
new_booklets (gsize n_persons, gsize booklet_length)
{
  const TailorSimulation simulation = { TAILOR_MODEL_2PL, n_persons, N_ITEMS,
                                        .ability = { .sd = 1 } };
  TailorCohort *cohort = tailor_cohort_new_simulated (&simulation);

  for (gsize j = 0; j < N_ITEMS; j++)
    cohort->bank->items[j] = (TailorItem){ 1.5, 4.0 * j / (N_ITEMS - 1) - 2, 0, 1 };
  tailor_cohort_draw_persons (cohort, &(TailorSeed){ 7 }, NULL);
  tailor_answers_ensure_labels (cohort->answers);
  for (gsize i = 0; i < n_persons; i++)
    for (gsize j = booklet_length; j < N_ITEMS; j++)
      tailor_answers_set (cohort->answers, i, i % 2 == 0 ? j : N_ITEMS - 1 - j, TAILOR_MISSING);

  return cohort;
}

static const double *
get_column (const TailorResult *result, const char *name, const char *key)
{
  const TailorTable *table = tailor_result_find_table (result, name);

  g_assert_cmpint (tailor_table_find_column (table, key), >=, 0);

  return tailor_table_get_numbers (table, tailor_table_find_column (table, key));
}

static void
assert_says (const TailorResult *result, const char *pattern)
{
  if (!g_pattern_match_simple (pattern, result->sentence))
    g_assert_cmpstr (result->sentence, ==, pattern);
}

static void
test_full_score_allows_for_difficulty (void)
{
  g_autoptr (TailorCohort) truth = new_booklets (400, 20);
  g_autoptr (TailorCohort) cohort = tailor_full_score_new_cohort (truth->answers, NULL);
  double shares[400];

  tailor_answers_get_shares (truth->answers, TAILOR_RIGHT, shares);
  g_assert_cmpfloat (tailor_spearman (shares, truth->abilities, 400), <, 0.75);
  g_assert_cmpfloat (tailor_spearman (cohort->positions, truth->abilities, 400), >, 0.88);
}

static void
test_booklets (void)
{
  g_autoptr (TailorCohort) truth = new_booklets (300, 20);
  g_autoptr (TailorResult) result =
      tailor_test_run_job ("compare", truth->answers, "method=bayes,fixed length=8 replications=6");
  g_autoptr (TailorResult) study = tailor_test_run_job (
      "study", truth->answers, "method=bayes,fixed length=8 items=24 replications=4");

  g_assert_cmpfloat (get_column (result, "methods", "validity")[0], >,
                     get_column (result, "methods", "validity")[1] + 0.05);
  /* Random items allow for difficulty, as the fixed test's number right does not. */
  g_assert_cmpfloat (get_column (result, "methods", "fixed_validity")[1], >,
                     get_column (result, "methods", "validity")[1] + 0.05);
  g_assert_cmpfloat_with_epsilon (get_column (result, "common", "responses_per_person")[1], 8,
                                  1e-9);
  assert_says (result, "*Bayesian: 8.0 responses*number right ignores difficulty*");
  assert_says (study, "*“Bayesian” ordered the persons best*");
}

/* A staircase test: the next item is the nearest unasked one to a level that follows the answers.
 */
static void
test_adaptive_data (void)
{
  const TailorSimulation simulation = { TAILOR_MODEL_2PL, 400, 60, .ability = { .sd = 1 } };
  g_autoptr (TailorCohort) truth = tailor_cohort_new_simulated (&simulation);
  g_autoptr (TailorAnswers) answers = tailor_answers_new (400, 60);
  g_autoptr (TailorResult) result = NULL;
  const double *validities;
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ 1 }, TAILOR_PURPOSE_TEST, 0);
  for (gsize j = 0; j < 60; j++)
    truth->bank->items[j] = (TailorItem){ 1.5, j / 12.0 - 2.5, 0, 1 };
  tailor_cohort_draw_persons (truth, &(TailorSeed){ 7 }, NULL);
  for (gsize i = 0; i < 400; i++)
    {
      double level = 0;

      for (gsize n = 0; n < 18; n++)
        {
          double distances[60];
          guint32 nearest[60];
          TailorAnswer answer;

          for (gsize j = 0; j < 60; j++)
            distances[j] = tailor_answers_get (answers, i, j) != TAILOR_MISSING
                               ? NAN
                               : fabs (truth->bank->items[j].b - level)
                                     + 0.5 * tailor_random_uniform (&random);
          tailor_order (distances, 60, nearest);
          answer = tailor_answers_get (truth->answers, i, nearest[0]);
          tailor_answers_set (answers, i, nearest[0], answer);
          level += 1.5 * answer / (n + 2);
        }
    }
  tailor_answers_ensure_labels (answers);
  result = tailor_test_run_job ("compare", answers,
                                "method=bayes,cat,fixed length=8 longest=8 replications=2");
  validities = get_column (result, "common", "validity");

  g_test_message ("%.3f %.3f %.3f", validities[0], validities[1], validities[2]);
  g_assert_cmpfloat (validities[0], >, validities[2] + 0.1);
  g_assert_cmpfloat (validities[1], >, validities[2] + 0.1);
  g_assert_cmpfloat_with_epsilon (validities[0], validities[1], 0.05);
}

/* Against a plain loop over persons and their shuffled items. */
static void
test_baseline_asks_what_was_offered (void)
{
  g_autoptr (TailorCohort) cohort =
      tailor_test_simulate ("model=2pl persons=70 items=70 missing-share=0.8", 3);
  const TailorSeed seed = { 4 };
  guint32 order[70];
  double scores[70];
  TailorRandom random;

  tailor_random_init (&random, &seed, TAILOR_PURPOSE_FIXED_TEST, 1);
  tailor_random_sample (&random, order, 70, 70);
  for (gsize i = 0; i < 70; i++)
    {
      gsize n_asked = 0, n_right = 0;

      for (gsize k = 0; k < 70 && n_asked < 12; k++)
        {
          n_asked += tailor_answers_get (cohort->answers, i, order[k]) != TAILOR_MISSING;
          n_right += tailor_answers_get (cohort->answers, i, order[k]) == TAILOR_RIGHT;
        }
      scores[i] = tailor_ratio (n_right, n_asked);
    }

  g_assert_cmpfloat_with_epsilon (
      tailor_test_fixed_validity (cohort->answers, cohort->abilities, 12, 1, &seed, NULL),
      tailor_spearman (scores, cohort->abilities, 70), 1e-12);
}

/* All of a person's items, scored as random ones are, give the full score. */
static void
test_baseline_is_scored_as_the_criterion (void)
{
  g_autoptr (TailorCohort) truth = new_booklets (200, 20);
  g_autoptr (TailorResult) run =
      tailor_test_run_job ("replay", truth->answers, "method=fixed length=20");

  g_assert_cmpfloat_with_epsilon (tailor_result_get_value (run, "fixed_agreement"), 1, 1e-9);
  g_assert_cmpfloat (tailor_result_get_value (run, "person_agreement"), <, 0.9);
}

/* Reversing a person's held-out answers changes the others' calibrations, and not their own score.
 */
static void
test_held_out_answers_do_not_leak (void)
{
  g_autoptr (TailorCohort) truth =
      tailor_test_simulate ("model=2pl persons=150 items=60 missing-share=0.7", 3);
  g_autoptr (TailorCohort) real = tailor_full_score_new_cohort (truth->answers, NULL);
  g_autoptr (TailorSettings) settings = tailor_test_method ("method=cat length=6");
  g_autoptr (TailorRunner) runner =
      tailor_runner_new (settings, 150, 40, TAILOR_RECORD_OUTCOME, NULL, NULL);
  const TailorCohortSource source = { TAILOR_SAMPLING_HOLD_OUT,
                                      { .n_persons = 150, .n_items = 40 },
                                      .real = real };
  const TailorSeed seed = { 1 };
  g_auto (TailorReplication) drawn = { 0 };
  g_autofree double *before = NULL;
  const double *after;
  TailorAnswers *all;

  tailor_replication_draw (&drawn, &source, &seed, &seed, NULL);
  all = drawn.cohort->with_held_out;
  g_assert_nonnull (all);
  before =
      g_memdup2 (tailor_runner_run (runner, drawn.cohort, &seed, NULL)->estimates.person_scores,
                 150 * sizeof (double));
  for (gsize j = 40; j < 60; j++)
    tailor_answers_set (all, 0, j, -tailor_answers_get (all, 0, j));
  after = tailor_runner_run (runner, drawn.cohort, &seed, NULL)->estimates.person_scores;

  g_assert_cmpfloat (after[0], ==, before[0]);
  g_assert_cmpfloat (tailor_spearman (after, before, 150), <, 1);
}

static void
test_form_not_offered (void)
{
  g_autoptr (TailorCohort) truth = new_booklets (200, 19);
  g_autoptr (TailorResult) comparison = tailor_test_run_job (
      "compare", truth->answers, "method=short,fixed length=12 replications=2");
  g_autoptr (TailorResult) run =
      tailor_test_run_job ("replay", truth->answers, "method=short length=16");
  g_autoptr (TailorResult) study =
      tailor_test_run_job ("study", truth->answers, "method=short length=16 replications=2");
  g_autoptr (TailorTable) tiles = tailor_run_round_values (tailor_result_get_run (run), 3);

  assert_says (comparison, "*“Best short form” cannot be judged*");
  g_assert_true (isnan (get_column (comparison, "methods", "validity")[0]));
  assert_says (run, "*Most persons were not offered*");
  g_assert_true (isnan (tailor_result_get_value (run, "person_agreement")));
  g_assert_true (isnan (
      tailor_table_get_numbers (tiles, tailor_table_find_column (tiles, "person_agreement"))[0]));
  g_assert_cmpfloat (tailor_result_get_value (study, "failed"), ==, 2);
}

static void
test_unlinked_sets (void)
{
  g_autoptr (TailorCohort) truth = new_booklets (100, N_ITEMS / 2);
  g_autoptr (TailorResult) run =
      tailor_test_run_job ("replay", truth->answers, "method=fixed length=36");
  const double *sets = get_column (run, "persons", "set"),
               *ranks = get_column (run, "persons", "rank");
  double rank_sums[2] = { 0 };

  for (gsize i = 0; i < 100; i++)
    {
      g_assert_cmpfloat (sets[i], ==, 1 + i % 2);
      rank_sums[i % 2] += ranks[i];
    }
  g_assert_cmpfloat (rank_sums[0], ==, 50 * 51 / 2.0);
  g_assert_cmpfloat (rank_sums[1], ==, 50 * 51 / 2.0);
  /* Within a set, the share right on all items is the full score. */
  g_assert_cmpfloat (tailor_result_get_value (run, "person_agreement"), >, 0.99);
  g_assert_cmpuint (tailor_figure_get_n_panels (tailor_result_find_figure (run, "order")), ==, 2);
  g_assert_true (
      tailor_test_has_note (run, "Set 2: 50 × 18, beginning with person “P2” and item “I19”"));
}

static void
test_nothing_is_implied_across_sets (void)
{
  static const char *const methods[] = { "method=tailor", "method=bayes errorless",
                                         "method=bayes length=6", "method=cat length=6" };
  g_autoptr (TailorCohort) truth = new_booklets (100, N_ITEMS / 2);
  g_autoptr (TailorResult) implied = tailor_test_run_job ("imply", truth->answers, "");

  g_assert_true (tailor_test_has_note (implied, "Set 2: 50 × 18"));
  for (gsize m = 0; m < G_N_ELEMENTS (methods); m++)
    {
      g_autoptr (TailorResult) run = tailor_test_run_job ("replay", truth->answers, methods[m]);
      const TailorLog *log = tailor_result_get_run (run)->log;
      const gsize last = tailor_log_get_n_rounds (log);
      g_autoptr (TailorAnswers) seen = tailor_log_rebuild_seen (log, last);
      g_autoptr (TailorAnswers) relations = tailor_log_rebuild_relations (log, last, seen, NULL);

      g_assert_cmpuint (tailor_answers_count (relations), >, tailor_answers_count (seen));
      g_assert_cmpuint (tailor_answers_count (relations), ==,
                        tailor_log_get_round (log, last)->scores.n_filled);
      for (gsize i = 0; i < 100; i++)
        for (gsize j = 0; j < N_ITEMS; j++)
          if (tailor_answers_get (truth->answers, i, j) == TAILOR_MISSING)
            g_assert_cmpint (tailor_answers_get (relations, i, j), ==, TAILOR_MISSING);
    }
}

static void
test_unscored_stand_in_the_middle (void)
{
  const double criterion[] = { 1, 2, 3, 4, 5, NAN };

  /* The scores' percentiles are -1/3, 0, 0, 0 and 1/3; the criterion's run from -0.4 to 0.4. */
  g_assert_cmpfloat_with_epsilon (tailor_sets_correlate ((TailorSets){ 0 }, criterion,
                                                         (const double[]){ 1, NAN, 2, NAN, 3, 9 },
                                                         6),
                                  sqrt (0.8), 1e-12);
}

/* The standard error that one sample gives is the spread over samples. */
static void
test_influence (void)
{
  TailorMoments differences = { 0 }, errors = { 0 };

  for (guint64 seed = 0; seed < 200; seed++)
    {
      g_autoptr (TailorCriterion) criterion = NULL;
      double truth[300], good[300], poor[300];
      TailorValidity a, b;
      TailorRandom random;

      tailor_random_init (&random, &(TailorSeed){ seed }, TAILOR_PURPOSE_TEST, 0);
      for (gsize i = 0; i < 300; i++)
        {
          truth[i] = tailor_random_normal (&random);
          good[i] = truth[i] + 0.4 * tailor_random_normal (&random);
          poor[i] = truth[i] + 0.7 * tailor_random_normal (&random);
        }
      criterion = tailor_criterion_new (truth, 300, (TailorSets){ 0 });
      a = tailor_criterion_validate (criterion, good);
      b = tailor_criterion_validate (criterion, poor);
      tailor_moments_add (&differences, a.value - b.value);
      tailor_moments_add (&errors, tailor_validity_get_difference_se (&a, &b));
    }

  g_assert_cmpfloat_with_epsilon (errors.mean / tailor_moments_get_sd (&differences), 1, 0.15);
}

/* Whoever leads is not behind at the common length, and has its worth inside its interval. */
static void
test_leader_is_ahead (void)
{
  static const char *const designs[] = {
    "model=guttman persons=40 items=40",
    "model=guttman persons=60 items=60 length=6",
    "model=2pl discrimination=6 persons=100 items=40",
    "model=3pl persons=150 items=40 length=8",
  };
  static const char *const labels[] = { "TAILOR", "Bayesian", "Calibrated adaptive" };

  for (gsize d = 0; d < G_N_ELEMENTS (designs); d++)
    {
      g_autofree char *settings =
          g_strconcat (designs[d], " method=tailor,bayes,cat replications=4", NULL);
      g_autoptr (TailorResult) result = tailor_test_run_job ("compare", NULL, settings);
      const double *validities = get_column (result, "common", "validity");
      gsize leader = 0;

      while (leader < G_N_ELEMENTS (labels) && !g_str_has_prefix (result->sentence, labels[leader]))
        leader++;
      g_assert_cmpuint (leader, <, G_N_ELEMENTS (labels));
      for (gsize m = 0; m < G_N_ELEMENTS (labels); m++)
        {
          const double worth = get_column (result, "common", "equivalent_length")[m];

          g_assert_cmpfloat (validities[leader], >, validities[m] - 0.002);
          g_assert_true (isnan (worth)
                         || get_column (result, "common", "equivalent_lower")[m] < worth);
          g_assert_false (get_column (result, "common", "equivalent_upper")[m] <= worth);
        }
    }
}

/* With so few replications some intervals include the method's own length, and some do not. */
static void
test_gain_agrees_with_interval (void)
{
  guint n_gains = 0;

  for (guint seed = 0; seed < 12; seed++)
    {
      g_autofree char *settings = g_strdup_printf (
          "model=2pl persons=60 items=30 method=cat length=6 longest=6 replications=3 seed=%u",
          seed);
      g_autoptr (TailorResult) result = tailor_test_run_job ("compare", NULL, settings);
      const gboolean gained = get_column (result, "common", "gained")[0] == 1;

      g_assert_false (gained && get_column (result, "common", "equivalent_lower")[0] <= 6);
      assert_says (result, gained ? "Calibrated adaptive: 6.0 responses*"
                                  : "No method *Calibrated adaptive: 6.0 responses*");
      n_gains += gained;
    }

  g_assert_cmpuint (n_gains, >, 0);
  g_assert_cmpuint (n_gains, <, 12);
}

static void
test_fixed_bank_is_shown_where_it_matters (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=20 items=12", 2);
  g_autoptr (TailorResult) whole =
      tailor_test_run_job ("study", cohort->answers, "fixed-bank replications=2");
  g_autoptr (TailorResult) sampled =
      tailor_test_run_job ("study", cohort->answers, "fixed-bank replications=2 items=8");

  g_assert_null (strstr (whole->command, "--fixed-bank"));
  g_assert_nonnull (strstr (sampled->command, "--fixed-bank"));
}

static void
test_real_answers_say_what_they_are (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=200 items=18", 2);
  g_autoptr (TailorResult) run = tailor_test_run_job ("replay", cohort->answers, "method=short");
  g_autoptr (TailorResult) study =
      tailor_test_run_job ("study", cohort->answers, "method=tailor,fixed length=6 replications=3");
  g_autoptr (TailorResult) comparison =
      tailor_test_run_job ("compare", cohort->answers, "method=bayes replications=3");
  gsize n_layers;

  g_assert_true (isnan (tailor_result_get_value (run, "gained")));
  assert_says (run, "*compare the methods.");
  assert_says (study, "*agreed most with the full score*compare the methods.");
  g_assert_true (g_str_has_prefix (
      tailor_figure_get_layers (tailor_result_find_figure (comparison, "validity"), 0, &n_layers)
          ->label,
      "The 12 of 18 items"));
  g_assert_true (g_str_has_prefix (
      tailor_figure_get_panel (tailor_result_find_figure (comparison, "efficiency"), 0)->title,
      "Simulated examinees"));
}

static void
test_study_names_its_extremes (void)
{
  static const char *const lengths[] = { "3,9", "10,2,5", "4" };

  for (guint k = 0; k < 9; k++)
    {
      g_autofree char *settings = g_strdup_printf (
          "model=2pl persons=20,30 items=12 method=%s length=%s replications=6 seed=%u",
          k % 2 == 0 ? "tailor,cat,fixed" : "fixed,bayes", lengths[k % 3], k);
      g_autoptr (TailorResult) result = tailor_test_run_job ("study", NULL, settings);
      const TailorTable *table = tailor_result_find_table (result, "methods");
      const gsize n = tailor_table_get_n_rows (table);
      g_autofree guint32 *order = g_new (guint32, n);
      g_autofree char *pattern = NULL;

      tailor_order (get_column (result, "methods", "person_validity.mean"), n, order);
      pattern = g_strdup_printf ("*“%s”* and “%s”*", tailor_table_get_text (table, order[n - 1], 0),
                                 tailor_table_get_text (table, order[0], 0));
      assert_says (result, pattern);
    }
}

/* Moving and stretching persons and items together changes no answer. */
static void
test_bias_compares_like_with_like (void)
{
  static const char *const methods[] = { "bayes", "cat", "short" };

  for (gsize m = 0; m < G_N_ELEMENTS (methods); m++)
    {
      g_autofree char *common =
          g_strconcat ("model=2pl persons=200 items=30 length=10 method=", methods[m], NULL);
      g_autofree char *standard = g_strconcat (common, " discrimination=2", NULL);
      g_autofree char *moved = g_strconcat (
          common, " discrimination=1 ability-mean=2 ability-sd=2 difficulty-mean=2 difficulty-sd=2",
          NULL);
      g_autoptr (TailorResult) a = tailor_test_run_job ("simulate", NULL, standard);
      g_autoptr (TailorResult) b = tailor_test_run_job ("simulate", NULL, moved);

      g_assert_cmpfloat_with_epsilon (tailor_result_get_value (b, "bias"),
                                      2 * tailor_result_get_value (a, "bias"), 0.03);
      g_assert_cmpfloat_with_epsilon (tailor_result_get_value (b, "rmse"),
                                      2 * tailor_result_get_value (a, "rmse"), 0.03);
    }
}

static void
test_memory (void)
{
  g_autoptr (TailorContext) context = tailor_context_new (4, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_true (tailor_run_memory_fit (1000, context, NULL));
  g_assert_cmpuint (tailor_context_get_n_threads (context), ==, 4);
  g_assert_true (tailor_run_memory_fit (tailor_memory_get_available () * 0.7, context, NULL));
  g_assert_cmpuint (tailor_context_get_n_threads (context), ==, 1);
  g_assert_false (tailor_run_memory_fit (G_MAXINT64, context, &error));
  g_assert_error (error, TAILOR_ERROR, TAILOR_ERROR_LIMIT);
}

/* A run's log is most of its memory. */
static void
test_memory_counts_the_log (void)
{
  g_autoptr (TailorSettings) settings = tailor_test_method ("method=fixed length=200");
  const TailorRunSize size = { 1000000, 200 };
  const guint64 log =
      G_GUINT64_CONSTANT (1000000) * 200 * (sizeof (TailorResponse) + sizeof (float));

  g_assert_cmpuint (tailor_run_memory_estimate_logged (settings, &size), >, log);
  g_assert_cmpuint (tailor_run_memory_estimate_logged (settings, &size), <, 1.5 * log);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  g_test_add_func ("/Tailor/Verdicts/full-score-allows-for-difficulty",
                   test_full_score_allows_for_difficulty);
  g_test_add_func ("/Tailor/Verdicts/booklets", test_booklets);
  g_test_add_func ("/Tailor/Verdicts/adaptive-data", test_adaptive_data);
  g_test_add_func ("/Tailor/Verdicts/baseline-asks-what-was-offered",
                   test_baseline_asks_what_was_offered);
  g_test_add_func ("/Tailor/Verdicts/form-not-offered", test_form_not_offered);
  g_test_add_func ("/Tailor/Verdicts/unlinked-sets", test_unlinked_sets);
  g_test_add_func ("/Tailor/Verdicts/unscored-stand-in-the-middle",
                   test_unscored_stand_in_the_middle);
  g_test_add_func ("/Tailor/Verdicts/influence", test_influence);
  g_test_add_func ("/Tailor/Verdicts/leader-is-ahead", test_leader_is_ahead);
  g_test_add_func ("/Tailor/Verdicts/real-answers-say-what-they-are",
                   test_real_answers_say_what_they_are);
  g_test_add_func ("/Tailor/Verdicts/study-names-its-extremes", test_study_names_its_extremes);
  g_test_add_func ("/Tailor/Verdicts/bias-compares-like-with-like",
                   test_bias_compares_like_with_like);
  g_test_add_func ("/Tailor/Verdicts/memory", test_memory);
  g_test_add_func ("/Tailor/Verdicts/memory-counts-the-log", test_memory_counts_the_log);
  g_test_add_func ("/Tailor/Verdicts/baseline-is-scored-as-the-criterion",
                   test_baseline_is_scored_as_the_criterion);
  g_test_add_func ("/Tailor/Verdicts/held-out-answers-do-not-leak",
                   test_held_out_answers_do_not_leak);
  g_test_add_func ("/Tailor/Verdicts/nothing-is-implied-across-sets",
                   test_nothing_is_implied_across_sets);
  g_test_add_func ("/Tailor/Verdicts/gain-agrees-with-interval", test_gain_agrees_with_interval);
  g_test_add_func ("/Tailor/Verdicts/fixed-bank-is-shown-where-it-matters",
                   test_fixed_bank_is_shown_where_it_matters);

  return g_test_run ();
}
