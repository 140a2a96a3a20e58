/* How the window feels: the longest stall of its main loop, the time of its frames, and how soon
 * Stop takes effect. On a virtual display every pixel is painted by the CPU, in the main thread, so
 * these are upper bounds for a desktop with a graphics card.
 *
 * Arguments name the parts to run; without any, it runs them all. With --page NAME, the parts
 * that take a file through every page take it through that one alone. */

#include <malloc.h>
#include <sched.h>

#include "app/data/tailor-import-dialog.h"
#include "app/widgets/tailor-export-dialog.h"
#include "app/widgets/tailor-files.h"
#include "app/widgets/tailor-sharing.h"
#include "commands/run/tailor-run.h"
#include "report/tailor-report.h"
#include "tailor-app-testing.h"
#include "window-files.h"
#include "window-live.h"
#include "window-meter.h"

#define N_STOPS 5
#define N_SELECTIONS 10
#define N_SCRUBS 40
#define N_BATCHES 4
#define N_RUNS 48
#define GROWTH_LIMIT_MB 2

/* (nullable) */
static const char *only_page;

static const char *
get_page_name (TailorWindow *window, guint index)
{
  return TAILOR_PAGE_GET_CLASS (
             tailor_test_pages (window)->pdata[index % tailor_test_pages (window)->len])
      ->name;
}

static void
activate (TailorWindow *window, const char *action)
{
  gtk_widget_activate_action (GTK_WIDGET (window), action, NULL);
}

static void
activate_with (TailorWindow *window, const char *action, const char *text)
{
  gtk_widget_activate_action (GTK_WIDGET (window), action, "s", text);
}

static gboolean
is_wanted (const char *page)
{
  return only_page == NULL || g_str_equal (page, only_page);
}

static void
measure_drawer (TailorWindow *window, gboolean frames_count)
{
  const gsize n_items = tailor_session_get_dataset (tailor_test_session (window))->answers->n_items;

  for (gsize i = 0; i <= N_SELECTIONS; i++)
    {
      tailor_session_select (tailor_test_session (window), TAILOR_SELECTION_ITEM,
                             i * (n_items - 1) / N_SELECTIONS);
      tailor_test_pause (i == 0 ? 1000 : 100);
    }
  meter_report_when_drawn (window, "select items", "items");
  if (frames_count)
    meter_repaint (window, "item drawer");
  tailor_session_select (tailor_test_session (window), TAILOR_SELECTION_NONE, 0);
}

static void
measure_page (TailorWindow *window, const char *name, gboolean frames_count)
{
  TailorAnalysis *analysis = tailor_page_get_analysis (tailor_test_page (window, name));

  tailor_window_show_page (window, name);
  tailor_test_pause (100);
  if (tailor_analysis_waits_for_run (analysis)
      && (tailor_analysis_get_result (analysis) == NULL || g_str_equal (name, "study")))
    activate (window, "win.run");
  meter_report_when_drawn (window, "show and run", name);
  if (frames_count)
    meter_repaint (window, name);
  if (!g_str_equal (name, "items"))
    return;

  measure_drawer (window, frames_count);
  tailor_test_window_calibrate (window, TRUE);
  tailor_test_pause (20);
  meter_report_when_drawn (window, "calibrate", "items");
  tailor_test_window_calibrate (window, FALSE);
  tailor_test_window_wait (window);
}

static void
scrub (TailorWindow *window, const char *page, gboolean frames_count)
{
  const TailorRun *run = tailor_result_get_run (tailor_test_result (window, "run"));

  tailor_window_show_page (window, page);
  for (gsize i = 0; run != NULL && i <= N_SCRUBS; i++)
    {
      const gsize round = i * tailor_log_get_n_rounds (run->log) / N_SCRUBS;

      tailor_playback_seek (tailor_test_playback (window), round);
      tailor_test_pause (16);
    }
  meter_report ("scrub", page, frames_count);
}

static void
play (TailorWindow *window, const char *page)
{
  tailor_window_show_page (window, page);
  tailor_playback_seek (tailor_test_playback (window), 0);
  meter_report_when_drawn (window, "show", page);

  activate (window, "win.play");
  tailor_test_pause (2000);
  meter_report ("play", page, TRUE);
  tailor_playback_seek (tailor_test_playback (window), 0);
}

