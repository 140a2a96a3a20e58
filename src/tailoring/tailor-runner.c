#include "tailoring/tailor-runner.h"

#include <time.h>

struct _TailorDesk
{
  const TailorAnswers *answers;
  TailorAnswers *seen;
  guint64 *askable;
  guint32 *n_asked;
  guint16 *asked_now; /* By person: this round's item plus one, or 0. */
  gsize length;
};

struct _TailorRunner
{
  TailorSettings *settings;
  TailorMethod *method;
  TailorMethodTraits traits;
  TailorRecord record;
  TailorBank *bank;
  TailorPrecalibration *precalibration;
  gboolean precalibration_is_fixed;
  TailorRoundFunc round_func;
  gpointer round_data;

  TailorDesk desk;
  TailorSitting sitting;
  GArray *totals;
  TailorLog *log;
  TailorOutcome outcome;
};

TailorAnswer
tailor_desk_ask (TailorDesk *desk, gsize person, gsize item)
{
  const gsize stride = desk->seen->stride;
  guint64 *askable = desk->askable + person * stride;
  const gsize word = person * stride + item / 64;
  const guint64 bit = G_GUINT64_CONSTANT (1) << (item % 64);
  const guint64 right = desk->answers->right[word] & bit;

  g_assert (desk->asked_now[person] == 0 && tailor_bits_get (askable, item));

  desk->asked_now[person] = item + 1;
  /* No branch depends on the answer, which a good test makes unpredictable. */
  desk->seen->right[word] |= right;
  desk->seen->wrong[word] |= right ^ bit;
  tailor_bits_clear (askable, item);
  if (++desk->n_asked[person] == desk->length)
    memset (askable, 0, stride * sizeof (guint64));

  return 2 * (right != 0) - 1;
}

TailorRunner *
tailor_runner_new (const TailorSettings *settings,
                   gsize n_persons,
                   gsize n_items,
                   TailorRecord record,
                   TailorContext *context,
                   GError **error)
{
  g_autoptr (TailorRunner) self = g_new0 (TailorRunner, 1);
  const TailorMethodClass *klass = tailor_method_from_settings (settings);
  const gsize length = tailor_settings_get_integer (settings, "length");
  const gsize stride = tailor_bits_words (n_items);

  self->settings = tailor_settings_copy (settings);
  self->traits = tailor_method_get_traits (settings);
  self->record = record;
  self->totals = g_array_sized_new (FALSE, FALSE, sizeof (TailorRoundTotals), 2 * n_items + 2);
  self->desk = (TailorDesk){
    .seen = tailor_answers_new (n_persons, n_items),
    .askable = g_new0 (guint64, n_persons * stride),
    .n_asked = g_new0 (guint32, n_persons),
    .asked_now = g_new0 (guint16, n_persons),
    .length = length > 0 ? MIN (length, n_items) : n_items,
  };
  self->sitting = (TailorSitting){
    .n_persons = n_persons,
    .n_items = n_items,
    .stride = stride,
    .askable = self->desk.askable,
    .seen = self->desk.seen,
    .n_asked = self->desk.n_asked,
    .length = self->desk.length,
    .context = context,
  };
  self->outcome = (TailorOutcome){
    .seen = self->desk.seen,
    .n_asked = self->desk.n_asked,
    .estimates = {
      .person_scores = g_new (double, n_persons),
      .item_scores = g_new (double, n_items),
      .person_errors = g_new (double, n_persons),
      .stops = g_new (guint8, n_persons),
      .extreme = g_new (guint8, n_persons),
      .bank = self->traits & TAILOR_METHOD_LEARNS_BANK ? tailor_bank_new (n_items) : NULL,
      .relations = tailor_answers_new (n_persons, n_items),
    },
  };

  self->method = klass->create (self->settings, n_persons, n_items,
                                tailor_context_get_n_threads (context), error);
  if (self->method == NULL)
    return NULL;
  self->method->klass = klass;

  return g_steal_pointer (&self);
}

void
tailor_runner_free (TailorRunner *self)
{
  TailorEstimates *estimates = &self->outcome.estimates;

  if (self->method != NULL)
    self->method->klass->destroy (self->method);
  g_free (estimates->person_scores);
  g_free (estimates->item_scores);
  g_free (estimates->person_errors);
  g_free (estimates->stops);
  g_free (estimates->extreme);
  g_clear_pointer (&estimates->bank, tailor_bank_unref);
  tailor_answers_unref (estimates->relations);
  tailor_answers_unref (self->desk.seen);
  g_free (self->desk.askable);
  g_free (self->desk.n_asked);
  g_free (self->desk.asked_now);
  g_clear_pointer (&self->bank, tailor_bank_unref);
  g_clear_pointer (&self->precalibration, tailor_precalibration_unref);
  g_clear_pointer (&self->log, tailor_log_unref);
  g_array_unref (self->totals);
  tailor_settings_free (self->settings);
  g_free (self);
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
  const TailorMethodClass *klass = self->method->klass;

  if (klass->prepare == NULL || self->precalibration_is_fixed)
    return TRUE;

  g_clear_pointer (&self->precalibration, tailor_precalibration_unref);
  self->precalibration =
      klass->prepare (self->settings, cohort, self->bank, seed, self->sitting.context, error);

  return self->precalibration != NULL;
}

static void
open_desk (TailorDesk *desk, const TailorAnswers *answers)
{
  desk->answers = answers;
  tailor_answers_reset (desk->seen);
  memset (desk->n_asked, 0, answers->n_persons * sizeof (guint32));
  memset (desk->asked_now, 0, answers->n_persons * sizeof (guint16));
  for (gsize w = 0; w < answers->n_persons * answers->stride; w++)
    desk->askable[w] = answers->right[w] | answers->wrong[w];
}

