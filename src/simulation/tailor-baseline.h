/* What every method is held against: number right on random items. */

#pragma once

#include "core/tailor-context.h"
#include "core/tailor-random.h"
#include "data/tailor-answers.h"

/* The validity of number right on @length random items, the same for everyone, against the
 * persons' @positions: the mean of @n_draws draws. A fractional length is interpolated. */
double tailor_fixed_validity (const TailorAnswers *answers,
                              const double *positions,
                              double length,
                              guint n_draws,
                              const TailorSeed *seed,
                              TailorContext *context);
