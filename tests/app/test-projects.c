#include <glib/gstdio.h>
#include <linux/capability.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "app/model/tailor-test-pair.h"
#include "app/supermatrix/tailor-supermatrix-page-private.h"
#include "app/widgets/tailor-export-dialog.h"
#include "io/import/tailor-import.h"
#include "project/tailor-project.h"
#include "tailor-app-testing.h"

static void
save (TailorWindow *window, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);

  tailor_document_save (tailor_window_get_document (window), file);
  tailor_test_window_wait (window);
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
  tailor_window_show_page (window, "overview"); /* Before the run follows. */
  tailor_playback_seek (tailor_test_playback (window), 2);
  tailor_session_select (tailor_test_session (window), TAILOR_SELECTION_ITEM, 3);
  save (window, path);
  g_assert_false (tailor_document_is_unsaved (tailor_window_get_document (window)));
  tailor_test_window_close (window);
  g_assert_cmpint (remove (data), ==, 0);

  window = tailor_test_window_new ();
  tailor_test_window_open (window, path);
  opened = tailor_test_result (window, "run");
  g_assert_cmpstr (opened->sentence, ==, saved->sentence);
  /* Computing it again would take another time. */
  g_assert_cmpfloat (tailor_result_get_value (opened, "cpu_seconds"), ==,
                     tailor_result_get_value (saved, "cpu_seconds"));
  tailor_test_assert_same_answers (
      tailor_session_get_examinees (tailor_test_session (window))->answers,
      tailor_result_get_run (saved)->cohort->answers);
  g_assert_cmpstr (tailor_settings_get_text (
                       tailor_page_get_settings (tailor_test_page (window, "run")), "criterion"),
                   ==, "2");
  g_assert_cmpint (tailor_settings_get_integer (
                       tailor_page_get_settings (tailor_test_page (window, "compare")), "seed"),
                   ==, 77);
  g_assert_cmpint (
      tailor_settings_get_integer (
          tailor_analysis_find_settings (
              tailor_page_get_analysis (tailor_test_page (window, "run")), &tailor_simulate_job),
          "persons"),
      ==, 55);
  g_assert_cmpuint (tailor_playback_get_round (tailor_test_playback (window)), ==, 2);
  g_assert_cmpint (tailor_session_get_selection (tailor_test_session (window), &index), ==,
                   TAILOR_SELECTION_ITEM);
  g_assert_false (tailor_document_is_unsaved (tailor_window_get_document (window)));
  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (window)), ==, "work.tailor – Tailor");

  tailor_test_window_set (window, "run", "criterion=3");
  g_assert_true (tailor_document_is_unsaved (tailor_window_get_document (window)));

  tailor_test_window_close (window);
}

/* Closes @window, and returns a new one in which @path was opened. */
static TailorWindow *
reopen_from (TailorWindow *window, const char *path)
{
  tailor_test_window_wait (window);
  tailor_test_window_close (window);
  window = tailor_test_window_new ();
  tailor_test_window_open (window, path);
  g_assert_null (tailor_test_window_get_error (window));

  return window;
}

static TailorWindow *
reopen (TailorWindow *window)
{
  g_autofree char *path = tailor_test_scratch_path ("again.tailor");

  save (window, path);

  return reopen_from (window, path);
}

static void
assert_same_results (const TailorResult *a, const TailorResult *b)
{
  g_autoptr (GVariant) first = g_variant_ref_sink (tailor_result_to_variant (a));
  g_autoptr (GVariant) second = g_variant_ref_sink (tailor_result_to_variant (b));

  g_assert_true (g_variant_equal (first, second));
}

