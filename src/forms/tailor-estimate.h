/* A curve of relative efficiency by one of Lord's methods, with what it was made from. */

#pragma once

#include "forms/tailor-form-pair.h"
#include "forms/tailor-true-scores.h"

typedef enum
{
  TAILOR_ESTIMATOR_SCORES, /* Formula 16. It needs tables or filled answers, as does the next. */
  TAILOR_ESTIMATOR_QUICK,
  TAILOR_ESTIMATOR_ITEMS, /* Formulas 7 and 5. */
} TailorEstimator;

typedef struct
{
  const TailorFormPair *comparison; /* Borrowed. */
  TailorEstimator estimator;
  /* Its log_re is NAN where too few persons lie beyond, or a test is at its floor or ceiling. */
  TailorCurve curve;

  TailorScores *scores[TAILOR_SIDES]; /* Unless by items. */
  TailorTrueScores *fit;              /* By scores. */

  TailorCalibration *calibration; /* By items, where there are answers: of the whole pool. */
  TailorSubset standard;          /* By items: the standard test, completed, if there is one. */
} TailorEstimate;

/* Fails with TAILOR_ERROR_UNSUPPORTED for a handful of persons or items. Check this first. */
gboolean tailor_estimate_check_size (const TailorFormPair *comparison,
                                     TailorEstimator estimator,
                                     GError **error);
/* Fails if cancelled, and with TAILOR_ERROR_UNSUPPORTED where the data cannot support a curve. */
TailorEstimate *tailor_estimate_new (const TailorFormPair *comparison,
                                     TailorEstimator estimator,
                                     TailorContext *context,
                                     GError **error);
void tailor_estimate_free (TailorEstimate *self);

/* The whole estimate again, choice of items included, on bootstrap sample @index. Returns FALSE if
 * that sample supports none. */
gboolean tailor_estimate_replicate (const TailorEstimate *self,
                                    gsize index,
                                    TailorContext *context,
                                    TailorCurve *curve);

/* Whether a score table left a k to be inferred. */
gboolean tailor_estimate_lacks_k (const TailorEstimate *self);
/* The lowest and highest ln RE that plausible values of such a k give. */
void tailor_estimate_get_k_range (const TailorEstimate *self, double *lowest, double *highest);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorEstimate, tailor_estimate_free)
