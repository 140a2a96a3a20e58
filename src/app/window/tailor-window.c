#include "app/window/tailor-window.h"

#include <glib/gi18n.h>

#include "app/widgets/tailor-files.h"
#include "app/window/tailor-export-menu.h"
#include "app/window/tailor-opening.h"
#include "app/window/tailor-saving.h"
#include "app/window/tailor-start-page.h"

struct _TailorWindow
{
  AdwApplicationWindow parent_instance;

  AdwWindowTitle *title;
  GtkWidget *back_button;
  GtkWidget *start_buttons;
  GtkWidget *page_buttons;
  GtkWidget *sidebar_button;
  GtkStack *run_stack;
  GtkMenuButton *help_button;
  GtkLabel *help_label;
  GtkMenuButton *export_button;
  AdwToastOverlay *toasts;
  GtkRevealer *banner;
  GtkLabel *banner_label;
  GtkRevealer *recovery_bar;
  GtkLabel *recovery_label;
  GtkProgressBar *progress;
  GtkWidget *status;
  GtkLabel *status_label;
  GtkStack *main_stack;

  TailorDocument *document;
  TailorWorkspace *workspace;
  AdwToast *toast;     /* (nullable) (weak): the one on show. */
  GtkWindow *question; /* (nullable) (weak) */
};

