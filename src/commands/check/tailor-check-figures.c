#include <glib/gi18n.h>

#include "commands/check/tailor-check.h"
#include "core/tailor-names.h"
#include "core/tailor-statistics.h"

#define MAX_CURVES 6
#define MAX_TITLE 30

/* Points for items or persons, of which each layer draws some. */
typedef struct
{
  gsize n;
  const double *x;
  const double *y;
  const guint8 *layers; /* The layer of each. */
  TailorLabels *labels;
  int tag;
} Points;

/* Adds those of @points that are in @layer, if any, in this @style. The others stay in it as NAN,
 * so that a point's index is its item's or person's. */
static void
add_points (TailorFigure *figure, const Points *points, guint layer, TailorLayer style)
{
  g_autofree double *y = g_new (double, points->n);
  gsize n_drawn = 0;

  for (gsize i = 0; i < points->n; i++)
    {
      y[i] = points->layers[i] == layer ? points->y[i] : NAN;
      n_drawn += !isnan (y[i]);
    }
  style.kind = TAILOR_LAYER_POINTS;
  style.n = points->n;
  style.x = points->x;
  style.y = y;
  style.labels = points->labels;
  style.tag = points->tag;
  if (n_drawn > 0)
    tailor_figure_add_layer (figure, &style);
}

/* Layer 1 of @points holds those that are flagged. */
static void
add_flagged_points (TailorFigure *figure, const Points *points)
{
  add_points (figure, points, 0, (TailorLayer){ 0 });
  add_points (figure, points, 1,
              (TailorLayer){ .label = _ ("Needs a look"),
                             .colour = TAILOR_COLOUR_VERMILION,
                             .marker = TAILOR_MARKER_DIAMOND });
}

/* A value for each item, against its place in the test. It owns every member. */
typedef struct
{
  double *places;
  double *values;
  guint8 *layers;
  Points points;
} ItemSeries;

static ItemSeries
start_series (const TailorCheck *check)
{
  const gsize n = check->answers->n_items;
  ItemSeries self = { g_new (double, n), g_new (double, n), g_new0 (guint8, n) };

  self.points = (Points){
    n, self.places, self.values, self.layers, check->answers->item_labels, TAILOR_CHECK_ITEM_TAG
  };
  for (gsize j = 0; j < n; j++)
    {
      self.places[j] = j + 1.0;
      self.values[j] = NAN;
    }

  return self;
}

static void
clear_series (ItemSeries *self)
{
  g_free (self->places);
  g_free (self->values);
  g_free (self->layers);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ItemSeries, clear_series)

static TailorFigure *
plot_eigenvalues (const TailorStructure *structure)
{
  TailorFigure *figure = tailor_figure_new ("abilities", _ ("Patterns beyond one ability"),
                                            _ ("The eigenvalues of what one ability leaves of the "
                                               "items’ covariances, against the most that "
                                               "chance gives."));
  const gsize n = MIN (TAILOR_MAX_AREAS, structure->n_items / 2);
  double numbers[TAILOR_MAX_AREAS], ratios[TAILOR_MAX_AREAS];

  for (gsize k = 0; k < n; k++)
    {
      numbers[k] = k + 1.0;
      ratios[k] = tailor_ratio (structure->eigenvalues[k], structure->limit);
    }
  tailor_figure_add_panel (figure,
                           &(TailorPanel){ .x = { _ ("Pattern"), TAILOR_AXIS_WHOLE },
                                           .y = { _ ("Strength (eigenvalue over its limit)"),
                                                  TAILOR_AXIS_LINEAR, 0, NAN } });
  tailor_figure_add_layer (
      figure, &(TailorLayer){ TAILOR_LAYER_RULE_Y, _ ("Limit of chance"), .value = 1 });
  tailor_figure_add_layer (figure,
                           &(TailorLayer){ TAILOR_LAYER_LINE, .marker = TAILOR_MARKER_CIRCLE,
                                           .n = n, .x = numbers, .y = ratios });
  if (!(structure->limit > 0))
    tailor_figure_set_empty_reason (figure, _ ("Too few persons answered the same items."));

  return figure;
}

