#include <glib/gi18n.h>

#include "commands/study/tailor-study-report.h"

#define ALL_FACTORS G_MAXUINT64

/* Rows that each stand for a cell. */
typedef struct
{
  const TailorStudyDesign *design;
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
      const char *level = tailor_study_design_get_level (rows->design, rows->cells[row], f);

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

/* Adds columns for the mean of @measure and its standard error, and returns the first. */
static gsize
add_estimate_columns (TailorTable *table, const TailorStudyDesign *design, TailorMeasure measure)
{
  TailorColumn column = *tailor_study_design_get_column (design, measure);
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
add_estimate (const Rows *rows, const TailorTotals *totals, TailorMeasure measure)
{
  const gsize first = add_estimate_columns (rows->table, rows->design, measure);

  for (gsize row = 0; row < rows->n; row++)
    {
      const TailorMoments *moments = &totals[row].measures[measure];

      tailor_table_set_number (rows->table, row, first, tailor_moments_get_mean (moments));
      tailor_table_set_number (rows->table, row, first + 1, tailor_moments_get_se (moments));
    }
}

static void
add_counts (const Rows *rows, const TailorStudy *study, const TailorStudyMeans *means)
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
                               means->failures[rows->cells[row]].count);
    }
}

static TailorTable *
tabulate_summary (Rows *rows, const TailorStudyMeans *means)
{
  const TailorMeasure measures[] = { TAILOR_MEASURE_DECISION_AGREEMENT,
                                     tailor_study_design_get_validity (rows->design),
                                     TAILOR_MEASURE_SHARE_ASKED, TAILOR_MEASURE_TAU_B };
  const guint64 varied = tailor_study_design_get_varied (rows->design, TRUE)
                         | tailor_study_design_get_varied (rows->design, FALSE);

  start_table (rows, tailor_table_new ("summary", _ ("Main outcomes"), TAILOR_JSON_NONE, NULL),
               varied != 0 ? varied : ALL_FACTORS);
  for (gsize i = 0; i < G_N_ELEMENTS (measures); i++)
    if (tailor_study_means_has (means, measures[i]))
      add_estimate (rows, means->cells, measures[i]);

  return rows->table;
}

static TailorTable *
tabulate_arms (const TailorStudyDesign *design, const TailorStudyMeans *means)
{
  const TailorMeasure measures[] = { TAILOR_MEASURE_RESPONSES_PER_PERSON,
                                     TAILOR_MEASURE_DECISION_AGREEMENT,
                                     tailor_study_design_get_validity (design),
                                     TAILOR_MEASURE_ITEM_VALIDITY, TAILOR_MEASURE_RMSE };
  TailorTable *table =
      tailor_table_new ("methods", _ ("Methods, over all conditions"), TAILOR_JSON_OBJECTS, NULL);

  tailor_table_add_column (table, &(TailorColumn){ "method", N_ ("Method"), TAILOR_COLUMN_TEXT });
  for (gsize arm = 0; arm < design->n_arms; arm++)
    {
      g_autofree char *name = tailor_study_design_describe_arm (design, arm);

      tailor_table_set_text (table, tailor_table_add_rows (table, 1), 0, name);
    }

  for (gsize i = 0; i < G_N_ELEMENTS (measures); i++)
    if (tailor_study_means_has (means, measures[i]))
      {
        const gsize column = add_estimate_columns (table, design, measures[i]);

        for (gsize arm = 0; arm < design->n_arms; arm++)
          {
            tailor_table_set_number (table, arm, column,
                                     tailor_study_means_average (means, measures[i], arm));
            tailor_table_set_number (table, arm, column + 1,
                                     tailor_study_means_get_average_se (means, measures[i], arm));
          }
      }

  return table;
}

static TailorTable *
tabulate_cells (Rows *rows, const TailorStudy *study, const TailorStudyMeans *means)
{
  start_table (rows, tailor_table_new ("cells", _ ("All outcomes"), TAILOR_JSON_OBJECTS, NULL),
               ALL_FACTORS);
  /* Scripts count on the share asked and on tau-b, even where they cannot be given. */
  for (TailorMeasure m = 0; m < TAILOR_N_MEASURES; m++)
    if (tailor_measure_is_shown (m, TAILOR_SHOWN_IN_STUDY_MEANS)
        && (m <= TAILOR_MEASURE_TAU_B || tailor_study_means_has (means, m)))
      add_estimate (rows, means->cells, m);
  add_counts (rows, study, means);

  return rows->table;
}

static TailorTable *
tabulate_bands (const TailorStudyDesign *design, const TailorStudyMeans *means)
{
  static const TailorMeasure measures[] = { TAILOR_MEASURE_BIAS, TAILOR_MEASURE_RMSE };
  static const TailorColumn ability = { "ability_band", N_ ("Ability"), TAILOR_COLUMN_NUMBER, 0,
                                        N_ ("True ability, to the nearest standard deviation from "
                                            "its mean; the outer bands are open") };
  g_autofree gsize *cells = g_new (gsize, means->n_cells * TAILOR_N_ABILITY_BANDS);
  Rows rows = { design, NULL, cells, 0 };
  gsize column;

  for (gsize cell = 0; cell < means->n_cells; cell++)
    for (gsize band = 0;
         band < TAILOR_N_ABILITY_BANDS && means->cells[cell].measures[TAILOR_MEASURE_BIAS].n > 0;
         band++)
      cells[rows.n++] = cell;
  start_table (
      &rows,
      tailor_table_new ("by_ability", _ ("Bias and error by ability"), TAILOR_JSON_OBJECTS, NULL),
      ALL_FACTORS);

  column = tailor_table_add_column (rows.table, &ability);
  for (gsize row = 0; row < rows.n; row++)
    tailor_table_set_number (rows.table, row, column,
                             tailor_ability_band_get_centre (row % TAILOR_N_ABILITY_BANDS));
  for (gsize m = 0; m < G_N_ELEMENTS (measures); m++)
    {
      column = add_estimate_columns (rows.table, design, measures[m]);
      for (gsize row = 0; row < rows.n; row++)
        {
          const TailorStudyMean value = tailor_study_means_get_in_band (
              means, cells[row], measures[m], row % TAILOR_N_ABILITY_BANDS);

          tailor_table_set_number (rows.table, row, column, value.mean);
          tailor_table_set_number (rows.table, row, column + 1, value.se);
        }
    }

  return rows.table;
}