static void file_holder_init (TailorFileHolderInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (TailorWindow,
                               tailor_window,
                               ADW_TYPE_APPLICATION_WINDOW,
                               G_IMPLEMENT_INTERFACE (TAILOR_TYPE_FILE_HOLDER, file_holder_init))

static TailorSession *
get_session (TailorWindow *self)
{
  return tailor_document_get_session (self->document);
}

/* The worker whose progress is on show, and which Stop stops. */
static TailorWorker *
get_watched_worker (TailorWindow *self)
{
  TailorWorker *reader = tailor_document_get_reader (self->document);
  TailorPage *page = tailor_window_get_visible_page (self);

  if (page == NULL || tailor_worker_is_busy (reader))
    return reader;

  return tailor_analysis_get_worker (tailor_page_get_analysis (page));
}

/* Following the document */

/* A page that runs by itself needs no Run button. */
static void
update_progress (TailorWindow *self)
{
  TailorPage *page = tailor_window_get_visible_page (self);
  TailorWorker *worker = get_watched_worker (self);
  const gboolean busy = tailor_worker_is_busy (worker);
  const gboolean needs_run =
      page != NULL
      && !tailor_analysis_has_flag (tailor_page_get_analysis (page), TAILOR_ANALYSIS_AUTOMATIC);
  const char *message = tailor_document_is_saving (self->document)
                            ? _ ("Saving…")
                            : tailor_worker_get_message (worker);

  gtk_stack_set_visible_child_name (self->run_stack, busy ? "stop" : "run");
  gtk_widget_set_visible (GTK_WIDGET (self->run_stack), busy || needs_run);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.stop", busy);
  /* So that Enter in a setting runs. Hiding the button has unset this. */
  gtk_window_set_default_widget (GTK_WINDOW (self),
                                 gtk_stack_get_child_by_name (self->run_stack, "run"));

  gtk_widget_set_visible (GTK_WIDGET (self->progress), busy);
  if (tailor_worker_get_fraction (worker) >= 0 || !busy)
    gtk_progress_bar_set_fraction (self->progress, MAX (tailor_worker_get_fraction (worker), 0));
  else
    gtk_progress_bar_pulse (self->progress);

  gtk_widget_set_visible (self->status, message != NULL);
  gtk_label_set_text (self->status_label, message);
}

static void
update_title (TailorWindow *self, TailorPage *page)
{
  const char *name = tailor_document_get_name (self->document);
  const gboolean unsaved = tailor_document_is_unsaved (self->document);
  g_autofree char *marked = name != NULL ? g_strconcat (unsaved ? "• " : "", name, NULL) : NULL;
  g_autofree char *title = name != NULL ? g_strdup_printf (_ ("%s – Tailor"), marked) : NULL;

  gtk_window_set_title (GTK_WINDOW (self), title != NULL ? title : _ ("Tailor"));
  adw_window_title_set_title (self->title, page != NULL ? _ (TAILOR_PAGE_GET_CLASS (page)->title)
                                                        : _ ("Tailor"));
  adw_window_title_set_subtitle (self->title, page != NULL ? marked : NULL);
}

static void
update_actions (TailorWindow *self, TailorPage *page)
{
  const TailorPageClass *klass = page != NULL ? TAILOR_PAGE_GET_CLASS (page) : NULL;
  const gboolean has_result = page != NULL && tailor_page_get_result (page) != NULL;
  const gboolean has_figure =
      has_result || (page != NULL && klass->dup_figure != NULL && klass->has_own_empty_state);
  const gboolean has_rounds =
      has_result
      && tailor_analysis_has_flag (tailor_page_get_analysis (page), TAILOR_ANALYSIS_HAS_ROUNDS);
  const gboolean has_work = tailor_document_has_work (self->document);
  const gboolean can_save =
      (page != NULL || has_work) && !tailor_document_is_saving (self->document);
  const struct
  {
    const char *name;
    gboolean enabled;
  } states[] = {
    { "win.run", page != NULL },
    { "win.start-page", page != NULL },
    { "win.sidebar", page != NULL },
    { "win.reset-settings", page != NULL },
    { "win.help", page != NULL },
    { "win.play", has_rounds },
    { "win.step", has_rounds },
    { "win.undo", tailor_document_can_undo (self->document) },
    { "win.save", can_save },
    { "win.save-as", can_save },
    { "win.export-figure", has_figure },
    { "win.copy-command", has_result },
    { "win.export-report", has_work },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (states); i++)
    gtk_widget_action_set_enabled (GTK_WIDGET (self), states[i].name, states[i].enabled);
  gtk_widget_set_sensitive (GTK_WIDGET (self->export_button), has_figure);
  gtk_widget_set_visible (self->back_button, page == NULL && has_work);
  gtk_widget_set_visible (self->start_buttons, page != NULL);
  gtk_widget_set_visible (self->page_buttons, page != NULL);
}

static void
update (TailorWindow *self)
{
  TailorPage *page = tailor_window_get_visible_page (self);

  update_title (self, page);
  update_progress (self);
  update_actions (self, page);
}

static void
show_workspace (TailorWindow *self)
{
  gtk_stack_set_visible_child (self->main_stack, GTK_WIDGET (self->workspace));
  update (self);
}

static void
toast_dismissed_cb (TailorWindow *self, AdwToast *toast)
{
  if (self->toast == toast)
    g_clear_weak_pointer (&self->toast);
}

/* Shows plain @text in place of any earlier toast. */
static void
show_news (TailorWindow *self, const char *text, gboolean undoable)
{
  g_autofree char *markup = g_markup_escape_text (text, -1);

  if (self->toast != NULL)
    adw_toast_dismiss (self->toast);
  g_set_weak_pointer (&self->toast, adw_toast_new (markup));
  if (undoable)
    g_object_set (self->toast, "button-label", _ ("_Undo"), "action-name", "win.undo", NULL);
  g_signal_connect_object (self->toast, "dismissed", G_CALLBACK (toast_dismissed_cb), self,
                           G_CONNECT_SWAPPED);
  adw_toast_overlay_add_toast (self->toasts, self->toast);
}

static void
error_changed_cb (TailorWindow *self)
{
  const char *error = tailor_document_get_error (self->document);

  if (error != NULL)
    {
      g_autofree char *message = tailor_message_drop_options (error);

      gtk_label_set_text (self->banner_label, message);
    }
  gtk_revealer_set_reveal_child (self->banner, error != NULL);
}

static void
recoverable_changed_cb (TailorWindow *self)
{
  const char *name = tailor_document_get_recoverable (self->document);

  if (name != NULL)
    {
      g_autofree char *text =
          g_strdup_printf (_ ("Tailor ended unexpectedly while the work on “%s” was unsaved."),
                           name[0] != '\0' ? name : _ ("Untitled"));

      gtk_label_set_text (self->recovery_label, text);
    }
  gtk_revealer_set_reveal_child (self->recovery_bar, name != NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.recover", name != NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.discard-recoverable", name != NULL);
}

/* A dialog that has been answered has left its parent, and closes by itself. */
static void
withdraw_question (TailorWindow *self)
{
  GtkWindow *dialog = self->question;

  g_clear_weak_pointer (&self->question);
  if (dialog == NULL || gtk_window_get_transient_for (dialog) == NULL)
    return;

  gtk_window_set_transient_for (dialog, NULL);
  gtk_window_destroy (dialog);
}

static void
question_changed_cb (TailorWindow *self)
{
  withdraw_question (self);
  if (tailor_document_get_question (self->document) == TAILOR_QUESTION_NONE)
    return;

  g_set_weak_pointer (&self->question,
                      tailor_question_dialog_new (GTK_WINDOW (self), self->document));
  gtk_window_present (self->question);
}

static void
present_cb (TailorWindow *self, TailorAnalysis *analysis)
{
  tailor_workspace_show_analysis (self->workspace, analysis);
  show_workspace (self);
}

static void
store_view_cb (TailorWindow *self, GVariantDict *view)
{
  tailor_workspace_store_view (self->workspace, view);
}

static void
restore_view_cb (TailorWindow *self, GVariant *view)
{
  tailor_workspace_restore_view (self->workspace, view);
  show_workspace (self);
}

static void
file_used_cb (TailorWindow *self, GFile *file)
{
  tailor_start_page_remember (file);
}

static void
follow_document (TailorWindow *self)
{
  static const struct
  {
    const char *signal;
    GCallback callback;
  } handlers[] = {
    { "notify", G_CALLBACK (update) },
    { "notify::error", G_CALLBACK (error_changed_cb) },
    { "notify::recoverable", G_CALLBACK (recoverable_changed_cb) },
    { "notify::question", G_CALLBACK (question_changed_cb) },
    { "news", G_CALLBACK (show_news) },
    { "file-used", G_CALLBACK (file_used_cb) },
    { "present", G_CALLBACK (present_cb) },
    { "store-view", G_CALLBACK (store_view_cb) },
    { "restore-view", G_CALLBACK (restore_view_cb) },
    { "closed", G_CALLBACK (gtk_window_destroy) },
  };
  const GPtrArray *analyses = tailor_session_get_analyses (get_session (self));

  for (gsize i = 0; i < G_N_ELEMENTS (handlers); i++)
    g_signal_connect_swapped (self->document, handlers[i].signal, handlers[i].callback, self);
  for (guint i = 0; i < analyses->len; i++)
    g_signal_connect_object (tailor_analysis_get_worker (analyses->pdata[i]), "changed",
                             G_CALLBACK (update_progress), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (tailor_document_get_reader (self->document), "changed",
                           G_CALLBACK (update_progress), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->workspace, "changed", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);

  recoverable_changed_cb (self);
  update (self);
}

/* Actions. Each takes the window and its parameter. */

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
  if (tailor_workspace_check_settings (self->workspace))
    tailor_document_run (self->document, tailor_page_get_analysis (get_page (self)));
  else
    show_news (self, _ ("Correct the marked setting first"), FALSE);
}

static void
stop_action (TailorWindow *self, GVariant *parameter)
{
  tailor_worker_stop (get_watched_worker (self));
}

static void
run_unless_done (TailorWindow *self)
{
  TailorAnalysis *analysis = tailor_page_get_analysis (get_page (self));

  if (tailor_analysis_get_result (analysis) == NULL && !tailor_analysis_is_busy (analysis)
      && !tailor_analysis_has_flag (analysis, TAILOR_ANALYSIS_AUTOMATIC))
    run_action (self, NULL);
}

static void
simulate_action (TailorWindow *self, GVariant *parameter)
{
  tailor_session_set_simulated (get_session (self), TRUE);
  present_cb (self, tailor_session_add_analysis (get_session (self), &tailor_run_analysis));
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
  update (self);
}

static void
back_action (TailorWindow *self, GVariant *parameter)
{
  show_workspace (self);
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

  tailor_window_open_file (self, file);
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
  tailor_export_report_of (GTK_WIDGET (self), get_session (self));
}

static void
copy_command_action (TailorWindow *self, GVariant *parameter)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)),
                          tailor_page_get_result (get_page (self))->command);
  show_news (self, _ ("Command copied"), FALSE);
}

