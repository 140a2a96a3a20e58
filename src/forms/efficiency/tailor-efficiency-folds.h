/* Cross-validation. Items that are chosen on the very persons who rate them look too good, so each
 * fold of the persons rates the items that the other folds chose. */

#pragma once

#include "forms/efficiency/tailor-efficiency-problem.h"

typedef struct
{
  double *weights; /* Of the pool's persons: 0 outside the fold. */
  guint32 *items[TAILOR_SIDES];
} TailorEfficiencyFold;

/* Returns: (transfer full): an array of TailorEfficiencyFold: @n_folds of them if the data choose a
 * subset, else one that holds everybody. A person's fold does not depend on @weights, so that the
 * copies of a person in a bootstrap sample stay together. If cancelled, some are left out. */
GArray *tailor_efficiency_folds_new (const TailorEfficiencyProblem *problem,
                                     const double *weights,
                                     gsize n_folds,
                                     const TailorContext *context);