static void
test_every_page (void)
{
  static const char *const pages[][2] = {
    { "items", "model=rasch" },
    { "run", "method=bayes length=6 seed=5" },
    { "compare", "seed=6" },
    { "efficiency", "y=random y-items=5 x=all bootstrap=20" },
    { "study", "replications=3 seed=7" },
  };
  TailorWindow *window = tailor_test_window_new ();
  g_autofree char *data = tailor_test_write_responses ("all.csv", "persons=150 items=16 model=2pl");
  TailorResult *saved[G_N_ELEMENTS (pages)];

  tailor_test_window_open (window, data);
  tailor_test_window_calibrate (window, TRUE);
  for (gsize i = 0; i < G_N_ELEMENTS (pages); i++)
    saved[i] = tailor_result_ref (tailor_test_window_run (window, pages[i][0], pages[i][1]));
  g_assert_cmpint (remove (data), ==, 0);

  window = reopen (window);
  for (gsize i = 0; i < G_N_ELEMENTS (pages); i++)
    {
      tailor_window_show_page (window, pages[i][0]);
      tailor_test_window_wait (window);
      assert_same_results (tailor_test_result (window, pages[i][0]), saved[i]);
    }
  g_assert_false (tailor_document_is_unsaved (tailor_window_get_document (window)));

  /* The data and the settings are there too. */
  for (gsize i = 0; i < G_N_ELEMENTS (pages); i++)
    {
      const TailorResult *again = tailor_test_window_run (window, pages[i][0], "");

      g_assert_null (tailor_test_window_get_error (window));
      g_assert_cmpstr (again->command, ==, saved[i]->command);
      g_assert_cmpstr (again->sentence, ==, saved[i]->sentence);
      tailor_result_unref (saved[i]);
    }

  tailor_test_window_close (window);
}

static void
test_supermatrix_view (void)
{
  TailorWindow *window = tailor_test_window_new ();
  GtkWidget *page = GTK_WIDGET (tailor_test_page (window, "supermatrix"));
  TailorSupermatrixPage *opened;
  TailorMatrixOptions options;

  tailor_test_window_run (window, "supermatrix", "");
  gtk_widget_activate_action (page, "matrix.stage", "i", 1);
  gtk_widget_activate_action (page, "matrix.sort", "i", TAILOR_SORT_TRUE);
  gtk_widget_activate_action (page, "matrix.changes", NULL);

  window = reopen (window);
  opened = TAILOR_SUPERMATRIX_PAGE (tailor_window_get_visible_page (window));
  options = tailor_supermatrix_page_get_options (opened);
  g_assert_cmpint (options.stage, ==, 1);
  g_assert_cmpint (options.sort, ==, TAILOR_SORT_TRUE);
  g_assert_false (options.changes);

  tailor_supermatrix_page_set_step (opened, 2);
  window = reopen (window);
  g_assert_cmpint (TAILOR_SUPERMATRIX_PAGE (tailor_window_get_visible_page (window))->step, ==, 2);

  tailor_test_window_close (window);
}

static void
test_efficiency_unfinished (void)
{
  TailorWindow *window = tailor_test_window_new ();
  g_autofree char *y = tailor_test_write_responses ("y.csv", "model=2pl persons=200 items=12");
  g_autofree char *x = tailor_test_write_responses ("x.csv", "model=2pl persons=150 items=18");
  g_autoptr (GFile) file = g_file_new_for_path (x);
  g_autoptr (TailorDataset) second =
      tailor_dataset_load (file, TAILOR_DATASET_RESPONSES, NULL, NULL, NULL);
  TailorPage *page = tailor_test_page (window, "efficiency");
  const TailorResult *result;

  tailor_test_window_open (window, y);
  tailor_test_pair_open (tailor_page_get_analysis (page), TAILOR_X, second);
  g_assert_null (tailor_test_window_run (window, "efficiency", "bootstrap=0 groups=equivalent"));

  window = reopen (window);
  result = tailor_test_window_run (window, "efficiency", "common-items=false");
  g_assert_cmpfloat (tailor_result_get_value (result, "y.items"), ==, 12);
  g_assert_cmpfloat (tailor_result_get_value (result, "x.items"), ==, 18);

  /* Saved before the curve has followed the setting. */
  tailor_test_window_set (window, "efficiency", "x=odd");
  window = reopen (window);
  result = tailor_test_result (window, "efficiency");
  g_assert_cmpfloat (tailor_result_get_value (result, "x.items"), ==, 9);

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
  g_assert_true (tailor_document_is_unsaved (tailor_window_get_document (window)));
  g_assert_null (tailor_document_get_file (tailor_window_get_document (window)));

  g_assert_true (g_file_set_contents (damaged, "Not a project", -1, NULL));
  tailor_test_window_open (window, damaged);
  g_assert_nonnull (strstr (tailor_test_window_get_error (window), "damaged.tailor"));
  g_assert_true (tailor_test_result (window, "run") == result);
  g_assert_true (tailor_document_is_unsaved (tailor_window_get_document (window)));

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
  g_assert_true (tailor_document_is_unsaved (tailor_window_get_document (window)));
  g_assert_true (g_file_get_contents (path, &contents, NULL, NULL));
  g_assert_cmpstr (contents, ==, "Yesterday’s work");

  tailor_test_window_close (window);
}

