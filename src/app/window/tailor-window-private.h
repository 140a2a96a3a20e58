/* tailor-window.c builds the window from its actions and its view. The actions use the view, and
 * neither calls back. */

#pragma once

#include "app/window/tailor-window.h"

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

/* tailor-window-view.c */
void tailor_window_follow_document (TailorWindow *self);
void tailor_window_update (TailorWindow *self);
/* Leaves the start page. */
void tailor_window_show_workspace (TailorWindow *self);
void tailor_window_show_news (TailorWindow *self, const char *text, gboolean undoable);
void tailor_window_withdraw_question (TailorWindow *self);
TailorWorker *tailor_window_get_watched_worker (TailorWindow *self);

/* tailor-window-actions.c */
void tailor_window_install_actions (GtkWidgetClass *widget_class);
