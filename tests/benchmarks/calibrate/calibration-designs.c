/* The default calibration on designs that break its simplest assumptions, with the truth known.
 *
 * Usage: calibration-designs [STUDY [SEED [REPLICATIONS]]]
 * The studies are booklets, formats, intervals and reliability. */

#include <gsl/gsl_errno.h>
#include <stdlib.h>

#include "../../calibration/tailor-trial.h"
#include "irt/calibration/tailor-reliability.h"

#define CHAIN TAILOR_PLAN_CHAIN

typedef struct
{
  guint64 seed;
  guint n_replications;
} Sampling;

/* Sums over the replications. */
typedef struct
{
  TailorTrialErrors errors;
  double n_split;
  double n_guessing;
  double n_formats;
  double n_slips;
  double n_iterations;
} Tally;

static Tally
run_trial (const TailorTrial *trial,
           TailorCalibrationOptions options,
           double least_guess,
           const Sampling *sampling)
{
  Tally tally = { 0 };

  options.details = TRUE;
  options.slips = options.model == TAILOR_FIT_AUTO;
  for (guint r = 0; r < sampling->n_replications; r++)
    {
      g_autoptr (TailorCohort) truth = tailor_trial_draw (trial, sampling->seed + r);
      g_autoptr (TailorCalibration) calibration =
          tailor_calibrate (truth->answers, &options, NULL, NULL);

      tailor_trial_add_errors (trial, truth, calibration, least_guess, &tally.errors);
      tally.n_split += calibration->n_booklet_populations > 0;
      tally.n_guessing += calibration->model == TAILOR_FIT_3PL;
      tally.n_formats += calibration->formats != NULL;
      tally.n_slips += calibration->bank->items[0].d < 1;
      tally.n_iterations += calibration->n_iterations;
    }

  return tally;
}

static double
get_b_error (const Tally *tally)
{
  return sqrt (tally->errors.b_squares / tally->errors.n_items);
}

static void
print_heading (const char *last)
{
  g_print ("%-34s  b error  a covered  b covered  split   3PL  formats  slips  iterations  %s\n",
           "design", last);
}

static void
print_tally (const TailorTrial *trial, const Tally *tally, const Sampling *sampling)
{
  const double n = sampling->n_replications;

  g_print ("%-34s %8.3f %10.3f %10.3f %6.2f %5.2f %8.2f %6.2f %11.0f", trial->name,
           get_b_error (tally), tally->errors.a_covered / tally->errors.n_items,
           tally->errors.b_covered / tally->errors.n_items, tally->n_split / n,
           tally->n_guessing / n, tally->n_formats / n, tally->n_slips / n,
           tally->n_iterations / n);
}

/* The first design has a target. None may be worse than with one population. */
static gboolean
study_booklets (const Sampling *sampling)
{
  static const TailorTrial trials[] = {
    { "3 grades, 1 apart", 1500, 70, 1.3, "0", CHAIN, 3, 10, 1 },
    { "3 grades, Rasch items", 1500, 50, 1, "0", CHAIN, 3, 5, 1, .equal_slopes = TRUE },
    { "3 grades, guessing", 3000, 70, 1.5, "5", CHAIN, 3, 10, 1 },
    { "3 classes of 40", 120, 70, 1.3, "0", CHAIN, 3, 10, 1 },
    { "2 grades, 0.4 apart", 2000, 46, 1.3, "0", CHAIN, 2, 6, 0.4 },
    { "2 skewed grades, 2 apart", 2000, 50, 1.3, "0", CHAIN, 2, 10, 2,
      .shape = TAILOR_SHAPE_SKEWED },
    { "8 grades, 0.6 apart", 3200, 128, 1.3, "0", CHAIN, 8, 8, 0.6 },
    { "7 rotated, unequal", 1400, 56, 1.3, "0", TAILOR_PLAN_ROTATED, 7, 0, 0.3 },
    { "3 chained at random", 900, 50, 1.3, "0", CHAIN, 3, 5, 0 },
    { "13 rotated at random", 2600, 78, 1.5, "5", TAILOR_PLAN_ROTATED, 13 },
    { "two stages, 3 modules", 1500, 48, 1.3, "0", TAILOR_PLAN_TWO_STAGE, 3, 12 },
    { "two stages, 150 persons", 150, 30, 1.3, "0", TAILOR_PLAN_TWO_STAGE, 2, 6 },
    { "two stages, weighted score", 1500, 50, 1.5, "5", TAILOR_PLAN_WEIGHTED, 2, 20 },
    { "three stages", 2000, 49, 1.3, "0", TAILOR_PLAN_MULTISTAGE, 0, 7 },
    { "adaptive, 25 of 100 items", 1000, 100, 1.5, "0", TAILOR_PLAN_ADAPTIVE, 0, 25 },
    { "adaptive, 8 of 40 items", 3000, 40, 1.5, "0", TAILOR_PLAN_ADAPTIVE, 0, 8 },
    { "discontinued", 1000, 48, 1.5, "0", TAILOR_PLAN_DISCONTINUED, 0, 6 },
    { "scattered", 2000, 100, 1.3, "0", TAILOR_PLAN_SCATTERED, 0, 15 },
  };
  gboolean met = TRUE;

  print_heading ("b error with one population");
  for (gsize t = 0; t < G_N_ELEMENTS (trials); t++)
    {
      TailorCalibrationOptions options = { trials[t].equal_slopes ? TAILOR_FIT_RASCH
                                                                  : TAILOR_FIT_AUTO };
      const Tally own = run_trial (&trials[t], options, 0, sampling);
      Tally pooled;

      options.equivalent_booklets = TRUE;
      pooled = run_trial (&trials[t], options, 0, sampling);
      print_tally (&trials[t], &own, sampling);
      g_print (" %8.3f\n", get_b_error (&pooled));
      met &= get_b_error (&own) < (t == 0 ? 0.18 : 1.05 * get_b_error (&pooled));
    }

  return met;
}

