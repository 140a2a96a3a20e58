/* Log-linear presmoothing (Holland & Thayer 2000). The logarithms of the counts are fitted by a
 * polynomial in the score, by maximum likelihood. One of degree d keeps the first d moments. */

#pragma once

#include "forms/equating/tailor-joint-scores.h"

/* In place of a degree: the one from 2 to 8 that has the least AIC. */
#define TAILOR_DEGREE_AUTO 0
#define TAILOR_MAX_DEGREE 10

/* Replaces the counts by the fitted ones, and returns the degree. */
guint tailor_loglinear_smooth (TailorScores *scores, guint degree);
/* The same with a polynomial in each of the two scores, and their products up to x²v². */
void tailor_loglinear_smooth_joint (TailorJointScores *scores, guint degree);
