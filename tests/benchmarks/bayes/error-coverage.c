/* Whether the standard errors of `bayes` and `cat` are honest. Prints Markdown tables.
 *
 * Usage: error-coverage bayes|cat [SEED] */

#include <stdlib.h>

#include "irt/calibration/tailor-calibration.h"
#include "irt/tailor-bank-sample.h"
#include "tailor-testing.h"
#include "tailoring/tailor-runner.h"

#define N_ITEMS 100
#define LEAST_COVERAGE 0.92
#define MOST_COVERAGE 0.98

static const char *const models[] = { "rasch", "2pl", "3pl" };
static const char *const stops[] = { "length=15", "" };

typedef struct
{
  double n;
  double n_responses;
  double claimed; /* Sums of squares. */
  double real;
  double n_covered;
} Tally;

/* Tests @cohort, with @bank (nullable). */
static void
tally_run (Tally *self,
           const TailorSettings *settings,
           const TailorCohort *cohort,
           const TailorBank *bank,
           const TailorSeed *seed)
{
  const gsize n_persons = cohort->answers->n_persons;
  g_autoptr (TailorRunner) runner =
      tailor_runner_new (settings, n_persons, N_ITEMS, TAILOR_RECORD_OUTCOME, NULL, NULL);
  const TailorOutcome *outcome;

  tailor_runner_set_bank (runner, bank);
  outcome = tailor_runner_run (runner, cohort, seed, NULL);
  for (gsize i = 0; i < n_persons; i++)
    {
      const double claimed = outcome->estimates.person_errors[i];
      const double real = outcome->estimates.person_scores[i] - cohort->abilities[i];

      self->n++;
      self->n_responses += outcome->n_asked[i];
      self->claimed += claimed * claimed;
      self->real += real * real;
      self->n_covered += fabs (real) <= 1.96 * claimed;
    }
}

static TailorCohort *
simulate (const char *model, gsize n_persons, guint64 seed)
{
  g_autofree char *design =
      g_strdup_printf ("model=%s persons=%zu items=%d", model, n_persons, N_ITEMS);

  return tailor_test_simulate (design, seed);
}

/* Calibrates on @sample, and tests a hundred others on the same items. */
static void
tally_cat (Tally *self, const TailorSettings *settings, const TailorCohort *sample, guint64 seed)
{
  g_autoptr (TailorCalibration) calibration = tailor_calibrate (sample->answers, NULL, NULL, NULL);
  TailorSimulation simulation = sample->simulation;
  g_autoptr (TailorCohort) others = NULL;

  simulation.n_persons = 100;
  others = tailor_cohort_new_simulated (&simulation);
  tailor_bank_assign (others->bank, sample->bank);
  tailor_cohort_draw_persons (others, &(TailorSeed){ seed, 1 }, NULL);
  tailor_bank_set_sample (calibration->bank, sample->answers, NULL);
  tally_run (self, settings, others, calibration->bank, &(TailorSeed){ seed });
}

/* Prints a cell, and returns whether its coverage is right. */
static gboolean
study_cell (const TailorSettings *settings, const char *model, gsize n_persons, guint64 seed)
{
  const gboolean needs_bank = tailor_method_get_traits (settings) & TAILOR_METHOD_KNOWS_ITEMS;
  Tally tally = { 0 };
  double coverage;

  for (guint r = 0; r < CLAMP (3000 / n_persons, 10, 200); r++)
    {
      const TailorSeed own = { 100000 * seed + r };
      g_autoptr (TailorCohort) cohort = simulate (model, n_persons, own.seed);

      if (needs_bank)
        tally_cat (&tally, settings, cohort, own.seed);
      else
        tally_run (&tally, settings, cohort, NULL, &own);
    }

  coverage = tally.n_covered / tally.n;
  g_print (" %.3f (%.2f, %.2f; %.0f) |", coverage, sqrt (tally.claimed / tally.n),
           sqrt (tally.real / tally.n), tally.n_responses / tally.n);

  return coverage >= LEAST_COVERAGE && coverage <= MOST_COVERAGE;
}

int
main (int argc, char **argv)
{
  static const gsize sizes[] = { 10, 30, 100, 1000 };
  const guint64 seed = argc > 2 ? g_ascii_strtoull (argv[2], NULL, 10) : 2027;
  gboolean met = TRUE;

  tailor_init ();
  if (argc < 2 || !tailor_method_has_traits (argv[1], TAILOR_METHOD_STOPS_AT_PRECISION))
    {
      g_printerr ("Usage: error-coverage bayes|cat [SEED]\n");
      return 2;
    }

  g_print ("| model | stop | 10 persons | 30 | 100 | 1,000 |\n|---|---|---|---|---|---|\n");
  for (gsize m = 0; m < G_N_ELEMENTS (models); m++)
    for (gsize s = 0; s < G_N_ELEMENTS (stops); s++)
      {
        g_autofree char *method = g_strconcat ("method=", argv[1], " ", stops[s], NULL);
        g_autoptr (TailorSettings) settings = tailor_test_method (g_strchomp (method));

        g_print ("| %s | %s |", models[m], stops[s][0] != '\0' ? stops[s] : "usual");
        for (gsize k = 0; k < G_N_ELEMENTS (sizes); k++)
          met &= study_cell (settings, models[m], sizes[k], seed);
        g_print ("\n");
      }

  return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
