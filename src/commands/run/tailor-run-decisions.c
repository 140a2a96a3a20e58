#include "commands/run/tailor-run-decisions.h"

#include <glib/gi18n.h>

#include "core/tailor-sentences.h"

/* From this share of persons on one side of the cut, that share is mentioned. */
#define LOPSIDED 0.85
/* Of more persons than this, an evenly spaced sample is drawn. */
#define MAX_DRAWN 5000

const TailorColumn tailor_random_agreement_column = {
  "fixed_decision_agreement",
  N_ ("Same decision by random items"),
  TAILOR_COLUMN_PERCENT,
  1,
  N_ ("Of as many random items, with a cut that passes as many persons as the whole test’s"),
};

void
tailor_decisions_add_values (TailorResult *result, double cut, double pass_rate, double accuracy)
{
  tailor_result_add_value (result,
                           &(TailorColumn){ "cut_score", N_ ("Lowest passing score"),
                                            TAILOR_COLUMN_NUMBER, 0, N_ ("On the whole test") },
                           ceil (cut));
  tailor_result_add_value (result,
                           &(TailorColumn){ "whole_share_passed", N_ ("Passed the whole test"),
                                            TAILOR_COLUMN_PERCENT, 1 },
                           pass_rate);
  if (!isnan (accuracy))
    tailor_result_add_value (
        result,
        &(TailorColumn){
            "whole_accuracy", N_ ("Accuracy of the whole test"), TAILOR_COLUMN_PERCENT, 1,
            N_ ("The share of persons who get the decision that their true score deserves") },
        accuracy);
}

void
tailor_decisions_describe (GString *text,
                           double responses,
                           gsize n_items,
                           gboolean has_gaps,
                           double agreement)
{
  /* Short of everyone, it must not read as 100%. */
  const double percent = agreement < 1 ? fmin (100 * agreement, 99.9) : 100;

  if (has_gaps)
    tailor_sentences_add (
        text,
        _ ("%.1f items on average give the same decision as all of a candidate’s answers "
           "for %.1f%% of candidates."),
        responses, percent);
  else
    tailor_sentences_add (
        text,
        _ ("%.1f items on average give the same decision as all %zu for %.1f%% of candidates."),
        responses, n_items, percent);
}

void
tailor_decisions_describe_errors (GString *text, const TailorMeasures *measures)
{
  if (measures->decision_agreement < 1)
    tailor_sentences_add (
        text, _ ("%.1f%% pass who would fail the whole test, and %.1f%% fail who would pass it."),
        100 * measures->false_passes, 100 * measures->false_fails);
  if (!isnan (measures->decision_consistency))
    tailor_sentences_add (text,
                          _ ("By their true scores the decision is right for %.1f%%, and a retest "
                             "repeats it for %.1f%%."),
                          100 * measures->decision_accuracy, 100 * measures->decision_consistency);
}

void
tailor_decisions_describe_base_rate (GString *text, double pass_rate)
{
  if (pass_rate >= LOPSIDED)
    tailor_sentences_add (text, _ ("Passing everyone without a test would agree for %.1f%%."),
                          100 * pass_rate);
  else if (1 - pass_rate >= LOPSIDED)
    tailor_sentences_add (text, _ ("Failing everyone without a test would agree for %.1f%%."),
                          100 * (1 - pass_rate));
}

