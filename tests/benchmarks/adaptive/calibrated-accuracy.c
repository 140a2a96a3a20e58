/* How well the calibrated methods measure and decide, against their targets. Prints Markdown
 * tables.
 *
 * Usage: calibrated-accuracy scores|decisions|rules|simulated [SEED [TEST…]] */

#include <stdlib.h>

#include "core/tailor-statistics.h"
#include "io/import/tailor-import.h"
#include "simulation/tailor-baseline.h"
#include "tailor-testing.h"
#include "tailoring/tailor-cut.h"
#include "tailoring/tailor-runner.h"

#define SKIPPED 77
#define FIXED_DRAWS 20
/* The methods may lose this much validity against their form with one ability. */
#define TOLERATED_LOSS 0.005

typedef struct
{
  const char *name;
  const TailorAnswers *answers;
  guint64 seed;
} RealTest;

/* Prints a test's rows, and returns whether it meets the targets. */
typedef gboolean RealStudy (const RealTest *test);

/* Runs on one cohort. They share the latest calibration where they are told to. */
typedef struct
{
  const TailorCohort *cohort;
  TailorSeed seed;
  TailorRunner *runner;
  TailorPrecalibration *precalibration;
} Trial;

static void
trial_clear (Trial *self)
{
  g_clear_pointer (&self->runner, tailor_runner_free);
  g_clear_pointer (&self->precalibration, tailor_precalibration_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Trial, trial_clear)

/* Returns: (transfer none): the outcome, until the next run. */
G_GNUC_PRINTF (3, 4)
static const TailorOutcome *
trial_run (Trial *self, gboolean shares_calibration, const char *format, ...)
{
  const TailorAnswers *answers = self->cohort->answers;
  g_autoptr (TailorSettings) settings = NULL;
  g_autofree char *assignments = NULL;
  const TailorOutcome *outcome;
  va_list arguments;

  va_start (arguments, format);
  assignments = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  settings = tailor_test_method (assignments);

  g_clear_pointer (&self->runner, tailor_runner_free);
  self->runner = tailor_runner_new (settings, answers->n_persons, answers->n_items,
                                    TAILOR_RECORD_OUTCOME, NULL, NULL);
  if (shares_calibration)
    tailor_runner_set_precalibration (self->runner, self->precalibration);
  outcome = tailor_runner_run (self->runner, self->cohort, &self->seed, NULL);
  if (!shares_calibration && outcome->precalibration != NULL)
    {
      g_clear_pointer (&self->precalibration, tailor_precalibration_unref);
      self->precalibration = tailor_precalibration_ref (outcome->precalibration);
    }

  return outcome;
}

static TailorSeed
replicate (guint64 seed, guint replication)
{
  return (TailorSeed){ 100000 * seed + replication };
}

static guint
count_replications (const TailorAnswers *answers)
{
  return CLAMP (2e6 / (answers->n_persons * answers->n_items), 16, 30);
}

/* The number of random items that reach @validity, given theirs at every length from 1 to @n. */
static double
find_worth (const double *by_length, gsize n, double validity)
{
  for (gsize k = 1; k < n; k++)
    if (by_length[k] >= validity)
      return k + (validity - by_length[k - 1]) / (by_length[k] - by_length[k - 1]);

  return n;
}

/* Holds out a random third of the items. Adds to @validities the correlations of the share right
 * on those with the scores of short and cat, first on one ability and then as by default. Adds to
 * @fixed those of random items, at every length. */
static void
validate (const TailorAnswers *answers,
          gsize length,
          TailorSeed seed,
          double *validities,
          double *fixed)
{
  const gsize n_persons = answers->n_persons, n_held = answers->n_items / 3;
  const gsize n_pool = answers->n_items - n_held;
  g_autofree guint32 *items = g_new (guint32, answers->n_items);
  g_autofree double *criterion = g_new (double, n_persons);
  g_autoptr (TailorAnswers) held = NULL;
  g_autoptr (TailorAnswers) pool = NULL;
  g_autoptr (TailorCohort) cohort = NULL;
  g_auto (Trial) trial = { .seed = seed };
  TailorRandom random;

  tailor_random_init (&random, &seed, TAILOR_PURPOSE_HELD_OUT, 0);
  tailor_random_sample (&random, items, answers->n_items, n_held);
  held = tailor_answers_select (answers, NULL, 0, items, n_held);
  pool = tailor_answers_select (answers, NULL, 0, items + n_held, n_pool);
  trial.cohort = cohort = tailor_cohort_new_real (pool);
  tailor_answers_get_shares (held, TAILOR_RIGHT, criterion);

  for (int k = 0; k < 4; k++)
    {
      const TailorOutcome *outcome =
          trial_run (&trial, k % 2, "method=%s length=%zu dimensions=%s", k % 2 ? "cat" : "short",
                     length, k < 2 ? "1" : "auto");

      validities[k] += tailor_spearman (criterion, outcome->estimates.person_scores, n_persons);
    }
  for (gsize k = 0; k < n_pool; k++)
    fixed[k] += tailor_test_fixed_validity (pool, criterion, k + 1, FIXED_DRAWS / 2, &seed, NULL);
}

static gboolean
study_scores (const RealTest *test)
{
  const TailorAnswers *answers = test->answers;
  const gsize n_pool = answers->n_items - answers->n_items / 3, length = MIN (20, n_pool / 2);
  const guint n = count_replications (answers);
  g_autofree double *fixed = g_new0 (double, n_pool);
  double sums[4] = { 0 };

  for (guint r = 0; r < n; r++)
    validate (answers, length, replicate (test->seed, r), sums, fixed);

  g_print ("| %s | %zu | %.3f |", test->name, length, fixed[length - 1] / n);
  for (int k = 0; k < 4; k++)
    g_print (" %.3f (%.1f) |", sums[k] / n, find_worth (fixed, n_pool, sums[k]));
  g_print ("\n");

  if (g_str_equal (test->name, "medical100"))
    return find_worth (fixed, n_pool, sums[3]) >= 45 && sums[3] > sums[2];

  return MAX (sums[0] - sums[2], sums[1] - sums[3]) <= TOLERATED_LOSS * n;
}

/* Over the persons who answered every item. */
typedef struct
{
  TailorMoments agreement; /* With the decision of all the items. */
  TailorMoments stated;    /* The method's own chance of that. */
  TailorMoments responses;
  TailorMoments whole_covered; /* Whole scores within 1.96 errors of the forecast. */
} Decisions;

static void
decisions_add (Decisions *self, const TailorOutcome *outcome, const TailorAnswers *answers)
{
  const TailorEstimates *estimates = &outcome->estimates;

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      gsize total = 0;

      if (tailor_answers_count_right (answers, i) + tailor_answers_count_wrong (answers, i)
          < answers->n_items)
        continue;
      for (gsize j = 0; j < answers->n_items; j++)
        total += tailor_answers_get_points (answers, i, j);
      tailor_moments_add (&self->agreement, estimates->passes[i] == (total >= outcome->rules.cut));
      tailor_moments_add (&self->stated, 0.5 + fabs (estimates->pass_chances[i] - 0.5));
      tailor_moments_add (&self->responses, outcome->n_asked[i]);
      tailor_moments_add (&self->whole_covered, fabs (estimates->whole_scores[i] - total)
                                                    <= 1.96 * estimates->whole_errors[i] + 1e-3);
    }
}

