/* How good a run was. A measure that cannot be given is NAN. Persons and items without a score are
 * left out of every validity. */

#pragma once

#include "tailoring/tailor-runner.h"

typedef struct
{
  double responses;            /* In all. */
  double responses_per_person; /* Over the persons who had something to be asked. */
  double share_asked;          /* Of the answers available. */
  double fill;                 /* The share of all cells observed or implied. */
  double implied_right;        /* Of the implied answers that can be checked. */
  /* Against the truth. On real answers there is no tau-b; person_validity is then the agreement
   * with the full score, and item_validity that with the share of wrong answers. */
  double tau_b;           /* Kendall's, of the joint order. */
  double person_validity; /* Spearman's. */
  double item_validity;
  /* Of the ability estimates, in a noisy simulation, for methods that make them. */
  double bias;
  double rmse;
  /* Lower bounds on the responses needed for errorless answers, as shares of the pairs. */
  double sorting_bound; /* log2 (persons + items)! */
  double entropy_bound; /* Less the orders that no answer can tell apart. */
} TailorMeasures;

void tailor_measure (const TailorOutcome *outcome,
                     const TailorCohort *cohort,
                     TailorMethodTraits traits,
                     TailorMeasures *measures);

/* Fills @positions with what persons, and then items, are judged against: the true abilities and
 * the abilities at which the items are passed half the time; on real answers, the shares right and
 * the shares wrong. */
void tailor_cohort_get_positions (const TailorCohort *cohort, double *positions);

/* The validity of number right on @length random items, the same for everyone, against the
 * persons' @positions: the mean of @n_draws draws. A fractional length is interpolated. */
double tailor_fixed_validity (const TailorAnswers *answers,
                              const double *positions,
                              double length,
                              guint n_draws,
                              const TailorSeed *seed,
                              TailorContext *context);
