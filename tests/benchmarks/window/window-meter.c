#include "window-meter.h"

#include <math.h>

#include "core/tailor-statistics.h"
#include "tailor-app-testing.h"

#define STALL_LIMIT_MS 50
#define FRAME_LIMIT_MS 16
#define STOP_LIMIT_MS 100
#define N_REPAINTS 40
/* Longer work is stopped. */
#define PATIENCE (3 * G_TIME_SPAN_SECOND)

/* In milliseconds. */
typedef struct
{
  double wall;
  double cpu;
} Times;

/* The poll function takes no data of its own. */
static struct
{
  Times busy_since;
  Times longest_stall;
  Times slowest_stop;
  Times frame_start;
  GArray *frames_wall;
  GArray *frames_cpu;
  guint n_missed;
  guint n_missed_in_cpu;
} meter;

static Times
read_times (clockid_t cpu_clock)
{
  struct timespec now;

  clock_gettime (cpu_clock, &now);

  return (Times){ (double) g_get_monotonic_time () / 1e3,
                  (double) now.tv_sec * 1e3 + (double) now.tv_nsec / 1e6 };
}

static void
keep_longest (Times *longest, Times start, clockid_t cpu_clock)
{
  const Times now = read_times (cpu_clock);

  longest->wall = fmax (longest->wall, now.wall - start.wall);
  longest->cpu = fmax (longest->cpu, now.cpu - start.cpu);
}

static int
timed_poll (GPollFD *descriptors, guint n, int timeout)
{
  int n_ready;

  keep_longest (&meter.longest_stall, meter.busy_since, CLOCK_THREAD_CPUTIME_ID);
  n_ready = g_poll (descriptors, n, timeout);
  meter.busy_since = read_times (CLOCK_THREAD_CPUTIME_ID);

  return n_ready;
}

static void
before_paint_cb (void)
{
  meter.frame_start = read_times (CLOCK_THREAD_CPUTIME_ID);
}

static void
after_paint_cb (void)
{
  Times frame = { 0 };

  keep_longest (&frame, meter.frame_start, CLOCK_THREAD_CPUTIME_ID);
  g_array_append_val (meter.frames_wall, frame.wall);
  g_array_append_val (meter.frames_cpu, frame.cpu);
}

void
meter_watch (GtkWindow *dialog)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (GTK_WIDGET (dialog));

  g_signal_connect (clock, "before-paint", before_paint_cb, NULL);
  g_signal_connect (clock, "after-paint", after_paint_cb, NULL);
}

void
meter_start (TailorWindow *window)
{
  meter.frames_wall = g_array_new (FALSE, FALSE, sizeof (double));
  meter.frames_cpu = g_array_new (FALSE, FALSE, sizeof (double));
  meter_watch (GTK_WINDOW (window));
  g_main_context_set_poll_func (NULL, timed_poll);
  meter_reset ();
}

void
meter_reset (void)
{
  meter.busy_since = read_times (CLOCK_THREAD_CPUTIME_ID);
  meter.longest_stall = meter.slowest_stop = (Times){ 0 };
  g_array_set_size (meter.frames_wall, 0);
  g_array_set_size (meter.frames_cpu, 0);
}

void
meter_begin (const char *title)
{
  g_print ("\n%s\n%-40s %7s %7s %7s %7s %7s %7s %7s\n", title, "milliseconds", "stall", "in CPU",
           "frames", "95%", "in CPU", "Stop", "in CPU");
  meter_reset ();
}

const char *
meter_judge (gboolean met)
{
  meter.n_missed += !met;

  return met ? "" : "  missed";
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static double
find_slow_frame (GArray *frames)
{
  g_array_sort (frames, compare_times);

  return frames->len > 0 ? tailor_quantile ((double *) frames->data, frames->len, 0.95) : 0;
}

static gboolean
meets_limits (double stall, double frame, double stop)
{
  return stall <= STALL_LIMIT_MS && frame <= FRAME_LIMIT_MS && stop <= STOP_LIMIT_MS;
}

void
meter_report (const char *what, const char *page, gboolean frames_count)
{
  const Times frame = { find_slow_frame (meter.frames_wall), find_slow_frame (meter.frames_cpu) };
  const gboolean met_in_cpu =
      meets_limits (meter.longest_stall.cpu, frames_count ? frame.cpu : 0, meter.slowest_stop.cpu);

  g_print ("%-26s %-13s %7.1f %7.1f %7u %7.1f %7.1f", what, page, meter.longest_stall.wall,
           meter.longest_stall.cpu, meter.frames_wall->len, frame.wall, frame.cpu);
  if (meter.slowest_stop.wall > 0)
    g_print (" %7.1f %7.1f", meter.slowest_stop.wall, meter.slowest_stop.cpu);
  g_print ("%s%s\n",
           meter_judge (meets_limits (meter.longest_stall.wall, frames_count ? frame.wall : 0,
                                      meter.slowest_stop.wall)),
           met_in_cpu ? "" : "  (over in CPU)");
  meter.n_missed_in_cpu += !met_in_cpu;
  meter_reset ();
}

void
meter_report_when_drawn (TailorWindow *window, const char *what, const char *page)
{
  const gint64 deadline = g_get_monotonic_time () + PATIENCE;

  tailor_test_wait_until (!tailor_test_is_busy (window) || g_get_monotonic_time () > deadline);
  if (tailor_test_is_busy (window) && page[0] != '\0')
    meter_stop (window);
  tailor_test_window_wait (window);
  tailor_test_pause (250);
  meter_report (what, page, FALSE);
}

/* GTK paints only what has changed, so the whole page is made to change. */
void
meter_repaint (TailorWindow *window, const char *page)
{
  GtkWidget *workspace = GTK_WIDGET (tailor_window_get_workspace (window));

  for (int frame = 0; frame < N_REPAINTS; frame++)
    {
      gtk_widget_set_margin_start (workspace, frame % 2 == 0);
      gtk_widget_set_margin_end (workspace, frame % 2);
      tailor_test_window_wait (window);
    }
  meter_report ("repaint all", page, TRUE);
}

/* The CPU time is that of all threads. */
void
meter_stop (TailorWindow *window)
{
  const Times start = read_times (CLOCK_PROCESS_CPUTIME_ID);

  gtk_widget_activate_action (GTK_WIDGET (window), "win.stop", NULL);
  while (tailor_test_is_busy (window))
    g_main_context_iteration (NULL, TRUE);
  keep_longest (&meter.slowest_stop, start, CLOCK_PROCESS_CPUTIME_ID);
}

gboolean
meter_finish (void)
{
  g_print (
      "\n%u missed the limits on the clock, and %u in CPU time: stall %d, frame %d, Stop %d.\n",
      meter.n_missed, meter.n_missed_in_cpu, STALL_LIMIT_MS, FRAME_LIMIT_MS, STOP_LIMIT_MS);

  return meter.n_missed == 0;
}
