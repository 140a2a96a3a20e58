#include "forms/efficiency/tailor-true-scores-kernel.h"

#include "core/tailor-vector-math.h"

typedef double Doubles
    __attribute__ ((vector_size (TAILOR_VECTOR_BYTES), aligned (sizeof (double))));
#define LANES (sizeof (Doubles) / sizeof (double))

/* With B binomial, the two terms are B (x) [1 - k (w (w - 1) o - 2 x w + x (x - 1) / o) / n (n -
 * 1)] for w = n - x and o = ζ / (1 - ζ). Far from the mean they dip below zero, and are cut off. */
void
TAILOR_KERNEL (tailor_compound) (gsize n_items,
                                 double k,
                                 const double *restrict zeta,
                                 TailorNodeValues *restrict chances,
                                 TailorNodeValues *restrict slopes)
{
  const double n = n_items;
  const double weight = k / (n * (n - 1));
  TailorNodeValues binomial, odds, against, scale;
  TailorNodeValues total = { 0 };
  TailorNodeValues total_slope = { 0 };

#pragma omp simd
  for (gsize q = 0; q < TAILOR_NODES; q++)
    {
      binomial[q] = exp (n * log (1 - zeta[q]));
      odds[q] = zeta[q] / (1 - zeta[q]);
      against[q] = 1 / odds[q];
      scale[q] = 1 / (zeta[q] * (1 - zeta[q]));
    }

  for (gsize score = 0; score <= n_items; score++)
    {
      const double x = score;
      const double w = n - x;
      const double step = w / (x + 1);

#pragma omp simd
      for (gsize q = 0; q < TAILOR_NODES; q++)
        {
          const double low = w * (w - 1) * odds[q];
          const double high = x * (x - 1) * against[q];
          const double factor = 1 - weight * (low - 2 * x * w + high);
          const double kept = factor > 0 ? binomial[q] : 0;

          chances[score][q] = kept * factor;
          slopes[score][q] = kept * (factor * (x - n * zeta[q]) - weight * (low - high));
          total[q] += chances[score][q];
          total_slope[q] += slopes[score][q];
          binomial[q] *= step * odds[q];
        }
    }

  for (gsize q = 0; q < TAILOR_NODES; q++)
    total[q] = 1 / total[q];

  for (gsize score = 0; score <= n_items; score++)
    {
#pragma omp simd
      for (gsize q = 0; q < TAILOR_NODES; q++)
        {
          chances[score][q] *= total[q];
          slopes[score][q] =
              (slopes[score][q] - chances[score][q] * total_slope[q]) * total[q] * scale[q];
        }
    }
}

void
TAILOR_KERNEL (tailor_row_products) (const double *a,
                                     gsize n_a,
                                     const double *b,
                                     gsize n_b,
                                     gsize length,
                                     double *products,
                                     gsize stride)
{
  /* Two rows of @a meet four of @b at a time, so that their sums share loads and do not wait for
   * each other. At an uneven end, the last row is taken again. */
  for (gsize i = 0; i < n_a; i += 2)
    for (gsize j = 0; j < n_b; j += 4)
      {
        const gsize rows[] = { i, MIN (i + 1, n_a - 1) };
        const gsize columns[] = { j, MIN (j + 1, n_b - 1), MIN (j + 2, n_b - 1),
                                  MIN (j + 3, n_b - 1) };
        Doubles sums[2][4] = { 0 };

        for (gsize q = 0; q < length; q += LANES)
          for (gsize r = 0; r < 2; r++)
            for (gsize c = 0; c < 4; c++)
              sums[r][c] += *(const Doubles *) (a + rows[r] * length + q)
                            * *(const Doubles *) (b + columns[c] * length + q);

        for (gsize r = 0; r < 2; r++)
          for (gsize c = 0; c < 4; c++)
            {
              double sum = 0;

              for (gsize lane = 0; lane < LANES; lane++)
                sum += sums[r][c][lane];
              products[rows[r] * stride + columns[c]] = sum;
            }
      }
}
