#include "tailoring/tailor-constraints.h"

#include "assembly/tailor-pacing.h"
#include "tailoring/tailor-exposure.h"

typedef enum
{
  STAGE_ABSENT,
  STAGE_UNPLANNED, /* They need a shadow test. */
  STAGE_PLANNED,
  STAGE_SHORT, /* Their items cannot make a whole one, so they get as much of one as can be. */
} Stage;

struct _TailorConstraints
{
  const TailorMethodClass *klass;
  TailorMethod *method;
  const TailorRunState *state;
  TailorTestFrame *frame;   /* (nullable) */
  TailorExposure *exposure; /* (nullable) */
  guint64 *pinned;          /* The row of items that must be given, whatever the cap. */

  gsize n_begun;
  /* By person. */
  guint8 *stages;
  guint8 *unfinished;
  float *prices; /* Of the budget, where tests are paced. */
  guint64 *held; /* A row: their shadow test, or without a blueprint the items put to them. */

  GPtrArray *shadows; /* One for each worker, under a blueprint. */
  GPtrArray *pacings; /* The same, where the method's tests are paced. */
};

TailorConstraints *
tailor_constraints_new (TailorTestFrame *frame,
                        double max_exposure,
                        const TailorMethodClass *klass,
                        TailorMethod *method)
{
  TailorConstraints *self = g_new0 (TailorConstraints, 1);
  const TailorRunState *state = method->state;

  self->klass = klass;
  self->method = method;
  self->state = state;
  self->frame = frame;
  if (max_exposure < 1)
    self->exposure = tailor_exposure_new (max_exposure, state->max_persons, state->n_items);
  self->pinned = g_new0 (guint64, state->stride);
  self->stages = g_new0 (guint8, state->max_persons);
  self->unfinished = g_new0 (guint8, state->max_persons);
  self->prices = g_new0 (float, state->max_persons);
  self->held = g_new0 (guint64, state->seen->n_words);
  self->shadows = g_ptr_array_new_with_free_func ((GDestroyNotify) tailor_shadow_free);
  self->pacings = g_ptr_array_new_with_free_func ((GDestroyNotify) tailor_pacing_free);
  if (frame == NULL)
    return self;

  for (gsize l = 0; l < frame->index->n_limits; l++)
    for (gsize w = 0; frame->index->limits[l].kind == TAILOR_RULE_PINNED && w < state->stride; w++)
      self->pinned[w] |= tailor_rule_index_get_members (frame->index, l)[w];
  for (guint t = 0; t < tailor_context_get_n_threads (state->context); t++)
    {
      TailorShadow *shadow = tailor_shadow_new (frame->index);

      if (self->exposure != NULL)
        {
          shadow->loads = self->exposure->loads;
          shadow->load_share = 1.0 / self->exposure->final_limit;
        }
      g_ptr_array_add (self->shadows, shadow);
      if (klass->weigh != NULL && tailor_pacing_applies (frame->index))
        g_ptr_array_add (self->pacings, tailor_pacing_new (shadow));
    }

  return self;
}

void
tailor_constraints_free (TailorConstraints *self)
{
  g_ptr_array_unref (self->shadows);
  g_ptr_array_unref (self->pacings);
  g_clear_pointer (&self->frame, tailor_test_frame_free);
  g_clear_pointer (&self->exposure, tailor_exposure_free);
  g_free (self->pinned);
  g_free (self->stages);
  g_free (self->unfinished);
  g_free (self->prices);
  g_free (self->held);
  g_free (self);
}

void
tailor_constraints_reset (TailorConstraints *self)
{
  const TailorRunState *state = self->state;

  self->n_begun = 0;
  memset (self->stages, STAGE_ABSENT, state->max_persons);
  memset (self->unfinished, self->frame != NULL, state->max_persons);
  memset (self->prices, 0, state->max_persons * sizeof (float));
  memset (self->held, 0, state->seen->n_words * sizeof (guint64));
  if (self->exposure != NULL)
    tailor_exposure_reset (self->exposure);
}

const guint8 *
tailor_constraints_get_unfinished (const TailorConstraints *self)
{
  return self->unfinished;
}

void
tailor_constraints_admit (TailorConstraints *self, gsize person)
{
  if (self->stages[person] != STAGE_ABSENT)
    return;

  self->stages[person] = STAGE_UNPLANNED;
  if (self->exposure != NULL)
    tailor_exposure_set_n_begun (self->exposure, ++self->n_begun);
}

static guint64 *
get_held (const TailorConstraints *self, gsize person)
{
  return self->held + tailor_answers_get_row (self->state->seen, person).first;
}

static void
copy_row (const TailorConstraints *self, guint64 *to, const guint64 *from)
{
  memcpy (to, from, self->state->stride * sizeof (guint64));
}

static void
hold (TailorConstraints *self, gsize person, const guint64 *items)
{
  if (self->exposure != NULL)
    tailor_exposure_move (self->exposure, get_held (self, person), items);
  copy_row (self, get_held (self, person), items);
}

