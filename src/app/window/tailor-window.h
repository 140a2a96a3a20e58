/* The main window: one document, shown by the start page or the workspace, with the header bar,
 * news and errors. Its commands are the actions win.NAME. */

#pragma once

#include "app/window/tailor-workspace.h"

#define TAILOR_TYPE_WINDOW (tailor_window_get_type ())
G_DECLARE_FINAL_TYPE (TailorWindow, tailor_window, TAILOR, WINDOW, AdwApplicationWindow)

/* It remembers its size in @preferences (nullable). */
TailorWindow *tailor_window_new (GtkApplication *application, GSettings *preferences);

/* Both (transfer none). */
TailorDocument *tailor_window_get_document (TailorWindow *self);
TailorWorkspace *tailor_window_get_workspace (TailorWindow *self);
/* Returns: (transfer none) (nullable): the page on screen; NULL on the start page. */
TailorPage *tailor_window_get_visible_page (TailorWindow *self);
/* Brings up the page of @name. */
void tailor_window_show_page (TailorWindow *self, const char *name);

/* Whether it is on the start page, with nothing opened or computed. */
gboolean tailor_window_is_fresh (TailorWindow *self);
/* Opens a project or a data file. If that fails, the error is shown and nothing else changes. */
void tailor_window_open_file (TailorWindow *self, GFile *file);