static void
decisions_print (const Decisions *self)
{
  g_print (" %.1f (%.1f) at %.1f |", 100 * self->agreement.mean, 100 * self->stated.mean,
           self->responses.mean);
}

static gboolean
study_cut (const RealTest *test, double cut)
{
  const TailorAnswers *answers = test->answers;
  const gsize length = MIN (20, answers->n_items / 3);
  g_autoptr (TailorCohort) cohort = tailor_cohort_new_real (answers);
  Decisions form = { 0 }, usual = { 0 }, one = { 0 }, fixed = { 0 };

  for (guint r = 0; r < 3; r++)
    {
      g_auto (Trial) trial = { cohort, replicate (test->seed, r) };

      decisions_add (
          &form, trial_run (&trial, FALSE, "method=short cut=%g length=%zu", cut, length), answers);
      decisions_add (&usual, trial_run (&trial, TRUE, "method=cat cut=%g", cut), answers);
      decisions_add (&one, trial_run (&trial, FALSE, "method=cat cut=%g dimensions=1", cut),
                     answers);
    }
  for (guint r = 0; r < FIXED_DRAWS; r++)
    {
      g_auto (Trial) trial = { cohort, replicate (test->seed, r) };

      decisions_add (&fixed,
                     trial_run (&trial, FALSE, "method=fixed cut=%g length=%zu", cut, length),
                     answers);
    }

  g_print ("| %s | %g of %zu |", test->name, cut, answers->n_items);
  decisions_print (&usual);
  decisions_print (&one);
  decisions_print (&form);
  g_print (" %.1f |\n", 100 * fixed.agreement.mean);

  return usual.agreement.mean >= 0.95 && form.agreement.mean > fixed.agreement.mean;
}

