#include <glib/gi18n.h>

#include "commands/compare/tailor-compare-verdict.h"
#include "commands/compare/tailor-compare-views.h"
#include "commands/run/tailor-run-decisions.h"
#include "commands/run/tailor-run-summary.h"
#include "simulation/tailor-measures.h"

/* The default target, as a share of the whole test's validity. */
#define TARGET_SHARE 0.95

static const TailorChoice unreached[] = { { "", N_ ("Not reached") }, { NULL } };

static double
mean (const TailorMoments *moments)
{
  return tailor_moments_get_mean (moments);
}

TailorColumn
tailor_compare_method_column (const TailorMethodComparison *comparison)
{
  const TailorSettingSpec *spec = tailor_settings_find (comparison->methods[0].settings, "method");

  return (TailorColumn){ spec->name, spec->label, .wording = spec->choices };
}

/* In a simulation, and on real answers. */
static const TailorColumn validity_columns[] = {
  { "validity", N_ ("Validity"), TAILOR_COLUMN_NUMBER, 3,
    N_ ("Spearman’s correlation of the persons’ scores with their true ability") },
  { "validity", N_ ("Validity"), TAILOR_COLUMN_NUMBER, 3,
    N_ ("Spearman’s correlation of the persons’ scores with their score on held-out items") },
};

static const TailorColumn *
get_validity_column (const TailorMethodComparison *comparison)
{
  return comparison->plan.has_cut ? tailor_measure_column (TAILOR_MEASURE_DECISION_AGREEMENT, FALSE)
                                  : &validity_columns[comparison->plan.is_real];
}

/* What it cost beforehand. A bank's own calibration, and true parameters, have no known cost. */
static double
get_cost (const TailorMethodSummary *summary)
{
  if (summary->precalibration == NULL)
    return summary->own.responses.n > 0 ? 0 : NAN;

  return summary->precalibration->n_sample_responses > 0
             ? (double) summary->precalibration->n_sample_responses
             : NAN;
}

/* Adds the columns that every table of tests begins with. */
static TailorTable *
new_tests_table (const char *name, const char *title, const TailorMethodComparison *comparison)
{
  const gboolean real = tailor_method_comparison_is_real (comparison);
  const TailorColumn columns[] = {
    tailor_compare_method_column (comparison),
    *tailor_measure_column (TAILOR_MEASURE_RESPONSES_PER_PERSON, real),
    *get_validity_column (comparison),
    comparison->plan.has_cut
        ? (TailorColumn){ "decision_agreement_se", N_ ("SE"), TAILOR_COLUMN_PERCENT, 1,
                          N_ ("The standard error of the agreement, over persons and "
                              "replications") }
        : (TailorColumn){ "validity_se", N_ ("SE"), TAILOR_COLUMN_NUMBER, 3,
                          N_ ("The standard error of the validity, over replications") },
    { NULL },
  };
  TailorTable *table = tailor_table_new (name, title, TAILOR_JSON_OBJECTS, columns);

  for (gsize m = 0; m < comparison->n_methods; m++)
    tailor_table_set_text (table, tailor_table_add_rows (table, 1), 0, comparison->methods[m].name);

  return table;
}

/* Sets a cell, and adds its column if this is the first. */
static void
set_cell (TailorTable *table, gsize row, const TailorColumn *column, double value)
{
  const gssize found = tailor_table_find_column (table, column->key);

  tailor_table_set_number (
      table, row, found >= 0 ? (gsize) found : tailor_table_add_column (table, column), value);
}

static void
set_measures (TailorTable *table,
              gsize row,
              const TailorMethodComparison *comparison,
              const TailorTestRecord *test,
              TailorMeasureSet measures)
{
  while (measures != 0)
    {
      const TailorMeasure measure = tailor_bits_pop (&measures);

      set_cell (table, row, tailor_measure_column (measure, comparison->plan.is_real),
                mean (&test->totals.measures[measure]));
    }
}

