/* The rotation is direct quartimin, the usual oblimin, by gradient projection (Jennrich 2002). */

#include "irt/abilities/tailor-loadings.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>

#include "core/tailor-statistics.h"

/* The standard deviation of the normal that is closest to the logistic distribution. */
#define LOGISTIC_SD 1.702
#define N_STARTS 6
#define MAX_STEPS 300
#define TOLERANCE 1e-5

typedef double Square[TAILOR_MAX_FACTORS][TAILOR_MAX_FACTORS];

typedef struct
{
  Square axes;     /* A row of length 1 for each rotated ability. */
  Square inverse;  /* The plain loadings times this are the rotated ones. */
  Square gradient; /* Of the criterion by the axes, along the rows' spheres. */
  double criterion;
} Rotation;

static gsl_matrix_view
view_square (Square square, gsize n)
{
  return gsl_matrix_view_array_with_tda (square[0], n, n, TAILOR_MAX_FACTORS);
}

static double
dot (const double *x, const double *y, gsize n)
{
  double sum = 0;

  for (gsize k = 0; k < n; k++)
    sum += x[k] * y[k];

  return sum;
}

static void
normalise (double *vector, gsize n)
{
  const double length = sqrt (dot (vector, vector, n));

  for (gsize k = 0; k < n; k++)
    vector[k] /= length;
}

static void
rotate_row (const Rotation *self, const double *plain, gsize n, double *rotated)
{
  for (gsize k = 0; k < n; k++)
    {
      rotated[k] = 0;
      for (gsize l = 0; l < n; l++)
        rotated[k] += plain[l] * self->inverse[l][k];
    }
}

/* Completes @self from its axes. The criterion is the sum of the products of two squared loadings
 * of one item, over 2. */
static void
evaluate (Rotation *self, const gsl_matrix *plain)
{
  const gsize n = plain->size2;
  gsl_matrix_view inverse = view_square (self->inverse, n);
  size_t order[TAILOR_MAX_FACTORS];
  gsl_permutation permutation = { n, order };
  Square products = { 0 };
  int sign;

  for (gsize k = 0; k < n; k++)
    normalise (self->axes[k], n);
  memcpy (self->inverse, self->axes, sizeof (Square));
  gsl_linalg_LU_decomp (&inverse.matrix, &permutation, &sign);
  self->criterion =
      gsl_linalg_LU_invx (&inverse.matrix, &permutation) == GSL_SUCCESS ? 0 : INFINITY;

  for (gsize j = 0; j < plain->size1; j++)
    {
      double row[TAILOR_MAX_FACTORS];

      rotate_row (self, gsl_matrix_const_ptr (plain, j, 0), n, row);
      for (gsize l = 0; l < n; l++)
        {
          const double by_loading = row[l] * (dot (row, row, n) - row[l] * row[l]);

          self->criterion += row[l] * by_loading / 4;
          for (gsize k = 0; k < n; k++)
            products[k][l] += row[k] * by_loading;
        }
    }
  for (gsize k = 0; k < n; k++)
    {
      double along;

      for (gsize l = 0; l < n; l++)
        self->gradient[k][l] = -dot (products[k], self->inverse[l], n);
      along = dot (self->gradient[k], self->axes[k], n);
      for (gsize l = 0; l < n; l++)
        self->gradient[k][l] -= along * self->axes[k][l];
    }
}

static void
descend (Rotation *self, const gsl_matrix *plain)
{
  const gsize n = plain->size2;
  Rotation next = { 0 };
  double length = 1;

  evaluate (self, plain);
  for (int step = 0; step < MAX_STEPS; step++)
    {
      double square = 0;

      for (gsize k = 0; k < n; k++)
        {
          square += dot (self->gradient[k], self->gradient[k], n);
          for (gsize l = 0; l < n; l++)
            next.axes[k][l] = self->axes[k][l] - length * self->gradient[k][l];
        }
      if (square < TOLERANCE * TOLERANCE)
        return;

      evaluate (&next, plain);
      if (self->criterion - next.criterion > length * square / 4)
        {
          *self = next;
          length *= 1.5;
        }
      else
        length /= 2;
    }
}

/* The criterion has local minima, so the best of several starts is taken. */
static Rotation
find_rotation (const gsl_matrix *plain)
{
  Rotation best = { 0 };
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ 0 }, TAILOR_PURPOSE_ORDER, 0);
  for (int start = 0; start < N_STARTS; start++)
    {
      Rotation rotation = { 0 };

      for (gsize k = 0; k < plain->size2; k++)
        for (gsize l = 0; l < plain->size2; l++)
          rotation.axes[k][l] =
              (k == l) + 0.4 * (tailor_random_uniform (&random) - 0.5) * (start + 1);
      descend (&rotation, plain);
      if (start == 0 || rotation.criterion < best.criterion)
        best = rotation;
    }

  return best;
}

