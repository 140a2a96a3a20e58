#include <glib/gi18n.h>

#include "commands/run/tailor-method-style.h"
#include "commands/study/tailor-study-layout.h"
#include "commands/study/tailor-study-report.h"
#include "core/tailor-statistics.h"

#define MAX_PANELS 16
#define MAX_SERIES 12
#define N_BINS 20
/* The replications that a histogram looks at, which keeps live figures cheap. */
#define HISTOGRAM_RUNS 20000

static const struct
{
  const char *name;
  TailorMeasure measure;
} figures[] = {
  { "decision-agreement", TAILOR_MEASURE_DECISION_AGREEMENT },
  { "held-out-validity", TAILOR_MEASURE_HELD_OUT_VALIDITY },
  { "person-validity", TAILOR_MEASURE_PERSON_VALIDITY },
  { "share-asked", TAILOR_MEASURE_SHARE_ASKED },
  { "tau-b", TAILOR_MEASURE_TAU_B },
  { "item-validity", TAILOR_MEASURE_ITEM_VALIDITY },
  { "rmse", TAILOR_MEASURE_RMSE },
  { "bias", TAILOR_MEASURE_BIAS },
  { "false-passes", TAILOR_MEASURE_FALSE_PASSES },
  { "false-fails", TAILOR_MEASURE_FALSE_FAILS },
  { "decision-accuracy", TAILOR_MEASURE_DECISION_ACCURACY },
  { "decision-consistency", TAILOR_MEASURE_DECISION_CONSISTENCY },
  { "overlap", TAILOR_MEASURE_OVERLAP },
};

/* A figure of means that is being drawn. */
typedef struct
{
  TailorFigure *figure;
  const TailorStudyLayout *layout;
  const TailorStudyMeans *means;
  TailorMeasure measure;
  gboolean by_ability; /* The axis has the bands of ability, and no factor. */
} Drawing;

/* Returns: (transfer none) (nullable): the factor along the axis. */
static const TailorFactor *
get_axis_factor (const TailorStudyLayout *layout)
{
  guint64 factors = layout->roles[TAILOR_ROLE_AXIS].factors;

  return factors != 0 ? &layout->design->factors[tailor_bits_pop (&factors)] : NULL;
}

static gboolean
has_number_axis (const Drawing *self)
{
  const TailorFactor *factor = get_axis_factor (self->layout);

  return self->by_ability || (factor != NULL && factor->is_number);
}

/* Where on the axis a @series has its point for one @place, which is a band or a group of cells. */
static double
get_x (const Drawing *self, guint place, guint series)
{
  const TailorStudyLayout *layout = self->layout;
  const double n_series = layout->roles[TAILOR_ROLE_SERIES].labels->len;
  gsize cell;

  if (self->by_ability)
    return tailor_ability_band_get_centre (place);
  /* Side by side within their category. */
  if (!has_number_axis (self))
    return place + 0.5 * (series - (n_series - 1) / 2) / n_series;

  cell = g_array_index (layout->roles[TAILOR_ROLE_AXIS].examples, gsize, place);

  return tailor_settings_get_real (layout->design->cells[cell].settings,
                                   get_axis_factor (layout)->spec->name);
}

/* A method looks as it does everywhere, and its further series get other dashes and markers. */
static TailorLayer
style_series (const Drawing *self, guint series)
{
  const TailorStudyDesign *design = self->layout->design;
  const TailorCellGroups *all = &self->layout->roles[TAILOR_ROLE_SERIES];
  const gsize *examples = (const gsize *) all->examples->data;
  const TailorLayerKind kind = has_number_axis (self) ? TAILOR_LAYER_LINE : TAILOR_LAYER_POINTS;
  const char *label = all->labels->pdata[series];
  TailorLayer layer = { kind, NULL, series % TAILOR_N_SERIES_COLOURS,
                        series / TAILOR_N_SERIES_COLOURS, series + 1 };
  guint n_before = 0;

  if (all->factors & TAILOR_FACTOR_BIT (tailor_study_design_find_factor (design, "method")))
    {
      const char *method = tailor_study_design_get_method (design, examples[series]);

      layer = tailor_method_style (method, kind);
      for (guint earlier = 0; earlier < series; earlier++)
        n_before +=
            g_str_equal (method, tailor_study_design_get_method (design, examples[earlier]));
    }

  layer.label = *label != '\0' ? label : NULL;
  if (layer.label == NULL && all->factors != 0)
    layer.label = _ ("Does not apply");
  layer.dash = (layer.dash + n_before) % TAILOR_N_DASHES;
  /* The markers are counted round, leaving out TAILOR_MARKER_NONE. */
  layer.marker = 1 + (layer.marker + n_before + TAILOR_N_MARKERS - 2) % (TAILOR_N_MARKERS - 1);

  return layer;
}

