/* The Bayesian method on noisy answers. What holds for every method is in test-runner.c. */

#include "core/tailor-statistics.h"
#include "simulation/tailor-baseline.h"
#include "simulation/tailor-measures.h"
#include "tailor-testing.h"

typedef struct
{
  TailorCohort *cohort;
  TailorRunner *runner;
  const TailorOutcome *outcome;
  const TailorEstimates *estimates;
  TailorMeasures measures;
} Run;

static void
run_clear (Run *self)
{
  tailor_runner_free (self->runner);
  tailor_cohort_unref (self->cohort);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Run, run_clear)

/* Takes over @cohort. */
static Run
run_on (TailorCohort *cohort, const char *assignments)
{
  g_autoptr (TailorSettings) settings = tailor_test_method ("method=bayes");
  Run run = { cohort };

  if (assignments != NULL)
    tailor_test_set (settings, assignments);
  run.runner = tailor_runner_new (settings, cohort->answers->n_persons, cohort->answers->n_items,
                                  TAILOR_RECORD_OUTCOME, NULL, NULL);
  run.outcome = tailor_runner_run (run.runner, cohort, &(TailorSeed){ 1 }, NULL);
  run.estimates = &run.outcome->estimates;
  tailor_measure (run.outcome, cohort, tailor_method_get_traits (settings), &run.measures);

  return run;
}

static void
test_beats_a_longer_fixed_test (gconstpointer design)
{
  TailorMoments gain = { 0 };

  for (guint seed = 0; seed < 6; seed++)
    {
      g_auto (Run) run = run_on (tailor_test_simulate (design, seed), "length=15");

      g_assert_cmpfloat (run.measures.responses_per_person, ==, 15);
      g_assert_cmpuint (run.outcome->n_rounds, ==, 15);
      tailor_moments_add (&gain, run.measures.person_validity
                                     - tailor_test_fixed_validity (run.cohort->answers,
                                                                   run.cohort->abilities, 26, 10,
                                                                   &(TailorSeed){ seed }, NULL));
    }

  g_assert_cmpfloat (gain.mean, >, 0);
}

static void
test_errors_are_honest (void)
{
  g_auto (Run) run =
      run_on (tailor_test_simulate ("model=3pl persons=3000 items=60", 1), "length=15");
  TailorMoments z = { 0 };

  for (gsize i = 0; i < 3000; i++)
    tailor_moments_add (&z, (run.estimates->person_scores[i] - run.cohort->abilities[i])
                                / run.estimates->person_errors[i]);

  g_assert_cmpfloat_with_epsilon (z.mean, 0, 0.15);
  g_assert_cmpfloat_with_epsilon (tailor_moments_get_sd (&z), 1, 0.08);
}

/* The share of true abilities within 1.96 errors of their scores. */
static double
get_coverage (const Run *run)
{
  const gsize n_persons = run->cohort->answers->n_persons;
  double n_covered = 0;

  for (gsize i = 0; i < n_persons; i++)
    n_covered += fabs (run->estimates->person_scores[i] - run->cohort->abilities[i])
                 <= 1.96 * run->estimates->person_errors[i];

  return n_covered / n_persons;
}

static void
test_small_cohorts_are_covered (gconstpointer design)
{
  TailorMoments coverage = { 0 };

  for (guint seed = 0; seed < 60; seed++)
    {
      g_auto (Run) run = run_on (tailor_test_simulate (design, seed), "length=15");

      tailor_moments_add (&coverage, get_coverage (&run));
    }

  g_assert_cmpfloat (coverage.mean, >, 0.92);
  g_assert_cmpfloat (coverage.mean, <, 0.99);
}

