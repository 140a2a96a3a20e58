/* What the window's tests share. Meson runs each of them on a virtual display of its own. */

#pragma once

#include "app/window/tailor-window.h"
#include "tailor-testing.h"
#include "tailor-waiting.h"

/* Starts the application, with animations off. Call it after g_test_init(). */
void tailor_test_start_application (void);

/* Returns: (transfer none): a window that is on screen, showing the start page. */
TailorWindow *tailor_test_window_new (void);
/* Closes it without asking, and waits until it is finalized. */
void tailor_test_window_close (TailorWindow *window);
/* Waits until no work is left, and the window has been drawn since. */
void tailor_test_window_wait (TailorWindow *window);

/* Parts of @window, all (transfer none). @page is a page's name. */
TailorSession *tailor_test_session (TailorWindow *window);
TailorPlayback *tailor_test_playback (TailorWindow *window);
const GPtrArray *tailor_test_pages (TailorWindow *window);
TailorPage *tailor_test_page (TailorWindow *window, const char *page);
const TailorResult *tailor_test_result (TailorWindow *window, const char *page);
gboolean tailor_test_is_busy (TailorWindow *window);

/* Returns: (transfer full): the path of @name in the test's scratch folder. */
char *tailor_test_scratch_path (const char *name);
/* Writes simulated answers there as CSV. Returns: (transfer full): the path. */
char *tailor_test_write_responses (const char *name, const char *assignments);

/* Opens @path as the user would, and waits. */
void tailor_test_window_open (TailorWindow *window, const char *path);
/* Brings up @page and applies @assignments, such as "persons=40 model=2pl", to its settings. */
void tailor_test_window_set (TailorWindow *window, const char *page, const char *assignments);
/* Does that, presses Run and waits. Returns: (transfer none) (nullable): the page's result. */
const TailorResult *
tailor_test_window_run (TailorWindow *window, const char *page, const char *assignments);
/* Brings up the Items page, with its calibration or else its item analysis. */
void tailor_test_window_calibrate (TailorWindow *window, gboolean calibrate);
/* Returns: (transfer none) (nullable): the error or the refusal on show. */
const char *tailor_test_window_get_error (TailorWindow *window);

/* The first widget under @root that is on screen, is of @type and, unless @name is NULL, has that
 * widget name, template id or label. A setting's row has the setting's name. NULL if there is none.
 */
gpointer tailor_test_find (gpointer root, GType type, const char *name);
/* The widget of @type in @window or its dialog that holds a label with @text, or NULL. */
gpointer tailor_test_find_labelled (TailorWindow *window, GType type, const char *text);
/* Activates the button with @label, once it is there. */
void tailor_test_press_button (TailorWindow *window, const char *label);
/* Returns: (transfer none) (nullable): the newest dialog on screen. */
GtkWindow *tailor_test_find_dialog (void);

/* Answers the question about saving, once it is there. */
void tailor_test_answer (const char *response);

/* Runs a shell command while the main loop turns, and asserts that it succeeds. */
void tailor_test_shell (const char *format, ...) G_GNUC_PRINTF (1, 2);
/* Answers the file chooser, once it is there, with @path. */
void tailor_test_choose_file (const char *path);
/* Clicks with the real pointer, through xdotool, at shares @x and @y of the size of @widget. */
void tailor_test_click (gpointer widget, double x, double y);
/* Presses real @keys, such as "ctrl+a Return", in @window. */
void tailor_test_press (gpointer window, const char *keys);
