#include <glib/gi18n.h>

#include "commands/compare/tailor-compare-views.h"
#include "commands/run/tailor-method-style.h"

#define FIRST_PERCENTILE 5
#define N_PERCENTILES 91

/* Returns: (transfer none): the title of a panel whose numbers come from simulated examinees. */
static const char *
describe_simulated (const TailorMethodComparison *comparison)
{
  if (!tailor_method_comparison_is_real (comparison))
    return _ ("Simulated examinees");
  if (comparison->plan.is_incomplete)
    return _ ("Simulated examinees, offered all of these items as calibrated");

  return _ ("Simulated examinees, on these items as calibrated");
}

/* Returns: (transfer none) (nullable): the same for a panel of the comparison's own examinees. */
static const char *
describe_examinees (const TailorMethodComparison *comparison)
{
  return tailor_method_comparison_is_real (comparison) ? NULL : describe_simulated (comparison);
}

/* Returns: (transfer full): what the line of the longest fixed test stands for. */
static char *
describe_whole_test (const TailorComparisonPlan *plan)
{
  if (plan->n_held_out == 0)
    return g_strdup (_ ("Whole test, raw score"));
  if (plan->is_incomplete)
    return g_strdup (_ ("All of a person’s items that are not held out, Rasch score"));

  return g_strdup_printf (_ ("The %zu of %zu items that are not held out, raw score"),
                          plan->n_items, plan->n_items + plan->n_held_out);
}

static TailorLayer
get_random_style (const TailorComparisonPlan *plan)
{
  if (plan->is_incomplete)
    return (TailorLayer){ TAILOR_LAYER_LINE, _ ("Random items, Rasch score"), TAILOR_COLOUR_INK };

  return tailor_method_style (tailor_method_find_by_traits (TAILOR_METHOD_IS_BASELINE)->name,
                              TAILOR_LAYER_LINE);
}

/* Draws @measure, or the validity for TAILOR_N_MEASURES, at the points from a little below
 * @shortest to a little above @longest. */
static void
add_curve (TailorFigure *figure,
           TailorLayer layer,
           const TailorValidityCurve *curve,
           TailorMeasure measure,
           gsize shortest,
           gsize longest)
{
  double x[TAILOR_MAX_CURVE_POINTS + 1], y[TAILOR_MAX_CURVE_POINTS + 1];

  for (gsize k = 0; k < curve->n_points; k++)
    {
      const TailorTestRecord *point = &curve->points[k];

      if (4 * curve->lengths[k] < 3 * shortest || 4 * curve->lengths[k] > 5 * longest
          || point->responses.n == 0)
        continue;
      x[layer.n] = tailor_moments_get_mean (&point->responses);
      y[layer.n++] = tailor_moments_get_mean (
          measure < TAILOR_N_MEASURES ? &point->totals.measures[measure] : &point->validity);
    }
  layer.x = x;
  layer.y = y;
  tailor_figure_add_layer (figure, &layer);
}

static TailorFigure *
new_validity_figure (const TailorMethodComparison *comparison)
{
  const gboolean real = tailor_method_comparison_is_real (comparison);
  g_autofree char *whole = describe_whole_test (&comparison->plan);
  TailorFigure *figure =
      tailor_figure_new ("validity", _ ("Validity against test length"),
                         _ ("A curve for each method, with all that could be asked as a line. "
                            "Higher and further left is better."));
  gsize shortest = 0, longest = comparison->plan.n_items;

  tailor_figure_add_panel (
      figure, &(TailorPanel){ describe_examinees (comparison),
                              .x = { _ ("Responses per person"), TAILOR_AXIS_LINEAR, 0, NAN },
                              .y = { real ? _ ("Validity, by held-out items") : _ ("Validity") } });
  tailor_figure_add_layer (
      figure, &(TailorLayer){ TAILOR_LAYER_RULE_Y, whole, .dash = TAILOR_DASH_DASHED,
                              .value = tailor_method_comparison_get_full_validity (comparison) });
  TAILOR_FOR_EACH_SUMMARY (summary, comparison)
    if (summary->curve.n_points > 0)
      {
        shortest = summary->curve.lengths[0];
        longest = summary->curve.lengths[summary->curve.n_points - 1];
        add_curve (figure, tailor_method_style (summary->name, TAILOR_LAYER_LINE), &summary->curve,
                   TAILOR_N_MEASURES, shortest, longest);
      }
  add_curve (figure, get_random_style (&comparison->plan), &comparison->fixed, TAILOR_N_MEASURES,
             shortest, longest);
  tailor_figure_add_layer (
      figure, &(TailorLayer){ TAILOR_LAYER_RULE_X, _ ("Common length"), .dash = TAILOR_DASH_DOTTED,
                              .value = tailor_validity_curve_get_at (&comparison->fixed,
                                                                     comparison->plan.length)
                                           ->responses.mean });

  return figure;
}

