/* The kernels of each instruction set, against the item model. Those of the Bayesian method are in
 * tests/bayes. */

#include "irt/calibration/tailor-expectation.h"
#include "irt/tailor-simulation-kernel.h"
#include "tailor-testing.h"
#include "tailoring/calibrated/tailor-calibrated-kernel.h"

#define N_PERSONS 200
#define N_ITEMS 128
#define POINTS TAILOR_QUADRATURE_POINTS
#define ROW TAILOR_QUADRATURE_ROW

typedef struct
{
  TailorIsa isa;
  TailorCohort *cohort;
  double points[POINTS];
  double weights[POINTS];
  TailorQuadrature quadrature;
  TailorLikelihoods *likelihoods;
} Fixture;

/* The items are steep, so that many posteriors are narrower than the grid. */
static void
set_up (Fixture *self, gconstpointer isa)
{
  self->isa = GPOINTER_TO_INT (isa);
  self->cohort = tailor_test_simulate (
      "model=3pl persons=200 items=128 discrimination=2.5 missing-share=0.05", 1);
  for (int q = 0; q < POINTS; q++)
    {
      self->points[q] = tailor_quadrature_point (q);
      self->weights[q] = 0.08 * exp (-self->points[q] * self->points[q] / 2);
    }
  self->quadrature = (TailorQuadrature){ POINTS, 1, self->points, self->weights };
  self->likelihoods = tailor_likelihoods_new (self->cohort->bank, &self->quadrature);
}

static void
tear_down (Fixture *self, gconstpointer isa)
{
  tailor_likelihoods_free (self->likelihoods);
  tailor_cohort_unref (self->cohort);
}

static void
assert_moments (const Fixture *self, const double *posterior, double mean, double sd)
{
  const TailorPosteriorMoments moments = tailor_posterior_measure (&self->quadrature, posterior);

  g_assert_cmpfloat_with_epsilon (mean, moments.mean, 1e-3);
  g_assert_cmpfloat_with_epsilon (sd, sqrtf (moments.variance), 1e-3);
}

static void
test_random_answers (Fixture *self, gconstpointer isa)
{
  const TailorItem *items = self->cohort->bank->items;

  for (gsize i = 0; i < N_PERSONS; i++)
    {
      const double *theta = &self->cohort->abilities[i];
      TailorRandom random, twin;
      guint64 passed;

      tailor_random_init (&random, &(TailorSeed){ 1 }, TAILOR_PURPOSE_TEST, i);
      twin = random;
      passed = TAILOR_KERNEL_SELECT (tailor_respond, self->isa) (items, 61, *theta, &random);
      for (gsize j = 0; j < 61; j++)
        g_assert_cmpuint (tailor_bits_get (&passed, j), ==,
                          tailor_item_draw (&items[j], theta, &twin));
    }
}

static void
test_choice (Fixture *self, gconstpointer isa)
{
  _Alignas(64) TailorItemWord words[N_ITEMS / 64];
  TailorItem *items = self->cohort->bank->items;

  for (gsize j = 0; j < N_ITEMS; j++)
    {
      items[j].d = 1 - 0.02 * (j % 4);
      tailor_item_words_set (words, j, &items[j]);
    }

  for (gsize i = 0; i < N_PERSONS; i++)
    {
      guint64 *open = tailor_answers_wrong_row (self->cohort->answers, i);
      const TailorOpenItems row = { open, NULL, N_ITEMS / 64 };
      const double theta = self->cohort->abilities[i];
      const gssize informative =
          TAILOR_KERNEL_SELECT (tailor_choose_informative, self->isa) (words, &row, theta);
      const gssize nearest =
          TAILOR_KERNEL_SELECT (tailor_choose_nearest, self->isa) (words, &row, theta);

      g_assert_true (informative < 0 || tailor_bits_get (open, informative));
      g_assert_true (nearest < 0 || tailor_bits_get (open, nearest));
      for (gsize j = 0; j < N_ITEMS; j++)
        if (tailor_bits_get (open, j))
          {
            g_assert_cmpfloat (tailor_item_information (&items[j], theta), <=,
                               1.0001 * tailor_item_information (&items[informative], theta));
            g_assert_cmpfloat (fabs (items[j].b - theta), >=,
                               fabs (items[nearest].b - theta) - 1e-5);
          }
    }
}

