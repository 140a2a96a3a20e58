#include <glib/gi18n.h>

#include "commands/data/tailor-inspect.h"
#include "plot/tailor-distribution.h"

void
tailor_inspect_add_scores (TailorResult *result, const double *counts, gsize top_score)
{
  static const TailorColumn columns[] = {
    { "score", N_ ("Score"), TAILOR_COLUMN_NUMBER },
    { "count", N_ ("Persons"), TAILOR_COLUMN_NUMBER },
    { NULL },
  };
  TailorTable *table =
      tailor_table_new ("score_distribution", _ ("Scores"), TAILOR_JSON_OBJECTS, columns);
  TailorFigure *figure =
      tailor_figure_new ("scores", _ ("Score distribution"),
                         _ ("A histogram of the number of persons at each score."));

  tailor_table_add_rows (table, top_score + 1);
  for (gsize score = 0; score <= top_score; score++)
    tailor_table_set_number (table, score, 0, score);
  tailor_table_set_numbers (table, 1, counts);
  tailor_result_add_table (result, table);

  tailor_figure_add_panel (figure,
                           &(TailorPanel){ .x = { _ ("Score"), TAILOR_AXIS_WHOLE },
                                           .y = { _ ("Persons"), TAILOR_AXIS_WHOLE, 0, NAN } });
  tailor_figure_add_distribution (
      figure, &(TailorLayer){ TAILOR_LAYER_HISTOGRAM, .n = top_score + 1, .y = counts });
  tailor_result_add_figure (result, figure);
}

void
tailor_inspect_add_item_figure (TailorResult *result,
                                const TailorAnswers *answers,
                                const TailorItemAnalysis *analysis,
                                const TailorItemVerdict *verdicts)
{
  TailorFigure *figure = tailor_figure_new (TAILOR_INSPECT_ITEM_FIGURE, _ ("Items"),
                                            _ ("Each item’s correlation with the rest of the test, "
                                               "against the share of persons who got it right."));
  const gsize n = answers->n_items;
  g_autofree double *sound = g_new (double, n);
  g_autofree double *suspect = g_new (double, n);
  gsize n_drawn = 0, n_suspect = 0;

  for (gsize j = 0; j < n; j++)
    {
      const gboolean doubted =
          verdicts[j] == TAILOR_VERDICT_MISKEYED || verdicts[j] == TAILOR_VERDICT_WEAK;

      sound[j] = doubted ? NAN : analysis->item_rest[j];
      suspect[j] = doubted ? analysis->item_rest[j] : NAN;
      n_drawn += !isnan (analysis->item_rest[j]);
      n_suspect += doubted;
    }

  tailor_figure_add_panel (
      figure, &(TailorPanel){
                  .x = { answers->points != NULL ? _ ("Share of the points") : _ ("Share right"),
                         TAILOR_AXIS_PERCENT, 0, 1 },
                  .y = { _ ("Item–rest correlation") } });
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_RULE_Y, .value = 0 });
  tailor_figure_add_layer (figure,
                           &(TailorLayer){ TAILOR_LAYER_POINTS, .n = n, .x = analysis->item_share,
                                           .y = sound, .labels = answers->item_labels });
  if (n_suspect > 0)
    tailor_figure_add_layer (
        figure, &(TailorLayer){ TAILOR_LAYER_POINTS, _ ("Needs a look"), TAILOR_COLOUR_VERMILION,
                                .marker = TAILOR_MARKER_DIAMOND, .n = n, .x = analysis->item_share,
                                .y = suspect, .labels = answers->item_labels });
  if (n_drawn == 0)
    tailor_figure_set_empty_reason (figure, _ ("No item has a correlation: that takes answers that "
                                               "vary, on the item and on the rest."));
  tailor_result_add_figure (result, figure);
}
