#include "tailoring/tailor-runner.h"

#include <time.h>

#include "irt/tailor-bank-sample.h"
#include "tailoring/tailor-cut.h"
#include "tailoring/tailor-engine.h"
#include "tailoring/tailor-log-keeper.h"

/* Persons who come one by one are logged in so many groups at most. */
#define MAX_GROUPS 50

typedef struct
{
  const gsize *lengths;
  gsize n;
  gsize n_passed;
  TailorCheckpointFunc func;
  gpointer user_data;
} Checkpoints;

struct _TailorRunner
{
  TailorSettings *settings;
  const TailorMethodClass *klass;
  TailorEngine *engine;
  const TailorRunState *state;
  TailorRecord record;
  gboolean is_one_by_one;
  gboolean has_cut;
  TailorTestPlan *plan; /* (nullable) */
  TailorBank *bank;
  TailorPrecalibration *precalibration;
  gboolean precalibration_is_fixed;
  TailorRoundFunc round_func;
  gpointer round_data;
  Checkpoints checkpoints;
  double started; /* The CPU time at which the run began. */

  TailorResponse *responses; /* Those of the present batch. */
  guint32 *queue;            /* (nullable): the persons in the order in which they come alone. */
  GArray *totals;
  TailorLogKeeper *keeper; /* (nullable) */
  TailorLog *log;
  TailorOutcome outcome;
};

/* Takes over the @engine. */
static TailorRunner *
runner_new (const TailorSettings *settings, TailorEngine *engine, TailorRecord record)
{
  TailorRunner *self = g_new0 (TailorRunner, 1);
  const gsize n_persons = tailor_engine_get_state (engine)->max_persons;
  const gsize n_items = tailor_engine_get_state (engine)->n_items;

  self->settings = tailor_settings_copy (settings);
  self->klass = tailor_method_from_settings (settings);
  self->engine = engine;
  self->state = tailor_engine_get_state (engine);
  self->record = record;
  self->responses = g_new (TailorResponse, n_persons);
  self->has_cut = tailor_cut_is_given (settings);
  self->is_one_by_one = tailor_method_is_one_by_one (settings);
  if (self->is_one_by_one)
    self->queue = g_new (guint32, n_persons);
  if (record == TAILOR_RECORD_LOG)
    self->keeper = tailor_log_keeper_new (engine, self->is_one_by_one);
  self->totals = g_array_sized_new (FALSE, FALSE, sizeof (TailorRoundTotals),
                                    MAX (2 * n_items, MAX_GROUPS) + 2);

  return self;
}

TailorRunner *
tailor_runner_new (const TailorSettings *settings,
                   gsize n_persons,
                   gsize n_items,
                   TailorRecord record,
                   TailorContext *context,
                   GError **error)
{
  TailorEngine *engine = tailor_engine_new (settings, n_persons, n_items, context, error);

  return engine != NULL ? runner_new (settings, engine, record) : NULL;
}

TailorRunner *
tailor_runner_new_for_answers (const TailorSettings *settings,
                               const TailorAnswers *answers,
                               const TailorTestPlan *plan,
                               TailorRecord record,
                               TailorContext *context,
                               GError **error)
{
  TailorEngine *engine = tailor_engine_new_for_answers (settings, answers, plan, context, error);
  TailorRunner *self;

  if (engine == NULL)
    return NULL;

  self = runner_new (settings, engine, record);
  self->plan = tailor_test_plan_ref (plan);

  return self;
}

void
tailor_runner_free (TailorRunner *self)
{
  g_clear_pointer (&self->keeper, tailor_log_keeper_free);
  tailor_engine_free (self->engine);
  g_clear_pointer (&self->bank, tailor_bank_unref);
  g_clear_pointer (&self->precalibration, tailor_precalibration_unref);
  g_clear_pointer (&self->log, tailor_log_unref);
  g_free (self->responses);
  g_free (self->queue);
  g_clear_pointer (&self->plan, tailor_test_plan_unref);
  g_array_unref (self->totals);
  tailor_settings_free (self->settings);
  g_free (self);
}

gboolean
tailor_runner_set_plan (TailorRunner *self, const TailorTestPlan *plan, GError **error)
{
  TailorTestPlan *kept = tailor_test_plan_ref (plan);

  g_clear_pointer (&self->plan, tailor_test_plan_unref);
  self->plan = kept;

  return tailor_engine_set_plan (self->engine, plan, error);
}

