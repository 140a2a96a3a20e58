#include <glib/gi18n.h>

#include "commands/equate/tailor-equate.h"

/* The methods are compared where all but this share of X's group, at each end, scored. */
#define TAIL 0.005

/* Linear methods are dashed. Two that lie close to another are in the table only. */
static const TailorLayer styles[TAILOR_N_EQUATING_METHODS] = {
  [TAILOR_EQUATE_EQUIPERCENTILE] = { .colour = TAILOR_COLOUR_INK },
  [TAILOR_EQUATE_LINEAR] = { .colour = TAILOR_COLOUR_INK, .dash = TAILOR_DASH_DASHED },
  [TAILOR_EQUATE_CHAINED_EQUIPERCENTILE] = { .colour = TAILOR_COLOUR_GREEN },
  [TAILOR_EQUATE_CHAINED_LINEAR] = { .colour = TAILOR_COLOUR_GREEN, .dash = TAILOR_DASH_DASHED },
  [TAILOR_EQUATE_FREQUENCY_ESTIMATION] = { .colour = TAILOR_COLOUR_VERMILION },
  [TAILOR_EQUATE_TUCKER] = { .colour = TAILOR_COLOUR_VERMILION, .dash = TAILOR_DASH_DASHED },
  [TAILOR_EQUATE_LEVINE] = { .colour = TAILOR_COLOUR_AMBER, .dash = TAILOR_DASH_DASHED },
  [TAILOR_EQUATE_IRT_OBSERVED_SCORE] = { .colour = TAILOR_COLOUR_SKY },
  [TAILOR_EQUATE_IRT_TRUE_SCORE] = { .colour = TAILOR_COLOUR_PURPLE },
};

static gboolean
is_drawn (TailorEquatingMethod method)
{
  return method != TAILOR_EQUATE_LEVINE_TRUE_SCORE && method != TAILOR_EQUATE_BRAUN_HOLLAND;
}

static TailorAxis
get_score_axis (TailorScoreRange range)
{
  return (TailorAxis){ _ ("Score on X"), TAILOR_AXIS_WHOLE, range.first, range.last };
}

/* Adds the conversion by @method, less @baseline (nullable) at each score of @range. The method in
 * force is blue, and has its interval. */
static void
add_conversion (TailorFigure *figure,
                const TailorEquateFindings *self,
                TailorEquatingMethod method,
                const double *baseline,
                TailorScoreRange range)
{
  const gsize n = range.last - range.first + 1;
  g_autofree double *x = g_new (double, n);
  g_autofree double *y = g_new (double, n);
  g_autofree double *lower = g_new (double, n);
  g_autofree double *upper = g_new (double, n);
  /* xgettext:no-c-format */
  const char *interval = _ ("95% interval");
  TailorLayer line = method == self->method ? (TailorLayer){ 0 } : styles[method];

  for (gsize i = 0, score = range.first; i < n; i++, score++)
    {
      x[i] = score;
      y[i] = self->conversions[method][score] - (baseline != NULL ? baseline[score] : 0);
      lower[i] = y[i] - tailor_equate_get_margin (self, score);
      upper[i] = y[i] + tailor_equate_get_margin (self, score);
    }

  if (method == self->method && !isnan (lower[0]))
    tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_BAND, interval, .n = n, .x = x,
                                                     .lower = lower, .upper = upper });
  line.kind = TAILOR_LAYER_LINE;
  line.label = _ (tailor_choices_find (tailor_equating_method_choices, method)->label);
  line.n = n;
  line.x = x;
  line.y = y;
  tailor_figure_add_layer (figure, &line);
}

/* Returns: (transfer full): for each score on X, the one with the same share of Y's points. */
static double *
new_same_shares (const TailorEquateFindings *self)
{
  const gsize top = tailor_equate_get_top (self, TAILOR_X);
  double *scores = g_new (double, top + 1);

  for (gsize x = 0; x <= top; x++)
    scores[x] = (double) x * tailor_equate_get_top (self, TAILOR_Y) / top;

  return scores;
}

/* Starts @figure with the conversion in force, less the scores of equally hard forms. */
static void
add_difference (TailorFigure *figure,
                const TailorEquateFindings *self,
                const double *same_shares,
                TailorScoreRange range)
{
  const gboolean same_length =
      tailor_equate_get_top (self, TAILOR_X) == tailor_equate_get_top (self, TAILOR_Y);

  tailor_figure_add_panel (
      figure, &(TailorPanel){ .x = get_score_axis (range),
                              .y = { same_length ? _ ("Points to add")
                                                 : _ ("Points to add to the same share of Y") } });
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_RULE_Y, _ ("Equally hard forms") });
  add_conversion (figure, self, self->method, same_shares, range);
}

static TailorFigure *
build_difference (const TailorEquateFindings *self, const double *same_shares)
{
  TailorFigure *figure = tailor_figure_new (
      "difference", _ ("Adjustment from X to Y"),
      _ ("How far each score’s equivalent lies from the score. Above 0, form X is the harder."));

  add_difference (figure, self, same_shares,
                  (TailorScoreRange){ 0, tailor_equate_get_top (self, TAILOR_X) });

  return figure;
}

