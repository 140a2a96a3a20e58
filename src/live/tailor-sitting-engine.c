#include "live/tailor-sitting-engine.h"

#include <glib/gi18n.h>

#include "io/import/tailor-test-plan-file.h"

void
tailor_sitting_engine_declare_settings (TailorSettings *settings)
{
  tailor_method_declare_settings (settings);
  tailor_settings_mark_unused (settings, "arrival");
  tailor_settings_set_default (settings, "method",
                               tailor_method_find_by_traits (TAILOR_METHOD_LEARNS_BANK)->name);
}

TailorSettings *
tailor_sitting_engine_read_settings (const TailorSittingRecord *record, GError **error)
{
  g_autoptr (TailorSettings) settings = tailor_settings_new ();

  tailor_method_declare_settings (settings);
  if (!tailor_settings_load_variant (settings, record->settings, error))
    return NULL;

  tailor_settings_put (settings, "arrival", NULL);

  /* The record holds what was in these files, and a sitting from elsewhere must open none. */
  for (gsize k = 0; k < tailor_settings_get_n_specs (settings); k++)
    {
      const TailorSettingSpec *spec = tailor_settings_get_spec (settings, k, NULL);

      if (spec->kind == TAILOR_SETTING_FILE && !g_str_equal (spec->name, "bank"))
        tailor_settings_put (settings, spec->name, NULL);
    }

  return g_steal_pointer (&settings);
}

TailorTestPlan *
tailor_sitting_engine_load_plan (const TailorSittingRecord *record,
                                 const TailorSettings *settings,
                                 GPtrArray *notes,
                                 GError **error)
{
  const TailorQuestions *questions = record->questions;
  g_autoptr (TailorLabels) names = tailor_questions_dup_names (questions);
  const TailorPlanSource source = { .n_items = questions->n_questions,
                                    .labels = names,
                                    .attributes = questions->attributes,
                                    .bank = record->bank };

  return tailor_test_plan_load (settings, &source, notes, NULL, error);
}

static gboolean
make_plan (TailorSittingEngine *self,
           const TailorSittingRecord *record,
           gsize n_items,
           GError **error)
{
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  g_autoptr (TailorTestPlan) whole =
      tailor_sitting_engine_load_plan (record, self->settings, notes, error);

  if (whole == NULL)
    return FALSE;

  if (record->prior_bank != NULL)
    whole->prior_bank = tailor_bank_ref (record->prior_bank);
  self->plan = n_items < whole->n_items ? tailor_test_plan_select (whole, self->questions, n_items)
                                        : g_steal_pointer (&whole);

  return TRUE;
}

/* Nobody has answered yet, so a calibrated method rests on the sitting's bank alone. */
static gboolean
prepare (TailorSittingEngine *self,
         const TailorSittingRecord *record,
         const TailorSeed *seed,
         GError **error)
{
  const TailorMethodClass *method = tailor_method_from_settings (self->settings);
  const TailorRunState *state = self->state;
  g_autoptr (TailorAnswers) nothing = NULL;
  g_autoptr (TailorCohort) cohort = NULL;
  g_autoptr (TailorBank) bank = NULL;

  if (method->prepare == NULL)
    return TRUE;

  if (record->bank == NULL)
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                           _ ("This method needs a bank of the questions, such as the one that an "
                              "earlier sitting learned. Give one, or choose a method that needs no "
                              "calibration."));
      tailor_error_offer (error, "bank", NULL);
      tailor_error_offer (error, "method",
                          tailor_method_find_by_traits (TAILOR_METHOD_LEARNS_BANK)->name);
      return FALSE;
    }

  nothing = tailor_answers_new (state->max_persons, state->n_items);
  cohort = tailor_cohort_new_real (nothing);
  bank = tailor_bank_select (record->bank, self->questions, state->n_items);
  self->precalibration =
      method->prepare (self->settings, state, cohort, bank, seed, state->context, error);

  return self->precalibration != NULL;
}

/* A method that only scores has its default settings and no blueprint. */
static void
stand_in (TailorSittingEngine *self, const TailorMethodClass *method)
{
  tailor_settings_free (self->settings);
  self->settings = tailor_settings_new ();
  tailor_method_declare_settings (self->settings);
  tailor_settings_put (self->settings, "method", method->name);
  g_clear_pointer (&self->plan->rules, tailor_rules_free);
  g_clear_pointer (&self->plan->blueprint, tailor_blueprint_free);
}

