/* One method in one replication of a comparison: all its runs, and what they came to. */

#pragma once

#include "commands/compare/tailor-method-comparison.h"
#include "simulation/tailor-baseline.h"
#include "simulation/tailor-decisions.h"

/* What all the trials of one replication are judged by. It owns every member. */
typedef struct
{
  TailorReplication replication;
  TailorTestPlan *plan;   /* For the items that may be asked, with the cut as a score. */
  TailorWholeTest *whole; /* (nullable): with a cut. */
  TailorCriterion *criterion;
  TailorBaseline *baseline;
  TailorPrecalibration
      *calibrated; /* (nullable): on real answers, for every method that needs it. */
} TailorYardstick;

/* Draws the replication of @batch that has this @index. @self is zeroed beforehand. */
void tailor_yardstick_init (TailorYardstick *self,
                            const TailorMethodComparison *comparison,
                            const TailorComparisonBatch *batch,
                            gsize index,
                            TailorContext *context);
void tailor_yardstick_clear (TailorYardstick *self);

/* Set the first four members and zero the rest, which it owns. */
typedef struct
{
  const TailorMethodComparison *comparison;
  const TailorYardstick *yardstick;
  const TailorMethodSummary *method; /* (nullable): NULL for the curve of random items. */
  TailorCompareAims aims;

  GError *error;
  TailorPrecalibration *precalibration; /* Of the longest run; it serves the shorter ones. */

  /* With TAILOR_COMPARE_VALIDITY. */
  TailorTestOutcome points[TAILOR_MAX_CURVE_POINTS];
  TailorTestOutcome own;
  gsize n_abilities;
  GPtrArray *notes;
  double baseline;
  double *exposure; /* NULL unless the method's own test was judged. */
  guint32 *length_counts;

  /* With TAILOR_COMPARE_INFORMATION: those of the method and of the fixed test. */
  TailorRegression *regressions;
} TailorTrial;

/* Roughly the seconds that a trial of @method takes one thread. */
double tailor_trial_estimate_seconds (const TailorMethodComparison *comparison,
                                      const TailorMethodSummary *method);
void tailor_trial_run (TailorTrial *self, TailorContext *context);
void tailor_trial_clear (TailorTrial *self);
