#include "irt/scores/tailor-conversion.h"

#include <gsl/gsl_cdf.h>

#include "irt/calibration/tailor-population.h"
#include "irt/tailor-posterior.h"
#include "irt/tailor-score-distribution.h"

#define N_POINTS TAILOR_QUADRATURE_POINTS
/* A long test has this many points to a standard error of ability, and at most the next to a step
 * of the grid. */
#define POINTS_PER_ERROR 4
#define MOST_PARTS 128
/* Its scores are followed for this many standard deviations from their mean. */
#define SCORE_REACH 6
#define LEAST_VARIANCE 0.1

/* The information in the raw score: Lord's formula 7. */
static double
get_information (TailorItemPoints points)
{
  return points.slope * points.slope / points.variance;
}

/* The estimators other than the posterior mean are the peak of the score's likelihood times a
 * weight: none, the normal prior, or Warm's root of the information. */
static void
find_mode (TailorConversion *self, gsize score, TailorAbilityEstimator estimator)
{
  const double step = self->grid[1] - self->grid[0];
  const double precision = estimator == TAILOR_ABILITY_MAP ? pow (self->population.sd, -2) : 0;
  double logs[N_POINTS], rise, fall;
  int peak = 0;

  for (int q = 0; q < N_POINTS; q++)
    {
      logs[q] = log (self->chances[score * N_POINTS + q])
                - precision * pow (self->grid[q] - self->population.mean, 2) / 2;
      if (estimator == TAILOR_ABILITY_WLE)
        logs[q] += log (get_information (self->curve[q])) / 2;
      peak = logs[q] > logs[peak] ? q : peak;
    }
  self->abilities[score] = self->errors[score] = NAN;
  if (peak == 0 || peak == N_POINTS - 1)
    return;

  rise = logs[peak] - logs[peak - 1];
  fall = logs[peak] - logs[peak + 1];
  self->abilities[score] = self->grid[peak] + step * (rise / (rise + fall) - 0.5);
  self->errors[score] =
      1
      / sqrt (get_information (tailor_bank_expect_points (self->bank, self->abilities[score]))
              + precision);
}

static void
convert_score (TailorConversion *self,
               const TailorQuadrature *quadrature,
               gsize score,
               TailorAbilityEstimator estimator)
{
  double posterior[N_POINTS];
  TailorPosteriorMoments moments = { NAN, NAN };

  for (int q = 0; q < N_POINTS; q++)
    {
      posterior[q] = self->chances[score * N_POINTS + q] * self->population.weights[q];
      self->shares[score] += posterior[q];
    }
  if (estimator != TAILOR_ABILITY_EAP)
    {
      find_mode (self, score, estimator);
      return;
    }

  for (int q = 0; q < N_POINTS; q++)
    posterior[q] = posterior[q] / self->shares[score] + DBL_MIN;
  if (self->shares[score] > 0)
    moments = tailor_posterior_measure (quadrature, posterior);
  self->abilities[score] = moments.mean;
  self->errors[score] = sqrtf (moments.variance);
}

/* By the recursion of Lord & Wingersky, whose time grows with the square of the items. */
static void
convert_exactly (TailorConversion *self, TailorAbilityEstimator estimator)
{
  const TailorQuadrature quadrature = { N_POINTS, 1, self->grid, self->population.weights };

  self->n_points = N_POINTS;
  self->points = g_new (TailorConversionPoint, N_POINTS);
  for (int q = 0; q < N_POINTS; q++)
    self->points[q] =
        (TailorConversionPoint){ self->grid[q], self->population.weights[q], self->curve[q] };
  self->chances = tailor_score_distribution_new_conditional (self->bank, &quadrature);
  for (gsize score = 0; score <= self->top_score; score++)
    convert_score (self, &quadrature, score, estimator);
}

static void
place_fine_points (TailorConversion *self)
{
  const double step = self->grid[1] - self->grid[0];
  double log_density[N_POINTS], information = 0, total = 0;
  gsize n_parts;

  for (int q = 0; q < N_POINTS; q++)
    {
      log_density[q] = log (self->population.weights[q] + DBL_MIN);
      information = fmax (information, self->curve[q].information);
    }
  n_parts = fmin (1 + POINTS_PER_ERROR * step * sqrt (information), MOST_PARTS);
  self->n_points = (N_POINTS - 1) * n_parts + 1;
  self->points = g_new (TailorConversionPoint, self->n_points);
  for (gsize p = 0; p < self->n_points; p++)
    {
      const double place = (double) p / n_parts, ability = self->grid[0] + step * place;
      const double share =
          exp (tailor_population_interpolate (log_density, TAILOR_QUADRATURE_POINT (place)));

      self->points[p] =
          (TailorConversionPoint){ ability, share, tailor_conversion_interpolate (self, ability) };
      total += share;
    }
  for (gsize p = 0; p < self->n_points; p++)
    self->points[p].share /= total;
}

/* Sums over the abilities that lead to one score. */
typedef struct
{
  double weight;
  double first;
  double second;
} Sums;

/* Spreads the persons at @point over the scores. Their @sums count them by this @weight. */
static void
spread_point (TailorConversion *self, const TailorConversionPoint *point, double weight, Sums *sums)
{
  const double sd = sqrt (fmax (point->test.variance, LEAST_VARIANCE)), mean = point->test.mean;
  const gsize first = fmax (mean - SCORE_REACH * sd, 0);
  const gsize last = fmin (mean + SCORE_REACH * sd + 1, self->top_score);
  g_autofree double *chances = g_new (double, last - first + 1);
  double total = 0;

  for (gsize score = first; score <= last; score++)
    total += chances[score - first] = exp (-pow ((score - mean) / sd, 2) / 2);
  for (gsize score = first; score <= last; score++)
    {
      const double chance = chances[score - first] / total;

      self->shares[score] += chance * point->share;
      sums[score].weight += chance * weight;
      sums[score].first += chance * weight * point->ability;
      sums[score].second += chance * weight * point->ability * point->ability;
    }
}

