#include "commands/compare/tailor-compare-verdict.h"

#include <glib/gi18n.h>

#include "core/tailor-sentences.h"

/* Validities closer than this are alike, as those of errorless methods are once all is known. */
#define NEGLIGIBLE 0.002
/* No margin is narrower, so that rounding cannot make a test better than its equal. */
#define ROUNDING 1e-9
/* A worth is given to this many items, and is no gain or loss unless it shows there. */
#define LEAST_ITEMS 0.1

const TailorTestRecord *
tailor_verdict_get_test (const TailorMethodComparison *comparison,
                         const TailorMethodSummary *summary)
{
  if (comparison->plan.has_cut)
    return &summary->own;

  return tailor_validity_curve_get_at (tailor_method_comparison_get_curve (comparison, summary),
                                       comparison->plan.length);
}

static double
get_validity (const TailorTestRecord *test)
{
  return tailor_moments_get_mean (&test->validity);
}

static TailorUncertainty
contrast (const TailorMethodComparison *comparison,
          const TailorTestRecord *a,
          const TailorTestRecord *b)
{
  return tailor_test_record_contrast (a, b, tailor_method_comparison_is_real (comparison));
}

static double
count_random_items (const TailorMethodComparison *comparison, double validity)
{
  return tailor_validity_curve_find_responses (&comparison->fixed, validity);
}

/* The interval is that of the difference from the random test of about the same validity, read
 * back through the curve of random items. */
TailorInterval
tailor_verdict_get_worth (const TailorMethodComparison *comparison, const TailorTestRecord *test)
{
  const double validity = get_validity (test), worth = count_random_items (comparison, validity);
  const double margin =
      ROUNDING
      + contrast (comparison, test, tailor_validity_curve_get_nearest (&comparison->fixed, worth))
            .margin;

  return (TailorInterval){ worth, count_random_items (comparison, validity - margin),
                           count_random_items (comparison, validity + margin) };
}

TailorGain
tailor_verdict_get_gain (const TailorMethodComparison *comparison, const TailorTestRecord *test)
{
  const TailorTestRecord *whole = tailor_validity_curve_get_nearest (&comparison->fixed, NAN);
  const double responses = fmin (test->responses.mean, whole->responses.mean);
  const double baseline = tailor_validity_curve_find_validity (&comparison->fixed, responses);
  const TailorInterval worth = tailor_verdict_get_worth (comparison, test);

  if (worth.upper <= responses - LEAST_ITEMS)
    return TAILOR_GAIN_LOSS;
  /* A lower end of NAN lies beyond the whole test. */
  if (!(get_validity (test) > baseline) || worth.lower < responses + LEAST_ITEMS)
    return TAILOR_GAIN_UNCLEAR;

  return get_validity (test) > tailor_validity_get_hurdle (baseline) ? TAILOR_GAIN_CLEAR
                                                                     : TAILOR_GAIN_SMALL;
}

/* A method may stop by itself before the common length. If two end alike, the one that took a whole
 * response less is ahead. */
static gboolean
is_ahead (const TailorTestRecord *a, const TailorTestRecord *b)
{
  if (fabs (get_validity (a) - get_validity (b)) < NEGLIGIBLE
      && fabs (a->responses.mean - b->responses.mean) >= 1)
    return a->responses.mean < b->responses.mean;

  return get_validity (a) > get_validity (b);
}

static gboolean
is_candidate (const TailorMethodComparison *comparison, const TailorMethodSummary *summary)
{
  return !(summary->traits & TAILOR_METHOD_IS_BASELINE)
         && tailor_verdict_get_test (comparison, summary)->validity.n > 0;
}

/* Returns: (nullable): the best at the common length, of all methods or of the @uncalibrated ones.
 */
