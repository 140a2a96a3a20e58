#include "window-meter.h"

#include <math.h>

#include "core/tailor-statistics.h"
#include "tailor-app-testing.h"

#define STALL_LIMIT_MS 50
#define FRAME_LIMIT_MS 16
#define STOP_LIMIT_MS 100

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
meter_start (TailorWindow *window)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (GTK_WIDGET (window));

  meter.frames_wall = g_array_new (FALSE, FALSE, sizeof (double));
  meter.frames_cpu = g_array_new (FALSE, FALSE, sizeof (double));
  g_signal_connect (clock, "before-paint", before_paint_cb, NULL);
  g_signal_connect (clock, "after-paint", after_paint_cb, NULL);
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
  g_print ("\n%s\n%-38s %7s %7s %7s %7s %7s %7s %7s\n", title, "milliseconds", "stall", "in CPU",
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

void
meter_report (const char *what, const char *page, gboolean frames_count)
{
  const double frame = find_slow_frame (meter.frames_wall);

  g_print ("%-26s %-11s %7.1f %7.1f %7u %7.1f %7.1f", what, page, meter.longest_stall.wall,
           meter.longest_stall.cpu, meter.frames_wall->len, frame,
           find_slow_frame (meter.frames_cpu));
  if (meter.slowest_stop.wall > 0)
    g_print (" %7.1f %7.1f", meter.slowest_stop.wall, meter.slowest_stop.cpu);
  g_print ("%s\n", meter_judge (meter.longest_stall.wall <= STALL_LIMIT_MS
                                && meter.slowest_stop.wall <= STOP_LIMIT_MS
                                && (!frames_count || frame <= FRAME_LIMIT_MS)));
  meter_reset ();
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
  g_print ("\n%u missed the limits: stall %d, frame %d, Stop %d.\n", meter.n_missed, STALL_LIMIT_MS,
           FRAME_LIMIT_MS, STOP_LIMIT_MS);

  return meter.n_missed == 0;
}
