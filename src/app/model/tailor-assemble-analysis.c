#include "app/model/tailor-assemble-analysis.h"

#include <glib/gi18n.h>

#include "commands/assemble/tailor-assemble.h"
#include "commands/form-pair/tailor-item-list.h"

/* Whether the result was asked for with the file that @setting names now. */
static gboolean
result_has_file (TailorAnalysis *self, const char *setting)
{
  const TailorRequest *origin = tailor_analysis_get_origin (self);
  const char *path = tailor_settings_get_text (tailor_analysis_get_settings (self), setting);

  return origin != NULL && path != NULL
         && g_strcmp0 (tailor_settings_get_text (origin->settings, setting), path) == 0;
}

/* A project from the command line names its bank by a setting, and holds a copy. */
static const TailorDataset *
get_stored_bank (TailorAnalysis *self)
{
  return result_has_file (self, "bank") ? tailor_analysis_get_origin (self)->bank : NULL;
}

const TailorDataset *
tailor_assemble_analysis_get_source (TailorAnalysis *self)
{
  const TailorDataset *input = tailor_analysis_get_input (self, 0);

  return input != NULL ? input : get_stored_bank (self);
}

TailorItemPool
tailor_assemble_analysis_get_pool (TailorAnalysis *self)
{
  return tailor_form_plan_get_pool_of (tailor_assemble_analysis_get_source (self));
}

static gsize
count_items (TailorAnalysis *self)
{
  const TailorLabels *labels = tailor_assemble_analysis_get_pool (self).labels;

  return labels != NULL ? tailor_labels_get_length (labels) : 0;
}

/* Returns: (transfer none) (nullable): the text of @setting, with what its @file said. A project
 * from the command line has that in its result, and so needs the file no longer. */
static const char *
get_blueprint_text (TailorAnalysis *self, const char *setting, const char *file)
{
  return result_has_file (self, file)
             ? tailor_assemble_result_get_blueprint (tailor_analysis_get_result (self), setting)
             : tailor_settings_get_text (tailor_analysis_get_settings (self), setting);
}

static void
absorb_files (TailorAnalysis *self)
{
  static const char *const pairs[][2] = { { "rules", "blueprint" }, { "enemy-sets", "enemies" } };
  TailorSettings *settings = tailor_analysis_get_settings (self);

  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    if (result_has_file (self, pairs[i][1]))
      {
        tailor_settings_put (settings, pairs[i][0],
                             get_blueprint_text (self, pairs[i][0], pairs[i][1]));
        tailor_settings_put (settings, pairs[i][1], NULL);
      }
}

TailorBlueprint *
tailor_assemble_analysis_dup_blueprint (TailorAnalysis *self)
{
  TailorBlueprint *blueprint = tailor_blueprint_new ();

  tailor_blueprint_parse_rows (blueprint, get_blueprint_text (self, "rules", "blueprint"), NULL);
  tailor_blueprint_parse_enemies (blueprint, get_blueprint_text (self, "enemy-sets", "enemies"),
                                  NULL);

  return blueprint;
}

/* Takes over @text. */
static void
put_text (TailorAnalysis *self, const char *setting, char *text)
{
  tailor_settings_put (tailor_analysis_get_settings (self), setting, *text != '\0' ? text : NULL);
  g_free (text);
}

void
tailor_assemble_analysis_set_blueprint (TailorAnalysis *self, const TailorBlueprint *blueprint)
{
  absorb_files (self);
  tailor_blueprint_put (blueprint, tailor_analysis_get_settings (self));
  tailor_analysis_settings_changed (self);
}