/* The loading of the normal variable whose threshold gives the item's answer. */
static double
standardise (const TailorItem *item, guint axis)
{
  return tailor_item_get_slope (item, axis)
         / sqrt (item->a * item->a
                 + dot (item->further_slopes, item->further_slopes, item->n_further)
                 + LOGISTIC_SD * LOGISTIC_SD);
}

/* Fills the broad abilities' loadings, and their @directions among the learned abilities. */
static void
rotate_broad (TailorLoadings *self, const TailorBank *bank, Square directions)
{
  const gsize n = self->n_broad;
  gsl_matrix *plain = gsl_matrix_calloc (bank->n_items, n);
  double row[TAILOR_MAX_FACTORS], sums[TAILOR_MAX_FACTORS] = { 0 },
                                  weights[TAILOR_MAX_FACTORS] = { 0 };
  guint32 order[TAILOR_MAX_FACTORS];
  Rotation rotation;

  for (gsize j = 0; j < bank->n_items; j++)
    for (gsize k = 0; k < n && tailor_item_is_usable (&bank->items[j]); k++)
      gsl_matrix_set (plain, j, k, standardise (&bank->items[j], self->axes[k]));
  rotation = find_rotation (plain);
  for (gsize j = 0; j < bank->n_items; j++)
    {
      rotate_row (&rotation, gsl_matrix_ptr (plain, j, 0), n, row);
      for (gsize k = 0; k < n; k++)
        {
          sums[k] += row[k];
          weights[k] -= row[k] * row[k];
        }
    }
  tailor_order (weights, n, order);

  for (gsize j = 0; j < bank->n_items; j++)
    {
      rotate_row (&rotation, gsl_matrix_ptr (plain, j, 0), n, row);
      for (gsize k = 0; k < n; k++)
        self->loadings[j * self->n_abilities + k] =
            tailor_item_is_usable (&bank->items[j]) ? copysign (1, sums[order[k]]) * row[order[k]]
                                                    : NAN;
    }
  for (gsize k = 0; k < n; k++)
    for (gsize l = 0; l < n; l++)
      directions[k][self->axes[l]] = copysign (1, sums[order[k]]) * rotation.axes[order[k]][l];
  gsl_matrix_free (plain);
}

static void
describe_group (TailorLoadings *self, const TailorBank *bank, gsize ability, double *direction)
{
  for (gsize j = 0; j < bank->n_items; j++)
    {
      const TailorItem *item = &bank->items[j];
      const gboolean is_member = tailor_item_get_slope (item, self->axes[ability]) != 0;

      self->loadings[j * self->n_abilities + ability] =
          is_member ? standardise (item, self->axes[ability]) : NAN;
      for (guint axis = 0; is_member && axis < self->n_abilities; axis++)
        direction[axis] += standardise (item, axis);
    }
  normalise (direction, self->n_abilities);
}

TailorLoadings *
tailor_loadings_new (const TailorAbilities *abilities)
{
  TailorLoadings *self = g_new0 (TailorLoadings, 1);
  const gsize n = abilities->n_abilities;
  Square directions = { 0 };

  for (guint axis = 0; axis < n; axis++)
    if (abilities->broad[axis])
      self->axes[self->n_broad++] = axis;
  self->n_abilities = self->n_broad;
  for (guint axis = 0; axis < n; axis++)
    if (!abilities->broad[axis])
      self->axes[self->n_abilities++] = axis;

  self->loadings = g_new (double, abilities->learned->n_items *n);
  rotate_broad (self, abilities->learned, directions);
  for (gsize k = self->n_broad; k < n; k++)
    describe_group (self, abilities->learned, k, directions[k]);
  for (gsize k = 0; k < n; k++)
    for (gsize l = 0; l < n; l++)
      self->correlations[k][l] = dot (directions[k], directions[l], n);

  return self;
}

void
tailor_loadings_free (TailorLoadings *self)
{
  g_free (self->loadings);
  g_free (self);
}

gsize
tailor_loadings_find_main (const TailorLoadings *self, gsize item)
{
  gsize best = 0;

  for (gsize k = 1; k < self->n_broad; k++)
    if (fabs (tailor_loadings_get (self, item, k)) > fabs (tailor_loadings_get (self, item, best)))
      best = k;

  return best;
}
