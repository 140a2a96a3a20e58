/* The calibrated methods on what real tests have: several abilities, partial credit, a cut and a
 * blueprint. */

#include "tailor-test-run.h"
#include "tailoring/calibrated/tailor-beliefs.h"

static double
count_points (const TailorAnswers *answers, gsize person)
{
  double total = 0;

  for (gsize j = 0; j < answers->n_items; j++)
    total += tailor_answers_get_points (answers, person, j);

  return total;
}

static double
get_mean_length (const Run *run)
{
  return (double) tailor_answers_count (run->outcome->seen) / run->outcome->seen->n_persons;
}

/* The share of decisions that are those of all the items. */
static double
get_agreement (const Run *run, const TailorCohort *cohort)
{
  TailorMoments agreement = { 0 };

  for (gsize i = 0; i < cohort->answers->n_persons; i++)
    tailor_moments_add (&agreement,
                        run->outcome->estimates.passes[i]
                            == (count_points (cohort->answers, i) >= run->outcome->rules.cut));

  return agreement.mean;
}

/* Scores and whole scores miss by as much as their errors say, and to neither side. */
static void
test_errors_are_honest (gconstpointer design)
{
  static const char *const methods[] = { "method=cat length=12",
                                         "method=cat length=12 selection=random" };
  g_autofree char *assignments = g_strconcat ("persons=800 items=60 ", design, NULL);
  g_autoptr (TailorCohort) cohort = tailor_test_simulate (assignments, 1);

  for (gsize m = 0; m < G_N_ELEMENTS (methods); m++)
    {
      g_auto (Run) run = run_method (methods[m], cohort);
      const TailorEstimates *estimates = &run.outcome->estimates;
      TailorMoments misses[2] = { 0 };

      for (gsize i = 0; i < 800; i++)
        {
          tailor_moments_add (&misses[0], (estimates->person_scores[i] - cohort->abilities[i])
                                              / estimates->person_errors[i]);
          tailor_moments_add (&misses[1],
                              (estimates->whole_scores[i] - count_points (cohort->answers, i))
                                  / estimates->whole_errors[i]);
        }
      for (int k = 0; k < 2; k++)
        {
          g_assert_cmpfloat_with_epsilon (misses[k].mean, 0, 0.15);
          g_assert_cmpfloat_with_epsilon (tailor_moments_get_sd (&misses[k]), 1, 0.1);
        }
    }
}

/* A further ability that no item measures takes the run from the grid to the normal belief. */
static void
test_belief_matches_the_grid (gconstpointer design)
{
  g_autofree char *assignments = g_strconcat ("persons=200 items=30 ", design, NULL);
  g_autoptr (TailorCohort) cohort = tailor_test_simulate (assignments, 2);
  g_auto (Run) exact = run_method ("method=cat length=12 selection=random", cohort);
  g_auto (Run) normal = { 0 };
  g_autoptr (TailorBank) bank = tailor_bank_new (30);
  double squares = 0, ratio = 0;

  for (gsize j = 0; j < 30; j++)
    {
      TailorItem item = cohort->bank->items[j];

      item.n_further = 1;
      item.further_slopes = &(const double){ 0 };
      tailor_bank_set_item (bank, j, &item);
    }
  normal = run_in (NULL, "method=cat length=12 selection=random", cohort, bank);

  for (gsize i = 0; i < 200; i++)
    {
      const TailorEstimates *a = &exact.outcome->estimates, *b = &normal.outcome->estimates;

      squares += pow ((a->person_scores[i] - b->person_scores[i]) / a->person_errors[i], 2) / 200;
      ratio += b->person_errors[i] / a->person_errors[i] / 200;
    }
  g_assert_cmpfloat (sqrt (squares), >, 0);
  g_assert_cmpfloat (sqrt (squares), <, 0.08);
  g_assert_cmpfloat_with_epsilon (ratio, 1, 0.04);
}

/* With room for very many persons, beliefs over many abilities are put together from their sites.
 */
