#include "tailoring/tailor-engine.h"

#include "tailoring/tailor-constraints.h"

/* A method that treats persons apart is handed them in blocks of this many. */
#define PERSON_BLOCK 256

struct _TailorEngine
{
  const TailorMethodClass *klass;
  TailorMethod *method;
  TailorStopRules rules;
  TailorConstraints *constraints; /* (nullable) */

  TailorRunState state;
  TailorAnswers *seen;
  guint32 *n_asked;
  guint64 *unasked;  /* By person: the items that are offered and not answered. */
  guint64 *narrowed; /* (nullable): the same under the constraints, as of their latest selection. */
  guint64 *set_items; /* (nullable): the rows of the state's unlinked sets. */

  guint32 *order;        /* Every person, for a round of one batch. */
  guint16 *block_counts; /* The questions that each block selected. */
  TailorEstimates estimates;
};

TailorEngine *
tailor_engine_new (const TailorSettings *settings,
                   gsize max_persons,
                   gsize n_items,
                   TailorContext *context,
                   GError **error)
{
  g_autoptr (TailorEngine) self = g_new0 (TailorEngine, 1);
  const TailorMethodClass *klass = tailor_method_from_settings (settings);
  const gsize stride = tailor_bits_words (n_items);

  self->klass = klass;
  self->rules = tailor_method_get_stop_rules (settings, n_items);
  if (tailor_constraints_are_set (settings))
    {
      self->constraints = tailor_constraints_new (settings, max_persons, n_items, error);
      if (self->constraints == NULL)
        return NULL;
      self->narrowed = g_new0 (guint64, max_persons * stride);
    }

  self->seen = tailor_answers_new (max_persons, n_items);
  self->n_asked = g_new0 (guint32, max_persons);
  self->unasked = g_new0 (guint64, max_persons * stride);
  self->order = g_new (guint32, max_persons);
  for (gsize i = 0; i < max_persons; i++)
    self->order[i] = i;
  self->block_counts = g_new (guint16, max_persons / PERSON_BLOCK + 1);
  self->state = (TailorRunState){
    .max_persons = max_persons,
    .n_items = n_items,
    .stride = stride,
    .eligible = self->narrowed != NULL ? self->narrowed : self->unasked,
    .seen = self->seen,
    .n_asked = self->n_asked,
    .rules = self->rules,
    .context = context,
  };
  self->estimates = (TailorEstimates){
    .person_scores = g_new (double, max_persons),
    .item_scores = g_new (double, n_items),
    .person_errors = g_new (double, max_persons),
    .stops = g_new (guint8, max_persons),
    .extreme = g_new (guint8, max_persons),
    .bank = klass->traits & TAILOR_METHOD_LEARNS_BANK ? tailor_bank_new (n_items) : NULL,
    .relations = tailor_answers_new (max_persons, n_items),
  };
  self->method = klass->create (settings, &self->state);
  self->method->state = &self->state;

  return g_steal_pointer (&self);
}

void
tailor_engine_free (TailorEngine *self)
{
  g_clear_pointer (&self->method, self->klass->destroy);
  g_clear_pointer (&self->constraints, tailor_constraints_free);
  g_clear_pointer (&self->seen, tailor_answers_unref);
  g_free (self->n_asked);
  g_free (self->unasked);
  g_free (self->narrowed);
  g_free (self->set_items);
  g_free (self->order);
  g_free (self->block_counts);
  g_free (self->estimates.person_scores);
  g_free (self->estimates.item_scores);
  g_free (self->estimates.person_errors);
  g_free (self->estimates.stops);
  g_free (self->estimates.extreme);
  g_clear_pointer (&self->estimates.bank, tailor_bank_unref);
  g_clear_pointer (&self->estimates.relations, tailor_answers_unref);
  g_free (self);
}

gsize
tailor_engine_estimate_bytes (const TailorSettings *settings,
                              gsize max_persons,
                              gsize n_items,
                              guint n_threads)
{
  /* Two each for the answers and the relations, and those of the eligible items. */
  const gsize n_rows = 5 + tailor_constraints_are_set (settings);
  const gsize per_person = n_rows * tailor_bits_words (n_items) * sizeof (guint64)
                           + 2 * (sizeof (guint32) + sizeof (double) + sizeof (guint8));
  const TailorMethodClass *klass = tailor_method_from_settings (settings);

  return max_persons * per_person + n_items * (sizeof (double) + sizeof (TailorItem))
         + klass->estimate_bytes (settings, max_persons, n_items, n_threads);
}

