/* Cuts, and the decisions of every method. */

#include "io/import/tailor-test-plan-file.h"
#include "tailor-testing.h"
#include "tailoring/tailor-cut.h"
#include "tailoring/tailor-runner.h"

#define N_PERSONS 300
#define N_ITEMS 40
#define NOISY "model=2pl persons=300 items=40"

static TailorRunner *
new_runner (const char *method, const TailorCohort *cohort)
{
  g_autoptr (TailorSettings) settings = tailor_test_method (method);

  return tailor_runner_new (settings, cohort->answers->n_persons, cohort->answers->n_items,
                            TAILOR_RECORD_OUTCOME, NULL, NULL);
}

static const TailorOutcome *
run (TailorRunner *runner, const TailorCohort *cohort)
{
  return tailor_runner_run (runner, cohort, &(TailorSeed){ 1 }, NULL);
}

static double
find_agreement (const TailorOutcome *outcome, const TailorAnswers *answers)
{
  gsize n_same = 0;

  for (gsize i = 0; i < answers->n_persons; i++)
    n_same += outcome->estimates.passes[i]
              == (tailor_answers_count_right (answers, i) >= outcome->rules.cut);

  return (double) n_same / answers->n_persons;
}

/* Half the items agree with the whole test for most, and the errors cover the whole scores. */
static void
test_agreement (gconstpointer name)
{
  g_autofree char *method = g_strdup_printf ("method=%s length=20 cut=22", (const char *) name);
  g_autoptr (TailorCohort) cohort = tailor_test_simulate (NOISY, 1);
  g_autoptr (TailorRunner) runner = new_runner (method, cohort);
  const TailorOutcome *outcome = run (runner, cohort);
  gsize n_covered = 0;

  for (gsize i = 0; i < N_PERSONS; i++)
    n_covered +=
        fabs (outcome->estimates.whole_scores[i] - tailor_answers_count_right (cohort->answers, i))
        <= 2 * outcome->estimates.whole_errors[i];
  g_assert_cmpfloat (find_agreement (outcome, cohort->answers), >, 0.83);
  g_assert_cmpuint (n_covered, >, 0.88 * N_PERSONS);
}

static void
test_whole_test_decides_exactly (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate (NOISY, 2);
  g_autoptr (TailorRunner) runner = new_runner ("method=fixed length=40 cut=17", cohort);

  g_assert_cmpfloat (find_agreement (run (runner, cohort), cohort->answers), ==, 1);
}

static void
test_errorless_decides_exactly (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("persons=300 items=40", 3);
  g_autoptr (TailorRunner) runner = new_runner ("method=bayes errorless=true cut=17", cohort);

  g_assert_cmpfloat (find_agreement (run (runner, cohort), cohort->answers), ==, 1);
}

static void
test_unasked_answers_do_not_count (gconstpointer name)
{
  g_autofree char *method = g_strdup_printf ("method=%s length=10 cut=20", (const char *) name);
  g_autoptr (TailorCohort) cohort = tailor_test_simulate (NOISY, 4);
  g_autoptr (TailorRunner) first = new_runner (method, cohort);
  g_autoptr (TailorRunner) second = new_runner (method, cohort);
  const TailorOutcome *outcome = run (first, cohort);

  for (gsize i = 0; i < N_PERSONS; i++)
    for (gsize j = 0; j < N_ITEMS; j++)
      if (tailor_answers_get (outcome->seen, i, j) == TAILOR_MISSING)
        tailor_answers_set (cohort->answers, i, j, TAILOR_RIGHT);
  g_assert_cmpmem (outcome->estimates.pass_chances, N_PERSONS * sizeof (double),
                   run (second, cohort)->estimates.pass_chances, N_PERSONS * sizeof (double));
}

static void
test_stop_rule (void)
{
  g_autoptr (TailorSettings) settings = tailor_test_method ("method=cat cut=60 certainty=0.9");
  const TailorStopRules rules = tailor_method_get_stop_rules (settings, 300);

  g_assert_cmpuint (rules.max_length, ==, 100);
  g_assert_cmpint (tailor_stop_rules_judge (&rules, (TailorProgress){ 5, 0.1, 2.1 }), ==,
                   TAILOR_STOP_NONE);
  g_assert_cmpint (tailor_stop_rules_judge (&rules, (TailorProgress){ 5, 0.9, -2.3 }), ==,
                   TAILOR_STOP_DECIDED);
  g_assert_cmpint (tailor_stop_rules_judge (&rules, (TailorProgress){ 4, 0.9, 9 }), ==,
                   TAILOR_STOP_NONE);
}

