#include "tailoring/tailor-log-keeper.h"

/* A response of someone who came alone. */
typedef struct
{
  TailorResponse response;
  TailorStanding standing;
} Step;

struct _TailorLogKeeper
{
  TailorEngine *engine;
  const TailorRunState *state;

  /* The present round's responses are in one of these two, and the other is NULL. */
  TailorResponse *by_person; /* In rounds, where nobody has more than one. */
  GArray *steps;             /* Of Step, where persons come one by one. */
  gsize n_responses;
};

TailorLogKeeper *
tailor_log_keeper_new (TailorEngine *engine, gboolean is_one_by_one)
{
  TailorLogKeeper *self = g_new0 (TailorLogKeeper, 1);

  self->engine = engine;
  self->state = tailor_engine_get_state (engine);
  if (is_one_by_one)
    self->steps = g_array_new (FALSE, FALSE, sizeof (Step));
  else
    self->by_person = g_new0 (TailorResponse, self->state->max_persons);

  return self;
}

void
tailor_log_keeper_free (TailorLogKeeper *self)
{
  g_free (self->by_person);
  g_clear_pointer (&self->steps, g_array_unref);
  g_free (self);
}

void
tailor_log_keeper_reset (TailorLogKeeper *self)
{
  self->n_responses = 0;
  if (self->steps != NULL)
    g_array_set_size (self->steps, 0);
  else
    memset (self->by_person, 0, self->state->max_persons * sizeof (TailorResponse));
}

void
tailor_log_keeper_note (TailorLogKeeper *self, const TailorResponse *responses, gsize n)
{
  if (tailor_context_is_cancelled (self->state->context))
    return;

  for (gsize k = 0; self->by_person != NULL && k < n; k++)
    self->by_person[responses[k].person] = responses[k];
  for (gsize k = 0; self->steps != NULL && k < n; k++)
    {
      const Step step = { responses[k],
                          tailor_engine_observe_person (self->engine, responses[k].person) };

      g_array_append_val (self->steps, step);
    }
  self->n_responses += n;
}

static void
copy_by_person (const TailorLogKeeper *self, TailorRound *round)
{
  for (gsize i = 0, k = 0; k < round->n_responses; i++)
    if (self->by_person[i].answer != TAILOR_MISSING)
      round->responses[k++] = self->by_person[i];
}

static int
compare_steps (gconstpointer a, gconstpointer b)
{
  return (int) ((const Step *) a)->response.person - (int) ((const Step *) b)->response.person;
}

/* GLib's sort is stable, so each person's steps keep their order. */
static void
copy_steps (TailorLogKeeper *self, TailorRound *round)
{
  g_array_sort (self->steps, compare_steps);
  for (gsize k = 0; k < round->n_responses; k++)
    {
      round->responses[k] = g_array_index (self->steps, Step, k).response;
      round->standings[k] = g_array_index (self->steps, Step, k).standing;
    }
}

gboolean
tailor_log_keeper_close_round (TailorLogKeeper *self, TailorLog *log, guint64 n_filled)
{
  TailorRound *round = tailor_log_add_round (log, self->n_responses);

  if (self->steps != NULL)
    copy_steps (self, round);
  else
    copy_by_person (self, round);
  tailor_log_keeper_reset (self);
  tailor_engine_observe (self->engine, &round->scores);
  round->scores.n_filled = n_filled;
  if (!tailor_context_is_cancelled (self->state->context))
    return TRUE;

  tailor_log_drop_round (log);

  return FALSE;
}
