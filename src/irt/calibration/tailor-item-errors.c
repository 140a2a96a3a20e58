/* Standard errors of item parameters, with the population held at its estimate.
 *
 * Each item has a block of information of its own; together they make D. The observed information I
 * differs from D mainly along the few directions in which all items move together as the scale
 * is shifted, stretched or bent. With those directions as the columns of V, Z = I V is found by
 * differencing the gradient, and with F = V (V' Z)⁻¹
 *
 *   I⁻¹ ≈ F V' + (1 - F Z') D⁻¹ (1 - Z F').
 *
 * In a short test V holds every term's direction, and for right-or-wrong items the formula is
 * exact. */

#include "irt/calibration/tailor-item-errors.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <string.h>

#include "irt/calibration/tailor-anchors.h"
#include "irt/calibration/tailor-item-blocks.h"
#include "irt/calibration/tailor-link-errors.h"
#include "irt/calibration/tailor-steps.h"

#define N_TERMS TAILOR_N_TERMS
/* Each direction costs one or two E-steps. */
#define MAX_EXACT_ITEMS 24
#define MAX_EXACT_PATTERNS 8192
#define ONE_SIDED_PATTERNS 2000
#define ONE_SIDED_REACH 0.25
#define N_WARPS 5
/* The first warps are the shift and the stretch. */
#define N_LINEAR_WARPS 2
/* The share of a warp by which persons are moved to find its force. */
#define NUDGE 0.01
/* The furthest that differencing moves a gap. A graded one moves by a small share of itself. */
#define GAP_REACH 0.02
#define GRADED_GAP_SHARE 0.1

/* The same for each term. */
static const double reaches[N_TERMS] = { 0.02, 0.02, TAILOR_LEAST_FREE_GUESS };

G_DEFINE_AUTOPTR_CLEANUP_FUNC (gsl_matrix, gsl_matrix_free)

/* Matrices have a row for each direction, which is a vector as in tailor-item-blocks.h. */
typedef struct
{
  const TailorState *state;
  TailorExpectation *expectation;
  TailorItemBlocks *blocks;
  gsize n_items;
  gsize n_values;
  double *gradient; /* At the state. */
  gsl_matrix *directions;
  gsize n_directions;
} Errors;

/* Fills the part of @gradient that belongs to @item, from its @score and the @gap_steps of all. */
static void
read_gradient (const Errors *self,
               gsize item,
               const TailorItemScore *score,
               const TailorGapStep *gap_steps,
               double *gradient)
{
  const TailorGapRange gaps = tailor_item_blocks_get_gaps (self->blocks, item);
  double *terms = memcpy (gradient + item * N_TERMS, score->gradient, sizeof score->gradient);

  /* The score has the gaps follow the terms in a slightly other way than the blocks do. */
  for (gsize c = gaps.first; c < gaps.end; c++)
    {
      gradient[self->n_items * N_TERMS + c] = gap_steps[c].gradient;
      for (int k = TAILOR_SLOPE; k <= TAILOR_INTERCEPT; k++)
        terms[k] += (self->blocks->gap_steps[c].follows[k] - gap_steps[c].follows[k])
                    * gap_steps[c].gradient;
    }
}

static void
read_expectation (const Errors *self, double *gradient)
{
  for (gsize j = 0; j < self->n_items; j++)
    read_gradient (self, j, &self->expectation->scores[j], self->expectation->gap_steps, gradient);
}

typedef struct
{
  const Errors *errors;
  double moves[TAILOR_QUADRATURE_POINTS];
  TailorGapStep *gap_steps;
  double *gradient;
} Warp;