static TailorFigure *
plot_contrast (const TailorCheck *check)
{
  const TailorStructure *structure = check->structure;
  TailorFigure *figure =
      tailor_figure_new ("contrast", _ ("The items of each ability"),
                         _ ("Each item’s weight in the strongest pattern beyond one ability."));
  g_auto (ItemSeries) series = start_series (check);

  for (gsize place = 0; place < structure->n_items; place++)
    {
      series.values[structure->items[place]] = structure->contrast[place];
      series.layers[structure->items[place]] = structure->areas->area_of_item[place];
    }
  tailor_figure_add_panel (figure, &(TailorPanel){ .x = { _ ("Item"), TAILOR_AXIS_WHOLE },
                                                   .y = { _ ("Weight in the first pattern") } });
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_RULE_Y, .value = 0 });
  for (guint a = 0; a < structure->areas->n_areas; a++)
    {
      g_autofree char *label = g_strdup_printf (_ ("Ability %u"), a + 1);

      add_points (figure, &series.points, a,
                  (TailorLayer){ .label = label,
                                 .colour = a % TAILOR_N_SERIES_COLOURS,
                                 .marker = TAILOR_MARKER_CIRCLE + a % (TAILOR_N_MARKERS - 1) });
    }

  return figure;
}

static TailorFigure *
plot_dependence (const TailorCheck *check)
{
  const TailorStructure *structure = check->structure;
  TailorFigure *figure = tailor_figure_new (
      "dependence", _ ("Dependence between items"),
      _ ("Each item’s highest correlation with another, beyond what ability explains."));
  g_auto (ItemSeries) series = start_series (check);

  for (gsize j = 0; j < structure->n_items; j++)
    for (gsize k = 0; k < structure->n_items; k++)
      if (isfinite (structure->residuals->errors[j * structure->n_items + k]))
        series.values[structure->items[j]] =
            fmax (series.values[structure->items[j]],
                  tailor_residuals_get_q3 (structure->residuals, j, k));
  for (guint s = 0; s < structure->sets->len; s++)
    {
      const TailorDependentSet *set = &g_array_index (structure->sets, TailorDependentSet, s);

      for (guint p = 0; p < set->places->len; p++)
        series.layers[structure->items[g_array_index (set->places, guint32, p)]] |= set->matters;
    }

  tailor_figure_add_panel (figure, &(TailorPanel){ .x = { _ ("Item"), TAILOR_AXIS_WHOLE },
                                                   .y = { _ ("Closest tie (adjusted Q3)"),
                                                          TAILOR_AXIS_LINEAR, 0, NAN } });
  add_flagged_points (figure, &series.points);
  if (!(structure->limit > 0))
    tailor_figure_set_empty_reason (figure, _ ("Too few persons answered the same items."));

  return figure;
}

static TailorFigure *
plot_item_fit (const TailorCheck *check)
{
  TailorFigure *figure = tailor_figure_new ("fit", _ ("Item fit"),
                                            _ ("How far each item’s answers lie from its curve."));
  g_auto (ItemSeries) series = start_series (check);
  gboolean has_any = FALSE;

  for (gsize j = 0; j < check->answers->n_items; j++)
    {
      series.values[j] = check->fits[j].distance;
      series.layers[j] = tailor_check_is_flagged (check, j);
      has_any |= !isnan (series.values[j]);
    }
  tailor_figure_add_panel (figure, &(TailorPanel){ .x = { _ ("Item"), TAILOR_AXIS_WHOLE },
                                                   .y = { _ ("Distance from the curve, in points"),
                                                          TAILOR_AXIS_LINEAR, 0, NAN } });
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_RULE_Y, _ ("Matters from here up"),
                                                   .value = TAILOR_MIN_MISFIT });
  add_flagged_points (figure, &series.points);
  if (!has_any)
    tailor_figure_set_empty_reason (figure,
                                    _ ("There are too few answers to compare with a curve."));

  return figure;
}

