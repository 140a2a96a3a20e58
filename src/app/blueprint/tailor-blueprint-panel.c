#include "app/blueprint/tailor-blueprint-panel.h"

#include "app/blueprint/tailor-blueprint-editor.h"
#include "commands/run/tailor-examinees.h"
#include "io/import/tailor-test-plan-file.h"

struct _TailorBlueprintPanel
{
  AdwBin parent_instance;

  TailorBlueprintEditor *editor;
  TailorAnalysis *analysis; /* (nullable) (unowned) */
  GCancellable *finding;    /* (nullable): of the search for the pool. */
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
static void
find_examinees (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  TailorRequest *request = data;
  TailorExaminees *examinees = g_new0 (TailorExaminees, 1);
  g_autoptr (TailorContext) context = tailor_context_new (1, cancellable);
  const TailorSeed seed = tailor_request_get_seed (request);

  if (tailor_settings_find (request->settings, "persons") != NULL)
    tailor_settings_put (request->settings, "persons", "10");
  if (!tailor_request_load_bank (request, NULL, context, NULL)
      || !tailor_examinees_init (examinees, request, &seed, &seed, context, NULL))
    tailor_examinees_clear (examinees);
  g_task_return_pointer (task, examinees, free_examinees);
}

static void
examinees_found_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  TailorExaminees *examinees = g_task_propagate_pointer (G_TASK (result), NULL);
  const TailorDataset *input = tailor_request_get_input (g_task_get_task_data (G_TASK (result)), 0);
  TailorItemPool pool = { NULL };

  if (examinees == NULL)
    return;

  if (examinees->cohort != NULL)
    {
      const TailorPlanSource items =
          tailor_plan_source_of_cohort (examinees->cohort, examinees->bank, NULL);

      pool = tailor_plan_source_get_pool (&items);
    }
  tailor_blueprint_editor_set_pool (TAILOR_BLUEPRINT_PANEL (source)->editor, pool,
                                    input != NULL ? input->import : NULL);
  free_examinees (examinees);
}

static void
find_pool (TailorBlueprintPanel *self)
{
  g_autoptr (TailorRequest) request = tailor_request_new (tailor_analysis_get_job (self->analysis));
  g_autoptr (GTask) task = NULL;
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

  self->finding = g_cancellable_new ();
  task = g_task_new (self, self->finding, examinees_found_cb, NULL);
  g_task_set_task_data (task, g_steal_pointer (&request), (GDestroyNotify) tailor_request_free);
  g_task_run_in_thread (task, find_examinees);
}

static void
stop_finding (TailorBlueprintPanel *self)
{
  g_cancellable_cancel (self->finding);
  g_clear_object (&self->finding);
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

  stop_finding (self);
  if (pool != NULL)
    tailor_blueprint_editor_set_pool (self->editor, *pool, NULL);
  else
    find_pool (self);
}

static void
tailor_blueprint_panel_dispose (GObject *object)
{
  stop_finding (TAILOR_BLUEPRINT_PANEL (object));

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
  self->editor = g_object_new (TAILOR_TYPE_BLUEPRINT_EDITOR, NULL);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->editor));
  g_signal_connect_swapped (self->editor, "edited", G_CALLBACK (edited_cb), self);
}
