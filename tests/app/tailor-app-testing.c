#include "tailor-app-testing.h"

#include <gdk/x11/gdkx.h>

#include "app/tailor-application.h"
#include "app/widgets/tailor-pacer.h"
#include "io/tailor-writers.h"

void
tailor_test_start_application (void)
{
  GApplication *application = G_APPLICATION (tailor_application_new (G_APPLICATION_NON_UNIQUE));
  g_autoptr (GError) error = NULL;

  tailor_init ();
  g_application_set_default (application);
  g_application_register (application, NULL, &error);
  g_assert_no_error (error);
  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", FALSE, NULL);
}

static void
raise_flag (gpointer user_data)
{
  *(gboolean *) user_data = TRUE;
}

static void
wait_for_flag (const gboolean *flag)
{
  while (!*flag)
    g_main_context_iteration (NULL, TRUE);
}

static void
wait_for_frame (gpointer widget)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (widget);
  gboolean drawn = FALSE;
  gulong handler = g_signal_connect_swapped (clock, "after-paint", G_CALLBACK (raise_flag), &drawn);

  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  wait_for_flag (&drawn);
  g_clear_signal_handler (&handler, clock);
}

TailorWindow *
tailor_test_window_new (void)
{
  GApplication *application = g_application_get_default ();
  TailorWindow *window =
      tailor_window_new (GTK_APPLICATION (application),
                         tailor_application_get_preferences (TAILOR_APPLICATION (application)));

  gtk_window_present (GTK_WINDOW (window));
  tailor_test_window_wait (window);

  return window;
}

void
tailor_test_window_close (TailorWindow *window)
{
  TailorSession *session = tailor_test_session (window);

  g_object_add_weak_pointer (G_OBJECT (session), (gpointer *) &session);
  g_object_add_weak_pointer (G_OBJECT (window), (gpointer *) &window);
  gtk_window_destroy (GTK_WINDOW (window));
  tailor_test_wait_until (window == NULL && session == NULL);
}

void
tailor_test_window_wait (TailorWindow *window)
{
  do
    {
      tailor_test_wait_until (!tailor_test_is_busy (window) && !tailor_pacer_is_busy ());
      wait_for_frame (window);
    }
  while (tailor_test_is_busy (window) || tailor_pacer_is_busy ());
}

TailorSession *
tailor_test_session (TailorWindow *window)
{
  return tailor_document_get_session (tailor_window_get_document (window));
}

TailorPlayback *
tailor_test_playback (TailorWindow *window)
{
  return tailor_session_get_playback (tailor_test_session (window));
}

const GPtrArray *
tailor_test_pages (TailorWindow *window)
{
  return tailor_workspace_get_pages (tailor_window_get_workspace (window));
}

TailorPage *
tailor_test_page (TailorWindow *window, const char *page)
{
  return tailor_workspace_find_page (tailor_window_get_workspace (window), page);
}

const TailorResult *
tailor_test_result (TailorWindow *window, const char *page)
{
  return tailor_page_get_result (tailor_test_page (window, page));
}

gboolean
tailor_test_is_busy (TailorWindow *window)
{
  return tailor_document_is_busy (tailor_window_get_document (window));
}

char *
tailor_test_scratch_path (const char *name)
{
  return g_build_filename (g_get_user_runtime_dir (), name, NULL);
}

char *
tailor_test_write_responses (const char *name, const char *assignments)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate (assignments, 1);
  char *path = tailor_test_scratch_path (name);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileOutputStream) stream = g_file_replace (file, NULL, FALSE, 0, NULL, NULL);

  g_assert_true (tailor_answers_write_csv (cohort->answers, G_OUTPUT_STREAM (stream), NULL, NULL));

  return path;
}

void
tailor_test_window_open (TailorWindow *window, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);

  tailor_window_open_file (window, file);
  tailor_test_window_wait (window);
}

void
tailor_test_window_set (TailorWindow *window, const char *page, const char *assignments)
{
  TailorAnalysis *analysis = tailor_page_get_analysis (tailor_test_page (window, page));

  tailor_window_show_page (window, page);
  tailor_test_set (tailor_analysis_get_settings (analysis), assignments);
  tailor_analysis_settings_changed (analysis);
}

const TailorResult *
tailor_test_window_run (TailorWindow *window, const char *page, const char *assignments)
{
  tailor_test_window_set (window, page, assignments);
  gtk_widget_activate_action (GTK_WIDGET (window), "win.run", NULL);
  tailor_test_window_wait (window);

  return tailor_test_result (window, page);
}

void
tailor_test_window_calibrate (TailorWindow *window, gboolean calibrate)
{
  GtkWidget *page = GTK_WIDGET (tailor_test_page (window, "items"));
  GObject *button = gtk_widget_get_template_child (page, G_OBJECT_TYPE (page),
                                                   calibrate ? "calibration" : "statistics");

  tailor_window_show_page (window, "items");
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (button), TRUE);
}

const char *
tailor_test_window_get_error (TailorWindow *window)
{
  GtkLabel *label = tailor_test_find (window, GTK_TYPE_LABEL, "error_label");
  AdwStatusPage *refusal = tailor_test_find (window, ADW_TYPE_STATUS_PAGE, "refusal");

  if (tailor_document_get_error (tailor_window_get_document (window)) != NULL)
    return tailor_document_get_error (tailor_window_get_document (window));
  if (refusal != NULL)
    return adw_status_page_get_description (refusal);

  return label != NULL ? gtk_label_get_text (label) : NULL;
}

static gboolean
is_called (GtkWidget *widget, const char *name)
{
  return name == NULL || g_str_equal (gtk_widget_get_name (widget), name)
         || g_strcmp0 (gtk_buildable_get_buildable_id (GTK_BUILDABLE (widget)), name) == 0
         || (GTK_IS_LABEL (widget) && g_str_equal (gtk_label_get_text (GTK_LABEL (widget)), name));
}

