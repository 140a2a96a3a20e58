/* The method `tailor`, as Cudeck, McCormick & Cliff (1979) published it: each person with an open
 * pair gets the open item whose net score is nearest to theirs, and ties fall at random.
 *
 * Each round starts again from the observed answers, so an implication can be withdrawn. The final
 * order comes from one more pass over the filled matrix.
 *
 * The paper tests everyone at once. Someone who begins after others have answered meets an order of
 * the items in which one slip would settle their whole test, and they cannot be called back. So
 * from then on a pair stays open until its implication is firm: several answers support it.
 *
 * With partial credit, the algebra's items are the steps. A person gets the item of their nearest
 * open step, and answers all its steps at once. An item's score is the mean of theirs. */

#include <glib/gi18n.h>

#include "data/tailor-steps.h"
#include "tailoring/tailor-method.h"
#include "tailoring/tailor/tailor-algebra.h"

/* How the algebra stands to the recorded answers. */
typedef enum
{
  ALGEBRA_CURRENT,
  ALGEBRA_BEHIND, /* It has them all, and needs an update. */
  ALGEBRA_SPENT,  /* It must be loaded again: it lacks answers. */
} AlgebraState;

/* The run as the algebra sees it, where items have partial credit. */
typedef struct
{
  TailorSteps *steps;
  TailorAnswers *seen;
  TailorAnswers *relations;
  guint64 *eligible;
} Stepwise;

typedef struct
{
  TailorMethod parent;
  TailorPassRule rule;
  Stepwise stepwise; /* All NULL without partial credit. */
  TailorAlgebra *algebra;
  AlgebraState algebra_state;
  /* The final pass has its own, so that a run that is scored on the way goes on where it was. */
  TailorAlgebra *final_pass; /* (nullable) until the first. */
  TailorRandom random;
  gboolean has_late_comers;

  /* The workspace of a selection. */
  TailorBitColumns eligible;
  TailorBitColumns nearest;
  TailorLedger firm; /* The relations that close a pair once there are late comers. */
  guint16 *open;     /* For each block, the persons who have an open pair. */
  gsize first_block;
} Published;

static void
free_algebra (Published *self)
{
  tailor_algebra_free (self->algebra);
  g_clear_pointer (&self->final_pass, tailor_algebra_free);
  tailor_bit_columns_clear (&self->eligible);
  tailor_bit_columns_clear (&self->nearest);
  tailor_ledger_clear (&self->firm);
}

static void
make_algebra (Published *self, const TailorRunState *state, gsize n_columns)
{
  self->algebra = tailor_algebra_new (state->max_persons, n_columns, self->rule, tailor_isa_get (),
                                      tailor_context_get_n_threads (state->context));
  tailor_bit_columns_init (&self->eligible, state->max_persons, n_columns);
  tailor_bit_columns_init (&self->nearest, state->max_persons, n_columns);
  tailor_ledger_init (&self->firm, state->max_persons, n_columns);
}

static TailorMethod *
published_create (const TailorSettings *settings, const TailorRunState *state)
{
  Published *self = g_new0 (Published, 1);

  self->rule = tailor_rule_from_settings (settings);
  make_algebra (self, state, state->n_items);
  self->open = g_new0 (guint16, tailor_count_blocks (state->max_persons));

  return &self->parent;
}

static void
stepwise_clear (Stepwise *self)
{
  g_clear_pointer (&self->steps, tailor_steps_free);
  g_clear_pointer (&self->seen, tailor_answers_unref);
  g_clear_pointer (&self->relations, tailor_answers_unref);
  g_clear_pointer (&self->eligible, g_free);
}

static void
stepwise_start (Stepwise *self, const TailorRunState *state)
{
  stepwise_clear (self);
  self->steps = tailor_steps_new (state->seen);
  if (self->steps == NULL)
    return;

  self->seen = tailor_answers_new (state->max_persons, self->steps->n_steps);
  self->relations = tailor_answers_new (state->max_persons, self->steps->n_steps);
  self->eligible = g_new0 (guint64, state->max_persons * self->seen->stride);
}