static void
toast_action (TailorWindow *self, GVariant *text)
{
  show_news (self, get_text (text), FALSE);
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

/* The object */

static void
create_help_cb (GtkMenuButton *button, gpointer self)
{
  gtk_label_set_text (TAILOR_WINDOW (self)->help_label,
                      _ (TAILOR_PAGE_GET_CLASS (get_page (self))->help));
}

static void
create_export_menu_cb (GtkMenuButton *button, gpointer self)
{
  g_autoptr (GMenuModel) menu = tailor_export_menu_new (get_page (self));

  gtk_menu_button_set_menu_model (button, menu);
}

static void
tailor_window_guard_files (TailorFileHolder *holder, TailorFileGuard *guard, gboolean with_project)
{
  tailor_document_guard_files (TAILOR_WINDOW (holder)->document, guard, with_project);
}

static void
file_holder_init (TailorFileHolderInterface *iface)
{
  iface->guard_files = tailor_window_guard_files;
}

static gboolean
tailor_window_close_request (GtkWindow *window)
{
  tailor_document_close (TAILOR_WINDOW (window)->document);

  return GDK_EVENT_STOP;
}

/* A destroyed window lives on while a callback holds it, but its work ends here. */
static void
shut_down (TailorWindow *self)
{
  if (self->document == NULL)
    return;

  g_signal_handlers_disconnect_by_data (self->document, self);
  withdraw_question (self);
  tailor_document_shut_down (self->document);
}

static void
tailor_window_unrealize (GtkWidget *widget)
{
  shut_down (TAILOR_WINDOW (widget));

  GTK_WIDGET_CLASS (tailor_window_parent_class)->unrealize (widget);
}

static void
tailor_window_dispose (GObject *object)
{
  TailorWindow *self = TAILOR_WINDOW (object);

  shut_down (self);
  g_clear_weak_pointer (&self->toast);
  g_clear_object (&self->document);
  gtk_widget_dispose_template (GTK_WIDGET (self), TAILOR_TYPE_WINDOW);

  G_OBJECT_CLASS (tailor_window_parent_class)->dispose (object);
}

static void
tailor_window_class_init (TailorWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tailor_window_dispose;
  widget_class->unrealize = tailor_window_unrealize;
  GTK_WINDOW_CLASS (klass)->close_request = tailor_window_close_request;

  g_type_ensure (TAILOR_TYPE_START_PAGE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-window.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, title);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, back_button);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, start_buttons);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, page_buttons);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, sidebar_button);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, run_stack);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, help_button);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, help_label);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, export_button);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, banner);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, banner_label);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, recovery_bar);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, recovery_label);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, progress);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, status);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, status_label);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, main_stack);

  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_class_install_action (widget_class, actions[i].name, actions[i].parameter_type,
                                     activate_cb);

  /* Not accelerators, which would take these keys from entries and popovers. */
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_v, GDK_CONTROL_MASK, "win.paste",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "win.stop", NULL);
}

