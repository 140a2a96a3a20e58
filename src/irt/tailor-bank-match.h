/* Finding the items of a set of responses in a bank. Every command that takes both uses this. */

#pragma once

#include "core/tailor-note.h"
#include "irt/tailor-bank.h"

/* Items are matched by name: exactly, or else without regard to case, spaces and punctuation, which
 * programs change in column names. Their order serves only where no name matches and the names say
 * nothing against it. @bank has labels, and is called @bank_name in messages. What was assumed is
 * added to @notes.
 * Returns: (transfer full) (nullable): the bank's items in the order of @items. */
TailorBank *tailor_bank_match (const TailorBank *bank,
                               const char *bank_name,
                               const TailorLabels *items,
                               GPtrArray *notes,
                               GError **error);
/* The same, but it is enough that one item is found. The others get no parameters. */
TailorBank *tailor_bank_match_some (const TailorBank *bank,
                                    const char *bank_name,
                                    const TailorLabels *items,
                                    GPtrArray *notes,
                                    GError **error);

#define TAILOR_NOT_IN_BANK G_MAXUINT32

/* Returns: (transfer full): the place in @bank of each of @items, or TAILOR_NOT_IN_BANK. */
guint32 *tailor_bank_find_places (const TailorBank *bank, const TailorLabels *items);
/* Returns: (transfer full): the items at @n such @places, with no parameters where there is none.
 */
TailorBank *tailor_bank_select_places (const TailorBank *bank, const guint32 *places, gsize n);
