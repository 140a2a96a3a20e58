/* How well the Bayesian method measures, against its targets. Prints Markdown tables.
 *
 * Usage: bayes-accuracy simulated|errorless|real|real-short [SEED] */

#include <stdlib.h>

#include "bayes-study.h"
#include "core/tailor-statistics.h"
#include "simulation/tailor-baseline.h"
#include "simulation/tailor-measures.h"

/* No test may lose more than this against release 1.0.0, beyond sampling error. */
#define MOST_LOSS 0.005

static TailorMeasures
measure (const char *method, const TailorCohort *cohort, const TailorSeed *seed)
{
  g_autoptr (TailorSettings) settings = tailor_test_method (method);
  g_autoptr (TailorRunner) runner =
      tailor_runner_new (settings, cohort->answers->n_persons, cohort->answers->n_items,
                         TAILOR_RECORD_OUTCOME, NULL, NULL);
  TailorMeasures measures;

  tailor_measure (tailor_runner_run (runner, cohort, seed, NULL), cohort,
                  tailor_method_get_traits (settings), &measures);

  return measures;
}

static double
validity_at (guint length, const TailorCohort *cohort, const TailorSeed *seed)
{
  g_autofree char *method = g_strdup_printf ("method=bayes length=%u", length);

  return measure (method, cohort, seed).person_validity;
}

/* Half of TAILOR's responses lies between two whole lengths, and is interpolated. */
static gboolean
study_model (const char *model, guint64 seed)
{
  static const guint fixed_lengths[] = { 15, 26, 30 };
  g_autofree char *design = g_strdup_printf ("model=%s persons=1000 items=100", model);
  TailorMoments responses = { 0 }, tailor = { 0 }, half = { 0 }, under_half = { 0 };
  TailorMoments at_15 = { 0 }, fixed[3] = { 0 };

  for (guint r = 0; r < 200; r++)
    {
      const TailorSeed own = replicate (seed, r);
      g_autoptr (TailorCohort) cohort = tailor_test_simulate (design, own.seed);
      const TailorMeasures published = measure ("method=tailor", cohort, &own);
      const double length = published.responses_per_person / 2;
      const double shorter = validity_at (length, cohort, &own);
      const double longer = validity_at (length + 1, cohort, &own);

      tailor_moments_add (&responses, published.responses_per_person);
      tailor_moments_add (&tailor, published.person_validity);
      tailor_moments_add (&half, shorter + (length - floor (length)) * (longer - shorter));
      tailor_moments_add (&under_half, shorter);
      tailor_moments_add (&at_15, validity_at (15, cohort, &own));
      for (guint k = 0; k < 3; k++)
        tailor_moments_add (&fixed[k],
                            tailor_test_fixed_validity (cohort->answers, cohort->abilities,
                                                        fixed_lengths[k], FIXED_DRAWS, &own, NULL));
    }

  g_print ("| %s | %.4f at %.1f | %.4f | %.4f | %.4f ± %.4f | %.4f | %.4f | %.4f |\n", model,
           tailor.mean, responses.mean, half.mean, under_half.mean, at_15.mean,
           tailor_moments_get_se (&at_15), fixed[0].mean, fixed[1].mean, fixed[2].mean);

  return half.mean >= tailor.mean && at_15.mean >= fixed[1].mean;
}

