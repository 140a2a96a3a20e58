/* How fluid the Supermatrix page is: the time from a change to its cells on screen, and the time of
 * frames while it zooms and pans. On a virtual display the CPU paints every pixel. */

#include "app/supermatrix/tailor-matrix-view-private.h"
#include "app/supermatrix/tailor-supermatrix-page-private.h"
#include "core/tailor-statistics.h"
#include "tailor-app-testing.h"

#define FRAME_LIMIT_MS 16
#define N_FRAMES 120
#define N_ROUNDS 8

typedef struct
{
  gint64 start;
  double times[N_FRAMES];
  gsize n;
} Frames;

static double
get_milliseconds (gint64 since)
{
  return (g_get_monotonic_time () - since) / 1e3;
}

static void
begin_frame_cb (Frames *frames)
{
  frames->start = g_get_monotonic_time ();
}

static void
end_frame_cb (Frames *frames)
{
  if (frames->n < N_FRAMES)
    frames->times[frames->n++] = get_milliseconds (frames->start);
}

static void
wait_for_cells (TailorSupermatrixPage *page)
{
  while (page->matrix == NULL || tailor_refresher_is_busy (page->maker)
         || !tailor_matrix_view_is_current (page->view))
    g_main_context_iteration (NULL, TRUE);
}

/* Zooms in as far as it goes, pans there, and zooms out again. Returns the 95th percentile. */
static double
time_frames (TailorMatrixView *view, double *median)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (GTK_WIDGET (view));
  Frames frames = { 0 };
  guint32 order[N_FRAMES];

  g_signal_connect_swapped (clock, "before-paint", G_CALLBACK (begin_frame_cb), &frames);
  g_signal_connect_swapped (clock, "after-paint", G_CALLBACK (end_frame_cb), &frames);
  for (gsize frame = 0; frame < N_FRAMES; frame++)
    {
      TailorMatrixLayout layout = *tailor_matrix_view_get_layout (view);
      TailorViewport viewport = layout.viewport;

      viewport.scroll[TAILOR_MATRIX_ROWS] += 15;
      tailor_matrix_layout_set_viewport (&layout, &viewport);
      tailor_matrix_view_move (view, &layout);
      if (frame * 3 / N_FRAMES != 1)
        tailor_matrix_view_zoom (view, frame < N_FRAMES / 2 ? 1.25 : 0.8);
      gtk_widget_queue_draw (GTK_WIDGET (view));
      while (frames.n <= frame)
        g_main_context_iteration (NULL, TRUE);
    }
  g_signal_handlers_disconnect_by_data (clock, &frames);

  tailor_order (frames.times, N_FRAMES, order);
  *median = frames.times[order[N_FRAMES / 2]];

  return frames.times[order[N_FRAMES * 95 / 100]];
}

static gboolean
measure (TailorWindow *window, const char *assignments)
{
  TailorSupermatrixPage *page = TAILOR_SUPERMATRIX_PAGE (tailor_test_page (window, "supermatrix"));
  TailorPlayback *playback = tailor_test_playback (window);
  double stepping, refining, median, slow;
  gint64 start;

  tailor_test_window_run (window, "supermatrix", assignments);
  tailor_playback_seek (playback, 2);
  wait_for_cells (page);

  start = g_get_monotonic_time ();
  for (gsize round = 3; round < 3 + N_ROUNDS; round++)
    {
      tailor_playback_seek (playback, round);
      wait_for_cells (page);
    }
  stepping = get_milliseconds (start) / N_ROUNDS;

  start = g_get_monotonic_time ();
  while (page->view->picture->sampled)
    g_main_context_iteration (NULL, TRUE);
  refining = get_milliseconds (start);

  slow = time_frames (page->view, &median);
  g_print ("%-38s %10.0f %10.0f %8.1f %8.1f\n", assignments, stepping, refining, median, slow);

  return slow <= FRAME_LIMIT_MS;
}

int
main (void)
{
  const char *const sizes[] = { "model=2pl persons=40 items=40", "model=2pl persons=2392 items=100",
                                "model=2pl persons=100000 items=100" };
  gboolean met = TRUE;
  TailorWindow *window;

  tailor_test_start_application ();
  window = tailor_test_window_new ();
  g_print ("%-38s %10s %10s %8s %8s\n", "In milliseconds", "next round", "every cell", "frame",
           "95%");
  for (gsize s = 0; s < G_N_ELEMENTS (sizes); s++)
    met &= measure (window, sizes[s]);

  return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
