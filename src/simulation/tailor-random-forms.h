/* Random orders of the items that keep to a blueprint, for a fair baseline.
 *
 * A blueprint is written for one length, and random tests are needed at every length. So an order
 * is one random form that meets the blueprint, then another from the items that are left, and so
 * on. Its beginning of that length meets the blueprint exactly, and any other beginning has the
 * blueprint's proportions for as long as the items last. */

#pragma once

#include "tailoring/tailor-engine.h"

/* The length of a form of at most @limit items that meets the blueprint of @plan. Where there is
 * none it returns 0, and fails with TAILOR_ERROR_USAGE. */
gsize tailor_random_forms_find_length (const TailorTestPlan *plan, gsize limit, GError **error);

/* Returns: (transfer full) (nullable): @n_orders rows, each with all the items of @plan. It is NULL
 * if the plan has no blueprint, or one that no form of @length can meet. Beyond their first
 * @longest items the rows are in no particular order. */
guint32 *tailor_random_forms_draw (const TailorTestPlan *plan,
                                   gsize length,
                                   gsize longest,
                                   gsize n_orders,
                                   const TailorSeed *seed,
                                   TailorContext *context);
