/* A shadow test (van der Linden & Reese 1998): a whole test that meets the rules and holds every
 * item that a person has been given so far. As long as they are given only items that some shadow
 * test holds, their test can still be completed.
 *
 * It is not solved anew for each item. The last one is mended, by adding and dropping single items.
 * That search can miss a test that exists, which costs the person one choice, but never a rule. */

#pragma once

#include "assembly/tailor-rule-index.h"

/* The workspace of one thread, which is turned to one person after another. It owns its arrays. */
typedef struct
{
  const TailorRuleIndex *index;

  /* Rows of bits, which the caller fills before tailor_shadow_begin(). */
  guint64 *items;
  guint64 *given;   /* Those that it must keep. */
  guint64 *allowed; /* Those that it may take in. */
  /* (nullable), by item: among items that serve equally, it takes that of the least load. */
  const guint32 *loads;
  double load_share; /* One over the greatest load that is allowed. */

  /* By limit. */
  double *least; /* The index's, unless it was lowered for this person. */
  double *totals;
  double *given_totals;

  /* Private. */
  double *fines;
  double *saved_totals;
  double *lacks; /* By family. */
  guint64 *saved_items;
  guint64 *recent;
  gint32 *partners; /* By cell. */
} TailorShadow;

/* @index must outlive it. */
TailorShadow *tailor_shadow_new (const TailorRuleIndex *index);
void tailor_shadow_free (TailorShadow *self);

/* Takes in the given items, restores the minima, and counts. */
void tailor_shadow_begin (TailorShadow *self);
/* Whether items with these @totals meet every limit. */
gboolean tailor_shadow_meets (const TailorShadow *self, const double *totals);

/* Searches for up to @n_moves moves. If it then breaks a limit still, it is left as it was. */
gboolean tailor_shadow_mend (TailorShadow *self, gsize n_moves);
/* Mends it so that it holds @item, which then counts as given, or returns FALSE. */
gboolean tailor_shadow_take (TailorShadow *self, gsize item);
/* Takes item @in for item @out, if the limits that count them hold then. Sums are among those only
 * @with_sums. */
gboolean tailor_shadow_swap (TailorShadow *self, gsize in, gsize out, gboolean with_sums);
/* Swaps its items for less bulky ones, which leaves the most room for others. */
void tailor_shadow_lighten (TailorShadow *self);
/* Drops the items that no minimum needs. */
void tailor_shadow_trim (TailorShadow *self);
/* Adds items for as long as that brings a minimum nearer and breaks no maximum. */
void tailor_shadow_fill (TailorShadow *self);
/* Lowers each minimum that it misses to what it has. */
void tailor_shadow_settle (TailorShadow *self);

/* Takes from the row of @items those that plainly cannot follow the given ones: they would break a
 * maximum, or take a place that a minimum needs. */
void tailor_shadow_narrow (TailorShadow *self, guint64 *items);
/* Narrows @items to those that count towards a minimum, other than the length, that the given items
 * miss. If that would leave none, it leaves all. */
void tailor_shadow_narrow_to_needed (TailorShadow *self, guint64 *items);
/* Narrows @items to those that tailor_shadow_take() is sure to take: its own, and those that fit in
 * by one swap. */
void tailor_shadow_narrow_to_sure (TailorShadow *self, guint64 *items);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorShadow, tailor_shadow_free)
