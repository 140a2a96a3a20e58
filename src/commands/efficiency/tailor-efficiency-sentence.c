/* The finding in plain words. */

#include "commands/efficiency/tailor-efficiency-report.h"

#include <glib/gi18n.h>

static void
describe_stretch (GString *sentence, const TailorEfficiencyReport *self, gsize first, gsize last)
{
  const int verdict = tailor_efficiency_report_get_verdict (self, first);
  const TailorTestSide better = verdict > 0 ? TAILOR_Y : TAILOR_X;
  const char *winner = tailor_side_get_name (better);
  const char *loser = tailor_side_get_name (tailor_side_get_other (better));
  const gsize middle = (first + last) / 2;
  const double ratio = exp (fabs (tailor_efficiency_report_get_edge (self, -verdict)[middle]));

  if (first == last)
    g_string_append_printf (sentence, _ ("Test %s measures better at percentile %zu."), winner,
                            first + 1);
  else
    g_string_append_printf (sentence, _ ("Test %s measures better from percentile %zu to %zu."),
                            winner, first + 1, last + 1);
  g_string_append_c (sentence, ' ');

  if (tailor_efficiency_report_is_range (self))
    g_string_append_printf (
        sentence,
        _ ("At percentile %zu, %s would have to be at least %.1f times as long to match it."),
        middle + 1, loser, floor (10 * ratio) / 10);
  else if (ratio < 1.95)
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
      const int verdict = tailor_efficiency_report_get_verdict (self, i);

      n_undecided += verdict == 0 && !isnan (self->leading->curve.log_re[i]);
      if (i + 1 < TAILOR_PERCENTILES
          && tailor_efficiency_report_get_verdict (self, i + 1) == verdict)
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
describe_range (GString *sentence, const TailorEfficiencyReport *self)
{
  const double lowest = exp (tailor_curve_central_mean (self->lowest));
  const double highest = exp (tailor_curve_central_mean (self->highest));

  if (sentence->len == 0)
    g_string_append_printf (sentence, "%s ",
                            _ ("Without KR-20 there is no telling which test measures better."));
  g_string_append_printf (sentence,
                          _ ("The scores allow Y a mean efficiency anywhere from %.2f to %.2f. "
                             "Give the KR-20 of each score table to settle it."),
                          lowest, highest);
}

void
tailor_efficiency_report_write_sentence (const TailorEfficiencyReport *self, TailorResult *result)
{
  GString *sentence;
  gsize n_undecided;

  if (tailor_efficiency_report_has_two_abilities (self))
    {
      result->sentence = g_strdup_printf (_ ("The tests measure different things: the abilities "
                                             "behind them correlate at only %.2f, so "
                                             "neither could stand in for the other at any length. "
                                             "The curve compares how precisely each "
                                             "measures its own ability."),
                                          self->correlation.value);
      return;
    }

  sentence = g_string_new (NULL);
  n_undecided = describe_stretches (sentence, self);
  if (tailor_efficiency_report_is_range (self))
    describe_range (sentence, self);
  else
    g_string_append (sentence, get_closing (self, sentence->len > 0, n_undecided));

  g_string_truncate (sentence, strlen (g_strchomp (sentence->str)));
  if (tailor_efficiency_estimate_lacks_k (self->leading) && self->problem->like_items)
    g_string_append_printf (sentence, " %s",
                            _ ("Without KR-20, this holds only if the items are of like quality."));
  result->sentence = g_string_free (sentence, FALSE);
}
