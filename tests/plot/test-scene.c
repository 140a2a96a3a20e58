/* What is drawn, judged by its pixels, and what the pointer finds there. */

#include "plot/tailor-text.h"
#include "tailor-sample-figures.h"
#include "tailor-testing.h"

#include <math.h>

static const TailorSceneOptions usual = { 600, 400 };

static TailorFigure *
make_figure (const TailorPanel *panel, const TailorLayer *layer)
{
  TailorFigure *figure = tailor_figure_new ("f", "F", NULL);

  tailor_figure_add_panel (figure, panel);
  tailor_figure_add_layer (figure, layer);

  return figure;
}

/* How many pixels within @reach of a point are tinted blue, as the first series is. */
static guint
count_blue (cairo_surface_t *image, int x, int y, int reach)
{
  guint n = 0;

  for (int row = MAX (y - reach, 0);
       row <= MIN (y + reach, cairo_image_surface_get_height (image) - 1); row++)
    for (int column = MAX (x - reach, 0);
         column <= MIN (x + reach, cairo_image_surface_get_width (image) - 1); column++)
      {
        guint32 pixel = ((const guint32 *) cairo_image_surface_get_data (
            image))[row * cairo_image_surface_get_width (image) + column];

        n += (pixel & 0xff) > (pixel >> 16 & 0xff) + 8 && (pixel >> 16 & 0xff) < 4;
      }

  return n;
}

/* The same about a point of the unit square, which the one panel of @figure shows. */
static guint
count_blue_at (const TailorFigure *figure, double x, double y)
{
  g_autoptr (TailorScene) scene = tailor_scene_new (figure, &usual);
  cairo_rectangle_t area = tailor_scene_get_area (scene, 0);
  cairo_surface_t *image = tailor_sample_render (figure, &usual);
  guint n = count_blue (image, area.x + x * area.width, area.y + (1 - y) * area.height, 3);

  cairo_surface_destroy (image);

  return n;
}

static const TailorPanel unit_square = { .x = { "X", .maximum = 1 }, .y = { "Y", .maximum = 1 } };

static void
test_nan_breaks_line (void)
{
  g_autoptr (TailorFigure) figure =
      make_figure (&unit_square, &(TailorLayer){ TAILOR_LAYER_LINE, .n = 5,
                                                 .x = (double[]){ 0, 0.3, 0.5, 0.7, 1 },
                                                 .y = (double[]){ 0.45, 0.45, NAN, 0.45, 0.45 } });

  g_assert_cmpuint (count_blue_at (figure, 0.15, 0.45), >, 0);
  g_assert_cmpuint (count_blue_at (figure, 0.55, 0.45), ==, 0);
  g_assert_cmpuint (count_blue_at (figure, 0.85, 0.45), >, 0);
}

/* Thinning and density pictures keep the one point that lies apart from 100,000 others. */
static void
test_outlier_survives (void)
{
  static const TailorLayerKind kinds[] = { TAILOR_LAYER_LINE, TAILOR_LAYER_POINTS,
                                           TAILOR_LAYER_HISTOGRAM };
  const gsize n = 100000;
  g_autofree double *x = g_new (double, n), *y = g_new (double, n);

  for (gsize i = 0; i < n; i++)
    {
      x[i] = (double) i / n;
      y[i] = i == 55001 ? 0.95 : 0.1;
    }
  for (gsize k = 0; k < G_N_ELEMENTS (kinds); k++)
    {
      g_autoptr (TailorFigure) figure =
          make_figure (&unit_square, &(TailorLayer){ kinds[k], .n = n, .x = x, .y = y });

      g_assert_cmpuint (count_blue_at (figure, 0.55, 0.95), >, 0);
      g_assert_cmpuint (count_blue_at (figure, 0.35, 0.95), ==, 0);
    }
}

