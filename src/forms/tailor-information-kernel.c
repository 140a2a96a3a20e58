#include "forms/tailor-information-kernel.h"

#include "core/tailor-vector-math.h"

void
TAILOR_KERNEL (tailor_add_information) (const TailorItem *item,
                                        const double *restrict thetas,
                                        gsize n,
                                        double *restrict sums)
{
  const double a = item->a, b = item->b, c = item->c, d = item->d;

#pragma omp simd
  for (gsize i = 0; i < n; i++)
    {
      const TailorLogistic curve = tailor_logistic (a * (thetas[i] - b), c, d);
      const double variance = curve.right * curve.wrong, slope = a * curve.change;

      sums[i] += curve.right;
      sums[n + i] += variance;
      sums[2 * n + i] += slope;
      sums[3 * n + i] += slope * slope / (variance + DBL_MIN);
    }
}