static const TailorMethodSummary *
find_best (const TailorMethodComparison *comparison, gboolean uncalibrated)
{
  const TailorMethodSummary *best = NULL;

  TAILOR_FOR_EACH_SUMMARY (summary, comparison)
    if (is_candidate (comparison, summary) && (!uncalibrated || summary->precalibration == NULL)
        && (best == NULL
            || is_ahead (tailor_verdict_get_test (comparison, summary),
                         tailor_verdict_get_test (comparison, best))))
      best = summary;

  return best;
}

static TailorGain
get_gain (const TailorMethodComparison *comparison, const TailorMethodSummary *summary)
{
  return tailor_verdict_get_gain (comparison, tailor_verdict_get_test (comparison, summary));
}

static gboolean
gains (const TailorMethodComparison *comparison, const TailorMethodSummary *summary)
{
  return is_candidate (comparison, summary) && get_gain (comparison, summary) == TAILOR_GAIN_CLEAR;
}

/* Whether @summary's gain is unclear although it exceeds two standard errors. That happens with few
 * replications: from two, the margin is 12.7 times their standard error. */
static gboolean
lacks_replications (const TailorMethodComparison *comparison, const TailorMethodSummary *summary)
{
  const TailorTestRecord *test = tailor_verdict_get_test (comparison, summary);
  const TailorValidityCurve *fixed = &comparison->fixed;
  const double responses = test->responses.mean;

  return get_gain (comparison, summary) == TAILOR_GAIN_UNCLEAR
         && get_validity (test) - tailor_validity_curve_find_validity (fixed, responses)
                > 2
                      * contrast (comparison, test,
                                  tailor_validity_curve_get_nearest (fixed, responses))
                            .se;
}

gboolean
tailor_verdict_is_open (const TailorMethodComparison *comparison)
{
  const TailorMethodSummary *leader = find_best (comparison, FALSE);

  if (!comparison->plan.has_cut)
    return leader != NULL && get_gain (comparison, leader) == TAILOR_GAIN_UNCLEAR;

  TAILOR_FOR_EACH_SUMMARY (summary, comparison)
    if (is_candidate (comparison, summary) && lacks_replications (comparison, summary))
      return TRUE;

  return FALSE;
}

/* Whether @summary is another method that gains, and is within two standard errors of @leader with
 * no more responses. */
static gboolean
keeps_up (const TailorMethodComparison *comparison,
          const TailorMethodSummary *summary,
          const TailorMethodSummary *leader)
{
  const TailorTestRecord *lead = tailor_verdict_get_test (comparison, leader);
  const TailorTestRecord *test = tailor_verdict_get_test (comparison, summary);

  return summary != leader && gains (comparison, summary)
         && test->responses.mean < lead->responses.mean + 1
         && get_validity (lead) - get_validity (test) < 2 * contrast (comparison, lead, test).se;
}

/* Returns: (transfer full): the longest test of random items, in words. */
static char *
describe_whole_test (const TailorMethodComparison *comparison)
{
  return g_strdup_printf (
      comparison->plan.is_incomplete
          ? _ ("a Rasch score on all %.0f items that a person could be asked")
          : _ ("number right on all %.0f items that a person could be asked"),
      tailor_validity_curve_get_nearest (&comparison->fixed, NAN)->responses.mean);
}

/* Returns: (transfer full): a clause on what @summary's responses are worth. Its interval is
 * rounded outward, to whole items unless that could take in the method's own length. */
