/* How well the default calibration gives relative efficiency in Lord's 1973 design: 90 items and
 * 1,805 persons, the 45 items nearest the mean difficulty against the 45 even-numbered ones.
 *
 * Usage: calibration-accuracy [SEED [REPLICATIONS]] */

#include <gsl/gsl_errno.h>
#include <stdlib.h>

#include "core/tailor-statistics.h"
#include "irt/calibration/tailor-calibration.h"
#include "irt/tailor-simulation.h"

#define N_PERSONS 1805
#define N_ITEMS 90
#define N_REFERENCE 100000

/* Lord's formula 7 for the first half of @items. */
static double
score_information (const TailorBank *bank, const guint32 *items, double theta)
{
  double rise = 0, variance = 0;

  for (gsize k = 0; k < N_ITEMS / 2; k++)
    {
      double slope;
      const double p = tailor_item_probability (&bank->items[items[k]], theta, &slope);

      rise += slope;
      variance += p * (1 - p);
    }

  return rise * rise / variance;
}

/* The root mean square error of ln RE from the 5th to the 95th percentile. */
static double
measure (const TailorBank *truth, const double *percentiles, const TailorCalibration *calibration)
{
  guint32 regular[N_ITEMS], peaked[N_ITEMS];
  double distances[N_ITEMS];
  double mean = 0, squares = 0;

  for (gsize j = 0; j < N_ITEMS; j++)
    mean += truth->items[j].b / N_ITEMS;
  for (gsize j = 0; j < N_ITEMS; j++)
    {
      regular[j] = 2 * j + 1;
      distances[j] = fabs (truth->items[j].b - mean);
    }
  tailor_order (distances, N_ITEMS, peaked);

  for (int p = 5; p <= 95; p++)
    {
      const double theta = tailor_calibration_get_quantile (calibration, 0, p / 100.0);
      const double error = log (score_information (calibration->bank, peaked, theta)
                                / score_information (calibration->bank, regular, theta))
                           - log (score_information (truth, peaked, percentiles[p])
                                  / score_information (truth, regular, percentiles[p]));

      squares += error * error;
    }

  return sqrt (squares / 91);
}

static void
find_percentiles (const TailorDistribution *distribution, double *percentiles)
{
  g_autofree double *values = g_new (double, N_REFERENCE);
  g_autofree guint32 *order = g_new (guint32, N_REFERENCE);
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ 0 }, TAILOR_PURPOSE_TEST, 0);
  for (gsize i = 0; i < N_REFERENCE; i++)
    values[i] = tailor_distribution_draw (distribution, &random);
  tailor_order (values, N_REFERENCE, order);
  for (int p = 0; p < 100; p++)
    percentiles[p] = values[order[p * (N_REFERENCE / 100)]];
}

/* Returns the mean error. */
static double
run_cell (TailorShape ability, TailorShape difficulty, guint64 seed, guint n_replications)
{
  TailorSimulation simulation = {
    .n_persons = N_PERSONS,
    .n_items = N_ITEMS,
    .ability = { ability, 0, 1 },
    .difficulty = { difficulty, 0, 1.2 },
    .slope = 1.53,
    .slope_spread = 0.3,
    .guessing = 0.18,
  };
  TailorMoments errors[2] = { 0 };
  guint n_right_model = 0, n_smooth = 0, n_iterations = 0;
  double percentiles[100], mean;

  find_percentiles (&simulation.ability, percentiles);
  for (guint r = 0; r < n_replications; r++)
    {
      const gboolean guessing = r % 2;
      g_autoptr (TailorCohort) cohort = NULL;
      g_autoptr (TailorCalibration) calibration = NULL;

      simulation.model = guessing ? TAILOR_MODEL_3PL : TAILOR_MODEL_2PL;
      cohort = tailor_cohort_simulate (&simulation,
                                       &(TailorSeed){ seed, 2 * ability + difficulty, r }, NULL);
      calibration = tailor_calibrate (cohort->answers, NULL, NULL, NULL);
      tailor_moments_add (&errors[guessing], measure (cohort->bank, percentiles, calibration));
      n_right_model += guessing == (calibration->model == TAILOR_FIT_3PL);
      n_smooth += calibration->form == TAILOR_POPULATION_SMOOTH;
      n_iterations += calibration->n_iterations;
    }

  mean = (errors[0].mean + errors[1].mean) / 2;
  g_print ("%6.3f %9.3f %9.3f %12u %7u %11u\n", mean, errors[0].mean, errors[1].mean, n_right_model,
           n_smooth, n_iterations / n_replications);

  return mean;
}

int
main (int argc, char **argv)
{
  static const char *const names[] = { "normal", "uniform", "skewed", "skewed-left", "two-humped" };
  const guint64 seed = argc > 1 ? g_ascii_strtoull (argv[1], NULL, 10) : 1973;
  const guint n_replications = argc > 2 ? MAX (g_ascii_strtoull (argv[2], NULL, 10), 2) : 50;
  gboolean met = TRUE;

  gsl_set_error_handler_off ();

  g_print (
      "abilities    difficulties  error     c = 0   c = .18  right model  smooth  iterations\n");
  for (TailorShape ability = TAILOR_SHAPE_NORMAL; ability <= TAILOR_SHAPE_TWO_HUMPED; ability++)
    for (TailorShape difficulty = TAILOR_SHAPE_NORMAL;
         difficulty <= TAILOR_SHAPE_UNIFORM && ability != TAILOR_SHAPE_UNIFORM; difficulty++)
      {
        g_print ("%-12s %-12s ", names[ability], names[difficulty]);
        met &= run_cell (ability, difficulty, seed, n_replications)
               <= (ability == TAILOR_SHAPE_NORMAL ? 0.06 : 0.07);
      }

  return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
