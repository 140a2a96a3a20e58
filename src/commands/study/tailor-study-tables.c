#include <glib/gi18n.h>

#include "commands/study/tailor-study-report.h"

/* The metrics before this one are summarised together. CPU time has a table of its own, outside the
 * JSON, so that the same study always gives the same JSON. */
#define N_SHOWN TAILOR_METRIC_ENTROPY_BOUND

#define ALL_FACTORS G_MAXUINT64

/* Rows that each stand for a cell. */
typedef struct
{
  const TailorDesign *design;
  TailorTable *table;
  const gsize *cells;
  gsize n;
} Rows;

static guint
count_decimals (const TailorFactor *factor)
{
  gsize most = 0;

  for (gsize i = 0; i < factor->n_levels; i++)
    {
      const char *point = strchr (factor->levels[i], '.');

      most = MAX (most, point != NULL ? strlen (point + 1) : 0);
    }

  return MIN (most, 6);
}

static void
add_factor (const Rows *rows, gsize f)
{
  const TailorFactor *factor = &rows->design->factors[f];
  const gboolean is_text = !factor->is_number;
  g_autofree char *key = g_strdelimit (g_strdup (factor->spec->name), "-", '_');
  const gsize column = tailor_table_add_column (
      rows->table, &(TailorColumn){ key, factor->spec->label,
                                    is_text ? TAILOR_COLUMN_TEXT : TAILOR_COLUMN_NUMBER,
                                    count_decimals (factor), .wording = factor->spec->choices });

  for (gsize row = 0; row < rows->n; row++)
    {
      const char *level = tailor_design_get_level (rows->design, rows->cells[row], f);

      if (is_text)
        tailor_table_set_text (rows->table, row, column, level);
      else if (level != NULL)
        tailor_table_set_number (rows->table, row, column, g_ascii_strtod (level, NULL));
    }
}

/* Starts a table with the set @factors. */
static void
start_table (Rows *rows, TailorTable *table, guint64 factors)
{
  rows->table = table;
  tailor_table_add_rows (table, rows->n);
  for (gsize f = 0; f < rows->design->n_factors; f++)
    if (factors & TAILOR_FACTOR_BIT (f))
      add_factor (rows, f);
}

static gboolean
any_measured (const TailorTotals *totals, gsize n, TailorMetric metric)
{
  for (gsize i = 0; i < n; i++)
    if (totals[i].metrics[metric].n > 0)
      return TRUE;

  return FALSE;
}

/* Adds columns for the mean of @metric and its standard error, and returns the first. */
static gsize
add_estimate_columns (TailorTable *table, const TailorDesign *design, TailorMetric metric)
{
  TailorColumn column = *tailor_design_get_column (design, metric);
  g_autofree char *mean_key = g_strconcat (column.key, ".mean", NULL);
  g_autofree char *se_key = g_strconcat (column.key, ".se", NULL);
  gsize first;

  column.key = mean_key;
  first = tailor_table_add_column (table, &column);
  tailor_table_add_column (table,
                           &(TailorColumn){ se_key, N_ ("SE"), column.kind, column.digits + 1,
                                            N_ ("The Monte Carlo standard error of the mean") });

  return first;
}

/* From one of @totals for each row. */
static void
add_estimate (const Rows *rows, const TailorTotals *totals, TailorMetric metric)
{
  const gsize first = add_estimate_columns (rows->table, rows->design, metric);

  for (gsize row = 0; row < rows->n; row++)
    {
      const TailorMoments *moments = &totals[row].metrics[metric];

      tailor_table_set_number (rows->table, row, first, tailor_moments_get_mean (moments));
      tailor_table_set_number (rows->table, row, first + 1, tailor_moments_get_se (moments));
    }
}