/* Three groups, @gap logits apart, take overlapping booklets of rising difficulty. */
static TailorCohort *
simulate_grades (double gap, guint64 seed)
{
  TailorCohort *cohort = tailor_test_simulate ("model=2pl persons=450 items=80", seed);
  const double sd = sqrt (1 + 2 * gap * gap / 3);
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ seed }, TAILOR_PURPOSE_TEST, 0);
  tailor_answers_reset (cohort->answers);
  for (gsize j = 0; j < 80; j++)
    cohort->bank->items[j].b = (j - 39.5) / 18;
  for (gsize i = 0; i < 450; i++)
    {
      const gsize grade = i % 3;
      const double ability = cohort->abilities[i] + gap * (grade - 1.0);

      for (gsize j = 22 * grade; j < 22 * grade + 36; j++)
        tailor_answers_set_points (cohort->answers, i, j,
                                   tailor_item_draw (&cohort->bank->items[j], &ability, &random));
      cohort->abilities[i] = ability / sd;
    }

  return cohort;
}

/* Whether the groups differ or only their booklets do, the scores say which. */
static void
test_groups_and_booklets_are_told_apart (void)
{
  for (guint gap = 0; gap <= 1; gap++)
    {
      g_auto (Run) run = run_on (simulate_grades (gap, 4), "length=10");
      double found = 0, truth = 0;

      for (gsize i = 0; i < 450; i += 3)
        {
          found += (run.estimates->person_scores[i + 2] - run.estimates->person_scores[i]) / 150;
          truth += (run.cohort->abilities[i + 2] - run.cohort->abilities[i]) / 150;
        }
      g_assert_cmpfloat_with_epsilon (found, truth, 0.4);
      g_assert_cmpfloat (get_coverage (&run), >, 0.9);
    }
}

/* The answers on file come from an adaptive test, so everyone has about half of theirs right. */
static void
test_replays_an_adaptive_test (void)
{
  TailorCohort *cohort = tailor_test_simulate ("model=rasch persons=400 items=100", 5);
  g_auto (Run) adaptive = run_on (tailor_cohort_ref (cohort), "method=cat length=24");

  tailor_answers_assign (cohort->answers, adaptive.outcome->seen);

  g_auto (Run) run = run_on (cohort, "length=12");
  g_auto (Run) shortest = run_on (tailor_cohort_ref (cohort), "length=1");
  g_auto (Run) whole = run_on (tailor_cohort_ref (cohort), "length=24");

  /* Half of the answers lose .09 on average, give or take .02. */
  g_assert_cmpfloat (run.measures.person_validity, >, adaptive.measures.person_validity - 0.13);
  /* The items on file give away the answers that chose them, which must not reach the score. */
  g_assert_cmpfloat (shortest.measures.person_validity, <, 0.65);
  g_assert_cmpfloat (get_coverage (&whole), >, 0.88);
}

static void
test_unlinked_sets_make_no_bank (void)
{
  static const char *const designs[] = { "10.. 01.. 11.. ..10 ..01 ..00",
                                         "10.. 01.. .11. ..10 ..01 ..00" };
  g_autoptr (TailorSettings) settings = tailor_test_method ("method=bayes");
  g_autoptr (TailorRunner) runner =
      tailor_runner_new (settings, 6, 4, TAILOR_RECORD_LOG, NULL, NULL);

  for (guint is_linked = 0; is_linked <= 1; is_linked++)
    {
      g_autoptr (TailorAnswers) answers = tailor_test_answers (designs[is_linked]);
      g_autoptr (TailorCohort) cohort = tailor_cohort_new_real (answers);
      const TailorOutcome *outcome;

      tailor_cohort_find_design (cohort);
      outcome = tailor_runner_run (runner, cohort, &(TailorSeed){ 1 }, NULL);
      g_assert_cmpuint (outcome->estimates.bank != NULL, ==, is_linked);
    }
}

static void
test_learns_the_bank (gconstpointer design)
{
  g_auto (Run) run = run_on (tailor_test_simulate (design, 2), "length=20");
  TailorMoments slope = { 0 }, guessing = { 0 }, difficulty = { 0 };

  for (gsize j = 0; j < run.cohort->bank->n_items; j++)
    {
      const TailorItem *truth = &run.cohort->bank->items[j];
      const TailorItem *learned = &run.estimates->bank->items[j];

      tailor_moments_add (&slope, log (learned->a / truth->a));
      tailor_moments_add (&guessing, learned->c - truth->c);
      tailor_moments_add (&difficulty, truth->a * (learned->b - truth->b));
    }

  g_assert_cmpfloat_with_epsilon (slope.mean, 0, 0.12);
  g_assert_cmpfloat (tailor_moments_get_sd (&slope), <, 0.2);
  g_assert_cmpfloat_with_epsilon (guessing.mean, 0, 0.04);
  g_assert_cmpfloat_with_epsilon (difficulty.mean, 0, 0.2);
  g_assert_cmpfloat (run.measures.item_validity, >, 0.96);
}

