/* The two tests whose relative efficiency is wanted, as items chosen from a pair of forms. */

#pragma once

#include "forms/efficiency/tailor-subset.h"
#include "forms/tailor-form-pair.h"

typedef struct
{
  TailorSubset subset;
  /* (owned) (nullable): its items among the form's, as all the persons together choose them. A
   * score table and a standard test have none. */
  guint32 *items;
} TailorEfficiencyTest;

/* It owns every member. The form of a standard test is empty. */
typedef struct
{
  TailorFormPair *pair;
  TailorEfficiencyTest tests[TAILOR_SIDES];
  TailorFitModel model;
  gboolean plain_k; /* Takes k from formula 17 as it stands. */
  TailorSeed seed;

  /* Set by tailor_efficiency_problem_choose_items(): the number of items that are in both tests,
   * over the geometric mean of their lengths. */
  double overlap;
} TailorEfficiencyProblem;

TailorEfficiencyProblem *tailor_efficiency_problem_new (void);
void tailor_efficiency_problem_free (TailorEfficiencyProblem *self);

/* Gives items to each test that has none yet. The pair must be pooled. */
void tailor_efficiency_problem_choose_items (TailorEfficiencyProblem *self);
/* Returns: (transfer full) (nullable): the items of one test, as the pool's persons choose them
 * when each counts as often as @weights says. */
guint32 *tailor_efficiency_problem_choose (const TailorEfficiencyProblem *self,
                                           TailorTestSide side,
                                           const double *weights);
/* Whether the answers choose a test's items, which must then be rated on other persons. */
gboolean tailor_efficiency_problem_is_data_chosen (const TailorEfficiencyProblem *self);
