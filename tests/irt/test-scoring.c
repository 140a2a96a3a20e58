/* Posteriors and point estimates on a bank that mixes the item models, against a fine grid. */

#include "irt/tailor-ability.h"
#include "irt/tailor-posterior.h"
#include "tailor-testing.h"

#define N_PERSONS 6
#define N_ITEMS 150
#define FINE_STEP 0.01

typedef struct
{
  TailorBank *bank;
  TailorAnswers *answers;
} Fixture;

/* Person i answers the first 4 i² + 6 items. */
static void
set_up (Fixture *self, gconstpointer data)
{
  guint8 full_points[N_ITEMS];
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ 3 }, TAILOR_PURPOSE_TEST, 0);
  self->bank = tailor_bank_new (N_ITEMS);
  for (gsize j = 0; j < N_ITEMS; j++)
    {
      const double a = 0.7 + 1.5 * tailor_random_uniform (&random);
      const double b = tailor_random_normal (&random);
      const double thresholds[] = { b - 1, b + 0.2, b + 0.8 };
      const TailorItem item = j % 3 == TAILOR_ITEM_LOGISTIC
                                  ? (TailorItem){ a, b, 0.15, 0.98 }
                                  : tailor_item_with_thresholds (j % 3, a, thresholds, 2 + j % 2);

      tailor_bank_set_item (self->bank, j, &item);
      full_points[j] = tailor_item_get_n_categories (&item) - 1;
    }

  self->answers = tailor_answers_new (N_PERSONS, N_ITEMS);
  tailor_answers_set_full_points (self->answers, full_points);
  for (gsize i = 0; i < N_PERSONS; i++)
    {
      const double theta = 0.37 * i - 0.8;

      for (gsize j = 0; j < 4 * i * i + 6; j++)
        tailor_answers_set_points (self->answers, i, j,
                                   tailor_item_draw (&self->bank->items[j], &theta, &random));
    }
}

static void
tear_down (Fixture *self, gconstpointer data)
{
  tailor_bank_unref (self->bank);
  tailor_answers_unref (self->answers);
}

/* Returns the log-likelihood of @person at @theta, and gives the test's @information. */
static double
get_log_likelihood (const Fixture *self, gsize person, double theta, double *information)
{
  double sum = 0;

  *information = 0;
  for (gsize j = 0; j < 4 * person * person + 6; j++)
    {
      TailorCategory categories[4];

      *information += tailor_item_evaluate (&self->bank->items[j], theta, categories);
      sum += log (categories[tailor_answers_get_points (self->answers, person, j)].chance);
    }

  return sum;
}

/* The longest test gives a posterior narrower than the grid. */
static void
test_posterior (Fixture *self, gconstpointer data)
{
  double points[TAILOR_QUADRATURE_POINTS], weights[TAILOR_QUADRATURE_POINTS];
  const TailorQuadrature quadrature = { TAILOR_QUADRATURE_POINTS, 1, points, weights };
  g_autoptr (TailorLikelihoods) likelihoods = NULL;

  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    {
      points[q] = tailor_quadrature_point (q);
      weights[q] = TAILOR_QUADRATURE_STEP * exp (-points[q] * points[q] / 2);
    }
  likelihoods = tailor_likelihoods_new (self->bank, &quadrature);

  for (gsize i = 0; i < N_PERSONS; i++)
    {
      double posterior[TAILOR_QUADRATURE_POINTS], total = 0, mean = 0, square = 0, information, sd;
      const double marginal =
          tailor_posterior_find (likelihoods, NULL, self->answers, i, posterior);
      const TailorPosteriorMoments moments = tailor_posterior_measure (&quadrature, posterior);

      for (int k = -500; k <= 500; k++)
        {
          const double theta = k * FINE_STEP;
          const double weight =
              FINE_STEP
              * exp (get_log_likelihood (self, i, theta, &information) - theta * theta / 2);

          total += weight;
          mean += weight * theta;
          square += weight * theta * theta;
        }
      mean /= total;
      sd = sqrt (square / total - mean * mean);
      g_assert_cmpfloat_with_epsilon (moments.mean, mean, 0.03 * sd);
      g_assert_cmpfloat_with_epsilon (sqrtf (moments.variance), sd, 0.02 * sd);
      g_assert_cmpfloat_with_epsilon (marginal, log (total), sd > 0.15 ? 1e-3 : 0.1);
    }
}

static void
test_modes (Fixture *self, gconstpointer data)
{
  for (gsize i = 1; i < N_PERSONS; i++)
    for (TailorAbilityEstimator e = TAILOR_ABILITY_MAP; e <= TAILOR_ABILITY_ML; e++)
      {
        const TailorScorer scorer = { e, self->bank->items, self->answers, 0, 1 };
        const TailorAbility ability = tailor_scorer_solve (&scorer, i, 0);
        const double precision = e == TAILOR_ABILITY_MAP;
        double information;
        const double above = get_log_likelihood (self, i, ability.theta + 1e-3, &information);
        const double below = get_log_likelihood (self, i, ability.theta - 1e-3, &information);

        g_assert_cmpfloat_with_epsilon ((above - below) / 2e-3, precision * ability.theta, 0.01);
        g_assert_cmpfloat_with_epsilon (ability.error, 1 / sqrt (information + precision), 1e-3);
      }
}

/* For partial credit items, Warm's estimate is the mode of the likelihood times √information. */
static void
test_weighted_likelihood (Fixture *self, gconstpointer data)
{
  static const double thresholds[] = { 0.4, -0.5, 1 };
  const TailorScorer scorer = { TAILOR_ABILITY_WLE, self->bank->items, self->answers, 0, 1 };
  double theta, logs[2];

  for (gsize j = 0; j < N_ITEMS; j++)
    {
      const TailorItem item = tailor_item_with_thresholds (
          TAILOR_ITEM_PARTIAL_CREDIT, 1.2, thresholds, self->answers->full_points[j]);

      tailor_bank_set_item (self->bank, j, &item);
    }
  theta = tailor_scorer_solve (&scorer, 0, 0).theta;
  for (int side = 0; side < 2; side++)
    {
      double information;

      logs[side] = get_log_likelihood (self, 0, theta + (side - 0.5) * 1e-3, &information);
      logs[side] += log (information) / 2;
    }
  g_assert_cmpfloat_with_epsilon ((logs[1] - logs[0]) / 1e-3, 0, 2e-3);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add ("/Tailor/Scoring/posterior", Fixture, NULL, set_up, test_posterior, tear_down);
  g_test_add ("/Tailor/Scoring/modes", Fixture, NULL, set_up, test_modes, tear_down);
  g_test_add ("/Tailor/Scoring/weighted-likelihood", Fixture, NULL, set_up,
              test_weighted_likelihood, tear_down);

  return g_test_run ();
}
