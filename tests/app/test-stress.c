/* Warnings are fatal here, and the sanitizers watch for leaks. -m thorough does ten times more. */

#include "analysis/run/tailor-run.h"
#include "app/tailor-window-private.h"
#include "tailor-app-testing.h"

static int
scaled (int n)
{
  return g_test_thorough () ? 10 * n : n;
}

static void
start_run (TailorWindow *window, int n_persons)
{
  g_autofree char *assignments = g_strdup_printf ("persons=%d items=20 model=2pl", n_persons);

  tailor_session_set_simulated (window->session, TRUE);
  tailor_test_window_set (window, "run", assignments);
  gtk_widget_activate_action (GTK_WIDGET (window), "win.run", NULL);
}

/* Whatever arrives must be of the latest request. */
static void
assert_latest_cb (const int *n_persons, TailorSession *session)
{
  const TailorRun *run = tailor_result_get_run (tailor_session_get_result (session, "run"));

  g_assert_cmpuint (run->cohort->answers->n_persons, ==, *n_persons);
}

static void
test_restarts (void)
{
  TailorWindow *window = tailor_test_window_new ();
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  int n_persons;

  g_signal_connect_swapped (window->session, "result-changed::run", G_CALLBACK (assert_latest_cb),
                            &n_persons);
  for (int i = 0; i < scaled (200); i++)
    {
      n_persons = g_rand_int_range (random, 1, g_rand_boolean (random) ? 30 : 5000);
      start_run (window, n_persons);
      if (g_rand_int_range (random, 0, 6) == 0)
        tailor_test_pause (g_rand_int_range (random, 0, 5));
      if (g_rand_boolean (random))
        gtk_widget_activate_action (GTK_WIDGET (window), "win.stop", NULL);
    }

  n_persons = 33;
  start_run (window, n_persons);
  tailor_test_window_wait (window);
  g_assert_false (tailor_session_get_result (window->session, "run")->partial);
  assert_latest_cb (&n_persons, window->session);

  tailor_test_window_close (window);
}

static void
do_something (TailorWindow *window, GRand *random, GFile *const *files)
{
  static const char *const actions[] = { "win.run",  "win.run",  "win.stop",       "win.sidebar",
                                         "win.play", "win.undo", "win.start-page", "win.back" };
  GtkWidget *widget = GTK_WIDGET (window);

  switch (g_rand_int_range (random, 0, 8))
    {
    case 0:
      start_run (window, g_rand_int_range (random, 1, 3000));
      break;
    case 1:
    case 2:
      gtk_widget_activate_action (widget, "win.page", "i", g_rand_int_range (random, 0, 6));
      break;
    case 3:
      tailor_window_open_file (window, files[g_rand_boolean (random)]);
      break;
    case 4:
      tailor_session_select (window->session, g_rand_int_range (random, 0, 3),
                             g_rand_int_range (random, 0, 100));
      gtk_widget_activate_action (widget, "win.step", "i", g_rand_int_range (random, -9, 9));
      break;
    default:
      gtk_widget_activate_action (
          widget, actions[g_rand_int_range (random, 0, G_N_ELEMENTS (actions))], NULL);
    }
}

static void
test_anything_and_close (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  g_autofree char *small = tailor_test_write_responses ("small.csv", "persons=12 items=5");
  g_autofree char *large =
      tailor_test_write_responses ("large.csv", "persons=900 items=30 model=3pl");
  g_autoptr (GFile) small_file = g_file_new_for_path (small);
  g_autoptr (GFile) large_file = g_file_new_for_path (large);

  for (int i = 0; i < scaled (3); i++)
    {
      TailorWindow *window = tailor_test_window_new ();

      for (int step = 0; step < 40; step++)
        {
          do_something (window, random, (GFile *const[]){ small_file, large_file });
          if (g_rand_boolean (random))
            tailor_test_pause (g_rand_int_range (random, 0, 10));
        }

      start_run (window, 50000);
      tailor_window_open_file (window, large_file);
      g_assert_true (tailor_window_is_busy (window));
      tailor_test_window_close (window);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_test_start_application ();
  g_test_add_func ("/Tailor/Stress/restarts", test_restarts);
  g_test_add_func ("/Tailor/Stress/anything-and-close", test_anything_and_close);

  return g_test_run ();
}