static void
warp_items (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Warp *warp = user_data;
  const TailorState *state = warp->errors->state;

  for (gsize j = first; j < end; j++)
    {
      const gsize size =
          MAX (tailor_categories_count (state->categories, j), 2) * TAILOR_QUADRATURE_ROW;
      const double *rows = tailor_expectation_get_rows (warp->errors->expectation, j);
      g_autofree double *moved = g_memdup2 (rows, size * sizeof *rows);
      TailorItemScore score;

      for (gsize row = 0; row < size; row += TAILOR_QUADRATURE_ROW)
        for (int side = -1; side <= 1; side += 2)
#pragma omp simd
          for (int q = 1; q < TAILOR_QUADRATURE_POINTS - 1; q++)
            moved[row + q + side] += NUDGE * side * warp->moves[q] * rows[row + q];
      if (tailor_state_has_points (state, j))
        tailor_gaps_eliminate (
            state, j, state->items[j], moved,
            &(TailorGapsDetails){ .steps = warp->gap_steps + state->categories->first[j] }, &score);
      else
        tailor_item_score (state, j, state->items[j], moved, &score);
      read_gradient (warp->errors, j, &score, warp->gap_steps, warp->gradient);
    }
}

/* Adds a direction, and returns it: the items' response as persons move along the scale. They move
 * all alike, in proportion to ability, or only near one of three abilities. */
static double *
add_warp (Errors *self, int number)
{
  g_autofree TailorGapStep *gap_steps =
      g_new0 (TailorGapStep, tailor_categories_count_all (self->state->categories));
  double *direction = gsl_matrix_ptr (self->directions, self->n_directions++, 0);
  Warp warp = { self, .gap_steps = gap_steps, .gradient = direction };

  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    warp.moves[q] = number < N_LINEAR_WARPS
                        ? pow (tailor_quadrature_point (q), number)
                        : exp (-pow (tailor_quadrature_point (q) - 1.3 * (number - 3), 2));
  tailor_parallel_for (self->expectation->context, self->n_items, TAILOR_ITEM_BLOCK, warp_items,
                       &warp);
  for (gsize p = 0; p < self->n_values; p++)
    direction[p] = (direction[p] - self->gradient[p]) / NUDGE;
  tailor_item_blocks_apply (self->blocks, direction);

  return direction;
}

/* Every term has a direction of its own. The gaps share those of the shift and the stretch. */
static void
choose_all_directions (Errors *self)
{
  const gsize n_terms = self->n_items * N_TERMS;

  self->directions = gsl_matrix_calloc (n_terms + N_LINEAR_WARPS, self->n_values);
  for (gsize p = 0; p < n_terms; p++)
    if (!tailor_item_blocks_is_held (self->blocks, p / N_TERMS, p % N_TERMS))
      gsl_matrix_set (self->directions, self->n_directions++, p, 1);
  for (gsize warp = 0; warp < MIN (N_LINEAR_WARPS, tailor_gaps_count (self->state)); warp++)
    memset (add_warp (self, warp), 0, n_terms * sizeof (double));
}

/* The directions are the items' responses to each warp, and to a move of each prior's centre. */
static void
choose_main_directions (Errors *self)
{
  self->directions = gsl_matrix_calloc (N_WARPS + TAILOR_N_CENTRES, self->n_values);
  for (int warp = 0; warp < N_WARPS; warp++)
    add_warp (self, warp);
  for (int centre = 0; centre < TAILOR_N_CENTRES; centre++)
    {
      const int term = tailor_centre_get_term (centre);
      double *force = gsl_matrix_ptr (self->directions, self->n_directions, 0);
      double total = 0;

      memset (force, 0, self->n_values * sizeof *force);
      for (gsize j = 0; j < self->n_items; j++)
        if (!tailor_item_blocks_is_held (self->blocks, j, term))
          {
            force[j * N_TERMS + term] = self->blocks->priors[j].loadings[centre];
            total += force[j * N_TERMS + term];
          }
      tailor_item_blocks_apply (self->blocks, force);
      self->n_directions += total > 0.5;
    }
}

