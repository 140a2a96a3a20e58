/* The inner loop of the Bayesian method: from persons' answers to their posteriors, and to what the
 * answers say of the items. A vector holds a different person in each lane. */

#pragma once

#include "core/tailor-kernel.h"
#include "tailoring/bayes/tailor-transcripts.h"

/* The general ability and the further ones. */
#define TAILOR_BAYES_ABILITIES 8
#define TAILOR_BAYES_FURTHER (TAILOR_BAYES_ABILITIES - 1)
/* The persons that the kernel takes at once. */
#define TAILOR_BAYES_BATCH 32
/* An intercept that stands for an infinite one. */
#define TAILOR_BAYES_BEYOND 1e4f

/* One category of one item. With F the logistic function and η the slopes times the abilities, its
 * chance is base + span (F (η + upper) - F (η + lower)). A right-or-wrong item has no second term,
 * and its wrong answer has a negative span. */
typedef struct
{
  _Alignas(64) float upper;
  float base;
  float span;
  float blur; /* The variance of whatever else moves the logit. */
  float slopes[TAILOR_BAYES_ABILITIES];
  float lower;
  float is_graded; /* 1 or 0. */
} TailorBayesCategory;

/* Sums over the answers in one category, or to one item. The three terms are the general slope, the
 * intercept and guessing; a graded item has the category's upper intercept in place of guessing. */
typedef struct
{
  _Alignas(64) float n_answers;
  float gradient[3];    /* Of the log likelihood. */
  float information[6]; /* The upper triangle, by rows. */
  struct
  {
    float gradient;
    float information;
  } further[TAILOR_BAYES_FURTHER];
} TailorBayesEvidence;

static inline float
tailor_bayes_get_information (const TailorBayesEvidence *self, guint row, guint column)
{
  const guint first = MIN (row, column);

  return self->information[first * (5 - first) / 2 + MAX (row, column)];
}

/* The items as the kernel reads them. */
typedef struct
{
  guint n_abilities;
  gboolean has_graded;
  /* By item, and one more: where its categories begin. Category 0 belongs to no item, and has no
   * slopes: it is the answer of a lane that has run out of answers. */
  guint32 *first_category;
  TailorBayesCategory *categories;
} TailorBayesModel;

/* A normal distribution of a person's abilities. */
typedef struct
{
  float mean[TAILOR_BAYES_ABILITIES];
  float covariance[TAILOR_BAYES_ABILITIES * TAILOR_BAYES_ABILITIES]; /* Rows of n_abilities. */
} TailorBayesPosterior;

typedef struct
{
  const TailorTranscript *transcripts; /* By person. */
  const guint32 *persons;
  gsize n_persons; /* At most TAILOR_BAYES_BATCH. */
  guint n_sweeps;  /* Over each person's answers. Evidence needs two or more. */
  /* The general ability's normal prior: a mean for each of the persons, and one variance. */
  float prior_means[TAILOR_BAYES_BATCH];
  float prior_variance;
} TailorBayesBatch;

/* Fills one of @posteriors for each person of @batch, by expectation propagation (Minka 2001). None
 * depends on who else is in the batch. Unless @evidence (by category) is NULL, adds to it the
 * gradient and the information of each answer, given the person's other answers. */
typedef void TailorBayesInferKernel (const TailorBayesModel *model,
                                     const TailorBayesBatch *batch,
                                     TailorBayesPosterior *posteriors,
                                     TailorBayesEvidence *evidence);
TAILOR_KERNEL_DECLARE (TailorBayesInferKernel, tailor_bayes_infer);
