#include "commands/compare/tailor-compare-decisions.h"

#include <glib/gi18n.h>

#include "commands/compare/tailor-compare-verdict.h"
#include "commands/compare/tailor-compare-views.h"
#include "commands/run/tailor-run-decisions.h"
#include "core/tailor-sentences.h"

/* The methods' own tests differ in both length and agreement, so they are ranked by the length that
 * each needs for the @target. Of two that do not reach it, or need the same, the one whose own test
 * agrees more is ahead. */
static gboolean
is_ahead (const TailorMethodSummary *a, const TailorMethodSummary *b, double target)
{
  const double a_needs = tailor_validity_curve_find_responses (&a->curve, target);
  const double b_needs = tailor_validity_curve_find_responses (&b->curve, target);

  if (isnan (a_needs) != isnan (b_needs))
    return isnan (b_needs);
  if (!isnan (a_needs) && a_needs != b_needs)
    return a_needs < b_needs;

  return a->own.validity.mean > b->own.validity.mean;
}

static gboolean
is_candidate (const TailorMethodSummary *summary)
{
  return summary->own.validity.n > 0 && !(summary->traits & TAILOR_METHOD_IS_BASELINE);
}

/* Returns: (nullable): the best of all methods, or of the @uncalibrated ones. */
static const TailorMethodSummary *
find_best (const TailorMethodComparison *comparison, double target, gboolean uncalibrated)
{
  const TailorMethodSummary *best = NULL;

  TAILOR_FOR_EACH_SUMMARY (summary, comparison)
    if (is_candidate (summary) && (!uncalibrated || summary->precalibration == NULL)
        && (best == NULL || is_ahead (summary, best, target)))
      best = summary;

  return best;
}

static gboolean
gains (const TailorMethodComparison *comparison, const TailorMethodSummary *summary)
{
  return tailor_verdict_get_gain (comparison, &summary->own) == TAILOR_GAIN_CLEAR;
}

static void
describe_leader (GString *text,
                 const TailorMethodComparison *comparison,
                 const TailorMethodSummary *leader)
{
  const double worth = tailor_verdict_get_worth (comparison, &leader->own).estimate;

  tailor_sentences_add (text, "%s:", tailor_method_get_label (leader->name));
  tailor_decisions_describe (text, leader->own.responses.mean, comparison->plan.n_items,
                             comparison->plan.is_incomplete, leader->own.validity.mean);
  if (!gains (comparison, leader))
    tailor_verdict_describe_standing (text, comparison, leader);
  else if (!isnan (worth))
    tailor_sentences_add (text, _ ("It takes %.0f random items to agree as often."), worth);
  tailor_decisions_describe_base_rate (text, comparison->pass_rate.mean);
}

/* The table has every method. The sentence adds what can be had without a calibration sample, and
 * which methods are not worth using. */
static void
describe_others (GString *text,
                 const TailorMethodComparison *comparison,
                 const TailorMethodSummary *leader,
                 double target)
{
  const TailorMethodSummary *uncalibrated = find_best (comparison, target, TRUE);

  if (leader->precalibration != NULL && uncalibrated != NULL && gains (comparison, uncalibrated))
    tailor_sentences_add (
        text, _ ("Without a calibration sample, “%s” agrees for %.1f%% with %.1f items."),
        tailor_method_get_label (uncalibrated->name), 100 * uncalibrated->own.validity.mean,
        uncalibrated->own.responses.mean);
  else
    tailor_verdict_describe_needs (text, leader);

  TAILOR_FOR_EACH_SUMMARY (summary, comparison)
    if (summary != leader && is_candidate (summary) && !gains (comparison, summary))
      tailor_verdict_describe_standing (text, comparison, summary);
}

static char *
describe (const TailorMethodComparison *comparison,
          const TailorMethodSummary *leader,
          double target)
{
  GString *text = g_string_new (NULL);

  if (comparison->pass_rate.mean == 0 || comparison->pass_rate.mean == 1)
    tailor_sentences_add (
        text, "%s",
        comparison->pass_rate.mean == 0
            ? _ ("Nobody reaches this cut on the whole test, so there is nothing to decide.")
            : _ ("Everyone reaches this cut on the whole test, so there is nothing to decide."));
  else if (leader != NULL)
    {
      describe_leader (text, comparison, leader);
      describe_others (text, comparison, leader, target);
    }
  tailor_verdict_describe_failures (text, comparison);
  if (text->len == 0)
    tailor_sentences_add (text, "%s", _ ("Choose a method to hold against the random items."));

  return g_string_free (text, FALSE);
}

static void
add_false_decisions (TailorResult *result, const TailorMethodSummary *leader)
{
  TailorMeasures means;

  tailor_measures_reset (&means);
  if (leader != NULL)
    tailor_totals_get_means (&leader->own.totals, &means);
  tailor_result_add_value (result, tailor_measure_column (TAILOR_MEASURE_FALSE_PASSES, FALSE),
                           means.false_passes);
  tailor_result_add_value (result, tailor_measure_column (TAILOR_MEASURE_FALSE_FAILS, FALSE),
                           means.false_fails);
}

void
tailor_compare_report_decisions (TailorResult *result,
                                 const TailorMethodComparison *comparison,
                                 double target)
{
  const TailorMethodSummary *leader = find_best (comparison, target, FALSE);

  result->sentence = describe (comparison, leader, target);
  tailor_compare_add_lengths (result, comparison, target);
  tailor_result_add_value (result,
                           &(TailorColumn){ "decision_agreement",
                                            N_ ("Same decision, by the leading method"),
                                            TAILOR_COLUMN_PERCENT, 1 },
                           leader != NULL ? leader->own.validity.mean : NAN);
  add_false_decisions (result, leader);
  tailor_decisions_add_values (result, round (comparison->cut.mean), comparison->pass_rate.mean,
                               tailor_moments_get_mean (&comparison->accuracy));
  tailor_compare_add_details (result, comparison);
  tailor_compare_add_tables (result, comparison, target);
  tailor_compare_add_decision_figures (result, comparison, target);
}
