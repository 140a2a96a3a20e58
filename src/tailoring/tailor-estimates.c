#include "tailoring/tailor-estimates.h"

#include "tailoring/tailor-plain-scores.h"

void
tailor_estimates_init (TailorEstimates *self, TailorMethodTraits traits, const TailorAnswers *seen)
{
  const gsize max_persons = seen->n_persons, n_items = seen->n_items;

  *self = (TailorEstimates){
    .person_scores = g_new (double, max_persons),
    .item_scores = g_new (double, n_items),
    .person_errors = g_new (double, max_persons),
    .whole_scores = g_new (double, max_persons),
    .whole_errors = g_new (double, max_persons),
    .pass_chances = g_new (double, max_persons),
    .passes = g_new (guint8, max_persons),
    .stops = g_new (guint8, max_persons),
    .extreme = g_new (guint8, max_persons),
    .bank = traits & TAILOR_METHOD_LEARNS_BANK ? tailor_bank_new (n_items) : NULL,
    .relations = tailor_answers_new_shaped (max_persons, n_items, seen->shape),
  };
}

void
tailor_estimates_clear (TailorEstimates *self)
{
  g_free (self->person_scores);
  g_free (self->item_scores);
  g_free (self->person_errors);
  g_free (self->whole_scores);
  g_free (self->whole_errors);
  g_free (self->pass_chances);
  g_free (self->passes);
  g_free (self->stops);
  g_free (self->extreme);
  g_clear_pointer (&self->bank, tailor_bank_unref);
  g_clear_pointer (&self->relations, tailor_answers_unref);
}

static void
forget_doubtful_values (TailorEstimates *self, gsize person)
{
  self->person_errors[person] = NAN;
  self->whole_scores[person] = NAN;
  self->whole_errors[person] = NAN;
  self->pass_chances[person] = NAN;
}

static void
preset (TailorEstimates *self, const TailorRunState *state)
{
  self->n_filled = 0;
  for (gsize i = 0; i < state->max_persons; i++)
    {
      const gboolean has_items = i < state->n_persons && tailor_run_state_has_eligible (state, i);

      self->stops[i] = has_items ? TAILOR_STOP_SETTLED : TAILOR_STOP_NO_ITEMS;
      self->extreme[i] = 0;
      self->passes[i] = 0;
      forget_doubtful_values (self, i);
    }
}

static void
decide (TailorEstimates *self, const TailorRunState *state)
{
  gboolean lacks_chances = FALSE;

  for (gsize i = 0; i < state->n_persons; i++)
    lacks_chances |= state->n_asked[i] > 0 && isnan (self->pass_chances[i]);
  if (lacks_chances)
    tailor_plain_scores_fill (state, self);

  for (gsize i = 0; i < state->n_persons; i++)
    self->passes[i] = state->n_asked[i] > 0 && self->pass_chances[i] >= 0.5;
}

/* A score that rests on no answer would put its owner in the middle of the order. */
static void
complete_persons (TailorEstimates *self, const TailorRunState *state)
{
  const gboolean stops_by_chance = state->rules.decision_rule == TAILOR_DECIDE_BY_CHANCE;

  for (gsize i = 0; i < state->max_persons; i++)
    {
      const double chance = self->pass_chances[i];
      const TailorProgress progress = {
        state->n_asked[i],
        self->person_errors[i],
        stops_by_chance && !isnan (chance) ? log (chance) - log1p (-chance) : 0,
      };
      const TailorStop stop = tailor_stop_rules_judge (&state->rules, progress);

      if (stop != TAILOR_STOP_NONE && self->stops[i] != TAILOR_STOP_DECIDED)
        self->stops[i] = stop;
      if (state->n_asked[i] == 0)
        {
          self->person_scores[i] = NAN;
          forget_doubtful_values (self, i);
        }
    }
}

static void
unrank_unasked_items (TailorEstimates *self, const TailorRunState *state)
{
  guint64 asked[TAILOR_MAX_ITEMS / 64 + 1];

  memset (asked, 0, state->stride * sizeof (guint64));
  for (gsize i = 0; i < state->n_persons; i++)
    {
      const TailorAnswerRow row = tailor_answers_get_row (state->seen, i);

      for (gsize w = 0; w < row.n_words; w++)
        asked[tailor_answer_row_get_place (&row, w)] |= row.right[w] | row.wrong[w];
    }
  for (gsize j = 0; j < state->n_items; j++)
    if (!tailor_bits_get (asked, j))
      self->item_scores[j] = NAN;
}

void
tailor_estimates_make (TailorEstimates *self,
                       const TailorMethodClass *klass,
                       TailorMethod *method,
                       gboolean scores_only)
{
  const TailorRunState *state = method->state;

  self->scores_only = scores_only;
  preset (self, state);
  klass->estimate (method, self);
  if (!isnan (state->rules.cut) && !tailor_context_is_cancelled (state->context))
    decide (self, state);
  complete_persons (self, state);
  if (scores_only)
    return;

  if (self->n_filled == 0)
    self->n_filled = tailor_answers_count (self->relations);
  if (!(klass->traits & TAILOR_METHOD_KNOWS_ITEMS))
    unrank_unasked_items (self, state);
}
