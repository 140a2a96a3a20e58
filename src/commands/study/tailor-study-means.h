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
  double mean;
  double se;
} TailorStudyMean;

typedef struct
{
  gsize n_units;             /* Taken so far. */
  gsize n_earlier_units;     /* Of those, the ones that follow an earlier definition. */
  TailorMeasureSet left_out; /* The measures of which that kept some values out of the means. */
  gsize n_cells;
  gsize n_arms;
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
/* The bias or the RMSE, as @measure says, of the persons in one @band of true ability. */
TailorStudyMean tailor_study_means_get_in_band (const TailorStudyMeans *self,
                                                gsize cell,
                                                TailorMeasure measure,
                                                gsize band);
/* The mean of @arm over the conditions under which any arm has one. It is NAN where this arm lacks
 * one of those, since a mean over other conditions could not be compared. */
double tailor_study_means_average (const TailorStudyMeans *self, TailorMeasure measure, gsize arm);
/* The standard error of that, and of the same for one of the design's pairs. */
double
tailor_study_means_get_average_se (const TailorStudyMeans *self, TailorMeasure measure, gsize arm);
double
tailor_study_means_get_pair_se (const TailorStudyMeans *self, TailorMeasure measure, gsize pair);
/* Whether any cell has bias and error by ability. */
gboolean tailor_study_means_has_bands (const TailorStudyMeans *self);
/* Whether any cell, or any pair, has a mean. */
gboolean tailor_study_means_has (const TailorStudyMeans *self, TailorMeasure measure);
gboolean tailor_study_means_has_difference (const TailorStudyMeans *self, TailorMeasure measure);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorStudyMeans, tailor_study_means_free)