static gsize
count_asked_now (const TailorDesk *desk)
{
  const gsize n_persons = desk->seen->n_persons;
  guint32 count = 0;

#pragma omp simd reduction(+ : count)
  for (gsize i = 0; i < n_persons; i++)
    count += desk->asked_now[i] != 0;

  return count;
}

static void
log_round (TailorRunner *self, gsize n_responses, guint64 n_filled)
{
  const TailorDesk *desk = &self->desk;
  TailorRound *round = tailor_log_add_round (self->log, n_responses);

  for (gsize i = 0, n = 0; n < n_responses; i++)
    if (desk->asked_now[i] != 0)
      {
        const gsize item = desk->asked_now[i] - 1;

        round->responses[n++] =
            (TailorResponse){ i, item, tailor_answers_get (desk->seen, i, item) };
      }
  self->method->klass->observe (self->method, &round->standing);
  round->standing.n_filled = n_filled;

  if (tailor_context_is_cancelled (self->sitting.context))
    tailor_log_drop_round (self->log);
  else if (self->round_func != NULL)
    self->round_func (self->log, self->round_data);
}

static void
close_round (TailorRunner *self, gsize n_responses)
{
  TailorRoundTotals totals = { n_responses };

  if (self->totals->len > 0)
    totals.n_responses +=
        g_array_index (self->totals, TailorRoundTotals, self->totals->len - 1).n_responses;
  if (self->record >= TAILOR_RECORD_FILL)
    totals.n_filled = self->method->klass->count_filled (self->method);
  if (self->record == TAILOR_RECORD_LOG)
    log_round (self, n_responses, totals.n_filled);
  g_array_append_val (self->totals, totals);
  memset (self->desk.asked_now, 0, self->sitting.n_persons * sizeof (guint16));
}

static void
preset_estimates (TailorRunner *self)
{
  const TailorSitting *sitting = &self->sitting;
  TailorEstimates *estimates = &self->outcome.estimates;

  for (gsize i = 0; i < sitting->n_persons; i++)
    {
      guint64 left = 0;

      for (gsize w = 0; w < sitting->stride; w++)
        left |= sitting->askable[i * sitting->stride + w];
      if (left != 0)
        estimates->stops[i] = TAILOR_STOP_SETTLED;
      else
        estimates->stops[i] =
            sitting->n_asked[i] == sitting->length && sitting->length < sitting->n_items
                ? TAILOR_STOP_LENGTH
                : TAILOR_STOP_NO_ITEMS;
      estimates->person_errors[i] = NAN;
      estimates->extreme[i] = 0;
    }
}

/* A score that rests on no answer would put its owner in the middle of the order. */
static void
unrank_the_unseen (TailorRunner *self)
{
  const TailorAnswers *seen = self->sitting.seen;
  TailorEstimates *estimates = &self->outcome.estimates;

  for (gsize i = 0; i < seen->n_persons; i++)
    if (self->sitting.n_asked[i] == 0)
      estimates->person_scores[i] = estimates->person_errors[i] = NAN;

  for (gsize w = 0; w < seen->stride && !(self->traits & TAILOR_METHOD_KNOWS_ITEMS); w++)
    {
      guint64 unasked = G_MAXUINT64 >> (64 - MIN (64, seen->n_items - 64 * w));

      for (gsize i = 0; i < seen->n_persons && unasked != 0; i++)
        unasked &= ~(tailor_answers_right_row (seen, i)[w] | tailor_answers_wrong_row (seen, i)[w]);
      while (unasked != 0)
        estimates->item_scores[64 * w + tailor_bits_pop (&unasked)] = NAN;
    }
}

const TailorOutcome *
tailor_runner_run (TailorRunner *self,
                   const TailorCohort *cohort,
                   const TailorSeed *seed,
                   GError **error)
{
  const TailorMethodClass *klass = self->method->klass;
  TailorSitting *sitting = &self->sitting;
  gsize n_responses = 0;
  double started;

  g_return_val_if_fail (cohort->answers->n_persons == sitting->n_persons
                            && cohort->answers->n_items == sitting->n_items,
                        NULL);

  g_clear_pointer (&self->log, tailor_log_unref);
  if (!prepare (self, cohort, seed, error))
    return NULL;

  started = cpu_seconds (sitting->context);
  sitting->seed = *seed;
  sitting->precalibration = self->precalibration;
  open_desk (&self->desk, cohort->answers);
  g_array_set_size (self->totals, 0);
  if (self->record == TAILOR_RECORD_LOG)
    self->log = tailor_log_new (self->settings, sitting->n_persons, sitting->n_items);

  klass->start (self->method, sitting);
  do
    {
      if (!tailor_context_check (sitting->context, error))
        return NULL;
      close_round (self, n_responses);
      klass->play (self->method, &self->desk);
    }
  while ((n_responses = count_asked_now (&self->desk)) > 0);

  if (!tailor_context_check (sitting->context, error))
    return NULL;
  preset_estimates (self);
  klass->finish (self->method, &self->outcome.estimates);
  if (!tailor_context_check (sitting->context, error))
    return NULL;
  unrank_the_unseen (self);

  self->outcome.n_rounds = self->totals->len - 1;
  self->outcome.totals = (const TailorRoundTotals *) self->totals->data;
  self->outcome.precalibration = self->precalibration;
  self->outcome.cpu_seconds = cpu_seconds (sitting->context) - started;

  return &self->outcome;
}
