#include "data/tailor-answers-builder.h"
#include "io/import/tailor-import.h"
#include "io/tailor-writers.h"
#include "irt/calibration/tailor-calibration.h"
#include "irt/tailor-ability.h"
#include "irt/tailor-bank-sample.h"
#include "tailor-test-run.h"
#include "tailoring/calibrated/tailor-implication.h"
#include "tailoring/calibrated/tailor-shortlist.h"

/* A line of the reference holds an id, the true ability, the estimate and the twenty items. */
static void
test_matches_mirtcat (void)
{
  g_autoptr (TailorDataset) bank =
      tailor_test_load_shared ("data/cat/bank.csv", TAILOR_DATASET_BANK);
  g_autoptr (TailorDataset) responses =
      tailor_test_load_shared ("data/cat/responses.csv", TAILOR_DATASET_RESPONSES);
  g_autofree char *path = tailor_test_shared_path ("data/cat/mirtcat.csv");
  g_autoptr (TailorCohort) cohort = NULL;
  g_autofree char *text = NULL;
  g_auto (GStrv) lines = NULL;
  gsize n_same = 0;
  Run run;

  if (path == NULL)
    return;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  lines = g_strsplit (text, "\n", -1);
  cohort = tailor_cohort_new_real (responses->answers);
  run = run_in (NULL, "method=cat length=20", cohort, bank->bank);
  for (gsize i = 0; i < 200; i++)
    {
      g_auto (GStrv) cells = g_strsplit (g_strchomp (lines[i + 1]), ",", -1);
      gboolean same =
          fabs (g_ascii_strtod (cells[2], NULL) - run.outcome->estimates.person_scores[i]) < 1e-3;

      for (gsize round = 1; round <= 20; round++)
        same &= g_str_equal (cells[2 + round],
                             tailor_labels_get (bank->bank->labels, item_asked (&run, i, round)));
      n_same += same;
    }
  g_test_message ("%zu of 200 persons have mirtCAT's items and estimate", n_same);
  g_assert_cmpuint (n_same, >=, 196);
  run_clear (&run);
}

/* Some items slope down, have no parameters or are twins, and more and more of them are closed. */
static void
test_shortlist_agrees_with_judging_all (gconstpointer simulation)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate (simulation, 5);
  g_autoptr (TailorShortlist) shortlist = tailor_shortlist_new (cohort->bank->n_items);
  TailorItem *items = cohort->bank->items;
  const gsize n_items = cohort->bank->n_items, n_trials = 10000;
  TailorItemWord *words = tailor_vector_new0 (TailorItemWord, tailor_bits_words (n_items));
  TailorChooseKernel *choose = TAILOR_KERNEL_SELECT (tailor_choose_informative, tailor_isa_get ());
  guint64 open[10] = { 0 }, usable[10] = { 0 };
  const TailorOpenItems row = { open, NULL, tailor_bits_words (n_items) };
  TailorRandom random;

  items[1].a *= -1;
  items[2].a = items[2].b = NAN;
  items[3] = items[4];
  for (gsize j = 0; j < n_items; j++)
    if (j != 2)
      {
        tailor_item_words_set (words, j, &items[j]);
        tailor_bits_set (usable, j);
      }
  tailor_shortlist_fill (shortlist, words, usable, 0, 1);

  tailor_random_init (&random, &(TailorSeed){ 1 }, TAILOR_PURPOSE_TEST, 0);
  for (gsize trial = 0; trial < n_trials; trial++)
    {
      const float theta = 1.5 * tailor_random_normal (&random);

      memset (open, 0, sizeof open);
      for (gsize j = 0; j < n_items; j++)
        if (j != 2 && tailor_random_below (&random, n_trials) >= trial)
          tailor_bits_set (open, j);
      g_assert_cmpint (tailor_shortlist_choose (shortlist, &row, theta), ==,
                       choose (words, &row, theta));
    }
  g_aligned_free (words);
}

