/* A person's Guttman errors: the pairs of an easier step that they failed and a harder one that
 * they passed. Without partial credit the steps are the items. */

#pragma once

#include "core/tailor-context.h"
#include "data/tailor-answers.h"

/* Fills @errors by person, and @pairs with the most that they could have: all pairs of a step
 * passed and a step failed. @difficulties is by step, and NAN for the steps of an item that is to
 * be left out. */
void tailor_guttman_errors_count (const TailorAnswers *answers,
                                  const double *difficulties,
                                  double *errors,
                                  double *pairs,
                                  TailorContext *context);