/* Returns FALSE if @person held it already. */
static gboolean
hold_item (TailorConstraints *self, gsize person, gsize item)
{
  guint64 *word = &self->held[tailor_answers_find_word (self->state->seen, person, item)];

  if (tailor_bits_get (word, item % 64))
    return FALSE;

  tailor_bits_set (word, item % 64);
  if (self->exposure != NULL)
    tailor_exposure_add (self->exposure, item);

  return TRUE;
}

/* Fills @allowed with the unasked items that are not @closed (nullable) to the person. Returns
 * whether there are any. */
static gboolean
find_allowed (const TailorConstraints *self,
              const TailorTurn *turn,
              const guint64 *closed,
              guint64 *allowed)
{
  const TailorAnswerRow row = tailor_answers_get_row (self->state->seen, turn->person);
  const guint64 *held = get_held (self, turn->person);
  guint64 any = 0;

  for (gsize w = 0; w < row.n_words; w++)
    {
      const gsize place = tailor_answer_row_get_place (&row, w);
      const guint64 barred = closed != NULL ? closed[place] & ~held[w] & ~self->pinned[place] : 0;

      allowed[w] = turn->unasked[w] & ~barred;
      any |= allowed[w];
    }

  return any != 0;
}

static void
find_given (const TailorConstraints *self, gsize person, guint64 *given)
{
  const TailorAnswers *seen = self->state->seen;

  for (gsize w = 0; w < seen->stride; w++)
    given[w] =
        tailor_answers_right_row (seen, person)[w] | tailor_answers_wrong_row (seen, person)[w];
}

/* Puts into @shadow what the search starts from: the method's own form, or else a test that is
 * known to meet the rules. Under a cap it starts from nothing, so that it takes little used items.
 */
static void
sketch (const TailorConstraints *self, gsize person, TailorShadow *shadow)
{
  gsize length = 0;
  const guint32 *form =
      self->klass->get_form != NULL ? self->klass->get_form (self->method, person, &length) : NULL;

  for (gsize w = 0; w < self->state->stride; w++)
    shadow->items[w] = form == NULL && self->exposure == NULL ? self->frame->example[w] : 0;
  for (gsize k = 0; k < MIN (length, self->frame->max_length); k++)
    tailor_bits_set (shadow->items, form[k]);
  for (gsize w = 0; w < self->state->stride; w++)
    shadow->items[w] &= shadow->allowed[w];
  tailor_shadow_begin (shadow);
}

/* The blueprint comes before the cap: closed items are used if nothing else will do. */
static void
plan (TailorConstraints *self, const TailorTurn *turn, TailorShadow *shadow)
{
  const TailorExposure *exposure = self->exposure;
  const guint64 *closed[] = { exposure != NULL ? exposure->closed : NULL,
                              exposure != NULL ? exposure->spent : NULL, NULL };
  gboolean is_found = FALSE;

  for (gsize k = exposure != NULL ? 0 : 2; k < G_N_ELEMENTS (closed) && !is_found; k++)
    {
      find_allowed (self, turn, closed[k], shadow->allowed);
      sketch (self, turn->person, shadow);
      is_found = tailor_test_frame_complete (self->frame, shadow);
    }
  if (!is_found)
    {
      memset (shadow->items, 0, self->state->stride * sizeof (guint64));
      tailor_shadow_begin (shadow);
    }
  find_allowed (self, turn, closed[0], shadow->allowed);
  tailor_shadow_fill (shadow);
  tailor_shadow_trim (shadow);

  self->stages[turn->person] =
      tailor_shadow_meets (shadow, shadow->totals) ? STAGE_PLANNED : STAGE_SHORT;
  hold (self, turn->person, shadow->items);
}

/* A test that may end at any time is shortest if what the blueprint needs comes first. */
static void
narrow_to_possible (TailorConstraints *self, const TailorTurn *turn)
{
  TailorShadow *shadow = self->shadows->pdata[turn->worker];
  const TailorLimit *length = &self->frame->index->limits[TAILOR_LENGTH_LIMIT];

  copy_row (self, turn->eligible, shadow->allowed);
  tailor_shadow_narrow (shadow, turn->eligible);
  self->unfinished[turn->person] =
      tailor_bits_count_both (turn->eligible, shadow->items, self->state->stride) > 0
      && !tailor_shadow_meets (shadow, shadow->given_totals);
  if (self->unfinished[turn->person] && length->least < length->most
      && self->klass->traits & TAILOR_METHOD_ADAPTS)
    tailor_shadow_narrow_to_needed (shadow, turn->eligible);
}

/* Narrows the eligible items to those of the best shadow test. Under a cap that test is advice
 * only: to keep all its items for one person would keep the best from the others. */
