#include "commands/compare/tailor-validity-curve.h"

/* Where @value lies on the polyline from @from to @to, which starts at the origin. */
static double
interpolate (const TailorMoments *from, const TailorMoments *to, gsize n, double value)
{
  double last_from = 0, last_to = 0;

  for (gsize k = 0; k < n; k++)
    {
      if (from[k].n == 0 || to[k].n == 0)
        continue;
      if (from[k].mean >= value)
        return value > last_from
                   ? last_to
                         + (value - last_from) / (from[k].mean - last_from) * (to[k].mean - last_to)
                   : NAN;
      last_from = from[k].mean;
      last_to = to[k].mean;
    }

  return NAN;
}

double
tailor_validity_curve_find_responses (const TailorValidityCurve *self, double validity)
{
  return interpolate (self->validity, self->responses, self->n_points, validity);
}

double
tailor_validity_curve_find_validity (const TailorValidityCurve *self, double responses)
{
  return interpolate (self->responses, self->validity, self->n_points, responses);
}

static void
add_length (TailorValidityCurve *self, double wanted, gsize longest)
{
  const gsize length = MIN ((gsize) ceil (wanted), longest);

  if (self->n_points == 0 || length > self->lengths[self->n_points - 1])
    self->lengths[self->n_points++] = length;
}

void
tailor_validity_curve_init (TailorValidityCurve *self,
                            gsize length,
                            gsize longest,
                            guint n_fine_steps)
{
  const gsize n_coarse_steps = TAILOR_MAX_CURVE_POINTS - n_fine_steps - 1;
  const double growth =
      MAX (1 + 2.0 / n_fine_steps, pow ((double) longest / length, 1.0 / n_coarse_steps));

  for (guint k = 1; k <= n_fine_steps; k++)
    add_length (self, (double) length * k / n_fine_steps, longest);
  for (guint k = 1; k <= n_coarse_steps; k++)
    add_length (self, length * pow (growth, k), longest);
  add_length (self, longest, longest);
}
