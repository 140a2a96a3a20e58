/* The E-step: expected counts on the grid, given the items and the populations. */

#pragma once

#include "irt/calibration/tailor-expectation-kernel.h"

typedef struct
{
  const TailorPatterns *patterns;
  TailorContext *context;
  TailorIsa isa; /* Of the kernels that it runs; at first the widest. */

  /* What the latest run found. */
  double log_likelihood;
  TailorItemCounts *counts;
  TailorItemScore *scores;
  double (*persons)[TAILOR_QUADRATURE_POINTS]; /* By population. */

  /* (nullable): while set, a run stores each pattern's posterior moments here. */
  TailorPosteriorMoments *moments;

  /* Workspace. */
  float *table;
  float **sums;        /* By worker, made on first use. */
  float *chunk_counts; /* For each chunk, two rows for each item and one for each population. */
  double *chunk_likelihoods;
} TailorExpectation;

/* @patterns and @context (nullable) must outlive it. */
TailorExpectation *tailor_expectation_new (const TailorPatterns *patterns, TailorContext *context);
void tailor_expectation_free (TailorExpectation *self);

/* Returns FALSE if cancelled. */
gboolean tailor_expectation_run (TailorExpectation *self, const TailorState *state);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorExpectation, tailor_expectation_free)
