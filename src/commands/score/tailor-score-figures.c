#include <glib/gi18n.h>

#include "commands/score/tailor-score.h"
#include "core/tailor-statistics.h"
#include "plot/tailor-distribution.h"

/* The line falls between the last score that fails and the first that passes. */
static void
mark_cut (TailorFigure *figure, const TailorScoring *scoring)
{
  if (!isnan (scoring->cut))
    tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_RULE_X, _ ("Cut score"),
                                                     .dash = TAILOR_DASH_DASHED,
                                                     .value = scoring->cut - 0.5 });
}

static TailorFigure *
draw_conversion (const TailorScoring *scoring)
{
  const TailorConversion *conversion = scoring->conversion;
  const gsize n = conversion->top_score + 1;
  g_autofree double *scaled = g_new (double, n), *lower = g_new (double, n),
                    *upper = g_new (double, n);
  TailorFigure *figure = tailor_figure_new ("conversion", _ ("From raw score to scale"),
                                            _ ("The scaled score for each raw score, with the "
                                               "range that holds the truth 19 times in 20"));

  for (gsize score = 0; score < n; score++)
    {
      const double ability = conversion->abilities[score],
                   margin = TAILOR_Z_95 * conversion->errors[score];

      scaled[score] = tailor_scoring_to_scale (scoring, ability);
      lower[score] = tailor_scoring_to_scale (scoring, ability - margin);
      upper[score] = tailor_scoring_to_scale (scoring, ability + margin);
    }
  tailor_figure_add_panel (figure, &(TailorPanel){ .x = { _ ("Raw score"), TAILOR_AXIS_WHOLE },
                                                   .y = { _ ("Scaled score") } });
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_BAND,
                                                   _ ("Scaled score, and its range 19 times in 20"),
                                                   .n = n, .lower = lower, .upper = upper });
  tailor_figure_add_layer (
      figure, &(TailorLayer){ TAILOR_LAYER_LINE, _ ("Scaled score, and its range 19 times in 20"),
                              .marker = n <= 60 ? TAILOR_MARKER_CIRCLE : TAILOR_MARKER_NONE, .n = n,
                              .y = scaled });
  mark_cut (figure, scoring);

  return figure;
}

static TailorFigure *
draw_distribution (const TailorScoring *scoring)
{
  const gsize n = scoring->conversion->top_score + 1;
  g_autofree double *shares = g_new0 (double, n);
  TailorFigure *figure = tailor_figure_new (
      "distribution", _ ("Scores on the whole test"),
      _ ("The share of these persons at each score, beside that of the reference population"));

  for (gsize i = 0; i < scoring->answers->n_persons; i++)
    if (!isnan (scoring->whole_scores[i]))
      shares[MIN ((gsize) lround (scoring->whole_scores[i]), n - 1)] += 1.0 / scoring->n_scored;
  tailor_figure_add_panel (figure,
                           &(TailorPanel){ .x = { _ ("Raw score"), TAILOR_AXIS_WHOLE },
                                           .y = { _ ("Persons"), TAILOR_AXIS_PERCENT, 0, NAN } });
  tailor_figure_add_distribution (
      figure, &(TailorLayer){ TAILOR_LAYER_HISTOGRAM, _ ("These persons"), .n = n, .y = shares });
  tailor_figure_add_distribution (
      figure, &(TailorLayer){ TAILOR_LAYER_LINE, _ ("Reference population, by the model"),
                              TAILOR_COLOUR_VERMILION, .n = n, .y = scoring->conversion->shares });
  mark_cut (figure, scoring);

  return figure;
}

void
tailor_score_add_figures (TailorResult *result, const TailorScoring *scoring)
{
  tailor_result_add_figure (result, draw_conversion (scoring));
  tailor_result_add_figure (result, draw_distribution (scoring));
}
