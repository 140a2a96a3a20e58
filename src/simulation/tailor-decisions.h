/* Judges a run's decisions of pass and fail.
 *
 * Agreement holds them against the decisions of the whole test, as the same persons took it. That
 * test errs too, so a simulation also gives their accuracy, against each person's true score, and
 * their consistency, against a second run on fresh answers (Livingston & Lewis 1995). */

#pragma once

#include "simulation/tailor-criterion.h"
#include "simulation/tailor-measures.h"

/* What one cohort's decisions are judged by, at any cut. It owns every member. */
typedef struct
{
  gsize n_persons;
  double *scores; /* On the whole test: see tailor_full_score_get_whole(). */
  /* In a simulation; else NULL. */
  double *true_scores;  /* The points that each person earns on it on average. */
  TailorCohort *retest; /* The same persons and items, with fresh answers. */
} TailorWholeTest;

/* @seed is that of the cohort's persons. */
TailorWholeTest *
tailor_whole_test_new (const TailorCohort *cohort, const TailorSeed *seed, TailorContext *context);
void tailor_whole_test_free (TailorWholeTest *self);

/* The accuracy of the whole test's own decisions; NAN on real answers. */
double tailor_whole_test_get_accuracy (const TailorWholeTest *self, double cut);

/* Adds to @measures those of the decisions of @outcome, but for their consistency. */
void tailor_whole_test_judge (const TailorWholeTest *self,
                              const TailorOutcome *outcome,
                              TailorMeasures *measures);
/* The consistency of the @first decisions with those of a @second run, on the retest. */
double tailor_whole_test_get_consistency (const TailorWholeTest *self,
                                          const guint8 *first,
                                          const TailorOutcome *second);
/* Makes that run for the decisions of @outcome, and returns their consistency; NAN on real answers,
 * or if cancelled. The run is made by @runner, which is set up as the first run's was. If it is
 * that very runner,
 * @outcome is the second run's afterwards. */
double tailor_whole_test_retest (const TailorWholeTest *self,
                                 const TailorOutcome *outcome,
                                 TailorRunner *runner,
                                 const TailorSeed *seed);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorWholeTest, tailor_whole_test_free)
