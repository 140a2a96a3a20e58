/* The anchor: the common items, and whether they behave alike in both forms. */

#pragma once

#include "forms/equating/tailor-linked-forms.h"

typedef struct
{
  TailorIndexPair items;
  /* On Y's scale, as they were when the item was last in the link. NAN if it never was. */
  double difficulties[TAILOR_SIDES];
  double z; /* Of Y's less X's: by its standard error, or by the spread of all the items'. */
  gboolean drifts;
  gboolean linking; /* It is one of the pair's common items still. */
} TailorAnchorItem;

/* It owns every member. */
typedef struct
{
  GArray *items; /* Of TailorAnchorItem: all that were named as common. */
  /* The standard deviation of the linking items' shifts in difficulty, in those of Y's group. With
   * answers to both forms, what chance explains is taken off. NAN where it was not measured. */
  double scatter;
  double n_effective; /* The linking items, counted as so many of equal weight. */
} TailorAnchor;

/* Starts with all of the pair's common items. */
TailorAnchor *tailor_anchor_new (const TailorFormPair *pair);
void tailor_anchor_free (TailorAnchor *self);

/* Makes the common item at @index of @self two items of the pair, which then needs pooling again.
 */
void tailor_anchor_unlink (TailorAnchor *self, TailorFormPair *pair, guint index);
/* Measures the drift of the items that link @linked. Fails only if cancelled. */
gboolean tailor_anchor_measure (TailorAnchor *self,
                                const TailorFormPair *pair,
                                const TailorLinkedForms *linked,
                                TailorContext *context,
                                GError **error);
/* Unlinks the items that drift most, and returns whether there were any. Those bend the link and
 * make sound items seem to drift the other way, so link and measure again before the next call. */
gboolean tailor_anchor_unlink_drifting (TailorAnchor *self, TailorFormPair *pair);
/* Fails, with the reason, where the items disagree too much to link the forms. */
gboolean tailor_anchor_check (const TailorAnchor *self, const TailorFormPair *pair, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorAnchor, tailor_anchor_free)