gpointer
tailor_test_find (gpointer root, GType type, const char *name)
{
  GtkWidget *found = NULL;

  if (!gtk_widget_get_mapped (root))
    return NULL;
  if (G_TYPE_CHECK_INSTANCE_TYPE (root, type) && is_called (root, name))
    return root;

  for (GtkWidget *child = gtk_widget_get_first_child (root); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = tailor_test_find (child, type, name);

  return found;
}

GtkWindow *
tailor_test_find_dialog (void)
{
  GListModel *windows = gtk_window_get_toplevels ();

  for (guint i = g_list_model_get_n_items (windows); i > 0; i--)
    {
      g_autoptr (GtkWindow) window = g_list_model_get_item (windows, i - 1);

      if (!TAILOR_IS_WINDOW (window) && gtk_widget_get_mapped (GTK_WIDGET (window)))
        return window;
    }

  return NULL;
}

void
tailor_test_answer (const char *response)
{
  GtkWindow *dialog;

  tailor_test_wait_until (ADW_IS_MESSAGE_DIALOG (dialog = tailor_test_find_dialog ()));
  gtk_widget_hide (GTK_WIDGET (dialog));
  adw_message_dialog_response (ADW_MESSAGE_DIALOG (dialog), response);
  gtk_window_destroy (dialog);
}

static void
exited_cb (GObject *process, GAsyncResult *result, gpointer flag)
{
  g_assert_true (g_subprocess_wait_check_finish (G_SUBPROCESS (process), result, NULL));
  raise_flag (flag);
}

void
tailor_test_shell (const char *format, ...)
{
  g_autofree char *command = NULL;
  g_autoptr (GSubprocess) process = NULL;
  g_autoptr (GError) error = NULL;
  gboolean exited = FALSE;
  va_list arguments;

  va_start (arguments, format);
  command = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  process = g_subprocess_new (G_SUBPROCESS_FLAGS_NONE, &error, "sh", "-c", command, NULL);
  g_assert_no_error (error);
  g_subprocess_wait_check_async (process, NULL, exited_cb, &exited);
  tailor_test_wait_until (exited);
}

/* The path is pasted, because typing races the chooser's completion. */
void
tailor_test_choose_file (const char *path)
{
  GtkWindow *chooser;
  GtkWidget *entry = NULL;

  tailor_test_wait_until ((chooser = tailor_test_find_dialog ()) != NULL
                          && GTK_IS_FILE_CHOOSER (chooser));
  g_object_add_weak_pointer (G_OBJECT (chooser), (gpointer *) &chooser);
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (chooser)), path);

  tailor_test_press (chooser, "ctrl+l");
  tailor_test_wait_until (GTK_IS_TEXT (entry = gtk_window_get_focus (chooser)));
  tailor_test_press (chooser, "ctrl+a ctrl+v");
  tailor_test_wait_until (g_str_equal (gtk_editable_get_text (GTK_EDITABLE (entry)), path));

  /* It passes over Return until it has looked the folder up. */
  for (int tries = 0; chooser != NULL && gtk_widget_get_mapped (GTK_WIDGET (chooser)); tries++)
    {
      if (tries % 10 == 0)
        tailor_test_shell ("xdotool key Return");
      tailor_test_pause (100);
    }
  g_clear_weak_pointer (&chooser);
}

void
tailor_test_press (gpointer window, const char *keys)
{
  tailor_test_shell ("xdotool windowfocus --sync %lu key %s",
                     gdk_x11_surface_get_xid (gtk_native_get_surface (window)), keys);
}

/* Returns whether the window agrees that the pointer is there. */
static gboolean
point_at (GtkWidget *widget, double x, double y)
{
  GtkNative *native = gtk_widget_get_native (widget);
  GdkSurface *surface = gtk_native_get_surface (native);
  double left, top, inset_x, inset_y;

  gtk_widget_translate_coordinates (widget, GTK_WIDGET (native), x * gtk_widget_get_width (widget),
                                    y * gtk_widget_get_height (widget), &left, &top);
  gtk_native_get_surface_transform (native, &inset_x, &inset_y);
  tailor_test_shell ("xdotool mousemove --window %lu %d %d", gdk_x11_surface_get_xid (surface),
                     (int) (left + inset_x), (int) (top + inset_y));
  wait_for_frame (native);

  return (gtk_widget_get_state_flags (widget) & GTK_STATE_FLAG_PRELIGHT) != 0;
}

/* A widget that has just appeared, as in a menu, may yet move. */
void
tailor_test_click (gpointer widget, double x, double y)
{
  tailor_test_wait_until (gtk_widget_get_width (widget) > 0);
  tailor_test_wait_until (point_at (widget, x, y) && point_at (widget, x, y));
  tailor_test_shell ("xdotool click 1");
}

gpointer
tailor_test_find_labelled (TailorWindow *window, GType type, const char *text)
{
  GtkWidget *label = tailor_test_find (window, GTK_TYPE_LABEL, text);

  if (label == NULL && tailor_test_find_dialog () != NULL)
    label = tailor_test_find (tailor_test_find_dialog (), GTK_TYPE_LABEL, text);

  return label != NULL ? gtk_widget_get_ancestor (label, type) : NULL;
}

void
tailor_test_press_button (TailorWindow *window, const char *label)
{
  tailor_test_wait_until (tailor_test_find_labelled (window, GTK_TYPE_BUTTON, label) != NULL);
  g_signal_emit_by_name (tailor_test_find_labelled (window, GTK_TYPE_BUTTON, label), "clicked");
}
