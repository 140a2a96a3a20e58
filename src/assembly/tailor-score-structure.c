#include "assembly/tailor-score-structure.h"

#include <gsl/gsl_eigen.h>

#include "assembly/tailor-assembly-kernel.h"
#include "core/tailor-random.h"
#include "core/tailor-statistics.h"
#include "irt/tailor-axes.h"

#define N_ITERATIONS 12
/* No item's variance is taken to be common beyond this share. */
#define MOST_COMMON 0.95
/* Persons count as near the cut by a normal curve this wide, in deviations of the total. */
#define WINDOW 0.7
/* A bank's curves are expanded in Hermite polynomials up to this degree. */
#define DEGREE 4

typedef double Row[TAILOR_MAX_FACTORS];

static TailorScoreStructure *
structure_new (gsize n_items, gsize n_factors)
{
  TailorScoreStructure *self = g_new (TailorScoreStructure, 1);

  *self =
      (TailorScoreStructure){ n_items, n_factors, g_new0 (Row, n_items), g_new0 (double, n_items) };

  return self;
}

void
tailor_score_structure_free (TailorScoreStructure *self)
{
  g_free (self->loadings);
  g_free (self->uniquenesses);
  g_free (self);
}

/* Returns: (transfer full): a row for each item, of the persons whose points have that @bit. */
static TailorAnswers *
transpose_bit (const TailorAnswers *answers, guint bit)
{
  g_autoptr (TailorAnswers) plane = NULL;

  if (answers->points == NULL)
    return tailor_answers_transpose (answers);

  plane = tailor_answers_new (answers->n_persons, answers->n_items);
  for (gsize i = 0; i < answers->n_persons; i++)
    for (gsize j = 0; j < answers->n_items; j++)
      if (tailor_answers_get_points (answers, i, j) >> bit & 1)
        tailor_answers_set (plane, i, j, TAILOR_RIGHT);

  return tailor_answers_transpose (plane);
}

/* Returns: (transfer full): the covariances of the items' points, from counts of common bits. */
static float *
find_covariances (const TailorAnswers *answers, const TailorContext *context)
{
  TailorCoincideKernel *coincide = TAILOR_KERNEL_SELECT (tailor_coincide, tailor_isa_get ());
  const gsize n = answers->n_items;
  g_autoptr (GPtrArray) planes =
      g_ptr_array_new_with_free_func ((GDestroyNotify) tailor_answers_unref);
  g_autofree double *means = g_new0 (double, n);
  g_autofree double *products = g_new (double, n);
  float *covariances = g_new0 (float, n *n);

  for (gsize j = 0; j < n; j++)
    while (tailor_answers_get_full_points (answers, j) >> planes->len != 0)
      g_ptr_array_add (planes, transpose_bit (answers, planes->len));

  for (gsize j = 0; j < n && !tailor_context_is_cancelled (context); j++)
    {
      memset (products, 0, (j + 1) * sizeof (double));
      for (guint a = 0; a < planes->len; a++)
        {
          const TailorAnswers *plane = planes->pdata[a];

          means[j] += ldexp (tailor_answers_count_right (plane, j), a) / answers->n_persons;
          for (guint b = 0; b < planes->len; b++)
            coincide (tailor_answers_right_row (plane, j),
                      ((const TailorAnswers *) planes->pdata[b])->right, j + 1, plane->stride,
                      ldexp (1, a + b), products);
        }
      for (gsize k = 0; k <= j; k++)
        covariances[j * n + k] = covariances[k * n + j] =
            products[k] / answers->n_persons - means[j] * means[k];
    }

  return covariances;
}