void
tailor_runner_set_bank (TailorRunner *self, const TailorBank *bank)
{
  g_clear_pointer (&self->bank, tailor_bank_unref);
  self->bank = bank != NULL ? tailor_bank_ref (bank) : NULL;
}

void
tailor_runner_set_precalibration (TailorRunner *self, const TailorPrecalibration *precalibration)
{
  TailorPrecalibration *kept =
      precalibration != NULL ? tailor_precalibration_ref (precalibration) : NULL;

  g_clear_pointer (&self->precalibration, tailor_precalibration_unref);
  self->precalibration = kept;
  self->precalibration_is_fixed = kept != NULL;
}

void
tailor_runner_set_calibrated (TailorRunner *self, const TailorPrecalibration *calibrated)
{
  tailor_engine_set_calibrated (self->engine, calibrated);
}

void
tailor_runner_aim_at (TailorRunner *self, gsize length)
{
  tailor_engine_aim_at (self->engine, length);
}

void
tailor_runner_set_round_func (TailorRunner *self, TailorRoundFunc func, gpointer user_data)
{
  self->round_func = func;
  self->round_data = user_data;
}

void
tailor_runner_set_checkpoints (TailorRunner *self,
                               const gsize *lengths,
                               gsize n,
                               TailorCheckpointFunc func,
                               gpointer user_data)
{
  g_return_if_fail (!self->is_one_by_one);

  self->checkpoints = (Checkpoints){ lengths, n, 0, func, user_data };
}

const TailorLog *
tailor_runner_get_log (const TailorRunner *self)
{
  return self->log;
}

/* With one thread, other runs may be going on beside this one. */
static double
cpu_seconds (const TailorContext *context)
{
  struct timespec now;

  clock_gettime (tailor_context_get_n_threads (context) > 1 ? CLOCK_PROCESS_CPUTIME_ID
                                                            : CLOCK_THREAD_CPUTIME_ID,
                 &now);

  return now.tv_sec + now.tv_nsec * 1e-9;
}

static gboolean
have_same_points (const TailorAnswers *a, const TailorAnswers *b)
{
  if (a->full_points == NULL || b->full_points == NULL)
    return a->full_points == b->full_points;

  return memcmp (a->full_points, b->full_points, a->n_items) == 0;
}

/* A simulation draws its items anew for each run, so what they are worth and their attributes may
 * not be the plan's. Then the engine gets a plan that has them. */
static gboolean
adopt_items (TailorRunner *self, const TailorAnswers *answers, GError **error)
{
  const gboolean lacks_attributes = (self->plan == NULL || self->plan->item_attributes == NULL)
                                    && self->state->item_attributes != answers->item_attributes;
  g_autoptr (TailorTestPlan) plan = NULL;

  if (!lacks_attributes && have_same_points (answers, self->state->seen))
    return TRUE;

  plan = self->plan != NULL ? tailor_test_plan_select (self->plan, NULL, answers->n_items)
                            : tailor_test_plan_new (answers->n_items);
  g_free (plan->full_points);
  plan->full_points = g_memdup2 (answers->full_points, answers->n_items);
  if (plan->item_attributes == NULL && answers->item_attributes != NULL)
    plan->item_attributes = tailor_attributes_ref (answers->item_attributes);

  return tailor_engine_set_plan (self->engine, plan, error);
}

static gboolean
place_cut (TailorRunner *self, const TailorCohort *cohort, GError **error)
{
  const TailorAnswers *answers = cohort->answers;
  const TailorCutEvidence evidence = {
    tailor_count_full_points (answers->full_points, answers->n_items),
    answers,
    self->bank != NULL ? self->bank : cohort->bank,
  };
  double cut;

  if (!self->has_cut)
    cut = NAN;
  else if (self->plan != NULL && !isnan (self->plan->cut))
    cut = self->plan->cut;
  else if (self->plan != NULL && !isnan (self->plan->pass_rate))
    cut = tailor_cut_find_for_rate (answers, self->plan->pass_rate);
  else if (isnan (cut = tailor_cut_find (self->settings, &evidence, self->state->context, error)))
    return FALSE;

  tailor_engine_set_cut (self->engine, cut);

  return TRUE;
}

