/* Groups of items whose answers depend on each other: passages, and content areas that are named.
 */

#pragma once

#include "irt/abilities/tailor-dependence.h"

typedef struct
{
  GArray *places;  /* (owned): of guint32, in the dependence. */
  char *name;      /* (owned) (nullable): where an attribute gives the group, its name and value. */
  double evidence; /* In log units, after the price of the search that found it. */
  double size;     /* Of the dependence, on the scale of the eigenvalues of z. */
} TailorItemGroup;

/* Both return (transfer full) the TailorItemGroup that the answers support, the best first. The
 * first tries each value of each of the @attributes (nullable). */
GPtrArray *tailor_item_groups_test (const TailorDependence *dependence,
                                    const TailorAttributes *attributes);
/* Looks for small groups, among runs of neighbours and among all sets. They may overlap. */
GPtrArray *tailor_item_groups_search (const TailorDependence *dependence);
