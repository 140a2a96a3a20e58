/* A Monte Carlo study, whose tables and figures fill in as it runs. */

#include <glib/gi18n.h>

#include "app/study/tailor-study-controls.h"
#include "app/study/tailor-study-layout-bar.h"
#include "app/widgets/tailor-result-view.h"
#include "commands/study/tailor-study-settings.h"
#include "commands/study/tailor-study.h"

#define TAILOR_TYPE_STUDY_PAGE (tailor_study_page_get_type ())
G_DECLARE_FINAL_TYPE (TailorStudyPage, tailor_study_page, TAILOR, STUDY_PAGE, TailorPage)

struct _TailorStudyPage
{
  TailorPage parent_instance;

  GtkStack *stack;
  GtkWidget *content;
  TailorResultView *summary;
  TailorStudyControls *controls;
  TailorResultView *tables;
  TailorStudyLayoutBar *layout_bar;
  TailorResultView *figures;

  TailorPreset preset; /* The one that the sidebar showed last. */
};

G_DEFINE_FINAL_TYPE (TailorStudyPage, tailor_study_page, TAILOR_TYPE_PAGE)

/* Choosing a preset fills in the sidebar, and changing what it filled in leaves the preset. */
static void
follow_preset (TailorStudyPage *self)
{
  TailorSession *session = tailor_page_get_session (TAILOR_PAGE (self));
  TailorSettings *settings = tailor_page_get_settings (TAILOR_PAGE (self));
  const TailorPreset before = self->preset;
  const gboolean simulated = tailor_session_get_examinees (session) == NULL;

  self->preset = tailor_settings_get_choice (settings, "preset");
  if (self->preset == TAILOR_PRESET_NONE
      || (simulated && tailor_preset_matches (self->preset, settings)))
    return;

  if (self->preset == before)
    tailor_settings_put (settings, "preset", NULL);
  else
    {
      tailor_preset_apply (self->preset, settings);
      tailor_session_set_simulated (session, TRUE);
    }
  tailor_analysis_settings_changed (tailor_page_get_analysis (TAILOR_PAGE (self)));
}

static void
run_preset (TailorStudyPage *self, const char *preset)
{
  self->preset = TAILOR_PRESET_NONE;
  tailor_document_run_example (tailor_page_get_document (TAILOR_PAGE (self)),
                               tailor_page_get_analysis (TAILOR_PAGE (self)), preset);
}

static void
preset_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  run_preset (TAILOR_STUDY_PAGE (widget), g_variant_get_string (parameter, NULL));
}

/* In these tables, row n is cell n. */
static gboolean
select_cell (TailorStudyPage *self, const char *table, guint row)
{
  static const char *const by_cell[] = { "summary", "cells",  "times",  "table1",
                                         "table2",  "table3", "bounds", NULL };
  const TailorStudy *study = tailor_result_get_study (tailor_page_get_result (TAILOR_PAGE (self)));

  if (study == NULL || row >= study->design->n_cells || !g_strv_contains (by_cell, table))
    return FALSE;

  tailor_study_controls_select_cell (self->controls, row);

  return TRUE;
}

static void
row_selected_cb (TailorStudyPage *self, const char *table, guint row)
{
  select_cell (self, table, row);
}

static void
row_activated_cb (TailorStudyPage *self, const char *table, guint row)
{
  if (select_cell (self, table, row))
    tailor_study_controls_open (self->controls);
}

/* The window keeps a study in its project, and runs it whole. */
static gboolean
is_for_command_line (const char *setting)
{
  return g_str_equal (setting, "shard") || g_strv_contains (tailor_study_file_settings, setting);
}

/* These are chosen above the figures, and not in the sidebar. */
static gboolean
is_of_layout (const char *setting)
{
  for (const TailorSettingSpec *spec = tailor_study_layout_settings.specs; spec->name != NULL;
       spec++)
    if (g_str_equal (setting, spec->name))
      return TRUE;

  return FALSE;
}

/* A new design keeps as much of the layout as names settings that it still varies. */
static gboolean
is_stale_layout (const TailorSettings *settings, const char *setting)
{
  const char *factor = is_of_layout (setting) ? tailor_settings_get_text (settings, setting) : NULL;
  g_auto (GStrv) values = NULL;

  if (factor == NULL || tailor_settings_find (settings, factor) == NULL)
    return factor != NULL;
  values = tailor_settings_get_list (settings, factor);

  return g_strv_length (values) < 2 || !tailor_settings_applies (settings, factor);
}

