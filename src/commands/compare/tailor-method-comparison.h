/* Methods run on the same examinees, replication after replication, and what they have come to. */

#pragma once

#include "commands/compare/tailor-comparison-plan.h"
#include "commands/compare/tailor-validity-curve.h"
#include "simulation/tailor-measures.h"
#include "simulation/tailor-replication.h"
#include "stats/tailor-regression.h"

/* One method. All but the curve describes its own test: the one that the settings ask for. */
typedef struct
{
  char *name;
  TailorSettings *settings;
  TailorMethodTraits traits;
  char *failure;                        /* (nullable): why it cannot be judged. */
  TailorPrecalibration *precalibration; /* (nullable): of its first run. */

  TailorTestRecord
      own;           /* Against true ability, the held-out items, or the whole test's decisions. */
  gsize n_abilities; /* The most that its model of the items had in a replication. */
  GPtrArray *notes;  /* (nullable): of TailorNote, on its first run. */
  TailorMoments baseline;  /* The validity of as many random items. */
  TailorMoments *exposure; /* For each item, from the most used down. */
  double *length_counts;   /* Persons asked 0 to n_items items. */
  TailorValidityCurve curve;

  /* From simulated examinees: its scores, and those of the fixed test of the same length. */
  TailorRegression *regressions;
} TailorMethodSummary;

typedef struct
{
  TailorComparisonPlan plan;
  TailorTestPlan *test_plan; /* For all the items, held out or not. */
  gsize n_methods;
  TailorMethodSummary *methods;
  TailorValidityCurve fixed; /* Random items, averaged over draws, up to the whole test. */
  gsize n_replications;
  gboolean takes_turns; /* Its runs come one after another, and each uses all threads. */

  /* With a cut: the whole test, over the replications. */
  TailorMoments cut;
  TailorMoments pass_rate;
  TailorMoments accuracy;
} TailorMethodComparison;

/* Visits the methods that can be judged. */
#define TAILOR_FOR_EACH_SUMMARY(summary, comparison)                                               \
  for (const TailorMethodSummary *summary = (comparison)->methods;                                 \
       summary < (comparison)->methods + (comparison)->n_methods; summary++)                       \
    if (summary->failure == NULL)

/* @settings has the list of methods. */
TailorMethodComparison *tailor_method_comparison_new (const TailorSettings *settings,
                                                      const TailorComparisonPlan *plan,
                                                      const TailorTestPlan *test_plan);
void tailor_method_comparison_free (TailorMethodComparison *self);

/* Gives up the methods that cannot hold a run on @answers, and keeps the runs that go on side by
 * side within the memory. Fails with TAILOR_ERROR_LIMIT if no method is left. */
gboolean tailor_method_comparison_fit_memory (TailorMethodComparison *self,
                                              const TailorAnswers *answers,
                                              TailorContext *context,
                                              GError **error);
/* Roughly the seconds that one replication takes one thread. */
double tailor_method_comparison_estimate_seconds (const TailorMethodComparison *self);
/* Returns: (transfer full) (nullable): the items of the real @cohort, calibrated in folds for all
 * the methods that need that. NULL if none does, or if it fails; each then says why as it runs. */
TailorPrecalibration *tailor_method_comparison_calibrate (const TailorMethodComparison *self,
                                                          const TailorCohort *cohort,
                                                          const TailorSeed *seed,
                                                          TailorContext *context);

typedef enum
{
  TAILOR_COMPARE_VALIDITY = 1 << 0,
  TAILOR_COMPARE_INFORMATION = 1 << 1, /* The regressions; it needs simulated examinees. */
} TailorCompareAims;

/* Successive replications. It borrows its members. */
typedef struct
{
  const TailorCohortSource *source;
  TailorSeed seed; /* Of the first. */
  gsize n_replications;
  TailorCompareAims aims;
  /* (nullable), where items are held out: a calibration of the whole source, to take theirs from.
   */
  const TailorPrecalibration *calibrated;
} TailorComparisonBatch;

/* Draws the replications of @batch, and runs every method on each. If cancelled, it adds nothing.
 */
gboolean tailor_method_comparison_add (TailorMethodComparison *self,
                                       const TailorComparisonBatch *batch,
                                       TailorContext *context,
                                       GError **error);

/* The validity of the full score on every item that may be asked. */
double tailor_method_comparison_get_full_validity (const TailorMethodComparison *self);
/* Its curve. That of the fixed test is the one of random items, averaged over draws, except on an
 * incomplete design: there its number right does not allow for difficulty, and theirs does. With a
 * cut it has its own too, since it does not know how many pass the whole test. */
const TailorValidityCurve *tailor_method_comparison_get_curve (const TailorMethodComparison *self,
                                                               const TailorMethodSummary *summary);

static inline gboolean
tailor_method_comparison_is_real (const TailorMethodComparison *self)
{
  return self->plan.is_real;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorMethodComparison, tailor_method_comparison_free)
