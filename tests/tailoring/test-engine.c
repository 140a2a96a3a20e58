/* Every method under other drivers than replay in rounds: one by one, and as in a live test. */

#include "core/tailor-statistics.h"
#include "tailor-testing.h"
#include "tailoring/tailor-engine.h"
#include "tailoring/tailor-runner.h"

#define N_PERSONS 150
#define N_ITEMS 70
#define NOISY "model=2pl persons=150 items=70 missing-share=0.2"
#define ERRORLESS "persons=150 items=70"

typedef enum
{
  PERSON_IDLE,     /* They may be given a question. */
  PERSON_THINKING, /* They have one. */
  PERSON_DONE,
} PersonState;

/* An engine, its driver's books, and the same test replayed in rounds to hold it against. */
typedef struct
{
  TailorCohort *cohort;
  TailorRunner *runner;
  const TailorOutcome *in_rounds;
  TailorEngine *engine;
  const TailorRunState *state;
  TailorRandom random;

  TailorAnswers *given;
  PersonState states[N_PERSONS];
  TailorResponse questions[N_PERSONS];
  gsize n_done;
} Driver;

static void
driver_init (Driver *self, const char *method, const char *simulation, guint64 seed)
{
  g_autoptr (TailorSettings) settings = tailor_test_method (method);

  *self = (Driver){
    .cohort = tailor_test_simulate (simulation, seed),
    .runner = tailor_runner_new (settings, N_PERSONS, N_ITEMS, TAILOR_RECORD_OUTCOME, NULL, NULL),
    .engine = tailor_engine_new (settings, N_PERSONS, N_ITEMS, NULL, NULL),
    .given = tailor_answers_new (N_PERSONS, N_ITEMS),
  };
  self->in_rounds = tailor_runner_run (self->runner, self->cohort, &(TailorSeed){ seed }, NULL);
  self->state = tailor_engine_get_state (self->engine);
  tailor_random_init (&self->random, &(TailorSeed){ seed }, TAILOR_PURPOSE_TEST, 0);
  tailor_engine_start (self->engine, &(TailorSeed){ seed }, self->in_rounds->precalibration);
}

static void
driver_clear (Driver *self)
{
  tailor_engine_free (self->engine);
  tailor_runner_free (self->runner);
  tailor_cohort_unref (self->cohort);
  tailor_answers_unref (self->given);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Driver, driver_clear)

static void
put_questions (Driver *self, const guint32 *persons, gsize n)
{
  TailorResponse questions[N_PERSONS];
  const gsize n_questions = tailor_engine_select (self->engine, persons, n, questions);

  for (gsize k = 0; k < n; k++)
    self->states[persons[k]] = PERSON_DONE;
  for (const TailorResponse *question = questions; question < questions + n_questions; question++)
    {
      const gsize person = question->person;

      g_assert_cmpint (self->states[person], ==, PERSON_DONE);
      g_assert_cmpint (tailor_answers_get (self->cohort->answers, person, question->item), !=,
                       TAILOR_MISSING);
      g_assert_cmpint (tailor_answers_get (self->given, person, question->item), ==,
                       TAILOR_MISSING);
      self->states[person] = PERSON_THINKING;
      self->questions[person] = *question;
    }
  self->n_done += n - n_questions;
}

static void
take_answers (Driver *self, const guint32 *persons, gsize n)
{
  TailorResponse responses[N_PERSONS];

  for (gsize k = 0; k < n; k++)
    {
      TailorResponse *response = &responses[k];

      *response = self->questions[persons[k]];
      response->answer = tailor_answers_get (self->cohort->answers, persons[k], response->item);
      tailor_answers_set (self->given, persons[k], response->item, response->answer);
      self->states[persons[k]] = PERSON_IDLE;
    }
  tailor_engine_record (self->engine, responses, n);
  tailor_engine_learn (self->engine);
}

/* A random few of the persons in @state, in random order. Every fifth person is slow. */
static gsize
draw_persons (Driver *self, PersonState state, guint32 *persons)
{
  guint32 order[N_PERSONS];
  gsize n = 0;

  tailor_random_sample (&self->random, order, self->state->n_persons, self->state->n_persons);
  for (gsize k = 0; k < self->state->n_persons; k++)
    if (self->states[order[k]] == state
        && tailor_random_below (&self->random, order[k] % 5 == 0 ? 12 : 3) == 0)
      persons[n++] = order[k];

  return n;
}

