/* For each narrow bin of ability, the items that can be the most informative there, best first. A
 * choice then looks at a few items, however large the bank. With 50,000 persons and 300 items, a
 * whole simulation takes 1.5 times as long without it, and 2.4 times in portable code. */

#pragma once

#include "core/tailor-context.h"
#include "irt/tailor-bank.h"

typedef struct _TailorShortlist TailorShortlist;

/* Whether filling one is quicker than judging all @n_items for each of @n_choices. */
gboolean tailor_shortlist_pays (gsize n_items, gsize n_choices);

TailorShortlist *tailor_shortlist_new (void);
void tailor_shortlist_free (TailorShortlist *self);

/* Lists @bank's items for abilities within four @unit of @origin. Once @context is cancelled, the
 * lists must not be used. */
void tailor_shortlist_fill (TailorShortlist *self,
                            const TailorBank *bank,
                            double origin,
                            double unit,
                            TailorContext *context);

/* Returns the item among the bits of @open that tailor_choose_informative() would choose at @theta,
 * or -1 where the lists cannot tell: a close call, a far ability, or no listed item open. */
gssize tailor_shortlist_choose (const TailorShortlist *self, const guint64 *open, float theta);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorShortlist, tailor_shortlist_free)
