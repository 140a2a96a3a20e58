/* How well the Bayesian method measures, against its targets. Prints Markdown tables.
 *
 * Usage: bayes-accuracy simulated|errorless|real|real-short [SEED] */

#include <stdlib.h>

#include "core/tailor-statistics.h"
#include "io/import/tailor-import.h"
#include "simulation/tailor-baseline.h"
#include "simulation/tailor-measures.h"
#include "tailor-testing.h"

#define SKIPPED 77
#define FIXED_DRAWS 10
/* A difference counts when it is this many standard errors. */
#define SIGNIFICANT 2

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

/* Each replication has persons, items and fixed tests of its own. */
static TailorSeed
replicate (guint64 seed, guint replication)
{
  return (TailorSeed){ 100000 * seed + replication };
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
                            tailor_fixed_validity (cohort->answers, cohort->abilities,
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

/* Draws @n_persons, holds out a random third of the items, and correlates the share right on those
 * with the scores from @length of the rest: by the method, and by fixed tests. */
static void
judge (const TailorAnswers *answers,
       gsize n_persons,
       gsize length,
       const TailorSeed *seed,
       double *bayes,
       double *fixed)
{
  const gsize n_held = answers->n_items / 3, n_pool = answers->n_items - n_held;
  g_autofree guint32 *persons = g_new (guint32, answers->n_persons);
  g_autofree guint32 *items = g_new (guint32, answers->n_items);
  g_autofree double *criterion = g_new (double, n_persons + n_held);
  g_autofree char *method = g_strdup_printf ("method=bayes length=%zu", length);
  g_autoptr (TailorSettings) settings = tailor_test_method (method);
  g_autoptr (TailorRunner) runner =
      tailor_runner_new (settings, n_persons, n_pool, TAILOR_RECORD_OUTCOME, NULL, NULL);
  g_autoptr (TailorAnswers) held = NULL;
  g_autoptr (TailorAnswers) pool = NULL;
  g_autoptr (TailorCohort) judges = NULL;
  g_autoptr (TailorCohort) cohort = NULL;
  TailorRandom random;

  tailor_random_init (&random, seed, TAILOR_PURPOSE_HELD_OUT, 0);
  tailor_random_sample (&random, persons, answers->n_persons, n_persons);
  tailor_random_sample (&random, items, answers->n_items, n_held);
  held = tailor_answers_select (answers, persons, n_persons, items, n_held);
  pool = tailor_answers_select (answers, persons, n_persons, items + n_held, n_pool);
  judges = tailor_cohort_new_real (held);
  cohort = tailor_cohort_new_real (pool);

  tailor_cohort_get_positions (judges, criterion);
  *bayes = tailor_spearman (criterion,
                            tailor_runner_run (runner, cohort, seed, NULL)->estimates.person_scores,
                            n_persons);
  *fixed = tailor_fixed_validity (pool, criterion, length, FIXED_DRAWS, seed, NULL);
}

/* Prints a cell, and returns whether the method was significantly worse. */
static gboolean
study_cell (const TailorAnswers *answers, gsize n_persons, gsize length, guint64 seed)
{
  TailorMoments fixed = { 0 }, gain = { 0 };
  gboolean lost;

  for (guint r = 0; r < CLAMP (20000 / n_persons, 100, 400); r++)
    {
      const TailorSeed own = replicate (seed, r);
      double by_bayes, by_fixed;

      judge (answers, n_persons, length, &own, &by_bayes, &by_fixed);
      tailor_moments_add (&fixed, by_fixed);
      tailor_moments_add (&gain, by_bayes - by_fixed);
    }

  lost = gain.mean < -SIGNIFICANT * tailor_moments_get_se (&gain);
  g_print (lost ? " %.3f **%+.3f** |" : " %.3f %+.3f |", fixed.mean, gain.mean);

  return lost;
}

/* Asks the items that are not held out, at most 30 of them, divided by @divisor. */
static int
study_real (guint64 seed, gsize divisor)
{
  static const char *const names[] = { "medical100", "psych101", "trog",   "orev",
                                       "kb36_x",     "kb36_y",   "blot",   "sat12",
                                       "psvtr",      "icar16",   "spm_ls", "lsat6" };
  static const gsize cohorts[] = { G_MAXSIZE, 150, 60, 30 };
  const char *shared = g_getenv ("TAILOR_SHARED");
  guint n_lost = 0;

  g_print ("| test | persons × items | asked | all persons | 150 | 60 | 30 "
           "|\n|---|---|---|---|---|---|---|\n");
  for (gsize t = 0; t < G_N_ELEMENTS (names); t++)
    {
      g_autofree char *path = g_strdup_printf ("%s/data/responses/%s.csv",
                                               shared != NULL ? shared : "../shared", names[t]);
      g_autoptr (GFile) file = g_file_new_for_path (path);
      g_autoptr (GError) error = NULL;
      g_autoptr (TailorDataset) dataset =
          tailor_dataset_load (file, TAILOR_DATASET_RESPONSES, NULL, NULL, &error);
      const TailorAnswers *answers;
      gsize length;

      if (dataset == NULL)
        {
          g_print ("Skipped: %s\n", error->message);
          return SKIPPED;
        }

      answers = dataset->answers;
      length = MAX (MIN (answers->n_items - answers->n_items / 3, 30) / divisor, 2);
      g_print ("| %s | %zu × %zu | %zu |", names[t], answers->n_persons, answers->n_items, length);
      for (gsize c = 0; c < G_N_ELEMENTS (cohorts); c++)
        n_lost += study_cell (answers, MIN (cohorts[c], answers->n_persons), length, seed);
      g_print ("\n");
    }
  g_print ("\nCells in which the fixed test was significantly better: %u\n", n_lost);

  return n_lost == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int
main (int argc, char **argv)
{
  const char *study = argc > 1 ? argv[1] : "";
  const guint64 seed = argc > 2 ? g_ascii_strtoull (argv[2], NULL, 10) : 2027;

  tailor_init ();
  if (g_str_equal (study, "simulated"))
    return study_simulated (seed);
  if (g_str_equal (study, "errorless"))
    return study_errorless (seed);
  if (g_str_equal (study, "real"))
    return study_real (seed, 2);
  if (g_str_equal (study, "real-short"))
    return study_real (seed, 4);

  g_printerr ("Usage: bayes-accuracy simulated|errorless|real|real-short [SEED]\n");

  return 2;
}
