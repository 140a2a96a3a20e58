/* What a test's author has laid down for one pool of items: their points and attributes, the
 * blueprint, the cut, and what is believed of them beforehand. io/import/tailor-test-plan-file.h
 * makes a plan from settings and files, and the engine follows it. */

#pragma once

#include "assembly/tailor-blueprint.h"
#include "irt/tailor-bank.h"

/* Reference counted. Fill it while you hold the only reference. It owns every member, and each
 * pointer is (nullable). */
typedef struct
{
  gsize n_items;
  guint8 *full_points; /* By item; NULL where each is worth one point. */
  TailorAttributes *item_attributes;
  TailorBank *prior_bank;     /* In the pool's order. An item that it lacks has no parameters. */
  TailorBlueprint *blueprint; /* As it was stated, */
  TailorRules *rules;         /* and for this pool. A selection has only the rules. */

  /* The lowest passing raw score on all the items. It is NAN where there is no cut, and where that
   * depends on the cohort, as a pass rate does in a simulation. */
  double cut;
  double pass_rate; /* The share of the real persons who reach the cut; else NAN. */
} TailorTestPlan;

/* A plan that lays down nothing. */
TailorTestPlan *tailor_test_plan_new (gsize n_items);
TailorTestPlan *tailor_test_plan_ref (const TailorTestPlan *self);
void tailor_test_plan_unref (TailorTestPlan *self);

/* The plan for the @n different @items alone, in that order; NULL stands for all. A rule that asks
 * for more than they have asks for all that they have. The cut passes the same share of persons or,
 * where that is not known, asks for the same share of the points. */
TailorTestPlan *tailor_test_plan_select (const TailorTestPlan *self, const guint32 *items, gsize n);

/* The raw score of someone who earns every point. */
gsize tailor_test_plan_get_top_score (const TailorTestPlan *self);

/* The same for @n_items that are worth @full_points (nullable), or else one point each. */
static inline gsize
tailor_count_full_points (const guint8 *full_points, gsize n_items)
{
  gsize top = 0;

  for (gsize j = 0; j < n_items; j++)
    top += full_points != NULL ? full_points[j] : 1;

  return top;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorTestPlan, tailor_test_plan_unref)
