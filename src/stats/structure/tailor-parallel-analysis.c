#include "stats/structure/tailor-parallel-analysis.h"

#include <gsl/gsl_cdf.h>

#include "core/tailor-statistics.h"
#include "stats/structure/tailor-eigen.h"
#include "stats/structure/tailor-structure-kernel.h"

#define FALSE_ALARMS 0.015
/* There are as many parallel sets as this many products allow, within the next two bounds. The
 * eigenvalue of a large matrix varies little, so a few sets are enough for it. */
#define BUDGET 1e8
#define MIN_SETS 8
#define MAX_SETS 40
/* Persons are taken in blocks of this many, so that their residuals stay in the cache. */
#define BLOCK 512

typedef struct
{
  const TailorResiduals *residuals;
  const TailorSeed *seed;
  const TailorContext *context;
  double eigenvalues[MAX_SETS];
} Analysis;

/* Adds to @products the sums of the products of the residuals, with random signs. */
static void
multiply_flipped (const Analysis *self, gsize set, float *products)
{
  TailorFlipKernel *flip = TAILOR_KERNEL_SELECT (tailor_flip_signs, tailor_isa_get ());
  TailorGramKernel *multiply = TAILOR_KERNEL_SELECT (tailor_add_row_products, tailor_isa_get ());
  const TailorResiduals *residuals = self->residuals;
  float *block = tailor_vector_new0 (float, residuals->n_items *BLOCK);
  TailorRandom random;

  tailor_random_init (&random, self->seed, TAILOR_PURPOSE_BOOTSTRAP, set);
  for (gsize first = 0;
       first < residuals->row_length && !tailor_context_is_cancelled (self->context);
       first += BLOCK)
    {
      const gsize length = MIN (BLOCK, residuals->row_length - first);

      for (gsize j = 0; j < residuals->n_items; j++)
        {
          guint32 signs[BLOCK / 32];

          for (gsize w = 0; w < length / 32; w++)
            signs[w] = tailor_random_bits (&random);
          flip (residuals->rows + j * residuals->row_length + first, signs, length,
                block + j * length);
        }
      multiply (block, residuals->n_items, length, products);
    }
  g_aligned_free (block);
}

/* Signs do not change the squares from which the standard errors came, so those serve again. */
static void
analyse_sets (gsize first, gsize end, guint worker, gpointer user_data)
{
  Analysis *self = user_data;
  const TailorResiduals *residuals = self->residuals;
  const gsize n = residuals->n_items;

  for (gsize set = first; set < end; set++)
    {
      g_autofree float *z = g_new0 (float, n *n);

      multiply_flipped (self, set, z);
      for (gsize j = 0; j < n; j++)
        for (gsize k = 0; k <= j; k++)
          z[j * n + k] = z[k * n + j] =
              z[j * n + k] / MAX (residuals->counts[j * n + k], 1) / residuals->errors[j * n + k];
      tailor_eigen_find_top (z, n, 1, &self->eigenvalues[set], NULL);
    }
}

double
tailor_parallel_analysis_find_limit (const TailorResiduals *residuals,
                                     const TailorSeed *seed,
                                     TailorContext *context)
{
  const double n_products = 0.5 * residuals->n_items * residuals->n_items * residuals->row_length;
  const gsize n_sets = CLAMP (BUDGET / n_products, MIN_SETS, MAX_SETS);
  Analysis analysis = { residuals, seed, context };
  TailorMoments moments = { 0 };
  double limit, n_persons = 4;

  tailor_parallel_for (context, n_sets, 1, analyse_sets, &analysis);
  for (gsize set = 0; set < n_sets; set++)
    tailor_moments_add (&moments, analysis.eigenvalues[set]);

  /* The upper end of a prediction interval for one more set. */
  limit = moments.mean
          + gsl_cdf_tdist_Qinv (FALSE_ALARMS, n_sets - 1.0) * sqrt (1 + 1.0 / n_sets)
                * tailor_moments_get_sd (&moments);

  /* The curves that were fitted to n answers took up to √n degrees of freedom, which random signs
   * give back. */
  for (gsize pair = 0; pair < residuals->n_items * residuals->n_items; pair++)
    n_persons = MAX (n_persons, residuals->counts[pair]);

  return limit / sqrt (1 - 1 / sqrt (n_persons));
}

/* The eigenvalues of the correlations of m independent items among n persons end at (1 + √(m / n))²
 * (Marchenko & Pastur 1967). On the scale of z, and without the diagonal, that is 2 √m + m / √n. */
double
tailor_parallel_analysis_bound_limit (const TailorResiduals *residuals)
{
  const gsize n = residuals->n_items;
  const double margin = 2;
  double most = 0;

  for (gsize j = 0; j < n; j++)
    {
      double n_partners = 0, n_answers = 0;

      for (gsize k = 0; k < n; k++)
        if (isfinite (residuals->errors[j * n + k]))
          {
            n_partners++;
            n_answers += residuals->counts[j * n + k];
          }
      if (n_partners > 0)
        most = MAX (most, 2 * sqrt (n_partners) + n_partners / sqrt (n_answers / n_partners));
    }

  return most + margin;
}
