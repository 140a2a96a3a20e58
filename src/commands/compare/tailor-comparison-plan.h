/* What a comparison will run: its lengths, its held-out items and its replications. */

#pragma once

#include "irt/tailor-simulation.h"
#include "tailoring/tailor-test-plan.h"

/* Unless the user sets their number, there are at least this many replications. A large cohort, or
 * real answers with a cut, may begin with fewer, and get the rest only while the verdict is open.
 */
#define TAILOR_LEAST_REPLICATIONS 6

typedef struct
{
  gsize n_items;          /* Those that may be asked. */
  gsize n_held_out;       /* 0 in a simulation, and with a cut. */
  gsize n_askable;        /* The most that one person can be asked. */
  gsize length;           /* The common one, at which the methods are judged. */
  gsize longest;          /* Where the methods' curves end. */
  gsize n_replications;   /* To begin with. */
  gsize n_groups;         /* Of persons. Each replication takes one of them, */
  gsize n_persons;        /* which has about so many. */
  gboolean is_incomplete; /* Whether the persons were offered different items. */
  gboolean has_gaps;      /* Whether any answer is missing. */
  gboolean is_real;
  /* With a cut, “validity” throughout is the agreement with the whole test's decisions. */
  gboolean has_cut;
} TailorComparisonPlan;

/* @settings are those of the job. Fails if the items are too few, or if no fixed test can meet the
 * blueprint of @test_plan. */
gboolean tailor_comparison_plan_init (TailorComparisonPlan *self,
                                      const TailorSettings *settings,
                                      const TailorCohort *cohort,
                                      const TailorTestPlan *test_plan,
                                      TailorContext *context,
                                      GError **error);