static void
test_read_only_folder (void)
{
  TailorWindow *window = tailor_test_window_new ();
  const TailorResult *result;
  g_autofree char *folder = tailor_test_scratch_path ("locked");
  g_autofree char *path = g_build_filename (folder, "old.tailor", NULL);
  g_autoptr (GFile) figure = g_file_new_build_filename (folder, "new.png", NULL);

  g_assert_no_errno (g_mkdir (folder, 0700));
  save (window, path);
  result = tailor_test_window_run (window, "run", "seed=2");
  g_assert_no_errno (g_chmod (folder, 0500));

  /* Nor does the window close, as it was to after saving. */
  gtk_window_close (GTK_WINDOW (window));
  tailor_test_answer ("save");
  tailor_test_window_wait (window);
  g_assert_nonnull (strstr (tailor_test_window_get_error (window), "read-only"));
  g_assert_true (tailor_document_is_unsaved (tailor_window_get_document (window)));

  tailor_export_dialog_save (
      tailor_export_dialog_present (GTK_WIDGET (window), result->figures->pdata[0]), figure);
  tailor_test_wait_until (strstr (tailor_test_window_get_error (window), "new.png") != NULL);
  g_assert_false (g_file_query_exists (figure, NULL));

  g_assert_no_errno (g_chmod (folder, 0700));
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
  g_assert_nonnull (tailor_document_get_file (tailor_window_get_document (window)));
  tailor_test_window_open (window, data);
  g_assert_null (tailor_document_get_file (tailor_window_get_document (window)));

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
  tailor_test_answer ("cancel");
  g_assert_true (gtk_widget_get_mapped (GTK_WIDGET (window)));

  g_object_add_weak_pointer (G_OBJECT (window), (gpointer *) &window);
  gtk_window_close (GTK_WINDOW (window));
  tailor_test_answer ("save");
  tailor_test_wait_until (window == NULL);

  project = tailor_project_load (file, NULL, NULL);
  g_assert_nonnull (tailor_project_find_result (project, &tailor_simulate_job));
}

static void
test_asks_about_replaced_work (void)
{
  TailorWindow *window = tailor_test_window_new ();
  g_autofree char *data = tailor_test_write_responses ("newer.csv", "persons=30 items=9");
  g_autofree char *path = tailor_test_scratch_path ("newer.tailor");

  tailor_test_window_run (window, "run", "persons=17");
  tailor_test_window_open (window, data);
  save (window, path);
  gtk_window_close (GTK_WINDOW (window));
  tailor_test_answer ("cancel");
  gtk_widget_activate_action (GTK_WIDGET (window), "win.undo", NULL);
  g_assert_cmpfloat (tailor_result_get_value (tailor_test_result (window, "run"), "persons"), ==,
                     17);

  tailor_test_window_close (window);
}

