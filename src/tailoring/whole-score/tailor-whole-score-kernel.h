/* The sums over all items behind tailor-whole-score.h. */

#pragma once

#include "core/tailor-kernel.h"
#include "tailoring/whole-score/tailor-item-blocks.h"
#include "tailoring/whole-score/tailor-whole-score.h"

/* What the gains are for. */
typedef enum
{
  TAILOR_GAIN_STANDING, /* The expected points on all items. */
  TAILOR_GAIN_DECISION, /* Whether the points reach the cut. */
  TAILOR_GAIN_AT_CUT,   /* The standing, as if it were that of the cut. */
} TailorGainKind;

typedef struct
{
  TailorItemBlocks items;
  TailorItemBlocks stand_ins; /* For a long test: a few of its items, which stand for all. */
  gsize n_abilities;
  gboolean has_thresholds; /* Some item does. */
  float full_points;
  const float *composite; /* The standing's weight on each ability. */
  TailorGainKind gain_kind;
  float boundary; /* Halfway between the highest failing and the lowest passing score, or NAN. */
  float cut_standing;
} TailorWholeTest;

typedef struct
{
  float points; /* The mean and the variance of the points on the remaining items. */
  float variance;
  /* By how many deviations the whole score is expected to clear the boundary, if there is one. It
   * is infinite once no answer can change the decision. */
  float margin;
} TailorTally;

typedef enum
{
  TAILOR_TALLY_FORECAST, /* All of TailorTally, and any gains. */
  TAILOR_TALLY_GAINS,    /* Those for the standing alone. */
  TAILOR_TALLY_POINTS,   /* The mean of the points, and any gradient. */
} TailorTallyAim;

typedef struct
{
  TailorTallyAim aim;
  gboolean by_stand_ins;
  float shortfall; /* What is to be added to the stand-ins' points. */
  float *gains;    /* (out) (nullable) */
  /* (out) (nullable): the slope of the expected remaining points by each ability. */
  float *gradient;
} TailorTallyTask;

typedef TailorTally TailorTallyKernel (const TailorWholeTest *test,
                                       const TailorCandidate *candidate,
                                       const TailorTallyTask *task);
TAILOR_KERNEL_DECLARE (TailorTallyKernel, tailor_tally_items);

/* The gains of TAILOR_TALLY_GAINS in one pass, for right-or-wrong items with one ability. */
typedef void TailorWeighPlainKernel (const TailorItemBlocks *items,
                                     const TailorCandidate *candidate,
                                     float *gains);
TAILOR_KERNEL_DECLARE (TailorWeighPlainKernel, tailor_weigh_plain_items);
