/* A person's ability from known items, off the grid. */

#pragma once

#include "core/tailor-answers.h"
#include "irt/tailor-bank.h"

typedef enum
{
  TAILOR_ESTIMATOR_EAP, /* The posterior mean, under a standard normal prior. */
  TAILOR_ESTIMATOR_MAP, /* The posterior mode. */
  TAILOR_ESTIMATOR_ML,
  TAILOR_ESTIMATOR_WLE, /* Warm's (1989) weighted likelihood. */
} TailorEstimator;

/* Solves @estimator's equation for @person by bisection and scoring, within @reach of @start, and
 * gives the nearer end where it has no root there. The posterior mean is taken for the mode, as it
 * is once the grid is too coarse for it. @standard_error (out) follows from Fisher's information,
 * and is NAN where there is next to none. */
double tailor_ability_refine (const TailorItem *items,
                              const TailorAnswers *answers,
                              gsize person,
                              TailorEstimator estimator,
                              double start,
                              double reach,
                              double *standard_error);

/* A posterior whose deviation is below this is narrower than the grid can describe. */
#define TAILOR_GRID_RESOLUTION 0.13
