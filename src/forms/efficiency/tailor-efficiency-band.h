/* 95% bootstrap bands for ln RE. */

#pragma once

#include "forms/efficiency/tailor-efficiency-estimate.h"

/* Half-widths about the curve; NAN where it has no value. */
typedef struct
{
  double pointwise[TAILOR_PERCENTILES];
  double simultaneous[TAILOR_PERCENTILES]; /* Covers the whole curve at once. */
  gsize n_replicates;                      /* Those that supported a curve. */
} TailorEfficiencyBand;

/* The pointwise band is Student's t times the root mean square of the replicates' deviations from
 * the curve, which takes in their bias. The simultaneous one replaces t by the 95th percentile of
 * each replicate's largest deviation in those units. Fails only if cancelled. */
gboolean tailor_efficiency_band_init (TailorEfficiencyBand *self,
                                      const TailorEfficiencyEstimate *estimate,
                                      gsize n_replicates,
                                      TailorContext *context,
                                      GError **error);