static char *
describe_worth (const TailorMethodComparison *comparison, const TailorMethodSummary *summary)
{
  const TailorTestRecord *test = tailor_verdict_get_test (comparison, summary);
  const TailorInterval worth = tailor_verdict_get_worth (comparison, test);
  const double responses = test->responses.mean;
  const int digits = fabs (worth.lower - responses) < 1.1 || fabs (worth.upper - responses) < 1.1;
  const double steps = pow (10, digits);
  const double lower = floor (steps * worth.lower) / steps;
  const double upper = ceil (steps * worth.upper) / steps;
  g_autofree char *whole = describe_whole_test (comparison);

  if (isnan (lower))
    /* Translators: %s is “number right on all 40 items…” or “a Rasch score on all 40 items…”. */
    return g_strdup_printf (_ ("%.1f responses per person measure better than %s"), responses,
                            whole);
  if (isnan (worth.estimate))
    /* Translators: %s is “number right on all 40 items…” or “a Rasch score on all 40 items…”. */
    return g_strdup_printf (
        _ ("%.1f responses per person measure as well as %s (95%% interval: %.*f or more)"),
        responses, whole, digits, lower);
  if (isnan (upper))
    return g_strdup_printf (_ ("%.1f responses per person measure as well as %.*f random items "
                               "(95%% interval: %.*f or more)"),
                            responses, digits, worth.estimate, digits, lower);

  return g_strdup_printf (_ ("%.1f responses per person measure as well as %.*f random items (95%% "
                             "interval: %.*f to %.*f)"),
                          responses, digits, worth.estimate, digits, lower, digits, upper);
}

void
tailor_verdict_describe_standing (GString *text,
                                  const TailorMethodComparison *comparison,
                                  const TailorMethodSummary *summary)
{
  const char *label = tailor_method_get_label (summary->name);

  switch (get_gain (comparison, summary))
    {
    case TAILOR_GAIN_LOSS:
      tailor_sentences_add (text, _ ("%s: no gain, since random items measure better."), label);
      break;
    case TAILOR_GAIN_UNCLEAR:
      tailor_sentences_add (text, _ ("%s: no clear gain over random items."), label);
      break;
    case TAILOR_GAIN_SMALL:
      tailor_sentences_add (text, _ ("%s: a gain too small to matter."), label);
      break;
    default:
      tailor_sentences_add (text, _ ("%s: a smaller gain."), label);
    }
}

void
tailor_verdict_describe_needs (GString *text, const TailorMethodSummary *summary)
{
  if (summary->precalibration == NULL)
    tailor_sentences_add (text, "%s", _ ("It needs no calibration sample."));
  else if (summary->precalibration->source == TAILOR_PRECALIBRATED_FROM_TRUTH)
    tailor_sentences_add (text, "%s", _ ("It was given the true item parameters."));
  else if (summary->traits & TAILOR_METHOD_ADAPTS)
    tailor_sentences_add (text, "%s", _ ("It needs calibrated items."));
}

void
tailor_verdict_describe_failures (GString *text, const TailorMethodComparison *comparison)
{
  for (gsize m = 0; m < comparison->n_methods; m++)
    if (comparison->methods[m].failure != NULL)
      tailor_sentences_add (text, _ ("“%s” cannot be judged on these answers."),
                            tailor_method_get_label (comparison->methods[m].name));
}

static void
describe_leader (GString *text,
                 const TailorMethodComparison *comparison,
                 const TailorMethodSummary *leader)
{
  g_autofree char *worth = describe_worth (comparison, leader);

  /* Translators: a method, and what its responses are worth. */
  tailor_sentences_add (text, C_ ("verdict", "%s: %s."), tailor_method_get_label (leader->name),
                        worth);
  if (!gains (comparison, leader))
    tailor_verdict_describe_standing (text, comparison, leader);
  tailor_verdict_describe_needs (text, leader);

  TAILOR_FOR_EACH_SUMMARY (summary, comparison)
    if (keeps_up (comparison, summary, leader))
      tailor_sentences_add (text,
                            leader->precalibration != NULL && summary->precalibration == NULL
                                ? _ ("“%s” does about as well, and needs no calibration sample.")
                                : _ ("“%s” does about as well."),
                            tailor_method_get_label (summary->name));
}

