#include "core/tailor-statistics.h"
#include "tailor-testing.h"

#define MAX_N 300

static int
sign (double value)
{
  return (value > 0) - (value < 0);
}

/* Values with ties, both zeros and gaps. */
static void
draw (double *values, gsize n, guint64 position)
{
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ n }, TAILOR_PURPOSE_TEST, position);
  for (gsize i = 0; i < n; i++)
    values[i] = n % 2 == 1 && tailor_random_below (&random, 20) == 0
                    ? NAN
                    : round (8 * tailor_random_normal (&random)) / 3;
}

static void
test_tau_b_by_definition (void)
{
  for (gsize n = 6; n <= MAX_N; n += 1 + n / 40)
    {
      double x[MAX_N], y[MAX_N], sum = 0, x_pairs = 0, y_pairs = 0;

      draw (x, n, 0);
      draw (y, n, 1);
      for (gsize i = 0; i < n; i++)
        for (gsize j = 0; j < i; j++)
          if (!isnan (x[i] + x[j] + y[i] + y[j]))
            {
              sum += sign (x[i] - x[j]) * sign (y[i] - y[j]);
              x_pairs += x[i] != x[j];
              y_pairs += y[i] != y[j];
            }
      g_assert_cmpfloat_with_epsilon (tailor_tau_b (x, y, n), sum / sqrt (x_pairs * y_pairs),
                                      1e-12);
    }
}

static void
test_ranks_by_definition (void)
{
  for (gsize n = 1; n <= MAX_N; n += 1 + n / 40)
    {
      double x[MAX_N], ranks[MAX_N];

      draw (x, n, 2);
      tailor_rank (x, n, ranks);
      for (gsize i = 0; i < n; i++)
        {
          double expected = 0.5;

          for (gsize j = 0; j < n; j++)
            expected += (x[j] < x[i]) + (x[j] == x[i]) / 2.0;
          g_assert_true (isnan (x[i]) ? isnan (ranks[i]) : ranks[i] == expected);
        }
    }
}

static void
test_examples (void)
{
  const double x[] = { 1, 2, 3, 4, NAN }, y[] = { 10, 30, 20, 400, 5 },
               flat[] = { 0.1, 0.1, 0.1, 0.1, 0.1 };
  TailorMoments moments = { 0 };

  g_assert_cmpfloat_with_epsilon (tailor_spearman (x, y, 5), 0.8, 1e-12);
  g_assert_cmpfloat_with_epsilon (tailor_pearson (x, y, 3), 0.5, 1e-12);
  g_assert_cmpfloat (tailor_quantile (x, 4, 0.25), ==, 1.75);
  g_assert_cmpfloat (tailor_median ((const double[]){ 7, NAN, 1, 2, 4 }, 5), ==, 3);
  g_assert_true (isnan (tailor_pearson (x, flat, 5)) && isnan (tailor_tau_b (x, flat, 5))
                 && isnan (tailor_spearman (x, y, 1)));

  for (gsize i = 0; i < 5; i++)
    tailor_moments_add (&moments, x[i]);
  g_assert_cmpfloat (tailor_moments_get_mean (&moments), ==, 2.5);
  g_assert_cmpfloat_with_epsilon (tailor_moments_get_se (&moments), sqrt (5.0 / 12), 1e-12);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/Tailor/Statistics/tau-b-by-definition", test_tau_b_by_definition);
  g_test_add_func ("/Tailor/Statistics/ranks-by-definition", test_ranks_by_definition);
  g_test_add_func ("/Tailor/Statistics/examples", test_examples);

  return g_test_run ();
}
