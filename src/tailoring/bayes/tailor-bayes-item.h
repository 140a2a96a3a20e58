/* What the Bayesian method believes of an item, and of the persons as a whole. */

#pragma once

#include "irt/tailor-item-terms.h"
#include "tailoring/bayes/tailor-bayes-kernel.h"

/* Even the ablest fail this often, so that no single answer is beyond doubt. */
#define TAILOR_BAYES_LAPSE 0.002f

typedef struct
{
  double terms[TAILOR_N_TERMS]; /* The slope is that of the general ability. */
  double further[TAILOR_BAYES_FURTHER];
  /* An item worth several points is graded, and has no guessing. The logit of k points or more has
   * offsets[k - 1] added to the intercept. The offsets fall, and have a mean of 0. */
  guint full_points;
  const double *offsets; /* (nullable) for a right-or-wrong item. */

  float slope_doubt;        /* The slope's standard error, as a share of it where it is steep. */
  float intercept_variance; /* The error variance of the intercept, */
  float logit_variance;     /* and of the whole logit, averaged over the persons. */
  float n_answers;
} TailorBayesItem;

/* The factor by which the error in an item's logit divides the logit's square, on average over that
 * error (MacKay 1992b). */
static inline float
tailor_bayes_item_blur (const TailorBayesItem *self)
{
  return 1 + (float) TAILOR_LOGIT_BLUR * self->logit_variance;
}

/* The persons who have answered, as a pass over their answers found them. */
typedef struct
{
  double n_persons;
  double depth; /* Answers per person. */
  /* By ability, on the present scale. */
  double mean[TAILOR_BAYES_ABILITIES];
  double sd[TAILOR_BAYES_ABILITIES];
  double doubt[TAILOR_BAYES_ABILITIES]; /* The mean of the posterior variances. */
} TailorCrowd;
