#include "tailor-sample-figures.h"

#include "core/tailor-random.h"

#include <math.h>

typedef struct
{
  TailorLayer paths;
  TailorLayer points;
} Group;

static Group
make_group (const char *label, const char *prefix, TailorColour colour, gsize n, gsize n_rounds)
{
  float *paths = g_new0 (float, (n_rounds + 1) * n);
  double *truth = g_new (double, n), *found = g_new (double, n);
  TailorLabels *labels = tailor_labels_new_numbered (prefix, n);
  TailorMarker marker = colour == TAILOR_COLOUR_BLUE ? TAILOR_MARKER_CIRCLE : TAILOR_MARKER_DIAMOND;
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ 1 }, TAILOR_PURPOSE_TEST, colour);
  for (gsize p = 0; p < n; p++)
    {
      double sum = 0;

      truth[p] = tailor_random_normal (&random);
      for (gsize r = 1; r <= n_rounds; r++)
        {
          sum += truth[p] + tailor_random_normal (&random);
          paths[r * n + p] = sum / (r + 0.2 * n_rounds);
        }
      found[p] = paths[n_rounds * n + p];
    }

  return (Group){
    { TAILOR_LAYER_PATHS, label, colour, .marker = marker, .n = n_rounds + 1, .labels = labels,
      .n_paths = n, .paths = paths, .tag = 1 + colour },
    { TAILOR_LAYER_POINTS, label, colour, .marker = marker, .n = n, .x = truth, .y = found,
      .labels = labels, .tag = 1 + colour },
  };
}

TailorFigure *
tailor_sample_order (gsize n_persons, gsize n_items, gsize n_rounds)
{
  TailorFigure *figure = tailor_figure_new ("order", "The joint order", "Paths of all.");
  Group groups[] = { make_group ("Persons", "P", TAILOR_COLOUR_BLUE, n_persons, n_rounds),
                     make_group ("Items", "I", TAILOR_COLOUR_VERMILION, n_items, n_rounds) };
  g_autofree float *first = g_new (float, n_rounds + 1);
  TailorLayer selected = groups[0].paths;

  for (gsize r = 0; r <= n_rounds; r++)
    first[r] = selected.paths[r * n_persons];
  selected.label = NULL;
  selected.paths = first;
  selected.n_paths = 1;
  selected.colour = TAILOR_COLOUR_INK;
  selected.emphasis = TAILOR_EMPHASIS_STRONG;

  tailor_figure_add_panel (
      figure,
      &(TailorPanel){ .x = { "Round", TAILOR_AXIS_WHOLE }, .y = { "Score" }, .weight = 1.5 });
  tailor_figure_add_layer (figure, &groups[0].paths);
  tailor_figure_add_layer (figure, &groups[1].paths);
  tailor_figure_add_layer (figure, &selected);
  tailor_figure_add_panel (figure, &(TailorPanel){ .x = { "True value" }, .y = { "Score" } });
  tailor_figure_add_layer (
      figure, &(TailorLayer){ TAILOR_LAYER_DIAGONAL, "Exact", .dash = TAILOR_DASH_DASHED });
  for (gsize g = 0; g < G_N_ELEMENTS (groups); g++)
    {
      tailor_figure_add_layer (figure, &groups[g].points);
      g_free ((gpointer) groups[g].paths.paths);
      g_free ((gpointer) groups[g].points.x);
      g_free ((gpointer) groups[g].points.y);
      tailor_labels_unref (groups[g].paths.labels);
    }
  tailor_figure_set_provenance (figure, "tailor-cli simulate --seed 1");

  return figure;
}