static void
add_efficiency (TailorFigure *figure, TailorTable *table, const TailorMethodSummary *summary)
{
  const gsize first = tailor_table_add_rows (table, N_PERCENTILES);
  TailorLayer band = tailor_method_style (summary->name, TAILOR_LAYER_BAND);
  TailorLayer line = tailor_method_style (summary->name, TAILOR_LAYER_LINE);

  for (gsize k = 0; k < N_PERCENTILES; k++)
    {
      const TailorInterval re = tailor_regression_get_efficiency (
          &summary->regressions[0], &summary->regressions[1], FIRST_PERCENTILE + k);
      const double numbers[] = { FIRST_PERCENTILE + k, re.estimate, re.lower, re.upper };

      tailor_table_set_text (table, first + k, 0, summary->name);
      for (gsize c = 0; c < G_N_ELEMENTS (numbers); c++)
        tailor_table_set_number (table, first + k, c + 1, numbers[c]);
    }

  band.n = line.n = N_PERCENTILES;
  band.x = line.x = tailor_table_get_numbers (table, 1) + first;
  line.y = tailor_table_get_numbers (table, 2) + first;
  line.marker = TAILOR_MARKER_NONE;
  band.lower = tailor_table_get_numbers (table, 3) + first;
  band.upper = tailor_table_get_numbers (table, 4) + first;
  tailor_figure_add_layer (figure, &band);
  tailor_figure_add_layer (figure, &line);
}

static gboolean
has_examinees (const TailorMethodSummary *summary)
{
  return tailor_regression_count (&summary->regressions[0]) >= TAILOR_MIN_EXAMINEES;
}

static void
add_efficiencies (TailorResult *result,
                  const TailorMethodComparison *comparison,
                  const char *lacking)
{
  const TailorColumn columns[] = {
    tailor_compare_method_column (comparison),
    { "percentile", N_ ("Percentile"), TAILOR_COLUMN_NUMBER },
    { "re", N_ ("Relative efficiency"), TAILOR_COLUMN_NUMBER, 2,
      N_ ("Against a random fixed test of the same length") },
    { "lower", N_ ("Lower"), TAILOR_COLUMN_NUMBER, 2, N_ ("Of the 95% band") },
    { "upper", N_ ("Upper"), TAILOR_COLUMN_NUMBER, 2, N_ ("Of the 95% band") },
    { NULL },
  };
  TailorTable *table = tailor_table_new (
      "efficiency", _ ("Efficiency against the fixed test, on simulated examinees"),
      TAILOR_JSON_OBJECTS, columns);
  TailorFigure *figure =
      tailor_figure_new ("efficiency", _ ("Efficiency against a fixed test of the same length"),
                         _ ("Lord’s relative efficiency by ability, on a logarithmic axis, with "
                            "95% bands. Above 1 the method measures better than random items."));

  tailor_figure_add_panel (
      figure, &(TailorPanel){ describe_simulated (comparison),
                              .x = { _ ("Percentile of ability"), TAILOR_AXIS_LINEAR, 0, 100 },
                              .y = { _ ("Relative efficiency"), TAILOR_AXIS_RATIO } });
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_RULE_Y, .value = 1 });
  TAILOR_FOR_EACH_SUMMARY (summary, comparison)
    if (!(summary->traits & TAILOR_METHOD_IS_BASELINE) && has_examinees (summary))
      add_efficiency (figure, table, summary);
  if (tailor_table_get_n_rows (table) == 0)
    tailor_figure_set_empty_reason (
        figure, lacking != NULL ? lacking
                                : _ ("This needs a method other than the fixed test, and at least "
                                     "500 examinees over all replications."));

  tailor_result_add_table (result, table);
  tailor_result_add_figure (result, figure);
}

