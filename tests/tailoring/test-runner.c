/* What must hold for every method. */

#include "core/tailor-statistics.h"
#include "simulation/tailor-baseline.h"
#include "simulation/tailor-measures.h"
#include "tailor-registry.h"
#include "tailor-testing.h"

#define NAME(name) "method=" #name,
static const char *const methods[] = { TAILOR_EACH_METHOD (NAME) };

static TailorRunner *
new_runner (const char *method,
            const char *more,
            const TailorAnswers *answers,
            TailorContext *context)
{
  g_autoptr (TailorSettings) settings = tailor_test_method (method);

  tailor_test_set (settings, more);

  return tailor_runner_new (settings, answers->n_persons, answers->n_items, TAILOR_RECORD_LOG,
                            context, NULL);
}

static void
assert_same_outcome (const TailorOutcome *a, const TailorOutcome *b)
{
  const gsize persons = a->seen->n_persons * sizeof (double),
              items = a->seen->n_items * sizeof (double);

  tailor_test_assert_same_answers (a->seen, b->seen);
  tailor_test_assert_same_answers (a->estimates.relations, b->estimates.relations);
  g_assert_cmpmem (a->estimates.person_scores, persons, b->estimates.person_scores, persons);
  g_assert_cmpmem (a->estimates.item_scores, items, b->estimates.item_scores, items);
}

static void
test_log (gconstpointer method)
{
  g_autoptr (TailorCohort) cohort =
      tailor_test_simulate ("model=2pl persons=150 items=70 missing-share=0.3", 4);
  g_autoptr (TailorRunner) runner = new_runner (method, "length=11", cohort->answers, NULL);
  const TailorOutcome *outcome = tailor_runner_run (runner, cohort, &(TailorSeed){ 4 }, NULL);
  const TailorLog *log = tailor_runner_get_log (runner);
  g_autoptr (TailorAnswers) seen = tailor_answers_new (150, 70);

  for (gsize r = 1; r <= outcome->n_rounds; r++)
    {
      const TailorRound *round = tailor_log_get_round (log, r);
      g_autoptr (TailorAnswers) relations = NULL;

      for (gsize n = 0; n < round->n_responses; n++)
        {
          const TailorResponse *response = &round->responses[n];

          g_assert_true (n == 0 || response->person > response[-1].person);
          g_assert_cmpint (tailor_answers_get (seen, response->person, response->item), ==,
                           TAILOR_MISSING);
          g_assert_cmpint ((TailorAnswer) response->answer, !=, TAILOR_MISSING);
          g_assert_cmpint ((TailorAnswer) response->answer, ==,
                           tailor_answers_get (cohort->answers, response->person, response->item));
          tailor_answers_set (seen, response->person, response->item, response->answer);
        }
      relations = tailor_log_rebuild_relations (log, r, seen, NULL);
      g_assert_cmpuint (round->scores.n_filled, ==, tailor_answers_count (relations));
    }
  tailor_test_assert_same_answers (seen, outcome->seen);
  for (gsize i = 0; i < 150; i++)
    g_assert_cmpuint (outcome->n_asked[i], <=, 11);
}

/* Nor does what the same runner did before. */
static void
test_threads_change_nothing (gconstpointer method)
{
  g_autoptr (TailorContext) context = tailor_context_new (3, NULL);
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=3pl persons=1100 items=40", 5);
  g_autoptr (TailorRunner) alone = new_runner (method, "length=8", cohort->answers, NULL);
  g_autoptr (TailorRunner) shared = new_runner (method, "length=8", cohort->answers, context);

  g_assert_nonnull (tailor_runner_run (shared, cohort, &(TailorSeed){ 6 }, NULL));
  assert_same_outcome (tailor_runner_run (alone, cohort, &(TailorSeed){ 5 }, NULL),
                       tailor_runner_run (shared, cohort, &(TailorSeed){ 5 }, NULL));
}

static void
test_unasked_answers_do_not_matter (gconstpointer method)
{
  g_autoptr (TailorCohort) simulated = tailor_test_simulate ("model=3pl persons=240 items=36", 7);
  g_autoptr (TailorCohort) cohort = tailor_cohort_new_real (simulated->answers);
  g_autoptr (TailorRunner) runner = new_runner (method, "length=12", cohort->answers, NULL);
  g_autoptr (TailorRunner) again = new_runner (method, "length=12", cohort->answers, NULL);
  const TailorOutcome *outcome = tailor_runner_run (runner, cohort, &(TailorSeed){ 7 }, NULL);

  for (gsize i = 0; i < 240; i++)
    for (gsize j = 0; j < 36; j++)
      if (tailor_answers_get (outcome->seen, i, j) == TAILOR_MISSING)
        tailor_answers_set (cohort->answers, i, j, -tailor_answers_get (cohort->answers, i, j));

  tailor_runner_set_precalibration (again, outcome->precalibration);
  assert_same_outcome (outcome, tailor_runner_run (again, cohort, &(TailorSeed){ 7 }, NULL));
}

