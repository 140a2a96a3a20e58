/* Lists of items as users write them: "Q1:Q20,Q25,#30". A word is a label, or failing that a
 * number from 1; after # it is a number. */

#pragma once

#include "core/tailor-error.h"
#include "core/tailor-labels.h"

/* Returns: (transfer full): an array of guint32, in the order written. Fails with
 * TAILOR_ERROR_USAGE, and offers the @setting that @text came from. */
GArray *tailor_item_list_parse (const char *text,
                                const TailorLabels *labels,
                                const char *setting,
                                GError **error);
/* Returns: (transfer full): the list of those items that are @ticked. */
char *tailor_item_list_write (const TailorLabels *labels, const gboolean *ticked);