/* Few answers are wrong, so they hardly tell guessing from easiness. */
static void
test_easy_items_are_not_all_guessed (void)
{
  TailorMoments guessing = { 0 };

  for (guint seed = 0; seed < 10; seed++)
    {
      g_auto (Run) run =
          run_on (tailor_test_simulate ("model=2pl persons=150 items=35 difficulty-mean=-2", seed),
                  "length=15");

      for (gsize j = 0; j < 35; j++)
        tailor_moments_add (&guessing, run.estimates->bank->items[j].c);
    }

  g_assert_cmpfloat (guessing.mean, <, 0.2);
}

static void
test_finds_a_miskeyed_item (void)
{
  TailorCohort *cohort =
      tailor_test_simulate ("model=2pl persons=1500 items=20 difficulty-sd=0.5", 3);

  for (gsize i = 0; i < 1500; i++)
    tailor_answers_set (cohort->answers, i, 7, -tailor_answers_get (cohort->answers, i, 7));

  g_auto (Run) run = run_on (cohort, "length=20");

  for (gsize j = 0; j < 20; j++)
    g_assert_cmpfloat (run.estimates->bank->items[j].a * (j == 7 ? -1 : 1), >, 0.5);
}

static void
assert_stops (const Run *run, double precision, guint length)
{
  guint n_precise = 0;

  for (gsize i = 0; i < run->cohort->answers->n_persons; i++)
    if (run->estimates->stops[i] == TAILOR_STOP_PRECISION)
      {
        g_assert_cmpfloat (run->estimates->person_errors[i], <=, precision + 1e-6);
        g_assert_cmpuint (run->outcome->n_asked[i], >=, 5);
        g_assert_cmpuint (run->outcome->n_asked[i], <=, length);
        n_precise++;
      }
    else
      {
        g_assert_cmpint (run->estimates->stops[i], ==, TAILOR_STOP_LENGTH);
        g_assert_cmpfloat (run->estimates->person_errors[i], >, precision);
        g_assert_cmpuint (run->outcome->n_asked[i], ==, length);
      }

  g_assert_cmpuint (n_precise, >, 0);
  g_assert_cmpfloat (run->measures.responses_per_person, <, length);
}

static void
test_stopping (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=500 items=80", 4);
  g_auto (Run) usual = run_on (tailor_cohort_ref (cohort), NULL);
  g_auto (Run) both = run_on (tailor_cohort_ref (cohort), "precision=0.4 length=9");
  g_auto (Run) fine = run_on (tailor_cohort_ref (cohort), "precision=0.18");
  g_auto (Run) brief = run_on (tailor_cohort_ref (cohort), "length=2");

  assert_stops (&usual, 0.3, 30);
  assert_stops (&both, 0.4, 9);
  g_assert_cmpfloat (fine.measures.responses_per_person, >, 30);
  g_assert_cmpfloat (brief.measures.responses_per_person, ==, 2);
}

static void
test_implied_answers_keep_their_confidence (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=600 items=70", 5);
  g_auto (Run) bold = run_on (tailor_cohort_ref (cohort), "length=12 confidence=0.7");
  g_auto (Run) careful = run_on (tailor_cohort_ref (cohort), "length=12 confidence=0.95");

  g_assert_cmpfloat (bold.measures.implied_right, >, 0.7);
  g_assert_cmpfloat (careful.measures.implied_right, >, 0.95);
  g_assert_cmpfloat (careful.measures.fill, >, careful.measures.share_asked);
  g_assert_cmpfloat (bold.measures.fill, >, careful.measures.fill + 0.2);
  tailor_test_assert_same_answers (bold.outcome->seen, careful.outcome->seen);
}