/* Only the items with the most guessing are judged. The first three designs have a target. */
static gboolean
study_formats (const Sampling *sampling)
{
  static const struct
  {
    TailorTrial trial;
    double least_guess;
  } cases[] = {
    { { "10 true/false, 30 open", 1000, 40, 1.5, "2000" }, 0.5 },
    { { "10 true/false, 30 of five choices", 1000, 40, 1.5, "5552" }, 0.5 },
    { { "true/false, four choices, open", 1000, 45, 1.5, "240" }, 0.5 },
    { { "every fourth true/false", 1000, 40, 1.5, "2000", .interleaved = TRUE }, 0.5 },
    { { "5 true/false, 45 open", 1000, 50, 1.5, "0000200000" }, 0.5 },
    { { "10 true/false, 30 open, 300", 300, 40, 1.5, "2000" }, 0.5 },
    { { "10 true/false, 30 open, flat", 1000, 40, 1, "2000" }, 0.5 },
    { { "10 true/false, 30 open, skewed", 1000, 40, 1.5, "2000", .shape = TAILOR_SHAPE_SKEWED },
      0.5 },
    { { "30 true/false, 10 open", 1000, 40, 1.5, "2220" }, 0.5 },
    { { "all true/false", 1000, 40, 1.5, "2" }, 0.5 },
    { { "10 of four choices, 30 open", 1000, 40, 1.5, "0400" }, 0.25 },
    { { "10 of three choices, 30 open", 1000, 40, 1.5, "0003" }, 0.3 },
    { { "all of four choices", 1000, 40, 1.5, "4" }, 0 },
    { { "all open", 1000, 40, 1.5, "0" }, 0 },
    { { "all open, 100", 100, 40, 1.5, "0" }, 0 },
    { { "all open, skewed", 500, 30, 1.5, "0", .shape = TAILOR_SHAPE_SKEWED }, 0 },
    { { "all open, skewed left", 500, 30, 1.5, "0", .shape = TAILOR_SHAPE_SKEWED_LEFT }, 0 },
    { { "all open, a tenth slips", 1000, 40, 1.5, "0", .slips = 0.1 }, 0 },
    { { "four choices, a twentieth slips", 2000, 40, 1.5, "4", .slips = 0.05 }, 0 },
  };
  gboolean met = TRUE;

  print_heading ("mean absolute error of b");
  for (gsize c = 0; c < G_N_ELEMENTS (cases); c++)
    {
      const Tally tally = run_trial (&cases[c].trial, (TailorCalibrationOptions){ 0 },
                                     cases[c].least_guess, sampling);

      print_tally (&cases[c].trial, &tally, sampling);
      g_print (" %8.3f\n", tally.errors.b_distance / tally.errors.n_items);
      met &= c >= 3 || get_b_error (&tally) < 0.4;
    }

  return met;
}

