#include "tailoring/tailor-runner.h"

#include <time.h>

#include "irt/tailor-bank-sample.h"
#include "tailoring/tailor-engine.h"

struct _TailorRunner
{
  TailorSettings *settings;
  const TailorMethodClass *klass;
  TailorEngine *engine;
  const TailorRunState *state;
  TailorRecord record;
  TailorBank *bank;
  TailorPrecalibration *precalibration;
  gboolean precalibration_is_fixed;
  TailorRoundFunc round_func;
  gpointer round_data;

  TailorResponse *responses; /* Those of the present round. */
  TailorResponse *by_person; /* (nullable): room to sort them in, for the log. */
  GArray *totals;
  TailorLog *log;
  TailorOutcome outcome;
};

TailorRunner *
tailor_runner_new (const TailorSettings *settings,
                   gsize n_persons,
                   gsize n_items,
                   TailorRecord record,
                   TailorContext *context,
                   GError **error)
{
  TailorEngine *engine = tailor_engine_new (settings, n_persons, n_items, context, error);
  TailorRunner *self;

  if (engine == NULL)
    return NULL;

  self = g_new0 (TailorRunner, 1);
  self->settings = tailor_settings_copy (settings);
  self->klass = tailor_method_from_settings (settings);
  self->engine = engine;
  self->state = tailor_engine_get_state (engine);
  self->record = record;
  self->responses = g_new (TailorResponse, n_persons);
  if (record == TAILOR_RECORD_LOG)
    self->by_person = g_new0 (TailorResponse, n_persons);
  self->totals = g_array_sized_new (FALSE, FALSE, sizeof (TailorRoundTotals), 2 * n_items + 2);

  return self;
}

void
tailor_runner_free (TailorRunner *self)
{
  tailor_engine_free (self->engine);
  g_clear_pointer (&self->bank, tailor_bank_unref);
  g_clear_pointer (&self->precalibration, tailor_precalibration_unref);
  g_clear_pointer (&self->log, tailor_log_unref);
  g_free (self->responses);
  g_free (self->by_person);
  g_array_unref (self->totals);
  tailor_settings_free (self->settings);
  g_free (self);
}

