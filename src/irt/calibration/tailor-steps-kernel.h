/* The loops over the grid for an item with partial credit. A row has TAILOR_QUADRATURE_ROW values.
 */

#pragma once

#include "core/tailor-kernel.h"
#include "irt/calibration/tailor-steps.h"

/* Fills @logs with a row for each category: the logarithm of its chance. */
typedef void TailorStepsLogKernel (const TailorSteps *steps, float *logs);
TAILOR_KERNEL_DECLARE (TailorStepsLogKernel, tailor_steps_tabulate);

typedef struct
{
  const TailorSteps *steps;
  const double *counts; /* A row for each category: the expected persons. */
  /* (nullable): a row with the posterior variance of ability. What that doubt costs is then taken
   * from the information (Louis 1982). */
  const double *variances;

  /* (out): a row for the slope and for each intercept, of n_steps + 2 values: Fisher's information,
   * and last the gradient of the log-likelihood. */
  double *system;
  /* (out): the information on a shift of all the intercepts, from the persons at each point. */
  double shifts[TAILOR_QUADRATURE_ROW];
} TailorStepsJob;

typedef void TailorStepsScoreKernel (TailorStepsJob *job);
TAILOR_KERNEL_DECLARE (TailorStepsScoreKernel, tailor_steps_score);
