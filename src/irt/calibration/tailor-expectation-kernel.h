/* The loops of the EM algorithm. A row is TAILOR_QUADRATURE_ROW aligned values. */

#pragma once

#include "core/tailor-kernel.h"
#include "irt/calibration/tailor-patterns.h"
#include "irt/calibration/tailor-state.h"
#include "irt/tailor-posterior.h"

/* The expected numbers of persons at each point of the grid who failed and who passed an item. An
 * answer with partial credit counts for both, by its share of the full points. */
typedef struct
{
  double wrong[TAILOR_QUADRATURE_ROW];
  double right[TAILOR_QUADRATURE_ROW];
} TailorItemCounts;

/* The gradient of an item's log-likelihood, and Fisher's information, were abilities known. */
typedef struct
{
  double gradient[TAILOR_N_TERMS];
  TailorItemMatrix information;
} TailorItemScore;

typedef struct
{
  const TailorPatterns *patterns;
  const float *table;              /* Rows of negative log-densities, and of log-likelihoods. */
  float *sums;                     /* Rows like the table's, to which the posteriors are added. */
  TailorPosteriorMoments *moments; /* (nullable): gets each pattern's. */
  gboolean may_be_narrow;          /* The test is long, and no posterior has a second peak. */
  gboolean may_be_sharp; /* It is so long that posteriors may fall between the grid's points. */
} TailorPosteriorJob;

/* Fills @bundle's rows of @table. */
typedef void
TailorTabulateKernel (const TailorBundle *bundle, const TailorState *state, float *table);
TAILOR_KERNEL_DECLARE (TailorTabulateKernel, tailor_tabulate);

/* Returns the log-likelihood of the patterns from @first to @end. */
typedef double TailorPosteriorKernel (const TailorPosteriorJob *job, gsize first, gsize end);
TAILOR_KERNEL_DECLARE (TailorPosteriorKernel, tailor_add_posteriors);

/* Turns @bundle's rows of @sums into its items' rows of @counts, which has those of the whole test.
 * It leaves those sums zero. */
typedef void TailorFoldKernel (const TailorPatterns *patterns,
                               const TailorBundle *bundle,
                               float *sums,
                               float *counts);
TAILOR_KERNEL_DECLARE (TailorFoldKernel, tailor_fold);

/* Scores the terms @item, with the upper asymptote @ceiling. */
typedef void TailorScoreKernel (const double *item,
                                double ceiling,
                                const TailorItemCounts *counts,
                                TailorItemScore *score);
TAILOR_KERNEL_DECLARE (TailorScoreKernel, tailor_score_item);

/* The same, and returns the log-likelihood of @counts. */
typedef double TailorWeighKernel (const double *item,
                                  double ceiling,
                                  const TailorItemCounts *counts,
                                  TailorItemScore *score);
TAILOR_KERNEL_DECLARE (TailorWeighKernel, tailor_weigh_item);

/* The gradient of an item's log-likelihood by its slip, and Fisher's information. */
typedef struct
{
  double gradient;
  double information;
  double cross[TAILOR_N_TERMS]; /* Between the slip and each term. */
} TailorSlipScore;

typedef void TailorSlipKernel (const double *item,
                               double ceiling,
                               const TailorItemCounts *counts,
                               TailorSlipScore *score);
TAILOR_KERNEL_DECLARE (TailorSlipKernel, tailor_score_slip);
