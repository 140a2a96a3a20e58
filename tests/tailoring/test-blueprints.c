/* Blueprints hold for every person, under every method, stop rule, arrival and exposure cap. */

#include "io/import/tailor-test-plan-file.h"
#include "tailor-testing.h"
#include "tailoring/tailor-engine.h"
#include "tailoring/tailor-runner.h"

#define N_PERSONS 60
#define N_ITEMS 72
#define NOISY "model=2pl persons=60 items=72"

/* Minima and maxima on two crossed attributes, a budget, an item that must be given and one that
 * must not. */
#define CROSSED                                                                                    \
  "rules=area,A,3,5;area,B,3,5;area,C,2,4;area,D,,2;level,1,4,;level,2,2,4;seconds,sum,,620;"      \
  "item,I7,1,;item,I8,,0 enemy-sets=I1,I2,I3;I7,I9;I20,I33;I40,I41"

typedef struct
{
  TailorSettings *settings;
  TailorCohort *cohort;
  TailorTestPlan *plan;
  TailorRunner *runner;
  const TailorOutcome *outcome; /* NULL if the blueprint was refused. */
  GError *error;
} Run;

static void
run_clear (Run *self)
{
  g_clear_pointer (&self->runner, tailor_runner_free);
  g_clear_pointer (&self->plan, tailor_test_plan_unref);
  tailor_cohort_unref (self->cohort);
  tailor_settings_free (self->settings);
  g_clear_error (&self->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Run, run_clear)

static TailorAttributes *
describe_items (void)
{
  TailorAttributes *attributes = tailor_attributes_new (N_ITEMS);
  g_autoptr (TailorLabels) areas = tailor_labels_new ();
  g_autoptr (TailorLabels) levels = tailor_labels_new ();
  g_autoptr (TailorLabels) times = tailor_labels_new ();
  g_autoptr (TailorLabels) costs = tailor_labels_new ();

  for (gsize j = 0; j < N_ITEMS; j++)
    {
      g_autofree char *time = g_strdup_printf ("%zu", 20 + j * 37 % 81);
      g_autofree char *cost = g_strconcat (time, "e-9", NULL);

      tailor_labels_append (areas, &"ABCD"[j % 4], 1);
      tailor_labels_append (levels, &"123"[j / 5 % 3], 1);
      tailor_labels_append (times, time, -1);
      tailor_labels_append (costs, cost, -1);
    }
  tailor_attributes_add (attributes, "area", areas);
  tailor_attributes_add (attributes, "level", levels);
  tailor_attributes_add (attributes, "seconds", times);
  tailor_attributes_add (attributes, "cost", costs);

  return attributes;
}

static Run
run (const char *method, const char *simulation, guint64 seed, TailorContext *context)
{
  Run self = { tailor_test_method (method), tailor_test_simulate (simulation, seed) };
  g_autoptr (TailorAttributes) attributes = describe_items ();
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  TailorPlanSource source = tailor_plan_source_of_cohort (self.cohort, NULL, NULL);

  source.attributes = attributes;
  self.plan = tailor_test_plan_load (self.settings, &source, notes, NULL, &self.error);
  g_assert_no_error (self.error);
  self.runner = tailor_runner_new (self.settings, self.cohort->answers->n_persons, N_ITEMS,
                                   TAILOR_RECORD_OUTCOME, context, NULL);
  if (tailor_runner_set_plan (self.runner, self.plan, &self.error))
    self.outcome = tailor_runner_run (self.runner, self.cohort, &(TailorSeed){ seed }, &self.error);

  return self;
}

/* Asserts that the answers of @person break no maximum, and returns whether they meet every
 * minimum.
 */
static gboolean
meets (const TailorRules *rules, const TailorAnswers *seen, gsize person)
{
  gboolean given[N_ITEMS], meets_all = TRUE;

  for (gsize j = 0; j < N_ITEMS; j++)
    given[j] = tailor_answers_get (seen, person, j) != TAILOR_MISSING;
  for (gsize r = 0; r < rules->list->len; r++)
    {
      const TailorRule *rule = tailor_rules_get (rules, r);

      g_assert_cmpfloat (tailor_rule_total (rule, given), <=, rule->most);
      meets_all &= tailor_rule_total (rule, given) >= rule->least;
    }

  return meets_all;
}

static void
assert_all_meet (const Run *self)
{
  g_assert_no_error (self->error);
  for (gsize i = 0; i < self->cohort->answers->n_persons; i++)
    g_assert_true (meets (self->plan->rules, self->outcome->seen, i));
  g_assert_cmpuint (self->outcome->n_unmet, ==, 0);
}

static void
test_holds (gconstpointer name)
{
  static const char *const conditions[] = {
    "", "length=12", "length=13 arrival=one-by-one", "precision=0.9", "cut=36 certainty=0.6",
  };

  for (gsize c = 0; c < G_N_ELEMENTS (conditions); c++)
    {
      g_autofree char *method = g_strdup_printf ("method=%s " CROSSED "%s%s", (const char *) name,
                                                 c > 0 ? " " : "", conditions[c]);
      g_auto (Run) noisy = run (method, NOISY, c, NULL);

      assert_all_meet (&noisy);
    }
}

/* On errorless answers a few items settle every pair. */
static void
test_holds_when_all_is_settled (gconstpointer name)
{
  g_autofree char *method =
      g_strdup_printf ("method=%s rules=area,A,12,;area,B,9,;level,3,,4", (const char *) name);
  g_auto (Run) errorless = run (method, "persons=60 items=72", 1, NULL);

  assert_all_meet (&errorless);
}

static void
test_fixed_length_is_reached (void)
{
  g_auto (Run) self = run ("method=cat length=14 rules=seconds,sum,,480", NOISY, 2, NULL);

  assert_all_meet (&self);
  for (gsize i = 0; i < N_PERSONS; i++)
    g_assert_cmpuint (self.outcome->n_asked[i], ==, 14);
}

static void
test_budget_in_small_units (void)
{
  g_auto (Run) self = run ("method=cat length=14 rules=cost,sum,,480.5e-9", NOISY, 2, NULL);

  assert_all_meet (&self);
}

/* The short items are the most used, and yet a tight budget needs them. */
static void
test_fixed_length_is_reached_under_a_cap (void)
{
  g_auto (Run) self = run ("method=cat length=14 max-exposure=0.7 " CROSSED, NOISY, 2, NULL);

  assert_all_meet (&self);
  for (gsize i = 0; i < N_PERSONS; i++)
    g_assert_cmpuint (self.outcome->n_asked[i], ==, 14);
  g_assert_cmpuint (self.outcome->n_over_cap, ==, 0);
}

static void
test_early_stop_asks_no_more_than_needed (void)
{
  g_auto (Run) self = run ("method=cat precision=2 rules=area,A,4,;area,D,3,", NOISY, 3, NULL);

  assert_all_meet (&self);
  for (gsize i = 0; i < N_PERSONS; i++)
    g_assert_cmpuint (self.outcome->n_asked[i], ==, 7);
}

static void
test_length_follows_the_blueprint (void)
{
  g_auto (Run) stated = run ("method=fixed rules=length,,31,31", NOISY, 4, NULL);
  g_auto (Run) implied = run ("method=fixed rules=area,A,14,;area,B,12,", NOISY, 4, NULL);

  g_assert_cmpuint (stated.outcome->n_asked[0], ==, 31);
  g_assert_cmpuint (implied.outcome->n_asked[0], ==, 26);
  assert_all_meet (&implied);
  for (gsize i = 1; i < N_PERSONS; i++)
    for (gsize j = 0; j < N_ITEMS; j++)
      g_assert_cmpint (tailor_answers_get (implied.outcome->seen, i, j) != TAILOR_MISSING, ==,
                       tailor_answers_get (implied.outcome->seen, 0, j) != TAILOR_MISSING);
}

/* Area A has 18 items, so at this cap 90% of their uses are needed. */
static void
test_exposure_cap (gconstpointer arrival)
{
  g_autofree char *method =
      g_strdup_printf ("method=cat length=12 max-exposure=0.25 arrival=%s "
                       "rules=area,A,4,8;area,B,2,;level,1,3,;item,I4,1, enemy-sets=I1,I5",
                       (const char *) arrival);
  g_auto (Run) self = run (method, NOISY, 5, NULL);
  double shares[N_ITEMS];

  assert_all_meet (&self);
  tailor_outcome_get_exposure (self.outcome, shares);
  for (gsize j = 0; j < N_ITEMS; j++)
    g_assert_cmpfloat (shares[j], <=, j == 3 ? 1 : 0.25);
  g_assert_cmpuint (self.outcome->n_over_cap, ==, 0);
}

/* A person can meet this blueprint exactly if they have 3 answers in area A and one to I2. */
static void
test_missing_answers (gconstpointer name)
{
  g_autofree char *method = g_strdup_printf (
      "method=%s length=8 rules=area,A,3,4;area,C,,1;item,I2,1,", (const char *) name);
  g_auto (Run) self = run (method, NOISY " missing-share=0.7", 6, NULL);
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  gsize n_unable = 0;

  for (gsize i = 0; i < N_PERSONS; i++)
    {
      gsize n_offered = 0, n_given = 0;
      gboolean is_able;

      for (gsize j = 0; j < N_ITEMS; j += 4)
        {
          n_offered += tailor_answers_get (self.cohort->answers, i, j) != TAILOR_MISSING;
          n_given += tailor_answers_get (self.outcome->seen, i, j) != TAILOR_MISSING;
        }
      is_able = n_offered >= 3 && tailor_answers_get (self.cohort->answers, i, 1) != TAILOR_MISSING;
      g_assert_cmpint (meets (self.plan->rules, self.outcome->seen, i), ==, is_able);
      g_assert_cmpuint (n_given, >=, MIN (n_offered, 3));
      n_unable += !is_able;
    }
  g_assert_cmpuint (self.outcome->n_unmet, ==, n_unable);
  tailor_outcome_add_notes (self.outcome, notes);
  g_assert_nonnull (tailor_notes_find (notes, "lack answers that the blueprint needs"));
}

static void
assert_refused (const char *method, const char *ending)
{
  g_auto (Run) self = run (method, NOISY, 7, NULL);

  g_assert_error (self.error, TAILOR_ERROR, TAILOR_ERROR_USAGE);
  if (strstr (self.error->message, ending) == NULL)
    g_test_fail_printf ("“%s” lacks “%s”", self.error->message, ending);
}

static void
test_refusals (void)
{
  assert_refused (
      "method=tailor length=9 rules=level,1,,30;area,A,5,;area,B,5,",
      ": area = A: at least 5 (the pool has 18); area = B: at least 5 (the pool has 18); "
      "Length: at most 9.");
  assert_refused ("method=bayes rules=area,A,1,;item,I1,1,;item,I2,1, enemy-sets=I1,I2",
                  ": “I1” must be given; “I2” must be given; “I1”, “I2” are enemies.");
  assert_refused ("method=cat max-exposure=0.2 length=10 rules=area,A,6,", "at least 0.334");
}

/* Random blueprints around a random test, so that each is possible, and many only just. */
static void
test_random_blueprints (void)
{
  static const char *const methods[] = { "tailor", "cat", "fixed" };
  g_autoptr (TailorAttributes) attributes = describe_items ();

  for (guint seed = 0; seed < 30; seed++)
    {
      g_autoptr (GString) method = g_string_new (NULL);
      guint32 order[N_ITEMS];
      TailorRandom random;
      int areas[4] = { 0 }, levels[3] = { 0 }, seconds = 0, length;

      tailor_random_init (&random, &(TailorSeed){ seed }, TAILOR_PURPOSE_TEST, 0);
      length = 4 + tailor_random_below (&random, 25);
      tailor_random_sample (&random, order, N_ITEMS, N_ITEMS);
      for (int k = 0; k < length; k++)
        {
          areas[order[k] % 4]++;
          levels[order[k] / 5 % 3]++;
          seconds += atoi (tailor_attributes_get (attributes, order[k], 2));
        }

      g_string_printf (method, "method=%s length=%d rules=seconds,sum,%d,%d", methods[seed % 3],
                       length, seconds - 15, seconds + 15);
      for (int k = 0; k < 4; k++)
        g_string_append_printf (method, ";area,%c,%d,%d", 'A' + k, areas[k],
                                areas[k] + tailor_random_below (&random, 2));
      for (int k = 0; k < 3; k++)
        g_string_append_printf (method, ";level,%d,%d,%d", k + 1, levels[k], levels[k] + seed % 2);
      g_string_append (method, " enemy-sets=");
      for (int k = 0; k < 20; k++)
        g_string_append_printf (method, "I%u,I%u;", order[k] + 1, order[N_ITEMS - 1 - k] + 1);

      {
        g_auto (Run) self = run (method->str, "model=2pl persons=12 items=72", seed, NULL);

        assert_all_meet (&self);
      }
    }
}

static void
test_any_thread_count (void)
{
  g_autoptr (TailorContext) context = tailor_context_new (3, NULL);
  g_auto (Run) alone =
      run ("method=cat length=12 " CROSSED, "model=2pl persons=600 items=72", 8, NULL);
  g_auto (Run) shared =
      run ("method=cat length=12 " CROSSED, "model=2pl persons=600 items=72", 8, context);

  tailor_test_assert_same_answers (alone.outcome->seen, shared.outcome->seen);
}

/* A sitting is rebuilt from the first answers of another engine, and then goes on. */
static void
test_rebuilt_engine (gconstpointer name)
{
  g_autofree char *method = g_strdup_printf ("method=%s length=12 " CROSSED, (const char *) name);
  g_auto (Run) first = run (method, NOISY, 9, NULL);
  g_autoptr (TailorEngine) engine =
      tailor_engine_new (first.settings, N_PERSONS, N_ITEMS, NULL, NULL);
  const TailorAnswers *answers = first.cohort->answers;

  g_assert_true (tailor_engine_set_plan (engine, first.plan, NULL));
  tailor_engine_start (engine, &(TailorSeed){ 10 }, first.outcome->precalibration);
  tailor_engine_add_persons (engine, N_PERSONS, NULL);
  for (guint32 i = 0; i < N_PERSONS; i++)
    for (guint32 j = 0; j < i; j++)
      if (tailor_answers_get (first.outcome->seen, i, j) != TAILOR_MISSING)
        tailor_engine_record (engine, &(TailorResponse){ i, j, tailor_answers_get (answers, i, j) },
                              1);

  for (guint32 i = 0; i < N_PERSONS; i++)
    {
      TailorResponse question;

      while (tailor_engine_select (engine, &i, 1, &question) == 1)
        {
          question.answer = tailor_answers_get (answers, i, question.item);
          tailor_engine_record (engine, &question, 1);
          tailor_engine_learn (engine);
        }
      g_assert_true (meets (first.plan->rules, tailor_engine_get_state (engine)->seen, i));
    }
}

static void
add_for_method (const char *name, const char *path, GTestDataFunc func)
{
  g_autofree char *whole = g_strdup_printf ("/Tailor/Blueprints/%s/%s", name, path);

  g_test_add_data_func (whole, name, func);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  for (const TailorMethodClass *const *klass = tailor_method_list (); *klass != NULL; klass++)
    {
      add_for_method ((*klass)->name, "holds", test_holds);
      add_for_method ((*klass)->name, "all-is-settled", test_holds_when_all_is_settled);
      add_for_method ((*klass)->name, "missing-answers", test_missing_answers);
      add_for_method ((*klass)->name, "rebuilt", test_rebuilt_engine);
    }
  g_test_add_data_func ("/Tailor/Blueprints/errorless", "bayes errorless=true",
                        test_holds_when_all_is_settled);
  g_test_add_func ("/Tailor/Blueprints/fixed-length", test_fixed_length_is_reached);
  g_test_add_func ("/Tailor/Blueprints/cap/length", test_fixed_length_is_reached_under_a_cap);
  g_test_add_func ("/Tailor/Blueprints/early-stop", test_early_stop_asks_no_more_than_needed);
  g_test_add_func ("/Tailor/Blueprints/length", test_length_follows_the_blueprint);
  g_test_add_data_func ("/Tailor/Blueprints/cap/together", "together", test_exposure_cap);
  g_test_add_data_func ("/Tailor/Blueprints/cap/one-by-one", "one-by-one", test_exposure_cap);
  g_test_add_func ("/Tailor/Blueprints/refusals", test_refusals);
  g_test_add_func ("/Tailor/Blueprints/random", test_random_blueprints);
  g_test_add_func ("/Tailor/Blueprints/threads", test_any_thread_count);
  g_test_add_func ("/Tailor/Blueprints/budget-in-small-units", test_budget_in_small_units);

  return g_test_run ();
}
