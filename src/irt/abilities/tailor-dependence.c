#include "irt/abilities/tailor-dependence.h"

#include "core/tailor-statistics.h"
#include "irt/abilities/tailor-propagation-kernel.h"

#define MAX_ITEMS 1000
/* Persons are left out where the products of pairs would be more than this, down to a least number.
 */
#define MAX_PRODUCTS 4e8
#define LEAST_PERSONS 1000
/* Panels whose residuals are multiplied in one go, and stay in the cache meanwhile. */
#define SQUADS_AT_ONCE 4
#define POWER_STEPS 30
#define STEEPEST_START 1.5
#define NO_PLACE G_MAXUINT32

/* Returns: (transfer full): the place of each item, or NO_PLACE. */
static guint32 *
choose_items (TailorDependence *self,
              const TailorPropagation *propagation,
              const TailorResiduals *residuals,
              gsize n_items)
{
  g_autofree double *counts = g_new0 (double, n_items), *squares = g_new0 (double, n_items);
  g_autofree guint32 *order = g_new (guint32, n_items);
  guint32 *places = g_new (guint32, n_items);

  for (gsize e = 0; e < propagation->n_entries; e++)
    {
      float sum = 0;
      int count = 0;

#pragma omp simd reduction(+ : sum, count)
      for (int lane = 0; lane < TAILOR_SQUAD; lane++)
        {
          sum += residuals[e].variances[lane];
          count += propagation->codes[e][lane] != 0;
        }
      squares[propagation->items[e]] += sum;
      counts[propagation->items[e]] += count;
    }

  tailor_order (counts, n_items, order);
  for (gsize k = 0; k < n_items; k++)
    places[order[k]] = k + MAX_ITEMS >= n_items && squares[order[k]] > 0 ? 0 : NO_PLACE;
  self->items = g_new (guint32, n_items);
  self->variances = g_new (double, n_items);
  for (gsize j = 0; j < n_items; j++)
    if (places[j] != NO_PLACE)
      {
        places[j] = self->n;
        self->items[self->n] = j;
        self->variances[self->n++] = squares[j] / counts[j];
      }

  return places;
}

/* Fills the lower triangles with the sums of the products of the residuals and of their variances.
 * Returns the sum of the cubes of the persons' summed standardised variances, over the sum of their
 * squares to the power 1.5: in a complete design, about one over the root of the number of persons.
 */
static double
sum_products (TailorDependence *self,
              const TailorPropagation *propagation,
              const TailorResiduals *residuals,
              const guint32 *places)
{
  TailorCrossKernel *cross = TAILOR_KERNEL_SELECT (tailor_cross, tailor_isa_get ());
  const double n_persons = MAX (MAX_PRODUCTS / (self->n * self->n + 1.0), LEAST_PERSONS);
  const gsize n_squads = MIN (propagation->n_squads, n_persons / TAILOR_SQUAD);
  const gsize n_rows = (gsize) SQUADS_AT_ONCE * TAILOR_SQUAD;
  /* The residuals, and then their variances. */
  float *rows = tailor_vector_new0 (float, 2 * n_rows * self->width);
  double squares = 0, cubes = 0;

  for (gsize p = 0; p < n_squads; p++)
    {
      const TailorSquad *squad = &propagation->squads[p * propagation->n_squads / n_squads];
      float *first_row = rows + p % SQUADS_AT_ONCE * TAILOR_SQUAD * self->width;
      float sums[TAILOR_SQUAD] = { 0 };

      for (gsize e = squad->first_entry; e < squad->end_entry; e++)
        {
          const guint32 place = places[propagation->items[e]];
          const float scale = place != NO_PLACE ? 1 / self->variances[place] : 0;

          for (gsize lane = 0; place != NO_PLACE && lane < TAILOR_SQUAD; lane++)
            {
              first_row[lane * self->width + place] = residuals[e].values[lane];
              first_row[(n_rows + lane) * self->width + place] = residuals[e].variances[lane];
              sums[lane] += scale * residuals[e].variances[lane];
            }
        }
      for (int lane = 0; lane < TAILOR_SQUAD; lane++)
        {
          squares += (double) sums[lane] * sums[lane];
          cubes += (double) sums[lane] * sums[lane] * sums[lane];
        }
      if ((p + 1) % SQUADS_AT_ONCE == 0 || p + 1 == n_squads)
        {
          cross (rows, n_rows, self->width, self->z);
          cross (rows + n_rows * self->width, n_rows, self->width, self->roots);
          memset (rows, 0, 2 * n_rows * self->width * sizeof (float));
        }
    }
  g_aligned_free (rows);

  return squares > 0 ? cubes / pow (squares, 1.5) : 0;
}

/* Turns the sums into tests, and finds what chance would make of them. The skew is the ratio of the
 * traces of z³ and z² that is expected because the pairs share their persons. For a complete design
 * that gives the edge of Marchenko and Pastur's law. */
