/* One model fitted by the EM algorithm. */

#pragma once

#include "irt/calibration/tailor-expectation.h"

typedef struct
{
  TailorFitModel model;
  TailorPopulationForm form;
  gboolean no_prior;
  TailorState *state;
  const gint8 *kinds; /* (nullable): as in TailorCalibrationOptions. */

  /* After tailor_fit_run(). */
  double log_likelihood;
  double n_effective; /* Item parameters, each counted as far as the data determine it. */
  guint n_iterations;
  gboolean converged;
} TailorFit;

/* Starts from a copy of @start, or where that is NULL from each item's share of right answers. */
TailorFit *tailor_fit_new (TailorExpectation *expectation,
                           TailorFitModel model,
                           TailorPopulationForm form,
                           gboolean no_prior,
                           const TailorState *start);
void tailor_fit_free (TailorFit *self);

/* Iterates until a step moves the parameters by less than @tolerance of their standard errors, as a
 * root mean square. Returns FALSE if cancelled. */
gboolean tailor_fit_run (TailorFit *self, TailorExpectation *expectation, double tolerance);

/* Fills @errors with the standard errors of each item's a, b and c, on the scale of the grid or,
 * for the Rasch model, of unit slopes. @expectation must last have been run on the fit's state, and
 * is left at another. */
void tailor_fit_find_errors (const TailorFit *self,
                             TailorExpectation *expectation,
                             TailorItem *errors,
                             TailorItemMatrix *covariances);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorFit, tailor_fit_free)
