/* The finding in plain words, and the single values. */

#include "commands/efficiency/tailor-efficiency-report.h"

#include <glib/gi18n.h>

/* Without a band, a smaller ln RE than this is not worth a sentence. */
#define NEGLIGIBLE 0.05

/* 1 where Y is shown to be better, -1 where X is, and else 0. */
static int
get_verdict (const TailorEfficiencyReport *self, gsize i)
{
  const double margin = self->band != NULL ? self->band->simultaneous[i] : NEGLIGIBLE;
  const double log_re = self->leading->curve.log_re[i];

  return (log_re > margin) - (log_re < -margin);
}

static void
describe_stretch (GString *sentence, const TailorEfficiencyReport *self, gsize first, gsize last)
{
  const TailorTestSide better = get_verdict (self, first) > 0 ? TAILOR_Y : TAILOR_X;
  const char *winner = tailor_side_get_name (better);
  const char *loser = tailor_side_get_name (tailor_side_get_other (better));
  const gsize middle = (first + last) / 2;
  const double ratio = exp (fabs (self->leading->curve.log_re[middle]));

  if (first == last)
    g_string_append_printf (sentence, _ ("Test %s measures better at percentile %zu."), winner,
                            first + 1);
  else
    g_string_append_printf (sentence, _ ("Test %s measures better from percentile %zu to %zu."),
                            winner, first + 1, last + 1);
  g_string_append_c (sentence, ' ');

  if (ratio < 1.95)
    g_string_append_printf (sentence,
                            _ ("At percentile %zu, %s would have to be %.0f%% longer to match it."),
                            middle + 1, loser, 100 * (ratio - 1));
  else
    g_string_append_printf (
        sentence, _ ("At percentile %zu, %s would have to be %.1f times as long to match it."),
        middle + 1, loser, ratio);
  g_string_append_c (sentence, ' ');
}

/* Appends each stretch over which one test is better, and returns how many percentiles are left. */
static gsize
describe_stretches (GString *sentence, const TailorEfficiencyReport *self)
{
  gsize n_undecided = 0;
  gsize first = 0;

  for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
    {
      const int verdict = get_verdict (self, i);

      n_undecided += verdict == 0 && !isnan (self->leading->curve.log_re[i]);
      if (i + 1 < TAILOR_PERCENTILES && get_verdict (self, i + 1) == verdict)
        continue;
      if (verdict != 0)
        describe_stretch (sentence, self, first, i);
      first = i + 1;
    }

  return n_undecided;
}

static const char *
get_closing (const TailorEfficiencyReport *self, gboolean differs, gsize n_undecided)
{
  const gboolean exact =
      self->problem->pair->pool == NULL && self->leading->method == TAILOR_EFFICIENCY_BY_ITEMS;

  if (self->band != NULL && !differs)
    return _ ("These data show no difference between the tests: the band includes 1 at every level "
              "of ability.");
  if (self->band != NULL)
    return n_undecided > 0 ? _ ("Elsewhere the band includes 1.") : "";
  if (!differs)
    /* xgettext:no-c-format */
    return _ ("The two tests come within 5% of each other at every level of ability.");
  if (self->band_pending)
    return _ ("The band will show how much of this is chance.");

  return exact ? "" : _ ("Without a band, any of this may be chance.");
}

static void
add_test_values (const TailorEfficiencyReport *self, TailorResult *result)
{
  static const TailorColumn columns[][TAILOR_SIDES] = {
    { { "y.items", N_ ("Items of Y"), TAILOR_COLUMN_NUMBER },
      { "x.items", N_ ("Items of X"), TAILOR_COLUMN_NUMBER } },
    { { "y.persons", N_ ("Persons of Y"), TAILOR_COLUMN_NUMBER },
      { "x.persons", N_ ("Persons of X"), TAILOR_COLUMN_NUMBER } },
    { { "y.kr20", N_ ("KR-20 of Y"), TAILOR_COLUMN_NUMBER, 3 },
      { "x.kr20", N_ ("KR-20 of X"), TAILOR_COLUMN_NUMBER, 3 } },
    { { "y.lord_k", N_ ("k of Y by formula 17"), TAILOR_COLUMN_NUMBER, 2 },
      { "x.lord_k", N_ ("k of X by formula 17"), TAILOR_COLUMN_NUMBER, 2 } },
    { { "y.k", N_ ("k of Y as used"), TAILOR_COLUMN_NUMBER, 2 },
      { "x.k", N_ ("k of X as used"), TAILOR_COLUMN_NUMBER, 2 } },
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
                                scores != NULL ? scores->k : NAN };

      for (gsize v = 0; v < G_N_ELEMENTS (values); v++)
        if (!isnan (values[v]))
          tailor_result_add_value (result, &columns[v][side], values[v]);
    }
}

static void
add_values (const TailorEfficiencyReport *self, TailorResult *result, gboolean differs)
{
  static const TailorColumn headlines[] = {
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
  const TailorSettingSpec *method = tailor_settings_find (self->request->settings, "method");

  for (gsize h = 0; h < G_N_ELEMENTS (headlines); h++)
    tailor_result_add_headline (result, &headlines[h], exp (values[h]));

  tailor_result_add_text (result,
                          &(TailorColumn){ "method", N_ ("Method"), .wording = method->choices },
                          tailor_choices_find (method->choices, self->leading->method)->name);
  tailor_result_add_value (
      result,
      &(TailorColumn){ "differs", N_ ("The tests differ"), TAILOR_COLUMN_FLAG, 0,
                       N_ ("Whether the simultaneous band excludes 1 anywhere") },
      self->band != NULL ? (double) differs : NAN);
  if (self->overlaid != NULL)
    tailor_result_add_value (
        result,
        &(TailorColumn){
            "disagreement", N_ ("Distance between the methods"), TAILOR_COLUMN_NUMBER, 3,
            N_ ("The root mean square difference in ln RE, from the 5th to the 95th percentile") },
        tailor_curve_distance (log_re, self->overlaid->curve.log_re));
  add_test_values (self, result);
}

void
tailor_efficiency_report_write_sentence (const TailorEfficiencyReport *self, TailorResult *result)
{
  GString *sentence = g_string_new (NULL);
  const gsize n_undecided = describe_stretches (sentence, self);
  const gboolean differs = sentence->len > 0;

  g_string_append (sentence, get_closing (self, differs, n_undecided));
  if (tailor_efficiency_estimate_lacks_k (self->leading))
    g_string_append_printf (sentence, sentence->str[sentence->len - 1] == ' ' ? "%s" : " %s",
                            _ ("Without KR-20 the height of the curve is uncertain."));
  result->sentence = g_strchomp (g_string_free (sentence, FALSE));
  add_values (self, result, differs);
}