const TailorRunState *
tailor_engine_get_state (const TailorEngine *self)
{
  return &self->state;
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
  if (self->rules.is_usual && self->klass->prepare != NULL
      && tailor_precalibration_is_errorless (precalibration))
    state->rules = tailor_stop_rules_none (state->n_items);

  tailor_answers_reset (self->seen);
  memset (self->n_asked, 0, state->max_persons * sizeof (guint32));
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

/* The bits of word @w in a row that stand for items. */
static guint64
get_item_bits (const TailorRunState *state, gsize w)
{
  return G_MAXUINT64 >> (64 - MIN (64, state->n_items - 64 * w));
}

guint32
tailor_engine_add_persons (TailorEngine *self, gsize n, const TailorAnswers *offered)
{
  TailorRunState *state = &self->state;
  const gsize first = state->n_persons, end = first + n, stride = state->stride;

  g_assert (end <= state->max_persons);
  g_assert (offered == NULL || (end <= offered->n_persons && offered->n_items == state->n_items));

  for (gsize w = first * stride; w < end * stride; w++)
    self->unasked[w] =
        offered != NULL ? offered->right[w] | offered->wrong[w] : get_item_bits (state, w % stride);
  if (self->narrowed != NULL)
    memcpy (self->narrowed + first * stride, self->unasked + first * stride,
            n * stride * sizeof (guint64));

  state->n_persons = end;
  if (self->klass->add_persons != NULL)
    self->klass->add_persons (self->method, first, end);

  return first;
}

gboolean
tailor_engine_plan_batch (TailorEngine *self, const TailorRoundProgress *round, TailorBatch *batch)
{
  const TailorRunState *state = &self->state;

  if (self->klass->plan_batch != NULL)
    return self->klass->plan_batch (self->method, round, batch);
  if (round->n_batches > 0)
    return FALSE;

  /* Under constraints those who come first have the most to choose from, so the order is drawn. */
  if (self->constraints != NULL)
    {
      TailorRandom random;

      tailor_random_init (&random, &state->seed, TAILOR_PURPOSE_EXPOSURE, round->number);
      tailor_random_sample (&random, self->order, state->n_persons, state->n_persons);
    }
  *batch = (TailorBatch){ self->order, state->n_persons };

  return TRUE;
}

/* What one person is asked bears on what the next may be, so they take turns on one thread. */
static gsize
select_under_constraints (TailorEngine *self,
                          const guint32 *persons,
                          gsize n,
                          TailorResponse *questions)
{
  const TailorRunState *state = &self->state;
  gsize n_questions = 0;

  for (gsize k = 0; k < n; k++)
    {
      const gsize row = persons[k] * state->stride;

      if (k % PERSON_BLOCK == 0 && tailor_context_is_cancelled (state->context))
        return 0;

      for (gsize w = row; w < row + state->stride; w++)
        self->narrowed[w] = self->unasked[w];
      tailor_constraints_narrow (self->constraints, state, persons[k], self->narrowed + row);
      if (self->klass->select (self->method, &persons[k], 1, &questions[n_questions]) > 0)
        tailor_constraints_count (self->constraints, &questions[n_questions++]);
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

  self->block_counts[first / PERSON_BLOCK] = self->klass->select (
      self->method, selection->persons + first, end - first, selection->questions + first);
}

gsize
tailor_engine_select (TailorEngine *self,
                      const guint32 *persons,
                      gsize n,
                      TailorResponse *questions)
{
  gsize n_questions = 0;

  if (self->constraints != NULL)
    return select_under_constraints (self, persons, n, questions);
  if (!self->klass->treats_persons_apart)
    return self->klass->select (self->method, persons, n, questions);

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
  const gsize stride = self->state.stride, max_length = self->state.rules.max_length;
  guint64 *restrict right = self->seen->right;
  guint64 *restrict wrong = self->seen->wrong;
  guint64 *restrict unasked = self->unasked;
  guint32 *restrict n_asked = self->n_asked;

  for (gsize k = first; k < end; k++)
    {
      const TailorResponse response = recording->responses[k];
      const gsize word = response.person * stride + response.item / 64;
      const guint64 bit = G_GUINT64_CONSTANT (1) << (response.item % 64);
      /* No branch depends on the answer, which a good test makes unpredictable. */
      const guint64 passed = (guint64) (response.answer == TAILOR_RIGHT) << (response.item % 64);

      g_assert (unasked[word] & bit);
      right[word] |= passed;
      wrong[word] |= passed ^ bit;
      unasked[word] ^= bit;
      if (++n_asked[response.person] == max_length)
        memset (unasked + response.person * stride, 0, stride * sizeof (guint64));
    }
  self->klass->record (self->method, recording->responses + first, end - first);
}

void
tailor_engine_record (TailorEngine *self, const TailorResponse *responses, gsize n)
{
  Recording recording = { self, responses };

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
  self->klass->observe (self->method, scores);
}

static void
preset_estimates (TailorEngine *self)
{
  const TailorRunState *state = &self->state;
  TailorEstimates *estimates = &self->estimates;

  for (gsize i = 0; i < state->max_persons; i++)
    {
      const gboolean has_items = i < state->n_persons && tailor_run_state_has_eligible (state, i);

      estimates->stops[i] = has_items ? TAILOR_STOP_SETTLED : TAILOR_STOP_NO_ITEMS;
      estimates->person_errors[i] = NAN;
      estimates->extreme[i] = 0;
    }
}

/* A score that rests on no answer would put its owner in the middle of the order. */
static void
complete_persons (TailorEngine *self)
{
  TailorEstimates *estimates = &self->estimates;

  for (gsize i = 0; i < self->state.max_persons; i++)
    {
      const TailorProgress progress = { self->n_asked[i], estimates->person_errors[i] };
      const TailorStop stop = tailor_stop_rules_judge (&self->state.rules, progress);

      if (stop != TAILOR_STOP_NONE)
        estimates->stops[i] = stop;
      if (self->n_asked[i] == 0)
        estimates->person_scores[i] = estimates->person_errors[i] = NAN;
    }
}

static void
unrank_unasked_items (TailorEngine *self)
{
  const TailorAnswers *seen = self->seen;

  for (gsize w = 0; w < seen->stride; w++)
    {
      guint64 unasked = get_item_bits (&self->state, w);

      for (gsize i = 0; i < self->state.n_persons && unasked != 0; i++)
        unasked &= ~(tailor_answers_right_row (seen, i)[w] | tailor_answers_wrong_row (seen, i)[w]);
      while (unasked != 0)
        self->estimates.item_scores[64 * w + tailor_bits_pop (&unasked)] = NAN;
    }
}

const TailorEstimates *
tailor_engine_estimate (TailorEngine *self)
{
  preset_estimates (self);
  self->klass->estimate (self->method, &self->estimates);
  complete_persons (self);
  if (!(self->klass->traits & TAILOR_METHOD_KNOWS_ITEMS))
    unrank_unasked_items (self);

  return &self->estimates;
}