static void
test_beliefs_need_not_be_kept (void)
{
  g_autoptr (TailorCohort) cohort =
      tailor_test_simulate ("model=3pl persons=3 items=60 passage-length=3", 1);
  g_autoptr (TailorPrecalibration) known =
      tailor_precalibration_new (TAILOR_PRECALIBRATED_FROM_BANK, 1);
  const TailorStopRules rules = tailor_stop_rules_none (60);
  TailorStanding standings[2][3];
  TailorFoldTables tables;

  known->banks[0] = tailor_bank_ref (cohort->bank);
  tailor_fold_tables_init (&tables, 60);
  tailor_fold_tables_load (&tables, known, &rules, TAILOR_MAX_ABILITIES, 0.9);
  for (int k = 0; k < 2; k++)
    {
      TailorBeliefs beliefs = { 0 };

      tailor_beliefs_reserve (&beliefs, k == 0 ? 3 : 200000, tables.folds[0].n_abilities);
      g_assert_cmpint (beliefs.kept == NULL, ==, k);
      for (guint32 j = 0; j < 25; j++)
        {
          TailorBeliefAnswer answers[3];

          for (guint32 i = 0; i < 3; i++)
            answers[i] = (TailorBeliefAnswer){
              tables.folds, i, j + 1, { j, tailor_answers_get_points (cohort->answers, i, j) }
            };
          tailor_beliefs_update (&beliefs, answers, 3, standings[k]);
        }
      tailor_beliefs_clear (&beliefs);
    }

  for (int i = 0; i < 3; i++)
    {
      g_assert_cmpfloat_with_epsilon (standings[0][i].score, standings[1][i].score, 1e-4);
      g_assert_cmpfloat_with_epsilon (standings[0][i].error, standings[1][i].error, 1e-4);
      g_assert_cmpfloat (standings[0][i].error, <, 0.7);
    }
  tailor_fold_tables_clear (&tables);
}

/* The first area has the steeper items, which draws a test on one ability into it. */
static void
test_every_area_is_tested (gconstpointer method)
{
  g_autoptr (TailorCohort) cohort =
      tailor_test_simulate ("model=2pl persons=600 items=80 areas=2 area-correlation=0.4", 3);
  g_autofree char *one = g_strconcat (method, " dimensions=1", NULL);
  g_auto (Run) blind = { 0 };
  g_auto (Run) run = { 0 };

  for (gsize j = 0; j < 40; j++)
    {
      TailorItem item = cohort->bank->items[j];
      double further[] = { 1.6 * item.further_slopes[0], 1.6 * tailor_item_get_slope (&item, 2) };

      item.a *= 1.6;
      item.further_slopes = further;
      tailor_bank_set_item (cohort->bank, j, &item);
    }
  tailor_cohort_draw_persons (cohort, &(TailorSeed){ 4 }, NULL);
  run = run_in (NULL, method, cohort, cohort->bank);
  blind = run_in (NULL, one, cohort, cohort->bank);

  g_assert_cmpfloat (validity (&run, cohort), >, validity (&blind, cohort) + 0.01);
}

/* From the answers alone, with nothing said of the areas. */
static void
test_areas_are_learned (void)
{
  g_autoptr (TailorCohort) truth =
      tailor_test_simulate ("model=2pl persons=500 items=40 areas=2 area-correlation=0.3", 15);
  g_autoptr (TailorCohort) cohort = tailor_cohort_new_real (truth->answers);
  g_auto (Run) run = run_method ("method=cat length=8", cohort);
  g_auto (Run) blind = run_method ("method=cat length=8 dimensions=1", cohort);

  g_assert_cmpuint (tailor_bank_get_n_abilities (run.outcome->precalibration->banks[0]), >, 1);
  g_assert_cmpfloat (validity (&run, truth), >, validity (&blind, truth) + 0.02);
}

