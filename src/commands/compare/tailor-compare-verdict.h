/* Which method of a comparison measures best at the common length, and what it is worth. */

#pragma once

#include "commands/compare/tailor-method-comparison.h"

/* How a test stands against as many random items, by the interval of its worth. */
typedef enum
{
  TAILOR_GAIN_LOSS,    /* The interval is below the test's own length, */
  TAILOR_GAIN_UNCLEAR, /* includes it, */
  TAILOR_GAIN_SMALL,   /* is above it, but the validity is not higher by enough to matter, */
  TAILOR_GAIN_CLEAR,   /* or is above it, and the gain matters. */
} TailorGain;

/* Returns: (transfer none): the point of @summary's curve at the common length or, with a
 * cut, its own test. */
const TailorTestRecord *tailor_verdict_get_test (const TailorMethodComparison *comparison,
                                                 const TailorMethodSummary *summary);

/* How many random items measure as well as @test, with a 95% interval. Any of the three is NAN
 * where even all the items that can be asked fall short. */
TailorInterval tailor_verdict_get_worth (const TailorMethodComparison *comparison,
                                         const TailorTestRecord *test);
TailorGain tailor_verdict_get_gain (const TailorMethodComparison *comparison,
                                    const TailorTestRecord *test);
/* Whether more replications might yet show that the leading method gains or, with a cut, that any
 * does. */
gboolean tailor_verdict_is_open (const TailorMethodComparison *comparison);

/* Parts of a sentence: a few words on how a method stands against random items; what it needs
 * beforehand; and which methods cannot be judged. */
void tailor_verdict_describe_standing (GString *text,
                                       const TailorMethodComparison *comparison,
                                       const TailorMethodSummary *summary);
void tailor_verdict_describe_needs (GString *text, const TailorMethodSummary *summary);
void tailor_verdict_describe_failures (GString *text, const TailorMethodComparison *comparison);

/* Returns: (transfer full): the leading sentence of a comparison without a cut. */
char *tailor_verdict_describe (const TailorMethodComparison *comparison);