static void
measure_project (TailorWindow *window)
{
  g_autofree char *path = tailor_test_scratch_path ("benchmark.tailor");
  g_autoptr (GFile) file = g_file_new_for_path (path);

  tailor_document_save (tailor_window_get_document (window), file);
  meter_report_when_drawn (window, "save", "");
  tailor_window_open_file (window, file);
  meter_report_when_drawn (window, "reopen", "");
}

/* Every export ends with a toast or an error. */
static void
await_export (TailorWindow *window)
{
  activate_with (window, "win.toast", "Waiting");
  tailor_test_wait_until (tailor_test_find (window, GTK_TYPE_LABEL, "Waiting") == NULL
                          || tailor_test_window_get_error (window) != NULL);
  activate_with (window, "win.error", "");
}

static gboolean
write_report (GFile *file, gconstpointer results, GError **error)
{
  const GPtrArray *list = results;

  return tailor_file_write (
      file, tailor_report_write,
      &(TailorReport){ NULL, (const TailorResult *const *) list->pdata, list->len }, NULL, error);
}

/* The file chooser is left out: it is GTK's, or another process. */
static void
measure_exports (TailorWindow *window)
{
  const TailorResult *result = tailor_test_result (window, "run");
  GtkWidget *widget = GTK_WIDGET (window);
  g_autofree char *path = tailor_test_scratch_path ("report.pdf");
  g_autoptr (GFile) report = g_file_new_for_path (path);
  g_autoptr (GPtrArray) results = g_ptr_array_new ();

  tailor_window_show_page (window, "run");
  for (guint i = 0; i < MAX (result->figures->len, 3); i++)
    {
      static const char *const names[] = { "figure.png", "figure.svg", "figure.pdf" };
      g_autoptr (GFile) file =
          g_file_new_build_filename (g_get_user_runtime_dir (), names[i % 3], NULL);
      TailorExportDialog *dialog =
          tailor_export_dialog_present (widget, result->figures->pdata[i % result->figures->len]);

      tailor_test_pause (200);
      tailor_export_dialog_save (dialog, file);
      await_export (window);
    }
  meter_report ("export figures", "run", FALSE);

  tailor_copy_figure (widget, result->figures->pdata[0]);
  await_export (window);
  tailor_copy_table (widget, result->tables->pdata[0], TAILOR_TABLE_FORMAT_CSV);
  await_export (window);
  meter_report ("copy figure and table", "run", FALSE);

  for (guint i = 0; i < tailor_test_pages (window)->len; i++)
    if (tailor_test_result (window, get_page_name (window, i)) != NULL
        && !g_ptr_array_find (results, tailor_test_result (window, get_page_name (window, i)),
                              NULL))
      g_ptr_array_add (results,
                       (gpointer) tailor_page_get_result (tailor_test_pages (window)->pdata[i]));
  tailor_save_file (widget, report, write_report, results, NULL);
  await_export (window);
  meter_report ("report", "", FALSE);
}

static void
open_file (TailorWindow *window, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);

  tailor_window_show_page (window, "run");
  tailor_window_open_file (window, file);
  meter_report_when_drawn (window, "open", "");
}

/* The pages that give a test do not follow the file, and have a part of their own. */
static void
measure_everything (TailorWindow *window, const char *path, gboolean frames_count)
{
  open_file (window, path);
  for (guint i = 0; i < tailor_test_pages (window)->len; i++)
    if (TAILOR_PAGE_GET_CLASS (tailor_test_pages (window)->pdata[i])->group
            != TAILOR_PAGE_GROUP_LIVE
        && is_wanted (get_page_name (window, i)))
      measure_page (window, get_page_name (window, i), frames_count);
  if (only_page != NULL)
    return;

  scrub (window, "run", frames_count);
  scrub (window, "supermatrix", frames_count);
  if (tailor_test_result (window, "run") != NULL)
    measure_exports (window);
  measure_project (window);
}

static void
measure_usual (TailorWindow *window)
{
  g_autofree char *real =
      g_build_filename (g_getenv ("TAILOR_SHARED"), "data/responses/medical100.csv", NULL);
  const gboolean has_real = g_file_test (real, G_FILE_TEST_EXISTS);
  g_autofree char *path =
      has_real ? write_with_groups (real) : write_simulated ("persons=2392 items=100 model=3pl");

  meter_begin (has_real ? real : "persons=2392 items=100");
  measure_everything (window, path, TRUE);
  if (only_page != NULL)
    return;

  play (window, "run");
  play (window, "supermatrix");
}

