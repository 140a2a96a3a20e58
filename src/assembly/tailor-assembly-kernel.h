#pragma once

#include "assembly/tailor-aim.h"
#include "core/tailor-kernel.h"

/* A form in the middle of a move. Its loss is Σ weight · (target - level)² over the levels that
 * fall short of the target. */
typedef struct
{
  float sums[TAILOR_MAX_FEATURES];
  float weights[TAILOR_MAX_LEVELS];
} TailorScanForm;

typedef struct
{
  const TailorAim *aim;
  float target;
  const TailorScanForm *taker; /* It gains the candidate. */
  const TailorScanForm *giver; /* (nullable): it loses the candidate. */
  /* An aligned row for each feature, with an entry for each candidate. The rows are @stride apart,
   * a multiple of 64. */
  const float *columns;
  gsize stride;
  gsize n_candidates;
} TailorScan;

/* Fills the aligned @losses with the loss of both forms for each candidate, and the bits of @passed
 * with whether it is below @limit. */
typedef void TailorScanKernel (const TailorScan *scan, float limit, float *losses, guint64 *passed);
TAILOR_KERNEL_DECLARE (TailorScanKernel, tailor_scan);

/* Adds to each of @n_rows @sums @weight times the number of ones that its row shares with @row. */
typedef void TailorCoincideKernel (const guint64 *row,
                                   const guint64 *rows,
                                   gsize n_rows,
                                   gsize stride,
                                   double weight,
                                   double *sums);
TAILOR_KERNEL_DECLARE (TailorCoincideKernel, tailor_coincide);
