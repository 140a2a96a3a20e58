/* The most informative items in their order, at each edge of many narrow bins of ability. Within a
 * bin two items change places at most once. So an open item that leads at both edges leads all
 * through the bin, and a choice takes a few operations on bytes for each 32 items. */

#pragma once

#include "tailoring/calibrated/tailor-calibrated-kernel.h"

typedef struct _TailorShortlist TailorShortlist;

/* Whether filling one is quicker than judging all the items for each of @n_choices. */
gboolean tailor_shortlist_pays (gsize n_choices);

TailorShortlist *tailor_shortlist_new (gsize n_items);
void tailor_shortlist_free (TailorShortlist *self);

/* Ranks the @usable @items for abilities within four @unit of @origin. It borrows @items. */
void tailor_shortlist_fill (TailorShortlist *self,
                            const TailorItemWord *items,
                            const guint64 *usable,
                            double origin,
                            double unit);

/* As tailor_choose_informative(). */
gssize
tailor_shortlist_choose (const TailorShortlist *self, const TailorOpenItems *open, float theta);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorShortlist, tailor_shortlist_free)
