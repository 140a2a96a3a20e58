/* `cat` under a blueprint, beside exact shadow tests (van der Linden & Reese 1998) solved by GLPK:
 * the information that each gives at the true abilities, and the time that each takes.
 *
 * The exact method solves, before each item, for the whole test that meets the blueprint, holds the
 * items given so far and has the most information at the posterior mean. It gives that test's most
 * informative free item. One problem is kept for all of them, so that GLPK starts from its last
 * basis.
 *
 * Usage: shadow-tests [PERSONS [SEED]] */

#include <glpk.h>
#include <stdlib.h>
#include <time.h>

#include "io/import/tailor-test-plan-file.h"
#include "tailor-testing.h"
#include "tailoring/tailor-runner.h"

#define LENGTH 40
#define N_POINTS 61
/* `cat` is timed on this many persons, of whom the first are those of the exact method. */
#define N_TIMED 2000
#define LEAST_INFORMATION 0.99
#define LEAST_SPEED 500

static glp_prob *
state_problem (const TailorRules *rules)
{
  glp_prob *problem = glp_create_prob ();
  g_autofree int *columns = g_new (int, rules->n_items + 1);
  g_autofree double *weights = g_new (double, rules->n_items + 1);

  glp_set_obj_dir (problem, GLP_MAX);
  glp_add_cols (problem, rules->n_items);
  for (gsize r = 0; r < rules->list->len; r++)
    {
      const TailorRule *rule = tailor_rules_get (rules, r);
      const int row = glp_add_rows (problem, 1);
      const double least = MAX (rule->least, 0), most = MIN (rule->most, 1e9);

      for (gsize t = 0; t < rule->terms->len; t++)
        {
          columns[t + 1] = g_array_index (rule->terms, TailorTerm, t).index + 1;
          weights[t + 1] = g_array_index (rule->terms, TailorTerm, t).weight;
        }
      glp_set_mat_row (problem, row, rule->terms->len, columns, weights);
      glp_set_row_bnds (problem, row, least == most ? GLP_FX : GLP_DB, least, most);
    }

  return problem;
}

static gsize
choose_exactly (glp_prob *problem, const TailorBank *bank, double theta)
{
  gsize best = 0;
  double most = -1;
  glp_smcp simplex;
  glp_iocp branching;

  glp_init_smcp (&simplex);
  glp_init_iocp (&branching);
  for (gsize j = 0; j < bank->n_items; j++)
    glp_set_obj_coef (problem, j + 1, tailor_item_information (&bank->items[j], theta));
  glp_simplex (problem, &simplex);
  glp_intopt (problem, &branching);
  g_assert (glp_mip_status (problem) == GLP_OPT);

  for (gsize j = 0; j < bank->n_items; j++)
    if (glp_mip_col_val (problem, j + 1) > 0.5 && glp_get_col_type (problem, j + 1) != GLP_FX
        && glp_get_obj_coef (problem, j + 1) > most)
      {
        most = glp_get_obj_coef (problem, j + 1);
        best = j;
      }

  return best;
}

/* Returns the information of the test that @person gets. */
static double
test_exactly (glp_prob *problem, const TailorCohort *cohort, gsize person)
{
  const TailorBank *bank = cohort->bank;
  double grid[N_POINTS], weights[N_POINTS], theta = 0, information = 0;

  for (gsize j = 0; j < bank->n_items; j++)
    glp_set_col_kind (problem, j + 1, GLP_BV);
  for (gsize q = 0; q < N_POINTS; q++)
    {
      grid[q] = 10.0 * q / (N_POINTS - 1) - 5;
      weights[q] = exp (-grid[q] * grid[q] / 2);
    }

  for (gsize k = 0; k < LENGTH; k++)
    {
      const gsize item = choose_exactly (problem, bank, theta);
      const gboolean is_right = tailor_answers_get (cohort->answers, person, item) == TAILOR_RIGHT;
      double total = 0, sum = 0;

      glp_set_col_bnds (problem, item + 1, GLP_FX, 1, 1);
      information += tailor_item_information (&bank->items[item], cohort->abilities[person]);
      for (gsize q = 0; q < N_POINTS; q++)
        {
          const double chance = tailor_item_probability (&bank->items[item], grid[q], NULL);

          weights[q] *= is_right ? chance : 1 - chance;
          total += weights[q];
          sum += weights[q] * grid[q];
        }
      theta = sum / total;
    }

  return information;
}

