/* Where the examinees of a run, a comparison or a study come from: a source, and the replications
 * that are drawn from it. */

#pragma once

#include "tailoring/tailor-runner.h"

typedef enum
{
  TAILOR_SAMPLING_SIMULATE,
  /* A sample of the real persons and items, which stands for a smaller test of its own. The other
   * items are held out. */
  TAILOR_SAMPLING_SUBSAMPLE,
  /* The real persons, with some items held out. The full score stays that of the whole test.
   * Successive replications hold out other items until each has had its turn, which cancels the
   * luck of which items judge. */
  TAILOR_SAMPLING_HOLD_OUT,
} TailorSampling;

/* It owns no member. */
typedef struct
{
  TailorSampling sampling;
  /* With real answers only its size counts: the persons, and the items that may be asked. */
  TailorSimulation simulation;
  const TailorBank *true_items; /* (nullable): what simulated persons answer; else it is drawn. */
  const TailorCohort *real;     /* (nullable): from tailor_full_score_new_cohort(). */
  const TailorBank *bank;       /* (nullable): the user's, in the order of the items. */
  /* With TAILOR_SAMPLING_HOLD_OUT, the persons are dealt into so many groups, which take turns in
   * the same way. With 0 or 1, each replication has everyone. */
  gsize n_groups;
} TailorCohortSource;

/* The examinees that every method meets in one replication. It owns every member. Start from
 * { 0 }. */
typedef struct
{
  TailorSeed seed;      /* Of the persons, their answers and the methods. */
  TailorCohort *cohort; /* With only the items that may be asked. */
  TailorBank *bank;     /* (nullable): the user's, for those items. */
  guint32 *items;       /* (nullable): their places in the source, where some are held out. */
  guint32 *persons;     /* (nullable): the same for the persons. */
} TailorReplication;

/* Draws the persons from @seed and the items from @item_seed. Drawing again from the same simulated
 * @source overwrites the cohort in place, and allocates nothing. */
void tailor_replication_draw (TailorReplication *self,
                              const TailorCohortSource *source,
                              const TailorSeed *seed,
                              const TailorSeed *item_seed,
                              TailorContext *context);
void tailor_replication_clear (TailorReplication *self);

/* Returns: (transfer full): the @plan of the source's items, for those that may be asked. */
TailorTestPlan *tailor_replication_select_plan (const TailorReplication *self,
                                                const TailorTestPlan *plan);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TailorReplication, tailor_replication_clear)