static void
test_asks_about_pasted_data (void)
{
  TailorWindow *window = tailor_test_window_new ();

  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (window)),
                          "id\tA\tB\nP\t1\t0\nQ\t1\t1\n");
  gtk_widget_activate_action (GTK_WIDGET (window), "win.paste", NULL);
  tailor_test_wait_until (tailor_session_get_dataset (tailor_test_session (window)) != NULL);
  gtk_window_close (GTK_WINDOW (window));
  tailor_test_answer ("cancel");
  g_assert_true (gtk_widget_get_mapped (GTK_WIDGET (window)));

  tailor_test_window_close (window);
}

static void
test_asks_before_overwriting (void)
{
  TailorWindow *window = tailor_test_window_new ();
  g_autofree char *path = tailor_test_scratch_path ("changed.tailor");
  g_autoptr (GFile) file = g_file_new_for_path (path);

  tailor_test_window_run (window, "run", "");
  save (window, path);
  g_assert_true (g_file_set_contents (path, "Somebody else’s work", -1, NULL));

  gtk_widget_activate_action (GTK_WIDGET (window), "win.save", NULL);
  tailor_test_answer ("cancel");
  g_assert_null (tailor_project_load (file, NULL, NULL));

  gtk_widget_activate_action (GTK_WIDGET (window), "win.save", NULL);
  tailor_test_answer ("discard");
  window = reopen_from (window, path);
  g_assert_nonnull (tailor_test_result (window, "run"));

  tailor_test_window_close (window);
}

static void
test_spares_open_files (void)
{
  TailorWindow *window = tailor_test_window_new ();
  TailorWindow *other = tailor_test_window_new ();
  g_autofree char *data = tailor_test_write_responses ("spared.csv", "persons=30 items=9");
  g_autofree char *project = tailor_test_scratch_path ("spared.tailor");
  const char *const paths[] = { data, project };
  const TailorResult *result;

  tailor_test_window_open (other, data);
  save (other, project);
  result = tailor_test_window_run (window, "run", "");
  for (gsize i = 0; i < G_N_ELEMENTS (paths); i++)
    {
      g_autoptr (GFile) file = g_file_new_for_path (paths[i]);
      g_autoptr (GBytes) before = g_file_load_bytes (file, NULL, NULL, NULL);
      g_autoptr (GBytes) after = NULL;

      tailor_document_set_error (tailor_window_get_document (window), NULL);
      tailor_export_dialog_save (
          tailor_export_dialog_present (GTK_WIDGET (window), result->figures->pdata[0]), file);
      tailor_test_wait_until (tailor_test_window_get_error (window) != NULL);
      g_assert_nonnull (strstr (tailor_test_window_get_error (window), "is open"));
      after = g_file_load_bytes (file, NULL, NULL, NULL);
      g_assert_true (g_bytes_equal (before, after));
    }

  tailor_test_window_close (other);
  tailor_test_window_close (window);
}

/* Each opens on the page of its result, and a run scrubs. */
static void
test_format_1_results (void)
{
  static const char *const projects[][2] = {
    { "project/format-1/tailor.tailor", "run" },
    { "project/format-1/bayes.tailor", "run" },
    { "project/format-1/cat-bank.tailor", "run" },
    { "project/format-1/study-real.tailor", "study" },
    { "study/format-1.tailor", "run" },
  };
  TailorWindow *window = tailor_test_window_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (projects); i++)
    {
      g_autofree char *path = g_test_build_filename (G_TEST_DIST, projects[i][0], NULL);

      tailor_test_window_open (window, path);
      tailor_window_show_page (window, projects[i][1]);
      tailor_playback_seek (tailor_test_playback (window), 1);
      tailor_test_wait_until (tailor_test_find (
          window, GTK_TYPE_LABEL, tailor_test_result (window, projects[i][1])->sentence));
      g_assert_null (tailor_test_window_get_error (window));
    }

  /* The last has a result of every analysis. */
  g_assert_nonnull (tailor_test_result (window, "compare"));
  g_assert_nonnull (tailor_test_result (window, "efficiency"));
  g_assert_nonnull (tailor_test_result (window, "study"));
  tailor_test_window_close (window);
}

