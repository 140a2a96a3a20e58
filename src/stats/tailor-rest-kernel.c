#include "stats/tailor-rest-kernel.h"

#include <string.h>

#define LANES 4

/* Arithmetic on these is by lane. */
typedef double Reals __attribute__ ((vector_size (8 * LANES)));
typedef gint64 Masks __attribute__ ((vector_size (8 * LANES)));

#define KEEP(values, mask) ((Reals) ((Masks) (values) & (mask)))

TailorRestSums
TAILOR_KERNEL (tailor_sum_rests) (TailorItemRows item,
                                  gsize n_words,
                                  double easiness,
                                  const double *surplus,
                                  const double *weights)
{
  const Masks lane_bits = { 1, 2, 4, 8 };
  const Reals ones = { 1, 1, 1, 1 };
  Reals rests = { 0 }, squares = { 0 }, products = { 0 };
  TailorRestSums sums = { 0 };

  for (gsize w = 0; w < n_words; w++)
    {
      guint64 right = item.right[w], answered = right | item.wrong[w];

      for (gsize i = 64 * w; answered != 0; i += LANES, right >>= LANES, answered >>= LANES)
        {
          const Masks is_right = ((gint64) right & lane_bits) == lane_bits;
          const Masks is_answered = ((gint64) answered & lane_bits) == lane_bits;
          Reals own_surplus, own_weights, rest;

          memcpy (&own_surplus, surplus + i, sizeof (Reals));
          memcpy (&own_weights, weights + i, sizeof (Reals));
          rest =
              KEEP ((own_surplus - (KEEP (ones, is_right) - easiness)) * own_weights, is_answered);
          rests += rest;
          squares += rest * rest;
          products += KEEP (rest, is_right);
        }
    }
  for (gsize lane = 0; lane < LANES; lane++)
    {
      sums.rests += rests[lane];
      sums.squares += squares[lane];
      sums.products += products[lane];
    }

  return sums;
}