static void
add_errors (TailorResult *result, const TailorMethodComparison *comparison, const char *lacking)
{
  TailorTable *table = tailor_table_new (
      "errors", _ ("Error by ability decile, on simulated examinees"), TAILOR_JSON_OBJECTS,
      (const TailorColumn[]){ { "decile", N_ ("Decile"), TAILOR_COLUMN_NUMBER }, { NULL } });
  TailorFigure *figure =
      tailor_figure_new ("error", _ ("Error by ability decile"),
                         _ ("The root mean square error of each method’s scores, put on the scale "
                            "of normalised ranks. Lower is better."));

  tailor_table_add_rows (table, TAILOR_N_DECILES);
  for (guint decile = 0; decile < TAILOR_N_DECILES; decile++)
    tailor_table_set_number (table, decile, 0, decile + 1);
  tailor_figure_add_panel (
      figure,
      &(TailorPanel){ describe_simulated (comparison),
                      .x = { _ ("Decile of ability"), TAILOR_AXIS_WHOLE, 0.5, 10.5 },
                      .y = { _ ("Error, in standard deviations"), TAILOR_AXIS_LINEAR, 0, NAN } });

  TAILOR_FOR_EACH_SUMMARY (summary, comparison)
    {
      TailorLayer layer = tailor_method_style (summary->name, TAILOR_LAYER_LINE);
      const gsize column = tailor_table_add_column (
          table, &(TailorColumn){ summary->name, layer.label, TAILOR_COLUMN_NUMBER, 3 });

      for (guint decile = 0; decile < TAILOR_N_DECILES; decile++)
        tailor_table_set_number (table, decile, column,
                                 tailor_regression_get_error (&summary->regressions[0], decile));
      layer.n = TAILOR_N_DECILES;
      layer.x = tailor_table_get_numbers (table, 0);
      layer.y = tailor_table_get_numbers (table, column);
      tailor_figure_add_layer (figure, &layer);
    }
  tailor_figure_set_empty_reason (figure, lacking);

  tailor_result_add_table (result, table);
  tailor_result_add_figure (result, figure);
}

static TailorFigure *
new_exposure_figure (const TailorMethodComparison *comparison)
{
  TailorFigure *figure =
      tailor_figure_new ("exposure", _ ("Item exposure"),
                         _ ("The share of persons who were asked each item, from the most used "
                            "item down. A flat curve uses the items evenly."));
  g_autofree double *x = g_new (double, comparison->plan.n_items);
  g_autofree double *y = g_new (double, comparison->plan.n_items);

  tailor_figure_add_panel (
      figure, &(TailorPanel){ describe_examinees (comparison),
                              .x = { _ ("Items, from the most used"), TAILOR_AXIS_WHOLE },
                              .y = { _ ("Persons asked"), TAILOR_AXIS_PERCENT, 0, 1.02 } });
  TAILOR_FOR_EACH_SUMMARY (summary, comparison)
    {
      TailorLayer layer = tailor_method_style (summary->name, TAILOR_LAYER_LINE);

      for (; layer.n < comparison->plan.n_items; layer.n++)
        {
          x[layer.n] = layer.n + 1;
          y[layer.n] = tailor_moments_get_mean (&summary->exposure[layer.n]);
        }
      layer.x = x;
      layer.y = y;
      layer.marker = TAILOR_MARKER_NONE;
      tailor_figure_add_layer (figure, &layer);
    }

  return figure;
}

/* Cumulative, so that a test of one length and a test of many share an axis. */
static TailorFigure *
new_lengths_figure (const TailorMethodComparison *comparison)
{
  TailorFigure *figure = tailor_figure_new (
      "lengths", _ ("Distribution of test lengths"),
      _ ("The share of persons whose test had ended after each number of items."));
  g_autofree double *shares = g_new (double, comparison->plan.n_items + 2);

  tailor_figure_add_panel (
      figure, &(TailorPanel){ describe_examinees (comparison),
                              .x = { _ ("Items asked"), TAILOR_AXIS_WHOLE, 0, NAN },
                              .y = { _ ("Persons finished"), TAILOR_AXIS_PERCENT, 0, 1.02 } });
  TAILOR_FOR_EACH_SUMMARY (summary, comparison)
    {
      TailorLayer layer = tailor_method_style (summary->name, TAILOR_LAYER_STEPS);
      double total = 0;

      for (gsize length = 0; length <= comparison->plan.n_items; length++)
        {
          total += summary->length_counts[length];
          shares[length] = shares[length + 1] = total;
          /* The last step is drawn one item wide. */
          if (summary->length_counts[length] > 0)
            layer.n = length + 2;
        }
      for (gsize k = 0; k < layer.n; k++)
        shares[k] /= total;
      layer.y = shares;
      layer.marker = TAILOR_MARKER_NONE;
      tailor_figure_add_layer (figure, &layer);
    }

  return figure;
}

