/* The Bayesian method with several abilities, with a cut, and one by one, against its targets.
 * Prints Markdown tables.
 *
 * Usage: bayes-structure areas|medical|arrival|live [SEED] */

#include <stdlib.h>
#include <time.h>

#include "bayes-study.h"
#include "core/tailor-statistics.h"
#include "simulation/tailor-baseline.h"
#include "tailoring/tailor-engine.h"
#include "tailoring/tailor-runner.h"

/* Means over replications. */
typedef struct
{
  TailorMoments validity;
  TailorMoments coverage;
  TailorMoments abilities;
  TailorMoments fixed; /* The validity of 30 random items. */
} Tally;

static TailorRunner *
make_runner (const TailorCohort *cohort, const char *assignments, TailorRecord record)
{
  g_autoptr (TailorSettings) settings = tailor_test_method ("method=bayes");

  tailor_test_set (settings, assignments);

  return tailor_runner_new (settings, cohort->answers->n_persons, cohort->answers->n_items, record,
                            NULL, NULL);
}

/* @prior_bank is (nullable). */
static void
tally_run (Tally *self,
           const TailorCohort *cohort,
           const char *assignments,
           const TailorBank *prior_bank,
           const TailorSeed *seed)
{
  const gsize n = cohort->answers->n_persons;
  g_autoptr (TailorRunner) runner = make_runner (cohort, assignments, TAILOR_RECORD_OUTCOME);
  g_autoptr (TailorTestPlan) plan = tailor_test_plan_new (cohort->answers->n_items);
  const TailorEstimates *estimates;

  if (prior_bank != NULL)
    {
      plan->prior_bank = tailor_bank_ref (prior_bank);
      tailor_runner_set_plan (runner, plan, NULL);
    }
  estimates = &tailor_runner_run (runner, cohort, seed, NULL)->estimates;
  tailor_moments_add (&self->validity,
                      tailor_spearman (cohort->abilities, estimates->person_scores, n));
  tailor_moments_add (&self->abilities, tailor_bank_get_n_abilities (estimates->bank));
  for (gsize i = 0; i < n; i++)
    tailor_moments_add (&self->coverage, fabs (estimates->person_scores[i] - cohort->abilities[i])
                                             <= 1.96 * estimates->person_errors[i]);
}

/* A simulation keeps the items of an area together. This puts them in a random order. */
static void
mix_items (TailorCohort *cohort, const TailorSeed *seed)
{
  const gsize n_items = cohort->answers->n_items;
  g_autofree guint32 *order = g_new (guint32, n_items);
  g_autoptr (TailorAnswers) mixed = NULL;
  TailorRandom random;

  tailor_random_init (&random, seed, TAILOR_PURPOSE_TEST, 0);
  tailor_random_sample (&random, order, n_items, n_items);
  mixed = tailor_answers_select (cohort->answers, NULL, 0, order, n_items);
  tailor_answers_assign (cohort->answers, mixed);
}

static Tally
tally_design (const char *design, gboolean is_mixed, gsize n_persons, guint64 seed)
{
  g_autofree char *assignments =
      g_strdup_printf ("model=2pl items=100 persons=%zu %s", n_persons, design);
  Tally tally = { 0 };

  for (guint r = 0; r < CLAMP (30000 / n_persons, 8, 200); r++)
    {
      const TailorSeed own = replicate (seed, r);
      g_autoptr (TailorCohort) cohort = tailor_test_simulate (assignments, own.seed);

      if (is_mixed)
        mix_items (cohort, &own);
      tally_run (&tally, cohort, "length=20", NULL, &own);
      tailor_moments_add (&tally.fixed,
                          tailor_test_fixed_validity (cohort->answers, cohort->abilities, 30,
                                                      FIXED_DRAWS, &own, NULL));
    }

  return tally;
}

static gboolean
study_areas (guint64 seed)
{
  static const gsize sizes[] = { 30, 150, 400, 1000, 4000 };
  static const struct
  {
    const char *name;
    const char *design;
    double least_gain; /* At 1,000 persons. */
    gboolean is_mixed;
  } rows[] = {
    { "two areas", "areas=2", 0.01 },
    { "two areas, mixed", "areas=2", 0.01, TRUE },
    { "two areas, given", "areas=2 tell-areas=true", 0.01 },
    { "three areas", "areas=3", 0 },
    { "three areas, mixed", "areas=3", 0, TRUE },
    { "three areas, given", "areas=3 tell-areas=true", 0 },
    { "passages of 5", "passage-length=5", -1 },
    { "passages of 5, given", "passage-length=5 tell-passages=true", -1 },
  };
  gboolean met = TRUE;

  g_print ("| test | 30 persons | 150 | 400 | 1,000 | 4,000 |\n|---|---|---|---|---|---|\n");
  for (gsize r = 0; r < G_N_ELEMENTS (rows); r++)
    {
      double last_gain = -1;

      g_print ("| %s |", rows[r].name);
      for (gsize s = 0; s < G_N_ELEMENTS (sizes); s++)
        {
          const Tally tally = tally_design (rows[r].design, rows[r].is_mixed, sizes[s], seed);
          const double gain = tally.validity.mean - tally.fixed.mean;

          g_print (" %+.3f (%.2f; %.1f) |", gain, tally.coverage.mean, tally.abilities.mean);
          met &= gain > last_gain - SIGNIFICANT * tailor_moments_get_se (&tally.validity);
          met &= sizes[s] != 1000 || (gain >= rows[r].least_gain && tally.coverage.mean >= 0.92);
          last_gain = gain;
        }
      g_print ("\n");
    }

  return met;
}

