/* How well calibration finds the abilities of simulated tests, and what it costs.
 *
 *   abilities-accuracy [REPLICATIONS [DESIGN…]]
 *
 * A design is settings of a simulation, such as "model=2pl persons=500 items=40 areas=2". */

#include <stdlib.h>
#include <time.h>

#include "core/tailor-statistics.h"
#include "irt/abilities/tailor-abilities.h"
#include "irt/tailor-simulation.h"

static const char *const usual_designs[] = {
  "model=2pl persons=50 items=40",
  "model=2pl persons=1000 items=100",
  "model=3pl persons=2000 items=60",
  "model=3pl persons=2000 items=40 ability=skewed",
  "model=2pl persons=1000 items=100 missing-share=0.8",
  "model=2pl persons=100 items=60 areas=2",
  "model=2pl persons=1000 items=100 areas=2",
  "model=3pl persons=1000 items=100 areas=3",
  "model=2pl persons=1000 items=100 areas=3 missing-share=0.7",
  "model=2pl persons=1000 items=100 areas=5",
  "model=2pl persons=100 items=60 areas=4 area-correlation=0.8",
  "model=2pl persons=100 items=60 areas=4 area-correlation=0.8 tell-areas=true",
  "model=2pl persons=1000 items=60 passage-length=5",
  "model=3pl persons=1000 items=60 areas=2 passage-length=5",
  "model=grm persons=1000 items=30",
  "model=grm persons=1000 items=30 areas=3",
  "model=gpcm persons=1000 items=30 areas=2 partial-share=0.5",
  NULL,
};

typedef enum
{
  SEVERAL,
  N_ABILITIES,
  PAIR_ERROR,
  VALIDITY_OF_ONE,
  VALIDITY,
  COVERAGE_OF_ONE,
  COVERAGE,
  ITERATIONS,
  MS_OF_ONE,
  MS,
  N_FIGURES,
} Figure;

static double
multiply_slopes (const TailorBank *bank, gsize j, gsize k)
{
  double sum = 0;

  for (gsize ability = 0; ability <= bank->items[j].n_further; ability++)
    sum += tailor_item_get_slope (&bank->items[j], ability)
           * tailor_item_get_slope (&bank->items[k], ability);

  return sum;
}

/* The error in the covariances of pairs of logits, as a share of them. No rotation changes it. */
static double
measure_pair_error (const TailorBank *found, const TailorBank *truth)
{
  double errors = 0, squares = 0;

  for (gsize j = 0; j < truth->n_items; j++)
    for (gsize k = 0; k < j; k++)
      {
        errors += pow (multiply_slopes (found, j, k) - multiply_slopes (truth, j, k), 2);
        squares += pow (multiply_slopes (truth, j, k), 2);
      }

  return sqrt (errors / squares);
}

static void
judge_scores (const TailorBank *bank,
              const TailorCohort *cohort,
              double *validity,
              double *coverage)
{
  const gsize n = cohort->answers->n_persons;
  g_autofree double *scores = g_new (double, n), *errors = g_new (double, n);

  tailor_abilities_score (bank, cohort->answers, NULL, scores, errors, NULL);
  *validity += tailor_spearman (scores, cohort->abilities, n);
  for (gsize i = 0; i < n; i++)
    *coverage += (fabs (scores[i] - cohort->abilities[i]) < 1.96 * errors[i]) / (double) n;
}

static void
replicate (const TailorSimulation *simulation, guint64 seed, double *sums)
{
  g_autoptr (TailorCohort) cohort =
      tailor_cohort_simulate (simulation, &(TailorSeed){ seed }, NULL);
  const clock_t started = clock ();
  g_autoptr (TailorCalibration) one = tailor_calibrate (
      cohort->answers,
      &(TailorCalibrationOptions){ .form = TAILOR_POPULATION_NORMAL, .rough = TRUE }, NULL, NULL);
  const clock_t between = clock ();
  g_autoptr (TailorAbilities) several = tailor_abilities_learn (
      cohort->answers, one,
      &(TailorAbilitiesOptions){ .areas = cohort->answers->item_attributes, .rough = TRUE }, NULL,
      NULL);

  sums[MS] += 1e3 * (double) (clock () - between) / CLOCKS_PER_SEC;
  sums[MS_OF_ONE] += 1e3 * (double) (between - started) / CLOCKS_PER_SEC;
  sums[SEVERAL] += several->n_abilities > 1;
  sums[N_ABILITIES] += several->n_abilities;
  sums[ITERATIONS] += several->n_iterations;
  sums[PAIR_ERROR] += measure_pair_error (several->bank, cohort->bank);
  judge_scores (one->bank, cohort, &sums[VALIDITY_OF_ONE], &sums[COVERAGE_OF_ONE]);
  judge_scores (several->bank, cohort, &sums[VALIDITY], &sums[COVERAGE]);
}

static void
run_design (const char *design, guint n_replications)
{
  g_autoptr (TailorSettings) settings = tailor_settings_new ();
  g_auto (GStrv) words = g_strsplit_set (design, " =", -1);
  double sums[N_FIGURES] = { 0 };
  TailorSimulation simulation;

  tailor_settings_add_group (settings, &tailor_simulation_settings);
  for (gsize k = 0; words[k] != NULL && words[k + 1] != NULL; k += 2)
    tailor_settings_put (settings, words[k], words[k + 1]);
  if (!tailor_simulation_init (&simulation, settings, NULL))
    g_error ("“%s” is no design", design);

  for (guint r = 0; r < n_replications; r++)
    replicate (&simulation, 100 + r, sums);
  for (Figure figure = 0; figure < N_FIGURES; figure++)
    g_print (figure < ITERATIONS ? "%9.3f" : "%9.1f", sums[figure] / n_replications);
  g_print ("  %s\n", design);
}

int
main (int argc, char **argv)
{
  const guint n_replications = argc > 1 ? g_ascii_strtoull (argv[1], NULL, 10) : 40;

  g_print (
      "Columns that end in 1 are of the calibration with one ability, from which this one starts.\n"
      "  several   number    pairs  valid 1    valid  cover 1    cover    steps     ms 1       "
      "ms\n");
  for (const char *const *design = argc > 2 ? (const char *const *) argv + 2 : usual_designs;
       *design != NULL; design++)
    run_design (*design, n_replications);

  return EXIT_SUCCESS;
}