static void
test_format_1_pages (void)
{
  g_autofree char *path =
      g_test_build_filename (G_TEST_DIST, "project/format-1/window.tailor", NULL);
  TailorWindow *window = tailor_test_window_new ();
  TailorAnalysis *pair = tailor_page_get_analysis (tailor_test_page (window, "efficiency"));
  TailorMatrixOptions options;

  tailor_test_window_open (window, path);
  g_assert_true (tailor_window_get_visible_page (window) == tailor_test_page (window, "items"));
  g_assert_cmpstr (tailor_test_result (window, "items")->job->name, ==, "calibrate");
  g_assert_cmpuint (tailor_session_get_whole (tailor_test_session (window))->answers->n_items, ==,
                    8);
  g_assert_true (tailor_session_is_excluded (tailor_test_session (window), 2));
  g_assert_cmpuint (tailor_playback_get_round (tailor_test_playback (window)), ==, 2);

  options = tailor_supermatrix_page_get_options (
      TAILOR_SUPERMATRIX_PAGE (tailor_test_page (window, "supermatrix")));
  g_assert_cmpint (options.stage, ==, 1);
  g_assert_false (options.changes);
  g_assert_null (tailor_analysis_get_input (pair, TAILOR_Y));
  g_assert_nonnull (tailor_analysis_get_input (pair, TAILOR_X));
  g_assert_false (tailor_document_is_unsaved (tailor_window_get_document (window)));

  tailor_test_window_close (window);
}

/* So that a read-only folder refuses root too. Threads inherit this, so it comes first. */
static void
obey_permissions (void)
{
  struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3 };
  struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3];

  g_assert_no_errno (syscall (SYS_capget, &header, sets));
  sets[0].effective &= ~CAP_TO_MASK (CAP_DAC_OVERRIDE);
  g_assert_no_errno (syscall (SYS_capset, &header, sets));
}

int
main (int argc, char **argv)
{
  obey_permissions ();
  g_test_init (&argc, &argv, NULL);
  tailor_test_start_application ();
  g_test_add_func ("/Tailor/Projects/round-trip", test_round_trip);
  g_test_add_func ("/Tailor/Projects/from-command-line", test_from_command_line);
  g_test_add_func ("/Tailor/Projects/failures", test_failures);
  g_test_add_func ("/Tailor/Projects/full-disk", test_full_disk);
  g_test_add_func ("/Tailor/Projects/other-data-leave-project", test_other_data_leave_project);
  g_test_add_func ("/Tailor/Projects/asks-before-closing", test_asks_before_closing);
  g_test_add_func ("/Tailor/Projects/asks-about-replaced-work", test_asks_about_replaced_work);
  g_test_add_func ("/Tailor/Projects/asks-about-pasted-data", test_asks_about_pasted_data);
  g_test_add_func ("/Tailor/Projects/every-page", test_every_page);
  g_test_add_func ("/Tailor/Projects/supermatrix-view", test_supermatrix_view);
  g_test_add_func ("/Tailor/Projects/efficiency-unfinished", test_efficiency_unfinished);
  g_test_add_func ("/Tailor/Projects/read-only-folder", test_read_only_folder);
  g_test_add_func ("/Tailor/Projects/asks-before-overwriting", test_asks_before_overwriting);
  g_test_add_func ("/Tailor/Projects/spares-open-files", test_spares_open_files);
  g_test_add_func ("/Tailor/Projects/format-1-results", test_format_1_results);
  g_test_add_func ("/Tailor/Projects/format-1-pages", test_format_1_pages);

  return g_test_run ();
}
