/* Lord's design with a known truth, for the tests and the benchmark of relative efficiency. */

#pragma once

#include "forms/efficiency/tailor-efficiency-curve.h"
#include "tailor-testing.h"

typedef struct
{
  TailorCohort *cohort;
  TailorDataset *responses[TAILOR_SIDES];
  double truth[TAILOR_PERCENTILES]; /* ln RE by formula 7 */
} TailorLordDesign;

/* 90 items and 1,805 persons, unless @assignments say otherwise. Y has the even-numbered items, and
 * X the half whose true difficulties lie nearest their mean. */
TailorLordDesign *tailor_lord_design_new (const char *assignments, guint64 seed);
void tailor_lord_design_free (TailorLordDesign *self);

TailorDataset *tailor_test_responses (TailorAnswers *answers);
/* The score table of complete @responses. @kr20 is (out). */
TailorDataset *tailor_test_score_table (const TailorDataset *responses, double *kr20);

/* Runs the job on @y and @x, both (nullable). */
TailorResult *tailor_test_efficiency (const TailorDataset *y,
                                      const TailorDataset *x,
                                      const char *assignments,
                                      TailorContext *context,
                                      GError **error);
/* Fills @logs with the logarithms of a column of the curve. */
void tailor_test_get_logs (const TailorResult *result, const char *key, double *logs);
/* The root mean square error of ln RE from the 5th to the 95th percentile. */
double tailor_test_get_curve_error (const TailorResult *result, const double *truth);
/* The share of those percentiles at which the pointwise band holds the @truth. */
double tailor_test_get_coverage (const TailorResult *result, const double *truth);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorLordDesign, tailor_lord_design_free)
