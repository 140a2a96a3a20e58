#include "core/tailor-random.h"

#include <Random123/philox.h>
#include <gsl/gsl_cdf.h>

void
tailor_random_refill (TailorRandom *self)
{
  const philox4x64_key_t key = { { self->key[0], self->key[1] } };
  const philox4x64_ctr_t counter = { { self->counter[0]++, self->counter[1], self->counter[2],
                                       self->counter[3] } };
  const philox4x64_ctr_t block = philox4x64 (counter, key);

  memcpy (self->buffer, block.v, sizeof self->buffer);
  self->n_left = G_N_ELEMENTS (self->buffer);
}

double
tailor_random_normal (TailorRandom *self)
{
  return gsl_cdf_ugaussian_Pinv (tailor_random_uniform (self));
}

void
tailor_random_sample (TailorRandom *self, guint32 *indices, gsize n, gsize n_drawn)
{
  for (gsize i = 0; i < n; i++)
    indices[i] = i;

  for (gsize i = 0; i < MIN (n_drawn, n); i++)
    {
      const gsize other = i + tailor_random_below (self, n - i);
      const guint32 drawn = indices[other];

      indices[other] = indices[i];
      indices[i] = drawn;
    }
}
