#include "irt/tailor-posterior.h"

#include <string.h>

/* A product of chances gives up its binary exponent after this many. A chance counts as at least
 * the next, so that those many stay within a double. */
#define ANSWERS_PER_SCALING 8
#define LEAST_CHANCE 1e-30
/* No share of a posterior is below about 2 to this power, which keeps denormal numbers out. */
#define LEAST_EXPONENT (-664)

struct _TailorLikelihoods
{
  TailorBank *bank;
  TailorQuadrature quadrature;
  gsize *first_rows; /* By item. */
  double *chances;
  double *ones;
};

TailorLikelihoods *
tailor_likelihoods_new (const TailorBank *bank, const TailorQuadrature *quadrature)
{
  TailorLikelihoods *self = g_new (TailorLikelihoods, 1);
  const gsize n_points = quadrature->n_points;
  gsize n_rows = 0;

  self->bank = tailor_bank_ref (bank);
  self->quadrature = *quadrature;
  self->first_rows = g_new (gsize, bank->n_items);
  for (gsize j = 0; j < bank->n_items; j++)
    {
      self->first_rows[j] = n_rows;
      n_rows += tailor_item_get_n_categories (&bank->items[j]);
    }

  self->ones = g_new (double, n_points);
  for (gsize q = 0; q < n_points; q++)
    self->ones[q] = 1;
  self->chances = g_new (double, n_rows *n_points);
  for (gsize j = 0; j < bank->n_items; j++)
    {
      const TailorItem *item = &bank->items[j];
      double *rows = self->chances + self->first_rows[j] * n_points;

      tailor_item_tabulate (item, quadrature, rows);
      for (gsize k = 0; k < tailor_item_get_n_categories (item) * n_points; k++)
        rows[k] = tailor_item_is_usable (item) ? MAX (rows[k], LEAST_CHANCE) : 1;
    }

  return self;
}

void
tailor_likelihoods_free (TailorLikelihoods *self)
{
  tailor_bank_unref (self->bank);
  g_free (self->first_rows);
  g_free (self->chances);
  g_free (self->ones);
  g_free (self);
}

const double *
tailor_likelihoods_get_row (const TailorLikelihoods *self, gsize item, guint category)
{
  return self->chances + (self->first_rows[item] + category) * self->quadrature.n_points;
}

/* At each point, a product of chances as a mantissa times a power of 2. It cannot underflow. */
typedef struct
{
  gsize n_points;
  double *mantissas;
  gint64 *exponents;
} Product;

typedef union
{
  double value;
  guint64 bits;
} Double;

static inline double
get_power_of_two (gint64 exponent)
{
  return ((Double){ .bits = (guint64) (exponent + 1023) << 52 }).value;
}

/* Multiplies by ANSWERS_PER_SCALING @rows. The bits are parted as by frexp(), which is not
 * vectorised. */
static void
multiply (const Product *self, const double *const *rows)
{
  const double *r0 = rows[0], *r1 = rows[1], *r2 = rows[2], *r3 = rows[3];
  const double *r4 = rows[4], *r5 = rows[5], *r6 = rows[6], *r7 = rows[7];
  const gsize n_points = self->n_points;
  double *mantissas = self->mantissas;
  gint64 *exponents = self->exponents;

#pragma omp simd
  for (gsize q = 0; q < n_points; q++)
    {
      const double product =
          mantissas[q] * ((r0[q] * r1[q]) * (r2[q] * r3[q])) * ((r4[q] * r5[q]) * (r6[q] * r7[q]));
      const guint64 bits = ((Double){ product }).bits;

      exponents[q] += (gint64) (bits >> 52) - 1023;
      mantissas[q] = ((Double){ .bits = (bits & (G_MAXUINT64 >> 12)) | 1023ULL << 52 }).value;
    }
}

static void
multiply_answers (const Product *self,
                  const TailorLikelihoods *likelihoods,
                  const double *prior,
                  const TailorAnswers *answers,
                  gsize person)
{
  const double *rows[ANSWERS_PER_SCALING];
  gsize n = 0;

  memcpy (self->mantissas, likelihoods->ones, self->n_points * sizeof *self->mantissas);
  memset (self->exponents, 0, self->n_points * sizeof *self->exponents);
  for (TailorWalk at = tailor_answers_walk (answers, person); tailor_walk_next (&at);)
    {
      rows[n++] = tailor_likelihoods_get_row (
          likelihoods, at.item, tailor_item_read_walk (&likelihoods->bank->items[at.item], &at));
      if (n == ANSWERS_PER_SCALING)
        multiply (self, rows);
      n %= ANSWERS_PER_SCALING;
    }

  rows[n++] = prior != NULL ? prior : likelihoods->quadrature.weights;
  while (n < ANSWERS_PER_SCALING)
    rows[n++] = likelihoods->ones;
  multiply (self, rows);
}