/* Fills in the @values of one line at each of its @n places, and leaves NAN where it has none.
 * @groups says which line: it has a group for each role but the axis. */
static void
gather_line (const Drawing *self, const guint *groups, gsize n, TailorStudyMean *values)
{
  const TailorCellGroups *roles = self->layout->roles;

  for (gsize place = 0; place < n; place++)
    values[place] = (TailorStudyMean){ NAN, NAN };

  for (gsize cell = 0; cell < self->means->n_cells; cell++)
    {
      gboolean belongs = TRUE;

      for (TailorRole role = TAILOR_ROLE_SERIES; role < TAILOR_N_ROLES && belongs; role++)
        belongs = tailor_cell_groups_has (&roles[role], groups[role], cell);
      for (gsize place = 0; place < n && belongs; place++)
        if (self->by_ability)
          values[place] = tailor_study_means_get_in_band (self->means, cell, self->measure, place);
        else if (tailor_cell_groups_has (&roles[TAILOR_ROLE_AXIS], place, cell))
          values[place] =
              (TailorStudyMean){ tailor_study_means_get (self->means, cell, self->measure),
                                 tailor_study_means_get_se (self->means, cell, self->measure) };
    }
}

static void
add_line (const Drawing *self, const guint *groups)
{
  const gsize n =
      self->by_ability ? TAILOR_N_ABILITY_BANDS : self->layout->roles[TAILOR_ROLE_AXIS].labels->len;
  g_autofree TailorStudyMean *values = g_new (TailorStudyMean, n);
  g_autofree double *places = g_new (double, 5 * n);
  double *x = places + n, *y = x + n, *lower = y + n, *upper = lower + n;
  g_autofree guint32 *order = g_new (guint32, n);
  TailorLayer layer = style_series (self, groups[TAILOR_ROLE_SERIES]);

  gather_line (self, groups, n, values);
  for (gsize place = 0; place < n; place++)
    places[place] =
        isnan (values[place].mean) ? NAN : get_x (self, place, groups[TAILOR_ROLE_SERIES]);
  layer.n = tailor_order (places, n, order);
  for (gsize i = 0; i < layer.n; i++)
    {
      x[i] = places[order[i]];
      y[i] = values[order[i]].mean;
      lower[i] = y[i] - TAILOR_Z_95 * values[order[i]].se;
      upper[i] = y[i] + TAILOR_Z_95 * values[order[i]].se;
    }

  layer.x = x;
  layer.y = y;
  layer.lower = lower;
  layer.upper = upper;
  if (layer.n > 0)
    tailor_figure_add_layer (self->figure, &layer);
}

static TailorAxis
get_axis (const TailorStudyDesign *design, TailorMeasure measure)
{
  const TailorColumn *column = tailor_study_design_get_column (design, measure);

  return (TailorAxis){ _ (column->title),
                       column->kind == TAILOR_COLUMN_PERCENT ? TAILOR_AXIS_PERCENT
                                                             : TAILOR_AXIS_LINEAR,
                       .shared = TRUE };
}

/* @categories is empty, and is filled if the axis needs it. */
static TailorAxis
get_x_axis (const Drawing *self, TailorLabels *categories)
{
  const TailorFactor *factor = get_axis_factor (self->layout);
  const GPtrArray *labels = self->layout->roles[TAILOR_ROLE_AXIS].labels;

  if (self->by_ability)
    return (TailorAxis){ _ ("True ability (SD)"), TAILOR_AXIS_WHOLE, .shared = TRUE };
  if (has_number_axis (self))
    return (TailorAxis){ _ (factor->spec->label),
                         factor->spec->kind == TAILOR_SETTING_INTEGER ? TAILOR_AXIS_WHOLE
                                                                      : TAILOR_AXIS_LINEAR,
                         .shared = TRUE };

  for (guint i = 0; i < labels->len; i++)
    tailor_labels_append (categories, labels->pdata[i], -1);

  return (TailorAxis){ NULL, TAILOR_AXIS_CATEGORIES, .categories = categories };
}

