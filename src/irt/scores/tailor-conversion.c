#include "irt/scores/tailor-conversion.h"

#include "irt/tailor-posterior.h"
#include "irt/tailor-score-distribution.h"

#define N_POINTS TAILOR_QUADRATURE_POINTS

static TailorItemPoints
expect_points (const TailorBank *bank, double theta)
{
  TailorItemPoints sum = { 0 };

  for (gsize j = 0; j < bank->n_items; j++)
    {
      const TailorItemPoints points = tailor_item_expect_points (&bank->items[j], theta);

      sum.mean += points.mean;
      sum.slope += points.slope;
      sum.variance += points.variance;
      sum.information += points.information;
    }

  return sum;
}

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
      1 / sqrt (get_information (expect_points (self->bank, self->abilities[score])) + precision);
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

TailorConversion *
tailor_conversion_new (const TailorBank *bank,
                       const double *grid,
                       const TailorPopulation *population,
                       TailorAbilityEstimator estimator)
{
  const TailorQuadrature quadrature = { N_POINTS, 1, grid, population->weights };
  const gsize n_scores = tailor_bank_get_top_score (bank) + 1;
  TailorConversion *self = g_new (TailorConversion, 1);
  double below = 0;

  *self = (TailorConversion){
    .bank = tailor_bank_ref (bank),
    .population = *population,
    .top_score = n_scores - 1,
    .chances = tailor_score_distribution_new_conditional (bank, &quadrature),
    .abilities = g_new (double, n_scores),
    .errors = g_new (double, n_scores),
    .shares = g_new0 (double, n_scores),
    .percentiles = g_new (double, n_scores),
  };
  for (int q = 0; q < N_POINTS; q++)
    {
      self->grid[q] = grid[q];
      self->curve[q] = expect_points (bank, grid[q]);
    }
  for (gsize score = 0; score < n_scores; score++)
    {
      convert_score (self, &quadrature, score, estimator);
      self->percentiles[score] = 100 * (below + self->shares[score] / 2);
      below += self->shares[score];
    }

  return self;
}

void
tailor_conversion_free (TailorConversion *self)
{
  tailor_bank_unref (self->bank);
  g_free (self->chances);
  g_free (self->abilities);
  g_free (self->errors);
  g_free (self->shares);
  g_free (self->percentiles);
  g_free (self);
}

double
tailor_conversion_invert_curve (const TailorConversion *self, double score)
{
  double low = self->grid[0], high = self->grid[N_POINTS - 1];

  while (high - low > 1e-9)
    if (expect_points (self->bank, (low + high) / 2).mean < score)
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
