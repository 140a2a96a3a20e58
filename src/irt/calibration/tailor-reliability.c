/* Each fold of the persons is scored on items that were calibrated on the other folds. If the
 * items' slopes are real, those persons spread along the scale as widely as the calibration says.
 * If the slopes were fitted to noise, they do not spread at all. So their likelihood is found for
 * each of several spreads. The reliability is that at the likeliest, lowered by the chance of none.
 */

#include "irt/calibration/tailor-reliability.h"

#include "core/tailor-statistics.h"
#include "irt/calibration/tailor-model-search.h"
#include "irt/calibration/tailor-population.h"
#include "irt/tailor-deal.h"
#include "irt/tailor-posterior.h"

#define POINTS TAILOR_QUADRATURE_POINTS
#define N_FOLDS 8
/* Once this many persons have been held out, further folds would change little. */
#define ENOUGH_PERSONS 2000
/* No cross-validation is needed where the apparent reliability is expected within this. */
#define NEGLIGIBLE 0.008
/* The spreads, as shares of the calibration's own: 0, 0.05, … 1.5. */
#define N_SPREADS 31
#define SPREAD_STEP 0.05
/* The prior odds of no spread against some. */
#define ODDS_OF_NOISE 2.5
/* Each pair of persons counts twice, once with either held out, so the log-likelihood is halved. */
#define WEIGHT 0.5

/* Sums over the held-out persons, at one spread. */
typedef struct
{
  double log_likelihood;
  TailorMoments scores;
  double squared_errors;
} Trial;

static double
get_reliability (const TailorMoments *scores, double squared_errors)
{
  return scores->squares > 0 ? scores->squares / (scores->squares + squared_errors) : 0;
}

static double
find_apparent (const TailorCalibration *calibration, gsize n_persons)
{
  TailorMoments scores = { 0 };
  double squared_errors = 0;

  for (gsize i = 0; i < n_persons; i++)
    if (!isnan (calibration->abilities[i]))
      {
        tailor_moments_add (&scores, calibration->abilities[i]);
        squared_errors += calibration->ability_errors[i] * calibration->ability_errors[i];
      }

  return get_reliability (&scores, squared_errors);
}

/* With g items for each person, the first principal component has about g (1 + 1 / s) more than its
 * true ratio s of signal to noise (Baik & Silverstein 2006). The reliability is s / (1 + s). */
static double
expect_optimism (const TailorCalibration *calibration, double apparent)
{
  const double items_per_person = (double) calibration->bank->n_items / calibration->n_persons;

  return items_per_person * (1 - apparent) * (1 - apparent) / apparent;
}

/* Fills @priors with @population, narrowed or widened about its mean to each spread. */
static void
spread_population (const TailorCalibration *calibration,
                   const TailorPopulation *population,
                   double (*priors)[POINTS])
{
  const double unit = (calibration->grid[1] - calibration->grid[0]) / TAILOR_QUADRATURE_STEP;
  const double origin = calibration->grid[POINTS / 2];

  for (int s = 0; s < N_SPREADS; s++)
    {
      tailor_population_set_normal (priors[s], (population->mean - origin) / unit,
                                    fmax (s * SPREAD_STEP * population->sd / unit, 0.01));
      for (int q = 0; q < POINTS; q++)
        priors[s][q] = exp (fmax (priors[s][q], -200));
    }
}

static void
add_person (Trial *trial,
            const TailorQuadrature *quadrature,
            const double *likelihood,
            const double *prior)
{
  double posterior[POINTS], total = 0;
  TailorPosteriorMoments moments;

  for (int q = 0; q < POINTS; q++)
    total += likelihood[q] * prior[q];
  for (int q = 0; q < POINTS; q++)
    posterior[q] = likelihood[q] * prior[q] / total;
  moments = tailor_posterior_measure (quadrature, posterior);

  trial->log_likelihood += log (total);
  tailor_moments_add (&trial->scores, moments.mean);
  trial->squared_errors += moments.variance;
}

