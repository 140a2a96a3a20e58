#pragma once

#include "app/run/tailor-player.h"
#include "app/tailor-window.h"
#include "project/tailor-project.h"

/* What to do once unsaved work is dealt with. */
typedef void (*TailorWindowFunc) (TailorWindow *self);

/* Work that other data, or an example, took the place of. */
typedef struct _TailorShelvedWork TailorShelvedWork;

struct _TailorWindow
{
  AdwApplicationWindow parent_instance;

  GtkStack *title_stack;
  GtkWidget *switcher_title;
  AdwViewSwitcherBar *switcher_bar;
  GtkWidget *back_button;
  GtkWidget *sidebar_button;
  GtkStack *run_stack;
  GtkMenuButton *help_button;
  GtkLabel *help_label;
  GtkMenuButton *export_button;
  AdwToastOverlay *toasts;
  GtkRevealer *banner;
  GtkLabel *banner_label;
  GtkProgressBar *progress;
  GtkWidget *status;
  GtkLabel *status_label;
  GtkStack *main_stack;
  AdwFlap *flap;
  GtkStack *sidebars;
  AdwViewStack *views;
  TailorPlayer *player;

  TailorSession *session; /* NULL once the window is closed. */
  GPtrArray *pages;       /* Of TailorPage, in the order of the view switcher. */

  TailorWorker *saver;
  GFile *project_file;           /* (nullable): where Save writes. */
  gboolean saving_current;       /* Whether the work being saved is still the one on show. */
  TailorWindowFunc after_saving; /* (nullable) */
  gboolean ask_again;            /* About work that came while saving, before after_saving. */
  GFile *opening_file;           /* (nullable): a project that waits for unsaved work. */
  TailorShelvedWork *previous;   /* (nullable) */
  AdwToast *toast;               /* (nullable) (weak): the one on show. */
};

/* tailor-window.c. The page on screen, and the one that computes for it; NULL on the start page. */
TailorPage *tailor_window_get_visible_page (TailorWindow *self);
TailorPage *tailor_window_get_working_page (TailorWindow *self);
/* Brings up the page of @name, or the start page for NULL. */
void tailor_window_show_page (TailorWindow *self, const char *name);
gboolean tailor_window_has_results (TailorWindow *self);
/* Shows plain @text in place of any earlier toast. */
void tailor_window_toast (TailorWindow *self, const char *text);

/* tailor-window-update.c */
/* Makes the header bar, the progress and the actions follow the state of things. */
void tailor_window_update (TailorWindow *self);
/* Returns: (transfer full): the name of the project's file, which it must have. */
char *tailor_window_dup_project_name (TailorWindow *self);
/* Returns: (transfer none): the worker whose progress is on show, and which Stop stops. */
TailorWorker *tailor_window_get_watched_worker (TailorWindow *self);

/* tailor-window-actions.c */
void tailor_window_install_actions (GtkWidgetClass *widget_class);
void tailor_window_update_actions (TailorWindow *self);

/* tailor-window-open.c */
void tailor_window_accept_drops (TailorWindow *self);
void tailor_window_choose_file (TailorWindow *self);
void tailor_window_paste (TailorWindow *self);

/* tailor-window-project.c */
TailorProject *tailor_window_gather_project (TailorWindow *self);
void tailor_window_apply_project (TailorWindow *self, const TailorProject *project);
/* Call it before replacing data or results. It shows @news, with a way back to any that matter. */
void tailor_window_offer_undo (TailorWindow *self, const char *news);
/* From now on, Save will not write over the project that was open. */
void tailor_window_leave_project (TailorWindow *self);
gboolean tailor_window_has_unsaved_previous (TailorWindow *self);
/* Swaps the work on show with the previous, so that neither is lost. */
void tailor_window_undo (TailorWindow *self);
void tailor_shelved_work_free (TailorShelvedWork *self);

/* tailor-window-save.c */
/* Asks for a file where @file is NULL. @func (nullable) is called if saving succeeds. */
void tailor_window_save (TailorWindow *self, GFile *file, TailorWindowFunc func);
/* Calls @func at once, or after the user has saved or discarded unsaved work, or never. */
void tailor_window_settle (TailorWindow *self, TailorWindowFunc func);

/* tailor-window-export.c */
void tailor_window_install_export_actions (GtkWidgetClass *widget_class);
GMenuModel *tailor_window_create_export_menu (TailorWindow *self);