void
tailor_compare_add_score_figures (TailorResult *result,
                                  const TailorMethodComparison *comparison,
                                  const char *lacking)
{
  tailor_result_add_figure (result, new_validity_figure (comparison));
  add_efficiencies (result, comparison, lacking);
  add_errors (result, comparison, lacking);
}

/* A panel with each method's curve of @measure. It is one of a pair if it @is_titled. */
static void
add_decision_panel (TailorFigure *figure,
                    const TailorMethodComparison *comparison,
                    TailorMeasure measure,
                    gboolean is_titled)
{
  const char *name = _ (tailor_measure_column (measure, FALSE)->title);

  tailor_figure_add_panel (
      figure, &(TailorPanel){
                  is_titled ? name : describe_examinees (comparison),
                  .x = { _ ("Responses per person"), TAILOR_AXIS_LINEAR, 0, NAN },
                  .y = { is_titled ? _ ("Persons") : name, TAILOR_AXIS_PERCENT, .shared = TRUE } });
  TAILOR_FOR_EACH_SUMMARY (summary, comparison)
    add_curve (figure, tailor_method_style (summary->name, TAILOR_LAYER_LINE), &summary->curve,
               measure, 0, comparison->plan.n_items);
}

void
tailor_compare_add_decision_figures (TailorResult *result,
                                     const TailorMethodComparison *comparison,
                                     double target)
{
  TailorFigure *figure =
      tailor_figure_new ("decisions", _ ("Same decision as the whole test"),
                         _ ("A curve for each method against its mean length. One that stops when "
                            "it is sure has a point for "
                            "each certainty. Higher and further left is better."));

  add_decision_panel (figure, comparison, TAILOR_MEASURE_DECISION_AGREEMENT, FALSE);
  add_curve (
      figure,
      (TailorLayer){ TAILOR_LAYER_LINE, _ ("Random items, equated cut"), TAILOR_COLOUR_MUTED },
      &comparison->fixed, TAILOR_N_MEASURES, comparison->plan.length / 4, comparison->plan.longest);
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_RULE_Y, _ ("Target"),
                                                   .dash = TAILOR_DASH_DASHED, .value = target });
  tailor_result_add_figure (result, figure);

  figure = tailor_figure_new ("false-decisions", _ ("False passes and false fails"),
                              _ ("The shares of all persons who get another decision than the "
                                 "whole test’s. Lower is better."));
  add_decision_panel (figure, comparison, TAILOR_MEASURE_FALSE_PASSES, TRUE);
  add_decision_panel (figure, comparison, TAILOR_MEASURE_FALSE_FAILS, TRUE);
  tailor_result_add_figure (result, figure);
  if (comparison->plan.is_real)
    return;

  figure = tailor_figure_new ("accuracy", _ ("Accuracy and consistency"),
                              _ ("How often the decision is the one that the true score deserves, "
                                 "and how often a retest repeats it."));
  add_decision_panel (figure, comparison, TAILOR_MEASURE_DECISION_ACCURACY, TRUE);
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_RULE_Y, _ ("Whole test"),
                                                   .dash = TAILOR_DASH_DASHED,
                                                   .value = comparison->accuracy.mean });
  add_decision_panel (figure, comparison, TAILOR_MEASURE_DECISION_CONSISTENCY, TRUE);
  tailor_result_add_figure (result, figure);
}

void
tailor_compare_add_usage_figures (TailorResult *result, const TailorMethodComparison *comparison)
{
  tailor_result_add_figure (result, new_exposure_figure (comparison));
  tailor_result_add_figure (result, new_lengths_figure (comparison));
}