/* Fills @shares, which may be the mantissas. Returns the logarithm of the products' sum. */
static double
normalise (const Product *self, double *shares)
{
  gint64 highest = G_MININT64;
  double total = 0, scale;

  for (gsize q = 0; q < self->n_points; q++)
    highest = MAX (highest, self->exponents[q]);
  for (gsize q = 0; q < self->n_points; q++)
    {
      shares[q] = self->mantissas[q]
                  * get_power_of_two (MAX (self->exponents[q] - highest, LEAST_EXPONENT));
      total += shares[q];
    }
  scale = 1 / total;
#pragma omp simd
  for (gsize q = 0; q < self->n_points; q++)
    shares[q] *= scale;

  return log (total) + G_LN2 * (double) highest;
}

double
tailor_posterior_find (const TailorLikelihoods *likelihoods,
                       const double *prior,
                       const TailorAnswers *answers,
                       gsize person,
                       double *posterior)
{
  const gsize n_points = likelihoods->quadrature.n_points;
  g_autofree gint64 *exponents = g_new (gint64, n_points);
  const Product product = { n_points, posterior, exponents };

  multiply_answers (&product, likelihoods, prior, answers, person);

  return normalise (&product, posterior);
}

/* With the @product (nullable) behind it, the logarithms beside the peak have no floor. */
static TailorPosteriorMoments
measure (const TailorQuadrature *quadrature, const double *posterior, const Product *product)
{
  const double *points = quadrature->abilities;
  double mean = 0, variance = 0, logs[3];
  gsize peak = 1;
  TailorPosteriorMoments moments;

#pragma omp simd reduction(+ : mean)
  for (gsize q = 0; q < quadrature->n_points; q++)
    mean += posterior[q] * points[q];
#pragma omp simd reduction(+ : variance)
  for (gsize q = 0; q < quadrature->n_points; q++)
    variance += posterior[q] * (points[q] - mean) * (points[q] - mean);
  moments = (TailorPosteriorMoments){ mean, variance };

  for (gsize q = 2; q + 1 < quadrature->n_points; q++)
    peak = posterior[q] > posterior[peak] ? q : peak;
  for (gsize q = peak - 1; q <= peak + 1; q++)
    logs[q + 1 - peak] = product != NULL
                             ? log (product->mantissas[q]) + G_LN2 * (double) product->exponents[q]
                             : log (posterior[q]);
  tailor_posterior_sharpen (points + peak - 1, logs, &moments);

  return moments;
}

TailorPosteriorMoments
tailor_posterior_estimate (const TailorLikelihoods *likelihoods,
                           const double *prior,
                           const TailorAnswers *answers,
                           gsize person,
                           double *posterior)
{
  const gsize n_points = likelihoods->quadrature.n_points;
  g_autofree double *mantissas = g_new (double, n_points);
  g_autofree gint64 *exponents = g_new (gint64, n_points);
  const Product product = { n_points, mantissas, exponents };

  multiply_answers (&product, likelihoods, prior, answers, person);
  normalise (&product, posterior);

  return measure (&likelihoods->quadrature, posterior, &product);
}

TailorPosteriorMoments
tailor_posterior_measure (const TailorQuadrature *quadrature, const double *posterior)
{
  return measure (quadrature, posterior, NULL);
}

void
tailor_posterior_sharpen (const double *points, const double *logs, TailorPosteriorMoments *moments)
{
  const double before = points[1] - points[0], after = points[2] - points[1];
  /* The parabola's slopes halfway between the points. */
  const double rise = (logs[1] - logs[0]) / before, fall = (logs[1] - logs[2]) / after;
  const double variance = (before + after) / 2 / (rise + fall);
  const double mean = points[1] - before / 2 + rise * variance;

  /* A posterior that is piled against an end of the grid is narrow without being curved. */
  if (moments->variance > TAILOR_NARROW * before * after || variance <= 0
      || variance > before * after)
    return;

  *moments = (TailorPosteriorMoments){ CLAMP (mean, points[0], points[2]), variance };
}