/* Whoever has answered has a score, nobody else has, and what was observed is never overruled. */
static const TailorEstimates *
check_estimates (Driver *self)
{
  const TailorEstimates *estimates = tailor_engine_estimate (self->engine);

  tailor_test_assert_same_answers (self->state->seen, self->given);
  g_assert_cmpuint (self->state->n_responses, ==, tailor_answers_count (self->given));
  /* A method that learns its items brings them to rest for the estimates alone. */
  if (estimates->bank == NULL)
    g_assert_cmpuint (tailor_engine_count_filled (self->engine), ==,
                      tailor_answers_count (estimates->relations));
  for (gsize i = 0; i < N_PERSONS; i++)
    {
      g_assert_cmpint (isfinite (estimates->person_scores[i]) != 0, ==,
                       self->state->n_asked[i] > 0);
      g_assert_cmpuint (self->state->n_asked[i], <=, self->state->rules.max_length);
    }
  for (gsize w = 0; w < N_PERSONS * self->given->stride; w++)
    {
      g_assert_cmphex (self->given->right[w] & ~estimates->relations->right[w], ==, 0);
      g_assert_cmphex (self->given->wrong[w] & ~estimates->relations->wrong[w], ==, 0);
      g_assert_cmphex (estimates->relations->right[w] & estimates->relations->wrong[w], ==, 0);
    }

  return estimates;
}

/* Persons join by and by, and answer out of step. Now and then somebody looks at the scores. */
static const TailorEstimates *
drive_live (Driver *self)
{
  for (gsize step = 1; self->n_done < N_PERSONS; step++)
    {
      const gsize n_new = tailor_random_below (&self->random, 4);
      guint32 persons[N_PERSONS];

      tailor_engine_add_persons (self->engine, MIN (n_new, N_PERSONS - self->state->n_persons),
                                 self->cohort->answers);
      put_questions (self, persons, draw_persons (self, PERSON_IDLE, persons));
      take_answers (self, persons, draw_persons (self, PERSON_THINKING, persons));
      if (step % 40 == 0)
        check_estimates (self);
    }

  return check_estimates (self);
}

static const TailorEstimates *
drive_one_by_one (Driver *self)
{
  while (self->n_done < N_PERSONS)
    {
      const guint32 person = tailor_engine_add_persons (self->engine, 1, self->cohort->answers);

      for (put_questions (self, &person, 1); self->states[person] == PERSON_THINKING;
           put_questions (self, &person, 1))
        take_answers (self, &person, 1);
    }

  return check_estimates (self);
}

/* A method that learns nothing from other persons cannot tell the drivers apart. One that does may
 * lose a little. */
static void
compare_with_rounds (const Driver *self, const char *method, const TailorEstimates *estimates)
{
  g_autoptr (TailorSettings) settings = tailor_test_method (method);
  const TailorMethodTraits traits = tailor_method_get_traits (settings);
  const double *in_rounds = self->in_rounds->estimates.person_scores;
  const double *truth = self->cohort->abilities;

  if (traits & TAILOR_METHOD_ADAPTS && !(traits & TAILOR_METHOD_KNOWS_ITEMS))
    {
      g_assert_cmpfloat (tailor_spearman (truth, estimates->person_scores, N_PERSONS), >,
                         tailor_spearman (truth, in_rounds, N_PERSONS) - 0.08);
      return;
    }

  tailor_test_assert_same_answers (self->given, self->in_rounds->seen);
  g_assert_cmpmem (estimates->person_scores, N_PERSONS * sizeof (double), in_rounds,
                   N_PERSONS * sizeof (double));
  g_assert_cmpmem (estimates->stops, N_PERSONS, self->in_rounds->estimates.stops, N_PERSONS);
}

static void
test_live (gconstpointer method)
{
  for (guint64 seed = 1; seed <= 2; seed++)
    {
      g_auto (Driver) driver;

      driver_init (&driver, method, NOISY, seed);
      compare_with_rounds (&driver, method, drive_live (&driver));
    }
}

static void
test_one_by_one (gconstpointer method)
{
  g_auto (Driver) driver;

  driver_init (&driver, method, NOISY, 3);
  compare_with_rounds (&driver, method, drive_one_by_one (&driver));
}

