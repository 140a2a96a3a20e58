#include "tailoring/tailor-engine.h"

#include "tailoring/tailor-answer-sheet.h"
#include "tailoring/tailor-constraints.h"
#include "tailoring/tailor-estimates.h"
#include "tailoring/tailor-exposure.h"
#include "tailoring/tailor-run-size.h"

/* A method that treats persons apart is handed them in blocks of this many. */
#define PERSON_BLOCK 256

struct _TailorEngine
{
  const TailorMethodClass *klass;
  TailorMethod *method;
  TailorStopRules set_rules; /* As the settings have them, */
  TailorStopRules rules;     /* and under the plan. */
  gboolean has_given_length;
  gsize aimed_length; /* 0 for the greatest. */
  double max_exposure;
  TailorTestPlan *plan;           /* (nullable) */
  TailorConstraints *constraints; /* (nullable) */
  gsize swept_round;              /* One more than the latest round that ended with a sweep. */

  TailorRunState state;
  TailorAnswerSheet sheet;
  /* (nullable): its unasked items under the constraints, as of each person's latest selection. */
  guint64 *narrowed;
  guint64 *set_items; /* (nullable): the rows of the state's unlinked sets. */

  guint32 *order;        /* Every person, for a round of one batch. */
  guint16 *block_counts; /* The questions that each block selected. */
  TailorEstimates estimates;
};

static double
get_max_exposure (const TailorSettings *settings)
{
  return tailor_method_get_traits (settings) & TAILOR_METHOD_CAPS_EXPOSURE
             ? tailor_settings_get_real (settings, "max-exposure")
             : 1;
}

/* Replaces the constraints by the cap and the @frame (nullable) (transfer full). */
static void
constrain (TailorEngine *self, TailorTestFrame *frame)
{
  TailorRunState *state = &self->state;

  g_clear_pointer (&self->constraints, tailor_constraints_free);
  state->eligible = self->sheet.unasked;
  state->unfinished = NULL;
  if (frame == NULL && self->max_exposure == 1)
    return;

  self->constraints = tailor_constraints_new (frame, self->max_exposure, self->klass, self->method);
  if (self->narrowed == NULL)
    self->narrowed = g_new0 (guint64, state->seen->n_words);
  state->eligible = self->narrowed;
  state->unfinished = tailor_constraints_get_unfinished (self->constraints);
}

static TailorEngine *
engine_new (const TailorSettings *settings,
            const TailorRunSize *size,
            TailorContext *context,
            GError **error)
{
  g_autoptr (TailorEngine) self = g_new0 (TailorEngine, 1);
  const TailorMethodClass *klass = tailor_method_from_settings (settings);
  const gsize max_persons = size->n_persons, n_items = size->n_items;

  self->klass = klass;
  self->rules = self->set_rules = tailor_method_get_stop_rules (settings, n_items);
  self->has_given_length = tailor_settings_get_integer (settings, "length") > 0;
  self->max_exposure = get_max_exposure (settings);
  if (!tailor_run_size_check (size, settings, error)
      || !tailor_exposure_check (self->max_exposure, n_items,
                                 self->has_given_length ? self->rules.max_length : 1, error))
    return NULL;

  tailor_answer_sheet_init (&self->sheet, max_persons, n_items, size->shape);
  self->order = g_new (guint32, max_persons);
  for (gsize i = 0; i < max_persons; i++)
    self->order[i] = i;
  self->block_counts = g_new (guint16, max_persons / PERSON_BLOCK + 1);
  self->state = (TailorRunState){
    .max_persons = max_persons,
    .n_items = n_items,
    .stride = self->sheet.seen->stride,
    .eligible = self->sheet.unasked,
    .seen = self->sheet.seen,
    .n_asked = self->sheet.n_asked,
    .rules = self->rules,
    .context = context,
  };
  tailor_estimates_init (&self->estimates, klass->traits, self->sheet.seen);
  self->method = klass->create (settings, &self->state);
  self->method->state = &self->state;
  constrain (self, NULL);

  return g_steal_pointer (&self);
}

TailorEngine *
tailor_engine_new (const TailorSettings *settings,
                   gsize max_persons,
                   gsize n_items,
                   TailorContext *context,
                   GError **error)
{
  return engine_new (settings, &(TailorRunSize){ max_persons, n_items }, context, error);
}

