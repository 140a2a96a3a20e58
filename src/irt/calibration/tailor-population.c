#include "irt/calibration/tailor-population.h"

#include <gsl/gsl_linalg.h>
#include <math.h>
#include <string.h>

#define N TAILOR_QUADRATURE_POINTS
#define BAND 4
/* The weight of squared third differences of the log-density, which are 0 for any normal. */
#define ROUGHNESS 150.0
/* The weight of departures from the standard normal's curvature. It rises steeply beyond TAIL,
 * where answers say so little that a tail could otherwise turn upwards. */
#define CURVATURE 2.0
#define TAIL 3.0

double
tailor_population_measure (const double *counts, double *mean, double *sd)
{
  double total = 0, first = 0, second = 0;

  for (int q = 0; q < N; q++)
    {
      total += counts[q];
      first += counts[q] * tailor_quadrature_point (q);
      second += counts[q] * tailor_quadrature_point (q) * tailor_quadrature_point (q);
    }

  *mean = total > 0 ? first / total : 0;
  *sd = total > 0 ? sqrt (fmax (second / total - *mean * *mean, 0.01)) : 1;

  return total;
}

void
tailor_population_measure_logs (const double *log_density, double *mean, double *sd)
{
  double shares[N];

  for (int q = 0; q < N; q++)
    shares[q] = exp (log_density[q]);
  tailor_population_measure (shares, mean, sd);
}

void
tailor_population_normalise (double *log_density)
{
  double peak = log_density[0], total = 0;

  for (int q = 1; q < N; q++)
    peak = fmax (peak, log_density[q]);
  for (int q = 0; q < N; q++)
    total += exp (log_density[q] - peak);
  peak += log (total);
  for (int q = 0; q < N; q++)
    log_density[q] -= peak;
}

void
tailor_population_set_normal (double *log_density, double mean, double sd)
{
  for (int q = 0; q < N; q++)
    {
      const double z = (tailor_quadrature_point (q) - mean) / sd;

      log_density[q] = -z * z / 2;
    }
  tailor_population_normalise (log_density);
}

typedef struct
{
  double gradient[N];
  double bands[N][BAND]; /* Row q holds the matrix's column q from the diagonal down. */
} System;

/* Penalises, by @weight, the squared distance from @target of the @n values from @first on,
 * weighted by @stencil. */
static void
penalise (System *system,
          const double *log_density,
          int first,
          const double *stencil,
          int n,
          double target,
          double weight)
{
  double excess = -target;

  for (int k = 0; k < n; k++)
    excess += stencil[k] * log_density[first + k];
  for (int k = 0; k < n; k++)
    {
      system->gradient[first + k] -= weight * stencil[k] * excess;
      for (int l = k; l < n; l++)
        system->bands[first + k][l - k] += weight * stencil[k] * stencil[l];
    }
}

/* One Newton step of a Poisson fit with difference penalties (Eilers & Marx 1996). Weighting a
 * point by the greater of its observed and fitted counts keeps the step from overshooting. */
void
tailor_population_smooth (double *log_density, const double *counts, double unit)
{
  static const double second[] = { 1, -2, 1 };
  static const double third[] = { -1, 3, -3, 1 };
  System system = { 0 };
  gsl_matrix_view bands = gsl_matrix_view_array (system.bands[0], N, BAND);
  gsl_vector_view step = gsl_vector_view_array (system.gradient, N);
  double mean, sd;
  const double total = tailor_population_measure (counts, &mean, &sd);

  for (int q = 0; q < N; q++)
    {
      const double fitted = total * exp (log_density[q]);

      system.gradient[q] = counts[q] - fitted;
      system.bands[q][0] = fmax (counts[q], fitted) + 1e-6;
    }
  for (int q = 0; q < N - 3; q++)
    penalise (&system, log_density, q, third, 4, 0, ROUGHNESS);
  for (int q = 0; q < N - 2; q++)
    {
      const double distance = fabs (tailor_quadrature_point (q + 1) - mean) / unit;
      const double excess = 8 * fmax (distance - TAIL, 0);

      penalise (&system, log_density, q, second, 3, -pow (TAILOR_QUADRATURE_STEP / unit, 2),
                CURVATURE + excess * excess * excess);
    }

  if (gsl_linalg_cholesky_band_decomp (&bands.matrix) != GSL_SUCCESS
      || gsl_linalg_cholesky_band_svx (&bands.matrix, &step.vector) != GSL_SUCCESS)
    return;
  for (int q = 0; q < N; q++)
    log_density[q] += system.gradient[q];
  tailor_population_normalise (log_density);
}

/* By the parabola through the three nearest points, which is exact for a normal. */
double
tailor_population_interpolate (const double *log_density, double theta)
{
  const double place = (theta + TAILOR_QUADRATURE_LIMIT) / TAILOR_QUADRATURE_STEP;
  const int q = lround (CLAMP (place, 1, N - 2));
  const double *near = log_density + q;
  const double t = place - q;

  return near[0] + t * (near[1] - near[-1]) / 2 + t * t * (near[1] - 2 * near[0] + near[-1]) / 2;
}

void
tailor_population_rescale (double *log_density, double mean, double sd)
{
  double old[N];

  memcpy (old, log_density, sizeof old);
  for (int q = 0; q < N; q++)
    log_density[q] = tailor_population_interpolate (old, mean + sd * tailor_quadrature_point (q));
  tailor_population_normalise (log_density);
}
