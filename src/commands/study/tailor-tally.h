/* The running means of a study. Rows are always taken in their own order, so the means are the same
 * to the last bit however the rows were come by. */

#pragma once

#include "commands/study/tailor-study.h"
#include "core/tailor-statistics.h"

typedef struct
{
  TailorMoments metrics[TAILOR_N_METRICS];
  gsize n_failed;
  gsize first_failed; /* The row. */
} TailorTotals;

typedef struct
{
  gsize n_units; /* Taken so far. */
  gsize n_cells;
  gsize n_pairs;
  TailorTotals *cells;
  TailorTotals *pairs; /* Of first less second: the design's pairs under each condition in turn. */
} TailorTally;

TailorTally *tailor_tally_new (const TailorDesign *design);
TailorTally *tailor_tally_copy (const TailorTally *self);
void tailor_tally_free (TailorTally *self);

/* Takes the units of @study that it has not yet taken. */
void tailor_tally_update (TailorTally *self, const TailorStudy *study);

double tailor_tally_get_mean (const TailorTally *self, gsize cell, TailorMetric metric);
double tailor_tally_get_se (const TailorTally *self, gsize cell, TailorMetric metric);
/* The mean of the means of the cells @first, @first + @step and so on that have one. */
double tailor_tally_average (const TailorTally *self, TailorMetric metric, gsize first, gsize step);
/* Its standard error, where those cells are of different conditions and so independent. */
double
tailor_tally_get_average_se (const TailorTally *self, TailorMetric metric, gsize first, gsize step);
/* The same among any @n totals, such as those of the pairs. */
double tailor_totals_pool_se (const TailorTotals *totals,
                              gsize n,
                              TailorMetric metric,
                              gsize first,
                              gsize step);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorTally, tailor_tally_free)
