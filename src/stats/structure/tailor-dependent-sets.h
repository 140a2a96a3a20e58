/* Small sets of items that depend on each other, and whether that matters.
 *
 * A division of the items into sets is held as units, as in the passage search: each item has the
 * place of its set's first item, which is its own if it stands alone. */

#pragma once

#include "stats/tailor-residuals.h"

/* Items that were found to depend on each other, or that are named as a passage. */
typedef struct
{
  GArray *places;   /* Of guint32: its items' places in the structure. */
  double q3;        /* The mean of its pairs. */
  double z;         /* Of all its pairs together. */
  gboolean matters; /* The dependence is both beyond chance and large enough to matter. */
} TailorDependentSet;

/* Whether @size of @n_items are enough for an ability, and so too many for a passage. */
gboolean tailor_is_ability_size (gsize size, gsize n_items);

/* Returns: (transfer full): for each place, the size of the unit that begins there. */
gsize *tailor_units_count (const guint32 *units, gsize n);
/* Returns: (transfer full): the units of these @items by their @passages or, without those, by
 * their @names. Both are (nullable). */
guint32 *tailor_units_name (const guint32 *items,
                            gsize n_items,
                            const TailorLabels *passages,
                            const TailorLabels *names);

/* Returns: (transfer full): of TailorDependentSet, the strongest first: each of the @named units,
 * and those of the @found ones that matter. The @residuals are what @n_abilities leave. */
GArray *tailor_dependent_sets_list (const TailorResiduals *residuals,
                                    const guint32 *named,
                                    const guint32 *found,
                                    gsize n_abilities);