/* Whoever answered has a modest score, and nobody else has any. */
static void
assert_sane (const Run *run)
{
  g_autoptr (TailorAnswers) by_item = tailor_answers_transpose (run->outcome->seen);

  for (gsize i = 0; i < by_item->n_items; i++)
    if (run->outcome->n_asked[i] > 0)
      {
        g_assert_cmpfloat (fabs (run->estimates->person_scores[i]), <, 5);
        g_assert_cmpfloat (run->estimates->person_errors[i], >, 0);
        g_assert_cmpfloat (run->estimates->person_errors[i], <, 1.6);
      }
    else
      g_assert_true (isnan (run->estimates->person_scores[i]));

  for (gsize j = 0; j < by_item->n_persons; j++)
    if (tailor_answers_count_right (by_item, j) + tailor_answers_count_wrong (by_item, j) > 0)
      g_assert_cmpfloat (fabs (run->estimates->item_scores[j]), <, 20);
    else
      g_assert_false (tailor_item_is_usable (&run->estimates->bank->items[j]));
}

static void
test_degenerate_answers (void)
{
  static const char *const rows[] = { "1",           ".",       "10110",   "1 0 1 1",
                                      "111 111 111", "000 000", "... ...", "10. 10. 10. ...",
                                      "1010 0101" };
  static const char *const designs[] = {
    "model=3pl persons=1 items=700",
    "model=2pl persons=2500 items=1",
    "model=2pl persons=300 items=20 difficulty-mean=-10",
    "model=2pl persons=300 items=20 difficulty-mean=10",
    "model=2pl persons=300 items=20 discrimination=0.05",
    "model=3pl persons=300 items=20 guessing=0.9",
    "model=2pl persons=200 items=130 missing-share=0.97",
    "model=guttman persons=300 items=130",
  };

  for (gsize k = 0; k < G_N_ELEMENTS (rows); k++)
    {
      g_autoptr (TailorAnswers) answers = tailor_test_answers (rows[k]);
      g_auto (Run) run = run_on (tailor_cohort_new_real (answers), NULL);

      assert_sane (&run);
    }
  for (gsize k = 0; k < G_N_ELEMENTS (designs); k++)
    {
      g_auto (Run) usual = run_on (tailor_test_simulate (designs[k], k), NULL);
      g_auto (Run) whole = run_on (tailor_cohort_ref (usual.cohort), "length=130");

      assert_sane (&usual);
      assert_sane (&whole);
    }
}

static void
ignore_checkpoint (const TailorOutcome *outcome, gsize index, gpointer n_looks)
{
  ++*(guint *) n_looks;
}

static void
test_looking_changes_nothing (gconstpointer design)
{
  static const gsize lengths[] = { 1, 4, 7, 11 };
  g_auto (Run) plain = run_on (tailor_test_simulate (design, 1), "length=12");
  const gsize size = plain.cohort->answers->n_persons * sizeof (double);
  g_autofree double *scores = g_memdup2 (plain.estimates->person_scores, size);
  const TailorOutcome *watched;
  guint n_looks = 0;

  tailor_runner_set_checkpoints (plain.runner, lengths, G_N_ELEMENTS (lengths), ignore_checkpoint,
                                 &n_looks);
  watched = tailor_runner_run (plain.runner, plain.cohort, &(TailorSeed){ 1 }, NULL);

  g_assert_cmpuint (n_looks, ==, G_N_ELEMENTS (lengths));
  g_assert_cmpmem (watched->estimates.person_scores, size, scores, size);
}

