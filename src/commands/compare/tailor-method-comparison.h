/* Methods run on the same examinees, replication after replication, and what they have come to. */

#pragma once

#include "commands/compare/tailor-validity-curve.h"
#include "simulation/tailor-measures.h"
#include "simulation/tailor-replication.h"
#include "stats/tailor-regression.h"

/* From this many persons on, a run uses all threads itself, and runs take turns. */
#define TAILOR_LARGE_COHORT 10000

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
  gsize n_items;          /* Those that may be asked. */
  gsize n_held_out;       /* 0 in a simulation, and with a cut. */
  gsize n_askable;        /* The most that one person can be asked. */
  gsize length;           /* The common one, at which the methods are judged. */
  gsize longest;          /* Where the methods' curves end. */
  gboolean is_incomplete; /* Whether the persons were offered different items. */
  gboolean is_real;
  /* With a cut, “validity” throughout is the agreement with the whole test's decisions. */
  gboolean has_cut;
} TailorComparisonPlan;

typedef struct
{
  TailorComparisonPlan plan;
  TailorTestPlan *test_plan; /* For all the items, held out or not. */
  gsize n_methods;
  TailorMethodSummary *methods;
  TailorValidityCurve fixed; /* Random items, averaged over draws, up to the whole test. */
  gsize n_replications;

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

typedef enum
{
  TAILOR_COMPARE_VALIDITY = 1 << 0,
  TAILOR_COMPARE_INFORMATION = 1 << 1, /* The regressions; it needs simulated examinees. */
} TailorCompareAims;

/* Runs every method on every one of @replications. If cancelled, it adds nothing. */
gboolean tailor_method_comparison_add (TailorMethodComparison *self,
                                       const TailorReplication *replications,
                                       gsize n_replications,
                                       TailorCompareAims aims,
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
