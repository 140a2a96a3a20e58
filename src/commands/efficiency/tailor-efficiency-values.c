/* The single values of the result. */

#include "commands/efficiency/tailor-efficiency-report.h"

#include <glib/gi18n.h>

static void
add_test_values (const TailorEfficiencyReport *self, TailorResult *result)
{
  static const TailorColumn columns[][TAILOR_SIDES] = {
    { { "y.items", N_ ("Items of Y"), TAILOR_COLUMN_NUMBER },
      { "x.items", N_ ("Items of X"), TAILOR_COLUMN_NUMBER } },
    { { "y.persons", N_ ("Persons of Y"), TAILOR_COLUMN_NUMBER },
      { "x.persons", N_ ("Persons of X"), TAILOR_COLUMN_NUMBER } },
    { { "y.kr20", N_ ("Reliability of Y (KR-20)"), TAILOR_COLUMN_NUMBER, 3 },
      { "x.kr20", N_ ("Reliability of X (KR-20)"), TAILOR_COLUMN_NUMBER, 3 } },
    { { "y.lord_k", N_ ("Lord’s error correction of Y (k)"), TAILOR_COLUMN_NUMBER, 2 },
      { "x.lord_k", N_ ("Lord’s error correction of X (k)"), TAILOR_COLUMN_NUMBER, 2 } },
    { { "y.k", N_ ("Error correction used for Y (k)"), TAILOR_COLUMN_NUMBER, 2 },
      { "x.k", N_ ("Error correction used for X (k)"), TAILOR_COLUMN_NUMBER, 2 } },
  };
  const TailorEfficiencyEstimate *by_scores = tailor_efficiency_report_get_scores (self);

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      const TailorForm *form = &self->problem->pair->forms[side];
      const TailorScores *scores = by_scores != NULL ? by_scores->scores[side] : NULL;
      const gboolean known = scores != NULL && !isnan (scores->item_variance);
      const double n_persons = tailor_form_get_n_persons (form);
      const double values[] = { self->problem->tests[side].subset.n_items,
                                isfinite (n_persons) ? n_persons : NAN,
                                known ? tailor_scores_get_kr20 (scores) : NAN,
                                known ? tailor_scores_get_lord_k (scores) : NAN,
                                known || (scores != NULL && self->problem->like_items) ? scores->k
                                                                                       : NAN };

      for (gsize v = 0; v < G_N_ELEMENTS (values); v++)
        if (!isnan (values[v]))
          tailor_result_add_value (result, &columns[v][side], values[v]);
    }
}

static void
add_headlines (const TailorEfficiencyReport *self, TailorResult *result)
{
  static const TailorColumn of_range[] = {
    { "mean_re_lowest", N_ ("Mean efficiency of Y, at least"), TAILOR_COLUMN_NUMBER, 2,
      N_ ("The lowest that the scores allow without KR-20") },
    { "mean_re_highest", N_ ("Mean efficiency of Y, at most"), TAILOR_COLUMN_NUMBER, 2,
      N_ ("The highest that the scores allow without KR-20") },
  };
  static const TailorColumn of_curve[] = {
    { "mean_re", N_ ("Mean efficiency of Y"), TAILOR_COLUMN_NUMBER, 2,
      N_ ("Of Y relative to X: the geometric mean from the 5th to the 95th percentile") },
    { "re_10", N_ ("At the 10th percentile"), TAILOR_COLUMN_NUMBER, 2,
      N_ ("The efficiency of Y relative to X for weak examinees") },
    { "re_50", N_ ("At the median"), TAILOR_COLUMN_NUMBER, 2,
      N_ ("The efficiency of Y relative to X for typical examinees") },
    { "re_90", N_ ("At the 90th percentile"), TAILOR_COLUMN_NUMBER, 2,
      N_ ("The efficiency of Y relative to X for strong examinees") },
  };
  const double *log_re = self->leading->curve.log_re;
  const double values[] = { tailor_curve_central_mean (log_re), log_re[9], log_re[49], log_re[89] };

  if (!tailor_efficiency_report_is_range (self))
    {
      for (gsize v = 0; v < G_N_ELEMENTS (values); v++)
        tailor_result_add_headline (result, &of_curve[v], exp (values[v]));
      return;
    }

  tailor_result_add_headline (result, &of_range[0], exp (tailor_curve_central_mean (self->lowest)));
  tailor_result_add_headline (result, &of_range[1],
                              exp (tailor_curve_central_mean (self->highest)));
  for (gsize v = 0; v < G_N_ELEMENTS (values); v++)
    tailor_result_add_value (result, &of_curve[v], NAN);
}

/* 1 if the sentence names a better test, 0 if it finds no difference, and NAN if it cannot say. */
static double
find_whether_differs (const TailorEfficiencyReport *self)
{
  if (self->band == NULL || tailor_efficiency_report_has_two_abilities (self))
    return NAN;

  for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
    if (tailor_efficiency_report_get_verdict (self, i) != 0)
      return 1;

  return tailor_efficiency_report_is_range (self) ? NAN : 0;
}

void
tailor_efficiency_report_write_values (const TailorEfficiencyReport *self, TailorResult *result)
{
  static const TailorColumn differs = { "differs", N_ ("The tests differ"), TAILOR_COLUMN_FLAG, 0,
                                        N_ ("Whether the simultaneous band excludes 1 anywhere") };
  static const TailorColumn disagreement = {
    "disagreement", N_ ("Distance between the methods"), TAILOR_COLUMN_NUMBER, 3,
    N_ ("The root mean square difference in ln RE, from the 5th to the 95th percentile")
  };
  static const TailorColumn correlation = { "ability_correlation",
                                            N_ ("Correlation of the abilities"),
                                            TAILOR_COLUMN_NUMBER, 2,
                                            N_ ("Of the two tests’ scores, corrected for their "
                                                "errors; near 1 if they measure the same thing") };
  const TailorChoice *methods = tailor_settings_find (self->request->settings, "method")->choices;

  add_headlines (self, result);
  tailor_result_add_text (result, &(TailorColumn){ "method", N_ ("Method"), .wording = methods },
                          tailor_choices_find (methods, self->leading->method)->name);
  tailor_result_add_value (result, &differs, find_whether_differs (self));
  if (self->overlaid != NULL)
    tailor_result_add_value (
        result, &disagreement,
        tailor_curve_distance (self->leading->curve.log_re, self->overlaid->curve.log_re));
  /* Shared items share their errors, which would pass for shared ability. */
  if (!isnan (self->correlation.value) && self->problem->overlap == 0)
    tailor_result_add_value (result, &correlation, fmin (self->correlation.value, 1));
  add_test_values (self, result);
}