/* What the study on show has finished is kept, if this one is the same with more to do. */
static gboolean
prepare_study (TailorAnalysis *analysis, TailorRequest *request, GError **error)
{
  if (tailor_analysis_get_result (analysis) != NULL)
    request->previous = tailor_result_ref (tailor_analysis_get_result (analysis));
  for (gsize i = 0; i < tailor_settings_get_n_specs (request->settings); i++)
    {
      const char *name = tailor_settings_get_spec (request->settings, i, NULL)->name;

      if (is_for_command_line (name) || is_stale_layout (request->settings, name))
        tailor_settings_put (request->settings, name, NULL);
    }

  return tailor_analysis_add_data (analysis, request, error);
}

static const TailorAnalysisSpec study_analysis = {
  .name = "study",
  .job = "study",
  .flags = TAILOR_ANALYSIS_CHOOSES_EXAMINEES | TAILOR_ANALYSIS_OUTLASTS_DATA
           | TAILOR_ANALYSIS_FOLLOWS_IF_QUICK,
  .prepare = prepare_study,
};

static gboolean
tailor_study_page_shows_setting (TailorPage *page, const char *name)
{
  return !is_for_command_line (name) && !is_of_layout (name);
}

static void
tailor_study_page_show_result (TailorPage *page, const TailorResult *result)
{
  TailorStudyPage *self = TAILOR_STUDY_PAGE (page);

  gtk_stack_set_visible_child_name (self->stack, result != NULL ? "result" : "empty");
  tailor_result_view_set_result (self->summary, result);
  tailor_result_view_set_result (self->tables, result);
  tailor_result_view_set_result (self->figures, result);
}

static void
tailor_study_page_open_example (TailorPage *page)
{
  run_preset (TAILOR_STUDY_PAGE (page), "cudeck-1979");
}

static void
tailor_study_page_constructed (GObject *object)
{
  TailorStudyPage *self = TAILOR_STUDY_PAGE (object);
  TailorPage *page = TAILOR_PAGE (object);

  G_OBJECT_CLASS (tailor_study_page_parent_class)->constructed (object);

  tailor_study_controls_set_page (self->controls, page);
  tailor_study_layout_bar_set_page (self->layout_bar, page);
  g_signal_connect (self, "analysis-notify::settings", G_CALLBACK (follow_preset), NULL);
}

static void
describe_page (TailorPageClass *klass)
{
  klass->name = "study";
  klass->title = N_ ("Study");
  klass->icon_name = "tailor-study-symbolic";
  klass->help = N_ (
      /* xgettext:no-c-format */
      "Give a setting several values, or tick several choices, and every combination becomes a "
      "cell. The methods in a cell test the same examinees, so their differences are paired.\n\n"
      "Each mean comes with its Monte Carlo standard error (SE), and the bars in the figures are "
      "95% intervals. Four times the replications halve them.\n\n"
      "Stop keeps what is finished. The same seed gives the same outcomes whether or not a study "
      "was interrupted, and any replication can be opened on the Run page.");
  klass->group = TAILOR_PAGE_GROUP_TAILORING;
  klass->number = 5;
  klass->analysis = &study_analysis;
  klass->has_own_empty_state = TRUE;
  klass->summary = N_ ("Cross settings, and repeat each combination many times.");
  klass->shows_setting = tailor_study_page_shows_setting;
  klass->show_result = tailor_study_page_show_result;
  klass->open_example = tailor_study_page_open_example;
}

static void
tailor_study_page_class_init (TailorStudyPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = tailor_study_page_constructed;
  describe_page (TAILOR_PAGE_CLASS (klass));
  gtk_widget_class_install_action (widget_class, "study.preset", "s", preset_action);

  g_type_ensure (TAILOR_TYPE_RESULT_VIEW);
  g_type_ensure (TAILOR_TYPE_STUDY_CONTROLS);
  g_type_ensure (TAILOR_TYPE_STUDY_LAYOUT_BAR);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-study-page.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorStudyPage, stack);
  gtk_widget_class_bind_template_child (widget_class, TailorStudyPage, content);
  gtk_widget_class_bind_template_child (widget_class, TailorStudyPage, summary);
  gtk_widget_class_bind_template_child (widget_class, TailorStudyPage, controls);
  gtk_widget_class_bind_template_child (widget_class, TailorStudyPage, tables);
  gtk_widget_class_bind_template_child (widget_class, TailorStudyPage, layout_bar);
  gtk_widget_class_bind_template_child (widget_class, TailorStudyPage, figures);
  gtk_widget_class_bind_template_callback (widget_class, row_selected_cb);
  gtk_widget_class_bind_template_callback (widget_class, row_activated_cb);
}

static void
tailor_study_page_init (TailorStudyPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_stack_add_named (self->stack, tailor_scrolled_page_new (self->content), "result");
  tailor_result_view_set_parts (self->summary, TAILOR_RESULT_SENTENCE | TAILOR_RESULT_HEADLINES);
  tailor_result_view_set_parts (self->tables, TAILOR_RESULT_TABLES);
  tailor_result_view_set_parts (self->figures, TAILOR_RESULT_FIGURES | TAILOR_RESULT_NOTES);
}