static int
study_simulated (guint64 seed)
{
  gboolean met;

  g_print ("| model | TAILOR | bayes at half that | rounded down | bayes at 15 | fixed 15 | fixed "
           "26 | fixed 30 |\n|---|---|---|---|---|---|---|---|\n");
  met = study_model ("2pl", seed);
  met &= study_model ("3pl", seed);

  return met ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int
study_errorless (guint64 seed)
{
  static const guint sizes[][3] = { { 40, 40, 2000 }, { 150, 170, 200 }, { 2000, 100, 20 } };
  gboolean met = TRUE;

  g_print ("| persons × items | share asked | times the entropy | tau-b | TAILOR’s share "
           "|\n|---|---|---|---|---|\n");
  for (gsize s = 0; s < G_N_ELEMENTS (sizes); s++)
    {
      g_autofree char *design =
          g_strdup_printf ("model=guttman persons=%u items=%u", sizes[s][0], sizes[s][1]);
      TailorMoments asked = { 0 }, entropy = { 0 }, tau = { 0 }, tailor = { 0 };

      for (guint r = 0; r < sizes[s][2]; r++)
        {
          const TailorSeed own = replicate (seed, r);
          g_autoptr (TailorCohort) cohort = tailor_test_simulate (design, own.seed);
          const TailorMeasures measures = measure ("method=bayes errorless=true", cohort, &own);

          met &= measures.fill == 1 && measures.implied_right == 1;
          tailor_moments_add (&asked, measures.share_asked);
          tailor_moments_add (&entropy, measures.entropy_bound);
          tailor_moments_add (&tau, measures.tau_b);
          tailor_moments_add (&tailor, measure ("method=tailor", cohort, &own).share_asked);
        }

      g_print ("| %u × %u | %.4f | %.3f | %.3f | %.4f |\n", sizes[s][0], sizes[s][1], asked.mean,
               asked.mean / entropy.mean, tau.mean, tailor.mean);
      met &= asked.mean <= 1.12 * entropy.mean;
    }

  return met ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* What release 1.0.0 adds to the fixed test, in thousandths: by length, and then by cohort. */
static const struct
{
  const char *name;
  int first_gains[2][4];
} real_tests[] = {
  { "medical100", { { 36, 37, 27, 21 }, { 82, 48, 25, 19 } } },
  { "psych101", { { 80, 70, 42, 25 }, { 87, 65, 34, 22 } } },
  { "trog", { { 42, 42, 31, 23 }, { 65, 60, 40, 23 } } },
  { "orev", { { 104, 96, 91, 72 }, { 170, 145, 116, 95 } } },
  { "kb36_x", { { 52, 34, 26, 26 }, { 71, 48, 31, 15 } } },
  { "kb36_y", { { 42, 30, 25, 24 }, { 51, 33, 25, 16 } } },
  { "blot", { { 11, 11, 11, 5 }, { 12, 12, 10, 1 } } },
  { "sat12", { { 67, 56, 41, 38 }, { 79, 68, 47, 23 } } },
  { "psvtr", { { 29, 22, 20, 5 }, { 31, 19, 12, -4 } } },
  { "icar16", { { 13, 8, 6, 8 }, { -3, -9, -14, -21 } } },
  { "spm_ls", { { 39, 28, 23, 11 }, { 26, 17, -2, -2 } } },
  { "lsat6", { { 2, 4, -1, -8 }, { 2, 4, -1, -8 } } },
};

/* Prints a cell. Returns whether the method is significantly worse than the fixed test, or than its
 * @first_gain allows. That gain has a sampling error as large as this one's. */
static gboolean
study_cell (const TailorAnswers *answers,
            gsize n_persons,
            gsize length,
            double first_gain,
            guint64 seed)
{
  TailorMoments fixed = { 0 }, gain = { 0 };
  double margin;
  gboolean lost;

  for (guint r = 0; r < CLAMP (20000 / n_persons, 100, 400); r++)
    {
      const TailorSeed own = replicate (seed, r);
      g_auto (Split) split = split_draw (answers, n_persons, &own);
      const double by_fixed = split_judge_fixed (&split, length);

      tailor_moments_add (&fixed, by_fixed);
      tailor_moments_add (&gain, split_judge_bayes (&split, length) - by_fixed);
    }

  margin = SIGNIFICANT * tailor_moments_get_se (&gain);
  lost = gain.mean < -margin || gain.mean < first_gain - MOST_LOSS - G_SQRT2 * margin;
  g_print (lost ? " %.3f **%+.3f** |" : " %.3f %+.3f |", fixed.mean, gain.mean);

  return lost;
}

/* Asks half of the items that are not held out, at most 15, or half as many if it @is_short. */
static int
study_real (guint64 seed, gboolean is_short)
{
  static const gsize cohorts[] = { G_MAXSIZE, 150, 60, 30 };
  guint n_lost = 0;

  g_print ("| test | persons × items | asked | all persons | 150 | 60 | 30 "
           "|\n|---|---|---|---|---|---|---|\n");
  for (gsize t = 0; t < G_N_ELEMENTS (real_tests); t++)
    {
      g_autoptr (TailorDataset) dataset = load_real_test (real_tests[t].name);
      const TailorAnswers *answers;
      gsize length;

      if (dataset == NULL)
        return SKIPPED;

      answers = dataset->answers;
      length = MAX (MIN (answers->n_items - answers->n_items / 3, 30) / (is_short ? 4 : 2), 2);
      g_print ("| %s | %zu × %zu | %zu |", real_tests[t].name, answers->n_persons, answers->n_items,
               length);
      for (gsize c = 0; c < G_N_ELEMENTS (cohorts); c++)
        n_lost += study_cell (answers, MIN (cohorts[c], answers->n_persons), length,
                              real_tests[t].first_gains[is_short][c] / 1000.0, seed);
      g_print ("\n");
    }
  g_print ("\nCells in which the fixed test or release 1.0.0 was significantly better: %u\n",
           n_lost);

  return n_lost == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int
main (int argc, char **argv)
{
  const char *study = argc > 1 ? argv[1] : "";
  const guint64 seed = argc > 2 ? g_ascii_strtoull (argv[2], NULL, 10) : USUAL_SEED;

  tailor_init ();
  if (g_str_equal (study, "simulated"))
    return study_simulated (seed);
  if (g_str_equal (study, "errorless"))
    return study_errorless (seed);
  if (g_str_equal (study, "real"))
    return study_real (seed, FALSE);
  if (g_str_equal (study, "real-short"))
    return study_real (seed, TRUE);

  g_printerr ("Usage: bayes-accuracy simulated|errorless|real|real-short [SEED]\n");

  return 2;
}