/* A prior with a learned centre ties the items to each other rather than to a fixed value. */
static void
add_prior_product (const Errors *self, const double *direction, double *product)
{
  const TailorItemPrior *priors = self->blocks->priors;

  for (gsize p = 0; p < self->n_items * N_TERMS; p++)
    product[p] += priors[p / N_TERMS].precisions[p % N_TERMS] * direction[p];

  for (int centre = 0; centre < TAILOR_N_CENTRES; centre++)
    {
      const int k = tailor_centre_get_term (centre);
      double pull = 0, stiffness = pow (tailor_centre_get_belief (self->state, centre).sd, -2);

      for (gsize j = 0; j < self->n_items; j++)
        {
          const double weight = priors[j].loadings[centre] * priors[j].precisions[k];

          pull += weight * direction[j * N_TERMS + k];
          stiffness += weight;
        }
      for (gsize j = 0; j < self->n_items; j++)
        product[j * N_TERMS + k] -=
            priors[j].loadings[centre] * priors[j].precisions[k] * pull / stiffness;
    }
}

/* Fills @gradient with that at the state moved by @share of @direction. */
static void
find_gradient (const Errors *self, const double *direction, double share, double *gradient)
{
  const gsize n_terms = self->n_items * N_TERMS;
  g_autoptr (TailorState) state = tailor_state_copy (self->state);

  for (gsize p = 0; p < n_terms; p++)
    state->items[p / N_TERMS][p % N_TERMS] += share * direction[p];
  tailor_gaps_move (state, self->state, self->blocks->gap_steps, 0);
  for (gsize p = n_terms; p < self->n_values; p++)
    state->gaps[p - n_terms] += share * direction[p];
  tailor_expectation_run (self->expectation, state);
  read_expectation (self, gradient);
}

/* The largest share of @direction that moves nothing beyond its reach. */
static double
find_reach (const Errors *self, const double *direction)
{
  const gsize n_terms = self->n_items * N_TERMS;
  const gboolean is_graded = self->state->points_model == TAILOR_ITEM_GRADED;
  double length = 1e-300;

  for (gsize p = 0; p < n_terms; p++)
    length = fmax (length, fabs (direction[p]) / reaches[p % N_TERMS]);
  for (gsize p = n_terms; p < self->n_values; p++)
    {
      const double reach = is_graded
                               ? fmin (GAP_REACH, GRADED_GAP_SHARE * self->state->gaps[p - n_terms])
                               : GAP_REACH;

      if (direction[p] != 0)
        length = fmax (length, fabs (direction[p]) / reach);
    }

  return 1 / length;
}

/* Adds the observed information times @direction to @product. A large sample's gradient is smooth
 * enough for a short step to one side, which takes one E-step instead of two. */
static void
add_product (const Errors *self, const double *direction, double *product)
{
  const gboolean is_large = self->expectation->patterns->n_patterns >= ONE_SIDED_PATTERNS
                            && self->n_directions <= N_WARPS + TAILOR_N_CENTRES;
  const double share = (is_large ? ONE_SIDED_REACH : 1) * find_reach (self, direction);
  g_autofree double *above = g_new0 (double, self->n_values);
  g_autofree double *below = g_memdup2 (self->gradient, self->n_values * sizeof (double));

  find_gradient (self, direction, share, above);
  if (!is_large)
    find_gradient (self, direction, -share, below);
  for (gsize p = 0; p < self->n_values; p++)
    product[p] += (below[p] - above[p]) / (is_large ? share : 2 * share);
  add_prior_product (self, direction, product);
}

