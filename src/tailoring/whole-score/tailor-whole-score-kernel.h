/* The sums over all items behind tailor-whole-score.h. Items come in blocks as wide as the widest
 * vector. An item's logit is its slopes times the standard abilities, plus an intercept. */

#pragma once

#include "core/tailor-kernel.h"
#include "tailoring/whole-score/tailor-whole-score.h"

#define TAILOR_BLOCK_ITEMS 16
/* With up to so many abilities, every block has a row of slopes for each. */
#define TAILOR_DENSE_ABILITIES 4
/* The intercept of a step or a category that an item does not have. */
#define TAILOR_NO_STEP (-1e20f)

/* A value for each item of a block. Aligned to 64 bytes. */
typedef float TailorBlockRow[TAILOR_BLOCK_ITEMS];

/* The rows that every block has. */
typedef enum
{
  TAILOR_BLOCK_FLOOR, /* An item's points are this, */
  TAILOR_BLOCK_SPAN,  /* and this much for each step taken. It is 0 for partial credit. */
  TAILOR_BLOCK_FULL_POINTS,
  TAILOR_BLOCK_FIXED_ROWS,
} TailorBlockRowKind;

/* It borrows its rows. */
typedef struct
{
  TailorBlockRow *fixed;
  /* A row for each of the abilities that any of these items has a slope on. With passages, those
   * are few of all. */
  TailorBlockRow *slopes;
  guint n_abilities;
  guint8 abilities[TAILOR_MAX_ABILITIES];
  /* For right-or-wrong and graded items: the intercept of the logit of k + 1 points or more. */
  TailorBlockRow *steps;
  guint n_steps; /* At least 1. */
  /* For partial credit items: the intercept of the log odds of k + 1 points against none. */
  TailorBlockRow *credits;
  guint n_credits;
} TailorItemBlock;

/* What the gains are for. */
typedef enum
{
  TAILOR_GAIN_STANDING, /* The expected points on all items. */
  TAILOR_GAIN_DECISION, /* Whether the points reach the cut. */
  TAILOR_GAIN_AT_CUT,   /* The standing, as if it were that of the cut. */
} TailorGainKind;

/* It borrows its arrays. */
typedef struct
{
  gsize n_items;
  gsize n_abilities;
  const TailorItemBlock *blocks;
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

/* @gains is (nullable). @gradient (nullable) gets the slope of the expected remaining points by
 * each ability. */
typedef TailorTally TailorTallyKernel (const TailorWholeTest *test,
                                       const TailorCandidate *candidate,
                                       float *gains,
                                       float *gradient);
TAILOR_KERNEL_DECLARE (TailorTallyKernel, tailor_tally_items);
