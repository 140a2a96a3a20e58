/* The fitted model, which tailor-true-scores.c finds and tailor-true-scores-curve.c reads. */

#pragma once

#include "forms/efficiency/tailor-true-scores-kernel.h"
#include "forms/efficiency/tailor-true-scores.h"

#define REACH 4.5 /* Of the grid of abilities, in standard deviations. */
#define SPACING (2 * REACH / (TAILOR_NODES - 1))
/* Longer tests are shortened at random, so that their errors stay wider than the grid. */
#define MAX_LENGTH 95
#define MAX_SCORES (MAX_LENGTH + 1)

/* Every parameter has a standard normal prior. Those of the population come first, then the floor
 * and the tilt that both tests share, then those of each test. */
#define N_HUMPS 15
#define N_BUMPS 7

enum
{
  LEVEL,
  FLOOR,
  SLOPE, /* From here on, the terms of the logarithm of the curve's slope. */
  TILT,
  BEND,
  BUMP,
  N_OWN = BUMP + N_BUMPS,
};

#define SHARED_FLOOR N_HUMPS
#define SHARED_TILT (N_HUMPS + 1)
#define OWN(side) (SHARED_TILT + 1 + (side) *N_OWN)
#define N_PARAMETERS OWN (TAILOR_SIDES)

/* What a test's parameters mean. */
typedef struct
{
  double level; /* The centre of the prior: the logit at the mean ability, and its slope. */
  double log_slope;
  double tilt_sd;
  TailorNodeValues terms[N_OWN];
} Prior;

typedef struct
{
  gsize n_items;
  double k;
  double floor;
  TailorNodeValues zeta;
  TailorNodeValues log_slope;  /* ln f' */
  TailorNodeValues log_rise;   /* ln dζ / dθ */
  TailorNodeValues distortion; /* Of the logarithm of formula 18, in a replicate. */
  double fitted[MAX_SCORES];
} Test;

struct _TailorTrueScores
{
  TailorNodeValues humps[N_HUMPS];
  Prior priors[TAILOR_SIDES];
  double parameters[N_PARAMETERS];
  TailorNodeValues masses;
  Test tests[TAILOR_SIDES];
};