TailorSittingEngine *
tailor_sitting_engine_new (const TailorSittingRecord *record,
                           const TailorMethodClass *method,
                           gsize capacity,
                           TailorContext *context,
                           GError **error)
{
  g_autoptr (TailorSittingEngine) self = g_new0 (TailorSittingEngine, 1);
  const gsize n_questions = record->questions->n_questions;
  const TailorSeed seed = { .seed = record->seed };
  gsize n_items;

  self->questions = g_new (guint32, n_questions);
  self->items = g_new (gint, n_questions);
  n_items = tailor_sitting_record_list_items (record, self->questions);
  for (gsize j = 0, item = 0; j < n_questions; j++)
    self->items[j] = record->items[j].is_withdrawn ? TAILOR_NO_ITEM : (gint) item++;

  self->settings = tailor_sitting_engine_read_settings (record, error);
  if (self->settings == NULL || !make_plan (self, record, n_items, error))
    return NULL;
  if (method != NULL)
    stand_in (self, method);

  self->engine = tailor_engine_new (self->settings, capacity, n_items, context, error);
  if (self->engine == NULL || !tailor_engine_set_plan (self->engine, self->plan, error))
    return NULL;
  self->state = tailor_engine_get_state (self->engine);
  if (!prepare (self, record, &seed, error))
    return NULL;

  tailor_engine_start (self->engine, &seed, self->precalibration);
  tailor_engine_add_persons (self->engine, record->persons->len, NULL);

  return g_steal_pointer (&self);
}

void
tailor_sitting_engine_free (TailorSittingEngine *self)
{
  g_clear_pointer (&self->engine, tailor_engine_free);
  g_clear_pointer (&self->settings, tailor_settings_free);
  g_clear_pointer (&self->plan, tailor_test_plan_unref);
  g_clear_pointer (&self->precalibration, tailor_precalibration_unref);
  g_free (self->questions);
  g_free (self->items);
  g_free (self);
}

GArray *
tailor_sitting_engine_translate (const TailorSittingEngine *self,
                                 const TailorSittingRecord *record,
                                 gsize first)
{
  GArray *responses =
      g_array_sized_new (FALSE, FALSE, sizeof (TailorResponse), record->answers->len - first);

  for (gsize k = first; k < record->answers->len; k++)
    {
      const TailorSittingAnswer *answer = tailor_sitting_record_get_answer (record, k);
      const TailorAnswer judged = tailor_sitting_record_judge (record, answer);
      const TailorResponse response = { answer->person, self->items[answer->item], judged,
                                        judged == TAILOR_RIGHT };

      if (self->items[answer->item] != TAILOR_NO_ITEM)
        g_array_append_val (responses, response);
    }

  return responses;
}

static void
log_round (TailorSittingEngine *self, const TailorResponse *responses, gsize n, TailorLog *log)
{
  TailorRound *round = tailor_log_add_round (log, n);

  for (gsize k = 0; k < n; k++)
    round->responses[k] = responses[k];
  tailor_engine_observe (self->engine, &round->scores);
  round->scores.n_filled = tailor_engine_count_filled (self->engine);
}

static int
compare_persons (gconstpointer a, gconstpointer b)
{
  return (int) ((const TailorResponse *) a)->person - (int) ((const TailorResponse *) b)->person;
}

void
tailor_sitting_engine_restore (TailorSittingEngine *self,
                               const TailorSittingRecord *record,
                               TailorLog *log)
{
  g_autoptr (GArray) rest = tailor_sitting_engine_translate (self, record, 0);
  g_autofree TailorResponse *round = g_new (TailorResponse, record->persons->len);
  TailorResponse *responses = (TailorResponse *) rest->data;

  /* The sort is stable, so each person's answers stay in their order. */
  g_array_sort (rest, compare_persons);
  if (log != NULL)
    log_round (self, NULL, 0, log);

  for (gsize n_left = rest->len; n_left > 0 && !tailor_context_is_cancelled (self->state->context);)
    {
      gsize n = 0;

      for (gsize k = 0; k < n_left; k++)
        if (n == 0 || responses[k].person != round[n - 1].person)
          round[n++] = responses[k];
        else
          responses[k - n] = responses[k];
      n_left -= n;

      tailor_engine_put (self->engine, round, n);
      tailor_engine_record (self->engine, round, n);
      tailor_engine_learn (self->engine);
      if (log != NULL)
        log_round (self, round, n, log);
    }
}

void
tailor_sitting_engine_put_pending (TailorSittingEngine *self, const TailorSittingRecord *record)
{
  for (guint i = 0; i < record->persons->len; i++)
    {
      const gint pending = tailor_sitting_record_get_person (record, i)->pending;

      if (pending != TAILOR_NO_ITEM && self->items[pending] != TAILOR_NO_ITEM)
        tailor_engine_put (self->engine, &(TailorResponse){ i, self->items[pending] }, 1);
    }
}
