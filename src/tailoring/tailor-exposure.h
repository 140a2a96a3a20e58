/* The cap on exposure: an item is closed once a given share of the persons hold it.
 *
 * The share is of those who have begun, so that late comers find good items too. Since a few
 * persons cannot share items in just any proportion, it is rounded up until the last have begun. */

#pragma once

#include "core/tailor-bits.h"
#include "core/tailor-error.h"

/* Owns its arrays. */
typedef struct
{
  double share;
  gsize n_items;
  guint32 final_limit; /* The persons who may see one item, once all have come. */
  guint32 limit;       /* The same for those who have begun. */
  guint32 *loads;      /* By item: the persons who were given it, or for whom it is kept. */
  /* Rows of bits: the items whose load has reached the limit, and the final limit. */
  guint64 *closed;
  guint64 *spent;
} TailorExposure;

/* Fails with TAILOR_ERROR_USAGE if @n_items cannot serve tests of @length under the cap. */
gboolean tailor_exposure_check (double share, gsize n_items, gsize length, GError **error);

TailorExposure *tailor_exposure_new (double share, gsize max_persons, gsize n_items);
void tailor_exposure_free (TailorExposure *self);

/* Forgets every person. */
void tailor_exposure_reset (TailorExposure *self);
void tailor_exposure_set_n_begun (TailorExposure *self, gsize n_persons);
/* Takes note that one more person holds @item. */
void tailor_exposure_add (TailorExposure *self, gsize item);
/* Takes note that a person who held the row of items @before now holds those @after. */
void tailor_exposure_move (TailorExposure *self, const guint64 *before, const guint64 *after);
