/* What each test is: its source, and the items that it takes from there. */

#include "commands/efficiency/tailor-efficiency-report.h"

#include <glib/gi18n.h>

#include "commands/form-pair/tailor-form-pair-request.h"
#include "commands/form-pair/tailor-item-list.h"

/* A KR-20 rounded to two places may fall this far below KR-21. */
#define KR20_ROUNDING 0.0051

static TailorDataset *
simulate (TailorEfficiencyReport *self, TailorContext *context, GError **error)
{
  const TailorSettings *given = self->request->settings;
  g_autoptr (TailorSettings) settings = tailor_settings_new ();
  TailorSimulation simulation;
  TailorDataset *dataset;

  tailor_settings_add_group (settings, &tailor_simulation_settings);
  tailor_settings_put (settings, "model", "3pl");
  for (const TailorSettingSpec *spec = tailor_efficiency_simulation_settings.specs;
       spec->name != NULL; spec++)
    if (tailor_settings_find (settings, spec->name) != NULL)
      tailor_settings_put (settings, spec->name, tailor_settings_get_text (given, spec->name));
  if (!tailor_simulation_init (&simulation, settings, error))
    return NULL;

  self->cohort = tailor_cohort_simulate (&simulation, &self->problem->seed, context);
  if (!tailor_context_check (context, error))
    return NULL;

  dataset = tailor_dataset_new (TAILOR_DATASET_RESPONSES, _ ("simulated test"));
  dataset->answers = tailor_answers_ref (self->cohort->answers);

  return dataset;
}

static gboolean
load_kr20 (TailorEfficiencyReport *self, TailorTestSide side, GError **error)
{
  const char *option = tailor_form_setting (side, TAILOR_FORM_KR20);
  const double kr20 = tailor_settings_get_real (self->request->settings, option);
  TailorScores *table = self->problem->pair->forms[side].table;
  const double kr21 = tailor_scores_get_kr20 (table);

  if (kr20 < kr21 - KR20_ROUNDING)
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                   _ ("The scores in “%s” have a KR-21 of %.3f, and KR-20 is never lower. Check "
                      "the KR-20 and the number of items."),
                   self->sources[side]->name, kr21);
      tailor_error_offer (error, option, NULL);
      tailor_error_offer (error, tailor_form_setting (side, TAILOR_FORM_ITEMS), NULL);
      return FALSE;
    }

  tailor_scores_set_kr20 (table, kr20);
  if (table->item_variance < 0)
    table->item_variance = 0;

  return TRUE;
}

static const char *
find_objection (const TailorEfficiencyReport *self)
{
  const TailorEfficiencyTest *tests = self->problem->tests;
  const guint n_inputs = self->request->inputs->len;
  const guint n_standard = tailor_subset_is_standard (&tests[TAILOR_Y].subset)
                           + tailor_subset_is_standard (&tests[TAILOR_X].subset);

  if (n_inputs > 0 && tailor_settings_is_given (self->request->settings, "preset"))
    return _ ("A preset is simulated, and takes no files.");
  if (n_standard + MAX (n_inputs, 1) > TAILOR_SIDES)
    return _ ("A standard test is compared with one real or simulated test. Give one file, and "
              "make only one of the tests standard.");

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    if (self->sources[side]->kind == TAILOR_DATASET_SCORES
        && (n_inputs == 1 || tests[side].subset.kind != TAILOR_SUBSET_ALL))
      return _ ("A score table has no items to choose from or to calibrate. Compare it, whole, "
                "with a second score table or a response file.");

  return NULL;
}

