#include "app/model/tailor-test-pair.h"

#include <glib/gi18n.h>

#include "commands/form-pair/tailor-form-pair-settings.h"
#include "commands/form-pair/tailor-item-list.h"

G_STATIC_ASSERT (TAILOR_SIDES == TAILOR_ANALYSIS_MAX_INPUTS);

static gboolean
is_score_table (const TailorDataset *dataset)
{
  return dataset != NULL && dataset->kind == TAILOR_DATASET_SCORES;
}

/* Returns: (nullable): the data that the test on @side is made from. */
static const TailorDataset *
get_source (TailorAnalysis *pair, TailorTestSide side)
{
  const TailorDataset *own = tailor_analysis_get_input (pair, side);

  return own != NULL ? own : tailor_analysis_get_input (pair, TAILOR_Y);
}

static gsize
count_shared_items (const TailorDataset *y, const TailorDataset *x)
{
  if (y->answers == NULL || x->answers == NULL)
    return 0;

  return tailor_labels_pair (y->answers->item_labels, x->answers->item_labels, NULL);
}

gsize
tailor_test_pair_count_shared_items (TailorAnalysis *pair)
{
  return count_shared_items (tailor_analysis_get_input (pair, TAILOR_Y),
                             tailor_analysis_get_input (pair, TAILOR_X));
}

TailorPairQuestion
tailor_pair_find_question (const TailorSettings *settings,
                           const TailorDataset *y,
                           const TailorDataset *x)
{
  if (y == NULL)
    return x != NULL ? TAILOR_PAIR_ASK_Y : TAILOR_PAIR_COMPLETE;
  if (x == NULL)
    return is_score_table (y) ? TAILOR_PAIR_ASK_X : TAILOR_PAIR_COMPLETE;
  if (is_score_table (y) || is_score_table (x) || (y->answers == NULL && x->answers == NULL))
    return TAILOR_PAIR_COMPLETE;
  if (!tailor_settings_is_given (settings, "groups"))
    return TAILOR_PAIR_ASK_GROUPS;
  if (!tailor_settings_is_given (settings, "common-items")
      && !tailor_settings_is_given (settings, "common-list") && count_shared_items (y, x) > 0)
    return TAILOR_PAIR_ASK_COMMON_ITEMS;

  return TAILOR_PAIR_COMPLETE;
}

TailorPairQuestion
tailor_test_pair_get_question (TailorAnalysis *pair)
{
  return tailor_pair_find_question (tailor_analysis_get_settings (pair),
                                    tailor_analysis_get_input (pair, TAILOR_Y),
                                    tailor_analysis_get_input (pair, TAILOR_X));
}

gboolean
tailor_test_pair_uses (TailorAnalysis *pair, const char *name)
{
  return tailor_efficiency_uses_setting (tailor_analysis_get_settings (pair),
                                         tailor_analysis_get_input (pair, TAILOR_Y),
                                         tailor_analysis_get_input (pair, TAILOR_X), name);
}

TailorLabels *
tailor_test_pair_dup_labels (TailorAnalysis *pair, TailorTestSide side)
{
  const TailorDataset *source = get_source (pair, side);

  if (source == NULL)
    return tailor_labels_new_numbered (
        "I", tailor_settings_get_integer (tailor_analysis_get_settings (pair), "items"));
  if (is_score_table (source))
    return NULL;

  return tailor_labels_ref (source->answers != NULL ? source->answers->item_labels
                                                    : source->bank->labels);
}

/* A list of items that is unset, or names items that the test lacks, becomes all of them. */
static void
complete_item_list (TailorAnalysis *pair, TailorTestSide side)
{
  TailorSettings *settings = tailor_analysis_get_settings (pair);
  const char *name = tailor_form_setting (side, TAILOR_FORM_LIST);
  const char *text = tailor_settings_get_text (settings, name);
  g_autoptr (TailorLabels) labels = tailor_test_pair_dup_labels (pair, side);
  g_autoptr (GArray) items =
      text != NULL ? tailor_item_list_parse (text, labels, name, NULL) : NULL;
  g_autofree gboolean *ticked = NULL;
  g_autofree char *all = NULL;

  if (items != NULL)
    return;

  ticked = g_new (gboolean, tailor_labels_get_length (labels));
  for (gsize j = 0; j < tailor_labels_get_length (labels); j++)
    ticked[j] = TRUE;
  all = tailor_item_list_write (labels, ticked);
  tailor_settings_put (settings, name, all);
}

static void
complete_settings (TailorAnalysis *pair)
{
  const gboolean two_files = tailor_analysis_get_input (pair, TAILOR_X) != NULL
                             || is_score_table (tailor_analysis_get_input (pair, TAILOR_Y));

  tailor_efficiency_spell_out_kinds (tailor_analysis_get_settings (pair), two_files);
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    if (tailor_test_pair_uses (pair, tailor_form_setting (side, TAILOR_FORM_LIST)))
      complete_item_list (pair, side);
}

