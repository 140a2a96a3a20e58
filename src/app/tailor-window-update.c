/* Makes the title, the progress and the page on screen follow the state of things. */

#include "app/tailor-window-private.h"

#include <glib/gi18n.h>

#include "app/tailor-sidebar.h"

TailorWorker *
tailor_window_get_watched_worker (TailorWindow *self)
{
  TailorWorker *reader = tailor_session_get_file_worker (self->session);
  TailorPage *page = tailor_window_get_working_page (self);

  return page == NULL || tailor_worker_is_busy (reader) ? reader : tailor_page_get_worker (page);
}

static void
update_progress (TailorWindow *self)
{
  TailorWorker *worker = tailor_window_get_watched_worker (self);
  const gboolean busy = tailor_worker_is_busy (worker);
  const gboolean saving = tailor_worker_is_busy (self->saver);
  const char *message = saving ? _ ("Saving…") : tailor_worker_get_message (worker);

  gtk_stack_set_visible_child_name (self->run_stack, busy ? "stop" : "run");
  gtk_widget_set_visible (GTK_WIDGET (self->run_stack),
                          busy || tailor_window_get_visible_page (self) != NULL);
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

char *
tailor_window_dup_project_name (TailorWindow *self)
{
  g_autofree char *base = g_file_get_basename (self->project_file);

  return g_filename_display_name (base);
}

static void
update_title (TailorWindow *self)
{
  const TailorDataset *dataset = tailor_session_get_dataset (self->session);
  g_autofree char *name = NULL;
  g_autofree char *title = NULL;

  if (self->project_file != NULL)
    name = tailor_window_dup_project_name (self);
  else if (dataset != NULL)
    name = g_strdup (dataset->name);

  if (name != NULL)
    title = g_strdup_printf (
        tailor_session_is_dirty (self->session) ? _ ("• %s – Tailor") : _ ("%s – Tailor"), name);
  gtk_window_set_title (GTK_WINDOW (self), title != NULL ? title : _ ("Tailor"));
}

/* Sidebars are built when they are first needed, so that a window opens sooner. */
static void
show_sidebar_of (TailorWindow *self, TailorPage *page)
{
  const char *name = TAILOR_PAGE_GET_CLASS (page)->name;

  if (gtk_stack_get_child_by_name (self->sidebars, name) == NULL)
    gtk_stack_add_named (self->sidebars, tailor_sidebar_new (page), name);
  gtk_stack_set_visible_child_name (self->sidebars, name);
}

static const char *
choose_frame_child (TailorPage *page, TailorPage *working)
{
  const TailorPageFlags flags = TAILOR_PAGE_GET_CLASS (page)->flags;

  if (tailor_page_get_result (page) != NULL || (flags & TAILOR_PAGE_OWN_EMPTY_STATE)
      || ((flags & TAILOR_PAGE_AUTOMATIC)
          && tailor_session_get_dataset (tailor_page_get_session (page)) != NULL))
    return "page";

  return tailor_worker_is_busy (tailor_page_get_worker (working)) ? "busy" : "empty";
}

static void
update_page (TailorWindow *self, TailorPage *page)
{
  TailorPage *working = tailor_window_get_working_page (self);
  TailorPage *run = tailor_window_get_page (self, "run");
  GtkWidget *frame = adw_view_stack_get_visible_child (self->views);

  show_sidebar_of (self, working);
  gtk_stack_set_visible_child_name (GTK_STACK (frame), choose_frame_child (page, working));
  adw_view_stack_page_set_needs_attention (adw_view_stack_get_page (self->views, frame), FALSE);
  gtk_widget_set_visible (GTK_WIDGET (self->player),
                          working == run && tailor_page_get_result (run) != NULL);
  tailor_player_set_live (self->player, tailor_worker_is_busy (tailor_page_get_worker (run)));
}

void
tailor_window_update (TailorWindow *self)
{
  TailorPage *page;
  gboolean too_narrow;

  if (self->session == NULL)
    return;

  page = tailor_window_get_visible_page (self);
  if (page != NULL)
    update_page (self, page);

  g_object_get (self->switcher_title, "title-visible", &too_narrow, NULL);
  adw_view_switcher_bar_set_reveal (self->switcher_bar, page != NULL && too_narrow);
  gtk_stack_set_visible_child_name (self->title_stack, page != NULL ? "switcher" : "title");
  gtk_widget_set_visible (self->sidebar_button, page != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->help_button), page != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->export_button), page != NULL);

  update_title (self);
  update_progress (self);
  tailor_window_update_actions (self);
}
