#include <glib/gi18n.h>

#include "commands/calibrate/tailor-calibrate.h"

#define N_POINTS 81
/* Curves reach this many standard deviations to either side, and the map's bars are this wide. */
#define REACH 4.0
#define BAR 0.25
#define N_BARS 33
/* More curves than this would only hide each other. */
#define MOST_DRAWN 2000

typedef struct
{
  const TailorCalibration *calibration;
  const TailorLabels *group_names; /* (nullable) */
  gboolean has_points;
  double origin; /* The middle of the abilities that are shown, and their standard deviation. */
  double unit;
  double thetas[N_POINTS];
  TailorAxis ability;
} Canvas;

static gboolean
is_sound (const TailorCalibration *calibration, gsize item)
{
  return calibration->statuses[item] == TAILOR_ITEM_SOUND;
}

/* Fills @items with those that have parameters and are @sound or not, and returns their number. */
static gsize
gather_items (const TailorCalibration *calibration, gboolean sound, guint32 *items)
{
  gsize n = 0;

  for (gsize j = 0; j < calibration->bank->n_items; j++)
    if (tailor_item_is_usable (&calibration->bank->items[j]) && is_sound (calibration, j) == sound)
      items[n++] = j;

  return n;
}

/* Keeps at most MOST_DRAWN of the @n @items, at even steps. Returns their number. */
static gsize
thin_out (guint32 *items, gsize n)
{
  const gsize n_kept = MIN (n, MOST_DRAWN);

  for (gsize k = 0; k < n_kept; k++)
    items[k] = items[k * n / n_kept];

  return n_kept;
}

static void
add_curves (TailorFigure *figure, const Canvas *canvas, gboolean sound)
{
  const TailorBank *bank = canvas->calibration->bank;
  g_autofree guint32 *items = g_new (guint32, bank->n_items);
  const gsize n = thin_out (items, gather_items (canvas->calibration, sound, items));
  g_autoptr (TailorLabels) labels = tailor_labels_select (bank->labels, items, n);
  g_autofree float *paths = g_new (float, N_POINTS *n);

  if (n == 0)
    return;

  for (gsize q = 0; q < N_POINTS; q++)
    for (gsize k = 0; k < n; k++)
      paths[q * n + k] = tailor_item_expect_share (&bank->items[items[k]], canvas->thetas[q]);
  tailor_figure_add_layer (
      figure,
      &(TailorLayer){ TAILOR_LAYER_PATHS, sound ? _ ("Items") : _ ("Flagged items"),
                      sound ? TAILOR_COLOUR_BLUE : TAILOR_COLOUR_VERMILION, .n = N_POINTS,
                      .x = canvas->thetas, .labels = labels, .n_paths = n, .paths = paths });
}

static TailorFigure *
draw_curves (const Canvas *canvas)
{
  TailorFigure *figure = tailor_figure_new (
      "curves", _ ("Item curves"),
      canvas->has_points ? _ ("The share of each item’s points that persons earn, by ability.")
                         : _ ("Each item’s chance of a right answer, by ability."));

  tailor_figure_add_panel (
      figure, &(TailorPanel){ .x = canvas->ability,
                              .y = { canvas->has_points ? _ ("Share of the points")
                                                        : _ ("Chance of a right answer"),
                                     TAILOR_AXIS_PERCENT, 0, 1 } });
  add_curves (figure, canvas, TRUE);
  add_curves (figure, canvas, FALSE);

  return figure;
}

static TailorFigure *
draw_information (const Canvas *canvas)
{
  TailorFigure *figure = tailor_figure_new (
      "information", _ ("Test information"),
      canvas->has_points
          ? _ ("How much the items that persons answered tell about ability, weighted at their "
               "best and by total score.")
          : _ ("How much the items that persons answered tell about ability, weighted "
               "at their best and by number right."));
  double fisher[N_POINTS], number_right[N_POINTS];

  for (gsize q = 0; q < N_POINTS; q++)
    fisher[q] = tailor_calibration_get_information (canvas->calibration, canvas->thetas[q],
                                                    &number_right[q]);

  tailor_figure_add_panel (
      figure, &(TailorPanel){ .x = canvas->ability,
                              .y = { _ ("Information"), TAILOR_AXIS_LINEAR, 0, NAN } });
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_LINE, _ ("Fisher"), .n = N_POINTS,
                                                   .x = canvas->thetas, .y = fisher });
  tailor_figure_add_layer (
      figure, &(TailorLayer){ TAILOR_LAYER_LINE,
                              canvas->has_points ? _ ("Total score") : _ ("Number right"),
                              TAILOR_COLOUR_VERMILION, TAILOR_DASH_DASHED, .n = N_POINTS,
                              .x = canvas->thetas, .y = number_right });

  return figure;
}

