/* What every method is held against: random items, drawn from those that the person could be asked.
 * A draw shuffles the items, and gives each person the first ones that they have an answer to, up
 * to a limit. Persons who were offered the same items get the same form.
 *
 * They are scored as the full score is: by the share of the points or, on an incomplete design, on
 * its Rasch scale. So no method gains by merely allowing for difficulty. */

#pragma once

#include "simulation/tailor-criterion.h"
#include "tailoring/tailor-test-plan.h"

typedef struct _TailorBaseline TailorBaseline;

/* @cohort and @criterion must outlive it. */
TailorBaseline *tailor_baseline_new (const TailorCohort *cohort, const TailorCriterion *criterion);
void tailor_baseline_free (TailorBaseline *self);

/* Makes the draws keep to the blueprint of @plan, if it has one: see tailor-random-forms.h. The
 * blueprint is met at a limit of @length. @longest is the greatest limit that will be used. */
void tailor_baseline_follow_plan (TailorBaseline *self,
                                  const TailorTestPlan *plan,
                                  gsize length,
                                  gsize longest,
                                  const TailorSeed *seed,
                                  TailorContext *context);

/* The responses per judged person under a @limit. */
double tailor_baseline_count_responses (const TailorBaseline *self, gsize limit);
/* The limit, which may be fractional, that gives so many @responses per judged person. */
double tailor_baseline_find_limit (const TailorBaseline *self, double responses);

/* Fills @scores with numbers in the order of the persons' scores on one @draw. */
void tailor_baseline_score (const TailorBaseline *self,
                            gsize limit,
                            guint draw,
                            const TailorSeed *seed,
                            double *scores);
/* The mean validity of @n_draws draws. A fractional @limit is interpolated. */
TailorValidity tailor_baseline_validate (const TailorBaseline *self,
                                         double limit,
                                         guint n_draws,
                                         const TailorSeed *seed,
                                         TailorContext *context);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorBaseline, tailor_baseline_free)
