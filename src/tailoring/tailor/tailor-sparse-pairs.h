/* X on sparse answers. Two persons are related only by an item that one passed and the other
 * failed, so each person need only meet those who gave the opposite answer to one of their items.
 */

#pragma once

#include "core/tailor-context.h"
#include "tailoring/tailor/tailor-algebra-kernel.h"

/* Whether @answers, by person, have fewer than @limit pairs of a right and a wrong one to an item.
 */
gboolean tailor_sparse_pairs_are_fewer (const TailorLedger *answers, guint64 limit);
/* Sets each person's net dominance over the others, in time that follows those pairs. */
void tailor_sparse_pairs_find_nets (const TailorLedger *answers,
                                    const TailorBar *bar,
                                    gint32 *nets,
                                    TailorContext *context);