/* Those of the decisions, but for the agreement, which stands in the place of the validity. */
static TailorMeasureSet
get_decision_measures (const TailorMethodComparison *comparison)
{
  const TailorMeasureNeeds given = (comparison->plan.has_cut ? TAILOR_GIVEN_CUT : 0)
                                   | (comparison->plan.is_real ? 0 : TAILOR_GIVEN_TRUE_SCORES);

  return tailor_measures_select (TAILOR_SHOWN_WITH_DECISIONS, given)
         & ~TAILOR_MEASURE_BIT (TAILOR_MEASURE_DECISION_AGREEMENT);
}

static void
set_test (TailorTable *table,
          gsize row,
          const TailorMethodComparison *comparison,
          const TailorTestRecord *test)
{
  tailor_table_set_number (table, row, 1, mean (&test->responses));
  tailor_table_set_number (table, row, 2, mean (&test->validity));
  tailor_table_set_number (table, row, 3,
                           comparison->plan.has_cut
                               ? tailor_test_record_get_se (test, comparison->plan.is_real)
                               : tailor_moments_get_se (&test->validity));
  set_measures (table, row, comparison, test, get_decision_measures (comparison));
}

static void
set_worth (TailorTable *table, gsize row, TailorInterval worth)
{
  set_cell (table, row,
            &(TailorColumn){ "equivalent_length", N_ ("Worth in random items"),
                             TAILOR_COLUMN_NUMBER, 1,
                             N_ ("The number of random items that do as well; empty where even all "
                                 "that could be asked fall short") },
            worth.estimate);
  set_cell (table, row,
            &(TailorColumn){ "equivalent_lower", N_ ("Lower"), TAILOR_COLUMN_NUMBER, 1,
                             N_ ("Of the worth’s confidence interval (95%)") },
            worth.lower);
  set_cell (table, row,
            &(TailorColumn){ "equivalent_upper", N_ ("Upper"), TAILOR_COLUMN_NUMBER, 1,
                             N_ ("Of the worth’s confidence interval (95%)") },
            worth.upper);
}

static void
set_own_test (TailorTable *table,
              gsize row,
              const TailorMethodComparison *comparison,
              const TailorMethodSummary *summary,
              double target)
{
  set_test (table, row, comparison, &summary->own);
  set_cell (
      table, row,
      comparison->plan.has_cut
          ? &tailor_random_agreement_column
          : &(TailorColumn){ "fixed_validity", N_ ("Validity of random items"),
                             TAILOR_COLUMN_NUMBER, 3,
                             N_ ("The validity of as many random items, averaged over draws") },
      mean (&summary->baseline));
  set_worth (table, row, tailor_verdict_get_worth (comparison, &summary->own));
  set_cell (table, row,
            &(TailorColumn){ "length_needed", N_ ("Length for the target"), TAILOR_COLUMN_NUMBER, 1,
                             N_ ("The responses per person that reach the target"),
                             .wording = unreached },
            tailor_validity_curve_find_responses (
                tailor_method_comparison_get_curve (comparison, summary), target));
  set_cell (table, row,
            &(TailorColumn){ "calibration_responses", N_ ("Calibration responses"),
                             TAILOR_COLUMN_NUMBER, 0,
                             N_ ("The responses of other persons that it needed beforehand; empty "
                                 "where it was handed the parameters") },
            get_cost (summary));
  set_measures (table, row, comparison, &summary->own,
                TAILOR_MEASURE_BIT (TAILOR_MEASURE_MAX_EXPOSURE)
                    | TAILOR_MEASURE_BIT (TAILOR_MEASURE_OVERLAP)
                    | TAILOR_MEASURE_BIT (TAILOR_MEASURE_UNUSED));
  if (comparison->plan.is_real)
    set_measures (table, row, comparison, &summary->own,
                  TAILOR_MEASURE_BIT (TAILOR_MEASURE_PERSON_VALIDITY));
  else if (comparison->plan.has_cut)
    set_cell (table, row, &validity_columns[FALSE],
              mean (&summary->own.totals.measures[TAILOR_MEASURE_PERSON_VALIDITY]));
  set_cell (table, row, &tailor_abilities_used_column,
            summary->n_abilities > 0 ? (double) summary->n_abilities : NAN);
}

/* Returns: (transfer none): @summary, or one without any result if it cannot be judged. */
static const TailorMethodSummary *
get_shown (const TailorMethodSummary *summary)
{
  static const TailorMethodSummary blank = { .curve.n_points = 1 };

  return summary->failure == NULL ? summary : &blank;
}

