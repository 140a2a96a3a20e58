#include <glib/gi18n.h>

#include "commands/compare/tailor-compare-views.h"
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

static const TailorColumn *
get_validity_column (gboolean real)
{
  static const TailorColumn columns[] = {
    { "validity", N_ ("Validity"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("Spearman’s correlation of the persons’ scores with their true ability") },
    { "validity", N_ ("Validity"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("Spearman’s correlation of the persons’ scores with their share right on held-out "
          "items") },
  };

  return &columns[real];
}

/* What it cost beforehand. A bank's own calibration, and true parameters, have no known cost. */
static double
get_cost (const TailorMethodSummary *summary)
{
  if (summary->precalibration == NULL)
    return 0;

  return summary->precalibration->n_sample_responses > 0
             ? (double) summary->precalibration->n_sample_responses
             : NAN;
}

static TailorTable *
new_methods_table (const TailorMethodComparison *comparison, gboolean real, double target)
{
  const TailorColumn columns[] = {
    tailor_compare_method_column (comparison),
    *tailor_measure_column (TAILOR_MEASURE_RESPONSES_PER_PERSON, real),
    *get_validity_column (real),
    { "validity_se", N_ ("SE"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("The standard error of the validity, over replications") },
    { "fixed_validity", N_ ("Validity of random items"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("The validity of as many random items, the same for everyone, averaged over draws") },
    { "equivalent_length", N_ ("Worth in random items"), TAILOR_COLUMN_NUMBER, 1,
      N_ ("The length of a random fixed test with the same validity; empty where even the whole "
          "test falls short") },
    { "length_needed", N_ ("Length for the target"), TAILOR_COLUMN_NUMBER, 1,
      N_ ("The responses per person that reach the target validity"), .wording = unreached },
    { "calibration_responses", N_ ("Calibration responses"), TAILOR_COLUMN_NUMBER, 0,
      N_ ("The responses of other persons that it needed beforehand; empty where it was handed the "
          "parameters") },
    *tailor_measure_column (TAILOR_MEASURE_MAX_EXPOSURE, real),
    *tailor_measure_column (TAILOR_MEASURE_OVERLAP, real),
    *tailor_measure_column (TAILOR_MEASURE_UNUSED, real),
    real ? *tailor_measure_column (TAILOR_MEASURE_PERSON_VALIDITY, TRUE) : (TailorColumn){ NULL },
    { NULL },
  };
  TailorTable *table = tailor_table_new ("methods", _ ("Methods"), TAILOR_JSON_OBJECTS, columns);

  for (gsize m = 0; m < comparison->n_methods; m++)
    {
      const TailorMethodSummary *summary = &comparison->methods[m];
      const double numbers[] = {
        mean (&summary->totals.measures[TAILOR_MEASURE_RESPONSES_PER_PERSON]),
        mean (&summary->validity),
        tailor_moments_get_se (&summary->validity),
        mean (&summary->baseline),
        tailor_validity_curve_find_responses (&comparison->fixed, mean (&summary->validity)),
        tailor_validity_curve_find_responses (
            tailor_method_comparison_get_curve (comparison, summary), target),
        get_cost (summary),
        mean (&summary->exposure[0]),
        mean (&summary->totals.measures[TAILOR_MEASURE_OVERLAP]),
        mean (&summary->totals.measures[TAILOR_MEASURE_UNUSED]),
        mean (&summary->totals.measures[TAILOR_MEASURE_PERSON_VALIDITY]),
      };
      const gsize row = tailor_table_add_rows (table, 1);

      tailor_table_set_text (table, row, 0, summary->name);
      for (gsize c = 1; c < tailor_table_get_n_columns (table) && summary->failure == NULL; c++)
        tailor_table_set_number (table, row, c, numbers[c - 1]);
    }

  return table;
}

static TailorTable *
new_curves_table (const TailorMethodComparison *comparison, gboolean real)
{
  const TailorColumn columns[] = {
    tailor_compare_method_column (comparison),
    { "length", N_ ("Length"), TAILOR_COLUMN_NUMBER, 0, N_ ("The most that a person was asked") },
    *tailor_measure_column (TAILOR_MEASURE_RESPONSES_PER_PERSON, real),
    *get_validity_column (real),
    { NULL },
  };
  TailorTable *table =
      tailor_table_new ("curves", _ ("Validity by length"), TAILOR_JSON_OBJECTS, columns);

  for (gsize m = 0; m < comparison->n_methods; m++)
    {
      const TailorValidityCurve *curve =
          tailor_method_comparison_get_curve (comparison, &comparison->methods[m]);

      for (gsize k = 0; k < curve->n_points && comparison->methods[m].failure == NULL; k++)
        {
          const gsize row = tailor_table_add_rows (table, 1);

          tailor_table_set_text (table, row, 0, comparison->methods[m].name);
          tailor_table_set_number (table, row, 1, curve->lengths[k]);
          tailor_table_set_number (table, row, 2, mean (&curve->responses[k]));
          tailor_table_set_number (table, row, 3, mean (&curve->validity[k]));
        }
    }

  return table;
}

/* By enough to matter, and by more than the replications differ. */
static gboolean
beats_fixed (const TailorMethodSummary *summary)
{
  return tailor_validity_beats (mean (&summary->validity), mean (&summary->baseline))
         && !(mean (&summary->gain) < 2 * tailor_moments_get_se (&summary->gain));
}

/* How many random items each of its responses is worth; the whole test is the most that counts. */
static double
get_worth (const TailorMethodComparison *comparison, const TailorMethodSummary *summary)
{
  const double length = tailor_validity_curve_find_responses (
      &comparison->fixed,
      MIN (mean (&summary->validity), tailor_method_comparison_get_full_validity (comparison)));

  return length / mean (&summary->totals.measures[TAILOR_MEASURE_RESPONSES_PER_PERSON]);
}

/* The method to lead with: of those that beat a fixed test, the best that needs no calibration, and
 * else the best of all. */
static const TailorMethodSummary *
find_leader (const TailorMethodComparison *comparison)
{
  const TailorMethodSummary *leader = NULL;

  for (const TailorMethodSummary *summary = comparison->methods;
       summary < comparison->methods + comparison->n_methods; summary++)
    {
      if (summary->failure != NULL
          || tailor_method_has_traits (summary->name, TAILOR_METHOD_IS_BASELINE)
          || !beats_fixed (summary))
        continue;
      if (leader == NULL || (leader->precalibration != NULL && summary->precalibration == NULL)
          || ((leader->precalibration == NULL) == (summary->precalibration == NULL)
              && get_worth (comparison, summary) > get_worth (comparison, leader)))
        leader = summary;
    }

  return leader;
}

/* The best short form's validity at the length of @summary, or NAN. */
static double
get_short_validity (const TailorMethodComparison *comparison, const TailorMethodSummary *summary)
{
  const TailorMethodSummary *form = tailor_method_comparison_find (
      comparison, tailor_method_find_by_traits (TAILOR_METHOD_IS_BEST_FORM)->name);

  return form != NULL ? tailor_validity_curve_find_validity (
             &form->curve, mean (&summary->totals.measures[TAILOR_MEASURE_RESPONSES_PER_PERSON]))
                      : NAN;
}

static void
append_lead (GString *sentence,
             const TailorMethodComparison *comparison,
             const TailorMethodSummary *leader)
{
  const double worth =
      tailor_validity_curve_find_responses (&comparison->fixed, mean (&leader->validity));
  const char *label = tailor_method_get_label (leader->name);

  if (isnan (worth))
    g_string_append_printf (
        sentence,
        _ ("%s: %.1f responses per person measure better than number right on the whole test."),
        label, mean (&leader->totals.measures[TAILOR_MEASURE_RESPONSES_PER_PERSON]));
  else
    g_string_append_printf (
        sentence, _ ("%s: %.1f responses per person measure as well as %.0f random items."), label,
        mean (&leader->totals.measures[TAILOR_MEASURE_RESPONSES_PER_PERSON]), worth);
  if (leader->precalibration == NULL)
    g_string_append_printf (sentence, " %s", _ ("It needs no calibration sample."));
}

static char *
build_sentence (const TailorMethodComparison *comparison)
{
  const TailorMethodSummary *leader = find_leader (comparison);
  GString *sentence = g_string_new (NULL);
  guint n_tailored = 0, n_behind_short = 0;

  if (isnan (tailor_method_comparison_get_full_validity (comparison)))
    g_string_append (sentence, _ ("The persons do not differ enough to compare methods on them."));
  else if (leader == NULL)
    g_string_append (
        sentence,
        _ ("No method measures clearly better here than a random fixed test of the same length."));
  else
    append_lead (sentence, comparison, leader);

  for (const TailorMethodSummary *summary = comparison->methods;
       leader != NULL && summary < comparison->methods + comparison->n_methods; summary++)
    if (summary->failure == NULL && tailor_method_summary_is_tailored (summary))
      {
        n_tailored++;
        n_behind_short += mean (&summary->validity) <= get_short_validity (comparison, summary);
        if (!beats_fixed (summary))
          g_string_append_printf (g_string_append_c (sentence, ' '),
                                  _ ("%s: no clear gain over random items."),
                                  tailor_method_get_label (summary->name));
      }

  if (n_tailored > 0 && n_behind_short == n_tailored)
    g_string_append_printf (
        sentence, " %s",
        _ ("Tailoring does not beat the best short form, which needs a calibration sample."));
  else if (leader != NULL && tailor_method_summary_is_tailored (leader)
           && mean (&leader->validity) <= get_short_validity (comparison, leader))
    g_string_append_printf (
        g_string_append_c (sentence, ' '),
        _ ("The best short form, which needs a calibration sample, does at least as well as “%s”."),
        tailor_method_get_label (leader->name));

  return g_string_free (sentence, FALSE);
}

static void
add_notes (TailorResult *result, const TailorMethodComparison *comparison)
{
  for (const TailorMethodSummary *summary = comparison->methods;
       summary < comparison->methods + comparison->n_methods; summary++)
    {
      const char *label = tailor_method_get_label (summary->name);
      const double by_short_form = get_short_validity (comparison, summary);

      if (summary->failure != NULL)
        {
          tailor_notes_add (result->notes, TAILOR_NOTE_INFO, _ ("%s could not be run. %s"), label,
                            summary->failure);
          continue;
        }
      if (summary->precalibration != NULL)
        {
          g_autofree char *cost =
              tailor_precalibration_describe (summary->precalibration, summary->name);

          tailor_notes_add (result->notes, TAILOR_NOTE_INFO, "%s", cost);
        }
      if (tailor_method_summary_is_tailored (summary) && mean (&summary->validity) <= by_short_form)
        tailor_notes_add (result->notes, TAILOR_NOTE_INFO,
                          _ ("%s: its validity of %.3f does not beat the %.3f of the best "
                             "short form of the same length."),
                          label, mean (&summary->validity), by_short_form);
    }
}

void
tailor_compare_summarise (TailorResult *result,
                          const TailorMethodComparison *comparison,
                          gboolean real,
                          double target)
{
  const double full = tailor_method_comparison_get_full_validity (comparison);
  const double sought = isnan (target) ? floor (100 * TARGET_SHARE * full) / 100 : target;

  result->sentence = build_sentence (comparison);
  for (gsize m = 0; m < comparison->n_methods; m++)
    if (comparison->methods[m].failure == NULL)
      {
        const TailorMethodSummary *summary = &comparison->methods[m];
        g_autofree char *key = g_strconcat ("length_needed.", summary->name, NULL);
        g_autofree char *title = g_strdup_printf (_ ("%s: length for validity %.2f"),
                                                  tailor_method_get_label (summary->name), sought);

        if (!isnan (sought))
          tailor_result_add_headline (
              result,
              &(TailorColumn){ key, title, TAILOR_COLUMN_NUMBER, 1,
                               N_ ("The responses per person that reach the target validity"),
                               .wording = unreached },
              tailor_validity_curve_find_responses (
                  tailor_method_comparison_get_curve (comparison, summary), sought));
      }
  tailor_result_add_value (
      result, &(TailorColumn){ "target_validity", N_ ("Target validity"), TAILOR_COLUMN_NUMBER, 3 },
      sought);
  tailor_result_add_value (
      result,
      &(TailorColumn){ "full_validity", N_ ("Validity of the whole test"), TAILOR_COLUMN_NUMBER, 3,
                       N_ ("Of number right on every item that could be asked") },
      full);
  tailor_result_add_value (
      result, &(TailorColumn){ "replications", N_ ("Replications"), TAILOR_COLUMN_NUMBER },
      comparison->n_replications);
  add_notes (result, comparison);
  tailor_result_add_table (result, new_methods_table (comparison, real, sought));
  tailor_result_add_table (result, new_curves_table (comparison, real));
}
