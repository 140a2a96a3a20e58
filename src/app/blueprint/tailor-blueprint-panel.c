#include "app/blueprint/tailor-blueprint-panel.h"

#include "app/blueprint/tailor-blueprint-editor.h"
#include "app/model/tailor-refresher.h"
#include "commands/run/tailor-examinees.h"
#include "io/import/tailor-test-plan-file.h"

struct _TailorBlueprintPanel
{
  AdwBin parent_instance;

  TailorBlueprintEditor *editor;
  TailorAnalysis *analysis; /* (nullable) (unowned) */
  TailorRefresher *finder;  /* Of the pool. */
  TailorRequest *request;   /* (nullable): whose pool it finds. */
  gboolean is_storing;
};

G_DEFINE_FINAL_TYPE (TailorBlueprintPanel, tailor_blueprint_panel, ADW_TYPE_BIN)

/* The files get no row unless a project from the command line names them. */
gboolean
tailor_blueprint_panel_has_setting (const TailorSettings *settings, const char *name)
{
  for (const TailorSettingSpec *spec = tailor_blueprint_settings.specs; spec->name != NULL; spec++)
    if (g_str_equal (spec->name, name))
      return spec->kind != TAILOR_SETTING_FILE || !tailor_settings_is_given (settings, name);

  return FALSE;
}

static void
edited_cb (TailorBlueprintPanel *self)
{
  tailor_blueprint_put (tailor_blueprint_editor_get_blueprint (self->editor),
                        tailor_analysis_get_settings (self->analysis));
  self->is_storing = TRUE;
  tailor_analysis_settings_changed (self->analysis);
  self->is_storing = FALSE;
}

static void
free_examinees (gpointer examinees)
{
  tailor_examinees_clear (examinees);
  g_free (examinees);
}

/* The items may come from a bank's file, or from a simulation, of which a few persons are enough.
 */
static gpointer
find_examinees (gpointer input, TailorContext *context, GError **error)
{
  TailorRequest *request = input;
  const TailorSeed seed = tailor_request_get_seed (request);
  TailorExaminees *examinees = g_new0 (TailorExaminees, 1);

  if (tailor_settings_find (request->settings, "persons") != NULL)
    tailor_settings_put (request->settings, "persons", "10");
  if (!tailor_request_load_bank (request, NULL, context, error)
      || !tailor_examinees_init (examinees, request, &seed, &seed, context, error))
    g_clear_pointer (&examinees, free_examinees);

  return examinees;
}

static void
take_examinees (gpointer owner, gpointer output)
{
  TailorBlueprintPanel *self = owner;
  TailorExaminees *examinees = output;
  const TailorPlanSource items =
      tailor_plan_source_of_cohort (examinees->cohort, examinees->bank, NULL);
  const TailorDataset *input = tailor_request_get_input (self->request, 0);

  tailor_blueprint_editor_set_pool (self->editor, tailor_plan_source_get_pool (&items),
                                    input != NULL ? input->import : NULL);
  free_examinees (examinees);
}

static void
forget_pool (gpointer self, const GError *error)
{
  tailor_blueprint_editor_set_pool (TAILOR_BLUEPRINT_PANEL (self)->editor, (TailorItemPool){ NULL },
                                    NULL);
}

static gpointer
copy_request (gpointer self)
{
  return tailor_request_copy (TAILOR_BLUEPRINT_PANEL (self)->request);
}

static void
find_pool (TailorBlueprintPanel *self)
{
  g_autoptr (TailorRequest) request = tailor_request_new (tailor_analysis_get_job (self->analysis));
  const TailorDataset *input;

  tailor_settings_merge (request->settings, tailor_analysis_get_settings (self->analysis));
  if (!tailor_analysis_add_data (self->analysis, request, NULL))
    return;

  input = tailor_request_get_input (request, 0);
  if (input != NULL && !tailor_settings_is_given (request->settings, "bank"))
    {
      const TailorItemPool pool = { input->answers->item_labels, input->answers->item_attributes };

      tailor_blueprint_editor_set_pool (self->editor, pool, input->import);
      return;
    }

  g_clear_pointer (&self->request, tailor_request_free);
  self->request = g_steal_pointer (&request);
  tailor_refresher_request (self->finder);
}

void
tailor_blueprint_panel_sync (TailorBlueprintPanel *self,
                             TailorAnalysis *analysis,
                             const TailorItemPool *pool)
{
  TailorBlueprint *blueprint;

  if (self->is_storing)
    return;

  self->analysis = analysis;
  blueprint = tailor_blueprint_new ();
  tailor_blueprint_parse (blueprint, tailor_analysis_get_settings (analysis), NULL);
  tailor_blueprint_editor_set_blueprint (self->editor, blueprint);

  tailor_refresher_abandon (self->finder);
  if (pool != NULL)
    tailor_blueprint_editor_set_pool (self->editor, *pool, NULL);
  else
    find_pool (self);
}

static void
tailor_blueprint_panel_dispose (GObject *object)
{
  TailorBlueprintPanel *self = TAILOR_BLUEPRINT_PANEL (object);

  g_clear_pointer (&self->finder, tailor_refresher_free);
  g_clear_pointer (&self->request, tailor_request_free);

  G_OBJECT_CLASS (tailor_blueprint_panel_parent_class)->dispose (object);
}

static void
tailor_blueprint_panel_class_init (TailorBlueprintPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = tailor_blueprint_panel_dispose;
}

static void
tailor_blueprint_panel_init (TailorBlueprintPanel *self)
{
  static const TailorRefresherClass finder = {
    .work = { find_examinees, (GDestroyNotify) tailor_request_free, free_examinees },
    .prepare = copy_request,
    .deliver = take_examinees,
    .fail = forget_pool,
  };

  self->finder = tailor_refresher_new (&finder, self);
  self->editor = g_object_new (TAILOR_TYPE_BLUEPRINT_EDITOR, NULL);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->editor));
  g_signal_connect_swapped (self->editor, "edited", G_CALLBACK (edited_cb), self);
}