static TailorTable *
tabulate_times (Rows *rows, const TailorStudyMeans *means)
{
  start_table (rows, tailor_table_new ("times", _ ("CPU time"), TAILOR_JSON_NONE, NULL),
               ALL_FACTORS);
  add_estimate (rows, means->cells, TAILOR_MEASURE_CPU_SECONDS);

  return rows->table;
}

static TailorTable *
tabulate_differences (const TailorStudyDesign *design, const TailorStudyMeans *means)
{
  static const TailorColumn first = { "first", N_ ("First"), TAILOR_COLUMN_TEXT };
  static const TailorColumn second = { "second", N_ ("Less second"), TAILOR_COLUMN_TEXT };
  g_autofree gsize *cells = g_new (gsize, means->n_pairs);
  Rows rows = { design, NULL, cells, means->n_pairs };
  gsize column;

  for (gsize row = 0; row < rows.n; row++)
    cells[row] = row / design->n_pairs * design->n_arms;
  start_table (
      &rows, tailor_table_new ("differences", _ ("Paired differences"), TAILOR_JSON_OBJECTS, NULL),
      ~(tailor_study_design_get_varied (design, FALSE)
        | TAILOR_FACTOR_BIT (tailor_study_design_find_factor (design, "method"))));

  column = tailor_table_add_column (rows.table, &first);
  tailor_table_add_column (rows.table, &second);
  for (gsize p = 0; p < design->n_pairs; p++)
    {
      g_autofree char *a = tailor_study_design_describe_arm (design, design->pairs[p].first);
      g_autofree char *b = tailor_study_design_describe_arm (design, design->pairs[p].second);

      for (gsize row = p; row < rows.n; row += design->n_pairs)
        {
          tailor_table_set_text (rows.table, row, column, a);
          tailor_table_set_text (rows.table, row, column + 1, b);
        }
    }

  for (TailorMeasure m = 0; m < TAILOR_N_MEASURES; m++)
    if (tailor_measure_is_shown (m, TAILOR_SHOWN_IN_STUDY_MEANS)
        && tailor_study_means_has_difference (means, m))
      add_estimate (&rows, means->pairs, m);

  return rows.table;
}

static TailorTable *
tabulate_failures (Rows *rows, const TailorStudy *study, const TailorStudyMeans *means)
{
  static const TailorColumn first = { "first_failed", N_ ("First to fail"), TAILOR_COLUMN_NUMBER, 0,
                                      N_ ("The number of that replication") };
  static const TailorColumn reason = { "reason", N_ ("Its reason"), TAILOR_COLUMN_TEXT };
  gsize column;

  start_table (rows,
               tailor_table_new ("failures", _ ("Failed replications"), TAILOR_JSON_OBJECTS, NULL),
               ALL_FACTORS);
  add_counts (rows, study, means);
  column = tailor_table_add_column (rows->table, &first);
  tailor_table_add_column (rows->table, &reason);
  for (gsize row = 0; row < rows->n; row++)
    {
      const gsize run = means->failures[rows->cells[row]].first_row;
      TailorMeasures values;

      tailor_table_set_number (
          rows->table, row, column,
          tailor_study_design_get_replication (rows->design, run / means->n_cells));
      tailor_table_set_text (rows->table, row, column + 1,
                             tailor_study_read_row (study, run, &values));
    }

  return rows->table;
}

void
tailor_study_add_tables (TailorResult *result,
                         const TailorStudy *study,
                         const TailorStudyMeans *means,
                         gboolean with_overview)
{
  g_autofree gsize *cells = g_new (gsize, means->n_cells);
  Rows rows = { study->design, NULL, cells, means->n_cells };

  for (gsize cell = 0; cell < means->n_cells; cell++)
    cells[cell] = cell;

  if (with_overview)
    tailor_result_add_table (result, tabulate_summary (&rows, means));
  if (study->design->n_arms > 1 && study->design->n_conditions > 1)
    tailor_result_add_table (result, tabulate_arms (study->design, means));
  tailor_result_add_table (result, tabulate_cells (&rows, study, means));
  if (means->n_pairs > 0)
    tailor_result_add_table (result, tabulate_differences (study->design, means));
  if (tailor_study_means_has_bands (means))
    tailor_result_add_table (result, tabulate_bands (study->design, means));
  if (with_overview)
    tailor_result_add_table (result, tabulate_times (&rows, means));

  rows.n = 0;
  for (gsize cell = 0; cell < means->n_cells; cell++)
    if (means->failures[cell].count > 0)
      cells[rows.n++] = cell;
  if (rows.n > 0)
    tailor_result_add_table (result, tabulate_failures (&rows, study, means));
}
