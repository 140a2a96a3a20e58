/* Items whose parameters are known, and which put a calibration on their scale.
 *
 * The grid stays on the scale of the persons, where it covers them best. The known scale is an
 * origin plus a unit times the grid's, and those two are estimated from the anchors' answers. */

#pragma once

#include "irt/calibration/tailor-expectation.h"

/* Fails with TAILOR_ERROR_UNSUPPORTED unless the usable items of @anchors suit @answers, and are
 * enough to set a scale. */
gboolean tailor_anchors_check (const TailorBank *anchors,
                               const TailorAnswers *answers,
                               const TailorItemStatus *statuses,
                               GError **error);

/* The slope that all anchors share, if they are Rasch or partial credit items; else NAN. */
double tailor_anchors_get_common_slope (const TailorBank *anchors);
/* The model of the first anchor with thresholds, or TAILOR_ITEM_LOGISTIC if there is none. */
TailorItemModel tailor_anchors_get_points_model (const TailorBank *anchors);
/* The slope of Rasch items on the anchors' scale: their mean slope. */
double tailor_anchors_get_mean_slope (const TailorBank *anchors);

/* Gives the anchors of @state the terms that follow from its origin and unit. */
void tailor_anchors_place (TailorState *state);
/* Moves the origin and the unit by one step of Fisher scoring, and the anchors with them. */
void tailor_anchors_step (TailorState *state, const TailorItemScore *scores);

/* Adds to the other items' @covariances, which hold the origin and the unit at their estimates,
 * what comes of not knowing these. @expectation was last run on @state. */
void tailor_anchors_add_errors (const TailorState *state,
                                const TailorExpectation *expectation,
                                TailorItemMatrix *covariances);
