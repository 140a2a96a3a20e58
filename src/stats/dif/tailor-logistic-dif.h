/* Logistic regression of an item's answers on the matching score, then on the group too, and then
 * on their product (Swaminathan & Rogers 1990). For an item with points it is the regression of
 * proportional odds (Zumbo 1999). */

#pragma once

#include "stats/dif/tailor-strata.h"

/* All NAN where the answers do not differ, or only one group gave any. */
typedef struct
{
  /* Likelihood-ratio χ², each with one degree of freedom: for the group, and then for the product.
   */
  double uniform;
  double nonuniform;
  double r2_change; /* What both add to Nagelkerke's R². */
} TailorLogisticDif;

TailorLogisticDif tailor_logistic_dif_test (const TailorStrata *strata);
/* The slope of the log odds on the strata's levels, within the groups. */
double tailor_logistic_dif_find_slope (const TailorStrata *strata);