static double
load_cut (const char *assignments, const TailorPlanSource *source, GError **error)
{
  g_autoptr (TailorSettings) settings = tailor_test_method (assignments);
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  g_autoptr (TailorTestPlan) plan = tailor_test_plan_load (settings, source, notes, NULL, error);

  return plan != NULL ? plan->cut : NAN;
}

static void
test_ways_to_give_a_cut (void)
{
  /* The last person has a score of 4 by their share. */
  g_autoptr (TailorAnswers) answers = tailor_test_answers ("0000 1000 1100 1110 11..");
  g_autoptr (TailorBank) bank = tailor_bank_new (4);
  const TailorPlanSource on_file = { 4, .answers = answers }, on_bank = { 4, .bank = bank };
  static const char *const refused[] = { "cut=5", "cut=0", "cut=2 pass-rate=0.5", "pass-rate=0.5" };

  g_assert_cmpfloat (load_cut ("cut=1.5", &on_file, NULL), ==, 2);
  g_assert_cmpfloat (load_cut ("pass-rate=0.4", &on_file, NULL), ==, 3);
  g_assert_cmpfloat (tailor_cut_find_pass_rate (answers, 4), ==, 0.2);
  g_assert_cmpfloat (load_cut ("cut-ability=1", &on_bank, NULL), ==, 3);
  g_assert_cmpfloat (load_cut ("pass-rate=0.9", &on_bank, NULL), ==, 1);
  for (gsize k = 0; k < G_N_ELEMENTS (refused); k++)
    {
      g_autoptr (GError) error = NULL;

      load_cut (refused[k], &(TailorPlanSource){ 4 }, &error);
      g_assert_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE);
    }
}

static void
test_prior_bank_may_lack_items (void)
{
  g_autoptr (TailorSettings) settings = tailor_test_method ("method=bayes prior-bank=prior.csv");
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  g_autoptr (TailorTestPlan) plan = NULL;

  g_assert_true (
      g_file_set_contents ("prior.csv", "item,a,b\nI3,1,0.5\nI9,1,2\nI1,1,-1\n", -1, NULL));
  plan = tailor_test_plan_load (settings, &(TailorPlanSource){ 3 }, notes, NULL, NULL);
  g_assert_cmpfloat (plan->prior_bank->items[0].b, ==, -1);
  g_assert_false (tailor_item_is_usable (&plan->prior_bank->items[1]));
  g_assert_cmpfloat (plan->prior_bank->items[2].b, ==, 0.5);
  g_assert_nonnull (tailor_notes_find (notes, "lacks 1 item"));
}

static void
test_plan_for_some_items (void)
{
  g_autoptr (TailorSettings) settings =
      tailor_test_method ("cut=6 rules=length,,9,;item,I2,1,;item,I4,1,");
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  g_autoptr (TailorTestPlan) plan =
      tailor_test_plan_load (settings, &(TailorPlanSource){ 10 }, notes, NULL, NULL);
  g_autoptr (TailorTestPlan) part = tailor_test_plan_select (plan, (guint32[]){ 9, 3, 5, 6, 0 }, 5);

  g_assert_cmpfloat (part->cut, ==, 3);
  g_assert_cmpfloat (tailor_rules_get (part->rules, 0)->least, ==, 5);
  g_assert_cmpfloat (tailor_rules_get (part->rules, 1)->least, ==, 0);
  g_assert_cmpuint (g_array_index (tailor_rules_get (part->rules, 2)->terms, TailorTerm, 0).index,
                    ==, 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  for (const TailorMethodClass *const *klass = tailor_method_list (); *klass != NULL; klass++)
    {
      g_autofree char *path = g_strdup_printf ("/Tailor/Decisions/%s/agreement", (*klass)->name);

      g_test_add_data_func (path, (*klass)->name, test_agreement);
    }
  g_test_add_func ("/Tailor/Decisions/whole-test", test_whole_test_decides_exactly);
  g_test_add_func ("/Tailor/Decisions/errorless", test_errorless_decides_exactly);
  g_test_add_data_func ("/Tailor/Decisions/tailor/unasked", "tailor",
                        test_unasked_answers_do_not_count);
  g_test_add_data_func ("/Tailor/Decisions/fixed/unasked", "fixed",
                        test_unasked_answers_do_not_count);
  g_test_add_func ("/Tailor/Decisions/stop-rule", test_stop_rule);
  g_test_add_func ("/Tailor/Plan/cuts", test_ways_to_give_a_cut);
  tailor_test_add_in_folder ("/Tailor/Plan/prior-bank", test_prior_bank_may_lack_items);
  g_test_add_func ("/Tailor/Plan/some-items", test_plan_for_some_items);

  return g_test_run ();
}