static TailorTable *
new_methods_table (const TailorMethodComparison *comparison, double target)
{
  TailorTable *table = new_tests_table ("methods", _ ("Each method’s own test"), comparison);

  for (gsize m = 0; m < comparison->n_methods; m++)
    set_own_test (table, m, comparison, get_shown (&comparison->methods[m]), target);

  return table;
}

static TailorTable *
new_common_table (const TailorMethodComparison *comparison)
{
  g_autofree char *title =
      g_strdup_printf (_ ("At the common length of %zu"), comparison->plan.length);
  TailorTable *table = new_tests_table ("common", title, comparison);

  for (gsize m = 0; m < comparison->n_methods; m++)
    {
      const TailorTestRecord *test =
          tailor_verdict_get_test (comparison, get_shown (&comparison->methods[m]));

      set_test (table, m, comparison, test);
      set_worth (table, m, tailor_verdict_get_worth (comparison, test));
      set_cell (table, m,
                &(TailorColumn){ "gained", N_ ("Beats the fixed test"), TAILOR_COLUMN_FLAG, 0,
                                 N_ ("By enough to matter, and with all of the worth’s interval "
                                     "above its own length") },
                test->validity.n > 0
                    ? (double) (tailor_verdict_get_gain (comparison, test) == TAILOR_GAIN_CLEAR)
                    : NAN);
    }

  return table;
}

static TailorTable *
new_curves_table (const TailorMethodComparison *comparison)
{
  const gboolean real = tailor_method_comparison_is_real (comparison);
  const TailorColumn columns[] = {
    tailor_compare_method_column (comparison),
    { "length", N_ ("Length"), TAILOR_COLUMN_NUMBER, 0, N_ ("The most that a person was asked") },
    *tailor_measure_column (TAILOR_MEASURE_RESPONSES_PER_PERSON, real),
    *get_validity_column (comparison),
    { NULL },
  };
  TailorTable *table = tailor_table_new (
      "curves", comparison->plan.has_cut ? _ ("Decisions by length") : _ ("Validity by length"),
      TAILOR_JSON_OBJECTS, columns);

  for (gsize m = 0; m < comparison->n_methods; m++)
    {
      const TailorValidityCurve *curve =
          tailor_method_comparison_get_curve (comparison, &comparison->methods[m]);

      for (gsize k = 0; k < curve->n_points && comparison->methods[m].failure == NULL; k++)
        {
          const gsize row = tailor_table_add_rows (table, 1);

          tailor_table_set_text (table, row, 0, comparison->methods[m].name);
          tailor_table_set_number (table, row, 1, curve->lengths[k]);
          tailor_table_set_number (table, row, 2, mean (&curve->points[k].responses));
          tailor_table_set_number (table, row, 3, mean (&curve->points[k].validity));
          set_measures (table, row, comparison, &curve->points[k],
                        get_decision_measures (comparison));
          if (curve->certainties[k] > 0)
            set_cell (table, row,
                      &(TailorColumn){ "certainty", N_ ("Certainty"), TAILOR_COLUMN_NUMBER, 2 },
                      curve->certainties[k]);
        }
    }

  return table;
}

/* Returns: (nullable): the best short form, if it was chosen and can be judged. */
static const TailorMethodSummary *
find_short_form (const TailorMethodComparison *comparison)
{
  TAILOR_FOR_EACH_SUMMARY (summary, comparison)
    if (summary->traits & TAILOR_METHOD_IS_BEST_FORM)
      return summary;

  return NULL;
}