static TailorFigure *
build_methods (const TailorEquateFindings *self, const double *same_shares)
{
  TailorFigure *figure = tailor_figure_new (
      "methods", _ ("How the methods differ"),
      _ ("Each method’s conversion, over the scores that nearly all of X’s group had."));
  const TailorScoreRange range = tailor_equate_get_range (self, TAIL);

  add_difference (figure, self, same_shares, range);
  for (TailorEquatingMethod method = 0; method < TAILOR_N_EQUATING_METHODS; method++)
    if (method != self->method && self->conversions[method] != NULL && is_drawn (method))
      add_conversion (figure, self, method, same_shares, range);

  return figure;
}

static TailorFigure *
build_conversion (const TailorEquateFindings *self, const double *same_shares)
{
  TailorFigure *figure = tailor_figure_new ("conversion", _ ("What a score on X is worth on Y"),
                                            _ ("The equivalent on Y of each score on X."));
  const TailorScoreRange all = { 0, tailor_equate_get_top (self, TAILOR_X) };

  tailor_figure_add_panel (
      figure, &(TailorPanel){ .x = get_score_axis (all), .y = { _ ("Equivalent on Y") } });
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_LINE, _ ("Equally hard forms"),
                                                   TAILOR_COLOUR_MUTED, TAILOR_DASH_DOTTED,
                                                   .n = all.last + 1, .y = same_shares });
  add_conversion (figure, self, self->method, NULL, all);

  return figure;
}

static TailorFigure *
build_scores (const TailorEquateFindings *self)
{
  TailorFigure *figure =
      tailor_figure_new ("scores", _ ("Scores on each form"),
                         _ ("The share of each form’s own group at each score, before equating."));

  tailor_figure_add_panel (figure, &(TailorPanel){ .x = { _ ("Score"), TAILOR_AXIS_WHOLE },
                                                   .y = { _ ("Persons"), TAILOR_AXIS_PERCENT } });
  for (TailorTestSide side = TAILOR_SIDES; side-- > 0;)
    {
      g_autoptr (TailorScores) shares = tailor_scores_copy (self->scores[side]);
      const double n_persons = tailor_scores_get_moments (shares).n_persons;

      for (gsize x = 0; x <= shares->n_items; x++)
        shares->counts[x] /= n_persons;
      tailor_figure_add_layer (
          figure,
          &(TailorLayer){ TAILOR_LAYER_HISTOGRAM, side == TAILOR_X ? _ ("Form X") : _ ("Form Y"),
                          side == TAILOR_X ? TAILOR_COLOUR_PURPLE : TAILOR_COLOUR_GREEN,
                          .n = shares->n_items + 1, .y = shares->counts });
    }

  return figure;
}

/* Adds as @layer the common items whose drift is as @drifts says. */
static void
add_common_items (TailorFigure *figure,
                  const TailorEquateFindings *self,
                  TailorLayer layer,
                  gboolean drifts)
{
  const guint n_items = self->equating->anchor->items->len;
  g_autofree double *x = g_new (double, n_items);
  g_autofree double *y = g_new (double, n_items);
  g_autoptr (TailorLabels) labels = tailor_labels_new ();

  for (guint c = 0; c < n_items; c++)
    {
      const TailorAnchorItem *item = tailor_equate_get_common_item (self, c);

      if (item->drifts != drifts || isnan (item->z))
        continue;

      x[layer.n] = item->difficulties[TAILOR_X];
      y[layer.n++] = item->difficulties[TAILOR_Y];
      tailor_labels_append (labels, tailor_equate_get_common_label (self, c, TAILOR_X), -1);
    }

  layer.x = x;
  layer.y = y;
  layer.labels = labels;
  if (layer.n > 0)
    tailor_figure_add_layer (figure, &layer);
}

static TailorFigure *
build_anchor (const TailorEquateFindings *self)
{
  TailorFigure *figure = tailor_figure_new (
      "anchor", _ ("Common items"),
      _ ("Each common item’s difficulty in both forms. One that drifts lies off the diagonal."));

  tailor_figure_add_panel (
      figure, &(TailorPanel){ .x = { _ ("Difficulty in X") }, .y = { _ ("Difficulty in Y") } });
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_DIAGONAL });
  add_common_items (figure, self, (TailorLayer){ TAILOR_LAYER_POINTS, _ ("Stable") }, FALSE);
  add_common_items (figure, self,
                    (TailorLayer){ TAILOR_LAYER_POINTS, _ ("Drifts"), TAILOR_COLOUR_VERMILION,
                                   .marker = TAILOR_MARKER_DIAMOND },
                    TRUE);

  return figure;
}

void
tailor_equate_add_figures (TailorResult *result, const TailorEquateFindings *self)
{
  g_autofree double *same_shares = new_same_shares (self);

  tailor_result_add_figure (result, build_difference (self, same_shares));
  tailor_result_add_figure (result, build_methods (self, same_shares));
  tailor_result_add_figure (result, build_conversion (self, same_shares));
  tailor_result_add_figure (result, build_scores (self));
  if (!isnan (self->equating->anchor->scatter))
    tailor_result_add_figure (result, build_anchor (self));
}
