/* A person's Guttman errors: the pairs of an easier step that they failed and a harder one that
 * they passed. */

#pragma once

#include "core/tailor-context.h"
#include "data/tailor-answers.h"

/* Fills @errors by person. @easiest_first orders the steps, which are the items themselves where
 * there is no partial credit. */
void tailor_guttman_errors_count (const TailorAnswers *answers,
                                  const guint32 *easiest_first,
                                  double *errors,
                                  TailorContext *context);
