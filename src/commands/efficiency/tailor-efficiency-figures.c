#include "commands/efficiency/tailor-efficiency-report.h"

#include <glib/gi18n.h>
#include <gsl/gsl_cdf.h>

#include "forms/efficiency/tailor-quick.h"
#include "plot/tailor-distribution.h"

typedef double Values[TAILOR_PERCENTILES];

static const TailorColour side_colours[] = { TAILOR_COLOUR_GREEN, TAILOR_COLOUR_PURPLE };

static const char *
get_side_label (TailorTestSide side)
{
  return side == TAILOR_Y ? _ ("Test Y") : _ ("Test X");
}

/* Fills @x with the place of each percentile on the axis that the user chose. */
static TailorAxis
place_percentiles (const TailorEfficiencyReport *self, double *x)
{
  const TailorEfficiencyEstimate *by_items = tailor_efficiency_report_get_items (self);

  switch (tailor_settings_get_choice (self->request->settings, "axis"))
    {
    case TAILOR_EFFICIENCY_AXIS_TRUE_SCORE:
      memcpy (x, self->leading->curve.true_score[TAILOR_X], sizeof (Values));
      return (TailorAxis){ _ ("True score on test X") };
    case TAILOR_EFFICIENCY_AXIS_ABILITY:
      for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
        x[i] = by_items != NULL ? by_items->curve.ability[i]
                                : gsl_cdf_ugaussian_Pinv (tailor_curve_share (i));
      return (TailorAxis){ by_items != NULL ? _ ("Ability") : _ ("Ability (normal score)") };
    default:
      for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
        x[i] = i + 1;
      return (TailorAxis){ _ ("Percentile"), TAILOR_AXIS_LINEAR, 0, 100 };
    }
}

/* Adds @layer, as a line of the ratios that @log_re stands for. */
static void
add_ratios (TailorFigure *figure, TailorLayer layer, const double *x, const double *log_re)
{
  Values ratios;

  tailor_fill_ratios (ratios, log_re, 0, NULL);
  layer.n = TAILOR_PERCENTILES;
  layer.x = x;
  layer.y = ratios;
  tailor_figure_add_layer (figure, &layer);
}

/* Adds @layer as a band about the curve or the range, wider by @width (nullable) on each side. */
static void
add_band (TailorFigure *figure,
          const TailorEfficiencyReport *self,
          TailorLayer layer,
          const double *x,
          const double *width)
{
  Values lower, upper;

  tailor_fill_ratios (lower, tailor_efficiency_report_get_edge (self, -1), -1, width);
  tailor_fill_ratios (upper, tailor_efficiency_report_get_edge (self, 1), 1, width);
  layer.n = TAILOR_PERCENTILES;
  layer.x = x;
  layer.lower = lower;
  layer.upper = upper;
  tailor_figure_add_layer (figure, &layer);
}

/* Formula 16 is solid and formula 7 dashed, as in Lord's Figure 1. */
static TailorLayer
style_method (const TailorEfficiencyReport *self, const TailorEfficiencyEstimate *estimate)
{
  return (TailorLayer){
    TAILOR_LAYER_LINE,
    tailor_efficiency_report_get_label (self, "method", estimate->method),
    estimate == self->leading ? TAILOR_COLOUR_BLUE : TAILOR_COLOUR_VERMILION,
    estimate->method == TAILOR_EFFICIENCY_BY_ITEMS && self->overlaid != NULL ? TAILOR_DASH_DASHED
                                                                             : TAILOR_DASH_SOLID,
  };
}

/* Wide enough for every line, and for the band except where it flares in the tails. */
static TailorAxis
fit_ratio_axis (const TailorEfficiencyReport *self)
{
  double reach = log (1.7);

  for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
    {
      const double own = fmax (tailor_efficiency_report_get_edge (self, 1)[i],
                               -tailor_efficiency_report_get_edge (self, -1)[i]);

      reach = fmax (reach, fmax (own, fabs (self->truth[i])));
      reach = fmax (reach, fmax (self->highest[i], -self->lowest[i]));
      if (self->overlaid != NULL)
        reach = fmax (reach, fabs (self->overlaid->curve.log_re[i]));
      if (self->band != NULL && fabs (tailor_curve_share (i) - 0.5) < 0.4)
        reach = fmax (reach, own + self->band->simultaneous[i]);
    }

  return (TailorAxis){ _ ("Efficiency (above 1, Y is better)"), TAILOR_AXIS_RATIO,
                       exp (-1.2 * reach), exp (1.2 * reach) };
}

