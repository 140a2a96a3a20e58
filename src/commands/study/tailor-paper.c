/* Cudeck, McCormick and Cliff (1979), Applied Psychological Measurement 3, 65–74. */

#include <glib/gi18n.h>
#include <gsl/gsl_sf_gamma.h>

#include "commands/study/tailor-study-report.h"

#include "core/tailor-statistics.h"

#define N_SIZES 3
#define N_CELLS 9
#define PAPER_REPLICATIONS 3
/* With fewer of our own, their spread is too uncertain to judge the paper's cells by. */
#define ENOUGH_REPLICATIONS 30

static const double sizes[N_SIZES] = { 10, 20, 40 };

/* Tables 1 to 3, by persons and then by items. */
static const double paper_tau[N_CELLS] = { .94, .97, .93, .95, .98, .98, .95, .98, .99 };
static const double paper_share[N_CELLS] = { .72, .49, .46, .58, .44, .34, .48, .39, .46 };
static const double paper_seconds[N_CELLS] = { 3, 10.8, 64, 5.2, 18.7, 89.4, 11.9, 36.6, 132.1 };

/* The cells first, first + step and so on. */
typedef struct
{
  gsize first;
  gsize step;
  gsize n;
} Margin;

static const Margin all_cells = { 0, 1, N_CELLS };

static Margin
get_margin (gboolean by_persons, gsize size)
{
  return by_persons ? (Margin){ size * N_SIZES, 1, N_SIZES } : (Margin){ size, N_SIZES, N_SIZES };
}

static double
average (const double *values, Margin margin)
{
  double sum = 0;

  for (gsize i = 0; i < margin.n; i++)
    sum += values[margin.first + i * margin.step];

  return sum / margin.n;
}

static double
count_pairs (gsize cell)
{
  return sizes[cell / N_SIZES] * sizes[cell % N_SIZES];
}

static TailorTable *
new_table (const char *name,
           const char *title,
           TailorJsonLayout layout,
           const TailorColumn *columns)
{
  TailorTable *table = tailor_table_new (name, title, layout, NULL);

  tailor_table_add_column (table, &(TailorColumn){ "persons", N_ ("Persons"), TAILOR_COLUMN_TEXT });
  tailor_table_add_column (table, &(TailorColumn){ "items", N_ ("Items"), TAILOR_COLUMN_TEXT });
  for (; columns->key != NULL; columns++)
    tailor_table_add_column (table, columns);

  return table;
}

/* Adds the row of a cell, or of the mean over several, with @n_values values. */
static gsize
add_row (TailorTable *table, Margin margin, const double *values, gsize n_values)
{
  const gsize row = tailor_table_add_rows (table, 1);
  const gsize last = margin.first + (margin.n - 1) * margin.step;
  const gsize places[2][2] = { { margin.first / N_SIZES, last / N_SIZES },
                               { margin.first % N_SIZES, last % N_SIZES } };

  for (gsize column = 0; column < 2; column++)
    {
      g_autofree char *size = g_strdup_printf ("%.0f", sizes[places[column][0]]);

      tailor_table_set_text (table, row, column,
                             places[column][0] == places[column][1] ? size : _ ("All"));
    }
  for (gsize i = 0; i < n_values; i++)
    tailor_table_set_number (table, row, 2 + i, values[i]);

  return row;
}

/* How far a published cell lies from ours, in the standard errors that its three replications, its
 * rounding to two places and our own replications give their difference. */
static double
get_distance (const TailorMoments *ours, double published)
{
  const double variance = pow (tailor_moments_get_sd (ours), 2);

  if (ours->n < ENOUGH_REPLICATIONS)
    return NAN;

  return (published - ours->mean)
         / sqrt (variance / PAPER_REPLICATIONS + variance / ours->n + 0.01 * 0.01 / 12);
}

