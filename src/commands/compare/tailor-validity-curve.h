/* Validity against responses per person, by rising length. */

#pragma once

#include "core/tailor-statistics.h"

#define TAILOR_MAX_CURVE_POINTS 24

typedef struct
{
  gsize n_points;
  gsize lengths[TAILOR_MAX_CURVE_POINTS]; /* The limit that each point was run with. */
  TailorMoments responses[TAILOR_MAX_CURVE_POINTS];
  TailorMoments validity[TAILOR_MAX_CURVE_POINTS];
} TailorValidityCurve;

/* Lays out the lengths: @length in @n_fine_steps, and then growing steps up to @longest. */
void tailor_validity_curve_init (TailorValidityCurve *self,
                                 gsize length,
                                 gsize longest,
                                 guint n_fine_steps);
/* The responses per person at which it first reaches @validity, or NAN if it never does. */
double tailor_validity_curve_find_responses (const TailorValidityCurve *self, double validity);
/* NAN outside the curve. */
double tailor_validity_curve_find_validity (const TailorValidityCurve *self, double responses);