static void
test_path_density (void)
{
  const gsize n = 1000;
  g_autofree float *paths = g_new (float, 2 * n);
  g_autoptr (TailorFigure) figure = NULL;

  for (gsize p = 0; p < n; p++)
    {
      paths[p] = p == 1 ? NAN : 0.1F;
      paths[n + p] = p == 0 ? 0.9F : 0.1F;
    }
  figure = make_figure (&unit_square,
                        &(TailorLayer){ TAILOR_LAYER_PATHS, .n = 2, .n_paths = n, .paths = paths });
  g_assert_cmpuint (count_blue_at (figure, 0.55, 0.1), >, 0);
  g_assert_cmpuint (count_blue_at (figure, 0.55, 0.54), >, 0);
  g_assert_cmpuint (count_blue_at (figure, 0.55, 0.75), ==, 0);
}

static void
test_pick_point (void)
{
  g_autoptr (TailorLabels) labels = tailor_labels_new_numbered ("<b>", 2);
  g_autoptr (TailorFigure) figure = make_figure (
      &unit_square, &(TailorLayer){ TAILOR_LAYER_POINTS, .n = 2, .x = (double[]){ 0.2, 0.75 },
                                    .y = (double[]){ 0.2, 0.75 }, .labels = labels, .tag = 7 });
  TailorSceneOptions zoomed = usual;
  g_autoptr (TailorScene) scene = tailor_scene_new (figure, &usual);
  cairo_rectangle_t area = tailor_scene_get_area (scene, 0);
  g_autofree char *text = NULL;
  TailorHit hit;

  g_assert_false (
      tailor_scene_pick (scene, area.x + area.width / 2, area.y + area.height / 2, &hit));
  g_assert_true (
      tailor_scene_pick (scene, area.x + 0.76 * area.width, area.y + 0.24 * area.height, &hit));
  g_assert_cmpint (hit.layer->tag, ==, 7);
  text = tailor_scene_describe (scene, &hit);
  g_assert_cmpstr (text, ==, "<b>2\nX: 0.750\nY: 0.750");

  tailor_zoom_magnify (&zoomed.zoom, 2, 1, 1);
  tailor_scene_free (scene);
  scene = tailor_scene_new (figure, &zoomed);
  g_assert_true (
      tailor_scene_pick (scene, area.x + area.width / 2, area.y + area.height / 2, &hit));
  g_assert_cmpuint (hit.index, ==, 1);
}

static void
test_read_out_curves (void)
{
  g_autoptr (TailorFigure) figure = tailor_sample_curves (99);
  g_autoptr (TailorScene) scene = tailor_scene_new (figure, &usual);
  cairo_rectangle_t area = tailor_scene_get_area (scene, 0);
  g_autofree char *text = NULL;
  TailorHit hit;

  g_assert_true (tailor_scene_pick (scene, area.x + area.width / 2, area.y, &hit));
  text = tailor_scene_describe (scene, &hit);
  g_assert_cmpstr (text, ==, "Percentile: 50\nScores: 0.540 (0.482 to 0.605)\nItems: 0.505");
}

/* Every kind of layer on every kind of axis, with the values and sizes that trip a renderer. */
static void
test_degenerate (void)
{
  static const double values[][3] = { { 0, 0, 0 },
                                      { NAN, NAN, NAN },
                                      { -1e308, INFINITY, 1e308 },
                                      { 1e-300, 2e-300, -1 },
                                      { 1e15, 1e15 + 1, 1e15 } };
  static const TailorSceneOptions sizes[] = {
    { 1, 1 },
    { 260,
      160,
      { .dark = TRUE, .high_contrast = TRUE, .screen = TRUE },
      TRUE,
      TRUE,
      { 0, 0.5, 0.51, 0.5, 0.51 } }
  };
  g_autoptr (TailorLabels) labels = tailor_labels_new_numbered ("A long name ", 3);
  guint turn = 0;

  for (TailorLayerKind kind = 0; kind < TAILOR_N_LAYER_KINDS; kind++)
    for (TailorAxisScale scale = 0; scale < TAILOR_N_AXIS_SCALES; scale++)
      for (gsize v = 0; v < G_N_ELEMENTS (values); v++, turn++)
        {
          const TailorAxis axis = { "A", scale,
                                    .categories = scale == TAILOR_AXIS_CATEGORIES ? labels : NULL };
          const double *data = values[v];
          g_autoptr (TailorFigure) figure = make_figure (
              &(TailorPanel){ "P", axis, axis },
              &(TailorLayer){ kind, "L", .value = data[0], .n = turn % 7 < 2 ? turn % 7 : 3,
                              .x = data, .y = data, .lower = data, .upper = data, .labels = labels,
                              .n_paths = 1, .paths = (float[]){ 0, NAN, 3e38F } });

          for (gsize s = 0; s < G_N_ELEMENTS (sizes); s++)
            cairo_surface_destroy (tailor_sample_render (figure, &sizes[s]));
        }
}