static TailorTable *
tabulate_comparison (const char *name,
                     const char *title,
                     const TailorStudyMeans *means,
                     TailorMeasure measure,
                     const double *published)
{
  static const TailorColumn columns[] = {
    { "paper", N_ ("1979"), TAILOR_COLUMN_NUMBER, 2, N_ ("As published: three replications") },
    { "mean", N_ ("Here"), TAILOR_COLUMN_NUMBER, 3 },
    { "se", N_ ("SE"), TAILOR_COLUMN_NUMBER, 4, N_ ("The Monte Carlo standard error of the mean") },
    { "distance", N_ ("Distance"), TAILOR_COLUMN_NUMBER, 1,
      N_ ("1979 less here, in standard errors of that difference") },
    { "verdict", N_ ("Verdict"), TAILOR_COLUMN_TEXT },
    { NULL },
  };
  TailorTable *table = new_table (name, title, TAILOR_JSON_OBJECTS, columns);

  for (gsize cell = 0; cell < N_CELLS; cell++)
    {
      const double se = tailor_study_means_get_se (means, cell, measure);
      const double distance = get_distance (&means->cells[cell].measures[measure], published[cell]);
      const double values[] = { published[cell], tailor_study_means_get (means, cell, measure), se,
                                distance };

      add_row (table, (Margin){ cell, 1, 1 }, values, G_N_ELEMENTS (values));
      if (!isnan (distance))
        tailor_table_set_text (table, cell, 6, fabs (distance) > 2 ? _ ("Differs") : _ ("Agrees"));
    }

  add_row (table, all_cells,
           (const double[]){ average (published, all_cells),
                             tailor_study_means_average (means, measure, 0),
                             tailor_study_means_get_average_se (means, measure, 0) },
           3);

  return table;
}

/* Notes each cell that differs, through @format, and returns how many do. */
static guint
note_differences (TailorResult *result,
                  const TailorStudyMeans *means,
                  TailorMeasure measure,
                  const double *published,
                  const char *format)
{
  guint n = 0;

  for (gsize cell = 0; cell < N_CELLS; cell++)
    {
      const TailorMoments *ours = &means->cells[cell].measures[measure];
      const double distance = fabs (get_distance (ours, published[cell]));

      if (distance > 2)
        {
          tailor_notes_add (result->notes, TAILOR_NOTE_INFO, format, sizes[cell / N_SIZES],
                            sizes[cell % N_SIZES], published[cell], ours->mean, distance);
          n++;
        }
    }

  return n;
}

static void
add_time_row (TailorTable *table, Margin margin, const double *microseconds)
{
  const double then = average (paper_seconds, margin), now = average (microseconds, margin);

  add_row (table, margin, (const double[]){ then, now, tailor_ratio (then, now) }, 3);
}

static TailorTable *
tabulate_times (const double *microseconds)
{
  static const TailorColumn columns[] = {
    { "paper_seconds", N_ ("1979, seconds"), TAILOR_COLUMN_NUMBER, 1, N_ ("On an IBM 370/158") },
    { "microseconds", N_ ("Here, microseconds"), TAILOR_COLUMN_NUMBER, 1 },
    { "million_times", N_ ("Million times as fast"), TAILOR_COLUMN_NUMBER, 1 },
    { NULL },
  };
  TailorTable *table = new_table ("table3", _ ("Table 3: CPU time"), TAILOR_JSON_NONE, columns);

  for (gsize cell = 0; cell < N_CELLS; cell++)
    add_time_row (table, (Margin){ cell, 1, 1 }, microseconds);
  for (gsize i = 0; i < 2 * N_SIZES; i++)
    add_time_row (table, get_margin (i < N_SIZES, i % N_SIZES), microseconds);

  return table;
}

