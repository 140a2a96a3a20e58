#include "app/model/tailor-equate-analysis.h"

#include <glib/gi18n.h>

#include "app/model/tailor-test-pair.h"
#include "commands/equate/tailor-equate-settings.h"
#include "commands/form-pair/tailor-form-pair-settings.h"

static gboolean
is_equate (TailorAnalysis *analysis)
{
  return tailor_analysis_get_spec (analysis) == &tailor_equate_analysis;
}

/* Of either partner. Each keeps its files in the order in which its job takes them. */
static const TailorDataset *
get_form (TailorAnalysis *analysis, TailorTestSide side)
{
  return tailor_analysis_get_input (analysis,
                                    is_equate (analysis) ? tailor_equate_get_slot (side) : side);
}

const TailorDataset *
tailor_equate_analysis_get_form (TailorAnalysis *self, TailorTestSide side)
{
  return get_form (self, side);
}

gboolean
tailor_equate_analysis_uses (TailorAnalysis *self, const char *name)
{
  const TailorDataset *x = get_form (self, TAILOR_X), *y = get_form (self, TAILOR_Y);

  return x != NULL && y != NULL && tailor_equate_uses_setting (x, y, name);
}

/* What was said about one pair of files says nothing about the next. */
static void
set_forms (TailorAnalysis *self, const TailorDataset *x, const TailorDataset *y)
{
  g_object_freeze_notify (G_OBJECT (self));
  tailor_analysis_set_input (self, tailor_equate_get_slot (TAILOR_X), x);
  tailor_analysis_set_input (self, tailor_equate_get_slot (TAILOR_Y), y);
  tailor_analysis_adopt_settings (self, tailor_analysis_get_job (self), NULL);
  g_object_thaw_notify (G_OBJECT (self));
}

static void
start_over (TailorAnalysis *self, const TailorDataset *dataset)
{
  set_forms (self, NULL, dataset);
}

static void
share_files (TailorAnalysis *from, TailorAnalysis *to)
{
  const TailorDataset *x = get_form (from, TAILOR_X), *y = get_form (from, TAILOR_Y);

  if (x == get_form (to, TAILOR_X) && y == get_form (to, TAILOR_Y))
    return;

  if (is_equate (to))
    set_forms (to, x, y);
  else
    {
      tailor_test_pair_open (to, TAILOR_Y, y);
      tailor_test_pair_open (to, TAILOR_X, x);
    }
}

/* Returns whether @to changed. */
static gboolean
copy_setting (const TailorSettings *from, TailorSettings *to, const char *name)
{
  const char *text = tailor_settings_get_text (from, name);

  if (g_strcmp0 (text, tailor_settings_get_text (to, name)) == 0)
    return FALSE;

  tailor_settings_put (to, name, text);

  return TRUE;
}

static void
share (TailorAnalysis *from, TailorAnalysis *to)
{
  g_autoptr (TailorSettings) given = tailor_settings_copy (tailor_analysis_get_settings (from));
  TailorSettings *settings = tailor_analysis_get_settings (to);
  gboolean changed = FALSE;

  g_object_freeze_notify (G_OBJECT (to));
  share_files (from, to);

  /* The two jobs take the files, and so the list of common items, in opposite orders. */
  tailor_form_pair_settings_swap (given);
  for (const TailorSettingSpec *spec = tailor_form_pair_settings.specs; spec->name != NULL; spec++)
    changed |= copy_setting (given, settings, spec->name);
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    if (get_form (to, side) != NULL && get_form (to, side)->kind == TAILOR_DATASET_SCORES)
      changed |= copy_setting (given, settings, tailor_equate_length_setting (side));

  if (changed)
    tailor_analysis_settings_changed (to);
  g_object_thaw_notify (G_OBJECT (to));
}

static gboolean
prepare (TailorAnalysis *self, TailorRequest *request, GError **error)
{
  const TailorDataset *x = get_form (self, TAILOR_X), *y = get_form (self, TAILOR_Y);

  if (x == NULL || y == NULL
      || tailor_pair_find_question (request->settings, y, x) != TAILOR_PAIR_COMPLETE)
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_AMBIGUOUS,
                           _ ("Answer the question on this page first."));
      return FALSE;
    }

  tailor_request_add_input (request, x);
  tailor_request_add_input (request, y);

  return TRUE;
}

const TailorAnalysisSpec tailor_equate_analysis = {
  .name = "equate",
  .job = "equate",
  .flags = TAILOR_ANALYSIS_AUTOMATIC,
  .prepare = prepare,
  .start_over = start_over,
  .partner = &tailor_efficiency_analysis,
  .share = share,
};
