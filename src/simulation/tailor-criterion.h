/* Validity: Spearman's correlation of scores with a criterion.
 *
 * Nothing compares one unlinked set with another, so scores and criterion are ranked within each
 * set, and the correlation is pooled over the sets. The criterion says who is judged. One whom a
 * method gave no score stands in the middle, so that all methods are judged on the same persons.
 *
 * A criterion may be the whole test's decisions instead. A test's validity is then its agreement:
 * the share of persons who get the same decision from it. */

#pragma once

#include "irt/tailor-simulation.h"

/* A prime, so that booklets handed out in turn do not line up with the groups. */
#define TAILOR_N_INFLUENCE_GROUPS 23

/* Which linked set each person, or each item, is in. { 0 } puts all in one. It owns no member. */
typedef struct
{
  gsize n_sets;
  const guint32 *set_of;
} TailorSets;

typedef struct
{
  double value;
  /* To first order, what the persons of each group add to the value; person i is in group i modulo
   * their number. The sum of squares estimates the variance over samples of persons, and that of
   * the differences between two validities estimates the variance of their difference. */
  double influence[TAILOR_N_INFLUENCE_GROUPS];
} TailorValidity;

/* Owns its arrays. */
typedef struct
{
  gsize n;
  gsize n_judged;
  TailorSets sets;
  double *percentiles; /* Within the set, from -0.5 to 0.5; NAN for one who is not judged. */
  guint8 *passes;      /* (nullable): the decisions, for a criterion that consists of them, */
  double pass_rate;    /* and the share of the judged persons who pass. */
} TailorCriterion;

/* Both last as long as @cohort. */
TailorSets tailor_sets_of_persons (const TailorCohort *cohort);
TailorSets tailor_sets_of_items (const TailorCohort *cohort);

/* As tailor_rank(), within each set. */
void tailor_sets_rank (TailorSets sets, const double *values, gsize n, double *ranks);
/* The same, as shares of the set from 0 to 1. */
void tailor_sets_find_percentiles (TailorSets sets, const double *values, gsize n, double *shares);
/* The validity of @scores against @values, which are NAN for those who are not judged. */
double tailor_sets_correlate (TailorSets sets, const double *values, const double *scores, gsize n);

/* As tailor_cohort_get_positions(), with NAN for the persons who are not judged: those who cannot
 * be asked anything and, where items are held out, those who answered none of them. */
void tailor_cohort_get_judged_positions (const TailorCohort *cohort, double *positions);

/* @values are NAN for those who are not judged. */
TailorCriterion *tailor_criterion_new (const double *values, gsize n, TailorSets sets);
/* That of a cohort's persons: their held-out score where there is one, else their position. */
TailorCriterion *tailor_criterion_new_for_cohort (const TailorCohort *cohort);
/* That of the decisions which @cut gives on @scores. Those are NAN for whoever is not judged. */
TailorCriterion *tailor_criterion_new_for_decisions (const double *scores, gsize n, double cut);
void tailor_criterion_free (TailorCriterion *self);

/* Whether a raw score passes. One that is an expectation counts as the nearest whole score. */
static inline gboolean
tailor_score_passes (double score, double cut)
{
  return score >= ceil (cut) - 0.5;
}

static inline gboolean
tailor_criterion_judges (const TailorCriterion *self, gsize person)
{
  return !isnan (self->percentiles[person]);
}

/* Against decisions, @scores pass as many persons as the criterion does, or as nearly as their ties
 * allow. That is what a cut does once it is equated. */
TailorValidity tailor_criterion_validate (const TailorCriterion *self, const double *scores);
/* The same for scores that are @percentiles from -0.5 to 0.5 already, with no NAN. */
TailorValidity tailor_criterion_validate_ranked (const TailorCriterion *self,
                                                 const double *percentiles);

/* The agreement of a test's own decisions with a criterion of decisions. */
TailorValidity tailor_criterion_validate_decisions (const TailorCriterion *self,
                                                    const guint8 *passes);
/* The validity of a test without any items: 0, or the agreement of one decision for everyone. */
double tailor_criterion_get_floor (const TailorCriterion *self);

/* Adds @weight times @other. */
void tailor_validity_add (TailorValidity *self, const TailorValidity *other, double weight);
/* The standard error of @a less @b, over samples of persons. */
double tailor_validity_get_difference_se (const TailorValidity *a, const TailorValidity *b);
/* The least validity that beats @baseline by enough to matter: a twentieth of the way on to 1. */
double tailor_validity_get_hurdle (double baseline);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorCriterion, tailor_criterion_free)