static TailorTable *
tabulate_bounds (const TailorStudyMeans *means)
{
  static const TailorColumn columns[] = {
    { "paper", N_ ("Asked in 1979"), TAILOR_COLUMN_NUMBER, 2 },
    { "share_asked", N_ ("Asked here"), TAILOR_COLUMN_NUMBER, 3 },
    { "sorting_bound", N_ ("Sorting bound"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("The paper’s log₂ (persons + items)!, as a share of the pairs") },
    { "entropy_bound", N_ ("Entropy bound"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("Less the orders that no answer can tell apart: the true bound on the mean") },
    { "ratio", N_ ("Times the entropy"), TAILOR_COLUMN_NUMBER, 2 },
    { NULL },
  };
  TailorTable *table = new_table ("bounds", _ ("Bounds"), TAILOR_JSON_OBJECTS, columns);

  for (gsize cell = 0; cell < N_CELLS; cell++)
    {
      const double share = tailor_study_means_get (means, cell, TAILOR_MEASURE_SHARE_ASKED);
      const double entropy = tailor_study_means_get (means, cell, TAILOR_MEASURE_ENTROPY_BOUND);
      const double bits = gsl_sf_lnfact (sizes[cell / N_SIZES] + sizes[cell % N_SIZES]) / G_LN2;
      const double values[] = { paper_share[cell], share, bits / count_pairs (cell), entropy,
                                share / entropy };

      add_row (table, (Margin){ cell, 1, 1 }, values, G_N_ELEMENTS (values));
    }

  return table;
}

static void
add_fill_curve (TailorFigure *figure, const TailorStudy *study, gsize cell)
{
  const gsize n_points = study->design->n_fill_points;
  const TailorFillSum *sums = study->fill + cell * n_points;
  const gsize series = cell / N_SIZES;
  const double n_runs = tailor_study_count_runs (study, cell);
  g_autofree char *label = g_strdup_printf (_ ("%.0f persons"), sizes[series]);
  g_autofree double *x = g_new (double, n_points);
  g_autofree double *y = g_new (double, n_points);

  for (gsize round = 0; round < n_points; round++)
    {
      x[round] = sums[round].n_responses / (n_runs * sizes[series]);
      y[round] = sums[round].n_filled / (n_runs * count_pairs (cell));
    }

  tailor_figure_add_layer (figure,
                           &(TailorLayer){ TAILOR_LAYER_LINE, label, series,
                                           .n = sizes[cell % N_SIZES] + 1, .x = x, .y = y });
}

static TailorFigure *
draw_fill (const TailorStudy *study)
{
  TailorFigure *figure = tailor_figure_new (
      "fill", _ ("Figure 5: percent of fill"),
      _ ("The share of pairs observed or implied after each round, against the responses per "
         "person: means over the replications. The base rate is the fill with nothing implied."));

  for (gsize items = 0; items < N_SIZES; items++)
    {
      g_autofree char *title = g_strdup_printf (_ ("%.0f items"), sizes[items]);

      tailor_figure_add_panel (
          figure,
          &(TailorPanel){ title,
                          { _ ("Responses per person"), TAILOR_AXIS_WHOLE, 0, sizes[items] },
                          { _ ("Percent of fill"), TAILOR_AXIS_PERCENT, 0, 1, .shared = TRUE } });
      for (gsize persons = 0; persons < N_SIZES; persons++)
        add_fill_curve (figure, study, persons * N_SIZES + items);
      tailor_figure_add_layer (figure,
                               &(TailorLayer){ TAILOR_LAYER_LINE, _ ("Base rate"),
                                               TAILOR_COLOUR_MUTED, TAILOR_DASH_DASHED, .n = 2,
                                               .x = (const double[]){ 0, sizes[items] },
                                               .y = (const double[]){ 0, 1 } });
    }

  return figure;
}

static void
add_time_panel (TailorFigure *figure, const char *title, const char *unit, const double *times)
{
  tailor_figure_add_panel (figure, &(TailorPanel){ title,
                                                   { _ ("Persons or items"), TAILOR_AXIS_WHOLE },
                                                   { unit, TAILOR_AXIS_LINEAR, 0, NAN } });
  for (guint by_persons = 0; by_persons < 2; by_persons++)
    {
      double y[N_SIZES];

      for (gsize size = 0; size < N_SIZES; size++)
        y[size] = average (times, get_margin (by_persons, size));
      tailor_figure_add_layer (
          figure, &(TailorLayer){ TAILOR_LAYER_LINE, by_persons ? _ ("By persons") : _ ("By items"),
                                  by_persons, .marker = TAILOR_MARKER_CIRCLE + by_persons,
                                  .n = N_SIZES, .x = sizes, .y = y });
    }
}

static TailorFigure *
draw_times (const double *microseconds)
{
  TailorFigure *figure = tailor_figure_new (
      "cpu-time", _ ("Figure 6: CPU time"),
      _ ("The marginal means of CPU time by persons and by items, in 1979 and here."));

  add_time_panel (figure, _ ("1979"), _ ("Seconds"), paper_seconds);
  add_time_panel (figure, _ ("Here"), _ ("Microseconds"), microseconds);

  return figure;
}

static void
conclude (TailorResult *result, const TailorStudyMeans *means)
{
  const guint n_different =
      note_differences (result, means, TAILOR_MEASURE_TAU_B, paper_tau,
                        _ ("At %.0f persons × %.0f items the paper’s tau-b is %.2f and ours %.3f: "
                           "%.1f standard errors apart."))
      + note_differences (
          result, means, TAILOR_MEASURE_SHARE_ASKED, paper_share,
          _ ("At %.0f persons × %.0f items the paper’s share asked is %.2f and ours "
             "%.3f: %.1f standard errors apart."));
  g_autofree char *overall = g_strdup_printf (
      _ ("TAILOR recovers the order with a mean tau-b of %.3f (1979: %.2f), asking %.0f%% of the "
         "pairs (1979: %.0f%%)."),
      tailor_study_means_average (means, TAILOR_MEASURE_TAU_B, 0), average (paper_tau, all_cells),
      100 * tailor_study_means_average (means, TAILOR_MEASURE_SHARE_ASKED, 0),
      100 * average (paper_share, all_cells));
  g_autofree char *cells =
      means->cells[N_CELLS - 1].measures[TAILOR_MEASURE_TAU_B].n < ENOUGH_REPLICATIONS
          ? g_strdup (_ ("The replications are too few to judge single cells."))
          : g_strdup_printf (ngettext ("Of the 18 published values, %u differs from ours by more "
                                       "than sampling error.",
                                       "Of the 18 published values, %u differ from ours by more "
                                       "than sampling error.",
                                       n_different),
                             n_different);

  result->sentence = g_strjoin (" ", overall, cells, NULL);
}

static void
add_findings (TailorResult *result, const TailorStudy *study, const TailorStudyMeans *means)
{
  double microseconds[N_CELLS];

  for (gsize cell = 0; cell < N_CELLS; cell++)
    microseconds[cell] = 1e6 * tailor_study_means_get (means, cell, TAILOR_MEASURE_CPU_SECONDS);

  if (study->n_units >= N_CELLS)
    conclude (result, means);
  tailor_result_add_table (result, tabulate_comparison ("table1", _ ("Table 1: tau-b"), means,
                                                        TAILOR_MEASURE_TAU_B, paper_tau));
  tailor_result_add_table (result, tabulate_comparison ("table2", _ ("Table 2: share asked"), means,
                                                        TAILOR_MEASURE_SHARE_ASKED, paper_share));
  tailor_result_add_table (result, tabulate_times (microseconds));
  tailor_result_add_table (result, tabulate_bounds (means));
  tailor_result_add_figure (result, draw_fill (study));
  tailor_result_add_figure (result, draw_times (microseconds));
}

const TailorPresetReport tailor_paper_report = { N_ ("Cudeck, McCormick and Cliff (1979)"),
                                                 TAILOR_MEASURE_TAU_B, add_findings };
