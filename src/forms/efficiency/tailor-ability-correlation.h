/* Whether two tests measure one ability, as relative efficiency supposes. */

#pragma once

#include "forms/efficiency/tailor-efficiency-estimate.h"

typedef struct
{
  double value;
  double error; /* Its standard error. */
} TailorAbilityCorrelation;

/* The correlation of the abilities behind the two tests: that of their scores, over the one that
 * @estimate implies for a single ability. So it allows for errors of measurement, and for the
 * curved relation between an easy test and a hard one. Items that the tests share raise it. It is
 * NAN unless the same persons answered both tests. @estimate is not by items. */
TailorAbilityCorrelation tailor_find_ability_correlation (const TailorEfficiencyEstimate *estimate);