/* Each item asked is among the @n_best askable ones at the estimate of the round before. */
static void
check_selection (const char *assignments, gboolean nearest, gsize n_best)
{
  g_autoptr (TailorCohort) cohort =
      tailor_test_simulate ("model=4pl persons=60 items=90 missing-share=0.3", 2);
  g_auto (Run) run = run_method (assignments, cohort);
  const TailorItem *items = cohort->bank->items;
  gsize most_better = 0;

  for (gsize i = 0; i < 60; i++)
    for (gsize round = 1; round <= 8; round++)
      {
        const double theta = tailor_log_get_round (tailor_runner_get_log (run.runner), round - 1)
                                 ->scores.person_scores[i];
        const TailorItem *asked = &items[item_asked (&run, i, round)];
        gsize n_better = 0;

        for (gsize j = 0; j < 90; j++)
          if (tailor_answers_get (cohort->answers, i, j) != TAILOR_MISSING)
            n_better += nearest ? fabs (items[j].b - theta) < fabs (asked->b - theta) - 1e-5
                                : tailor_item_information (&items[j], theta)
                                      > tailor_item_information (asked, theta) + 1e-5;
        tailor_answers_set (cohort->answers, i, asked - items, TAILOR_MISSING);
        most_better = MAX (most_better, n_better);
      }
  g_assert_cmpuint (most_better, ==, n_best - 1);
}

static void
test_selection (void)
{
  check_selection ("method=cat length=8", FALSE, 1);
  check_selection ("method=cat length=8 estimator=wle", FALSE, 1);
  check_selection ("method=cat length=8 selection=difficulty", TRUE, 1);
  check_selection ("method=cat length=8 randomesque=4", FALSE, 4);
}

static void
test_random_selection_is_even (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=1400 items=70", 3);
  g_auto (Run) run = run_method ("method=cat length=10 selection=random", cohort);

  for (gsize j = 0; j < 70; j++)
    g_assert_cmpfloat_with_epsilon (count_exposures (run.outcome->seen, j), 200, 55);
}

/* What @estimator maximises; for WLE this holds under the 2PL. */
static double
objective (TailorAbilityEstimator estimator,
           const TailorBank *bank,
           const TailorAnswers *seen,
           gsize person,
           double theta)
{
  double sum = 0, information = 0;

  for (gsize j = 0; j < bank->n_items; j++)
    {
      const double p = tailor_item_probability (&bank->items[j], theta, NULL);
      const TailorAnswer answer = tailor_answers_get (seen, person, j);

      if (answer == TAILOR_MISSING)
        continue;
      sum += log (answer == TAILOR_RIGHT ? p : 1 - p);
      information += tailor_item_information (&bank->items[j], theta);
    }

  if (estimator == TAILOR_ABILITY_MAP)
    return sum - theta * theta / 2;

  return estimator == TAILOR_ABILITY_WLE ? sum + log (information) / 2 : sum;
}

static void
test_estimators (void)
{
  static const char *const names[] = { "eap", "map", "ml", "wle" };
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=100 items=40", 4);

  for (gsize j = 0; j < 40; j++)
    {
      tailor_answers_set (cohort->answers, 0, j, TAILOR_RIGHT);
      tailor_answers_set (cohort->answers, 1, j, TAILOR_WRONG);
    }

  for (TailorAbilityEstimator e = TAILOR_ABILITY_EAP; e <= TAILOR_ABILITY_WLE; e++)
    {
      g_autofree char *assignments =
          g_strconcat ("method=cat length=12 estimator=", names[e], NULL);
      g_auto (Run) run = run_method (assignments, cohort);
      const TailorEstimates *estimates = &run.outcome->estimates;

      g_assert_true (estimates->extreme[0] && estimates->extreme[1]);
      g_assert_cmpfloat_with_epsilon (estimates->person_scores[0], 3.5, 1.5);
      g_assert_cmpfloat_with_epsilon (estimates->person_scores[1], -3.5, 1.5);
      for (gsize i = 0; i < 100 && e != TAILOR_ABILITY_EAP; i++)
        for (int side = -1; side <= 1 && !(e == TAILOR_ABILITY_ML && estimates->extreme[i]);
             side += 2)
          g_assert_cmpfloat (
              objective (e, cohort->bank, run.outcome->seen, i, estimates->person_scores[i]), >,
              objective (e, cohort->bank, run.outcome->seen, i,
                         estimates->person_scores[i] + 0.003 * side));
    }
}

/* Off the usual scale, and with a posterior narrower than the grid. */
static void
test_errors_are_honest (gconstpointer assignments)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate (assignments, 5);
  g_auto (Run) run = run_method ("method=cat length=300", cohort);
  double squares = 0;

  for (gsize i = 0; i < 400; i++)
    squares += pow ((run.outcome->estimates.person_scores[i] - cohort->abilities[i])
                        / run.outcome->estimates.person_errors[i],
                    2);
  g_assert_cmpfloat_with_epsilon (sqrt (squares / 400), 1, 0.12);
}

