/* The Bayesian method with --errorless. */

#include "simulation/tailor-measures.h"
#include "tailor-testing.h"

static TailorRunner *
new_runner (const TailorCohort *cohort, TailorRecord record)
{
  g_autoptr (TailorSettings) settings = tailor_test_method ("method=bayes errorless=true");

  return tailor_runner_new (settings, cohort->answers->n_persons, cohort->answers->n_items, record,
                            NULL, NULL);
}

/* The winner of every settled pair has the higher score, and no pair that has an answer is open. */
static void
assert_settled_on_one_scale (const TailorOutcome *outcome, const TailorAnswers *answers)
{
  const TailorEstimates *estimates = &outcome->estimates;

  for (gsize i = 0; i < answers->n_persons; i++)
    for (gsize j = 0; j < answers->n_items; j++)
      {
        const TailorAnswer relation = tailor_answers_get (estimates->relations, i, j);

        if (relation != TAILOR_MISSING)
          g_assert_cmpfloat (relation * (estimates->person_scores[i] - estimates->item_scores[j]),
                             >, 0);
        else
          g_assert_cmpint (tailor_answers_get (answers, i, j), ==, TAILOR_MISSING);
      }
}

static void
test_never_wrong (void)
{
  static const guint sizes[][2] = { { 1, 1 },   { 1, 70 },  { 90, 1 },    { 2, 2 },
                                    { 40, 40 }, { 7, 200 }, { 150, 170 }, { 2500, 12 } };

  for (gsize k = 0; k < G_N_ELEMENTS (sizes); k++)
    {
      g_autofree char *design = g_strdup_printf ("persons=%u items=%u", sizes[k][0], sizes[k][1]);
      g_autoptr (TailorCohort) cohort = tailor_test_simulate (design, k);
      g_autoptr (TailorRunner) runner = new_runner (cohort, TAILOR_RECORD_OUTCOME);
      const TailorOutcome *outcome = tailor_runner_run (runner, cohort, &(TailorSeed){ k }, NULL);

      tailor_test_assert_same_answers (outcome->estimates.relations, cohort->answers);
      assert_settled_on_one_scale (outcome, cohort->answers);
    }
}

static void
test_ends_on_any_answers (void)
{
  static const char *const designs[] = {
    "persons=60 items=70 missing-share=0.6",
    "persons=5 items=5 missing-share=0.99",
    "persons=80 items=30 difficulty-mean=-10",
    "persons=80 items=30 difficulty-sd=0",
    "model=3pl persons=200 items=70 missing-share=0.2",
    "model=2pl persons=100 items=100 discrimination=0.05",
  };

  for (gsize k = 0; k < G_N_ELEMENTS (designs); k++)
    {
      g_autoptr (TailorCohort) cohort = tailor_test_simulate (designs[k], k);
      g_autoptr (TailorRunner) runner = new_runner (cohort, TAILOR_RECORD_OUTCOME);

      assert_settled_on_one_scale (tailor_runner_run (runner, cohort, &(TailorSeed){ k }, NULL),
                                   cohort->answers);
    }
}

/* Warshall's algorithm over persons and items together. */
static TailorAnswers *
plain_closure (const TailorAnswers *seen)
{
  const gsize n_persons = seen->n_persons, n = n_persons + seen->n_items;
  g_autofree guint8 *above = g_new0 (guint8, n * n);
  TailorAnswers *closure = tailor_answers_new (n_persons, seen->n_items);

  for (gsize i = 0; i < n_persons; i++)
    for (gsize j = n_persons; j < n; j++)
      {
        above[i * n + j] = tailor_answers_get (seen, i, j - n_persons) == TAILOR_RIGHT;
        above[j * n + i] = tailor_answers_get (seen, i, j - n_persons) == TAILOR_WRONG;
      }
  for (gsize via = 0; via < n; via++)
    for (gsize from = 0; from < n; from++)
      for (gsize to = 0; to < n && above[from * n + via]; to++)
        above[from * n + to] |= above[via * n + to];
  for (gsize i = 0; i < n_persons; i++)
    for (gsize j = n_persons; j < n; j++)
      tailor_answers_set (closure, i, j - n_persons, above[i * n + j] - above[j * n + i]);

  return closure;
}