static void
stop_after_two_rounds (const TailorLog *log, gpointer cancellable)
{
  if (tailor_log_get_n_rounds (log) == 2)
    g_cancellable_cancel (cancellable);
}

static void
test_stop (gconstpointer method)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (TailorContext) context = tailor_context_new (2, cancellable);
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=300 items=30", 8);
  g_autoptr (TailorRunner) runner = new_runner (method, "length=10", cohort->answers, context);
  g_autoptr (GError) error = NULL;

  tailor_runner_set_round_func (runner, stop_after_two_rounds, cancellable);
  g_assert_null (tailor_runner_run (runner, cohort, &(TailorSeed){ 8 }, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_cmpuint (tailor_log_get_n_rounds (tailor_runner_get_log (runner)), ==, 2);
}

static void
test_fixed_is_number_right (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=50 items=30", 9);
  g_autoptr (TailorRunner) runner = new_runner ("method=fixed", "length=7", cohort->answers, NULL);
  const TailorOutcome *outcome = tailor_runner_run (runner, cohort, &(TailorSeed){ 9 }, NULL);

  for (gsize i = 0; i < 50; i++)
    {
      g_assert_cmpuint (outcome->n_asked[i], ==, 7);
      g_assert_cmphex (outcome->seen->right[i] | outcome->seen->wrong[i], ==,
                       outcome->seen->right[0] | outcome->seen->wrong[0]);
      g_assert_cmpfloat (outcome->estimates.person_scores[i], ==,
                         tailor_answers_count_right (outcome->seen, i));
    }
}

static void
test_fixed_draws_from_what_was_offered (void)
{
  g_autoptr (TailorCohort) cohort =
      tailor_test_simulate ("model=2pl persons=50 items=30 missing-share=0.7", 9);
  const TailorAnswers *answers = cohort->answers;
  g_autoptr (TailorRunner) runner = new_runner ("method=fixed", "length=7", answers, NULL);
  const TailorOutcome *outcome = tailor_runner_run (runner, cohort, &(TailorSeed){ 9 }, NULL);

  for (gsize i = 0; i < 50; i++)
    {
      const gsize n_offered =
          tailor_answers_count_right (answers, i) + tailor_answers_count_wrong (answers, i);

      g_assert_cmpuint (outcome->n_asked[i], ==, MIN (n_offered, 7));
      g_assert_cmpint (outcome->estimates.stops[i], ==,
                       n_offered < 7 ? TAILOR_STOP_NO_ITEMS : TAILOR_STOP_LENGTH);
    }
}

/* The quick baseline is the mean of what the method `fixed` achieves. */
static void
test_fixed_baseline (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=3pl persons=400 items=50", 10);
  g_autoptr (TailorRunner) runner = new_runner ("method=fixed", "length=12", cohort->answers, NULL);
  const TailorSeed seed = { 10 };
  const double at_12 =
      tailor_test_fixed_validity (cohort->answers, cohort->abilities, 12, 200, &seed, NULL);
  const double at_13 =
      tailor_test_fixed_validity (cohort->answers, cohort->abilities, 13, 200, &seed, NULL);
  TailorMoments validity = { 0 };

  for (guint draw = 0; draw < 200; draw++)
    tailor_moments_add (
        &validity, tailor_spearman (cohort->abilities,
                                    tailor_runner_run (runner, cohort, &(TailorSeed){ draw }, NULL)
                                        ->estimates.person_scores,
                                    400));

  g_assert_cmpfloat_with_epsilon (at_12, validity.mean, 5 * tailor_moments_get_se (&validity));
  g_assert_cmpfloat_with_epsilon (
      tailor_test_fixed_validity (cohort->answers, cohort->abilities, 12.25, 200, &seed, NULL),
      0.75 * at_12 + 0.25 * at_13, 1e-9);
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *name;
    GTestDataFunc func;
  } properties[] = {
    { "log", test_log },
    { "threads-change-nothing", test_threads_change_nothing },
    { "unasked-answers-do-not-matter", test_unasked_answers_do_not_matter },
    { "stop", test_stop },
  };

  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  for (gsize m = 0; m < G_N_ELEMENTS (methods); m++)
    for (gsize p = 0; p < G_N_ELEMENTS (properties); p++)
      {
        g_autofree char *path = g_strdup_printf ("/Tailor/Runner/%s/%s",
                                                 strchr (methods[m], '=') + 1, properties[p].name);

        g_test_add_data_func (path, methods[m], properties[p].func);
      }
  g_test_add_func ("/Tailor/Runner/fixed/is-number-right", test_fixed_is_number_right);
  g_test_add_func ("/Tailor/Runner/fixed/incomplete", test_fixed_draws_from_what_was_offered);
  g_test_add_func ("/Tailor/Runner/fixed/baseline", test_fixed_baseline);

  return g_test_run ();
}