void
tailor_run_add_decision_columns (TailorTable *persons,
                                 const TailorOutcome *outcome,
                                 const TailorWholeTest *whole)
{
  static const TailorChoice decisions[] = {
    { "true", N_ ("Passed") },
    { "false", N_ ("Not passed") },
    { NULL },
  };
  const gsize n = whole->n_persons;
  g_autofree double *values = g_new (double, n);

  tailor_table_add_numbers (
      persons,
      &(TailorColumn){ "pass_chance", N_ ("Chance of passing"), TAILOR_COLUMN_PERCENT, 0,
                       N_ ("That the whole test would give a pass, by the answers that were asked"),
                       "person_pass_chances" },
      outcome->estimates.pass_chances);
  for (gsize i = 0; i < n; i++)
    values[i] = outcome->n_asked[i] > 0 ? (double) outcome->estimates.passes[i] : NAN;
  tailor_table_add_numbers (persons,
                            &(TailorColumn){ "decision", N_ ("Decision"), TAILOR_COLUMN_FLAG, 0,
                                             NULL, "person_decisions", decisions },
                            values);
  for (gsize i = 0; i < n; i++)
    values[i] = isnan (whole->scores[i])
                    ? NAN
                    : (double) tailor_score_passes (whole->scores[i], outcome->rules.cut);
  tailor_table_add_numbers (
      persons,
      &(TailorColumn){ "whole_decision", N_ ("Whole test’s decision"), TAILOR_COLUMN_FLAG, 0,
                       N_ ("By all the person’s answers"), "whole_decisions", decisions },
      values);
}

/* Adds the persons whose decision less the whole test's is @difference. */
static void
add_persons (TailorFigure *figure,
             TailorLayer layer,
             int difference,
             const TailorRun *run,
             const TailorOutcome *outcome,
             const TailorWholeTest *whole)
{
  const gsize n_drawn = MIN (whole->n_persons, MAX_DRAWN);
  g_autofree guint32 *persons = g_new (guint32, n_drawn);
  g_autofree double *x = g_new (double, n_drawn);
  g_autofree double *y = g_new (double, n_drawn);
  g_autoptr (TailorLabels) labels = NULL;

  for (gsize k = 0; k < n_drawn; k++)
    {
      const gsize i = k * whole->n_persons / n_drawn;

      if (isnan (whole->scores[i])
          || outcome->estimates.passes[i]
                     - tailor_score_passes (whole->scores[i], outcome->rules.cut)
                 != difference)
        continue;
      persons[layer.n] = i;
      x[layer.n] = whole->scores[i];
      y[layer.n++] = outcome->n_asked[i];
    }
  if (layer.n == 0)
    return;

  layer.x = x;
  layer.y = y;
  layer.labels = labels =
      tailor_labels_select (run->cohort->answers->person_labels, persons, layer.n);
  tailor_figure_add_layer (figure, &layer);
}

TailorFigure *
tailor_run_decisions_figure (const TailorRun *run,
                             const TailorOutcome *outcome,
                             const TailorWholeTest *whole)
{
  TailorFigure *figure = tailor_figure_new ("decisions", _ ("Who needed how many items"),
                                            _ ("Each person’s length of test, against their score "
                                               "on the whole test. Those who got another "
                                               "decision than the whole test’s are marked."));

  tailor_figure_add_panel (figure,
                           &(TailorPanel){ .x = { _ ("Score on the whole test") },
                                           .y = { _ ("Items asked"), TAILOR_AXIS_WHOLE, 0, NAN } });
  add_persons (figure,
               (TailorLayer){ TAILOR_LAYER_POINTS, _ ("Same decision"), TAILOR_COLOUR_MUTED,
                              .emphasis = TAILOR_EMPHASIS_FAINT },
               0, run, outcome, whole);
  add_persons (figure,
               (TailorLayer){ TAILOR_LAYER_POINTS, _ ("False passes"), TAILOR_COLOUR_VERMILION,
                              .marker = TAILOR_MARKER_TRIANGLE },
               1, run, outcome, whole);
  add_persons (figure,
               (TailorLayer){ TAILOR_LAYER_POINTS, _ ("False fails"), TAILOR_COLOUR_BLUE,
                              .marker = TAILOR_MARKER_SQUARE },
               -1, run, outcome, whole);
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_RULE_X, _ ("Cut"),
                                                   .dash = TAILOR_DASH_DASHED,
                                                   .value = ceil (outcome->rules.cut) - 0.5 });

  return figure;
}