static void
tailor_window_init (TailorWindow *self)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource (TAILOR_RESOURCE_PATH "/tailor-shortcuts.ui");

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_application_window_set_help_overlay (
      GTK_APPLICATION_WINDOW (self),
      GTK_SHORTCUTS_WINDOW (gtk_builder_get_object (builder, "shortcuts")));
  gtk_menu_button_set_create_popup_func (self->help_button, create_help_cb, self, NULL);
  gtk_menu_button_set_create_popup_func (self->export_button, create_export_menu_cb, self, NULL);

  self->document = tailor_document_new ();
  self->workspace = tailor_workspace_new (self->document);
  gtk_stack_add_child (self->main_stack, GTK_WIDGET (self->workspace));
  g_object_bind_property (self->workspace, "show-settings", self->sidebar_button, "active",
                          G_BINDING_SYNC_CREATE | G_BINDING_BIDIRECTIONAL);
  tailor_open_drops (GTK_WIDGET (self->toasts), self->document);
  follow_document (self);
}

TailorWindow *
tailor_window_new (GtkApplication *application, GSettings *preferences)
{
  const GSettingsBindFlags flags = G_SETTINGS_BIND_DEFAULT | G_SETTINGS_BIND_GET_NO_CHANGES;
  TailorWindow *self = g_object_new (TAILOR_TYPE_WINDOW, "application", application, NULL);
  g_autoptr (GtkWindowGroup) group = gtk_window_group_new ();

  /* A dialog then blocks only the window that it belongs to. */
  gtk_window_group_add_window (group, GTK_WINDOW (self));
  if (preferences == NULL)
    return self;

  g_settings_bind (preferences, "window-width", self, "default-width", flags);
  g_settings_bind (preferences, "window-height", self, "default-height", flags);
  g_settings_bind (preferences, "window-maximized", self, "maximized", flags);
  g_settings_bind (preferences, "show-sidebar", self->workspace, "show-settings", flags);

  return self;
}

TailorDocument *
tailor_window_get_document (TailorWindow *self)
{
  g_return_val_if_fail (TAILOR_IS_WINDOW (self), NULL);

  return self->document;
}

TailorWorkspace *
tailor_window_get_workspace (TailorWindow *self)
{
  g_return_val_if_fail (TAILOR_IS_WINDOW (self), NULL);

  return self->workspace;
}

TailorPage *
tailor_window_get_visible_page (TailorWindow *self)
{
  return gtk_stack_get_visible_child (self->main_stack) == GTK_WIDGET (self->workspace)
             ? get_page (self)
             : NULL;
}

void
tailor_window_show_page (TailorWindow *self, const char *name)
{
  tailor_workspace_show_page (self->workspace, tailor_workspace_find_page (self->workspace, name));
  show_workspace (self);
}

gboolean
tailor_window_is_fresh (TailorWindow *self)
{
  return tailor_window_get_visible_page (self) == NULL && !tailor_document_is_busy (self->document)
         && !tailor_document_has_work (self->document);
}

void
tailor_window_open_file (TailorWindow *self, GFile *file)
{
  g_return_if_fail (TAILOR_IS_WINDOW (self) && G_IS_FILE (file));

  tailor_open_file (GTK_WIDGET (self), self->document, file);
}
