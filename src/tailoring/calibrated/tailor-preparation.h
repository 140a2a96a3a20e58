/* The step before a calibrated method's run: what it learns about the items, from other persons. */

#pragma once

#include "tailoring/tailor-method.h"

typedef struct
{
  const TailorCohort *cohort;
  const TailorBank *bank; /* (nullable): the user's, which takes the place of any calibration. */
  const TailorSeed *seed;
  /* Persons to simulate and calibrate on where the cohort is simulated; 0 for the true parameters.
   */
  gsize n_sample_persons;
  gsize n_abilities; /* Those to calibrate, or TAILOR_DIMENSIONS_AUTO. */
  /* (nullable): the run. Banks that it has calibrated already are taken over. */
  const TailorRunState *state;
  gboolean wants_forms; /* For the run's length, cut and blueprint. */
} TailorPreparation;

/* Returns: (transfer full): NULL if cancelled, or with TAILOR_ERROR_UNSUPPORTED where the other
 * persons cannot support a calibration. */
TailorPrecalibration *
tailor_preparation_run (const TailorPreparation *self, TailorContext *context, GError **error);