static void
test_greyscale (void)
{
  g_autoptr (TailorFigure) figure = tailor_sample_curves (99);
  const TailorSceneOptions options = { 600, 400, { .greyscale = TRUE } };
  g_autoptr (TailorScene) scene = tailor_scene_new (figure, &options);
  cairo_surface_t *image = tailor_sample_render (figure, &options);
  cairo_rectangle_t area = tailor_scene_get_area (scene, 0);
  TailorHit upper, lower;

  g_assert_cmpuint (count_blue (image, 0, 0, 600), ==, 0);
  g_assert_true (tailor_scene_pick (scene, area.x + area.width, area.y, &upper));
  g_assert_true (tailor_scene_pick (scene, area.x + area.width, area.y + area.height, &lower));
  g_assert_cmpint (upper.layer->dash, !=, lower.layer->dash);
  cairo_surface_destroy (image);
}

static void
test_empty_reason (void)
{
  g_autoptr (TailorFigure) figure = tailor_sample_curves (9);
  g_autoptr (TailorScene) scene = NULL;
  TailorHit hit;

  tailor_figure_set_empty_reason (figure, "Too few persons.");
  scene = tailor_scene_new (figure, &usual);
  g_assert_false (tailor_scene_pick (scene, 300, 200, &hit));
  g_assert_cmpuint (count_blue_at (figure, 0.5, 0.3), ==, 0);
}

/* Whatever the room, the label has all of its number or none of it. */
static void
test_shortening_keeps_numbers_whole (void)
{
  const char *label = "Persons = 1,000,000";
  g_autoptr (TailorText) text = tailor_text_new (&(TailorTheme){ 0 });
  TailorTextStyle style = { 0 };
  const double whole = tailor_text_measure (text, label, &style, NULL);
  const double bare = tailor_text_measure (text, "Persons = …", &style, NULL);
  const double digit = tailor_text_measure (text, "1", &style, NULL);

  /* With no room for a digit, Pango stretches its own ellipsis to fill what there is. */
  for (int room = (int) (bare + digit) + 2; room < whole - 1; room++)
    {
      style.max_width = room;
      g_assert_cmpfloat_with_epsilon (tailor_text_measure (text, label, &style, NULL), bare, 0.5);
    }
  style.max_width = whole + 1;
  g_assert_cmpfloat (tailor_text_measure (text, label, &style, NULL), ==, whole);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/Tailor/Scene/nan-breaks-line", test_nan_breaks_line);
  g_test_add_func ("/Tailor/Scene/outlier-survives", test_outlier_survives);
  g_test_add_func ("/Tailor/Scene/path-density", test_path_density);
  g_test_add_func ("/Tailor/Scene/pick-point", test_pick_point);
  g_test_add_func ("/Tailor/Scene/read-out-curves", test_read_out_curves);
  g_test_add_func ("/Tailor/Scene/degenerate", test_degenerate);
  g_test_add_func ("/Tailor/Scene/greyscale", test_greyscale);
  g_test_add_func ("/Tailor/Scene/empty-reason", test_empty_reason);
  g_test_add_func ("/Tailor/Scene/shortening-keeps-numbers-whole",
                   test_shortening_keeps_numbers_whole);

  return g_test_run ();
}
