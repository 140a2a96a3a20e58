/* How far a test's pass and fail decisions can be trusted, in the population of a conversion. */

#pragma once

#include "irt/scores/tailor-conversion.h"

/* All are shares of the population. */
typedef struct
{
  double accuracy;    /* Those whose decision is the one that their true ability deserves. */
  double consistency; /* Those who would get the same decision on a parallel test. */
  double false_passes;
  double false_fails;
} TailorClassification;

/* For decisions by the raw score, of which @cut is the lowest that passes (Lee 2010). A pass is
 * deserved where the expected score reaches the cut. */
TailorClassification tailor_classify_by_score (const TailorConversion *conversion, gsize cut);
/* For decisions by an estimate of ability that is normal around the truth, with the inverse of the
 * test's information as its variance (Rudner 2005). */
TailorClassification tailor_classify_by_ability (const TailorConversion *conversion, double cut);