static void
stepwise_find_eligible (Stepwise *self, const TailorRunState *state, gsize person)
{
  const guint64 *items = tailor_run_state_get_eligible (state, person);
  guint64 *steps = self->eligible + person * self->seen->stride;

  memset (steps, 0, self->seen->stride * sizeof (guint64));
  for (gsize step = 0; step < self->steps->n_steps; step++)
    if (tailor_bits_get (items, self->steps->item_of_step[step]))
      tailor_bits_set (steps, step);
}

static void
published_destroy (TailorMethod *method)
{
  Published *self = (Published *) method;

  free_algebra (self);
  stepwise_clear (&self->stepwise);
  g_free (self->open);
  g_free (self);
}

static gsize
published_estimate_bytes (const TailorSettings *settings,
                          gsize n_persons,
                          gsize n_items,
                          guint n_threads)
{
  const gsize length = tailor_method_get_stop_rules (settings, n_items).max_length;
  const TailorPassRule rule = tailor_rule_from_settings (settings);

  return 4 * n_persons * tailor_count_chunks (n_items) * sizeof (guint32)
         + tailor_algebra_estimate_bytes (n_persons, n_items, n_persons * MIN (length, n_items / 2),
                                          rule, n_threads)
         + tailor_algebra_estimate_bytes (n_persons, n_items, 0, rule, n_threads);
}

static void
published_start (TailorMethod *method)
{
  Published *self = (Published *) method;
  const TailorRunState *state = method->state;
  gsize n_columns;

  stepwise_start (&self->stepwise, state);
  n_columns = self->stepwise.steps != NULL ? self->stepwise.steps->n_steps : state->n_items;
  if (n_columns != self->algebra->n_items)
    {
      free_algebra (self);
      make_algebra (self, state, n_columns);
    }
  tailor_algebra_reset (self->algebra);
  self->algebra_state = ALGEBRA_CURRENT;
  self->has_late_comers = FALSE;
  tailor_random_init (&self->random, &method->state->seed, TAILOR_PURPOSE_SELECTION, 0);
}

/* Returns the algebra, with the relations and scores that follow from all recorded answers. */
static TailorAlgebra *
get_current_algebra (TailorMethod *method)
{
  Published *self = (Published *) method;

  if (self->algebra_state == ALGEBRA_SPENT)
    tailor_algebra_load (self->algebra,
                         self->stepwise.steps != NULL ? self->stepwise.seen : method->state->seen);
  if (self->algebra_state != ALGEBRA_CURRENT)
    tailor_algebra_update (self->algebra, TRUE, method->state->context);
  self->algebra_state = ALGEBRA_CURRENT;

  return self->algebra;
}

static void
find_nearest (gsize first, gsize end, guint worker, gpointer user_data)
{
  Published *self = user_data;
  const TailorAlgebra *algebra = self->algebra;

  first += self->first_block;
  end += self->first_block;
  tailor_bit_columns_load_members (
      &self->eligible,
      self->stepwise.steps != NULL ? self->stepwise.eligible : self->parent.state->eligible,
      first * TAILOR_BLOCK, MIN (end * TAILOR_BLOCK, algebra->n_persons));
  for (gsize block = first; block < end; block++)
    {
      if (self->has_late_comers)
        tailor_algebra_find_firm (algebra, block * TAILOR_BLOCK, &self->firm);
      self->open[block] = algebra->kernels->nearest (
          &self->eligible, self->has_late_comers ? &self->firm : &algebra->relations,
          block * TAILOR_BLOCK, algebra->person_scores, algebra->item_scores, algebra->n_items,
          &self->nearest);
    }
}

/* The kernel judges whole blocks of persons: here, all from the lowest of @persons to the highest.
 */
