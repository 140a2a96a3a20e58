/* The content areas and passages that the items' attributes name. */

#pragma once

#include "data/tailor-attributes.h"

/* An item that is in no group, as where its cell is empty. */
#define TAILOR_NO_GROUP G_MAXUINT32

typedef struct
{
  gsize n_groups;   /* 0 where no attribute groups the items in this way. */
  guint32 *of_item; /* (owned) (nullable): the groups, numbered from 0 as they first occur. */
} TailorTestParts;

/* Fills @areas from an attribute with a few values, at most @most_areas, and @passages from one
 * with more. Of several such attributes, one with a name like "area" or "passage" goes first.
 * @attributes is (nullable). */
void tailor_test_parts_find (const TailorAttributes *attributes,
                             gsize n_items,
                             gsize most_areas,
                             TailorTestParts *areas,
                             TailorTestParts *passages);
void tailor_test_parts_clear (TailorTestParts *self);