/* With partial credit and one ability, the choice and the score are the conventional ones. */
static void
test_partial_credit_is_conventional (gconstpointer design)
{
  g_autofree char *assignments =
      g_strconcat ("persons=40 items=70 partial-share=0.4 ", design, NULL);
  g_autoptr (TailorCohort) cohort = tailor_test_simulate (assignments, 5);
  g_auto (Run) run = run_method ("method=cat length=10", cohort);
  const TailorItem *items = cohort->bank->items;

  for (gsize i = 0; i < 40; i++)
    {
      double total = 0, first = 0;
      gboolean is_asked[70] = { FALSE };

      for (gsize round = 1; round <= 10; round++)
        {
          const double theta = tailor_log_get_round (tailor_runner_get_log (run.runner), round - 1)
                                   ->scores.person_scores[i];
          const gsize asked = item_asked (&run, i, round);

          for (gsize j = 0; j < 70; j++)
            if (!is_asked[j])
              g_assert_cmpfloat (tailor_item_information (&items[j], theta), <=,
                                 1.002 * tailor_item_information (&items[asked], theta));
          is_asked[asked] = TRUE;
        }

      for (int q = -300; q <= 300; q++)
        {
          double weight = exp (-q * q / 5000.0);

          for (gsize j = 0; j < 70; j++)
            if (is_asked[j])
              {
                TailorCategory categories[TAILOR_MAX_CATEGORIES];

                tailor_item_evaluate (&items[j], q / 50.0, categories);
                weight *= categories[tailor_answers_get_points (cohort->answers, i, j)].chance;
              }
          total += weight;
          first += weight * q / 50;
        }
      g_assert_cmpfloat_with_epsilon (run.outcome->estimates.person_scores[i], first / total,
                                      0.003);
    }
}

/* An item with partial credit is implied right where its full points are that likely. */
static void
test_implied_full_points (gconstpointer design)
{
  g_autofree char *assignments = g_strconcat ("persons=500 items=40 ", design, NULL);
  g_autoptr (TailorCohort) cohort = tailor_test_simulate (assignments, 6);
  g_auto (Run) run = run_method ("method=cat length=6 confidence=0.7", cohort);
  TailorMoments borne_out[3] = { 0 };

  for (gsize i = 0; i < 500; i++)
    for (gsize j = 0; j < 40; j++)
      if (tailor_answers_get (run.outcome->seen, i, j) == TAILOR_MISSING)
        {
          const TailorAnswer implied = tailor_answers_get (run.outcome->estimates.relations, i, j);

          tailor_moments_add (&borne_out[implied + 1],
                              tailor_answers_get (cohort->answers, i, j) == TAILOR_RIGHT);
        }
  g_assert_cmpfloat (borne_out[0].mean, <, 0.3);
  g_assert_cmpfloat_with_epsilon (borne_out[1].mean, 0.5, 0.1);
  g_assert_cmpfloat (borne_out[2].mean, >, 0.7);
}

static void
test_decisions_are_as_sure_as_stated (gconstpointer design)
{
  g_autofree char *assignments = g_strconcat ("persons=1500 items=60 ", design, NULL);
  g_autoptr (TailorCohort) cohort = tailor_test_simulate (assignments, 7);
  g_auto (Run) run = run_method ("method=cat pass-rate=0.6 certainty=0.9", cohort);
  double stated = 0;

  for (gsize i = 0; i < 1500; i++)
    {
      const double sureness = 0.5 + fabs (run.outcome->estimates.pass_chances[i] - 0.5);

      g_assert_cmpfloat (sureness, >=, 0.9 - 1e-6);
      g_assert_cmpint (run.outcome->estimates.stops[i], ==, TAILOR_STOP_DECIDED);
      stated += sureness / 1500;
    }
  g_assert_cmpfloat_with_epsilon (get_agreement (&run, cohort), stated, 0.02);
  g_assert_cmpfloat (get_mean_length (&run), <, 14);
}

static void
test_items_serve_the_decision (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=600 items=80", 8);
  g_auto (Run) aimed = run_method ("method=cat pass-rate=0.8 min-length=1", cohort);
  g_auto (Run) drawn =
      run_method ("method=cat pass-rate=0.8 min-length=1 selection=random", cohort);

  g_assert_cmpfloat (get_mean_length (&aimed), <, 0.9 * get_mean_length (&drawn));
}