static void
test_update (Fixture *self, gconstpointer isa)
{
  for (gsize i = 0; i < N_PERSONS; i++)
    {
      _Alignas(64) float weights[ROW] = { 0 }, chances[2][ROW];
      double posterior[POINTS];
      TailorStanding standing = { 0 };
      float mass = 1;

      for (int q = 0; q < POINTS; q++)
        weights[q] = self->weights[q];
      for (gsize j = 0; j < N_ITEMS; j++)
        {
          const TailorItem *item = &self->cohort->bank->items[j];
          const TailorAnswer answer = tailor_answers_get (self->cohort->answers, i, j);

          if (answer == TAILOR_MISSING)
            continue;
          TAILOR_KERNEL_SELECT (tailor_trace_item, self->isa)
          (item->a, -item->a * item->b, item->c, item->d, chances[0]);
          TAILOR_KERNEL_SELECT (tailor_update_posteriors, self->isa)
          (&(TailorUpdate){ weights, chances[answer == TAILOR_RIGHT], weights, &mass }, 1,
           &standing);
        }
      tailor_posterior_find (self->likelihoods, NULL, self->cohort->answers, i, posterior);
      assert_moments (self, posterior, standing.score, standing.error);
    }
}

/* Returns: (transfer full): the true items and the population, as a calibration holds them. */
static TailorState *
make_state (const Fixture *self)
{
  TailorState *state = tailor_state_new (N_ITEMS, 1, NULL, NULL);

  for (int q = 0; q < POINTS; q++)
    state->log_densities[0][q] = log (self->weights[q]);
  for (gsize j = 0; j < N_ITEMS; j++)
    {
      const TailorItem *item = &self->cohort->bank->items[j];

      state->items[j][TAILOR_SLOPE] = item->a;
      state->items[j][TAILOR_INTERCEPT] = -item->a * item->b;
      state->items[j][TAILOR_GUESS] = item->c;
    }

  return state;
}

/* The score of @item against the gradient and information in a, b and c that @counts imply. */
static void
assert_score (const TailorItem *item, const TailorItemCounts *counts, const TailorItemScore *score)
{
  TailorItemScore plain = { 0 };

  for (int q = 0; q < POINTS; q++)
    for (guint right = 0; right < 2; right++)
      {
        const double theta = tailor_quadrature_point (q);
        const double p = tailor_item_probability (item, theta, NULL);
        const double expected = (counts->right[q] + counts->wrong[q]) * (right ? p : 1 - p);
        double by[4], terms[TAILOR_N_TERMS];

        tailor_item_differentiate (item, theta, right, by);
        terms[TAILOR_INTERCEPT] = -by[1] / item->a;
        terms[TAILOR_SLOPE] = by[0] + item->b * terms[TAILOR_INTERCEPT];
        terms[TAILOR_GUESS] = by[2];
        for (int k = 0; k < TAILOR_N_TERMS; k++)
          {
            plain.gradient[k] += (right ? counts->right[q] : counts->wrong[q]) * terms[k];
            for (int l = 0; l < TAILOR_N_TERMS; l++)
              plain.information.at[k][l] += expected * terms[k] * terms[l];
          }
      }

  for (int k = 0; k < TAILOR_N_TERMS; k++)
    {
      g_assert_cmpfloat_with_epsilon (score->gradient[k], plain.gradient[k], 1e-6);
      for (int l = 0; l < TAILOR_N_TERMS; l++)
        g_assert_cmpfloat_with_epsilon (score->information.at[k][l], plain.information.at[k][l],
                                        1e-6);
    }
}