TailorEngine *
tailor_engine_new_for_answers (const TailorSettings *settings,
                               const TailorAnswers *answers,
                               const TailorTestPlan *plan,
                               TailorContext *context,
                               GError **error)
{
  const TailorRunSize size = tailor_run_size_of_answers (settings, answers, plan);
  g_autoptr (TailorEngine) self = engine_new (settings, &size, context, error);

  return self != NULL && tailor_engine_set_plan (self, plan, error) ? g_steal_pointer (&self)
                                                                    : NULL;
}

void
tailor_engine_free (TailorEngine *self)
{
  g_clear_pointer (&self->method, self->klass->destroy);
  g_clear_pointer (&self->constraints, tailor_constraints_free);
  tailor_answer_sheet_clear (&self->sheet);
  g_free (self->narrowed);
  g_free (self->set_items);
  g_free (self->order);
  g_free (self->block_counts);
  tailor_estimates_clear (&self->estimates);
  g_clear_pointer (&self->plan, tailor_test_plan_unref);
  g_free (self);
}

const TailorRunState *
tailor_engine_get_state (const TailorEngine *self)
{
  return &self->state;
}

/* Only a method that adapts ends a test sooner than it must. One without errors does so once no
 * pair is open. */
static gboolean
may_end_early (const TailorEngine *self)
{
  const TailorMethodTraits traits = self->klass->traits;

  return traits & TAILOR_METHOD_ADAPTS
         && (!(traits & TAILOR_METHOD_STOPS_AT_PRECISION) || !isnan (self->set_rules.precision)
             || self->set_rules.certainty < 1);
}

static gboolean
follow_blueprint (TailorEngine *self, const TailorRules *blueprint, GError **error)
{
  const TailorTestLength length = { self->set_rules.max_length, self->has_given_length,
                                    may_end_early (self) };
  TailorTestFrame *frame = NULL;

  if (blueprint != NULL
      && (frame = tailor_test_frame_new (blueprint, length, self->state.context, error)) == NULL)
    return FALSE;

  if (frame != NULL)
    self->rules.max_length = frame->max_length;
  constrain (self, frame);

  return frame == NULL || tailor_test_frame_check_exposure (frame, self->max_exposure, error);
}

gboolean
tailor_engine_set_plan (TailorEngine *self, const TailorTestPlan *plan, GError **error)
{
  TailorTestPlan *kept = tailor_test_plan_ref (plan);
  TailorRunState *state = &self->state;

  g_assert (plan->n_items == state->n_items);
  g_assert (plan->rules == NULL || state->seen->shape == NULL);

  g_clear_pointer (&self->plan, tailor_test_plan_unref);
  self->plan = kept;
  self->rules = self->set_rules;
  self->rules.cut = plan->cut;
  state->blueprint = plan->rules;
  state->item_attributes = plan->item_attributes;
  state->prior_bank = plan->prior_bank;
  tailor_answer_sheet_set_full_points (&self->sheet, plan->full_points);
  if ((self->klass->traits & TAILOR_METHOD_USES_NET_SCORES
       && !tailor_pairs_check (state->seen, error))
      || !follow_blueprint (self, plan->rules, error))
    return FALSE;

  state->rules = self->rules;

  return TRUE;
}

void
tailor_engine_set_cut (TailorEngine *self, double cut)
{
  self->state.rules.cut = self->rules.cut = cut;
}

void
tailor_engine_aim_at (TailorEngine *self, gsize length)
{
  self->aimed_length = length;
}

void
tailor_engine_set_calibrated (TailorEngine *self, const TailorPrecalibration *calibrated)
{
  self->state.calibrated = calibrated;
}

