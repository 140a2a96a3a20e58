/* Telling the items of a wide table from its ids, demographics and totals. */

#pragma once

#include "io/recognise/tailor-column-sets.h"

/* Gives the preview's columns their roles, by the user's choice or else by names and contents.
 * @keys (nullable) has each column's key, or NULL. There may be no item. */
gboolean tailor_roles_assign (const TailorFrame *frame,
                              const TailorColumnFacts *facts,
                              const char *const *keys,
                              TailorReading *reading,
                              GError **error);