static void
test_expectation (Fixture *self, gconstpointer isa)
{
  const TailorAnswers *answers = self->cohort->answers;
  g_autoptr (TailorGrouping) grouping =
      tailor_grouping_new (N_PERSONS, &(TailorCalibrationOptions){ 0 });
  g_autoptr (TailorPatterns) patterns =
      tailor_patterns_new (answers, grouping, NULL, NULL, TRUE, NULL);
  g_autoptr (TailorExpectation) expectation = tailor_expectation_new (patterns, NULL);
  g_autoptr (TailorState) state = make_state (self);
  g_autofree TailorItemCounts *counts = g_new0 (TailorItemCounts, N_ITEMS);
  TailorPosteriorMoments moments[N_PERSONS];
  double log_likelihood = 0;

  expectation->isa = self->isa;
  expectation->moments = moments;
  tailor_expectation_run (expectation, state);

  for (gsize i = 0; i < N_PERSONS; i++)
    {
      const TailorPosteriorMoments *found = &moments[patterns->pattern_of[i]];
      double posterior[POINTS];

      log_likelihood += tailor_posterior_find (self->likelihoods, NULL, answers, i, posterior);
      assert_moments (self, posterior, found->mean, sqrtf (found->variance));
      for (gsize j = 0; j < N_ITEMS; j++)
        for (int q = 0; q < POINTS; q++)
          {
            counts[j].right[q] +=
                posterior[q] * (tailor_answers_get (answers, i, j) == TAILOR_RIGHT);
            counts[j].wrong[q] +=
                posterior[q] * (tailor_answers_get (answers, i, j) == TAILOR_WRONG);
          }
    }

  g_assert_cmpfloat_with_epsilon (expectation->log_likelihood, log_likelihood, 0.01);
  for (gsize j = 0; j < N_ITEMS; j++)
    {
      for (int q = 0; q < POINTS; q++)
        {
          g_assert_cmpfloat_with_epsilon (expectation->counts[j].right[q], counts[j].right[q],
                                          1e-3);
          g_assert_cmpfloat_with_epsilon (expectation->counts[j].wrong[q], counts[j].wrong[q],
                                          1e-3);
        }
      assert_score (&self->cohort->bank->items[j], &expectation->counts[j],
                    &expectation->scores[j]);
    }
}

/* With an upper asymptote, as a calibration with slips has. */
static void
test_item_likelihood (Fixture *self, gconstpointer isa)
{
  const TailorItem item = { 1.7, 0.4, 0.2, 0.9 };
  const double terms[] = { item.a, -item.a * item.b, item.c };
  TailorItemCounts counts = { 0 };
  TailorItemScore score;
  double plain = 0;

  for (int q = 0; q < POINTS; q++)
    {
      const double p = tailor_item_probability (&item, self->points[q], NULL);

      counts.right[q] = self->weights[q] * q;
      counts.wrong[q] = self->weights[q] * (POINTS - q);
      plain += counts.right[q] * log (p) + counts.wrong[q] * log (1 - p);
    }
  g_assert_cmpfloat_with_epsilon (
      TAILOR_KERNEL_SELECT (tailor_weigh_item, self->isa) (terms, item.d, &counts, &score), plain,
      1e-4);
  assert_score (&item, &counts, &score);
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *name;
    void (*func) (Fixture *, gconstpointer);
  } tests[] = {
    { "random-answers", test_random_answers },
    { "choice", test_choice },
    { "update", test_update },
    { "expectation", test_expectation },
    { "item-likelihood", test_item_likelihood },
  };

  g_test_init (&argc, &argv, NULL);
  for (TailorIsa isa = TAILOR_ISA_PORTABLE; isa <= tailor_isa_get (); isa++)
    for (gsize t = 0; t < G_N_ELEMENTS (tests); t++)
      {
        g_autofree char *path =
            g_strdup_printf ("/Tailor/Kernels/%s/%s", tailor_isa_get_name (isa), tests[t].name);

        g_test_add (path, Fixture, GINT_TO_POINTER (isa), set_up, tests[t].func, tear_down);
      }

  return g_test_run ();
}