/* Each score's likelihood is nearly normal, so its mode is its mean, and Warm's weight adds
 * nothing. The estimators differ only in whether the population counts. */
static void
convert_long_test (TailorConversion *self,
                   TailorAbilityEstimator estimator,
                   const TailorContext *context)
{
  const gboolean has_prior = estimator == TAILOR_ABILITY_EAP || estimator == TAILOR_ABILITY_MAP;
  g_autofree Sums *sums = g_new0 (Sums, self->top_score + 1);

  place_fine_points (self);
  for (gsize p = 0; p < self->n_points && !tailor_context_is_cancelled (context); p++)
    spread_point (self, &self->points[p], has_prior ? self->points[p].share : 1, sums);

  for (gsize score = 0; score <= self->top_score; score++)
    {
      const gboolean exists =
          sums[score].weight > 0
          && (has_prior || (score > self->curve[0].mean && score < self->curve[N_POINTS - 1].mean));
      const double mean = exists ? sums[score].first / sums[score].weight : NAN;

      self->abilities[score] = mean;
      self->errors[score] =
          exists ? sqrt (fmax (sums[score].second / sums[score].weight - mean * mean, 0)) : NAN;
    }
}

TailorConversion *
tailor_conversion_new (const TailorBank *bank,
                       const double *grid,
                       const TailorPopulation *population,
                       TailorAbilityEstimator estimator,
                       const TailorContext *context)
{
  const gsize n_scores = tailor_bank_get_top_score (bank) + 1;
  TailorConversion *self = g_new (TailorConversion, 1);
  double below = 0;

  *self = (TailorConversion){
    .bank = tailor_bank_ref (bank),
    .population = *population,
    .top_score = n_scores - 1,
    .abilities = g_new (double, n_scores),
    .errors = g_new (double, n_scores),
    .shares = g_new0 (double, n_scores),
    .percentiles = g_new (double, n_scores),
  };
  memcpy (self->grid, grid, sizeof self->grid);
  for (int q = 0; q < N_POINTS && !tailor_context_is_cancelled (context); q++)
    self->curve[q] = tailor_bank_expect_points (bank, grid[q]);
  if (bank->n_items <= TAILOR_MAX_EXACT_CONVERSION)
    convert_exactly (self, estimator);
  else
    convert_long_test (self, estimator, context);

  for (gsize score = 0; score < n_scores; score++)
    {
      self->percentiles[score] = 100 * (below + self->shares[score] / 2);
      below += self->shares[score];
    }

  return self;
}

void
tailor_conversion_free (TailorConversion *self)
{
  tailor_bank_unref (self->bank);
  g_free (self->points);
  g_free (self->chances);
  g_free (self->abilities);
  g_free (self->errors);
  g_free (self->shares);
  g_free (self->percentiles);
  g_free (self);
}

/* The mean follows the cubic that has the means and slopes of the two nearest points. */
TailorItemPoints
tailor_conversion_interpolate (const TailorConversion *self, double ability)
{
  const double step = self->grid[1] - self->grid[0];
  const double place = CLAMP ((ability - self->grid[0]) / step, 0, N_POINTS - 1);
  const int q = MIN ((int) place, N_POINTS - 2);
  const TailorItemPoints low = self->curve[q], high = self->curve[q + 1];
  const double t = place - q, rise = high.mean - low.mean;

  return (TailorItemPoints){
    .mean = low.mean + t * rise
            + t * (1 - t) * ((1 - t) * (step * low.slope - rise) - t * (step * high.slope - rise)),
    .slope = low.slope + t * (high.slope - low.slope),
    .variance = low.variance + t * (high.variance - low.variance),
    .information = low.information + t * (high.information - low.information),
  };
}

double
tailor_conversion_get_pass_chance (const TailorConversion *self, gsize index, gsize cut)
{
  const TailorItemPoints test = self->points[index].test;
  double chance = 0;

  if (self->chances == NULL)
    return gsl_cdf_gaussian_Q (cut - 0.5 - test.mean, sqrt (fmax (test.variance, LEAST_VARIANCE)));

  for (gsize score = cut; score <= self->top_score; score++)
    chance += self->chances[score * N_POINTS + index];

  return chance;
}

double
tailor_conversion_invert_curve (const TailorConversion *self, double score)
{
  double low = self->grid[0], high = self->grid[N_POINTS - 1];

  while (high - low > 1e-9)
    if (tailor_bank_expect_points (self->bank, (low + high) / 2).mean < score)
      low = (low + high) / 2;
    else
      high = (low + high) / 2;

  return low;
}

double
tailor_conversion_find_percentile (const TailorConversion *self, double ability)
{
  gsize low = 0, high = self->top_score;
  double part;

  while (low < high && isnan (self->abilities[low]))
    low++;
  while (low < high && isnan (self->abilities[high]))
    high--;
  while (high - low > 1)
    if (self->abilities[(low + high) / 2] < ability)
      low = (low + high) / 2;
    else
      high = (low + high) / 2;
  part = (ability - self->abilities[low]) / (self->abilities[high] - self->abilities[low]);

  return self->percentiles[low]
         + CLAMP (part, 0, 1) * (self->percentiles[high] - self->percentiles[low]);
}
