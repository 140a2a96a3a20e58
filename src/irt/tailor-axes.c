#include "irt/tailor-axes.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_eigen.h>

#include "irt/tailor-linking.h"

/* A normal variable is summed over this many steps to either side of its mean. */
#define REACH 8
#define STEP 0.5
/* A general slope stays this far from 0, so that the difficulty exists. */
#define LEAST_SLOPE 1e-4

static double
get_step_weight (int step)
{
  return STEP * exp (-0.5 * (step * STEP) * (step * STEP)) / sqrt (2 * G_PI);
}

static gboolean
has_slopes (const TailorItem *item)
{
  return tailor_item_is_usable (item) && isfinite (item->a) && item->a != 0;
}

static double
get_further_variance (const TailorItem *item)
{
  double variance = 0;

  for (guint k = 0; k < item->n_further; k++)
    variance += item->further_slopes[k] * item->further_slopes[k];

  return variance;
}

/* The mean derivative of the item's expected points by its logit, in the population. */
static double
get_sensitivity (const TailorItem *item)
{
  const double sd = sqrt (item->a * item->a + get_further_variance (item));
  double sum = 0;

  if (!has_slopes (item))
    return 0;
  for (int s = -REACH; s <= REACH; s++)
    sum += get_step_weight (s) * tailor_item_expect_points (item, s * STEP * sd / item->a).slope;

  return sum / item->a;
}

void
tailor_bank_find_composite (const TailorBank *bank, double *composite)
{
  const gsize n = tailor_bank_get_n_abilities (bank);
  gsl_vector_view view = gsl_vector_view_array (composite, n);
  double length;

  gsl_vector_set_zero (&view.vector);
  for (gsize j = 0; n > 1 && j < bank->n_items; j++)
    if (has_slopes (&bank->items[j]))
      {
        const double sensitivity = get_sensitivity (&bank->items[j]);

        for (gsize k = 0; k < n; k++)
          composite[k] += sensitivity * tailor_item_get_slope (&bank->items[j], k);
      }

  length = gsl_blas_dnrm2 (&view.vector);
  if (length > 0)
    gsl_vector_scale (&view.vector, 1 / length);
  else
    composite[0] = 1;
}

/* Fills the rows of @axes after the first, which is the composite, with the principal axes of the
 * slopes across it. Each points so that the first item that leans on it has a positive slope. */
static void
find_further_axes (const TailorBank *bank, gsl_matrix *axes)
{
  const gsize n = axes->size2;
  gsl_vector_view composite = gsl_matrix_row (axes, 0);
  gsl_matrix *across = gsl_matrix_calloc (bank->n_items, n);
  gsl_matrix *products = gsl_matrix_calloc (n, n), *vectors = gsl_matrix_alloc (n, n);
  gsl_vector *values = gsl_vector_alloc (n);
  gsl_eigen_symmv_workspace *workspace = gsl_eigen_symmv_alloc (n);

  for (gsize j = 0; j < bank->n_items; j++)
    if (has_slopes (&bank->items[j]))
      {
        gsl_vector_view row = gsl_matrix_row (across, j);
        double along;

        for (gsize k = 0; k < n; k++)
          gsl_vector_set (&row.vector, k, tailor_item_get_slope (&bank->items[j], k));
        gsl_blas_ddot (&row.vector, &composite.vector, &along);
        gsl_blas_daxpy (-along, &composite.vector, &row.vector);
        gsl_vector_scale (&row.vector, sqrt (get_sensitivity (&bank->items[j])));
      }
  gsl_blas_dsyrk (CblasLower, CblasTrans, 1, across, 0, products);
  /* The composite gets the one negative eigenvalue, and so comes last. */
  gsl_blas_dsyr (CblasLower, -1, &composite.vector, products);
  gsl_eigen_symmv (products, values, vectors, workspace);
  gsl_eigen_symmv_sort (values, vectors, GSL_EIGEN_SORT_VAL_DESC);

  for (gsize k = 1; k < axes->size1; k++)
    {
      gsl_vector_view axis = gsl_matrix_column (vectors, k - 1);
      double lean = 0;

      for (gsize j = 0; j < bank->n_items && fabs (lean) < 1e-6; j++)
        {
          gsl_vector_view row = gsl_matrix_row (across, j);

          gsl_blas_ddot (&row.vector, &axis.vector, &lean);
        }
      gsl_vector_scale (&axis.vector, lean < 0 ? -1 : 1);
      gsl_matrix_set_row (axes, k, &axis.vector);
    }

  gsl_eigen_symmv_free (workspace);
  gsl_vector_free (values);
  gsl_matrix_free (vectors);
  gsl_matrix_free (products);
  gsl_matrix_free (across);
}

/* The factor by which a partial credit item's logit shrinks when it is averaged over normal noise
 * of @lost variance, while @kept variance remains. In this model the expected points rise with the
 * logit at the rate of their variance. Averaging keeps the mean rate but adds to the variance, so
 * the factor is the share of the variance that was there before. */