static void
test_stops (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=300 items=60", 6);
  gsize counts[TAILOR_STOP_NO_ITEMS + 1] = { 0 };
  Run run;

  cohort->answers->right[0] &= 3;
  cohort->answers->wrong[0] &= 3;
  run = run_method ("method=cat precision=0.33 min-length=8 length=14", cohort);
  for (gsize i = 0; i < 300; i++)
    {
      const TailorStop stop = run.outcome->estimates.stops[i];

      counts[stop]++;
      g_assert_cmpint (stop == TAILOR_STOP_PRECISION, ==,
                       run.outcome->estimates.person_errors[i] <= 0.33);
      g_assert_cmpuint (run.outcome->n_asked[i], >=,
                        i == 0                       ? 2
                        : stop == TAILOR_STOP_LENGTH ? 14
                                                     : 8);
    }
  g_assert_true (counts[TAILOR_STOP_NO_ITEMS] == 1 && counts[TAILOR_STOP_LENGTH] > 0
                 && counts[TAILOR_STOP_PRECISION] > 0);
  run_clear (&run);

  run = run_method ("method=cat length=2", cohort);
  g_assert_cmpuint (tailor_answers_count (run.outcome->seen), ==, 600);
  run_clear (&run);
}

static void
test_exposure_cap (void)
{
  static const char assignments[] = "method=cat length=10 max-exposure=0.2 randomesque=2";
  g_autoptr (TailorContext) context = tailor_context_new (3, NULL);
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=3pl persons=1000 items=80", 7);
  g_autoptr (TailorSettings) too_low = tailor_test_method ("method=cat length=10 max-exposure=0.1");
  g_autoptr (GError) error = NULL;
  g_auto (Run) alone = run_method (assignments, cohort);
  g_auto (Run) shared = run_in (context, assignments, cohort, NULL);

  tailor_test_assert_same_answers (alone.outcome->seen, shared.outcome->seen);
  g_assert_cmpuint (tailor_answers_count (alone.outcome->seen), ==, 10000);
  for (gsize j = 0; j < 80; j++)
    g_assert_cmpuint (count_exposures (alone.outcome->seen, j), <=, 200);

  g_assert_null (tailor_runner_new (too_low, 1000, 80, TAILOR_RECORD_OUTCOME, NULL, &error));
  g_assert_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE);
}

static void
test_errorless (gconstpointer assignments)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate (assignments, 8);
  g_auto (Run) run = run_method ("method=cat", cohort);

  tailor_test_assert_same_answers (run.outcome->estimates.relations, cohort->answers);
  g_assert_cmpfloat (tailor_answers_count (run.outcome->seen), <, 200 * (log2 (150) + 0.5));
  for (gsize i = 0; i < 200; i++)
    g_assert_cmpint (run.outcome->estimates.stops[i], ==, TAILOR_STOP_SETTLED);
}

static void
test_implied_answers_earn_their_confidence (void)
{
  g_autoptr (TailorCohort) cohort =
      tailor_test_simulate ("model=3pl guessing=0.1 persons=500 items=70", 9);
  g_auto (Run) run = run_method ("method=cat length=8 confidence=0.8", cohort);
  gsize counts[3][2] = { 0 };

  for (gsize i = 0; i < 500; i++)
    for (gsize j = 0; j < 70; j++)
      if (tailor_answers_get (run.outcome->seen, i, j) == TAILOR_MISSING)
        {
          const TailorAnswer implied = tailor_answers_get (run.outcome->estimates.relations, i, j);

          counts[implied + 1][implied == tailor_answers_get (cohort->answers, i, j)]++;
        }
  for (int kind = 0; kind < 3; kind += 2)
    g_assert_cmpuint (counts[kind][1], >, MAX (4 * counts[kind][0], 3000));
}

/* Turning a person's answers round changes every bank but the one that tests them. */
static void
test_nobody_calibrates_their_own_test (void)
{
  g_autoptr (TailorCohort) simulated = tailor_test_simulate ("model=2pl persons=200 items=20", 10);
  g_autoptr (TailorCohort) cohort = tailor_cohort_new_real (simulated->answers);
  g_auto (Run) before = run_method ("method=short", cohort);
  const TailorPrecalibration *known = before.outcome->precalibration;
  Run after;

  for (gsize j = 0; j < 20; j++)
    tailor_answers_set (cohort->answers, 0, j, -tailor_answers_get (cohort->answers, 0, j));
  after = run_method ("method=short", cohort);

  g_assert_cmpuint (known->n_sample_responses, ==, 160 * 20);
  for (gsize fold = 0; fold < known->n_folds; fold++)
    g_assert_cmpint (known->banks[fold]->items[0].b
                         == after.outcome->precalibration->banks[fold]->items[0].b,
                     ==, fold == known->fold_of_person[0]);
  run_clear (&after);
}