static void
test_every_round_is_the_closure (void)
{
  g_autoptr (TailorCohort) cohort =
      tailor_test_simulate ("model=2pl persons=25 items=70 missing-share=0.1", 1);
  g_autoptr (TailorRunner) runner = new_runner (cohort, TAILOR_RECORD_LOG);
  const TailorOutcome *outcome = tailor_runner_run (runner, cohort, &(TailorSeed){ 1 }, NULL);
  const TailorLog *log = tailor_runner_get_log (runner);

  for (gsize r = 0; r <= outcome->n_rounds; r++)
    {
      g_autoptr (TailorAnswers) seen = tailor_log_rebuild_seen (log, r);
      g_autoptr (TailorAnswers) relations = tailor_log_rebuild_relations (log, r, seen, NULL);
      g_autoptr (TailorAnswers) closure = plain_closure (seen);

      tailor_test_assert_same_answers (relations, closure);
      g_assert_cmpuint (tailor_log_get_round (log, r)->scores.n_filled, ==,
                        tailor_answers_count (closure));
    }
}

static void
test_near_the_entropy (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("persons=40 items=40", 0);
  g_autoptr (TailorRunner) runner = new_runner (cohort, TAILOR_RECORD_OUTCOME);
  double asked = 0, entropy = 0;

  for (guint r = 0; r < 300; r++)
    {
      const TailorSeed seed = { 2, 0, r };
      TailorMeasures measures;

      tailor_cohort_draw_items (cohort, &seed);
      tailor_cohort_draw_persons (cohort, &seed, NULL);
      tailor_measure (tailor_runner_run (runner, cohort, &seed, NULL), cohort, 0, &measures);
      asked += measures.share_asked;
      entropy += measures.entropy_bound;
    }

  g_assert_cmpfloat (asked / entropy, >, 1);
  g_assert_cmpfloat (asked / entropy, <, 1.12);
}

static void
test_unasked_answers_do_not_matter (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("persons=50 items=30", 3);
  g_autoptr (TailorRunner) runner = new_runner (cohort, TAILOR_RECORD_OUTCOME);
  g_autoptr (TailorRunner) again = new_runner (cohort, TAILOR_RECORD_OUTCOME);
  const TailorOutcome *before = tailor_runner_run (runner, cohort, &(TailorSeed){ 3 }, NULL);
  const TailorOutcome *after;

  /* The second runner has a run behind it, which must not matter either. */
  g_assert_nonnull (tailor_runner_run (again, cohort, &(TailorSeed){ 4 }, NULL));
  for (gsize i = 0; i < 50; i++)
    {
      const guint64 unasked = ~(before->seen->right[i] | before->seen->wrong[i]) & ((1 << 30) - 1);

      cohort->answers->right[i] ^= unasked;
      cohort->answers->wrong[i] ^= unasked;
    }
  after = tailor_runner_run (again, cohort, &(TailorSeed){ 3 }, NULL);

  tailor_test_assert_same_answers (before->seen, after->seen);
  tailor_test_assert_same_answers (before->estimates.relations, after->estimates.relations);
  g_assert_cmpmem (before->estimates.person_scores, 50 * sizeof (double),
                   after->estimates.person_scores, 50 * sizeof (double));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/Tailor/Errorless/never-wrong", test_never_wrong);
  g_test_add_func ("/Tailor/Errorless/ends-on-any-answers", test_ends_on_any_answers);
  g_test_add_func ("/Tailor/Errorless/every-round-is-the-closure", test_every_round_is_the_closure);
  g_test_add_func ("/Tailor/Errorless/near-the-entropy", test_near_the_entropy);
  g_test_add_func ("/Tailor/Errorless/unasked-answers-do-not-matter",
                   test_unasked_answers_do_not_matter);

  return g_test_run ();
}
