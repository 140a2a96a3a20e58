/* The measures of a run, as columns of results. */

#pragma once

#include "core/tailor-table.h"
#include "tailoring/tailor-measures.h"

typedef enum
{
  TAILOR_MEASURE_RESPONSES,
  TAILOR_MEASURE_RESPONSES_PER_PERSON,
  TAILOR_MEASURE_SHARE_ASKED,
  TAILOR_MEASURE_FILL,
  TAILOR_MEASURE_IMPLIED_RIGHT,
  TAILOR_MEASURE_TAU_B,
  TAILOR_MEASURE_PERSON_VALIDITY,
  TAILOR_MEASURE_ITEM_VALIDITY,
  TAILOR_MEASURE_BIAS,
  TAILOR_MEASURE_RMSE,
  TAILOR_MEASURE_SORTING_BOUND,
  TAILOR_MEASURE_ENTROPY_BOUND,
  TAILOR_N_MEASURES,
} TailorMeasure;

/* Returns: (transfer none): on @real answers, a validity is named as the agreement that it is. */
const TailorColumn *tailor_measure_column (TailorMeasure measure, gboolean real);
double tailor_measures_get (const TailorMeasures *measures, TailorMeasure measure);
