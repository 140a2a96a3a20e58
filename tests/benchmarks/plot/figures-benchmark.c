/* Times a frame on screen, a read-out and each export, from ten points to a million. It fails if a
 * frame of the usual size takes longer than the display allows. */

#include "plot/tailor-export.h"
#include "tailor-sample-figures.h"

#include <glib/gstdio.h>

#define FRAME_BUDGET 16.0
#define N_FRAMES 21

static const TailorSceneOptions screen = { 1200, 520, { .screen = TRUE, .font_size = 13 } };

static double
milliseconds_since (gint64 start)
{
  return (g_get_monotonic_time () - start) / 1e3;
}

static int
compare_times (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

/* The median time to lay the figure out and draw it. */
static double
time_frame (const TailorFigure *figure)
{
  double times[N_FRAMES];

  for (int i = 0; i < N_FRAMES; i++)
    {
      gint64 start = g_get_monotonic_time ();

      cairo_surface_destroy (tailor_sample_render (figure, &screen));
      times[i] = milliseconds_since (start);
    }
  qsort (times, N_FRAMES, sizeof *times, compare_times);

  return times[N_FRAMES / 2];
}

static double
time_read_out (const TailorFigure *figure)
{
  g_autoptr (TailorScene) scene = tailor_scene_new (figure, &screen);
  gint64 start = g_get_monotonic_time ();
  TailorHit hit;

  if (tailor_scene_pick (scene, 0.8 * screen.width, 0.5 * screen.height, &hit))
    g_free (tailor_scene_describe (scene, &hit));

  return milliseconds_since (start);
}

static void
time_export (const TailorFigure *figure, const char *folder, TailorFormat format)
{
  g_autofree char *path =
      g_strdup_printf ("%s/figure.%s", folder, tailor_format_get_suffix (format));
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GError) error = NULL;
  gint64 start = g_get_monotonic_time ();
  GStatBuf status;

  if (!tailor_sample_export (figure, file, NULL, NULL, &error) || g_stat (path, &status) != 0)
    g_error ("Could not export %s", path);
  g_print ("  %5.0f ms %5.0f kB", milliseconds_since (start), status.st_size / 1e3);
  g_remove (path);
}

/* Takes over @figure. Returns whether a frame keeps to the budget. */
static gboolean
time_figure (const char *name, TailorFigure *figure, const char *folder)
{
  double frame = time_frame (figure);

  g_print ("%-24s %6.1f ms %6.1f ms", name, frame, time_read_out (figure));
  for (TailorFormat format = 0; format < TAILOR_N_FORMATS; format++)
    time_export (figure, folder, format);
  g_print ("\n");
  tailor_figure_unref (figure);

  return frame <= FRAME_BUDGET;
}

int
main (void)
{
  g_autofree char *folder = g_dir_make_tmp ("tailor-figures-XXXXXX", NULL);
  gboolean quick = TRUE;

  g_print ("%-24s %9s %9s %18s %18s %18s\n", "figure", "frame", "read-out", "PNG", "SVG", "PDF");
  quick &= time_figure ("curves, 99 points", tailor_sample_curves (99), folder);
  quick &= time_figure ("order, 10 x 10", tailor_sample_order (10, 10, 6), folder);
  quick &= time_figure ("order, 40 x 40", tailor_sample_order (40, 40, 16), folder);
  quick &= time_figure ("order, 2,392 x 100", tailor_sample_order (2392, 100, 100), folder);
  time_figure ("order, 100,000 x 100", tailor_sample_order (100000, 100, 40), folder);
  time_figure ("order, 1,000,000 x 10", tailor_sample_order (1000000, 10, 10), folder);
  time_figure ("curves, 1,000,000 points", tailor_sample_curves (1000000), folder);
  g_rmdir (folder);

  return quick ? EXIT_SUCCESS : EXIT_FAILURE;
}
