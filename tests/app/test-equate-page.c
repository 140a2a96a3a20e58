#include "app/model/tailor-session-store.h"
#include "io/import/tailor-import.h"
#include "project/tailor-project.h"
#include "tailor-app-testing.h"

static const TailorResult *
wait_for_result (TailorWindow *window)
{
  tailor_test_window_wait (window);

  return tailor_test_result (window, "equate");
}

static gsize
count_scores (TailorWindow *window)
{
  return tailor_table_get_n_rows (wait_for_result (window)->tables->pdata[0]);
}

static const char *
get_setting (TailorWindow *window, const char *page, const char *name)
{
  return tailor_settings_get_text (tailor_page_get_settings (tailor_test_page (window, page)),
                                   name);
}

static void
test_from_opening (void)
{
  g_autofree char *x = tailor_test_write_responses ("x.csv", "model=2pl persons=200 items=12");
  g_autofree char *y = tailor_test_write_responses ("y.csv", "model=2pl persons=150 items=18");
  TailorWindow *window = tailor_test_window_new ();
  const TailorResult *efficiency;

  tailor_test_window_open (window, x);
  tailor_test_window_set (window, "equate", "");
  tailor_test_press_button (window, "Convert These Scores to Another Form…");
  tailor_test_choose_file (y);
  tailor_test_press_button (window, "Equivalent Groups");
  g_assert_null (wait_for_result (window));
  tailor_test_window_set (window, "equate", "bootstrap=4");
  tailor_test_press_button (window, "They Are Different Items");
  g_assert_cmpuint (count_scores (window), ==, 13);

  /* Efficiency has the same X and Y, and asks nothing again. */
  efficiency = tailor_test_window_run (window, "efficiency", "bootstrap=0");
  g_assert_cmpfloat (tailor_result_get_value (efficiency, "x.items"), ==, 12);
  g_assert_nonnull (wait_for_result (window));

  tailor_test_window_set (window, "equate", "common-list=I1=I2");
  g_assert_cmpstr (get_setting (window, "efficiency", "common-list"), ==, "I2=I1");
  gtk_widget_activate_action (GTK_WIDGET (tailor_test_page (window, "equate")), "chooser.swap",
                              NULL);
  tailor_test_window_set (window, "equate", "bootstrap=0");
  g_assert_cmpuint (count_scores (window), ==, 19);
  g_assert_cmpstr (get_setting (window, "equate", "common-list"), ==, "I2=I1");

  /* Other data start over, and undoing brings the table back. */
  tailor_test_window_open (window, y);
  g_assert_null (wait_for_result (window));
  gtk_widget_activate_action (GTK_WIDGET (window), "win.undo", NULL);
  g_assert_cmpuint (count_scores (window), ==, 19);
  g_assert_cmpstr (get_setting (window, "efficiency", "groups"), ==, "equivalent");

  tailor_test_window_close (window);
}

/* Such a project has one page, whose files the other page takes up. */
static void
test_from_command_line (void)
{
  const char *const jobs[] = { "equate", "efficiency" };
  const char *const designs[] = { "model=2pl persons=200 items=12",
                                  "model=2pl persons=150 items=18" };

  for (gsize j = 0; j < G_N_ELEMENTS (jobs); j++)
    {
      g_autoptr (TailorRequest) request = tailor_request_new (tailor_job_find (jobs[j]));
      g_autoptr (TailorProject) project = tailor_project_new ();
      g_autoptr (TailorResult) result = NULL;
      TailorWindow *window = tailor_test_window_new ();

      for (gsize i = 0; i < G_N_ELEMENTS (designs); i++)
        {
          g_autofree char *path = tailor_test_write_responses ("form.csv", designs[i]);
          g_autoptr (GFile) file = g_file_new_for_path (path);
          g_autoptr (TailorDataset) dataset =
              tailor_dataset_load (file, TAILOR_DATASET_RESPONSES, NULL, NULL, NULL);

          tailor_request_add_input (request, dataset);
        }
      tailor_test_set (request->settings, "groups=equivalent common-items=false bootstrap=0");
      result = tailor_request_run (request, NULL, NULL);
      tailor_project_add_page (project, jobs[j], request, request, result, NULL);
      tailor_session_load_project (tailor_test_session (window), project);

      g_assert_cmpstr (tailor_test_result (window, jobs[j])->sentence, ==, result->sentence);
      g_assert_nonnull (tailor_test_window_run (window, jobs[1 - j], "bootstrap=0"));
      g_assert_cmpuint (count_scores (window), ==, j == 0 ? 13 : 19);

      tailor_test_window_close (window);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_test_start_application ();

  g_test_add_func ("/Tailor/EquatePage/from-opening", test_from_opening);
  g_test_add_func ("/Tailor/EquatePage/from-command-line", test_from_command_line);

  return g_test_run ();
}
