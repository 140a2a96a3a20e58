/* The running means of a study. Rows are always taken in their own order, so the means are the same
 * to the last bit however the rows were come by. */

#pragma once

#include "commands/study/tailor-study.h"
#include "core/tailor-statistics.h"

typedef struct
{
  gsize count;
  gsize first_row;
} TailorFailures;

typedef struct
{
  gsize n_units; /* Taken so far. */
  gsize n_cells;
  gsize n_pairs;
  TailorTotals *cells;
  TailorFailures *failures; /* By cell. */
  TailorTotals *pairs; /* Of first less second: the design's pairs under each condition in turn. */
} TailorStudyMeans;

TailorStudyMeans *tailor_study_means_new (const TailorStudyDesign *design);
TailorStudyMeans *tailor_study_means_copy (const TailorStudyMeans *self);
void tailor_study_means_free (TailorStudyMeans *self);

/* Takes the units of @study that it has not yet taken. */
void tailor_study_means_update (TailorStudyMeans *self, const TailorStudy *study);

double tailor_study_means_get (const TailorStudyMeans *self, gsize cell, TailorMeasure measure);
double tailor_study_means_get_se (const TailorStudyMeans *self, gsize cell, TailorMeasure measure);
/* The mean of the means of the cells @first, @first + @step and so on that have one. */
double tailor_study_means_average (const TailorStudyMeans *self,
                                   TailorMeasure measure,
                                   gsize first,
                                   gsize step);
/* Its standard error, where those cells are of different conditions and so independent. */
double tailor_study_means_get_average_se (const TailorStudyMeans *self,
                                          TailorMeasure measure,
                                          gsize first,
                                          gsize step);
/* The same among any @n totals, such as those of the pairs. */
double tailor_totals_pool_se (const TailorTotals *totals,
                              gsize n,
                              TailorMeasure measure,
                              gsize first,
                              gsize step);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorStudyMeans, tailor_study_means_free)
