#include "irt/calibration/tailor-accelerator.h"

#include <gsl/gsl_linalg.h>
#include <math.h>
#include <string.h>

#define DEPTH 7
/* In residuals. */
#define LONGEST_LEAP 4

struct _TailorAccelerator
{
  gsize n;
  gsize n_seen;
  double *images; /* The last DEPTH + 1, in a ring. */
  double *residuals;
};

TailorAccelerator *
tailor_accelerator_new (gsize n)
{
  TailorAccelerator *self = g_new0 (TailorAccelerator, 1);

  self->n = n;
  self->images = g_new (double, (DEPTH + 1) * n);
  self->residuals = g_new (double, (DEPTH + 1) * n);

  return self;
}

void
tailor_accelerator_free (TailorAccelerator *self)
{
  g_free (self->images);
  g_free (self->residuals);
  g_free (self);
}

void
tailor_accelerator_forget (TailorAccelerator *self)
{
  self->n_seen = 0;
}

/* The entry of @ring from @age iterations before the latest. */
static double *
recall (const TailorAccelerator *self, double *ring, gsize age)
{
  return ring + (self->n_seen - 1 - age) % (DEPTH + 1) * self->n;
}

/* Least squares for the shares of the @depth earlier iterations. */
static gboolean
find_shares (const TailorAccelerator *self, const double *weights, gsize depth, double *shares)
{
  const double *latest = recall (self, self->residuals, 0);
  double gram[DEPTH][DEPTH] = { 0 };
  gsl_matrix_view matrix = gsl_matrix_view_array_with_tda (gram[0], depth, depth, DEPTH);
  gsl_vector_view vector = gsl_vector_view_array (shares, depth);

  for (gsize k = 0; k < depth; k++)
    for (gsize l = 0; l <= k; l++)
      {
        const double *x = recall (self, self->residuals, k + 1);
        const double *y = recall (self, self->residuals, l + 1);
        double product = 0, target = 0;

#pragma omp simd reduction(+ : product, target)
        for (gsize i = 0; i < self->n; i++)
          {
            product += weights[i] * (latest[i] - x[i]) * (latest[i] - y[i]);
            target += weights[i] * (latest[i] - x[i]) * latest[i];
          }
        gram[k][l] = k == l ? product * (1 + 1e-7) + 1e-30 : product;
        shares[k] = target;
      }

  return gsl_linalg_cholesky_decomp1 (&matrix.matrix) == GSL_SUCCESS
         && gsl_linalg_cholesky_svx (&matrix.matrix, &vector.vector) == GSL_SUCCESS;
}

gboolean
tailor_accelerator_advance (TailorAccelerator *self,
                            double *point,
                            const double *image,
                            const double *weights)
{
  const gsize depth = MIN (self->n_seen, DEPTH);
  double shares[DEPTH];
  double *residual;
  double along = 0, length = 1e-300;

  self->n_seen++;
  residual = recall (self, self->residuals, 0);
  for (gsize i = 0; i < self->n; i++)
    residual[i] = image[i] - point[i];
  memcpy (recall (self, self->images, 0), image, self->n * sizeof *image);
  memcpy (point, image, self->n * sizeof *image);

  if (depth == 0 || !find_shares (self, weights, depth, shares))
    return FALSE;

  for (gsize k = 0; k < depth; k++)
    {
      const double *earlier = recall (self, self->images, k + 1);

#pragma omp simd
      for (gsize i = 0; i < self->n; i++)
        point[i] += shares[k] * (earlier[i] - image[i]);
    }

  /* While the iteration is leaving a saddle, its residuals cancel best back at the saddle. The way
   * on is then the opposite one. */
  for (gsize i = 0; i < self->n; i++)
    {
      along += weights[i] * residual[i] * (point[i] - image[i]);
      length += weights[i] * residual[i] * residual[i];
    }
  for (gsize i = 0; along < -length && i < self->n; i++)
    point[i] = image[i] + fmin (-along / length, LONGEST_LEAP) * residual[i];

  return TRUE;
}
