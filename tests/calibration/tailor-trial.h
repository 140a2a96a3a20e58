/* Answers with the truth known, under the designs that try a calibration. The tests and the
 * accuracy studies share them. */

#pragma once

#include "irt/calibration/tailor-calibration.h"
#include "irt/tailor-simulation.h"

/* Who answers what. Where there are booklets, items rise in difficulty through them, except when
 * they are rotated. */
typedef enum
{
  TAILOR_PLAN_COMPLETE,
  TAILOR_PLAN_CHAIN,        /* Each booklet shares its last items with the next. */
  TAILOR_PLAN_ROTATED,      /* Each booklet has the blocks b, b + 1 and b + 3 of as many. */
  TAILOR_PLAN_TWO_STAGE,    /* Number right on the shared items chooses one of the modules. */
  TAILOR_PLAN_WEIGHTED,     /* The same with the answers weighted by their slopes. */
  TAILOR_PLAN_MULTISTAGE,   /* Each block halves the range of difficulties. */
  TAILOR_PLAN_ADAPTIVE,     /* Items near a running estimate. */
  TAILOR_PLAN_DISCONTINUED, /* Blocks of rising difficulty, until one has under half right. */
  TAILOR_PLAN_SCATTERED,    /* Random items. */
} TailorPlan;

typedef struct
{
  const char *name;
  gsize n_persons;
  gsize n_items;
  double slope; /* The median; 0 for pure noise. */
  /* The guessing in equal sections: 0 for none, 2 to 9 for that many choices, v for values spread
   * evenly from .05 to .35, and w from 0 to .4. */
  const char *formats;
  TailorPlan plan;
  gsize n_booklets;
  gsize n_shared;       /* Items between booklets, in a block, or that a person answers. */
  double gap;           /* Between the mean abilities of neighbouring booklets. */
  gboolean interleaved; /* Formats take turns item by item. */
  gboolean equal_slopes;
  double slips;
  TailorShape shape;
} TailorTrial;

/* Within a booklet, abilities have a standard deviation of 1. Over all booklets their mean is 0. */
TailorCohort *tailor_trial_draw (const TailorTrial *self, guint64 seed);

/* How a calibration with details compares with the truth, in the truth's unit. Start from { 0 }. */
typedef struct
{
  double n_items;
  double b_distance; /* The sums of the absolute errors, and of the squared ones. */
  double b_squares;
  double a_covered; /* The numbers of 95% intervals that hold the truth. A missing one does not. */
  double b_covered;
} TailorTrialErrors;

/* Adds the items whose guessing is at least @least_guess. */
void tailor_trial_add_errors (const TailorTrial *self,
                              const TailorCohort *truth,
                              const TailorCalibration *calibration,
                              double least_guess,
                              TailorTrialErrors *errors);

/* The squared correlation of the scores with the true abilities. */
double tailor_trial_get_true_reliability (const TailorCohort *truth,
                                          const TailorCalibration *calibration);
