#include "irt/checks/tailor-scored-sample.h"

#define N_POINTS TAILOR_QUADRATURE_POINTS
#define BLOCK 256
/* A bank's population is estimated from so many persons at most, in so many rounds of EM. */
#define POPULATION_PERSONS 4096
#define POPULATION_ROUNDS 40
/* It is used if it raises the log-likelihood by this much, as happens by chance once in 1,000. */
#define POPULATION_EVIDENCE 6.9
/* A narrower population would fall between the points of the grid. */
#define MIN_SD 0.25

static TailorScoredSample *
start_sample (const TailorAnswers *answers,
              const TailorBank *bank,
              const double *grid,
              const TailorSeed *seed)
{
  TailorScoredSample *self = g_new (TailorScoredSample, 1);

  *self = (TailorScoredSample){ .answers = answers,
                                .bank = tailor_bank_ref (bank),
                                .usable = g_new0 (guint64, answers->stride),
                                .seed = *seed,
                                .abilities = g_new0 (double, answers->n_persons),
                                .draws = g_new0 (guint8, answers->n_persons) };
  memcpy (self->grid, grid, sizeof self->grid);
  self->likelihoods = tailor_likelihoods_new (
      bank, &(TailorQuadrature){ N_POINTS, 1, self->grid, self->population.weights });
  for (gsize j = 0; j < bank->n_items; j++)
    if (tailor_item_is_usable (&bank->items[j]))
      tailor_bits_set (self->usable, j);

  return self;
}

static void
score_persons (gsize first, gsize end, guint worker, gpointer user_data)
{
  TailorScoredSample *self = user_data;

  for (gsize i = first; i < end; i++)
    {
      double posterior[N_POINTS], rest;
      TailorWalk at = tailor_answers_walk (self->answers, i);
      TailorRandom random;
      guint8 point = 0;

      self->abilities[i] = NAN;
      self->draws[i] = N_POINTS / 2;
      if (!tailor_scored_sample_next (self, &at))
        continue;

      self->abilities[i] =
          tailor_posterior_estimate (self->likelihoods, tailor_scored_sample_get_prior (self, i),
                                     self->answers, i, posterior)
              .mean;

      tailor_random_init (&random, &self->seed, TAILOR_PURPOSE_IMPUTATION, i);
      rest = tailor_random_uniform (&random);
      while (point + 1 < N_POINTS && rest > posterior[point])
        rest -= posterior[point++];
      self->draws[i] = point;
    }
}

TailorScoredSample *
tailor_scored_sample_new (const TailorAnswers *answers,
                          const TailorCalibration *calibration,
                          const TailorSeed *seed,
                          TailorContext *context)
{
  TailorScoredSample *self = start_sample (answers, calibration->bank, calibration->grid, seed);

  self->calibration = calibration;
  tailor_parallel_for (context, answers->n_persons, BLOCK, score_persons, self);

  return self;
}

static TailorPopulation
make_normal (const double *grid, double mean, double sd)
{
  TailorPopulation population = { .mean = mean, .sd = sd };
  double total = 0;

  for (gsize q = 0; q < N_POINTS; q++)
    {
      population.weights[q] = exp (-0.5 * pow ((grid[q] - mean) / sd, 2)) + 1e-30;
      total += population.weights[q];
    }
  for (gsize q = 0; q < N_POINTS; q++)
    population.weights[q] /= total;

  return population;
}

/* One round of EM for a normal @population, from a row of @likelihoods for each of @n persons.
 * Returns the log-likelihood that it had. */
static double
improve_population (const double *grid,
                    const double *likelihoods,
                    gsize n,
                    TailorPopulation *population)
{
  double log_likelihood = 0, mean = 0, square = 0;

  for (gsize i = 0; i < n; i++)
    {
      double total = 0, sum = 0, squares = 0;

#pragma omp simd reduction(+ : total, sum, squares)
      for (gsize q = 0; q < N_POINTS; q++)
        {
          const double weight = likelihoods[i * N_POINTS + q] * population->weights[q];

          total += weight;
          sum += weight * grid[q];
          squares += weight * grid[q] * grid[q];
        }
      log_likelihood += log (total);
      mean += sum / total / n;
      square += squares / total / n;
    }
  *population = make_normal (grid, mean, sqrt (fmax (square - mean * mean, MIN_SD * MIN_SD)));

  return log_likelihood;
}

static void
choose_population (TailorScoredSample *self, const TailorContext *context)
{
  const gsize n = MIN (self->answers->n_persons, POPULATION_PERSONS);
  const TailorPopulation flat = make_normal (self->grid, 0, INFINITY);
  g_autofree double *likelihoods = g_new (double, n *N_POINTS);
  TailorPopulation estimate = self->population = make_normal (self->grid, 0, 1);
  double standard, latest;

  for (gsize i = 0; i < n; i++)
    {
      if (tailor_context_is_cancelled (context))
        return;
      tailor_posterior_find (self->likelihoods, flat.weights, self->answers,
                             (guint64) i * self->answers->n_persons / n,
                             likelihoods + i * N_POINTS);
    }

  latest = standard = improve_population (self->grid, likelihoods, n, &estimate);
  for (guint round = 0; round < POPULATION_ROUNDS; round++)
    {
      const double before = latest;

      latest = improve_population (self->grid, likelihoods, n, &estimate);
      if (latest - before < 0.01)
        break;
    }
  if (latest - standard > POPULATION_EVIDENCE)
    self->population = estimate;
}

TailorScoredSample *
tailor_scored_sample_new_for_bank (const TailorAnswers *answers,
                                   const TailorBank *bank,
                                   const TailorSeed *seed,
                                   TailorContext *context)
{
  double grid[N_POINTS];
  TailorScoredSample *self;

  for (int q = 0; q < N_POINTS; q++)
    grid[q] = tailor_quadrature_point (q);
  self = start_sample (answers, bank, grid, seed);
  choose_population (self, context);
  tailor_parallel_for (context, answers->n_persons, BLOCK, score_persons, self);

  return self;
}

void
tailor_scored_sample_free (TailorScoredSample *self)
{
  tailor_likelihoods_free (self->likelihoods);
  tailor_bank_unref (self->bank);
  g_free (self->usable);
  g_free (self->abilities);
  g_free (self->draws);
  g_free (self);
}

const double *
tailor_scored_sample_get_prior (const TailorScoredSample *self, gsize person)
{
  return self->calibration != NULL
             ? tailor_calibration_get_prior (self->calibration, person)->weights
             : self->population.weights;
}
