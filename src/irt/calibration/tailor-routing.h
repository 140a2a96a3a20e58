/* Booklets that the persons' own answers chose.
 *
 * The paths through a multistage test, a short adaptive test or a test with a rule for stopping
 * look like booklets taken by unequal groups. But the likelihood holds the answers that chose the
 * path, so one population is right for them all, and one for each would count those answers twice.
 *
 * Unequal groups overlap in their scores on the items that they share, because those scores have
 * errors. Routed groups are cut apart sharply. */

#pragma once

#include "data/tailor-booklets.h"

/* Returns: (transfer full): for each booklet its family, which is the number of one of the booklets
 * that routing joins it to. */
guint32 *tailor_routing_find_families (const TailorAnswers *answers,
                                       const TailorBooklets *booklets);
