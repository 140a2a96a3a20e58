/* Pacing of a test that has a budget, such as its time. Always taking the best item would spend the
 * budget early, and leave only the shortest items for the end. So the shadow test is made the best
 * rest of the test that can be found quickly, and the next item is taken from it.
 *
 * The budget is given a price (a Lagrange multiplier). An item's worth is its gain less the price
 * of its bulk, and single swaps raise the test's worth under the other rules. The price is raised
 * while the test is over budget, and lowered while it is under. What is then left of the budget is
 * spent by swaps that raise the gain. */

#pragma once

#include "assembly/tailor-shadow.h"

/* The workspace of one thread. */
typedef struct _TailorPacing TailorPacing;

/* Whether there is a budget, and a known number of items to spend it on. */
gboolean tailor_pacing_applies (const TailorRuleIndex *index);

/* It works on @shadow, which must outlive it. */
TailorPacing *tailor_pacing_new (TailorShadow *shadow);
void tailor_pacing_free (TailorPacing *self);

/* Returns: (transfer none): room for a gain by item, aligned to 64 bytes, for the caller to fill.
 */
float *tailor_pacing_get_gains (TailorPacing *self);
/* Improves the shadow test, which meets the rules before and after, from the row of @items. The
 * search for the @price (inout) starts where this person's last one ended, or from 0 for their
 * first. */
void tailor_pacing_improve (TailorPacing *self, const guint64 *items, float *price);