static gsize
published_select (TailorMethod *method, const guint32 *persons, gsize n, TailorResponse *questions)
{
  Published *self = (Published *) method;
  const TailorRunState *state = method->state;
  const TailorAlgebraKernels *kernels = get_current_algebra (method)->kernels;
  const TailorSteps *steps = self->stepwise.steps;
  guint32 lowest = G_MAXUINT32, highest = 0;
  gsize n_questions = 0;

  if (n == 0)
    return 0;

  for (gsize k = 0; k < n; k++)
    {
      lowest = MIN (lowest, persons[k]);
      highest = MAX (highest, persons[k]);
    }
  for (gsize k = 0; steps != NULL && k < n; k++)
    stepwise_find_eligible (&self->stepwise, state, persons[k]);
  self->first_block = lowest / TAILOR_BLOCK;
  tailor_parallel_for (state->context, highest / TAILOR_BLOCK + 1 - self->first_block,
                       tailor_blocks_per_task (state->n_items, 0), find_nearest, self);
  if (tailor_context_is_cancelled (state->context))
    return 0;

  /* Listing the persons first spares a branch that cannot be predicted. */
  for (gsize k = 0; k < n; k++)
    {
      questions[n_questions] = (TailorResponse){ persons[k] };
      n_questions += (self->open[persons[k] / TAILOR_BLOCK] >> persons[k] % TAILOR_BLOCK) & 1;
    }
  for (gsize k = 0; k < n_questions; k++)
    questions[k].item =
        kernels->pick (&self->nearest, questions[k].person, tailor_random_bits (&self->random));
  for (gsize k = 0; steps != NULL && k < n_questions; k++)
    questions[k].item = steps->item_of_step[questions[k].item];

  return n_questions;
}

/* Whether one of the @n @responses, which the state holds already, is a person's first answer and
 * comes after earlier ones. In rounds, all first answers come together. */
static gboolean
has_late_comer (const TailorRunState *state, const TailorResponse *responses, gsize n)
{
  for (gsize k = 0; state->n_responses > n && k < n; k++)
    if (state->n_asked[responses[k].person] == 1)
      return TRUE;

  return FALSE;
}

/* The algebra takes one answer a person between updates. Steps are more than that, and so may be
 * answers that come in several calls with no selection between them. Then it is loaded again. */
static void
published_record (TailorMethod *method, const TailorResponse *responses, gsize n)
{
  Published *self = (Published *) method;
  const Stepwise *stepwise = &self->stepwise;

  self->has_late_comers = self->has_late_comers || has_late_comer (method->state, responses, n);
  for (gsize k = 0; stepwise->steps != NULL && k < n; k++)
    tailor_steps_set_points (
        stepwise->steps, stepwise->seen, responses[k].person, responses[k].item,
        tailor_answers_get_points (method->state->seen, responses[k].person, responses[k].item));
  if (stepwise->steps != NULL || self->algebra_state != ALGEBRA_CURRENT)
    {
      self->algebra_state = ALGEBRA_SPENT;
      return;
    }

  for (gsize k = 0; k < n; k++)
    tailor_algebra_add (self->algebra, responses[k].person, responses[k].item, responses[k].answer);
  self->algebra_state = ALGEBRA_BEHIND;
}

static guint64
published_count_filled (TailorMethod *method)
{
  const Stepwise *stepwise = &((Published *) method)->stepwise;
  const TailorAlgebra *algebra = get_current_algebra (method);
  g_autoptr (TailorAnswers) by_item = NULL;

  if (stepwise->steps == NULL)
    return algebra->n_filled;

  by_item = tailor_answers_new (algebra->n_persons, method->state->n_items);
  tailor_algebra_store_relations (algebra, stepwise->relations);
  tailor_steps_join (stepwise->steps, stepwise->relations, by_item);

  return tailor_answers_count (by_item);
}

static double
score_item (const TailorAlgebra *algebra, const TailorSteps *steps, gsize item)
{
  double sum = 0;

  if (steps == NULL)
    return algebra->item_scores[item];

  for (gsize step = steps->first[item]; step < steps->first[item + 1]; step++)
    sum += algebra->item_scores[step];

  return sum / (steps->first[item + 1] - steps->first[item]);
}

static void
published_observe (TailorMethod *method, TailorRoundScores *scores)
{
  const TailorAlgebra *algebra = get_current_algebra (method);

  for (gsize i = 0; i < algebra->n_persons; i++)
    scores->person_scores[i] = algebra->person_scores[i];
  for (gsize j = 0; j < method->state->n_items; j++)
    scores->item_scores[j] = score_item (algebra, ((Published *) method)->stepwise.steps, j);
}