/* Adds the persons who have no weight in @weights, and whom @fitted therefore has not seen. */
static void
add_fold (Trial *trials,
          const TailorCalibration *fitted,
          const TailorAnswers *answers,
          const double *weights)
{
  double flat[POINTS];
  const TailorQuadrature quadrature = { POINTS, 1, fitted->grid, flat };
  g_autoptr (TailorLikelihoods) likelihoods = tailor_likelihoods_new (fitted->bank, &quadrature);

  for (int q = 0; q < POINTS; q++)
    flat[q] = 1;

  for (gsize p = 0; p < fitted->grouping->n_populations; p++)
    {
      double priors[N_SPREADS][POINTS], likelihood[POINTS];
      gboolean has_priors = FALSE;

      for (gsize i = 0; i < answers->n_persons; i++)
        {
          if (weights[i] > 0 || fitted->grouping->population_of_person[i] != p
              || tailor_answers_count_answered (answers, i) == 0)
            continue;

          if (!has_priors)
            spread_population (fitted, tailor_calibration_get_prior (fitted, i), priors);
          has_priors = TRUE;
          tailor_posterior_find (likelihoods, NULL, answers, i, likelihood);
          for (int s = 0; s < N_SPREADS; s++)
            add_person (&trials[s], &quadrature, likelihood, priors[s]);
        }
    }
}

/* The reliability at the peak of the parabola through the likelihoods around the @best spread. */
static double
find_at_peak (const Trial *trials, int best)
{
  const double own = get_reliability (&trials[best].scores, trials[best].squared_errors);
  const Trial *neighbour;
  double below, above;

  if (best == 0 || best == N_SPREADS - 1)
    return own;

  below = trials[best].log_likelihood - trials[best - 1].log_likelihood;
  above = trials[best].log_likelihood - trials[best + 1].log_likelihood;
  neighbour = &trials[below > above ? best + 1 : best - 1];

  return own
         + fabs (below - above) / (below + above) / 2
               * (get_reliability (&neighbour->scores, neighbour->squared_errors) - own);
}

/* The reliability at the likeliest spread, and that at none, weighted by their posterior chances.
 */
static double
average_trials (const Trial *trials)
{
  double evidence = 0, chance_of_noise;
  int best = 0;

  for (int s = 1; s < N_SPREADS; s++)
    best = trials[s].log_likelihood > trials[best].log_likelihood ? s : best;
  for (int s = 1; s < N_SPREADS; s++)
    evidence +=
        exp (WEIGHT * (trials[s].log_likelihood - trials[best].log_likelihood)) / (N_SPREADS - 1);
  chance_of_noise =
      ODDS_OF_NOISE * exp (WEIGHT * (trials[0].log_likelihood - trials[best].log_likelihood));
  chance_of_noise /= chance_of_noise + evidence;

  return chance_of_noise * get_reliability (&trials[0].scores, trials[0].squared_errors)
         + (1 - chance_of_noise) * find_at_peak (trials, best);
}

TailorReliability
tailor_reliability_find (const TailorCalibration *calibration,
                         const TailorAnswers *answers,
                         const TailorCalibrationOptions *options,
                         const TailorSeed *seed,
                         TailorContext *context)
{
  const double apparent = find_apparent (calibration, answers->n_persons);
  const gsize n_folds = MIN (N_FOLDS, answers->n_persons);
  g_autofree guint8 *folds = NULL;
  g_autofree double *weights = NULL;
  TailorCalibrationOptions refit = *options;
  Trial trials[N_SPREADS] = { 0 };

  if (expect_optimism (calibration, apparent) < NEGLIGIBLE)
    return (TailorReliability){ apparent, apparent };

  /* No fit starts from another, which would have seen the fold's own persons. */
  folds = tailor_deal_folds (seed, answers->n_persons, n_folds);
  refit.weights = weights = g_new (double, answers->n_persons);
  refit.model = calibration->model;
  refit.points_model = calibration->points_model;
  refit.form = TAILOR_POPULATION_NORMAL;
  refit.equivalent_booklets = calibration->n_booklet_populations == 0;
  refit.no_prior = FALSE;
  refit.details = FALSE;
  refit.rough = TRUE;
  for (gsize fold = 0; fold < n_folds && trials[0].scores.n < ENOUGH_PERSONS; fold++)
    {
      g_autoptr (TailorCalibration) fitted = NULL;

      for (gsize i = 0; i < answers->n_persons; i++)
        weights[i] = folds[i] != fold;
      if ((fitted = tailor_calibrate (answers, &refit, context, NULL)) != NULL)
        add_fold (trials, fitted, answers, weights);
    }

  return (TailorReliability){ apparent, fmin (average_trials (trials), apparent) };
}