static void
add_counts (const Rows *rows, const TailorStudy *study, const TailorTally *tally)
{
  static const TailorColumn runs = { "replications", N_ ("Replications"), TAILOR_COLUMN_NUMBER };
  static const TailorColumn failed = { "failed", N_ ("Failed"), TAILOR_COLUMN_NUMBER, 0,
                                       N_ ("Replications that gave no outcome") };
  const gsize first = tailor_table_add_column (rows->table, &runs);

  tailor_table_add_column (rows->table, &failed);
  for (gsize row = 0; row < rows->n; row++)
    {
      tailor_table_set_number (rows->table, row, first,
                               tailor_study_count_runs (study, rows->cells[row]));
      tailor_table_set_number (rows->table, row, first + 1,
                               tally->cells[rows->cells[row]].n_failed);
    }
}

static TailorTable *
tabulate_summary (Rows *rows, const TailorTally *tally)
{
  const TailorMetric metrics[] = { tailor_design_get_validity (rows->design),
                                   TAILOR_METRIC_SHARE_ASKED, TAILOR_METRIC_TAU_B };
  const guint64 varied = tailor_design_get_varied (rows->design, TRUE)
                         | tailor_design_get_varied (rows->design, FALSE);

  start_table (rows, tailor_table_new ("summary", _ ("Main outcomes"), TAILOR_JSON_NONE, NULL),
               varied != 0 ? varied : ALL_FACTORS);
  for (gsize i = 0; i < G_N_ELEMENTS (metrics); i++)
    if (any_measured (tally->cells, rows->n, metrics[i]))
      add_estimate (rows, tally->cells, metrics[i]);

  return rows->table;
}

static TailorTable *
tabulate_arms (const TailorDesign *design, const TailorTally *tally)
{
  const TailorMetric metrics[] = { TAILOR_METRIC_RESPONSES, tailor_design_get_validity (design),
                                   TAILOR_METRIC_ITEM_VALIDITY, TAILOR_METRIC_RMSE };
  TailorTable *table =
      tailor_table_new ("methods", _ ("Methods, over all conditions"), TAILOR_JSON_OBJECTS, NULL);

  tailor_table_add_column (table, &(TailorColumn){ "method", N_ ("Method"), TAILOR_COLUMN_TEXT });
  for (gsize arm = 0; arm < design->n_arms; arm++)
    {
      g_autofree char *name = tailor_design_describe_arm (design, arm);

      tailor_table_set_text (table, tailor_table_add_rows (table, 1), 0, name);
    }

  for (gsize i = 0; i < G_N_ELEMENTS (metrics); i++)
    if (any_measured (tally->cells, tally->n_cells, metrics[i]))
      {
        const gsize column = add_estimate_columns (table, design, metrics[i]);

        for (gsize arm = 0; arm < design->n_arms; arm++)
          {
            tailor_table_set_number (table, arm, column,
                                     tailor_tally_average (tally, metrics[i], arm, design->n_arms));
            tailor_table_set_number (
                table, arm, column + 1,
                tailor_tally_get_average_se (tally, metrics[i], arm, design->n_arms));
          }
      }

  return table;
}

static TailorTable *
tabulate_cells (Rows *rows, const TailorStudy *study, const TailorTally *tally)
{
  start_table (rows, tailor_table_new ("cells", _ ("All outcomes"), TAILOR_JSON_OBJECTS, NULL),
               ALL_FACTORS);
  /* Scripts count on the share asked and on tau-b, even where they cannot be given. */
  for (TailorMetric m = 0; m < N_SHOWN; m++)
    if (m <= TAILOR_METRIC_TAU_B || any_measured (tally->cells, rows->n, m))
      add_estimate (rows, tally->cells, m);
  add_counts (rows, study, tally);

  return rows->table;
}

static TailorTable *
tabulate_times (Rows *rows, const TailorTally *tally)
{
  start_table (rows, tailor_table_new ("times", _ ("CPU time"), TAILOR_JSON_NONE, NULL),
               ALL_FACTORS);
  add_estimate (rows, tally->cells, TAILOR_METRIC_CPU_SECONDS);

  return rows->table;
}

