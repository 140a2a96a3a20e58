/* A curve of relative efficiency by one of Lord's methods, with what it was made from. */

#pragma once

#include "forms/efficiency/tailor-efficiency-problem.h"
#include "forms/efficiency/tailor-true-scores.h"

typedef enum
{
  TAILOR_EFFICIENCY_BY_SCORES, /* Formula 16. It needs tables or filled answers, as does the next.
                                */
  TAILOR_EFFICIENCY_QUICK,
  TAILOR_EFFICIENCY_BY_ITEMS, /* Formulas 7 and 5. */
} TailorEfficiencyMethod;

typedef struct
{
  const TailorEfficiencyProblem *problem; /* Borrowed. */
  TailorEfficiencyMethod method;
  /* Its log_re is NAN where too few persons lie beyond, or a test is at its floor or ceiling. */
  TailorEfficiencyCurve curve;

  /* The variance that passages add to each test's score, as a share of its true variance. */
  double passage_excess[TAILOR_SIDES];
  double passage_shift; /* What allowing for them adds to the mean ln RE. */

  TailorScores *scores[TAILOR_SIDES]; /* Unless by items. */
  TailorTrueScores *fit;              /* By scores. */

  TailorCalibration *calibration; /* By items, where there are answers: of the whole pool. */
  /* (nullable): by items, where the data choose them, a TailorCalibration for each fold. */
  GPtrArray *fold_calibrations;
  TailorSubset standard; /* By items: the standard test, completed, if there is one. */
} TailorEfficiencyEstimate;

/* Fails with TAILOR_ERROR_UNSUPPORTED for a handful of persons or items. Check this first. */
gboolean tailor_efficiency_estimate_check_size (const TailorEfficiencyProblem *problem,
                                                TailorEfficiencyMethod method,
                                                GError **error);
/* Fails if cancelled, and with TAILOR_ERROR_UNSUPPORTED where the data cannot support a curve. */
TailorEfficiencyEstimate *tailor_efficiency_estimate_new (const TailorEfficiencyProblem *problem,
                                                          TailorEfficiencyMethod method,
                                                          TailorContext *context,
                                                          GError **error);
void tailor_efficiency_estimate_free (TailorEfficiencyEstimate *self);

/* The whole estimate again, choice of items included, on bootstrap sample @index. Returns FALSE if
 * that sample supports none. */
gboolean tailor_efficiency_estimate_replicate (const TailorEfficiencyEstimate *self,
                                               gsize index,
                                               TailorContext *context,
                                               TailorEfficiencyCurve *curve);

/* Whether a score table left a k open. Unless the items are of like quality, the curve is then only
 * one of those in the range below, and serves to find their sampling error. */
gboolean tailor_efficiency_estimate_lacks_k (const TailorEfficiencyEstimate *self);
/* The lowest and highest ln RE that plausible values of such a k give. */
void tailor_efficiency_estimate_get_k_range (const TailorEfficiencyEstimate *self,
                                             double *lowest,
                                             double *highest);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorEfficiencyEstimate, tailor_efficiency_estimate_free)
