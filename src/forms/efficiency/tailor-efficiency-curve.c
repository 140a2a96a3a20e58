#include "forms/efficiency/tailor-efficiency-curve.h"

#include <math.h>

#include "core/tailor-statistics.h"

#define N_ENTRIES (sizeof (TailorEfficiencyCurve) / sizeof (double))
#define TAIL 4

void
tailor_curve_clear (TailorEfficiencyCurve *self)
{
  double *entries = (double *) self;

  for (gsize i = 0; i < N_ENTRIES; i++)
    entries[i] = NAN;
}

void
tailor_curve_divide (TailorEfficiencyCurve *self)
{
  for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
    self->log_re[i] = log (self->information[TAILOR_Y][i] / self->information[TAILOR_X][i]);
}

void
tailor_curve_blend (TailorEfficiencyCurve *self, const TailorEfficiencyCurve *other, double share)
{
  double *means = (double *) self;
  const double *entries = (const double *) other;

  for (gsize i = 0; i < N_ENTRIES; i++)
    means[i] = share == 1 ? entries[i] : means[i] + share * (entries[i] - means[i]);
}

double
tailor_curve_central_mean (const double *values)
{
  TailorMoments moments = { 0 };

  for (gsize i = TAIL; i < TAILOR_PERCENTILES - TAIL; i++)
    tailor_moments_add (&moments, values[i]);

  return tailor_moments_get_mean (&moments);
}

double
tailor_curve_distance (const double *a, const double *b)
{
  double squares[TAILOR_PERCENTILES];

  for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
    squares[i] = (a[i] - b[i]) * (a[i] - b[i]);

  return sqrt (tailor_curve_central_mean (squares));
}

void
tailor_curve_locate (const double *masses, gsize n, double *places)
{
  double total = 0;
  double below = 0;
  gsize cell = 0;

  for (gsize i = 0; i < n; i++)
    total += masses[i];

  for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
    {
      const double wanted = tailor_curve_share (i) * total;

      while (cell + 1 < n && below + masses[cell] < wanted)
        below += masses[cell++];
      places[i] = cell - 0.5 + (wanted - below) / masses[cell];
    }
}

double
tailor_curve_interpolate (const double *values, gsize n, double place)
{
  const double inside = fmin (fmax (place, 0), n - 1);
  const gsize left = MIN ((gsize) inside, n - 2);

  return values[left] + (inside - left) * (values[left + 1] - values[left]);
}
