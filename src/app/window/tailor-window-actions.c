/* The actions win.NAME. Each takes the window and its parameter. */

#include "app/window/tailor-window-private.h"

#include <glib/gi18n.h>

#include "app/window/tailor-export-menu.h"
#include "app/window/tailor-manual.h"
#include "app/window/tailor-opening.h"
#include "app/window/tailor-report-dialog.h"
#include "app/window/tailor-saving.h"

static TailorSession *
get_session (TailorWindow *self)
{
  return tailor_document_get_session (self->document);
}

static TailorPage *
get_page (TailorWindow *self)
{
  return tailor_workspace_get_page (self->workspace);
}

static const char *
get_text (GVariant *parameter)
{
  return g_variant_get_string (parameter, NULL);
}

static void
run_action (TailorWindow *self, GVariant *parameter)
{
  TailorPage *page = get_page (self);

  if (!tailor_workspace_check_settings (self->workspace))
    tailor_window_show_news (self, _ ("Correct the marked setting first"), FALSE);
  else if (TAILOR_PAGE_GET_CLASS (page)->run != NULL)
    TAILOR_PAGE_GET_CLASS (page)->run (page);
  else
    tailor_document_run (self->document, tailor_page_get_analysis (page));
}

static void
stop_action (TailorWindow *self, GVariant *parameter)
{
  tailor_worker_stop (tailor_window_get_watched_worker (self));
}

static void
run_unless_done (TailorWindow *self)
{
  TailorAnalysis *analysis = tailor_page_get_analysis (get_page (self));

  if (tailor_analysis_get_result (analysis) == NULL && !tailor_analysis_is_busy (analysis)
      && tailor_analysis_waits_for_run (analysis))
    run_action (self, NULL);
}

static void
simulate_action (TailorWindow *self, GVariant *parameter)
{
  tailor_session_set_simulated (get_session (self), TRUE);
  tailor_workspace_show_analysis (
      self->workspace, tailor_session_add_analysis (get_session (self), &tailor_run_analysis));
  tailor_window_show_workspace (self);
  run_unless_done (self);
}

static void
next_step_action (TailorWindow *self, GVariant *page)
{
  tailor_session_set_simulated (get_session (self), FALSE);
  tailor_window_show_page (self, get_text (page));
  run_unless_done (self);
}

/* An example that changes the document is presented by it, once no question stands in its way. */
static void
example_action (TailorWindow *self, GVariant *name)
{
  TailorPage *page = tailor_workspace_find_page (self->workspace, get_text (name));

  g_return_if_fail (page != NULL);

  TAILOR_PAGE_GET_CLASS (page)->open_example (page);
  if (tailor_document_get_question (self->document) == TAILOR_QUESTION_NONE)
    tailor_window_show_page (self, get_text (name));
}

static void
page_action (TailorWindow *self, GVariant *name)
{
  tailor_window_show_page (self, get_text (name));
}

static void
start_page_action (TailorWindow *self, GVariant *parameter)
{
  gtk_stack_set_visible_child_name (self->main_stack, "start");
  tailor_window_update (self);
}

static void
back_action (TailorWindow *self, GVariant *parameter)
{
  tailor_window_show_workspace (self);
}

static void
sidebar_action (TailorWindow *self, GVariant *parameter)
{
  GtkToggleButton *button = GTK_TOGGLE_BUTTON (self->sidebar_button);

  gtk_toggle_button_set_active (button, !gtk_toggle_button_get_active (button));
}

static void
reset_settings_action (TailorWindow *self, GVariant *parameter)
{
  TailorAnalysis *analysis = tailor_page_get_analysis (get_page (self));

  tailor_analysis_adopt_settings (analysis, tailor_analysis_get_job (analysis), NULL);
}

static void
help_action (TailorWindow *self, GVariant *parameter)
{
  gtk_menu_button_popup (self->help_button);
}

static void
play_action (TailorWindow *self, GVariant *parameter)
{
  tailor_playback_toggle (tailor_session_get_playback (get_session (self)));
}

static void
step_action (TailorWindow *self, GVariant *n_rounds)
{
  tailor_playback_step (tailor_session_get_playback (get_session (self)),
                        g_variant_get_int32 (n_rounds));
}

static void
open_action (TailorWindow *self, GVariant *parameter)
{
  tailor_open_chosen_file (GTK_WIDGET (self), self->document);
}

static void
open_uri_action (TailorWindow *self, GVariant *uri)
{
  g_autoptr (GFile) file = g_file_new_for_uri (get_text (uri));

  tailor_open_file (GTK_WIDGET (self), self->document, file);
}

