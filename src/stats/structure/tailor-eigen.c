#include "stats/structure/tailor-eigen.h"

#include <gsl/gsl_eigen.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>

#include "core/tailor-vectors.h"
#include "stats/structure/tailor-structure-kernel.h"

/* The basis has this many vectors, and some more for each eigenvalue that is wanted. */
#define BASE_STEPS 14
#define STEPS_PER_VALUE 4

static void
add_multiple (float *sum, float factor, const float *x, gsize n)
{
#pragma omp simd
  for (gsize i = 0; i < n; i++)
    sum[i] += factor * x[i];
}

/* Fills @basis with orthonormal rows, each from the one before times @matrix, and @reduced with the
 * matrix in that basis. Returns their number, which is short of the size of @reduced if the matrix
 * leads to no new direction. */
static gsize
build_basis (const float *matrix, gsize n, float *basis, gsl_matrix *reduced)
{
  TailorApplyKernel *apply = TAILOR_KERNEL_SELECT (tailor_apply_matrix, tailor_isa_get ());
  g_autofree float *next = g_new (float, n);

  /* Any start without a pattern will do. */
  for (gsize i = 0; i < n; i++)
    next[i] = fmod ((i + 1.0) * (i + 1.0) * G_SQRT2, 1) - 0.5;

  for (gsize step = 0; step < reduced->size1; step++)
    {
      const float length = sqrtf (tailor_dot_product (next, next, n));

      if (!(length > 1e-3f))
        return step;
      add_multiple (basis + step * n, 1 / length, next, n);
      apply (matrix, n, basis + step * n, next);
      for (gsize earlier = step + 1; earlier-- > 0;)
        {
          const float overlap = tailor_dot_product (next, basis + earlier * n, n);

          gsl_matrix_set (reduced, step, earlier, overlap);
          add_multiple (next, -overlap, basis + earlier * n, n);
        }
    }

  return reduced->size1;
}

/* Fills @roots with the eigenvalues of @reduced, and @vector with the eigenvector of the largest.
 */
static void
solve_with_vector (gsl_matrix *reduced,
                   const float *basis,
                   gsize n,
                   gsl_vector *roots,
                   float *vector)
{
  gsl_eigen_symmv_workspace *workspace = gsl_eigen_symmv_alloc (roots->size);
  gsl_matrix *vectors = gsl_matrix_alloc (roots->size, roots->size);

  gsl_eigen_symmv (reduced, roots, vectors, workspace);
  memset (vector, 0, n * sizeof *vector);
  for (gsize step = 0; step < roots->size; step++)
    add_multiple (vector, gsl_matrix_get (vectors, step, gsl_vector_max_index (roots)),
                  basis + step * n, n);
  gsl_matrix_free (vectors);
  gsl_eigen_symmv_free (workspace);
}

void
tailor_eigen_find_top (const float *matrix, gsize n, gsize n_values, double *values, float *vector)
{
  const gsize most = MIN (n, BASE_STEPS + STEPS_PER_VALUE * n_values);
  g_autofree float *basis = g_new0 (float, most *n);
  g_autofree double *cells = g_new0 (double, most *most);
  g_autofree double *roots = g_new (double, most);
  gsl_matrix_view whole = gsl_matrix_view_array (cells, most, most);
  const gsize n_steps = build_basis (matrix, n, basis, &whole.matrix);
  gsl_matrix_view reduced = gsl_matrix_submatrix (&whole.matrix, 0, 0, n_steps, n_steps);
  gsl_vector_view root_view = gsl_vector_view_array (roots, n_steps);

  if (vector != NULL)
    solve_with_vector (&reduced.matrix, basis, n, &root_view.vector, vector);
  else
    {
      gsl_eigen_symm_workspace *workspace = gsl_eigen_symm_alloc (n_steps);

      gsl_eigen_symm (&reduced.matrix, &root_view.vector, workspace);
      gsl_eigen_symm_free (workspace);
    }

  gsl_sort (roots, 1, n_steps);
  for (gsize k = 0; k < n_values; k++)
    values[k] = k < n_steps ? roots[n_steps - 1 - k] : NAN;
}
