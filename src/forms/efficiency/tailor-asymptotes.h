/* Guessing and slips, read from the answers without a calibration.
 *
 * A distribution of scores can hardly tell a floor from a skewed population. The answers can: the
 * weakest persons pass the hardest items about as often as they guess. So the share of right
 * answers to the hardest quarter of the items is fitted, against the normal score on the other
 * items, by a logistic curve above a floor. The share of wrong answers to the easiest quarter shows
 * slips in the same way. */

#pragma once

#include <math.h>

#include "data/tailor-answers.h"

typedef struct
{
  double value;
  double error; /* Its standard error; infinite where nothing is known. */
} TailorAsymptote;

typedef struct
{
  TailorAsymptote guessing; /* The floor of the true score, as a proportion. */
  TailorAsymptote slips;    /* 1 less its ceiling. */
} TailorAsymptotes;

#define TAILOR_UNKNOWN_ASYMPTOTES ((TailorAsymptotes){ { 0, INFINITY }, { 0, INFINITY } })

/* For the test of @items in complete @answers. */
TailorAsymptotes
tailor_find_asymptotes (const TailorAnswers *answers, const guint32 *items, gsize n_items);