static void
open_as_data_action (TailorWindow *self, GVariant *uri)
{
  g_autoptr (GFile) file = g_file_new_for_uri (get_text (uri));

  tailor_open_as_data (GTK_WIDGET (self), self->document, file);
}

static void
show_uri_action (TailorWindow *self, GVariant *uri)
{
  gtk_show_uri (GTK_WINDOW (self), get_text (uri), GDK_CURRENT_TIME);
}

static void
manual_action (TailorWindow *self, GVariant *address)
{
  gtk_menu_button_popdown (self->help_button);
  tailor_manual_present (GTK_WINDOW (self), get_text (address));
}

static void
paste_action (TailorWindow *self, GVariant *parameter)
{
  tailor_open_clipboard (GTK_WIDGET (self), self->document);
}

static void
undo_action (TailorWindow *self, GVariant *parameter)
{
  tailor_document_undo (self->document);
}

static void
recover_action (TailorWindow *self, GVariant *parameter)
{
  tailor_document_recover (self->document);
}

static void
discard_recoverable_action (TailorWindow *self, GVariant *parameter)
{
  tailor_document_discard_recoverable (self->document);
}

static void
save_action (TailorWindow *self, GVariant *parameter)
{
  tailor_save_document (GTK_WINDOW (self), self->document, FALSE);
}

static void
save_as_action (TailorWindow *self, GVariant *parameter)
{
  tailor_save_document (GTK_WINDOW (self), self->document, TRUE);
}

static void
export_figure_action (TailorWindow *self, GVariant *name)
{
  tailor_export_figure_of (get_page (self), get_text (name));
}

static void
export_table_action (TailorWindow *self, GVariant *name)
{
  tailor_export_table_of (get_page (self), get_text (name));
}

static void
export_output_action (TailorWindow *self, GVariant *name)
{
  tailor_export_output_of (get_page (self), get_text (name));
}

static void
export_report_action (TailorWindow *self, GVariant *parameter)
{
  tailor_report_dialog_present (GTK_WINDOW (self), get_session (self));
}

static void
copy_command_action (TailorWindow *self, GVariant *parameter)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)),
                          tailor_page_get_result (get_page (self))->command);
  tailor_window_show_news (self, _ ("Command copied"), FALSE);
}

static void
toast_action (TailorWindow *self, GVariant *text)
{
  tailor_window_show_news (self, get_text (text), FALSE);
}

/* Empty text dismisses the error. */
static void
error_action (TailorWindow *self, GVariant *text)
{
  tailor_document_set_error (self->document, get_text (text)[0] != '\0' ? get_text (text) : NULL);
}

static const struct
{
  const char *name;
  void (*activate) (TailorWindow *self, GVariant *parameter);
  const char *parameter_type;
} actions[] = {
  { "win.run", run_action },
  { "win.stop", stop_action },
  { "win.simulate", simulate_action },
  { "win.next-step", next_step_action, "s" },
  { "win.example", example_action, "s" },
  { "win.page", page_action, "s" },
  { "win.start-page", start_page_action },
  { "win.back", back_action },
  { "win.sidebar", sidebar_action },
  { "win.reset-settings", reset_settings_action },
  { "win.help", help_action },
  { "win.play", play_action },
  { "win.step", step_action, "i" },
  { "win.open", open_action },
  { "win.open-uri", open_uri_action, "s" },
  { "win.open-as-data", open_as_data_action, "s" },
  { "win.show-uri", show_uri_action, "s" },
  { "win.manual", manual_action, "s" },
  { "win.paste", paste_action },
  { "win.undo", undo_action },
  { "win.recover", recover_action },
  { "win.discard-recoverable", discard_recoverable_action },
  { "win.save", save_action },
  { "win.save-as", save_as_action },
  { "win.export-figure", export_figure_action, "s" },
  { "win.export-table", export_table_action, "s" },
  { "win.export-output", export_output_action, "s" },
  { "win.export-report", export_report_action },
  { "win.copy-command", copy_command_action },
  { "win.toast", toast_action, "s" },
  { "win.error", error_action, "s" },
};

static void
activate_cb (GtkWidget *widget, const char *name, GVariant *parameter)
{
  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    if (g_str_equal (actions[i].name, name))
      actions[i].activate (TAILOR_WINDOW (widget), parameter);
}

void
tailor_window_install_actions (GtkWidgetClass *widget_class)
{
  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_class_install_action (widget_class, actions[i].name, actions[i].parameter_type,
                                     activate_cb);

  /* Not accelerators, which would take these keys from entries and popovers. */
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_v, GDK_CONTROL_MASK, "win.paste",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "win.stop", NULL);
}
