/* One model fitted by the EM algorithm. */

#pragma once

#include "irt/calibration/tailor-expectation.h"

/* Tolerances for tailor_fit_run(). */
#define TAILOR_FIT_FINE 0.001
#define TAILOR_FIT_ROUGH 0.02

typedef struct
{
  TailorState *state; /* (owned) */

  /* A run ends as soon as no slip is left, as the fit is then of no interest. */
  gboolean needs_slips;

  /* After tailor_fit_run(). */
  double log_likelihood;
  double n_effective; /* Item parameters, each counted as far as the data determine it. */
  guint n_iterations;
  gboolean converged;
} TailorFit;

/* Returns: (transfer full): a first guess at @model with normal populations, from each item's share
 * of right answers. */
TailorState *tailor_fit_guess_state (TailorExpectation *expectation,
                                     TailorFitModel model,
                                     const TailorCalibrationOptions *options);

/* Takes over @start. */
TailorFit *tailor_fit_new (TailorState *start);
void tailor_fit_free (TailorFit *self);

/* Iterates until a step moves the parameters by less than @tolerance of their standard errors, as a
 * root mean square, or until a fit with a free shape of abilities stays equally likely. Returns
 * FALSE if cancelled. */
gboolean tailor_fit_run (TailorFit *self, TailorExpectation *expectation, double tolerance);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorFit, tailor_fit_free)
