#include <glib/gi18n.h>

#include "commands/run/tailor-method-style.h"
#include "commands/study/tailor-study-report.h"

#define MAX_PANELS 12
#define MAX_SERIES 12
#define N_BINS 20
/* The replications that a histogram looks at, which keeps live figures cheap. */
#define HISTOGRAM_RUNS 20000

static const struct
{
  const char *name;
  TailorMeasure measure;
} figures[] = {
  { "held-out-validity", TAILOR_MEASURE_HELD_OUT_VALIDITY },
  { "person-validity", TAILOR_MEASURE_PERSON_VALIDITY },
  { "share-asked", TAILOR_MEASURE_SHARE_ASKED },
  { "tau-b", TAILOR_MEASURE_TAU_B },
  { "item-validity", TAILOR_MEASURE_ITEM_VALIDITY },
  { "rmse", TAILOR_MEASURE_RMSE },
  { "bias", TAILOR_MEASURE_BIAS },
};

/* Cells, sorted by their levels on some factors. */
typedef struct
{
  GPtrArray *labels;
  guint *of_cell;
} Grouping;

/* Which factors go along the x axis, tell the lines apart, and tell the panels apart. */
typedef struct
{
  const TailorStudyDesign *design;
  gssize numeric;     /* The factor along x, or -1 where x is categories. */
  gboolean by_method; /* Whether the methods are among what tells the lines apart. */
  Grouping x;
  Grouping series;
  Grouping panels;
} Layout;

static void
grouping_init (Grouping *self, const TailorStudyDesign *design, guint64 factors)
{
  g_autoptr (GHashTable) places = g_hash_table_new (g_str_hash, g_str_equal);

  self->labels = g_ptr_array_new_with_free_func (g_free);
  self->of_cell = g_new (guint, design->n_cells);
  for (gsize cell = 0; cell < design->n_cells; cell++)
    {
      g_autofree char *label = tailor_study_design_describe (design, cell, factors);
      gpointer place;

      if (!g_hash_table_lookup_extended (places, label, NULL, &place))
        {
          place = GUINT_TO_POINTER (self->labels->len);
          g_hash_table_insert (places, label, place);
          g_ptr_array_add (self->labels, g_steal_pointer (&label));
        }
      self->of_cell[cell] = GPOINTER_TO_UINT (place);
    }
}

static void
grouping_clear (Grouping *self)
{
  g_ptr_array_unref (self->labels);
  g_free (self->of_cell);
}

/* The last varied number that applies to every cell, which is the length where that is varied. */
static gssize
find_numeric (const TailorStudyDesign *design)
{
  for (gsize f = design->n_factors; f-- > 0;)
    {
      gboolean usable = design->factors[f].n_levels > 1 && design->factors[f].is_number;

      for (gsize cell = 0; usable && cell < design->n_cells; cell++)
        usable = design->cells[cell].levels[f] >= 0;
      if (usable)
        return (gssize) f;
    }

  return -1;
}

static void
layout_init (Layout *self, const TailorStudyDesign *design)
{
  guint64 panels = tailor_study_design_get_varied (design, TRUE);
  guint64 series = tailor_study_design_get_varied (design, FALSE);
  guint64 x = panels != 0 ? panels : series;

  self->design = design;
  if ((self->numeric = find_numeric (design)) >= 0)
    x = TAILOR_FACTOR_BIT (self->numeric);
  panels &= ~x;
  series &= ~x;
  if (series == 0 && panels != 0)
    series = TAILOR_FACTOR_BIT (g_bit_nth_lsf (panels, -1));

  self->by_method =
      (series & TAILOR_FACTOR_BIT (tailor_study_design_find_factor (design, "method"))) != 0;
  grouping_init (&self->x, design, x);
  grouping_init (&self->series, design, series);
  grouping_init (&self->panels, design, panels & ~series);
}

static double
get_x (const Layout *self, gsize cell)
{
  const double n_series = self->series.labels->len;

  if (self->numeric >= 0)
    return g_ascii_strtod (tailor_study_design_get_level (self->design, cell, self->numeric), NULL);

  /* Side by side within their category. */
  return self->x.of_cell[cell] + 0.5 * (self->series.of_cell[cell] - (n_series - 1) / 2) / n_series;
}

