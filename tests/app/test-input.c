/* A researcher's first minute, with real pointer and keyboard events. */

#include "app/supermatrix/tailor-explanation-view.h"
#include "app/supermatrix/tailor-matrix-view.h"
#include "app/widgets/tailor-export-dialog.h"
#include "tailor-app-testing.h"

static void
click_label (gpointer root, const char *text)
{
  GtkWidget *label;

  tailor_test_wait_until ((label = tailor_test_find (root, GTK_TYPE_LABEL, text)) != NULL);
  tailor_test_click (label, 0.5, 0.5);
}

/* Answers the chooser with @name, and returns what the window has saved there. */
static char *
save_as (TailorWindow *window, const char *name)
{
  g_autofree char *path = tailor_test_scratch_path (name);
  g_autofree char *news = g_strdup_printf ("Saved “%s”", name);
  char *contents;

  tailor_test_choose_file (path);
  tailor_test_wait_until (tailor_test_find (window, GTK_TYPE_LABEL, news));
  g_assert_true (g_file_get_contents (path, &contents, NULL, NULL));

  return contents;
}

static void
test_first_minute (void)
{
  TailorWindow *window = tailor_test_window_new ();
  TailorSession *session = tailor_test_session (window);
  g_autofree char *data =
      tailor_test_write_responses ("class.csv", "persons=24 items=12 model=2pl");
  g_autofree char *contents = NULL;
  TailorMatrixView *matrix;
  GtkWindow *dialog;

  click_label (window, "Open Response Data…");
  tailor_test_choose_file (data);
  tailor_test_wait_until (tailor_session_get_dataset (session) != NULL);
  tailor_test_window_wait (window);

  g_assert_true (tailor_window_get_visible_page (window) == tailor_test_page (window, "overview"));
  tailor_test_wait_until (tailor_test_result (window, "overview") != NULL);
  tailor_test_window_wait (window);
  click_label (window, "What would a tailored test ask each person?");
  tailor_test_wait_until (tailor_test_result (window, "run") != NULL);
  tailor_test_window_wait (window);
  g_assert_cmpfloat (tailor_result_get_value (tailor_test_result (window, "run"), "persons"), ==,
                     24);

  click_label (window, "Supermatrix");
  tailor_test_wait_until ((matrix = tailor_test_find (window, TAILOR_TYPE_MATRIX_VIEW, NULL))
                              != NULL
                          && tailor_matrix_view_is_current (matrix));
  g_assert_null (tailor_test_find (window, TAILOR_TYPE_EXPLANATION_VIEW, NULL));
  tailor_test_click (matrix, 0.7, 0.6);
  tailor_test_wait_until (tailor_test_find (window, TAILOR_TYPE_EXPLANATION_VIEW, NULL));

  tailor_test_press (window, "ctrl+e");
  tailor_test_wait_until (TAILOR_IS_EXPORT_DIALOG (dialog = tailor_test_find_dialog ()));
  click_label (dialog, "SVG");
  click_label (dialog, "Export…");
  contents = save_as (window, "supermatrix.svg");
  g_assert_nonnull (strstr (contents, "<svg"));
  g_assert_true (g_str_has_suffix (contents, "</svg>\n"));

  tailor_test_window_close (window);
}

static void
test_export_menu (void)
{
  TailorWindow *window = tailor_test_window_new ();
  g_autofree char *log = NULL;
  g_autofree char *report = NULL;

  tailor_test_window_run (window, "run", "persons=10 items=10");
  tailor_test_click (tailor_test_find (window, GTK_TYPE_MENU_BUTTON, "export_button"), 0.5, 0.5);
  /* The titles of the sections come last, and move the items. */
  tailor_test_wait_until (tailor_test_find (window, GTK_TYPE_LABEL, "Save as a File"));
  tailor_test_pause (200);
  g_assert_null (tailor_test_find (window, GTK_TYPE_LABEL, "Learned item bank"));
  click_label (window, "Log of responses");
  log = save_as (window, "log.csv");
  g_assert_true (g_str_has_prefix (log, "round,person,item,response\n"));

  tailor_test_press (window, "ctrl+p");
  tailor_test_press_button (window, "Export…");
  report = save_as (window, "report.pdf");
  g_assert_true (g_str_has_prefix (report, "%PDF"));

  tailor_test_window_close (window);
}

