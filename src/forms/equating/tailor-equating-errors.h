/* The standard errors of a conversion, by the bootstrap over persons. Each resample is smoothed,
 * calibrated and linked anew. It keeps the model and the anchor that the whole sample chose. */

#pragma once

#include "forms/equating/tailor-equating.h"

/* Returns: (transfer full) (nullable): the error at each score on X. NULL if cancelled, or if fewer
 * than half of the resamples could be equated. */
double *tailor_equating_find_errors (const TailorEquating *equating,
                                     TailorEquatingMethod method,
                                     gsize n_resamples,
                                     TailorContext *context);

/* The further error, in points on Y, that comes from having these common items and not others: the
 * standard error of their mean shift. It is 0 where @method does not rest on them. */
double tailor_equating_get_link_error (const TailorEquating *equating, TailorEquatingMethod method);