/* Items off the map, whose difficulties mean little, are left out. */
static void
add_item_points (TailorFigure *figure, const Canvas *canvas, gboolean sound)
{
  const TailorBank *bank = canvas->calibration->bank;
  g_autofree guint32 *items = g_new (guint32, bank->n_items);
  const gsize n_gathered = gather_items (canvas->calibration, sound, items);
  g_autofree double *difficulties = g_new (double, n_gathered);
  g_autofree double *heights = g_new (double, n_gathered);
  g_autoptr (TailorLabels) labels = NULL;
  gsize n = 0;

  for (gsize k = 0; k < n_gathered; k++)
    {
      const TailorItem *item = &bank->items[items[k]];

      difficulties[n] = item->b;
      heights[n] = canvas->calibration->model == TAILOR_FIT_RASCH
                       ? canvas->calibration->misfits[items[k]]
                       : item->a;
      items[n] = items[k];
      n += fabs (item->b - canvas->origin) <= 3 * REACH * fmax (canvas->unit, 1);
    }
  if (n == 0)
    return;

  labels = tailor_labels_select (bank->labels, items, n);
  tailor_figure_add_layer (
      figure, &(TailorLayer){ TAILOR_LAYER_POINTS, sound ? _ ("Items") : _ ("Flagged items"),
                              sound ? TAILOR_COLOUR_GREEN : TAILOR_COLOUR_VERMILION,
                              .marker = sound ? TAILOR_MARKER_CIRCLE : TAILOR_MARKER_CROSS, .n = n,
                              .x = difficulties, .y = heights, .labels = labels });
}

static TailorFigure *
draw_map (const Canvas *canvas, gsize n_persons)
{
  TailorFigure *figure =
      tailor_figure_new ("map", _ ("Item map"),
                         _ ("The persons’ scores above the items’ difficulties, on one scale."));
  const gboolean rasch = canvas->calibration->model == TAILOR_FIT_RASCH;
  double centres[N_BARS], counts[N_BARS] = { 0 };

  for (int k = 0; k < N_BARS; k++)
    centres[k] = canvas->origin + canvas->unit * (k * BAR - REACH);
  for (gsize i = 0; i < n_persons; i++)
    {
      const double place =
          ((canvas->calibration->abilities[i] - canvas->origin) / canvas->unit + REACH) / BAR + 0.5;

      if (!isnan (place))
        counts[(int) CLAMP (place, 0, N_BARS - 1)]++;
    }

  tailor_figure_set_arrangement (figure, TAILOR_ARRANGE_STACK);
  tailor_figure_add_panel (
      figure, &(TailorPanel){ .x = { .shared = TRUE }, .y = { _ ("Persons"), TAILOR_AXIS_WHOLE } });
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_HISTOGRAM, _ ("Persons"),
                                                   .n = N_BARS, .x = centres, .y = counts });
  tailor_figure_add_panel (figure,
                           &(TailorPanel){ .x = { _ ("Ability and difficulty"), .shared = TRUE },
                                           .y = { rasch ? _ ("Misfit") : _ ("Slope a (D = 1)") },
                                           .weight = 2 });
  add_item_points (figure, canvas, TRUE);
  add_item_points (figure, canvas, FALSE);

  return figure;
}

/* A row for each item, and in it a mark for each threshold. Those that lie off the abilities shown,
 * as the ones beside an empty category do, are left out. */
static TailorFigure *
draw_thresholds (const Canvas *canvas)
{
  const TailorBank *bank = canvas->calibration->bank;
  TailorFigure *figure =
      tailor_figure_new ("thresholds", _ ("Thresholds"),
                         _ ("The ability at which each of an item’s points comes within reach."));
  g_autofree double *thresholds = g_new (double, bank->n_items);
  g_autofree double *rows = g_new (double, bank->n_items);
  guint most = 1;

  for (gsize j = 0; j < bank->n_items; j++)
    most = MAX (most, bank->items[j].n_thresholds);
  tailor_figure_add_panel (figure, &(TailorPanel){ .x = { _ ("Ability") },
                                                   .y = { .scale = TAILOR_AXIS_CATEGORIES,
                                                          .categories = bank->labels } });
  for (guint k = 0; k < most; k++)
    {
      const gboolean is_named = most < TAILOR_COLOUR_INK;
      g_autofree char *name = g_strdup_printf (_ ("Threshold %u"), k + 1);
      gsize n = 0;

      for (gsize j = 0; j < bank->n_items; j++)
        {
          const TailorItem *item = &bank->items[j];

          thresholds[n] = k < item->n_thresholds ? item->thresholds[k] : k == 0 ? item->b : NAN;
          rows[n] = j;
          n += fabs (thresholds[n] - canvas->origin) <= 1.5 * REACH * fmax (canvas->unit, 1);
        }
      tailor_figure_add_layer (figure,
                               &(TailorLayer){ TAILOR_LAYER_POINTS, is_named ? name : NULL,
                                               is_named ? (TailorColour) k : TAILOR_COLOUR_BLUE,
                                               .marker = is_named ? 1 + k % (TAILOR_N_MARKERS - 1)
                                                                  : TAILOR_MARKER_CIRCLE,
                                               .n = n, .x = thresholds, .y = rows });
    }

  return figure;
}