static TailorFigure *
build_efficiency (const TailorEfficiencyReport *self)
{
  TailorFigure *figure =
      tailor_figure_new ("efficiency", _ ("Efficiency of test Y relative to test X"),
                         _ ("Above the line at 1, test Y measures better; below it, test X does."));
  const gboolean is_range = tailor_efficiency_report_is_range (self);
  const TailorLayer edge = { TAILOR_LAYER_LINE, _ ("Range without KR-20"),
                             is_range ? TAILOR_COLOUR_BLUE : TAILOR_COLOUR_AMBER,
                             TAILOR_DASH_DASH_DOT };
  Values x;

  tailor_figure_add_panel (
      figure, &(TailorPanel){ .x = place_percentiles (self, x), .y = fit_ratio_axis (self) });
  if (self->band != NULL)
    add_band (figure, self,
              (TailorLayer){ TAILOR_LAYER_BAND, _ ("95% band, simultaneous"),
                             .emphasis = TAILOR_EMPHASIS_FAINT },
              x, self->band->simultaneous);
  if (is_range)
    add_band (figure, self, (TailorLayer){ TAILOR_LAYER_BAND, edge.label }, x, NULL);
  else if (self->band != NULL)
    add_band (figure, self, (TailorLayer){ TAILOR_LAYER_BAND, _ ("95% band, pointwise") }, x,
              self->band->pointwise);
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_RULE_Y, .value = 1 });

  if (tailor_efficiency_estimate_lacks_k (self->leading))
    {
      add_ratios (figure, edge, x, self->lowest);
      add_ratios (figure, edge, x, self->highest);
    }
  if (!isnan (tailor_curve_central_mean (self->truth)))
    add_ratios (figure,
                (TailorLayer){ TAILOR_LAYER_LINE, _ ("Simulated truth"), TAILOR_COLOUR_INK,
                               TAILOR_DASH_DOTTED },
                x, self->truth);
  if (self->overlaid != NULL)
    add_ratios (figure, style_method (self, self->overlaid), x, self->overlaid->curve.log_re);
  if (!is_range)
    add_ratios (figure, style_method (self, self->leading), x, self->leading->curve.log_re);

  return figure;
}

static void
add_distribution (TailorFigure *figure,
                  const TailorEfficiencyEstimate *estimate,
                  TailorTestSide side)
{
  const TailorScores *scores = estimate->scores[side];
  const gsize n = scores->n_items + 1;
  const double n_persons = tailor_scores_get_moments (scores).n_persons;
  g_autofree double *fitted = tailor_quick_smooth (scores);

  for (gsize x = 0; x < n; x++)
    fitted[x] = n_persons
                * (estimate->method == TAILOR_EFFICIENCY_QUICK
                       ? fitted[x]
                       : tailor_true_scores_get_fitted (estimate->fit, side, x));

  tailor_figure_add_panel (figure, &(TailorPanel){ get_side_label (side),
                                                   { _ ("Number right"), TAILOR_AXIS_WHOLE },
                                                   { _ ("Persons") } });
  tailor_figure_add_distribution (figure,
                                  &(TailorLayer){ TAILOR_LAYER_HISTOGRAM, _ ("Observed"),
                                                  TAILOR_COLOUR_SKY, .n = n, .y = scores->counts });
  tailor_figure_add_distribution (figure, &(TailorLayer){ TAILOR_LAYER_LINE, _ ("Fitted"),
                                                          TAILOR_COLOUR_INK, .n = n, .y = fitted });
}

static TailorFigure *
build_distributions (const TailorEfficiencyEstimate *estimate)
{
  TailorFigure *figure = tailor_figure_new (
      "distributions", _ ("Score distributions"),
      _ ("The observed scores of each test, with the distribution that was fitted to them."));

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    add_distribution (figure, estimate, side);

  return figure;
}

static void
add_side_line (TailorFigure *figure,
               TailorTestSide side,
               const char *label,
               TailorDash dash,
               const double *x,
               const double *y)
{
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_LINE, label, side_colours[side],
                                                   dash, .n = TAILOR_PERCENTILES, .x = x, .y = y });
}

static TailorFigure *
build_errors (const TailorEfficiencyCurve *curve)
{
  TailorFigure *figure =
      tailor_figure_new ("errors", _ ("Conditional standard errors"),
                         _ ("The standard error of the total score at each true score."));

  tailor_figure_add_panel (
      figure, &(TailorPanel){ .x = { _ ("True score") },
                              .y = { _ ("Standard error"), TAILOR_AXIS_LINEAR, 0, NAN } });
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    add_side_line (figure, side, get_side_label (side), TAILOR_DASH_SOLID, curve->true_score[side],
                   curve->error[side]);

  return figure;
}