/* Each test ends at the first answer that takes Wald's ratio past its bound. */
static void
test_sprt (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=3pl persons=100 items=200", 9);
  g_auto (Run) run = run_method (
      "method=cat cut=120 decision-rule=sprt indifference=0.4 min-length=1 length=60", cohort);
  g_autoptr (TailorWholeScore) whole = tailor_whole_score_new (200);
  const TailorItem *items = cohort->bank->items;
  double cut;

  tailor_whole_score_load (whole, items, 0, 1, &run.outcome->rules);
  cut = tailor_whole_score_get_cut_standing (whole);
  for (gsize i = 0; i < 100; i++)
    {
      double ratio = 1;

      for (gsize round = 1; round <= run.outcome->n_asked[i]; round++)
        {
          const gsize j = item_asked (&run, i, round);
          const double above = tailor_item_probability (&items[j], cut + 0.4, NULL);
          const double below = tailor_item_probability (&items[j], cut - 0.4, NULL);

          g_assert_cmpfloat (fabs (log (ratio)), <, log (19) + 1e-4);
          ratio *= tailor_answers_get_points (cohort->answers, i, j) ? above / below
                                                                     : (1 - above) / (1 - below);
        }
      g_assert_true (run.outcome->n_asked[i] == 60 || fabs (log (ratio)) > log (19) - 1e-4);
    }
}

static void
test_interval (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=200 items=200", 10);
  g_auto (Run) run = run_method ("method=cat cut=90 decision-rule=interval length=30", cohort);
  g_autoptr (TailorWholeScore) whole = tailor_whole_score_new (200);
  const TailorEstimates *estimates = &run.outcome->estimates;

  tailor_whole_score_load (whole, cohort->bank->items, 0, 1, &run.outcome->rules);
  for (gsize i = 0; i < 200; i++)
    {
      const double z = (estimates->person_scores[i] - tailor_whole_score_get_cut_standing (whole))
                       / estimates->person_errors[i];

      g_assert_true (run.outcome->n_asked[i] == 30 || fabs (z) > 1.9599);
    }
  g_assert_cmpfloat (get_mean_length (&run), <, 20);
}

static void
test_errorless_decisions (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("persons=200 items=90", 11);
  g_auto (Run) run = run_method ("method=cat cut=50 min-length=1", cohort);
  g_auto (Run) settled = run_method ("method=cat", cohort);

  g_assert_cmpfloat (get_agreement (&run, cohort), ==, 1);
  g_assert_cmpfloat (get_mean_length (&run), ==, 1);
  for (gsize i = 0; i < 200; i++)
    g_assert_cmpfloat (settled.outcome->estimates.whole_scores[i], ==,
                       count_points (cohort->answers, i));
}

static void
test_short_serves_the_decision (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=2000 items=80", 12);
  g_auto (Run) form = run_in (NULL, "method=short length=10 pass-rate=0.2", cohort, cohort->bank);
  g_auto (Run) scoring = run_in (NULL, "method=short length=10", cohort, cohort->bank);
  g_auto (Run) fixed = run_method ("method=fixed length=10 pass-rate=0.2", cohort);
  double harder = 0;

  g_assert_cmpfloat (get_agreement (&form, cohort), >, get_agreement (&fixed, cohort) + 0.02);
  for (gsize round = 1; round <= 10; round++)
    harder += (cohort->bank->items[item_asked (&form, 0, round)].b
               - cohort->bank->items[item_asked (&scoring, 0, round)].b)
              / 10;
  g_assert_cmpfloat (harder, >, 0.4);
}

/* The rules ask for items that the best form would not have. */
static void
test_short_meets_a_blueprint (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=300 items=40", 13);
  g_auto (Run) unruled = run_in (NULL, "method=short length=8", cohort, cohort->bank);
  g_autoptr (TailorTestPlan) plan = tailor_test_plan_new (40);
  g_auto (Run) run = { 0 };
  TailorRule *others;
  gsize n_kept = 0;

  plan->rules = tailor_rules_new (40);
  others = tailor_rules_add (plan->rules, TAILOR_RULE_COUNT, "others", 3, INFINITY);
  for (guint32 j = 0; j < 40; j++)
    if (count_exposures (unruled.outcome->seen, j) == 0)
      tailor_rule_add_term (others, j, 1);
  run = run_with_plan (NULL, "method=short length=8", cohort, cohort->bank, plan);

  g_assert_cmpfloat (get_mean_length (&run), ==, 8);
  for (gsize k = 0; k < 8; k++)
    {
      const guint32 item = run.outcome->precalibration->forms[k];

      g_assert_cmpuint (count_exposures (run.outcome->seen, item), ==, 300);
      n_kept += count_exposures (unruled.outcome->seen, item) > 0;
    }
  g_assert_cmpuint (n_kept, ==, 5);
}