/* The cuts pass about a half and four fifths of the persons. */
static gboolean
study_decisions (const RealTest *test)
{
  const gboolean is_met = study_cut (test, tailor_cut_find_for_rate (test->answers, 0.5));

  return study_cut (test, tailor_cut_find_for_rate (test->answers, 0.8)) && is_met;
}

/* The cut is 60% of the items. The targets are those of medical100. */
static gboolean
study_rules (const RealTest *test)
{
  static const char *const rules[] = {
    "certainty=0.95",     "certainty=0.9",          "certainty=0.99",
    "decision-rule=sprt", "decision-rule=interval",
  };
  const double cut = round (0.6 * test->answers->n_items);
  g_autoptr (TailorCohort) cohort = tailor_cohort_new_real (test->answers);
  Decisions found[G_N_ELEMENTS (rules)] = { 0 };

  for (guint r = 0; r < 5; r++)
    {
      g_auto (Trial) trial = { cohort, replicate (test->seed, r) };

      for (gsize k = 0; k < G_N_ELEMENTS (rules); k++)
        decisions_add (&found[k], trial_run (&trial, k > 0, "method=cat cut=%g %s", cut, rules[k]),
                       test->answers);
    }

  g_print ("| %s |", test->name);
  for (gsize k = 0; k < G_N_ELEMENTS (rules); k++)
    decisions_print (&found[k]);
  g_print ("\n");

  return !g_str_equal (test->name, "medical100")
         || (found[0].agreement.mean >= 0.97 && found[0].responses.mean <= 19
             && found[1].agreement.mean >= 0.95 && found[1].responses.mean <= 13);
}

