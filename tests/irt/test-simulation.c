#include "core/tailor-statistics.h"
#include "tailor-testing.h"

static void
test_shapes (void)
{
  static const double skewness[] = { 0, 0, 1, -1, 0 };
  static const double kurtosis[] = { 3, 1.8, 4.5, 4.5, 1.863 };
  const guint n = 100000;

  for (TailorShape shape = 0; shape <= TAILOR_SHAPE_TWO_HUMPED; shape++)
    {
      double moments[5] = { 0 };
      TailorRandom random;

      tailor_random_init (&random, &(TailorSeed){ 3 }, TAILOR_PURPOSE_TEST, shape);
      for (guint i = 0; i < n; i++)
        {
          const double z =
              (tailor_distribution_draw (&(TailorDistribution){ shape, 2, 3 }, &random) - 2) / 3;

          for (guint k = 1; k < 5; k++)
            moments[k] += pow (z, k) / n;
        }
      g_assert_cmpfloat_with_epsilon (moments[1], 0, 0.013);
      g_assert_cmpfloat_with_epsilon (moments[2], 1, 0.025);
      g_assert_cmpfloat_with_epsilon (moments[3], skewness[shape], 0.1);
      g_assert_cmpfloat_with_epsilon (moments[4], kurtosis[shape], 0.4);
    }
}

static void
test_errorless (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("persons=300 items=70", 1);

  for (gsize i = 0; i < 300; i++)
    for (gsize j = 0; j < 70; j++)
      g_assert_cmpint (tailor_answers_get (cohort->answers, i, j), ==,
                       cohort->abilities[i] > cohort->bank->items[j].b ? TAILOR_RIGHT
                                                                       : TAILOR_WRONG);
}

static void
test_answers_follow_the_model (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate (
      "model=4pl persons=6000 items=66 ceiling=0.9 guessing-spread=0.1 missing-share=0.25", 2);

  g_assert_cmpfloat_with_epsilon (tailor_answers_count (cohort->answers) / (6000 * 66.0), 0.75,
                                  0.004);
  for (gsize j = 0; j < 66; j++)
    {
      const TailorItem *item = &cohort->bank->items[j];
      TailorMoments residuals[2] = { { 0 } };

      g_assert_cmpfloat_with_epsilon (
          tailor_item_probability (item, tailor_item_position (item), NULL), 0.5, 1e-12);
      for (gsize i = 0; i < 6000; i++)
        if (tailor_answers_get (cohort->answers, i, j) != TAILOR_MISSING)
          tailor_moments_add (
              &residuals[cohort->abilities[i] > 0],
              (tailor_answers_get (cohort->answers, i, j) == TAILOR_RIGHT)
                  - (item->c
                     + (0.9 - item->c) / (1 + exp (item->a * (item->b - cohort->abilities[i])))));
      for (gsize half = 0; half < 2; half++)
        g_assert_cmpfloat_with_epsilon (residuals[half].mean, 0,
                                        4 * tailor_moments_get_se (&residuals[half]));
    }
}

static void
test_threads_change_nothing (void)
{
  g_autoptr (TailorCohort) alone = tailor_test_simulate ("model=3pl persons=1500 items=30", 5);
  g_autoptr (TailorContext) context = tailor_context_new (3, NULL);
  g_autoptr (TailorCohort) shared =
      tailor_cohort_simulate (&alone->simulation, &(TailorSeed){ 5 }, context);

  tailor_test_assert_same_answers (alone->answers, shared->answers);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/Tailor/Simulation/shapes", test_shapes);
  g_test_add_func ("/Tailor/Simulation/errorless", test_errorless);
  g_test_add_func ("/Tailor/Simulation/answers-follow-the-model", test_answers_follow_the_model);
  g_test_add_func ("/Tailor/Simulation/threads-change-nothing", test_threads_change_nothing);

  return g_test_run ();
}
