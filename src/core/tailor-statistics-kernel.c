#include "core/tailor-statistics-kernel.h"

typedef double Reals __attribute__ ((vector_size (TAILOR_VECTOR_BYTES)));
typedef gint64 Longs __attribute__ ((vector_size (TAILOR_VECTOR_BYTES)));
typedef gint16 Shorts __attribute__ ((vector_size (TAILOR_VECTOR_BYTES)));

#define N_REALS (sizeof (Reals) / sizeof (double))
#define N_SHORTS (sizeof (Shorts) / sizeof (gint16))

void
TAILOR_KERNEL (tailor_place) (const double *values, gsize n, gint16 *below, gint16 *above)
{
  gint16 n_tied[TAILOR_SHORT_LIST] = { 0 };

  for (gsize first = 0; first < n; first += N_REALS)
    {
      const gsize count = MIN (N_REALS, n - first);
      Longs even = { 0 }, odd = { 0 };
      Reals own;

      for (gsize lane = 0; lane < N_REALS; lane++)
        own[lane] = values[MIN (first + lane, n - 1)];
      for (gsize j = 0; j + 1 < n; j += 2)
        {
          even -= own > values[j];
          odd -= own > values[j + 1];
        }
      if (n % 2 == 1)
        even -= own > values[n - 1];
      even += odd;
      for (gsize lane = 0; lane < count; lane++)
        below[first + lane] = even[lane];
    }

  for (gsize i = 0; i < n; i++)
    n_tied[below[i]]++;
  for (gsize i = 0; i < n; i++)
    above[i] = n - below[i] - n_tied[below[i]];
}

gint64
TAILOR_KERNEL (tailor_concordance) (const gint16 *x, const gint16 *y, gsize n)
{
  gint64 twice = 0;

  for (gsize first = 0; first < n; first += N_SHORTS)
    {
      Shorts own_x, own_y, sum = { 0 };

      memcpy (&own_x, x + first, sizeof own_x);
      memcpy (&own_y, y + first, sizeof own_y);
      for (gsize j = 0; j < n; j++)
        {
          const Shorts product = (own_x - x[j]) * (own_y - y[j]);

          sum += (product < 0) - (product > 0);
        }
      for (gsize lane = 0; lane < MIN (N_SHORTS, n - first); lane++)
        twice += sum[lane];
    }

  return twice / 2;
}