static gboolean
study_intervals (const Sampling *sampling)
{
  static const TailorTrial trials[] = {
    { "300 x 40, c from .05 to .35", 300, 40, 1.5, "v" },
    { "300 x 40, c from 0 to .4", 300, 40, 1.5, "w" },
    { "300 x 30, flat, c varies", 300, 30, 1, "v" },
    { "300 x 20, c varies", 300, 20, 1.3, "v" },
    { "300 x 80, c varies", 300, 80, 1.7, "w" },
    { "100 x 40, c varies", 100, 40, 1.5, "v" },
    { "2000 x 40, c varies", 2000, 40, 1.5, "v" },
    { "300 x 40, c = .2", 300, 40, 1.5, "5" },
    { "300 x 40, no guessing", 300, 40, 1.5, "0" },
    { "2000 x 40, no guessing", 2000, 40, 1.5, "0" },
    { "30 x 40, no guessing", 30, 40, 1.5, "0" },
    { "300 x 600, no guessing", 300, 600, 1.5, "0" },
  };
  gboolean met = TRUE;

  print_heading ("with the 3PL chosen: b error, a and b covered");
  for (gsize t = 0; t < G_N_ELEMENTS (trials); t++)
    {
      const Tally tally = run_trial (&trials[t], (TailorCalibrationOptions){ 0 }, 0, sampling);
      const Tally chosen =
          run_trial (&trials[t], (TailorCalibrationOptions){ TAILOR_FIT_3PL }, 0, sampling);

      print_tally (&trials[t], &tally, sampling);
      g_print (" %8.3f %6.3f %6.3f\n", get_b_error (&chosen),
               chosen.errors.a_covered / chosen.errors.n_items,
               chosen.errors.b_covered / chosen.errors.n_items);
      met &= fmin (tally.errors.a_covered, tally.errors.b_covered) >= 0.9 * tally.errors.n_items;
    }

  return met;
}

static gboolean
study_reliability (const Sampling *sampling)
{
  static const TailorTrial trials[] = {
    { "noise, 30 x 40", 30, 40, 0, "0" },
    { "noise, 15 x 100", 15, 100, 0, "0" },
    { "noise, 100 x 10", 100, 10, 0, "0" },
    { "noise, 500 x 40", 500, 40, 0, "0" },
    { "weak, 30 x 40", 30, 40, 0.4, "0" },
    { "weak, 200 x 20", 200, 20, 0.4, "0" },
    { "modest, 30 x 20", 30, 20, 0.8, "0" },
    { "sound, 30 x 40", 30, 40, 1.2, "0" },
    { "sound, 30 x 12", 30, 12, 1.2, "0" },
    { "sound, 12 x 40", 12, 40, 1.2, "0" },
    { "sound, guessing, 60 x 30", 60, 30, 1.5, "4" },
    { "sound, 300 x 20", 300, 20, 1.2, "0" },
    { "4 of 300 items each", 3000, 300, 1.5, "0", TAILOR_PLAN_SCATTERED, 0, 4 },
    { "3 classes of 30", 90, 50, 1.2, "0", CHAIN, 3, 5, 1 },
    { "two stages, 150 persons", 150, 30, 1.3, "0", TAILOR_PLAN_TWO_STAGE, 2, 6 },
  };
  const TailorCalibrationOptions options = { .details = TRUE };
  const double n = sampling->n_replications;
  gboolean met = TRUE;

  g_print ("%-34s     true  reported  in the sample  share above .15\n", "design");
  for (gsize t = 0; t < G_N_ELEMENTS (trials); t++)
    {
      double truly = 0, reported = 0, apparent = 0, n_above = 0;

      for (guint r = 0; r < n; r++)
        {
          g_autoptr (TailorCohort) truth = tailor_trial_draw (&trials[t], sampling->seed + r);
          g_autoptr (TailorCalibration) calibration =
              tailor_calibrate (truth->answers, &options, NULL, NULL);
          const TailorReliability reliability = tailor_reliability_find (
              calibration, truth->answers, &options, &(TailorSeed){ r }, NULL);

          truly += tailor_trial_get_true_reliability (truth, calibration) / n;
          reported += reliability.validated / n;
          apparent += reliability.apparent / n;
          n_above += reliability.validated > 0.15;
        }
      g_print ("%-34s %8.3f %9.3f %14.3f %16.2f\n", trials[t].name, truly, reported, apparent,
               n_above / n);
      met &= trials[t].slope == 0 ? reported < 0.15
                                  : trials[t].slope < 1 || fabs (reported - truly) < 0.07;
    }

  return met;
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *name;
    gboolean (*run) (const Sampling *sampling);
  } studies[] = {
    { "booklets", study_booklets },
    { "formats", study_formats },
    { "intervals", study_intervals },
    { "reliability", study_reliability },
  };
  const Sampling sampling = {
    .seed = argc > 2 ? g_ascii_strtoull (argv[2], NULL, 10) : 2000,
    .n_replications = argc > 3 ? MAX (g_ascii_strtoull (argv[3], NULL, 10), 1) : 40,
  };
  gboolean met = TRUE;

  gsl_set_error_handler_off ();
  for (gsize s = 0; s < G_N_ELEMENTS (studies); s++)
    if (argc < 2 || g_str_equal (argv[1], studies[s].name))
      met &= studies[s].run (&sampling);

  return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
