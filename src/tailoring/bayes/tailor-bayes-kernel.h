/* The loops of the Bayesian method: over a grid of ability, and over items. */

#pragma once

#include "core/tailor-kernel.h"
#include "data/tailor-answers.h"
#include "irt/tailor-item-terms.h"

#define TAILOR_BAYES_POINTS 32
/* Arrays by item that kernels read are padded to a multiple of this. */
#define TAILOR_BAYES_TILE 16
/* The places in the table of noise that a choice may start from. */
#define TAILOR_BAYES_NOISE 1024
/* Even the ablest fail this often, so that no single answer is beyond doubt. */
#define TAILOR_BAYES_LAPSE 0.002f

/* What is believed of an item. */
typedef struct
{
  double terms[TAILOR_N_TERMS];
  float slope_doubt;    /* The slope's standard error, as a share of it where it is steep. */
  float logit_variance; /* The error variance of slope θ + intercept, averaged over the persons. */
  gboolean answered;
} TailorBayesItem;

/* What one answer to one item, of likelihood L(θ), means at each point of the grid. */
typedef struct
{
  float log_likelihood[TAILOR_BAYES_POINTS];
  /* The derivatives of ln L by slope, intercept and guessing, and the odds (1 - L) / L. */
  float scores[TAILOR_BAYES_POINTS][4];
} TailorBayesAnswer;

/* Sums over the answers to an item, by slope, intercept and guessing. */
typedef struct
{
  float gradient[4]; /* The last is the sum of the odds, which is 0 only without answers. */
  float information[3][4];
} TailorBayesEvidence;

/* The tables that persons are scored and served from. */
typedef struct
{
  _Alignas(64) float ability[TAILOR_BAYES_POINTS];
  float log_prior[TAILOR_BAYES_POINTS];
  float target[TAILOR_BAYES_POINTS]; /* The function of ability whose variance a choice reduces. */
  gsize n_items;
  TailorBayesAnswer *answers; /* For each item, wrong and then right. */
  float *prospects;           /* Chances of passing, by tile of items, then point, then item. */
  float *appeal;              /* By item: a factor on its gain. */
  float *spread;              /* By item: how far the noise varies the root of its gain. */
  float *noise; /* Uniform between -1 and 1: one for each item, and TAILOR_BAYES_NOISE more. */
} TailorBayesTables;

typedef struct
{
  _Alignas(64) float weights[TAILOR_BAYES_POINTS]; /* They sum to 1. */
  float mean;
  float variance;
  guint n_answers;
} TailorBayesPosterior;

/* Fills the answers and the prospects of item @index. */
typedef void
TailorBayesTabulateKernel (TailorBayesTables *tables, gsize index, const TailorBayesItem *item);
TAILOR_KERNEL_DECLARE (TailorBayesTabulateKernel, tailor_bayes_tabulate);

/* The posterior of @person, from an aligned row @log_prior. Unless @evidence (by item) is NULL,
 * adds to it the gradient and the Fisher information of each of their answers, given their other
 * answers. */
typedef void TailorBayesScoreKernel (const TailorBayesTables *tables,
                                     const float *log_prior,
                                     const TailorAnswers *seen,
                                     gsize person,
                                     TailorBayesPosterior *posterior,
                                     TailorBayesEvidence *evidence);
TAILOR_KERNEL_DECLARE (TailorBayesScoreKernel, tailor_bayes_score);

/* Returns the item among @askable, which is not empty, with the greatest gain: the expected fall in
 * the variance of the target, Cov(target, P)² / p (1 - p), times its appeal and a random factor.
 * @draw is below TAILOR_BAYES_NOISE. */
typedef gsize TailorBayesChooseKernel (const TailorBayesTables *tables,
                                       const TailorBayesPosterior *posterior,
                                       const guint64 *askable,
                                       guint draw);
TAILOR_KERNEL_DECLARE (TailorBayesChooseKernel, tailor_bayes_choose);
