#include "app/efficiency/tailor-test-chooser.h"
#include "app/tailor-window-private.h"
#include "io/import/tailor-import.h"
#include "tailor-app-testing.h"

static const TailorResult *
wait_for_result (TailorWindow *window)
{
  tailor_test_window_wait (window);

  return tailor_page_get_result (tailor_window_get_page (window, "efficiency"));
}

/* The widget of @type that is labelled @text, or NULL. */
static gpointer
find_labelled (TailorWindow *window, GType type, const char *text)
{
  GtkWidget *label = tailor_test_find (window, GTK_TYPE_LABEL, text);

  return label != NULL ? gtk_widget_get_ancestor (label, type) : NULL;
}

static void
press (TailorWindow *window, const char *label)
{
  GtkWidget *button = find_labelled (window, GTK_TYPE_BUTTON, label);

  g_assert_nonnull (button);
  g_signal_emit_by_name (button, "clicked");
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

  tailor_test_wait_until (find_labelled (window, GTK_TYPE_CHECK_BUTTON, "I2") != NULL);
  gtk_check_button_set_active (find_labelled (window, GTK_TYPE_CHECK_BUTTON, "I2"), FALSE);
  g_assert_cmpfloat (tailor_result_get_value (wait_for_result (window), "y.items"), ==, 19);
  g_assert_nonnull (strstr (wait_for_result (window)->command, "I1,I3:I20"));

  press (window, "None");
  wait_for_result (window);
  g_assert_nonnull (strstr (tailor_test_window_get_error (window), "no items"));
  press (window, "All");
  g_assert_cmpfloat (tailor_result_get_value (wait_for_result (window), "y.items"), ==, 20);
  g_assert_null (tailor_test_window_get_error (window));

  tailor_test_window_close (window);
}

/* Hands the page a file for Y and one for X. */
static void
take_pair (TailorWindow *window, const char *y, const char *x)
{
  TailorPage *page = tailor_window_get_page (window, "efficiency");
  g_autoptr (GFile) file = g_file_new_for_path (x);
  g_autoptr (TailorDataset) second =
      tailor_dataset_load (file, TAILOR_DATASET_RESPONSES, NULL, NULL, NULL);

  tailor_test_window_open (window, y);
  tailor_test_window_set (window, "efficiency", "bootstrap=0");
  TAILOR_PAGE_GET_CLASS (page)->take_dataset (page, second);
  tailor_test_wait_until (find_labelled (window, GTK_TYPE_BUTTON, "Equivalent Groups") != NULL);
}

/* Both files use P1 and I1. What was said of one pair of files is not assumed of the next. */
static void
test_questions (void)
{
  g_autofree char *y = tailor_test_write_responses ("y.csv", "model=2pl persons=300 items=20");
  g_autofree char *x = tailor_test_write_responses ("x.csv", "model=2pl persons=200 items=30");
  g_autoptr (TailorProject) project = NULL;
  TailorWindow *window = tailor_test_window_new ();

  take_pair (window, y, x);
  g_assert_null (wait_for_result (window));

  press (window, "Equivalent Groups");
  g_assert_null (wait_for_result (window));
  press (window, "They Are Different Items");
  g_assert_cmpfloat (tailor_result_get_value (wait_for_result (window), "x.items"), ==, 30);

  project = tailor_window_gather_project (window);
  take_pair (window, x, y);
  g_assert_null (wait_for_result (window));

  /* A project brings back both files and the answers, so that work can go on. */
  tailor_window_apply_project (window, project);
  tailor_test_window_set (window, "efficiency", "x=odd");
  g_assert_cmpfloat (tailor_result_get_value (wait_for_result (window), "x.items"), ==, 15);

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

  return g_test_run ();
}