/* A method looks as it does everywhere, and its further series get other dashes and markers. */
static TailorLayer
style_series (const Layout *self, gsize cell)
{
  const TailorStudyDesign *design = self->design;
  const TailorLayerKind kind = self->numeric >= 0 ? TAILOR_LAYER_LINE : TAILOR_LAYER_POINTS;
  const guint series = self->series.of_cell[cell];
  const char *label = self->series.labels->pdata[series];
  TailorLayer layer = { kind, NULL, series % TAILOR_N_SERIES_COLOURS,
                        series / TAILOR_N_SERIES_COLOURS, series + 1 };
  guint n_before = 0;

  if (self->by_method)
    {
      const char *method = tailor_study_design_get_method (design, cell);

      layer = tailor_method_style (method, kind);
      for (gsize arm = 0, next = 0; next < series; arm++)
        if (self->series.of_cell[arm] == next)
          {
            n_before += g_str_equal (method, tailor_study_design_get_method (design, arm));
            next++;
          }
    }

  layer.label = *label != '\0' ? label : NULL;
  layer.dash = (layer.dash + n_before) % TAILOR_N_DASHES;
  /* The markers are counted round, leaving out TAILOR_MARKER_NONE. */
  layer.marker = 1 + (layer.marker + n_before + TAILOR_N_MARKERS - 2) % (TAILOR_N_MARKERS - 1);

  return layer;
}

static void
add_series (TailorFigure *figure,
            const Layout *layout,
            const TailorStudyMeans *means,
            TailorMeasure measure,
            guint panel,
            guint series)
{
  const gsize most = layout->x.labels->len;
  g_autofree double *places = g_new (double, 5 * most);
  double *x = places + most, *y = x + most, *lower = y + most, *upper = lower + most;
  g_autofree gsize *cells = g_new (gsize, most);
  g_autofree guint32 *order = g_new (guint32, most);
  TailorLayer layer;
  gsize n = 0;

  for (gsize cell = 0; cell < means->n_cells && n < most; cell++)
    if (layout->panels.of_cell[cell] == panel && layout->series.of_cell[cell] == series
        && means->cells[cell].measures[measure].n > 0)
      {
        cells[n] = cell;
        places[n++] = get_x (layout, cell);
      }
  if (n == 0)
    return;

  tailor_order (places, n, order);
  for (gsize i = 0; i < n; i++)
    {
      const double margin = 1.96 * tailor_study_means_get_se (means, cells[order[i]], measure);

      x[i] = places[order[i]];
      y[i] = tailor_study_means_get (means, cells[order[i]], measure);
      lower[i] = y[i] - margin;
      upper[i] = y[i] + margin;
    }

  layer = style_series (layout, cells[0]);
  layer.n = n;
  layer.x = x;
  layer.y = y;
  layer.lower = lower;
  layer.upper = upper;
  tailor_figure_add_layer (figure, &layer);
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

static void
draw_means (TailorFigure *figure,
            const Layout *layout,
            const TailorStudyMeans *means,
            TailorMeasure measure)
{
  g_autoptr (TailorLabels) categories = tailor_labels_new ();
  TailorAxis x = { NULL, TAILOR_AXIS_CATEGORIES, .categories = categories };

  if (layout->panels.labels->len > MAX_PANELS || layout->series.labels->len > MAX_SERIES)
    {
      tailor_figure_set_empty_reason (
          figure, _ ("The design has too many cells for one figure. The tables have them all."));
      return;
    }

  for (guint i = 0; i < layout->x.labels->len; i++)
    tailor_labels_append (categories, layout->x.labels->pdata[i], -1);
  if (layout->numeric >= 0)
    {
      const TailorSettingSpec *spec = layout->design->factors[layout->numeric].spec;

      x = (TailorAxis){ _ (spec->label), spec->kind == TAILOR_SETTING_INTEGER
                                             ? TAILOR_AXIS_WHOLE
                                             : TAILOR_AXIS_LINEAR };
    }

  for (guint panel = 0; panel < layout->panels.labels->len; panel++)
    {
      const char *title = layout->panels.labels->pdata[panel];

      tailor_figure_add_panel (figure, &(TailorPanel){ *title != '\0' ? title : NULL, x,
                                                       get_axis (layout->design, measure) });
      for (guint series = 0; series < layout->series.labels->len; series++)
        add_series (figure, layout, means, measure, panel, series);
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

void
tailor_study_add_figures (TailorResult *result,
                          const TailorStudy *study,
                          const TailorStudyMeans *means)
{
  const gboolean single = means->n_cells == 1;
  Layout layout;

  layout_init (&layout, study->design);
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
        draw_means (figure, &layout, means, measure);
      tailor_result_add_figure (result, figure);
    }

  grouping_clear (&layout.x);
  grouping_clear (&layout.series);
  grouping_clear (&layout.panels);
}