static void
test_save_and_reopen (void)
{
  TailorWindow *window = tailor_test_window_new ();
  g_autofree char *path = tailor_test_scratch_path ("mine.tailor");
  g_autofree char *sentence = g_strdup (tailor_test_window_run (window, "run", "seed=3")->sentence);

  tailor_test_press (window, "ctrl+s");
  tailor_test_choose_file (path);
  tailor_test_wait_until (tailor_test_find (window, GTK_TYPE_LABEL, "Project saved"));
  tailor_test_window_close (window);

  window = tailor_test_window_new ();
  click_label (window, "mine.tailor");
  tailor_test_wait_until (tailor_test_find (window, GTK_TYPE_LABEL, sentence));
  tailor_test_window_close (window);
}

static void
test_drop (void)
{
  TailorWindow *window = tailor_test_window_new ();
  g_autofree char *path = tailor_test_write_responses ("dropped.csv", "persons=9 items=7");
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GdkContentProvider) content = gdk_content_provider_new_typed (G_TYPE_FILE, file);
  GtkWindow *files = g_object_new (GTK_TYPE_WINDOW, "decorated", FALSE, NULL);

  gtk_widget_add_controller (GTK_WIDGET (files),
                             g_object_new (GTK_TYPE_DRAG_SOURCE, "content", content, NULL));
  gtk_window_present (files);
  tailor_test_click (files, 0.5, 0.5);
  tailor_test_shell ("xdotool mousedown 1 sleep 0.2; for x in 150 300 450 600 610; do xdotool "
                     "mousemove $x 400 sleep 0.2; done; xdotool mouseup 1");
  tailor_test_wait_until (tailor_session_get_dataset (tailor_test_session (window)) != NULL);
  g_assert_cmpstr (tailor_session_get_dataset (tailor_test_session (window))->name, ==,
                   "dropped.csv");

  gtk_window_destroy (files);
  tailor_test_window_close (window);
}

static void
test_keyboard (void)
{
  TailorWindow *window = tailor_test_window_new ();
  GtkWindow *dialog;
  gsize last;

  tailor_test_press (window, "alt+1");
  tailor_test_wait_until (tailor_test_find (window, GTK_TYPE_LIST_BOX_ROW, "persons"));
  tailor_test_window_wait (window);
  tailor_test_click (tailor_test_find (tailor_test_find (window, GTK_TYPE_LIST_BOX_ROW, "persons"),
                                       GTK_TYPE_ENTRY, NULL),
                     0.5, 0.5);
  tailor_test_press (window, "ctrl+a 1 3 Return");
  tailor_test_wait_until (tailor_test_result (window, "run") != NULL);
  tailor_test_window_wait (window);
  g_assert_cmpfloat (tailor_result_get_value (tailor_test_result (window, "run"), "persons"), ==,
                     13);

  last = tailor_playback_get_round (tailor_test_playback (window));
  tailor_test_press (window, "alt+Left");
  tailor_test_wait_until (tailor_playback_get_position (tailor_test_playback (window))
                          == (double) last - 1);

  tailor_test_press (window, "ctrl+question");
  tailor_test_wait_until (GTK_IS_SHORTCUTS_WINDOW (dialog = tailor_test_find_dialog ()));
  gtk_window_close (dialog);

  g_object_add_weak_pointer (G_OBJECT (window), (gpointer *) &window);
  tailor_test_press (window, "ctrl+w");
  tailor_test_wait_until (ADW_IS_MESSAGE_DIALOG (dialog = tailor_test_find_dialog ()));
  click_label (dialog, "Discard");
  tailor_test_wait_until (window == NULL && tailor_test_find_dialog () == NULL);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_test_start_application ();
  g_test_add_func ("/Tailor/Input/first-minute", test_first_minute);
  g_test_add_func ("/Tailor/Input/export-menu", test_export_menu);
  g_test_add_func ("/Tailor/Input/save-and-reopen", test_save_and_reopen);
  g_test_add_func ("/Tailor/Input/drop", test_drop);
  g_test_add_func ("/Tailor/Input/keyboard", test_keyboard);

  return g_test_run ();
}