static void
test_short_lies_between_fixed_and_cat (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=3pl persons=1500 items=100", 11);
  g_auto (Run) fixed = run_method ("method=fixed length=12", cohort);
  g_auto (Run) form = run_method ("method=short length=12", cohort);
  g_auto (Run) cat = run_method ("method=cat length=12", cohort);

  g_assert_cmpint (form.outcome->precalibration->source, ==, TAILOR_PRECALIBRATED_FROM_SAMPLE);
  g_assert_cmpfloat (validity (&form, cohort), >, validity (&fixed, cohort) + 0.03);
  g_assert_cmpfloat (validity (&cat, cohort), >, validity (&form, cohort));
  for (gsize j = 0; j < 100; j++)
    g_assert_cmpuint (count_exposures (form.outcome->seen, j) % 1500, ==, 0);
}

static void
test_items_without_parameters (gconstpointer assignments)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=30 items=6", 12);
  Run run;

  cohort->bank->items[2].a = cohort->bank->items[2].b = NAN;
  run = run_in (NULL, assignments, cohort, cohort->bank);
  g_assert_cmpuint (count_exposures (run.outcome->estimates.relations, 2), ==, 0);
  g_assert_cmpuint (tailor_answers_count (run.outcome->seen), ==, 30 * 5);
  g_assert_true (isnan (run.outcome->estimates.item_scores[2]));
  run_clear (&run);
}

