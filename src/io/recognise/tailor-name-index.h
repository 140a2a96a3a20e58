/* Finds items by the names that another file gives them. A name matches as it is, or else as R
 * rewrites it: “Item 1” as “Item.1”, and “1a” as “X1a”, in either case. */

#pragma once

#include <glib.h>

typedef struct _TailorNameIndex TailorNameIndex;

TailorNameIndex *tailor_name_index_new (void);
void tailor_name_index_free (TailorNameIndex *self);

/* @name must outlive the index. An empty one is passed over. */
void tailor_name_index_add (TailorNameIndex *self, const char *name, gsize place);
/* The place of @name, or -1. */
gssize tailor_name_index_find (const TailorNameIndex *self, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorNameIndex, tailor_name_index_free)
