/* How the window feels: the longest stall of its main loop, the time of its frames, and how soon
 * Stop takes effect. On a virtual display every pixel is painted by the CPU, in the main thread, so
 * these are upper bounds for a desktop with a graphics card. */

#include <malloc.h>

#include "app/tailor-window-private.h"
#include "core/tailor-statistics.h"
#include "tailor-app-testing.h"

#define STALL_LIMIT_MS 50
#define FRAME_LIMIT_MS 16
#define STOP_LIMIT_MS 100
#define N_RUNS 100
#define N_STOPS 5
#define N_REPAINTS 40

/* The poll function takes no data of its own. */
static struct
{
  gint64 busy_since;
  double longest_stall;
  double cpu_since;
  double longest_work; /* The stall in CPU time, which other programs do not lengthen. */
  gint64 frame_start;
  GArray *frames;
  guint n_missed;
} meter;

static double
milliseconds_since (gint64 start)
{
  return (double) (g_get_monotonic_time () - start) / 1000;
}

static double
thread_milliseconds (void)
{
  struct timespec now;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);

  return (double) now.tv_sec * 1e3 + (double) now.tv_nsec / 1e6;
}

static void
start_stall (void)
{
  meter.busy_since = g_get_monotonic_time ();
  meter.cpu_since = thread_milliseconds ();
}

static int
timed_poll (GPollFD *descriptors, guint n, int timeout)
{
  int n_ready;

  meter.longest_stall = MAX (meter.longest_stall, milliseconds_since (meter.busy_since));
  meter.longest_work = MAX (meter.longest_work, thread_milliseconds () - meter.cpu_since);
  n_ready = g_poll (descriptors, n, timeout);
  start_stall ();

  return n_ready;
}

static void
before_paint_cb (void)
{
  meter.frame_start = g_get_monotonic_time ();
}

static void
after_paint_cb (void)
{
  const double time = milliseconds_since (meter.frame_start);

  g_array_append_val (meter.frames, time);
}

static void
reset_meter (void)
{
  start_stall ();
  meter.longest_stall = meter.longest_work = 0;
  g_array_set_size (meter.frames, 0);
}