static void
test_pairs (TailorDependence *self, double cubes)
{
  const gsize width = self->width;
  double n_pairs = 0, squares = 0;

  for (gsize j = 0; j < self->n; j++)
    {
      for (gsize k = 0; k < j; k++)
        {
          const float root = sqrtf (self->roots[j * width + k]);

          self->z[j * width + k] = self->z[k * width + j] =
              root > 0 ? self->z[j * width + k] / root : 0;
          self->roots[j * width + k] = self->roots[k * width + j] = root;
        }
      self->z[j * width + j] = self->roots[j * width + j] = 0;
    }
  for (gsize j = 0; j < self->n; j++)
    {
      double degree = 0;

      for (gsize k = 0; k < self->n; k++)
        degree += self->roots[j * width + k] > 0;
      n_pairs += degree;
      squares += degree * degree;
    }
  self->degree = n_pairs > 0 ? squares / n_pairs : 1;
  self->skew = cubes * sqrt (n_pairs);
}

TailorDependence *
tailor_dependence_measure (TailorPropagation *propagation,
                           const TailorFactorModel *model,
                           TailorContext *context)
{
  TailorDependence *self = g_new0 (TailorDependence, 1);
  TailorResiduals *residuals = tailor_vector_new0 (TailorResiduals, propagation->n_entries);
  g_autofree guint32 *places = NULL;

  tailor_propagation_pass (propagation, model, &(TailorPassOutputs){ .residuals = residuals },
                           context);
  places = choose_items (self, propagation, residuals, model->n_items);
  self->width = (self->n + 15) / 16 * 16;
  self->z = tailor_vector_new0 (float, self->width * self->width);
  self->roots = tailor_vector_new0 (float, self->width * self->width);
  test_pairs (self, sum_products (self, propagation, residuals, places));
  g_aligned_free (residuals);

  return self;
}

void
tailor_dependence_free (TailorDependence *self)
{
  g_free (self->items);
  g_aligned_free (self->z);
  g_aligned_free (self->roots);
  g_free (self->variances);
  g_free (self);
}

/* The greatest eigenvalue varies around the edge on the scale of Tracy and Widom's law. */
double
tailor_dependence_get_edge (const TailorDependence *self)
{
  const double root = sqrt (self->degree);

  return 2 * root + self->skew + 2 * pow (1 + self->skew / root, 4.0 / 3) / cbrt (root);
}

static float
dot (const float *x, const float *y, gsize n)
{
  float sum = 0;

#pragma omp simd reduction(+ : sum)
  for (gsize k = 0; k < n; k++)
    sum += x[k] * y[k];

  return sum;
}

/* By the power method with Chebyshev's recurrence, which holds down the eigenvalues between @low
 * and
 * @high and lets the greater ones grow as fast as any polynomial can. */
double
tailor_dependence_find_eigenvector (const TailorDependence *self, float *vector)
{
  const gsize n = self->n;
  g_autofree float *before = g_new0 (float, n), *next = g_new (float, n);
  const float high = sqrt (self->degree);
  float low = -3 * high, value = 0;
  TailorRandom random;

  /* No eigenvalue lies far below minus the longest row. */
  for (gsize j = 0; j < n; j++)
    low = MIN (low, -2 * sqrtf (dot (self->z + j * self->width, self->z + j * self->width, n)));
  tailor_random_init (&random, &(TailorSeed){ 0 }, TAILOR_PURPOSE_IMPUTATION, 0);
  for (gsize j = 0; j < n; j++)
    vector[j] = tailor_random_uniform (&random) - 0.5;

  for (int step = 0; step < POWER_STEPS; step++)
    {
      float scale;

      for (gsize j = 0; j < n; j++)
        next[j] = (4 * dot (self->z + j * self->width, vector, n) - 2 * (high + low) * vector[j])
                      / (high - low)
                  - before[j];
      scale = 1 / sqrtf (dot (next, next, n) + 1e-30f);
      for (gsize j = 0; j < n; j++)
        {
          before[j] = scale * vector[j];
          vector[j] = scale * next[j];
        }
    }
  for (gsize j = 0; j < n; j++)
    value += vector[j] * dot (self->z + j * self->width, vector, n);

  return value;
}

double
tailor_dependence_fit_slopes (const TailorDependence *self, const float *direction, float *slopes)
{
  const gsize n = self->n;
  g_autofree float *shape = g_new0 (float, n);
  double products = 0, squares = 1e-30, information = 0, size;

  /* The same slope shows more clearly in an item whose residuals are larger. */
  for (gsize j = 0; j < n; j++)
    shape[j] = direction[j] / sqrt (self->variances[j] + 0.03);
  for (gsize j = 0; j < n; j++)
    for (gsize k = 0; shape[j] != 0 && k < j; k++)
      {
        const double expected = shape[j] * shape[k] * self->roots[j * self->width + k];

        products += expected * self->z[j * self->width + k];
        squares += expected * expected;
      }
  size = sqrt (MAX (products / squares, 1e-4));

  for (gsize j = 0; j < n; j++)
    {
      const double slope = CLAMP (size * shape[j], -STEEPEST_START, STEEPEST_START);

      slopes[self->items[j]] = slope;
      information += slope * slope * self->variances[j];
    }

  return information;
}