/* The length of the random test that is as valid as 20 responses, on held-out items. */
static gboolean
study_worth (const TailorAnswers *answers, guint64 seed)
{
  static const gsize lengths[] = { 20, 30, 40, 50 };
  TailorMoments bayes = { 0 }, fixed[G_N_ELEMENTS (lengths)] = { 0 };
  gsize k = 1;
  double worth;

  for (guint r = 0; r < 40; r++)
    {
      const TailorSeed own = replicate (seed, r);
      g_auto (Split) split = split_draw (answers, answers->n_persons, &own);

      tailor_moments_add (&bayes, split_judge_bayes (&split, 20));
      for (gsize l = 0; l < G_N_ELEMENTS (lengths); l++)
        tailor_moments_add (&fixed[l], split_judge_fixed (&split, lengths[l]));
    }

  while (k + 1 < G_N_ELEMENTS (lengths) && fixed[k].mean < bayes.mean)
    k++;
  worth = lengths[k] - 10 * (fixed[k].mean - bayes.mean) / (fixed[k].mean - fixed[k - 1].mean);
  g_print ("20 responses: validity %.4f, worth %.1f random items (target 40); 40 have %.4f\n\n",
           bayes.mean, worth, fixed[2].mean);

  return worth >= 40;
}

/* Returns whether the decisions at a cut of 60 agree for 95% within 22 responses. */
static gboolean
study_decisions (const TailorAnswers *answers, const char *rule, guint64 seed)
{
  g_autofree char *assignments = g_strconcat ("cut=60 ", rule, NULL);
  g_autoptr (TailorCohort) cohort = tailor_cohort_new_real (answers);
  g_autoptr (TailorRunner) runner = make_runner (cohort, assignments, TAILOR_RECORD_OUTCOME);
  TailorMoments agreement = { 0 }, length = { 0 };

  for (guint r = 0; r < 3; r++)
    {
      const TailorSeed own = replicate (seed, r);
      const TailorOutcome *outcome = tailor_runner_run (runner, cohort, &own, NULL);

      for (gsize i = 0; i < answers->n_persons; i++)
        {
          tailor_moments_add (&agreement, outcome->estimates.passes[i]
                                              == (tailor_answers_count_right (answers, i) >= 60));
          tailor_moments_add (&length, outcome->n_asked[i]);
        }
    }
  g_print ("| %s | %.1f | %.1f%% |\n", rule, length.mean, 100 * agreement.mean);

  return agreement.mean >= 0.95 && length.mean <= 22;
}

static gboolean
study_medical (const TailorAnswers *answers, guint64 seed)
{
  gboolean met = study_worth (answers, seed);

  g_print ("| rule | responses | same decision |\n|---|---|---|\n");
  met &= study_decisions (answers, "certainty=0.95", seed);
  study_decisions (answers, "certainty=0.9", seed);
  study_decisions (answers, "decision-rule=sprt", seed);
  study_decisions (answers, "decision-rule=interval", seed);

  return met;
}

/* Returns: (transfer full): the bank that 30 other persons leave, on the items of @cohort. */
static TailorBank *
test_earlier_class (const TailorCohort *cohort, const char *assignments, const TailorSeed *seed)
{
  const TailorSeed own = { seed->seed, 1 };
  TailorSimulation simulation = cohort->simulation;
  g_autoptr (TailorCohort) earlier = NULL;
  g_autoptr (TailorRunner) runner = NULL;

  simulation.n_persons = 30;
  earlier = tailor_cohort_new_simulated (&simulation);
  tailor_bank_assign (earlier->bank, cohort->bank);
  tailor_cohort_draw_persons (earlier, &own, NULL);
  runner = make_runner (earlier, assignments, TAILOR_RECORD_LOG);

  return tailor_bank_ref (tailor_runner_run (runner, earlier, &own, NULL)->estimates.bank);
}

/* Returns: (transfer full): difficulties that correlate @r with the true ones. */
static TailorBank *
guess_difficulties (const TailorCohort *cohort, double r, const TailorSeed *seed)
{
  TailorBank *bank = tailor_bank_new (cohort->bank->n_items);
  TailorRandom random;

  tailor_random_init (&random, seed, TAILOR_PURPOSE_TEST, 0);
  for (gsize j = 0; j < bank->n_items; j++)
    bank->items[j].b =
        r * cohort->bank->items[j].b + sqrt (1 - r * r) * tailor_random_normal (&random);

  return bank;
}