void
tailor_engine_start (TailorEngine *self,
                     const TailorSeed *seed,
                     const TailorPrecalibration *precalibration)
{
  TailorRunState *state = &self->state;

  g_return_if_fail (precalibration != NULL || self->klass->prepare == NULL);

  state->n_persons = 0;
  state->n_responses = 0;
  state->unlinked = (TailorUnlinkedSets){ 0 };
  state->seed = *seed;
  state->precalibration = precalibration;
  state->rules = self->rules;
  /* On errorless items every answer can be settled, so by default nothing less is enough. */
  if (self->rules.is_usual && state->blueprint == NULL && self->klass->prepare != NULL
      && tailor_precalibration_is_errorless (precalibration))
    {
      state->rules = tailor_stop_rules_none (state->n_items);
      state->rules.cut = self->rules.cut;
    }
  state->rules.aimed_length = self->aimed_length > 0 ? self->aimed_length : state->rules.max_length;

  self->swept_round = 0;
  tailor_answer_sheet_reset (&self->sheet);
  if (self->constraints != NULL)
    tailor_constraints_reset (self->constraints);
  self->klass->start (self->method);
}

void
tailor_engine_keep_sets_apart (TailorEngine *self, const TailorBooklets *design)
{
  TailorRunState *state = &self->state;

  g_free (self->set_items);
  self->set_items = g_new0 (guint64, design->n_linked_sets * state->stride);
  for (gsize j = 0; j < state->n_items; j++)
    if (design->set_of_item[j] != TAILOR_UNPLACED)
      tailor_bits_set (self->set_items + design->set_of_item[j] * state->stride, j);
  state->unlinked =
      (TailorUnlinkedSets){ design->n_linked_sets, design->set_of_person, self->set_items };
}

guint32
tailor_engine_add_persons (TailorEngine *self, gsize n, const TailorAnswers *offered)
{
  TailorRunState *state = &self->state;
  const gsize first = state->n_persons, end = first + n;

  tailor_answer_sheet_offer (&self->sheet, first, end, offered);
  for (gsize i = first; self->constraints != NULL && i < end; i++)
    tailor_answer_sheet_copy_unasked (&self->sheet, i, self->narrowed);

  state->n_persons = end;
  if (self->klass->add_persons != NULL)
    self->klass->add_persons (self->method, first, end);

  return first;
}

/* A method that has nothing left to ask may plan no batch for those whose tests fall short of the
 * blueprint. Then the round ends with a sweep of them. */
static gboolean
plan_sweep (TailorEngine *self, const TailorRoundProgress *round, TailorBatch *batch)
{
  const TailorRunState *state = &self->state;
  gsize n = 0;

  if (state->blueprint == NULL || round->n_responses > 0)
    return FALSE;

  for (gsize i = 0; i < state->n_persons; i++)
    if (state->unfinished[i])
      self->order[n++] = i;
  self->swept_round = round->number + 1;
  *batch = (TailorBatch){ self->order, n };

  return n > 0;
}

gboolean
tailor_engine_plan_batch (TailorEngine *self, const TailorRoundProgress *round, TailorBatch *batch)
{
  const TailorRunState *state = &self->state;

  if (self->klass->plan_batch != NULL)
    return self->swept_round != round->number + 1
           && (self->klass->plan_batch (self->method, round, batch)
               || plan_sweep (self, round, batch));
  if (round->n_batches > 0)
    return FALSE;

  /* Under a cap those who come first have the most to choose from, so the order is drawn. */
  if (self->max_exposure < 1)
    {
      TailorRandom random;

      tailor_random_init (&random, &state->seed, TAILOR_PURPOSE_EXPOSURE, round->number);
      tailor_random_sample (&random, self->order, state->n_persons, state->n_persons);
    }
  *batch = (TailorBatch){ self->order, state->n_persons };

  return TRUE;
}

static gsize
select_on_one_thread (TailorEngine *self,
                      const guint32 *persons,
                      gsize n,
                      guint worker,
                      TailorResponse *questions)
{
  gsize n_questions = 0;

  if (self->constraints == NULL)
    return self->klass->select (self->method, persons, n, questions);

  for (gsize k = 0; k < n; k++)
    {
      const gsize row = tailor_answers_get_row (self->state.seen, persons[k]).first;

      if (k % PERSON_BLOCK == 0 && tailor_context_is_cancelled (self->state.context))
        return 0;
      n_questions += tailor_constraints_select (
          self->constraints,
          (TailorTurn){ persons[k], worker, self->sheet.unasked + row, self->narrowed + row },
          &questions[n_questions]);
    }

  return n_questions;
}

