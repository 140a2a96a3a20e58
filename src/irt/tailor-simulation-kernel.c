#include "irt/tailor-simulation-kernel.h"

#include "core/tailor-vector-math.h"

guint64
TAILOR_KERNEL (tailor_respond) (const TailorItem *items,
                                gsize n_items,
                                double theta,
                                TailorRandom *random)
{
  double logit[64], c[64], d[64], chance[64];
  guint32 draws[64];
  guint64 passed = 0;

  if (random == NULL)
    {
      for (gsize j = 0; j < n_items; j++)
        passed |= (guint64) (theta > items[j].b) << j;
      return passed;
    }

  for (gsize j = 0; j < n_items; j++)
    {
      draws[j] = tailor_random_bits (random);
      logit[j] = items[j].a * (theta - items[j].b);
      c[j] = items[j].c;
      d[j] = items[j].d;
    }
#pragma omp simd
  for (gsize j = 0; j < n_items; j++)
    chance[j] = tailor_logistic (logit[j], c[j], d[j]).right;
  for (gsize j = 0; j < n_items; j++)
    passed |= (guint64) (draws[j] + 0.5 < chance[j] * 0x1p32) << j;

  return passed;
}