static void
draw_means (const Drawing *self)
{
  const TailorCellGroups *roles = self->layout->roles;
  const GPtrArray *rows = roles[TAILOR_ROLE_ROWS].labels,
                  *columns = roles[TAILOR_ROLE_COLUMNS].labels;
  const guint n_series = roles[TAILOR_ROLE_SERIES].labels->len;
  g_autoptr (TailorLabels) categories = tailor_labels_new ();
  const TailorAxis x = get_x_axis (self, categories);

  if (rows->len * columns->len > MAX_PANELS || n_series > MAX_SERIES)
    {
      tailor_figure_set_empty_reason (
          self->figure,
          _ ("The design has too many cells for one figure. The tables have them all."));
      return;
    }

  tailor_figure_set_n_columns (self->figure, columns->len);
  for (guint row = 0; row < rows->len; row++)
    for (guint column = 0; column < columns->len; column++)
      {
        g_autofree char *title = g_strjoin ("\n", columns->pdata[column], rows->pdata[row], NULL);

        g_strstrip (title);
        tailor_figure_add_panel (self->figure,
                                 &(TailorPanel){ *title != '\0' ? title : NULL, x,
                                                 get_axis (self->layout->design, self->measure) });
        if (self->measure == TAILOR_MEASURE_BIAS && self->by_ability)
          tailor_figure_add_layer (self->figure, &(TailorLayer){ TAILOR_LAYER_RULE_Y });
        for (guint series = 0; series < n_series; series++)
          add_line (self, (const guint[TAILOR_N_ROLES]){ [TAILOR_ROLE_SERIES] = series,
                                                         [TAILOR_ROLE_COLUMNS] = column,
                                                         [TAILOR_ROLE_ROWS] = row });
      }
}

/* With one cell there is nothing to compare, so its replications are shown instead. */
static void
draw_spread (TailorFigure *figure,
             const TailorStudy *study,
             const TailorStudyMeans *means,
             TailorMeasure measure)
{
  const gsize n = MIN (study->n_units, HISTOGRAM_RUNS);
  g_autofree double *runs = g_new (double, n);
  double low = tailor_study_means_get (means, 0, measure), high = low, width;
  double x[N_BINS], y[N_BINS] = { 0 };
  TailorMeasures values;

  for (gsize row = 0; row < n; row++)
    {
      tailor_study_read_row (study, row, &values);
      runs[row] = tailor_measures_get (&values, measure);
      low = fmin (low, runs[row]);
      high = fmax (high, runs[row]);
    }

  width = fmax (high - low, 0.01) / (N_BINS - 1);
  for (gsize bin = 0; bin < N_BINS; bin++)
    x[bin] = high - width * (N_BINS - 1 - bin);
  for (gsize row = 0; row < n; row++)
    if (!isnan (runs[row]))
      y[CLAMP (lround ((runs[row] - x[0]) / width), 0, N_BINS - 1)] += 1.0 / n;

  tailor_figure_add_panel (figure,
                           &(TailorPanel){ .x = get_axis (study->design, measure),
                                           .y = { _ ("Replications"), TAILOR_AXIS_PERCENT } });
  tailor_figure_add_layer (figure,
                           &(TailorLayer){ TAILOR_LAYER_HISTOGRAM, .n = N_BINS, .x = x, .y = y });
  tailor_figure_add_layer (
      figure, &(TailorLayer){ TAILOR_LAYER_RULE_X, _ ("Mean"), .dash = TAILOR_DASH_DASHED,
                              .value = tailor_study_means_get (means, 0, measure) });
}

static void
add_ability_figures (TailorResult *result,
                     const TailorStudyDesign *design,
                     const TailorStudyMeans *means)
{
  const char *description =
      _ ("The mean of each cell in five bands of true ability, with its 95% Monte Carlo interval.");
  TailorFigure *rmse = tailor_figure_new ("rmse-by-ability", _ ("RMSE by ability"), description);
  TailorFigure *bias = tailor_figure_new ("bias-by-ability", _ ("Bias by ability"), description);
  g_auto (TailorStudyLayout) layout = { NULL };

  tailor_study_layout_init (&layout, design, FALSE);
  draw_means (&(Drawing){ rmse, &layout, means, TAILOR_MEASURE_RMSE, .by_ability = TRUE });
  draw_means (&(Drawing){ bias, &layout, means, TAILOR_MEASURE_BIAS, .by_ability = TRUE });
  tailor_result_add_figure (result, rmse);
  tailor_result_add_figure (result, bias);
}

void
tailor_study_add_figures (TailorResult *result,
                          const TailorStudy *study,
                          const TailorStudyMeans *means)
{
  const gboolean single = means->n_cells == 1;
  g_auto (TailorStudyLayout) layout = { NULL };

  tailor_study_layout_init (&layout, study->design, TRUE);
  for (gsize i = 0; i < G_N_ELEMENTS (figures); i++)
    {
      const TailorMeasure measure = figures[i].measure;
      TailorFigure *figure;

      if (!tailor_study_means_has (means, measure))
        continue;

      figure = tailor_figure_new (
          figures[i].name, _ (tailor_study_design_get_column (study->design, measure)->title),
          single ? _ ("How the outcome is spread over the replications.")
                 : _ ("The mean of each cell, with its 95% Monte Carlo interval."));
      if (single)
        draw_spread (figure, study, means, measure);
      else
        draw_means (&(Drawing){ figure, &layout, means, measure });
      tailor_result_add_figure (result, figure);
    }

  if (tailor_study_means_has_bands (means))
    add_ability_figures (result, study->design, means);
}
