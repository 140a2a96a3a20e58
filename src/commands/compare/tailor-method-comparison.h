/* Methods run on the same examinees, replication after replication, and what they have come to. */

#pragma once

#include "commands/compare/tailor-validity-curve.h"
#include "simulation/tailor-measures.h"
#include "simulation/tailor-replication.h"
#include "stats/tailor-regression.h"

/* One method. All but the curve describes its own test: the one that the settings ask for. */
typedef struct
{
  char *name;
  TailorSettings *settings;
  char *failure;                        /* (nullable): why it could not be run. */
  TailorPrecalibration *precalibration; /* (nullable): of its first run. */

  TailorTotals totals;
  TailorMoments validity;  /* Against true ability, or the held-out items. */
  TailorMoments baseline;  /* The validity of a random fixed test of the same length. */
  TailorMoments gain;      /* Validity less baseline. */
  TailorMoments *exposure; /* For each item, from the most used down. */
  double *length_counts;   /* Persons asked 0 to n_items items. */
  TailorValidityCurve curve;

  /* From simulated examinees: its scores, and those of the fixed test of the same length. */
  TailorRegression *regressions;
} TailorMethodSummary;

typedef struct
{
  gsize n_items; /* Those that may be asked. */
  gsize n_methods;
  TailorMethodSummary *methods;
  TailorValidityCurve fixed; /* Averaged over draws, up to the whole test. */
  gsize n_replications;
} TailorMethodComparison;

/* @settings has the list of methods. Curves reach @longest, and are densest around @length. */
TailorMethodComparison *tailor_method_comparison_new (const TailorSettings *settings,
                                                      gsize n_items,
                                                      gsize length,
                                                      gsize longest);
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

/* Returns: (nullable): the method called @name, if it was chosen and ran. */
const TailorMethodSummary *tailor_method_comparison_find (const TailorMethodComparison *self,
                                                          const char *name);
/* The validity of number right on every item that may be asked. */
double tailor_method_comparison_get_full_validity (const TailorMethodComparison *self);
/* Whether it gives different persons different items. */
gboolean tailor_method_summary_is_tailored (const TailorMethodSummary *self);
/* Its curve; that of `fixed` is the one averaged over draws. */
const TailorValidityCurve *tailor_method_comparison_get_curve (const TailorMethodComparison *self,
                                                               const TailorMethodSummary *summary);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorMethodComparison, tailor_method_comparison_free)