static const char *
judge (gboolean met)
{
  meter.n_missed += !met;

  return met ? "" : "  missed";
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static void
report (const char *what, const char *page, gboolean frames_count)
{
  double median, slow;

  g_array_sort (meter.frames, compare_times);
  median = tailor_quantile ((double *) meter.frames->data, meter.frames->len, 0.5);
  slow = tailor_quantile ((double *) meter.frames->data, meter.frames->len, 0.95);
  g_print (
      "%-22s %-12s %8.1f %7.1f %7u %7.1f %7.1f%s\n", what, page, meter.longest_stall,
      meter.longest_work, meter.frames->len, median, slow,
      judge (meter.longest_stall <= STALL_LIMIT_MS && (!frames_count || slow <= FRAME_LIMIT_MS)));
  reset_meter ();
}

static void
play (TailorWindow *window, const char *page)
{
  tailor_window_show_page (window, page);
  tailor_session_set_round (window->session, 0);
  tailor_test_pause (300);
  report ("show", page, FALSE);

  tailor_player_toggle (window->player);
  tailor_test_pause (2000);
  report ("play", page, TRUE);
  tailor_session_set_round (window->session, 0);
}

/* GTK paints only what has changed, so the whole page is made to change. */
static void
repaint (TailorWindow *window)
{
  for (int frame = 0; frame < N_REPAINTS; frame++)
    {
      gtk_widget_set_margin_start (GTK_WIDGET (window->views), frame % 2 == 0);
      gtk_widget_set_margin_end (GTK_WIDGET (window->views), frame % 2);
      tailor_test_window_wait (window);
    }
}

static void
measure_pages (TailorWindow *window)
{
  for (guint i = 0; i < window->pages->len; i++)
    {
      const char *name = TAILOR_PAGE_GET_CLASS (window->pages->pdata[i])->name;

      tailor_window_show_page (window, name);
      tailor_test_pause (300);
      gtk_widget_activate_action (GTK_WIDGET (window), "win.run", NULL);
      tailor_test_window_wait (window);
      tailor_test_pause (300);
      report ("show and run", name, FALSE);

      repaint (window);
      report ("repaint all", name, TRUE);
    }
}

static void
measure_project (TailorWindow *window, const char *what)
{
  g_autofree char *path = tailor_test_scratch_path ("benchmark.tailor");
  g_autoptr (GFile) file = g_file_new_for_path (path);

  tailor_window_save_project (window, file);
  tailor_test_window_wait (window);
  tailor_test_window_open (window, path);
  report (what, "", FALSE);
}

static void
measure_stop (TailorWindow *window, const char *page, const char *assignments)
{
  double slowest = 0;

  tailor_test_window_set (window, page, assignments);
  for (guint i = 0; i < N_STOPS; i++)
    {
      gint64 start;

      gtk_widget_activate_action (GTK_WIDGET (window), "win.run", NULL);
      tailor_test_pause (20 + 110 * i);
      start = g_get_monotonic_time ();
      gtk_widget_activate_action (GTK_WIDGET (window), "win.stop", NULL);
      while (tailor_window_is_busy (window))
        g_main_context_iteration (NULL, TRUE);
      slowest = MAX (slowest, milliseconds_since (start));
    }

  g_print ("%-8s %-56s %6.1f %8.1f %7.1f%s\n", page, assignments, slowest, meter.longest_stall,
           meter.longest_work,
           judge (slowest <= STOP_LIMIT_MS && meter.longest_stall <= STALL_LIMIT_MS));
  reset_meter ();
}

/* The heap in use after each batch of runs, every other one stopped. */
static void
measure_memory (TailorWindow *window)
{
  tailor_test_window_set (window, "run", "model=2pl persons=2000 items=50 method=tailor");
  g_print ("\nMegabytes in use after each %d runs:", N_RUNS);
  for (int batch = 0; batch < 4; batch++)
    {
      for (int i = 1; i <= N_RUNS; i++)
        {
          gtk_widget_activate_action (GTK_WIDGET (window), "win.run", NULL);
          if (i % 2 == 1)
            gtk_widget_activate_action (GTK_WIDGET (window), "win.stop", NULL);
          tailor_test_window_wait (window);
        }
      tailor_test_pause (500);
      g_print (" %.1f", (double) (mallinfo2 ().uordblks + mallinfo2 ().hblkhd) / 1e6);
    }
  g_print ("\n");
}

static char *
find_responses (void)
{
  g_autofree char *real =
      g_build_filename (g_getenv ("TAILOR_SHARED"), "data/responses/medical100.csv", NULL);

  if (g_file_test (real, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&real);

  return tailor_test_write_responses ("simulated.csv", "persons=2392 items=100 model=3pl");
}

int
main (void)
{
  g_autofree char *path = find_responses ();
  TailorWindow *window;
  GdkFrameClock *clock;

  tailor_test_start_application ();
  window = tailor_test_window_new ();
  clock = gtk_widget_get_frame_clock (GTK_WIDGET (window));
  meter.frames = g_array_new (FALSE, FALSE, sizeof (double));
  g_signal_connect (clock, "before-paint", before_paint_cb, NULL);
  g_signal_connect (clock, "after-paint", after_paint_cb, NULL);
  g_main_context_set_poll_func (NULL, timed_poll);

  g_print ("%s, in milliseconds\n%-35s %8s %7s %7s %7s %7s\n", path, "", "stall", "in CPU",
           "frames", "median", "95%");
  reset_meter ();
  tailor_test_window_open (window, path);
  report ("open", "", FALSE);
  measure_pages (window);
  play (window, "run");
  play (window, "supermatrix");
  measure_project (window, "save and reopen");

  g_print ("\n100,000 × 50, simulated\n");
  tailor_session_set_simulated (window->session, TRUE);
  tailor_test_window_run (window, "run",
                          "model=2pl persons=100000 items=50 method=bayes length=15");
  report ("run", "run", FALSE);
  measure_project (window, "save and reopen");

  g_print ("\n%-65s %6s %8s %7s\n", "Stop", "worst", "stall", "in CPU");
  measure_stop (window, "run", "model=3pl persons=100000 items=100 method=tailor");
  measure_stop (window, "run", "model=3pl persons=300000 items=100 method=bayes");
  measure_stop (window, "compare", "model=3pl persons=50000 items=100");
  measure_stop (window, "study", "replications=1000000");

  measure_memory (window);

  g_print ("\n%u missed the limits: stall %d, frame %d, Stop %d.\n", meter.n_missed, STALL_LIMIT_MS,
           FRAME_LIMIT_MS, STOP_LIMIT_MS);

  return meter.n_missed > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
