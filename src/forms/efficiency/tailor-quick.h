/* Lord's “crude but simple procedure”: formula 16 with observed scores in place of true ones. */

#pragma once

#include "forms/efficiency/tailor-efficiency-curve.h"
#include "forms/tailor-scores.h"

/* Returns: (transfer full): the share of persons at each score, smoothed by a normal kernel that
 * is reflected at both ends. */
double *tailor_quick_smooth (const TailorScores *scores);
void tailor_quick_get_curve (TailorScores *const *scores, TailorEfficiencyCurve *curve);
