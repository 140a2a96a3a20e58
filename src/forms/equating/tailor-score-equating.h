/* Equating from the distributions of the observed scores (Kolen & Brennan 2004, chapters 2 to 5).
 */

#pragma once

#include "forms/equating/tailor-equating-method.h"
#include "forms/equating/tailor-loglinear.h"
#include "forms/tailor-side.h"

typedef struct
{
  double weight;   /* Of X's group in the synthetic population. Y's has the rest. */
  gboolean smooth; /* Before percentile ranks are taken. */
  guint degree;    /* Of that smoothing, or TAILOR_DEGREE_AUTO. */
} TailorScoreEquatingOptions;

/* Replaces each of @n @values, which are scores on X, by its equivalent on Y. @groups has the
 * scores of each form's persons, and @method is not one of IRT. The values are not finite where
 * scores that the method divides by do not vary. */
void tailor_score_equating_convert (TailorEquatingMethod method,
                                    TailorJointScores *const groups[TAILOR_SIDES],
                                    const TailorScoreEquatingOptions *options,
                                    double *values,
                                    gsize n);
