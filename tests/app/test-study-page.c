#include "commands/study/tailor-study.h"
#include "tailor-app-testing.h"

#define ENDLESS "persons=20 items=10,20 replications=2000000"

static TailorPage *
get_page (TailorWindow *window)
{
  return tailor_test_page (window, "study");
}

static const TailorStudy *
get_study (TailorWindow *window)
{
  return tailor_result_get_study (tailor_page_get_result (get_page (window)));
}

static const char *
get_setting (TailorWindow *window, const char *name)
{
  return tailor_settings_get_text (tailor_page_get_settings (get_page (window)), name);
}

static void
press (TailorWindow *window, const char *id)
{
  GtkWidget *button;

  tailor_test_wait_until ((button = tailor_test_find (get_page (window), GTK_TYPE_BUTTON, id))
                          != NULL);
  g_signal_emit_by_name (button, "clicked");
}

static void
test_presets (void)
{
  TailorWindow *window = tailor_test_window_new ();

  gtk_widget_activate_action (GTK_WIDGET (window), "win.example", "s", "study");
  tailor_test_window_wait (window);
  g_assert_cmpint (get_study (window)->design->preset, ==, TAILOR_PRESET_CUDECK_1979);
  g_assert_cmpuint (get_study (window)->n_units, ==, 9000);
  g_assert_cmpstr (get_setting (window, "items"), ==, "10,20,40");

  tailor_test_window_set (window, "study", "preset=birnbaum");
  g_assert_cmpstr (get_setting (window, "model"), ==, "3pl");
  g_assert_cmpstr (get_setting (window, "ability"), ==, "normal");
  tailor_test_window_set (window, "study", "replications=2 seed=5");
  g_assert_cmpstr (get_setting (window, "preset"), ==, "birnbaum");
  tailor_test_window_set (window, "study", "method=tailor");
  g_assert_cmpstr (get_setting (window, "preset"), ==, "none");
  g_assert_cmpstr (get_setting (window, "model"), ==, "3pl");

  tailor_test_window_close (window);
}

static void
stop_past (TailorWindow *window, gsize n_units)
{
  tailor_test_wait_until (get_study (window) != NULL && get_study (window)->n_units > n_units);
  gtk_widget_activate_action (GTK_WIDGET (window), "win.stop", NULL);
  tailor_test_window_wait (window);
  g_assert_true (tailor_page_get_result (get_page (window))->partial);
}

static void
test_stop_and_continue (void)
{
  TailorWindow *window = tailor_test_window_new ();
  TailorMeasures before, after;

  tailor_test_window_set (window, "study", ENDLESS);
  gtk_widget_activate_action (GTK_WIDGET (window), "win.run", NULL);
  stop_past (window, 0);
  tailor_study_read_row (get_study (window), 0, &before);

  tailor_test_window_set (window, "study", "persons=7");
  press (window, "continue_button");
  stop_past (window, get_study (window)->n_units);
  tailor_study_read_row (get_study (window), 0, &after);
  g_assert_cmpmem (&before, sizeof before, &after, sizeof after);
  g_assert_cmpstr (get_setting (window, "persons"), ==, "20");

  tailor_test_window_close (window);
}

/* With data, on real answers. */
static void
test_more_and_open (gconstpointer real)
{
  TailorWindow *window = tailor_test_window_new ();
  g_autofree char *path = tailor_test_write_responses ("real.csv", "model=2pl persons=60");
  TailorPage *page = get_page (window);
  const TailorResult *run;
  TailorMeasures measures;

  if (real != NULL)
    tailor_test_window_open (window, path);
  tailor_test_window_run (window, "study", "persons=30 items=10,20 replications=5");
  gtk_spin_button_set_value (tailor_test_find (page, GTK_TYPE_SPIN_BUTTON, "more"), 3);
  press (window, "add_button");
  tailor_test_window_wait (window);
  g_assert_cmpuint (get_study (window)->n_units, ==, 16);
  g_assert_cmpstr (get_setting (window, "replications"), ==, "8");

  gtk_drop_down_set_selected (tailor_test_find (page, GTK_TYPE_DROP_DOWN, "cell"), 1);
  gtk_spin_button_set_value (tailor_test_find (page, GTK_TYPE_SPIN_BUTTON, "replication"), 7);
  press (window, "open_button");
  tailor_test_window_wait (window);
  run = tailor_page_get_result (tailor_window_get_visible_page (window));
  tailor_study_read_row (get_study (window), 6 * 2 + 1, &measures);
  g_assert_cmpstr (run->job->name, ==, real != NULL ? "replay" : "simulate");
  g_assert_cmpfloat (tailor_result_get_value (run, "share_asked"), ==, measures.share_asked);

  tailor_test_window_close (window);
}

static void
test_merged_file (void)
{
  TailorWindow *window = tailor_test_window_new ();
  g_autofree char *shard = tailor_test_scratch_path ("shard.tailor");
  g_autofree char *merged = tailor_test_scratch_path ("merged.tailor");
  g_autofree char *assignments =
      g_strconcat ("items=5,6 replications=4 shard=1/1 out=", shard, NULL);
  g_autoptr (TailorRequest) merge = tailor_request_new (tailor_job_find ("merge"));

  tailor_result_unref (tailor_test_run_job ("study", NULL, assignments));
  merge->paths = g_strsplit (shard, "\n", 1);
  tailor_settings_put (merge->settings, "out", merged);
  tailor_result_unref (tailor_request_run (merge, NULL, NULL));
  tailor_test_window_open (window, merged);

  g_assert_true (tailor_window_get_visible_page (window) == get_page (window));
  g_assert_cmpuint (get_study (window)->n_units, ==, 8);
  g_assert_cmpstr (get_setting (window, "items"), ==, "5,6");

  tailor_test_window_close (window);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_test_start_application ();

  g_test_add_func ("/Tailor/StudyPage/presets", test_presets);
  g_test_add_func ("/Tailor/StudyPage/stop-and-continue", test_stop_and_continue);
  g_test_add_data_func ("/Tailor/StudyPage/more-and-open", NULL, test_more_and_open);
  g_test_add_data_func ("/Tailor/StudyPage/more-and-open-real", "", test_more_and_open);
  g_test_add_func ("/Tailor/StudyPage/merged-file", test_merged_file);

  return g_test_run ();
}