/* Each person has answers to a stretch of the items, so the design has an axis. */
static void
test_compact_rows (gconstpointer design)
{
  g_autoptr (TailorCohort) whole = tailor_test_simulate (design, 2);
  g_autoptr (TailorSettings) settings = tailor_test_method ("method=bayes length=10");
  const gsize n_persons = whole->answers->n_persons, n_items = whole->answers->n_items;
  g_autoptr (TailorAnswers) answers = tailor_answers_new (n_persons, n_items);

  if (whole->answers->full_points != NULL)
    tailor_answers_set_full_points (answers, whole->answers->full_points);
  for (gsize i = 0; i < n_persons; i++)
    for (gsize j = i * (n_items - 40) / n_persons, k = 0; k < 20; k++, j += 2 - i % 2)
      tailor_answers_set_points (answers, i, j, tailor_answers_get_points (whole->answers, i, j));

  g_auto (Run) dense = run_on (tailor_cohort_new_real (answers), "length=10");
  g_autoptr (TailorAnswers) compact = tailor_answers_convert (answers, TAILOR_STORAGE_COMPACT);
  g_autoptr (TailorCohort) cohort = tailor_cohort_new_real (compact);
  g_autoptr (TailorTestPlan) plan = tailor_test_plan_new (n_items);
  g_autoptr (TailorRunner) runner =
      tailor_runner_new_for_answers (settings, compact, plan, TAILOR_RECORD_OUTCOME, NULL, NULL);
  const TailorOutcome *outcome = tailor_runner_run (runner, cohort, &(TailorSeed){ 1 }, NULL);

  g_assert_nonnull (outcome->seen->shape);
  g_assert_cmpmem (outcome->estimates.person_scores, n_persons * sizeof (double),
                   dense.estimates->person_scores, n_persons * sizeof (double));
  g_assert_cmpuint (outcome->estimates.n_filled, ==,
                    tailor_answers_count (dense.estimates->relations));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/Tailor/Bayes/beats-a-longer-fixed-test/2pl",
                        "model=2pl persons=1000 items=100", test_beats_a_longer_fixed_test);
  g_test_add_data_func ("/Tailor/Bayes/beats-a-longer-fixed-test/3pl",
                        "model=3pl persons=1000 items=100", test_beats_a_longer_fixed_test);
  g_test_add_data_func ("/Tailor/Bayes/learns-the-bank/flat",
                        "model=2pl persons=3000 items=30 discrimination=0.9", test_learns_the_bank);
  g_test_add_data_func (
      "/Tailor/Bayes/learns-the-bank/steep-and-easy",
      "model=2pl persons=3000 items=30 discrimination=3 difficulty-mean=-0.7 difficulty-sd=0.7",
      test_learns_the_bank);
  g_test_add_data_func ("/Tailor/Bayes/learns-the-bank/guessing",
                        "model=3pl persons=3000 items=30 guessing=0.3", test_learns_the_bank);
  g_test_add_func ("/Tailor/Bayes/errors-are-honest", test_errors_are_honest);
  g_test_add_func ("/Tailor/Bayes/finds-a-miskeyed-item", test_finds_a_miskeyed_item);
  g_test_add_func ("/Tailor/Bayes/easy-items", test_easy_items_are_not_all_guessed);
  g_test_add_data_func ("/Tailor/Bayes/looking/areas", "model=3pl persons=600 items=30 areas=2",
                        test_looking_changes_nothing);
  g_test_add_data_func ("/Tailor/Bayes/looking/points", "model=grm persons=100 items=20",
                        test_looking_changes_nothing);
  g_test_add_data_func ("/Tailor/Bayes/compact/plain", "model=3pl persons=300 items=200",
                        test_compact_rows);
  g_test_add_data_func ("/Tailor/Bayes/compact/points", "model=grm persons=100 items=150",
                        test_compact_rows);
  g_test_add_func ("/Tailor/Bayes/stopping", test_stopping);
  g_test_add_func ("/Tailor/Bayes/implied-answers-keep-their-confidence",
                   test_implied_answers_keep_their_confidence);
  g_test_add_func ("/Tailor/Bayes/degenerate-answers", test_degenerate_answers);
  g_test_add_data_func ("/Tailor/Bayes/coverage/10", "model=3pl persons=10 items=40",
                        test_small_cohorts_are_covered);
  g_test_add_data_func ("/Tailor/Bayes/coverage/30", "model=2pl persons=30 items=40",
                        test_small_cohorts_are_covered);
  g_test_add_func ("/Tailor/Bayes/design/grades", test_groups_and_booklets_are_told_apart);
  g_test_add_func ("/Tailor/Bayes/design/adaptive", test_replays_an_adaptive_test);
  g_test_add_func ("/Tailor/Bayes/design/unlinked", test_unlinked_sets_make_no_bank);

  return g_test_run ();
}
