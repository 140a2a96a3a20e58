/* The job `calibrate`. */

#pragma once

#include "irt/calibration/tailor-calibration.h"
#include "jobs/tailor-job.h"

/* Adds the sentence, the single values and the notes. @calibration has its details. */
void tailor_calibrate_summarise (TailorResult *result,
                                 const TailorCalibration *calibration,
                                 gsize n_persons);
void tailor_calibrate_add_figures (TailorResult *result,
                                   const TailorCalibration *calibration,
                                   gsize n_persons);
