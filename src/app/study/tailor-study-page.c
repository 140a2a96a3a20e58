#include "app/study/tailor-study-page.h"

#include <glib/gi18n.h>

#include "app/study/tailor-study-controls.h"
#include "app/study/tailor-study-keeper.h"
#include "app/widgets/tailor-result-view.h"
#include "commands/study/tailor-study-settings.h"
#include "commands/study/tailor-study.h"

struct _TailorStudyPage
{
  TailorPage parent_instance;

  TailorStudyKeeper *keeper;
  GtkStack *stack;
  GtkWidget *content;
  TailorResultView *summary;
  TailorStudyControls *controls;
  TailorResultView *tables;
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
  tailor_session_settings_changed (session, &tailor_study_job);
}

static void
run_preset (TailorStudyPage *self, const char *preset)
{
  self->preset = TAILOR_PRESET_NONE;
  tailor_page_run_preset (TAILOR_PAGE (self), preset);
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

/* What the study on show has finished is kept, if this one is the same with more to do. */
static gboolean
tailor_study_page_prepare (TailorPage *page, TailorRequest *request, GError **error)
{
  if (tailor_page_get_result (page) != NULL)
    request->previous = tailor_result_ref (tailor_page_get_result (page));
  tailor_settings_put (request->settings, "shard", NULL);
  for (gsize i = 0; tailor_study_file_settings[i] != NULL; i++)
    tailor_settings_put (request->settings, tailor_study_file_settings[i], NULL);

  return TAILOR_PAGE_CLASS (tailor_study_page_parent_class)->prepare (page, request, error);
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
  tailor_study_keeper_set_page (self->keeper, page);
  g_signal_connect_object (tailor_page_get_session (page), "settings-changed::study",
                           G_CALLBACK (follow_preset), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (tailor_page_get_session (page), "source-changed",
                           G_CALLBACK (follow_preset), self, G_CONNECT_SWAPPED);
}

static void
tailor_study_page_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), TAILOR_TYPE_STUDY_PAGE);

  G_OBJECT_CLASS (tailor_study_page_parent_class)->dispose (object);
}

static void
describe_page (TailorPageClass *klass)
{
  static const char *const hidden[] = { "shard", "out", "resume", "overwrite", NULL };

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
  klass->flags =
      TAILOR_PAGE_CHOOSES_EXAMINEES | TAILOR_PAGE_KEEPS_RESULT | TAILOR_PAGE_OWN_EMPTY_STATE;
  klass->summary = N_ ("Cross settings, and repeat each combination many times.");
  klass->hidden_settings = hidden;
  klass->prepare = tailor_study_page_prepare;
  klass->show_result = tailor_study_page_show_result;
  klass->open_example = tailor_study_page_open_example;
}

static void
tailor_study_page_class_init (TailorStudyPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = tailor_study_page_constructed;
  G_OBJECT_CLASS (klass)->dispose = tailor_study_page_dispose;
  describe_page (TAILOR_PAGE_CLASS (klass));
  gtk_widget_class_install_action (widget_class, "study.preset", "s", preset_action);

  g_type_ensure (TAILOR_TYPE_RESULT_VIEW);
  g_type_ensure (TAILOR_TYPE_STUDY_CONTROLS);
  g_type_ensure (TAILOR_TYPE_STUDY_KEEPER);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-study-page.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorStudyPage, keeper);
  gtk_widget_class_bind_template_child (widget_class, TailorStudyPage, stack);
  gtk_widget_class_bind_template_child (widget_class, TailorStudyPage, content);
  gtk_widget_class_bind_template_child (widget_class, TailorStudyPage, summary);
  gtk_widget_class_bind_template_child (widget_class, TailorStudyPage, controls);
  gtk_widget_class_bind_template_child (widget_class, TailorStudyPage, tables);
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