/* Each group's population, or else each booklet's, is drawn in proportion to its persons, so that
 * they add up to all. */
static void
add_populations (TailorFigure *figure, const Canvas *canvas)
{
  const TailorCalibration *calibration = canvas->calibration;
  const TailorLabels *names = canvas->group_names;
  const gsize n = names != NULL ? calibration->n_groups : calibration->n_booklet_populations;
  const TailorPopulation *all = &calibration->populations[TAILOR_ALL_GROUPS];
  double total[N_POINTS] = { 0 };

  for (gsize p = 0; p < n; p++)
    {
      const TailorPopulation *population =
          names != NULL ? &calibration->populations[p] : &calibration->booklet_populations[p];
      const gboolean is_named = n < TAILOR_COLOUR_INK;
      g_autofree char *name = names != NULL ? g_strdup (tailor_labels_get (names, p))
                                            : g_strdup_printf (_ ("Population %zu"), p + 1);
      double densities[N_POINTS];

      for (gsize q = 0; q < N_POINTS; q++)
        {
          densities[q] = tailor_calibration_get_density (calibration, population, canvas->thetas[q])
                         * population->n_persons / all->n_persons;
          total[q] += densities[q];
        }
      tailor_figure_add_layer (
          figure, &(TailorLayer){ TAILOR_LAYER_LINE, is_named ? name : NULL,
                                  is_named ? (TailorColour) p : TAILOR_COLOUR_SKY, .n = N_POINTS,
                                  .x = canvas->thetas, .y = densities });
    }
  tailor_figure_add_layer (
      figure, &(TailorLayer){ TAILOR_LAYER_LINE, _ ("All persons"), TAILOR_COLOUR_MUTED,
                              TAILOR_DASH_DASHED, .n = N_POINTS, .x = canvas->thetas, .y = total });
}

static TailorFigure *
draw_population (const Canvas *canvas)
{
  const TailorCalibration *calibration = canvas->calibration;
  const gboolean smooth = calibration->form == TAILOR_POPULATION_SMOOTH;
  TailorFigure *figure =
      tailor_figure_new ("population", _ ("Population"),
                         _ ("The distribution of ability on which the calibration rests."));
  double estimated[N_POINTS], normal[N_POINTS];

  for (int q = 0; q < N_POINTS; q++)
    estimated[q] = tailor_calibration_get_density (calibration, &calibration->populations[0],
                                                   canvas->thetas[q]);
  for (int q = 0; q < N_POINTS; q++)
    normal[q] = exp (-pow ((canvas->thetas[q] - canvas->origin) / canvas->unit, 2) / 2)
                / (canvas->unit * sqrt (2 * G_PI));

  tailor_figure_add_panel (
      figure,
      &(TailorPanel){ .x = canvas->ability, .y = { _ ("Density"), TAILOR_AXIS_LINEAR, 0, NAN } });
  if (calibration->n_booklet_populations > 0 || canvas->group_names != NULL)
    {
      add_populations (figure, canvas);
      return figure;
    }

  if (smooth)
    tailor_figure_add_layer (figure,
                             &(TailorLayer){ TAILOR_LAYER_LINE, _ ("Estimated"), .n = N_POINTS,
                                             .x = canvas->thetas, .y = estimated });
  tailor_figure_add_layer (
      figure, &(TailorLayer){ TAILOR_LAYER_LINE,
                              smooth ? _ ("Normal, for comparison") : _ ("Normal, as assumed"),
                              smooth ? TAILOR_COLOUR_MUTED : TAILOR_COLOUR_BLUE,
                              smooth ? TAILOR_DASH_DASHED : TAILOR_DASH_SOLID, .n = N_POINTS,
                              .x = canvas->thetas, .y = normal });

  return figure;
}

void
tailor_calibrate_add_figures (TailorResult *result, const TailorCalibrateFindings *findings)
{
  const TailorCalibration *calibration = findings->calibration;
  const double unit = (calibration->grid[1] - calibration->grid[0]) / TAILOR_QUADRATURE_STEP;
  const double origin = calibration->grid[TAILOR_QUADRATURE_POINTS / 2];
  Canvas canvas = {
    .calibration = calibration,
    .group_names = findings->group_names,
    .has_points = calibration->points_model != TAILOR_ITEM_LOGISTIC,
    .origin = origin,
    .unit = unit,
    .ability = { _ ("Ability"), TAILOR_AXIS_LINEAR, origin - REACH * unit, origin + REACH * unit },
  };

  for (int q = 0; q < N_POINTS; q++)
    canvas.thetas[q] = origin + unit * REACH * (2.0 * q / (N_POINTS - 1) - 1);

  tailor_result_add_figure (result, draw_curves (&canvas));
  tailor_result_add_figure (result, draw_information (&canvas));
  tailor_result_add_figure (result, draw_map (&canvas, findings->answers->n_persons));
  if (canvas.has_points)
    tailor_result_add_figure (result, draw_thresholds (&canvas));
  tailor_result_add_figure (result, draw_population (&canvas));
}
