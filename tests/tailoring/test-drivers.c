/* The runner with persons who come one by one, with checkpoints, and with partial credit. */

#include "core/tailor-statistics.h"
#include "data/tailor-steps.h"
#include "supermatrix/tailor-supermatrix.h"
#include "tailor-testing.h"
#include "tailoring/tailor-runner.h"

#define N_PERSONS 120

static TailorRunner *
new_runner (const char *method, const TailorCohort *cohort)
{
  g_autoptr (TailorSettings) settings = tailor_test_method (method);

  return tailor_runner_new (settings, cohort->answers->n_persons, cohort->answers->n_items,
                            TAILOR_RECORD_LOG, NULL, NULL);
}

static const TailorOutcome *
run (TailorRunner *runner, const TailorCohort *cohort)
{
  return tailor_runner_run (runner, cohort, &(TailorSeed){ 1 }, NULL);
}

static TailorLog *
store_and_load (const TailorLog *log)
{
  g_autoptr (GVariant) stored = g_variant_ref_sink (tailor_log_to_variant (log));

  return tailor_log_new_from_variant (stored, tailor_log_get_n_persons (log),
                                      tailor_log_get_n_items (log), NULL);
}

static void
test_one_by_one (gconstpointer name)
{
  g_autofree char *method =
      g_strdup_printf ("method=%s length=8 arrival=one-by-one", (const char *) name);
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=120 items=30", 1);
  g_autoptr (TailorRunner) runner = new_runner (method, cohort);
  const TailorOutcome *outcome = run (runner, cohort);
  g_autoptr (TailorLog) log = store_and_load (tailor_runner_get_log (runner));
  g_autoptr (TailorAnswers) seen = tailor_log_rebuild_seen (log, 50);
  g_autoptr (TailorAnswers) half = tailor_log_rebuild_seen (log, 25);
  gsize n_finished = 0;

  g_assert_cmpuint (tailor_log_get_n_rounds (log), ==, 50);
  tailor_test_assert_same_answers (seen, outcome->seen);
  for (gsize i = 0; i < N_PERSONS; i++)
    {
      const gsize n = tailor_answers_count_right (half, i) + tailor_answers_count_wrong (half, i);

      g_assert_true (n == 0 || n == outcome->n_asked[i]);
      n_finished += n > 0;
    }
  g_assert_cmpuint (n_finished, ==, N_PERSONS / 2);
}

static double
get_validity (const char *method, const TailorCohort *cohort)
{
  g_autoptr (TailorRunner) runner = new_runner (method, cohort);

  return tailor_spearman (cohort->abilities, run (runner, cohort)->estimates.person_scores,
                          N_PERSONS);
}

/* A late comer's test does not end on the strength of one or two answers. */
static void
test_tailor_measures_late_comers (void)
{
  double loss = 0;

  for (guint seed = 0; seed < 5; seed++)
    {
      g_autoptr (TailorCohort) cohort =
          tailor_test_simulate ("model=2pl persons=120 items=40", seed);

      loss += get_validity ("method=tailor", cohort)
              - get_validity ("method=tailor arrival=one-by-one", cohort);
    }

  g_assert_cmpfloat (loss / 5, <, 0.02);
}

static void
test_standing_after_each_answer (void)
{
  g_autoptr (TailorAnswers) answers = tailor_test_answers ("1111 0000");
  g_autoptr (TailorCohort) cohort = tailor_cohort_new_real (answers);
  g_autoptr (TailorRunner) runner = new_runner ("method=fixed length=3 arrival=one-by-one", cohort);
  g_autoptr (TailorLog) log = NULL;

  run (runner, cohort);
  log = store_and_load (tailor_runner_get_log (runner));
  for (gsize r = 1; r <= 2; r++)
    {
      const TailorRound *round = tailor_log_get_round (log, r);
      const guint32 person = round->responses[0].person;

      g_assert_true (tailor_round_find (round, person) == &round->responses[2]);
      g_assert_cmpfloat (tailor_round_get_standing (round, 1).score, ==, person == 0 ? 3 : 0);
    }
}

static void
count_responses (const TailorOutcome *outcome, gsize index, gpointer counts)
{
  ((gsize *) counts)[index] = tailor_answers_count (outcome->seen);
}

static void
test_checkpoints (void)
{
  static const gsize lengths[] = { 2, 5, 9 };
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("persons=10 items=30", 2);
  g_autoptr (TailorRunner) runner = new_runner ("method=fixed length=6", cohort);
  gsize counts[3] = { 0 };

  tailor_runner_set_checkpoints (runner, lengths, 3, count_responses, counts);
  run (runner, cohort);
  g_assert_cmpmem (counts, sizeof counts, ((gsize[]){ 20, 50, 60 }), sizeof counts);
}

/* Twelve items of one to three points, each of them the sum of as many simulated ones. */
static TailorCohort *
simulate_points (const char *model, double *abilities)
{
  static const guint8 full_points[] = { 1, 2, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3 };
  g_autofree char *design = g_strdup_printf ("model=%s persons=120 items=24", model);
  g_autoptr (TailorCohort) parts = tailor_test_simulate (design, 3);
  g_autoptr (TailorAnswers) answers = tailor_answers_new (N_PERSONS, 12);

  tailor_answers_set_full_points (answers, full_points);
  tailor_answers_ensure_labels (answers);
  for (gsize i = 0; i < N_PERSONS; i++)
    for (gsize j = 0, part = 0; j < 12; j++)
      {
        guint points = 0;

        for (guint k = 0; k < full_points[j]; k++)
          points += tailor_answers_get (parts->answers, i, part++) == TAILOR_RIGHT;
        tailor_answers_set_points (answers, i, j, points);
      }
  memcpy (abilities, parts->abilities, N_PERSONS * sizeof (double));

  return tailor_cohort_new_real (answers);
}