/* Gram-Schmidt on the columns. One that depends on those before it becomes 0. */
static void
orthonormalise (Row *basis, gsize n)
{
  for (gsize k = 0; k < TAILOR_MAX_FACTORS; k++)
    {
      Row products = { 0 };

      for (gsize j = 0; j < n; j++)
        for (gsize l = k; l < TAILOR_MAX_FACTORS; l++)
          products[l] += basis[j][k] * basis[j][l];
      for (gsize j = 0; j < n; j++)
        {
          const double scale = products[k] > 1e-12 ? 1 / sqrt (products[k]) : 0;

          basis[j][k] *= scale;
          for (gsize l = k + 1; l < TAILOR_MAX_FACTORS; l++)
            basis[j][l] -= basis[j][k] * scale * products[l];
        }
    }
}

/* Fills @image with W @basis, where W is the covariances with both sides times the @scales. */
static void
multiply (const float *covariances, const double *scales, const Row *basis, gsize n, Row *image)
{
  for (gsize j = 0; j < n; j++)
    {
      Row sums = { 0 };

      for (gsize i = 0; i < n; i++)
        {
          const double entry = covariances[j * n + i] * scales[i] * scales[j];

#pragma omp simd
          for (gsize k = 0; k < TAILOR_MAX_FACTORS; k++)
            sums[k] += entry * basis[i][k];
        }
      memcpy (image[j], sums, sizeof sums);
    }
}

/* One step of subspace iteration: replaces the orthonormal @basis by better eigenvectors, given its
 * @image, and fills @eigenvalues in falling order. */
static void
improve_basis (Row *basis, const Row *image, gsize n, double *eigenvalues)
{
  Row projected[TAILOR_MAX_FACTORS] = { { 0 } }, rotation[TAILOR_MAX_FACTORS];
  gsl_matrix_view matrix =
      gsl_matrix_view_array (projected[0], TAILOR_MAX_FACTORS, TAILOR_MAX_FACTORS);
  gsl_matrix_view vectors =
      gsl_matrix_view_array (rotation[0], TAILOR_MAX_FACTORS, TAILOR_MAX_FACTORS);
  gsl_vector_view values = gsl_vector_view_array (eigenvalues, TAILOR_MAX_FACTORS);
  gsl_eigen_symmv_workspace *workspace = gsl_eigen_symmv_alloc (TAILOR_MAX_FACTORS);

  for (gsize j = 0; j < n; j++)
    for (gsize k = 0; k < TAILOR_MAX_FACTORS; k++)
      for (gsize l = 0; l < TAILOR_MAX_FACTORS; l++)
        projected[k][l] += basis[j][k] * image[j][l];
  gsl_eigen_symmv (&matrix.matrix, &values.vector, &vectors.matrix, workspace);
  gsl_eigen_symmv_sort (&values.vector, &vectors.matrix, GSL_EIGEN_SORT_VAL_DESC);
  gsl_eigen_symmv_free (workspace);

  memset (basis, 0, n * sizeof (Row));
  for (gsize j = 0; j < n; j++)
    for (gsize l = 0; l < TAILOR_MAX_FACTORS; l++)
      for (gsize k = 0; k < TAILOR_MAX_FACTORS; k++)
        basis[j][k] += image[j][l] * rotation[l][k];
  orthonormalise (basis, n);
}

/* The variance to give a factor whose sample @eigenvalue stands over noise of variance 1, with
 * @ratio items to a person. In the spiked covariance model, noise alone reaches (1 + √ratio)². A
 * true factor of variance v shows as (1 + v) (1 + ratio / v), and its direction is found with the
 * squared cosine below (Donoho, Gavish & Johnstone 2018). */
static double
shrink (double eigenvalue, double ratio)
{
  const double excess = eigenvalue - 1 - ratio;
  double variance;

  if (excess <= 2 * sqrt (ratio))
    return 0;

  variance = (excess + sqrt (excess * excess - 4 * ratio)) / 2;

  return variance * (1 - ratio / (variance * variance)) / (1 + ratio / variance);
}

/* Factor analysis: the leading eigenvectors of the covariances, with each item scaled by its unique
 * deviation, give the loadings, and those the next uniquenesses. */
