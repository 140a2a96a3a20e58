/* The figure's model: what it keeps, stores and tabulates, and the ticks of its axes. */

#include "plot/tailor-distribution.h"
#include "plot/tailor-scale.h"
#include "plot/tailor-scene.h"
#include "tailor-sample-figures.h"
#include "tailor-testing.h"

static GVariant *
store (const TailorFigure *figure)
{
  return g_variant_ref_sink (tailor_figure_to_variant (figure));
}

static void
test_copies_data (void)
{
  g_autoptr (TailorFigure) figure = tailor_figure_new ("f", "F", NULL);
  double y[] = { 3, NAN, 5 };
  char label[] = "Bad \xff";
  const TailorLayer *layer;
  gsize n;

  tailor_figure_add_panel (figure, &(TailorPanel){ 0 });
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_LINE, label, .n = 3, .y = y });
  y[0] = 0;
  label[0] = 'X';
  layer = tailor_figure_get_layers (figure, 0, &n);
  g_assert_cmpuint (n, ==, 1);
  g_assert_cmpfloat (layer->y[0], ==, 3);
  g_assert_cmpfloat (layer->x[2], ==, 2);
  g_assert_cmpstr (layer->label, ==, "Bad \xef\xbf\xbd");
}

/* A usual test has a bar for each score. A very long one has few bars, and loses nobody. */
static void
test_distribution (void)
{
  static const struct
  {
    gsize n_scores;
    gsize n_bars;
    double first_middle;
  } cases[] = { { 101, 101, 0 }, { 300, 60, 2 }, { 41872, 60, 348.5 } };

  for (gsize c = 0; c < G_N_ELEMENTS (cases); c++)
    {
      g_autoptr (TailorFigure) figure = tailor_figure_new ("f", "F", NULL);
      g_autofree double *counts = g_new0 (double, cases[c].n_scores);
      const TailorLayer *bars;
      gsize n_layers;

      counts[0] = 2;
      counts[cases[c].n_scores - 1] = 5;
      tailor_figure_add_panel (figure, &(TailorPanel){ 0 });
      tailor_figure_add_distribution (
          figure, &(TailorLayer){ TAILOR_LAYER_HISTOGRAM, .n = cases[c].n_scores, .y = counts });
      bars = tailor_figure_get_layers (figure, 0, &n_layers);
      g_assert_cmpuint (bars->n, ==, cases[c].n_bars);
      g_assert_cmpfloat (bars->x[0], ==, cases[c].first_middle);
      g_assert_cmpfloat (bars->y[0], ==, 2);
      g_assert_cmpfloat (bars->y[bars->n - 1], ==, 5);
    }
}

static void
test_round_trip (void)
{
  TailorFigure *figures[] = { tailor_sample_order (12, 7, 5), tailor_sample_curves (20),
                              tailor_sample_panels () };

  for (gsize i = 0; i < G_N_ELEMENTS (figures); i++)
    {
      g_autoptr (TailorFigure) figure = figures[i];
      g_autoptr (GVariant) stored = store (figure);
      g_autoptr (TailorFigure) loaded = tailor_figure_new_from_variant (stored, NULL);
      g_autoptr (GVariant) again = store (loaded);
      g_autoptr (GBytes) before = g_variant_get_data_as_bytes (stored);
      g_autoptr (GBytes) after = g_variant_get_data_as_bytes (again);

      g_assert_true (g_bytes_equal (before, after));
      g_assert_cmpuint (tailor_figure_get_n_panels (loaded), ==,
                        tailor_figure_get_n_panels (figure));
    }
}