static void
reset_group (TailorSettings *settings, const TailorSettingGroup *group)
{
  for (const TailorSettingSpec *spec = group->specs; spec->name != NULL; spec++)
    tailor_settings_put (settings, spec->name, NULL);
}

/* What was said about one file says nothing about the next. */
void
tailor_test_pair_open (TailorAnalysis *pair, TailorTestSide side, const TailorDataset *dataset)
{
  TailorSettings *settings = tailor_analysis_get_settings (pair);
  const gboolean had_two = tailor_analysis_get_input (pair, TAILOR_X) != NULL;
  /* The subsets of one test do not outlast it, but a score table's KR-20 does. */
  const gboolean other_stays =
      had_two || (side == TAILOR_X && is_score_table (tailor_analysis_get_input (pair, TAILOR_Y)));

  g_object_freeze_notify (G_OBJECT (pair));
  tailor_analysis_set_input (pair, side, dataset);
  reset_group (settings, &tailor_efficiency_form_settings[side]);
  if (!other_stays)
    reset_group (settings, &tailor_efficiency_form_settings[tailor_side_get_other (side)]);
  reset_group (settings, &tailor_form_pair_settings);
  tailor_settings_put (settings, "method", NULL);
  tailor_analysis_settings_changed (pair);
  g_object_thaw_notify (G_OBJECT (pair));
}

static void
start_over (TailorAnalysis *pair, const TailorDataset *dataset)
{
  g_autoptr (TailorDataset) held = dataset != NULL ? tailor_dataset_ref (dataset) : NULL;

  g_object_freeze_notify (G_OBJECT (pair));
  tailor_analysis_set_input (pair, TAILOR_X, NULL);
  tailor_test_pair_open (pair, TAILOR_Y, held);
  g_object_thaw_notify (G_OBJECT (pair));
}

void
tailor_test_pair_close (TailorAnalysis *pair, TailorTestSide side)
{
  start_over (pair, tailor_analysis_get_input (pair, tailor_side_get_other (side)));
}

void
tailor_test_pair_swap (TailorAnalysis *pair)
{
  const gboolean two_files = tailor_analysis_get_input (pair, TAILOR_X) != NULL;
  g_autoptr (TailorDataset) y = NULL;

  g_object_freeze_notify (G_OBJECT (pair));
  tailor_efficiency_swap (tailor_analysis_get_settings (pair), two_files);
  if (two_files)
    {
      tailor_set_dataset (&y, tailor_analysis_get_input (pair, TAILOR_Y));
      tailor_analysis_set_input (pair, TAILOR_Y, tailor_analysis_get_input (pair, TAILOR_X));
      tailor_analysis_set_input (pair, TAILOR_X, y);
    }
  tailor_analysis_settings_changed (pair);
  g_object_thaw_notify (G_OBJECT (pair));
}

/* A second table or bank joins the first; anything else starts a new comparison. */
static void
take_dataset (TailorAnalysis *pair, const TailorDataset *dataset)
{
  const TailorDataset *y = tailor_analysis_get_input (pair, TAILOR_Y);

  if (y != NULL && y->kind == dataset->kind && tailor_analysis_get_input (pair, TAILOR_X) == NULL)
    tailor_test_pair_open (pair, TAILOR_X, dataset);
  else
    start_over (pair, dataset);
}

static gboolean
prepare (TailorAnalysis *pair, TailorRequest *request, GError **error)
{
  const gboolean has_one_file = tailor_analysis_get_input (pair, TAILOR_Y) != NULL
                                && tailor_analysis_get_input (pair, TAILOR_X) == NULL;

  if (tailor_test_pair_get_question (pair) != TAILOR_PAIR_COMPLETE)
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_AMBIGUOUS,
                           _ ("Answer the question on this page first."));
      return FALSE;
    }

  for (gsize i = 0; i < tailor_settings_get_n_specs (request->settings); i++)
    {
      const char *name = tailor_settings_get_spec (request->settings, i, NULL)->name;

      /* With one file, "groups" has no row, but answers the job's question about unlinked sets. */
      if (!tailor_test_pair_uses (pair, name) && !(has_one_file && g_str_equal (name, "groups")))
        tailor_settings_put (request->settings, name, NULL);
    }

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    if (tailor_analysis_get_input (pair, side) != NULL)
      tailor_request_add_input (request, tailor_analysis_get_input (pair, side));

  return TRUE;
}

const TailorAnalysisSpec tailor_efficiency_analysis = {
  .name = "efficiency",
  .job = "efficiency",
  .flags = TAILOR_ANALYSIS_AUTOMATIC,
  .prepare = prepare,
  .complete_settings = complete_settings,
  .start_over = start_over,
  .take_dataset = take_dataset,
};
