#include "core/tailor-statistics.h"
#include "simulation/tailor-measures.h"
#include "tailor-plain-algebra.h"
#include "tailor-testing.h"

/* The least distance from @person to an open item, or G_MAXINT. */
static int
least_distance (const TailorPlainPass *plain, const TailorAnswers *answers, gsize person)
{
  int least = G_MAXINT;

  for (gsize j = 0; j < answers->n_items; j++)
    if (tailor_answers_get (plain->relations, person, j) == TAILOR_MISSING
        && tailor_answers_get (answers, person, j) != TAILOR_MISSING)
      least = MIN (least, ABS (plain->person_scores[person] - plain->item_scores[j]));

  return least;
}

/* Exactly those with an open pair are asked next, and each one of their nearest open items. */
static void
check_next_round (const TailorLog *log, gsize round, const TailorAnswers *answers, gsize length)
{
  g_autoptr (TailorAnswers) seen = tailor_log_rebuild_seen (log, round);
  g_autoptr (TailorAnswers) relations = tailor_log_rebuild_relations (log, round, seen, NULL);
  g_autoptr (TailorPlainPass) plain =
      tailor_plain_pass_new (seen, tailor_rule_from_settings (tailor_log_get_settings (log)));

  tailor_test_assert_same_answers (relations, plain->relations);
  for (gsize i = 0; i < answers->n_persons; i++)
    {
      const TailorResponse *next =
          round < tailor_log_get_n_rounds (log)
              ? tailor_round_find (tailor_log_get_round (log, round + 1), i)
              : NULL;
      const gboolean has_room =
          tailor_answers_count_right (seen, i) + tailor_answers_count_wrong (seen, i) < length;

      g_assert_cmpfloat (tailor_log_get_round (log, round)->scores.person_scores[i], ==,
                         plain->person_scores[i]);
      g_assert_cmpint (next != NULL, ==, has_room && least_distance (plain, answers, i) < G_MAXINT);
      if (next == NULL)
        continue;
      g_assert_cmpint (tailor_answers_get (plain->relations, i, next->item), ==, TAILOR_MISSING);
      g_assert_cmpint (ABS (plain->person_scores[i] - plain->item_scores[next->item]), ==,
                       least_distance (plain, answers, i));
    }
}

static void
test_follows_the_rule (void)
{
  static const char *const cases[][2] = {
    { "model=3pl persons=37 items=70", "length=70" },
    { "model=2pl persons=210 items=20 missing-share=0.2", "length=9 criterion=1.5" },
    { "model=rasch persons=20 items=33", "length=33 route=supermatrix" },
  };

  for (gsize c = 0; c < G_N_ELEMENTS (cases); c++)
    {
      g_autoptr (TailorCohort) cohort = tailor_test_simulate (cases[c][0], c);
      g_autoptr (TailorSettings) settings = tailor_test_method (cases[c][1]);
      g_autoptr (TailorRunner) runner =
          tailor_runner_new (settings, cohort->answers->n_persons, cohort->answers->n_items,
                             TAILOR_RECORD_LOG, NULL, NULL);
      const TailorOutcome *outcome = tailor_runner_run (runner, cohort, &(TailorSeed){ c }, NULL);
      g_autoptr (TailorPlainPass) final = tailor_plain_pass_new (
          outcome->estimates.relations, tailor_rule_from_settings (settings));

      for (gsize round = 0; round <= outcome->n_rounds; round++)
        check_next_round (tailor_runner_get_log (runner), round, cohort->answers,
                          tailor_settings_get_integer (settings, "length"));
      for (gsize i = 0; i < cohort->answers->n_persons; i++)
        g_assert_cmpfloat (outcome->estimates.person_scores[i], ==, final->person_scores[i]);
      for (gsize j = 0; j < cohort->answers->n_items; j++)
        g_assert_cmpfloat (outcome->estimates.item_scores[j], ==, final->item_scores[j]);
    }
}

static void
test_first_round_is_even (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("persons=7000 items=70", 1);
  g_autoptr (TailorSettings) settings = tailor_test_method ("length=1");
  g_autoptr (TailorRunner) runner =
      tailor_runner_new (settings, 7000, 70, TAILOR_RECORD_OUTCOME, NULL, NULL);
  double exposure[70];

  tailor_outcome_get_exposure (tailor_runner_run (runner, cohort, &(TailorSeed){ 1 }, NULL),
                               exposure);
  for (gsize j = 0; j < 70; j++)
    g_assert_cmpfloat_with_epsilon (7000 * exposure[j], 100, 40);
}

/* The paper's 3 × 3 experiment. Its errorless answers never give a wrong implication. */
static void
test_experiment (void)
{
  TailorMoments tau = { 0 }, share = { 0 }, entropy = { 0 };

  for (guint cell = 0; cell < 9; cell++)
    {
      const TailorSimulation simulation = {
        TAILOR_MODEL_GUTTMAN, 10 << cell / 3, 10 << cell % 3, { .sd = 1 }, { .sd = 1 }
      };
      g_autoptr (TailorCohort) cohort = tailor_cohort_new_simulated (&simulation);
      g_autoptr (TailorSettings) settings = tailor_test_method ("");
      g_autoptr (TailorRunner) runner = tailor_runner_new (
          settings, simulation.n_persons, simulation.n_items, TAILOR_RECORD_OUTCOME, NULL, NULL);

      for (guint replication = 0; replication < 200; replication++)
        {
          const TailorSeed seed = { 1979, cell, replication };
          const TailorOutcome *outcome;
          TailorMeasures measures;

          tailor_cohort_draw_items (cohort, &seed);
          tailor_cohort_draw_persons (cohort, &seed, NULL);
          outcome = tailor_runner_run (runner, cohort, &seed, NULL);
          tailor_test_assert_same_answers (outcome->estimates.relations, cohort->answers);
          tailor_measure (outcome, cohort, 0, &measures);
          tailor_moments_add (&tau, measures.tau_b);
          tailor_moments_add (&share, measures.share_asked);
          tailor_moments_add (&entropy, cell == 8 ? measures.entropy_bound : NAN);
        }
    }

  g_assert_cmpfloat_with_epsilon (tau.mean, 0.965, 0.002);
  g_assert_cmpfloat_with_epsilon (share.mean, 0.489, 0.005);
  g_assert_cmpfloat_with_epsilon (entropy.mean, 0.21, 0.005);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/Tailor/Published/follows-the-rule", test_follows_the_rule);
  g_test_add_func ("/Tailor/Published/first-round-is-even", test_first_round_is_even);
  g_test_add_func ("/Tailor/Published/experiment", test_experiment);

  return g_test_run ();
}
