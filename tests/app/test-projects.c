#include <sys/resource.h>

#include "analysis/run/tailor-run.h"
#include "app/tailor-window-private.h"
#include "tailor-app-testing.h"

static void
save (TailorWindow *window, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);

  tailor_window_save_project (window, file);
  tailor_test_window_wait (window);
}

static void
answer (const char *response)
{
  GtkWindow *dialog;

  tailor_test_wait_until ((dialog = tailor_test_find_dialog ()) != NULL);
  gtk_widget_hide (GTK_WIDGET (dialog));
  adw_message_dialog_response (ADW_MESSAGE_DIALOG (dialog), response);
  gtk_window_destroy (dialog);
}

static void
test_round_trip (void)
{
  TailorWindow *window = tailor_test_window_new ();
  g_autofree char *data = tailor_test_write_responses ("gone.csv", "persons=30 items=9 model=2pl");
  g_autofree char *path = tailor_test_scratch_path ("work.tailor");
  g_autoptr (TailorResult) saved = NULL;
  const TailorResult *opened;
  gsize index;

  tailor_test_window_set (window, "run", "persons=55");
  tailor_test_window_open (window, data);
  saved = tailor_result_ref (tailor_test_window_run (window, "run", "criterion=1.5"));
  tailor_test_window_set (window, "compare", "seed=77");
  tailor_test_window_set (window, "run", "criterion=2");
  tailor_session_set_round (window->session, 2);
  tailor_session_select (window->session, TAILOR_SELECTION_ITEM, 3);
  save (window, path);
  g_assert_false (tailor_session_is_dirty (window->session));
  tailor_test_window_close (window);
  g_assert_cmpint (remove (data), ==, 0);

  window = tailor_test_window_new ();
  tailor_test_window_open (window, path);
  opened = tailor_session_get_result (window->session, "run");
  g_assert_cmpstr (opened->sentence, ==, saved->sentence);
  /* Computing it again would take another time. */
  g_assert_cmpfloat (tailor_result_get_value (opened, "cpu_seconds"), ==,
                     tailor_result_get_value (saved, "cpu_seconds"));
  tailor_test_assert_same_answers (tailor_session_get_examinees (window->session)->answers,
                                   tailor_result_get_run (saved)->cohort->answers);
  g_assert_cmpstr (
      tailor_settings_get_text (tailor_page_get_settings (tailor_window_get_page (window, "run")),
                                "criterion"),
      ==, "2");
  g_assert_cmpint (
      tailor_settings_get_integer (
          tailor_page_get_settings (tailor_window_get_page (window, "compare")), "seed"),
      ==, 77);
  g_assert_cmpint (
      tailor_settings_get_integer (
          tailor_session_get_settings (window->session, &tailor_simulate_job), "persons"),
      ==, 55);
  g_assert_cmpuint (tailor_session_get_round (window->session), ==, 2);
  g_assert_cmpint (tailor_session_get_selection (window->session, &index), ==,
                   TAILOR_SELECTION_ITEM);
  g_assert_false (tailor_session_is_dirty (window->session));
  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (window)), ==, "work.tailor – Tailor");

  tailor_test_window_set (window, "run", "criterion=3");
  g_assert_true (tailor_session_is_dirty (window->session));

  tailor_test_window_close (window);
}

static void
test_from_command_line (void)
{
  TailorWindow *window = tailor_test_window_new ();
  g_autoptr (TailorRequest) request = tailor_request_new (&tailor_simulate_job);
  g_autoptr (TailorResult) result = tailor_request_run (request, NULL, NULL);
  g_autofree char *path = tailor_test_scratch_path ("no-suffix");
  g_autoptr (GFile) file = g_file_new_for_path (path);

  g_assert_true (tailor_project_save_result (request, result, file, NULL, NULL));
  tailor_test_window_open (window, path);
  g_assert_nonnull (tailor_test_find (window, GTK_TYPE_LABEL, result->sentence));

  tailor_test_window_close (window);
}