/* Whatever a damaged project holds is either refused or safe to draw. */
static void
test_damaged (void)
{
  TailorFigure *figures[] = { tailor_sample_order (3, 2, 2), tailor_sample_panels () };
  guint n_refused = 0, n_drawn = 0;

  for (gsize f = 0; f < G_N_ELEMENTS (figures); f++)
    {
      g_autoptr (TailorFigure) figure = figures[f];
      g_autoptr (GVariant) stored = store (figure);
      gsize size = g_variant_get_size (stored);
      TailorRandom random;

      tailor_random_init (&random, &(TailorSeed){ 2 }, TAILOR_PURPOSE_TEST, f);
      for (int attempt = 0; attempt < 150; attempt++)
        {
          guint8 *data = g_memdup2 (g_variant_get_data (stored), size);
          g_autoptr (GVariant) damaged = NULL;
          g_autoptr (TailorFigure) loaded = NULL;
          g_autoptr (GError) error = NULL;

          for (int i = 0; i < 4; i++)
            data[tailor_random_below (&random, size)] = tailor_random_bits (&random);
          damaged = g_variant_ref_sink (g_variant_new_from_data (g_variant_get_type (stored), data,
                                                                 size, FALSE, g_free, data));
          loaded = tailor_figure_new_from_variant (damaged, &error);
          if (loaded != NULL)
            cairo_surface_destroy (
                tailor_sample_render (loaded, &(TailorSceneOptions){ 400, 300 }));
          else
            g_assert_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT);
          n_drawn += loaded != NULL;
          n_refused += loaded == NULL;
        }
    }
  g_assert_cmpuint (n_refused, >, 20);
  g_assert_cmpuint (n_drawn, >, 20);
}

static void
test_table (void)
{
  g_autoptr (TailorFigure) panels = tailor_sample_panels ();
  g_autoptr (TailorFigure) order = tailor_sample_order (3, 2, 4);
  g_autoptr (TailorTable) bars = tailor_figure_to_table (panels);
  g_autoptr (TailorTable) paths = tailor_figure_to_table (order);
  gsize label = tailor_table_find_column (bars, "label");

  g_assert_cmpstr (tailor_table_get_text (bars, 1, label), ==, "<b>&");
  g_assert_cmpfloat (tailor_table_get_number (bars, 1, tailor_table_find_column (bars, "y")), ==,
                     0.52);
  g_assert_cmpfloat (tailor_table_get_number (bars, 1, tailor_table_find_column (bars, "upper")),
                     ==, 0.59);
  g_assert_cmpuint (tailor_table_get_n_rows (paths), ==, (3 + 2 + 1) * 5 + 3 + 2);
  g_assert_cmpstr (tailor_table_get_text (paths, 5, label), ==, "P2");
}

static void
choose_ticks (TailorScale *scale,
              const TailorAxis *axis,
              TailorDataRange extent,
              double length,
              TailorText *text)
{
  tailor_scale_init (scale, axis, extent);
  scale->end = length;
  tailor_scale_choose_ticks (scale, text, 12, FALSE, 80);
}

static void
test_tick_examples (void)
{
  static const struct
  {
    TailorAxisScale scale;
    TailorDataRange extent;
    const char *labels;
  } cases[] = {
    { TAILOR_AXIS_LINEAR, { -0.3, 0.3 }, "−0.2 0.0 0.2 " },
    { TAILOR_AXIS_PERCENT, { 0, 1 }, "0% 20% 40% 60% 80% 100% " },
    { TAILOR_AXIS_WHOLE, { 0, 2 }, "0 1 2 " },
    { TAILOR_AXIS_LOG, { 0.01, 1000 }, "0.01 0.1 1 10 100 1000 " },
    { TAILOR_AXIS_RATIO, { 0.9, 7.5 }, "0.125 0.25 0.5 1 2 4 8 " },
  };
  g_autoptr (TailorText) text = tailor_text_new (&(TailorTheme){ 0 });

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      const TailorAxis axis = { NULL, cases[i].scale, NAN, NAN };
      g_autoptr (GString) labels = g_string_new (NULL);
      TailorScale scale;

      choose_ticks (&scale, &axis, cases[i].extent, 280, text);
      for (gsize t = 0; t < scale.n_ticks; t++)
        g_string_append_printf (labels, "%s ", tailor_tick_get_label (&scale.ticks[t]));
      g_assert_cmpstr (labels->str, ==, cases[i].labels);
    }
}