static gboolean
prepare (TailorRunner *self, const TailorCohort *cohort, const TailorSeed *seed, GError **error)
{
  if (self->klass->prepare == NULL || self->precalibration_is_fixed)
    return TRUE;

  g_clear_pointer (&self->precalibration, tailor_precalibration_unref);
  self->precalibration = self->klass->prepare (self->settings, self->state, cohort, self->bank,
                                               seed, self->state->context, error);

  return self->precalibration != NULL;
}

/* The user's bank puts its items on one scale, whatever the answers link. */
static gboolean
is_on_bank (const TailorRunner *self)
{
  return self->precalibration != NULL
         && self->precalibration->source == TAILOR_PRECALIBRATED_FROM_BANK;
}

/* Fills in the answers to @n @questions, each of which is on file. */
static void
look_up_answers (const TailorAnswers *answers, TailorResponse *questions, gsize n)
{
  /* A local copy, which the compiler knows that the stores below leave alone. */
  const TailorAnswers on_file = *answers;

  for (gsize k = 0; k < n; k++)
    {
      const gsize word =
          tailor_answers_find_word (&on_file, questions[k].person, questions[k].item);
      const gboolean is_right =
          tailor_bits_get (&on_file.right_words[word], questions[k].item % 64);

      questions[k].answer = is_right ? TAILOR_RIGHT : TAILOR_WRONG;
      questions[k].points = is_right;
    }
  for (gsize k = 0; answers->points != NULL && k < n; k++)
    questions[k].points =
        tailor_answers_get_points (answers, questions[k].person, questions[k].item);
}

static void
give_whole_test (TailorRunner *self, const TailorAnswers *answers, guint32 person)
{
  TailorResponse response;

  while (!tailor_context_is_cancelled (self->state->context)
         && tailor_engine_select (self->engine, &person, 1, &response) == 1)
    {
      look_up_answers (answers, &response, 1);
      tailor_engine_record (self->engine, &response, 1);
      tailor_engine_learn (self->engine);
      if (self->keeper != NULL)
        tailor_log_keeper_note (self->keeper, &response, 1);
    }
}

/* Gives their tests to the persons of the group that has this @number. Returns FALSE if there is no
 * such group. */
static gboolean
play_group (TailorRunner *self, const TailorAnswers *answers, gsize number)
{
  const gsize n_persons = answers->n_persons, n_groups = MIN (n_persons, MAX_GROUPS);

  if (number == n_groups)
    return FALSE;

  for (gsize k = number * n_persons / n_groups; k < (number + 1) * n_persons / n_groups; k++)
    give_whole_test (self, answers, self->queue[k]);

  return TRUE;
}

/* Returns FALSE if nobody was asked, which ends the run. */
static gboolean
play_round (TailorRunner *self, const TailorAnswers *answers, gsize number)
{
  TailorRoundProgress round = { .number = number };
  TailorBatch batch;

  for (; tailor_engine_plan_batch (self->engine, &round, &batch); round.n_batches++)
    {
      TailorResponse *responses = self->responses;
      const gsize n =
          tailor_engine_select (self->engine, batch.persons, batch.n_persons, responses);

      look_up_answers (answers, responses, n);
      tailor_engine_record (self->engine, responses, n);
      round.n_responses += n;
      if (round.n_responses > 0)
        tailor_engine_learn (self->engine);
      if (self->keeper != NULL)
        tailor_log_keeper_note (self->keeper, responses, n);
      if (tailor_context_is_cancelled (self->state->context))
        break;
    }

  return round.n_responses > 0;
}

static void
close_round (TailorRunner *self)
{
  TailorRoundTotals totals = { self->state->n_responses };

  if (self->record >= TAILOR_RECORD_FILL)
    totals.n_filled = tailor_engine_count_filled (self->engine);
  if (self->keeper != NULL
      && tailor_log_keeper_close_round (self->keeper, self->log, totals.n_filled)
      && self->round_func != NULL)
    self->round_func (self->log, self->round_data);
  g_array_append_val (self->totals, totals);
}

/* Readies a learned bank for keeping. The items of sets that nothing links are on no one scale, and
 * so make no bank. */
