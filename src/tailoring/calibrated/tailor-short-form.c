/* The method `short`: the best fixed form, chosen on a calibration sample. */

#include <glib/gi18n.h>

#include "tailoring/calibrated/tailor-calibrated-test.h"
#include "tailoring/calibrated/tailor-form-choice.h"
#include "tailoring/calibrated/tailor-preparation.h"

/* A simulated calibration sample is as large as the cohort, within these. */
#define SMALLEST_SAMPLE 200
#define LARGEST_SAMPLE 2000

typedef struct
{
  TailorCalibratedTest test;
  gsize lengths[TAILOR_MAX_FOLDS]; /* Of the forms in the present run. */
  guint16 *places; /* By person: where in their fold's form their next item is sought. */
} ShortForm;

static const TailorSettingSpec specs[] = {
  { "calibration-persons", TAILOR_SETTING_INTEGER, N_ ("Calibration sample"),
    N_ ("Simulated persons on whom the form is chosen; unless set, as many as are tested, from 200 "
        "to 2,000"),
    NULL, 10, TAILOR_MAX_PERSONS, .when = "method=short", .advanced = TRUE },
  { NULL },
};

static const TailorSettingGroup group = { N_ ("Short Form"), specs };

static TailorPrecalibration *
short_prepare (const TailorSettings *settings,
               const TailorRunState *state,
               const TailorCohort *cohort,
               const TailorBank *bank,
               const TailorSeed *seed,
               TailorContext *context,
               GError **error)
{
  const TailorAnswers *answers = cohort->answers;
  const gsize n_given = tailor_settings_get_integer (settings, "calibration-persons");
  const TailorPreparation preparation = {
    .cohort = cohort,
    .bank = bank,
    .seed = seed,
    .n_sample_persons =
        n_given > 0 ? n_given : CLAMP (answers->n_persons, SMALLEST_SAMPLE, LARGEST_SAMPLE),
    .n_abilities = tailor_calibrated_test_read_dimensions (settings, TAILOR_ABILITY_EAP),
    .state = state,
    .wants_forms = TRUE,
  };

  return tailor_preparation_run (&preparation, context, error);
}

static TailorMethod *
short_create (const TailorSettings *settings, const TailorRunState *state)
{
  ShortForm *self = g_new0 (ShortForm, 1);

  tailor_calibrated_test_init (&self->test, settings, state, TAILOR_ABILITY_EAP);
  self->places = g_new (guint16, state->max_persons);

  return &self->test.parent;
}

static void
short_destroy (TailorMethod *method)
{
  ShortForm *self = (ShortForm *) method;

  tailor_calibrated_test_clear (&self->test);
  g_free (self->places);
  g_free (self);
}

static gssize
get_item_at_node (gpointer user_data,
                  gsize fold,
                  gsize n_answers,
                  const TailorOpenItems *open,
                  float mean)
{
  const ShortForm *self = user_data;
  const TailorPrecalibration *precalibration = self->test.parent.state->precalibration;
  const guint32 *form = precalibration->forms + fold * precalibration->form_length;

  return n_answers < self->lengths[fold] && tailor_bits_get (open->words, form[n_answers])
             ? (gssize) form[n_answers]
             : -1;
}

static void
short_start (TailorMethod *method)
{
  ShortForm *self = (ShortForm *) method;
  const TailorPrecalibration *precalibration = method->state->precalibration;

  tailor_calibrated_test_start (&self->test);
  memset (self->places, 0, method->state->max_persons * sizeof (guint16));
  for (gsize fold = 0; fold < precalibration->n_folds; fold++)
    {
      const guint32 *form = precalibration->forms + fold * precalibration->form_length;
      gsize length = MIN (precalibration->form_length, method->state->rules.max_length);

      while (length > 0 && form[length - 1] == TAILOR_NO_ITEM)
        length--;
      self->lengths[fold] = length;
    }
  tailor_calibrated_test_grow_trees (&self->test, get_item_at_node);
}

static inline const guint32 *
short_get_form (TailorMethod *method, gsize person, gsize *length)
{
  const ShortForm *self = (ShortForm *) method;
  const TailorPrecalibration *precalibration = method->state->precalibration;

  *length = self->lengths[self->test.folds[person]];

  return precalibration->forms + self->test.folds[person] * precalibration->form_length;
}

/* An item without parameters is given only where a blueprint put it in the form. */
static gssize
select_item (ShortForm *self, gsize person)
{
  const TailorRunState *state = self->test.parent.state;
  const guint64 *usable = tailor_calibrated_test_get_fold (&self->test, person)->usable;
  gsize length;
  const guint32 *form = short_get_form (&self->test.parent, person, &length);
  gssize item;

  /* A blueprint may hold an item back for a while, as it does to keep a passage together. */
  if (state->blueprint != NULL)
    self->places[person] = 0;
  do
    item = tailor_run_state_next_of_form (state, person, form, length, &self->places[person]);
  while (item >= 0 && state->blueprint == NULL && !tailor_bits_get (usable, item));

  return item;
}

static gsize
short_select (TailorMethod *method, const guint32 *persons, gsize n, TailorResponse *questions)
{
  gsize n_questions = 0;

  for (gsize k = 0; k < n; k++)
    {
      const gssize item = select_item ((ShortForm *) method, persons[k]);

      if (item >= 0)
        questions[n_questions++] = (TailorResponse){ persons[k], item };
    }

  return n_questions;
}

const TailorMethodClass tailor_short_method = {
  .name = "short",
  .style = { .label = N_ ("Best short form"),
             .score_title = N_ ("Ability or difficulty"),
             .score_digits = 2,
             .series = 4 },
  .traits = TAILOR_METHOD_IS_BEST_FORM | TAILOR_METHOD_ESTIMATES_ABILITY | TAILOR_METHOD_KNOWS_ITEMS
            | TAILOR_METHOD_PREDICTS_ANSWERS | TAILOR_METHOD_RUNS_COMPACT,
  .settings = &group,
  .prepare = short_prepare,
  .get_usual_length = tailor_method_get_usual_form_length,
  .estimate_seconds = tailor_calibrated_test_estimate_seconds,
  .estimate_bytes = tailor_calibrated_test_estimate_bytes,
  .create = short_create,
  .destroy = short_destroy,
  .start = short_start,
  .add_persons = tailor_calibrated_test_add_persons,
  .select = short_select,
  .get_form = short_get_form,
  .record = tailor_calibrated_test_record,
  .treats_persons_apart = TRUE,
  .count_filled = tailor_calibrated_test_count_filled,
  .observe = tailor_calibrated_test_observe,
  .observe_person = tailor_calibrated_test_observe_person,
  .estimate = tailor_calibrated_test_estimate,
  .check_state = tailor_implication_check_state,
  .relate = tailor_implication_relate,
};
