#include "app/efficiency/tailor-test-chooser.h"
#include "io/import/tailor-import.h"
#include "tailor-app-testing.h"

static const TailorResult *
wait_for_result (TailorWindow *window)
{
  tailor_test_window_wait (window);

  return tailor_page_get_result (tailor_test_page (window, "efficiency"));
}

static void
test_example (void)
{
  TailorWindow *window = tailor_test_window_new ();
  double mean;

  gtk_widget_activate_action (GTK_WIDGET (window), "win.example", "s", "efficiency");
  g_assert_nonnull (strstr (wait_for_result (window)->subject, "simulated"));
  mean = tailor_result_get_value (wait_for_result (window), "mean_re");

  tailor_test_window_set (window, "efficiency", "bootstrap=0 axis=ability");
  gtk_widget_activate_action (tailor_test_find (window, TAILOR_TYPE_TEST_CHOOSER, NULL),
                              "chooser.swap", NULL);
  g_assert_cmpfloat_with_epsilon (tailor_result_get_value (wait_for_result (window), "mean_re"),
                                  1 / mean, 1e-3);

  tailor_test_window_close (window);
}

static void
test_ticks (void)
{
  g_autofree char *path =
      tailor_test_write_responses ("ticks.csv", "model=2pl persons=300 items=20");
  TailorWindow *window = tailor_test_window_new ();

  tailor_test_window_open (window, path);
  tailor_test_window_set (window, "efficiency", "bootstrap=0 y=list x=all");
  g_assert_cmpfloat (tailor_result_get_value (wait_for_result (window), "y.items"), ==, 20);

  tailor_test_wait_until (tailor_test_find_labelled (window, GTK_TYPE_CHECK_BUTTON, "I2") != NULL);
  gtk_check_button_set_active (tailor_test_find_labelled (window, GTK_TYPE_CHECK_BUTTON, "I2"),
                               FALSE);
  g_assert_cmpfloat (tailor_result_get_value (wait_for_result (window), "y.items"), ==, 19);
  g_assert_nonnull (strstr (wait_for_result (window)->command, "I1,I3:I20"));

  tailor_test_press_button (window, "None");
  wait_for_result (window);
  g_assert_nonnull (strstr (tailor_test_window_get_error (window), "no items"));
  tailor_test_press_button (window, "All");
  g_assert_cmpfloat (tailor_result_get_value (wait_for_result (window), "y.items"), ==, 20);
  g_assert_null (tailor_test_window_get_error (window));

  tailor_test_window_close (window);
}

/* Hands the page a file for Y and one for X. */
static void
take_pair (TailorWindow *window, const char *y, const char *x)
{
  g_autoptr (GFile) file = g_file_new_for_path (x);
  g_autoptr (TailorDataset) second =
      tailor_dataset_load (file, TAILOR_DATASET_RESPONSES, NULL, NULL, NULL);

  tailor_test_window_open (window, y);
  tailor_test_window_set (window, "efficiency", "bootstrap=0");
  tailor_test_pair_open (tailor_page_get_analysis (tailor_test_page (window, "efficiency")),
                         TAILOR_X, second);
  tailor_test_wait_until (tailor_test_find_labelled (window, GTK_TYPE_BUTTON, "Equivalent Groups")
                          != NULL);
}

/* Both files use P1 and I1. What was said of one pair of files is not assumed of the next. */
static void
test_questions (void)
{
  g_autofree char *y = tailor_test_write_responses ("y.csv", "model=2pl persons=300 items=20");
  g_autofree char *x = tailor_test_write_responses ("x.csv", "model=2pl persons=200 items=30");
  TailorWindow *window = tailor_test_window_new ();

  take_pair (window, y, x);
  g_assert_null (wait_for_result (window));

  tailor_test_press_button (window, "Equivalent Groups");
  g_assert_null (wait_for_result (window));
  tailor_test_press_button (window, "They Are Different Items");
  g_assert_cmpfloat (tailor_result_get_value (wait_for_result (window), "x.items"), ==, 30);

  take_pair (window, x, y);
  g_assert_null (wait_for_result (window));

  /* Undoing brings back both files and the answers, so that work can go on. */
  gtk_widget_activate_action (GTK_WIDGET (window), "win.undo", NULL);
  tailor_test_window_set (window, "efficiency", "x=odd");
  g_assert_cmpfloat (tailor_result_get_value (wait_for_result (window), "x.items"), ==, 15);

  tailor_test_window_close (window);
}

/* A warning that offers a setting is answered where it is shown. */
static void
test_offers (void)
{
  g_autofree char *path =
      tailor_test_write_responses ("offer.csv", "model=2pl persons=200 items=12");
  TailorWindow *window = tailor_test_window_new ();
  g_autoptr (TailorResult) asking = NULL;
  TailorAnalysis *pair = tailor_page_get_analysis (tailor_test_page (window, "efficiency"));
  GtkWidget *row;

  tailor_test_window_open (window, path);
  tailor_test_window_set (window, "efficiency", "bootstrap=0");
  wait_for_result (window);
  asking = tailor_result_new (tailor_analysis_get_job (pair), tailor_analysis_get_settings (pair));
  tailor_offers_add (tailor_notes_add (asking->notes, TAILOR_NOTE_WARNING, "Which seed?")->offers,
                     "seed", NULL);
  tailor_analysis_restore (pair, asking, NULL, 0);

  row = tailor_test_find (tailor_test_page (window, "efficiency"), GTK_TYPE_LIST_BOX_ROW, "seed");
  gtk_editable_set_text (tailor_test_find (row, GTK_TYPE_ENTRY, NULL), "42");
  tailor_test_press_button (window, "Apply");
  g_assert_cmpint (tailor_settings_get_integer (wait_for_result (window)->settings, "seed"), ==,
                   42);

  tailor_test_window_close (window);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_test_start_application ();
  g_test_add_func ("/Tailor/EfficiencyPage/example", test_example);
  g_test_add_func ("/Tailor/EfficiencyPage/ticks", test_ticks);
  g_test_add_func ("/Tailor/EfficiencyPage/questions", test_questions);
  g_test_add_func ("/Tailor/EfficiencyPage/offers", test_offers);

  return g_test_run ();
}
