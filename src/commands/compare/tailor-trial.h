/* One method in one replication of a comparison: all its runs, and what they came to. */

#pragma once

#include "commands/compare/tailor-method-comparison.h"

/* Set the first four members and zero the rest, which it owns. */
typedef struct
{
  const TailorMethodComparison *comparison;
  const TailorReplication *replication;
  const TailorMethodSummary *method; /* (nullable): NULL for the curve of random items. */
  TailorCompareAims aims;

  GError *error;
  TailorPrecalibration *precalibration; /* Of the longest run; it serves the shorter ones. */

  /* With TAILOR_COMPARE_VALIDITY. */
  TailorTestOutcome points[TAILOR_MAX_CURVE_POINTS];
  TailorTestOutcome own;
  TailorMeasures measures;
  double baseline;
  double *exposure; /* NULL unless the method's own test was judged. */
  guint32 *length_counts;

  /* With TAILOR_COMPARE_INFORMATION: those of the method and of the fixed test. */
  TailorRegression *regressions;
} TailorTrial;

void tailor_trial_run (TailorTrial *self, TailorContext *context);
void tailor_trial_clear (TailorTrial *self);