static int
study_real (RealStudy *study, const char *header, guint64 seed, const char *const *names)
{
  const char *shared = g_getenv ("TAILOR_SHARED");
  gboolean is_met = TRUE;

  g_print ("%s\n", header);
  for (const char *c = header; c[1] != '\0'; c++)
    g_print ("%s", *c == '|' ? "|---" : "");
  g_print ("|\n");
  for (; *names != NULL; names++)
    {
      g_autofree char *path = g_strdup_printf ("%s/data/responses/%s.csv",
                                               shared != NULL ? shared : "../shared", *names);
      g_autoptr (GFile) file = g_file_new_for_path (path);
      g_autoptr (GError) error = NULL;
      g_autoptr (TailorDataset) dataset =
          tailor_dataset_load (file, TAILOR_DATASET_RESPONSES, NULL, NULL, &error);

      if (dataset == NULL)
        {
          g_print ("Skipped: %s\n", error->message);
          return SKIPPED;
        }
      is_met &= study (&(RealTest){ *names, dataset->answers, seed });
    }

  return is_met ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* The methods see the answers alone, and calibrate on other persons as they do on a real test. */
static gboolean
study_design (const char *design, guint64 seed)
{
  g_autofree char *assignments = g_strconcat ("persons=1000 items=100 ", design, NULL);
  TailorMoments validities[2] = { 0 }, fixed = { 0 }, covered = { 0 };
  Decisions scored = { 0 }, decided = { 0 };

  for (guint r = 0; r < 4; r++)
    {
      g_autoptr (TailorCohort) truth = tailor_test_simulate (assignments, replicate (seed, r).seed);
      g_autoptr (TailorCohort) cohort = tailor_cohort_new_real (truth->answers);
      g_auto (Trial) trial = { cohort, replicate (seed, r) };
      const gsize n_persons = truth->answers->n_persons;
      const TailorOutcome *outcome = NULL;

      for (int k = 0; k < 2; k++)
        {
          outcome = trial_run (&trial, k, "method=%s length=20", k ? "cat" : "short");
          tailor_moments_add (&validities[k], tailor_spearman (outcome->estimates.person_scores,
                                                               truth->abilities, n_persons));
        }
      for (gsize i = 0; i < n_persons; i++)
        tailor_moments_add (&covered,
                            fabs (outcome->estimates.person_scores[i] - truth->abilities[i])
                                <= 1.96 * outcome->estimates.person_errors[i]);
      decisions_add (&scored, outcome, truth->answers);
      decisions_add (&decided, trial_run (&trial, TRUE, "method=cat pass-rate=0.6"),
                     truth->answers);
      tailor_moments_add (&fixed, tailor_test_fixed_validity (truth->answers, truth->abilities, 40,
                                                              FIXED_DRAWS, &trial.seed, NULL));
    }

  g_print ("| `%s` | %.3f | %.3f | %.3f | %.3f | %.3f |", design, fixed.mean, validities[0].mean,
           validities[1].mean, covered.mean, scored.whole_covered.mean);
  decisions_print (&decided);
  g_print ("\n");

  return covered.mean >= 0.92 && decided.agreement.mean >= 0.95;
}

static int
study_simulated (guint64 seed, const char *const *designs)
{
  gboolean is_met = TRUE;

  g_print ("| design | 40 random items | short | cat | scores covered | whole scores covered | "
           "decisions |\n|---|---|---|---|---|---|---|\n");
  for (; *designs != NULL; designs++)
    is_met &= study_design (*designs, seed);

  return is_met ? EXIT_SUCCESS : EXIT_FAILURE;
}

int
main (int argc, char **argv)
{
  static const char *const tests[] = { "medical100", "psych101", "sat12",  "icar16",
                                       "blot",       "trog",     "orev",   "kb36_x",
                                       "kb36_y",     "psvtr",    "spm_ls", NULL };
  static const char *const long_tests[] = { "medical100", "psych101", "trog", NULL };
  static const char *const designs[] = {
    "model=3pl",
    "model=2pl areas=2",
    "model=3pl areas=3",
    "model=2pl passage-length=5",
    "model=2pl slips=0.05",
    "model=2pl ability=skewed",
    "model=grm",
    "model=gpcm partial-share=0.3 areas=2",
    NULL,
  };
  const char *study = argc > 1 ? argv[1] : "";
  const guint64 seed = argc > 2 ? g_ascii_strtoull (argv[2], NULL, 10) : 2027;
  const char *const *given = argc > 3 ? (const char *const *) argv + 3 : NULL;
  const char *const *names = given != NULL ? given : tests;

  tailor_init ();
  if (g_str_equal (study, "scores"))
    return study_real (
        study_scores,
        "| test | asked | random | short, one ability | cat, one ability | short | cat |", seed,
        names);
  if (g_str_equal (study, "decisions"))
    return study_real (study_decisions,
                       "| test | cut | cat | cat, one ability | short | as many random items |",
                       seed, names);
  if (g_str_equal (study, "rules"))
    return study_real (study_rules, "| test | 95% sure | 90% sure | 99% sure | SPRT | interval |",
                       seed, given != NULL ? given : long_tests);
  if (g_str_equal (study, "simulated"))
    return study_simulated (seed, given != NULL ? given : designs);

  g_printerr ("Usage: calibrated-accuracy scores|decisions|rules|simulated [SEED [TEST…]]\n");

  return 2;
}
