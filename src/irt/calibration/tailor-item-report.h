/* From a fitted state to what a calibration reports of its items, on the scale that is reported. */

#pragma once

#include "irt/calibration/tailor-model-search.h"

/* Fills in the bank, the statuses and the formats, and counts the items' parameters. The slopes of
 * flat items are raised in the calibration's state too. @expectation was last run near that state.
 */
void tailor_report_items (TailorCalibration *self, const TailorExpectation *expectation);

/* For these two, the expectation was last run on the calibration's state. */
void tailor_report_misfits (TailorCalibration *self, const TailorExpectation *expectation);
/* It leaves the expectation at another state. */
void tailor_report_errors (TailorCalibration *self, const TailorModelSearch *search);