static double
get_partial_credit_shrinkage (const TailorItem *item, double kept, double lost)
{
  double within = 0, between = 0;

  for (int s = -REACH; s <= REACH; s++)
    {
      double mean = 0, square = 0, total = 0;

      for (int t = -REACH; t <= REACH; t++)
        {
          const double logit = STEP * (s * sqrt (kept) + t * sqrt (lost));
          const TailorItemPoints points = tailor_item_expect_points (item, logit / item->a);

          total += get_step_weight (t);
          mean += get_step_weight (t) * points.mean;
          square += get_step_weight (t) * points.mean * points.mean;
          within += get_step_weight (s) * get_step_weight (t) * points.variance;
        }
      between += get_step_weight (s) * (square - mean * mean / total);
    }

  return within > 0 ? within / (within + between) : 1;
}

static double
get_shrinkage (const TailorItem *item, double kept, double lost)
{
  return item->model == TAILOR_ITEM_PARTIAL_CREDIT && lost > 1e-9
             ? get_partial_credit_shrinkage (item, kept, lost)
             : 1 / sqrt (1 + TAILOR_LOGIT_BLUR * lost);
}

TailorItem
tailor_item_average_further (const TailorItem *item)
{
  TailorItem averaged = *item;

  if (has_slopes (item))
    averaged.a *= get_shrinkage (item, item->a * item->a, get_further_variance (item));
  averaged.n_further = 0;
  averaged.further_slopes = NULL;

  return averaged;
}

static void
set_turned_item (TailorBank *bank, gsize index, const TailorItem *item, const gsl_matrix *axes)
{
  double slopes[TAILOR_MAX_ABILITIES] = { 0 }, thresholds[TAILOR_MAX_CATEGORIES];
  double kept = 0, lost, shrinkage, stretch;
  TailorItem turned = *item;

  for (gsize k = 0; k < axes->size1; k++)
    {
      for (gsize l = 0; l <= item->n_further; l++)
        slopes[k] += gsl_matrix_get (axes, k, l) * tailor_item_get_slope (item, l);
      kept += slopes[k] * slopes[k];
    }
  lost = MAX (item->a * item->a + get_further_variance (item) - kept, 0);
  shrinkage = get_shrinkage (item, kept, lost);

  slopes[0] = copysign (MAX (fabs (slopes[0]), LEAST_SLOPE), slopes[0]);
  stretch = item->a / slopes[0];
  for (gsize k = 0; k < axes->size1; k++)
    slopes[k] *= shrinkage;
  for (guint k = 0; k < item->n_thresholds; k++)
    thresholds[k] = stretch * item->thresholds[k];

  turned.a = slopes[0];
  turned.b = stretch * item->b;
  turned.thresholds = thresholds;
  turned.n_further = axes->size1 - 1;
  turned.further_slopes = slopes + 1;
  tailor_bank_set_item (bank, index, &turned);
}

TailorBank *
tailor_bank_reduce (const TailorBank *bank, gsize n_abilities)
{
  const gsize n_all = tailor_bank_get_n_abilities (bank);
  TailorBank *reduced;
  gsl_matrix *axes;

  if (n_all == 1)
    return tailor_bank_ref (bank);

  axes = gsl_matrix_alloc (CLAMP (n_abilities, 1, n_all), n_all);
  tailor_bank_find_composite (bank, gsl_matrix_ptr (axes, 0, 0));
  if (axes->size1 > 1)
    find_further_axes (bank, axes);

  reduced = tailor_bank_new (bank->n_items);
  reduced->labels = bank->labels != NULL ? tailor_labels_ref (bank->labels) : NULL;
  reduced->attributes = bank->attributes != NULL ? tailor_attributes_ref (bank->attributes) : NULL;
  for (gsize j = 0; j < bank->n_items; j++)
    if (has_slopes (&bank->items[j]))
      set_turned_item (reduced, j, &bank->items[j], axes);
    else
      {
        const TailorItem item = tailor_item_average_further (&bank->items[j]);

        tailor_bank_set_item (reduced, j, &item);
      }
  gsl_matrix_free (axes);

  return reduced;
}

TailorBank *
tailor_bank_reduce_on_scale (const TailorBank *bank, gsize n_abilities, double mean, double sd)
{
  g_autoptr (TailorBank) standard = NULL;
  g_autoptr (TailorBank) reduced = NULL;

  if (tailor_bank_get_n_abilities (bank) == 1 || (mean == 0 && sd == 1) || !(sd > 0))
    return tailor_bank_reduce (bank, n_abilities);

  standard = tailor_link_convert_bank ((TailorLink){ 1 / sd, -mean / sd }, bank);
  reduced = tailor_bank_reduce (standard, n_abilities);

  return tailor_link_convert_bank ((TailorLink){ sd, mean }, reduced);
}