static TailorTable *
tabulate_differences (const TailorDesign *design, const TailorTally *tally)
{
  static const TailorColumn first = { "first", N_ ("First"), TAILOR_COLUMN_TEXT };
  static const TailorColumn second = { "second", N_ ("Less second"), TAILOR_COLUMN_TEXT };
  g_autofree gsize *cells = g_new (gsize, tally->n_pairs);
  Rows rows = { design, NULL, cells, tally->n_pairs };
  gsize column;

  for (gsize row = 0; row < rows.n; row++)
    cells[row] = row / design->n_pairs * design->n_arms;
  start_table (
      &rows, tailor_table_new ("differences", _ ("Paired differences"), TAILOR_JSON_OBJECTS, NULL),
      ~(tailor_design_get_varied (design, FALSE)
        | TAILOR_FACTOR_BIT (tailor_design_find_factor (design, "method"))));

  column = tailor_table_add_column (rows.table, &first);
  tailor_table_add_column (rows.table, &second);
  for (gsize p = 0; p < design->n_pairs; p++)
    {
      g_autofree char *a = tailor_design_describe_arm (design, design->pairs[p].first);
      g_autofree char *b = tailor_design_describe_arm (design, design->pairs[p].second);

      for (gsize row = p; row < rows.n; row += design->n_pairs)
        {
          tailor_table_set_text (rows.table, row, column, a);
          tailor_table_set_text (rows.table, row, column + 1, b);
        }
    }

  for (TailorMetric m = 0; m < N_SHOWN; m++)
    if (any_measured (tally->pairs, rows.n, m))
      add_estimate (&rows, tally->pairs, m);

  return rows.table;
}

static TailorTable *
tabulate_failures (Rows *rows, const TailorStudy *study, const TailorTally *tally)
{
  static const TailorColumn first = { "first_failed", N_ ("First to fail"), TAILOR_COLUMN_NUMBER, 0,
                                      N_ ("The number of that replication") };
  static const TailorColumn reason = { "reason", N_ ("Its reason"), TAILOR_COLUMN_TEXT };
  gsize column;

  start_table (rows,
               tailor_table_new ("failures", _ ("Failed replications"), TAILOR_JSON_OBJECTS, NULL),
               ALL_FACTORS);
  add_counts (rows, study, tally);
  column = tailor_table_add_column (rows->table, &first);
  tailor_table_add_column (rows->table, &reason);
  for (gsize row = 0; row < rows->n; row++)
    {
      const gsize run = tally->cells[rows->cells[row]].first_failed;
      double values[TAILOR_N_METRICS];

      tailor_table_set_number (rows->table, row, column,
                               tailor_design_get_replication (rows->design, run / tally->n_cells));
      tailor_table_set_text (rows->table, row, column + 1,
                             tailor_study_read_row (study, run, values));
    }

  return rows->table;
}

void
tailor_study_add_tables (TailorResult *result, const TailorStudy *study, const TailorTally *tally)
{
  g_autofree gsize *cells = g_new (gsize, tally->n_cells);
  Rows rows = { study->design, NULL, cells, tally->n_cells };

  for (gsize cell = 0; cell < tally->n_cells; cell++)
    cells[cell] = cell;

  if (!study->design->is_paper)
    tailor_result_add_table (result, tabulate_summary (&rows, tally));
  if (study->design->n_arms > 1 && study->design->n_conditions > 1)
    tailor_result_add_table (result, tabulate_arms (study->design, tally));
  tailor_result_add_table (result, tabulate_cells (&rows, study, tally));
  if (tally->n_pairs > 0)
    tailor_result_add_table (result, tabulate_differences (study->design, tally));
  if (!study->design->is_paper)
    tailor_result_add_table (result, tabulate_times (&rows, tally));

  rows.n = 0;
  for (gsize cell = 0; cell < tally->n_cells; cell++)
    if (tally->cells[cell].n_failed > 0)
      cells[rows.n++] = cell;
  if (rows.n > 0)
    tailor_result_add_table (result, tabulate_failures (&rows, study, tally));
}
