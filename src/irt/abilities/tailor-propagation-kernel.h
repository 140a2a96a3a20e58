#pragma once

#include "core/tailor-kernel.h"
#include "irt/abilities/tailor-propagation.h"

/* Places among the totals of a pass. The moments are the abilities' sums and then the square matrix
 * of their products, of which the lower triangle is filled. The items' sums follow. */
enum
{
  TAILOR_TOTAL_LOG_LIKELIHOOD,
  TAILOR_TOTAL_PERSONS,
  TAILOR_TOTAL_MOMENTS,
};

typedef struct
{
  TailorPropagation *propagation;
  const TailorFactorModel *model;
  TailorPassOutputs outputs;
  const gsize *places; /* By item, where its sums begin among the totals; and then their end. */
} TailorPass;

/* Runs @pass on the squads from @first to @end, and fills their @totals. */
typedef void TailorPropagateKernel (const TailorPass *pass, gsize first, gsize end, double *totals);
TAILOR_KERNEL_DECLARE (TailorPropagateKernel, tailor_propagate);

/* For @n_rows rows of @width values, a multiple of 16: adds the products of each two columns to the
 * lower triangle of a square matrix. */
typedef void TailorCrossKernel (const float *rows, gsize n_rows, gsize width, float *products);
TAILOR_KERNEL_DECLARE (TailorCrossKernel, tailor_cross);