static gboolean
study_cohort_arrival (const char *model, gsize n_persons, guint64 seed)
{
  static const char *const one_by_one = "length=15 arrival=one-by-one";
  g_autofree char *design = g_strdup_printf ("model=%s items=100 persons=%zu", model, n_persons);
  Tally rounds = { 0 }, serial = { 0 }, taught = { 0 }, hinted = { 0 }, misled = { 0 };

  for (guint r = 0; r < 30000 / n_persons; r++)
    {
      const TailorSeed own = replicate (seed, r);
      g_autoptr (TailorCohort) cohort = tailor_test_simulate (design, own.seed);
      g_autoptr (TailorBank) earlier = test_earlier_class (cohort, one_by_one, &own);
      g_autoptr (TailorBank) rough = guess_difficulties (cohort, 0.7, &own);
      g_autoptr (TailorBank) wrong = guess_difficulties (cohort, 0, &own);

      tally_run (&rounds, cohort, "length=15", NULL, &own);
      tally_run (&serial, cohort, one_by_one, NULL, &own);
      tally_run (&taught, cohort, one_by_one, earlier, &own);
      tally_run (&hinted, cohort, one_by_one, rough, &own);
      tally_run (&misled, cohort, one_by_one, wrong, &own);
    }

  g_print ("| %s | %zu | %.3f | %.3f | %+.3f | %+.3f | %+.3f |\n", model, n_persons,
           rounds.validity.mean, serial.validity.mean, taught.validity.mean - serial.validity.mean,
           hinted.validity.mean - serial.validity.mean,
           misled.validity.mean - serial.validity.mean);

  return serial.validity.mean >= rounds.validity.mean - 0.01
         && (n_persons != 30 || taught.validity.mean >= serial.validity.mean + 0.012);
}

static gboolean
study_arrival (guint64 seed)
{
  static const char *const models[] = { "2pl", "3pl" };
  static const gsize sizes[] = { 30, 150, 1000 };
  gboolean met = TRUE;

  g_print ("| model | persons | in rounds | one by one | earlier class | rough difficulties | "
           "random difficulties |\n|---|---|---|---|---|---|---|\n");
  for (gsize m = 0; m < G_N_ELEMENTS (models); m++)
    for (gsize s = 0; s < G_N_ELEMENTS (sizes); s++)
      met &= study_cohort_arrival (models[m], sizes[s], seed);

  return met;
}

static double
get_cpu_seconds (void)
{
  struct timespec now;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);

  return now.tv_sec + now.tv_nsec * 1e-9;
}

/* 1,000 examinees take turns, with a call of the engine for every single question and answer. */
static gboolean
study_live (const char *design, guint64 seed)
{
  g_autofree char *assignments = g_strconcat ("persons=1000 items=200 ", design, NULL);
  g_autoptr (TailorCohort) cohort = tailor_test_simulate (assignments, seed);
  g_autoptr (TailorSettings) settings = tailor_test_method ("method=bayes length=30");
  g_autoptr (TailorEngine) engine = tailor_engine_new (settings, 1000, 200, NULL, NULL);
  const double started = get_cpu_seconds ();
  double longest = 0, mean;

  tailor_engine_start (engine, &(TailorSeed){ seed }, NULL);
  tailor_engine_add_persons (engine, 1000, NULL);
  for (guint32 turn = 0; turn < 30 * 1000; turn++)
    {
      TailorResponse response;
      double before;

      tailor_engine_select (engine, &(guint32){ turn % 1000 }, 1, &response);
      response.answer = tailor_answers_get (cohort->answers, response.person, response.item);
      tailor_engine_record (engine, &response, 1);
      before = get_cpu_seconds ();
      tailor_engine_learn (engine);
      longest = fmax (longest, get_cpu_seconds () - before);
    }

  mean = (get_cpu_seconds () - started) / (30 * 1000);
  g_print ("%s: %.1f µs an answer; the longest learning took %.1f ms\n", design, 1e6 * mean,
           1e3 * longest);

  return mean < 25e-6 && longest < 5e-3;
}

int
main (int argc, char **argv)
{
  const char *study = argc > 1 ? argv[1] : "";
  const guint64 seed = argc > 2 ? g_ascii_strtoull (argv[2], NULL, 10) : USUAL_SEED;
  gboolean met;

  tailor_init ();
  if (g_str_equal (study, "areas"))
    met = study_areas (seed);
  else if (g_str_equal (study, "arrival"))
    met = study_arrival (seed);
  else if (g_str_equal (study, "live"))
    {
      met = study_live ("model=3pl", seed);
      met &= study_live ("model=3pl areas=3", seed);
    }
  else if (g_str_equal (study, "medical"))
    {
      g_autoptr (TailorDataset) dataset = load_real_test ("medical100");

      if (dataset == NULL)
        return SKIPPED;
      met = study_medical (dataset->answers, seed);
    }
  else
    {
      g_printerr ("Usage: bayes-structure areas|medical|arrival|live [SEED]\n");
      return 2;
    }

  return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