static void
extract_factors (TailorScoreStructure *self,
                 const float *covariances,
                 gsize n_persons,
                 const TailorContext *context)
{
  const gsize n = self->n_items;
  g_autofree Row *basis = g_new (Row, n);
  g_autofree Row *image = g_new (Row, n);
  g_autofree double *scales = g_new (double, n);
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ 0 }, TAILOR_PURPOSE_SUBSET, 0);
  for (gsize j = 0; j < n; j++)
    {
      self->uniquenesses[j] = covariances[j * n + j];
      for (gsize k = 0; k < TAILOR_MAX_FACTORS; k++)
        basis[j][k] = k == 0 ? 1 : tailor_random_uniform (&random) - 0.5;
    }
  orthonormalise (basis, n);

  for (guint step = 0; step < N_ITERATIONS && !tailor_context_is_cancelled (context); step++)
    {
      Row eigenvalues, deviations;

      for (gsize j = 0; j < n; j++)
        scales[j] = self->uniquenesses[j] > 1e-9 ? 1 / sqrt (self->uniquenesses[j]) : 0;
      multiply (covariances, scales, (const Row *) basis, n, image);
      improve_basis (basis, (const Row *) image, n, eigenvalues);

      for (gsize k = 0; k < TAILOR_MAX_FACTORS; k++)
        {
          deviations[k] = sqrt (shrink (eigenvalues[k], k == 0 ? 0 : (double) n / n_persons));
          if (k == 0 || deviations[k] > 0)
            self->n_factors = k + 1;
        }
      for (gsize j = 0; j < n; j++)
        {
          const double variance = covariances[j * n + j];
          double common = 0;

          for (gsize k = 0; k < TAILOR_MAX_FACTORS; k++)
            {
              self->loadings[j][k] = basis[j][k] * deviations[k] * sqrt (self->uniquenesses[j]);
              common += self->loadings[j][k] * self->loadings[j][k];
            }
          self->uniquenesses[j] = variance - MIN (common, MOST_COMMON * variance);
        }
    }
}

/* Returns: (transfer full): each item's variance about its weighted regression on the totals. */
static double *
find_scatter (const TailorAnswers *answers, const double *totals, const double *weights)
{
  /* Of the points, their squares, and their products with the total. */
  g_autofree double (*sums)[3] = g_malloc0_n (answers->n_items, sizeof *sums);
  double *scatter = g_new (double, answers->n_items);
  double weight = 0, mean = 0, variance = 0;

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      weight += weights[i];
      mean += weights[i] * totals[i];
    }
  mean /= weight;

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      const double share = weights[i] / weight, deviation = totals[i] - mean;

      variance += share * deviation * deviation;
      for (gsize j = 0; j < answers->n_items; j++)
        {
          const double points = tailor_answers_get_points (answers, i, j);

          sums[j][0] += share * points;
          sums[j][1] += share * points * points;
          sums[j][2] += share * points * deviation;
        }
    }

  for (gsize j = 0; j < answers->n_items; j++)
    scatter[j] = sums[j][1] - sums[j][0] * sums[j][0]
                 - (variance > 0 ? sums[j][2] * sums[j][2] / variance : 0);

  return scatter;
}

/* Near the cut, an item scatters more or less than it does over all persons, and its uniqueness
 * changes in that proportion. So do its loadings: a logistic curve's slope is in proportion to its
 * variance, and the variance is known far better than a slope among those few persons would be. */