gboolean
tailor_efficiency_report_load_forms (TailorEfficiencyReport *self,
                                     TailorContext *context,
                                     GError **error)
{
  const TailorDataset *first = tailor_request_get_input (self->request, 0);
  const TailorDataset *second = tailor_request_get_input (self->request, 1);
  const char *objection;

  self->sources[TAILOR_Y] =
      first != NULL ? tailor_dataset_ref (first) : simulate (self, context, error);
  if (self->sources[TAILOR_Y] == NULL)
    return FALSE;
  self->sources[TAILOR_X] = tailor_dataset_ref (second != NULL ? second : self->sources[TAILOR_Y]);

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    self->problem->tests[side].subset.kind =
        tailor_efficiency_get_kind (self->request->settings, side, second != NULL);
  self->problem->pair->one_source = second == NULL;
  objection = find_objection (self);
  if (objection != NULL)
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_USAGE, objection);
      return FALSE;
    }

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      TailorForm *form = &self->problem->pair->forms[side];
      const TailorForm *y = &self->problem->pair->forms[TAILOR_Y];

      if (tailor_subset_is_standard (&self->problem->tests[side].subset))
        continue;

      if (!tailor_form_load (form, self->sources[side], self->request->settings,
                             tailor_form_setting (side, TAILOR_FORM_ITEMS), self->notes, error))
        return FALSE;
      /* Forms from one file share their answers, also where those had to be made dense. */
      if (side == TAILOR_X && self->sources[TAILOR_X] == self->sources[TAILOR_Y]
          && form->answers != NULL && y->answers != NULL)
        {
          tailor_answers_unref (form->answers);
          form->answers = tailor_answers_ref (y->answers);
        }
      if (form->table != NULL && !load_kr20 (self, side, error))
        return FALSE;
    }

  return TRUE;
}

static gboolean
read_list (TailorEfficiencyTest *test,
           const TailorForm *form,
           const TailorSettings *settings,
           const char *option,
           GError **error)
{
  const char *text = tailor_settings_get_text (settings, option);
  const gsize n = tailor_form_get_n_items (form);
  g_autoptr (GArray) items = tailor_item_list_parse (text != NULL ? text : "",
                                                     tailor_form_get_labels (form), option, error);
  g_autofree gboolean *listed = g_new0 (gboolean, n);

  if (items == NULL)
    return FALSE;

  test->items = g_new (guint32, n);
  test->subset.n_items = 0;
  for (guint i = 0; i < items->len; i++)
    listed[g_array_index (items, guint32, i)] = TRUE;
  for (gsize j = 0; j < n; j++)
    if (listed[j])
      test->items[test->subset.n_items++] = j;

  return TRUE;
}

static gboolean
settle_subset (TailorEfficiencyReport *self, TailorTestSide side, GError **error)
{
  const TailorSettings *settings = self->request->settings;
  const char *option = tailor_form_setting (side, TAILOR_FORM_ITEMS);
  const gsize given = tailor_settings_get_integer (settings, option);
  const TailorForm *form = &self->problem->pair->forms[side];
  TailorEfficiencyTest *test = &self->problem->tests[side];
  TailorSubset *subset = &test->subset;
  const gsize n_source = tailor_form_get_n_items (form);
  const gboolean sized = tailor_subset_takes_size (subset->kind);

  subset->n_items =
      sized && given > 0 ? given : tailor_subset_get_usual_size (subset->kind, n_source);
  subset->difficulty =
      tailor_settings_get_real (settings, tailor_form_setting (side, TAILOR_FORM_DIFFICULTY));
  subset->slope = tailor_settings_get_real (settings, "standard-slope");
  subset->guessing = tailor_settings_get_real (settings, "standard-guessing");
  subset->range = tailor_settings_get_real (settings, "standard-range");
  if (tailor_subset_is_standard (subset))
    return TRUE;

  if (subset->kind == TAILOR_SUBSET_LIST
      && !read_list (test, form, settings, tailor_form_setting (side, TAILOR_FORM_LIST), error))
    return FALSE;

  if (subset->n_items == 0)
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
                   _ ("Test %s has no items. Choose some."), tailor_side_get_name (side));
      return FALSE;
    }
  if (subset->n_items > n_source || (given > 0 && given != subset->n_items))
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                   _ ("The number of items of test %s is given as %zu, but it can have %zu."),
                   tailor_side_get_name (side), given, MIN (subset->n_items, n_source));
      tailor_error_offer (error, option, NULL);
      return FALSE;
    }

  return TRUE;
}

gboolean
tailor_efficiency_report_settle_tests (TailorEfficiencyReport *self, GError **error)
{
  TailorEfficiencyTest *tests = self->problem->tests;

  if (!settle_subset (self, TAILOR_Y, error) || !settle_subset (self, TAILOR_X, error))
    return FALSE;

  /* Unless it is told otherwise, a standard test is as long as the other. */
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    if (tests[side].subset.n_items == 0)
      tests[side].subset.n_items = tests[tailor_side_get_other (side)].subset.n_items;

  return TRUE;
}