/* However the answers came in, TAILOR's relations are those that follow from them all. */
static void
test_tailor_forgets_the_order (void)
{
  g_autoptr (TailorSettings) settings = tailor_test_method ("method=tailor");
  g_autoptr (TailorAnswers) relations = tailor_answers_new (N_PERSONS, N_ITEMS);
  g_auto (Driver) driver;

  driver_init (&driver, "method=tailor", NOISY, 4);
  drive_live (&driver);
  tailor_method_from_settings (settings)->relate (settings, driver.given, NULL, relations, NULL);
  tailor_test_assert_same_answers (check_estimates (&driver)->relations, relations);
}

static void
test_errorless_finds_every_answer (gconstpointer method)
{
  g_auto (Driver) driver;

  driver_init (&driver, method, ERRORLESS, 5);
  tailor_test_assert_same_answers (drive_live (&driver)->relations, driver.cohort->answers);
  g_assert_cmpuint (driver.state->n_responses, <, N_PERSONS * N_ITEMS / 5);
}

/* Noisy answers that were selected before others settled their pairs contradict the order. */
static void
test_errorless_survives_contradictions (void)
{
  g_auto (Driver) driver;

  driver_init (&driver, "method=bayes errorless=true", NOISY, 6);
  g_assert_cmpfloat (
      tailor_spearman (driver.cohort->abilities, drive_live (&driver)->person_scores, N_PERSONS), >,
      0.3);
}

static void
test_exposure_cap (void)
{
  g_auto (Driver) driver;
  g_autoptr (TailorAnswers) by_item = NULL;
  gsize most = 0;

  driver_init (&driver, "method=cat length=10 max-exposure=0.3", NOISY, 7);
  drive_live (&driver);
  by_item = tailor_answers_transpose (driver.given);
  for (gsize j = 0; j < N_ITEMS; j++)
    most = MAX (most,
                tailor_answers_count_right (by_item, j) + tailor_answers_count_wrong (by_item, j));
  g_assert_cmpuint (most, ==, 45);
}

static void
test_everything_is_offered (void)
{
  g_autoptr (TailorSettings) settings = tailor_test_method ("method=fixed length=70");
  g_autoptr (TailorEngine) engine = tailor_engine_new (settings, 2, N_ITEMS, NULL, NULL);
  TailorResponse question;
  guint32 person;

  tailor_engine_start (engine, &(TailorSeed){ 8 }, NULL);
  person = tailor_engine_add_persons (engine, 1, NULL);
  while (tailor_engine_select (engine, &person, 1, &question) == 1)
    {
      question.answer = TAILOR_RIGHT;
      tailor_engine_record (engine, &question, 1);
    }
  g_assert_cmpfloat (tailor_engine_estimate (engine)->person_scores[0], ==, N_ITEMS);
  g_assert_cmpuint (tailor_engine_get_state (engine)->n_asked[0], ==, N_ITEMS);
}

static void
add_properties (const char *name, const char *stop_name, const char *stop)
{
  g_autofree char *live = g_strdup_printf ("/Tailor/Engine/%s/%s/live", name, stop_name);
  g_autofree char *serial = g_strdup_printf ("/Tailor/Engine/%s/%s/one-by-one", name, stop_name);
  g_autofree char *method = g_strdup_printf ("method=%s%s", name, stop);

  g_test_add_data_func_full (live, g_strdup (method), test_live, g_free);
  g_test_add_data_func_full (serial, g_strdup (method), test_one_by_one, g_free);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  for (const TailorMethodClass *const *klass = tailor_method_list (); *klass != NULL; klass++)
    {
      add_properties ((*klass)->name, "length", " length=15");
      add_properties ((*klass)->name, "usual-stop", "");
    }
  g_test_add_func ("/Tailor/Engine/tailor/forgets-the-order", test_tailor_forgets_the_order);
  g_test_add_data_func ("/Tailor/Engine/bayes/errorless", "method=bayes errorless=true",
                        test_errorless_finds_every_answer);
  g_test_add_data_func ("/Tailor/Engine/cat/errorless", "method=cat",
                        test_errorless_finds_every_answer);
  g_test_add_func ("/Tailor/Engine/bayes/contradictions", test_errorless_survives_contradictions);
  g_test_add_func ("/Tailor/Engine/exposure-cap", test_exposure_cap);
  g_test_add_func ("/Tailor/Engine/everything-is-offered", test_everything_is_offered);

  return g_test_run ();
}