typedef struct
{
  TailorEngine *engine;
  const guint32 *persons;
  TailorResponse *questions;
} Selection;

static void
select_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Selection *selection = user_data;
  TailorEngine *self = selection->engine;

  self->block_counts[first / PERSON_BLOCK] = select_on_one_thread (
      self, selection->persons + first, end - first, worker, selection->questions + first);
}

gsize
tailor_engine_select (TailorEngine *self,
                      const guint32 *persons,
                      gsize n,
                      TailorResponse *questions)
{
  gsize n_questions = 0;

  for (gsize k = 0; self->constraints != NULL && k < n; k++)
    tailor_constraints_admit (self->constraints, persons[k]);

  /* Under a cap, what one person is asked bears on what the next may be. */
  if (!self->klass->treats_persons_apart || self->max_exposure < 1)
    return select_on_one_thread (self, persons, n, 0, questions);

  tailor_parallel_for (self->state.context, n, PERSON_BLOCK, select_block,
                       &(Selection){ self, persons, questions });
  if (tailor_context_is_cancelled (self->state.context))
    return 0;

  for (gsize first = 0; first < n; first += PERSON_BLOCK)
    {
      const gsize count = self->block_counts[first / PERSON_BLOCK];

      if (n_questions < first)
        memmove (questions + n_questions, questions + first, count * sizeof (TailorResponse));
      n_questions += count;
    }

  return n_questions;
}

void
tailor_engine_put (TailorEngine *self, const TailorResponse *questions, gsize n)
{
  for (gsize k = 0; self->constraints != NULL && k < n; k++)
    tailor_constraints_impose (self->constraints, &questions[k]);
}

typedef struct
{
  TailorEngine *engine;
  const TailorResponse *responses;
} Recording;

static void
record_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Recording *recording = user_data;
  TailorEngine *self = recording->engine;
  const TailorResponse *responses = recording->responses + first;
  const gsize n = end - first;

  tailor_answer_sheet_enter (&self->sheet, responses, n, self->state.rules.max_length);
  for (gsize k = 0; self->constraints != NULL && k < n; k++)
    tailor_answer_sheet_copy_unasked (&self->sheet, responses[k].person, self->narrowed);
  self->klass->record (self->method, responses, n);
}

void
tailor_engine_record (TailorEngine *self, const TailorResponse *responses, gsize n)
{
  Recording recording = { self, responses };

  tailor_engine_put (self, responses, n);
  self->state.n_responses += n;
  if (self->klass->treats_persons_apart)
    tailor_parallel_for (self->state.context, n, PERSON_BLOCK, record_block, &recording);
  else if (n > 0)
    record_block (0, n, 0, &recording);
}

void
tailor_engine_learn (TailorEngine *self)
{
  if (self->klass->learn != NULL)
    self->klass->learn (self->method);
}

guint64
tailor_engine_count_filled (TailorEngine *self)
{
  return self->klass->count_filled (self->method);
}

void
tailor_engine_observe (TailorEngine *self, TailorRoundScores *scores)
{
  for (gsize i = 0; scores->person_errors != NULL && i < self->state.max_persons; i++)
    scores->person_errors[i] = NAN;
  self->klass->observe (self->method, scores);
}

TailorStanding
tailor_engine_observe_person (TailorEngine *self, gsize person)
{
  return self->klass->observe_person != NULL ? self->klass->observe_person (self->method, person)
                                             : (TailorStanding){ NAN, NAN };
}

gsize
tailor_engine_count_unmet (TailorEngine *self)
{
  return self->constraints != NULL ? tailor_constraints_count_unmet (self->constraints) : 0;
}

gsize
tailor_engine_count_over_cap (const TailorEngine *self)
{
  return self->constraints != NULL ? tailor_constraints_count_over_cap (self->constraints) : 0;
}

const TailorEstimates *
tailor_engine_estimate (TailorEngine *self)
{
  tailor_estimates_make (&self->estimates, self->klass, self->method, FALSE);

  return &self->estimates;
}

const TailorEstimates *
tailor_engine_estimate_scores (TailorEngine *self)
{
  tailor_estimates_make (&self->estimates, self->klass, self->method,
                         isnan (self->state.rules.cut));

  return &self->estimates;
}
