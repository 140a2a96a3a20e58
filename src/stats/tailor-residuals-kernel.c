#include "stats/tailor-residuals-kernel.h"

void
TAILOR_KERNEL (tailor_multiply_residuals) (const float *row,
                                           const float *rows,
                                           gsize n_rows,
                                           gsize length,
                                           float *sums,
                                           float *squares)
{
  /* Two rows at a time share the loads of @row. An odd last one is taken twice. */
  for (gsize k = 0; k < n_rows; k += 2)
    {
      const gsize next = MIN (k + 1, n_rows - 1);
      const float *first = rows + k * length, *second = rows + next * length;
      float first_sum = 0, first_squares = 0, second_sum = 0, second_squares = 0;

#pragma omp simd reduction(+ : first_sum, first_squares, second_sum, second_squares)
      for (gsize i = 0; i < length; i++)
        {
          const float a = row[i] * first[i], b = row[i] * second[i];

          first_sum += a;
          first_squares += a * a;
          second_sum += b;
          second_squares += b * b;
        }
      sums[k] = first_sum;
      squares[k] = first_squares;
      sums[next] = second_sum;
      squares[next] = second_squares;
    }
}
