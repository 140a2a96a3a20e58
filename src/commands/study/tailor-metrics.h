/* What a study measures in each run. */

#pragma once

#include "core/tailor-table.h"
#include "tailoring/tailor-measures.h"

/* The values are stored in projects: add to the end only. */
typedef enum
{
  TAILOR_METRIC_RESPONSES,
  TAILOR_METRIC_SHARE_ASKED,
  TAILOR_METRIC_TAU_B,
  TAILOR_METRIC_PERSON_VALIDITY,
  TAILOR_METRIC_HELD_OUT_VALIDITY,
  TAILOR_METRIC_ITEM_VALIDITY,
  TAILOR_METRIC_BIAS,
  TAILOR_METRIC_RMSE,
  TAILOR_METRIC_IMPLIED_RIGHT,
  TAILOR_METRIC_ENTROPY_BOUND,
  TAILOR_METRIC_CPU_SECONDS,
  TAILOR_N_METRICS,
} TailorMetric;

/* A set of metrics has bit m for metric m. */
#define TAILOR_METRIC_BIT(metric) (1U << (metric))

/* Returns: (transfer none): as it is named on @real answers, or in a simulation. */
const TailorColumn *tailor_metric_get_column (TailorMetric metric, gboolean real);
/* Fills TAILOR_N_METRICS @values, with NAN for those that are not among @measures. */
void tailor_metrics_take (double *values, const TailorMeasures *measures);