TailorFigure *
tailor_sample_curves (gsize n)
{
  TailorFigure *figure = tailor_figure_new ("curves", "Efficiency of <b>&Y to Übung 試験", NULL);
  g_autofree double *x = g_new (double, 5 * n);
  double *y = x + n, *other = y + n, *lower = other + n, *upper = lower + n;

  for (gsize i = 0; i < n; i++)
    {
      x[i] = 1 + 98.0 * i / (n - 1);
      y[i] = exp (0.8 * cos (x[i] / 22) - 0.1);
      other[i] = y[i] * exp (0.1 * sin (x[i] / 9));
      lower[i] = y[i] / (1.12 + pow (x[i] / 70 - 0.7, 2));
      upper[i] = y[i] * y[i] / lower[i];
    }
  tailor_figure_add_panel (
      figure,
      &(TailorPanel){ .x = { "Percentile" }, .y = { "Relative efficiency", TAILOR_AXIS_RATIO } });
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_BAND, "Scores", .n = n, .x = x,
                                                   .lower = lower, .upper = upper });
  tailor_figure_add_layer (figure,
                           &(TailorLayer){ TAILOR_LAYER_RULE_Y, "Equally good", .value = 1 });
  tailor_figure_add_layer (figure,
                           &(TailorLayer){ TAILOR_LAYER_LINE, "Scores", .n = n, .x = x, .y = y });
  tailor_figure_add_layer (figure,
                           &(TailorLayer){ TAILOR_LAYER_LINE, "Items", TAILOR_COLOUR_VERMILION,
                                           .n = n, .x = x, .y = other });
  tailor_figure_set_provenance (figure, "tailor-cli efficiency 'a&b.csv' x.csv --seed 1");

  return figure;
}

static TailorLabels *
make_labels (const char *list)
{
  g_auto (GStrv) names = g_strsplit (list, ",", -1);
  TailorLabels *labels = tailor_labels_new ();

  for (char **name = names; *name != NULL; name++)
    tailor_labels_append (labels, *name, -1);

  return labels;
}

TailorFigure *
tailor_sample_panels (void)
{
  static const double shares[] = { 0.31, 0.52, 0.44, 0.8, 0.66 },
                      less[] = { 0.25, 0.45, 0.4, 0.7, 0.6 };
  static const double counts[] = { 1, 4, 9, 17, 30, 41, 38, 22, 9, 3, 2, 1 };
  TailorFigure *figure = tailor_figure_new ("panels", "Four panels", "Bars, steps and points.");
  g_autoptr (TailorLabels) names = make_labels ("=1+1,<b>&,Fixed test,試験,Émile");

  tailor_figure_add_panel (figure,
                           &(TailorPanel){ "Bars",
                                           { NULL, TAILOR_AXIS_CATEGORIES, .categories = names },
                                           { "Share asked", TAILOR_AXIS_PERCENT } });
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_BARS, "Before", .n = 4, .y = shares,
                                                   .lower = less,
                                                   .upper = (double[]){ 0.37, 0.59, 0.48, 0.9 } });
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_BARS, "After",
                                                   TAILOR_COLOUR_VERMILION, .n = 5, .y = less });
  tailor_figure_add_panel (
      figure, &(TailorPanel){ "Histogram", { "Score", TAILOR_AXIS_WHOLE }, { "Persons" } });
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_HISTOGRAM, .n = 12, .y = counts });
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_RULE_X, "Mean",
                                                   .dash = TAILOR_DASH_DASHED, .value = 5.2 });
  tailor_figure_add_panel (figure,
                           &(TailorPanel){ "Steps", { "Round" }, { "Seconds", TAILOR_AXIS_LOG } });
  tailor_figure_add_layer (
      figure,
      &(TailorLayer){ TAILOR_LAYER_STEPS, .colour = TAILOR_COLOUR_GREEN, .n = 12, .y = counts });
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_TEXT, .colour = TAILOR_COLOUR_INK,
                                                   .n = 1, .x = &(double){ 5 }, .y = &(double){ 3 },
                                                   .labels = names });
  tailor_figure_add_panel (figure, &(TailorPanel){ "Points", { "Before" }, { "After" } });
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_POINTS, .n = 5, .x = shares,
                                                   .y = less, .labels = names });

  return figure;
}

cairo_surface_t *
tailor_sample_render (const TailorFigure *figure, const TailorSceneOptions *options)
{
  g_autoptr (TailorScene) scene = tailor_scene_new (figure, options);
  cairo_surface_t *image =
      cairo_image_surface_create (CAIRO_FORMAT_ARGB32, options->width, options->height);
  cairo_t *cr = cairo_create (image);

  tailor_scene_draw (scene, cr);
  g_assert_cmpint (cairo_status (cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_destroy (cr);
  cairo_surface_flush (image);

  return image;
}

gboolean
tailor_sample_export (const TailorFigure *figure,
                      GFile *file,
                      const TailorExportOptions *options,
                      GCancellable *cancellable,
                      GError **error)
{
  TailorFormat format;

  return tailor_export_check_file (file, &format, error)
         && tailor_figure_export_as (figure, file, format, options, cancellable, error);
}
