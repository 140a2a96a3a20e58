/* The two tests whose relative efficiency is wanted, as items chosen from a pair of forms. */

#pragma once

#include "forms/efficiency/tailor-subset.h"
#include "forms/tailor-form-pair.h"
#include "stats/tailor-passages.h"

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
  gboolean equivalent_booklets; /* The user states that all groups of persons are equally able. */
  gboolean plain_k;             /* Takes k from formula 17 as it stands. */
  /* The user states that the tests' items are of like quality, from which a k that a score table
   * leaves open is inferred. */
  gboolean like_items;
  TailorPassages *passages; /* (nullable): those of the pool, if it has any. */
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
/* How to calibrate the pool, whose items are of @kinds (borrowed). */
TailorCalibrationOptions tailor_efficiency_problem_get_options (const TailorEfficiencyProblem *self,
                                                                const gint8 *kinds);
/* Returns: (transfer full): the kinds for a calibration of the pool in which the tests have @items:
 * by column, 1 if it is only in Y and -1 if only in X. NULL stands for the items that all persons
 * choose, but if the answers choose them, they would be told apart by their own luck: then only the
 * files count. */
gint8 *tailor_efficiency_problem_new_kinds (const TailorEfficiencyProblem *self,
                                            guint32 *const *items);
/* Whether either form has items with partial credit. */
gboolean tailor_efficiency_problem_has_points (const TailorEfficiencyProblem *self);
/* The share of the answers to one test's items that are missing. */
double tailor_efficiency_problem_get_missing_share (const TailorEfficiencyProblem *self,
                                                    TailorTestSide side);
/* Whether the answers choose a test's items, which must then be rated on other persons. */
gboolean tailor_efficiency_problem_is_data_chosen (const TailorEfficiencyProblem *self);
