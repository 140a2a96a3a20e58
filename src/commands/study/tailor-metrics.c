#include "commands/study/tailor-metrics.h"

#include <glib/gi18n.h>

#include "commands/run/tailor-measure-columns.h"

static const TailorColumn held_out = {
  "held_out_validity", N_ ("Held-out validity"), TAILOR_COLUMN_NUMBER, 3,
  N_ ("Spearman’s correlation with the share right on the items that were not sampled")
};

static const TailorColumn cpu_seconds = { "cpu_seconds", N_ ("CPU seconds"), TAILOR_COLUMN_NUMBER,
                                          6, N_ ("Of one run’s rounds") };

/* Each is a measure of the run, or has a column of its own. */
static const struct
{
  TailorMeasure measure;
  const TailorColumn *own;
} metrics[TAILOR_N_METRICS] = {
  [TAILOR_METRIC_RESPONSES] = { TAILOR_MEASURE_RESPONSES_PER_PERSON },
  [TAILOR_METRIC_SHARE_ASKED] = { TAILOR_MEASURE_SHARE_ASKED },
  [TAILOR_METRIC_TAU_B] = { TAILOR_MEASURE_TAU_B },
  [TAILOR_METRIC_PERSON_VALIDITY] = { TAILOR_MEASURE_PERSON_VALIDITY },
  [TAILOR_METRIC_HELD_OUT_VALIDITY] = { .own = &held_out },
  [TAILOR_METRIC_ITEM_VALIDITY] = { TAILOR_MEASURE_ITEM_VALIDITY },
  [TAILOR_METRIC_BIAS] = { TAILOR_MEASURE_BIAS },
  [TAILOR_METRIC_RMSE] = { TAILOR_MEASURE_RMSE },
  [TAILOR_METRIC_IMPLIED_RIGHT] = { TAILOR_MEASURE_IMPLIED_RIGHT },
  [TAILOR_METRIC_ENTROPY_BOUND] = { TAILOR_MEASURE_ENTROPY_BOUND },
  [TAILOR_METRIC_CPU_SECONDS] = { .own = &cpu_seconds },
};

const TailorColumn *
tailor_metric_get_column (TailorMetric metric, gboolean real)
{
  return metrics[metric].own != NULL ? metrics[metric].own
                                     : tailor_measure_column (metrics[metric].measure, real);
}

void
tailor_metrics_take (double *values, const TailorMeasures *measures)
{
  for (TailorMetric m = 0; m < TAILOR_N_METRICS; m++)
    values[m] = metrics[m].own != NULL ? NAN : tailor_measures_get (measures, metrics[m].measure);
}