static void
finish_bank (TailorOutcome *outcome, const TailorCohort *cohort)
{
  if (tailor_cohort_is_unlinked (cohort))
    outcome->estimates.bank = NULL;
  else
    tailor_bank_set_sample (outcome->estimates.bank, outcome->seen, NULL);
}

static void
begin (TailorRunner *self, const TailorCohort *cohort, const TailorSeed *seed)
{
  const TailorAnswers *answers = cohort->answers;

  self->started = cpu_seconds (self->state->context);
  self->checkpoints.n_passed = 0;
  g_array_set_size (self->totals, 0);
  if (self->record == TAILOR_RECORD_LOG)
    {
      self->log = tailor_log_new (self->settings, answers->n_persons, answers->n_items);
      tailor_log_set_full_points (self->log, answers->full_points);
      tailor_log_keeper_reset (self->keeper);
    }

  /* A file may be sorted by score, so those who come alone do so in a random order. */
  if (self->is_one_by_one)
    {
      TailorRandom random;

      tailor_random_init (&random, seed, TAILOR_PURPOSE_ORDER, G_MAXUINT64);
      tailor_random_sample (&random, self->queue, answers->n_persons, answers->n_persons);
    }

  tailor_engine_start (self->engine, seed, self->precalibration);
  if (tailor_cohort_is_unlinked (cohort) && !is_on_bank (self))
    tailor_engine_keep_sets_apart (self->engine, cohort->design);
  tailor_engine_add_persons (self->engine, answers->n_persons, answers);
}

/* Fills the outcome by the answers so far, and hands it to the checkpoints up to @length, which
 * is G_MAXSIZE at the end. */
static void
take_stock (TailorRunner *self, gsize length)
{
  const TailorRunState *state = self->state;
  const gboolean wants_all = self->record > TAILOR_RECORD_SCORES
                             && (length == G_MAXSIZE || length == state->rules.aimed_length);
  const TailorEstimates *estimates = wants_all ? tailor_engine_estimate (self->engine)
                                               : tailor_engine_estimate_scores (self->engine);
  Checkpoints *points = &self->checkpoints;

  self->outcome = (TailorOutcome){
    .seen = state->seen,
    .n_asked = state->n_asked,
    .estimates = *estimates,
    .n_rounds = self->totals->len - 1,
    .totals = (const TailorRoundTotals *) self->totals->data,
    .cpu_seconds = cpu_seconds (state->context) - self->started,
    .precalibration = self->precalibration,
    .traits = self->klass->traits,
    .rules = state->rules,
    .blueprint = state->blueprint,
    .n_unmet = tailor_engine_count_unmet (self->engine),
    .n_over_cap = tailor_engine_count_over_cap (self->engine),
  };
  for (; points->n_passed < points->n && points->lengths[points->n_passed] <= length
         && !tailor_context_is_cancelled (state->context);
       points->n_passed++)
    points->func (&self->outcome, points->n_passed, points->user_data);
}

const TailorOutcome *
tailor_runner_run (TailorRunner *self,
                   const TailorCohort *cohort,
                   const TailorSeed *seed,
                   GError **error)
{
  const TailorRunState *state = self->state;
  const TailorAnswers *answers = cohort->answers;
  const Checkpoints *points = &self->checkpoints;
  gboolean goes_on = TRUE;

  g_return_val_if_fail (
      answers->n_persons == state->max_persons && answers->n_items == state->n_items, NULL);

  g_clear_pointer (&self->log, tailor_log_unref);
  if (!adopt_items (self, answers, error) || !place_cut (self, cohort, error)
      || !prepare (self, cohort, seed, error))
    return NULL;

  begin (self, cohort, seed);
  for (gsize round = 0; goes_on && !tailor_context_is_cancelled (state->context); round++)
    {
      close_round (self);
      if (points->n_passed < points->n && points->lengths[points->n_passed] <= round
          && !tailor_context_is_cancelled (state->context))
        take_stock (self, round);
      goes_on = self->is_one_by_one ? play_group (self, answers, round)
                                    : play_round (self, answers, round);
    }

  if (!tailor_context_check (state->context, error))
    return NULL;
  take_stock (self, G_MAXSIZE);
  if (!tailor_context_check (state->context, error))
    return NULL;

  if (self->record == TAILOR_RECORD_LOG && self->outcome.estimates.bank != NULL)
    finish_bank (&self->outcome, cohort);

  return &self->outcome;
}