/* Adds the symmetric part of @f @w' to the covariances of @item's terms and steps. */
static void
correct_item (const Errors *self, gsize item, const double *f, const double *w)
{
  const TailorGapRange gaps = tailor_item_blocks_get_gaps (self->blocks, item);
  const double *f_terms = f + item * N_TERMS, *w_terms = w + item * N_TERMS;
  double f_steps[TAILOR_MAX_CATEGORIES], w_steps[TAILOR_MAX_CATEGORIES];
  TailorSteps steps;

  for (int k = 0; k < N_TERMS; k++)
    for (int l = 0; l < N_TERMS; l++)
      self->blocks->covariances[item].at[k][l] +=
          (f_terms[k] * w_terms[l] + f_terms[l] * w_terms[k]) / 2;
  if (gaps.first == gaps.end || self->blocks->step_errors == NULL)
    return;

  tailor_steps_init (&steps, self->state, item, self->state->items[item]);
  tailor_steps_spread (&steps, 0, f + self->n_items * N_TERMS + gaps.first - 1, f_steps);
  tailor_steps_spread (&steps, 0, w + self->n_items * N_TERMS + gaps.first - 1, w_steps);
  for (guint s = 1; s <= steps.n_steps; s++)
    {
      TailorStepError *error = &self->blocks->step_errors[gaps.first - 1 + s];

      error->variance += f_steps[s] * w_steps[s];
      for (int k = TAILOR_SLOPE; k <= TAILOR_INTERCEPT; k++)
        error->covariances[k] += (f_steps[s] * w_terms[k] + f_terms[k] * w_steps[s]) / 2;
    }
}

/* Turns the blocks of D⁻¹ into those of I⁻¹. Returns FALSE where the information is singular, and
 * if cancelled. */
static gboolean
correct_blocks (const Errors *self)
{
  const gsize n = self->n_directions, n_values = self->n_values;
  const gsl_matrix_view v = gsl_matrix_submatrix (self->directions, 0, 0, n, n_values);
  g_autoptr (gsl_matrix) z = gsl_matrix_calloc (n, n_values);
  g_autoptr (gsl_matrix) dz = gsl_matrix_alloc (n, n_values);
  g_autoptr (gsl_matrix) f = gsl_matrix_alloc (n, n_values);
  g_autoptr (gsl_matrix) small = gsl_matrix_alloc (n, n);

  for (gsize r = 0; r < n; r++)
    {
      if (tailor_context_is_cancelled (self->expectation->context))
        return FALSE;
      add_product (self, gsl_matrix_const_ptr (&v.matrix, r, 0), gsl_matrix_ptr (z, r, 0));
      memcpy (gsl_matrix_ptr (dz, r, 0), gsl_matrix_ptr (z, r, 0), n_values * sizeof (double));
      tailor_item_blocks_apply (self->blocks, gsl_matrix_ptr (dz, r, 0));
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
    for (gsize j = 0; j < self->n_items; j++)
      correct_item (self, j, gsl_matrix_ptr (f, r, 0), gsl_matrix_ptr (dz, r, 0));

  return TRUE;
}

gboolean
tailor_item_errors_find (const TailorState *state,
                         TailorExpectation *expectation,
                         TailorItemMatrix *covariances,
                         TailorStepError *step_errors)
{
  const gsize n_items = state->n_items;
  const gsize n_values = n_items * N_TERMS + tailor_categories_count_all (state->categories);
  g_autoptr (TailorItemBlocks) blocks =
      tailor_item_blocks_new (state, expectation, covariances, step_errors);
  g_autofree double *gradient = g_new0 (double, n_values);
  Errors work = { state, expectation, blocks, n_items, n_values, gradient };
  gboolean known;

  if (tailor_context_is_cancelled (expectation->context))
    return FALSE;

  read_expectation (&work, gradient);
  if (n_items <= MAX_EXACT_ITEMS / 2
      || (n_items <= MAX_EXACT_ITEMS && expectation->patterns->n_patterns <= MAX_EXACT_PATTERNS))
    choose_all_directions (&work);
  else
    choose_main_directions (&work);
  /* A long test's information is singular only where the grid is too coarse for it, and then the
   * blocks stand as they are. */
  known = work.n_directions == 0 || correct_blocks (&work) || n_items > MAX_EXACT_ITEMS;
  gsl_matrix_free (work.directions);

  if (tailor_grouping_is_by_booklet (expectation->patterns->grouping)
      && tailor_expectation_run (expectation, state))
    tailor_link_errors_add (state, expectation, covariances);
  if (state->anchors != NULL && tailor_expectation_run (expectation, state))
    tailor_anchors_add_errors (state, expectation, covariances);

  return known;
}