static void
test_fixed_counts_points (void)
{
  double abilities[N_PERSONS];
  g_autoptr (TailorCohort) cohort = simulate_points ("2pl", abilities);
  g_autoptr (TailorRunner) runner = new_runner ("method=fixed length=12 cut=13", cohort);
  const TailorOutcome *outcome = run (runner, cohort);
  g_autoptr (TailorLog) log = store_and_load (tailor_runner_get_log (runner));
  g_autoptr (TailorAnswers) seen = tailor_log_rebuild_seen (log, 12);

  g_assert_cmpmem (seen->points, N_PERSONS * 12, cohort->answers->points, N_PERSONS * 12);
  for (gsize i = 0; i < N_PERSONS; i++)
    {
      const gsize total = tailor_answers_sum_points (cohort->answers, i);

      g_assert_cmpfloat (outcome->estimates.person_scores[i], ==, total);
      g_assert_cmpint (outcome->estimates.passes[i], ==, total >= 13);
    }
}

static void
test_split_steps (void)
{
  g_autoptr (TailorAnswers) answers = tailor_test_answers ("10 0. 01");
  g_autoptr (TailorAnswers) expected = tailor_test_answers ("1110 0... 0111");
  g_autoptr (TailorAnswers) by_step = NULL;

  tailor_answers_set_full_points (answers, (guint8[]){ 1, 3 });
  tailor_answers_set_points (answers, 0, 1, 2);
  by_step = tailor_answers_split_steps (answers);
  tailor_test_assert_same_answers (by_step, expected);
  g_assert_cmpstr (tailor_labels_get (by_step->item_labels, 0), ==, "I1");
  g_assert_cmpstr (tailor_labels_get (by_step->item_labels, 2), ==, "I2 ≥ 2");
}

/* The run's scores are those of the supermatrix over the steps that were asked. */
static void
test_tailor_takes_steps (gconstpointer method)
{
  double abilities[N_PERSONS];
  g_autoptr (TailorCohort) cohort = simulate_points ("guttman", abilities);
  g_autoptr (TailorRunner) runner = new_runner (method, cohort);
  const TailorOutcome *outcome = run (runner, cohort);
  const TailorLog *log = tailor_runner_get_log (runner);
  const gsize last = tailor_log_get_n_rounds (log);
  g_autoptr (TailorMatrixSource) source = tailor_matrix_source_new_for_run (cohort, log);
  g_autoptr (TailorSupermatrix) matrix = tailor_supermatrix_new (
      source, &(TailorMatrixOptions){ last, TAILOR_STAGE_G, TAILOR_SORT_TRUE }, NULL, NULL, NULL);
  g_autoptr (TailorAnswers) relations =
      tailor_log_rebuild_relations (log, last, outcome->seen, NULL);
  g_autoptr (GPtrArray) notes = tailor_notes_new ();

  g_assert_cmpuint (matrix->n[TAILOR_SIDE_ITEMS], ==, 24);
  for (gsize i = 0; i < N_PERSONS; i++)
    g_assert_cmpfloat (matrix->now->scores[TAILOR_SIDE_PERSONS][i], ==,
                       tailor_log_get_round (log, last)->scores.person_scores[i]);
  tailor_test_assert_same_answers (relations, outcome->estimates.relations);
  g_assert_cmpuint (outcome->totals[last].n_filled, ==, N_PERSONS * 12);
  g_assert_cmpuint (outcome->totals[last].n_responses, <, N_PERSONS * 8);
  g_assert_cmpfloat (tailor_spearman (abilities, outcome->estimates.person_scores, N_PERSONS), >,
                     0.97);
  tailor_outcome_add_notes (outcome, notes);
  g_assert_nonnull (tailor_notes_find (notes, "24 steps"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  for (const TailorMethodClass *const *klass = tailor_method_list (); *klass != NULL; klass++)
    {
      g_autofree char *path = g_strdup_printf ("/Tailor/Runner/%s/one-by-one", (*klass)->name);

      g_test_add_data_func (path, (*klass)->name, test_one_by_one);
    }
  g_test_add_func ("/Tailor/Runner/tailor/late-comers", test_tailor_measures_late_comers);
  g_test_add_func ("/Tailor/Runner/standings", test_standing_after_each_answer);
  g_test_add_func ("/Tailor/Runner/checkpoints", test_checkpoints);
  g_test_add_func ("/Tailor/Points/fixed", test_fixed_counts_points);
  g_test_add_func ("/Tailor/Points/split", test_split_steps);
  g_test_add_data_func ("/Tailor/Points/tailor", "method=tailor", test_tailor_takes_steps);
  g_test_add_data_func ("/Tailor/Points/tailor/one-by-one", "method=tailor arrival=one-by-one",
                        test_tailor_takes_steps);

  return g_test_run ();
}