static TailorStanding
published_observe_person (TailorMethod *method, gsize person)
{
  return (TailorStanding){ get_current_algebra (method)->person_scores[person], NAN };
}

static void
published_estimate (TailorMethod *method, TailorEstimates *estimates)
{
  Published *self = (Published *) method;
  const TailorAlgebra *algebra = get_current_algebra (method);
  const TailorSteps *steps = self->stepwise.steps;
  TailorAnswers *relations = steps != NULL ? self->stepwise.relations : estimates->relations;

  tailor_algebra_store_relations (algebra, relations);
  if (steps != NULL)
    tailor_steps_join (steps, relations, estimates->relations);

  if (self->final_pass == NULL)
    self->final_pass = tailor_algebra_new (algebra->n_persons, algebra->n_items, self->rule,
                                           tailor_isa_get (), algebra->n_threads);
  tailor_algebra_load (self->final_pass, relations);
  tailor_algebra_update (self->final_pass, TRUE, method->state->context);
  for (gsize i = 0; i < algebra->n_persons; i++)
    estimates->person_scores[i] = self->final_pass->person_scores[i];
  for (gsize j = 0; j < method->state->n_items; j++)
    estimates->item_scores[j] = score_item (self->final_pass, steps, j);
}

/* Fitted to runs on noisy answers. A short test has few distinct patterns to compare. */
static double
published_estimate_seconds (const TailorSettings *settings, gsize persons, gsize items)
{
  static const double slowness[] = {
    [TAILOR_ISA_PORTABLE] = 8, [TAILOR_ISA_AVX2] = 3, [TAILOR_ISA_AVX512] = 1
  };
  const double n_persons = persons, n_items = items;
  const double length = tailor_settings_get_integer (settings, "length");
  const double n_rounds = length > 0 ? MIN (length, n_items / 2) : n_items / 2;
  const double n_patterns = MIN (n_persons, pow (2.5, n_items));
  const double pairs = tailor_rule_from_settings (settings).route == TAILOR_ROUTE_ITEMS
                           ? 1.7e-10 * n_patterns * n_patterns
                           : 5e-10 * n_rounds * n_persons * n_persons;

  return slowness[tailor_isa_get ()]
         * (pairs + (6e-10 + 2.2e-13 * n_items) * n_rounds * n_persons * n_items);
}

static void
published_relate (const TailorSettings *settings,
                  const TailorAnswers *seen,
                  const TailorRoundScores *scores,
                  TailorAnswers *relations,
                  TailorContext *context)
{
  g_autoptr (TailorSteps) steps = tailor_steps_new (seen);
  g_autoptr (TailorAnswers) by_step = tailor_answers_split_steps (seen);
  g_autoptr (TailorAlgebra) algebra =
      tailor_algebra_new (seen->n_persons, by_step->n_items, tailor_rule_from_settings (settings),
                          tailor_isa_get (), tailor_context_get_n_threads (context));

  tailor_algebra_load (algebra, by_step);
  tailor_algebra_update (algebra, FALSE, context);
  tailor_algebra_store_relations (algebra, steps != NULL ? by_step : relations);
  if (steps != NULL)
    tailor_steps_join (steps, by_step, relations);
}

const TailorMethodClass tailor_tailor_method = {
  .name = "tailor",
  .style = { .label = N_ ("TAILOR"), .score_title = N_ ("Net score"), .series = 1 },
  .traits = TAILOR_METHOD_ADAPTS | TAILOR_METHOD_USES_NET_SCORES | TAILOR_METHOD_RESCORES_AT_END,
  .settings = &tailor_rule_settings,
  .estimate_seconds = published_estimate_seconds,
  .estimate_bytes = published_estimate_bytes,
  .create = published_create,
  .destroy = published_destroy,
  .start = published_start,
  .select = published_select,
  .record = published_record,
  .count_filled = published_count_filled,
  .observe = published_observe,
  .observe_person = published_observe_person,
  .estimate = published_estimate,
  .relate = published_relate,
};