static void
test_failures (void)
{
  TailorWindow *window = tailor_test_window_new ();
  const TailorResult *result = tailor_test_window_run (window, "run", "");
  g_autofree char *nowhere = tailor_test_scratch_path ("no/such/folder.tailor");
  g_autofree char *damaged = tailor_test_scratch_path ("damaged.tailor");

  save (window, nowhere);
  g_assert_nonnull (strstr (tailor_test_window_get_error (window), "folder.tailor"));
  g_assert_true (tailor_session_is_dirty (window->session));
  g_assert_null (window->project_file);

  g_assert_true (g_file_set_contents (damaged, "Not a project", -1, NULL));
  tailor_test_window_open (window, damaged);
  answer ("discard");
  tailor_test_window_wait (window);
  g_assert_nonnull (strstr (tailor_test_window_get_error (window), "damaged.tailor"));
  g_assert_true (tailor_session_get_result (window->session, "run") == result);
  g_assert_true (tailor_session_is_dirty (window->session));

  tailor_test_window_close (window);
}

/* A limit on the size of files stands in for the disk. */
static void
test_full_disk (void)
{
  TailorWindow *window = tailor_test_window_new ();
  g_autofree char *path = tailor_test_scratch_path ("full.tailor");
  g_autofree char *contents = NULL;
  struct rlimit usual;

  tailor_test_window_run (window, "run", "persons=1000 items=40");
  g_assert_true (g_file_set_contents (path, "Yesterday’s work", -1, NULL));

  g_assert_no_errno (getrlimit (RLIMIT_FSIZE, &usual));
  g_assert_true (signal (SIGXFSZ, SIG_IGN) != SIG_ERR);
  g_assert_no_errno (setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 30000, usual.rlim_max }));
  save (window, path);
  g_assert_no_errno (setrlimit (RLIMIT_FSIZE, &usual));

  g_assert_nonnull (strstr (tailor_test_window_get_error (window), "full.tailor"));
  g_assert_true (tailor_session_is_dirty (window->session));
  g_assert_true (g_file_get_contents (path, &contents, NULL, NULL));
  g_assert_cmpstr (contents, ==, "Yesterday’s work");

  tailor_test_window_close (window);
}

static void
test_other_data_leave_project (void)
{
  TailorWindow *window = tailor_test_window_new ();
  g_autofree char *data = tailor_test_write_responses ("other.csv", "persons=30 items=9");
  g_autofree char *path = tailor_test_scratch_path ("first.tailor");

  tailor_test_window_run (window, "run", "");
  save (window, path);
  g_assert_nonnull (window->project_file);
  tailor_test_window_open (window, data);
  g_assert_null (window->project_file);

  tailor_test_window_close (window);
}

static void
test_asks_before_closing (void)
{
  TailorWindow *window = tailor_test_window_new ();
  g_autofree char *path = tailor_test_scratch_path ("closing.tailor");
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (TailorProject) project = NULL;

  save (window, path);
  tailor_test_window_run (window, "run", "");
  gtk_window_close (GTK_WINDOW (window));
  answer ("cancel");
  g_assert_true (gtk_widget_get_mapped (GTK_WIDGET (window)));

  g_object_add_weak_pointer (G_OBJECT (window), (gpointer *) &window);
  gtk_window_close (GTK_WINDOW (window));
  answer ("save");
  tailor_test_wait_until (window == NULL);

  project = tailor_project_load (file, NULL, NULL);
  g_assert_nonnull (tailor_project_find_result (project, &tailor_simulate_job));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_test_start_application ();
  g_test_add_func ("/Tailor/Projects/round-trip", test_round_trip);
  g_test_add_func ("/Tailor/Projects/from-command-line", test_from_command_line);
  g_test_add_func ("/Tailor/Projects/failures", test_failures);
  g_test_add_func ("/Tailor/Projects/full-disk", test_full_disk);
  g_test_add_func ("/Tailor/Projects/other-data-leave-project", test_other_data_leave_project);
  g_test_add_func ("/Tailor/Projects/asks-before-closing", test_asks_before_closing);

  return g_test_run ();
}
