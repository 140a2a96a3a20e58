/* What each raw score on a test says of ability (Thissen, Pommerich, Billeaud & Williams 1995). */

#pragma once

#include "irt/calibration/tailor-calibration.h"
#include "irt/tailor-ability.h"

/* With more items, the raw score is taken as normal at each ability, on a finer grid. */
#define TAILOR_MAX_EXACT_CONVERSION 500

/* The persons at one ability. */
typedef struct
{
  double ability;
  double share;          /* Of the population. */
  TailorItemPoints test; /* The sums over the items. */
} TailorConversionPoint;

/* Owns every member. */
typedef struct
{
  TailorBank *bank; /* Of one ability, and with usable items only. */
  TailorPopulation population;
  double grid[TAILOR_QUADRATURE_POINTS];
  /* By point of the grid: the sums over the items. */
  TailorItemPoints curve[TAILOR_QUADRATURE_POINTS];
  gsize top_score;
  /* Those of the grid, or for a long test finer ones. */
  gsize n_points;
  TailorConversionPoint *points;
  double *chances; /* A row for each score, with its chance at each point. NULL for a long test. */

  /* By score. An estimate that does not exist is NAN, as is maximum likelihood's at the ends. */
  double *abilities;
  double *errors;
  double *shares;      /* Of the population. */
  double *percentiles; /* The share below the score and half of that at it, from 0 to 100. */
} TailorConversion;

/* The weights of @population are at the points of @grid. The result means nothing if @context is
 * cancelled. */
TailorConversion *tailor_conversion_new (const TailorBank *bank,
                                         const double *grid,
                                         const TailorPopulation *population,
                                         TailorAbilityEstimator estimator,
                                         const TailorContext *context);
void tailor_conversion_free (TailorConversion *self);

/* The sums over the items at @ability, between the points of the grid. It takes constant time. */
TailorItemPoints tailor_conversion_interpolate (const TailorConversion *self, double ability);
/* The chance of a score of @cut or more, at the point with this @index. */
double tailor_conversion_get_pass_chance (const TailorConversion *self, gsize index, gsize cut);
/* The ability at which @score is expected, or the nearer end of the grid. */
double tailor_conversion_invert_curve (const TailorConversion *self, double score);
/* The percentile that belongs to an estimate of @ability, between those of the raw scores. */
double tailor_conversion_find_percentile (const TailorConversion *self, double ability);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorConversion, tailor_conversion_free)
