/* Standard errors of item parameters, with the population held at its estimate.
 *
 * Each item has a block of information of its own; together they make D. The observed information I
 * differs from D mainly along the few directions in which all items move together as the scale
 * is shifted, stretched or bent. With those directions as the columns of V, Z = I V is found by
 * differencing the gradient, and with F = V (V' Z)⁻¹
 *
 *   I⁻¹ ≈ F V' + (1 - F Z') D⁻¹ (1 - Z F').
 *
 * In a short test V holds every direction, and the formula is exact. */

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <string.h>

#include "irt/calibration/tailor-fit.h"
#include "irt/calibration/tailor-item-step.h"

#define N_TERMS TAILOR_N_TERMS
/* Each direction costs two E-steps. */
#define MAX_EXACT_ITEMS 24
#define MAX_EXACT_PATTERNS 8192
#define N_WARPS 5
#define MAX_LOSS 0.75

/* The furthest that differencing moves each term. */
static const double reaches[N_TERMS] = { 0.02, 0.02, 0.002 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC (gsl_matrix, gsl_matrix_free)

/* Matrices have a row for each direction, and a column for each term of each item. */
typedef struct
{
  const TailorFit *fit;
  TailorExpectation *expectation;
  gsize n_items;
  TailorItemPrior prior;
  TailorItemMatrix *blocks; /* D⁻¹. */
  gsl_matrix *directions;
  gsize n_directions;
} Errors;

/* Whether a term is no parameter of the model, or rests on a limit. */
static gboolean
is_held (const Errors *self, gsize item, int term)
{
  const double value = self->fit->state->items[item][term];

  return term == TAILOR_GUESS ? value < reaches[TAILOR_GUESS] || value > 0.99 * TAILOR_MAX_GUESS
                              : term == TAILOR_SLOPE && fabs (value) > 0.99 * TAILOR_MAX_SLOPE;
}

/* The gradients of an item's log-likelihood after a wrong and after a right answer. */
typedef struct
{
  double gradients[2][N_TERMS];
} Point;

static void
trace_item (const double *item, Point *points)
{
  const double c = item[TAILOR_GUESS];

  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    {
      const double theta = tailor_quadrature_point (q);
      const TailorLogistic curve = tailor_item_terms_respond (item, theta);
      const double rise = curve.rise, odds = curve.wrong / curve.right;

      points[q] = (Point){ { { -rise * theta, -rise, -1 / (1 - c) },
                             { odds * rise * theta, odds * rise, odds / (1 - c) } } };
    }
}

/* Fills @variances with the posterior variance of ability that is usual at each point. */
static void
find_variances (const Errors *self, double *variances)
{
  double informations[TAILOR_QUADRATURE_POINTS] = { 0 };

  for (gsize j = 0; j < self->n_items; j++)
    {
      const double *item = self->fit->state->items[j];
      const TailorItemCounts *counts = &self->expectation->counts[j];
      Point points[TAILOR_QUADRATURE_POINTS];

      trace_item (item, points);
      for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
        informations[q] -= (counts->wrong[q] + counts->right[q]) * pow (item[TAILOR_SLOPE], 2)
                           * points[q].gradients[0][TAILOR_INTERCEPT]
                           * points[q].gradients[1][TAILOR_INTERCEPT];
    }

  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    {
      double persons = 1e-30;

      for (gsize g = 0; g < self->expectation->patterns->n_groups; g++)
        persons += self->expectation->persons[g][q];
      variances[q] = persons / (persons + informations[q]);
    }
}

/* An item's block is Fisher's information less the posterior variance of its gradient (Louis 1982),
 * with the gradient taken as linear in ability across a posterior. */
static void
invert_block (Errors *self, gsize item, const double *variances)
{
  const TailorItemCounts *counts = &self->expectation->counts[item];
  TailorItemScore score = self->expectation->scores[item];
  TailorItemMatrix loss = { 0 };
  Point points[TAILOR_QUADRATURE_POINTS];
  double precisions[N_TERMS], lost = 1e-9;

  trace_item (self->fit->state->items[item], points);
  for (int q = 1; q < TAILOR_QUADRATURE_POINTS - 1; q++)
    for (int x = 0; x < 2; x++)
      {
        const double *below = points[q - 1].gradients[x], *above = points[q + 1].gradients[x];
        const double weight = (x == 1 ? counts->right[q] : counts->wrong[q]) * variances[q]
                              / (4 * TAILOR_QUADRATURE_STEP * TAILOR_QUADRATURE_STEP);

        for (int k = 0; k < N_TERMS; k++)
          for (int l = 0; l < N_TERMS; l++)
            loss.at[k][l] += weight * (above[k] - below[k]) * (above[l] - below[l]);
      }

  for (int k = 0; k < N_TERMS; k++)
    precisions[k] = is_held (self, item, k) ? 1e30 : self->prior.precisions[k];
  self->blocks[item] = tailor_item_matrix_invert (&score.information, precisions);

  /* A gradient far from linear could seem to lose more than there is. */
  for (int k = 0; k < N_TERMS; k++)
    for (int l = 0; l < N_TERMS; l++)
      lost += self->blocks[item].at[k][l] * loss.at[k][l];
  for (int k = 0; k < N_TERMS; k++)
    for (int l = 0; l < N_TERMS; l++)
      score.information.at[k][l] -= fmin (1, MAX_LOSS / lost) * loss.at[k][l];
  self->blocks[item] = tailor_item_matrix_invert (&score.information, precisions);
}

/* Multiplies @vector by D⁻¹. */
static void
apply_blocks (const Errors *self, double *vector)
{
  for (gsize j = 0; j < self->n_items; j++, vector += N_TERMS)
    {
      const double old[] = { vector[0], vector[1], vector[2] };

      for (int k = 0; k < N_TERMS; k++)
        vector[k] = is_held (self, j, k)
                        ? 0
                        : self->blocks[j].at[k][0] * old[0] + self->blocks[j].at[k][1] * old[1]
                              + self->blocks[j].at[k][2] * old[2];
    }
}

/* Fills @force with the change in the gradient as persons move along the scale: all alike, in
 * proportion to ability, or only those near one of three abilities. */
static void
find_warp_force (const Errors *self, int warp, double *force)
{
  TailorScoreKernel *score_item = TAILOR_KERNEL_SELECT (tailor_score_item, tailor_isa_get ());
  double moves[TAILOR_QUADRATURE_POINTS];

  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    moves[q] = warp < 2 ? pow (tailor_quadrature_point (q), warp)
                        : exp (-pow (tailor_quadrature_point (q) - 1.3 * (warp - 3), 2));

  for (gsize j = 0; j < self->n_items; j++)
    {
      const TailorItemCounts *counts = &self->expectation->counts[j];
      TailorItemCounts change = { 0 };
      TailorItemScore score;

      for (int q = 1; q < TAILOR_QUADRATURE_POINTS - 1; q++)
        for (int side = -1; side <= 1; side += 2)
          {
            change.right[q + side] += side * moves[q] * counts->right[q];
            change.wrong[q + side] += side * moves[q] * counts->wrong[q];
          }
      score_item (self->fit->state->items[j], &change, &score);
      memcpy (force + j * N_TERMS, score.gradient, sizeof score.gradient);
    }
}

/* The directions are the items' responses to each warp, and to a move of each prior's centre. */
static void
choose_directions (Errors *self)
{
  const gsize n_values = self->n_items * N_TERMS;
  const gboolean exact = self->n_items <= MAX_EXACT_ITEMS / 2
                         || (self->n_items <= MAX_EXACT_ITEMS
                             && self->expectation->patterns->n_patterns <= MAX_EXACT_PATTERNS);

  self->directions = gsl_matrix_calloc (exact ? n_values : N_WARPS + 2, n_values);
  for (gsize p = 0; exact && p < n_values; p++)
    if (!is_held (self, p / N_TERMS, p % N_TERMS))
      gsl_matrix_set (self->directions, self->n_directions++, p, 1);
  if (exact)
    return;

  for (int warp = 0; warp < N_WARPS; warp++)
    find_warp_force (self, warp, gsl_matrix_ptr (self->directions, self->n_directions++, 0));
  for (int term = TAILOR_SLOPE; term < N_TERMS; term += TAILOR_GUESS)
    {
      gboolean moves = FALSE;

      for (gsize j = 0; j < self->n_items; j++)
        {
          gsl_matrix_set (self->directions, self->n_directions, j * N_TERMS + term,
                          !is_held (self, j, term));
          moves |= !is_held (self, j, term);
        }
      self->n_directions += moves;
    }
  for (gsize v = 0; v < self->n_directions; v++)
    apply_blocks (self, gsl_matrix_ptr (self->directions, v, 0));
}

/* A prior with a learned centre ties the items to each other rather than to a fixed value. */
static void
add_prior_product (const Errors *self, const double *direction, double *product)
{
  for (int k = 0; k < N_TERMS; k++)
    {
      const double precision = self->prior.precisions[k];
      double centre = 0;

      for (gsize j = 0; k != TAILOR_INTERCEPT && j < self->n_items; j++)
        centre +=
            direction[j * N_TERMS + k] * precision
            / (self->n_items * precision + tailor_item_prior_get_anchor (k, self->fit->no_prior));
      for (gsize j = 0; j < self->n_items; j++)
        product[j * N_TERMS + k] += precision * (direction[j * N_TERMS + k] - centre);
    }
}

/* Adds the observed information times @direction to @product. */
static void
add_product (const Errors *self, const double *direction, double *product)
{
  const gsize n_values = self->n_items * N_TERMS;
  g_autofree TailorState *state = g_memdup2 (self->fit->state, tailor_state_size (self->n_items));
  double length = 1e-300;

  for (gsize p = 0; p < n_values; p++)
    length = fmax (length, fabs (direction[p]) / reaches[p % N_TERMS]);

  for (int side = -1; side <= 1; side += 2)
    {
      for (gsize p = 0; p < n_values; p++)
        state->items[p / N_TERMS][p % N_TERMS] =
            self->fit->state->items[p / N_TERMS][p % N_TERMS] + side * direction[p] / length;
      tailor_expectation_run (self->expectation, state, TAILOR_ALL_GROUPS);
      for (gsize p = 0; p < n_values; p++)
        product[p] -=
            side * self->expectation->scores[p / N_TERMS].gradient[p % N_TERMS] * length / 2;
    }
  add_prior_product (self, direction, product);
}

/* Turns the blocks of D⁻¹ into those of I⁻¹. Returns FALSE where the information is singular. */
static gboolean
correct_blocks (Errors *self)
{
  const gsize n = self->n_directions, n_values = self->n_items * N_TERMS;
  const gsl_matrix_view v = gsl_matrix_submatrix (self->directions, 0, 0, n, n_values);
  g_autoptr (gsl_matrix) z = gsl_matrix_calloc (n, n_values);
  g_autoptr (gsl_matrix) dz = gsl_matrix_alloc (n, n_values);
  g_autoptr (gsl_matrix) f = gsl_matrix_alloc (n, n_values);
  g_autoptr (gsl_matrix) small = gsl_matrix_alloc (n, n);

  for (gsize r = 0; r < n; r++)
    {
      add_product (self, gsl_matrix_const_ptr (&v.matrix, r, 0), gsl_matrix_ptr (z, r, 0));
      memcpy (gsl_matrix_ptr (dz, r, 0), gsl_matrix_ptr (z, r, 0), n_values * sizeof (double));
      apply_blocks (self, gsl_matrix_ptr (dz, r, 0));
    }

  gsl_blas_dsyr2k (CblasLower, CblasNoTrans, 0.5, &v.matrix, z, 0, small);
  if (gsl_linalg_cholesky_decomp1 (small) != GSL_SUCCESS
      || gsl_linalg_cholesky_invert (small) != GSL_SUCCESS)
    return FALSE;
  gsl_blas_dgemm (CblasNoTrans, CblasNoTrans, 1, small, &v.matrix, 0, f);

  /* The correction is the symmetric part of F W', with W = V - 2 D⁻¹ Z + F Z' D⁻¹ Z. */
  gsl_blas_dgemm (CblasNoTrans, CblasTrans, 1, z, dz, 0, small);
  gsl_blas_dgemm (CblasNoTrans, CblasNoTrans, 1, small, f, -2, dz);
  gsl_matrix_add (dz, &v.matrix);
  for (gsize r = 0; r < n; r++)
    for (gsize p = 0; p < n_values; p++)
      for (gsize l = 0; l < N_TERMS; l++)
        {
          const gsize j = p / N_TERMS, k = p % N_TERMS;
          const double half = gsl_matrix_get (f, r, p) * gsl_matrix_get (dz, r, p - k + l) / 2;

          self->blocks[j].at[k][l] += half;
          self->blocks[j].at[l][k] += half;
        }

  return TRUE;
}

/* By the delta method, as b = -intercept / slope. */
static TailorItem
convert (const Errors *self, gsize item)
{
  double (*block)[N_TERMS] = self->blocks[item].at;
  const double slope = self->fit->state->items[item][TAILOR_SLOPE];
  const double b = -self->fit->state->items[item][TAILOR_INTERCEPT] / slope;

  if (self->fit->model == TAILOR_FIT_RASCH)
    return (TailorItem){ NAN, sqrt (block[1][1]), NAN, NAN };

  return (TailorItem){
    sqrt (block[0][0]),
    sqrt (block[1][1] + 2 * b * block[0][1] + b * b * block[0][0]) / fabs (slope),
    is_held (self, item, TAILOR_GUESS) ? NAN : sqrt (block[2][2]),
    NAN,
  };
}

void
tailor_fit_find_errors (const TailorFit *self,
                        TailorExpectation *expectation,
                        TailorItem *errors,
                        TailorItemMatrix *blocks)
{
  const gsize n_items = expectation->patterns->n_items;
  Errors work = { self, expectation, n_items,
                  tailor_item_prior_get (self->state, self->model, self->no_prior), blocks };
  double variances[TAILOR_QUADRATURE_POINTS];
  gboolean known;

  for (int k = 0; k < N_TERMS; k++)
    work.prior.precisions[k] = fmin (work.prior.precisions[k], 1e8);
  find_variances (&work, variances);
  for (gsize j = 0; j < n_items; j++)
    invert_block (&work, j, variances);
  choose_directions (&work);
  /* A long test's information is singular only where the grid is too coarse for it, and then the
   * blocks stand as they are. */
  known = correct_blocks (&work) || n_items > MAX_EXACT_ITEMS;
  gsl_matrix_free (work.directions);

  for (gsize j = 0; j < n_items; j++)
    errors[j] = known ? convert (&work, j) : (TailorItem){ NAN, NAN, NAN, NAN };
}