static void
add_curve (TailorFigure *figure, const TailorCheck *check, gsize item)
{
  const TailorItemFit *fit = &check->fits[item];
  const double full_points = tailor_item_get_n_categories (&check->sample->bank->items[item]) - 1;
  g_autofree char *title =
      tailor_name_abridge (tailor_labels_get (check->answers->item_labels, item), MAX_TITLE);
  double x[TAILOR_MAX_FIT_GROUPS], observed[TAILOR_MAX_FIT_GROUPS], expected[TAILOR_MAX_FIT_GROUPS];
  double lower[TAILOR_MAX_FIT_GROUPS], upper[TAILOR_MAX_FIT_GROUPS];

  for (gsize g = 0; g < fit->n_groups; g++)
    {
      const TailorFitSums *group = &fit->groups[g];
      const double margin = 2 * sqrt (group->variance) / group->n / full_points;

      x[g] = group->ability / group->n;
      observed[g] = group->observed / group->n / full_points;
      expected[g] = group->expected / group->n / full_points;
      lower[g] = MAX (expected[g] - margin, 0);
      upper[g] = MIN (expected[g] + margin, 1);
    }
  tailor_figure_add_panel (
      figure, &(TailorPanel){ title, .x = { _ ("Ability"), .shared = TRUE },
                              .y = { _ ("Points earned"), TAILOR_AXIS_PERCENT, 0, 1 } });
  tailor_figure_add_layer (figure,
                           &(TailorLayer){ TAILOR_LAYER_BAND, _ ("Expected"), .n = fit->n_groups,
                                           .x = x, .lower = lower, .upper = upper });
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_LINE, _ ("Expected"),
                                                   .n = fit->n_groups, .x = x, .y = expected });
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_POINTS, _ ("Observed"),
                                                   TAILOR_COLOUR_VERMILION, .n = fit->n_groups,
                                                   .x = x, .y = observed });
}

/* Returns NULL where no item is flagged. */
static TailorFigure *
plot_curves (const TailorCheck *check)
{
  const gsize n = check->answers->n_items;
  g_autofree double *keys = g_new (double, n);
  g_autofree guint32 *order = g_new (guint32, n);
  TailorFigure *figure;
  gsize n_flagged;

  for (gsize j = 0; j < n; j++)
    keys[j] = tailor_check_is_flagged (check, j)
                  ? -(double) check->concerns[j] - check->fits[j].distance / TAILOR_MAX_CATEGORIES
                  : NAN;
  if ((n_flagged = tailor_order (keys, n, order)) == 0)
    return NULL;

  figure =
      tailor_figure_new ("curves", _ ("The items that most need a look"),
                         _ ("The share of the points that groups of rising ability earned, and "
                            "the range that the model expects."));
  for (gsize place = 0; place < MIN (n_flagged, MAX_CURVES); place++)
    add_curve (figure, check, order[place]);

  return figure;
}

static TailorFigure *
plot_persons (const TailorCheck *check)
{
  const gsize n = check->answers->n_persons;
  TailorFigure *figure =
      tailor_figure_new ("persons", _ ("Person fit"),
                         _ ("How well each person’s answers fit their ability; low is erratic."));
  g_autofree double *fits = g_new (double, n);
  g_autofree guint8 *layers = g_new (guint8, n);
  gboolean has_any = FALSE;

  for (gsize i = 0; i < n; i++)
    {
      fits[i] = check->persons[i].lz;
      layers[i] = check->persons[i].misfits;
      has_any |= !isnan (fits[i]);
    }
  tailor_figure_add_panel (figure,
                           &(TailorPanel){ .x = { _ ("Ability") }, .y = { _ ("Fit (lz*)") } });
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_RULE_Y, .value = 0 });
  add_flagged_points (figure, &(Points){ n, check->sample->abilities, fits, layers,
                                         check->answers->person_labels, TAILOR_CHECK_PERSON_TAG });
  if (!has_any)
    tailor_figure_set_empty_reason (figure,
                                    _ ("Nobody gave enough answers for their fit to be judged."));

  return figure;
}

void
tailor_check_add_figures (TailorResult *result, const TailorCheck *check)
{
  TailorFigure *curves = plot_curves (check);

  tailor_result_add_figure (result, plot_eigenvalues (check->structure));
  if (check->structure->areas->n_areas > 1)
    tailor_result_add_figure (result, plot_contrast (check));
  tailor_result_add_figure (result, plot_dependence (check));
  tailor_result_add_figure (result, plot_item_fit (check));
  if (curves != NULL)
    tailor_result_add_figure (result, curves);
  tailor_result_add_figure (result, plot_persons (check));
}