gsize
tailor_runner_estimate_bytes (const TailorSettings *settings,
                              gsize n_persons,
                              gsize n_items,
                              guint n_threads)
{
  return tailor_engine_estimate_bytes (settings, n_persons, n_items, n_threads)
         + n_persons * sizeof (TailorResponse);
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
tailor_runner_set_round_func (TailorRunner *self, TailorRoundFunc func, gpointer user_data)
{
  self->round_func = func;
  self->round_data = user_data;
}

const TailorLog *
tailor_runner_get_log (const TailorRunner *self)
{
  return self->log;
}

void
tailor_outcome_get_exposure (const TailorOutcome *outcome, double *shares)
{
  g_autoptr (TailorAnswers) by_item = tailor_answers_transpose (outcome->seen);

  for (gsize j = 0; j < outcome->seen->n_items; j++)
    shares[j] =
        (double) (tailor_answers_count_right (by_item, j) + tailor_answers_count_wrong (by_item, j))
        / outcome->seen->n_persons;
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
prepare (TailorRunner *self, const TailorCohort *cohort, const TailorSeed *seed, GError **error)
{
  if (self->klass->prepare == NULL || self->precalibration_is_fixed)
    return TRUE;

  g_clear_pointer (&self->precalibration, tailor_precalibration_unref);
  self->precalibration =
      self->klass->prepare (self->settings, cohort, self->bank, seed, self->state->context, error);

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
  const guint64 *right = answers->right;
  const gsize stride = answers->stride;

  for (gsize k = 0; k < n; k++)
    questions[k].answer = tailor_bits_get (right + questions[k].person * stride, questions[k].item)
                              ? TAILOR_RIGHT
                              : TAILOR_WRONG;
}

/* Returns the number of responses in the round. */
static gsize
play_round (TailorRunner *self, const TailorAnswers *answers, gsize number)
{
  TailorRoundProgress round = { .number = number };
  TailorBatch batch;

  for (; tailor_engine_plan_batch (self->engine, &round, &batch); round.n_batches++)
    {
      TailorResponse *responses = self->responses + round.n_responses;
      const gsize n =
          tailor_engine_select (self->engine, batch.persons, batch.n_persons, responses);

      look_up_answers (answers, responses, n);
      tailor_engine_record (self->engine, responses, n);
      round.n_responses += n;
      if (round.n_responses > 0)
        tailor_engine_learn (self->engine);
      if (tailor_context_is_cancelled (self->state->context))
        break;
    }

  return round.n_responses;
}

/* Copies the round's @n responses to @sorted, by rising person. */
static void
sort_responses (TailorRunner *self, gsize n, TailorResponse *sorted)
{
  for (gsize k = 0; k < n; k++)
    self->by_person[self->responses[k].person] = self->responses[k];
  for (gsize i = 0, k = 0; k < n; i++)
    if (self->by_person[i].answer != TAILOR_MISSING)
      {
        sorted[k++] = self->by_person[i];
        self->by_person[i].answer = TAILOR_MISSING;
      }
}

static void
log_round (TailorRunner *self, gsize n_responses, guint64 n_filled)
{
  TailorRound *round = tailor_log_add_round (self->log, n_responses);

  sort_responses (self, n_responses, round->responses);
  tailor_engine_observe (self->engine, &round->scores);
  round->scores.n_filled = n_filled;

  if (tailor_context_is_cancelled (self->state->context))
    tailor_log_drop_round (self->log);
  else if (self->round_func != NULL)
    self->round_func (self->log, self->round_data);
}

static void
close_round (TailorRunner *self, gsize n_responses)
{
  TailorRoundTotals totals = { self->state->n_responses };

  if (self->record >= TAILOR_RECORD_FILL)
    totals.n_filled = tailor_engine_count_filled (self->engine);
  if (self->record == TAILOR_RECORD_LOG)
    log_round (self, n_responses, totals.n_filled);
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

const TailorOutcome *
tailor_runner_run (TailorRunner *self,
                   const TailorCohort *cohort,
                   const TailorSeed *seed,
                   GError **error)
{
  const TailorRunState *state = self->state;
  const TailorAnswers *answers = cohort->answers;
  const TailorEstimates *estimates;
  gsize n_responses = 0;
  double started;

  g_return_val_if_fail (
      answers->n_persons == state->max_persons && answers->n_items == state->n_items, NULL);

  g_clear_pointer (&self->log, tailor_log_unref);
  if (!prepare (self, cohort, seed, error))
    return NULL;

  started = cpu_seconds (state->context);
  g_array_set_size (self->totals, 0);
  if (self->record == TAILOR_RECORD_LOG)
    self->log = tailor_log_new (self->settings, answers->n_persons, answers->n_items);
  tailor_engine_start (self->engine, seed, self->precalibration);
  if (tailor_cohort_is_unlinked (cohort) && !is_on_bank (self))
    tailor_engine_keep_sets_apart (self->engine, cohort->design);
  tailor_engine_add_persons (self->engine, answers->n_persons, answers);

  /* The run ends with a round that asks nothing. */
  do
    {
      if (!tailor_context_check (state->context, error))
        return NULL;
      close_round (self, n_responses);
      n_responses = play_round (self, answers, self->totals->len - 1);
    }
  while (n_responses > 0);

  if (!tailor_context_check (state->context, error))
    return NULL;
  estimates = tailor_engine_estimate (self->engine);
  if (!tailor_context_check (state->context, error))
    return NULL;

  self->outcome = (TailorOutcome){
    .seen = state->seen,
    .n_asked = state->n_asked,
    .estimates = *estimates,
    .n_rounds = self->totals->len - 1,
    .totals = (const TailorRoundTotals *) self->totals->data,
    .cpu_seconds = cpu_seconds (state->context) - started,
    .precalibration = self->precalibration,
  };
  if (self->record == TAILOR_RECORD_LOG && estimates->bank != NULL)
    finish_bank (&self->outcome, cohort);

  return &self->outcome;
}
