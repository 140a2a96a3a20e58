/* Whether a person's answers are what one ability would give: lz* (Snijders 2001; for points,
 * Sinharay 2016). It is the log-likelihood of the answers, standardised, less the part that goes
 * with an error in the estimate of ability. It is near standard normal, and low for a person who
 * fails easy items and passes hard ones. */

#pragma once

#include "irt/checks/tailor-scored-sample.h"

/* NAN for a person with too few answers. */
typedef struct
{
  double lz;
  double infit; /* The squared residuals over their variances, each summed first. */
  gboolean misfits;
} TailorPersonFit;

/* Returns: (transfer full): one for each person. */
TailorPersonFit *tailor_person_fit_find (const TailorScoredSample *sample, TailorContext *context);