static void
pace (TailorConstraints *self, const TailorTurn *turn)
{
  TailorShadow *shadow = self->shadows->pdata[turn->worker];
  TailorPacing *pacing = self->pacings->pdata[turn->worker];

  if (!self->klass->weigh (self->method, turn->person, tailor_pacing_get_gains (pacing)))
    return;

  tailor_pacing_improve (pacing, turn->eligible, &self->prices[turn->person]);
  for (gsize w = 0; w < self->state->stride; w++)
    turn->eligible[w] &= shadow->items[w];
  if (self->exposure != NULL)
    {
      copy_row (self, shadow->items, get_held (self, turn->person));
      tailor_rule_index_sum (shadow->index, shadow->items, shadow->totals);
    }
}

static void
narrow_by_blueprint (TailorConstraints *self, const TailorTurn *turn)
{
  TailorShadow *shadow = self->shadows->pdata[turn->worker];

  find_given (self, turn->person, shadow->given);
  if (self->stages[turn->person] == STAGE_UNPLANNED)
    plan (self, turn, shadow);

  find_allowed (self, turn, self->exposure != NULL ? self->exposure->closed : NULL,
                shadow->allowed);
  copy_row (self, shadow->items, get_held (self, turn->person));
  tailor_shadow_begin (shadow);
  if (self->stages[turn->person] == STAGE_SHORT)
    tailor_shadow_settle (shadow);

  narrow_to_possible (self, turn);
  if (self->pacings->len > 0 && self->unfinished[turn->person])
    pace (self, turn);
}

/* For a person whom the method passes over too soon: one of their eligible items at random. */
static TailorResponse
draw_question (const TailorRunState *state, const TailorTurn *turn)
{
  const gsize n_eligible = tailor_bits_count (turn->eligible, state->stride);
  TailorRandom random;

  tailor_random_init (&random, &state->seed, TAILOR_PURPOSE_EXPOSURE,
                      (guint64) (state->n_asked[turn->person] + 1) << 32 | turn->person);

  return (TailorResponse){
    turn->person, tailor_bits_find (turn->eligible, tailor_random_below (&random, n_eligible))
  };
}

/* Returns FALSE if the test ends. A refused item stops being eligible, so the tries run out. An
 * unfinished test finds its item before that, as the shadow test's own are never refused. */
static gboolean
select_by_blueprint (TailorConstraints *self, const TailorTurn *turn, TailorResponse *question)
{
  TailorShadow *shadow = self->shadows->pdata[turn->worker];

  narrow_by_blueprint (self, turn);
  for (guint n_refused = 0;; n_refused++)
    {
      gboolean has_chosen;

      if (!tailor_run_state_has_eligible (self->state, turn->person))
        self->unfinished[turn->person] = FALSE;
      has_chosen = self->klass->select (self->method, &turn->person, 1, question) > 0;
      if (!has_chosen && !self->unfinished[turn->person])
        {
          hold (self, turn->person, shadow->given);
          return FALSE;
        }
      if (!has_chosen)
        *question = draw_question (self->state, turn);
      if (tailor_shadow_take (shadow, question->item))
        break;

      if (n_refused == 0)
        {
          narrow_to_possible (self, turn);
          tailor_shadow_narrow_to_sure (shadow, turn->eligible);
        }
      tailor_bits_clear (turn->eligible, question->item);
    }

  if (self->exposure != NULL)
    tailor_shadow_trim (shadow);
  hold (self, turn->person, shadow->items);

  return TRUE;
}

gboolean
tailor_constraints_select (TailorConstraints *self, TailorTurn turn, TailorResponse *question)
{
  if (self->frame != NULL)
    return select_by_blueprint (self, &turn, question);

  if (!find_allowed (self, &turn, self->exposure->closed, turn.eligible))
    find_allowed (self, &turn, self->exposure->spent, turn.eligible);
  if (self->klass->select (self->method, &turn.person, 1, question) == 0)
    return FALSE;

  hold_item (self, turn.person, question->item);

  return TRUE;
}

void
tailor_constraints_impose (TailorConstraints *self, const TailorResponse *question)
{
  tailor_constraints_admit (self, question->person);
  if (!hold_item (self, question->person, question->item))
    return;

  self->stages[question->person] = STAGE_UNPLANNED;
  self->unfinished[question->person] = self->frame != NULL;
}

gsize
tailor_constraints_count_unmet (TailorConstraints *self)
{
  gsize n_unmet = 0;

  for (gsize i = 0; self->frame != NULL && i < self->state->n_persons; i++)
    if (self->stages[i] != STAGE_ABSENT)
      {
        TailorShadow *shadow = self->shadows->pdata[0];

        find_given (self, i, shadow->given);
        copy_row (self, shadow->items, shadow->given);
        tailor_shadow_begin (shadow);
        shadow->least[TAILOR_LENGTH_LIMIT] = self->frame->least_length;
        n_unmet += !tailor_shadow_meets (shadow, shadow->totals);
      }

  return n_unmet;
}

gsize
tailor_constraints_count_over_cap (const TailorConstraints *self)
{
  gsize n_over = 0;

  for (gsize j = 0; self->exposure != NULL && j < self->state->n_items; j++)
    n_over += self->exposure->loads[j] > self->exposure->final_limit
              && !tailor_bits_get (self->pinned, j);

  return n_over;
}
