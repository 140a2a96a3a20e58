#include <glib/gi18n.h>

#include "commands/dif/tailor-dif-report.h"
#include "core/tailor-names.h"

#define MAX_CURVES 6
#define MAX_NAME 30

typedef enum
{
  NO_VERDICT,
  NEGLIGIBLE,
  DOUBTFUL,
  FLAGGED,
  N_LOOKS,
} Look;

static const TailorLayer looks[] = {
  [NO_VERDICT] = { TAILOR_LAYER_POINTS, N_ ("No verdict"), TAILOR_COLOUR_MUTED,
                   .marker = TAILOR_MARKER_RING },
  [NEGLIGIBLE] = { TAILOR_LAYER_POINTS, N_ ("Negligible"), TAILOR_COLOUR_INK,
                   .marker = TAILOR_MARKER_CIRCLE },
  [DOUBTFUL] = { TAILOR_LAYER_POINTS, N_ ("Class B or C, not confirmed"), TAILOR_COLOUR_AMBER,
                 .marker = TAILOR_MARKER_SQUARE },
  [FLAGGED] = { TAILOR_LAYER_POINTS, N_ ("Needs a look"), TAILOR_COLOUR_PURPLE,
                .marker = TAILOR_MARKER_DIAMOND },
};

static Look
get_look (const TailorItemDif *item)
{
  if (tailor_item_dif_is_flagged (item))
    return FLAGGED;

  return item->ets == TAILOR_ETS_NONE ? NO_VERDICT
         : item->ets == TAILOR_ETS_A  ? NEGLIGIBLE
                                      : DOUBTFUL;
}

/* The other items stay in the layer as NAN, so that a point's index is its item's. Returns whether
 * any has this @look. */
static gboolean
add_deltas (TailorFigure *figure, const TailorDifReport *report, Look look)
{
  const gsize n = report->answers->n_items;
  g_autofree double *values = g_new (double, 4 * n);
  double *places = values, *deltas = values + n, *lower = values + 2 * n, *upper = values + 3 * n;
  TailorLayer layer = looks[look];
  gboolean has_any = FALSE;

  for (gsize j = 0; j < n; j++)
    {
      const TailorItemDif *item = &tailor_dif_report_find_gravest (report, j)->dif->items[j];

      places[j] = j + 1.0;
      deltas[j] = get_look (item) == look ? item->mh.delta : NAN;
      lower[j] = deltas[j] - 2 * item->mh.delta_error;
      upper[j] = deltas[j] + 2 * item->mh.delta_error;
      has_any |= !isnan (deltas[j]);
    }
  layer.label = _ (layer.label);
  layer.n = n;
  layer.x = places;
  layer.y = deltas;
  layer.lower = lower;
  layer.upper = upper;
  layer.tag = TAILOR_DIF_ITEM_TAG;
  layer.labels = report->answers->item_labels;
  if (has_any)
    tailor_figure_add_layer (figure, &layer);

  return has_any;
}

static TailorFigure *
plot_deltas (const TailorDifReport *report)
{
  TailorFigure *figure = tailor_figure_new (
      TAILOR_DIF_ITEM_FIGURE, _ ("Which group each item favours"),
      _ ("Each item’s Mantel-Haenszel delta with two standard errors to either side. Between "
         "the dashed lines it is negligible."));
  g_autofree char *focal =
      tailor_name_quote (tailor_dif_report_name_group (report, report->comparisons[0].focal));
  g_autofree char *title = report->n_comparisons == 1
                               ? g_strdup_printf (_ ("Advantage of %s (delta)"), focal)
                               : g_strdup (_ ("Focal group’s advantage (delta)"));
  gboolean has_any = FALSE;

  tailor_figure_add_panel (
      figure, &(TailorPanel){ .x = { _ ("Item"), TAILOR_AXIS_WHOLE }, .y = { title } });
  for (int delta = -1; delta <= 1; delta++)
    tailor_figure_add_layer (
        figure, &(TailorLayer){ TAILOR_LAYER_RULE_Y, .value = delta,
                                .dash = delta != 0 ? TAILOR_DASH_DASHED : TAILOR_DASH_SOLID });
  for (Look look = 0; look < N_LOOKS; look++)
    has_any |= add_deltas (figure, report, look);
  if (!has_any)
    tailor_figure_set_empty_reason (
        figure, _ ("The groups have no persons with the same score on the same items."));

  return figure;
}

/* Each group's share that reaches each score, which is its pass rate if the cut lay there. */
static TailorFigure *
plot_scores (const TailorDifReport *report)
{
  TailorFigure *figure = tailor_figure_new ("scores", _ ("Scores by group"),
                                            _ ("The share of each group that reaches each score."));
  const gsize n_scores = report->top_score + 1;
  guint32 groups[TAILOR_N_SERIES_COLOURS];
  const gsize n_groups = tailor_dif_report_choose_drawn (report, groups);

  tailor_figure_add_panel (
      figure, &(TailorPanel){ .x = { _ ("Score on the whole test"), TAILOR_AXIS_WHOLE },
                              .y = { _ ("Persons who reach it"), TAILOR_AXIS_PERCENT, 0, 1 } });
  if (!isnan (report->cut))
    tailor_figure_add_layer (
        figure, &(TailorLayer){ TAILOR_LAYER_RULE_X, _ ("Cut score"), .value = report->cut });
  for (gsize g = 0; g < n_groups; g++)
    {
      g_autofree double *shares = g_new0 (double, n_scores);
      g_autofree char *name =
          tailor_name_abridge (tailor_dif_report_name_group (report, groups[g]), MAX_NAME);

      for (gsize i = 0; i < report->answers->n_persons; i++)
        if (report->groups->of_person[i] == groups[g])
          shares[lround (report->scores[i])] += 1.0 / report->groups->sizes[groups[g]];
      for (gsize score = n_scores - 1; score > 0; score--)
        shares[score - 1] = MIN (shares[score - 1] + shares[score], 1);
      tailor_figure_add_layer (
          figure, &(TailorLayer){ TAILOR_LAYER_LINE, name, g, .n = n_scores, .y = shares });
    }

  return figure;
}

void
tailor_dif_add_figures (TailorResult *result, const TailorDifReport *report, gssize item)
{
  g_autofree guint32 *order = g_new (guint32, report->answers->n_items);
  const gsize n_flagged = tailor_dif_report_order_items (report, order);

  if (item >= 0)
    order[0] = item;
  tailor_result_add_figure (result, plot_deltas (report));
  tailor_result_add_figure (
      result,
      tailor_dif_plot_curves (result, order, item >= 0 ? 1 : CLAMP (n_flagged, 1, MAX_CURVES)));
  tailor_result_add_figure (result, plot_scores (report));
}
