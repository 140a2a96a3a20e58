/* Which method of a comparison measures best at the common length, and what it is worth. */

#pragma once

#include "commands/compare/tailor-method-comparison.h"

/* Returns: (transfer none): the point of @summary's curve at the common length. */
const TailorTestRecord *tailor_verdict_get_test (const TailorMethodComparison *comparison,
                                                 const TailorMethodSummary *summary);

/* How many random items measure as well as @test, with a 95% interval. Any of the three is NAN
 * where even all the items that can be asked fall short. */
TailorInterval tailor_verdict_get_worth (const TailorMethodComparison *comparison,
                                         const TailorTestRecord *test);
/* Whether @test beats as many random items by enough to matter, and by two standard errors. */
gboolean tailor_verdict_has_gain (const TailorMethodComparison *comparison,
                                  const TailorTestRecord *test);

/* Returns: (transfer full): the leading sentence. */
char *tailor_verdict_describe (const TailorMethodComparison *comparison);
