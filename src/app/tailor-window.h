/* The main window: one session, its pages and their sidebars. Its commands are the actions in
 * tailor-window-actions.c. */

#pragma once

#include "app/tailor-application.h"
#include "app/tailor-page.h"

#define TAILOR_TYPE_WINDOW (tailor_window_get_type ())
G_DECLARE_FINAL_TYPE (TailorWindow, tailor_window, TAILOR, WINDOW, AdwApplicationWindow)

TailorWindow *tailor_window_new (TailorApplication *application);

/* Both (transfer none). The page is NULL for an unknown @name. */
TailorSession *tailor_window_get_session (TailorWindow *self);
TailorPage *tailor_window_get_page (TailorWindow *self, const char *name);

/* Whether it is on the start page, with nothing opened or computed. */
gboolean tailor_window_is_fresh (TailorWindow *self);
/* Whether any page is computing, or a file is being read or saved. */
gboolean tailor_window_is_busy (TailorWindow *self);

/* Opens a project or a data file. If that fails, the error is shown and nothing else changes. */
void tailor_window_open_file (TailorWindow *self, GFile *file);
/* Saves everything as a project, off the main thread. */
void tailor_window_save_project (TailorWindow *self, GFile *file);