/* Nobody's test depends on another's, or on the threads. */
static void
test_arrival_changes_nothing (gconstpointer method)
{
  g_autoptr (TailorContext) context = tailor_context_new (3, NULL);
  g_autoptr (TailorCohort) cohort =
      tailor_test_simulate ("model=grm partial-share=0.3 areas=2 persons=600 items=30", 14);
  g_autofree char *late = g_strconcat (method, " arrival=one-by-one", NULL);
  g_auto (Run) together = run_in (context, method, cohort, cohort->bank);
  g_auto (Run) apart = run_in (NULL, late, cohort, cohort->bank);

  tailor_test_assert_same_answers (together.outcome->seen, apart.outcome->seen);
  g_assert_cmpmem (together.outcome->estimates.pass_chances, 600 * sizeof (double),
                   apart.outcome->estimates.pass_chances, 600 * sizeof (double));
}

static void
add_for_each (const char *name, GTestDataFunc func, const char *const *cases)
{
  for (gsize k = 0; cases[k] != NULL; k++)
    {
      g_autofree char *path = g_strdup_printf ("/Tailor/RealDesigns/%s/%zu", name, k + 1);

      g_test_add_data_func (path, cases[k], func);
    }
}

int
main (int argc, char **argv)
{
  static const char *const designs[] = {
    "model=3pl",
    "model=3pl areas=3",
    "model=2pl passage-length=4",
    "model=2pl areas=2 ability-mean=5 ability-sd=2 difficulty-mean=5 difficulty-sd=2",
    "model=gpcm",
    "model=gpcm partial-share=0.3 areas=2 discrimination=2.5",
    "model=grm partial-share=0.3 areas=2",
    NULL,
  };
  static const char *const models[] = { "model=gpcm", "model=grm", "model=3pl", NULL };
  static const char *const with_points[] = { "model=gpcm", "model=grm", NULL };
  static const char *const scoring[] = { "method=cat length=12", "method=short length=12", NULL };
  static const char *const deciding[] = { "method=cat pass-rate=0.5", "method=short pass-rate=0.5",
                                          NULL };

  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  add_for_each ("errors", test_errors_are_honest, designs);
  add_for_each ("belief", test_belief_matches_the_grid, models);
  add_for_each ("areas", test_every_area_is_tested, scoring);
  add_for_each ("partial-credit", test_partial_credit_is_conventional, with_points);
  add_for_each ("implied-full-points", test_implied_full_points, with_points);
  add_for_each ("decisions", test_decisions_are_as_sure_as_stated, designs);
  add_for_each ("arrival", test_arrival_changes_nothing, deciding);
  g_test_add_func ("/Tailor/RealDesigns/items-serve-the-decision", test_items_serve_the_decision);
  g_test_add_func ("/Tailor/RealDesigns/areas-are-learned", test_areas_are_learned);
  g_test_add_func ("/Tailor/RealDesigns/beliefs-need-not-be-kept", test_beliefs_need_not_be_kept);
  g_test_add_func ("/Tailor/RealDesigns/sprt", test_sprt);
  g_test_add_func ("/Tailor/RealDesigns/interval", test_interval);
  g_test_add_func ("/Tailor/RealDesigns/errorless-decisions", test_errorless_decisions);
  g_test_add_func ("/Tailor/RealDesigns/short-serves-the-decision", test_short_serves_the_decision);
  g_test_add_func ("/Tailor/RealDesigns/short-meets-a-blueprint", test_short_meets_a_blueprint);

  return g_test_run ();
}