static void
add_notes (TailorResult *result, const TailorMethodComparison *comparison)
{
  const TailorMethodSummary *form = find_short_form (comparison);

  for (gsize m = 0; m < comparison->n_methods; m++)
    if (comparison->methods[m].failure != NULL)
      tailor_notes_add (result->notes, TAILOR_NOTE_WARNING, _ ("“%s” cannot be judged. %s"),
                        tailor_method_get_label (comparison->methods[m].name),
                        comparison->methods[m].failure);

  TAILOR_FOR_EACH_SUMMARY (summary, comparison)
    {
      const TailorTestRecord *test = tailor_verdict_get_test (comparison, summary);
      const double by_short_form =
          form != NULL ? tailor_validity_curve_find_validity (&form->curve, mean (&test->responses))
                       : NAN;
      g_autofree char *cost =
          tailor_precalibration_describe (summary->precalibration, summary->name);

      if (cost != NULL)
        tailor_notes_add (result->notes, TAILOR_NOTE_INFO, "%s", cost);
      for (guint n = 0; summary->notes != NULL && n < summary->notes->len; n++)
        {
          const TailorNote *note = summary->notes->pdata[n];

          tailor_notes_add (result->notes, note->severity, "%s: %s",
                            tailor_method_get_label (summary->name), note->text);
        }
      if (summary->n_abilities > 1)
        tailor_notes_add (result->notes, TAILOR_NOTE_INFO,
                          _ ("%s: it used up to %zu abilities, such as content areas or passages."),
                          tailor_method_get_label (summary->name), summary->n_abilities);
      if (!comparison->plan.has_cut && summary->traits & TAILOR_METHOD_ADAPTS
          && mean (&test->validity) <= by_short_form)
        tailor_notes_add (
            result->notes, TAILOR_NOTE_INFO,
            _ ("%s: its validity of %.3f does not beat the %.3f of the best short form "
               "of the same length."),
            tailor_method_get_label (summary->name), mean (&test->validity), by_short_form);
    }
}

void
tailor_compare_add_tables (TailorResult *result,
                           const TailorMethodComparison *comparison,
                           double target)
{
  tailor_result_add_table (result, new_methods_table (comparison, target));
  if (!comparison->plan.has_cut)
    tailor_result_add_table (result, new_common_table (comparison));
  tailor_result_add_table (result, new_curves_table (comparison));
}

void
tailor_compare_add_lengths (TailorResult *result,
                            const TailorMethodComparison *comparison,
                            double target)
{
  TAILOR_FOR_EACH_SUMMARY (summary, comparison)
    {
      const char *label = tailor_method_get_label (summary->name);
      g_autofree char *key = g_strconcat ("length_needed.", summary->name, NULL);
      g_autofree char *title =
          comparison->plan.has_cut
              ? g_strdup_printf (_ ("%s: length for %g%% agreement"), label, 100 * target)
              : g_strdup_printf (_ ("%s: length for validity %.2f"), label, target);

      if (!isnan (target))
        tailor_result_add_headline (
            result,
            &(TailorColumn){ key, title, TAILOR_COLUMN_NUMBER, 1,
                             N_ ("The responses per person that reach the target"),
                             .wording = unreached },
            tailor_validity_curve_find_responses (
                tailor_method_comparison_get_curve (comparison, summary), target));
    }
}

void
tailor_compare_add_details (TailorResult *result, const TailorMethodComparison *comparison)
{
  tailor_result_add_value (
      result, &(TailorColumn){ "replications", N_ ("Replications"), TAILOR_COLUMN_NUMBER },
      comparison->n_replications);
  tailor_result_add_value (result,
                           &(TailorColumn){ "common_length", N_ ("Common length"),
                                            TAILOR_COLUMN_NUMBER, 0,
                                            N_ ("The limit at which the methods are judged") },
                           comparison->plan.length);
  add_notes (result, comparison);
}

void
tailor_compare_summarise (TailorResult *result,
                          const TailorMethodComparison *comparison,
                          double target)
{
  const double full = tailor_method_comparison_get_full_validity (comparison);
  const double sought = isnan (target) ? floor (100 * TARGET_SHARE * full) / 100 : target;

  result->sentence = tailor_verdict_describe (comparison);
  tailor_compare_add_lengths (result, comparison, sought);
  tailor_result_add_value (
      result, &(TailorColumn){ "target_validity", N_ ("Target validity"), TAILOR_COLUMN_NUMBER, 3 },
      sought);
  tailor_result_add_value (
      result,
      &(TailorColumn){ "full_validity", N_ ("Validity of all that could be asked"),
                       TAILOR_COLUMN_NUMBER, 3,
                       N_ ("Of the full score on every item that could be asked") },
      full);
  tailor_compare_add_details (result, comparison);
  tailor_compare_add_tables (result, comparison, sought);
}
