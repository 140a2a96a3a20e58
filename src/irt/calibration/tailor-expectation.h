/* The E-step: expected counts on the grid, given the items and the populations. */

#pragma once

#include "irt/calibration/tailor-gaps.h"

/* The items in a block of a parallel loop. */
#define TAILOR_ITEM_BLOCK 256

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
  /* By category, for the items with points: a row of expected persons, and the step of its gap. */
  double *category_counts;
  TailorGapStep *gap_steps;

  /* (nullable): while set, a run stores each pattern's posterior moments here. */
  TailorPosteriorMoments *moments;

  /* Workspace. */
  gsize chunk_size; /* The patterns that are summed together, on one thread. */
  gsize n_chunks;
  float *table;
  float **sums;        /* By worker, made on first use. */
  float *chunk_counts; /* For each chunk, the rows of counts and one for each population. */
  double *chunk_likelihoods;
} TailorExpectation;

/* @patterns and @context (nullable) must outlive it. */
TailorExpectation *tailor_expectation_new (const TailorPatterns *patterns, TailorContext *context);
void tailor_expectation_free (TailorExpectation *self);

/* Returns FALSE if cancelled. */
gboolean tailor_expectation_run (TailorExpectation *self, const TailorState *state);

/* Returns: (transfer none): a row of expected persons for each category of @item. */
const double *tailor_expectation_get_rows (const TailorExpectation *self, gsize item);

/* Scores any @item of @state as if it had these @terms, and these @rows of expected persons. */
void tailor_item_score (const TailorState *state,
                        gsize item,
                        const double *terms,
                        const double *rows,
                        TailorItemScore *score);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorExpectation, tailor_expectation_free)