static void
assert_labels_apart (const TailorScale *scale, TailorText *text)
{
  double right = -INFINITY;

  for (gsize t = 0; t < scale->n_ticks; t++)
    {
      const char *label = tailor_tick_get_label (&scale->ticks[t]);
      double place = tailor_scale_place (scale, scale->ticks[t].value);
      double width = tailor_text_measure (text, label, &scale->label_style, NULL);

      g_assert_cmpfloat (place - width / 2, >, right);
      g_assert_cmpfloat (fabs (place - scale->end / 2), <, scale->end / 2 + 0.01);
      if (t > 0)
        g_assert_cmpstr (label, !=, tailor_tick_get_label (&scale->ticks[t - 1]));
      right = place + width / 2;
    }
}

static void
test_ticks_never_collide (void)
{
  g_autoptr (TailorText) text = tailor_text_new (&(TailorTheme){ 0 });
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ 3 }, TAILOR_PURPOSE_TEST, 0);
  for (int i = 0; i < 1000; i++)
    {
      const TailorAxis axis = { NULL, i % TAILOR_AXIS_CATEGORIES, NAN, NAN };
      double low = exp (5 * tailor_random_normal (&random));
      double high = low * (1 + exp (3 * tailor_random_normal (&random)));
      double length = 120 + tailor_random_below (&random, 900);
      TailorScale scale;

      choose_ticks (&scale, &axis, (TailorDataRange){ low, high, TRUE }, length, text);
      g_assert_cmpfloat (tailor_scale_place (&scale, low), >=, -1e-6);
      g_assert_cmpfloat (tailor_scale_place (&scale, high), <=, length + 1e-6);
      if (length > 300)
        g_assert_cmpuint (scale.n_ticks, >=, axis.scale == TAILOR_AXIS_WHOLE ? 1 : 2);
      assert_labels_apart (&scale, text);
    }
}

/* As in a grid of panels in a journal's column. */
static void
test_short_axis_has_two_ticks (void)
{
  g_autoptr (TailorText) text = tailor_text_new (&(TailorTheme){ 0 });
  const TailorAxis axis = { NULL, TAILOR_AXIS_LINEAR, NAN, NAN };
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ 4 }, TAILOR_PURPOSE_TEST, 0);
  for (int i = 0; i < 300; i++)
    {
      const double low = tailor_random_normal (&random);
      TailorScale scale;

      tailor_scale_init (&scale, &axis,
                         (TailorDataRange){ low, low + exp (tailor_random_normal (&random)) });
      scale.start = 25 + tailor_random_below (&random, 50);
      tailor_scale_choose_ticks (&scale, text, 9.5, TRUE, 80);
      g_assert_cmpuint (scale.n_ticks, >=, 2);
      g_assert_cmpfloat (tailor_scale_place (&scale, scale.ticks[0].value)
                             - tailor_scale_place (&scale, scale.ticks[1].value),
                         >, 1.5 * 9.5);
    }
}

static void
test_zoom (void)
{
  TailorZoom zoom = { 0 };

  tailor_zoom_magnify (&zoom, 4, 1, 0.5);
  g_assert_cmpfloat (zoom.x_from, ==, 0.75);
  g_assert_cmpfloat (zoom.y_to, ==, 0.625);
  tailor_zoom_pan (&zoom, 1, -10);
  g_assert_cmpfloat (zoom.x_to, ==, 1);
  g_assert_cmpfloat (zoom.y_from, ==, 0);
  tailor_zoom_magnify (&zoom, 0.25, 0.5, 0.5);
  g_assert_false (tailor_zoom_is_active (&zoom));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/Tailor/Figure/copies-data", test_copies_data);
  g_test_add_func ("/Tailor/Figure/distribution", test_distribution);
  g_test_add_func ("/Tailor/Figure/round-trip", test_round_trip);
  g_test_add_func ("/Tailor/Figure/damaged", test_damaged);
  g_test_add_func ("/Tailor/Figure/table", test_table);
  g_test_add_func ("/Tailor/Figure/ticks/short-axis", test_short_axis_has_two_ticks);
  g_test_add_func ("/Tailor/Figure/ticks/examples", test_tick_examples);
  g_test_add_func ("/Tailor/Figure/ticks/never-collide", test_ticks_never_collide);
  g_test_add_func ("/Tailor/Figure/zoom", test_zoom);

  return g_test_run ();
}
