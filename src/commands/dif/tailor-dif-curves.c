/* Each group's curve on each item. They are kept as a table, so that any item's can be drawn later.
 */

#include <glib/gi18n.h>

#include "commands/dif/tailor-dif-report.h"
#include "core/tailor-names.h"
#include "core/tailor-statistics.h"
#include "data/tailor-column-reader.h"
#include "stats/tailor-levels.h"

#define TABLE "curves"
/* A curve has a point for about so many persons, within the next two bounds. */
#define PERSONS_PER_POINT 50
#define MIN_POINTS 3
#define MAX_POINTS 8
#define MAX_NAME 30

enum
{
  ITEM,
  GROUP,
  SCORE,
  SHARE,
  ERROR,
};

static const TailorColumn columns[] = {
  [ITEM] = { "item", N_ ("Item"), TAILOR_COLUMN_TEXT },
  [GROUP] = { "group", N_ ("Group"), TAILOR_COLUMN_TEXT },
  [SCORE] = { "score", N_ ("Score"), TAILOR_COLUMN_NUMBER, 1, N_ ("In points on the whole test") },
  [SHARE] = { "share", N_ ("Points earned"), TAILOR_COLUMN_PERCENT, 1 },
  [ERROR] = { "share_se", N_ ("SE"), TAILOR_COLUMN_PERCENT, 1 },
  { NULL },
};

/* Cuts those who answered @item into equal parts. The @column has their places among @persons, who
 * are one group in rising order of score. */
static void
add_curve (TailorTable *table,
           const TailorDifReport *report,
           gsize item,
           const guint32 *persons,
           const TailorItemColumn *column)
{
  const TailorAnswers *answers = report->answers;
  TailorMoments scores[MAX_POINTS] = { { 0 } }, shares[MAX_POINTS] = { { 0 } };
  const gsize n_points = CLAMP (column->n / PERSONS_PER_POINT, MIN_POINTS, MAX_POINTS);

  if (2 * column->n < TAILOR_DIF_MIN_PERSONS)
    return;

  for (gsize rank = 0; rank < column->n; rank++)
    {
      const gsize point = rank * n_points / column->n;

      tailor_moments_add (&scores[point], report->scores[persons[column->persons[rank]]]);
      tailor_moments_add (&shares[point], (double) column->points[rank]
                                              / tailor_answers_get_full_points (answers, item));
    }

  for (gsize point = 0; point < n_points; point++)
    {
      const gsize row = tailor_table_add_rows (table, 1);

      tailor_table_set_text (table, row, ITEM, tailor_labels_get (answers->item_labels, item));
      tailor_table_set_text (
          table, row, GROUP,
          tailor_dif_report_name_group (report, report->groups->of_person[persons[0]]));
      tailor_table_set_number (table, row, SCORE, scores[point].mean);
      tailor_table_set_number (table, row, SHARE, shares[point].mean);
      tailor_table_set_number (table, row, ERROR, tailor_moments_get_se (&shares[point]));
    }
}

/* The rows go group by group, and a group's place gives it its colour. */
void
tailor_dif_add_curves (TailorResult *result, const TailorDifReport *report)
{
  const gsize n_persons = report->answers->n_persons;
  const TailorAnswers cells = tailor_answers_borrow_cells (report->answers);
  TailorTable *table = tailor_table_new (TABLE, _ ("Curves"), TAILOR_JSON_NONE, columns);
  g_autofree guint32 *order = g_new (guint32, n_persons);
  g_autofree guint32 *persons = g_new (guint32, n_persons);
  guint32 groups[TAILOR_N_SERIES_COLOURS];
  const gsize n_groups = tailor_dif_report_choose_drawn (report, groups);

  tailor_order (report->scores, n_persons, order);
  for (gsize g = 0; g < n_groups; g++)
    {
      g_autoptr (TailorAnswers) group = NULL;
      g_autoptr (TailorColumnReader) reader = NULL;
      g_auto (TailorItemColumn) column = { 0 };
      gsize n = 0;

      for (gsize place = 0; place < n_persons; place++)
        if (report->groups->of_person[order[place]] == groups[g])
          persons[n++] = order[place];
      group = tailor_answers_select (&cells, persons, n, NULL, 0);
      reader = tailor_column_reader_new (group);
      for (gsize j = 0; j < group->n_items; j++)
        {
          tailor_column_reader_read (reader, j, &column);
          add_curve (table, report, j, persons, &column);
        }
    }
  tailor_result_add_table (result, table);
}

