/* The categories that are modelled for the items with partial credit: the points that somebody has.
 * Points that nobody has would only send parameters off to infinity. Immutable and reference
 * counted. NULL stands for a test of right-or-wrong items. */

#pragma once

#include "data/tailor-answers.h"
#include "irt/tailor-bank.h"

typedef struct
{
  gsize n_items;
  /* The categories of all items are numbered in one run. Item j has those from first[j] up to
   * first[j + 1], and a right-or-wrong item has none. */
  guint32 *first;
  guint8 *points;      /* By category, rising within an item. */
  guint8 *full_points; /* By item. */
} TailorCategories;

/* An item that is usable in @anchors (nullable) has all the categories that it has there.
 * Returns: (transfer full) (nullable) */
TailorCategories *tailor_categories_find (const TailorAnswers *answers, const TailorBank *anchors);
/* Both pass over NULL. */
TailorCategories *tailor_categories_ref (const TailorCategories *self);
void tailor_categories_unref (TailorCategories *self);

/* 0 for a right-or-wrong item, and else 2 or more. */
static inline guint
tailor_categories_count (const TailorCategories *self, gsize item)
{
  return self != NULL ? self->first[item + 1] - self->first[item] : 0;
}

static inline gsize
tailor_categories_count_all (const TailorCategories *self)
{
  return self != NULL ? self->first[self->n_items] : 0;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorCategories, tailor_categories_unref)