static TailorFigure *
build_equipercentile (const TailorEfficiencyCurve *curve)
{
  TailorFigure *figure = tailor_figure_new (
      "equipercentile", _ ("Equipercentile function"),
      _ ("The true score on test Y that has the same percentile as each true score on test X."));

  tailor_figure_add_panel (figure, &(TailorPanel){ .x = { _ ("True score on test X") },
                                                   .y = { _ ("True score on test Y") } });
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_DIAGONAL });
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_LINE, .n = TAILOR_PERCENTILES,
                                                   .x = curve->true_score[TAILOR_X],
                                                   .y = curve->true_score[TAILOR_Y] });

  return figure;
}

static TailorFigure *
build_information (const TailorEfficiencyCurve *curve)
{
  const char *const labels[][TAILOR_SIDES] = { { _ ("Y, total score"), _ ("X, total score") },
                                               { _ ("Y, Fisher"), _ ("X, Fisher") } };
  TailorFigure *figure =
      tailor_figure_new ("information", _ ("Information functions"),
                         _ ("The information of each test’s total score, and the Fisher "
                            "information that the best weighting of its items would give."));

  tailor_figure_add_panel (
      figure, &(TailorPanel){ .x = { _ ("Ability") },
                              .y = { _ ("Information"), TAILOR_AXIS_LINEAR, 0, NAN } });
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      add_side_line (figure, side, labels[0][side], TAILOR_DASH_SOLID, curve->ability,
                     curve->information[side]);
      add_side_line (figure, side, labels[1][side], TAILOR_DASH_DOTTED, curve->ability,
                     curve->fisher[side]);
    }

  return figure;
}

static TailorFigure *
build_drift (const TailorEfficiencyReport *self)
{
  const TailorAnswers *y = self->problem->pair->forms[TAILOR_Y].answers;
  TailorFigure *figure = tailor_figure_new (
      "drift", _ ("Common items"),
      _ ("The difficulty of each common item in both groups. Items far from the diagonal drift."));
  g_autofree double *first = g_new (double, y->n_items);
  g_autofree double *second = g_new (double, y->n_items);

  tailor_figure_add_panel (figure, &(TailorPanel){ .x = { _ ("Difficulty in X’s group") },
                                                   .y = { _ ("Difficulty in Y’s group") } });
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_DIAGONAL });
  for (gboolean drifts = FALSE; drifts <= TRUE; drifts++)
    {
      g_autoptr (TailorLabels) labels = tailor_labels_new ();
      gsize n = 0;

      for (gsize j = 0; j < y->n_items; j++)
        if (!isnan (self->drift[j].z) && self->drift[j].drifts == drifts)
          {
            first[n] = self->drift[j].difficulties[0];
            second[n++] = self->drift[j].difficulties[1];
            tailor_labels_append (labels, tailor_labels_get (y->item_labels, j), -1);
          }
      if (n > 0)
        tailor_figure_add_layer (
            figure, &(TailorLayer){ TAILOR_LAYER_POINTS, drifts ? _ ("Drifting") : _ ("Stable"),
                                    drifts ? TAILOR_COLOUR_VERMILION : TAILOR_COLOUR_BLUE,
                                    .marker = drifts ? TAILOR_MARKER_DIAMOND : TAILOR_MARKER_CIRCLE,
                                    .n = n, .x = first, .y = second, .labels = labels });
    }

  return figure;
}

void
tailor_efficiency_report_write_figures (const TailorEfficiencyReport *self, TailorResult *result)
{
  const TailorEfficiencyEstimate *by_scores = tailor_efficiency_report_get_scores (self);
  const TailorEfficiencyEstimate *by_items = tailor_efficiency_report_get_items (self);

  tailor_result_add_figure (result, build_efficiency (self));
  if (by_scores != NULL)
    tailor_result_add_figure (result, build_distributions (by_scores));
  if (by_items != NULL)
    tailor_result_add_figure (result, build_information (&by_items->curve));
  if (!tailor_efficiency_report_is_range (self))
    tailor_result_add_figure (result, build_errors (&self->leading->curve));
  tailor_result_add_figure (result, build_equipercentile (&self->leading->curve));
  if (self->drift != NULL)
    tailor_result_add_figure (result, build_drift (self));
}