/* Draws the rows from @first to @end, which are those of the @series-th group on one item. */
static void
draw_curve (TailorFigure *figure, const TailorTable *table, gsize first, gsize end, guint series)
{
  const double *shares = tailor_table_get_numbers (table, SHARE) + first;
  const gsize n = MIN (end - first, MAX_POINTS);
  double lower[MAX_POINTS], upper[MAX_POINTS];
  g_autofree char *name =
      tailor_name_abridge (tailor_table_get_text (table, first, GROUP), MAX_NAME);

  for (gsize point = 0; point < n; point++)
    {
      const double margin = 2 * tailor_table_get_number (table, first + point, ERROR);

      lower[point] = MAX (shares[point] - margin, 0);
      upper[point] = MIN (shares[point] + margin, 1);
    }
  tailor_figure_add_layer (
      figure, &(TailorLayer){ TAILOR_LAYER_LINE, name, series % TAILOR_N_SERIES_COLOURS,
                              .marker = TAILOR_MARKER_CIRCLE + series % (TAILOR_N_MARKERS - 1),
                              .n = n, .x = tailor_table_get_numbers (table, SCORE) + first,
                              .y = shares, .lower = lower, .upper = upper });
}

static gboolean
is_same (const TailorTable *table, gsize column, gsize row, gsize other)
{
  return g_str_equal (tailor_table_get_text (table, row, column),
                      tailor_table_get_text (table, other, column));
}

/* Returns whether any group has a curve on the item called @name. */
static gboolean
draw_item (TailorFigure *figure, const TailorTable *table, const char *name)
{
  const gsize n_rows = tailor_table_get_n_rows (table);
  g_autofree char *title = tailor_name_abridge (name, MAX_NAME);
  gboolean has_any = FALSE;
  guint series = 0;

  tailor_figure_add_panel (
      figure, &(TailorPanel){ title, .x = { _ ("Score on the whole test"), .shared = TRUE },
                              .y = { _ ("Points earned"), TAILOR_AXIS_PERCENT, 0, 1 } });
  for (gsize first = 0, end = 0; first < n_rows; first = end)
    {
      while (end < n_rows && is_same (table, ITEM, first, end)
             && is_same (table, GROUP, first, end))
        end++;
      series += first > 0 && !is_same (table, GROUP, first, first - 1);
      if (g_str_equal (tailor_table_get_text (table, first, ITEM), name))
        {
          draw_curve (figure, table, first, end, series);
          has_any = TRUE;
        }
    }

  return has_any;
}

TailorFigure *
tailor_dif_plot_curves (const TailorResult *result, const guint32 *items, gsize n_items)
{
  const TailorTable *names = tailor_result_find_table (result, TAILOR_DIF_ITEM_TABLE);
  const TailorTable *table = tailor_result_find_table (result, TABLE);
  TailorFigure *figure = tailor_figure_new (
      TAILOR_DIF_CURVE_FIGURE, _ ("Curves by group"),
      _ ("The share of an item’s points that each group earned, against the score on the "
         "whole test. On a fair item the curves coincide."));
  gboolean has_any = FALSE;

  for (gsize k = 0; k < n_items && table != NULL; k++)
    has_any |= draw_item (figure, table, tailor_table_get_text (names, items[k], 0));
  if (!has_any)
    tailor_figure_set_empty_reason (figure,
                                    _ ("Too few persons of each group answered for a curve."));

  return figure;
}