static void
measure_sizes (TailorWindow *window)
{
  static const char *const sizes[] = {
    "persons=30 items=20",
    "persons=20000 items=100",
    "persons=20 items=2000",
    "persons=200000 items=10",
    "persons=2000 items=100 missing-share=0.7",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
    {
      g_autofree char *assignments = g_strconcat ("model=2pl ", sizes[i], NULL);
      g_autofree char *path = write_simulated (assignments);

      meter_begin (sizes[i]);
      measure_everything (window, path, FALSE);
    }
}

static void
measure_many_items (TailorWindow *window)
{
  g_autofree char *sparse = write_sparse (50000, 50000, 30);
  g_autofree char *wide = NULL;

  meter_begin ("50,000 persons and 50,000 items, with 30 answers each");
  measure_everything (window, sparse, FALSE);
  wide = write_sparse (12, 41871, 41871);
  meter_begin ("12 persons and 41,871 items");
  measure_everything (window, wide, FALSE);
}

/* Opens each page of the manual, and scrolls through the last, which is the longest. */
static void
measure_help (TailorWindow *window)
{
  g_auto (GStrv) pages = g_resources_enumerate_children (TAILOR_RESOURCE_PATH "/docs", 0, NULL);
  GtkAdjustment *scroll;
  GtkWindow *manual;

  meter_begin ("Help");
  activate_with (window, "win.manual", "user-guide.md");
  tailor_test_wait_until ((manual = tailor_test_find_dialog ()) != NULL);
  meter_watch (manual);
  meter_report_when_drawn (window, "open", "");
  for (char **page = pages; *page != NULL; page++)
    {
      gtk_widget_activate_action (GTK_WIDGET (manual), "markdown.follow", "s", *page);
      tailor_test_pause (250);
    }
  meter_report ("follow links", "", FALSE);

  gtk_widget_activate_action (GTK_WIDGET (manual), "markdown.follow", "s", "validation.md");
  tailor_test_pause (2000);
  meter_report ("the longest page", "", FALSE);
  scroll = gtk_scrolled_window_get_vadjustment (
      tailor_test_find (manual, GTK_TYPE_SCROLLED_WINDOW, NULL));
  for (int i = 1; i <= N_SCRUBS; i++)
    {
      gtk_adjustment_set_value (scroll, gtk_adjustment_get_upper (scroll) * i / N_SCRUBS);
      tailor_test_pause (16);
    }
  meter_report ("scroll", "", TRUE);
  gtk_window_destroy (manual);
  meter_report_when_drawn (window, "close", "");
}

static void
measure_import_dialog (TailorWindow *window)
{
  const TailorDataset *before = tailor_session_get_dataset (tailor_test_session (window));
  GtkWindow *dialog;
  GtkWidget *button;

  g_signal_emit_by_name (tailor_test_find (window, ADW_TYPE_ACTION_ROW, "options_row"),
                         "activated");
  tailor_test_wait_until (TAILOR_IS_IMPORT_DIALOG (dialog = tailor_test_find_dialog ()));
  tailor_test_wait_until ((button = tailor_test_find (dialog, GTK_TYPE_BUTTON, "open_button"))
                          && gtk_widget_get_sensitive (button));
  tailor_test_pause (250);
  meter_report ("import dialog", "", FALSE);

  gtk_widget_activate_action (GTK_WIDGET (dialog), "import.role", "(uu)", 2, TAILOR_ROLE_LEFT_OUT);
  tailor_test_pause (20);
  tailor_test_wait_until (gtk_widget_get_sensitive (button));
  gtk_widget_activate_action (GTK_WIDGET (dialog), "import.open", NULL);
  tailor_test_wait_until (tailor_session_get_dataset (tailor_test_session (window)) != before);
  meter_report_when_drawn (window, "import again", "");
}

static void
measure_large_file (TailorWindow *window)
{
  g_autofree char *path =
      tailor_test_write_responses ("large.csv", "model=2pl persons=500000 items=100");
  g_autoptr (GFile) file = g_file_new_for_path (path);

  meter_begin ("A file of 100 MB");
  tailor_window_open_file (window, file);
  tailor_test_pause (50);
  meter_stop (window);
  meter_report ("open and stop", "", FALSE);

  open_file (window, path);
  measure_import_dialog (window);
  tailor_window_show_page (window, "items");
  tailor_test_pause (20);
  meter_report_when_drawn (window, "show and run", "items");
  tailor_session_select (tailor_test_session (window), TAILOR_SELECTION_ITEM, 0);
  gtk_widget_activate_action (GTK_WIDGET (tailor_test_page (window, "items")), "data.exclude",
                              NULL);
  tailor_test_pause (20);
  meter_report_when_drawn (window, "exclude an item", "items");
  measure_project (window);
}

static void
measure_stop (TailorWindow *window, const char *what, const char *page, const char *assignments)
{
  tailor_test_window_set (window, page, assignments);
  for (guint i = 0; i < N_STOPS; i++)
    {
      activate (window, "win.run");
      tailor_test_pause (20 + 50 * i * i);
      meter_stop (window);
    }
  meter_report (what, page, FALSE);
}

static void
measure_stops (TailorWindow *window)
{
  g_autofree char *path = write_simulated ("model=3pl persons=100000 items=100");

  meter_begin ("Stop, with 100 items");
  open_file (window, path);
  tailor_test_window_calibrate (window, TRUE);
  measure_stop (window, "calibration, 100,000", "items", "model=3pl");
  measure_stop (window, "checks, 100,000", "checks", "model=3pl");
  measure_stop (window, "groups, 100,000", "groups", "");
  measure_stop (window, "scores, 100,000", "scores", "model=3pl");
  measure_stop (window, "forms, 100,000", "assemble", "length=40");
  measure_stop (window, "band, 100,000", "efficiency", "bootstrap=5000");
  measure_stop (window, "all methods, 100,000", "compare", "");
  measure_stop (window, "tailor, 100,000", "run", "method=tailor");
  tailor_session_set_simulated (tailor_test_session (window), TRUE);
  measure_stop (window, "bayes, 300,000", "run", "model=3pl persons=300000 items=100 method=bayes");
  measure_stop (window, "a million replications", "study", "replications=1000000");
}

/* Each batch opens a file and runs on every page, stopping half of the runs. The first fills
 * caches. */
static void
measure_memory (TailorWindow *window)
{
  g_autofree char *path =
      tailor_test_write_responses ("memory.csv", "model=2pl persons=600 items=30");
  double megabytes[N_BATCHES];

  tailor_test_window_set (window, "study", "replications=4");
  tailor_test_window_set (window, "efficiency", "bootstrap=50");
  g_print ("\nMegabytes in use after each %d runs:", N_RUNS);
  for (int batch = 0; batch < N_BATCHES; batch++)
    {
      for (guint i = 0; i < N_RUNS; i++)
        {
          if (i % tailor_test_pages (window)->len == 0)
            tailor_test_window_open (window, path);
          tailor_window_show_page (window, get_page_name (window, i));
          activate (window, "win.run");
          if (i / tailor_test_pages (window)->len % 2 == 0)
            activate (window, "win.stop");
          tailor_test_window_wait (window);
        }
      tailor_test_pause (500);
      megabytes[batch] = (double) (mallinfo2 ().uordblks + mallinfo2 ().hblkhd) / 1e6;
      g_print (" %.1f", megabytes[batch]);
    }
  g_print ("%s\n", meter_judge (megabytes[N_BATCHES - 1] - megabytes[1] <= GROWTH_LIMIT_MB));
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *name;
    void (*measure) (TailorWindow *window);
  } parts[] = {
    { "usual", measure_usual },
    { "sizes", measure_sizes },
    { "large-file", measure_large_file },
    { "stop", measure_stops },
    { "memory", measure_memory },
    { "many-items", measure_many_items },
    { "help", measure_help },
    { "sitting", measure_sitting },
  };
  TailorWindow *window;

  if (sched_getscheduler (0) != SCHED_OTHER)
    {
      g_printerr ("Jobs yield to the window by their niceness, which needs the usual scheduler.\n");
      return EXIT_FAILURE;
    }

  if (argc > 2 && g_str_equal (argv[argc - 2], "--page"))
    {
      only_page = argv[argc - 1];
      argc -= 2;
      argv[argc] = NULL;
    }

  tailor_test_start_application ();
  window = tailor_test_window_new ();
  meter_start (window);
  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    if (argc == 1 || g_strv_contains ((const char *const *) argv, parts[i].name))
      parts[i].measure (window);

  return meter_finish () ? EXIT_SUCCESS : EXIT_FAILURE;
}
