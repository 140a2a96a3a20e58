/* One fit of the model, which tailor-true-scores-fit.c finds and tailor-true-scores-curve.c reads.
 */

#pragma once

#include "forms/efficiency/tailor-true-scores-kernel.h"
#include "forms/efficiency/tailor-true-scores.h"

#define REACH 4.5 /* Of the grid of abilities, in standard deviations. */
#define SPACING (2 * REACH / (TAILOR_NODES - 1))
/* Longer tests are shortened at random, so that their errors stay wider than the grid. */
#define MAX_LENGTH 95
#define MAX_SCORES (MAX_LENGTH + 1)

/* The numbers of bell-shaped terms in the log density of the population, and in the log slope of
 * each test's curve. */
#define N_POPULATION_BELLS 15
#define N_SLOPE_BELLS 7

/* A test's own parameters. Its true score is floor + (ceiling - floor) logistic (f (θ)). */
enum
{
  LEVEL, /* f (0) */
  FLOOR,
  CEILING,
  SLOPE, /* From here on, the terms of ln f': a constant, */
  TILT,  /* a line in θ, */
  BEND,  /* a rise towards both ends, */
  BELL,  /* and local departures. */
  N_OWN = BELL + N_SLOPE_BELLS,
};

/* Every parameter has a standard normal prior. Those of the population come first, then the floor
 * and the tilt that both tests share, then those of each test. */
#define SHARED_FLOOR N_POPULATION_BELLS
#define SHARED_TILT (N_POPULATION_BELLS + 1)
#define OWN(side) (SHARED_TILT + 1 + (side) *N_OWN)
#define N_PARAMETERS OWN (TAILOR_SIDES)

/* How far an asymptote lies from 0 or 1: most × logistic (centre + own_sd × the test's parameter +
 * shared_sd × the parameter of both tests). */
typedef struct
{
  double most;
  double centre;
  double own_sd;
  double shared_sd;
} AsymptotePrior;

/* What is supposed of a test before its scores are seen. */
typedef struct
{
  AsymptotePrior floor;
  AsymptotePrior ceiling;
  double usual_floor; /* For centring the priors of level and slope. */
  double level_sd;
  double slope_sd;
} Format;

typedef struct
{
  Format format;
  TailorAsymptotes asymptotes; /* As the answers show them. */
  /* The centre of the prior: the logit at the mean ability, and the logarithm of its slope. */
  double level;
  double log_slope;
  double tilt_sd;
  TailorNodeValues terms[N_OWN]; /* What each parameter from SLOPE on adds to ln f'. */
} Prior;

typedef struct
{
  gsize n_items;
  double k;
  double floor;
  double ceiling;
  TailorNodeValues zeta;
  TailorNodeValues log_slope;  /* ln f' */
  TailorNodeValues rise;       /* dζ / dθ */
  TailorNodeValues distortion; /* Of the logarithm of the error variance, in a replicate. */
  double fitted[MAX_SCORES];
} Test;

typedef struct
{
  TailorNodeValues bells[N_POPULATION_BELLS];
  Prior priors[TAILOR_SIDES];
  double parameters[N_PARAMETERS];
  TailorNodeValues masses;
  Test tests[TAILOR_SIDES];
} TailorTrueScoreFit;

/* Finds the posterior mode for tests of the two @formats. It starts from the population of @start
 * (nullable). Returns the logarithm of the evidence for those formats, by Laplace's approximation.
 */
double tailor_true_score_fit_init (TailorTrueScoreFit *self,
                                   const TailorScores *const *scores,
                                   const TailorAsymptotes *asymptotes,
                                   const Format *const *formats,
                                   const TailorTrueScoreFit *start);
/* Moves @self to the mode for other @scores; see tailor_true_scores_refit(). */
void tailor_true_score_fit_update (TailorTrueScoreFit *self,
                                   const TailorScores *const *scores,
                                   double overlap,
                                   TailorRandom *random);

/* The mean of @values, one for each node, over the population. */
double tailor_true_score_fit_average (const TailorTrueScoreFit *self, const double *values);
void tailor_true_score_fit_get_curve (const TailorTrueScoreFit *self,
                                      gboolean plain,
                                      TailorEfficiencyCurve *curve);
double
tailor_true_score_fit_get_share (const TailorTrueScoreFit *self, TailorTestSide side, gsize score);