/* What a user without a calibration sample can have, and how each of the rest stands. */
static void
describe_others (GString *text,
                 const TailorMethodComparison *comparison,
                 const TailorMethodSummary *leader)
{
  const TailorMethodSummary *uncalibrated = find_best (comparison, TRUE);
  const gboolean names_uncalibrated = leader->precalibration != NULL && uncalibrated != NULL
                                      && gains (comparison, uncalibrated)
                                      && !keeps_up (comparison, uncalibrated, leader);
  gboolean any_adapts = FALSE;

  if (names_uncalibrated)
    {
      g_autofree char *worth = describe_worth (comparison, uncalibrated);

      /* Translators: a method, and what its responses are worth. */
      tailor_sentences_add (text, _ ("Without a calibration sample, “%s” is best: %s."),
                            tailor_method_get_label (uncalibrated->name), worth);
    }

  TAILOR_FOR_EACH_SUMMARY (summary, comparison)
    if (summary != leader && is_candidate (comparison, summary))
      {
        any_adapts |= (summary->traits & TAILOR_METHOD_ADAPTS) != 0;
        if (!keeps_up (comparison, summary, leader)
            && !(names_uncalibrated && summary == uncalibrated))
          tailor_verdict_describe_standing (text, comparison, summary);
      }
  if (any_adapts && leader->traits & TAILOR_METHOD_IS_BEST_FORM)
    tailor_sentences_add (
        text, "%s",
        _ ("Tailoring does not beat the best short form, which needs a calibration sample."));
}

/* Where no method gains, the best of them is still given its worth. */
static void
describe_no_gain (GString *text,
                  const TailorMethodComparison *comparison,
                  const TailorMethodSummary *leader)
{
  g_autofree char *worth = describe_worth (comparison, leader);

  tailor_sentences_add (
      text,
      get_gain (comparison, leader) == TAILOR_GAIN_SMALL
          ? _ ("No method gains enough to matter here over random items, at a length of %zu.")
          : _ ("No method measures clearly better here than random items, at a length of %zu."),
      comparison->plan.length);
  tailor_sentences_add (text, C_ ("verdict", "%s: %s."), tailor_method_get_label (leader->name),
                        worth);
  TAILOR_FOR_EACH_SUMMARY (summary, comparison)
    if (summary != leader && is_candidate (comparison, summary)
        && get_gain (comparison, summary) != TAILOR_GAIN_UNCLEAR)
      tailor_verdict_describe_standing (text, comparison, summary);
}

/* On an incomplete design the fixed test is not the random items that the worth is counted in. */
static void
describe_number_right (GString *text, const TailorMethodComparison *comparison)
{
  TAILOR_FOR_EACH_SUMMARY (summary, comparison)
    if (summary->traits & TAILOR_METHOD_IS_BASELINE && comparison->plan.is_incomplete
        && get_gain (comparison, summary) == TAILOR_GAIN_LOSS)
      tailor_sentences_add (
          text,
          _ ("The fixed test’s number right ignores difficulty, and has a validity of only %.2f."),
          get_validity (tailor_verdict_get_test (comparison, summary)));
}

char *
tailor_verdict_describe (const TailorMethodComparison *comparison)
{
  const TailorMethodSummary *leader = find_best (comparison, FALSE);
  GString *text = g_string_new (NULL);
  gboolean any_gains = FALSE;

  TAILOR_FOR_EACH_SUMMARY (summary, comparison)
    any_gains |= gains (comparison, summary);

  if (isnan (tailor_method_comparison_get_full_validity (comparison)))
    tailor_sentences_add (text, "%s",
                          _ ("The persons do not differ enough to compare methods on them."));
  else if (any_gains)
    {
      describe_leader (text, comparison, leader);
      describe_others (text, comparison, leader);
    }
  else if (leader != NULL)
    describe_no_gain (text, comparison, leader);
  describe_number_right (text, comparison);

  tailor_verdict_describe_failures (text, comparison);
  if (text->len == 0)
    tailor_sentences_add (text, "%s", _ ("Choose a method to hold against the random items."));

  return g_string_free (text, FALSE);
}