static void
test_nobody_to_calibrate_on (void)
{
  g_autoptr (TailorAnswers) answers = tailor_test_answers ("1101");
  g_autoptr (TailorCohort) cohort = tailor_cohort_new_real (answers);
  g_autoptr (TailorSettings) settings = tailor_test_method ("method=cat");
  g_autoptr (TailorRunner) runner =
      tailor_runner_new (settings, 1, 4, TAILOR_RECORD_OUTCOME, NULL, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_null (tailor_runner_run (runner, cohort, &(TailorSeed){ 1 }, &error));
  g_assert_error (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED);
}

/* Dense answers begin on a tree of shared posteriors, which missing ones make persons leave.
 * Compact answers have neither that nor a shortlist. */
static void
test_shapes_agree (gconstpointer assignments)
{
  g_autoptr (TailorCohort) simulated =
      tailor_test_simulate ("model=3pl persons=400 items=90 missing-share=0.1", 4);
  g_autoptr (TailorSettings) settings = tailor_test_method (assignments);
  g_autoptr (TailorTestPlan) plan = tailor_test_plan_new (90);
  const TailorEstimates *estimates[2];
  TailorRunner *runners[2];

  for (int k = 0; k < 2; k++)
    {
      g_autoptr (TailorAnswers) answers = tailor_answers_convert (
          simulated->answers, k == 0 ? TAILOR_STORAGE_DENSE : TAILOR_STORAGE_COMPACT);
      g_autoptr (TailorCohort) cohort = tailor_cohort_new_real (answers);
      const TailorOutcome *outcome;

      runners[k] = tailor_runner_new_for_answers (settings, answers, plan, TAILOR_RECORD_OUTCOME,
                                                  NULL, NULL);
      tailor_runner_set_bank (runners[k], simulated->bank);
      outcome = tailor_runner_run (runners[k], cohort, &(TailorSeed){ 1 }, NULL);
      g_assert_cmpint (outcome->seen->shape != NULL, ==, k);
      estimates[k] = &outcome->estimates;
    }

  g_assert_cmpmem (estimates[0]->person_scores, 400 * sizeof (double), estimates[1]->person_scores,
                   400 * sizeof (double));
  g_assert_cmpmem (estimates[0]->whole_scores, 400 * sizeof (double), estimates[1]->whole_scores,
                   400 * sizeof (double));
  g_assert_cmpuint (estimates[0]->n_filled, ==, estimates[1]->n_filled);
  for (int k = 0; k < 2; k++)
    tailor_runner_free (runners[k]);
}

/* Ten thousand answers to each item are enough, but a rare item keeps everyone in. */
static void
test_large_cohorts_are_sampled (void)
{
  g_autoptr (TailorCohort) simulated = tailor_test_simulate ("model=2pl persons=25000 items=5", 3);
  g_autoptr (TailorCohort) cohort = tailor_cohort_new_real (simulated->answers);
  g_auto (Run) sampled = run_method ("method=cat length=1", cohort);
  g_auto (Run) whole = { 0 };

  g_assert_cmpfloat_with_epsilon (sampled.outcome->precalibration->n_sample_persons, 10000, 300);
  for (gsize i = 1000; i < 25000; i++)
    tailor_answers_set (cohort->answers, i, 0, TAILOR_MISSING);
  whole = run_method ("method=cat length=1", cohort);
  g_assert_cmpuint (whole.outcome->precalibration->n_sample_persons, ==, 20000);
}

/* The items rise in difficulty and the persons in ability, which a careless sample would follow. */
static void
test_fill_of_sparse_answers (void)
{
  const gsize n_persons = 6000, n_items = 9000;
  TailorAnswersBuilder *builder = tailor_answers_builder_new (n_persons, n_items, NULL, n_persons);
  TailorLimitWord *limits = tailor_vector_new0 (TailorLimitWord, tailor_bits_words (n_items));
  g_autofree TailorItem *items = g_new (TailorItem, n_items);
  g_autofree float *thetas = g_new (float, n_persons), *sds = g_new0 (float, n_persons);
  g_autoptr (TailorAnswers) compact = NULL;
  g_autoptr (TailorAnswers) dense = NULL;
  TailorImplication implication = { .thetas = thetas,
                                    .sds = sds,
                                    .n_folds = 1,
                                    .limits = limits,
                                    .unlinked = &(TailorUnlinkedSets){ 0 } };
  double exact;

  for (gsize j = 0; j < n_items; j++)
    items[j] = (TailorItem){ 2, 4.0 * j / n_items - 2, 0.2, 1 };
  for (gsize i = 0; i < n_persons; i++)
    {
      thetas[i] = 4.0 * i / n_persons - 2;
      tailor_answers_builder_add (builder, i, i * 7 % n_items, i % 2);
    }
  tailor_limits_fill (limits, items, n_items, 0.9);
  compact = tailor_answers_builder_end (builder, TAILOR_STORAGE_COMPACT);
  implication.seen = dense = tailor_answers_convert (compact, TAILOR_STORAGE_DENSE);
  exact = tailor_implication_find (&implication, NULL, NULL);
  implication.seen = compact;

  g_assert_cmpfloat (exact, >, 0.2 * n_persons * n_items);
  g_assert_cmpfloat_with_epsilon (tailor_implication_find (&implication, NULL, NULL) / exact, 1,
                                  0.005);
  g_aligned_free (limits);
}

/* A bank from 30 persons drives the tests of 60 others. */
static void
test_errors_allow_for_a_small_calibration (void)
{
  double claimed = 0, real = 0;

  for (guint seed = 0; seed < 30; seed++)
    {
      g_autoptr (TailorCohort) sample =
          tailor_test_simulate ("model=2pl persons=30 items=50", seed);
      g_autoptr (TailorCohort) others =
          tailor_test_simulate ("model=2pl persons=60 items=50", seed);
      g_autoptr (TailorCalibration) fit = tailor_calibrate (sample->answers, NULL, NULL, NULL);
      g_auto (Run) run = { 0 };

      tailor_bank_assign (others->bank, sample->bank);
      tailor_cohort_draw_persons (others, &(TailorSeed){ seed, 1 }, NULL);
      tailor_bank_set_sample (fit->bank, sample->answers, NULL);
      run = run_in (NULL, "method=cat precision=0.4", others, fit->bank);
      for (gsize i = 0; i < 60; i++)
        {
          claimed += pow (run.outcome->estimates.person_errors[i], 2);
          real += pow (run.outcome->estimates.person_scores[i] - others->abilities[i], 2);
        }
    }

  g_assert_cmpfloat_with_epsilon (sqrt (claimed / real), 1, 0.1);
}

static void
test_a_saved_bank_keeps_its_sample_sizes (void)
{
  g_autoptr (TailorCohort) cohort =
      tailor_test_simulate ("model=2pl persons=60 items=8 missing-share=0.2", 1);
  g_autoptr (GFile) file = g_file_new_for_path ("bank.csv");
  g_autoptr (GFileOutputStream) stream = g_file_create (file, G_FILE_CREATE_NONE, NULL, NULL);
  g_autoptr (TailorResult) result = NULL;
  g_autoptr (TailorDataset) saved = NULL;
  float sizes[8];

  tailor_answers_ensure_labels (cohort->answers);
  result = tailor_test_run_job ("calibrate", cohort->answers, "model=2pl");
  g_assert_true (tailor_bank_write_csv (result->detail, G_OUTPUT_STREAM (stream), NULL, NULL));
  saved = tailor_dataset_load (file, TAILOR_DATASET_BANK, NULL, NULL, NULL);
  tailor_bank_get_sample_sizes (saved->bank, sizes);
  for (gsize j = 0; j < 8; j++)
    g_assert_cmpfloat (sizes[j], ==, count_exposures (cohort->answers, j));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  g_test_add_func ("/Tailor/Calibrated/matches-mirtcat", test_matches_mirtcat);
  g_test_add_func ("/Tailor/Calibrated/selection", test_selection);
  g_test_add_data_func ("/Tailor/Calibrated/shortlist/4pl", "model=4pl items=600",
                        test_shortlist_agrees_with_judging_all);
  g_test_add_data_func ("/Tailor/Calibrated/shortlist/rasch", "model=rasch items=40",
                        test_shortlist_agrees_with_judging_all);
  g_test_add_data_func ("/Tailor/Calibrated/shortlist/steep",
                        "model=3pl items=200 discrimination=8",
                        test_shortlist_agrees_with_judging_all);
  g_test_add_func ("/Tailor/Calibrated/random-selection-is-even", test_random_selection_is_even);
  g_test_add_func ("/Tailor/Calibrated/estimators", test_estimators);
  g_test_add_data_func ("/Tailor/Calibrated/errors/shifted",
                        "model=2pl persons=400 items=30 ability-mean=7 ability-sd=3 "
                        "difficulty-mean=7 difficulty-sd=3",
                        test_errors_are_honest);
  g_test_add_data_func ("/Tailor/Calibrated/errors/narrow",
                        "model=2pl persons=400 items=300 discrimination=4", test_errors_are_honest);
  g_test_add_func ("/Tailor/Calibrated/errors/small-calibration",
                   test_errors_allow_for_a_small_calibration);
  tailor_test_add_in_folder ("/Tailor/Calibrated/errors/saved-bank",
                             test_a_saved_bank_keeps_its_sample_sizes);
  g_test_add_func ("/Tailor/Calibrated/stops", test_stops);
  g_test_add_func ("/Tailor/Calibrated/exposure-cap", test_exposure_cap);
  g_test_add_data_func ("/Tailor/Calibrated/errorless/spread", "persons=200 items=150",
                        test_errorless);
  g_test_add_data_func ("/Tailor/Calibrated/errorless/tied",
                        "persons=200 items=150 difficulty-sd=0", test_errorless);
  g_test_add_func ("/Tailor/Calibrated/implied-answers",
                   test_implied_answers_earn_their_confidence);
  g_test_add_func ("/Tailor/Calibrated/cross-fitting", test_nobody_calibrates_their_own_test);
  g_test_add_func ("/Tailor/Calibrated/large-cohorts", test_large_cohorts_are_sampled);
  g_test_add_func ("/Tailor/Calibrated/sparse-fill", test_fill_of_sparse_answers);
  g_test_add_data_func ("/Tailor/Calibrated/shapes/cat", "method=cat length=12", test_shapes_agree);
  g_test_add_data_func ("/Tailor/Calibrated/shapes/randomesque", "method=cat randomesque=3",
                        test_shapes_agree);
  g_test_add_data_func ("/Tailor/Calibrated/shapes/cut", "method=cat cut=40", test_shapes_agree);
  g_test_add_data_func ("/Tailor/Calibrated/shapes/short", "method=short", test_shapes_agree);
  g_test_add_func ("/Tailor/Calibrated/short-between-fixed-and-cat",
                   test_short_lies_between_fixed_and_cat);
  g_test_add_data_func ("/Tailor/Calibrated/no-parameters/cat", "method=cat length=6",
                        test_items_without_parameters);
  g_test_add_data_func ("/Tailor/Calibrated/no-parameters/short", "method=short length=6",
                        test_items_without_parameters);
  g_test_add_func ("/Tailor/Calibrated/nobody-to-calibrate-on", test_nobody_to_calibrate_on);

  return g_test_run ();
}