/* Words that name no item are passed over. */
gboolean *
tailor_assemble_analysis_mark_listed (TailorAnalysis *self, const char *setting)
{
  const TailorLabels *labels = tailor_assemble_analysis_get_pool (self).labels;
  const char *text = tailor_settings_get_text (tailor_analysis_get_settings (self), setting);
  g_auto (GStrv) words = g_strsplit (text != NULL && labels != NULL ? text : "", ",", -1);
  gboolean *listed = g_new0 (gboolean, count_items (self) + 1);

  for (gsize w = 0; words[w] != NULL; w++)
    {
      g_autoptr (GArray) items = tailor_item_list_parse (words[w], labels, setting, NULL);

      for (gsize i = 0; items != NULL && i < items->len; i++)
        listed[g_array_index (items, guint32, i)] = TRUE;
    }

  return listed;
}

/* @item may be count_items(), which changes none. */
static void
rewrite_list (TailorAnalysis *self, const char *setting, gsize item, gboolean is_listed)
{
  g_autofree gboolean *listed = tailor_assemble_analysis_mark_listed (self, setting);

  listed[item] = is_listed;
  put_text (self, setting,
            tailor_item_list_write (tailor_assemble_analysis_get_pool (self).labels, listed));
}

void
tailor_assemble_analysis_list_item (TailorAnalysis *self,
                                    const char *setting,
                                    gsize item,
                                    gboolean listed)
{
  rewrite_list (self, g_str_equal (setting, "pin") ? "bar" : "pin", item, FALSE);
  rewrite_list (self, setting, item, listed);
  tailor_analysis_settings_changed (self);
}

gsize
tailor_assemble_analysis_count_forms (TailorAnalysis *self)
{
  const TailorResult *result = tailor_analysis_get_result (self);

  return result != NULL && count_items (self) > 0 ? tailor_assemble_result_count_forms (result) : 0;
}

gboolean *
tailor_assemble_analysis_mark_form (TailorAnalysis *self, gsize form)
{
  g_autoptr (GPtrArray) names =
      tailor_assemble_result_list_items (tailor_analysis_get_result (self), form);
  g_autoptr (GHashTable) index =
      tailor_labels_index (tailor_assemble_analysis_get_pool (self).labels);
  gboolean *given = g_new0 (gboolean, count_items (self));

  for (gsize i = 0; i < names->len; i++)
    {
      const gsize number = GPOINTER_TO_SIZE (g_hash_table_lookup (index, names->pdata[i]));

      if (number > 0)
        given[number - 1] = TRUE;
    }

  return given;
}

/* The blueprint outlasts the data, as it must when an item is excluded. Of the pins and bars, those
 * stay that still name an item. */
void
tailor_assemble_analysis_open (TailorAnalysis *self, const TailorDataset *source)
{
  const TailorDataset *old = tailor_assemble_analysis_get_source (self);

  g_object_freeze_notify (G_OBJECT (self));
  absorb_files (self);
  /* The setting gives parameters to answers, and goes with them. */
  if (old == NULL || source == NULL || old->answers == NULL || source->answers == NULL)
    tailor_settings_put (tailor_analysis_get_settings (self), "bank", NULL);
  tailor_analysis_set_input (self, 0, source);
  if (count_items (self) > 0)
    {
      rewrite_list (self, "pin", count_items (self), FALSE);
      rewrite_list (self, "bar", count_items (self), FALSE);
    }
  g_object_thaw_notify (G_OBJECT (self));
}

static gboolean
prepare (TailorAnalysis *self, TailorRequest *request, GError **error)
{
  const TailorDataset *source = tailor_assemble_analysis_get_source (self);
  const TailorDataset *bank = get_stored_bank (self);

  if (source == NULL)
    {
      g_set_error_literal (
          error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
          _ ("There are no items to choose from. Open a file of answers, or an item bank."));
      return FALSE;
    }

  if (source != bank)
    tailor_request_add_input (request, source);
  if (bank != NULL)
    request->bank = tailor_dataset_ref (bank);

  return TRUE;
}

const TailorAnalysisSpec tailor_assemble_analysis = {
  .name = "assemble",
  .job = "assemble",
  .flags = TAILOR_ANALYSIS_AUTOMATIC,
  .prepare = prepare,
  .complete_settings = absorb_files,
  .start_over = tailor_assemble_analysis_open,
};
