/* Makes the header bar, the bars, the toasts and the dialogs follow the document. */

#include "app/window/tailor-window-private.h"

#include <glib/gi18n.h>

#include "app/window/tailor-saving.h"
#include "app/window/tailor-start-page.h"

/* The worker whose progress is on show, and which Stop stops. */
TailorWorker *
tailor_window_get_watched_worker (TailorWindow *self)
{
  TailorWorker *reader = tailor_document_get_reader (self->document);
  TailorPage *page = tailor_window_get_visible_page (self);

  if (page == NULL || tailor_worker_is_busy (reader))
    return reader;

  return tailor_analysis_get_worker (tailor_page_get_analysis (page));
}

/* Returns: (transfer none) (nullable) */
static const char *
get_status (TailorWindow *self, TailorPage *page)
{
  TailorWorker *worker = tailor_window_get_watched_worker (self);

  if (tailor_document_is_saving (self->document))
    return _ ("Saving…");
  if (page != NULL && !tailor_worker_is_busy (worker)
      && tailor_analysis_is_held_back (tailor_page_get_analysis (page)))
    return _ ("Press Run to apply the new settings.");

  return tailor_worker_get_message (worker);
}

static void
update_progress (TailorWindow *self)
{
  TailorPage *page = tailor_window_get_visible_page (self);
  TailorWorker *worker = tailor_window_get_watched_worker (self);
  const gboolean busy = tailor_worker_is_busy (worker);
  const gboolean needs_run =
      page != NULL && tailor_analysis_waits_for_run (tailor_page_get_analysis (page));
  const char *message = get_status (self, page);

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

void
tailor_window_update (TailorWindow *self)
{
  TailorPage *page = tailor_window_get_visible_page (self);

  update_title (self, page);
  update_progress (self);
  update_actions (self, page);
}

void
tailor_window_show_workspace (TailorWindow *self)
{
  gtk_stack_set_visible_child (self->main_stack, GTK_WIDGET (self->workspace));
  tailor_window_update (self);
}

static void
toast_dismissed_cb (TailorWindow *self, AdwToast *toast)
{
  if (self->toast == toast)
    g_clear_weak_pointer (&self->toast);
}

/* Shows plain @text in place of any earlier toast. */
void
tailor_window_show_news (TailorWindow *self, const char *text, gboolean undoable)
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
    gtk_label_set_text (self->banner_label, error);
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
void
tailor_window_withdraw_question (TailorWindow *self)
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
  tailor_window_withdraw_question (self);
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
  tailor_window_show_workspace (self);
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
  tailor_window_show_workspace (self);
}

static void
file_used_cb (TailorWindow *self, GFile *file)
{
  tailor_start_page_remember (file);
}

void
tailor_window_follow_document (TailorWindow *self)
{
  static const struct
  {
    const char *signal;
    GCallback callback;
  } handlers[] = {
    { "notify", G_CALLBACK (tailor_window_update) },
    { "notify::error", G_CALLBACK (error_changed_cb) },
    { "notify::recoverable", G_CALLBACK (recoverable_changed_cb) },
    { "notify::question", G_CALLBACK (question_changed_cb) },
    { "news", G_CALLBACK (tailor_window_show_news) },
    { "file-used", G_CALLBACK (file_used_cb) },
    { "present", G_CALLBACK (present_cb) },
    { "store-view", G_CALLBACK (store_view_cb) },
    { "restore-view", G_CALLBACK (restore_view_cb) },
    { "closed", G_CALLBACK (gtk_window_destroy) },
  };
  const GPtrArray *analyses =
      tailor_session_get_analyses (tailor_document_get_session (self->document));

  for (gsize i = 0; i < G_N_ELEMENTS (handlers); i++)
    g_signal_connect_swapped (self->document, handlers[i].signal, handlers[i].callback, self);
  for (guint i = 0; i < analyses->len; i++)
    g_signal_connect_object (tailor_analysis_get_worker (analyses->pdata[i]), "changed",
                             G_CALLBACK (update_progress), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (tailor_document_get_reader (self->document), "changed",
                           G_CALLBACK (update_progress), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->workspace, "changed", G_CALLBACK (tailor_window_update), self,
                           G_CONNECT_SWAPPED);

  recoverable_changed_cb (self);
  tailor_window_update (self);
}

TailorPage *
tailor_window_get_visible_page (TailorWindow *self)
{
  return gtk_stack_get_visible_child (self->main_stack) == GTK_WIDGET (self->workspace)
             ? tailor_workspace_get_page (self->workspace)
             : NULL;
}

void
tailor_window_show_page (TailorWindow *self, const char *name)
{
  tailor_workspace_show_page (self->workspace, tailor_workspace_find_page (self->workspace, name));
  tailor_window_show_workspace (self);
}