static void
move_to_cut (TailorScoreStructure *self, const TailorAnswers *answers, double cut)
{
  g_autofree double *totals = g_new0 (double, answers->n_persons);
  g_autofree double *weights = g_new (double, answers->n_persons);
  g_autofree double *overall = NULL;
  g_autofree double *near = NULL;
  TailorMoments moments = { 0 };
  double sd;

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      for (gsize j = 0; j < answers->n_items; j++)
        totals[i] += tailor_answers_get_points (answers, i, j);
      tailor_moments_add (&moments, totals[i]);
      weights[i] = 1;
    }
  sd = tailor_moments_get_sd (&moments);
  if (!(sd > 0))
    return;

  overall = find_scatter (answers, totals, weights);
  /* Beyond two deviations there are too few persons to go by. */
  cut = CLAMP (cut - 0.5, moments.mean - 2 * sd, moments.mean + 2 * sd);
  for (gsize i = 0; i < answers->n_persons; i++)
    weights[i] = exp (-pow ((totals[i] - cut) / (WINDOW * sd), 2) / 2);
  near = find_scatter (answers, totals, weights);

  for (gsize j = 0; j < self->n_items; j++)
    if (overall[j] > 1e-9)
      {
        const double ratio = MAX (near[j] / overall[j], 0);

        for (gsize k = 0; k < self->n_factors; k++)
          self->loadings[j][k] *= ratio;
        self->uniquenesses[j] *= ratio;
      }
}

TailorScoreStructure *
tailor_score_structure_fit (const TailorAnswers *answers, double cut, TailorContext *context)
{
  TailorScoreStructure *self = structure_new (answers->n_items, 1);
  g_autofree float *covariances = find_covariances (answers, context);

  extract_factors (self, covariances, answers->n_persons, context);
  if (!isnan (cut))
    move_to_cut (self, answers, cut);

  return self;
}

/* The Hermite polynomials of a standard normal ability are uncorrelated, so they serve as factors.
 * @loadings starts as zeros. Returns the uniqueness. */
static double
expand_item (const TailorItem *item, double *loadings)
{
  double mean = 0, squares = 0;

  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    {
      const double theta = tailor_quadrature_point (q);
      const double share = exp (-theta * theta / 2) * TAILOR_QUADRATURE_STEP / sqrt (2 * G_PI);
      const TailorItemPoints points = tailor_item_expect_points (item, theta);
      double before = 1, polynomial = theta;

      mean += share * points.mean;
      squares += share * (points.variance + points.mean * points.mean);
      for (int k = 1; k <= DEGREE; k++)
        {
          const double next = (theta * polynomial - sqrt (k) * before) / sqrt (k + 1);

          loadings[k - 1] += share * points.mean * polynomial;
          before = polynomial;
          polynomial = next;
        }
    }

  for (int k = 0; k < DEGREE; k++)
    squares -= loadings[k] * loadings[k];

  return MAX (squares - mean * mean, 0);
}

/* Fills in what the general ability does to the @item at @index. Returns the mean slope of its
 * points by that ability. */
static double
imply_general (TailorScoreStructure *self, gsize index, const TailorItem *item, double ability)
{
  const TailorItem averaged = tailor_item_average_further (item);

  if (isnan (ability))
    self->uniquenesses[index] = expand_item (&averaged, self->loadings[index]);
  else
    {
      const TailorItemPoints points = tailor_item_expect_points (&averaged, ability);

      self->loadings[index][0] = points.slope;
      self->uniquenesses[index] = points.variance;
    }

  return self->loadings[index][0];
}

/* Each further ability is one more factor, with loadings in the proportion of the slopes. */
TailorScoreStructure *
tailor_score_structure_imply (const TailorBank *bank, double ability)
{
  const gsize n_general = isnan (ability) ? DEGREE : 1;
  g_autoptr (TailorBank) turned = tailor_bank_reduce (bank, TAILOR_MAX_FACTORS - n_general + 1);
  TailorScoreStructure *self =
      structure_new (bank->n_items, n_general + tailor_bank_get_n_abilities (turned) - 1);

  for (gsize j = 0; j < bank->n_items; j++)
    {
      const TailorItem *item = &turned->items[j];
      double slope;

      if (!tailor_item_is_usable (item))
        continue;

      slope = imply_general (self, j, item, ability);
      for (guint k = 0; k < item->n_further; k++)
        {
          const double loading = slope * item->further_slopes[k] / item->a;

          self->loadings[j][n_general + k] = loading;
          self->uniquenesses[j] = MAX (self->uniquenesses[j] - loading * loading, 0);
        }
    }

  return self;
}
