#include "commands/compare/tailor-compare-verdict.h"

#include <glib/gi18n.h>

#include "core/tailor-sentences.h"

/* Validities closer than this are alike, as those of errorless methods are once all is known. */
#define NEGLIGIBLE 0.002
/* No margin is narrower, so that rounding cannot make a test better than its equal. */
#define ROUNDING 1e-9

const TailorTestRecord *
tailor_verdict_get_test (const TailorMethodComparison *comparison,
                         const TailorMethodSummary *summary)
{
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

/* No items at all are as good as a validity of 0 or less. */
static double
count_random_items (const TailorMethodComparison *comparison, double validity)
{
  return validity <= 0 ? 0 : tailor_validity_curve_find_responses (&comparison->fixed, validity);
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

gboolean
tailor_verdict_has_gain (const TailorMethodComparison *comparison, const TailorTestRecord *test)
{
  const TailorTestRecord *whole = tailor_validity_curve_get_nearest (&comparison->fixed, NAN);
  const double responses = fmin (test->responses.mean, whole->responses.mean);
  const double baseline = tailor_validity_curve_find_validity (&comparison->fixed, responses);
  const double se =
      contrast (comparison, test, tailor_validity_curve_get_nearest (&comparison->fixed, responses))
          .se;

  return get_validity (test) > tailor_validity_get_hurdle (baseline)
         && get_validity (test) - baseline >= 2 * se;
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

static gboolean
gains (const TailorMethodComparison *comparison, const TailorMethodSummary *summary)
{
  return is_candidate (comparison, summary)
         && tailor_verdict_has_gain (comparison, tailor_verdict_get_test (comparison, summary));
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

/* Returns: (transfer full): a clause on what @summary's responses are worth. */
static char *
describe_worth (const TailorMethodComparison *comparison, const TailorMethodSummary *summary)
{
  const TailorTestRecord *test = tailor_verdict_get_test (comparison, summary);
  const TailorInterval worth = tailor_verdict_get_worth (comparison, test);
  const double responses = test->responses.mean;
  const double whole = tailor_validity_curve_get_nearest (&comparison->fixed, NAN)->responses.mean;

  if (isnan (worth.lower))
    return g_strdup_printf (_ ("%.1f responses per person measure better than number right on all "
                               "%.0f items that a person could be asked"),
                            responses, whole);
  if (isnan (worth.estimate))
    return g_strdup_printf (
        _ ("%.1f responses per person measure as well as number right on all %.0f items that a "
           "person could be asked (95%% interval: %.0f or more)"),
        responses, whole, worth.lower);
  if (isnan (worth.upper))
    return g_strdup_printf (_ ("%.1f responses per person measure as well as %.0f random items "
                               "(95%% interval: %.0f or more)"),
                            responses, worth.estimate, worth.lower);

  return g_strdup_printf (_ ("%.1f responses per person measure as well as %.0f random items (95%% "
                             "interval: %.0f to %.0f)"),
                          responses, worth.estimate, floor (worth.lower), ceil (worth.upper));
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
  if (leader->precalibration == NULL)
    tailor_sentences_add (text, "%s", _ ("It needs no calibration sample."));
  else if (leader->precalibration->source == TAILOR_PRECALIBRATED_FROM_TRUTH)
    tailor_sentences_add (text, "%s", _ ("It was given the true item parameters."));
  else if (leader->traits & TAILOR_METHOD_ADAPTS)
    tailor_sentences_add (text, "%s", _ ("It needs calibrated items."));

  TAILOR_FOR_EACH_SUMMARY (summary, comparison)
    if (keeps_up (comparison, summary, leader))
      tailor_sentences_add (text,
                            leader->precalibration != NULL && summary->precalibration == NULL
                                ? _ ("“%s” does about as well, and needs no calibration sample.")
                                : _ ("“%s” does about as well."),
                            tailor_method_get_label (summary->name));
}

/* What a user without a calibration sample can have, and who gains nothing. */
static void
describe_others (GString *text,
                 const TailorMethodComparison *comparison,
                 const TailorMethodSummary *leader)
{
  const TailorMethodSummary *uncalibrated = find_best (comparison, TRUE);
  gboolean any_adapts = FALSE;

  if (leader->precalibration != NULL && uncalibrated != NULL && gains (comparison, uncalibrated)
      && !keeps_up (comparison, uncalibrated, leader))
    {
      g_autofree char *worth = describe_worth (comparison, uncalibrated);

      /* Translators: a method, and what its responses are worth. */
      tailor_sentences_add (text, _ ("Without a calibration sample, “%s” is best: %s."),
                            tailor_method_get_label (uncalibrated->name), worth);
    }

  TAILOR_FOR_EACH_SUMMARY (summary, comparison)
    if (summary != leader && summary->traits & TAILOR_METHOD_ADAPTS)
      {
        any_adapts = TRUE;
        if (!gains (comparison, summary))
          tailor_sentences_add (text, _ ("%s: no clear gain over random items."),
                                tailor_method_get_label (summary->name));
      }
  if (any_adapts && leader->traits & TAILOR_METHOD_IS_BEST_FORM)
    tailor_sentences_add (
        text, "%s",
        _ ("Tailoring does not beat the best short form, which needs a calibration sample."));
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
    tailor_sentences_add (
        text, _ ("No method measures clearly better here than random items, at a length of %zu."),
        comparison->plan.length);

  for (gsize m = 0; m < comparison->n_methods; m++)
    if (comparison->methods[m].failure != NULL)
      tailor_sentences_add (text, _ ("“%s” cannot be judged on these answers."),
                            tailor_method_get_label (comparison->methods[m].name));
  if (text->len == 0)
    tailor_sentences_add (text, "%s", _ ("Choose a method to hold against the random items."));

  return g_string_free (text, FALSE);
}
