/* Versions of a test in one file. Where their questions stand in different orders, a column is not
 * one item, and the versions must be read one at a time. */

#pragma once

#include "io/recognise/tailor-columns.h"

/* @varying (of gsize) are the columns of keys or of question texts that differ between persons. If
 * there are any it asks for one version, or warns where the user has chosen the items. */
gboolean tailor_versions_check (const TailorFrame *frame,
                                const GArray *varying,
                                TailorReading *reading,
                                GError **error);

/* Drops the rows that the setting "keep-rows" does not name, and counts the frame again. */
gboolean tailor_versions_keep_rows (TailorFrame *frame, TailorReading *reading, GError **error);
/* Offers to keep the rows that have @value in the column @name. */
void tailor_versions_offer (TailorOffers *offers, const char *name, const char *value);