static double
sum_information (const TailorCohort *cohort, const TailorAnswers *seen, gsize person)
{
  double information = 0;

  for (gsize j = 0; j < seen->n_items; j++)
    if (tailor_answers_get (seen, person, j) != TAILOR_MISSING)
      information += tailor_item_information (&cohort->bank->items[j], cohort->abilities[person]);

  return information;
}

static TailorCohort *
simulate (const TailorBank *bank, const TailorSeed *seed)
{
  g_autofree char *design =
      g_strdup_printf ("model=4pl persons=%d items=%zu", N_TIMED, bank->n_items);
  TailorCohort *cohort = tailor_test_simulate (design, seed->seed);

  tailor_bank_assign (cohort->bank, bank);
  tailor_cohort_draw_persons (cohort, seed, NULL);

  return cohort;
}

static gboolean
compare (const TailorCohort *cohort, const TailorOutcome *outcome, gsize n_persons)
{
  const clock_t started = clock ();
  glp_prob *problem = state_problem (outcome->blueprint);
  double exact = 0, own = 0, squares = 0, seconds, speed, error;

  glp_term_out (GLP_OFF);
  for (gsize i = 0; i < n_persons; i++)
    {
      const double of_exact = test_exactly (problem, cohort, i);
      const double of_own = sum_information (cohort, outcome->seen, i);

      exact += of_exact / n_persons;
      own += of_own / n_persons;
      squares += (of_own - of_exact) * (of_own - of_exact) / n_persons;
    }
  glp_delete_prob (problem);
  seconds = (double) (clock () - started) / CLOCKS_PER_SEC / n_persons;
  speed = seconds / (outcome->cpu_seconds / N_TIMED);
  error = sqrt ((squares - (own - exact) * (own - exact)) / n_persons) / exact;

  g_print ("| Method | Information | Milliseconds for a person |\n|---|---|---|\n"
           "| Exact shadow tests | %.3f | %.1f |\n| `cat` | %.3f | %.3f |\n\n"
           "`cat` has %.2f%% ± %.2f of the information, at %.0f times the speed. %zu of its tests "
           "break the blueprint.\n",
           exact, 1000 * seconds, own, 1000 * outcome->cpu_seconds / N_TIMED, 100 * own / exact,
           100 * error, speed, outcome->n_unmet);

  return own >= LEAST_INFORMATION * exact && speed >= LEAST_SPEED && outcome->n_unmet == 0;
}

int
main (int argc, char **argv)
{
  const gsize n_persons = argc > 1 ? CLAMP (strtoul (argv[1], NULL, 10), 1, N_TIMED) : 200;
  const TailorSeed seed = { argc > 2 ? strtoul (argv[2], NULL, 10) : 1 };
  g_autoptr (TailorDataset) bank = NULL;
  g_autoptr (TailorSettings) settings = NULL;
  g_autoptr (TailorCohort) cohort = NULL;
  g_autoptr (TailorTestPlan) plan = NULL;
  g_autoptr (TailorRunner) runner = NULL;
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  g_autofree char *blueprint = NULL;
  g_autofree char *enemies = NULL;

  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  bank = tailor_test_load_shared ("data/peers/assembly/bank500.csv", TAILOR_DATASET_BANK);
  if (bank == NULL)
    return 77;

  blueprint = tailor_test_shared_path ("data/peers/assembly/constraints.csv");
  enemies = tailor_test_shared_path ("data/peers/assembly/enemies500.csv");
  settings = tailor_test_method ("method=cat length=" G_STRINGIFY (LENGTH));
  tailor_settings_put (settings, "blueprint", blueprint);
  tailor_settings_put (settings, "enemies", enemies);
  plan = tailor_test_plan_load (
      settings, &(TailorPlanSource){ bank->bank->n_items, .bank = bank->bank }, notes, NULL, NULL);
  cohort = simulate (bank->bank, &seed);
  runner = tailor_runner_new (settings, N_TIMED, plan->n_items, TAILOR_RECORD_OUTCOME, NULL, NULL);
  tailor_runner_set_bank (runner, bank->bank);
  tailor_runner_set_plan (runner, plan, NULL);

  return compare (cohort, tailor_runner_run (runner, cohort, &seed, NULL), n_persons) ? 0 : 1;
}
