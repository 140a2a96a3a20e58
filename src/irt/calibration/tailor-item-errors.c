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

#include "irt/calibration/tailor-item-errors.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <string.h>

#include "irt/calibration/tailor-anchors.h"
#include "irt/calibration/tailor-item-step.h"
#include "irt/calibration/tailor-link-errors.h"

#define N_TERMS TAILOR_N_TERMS
/* Each direction costs one or two E-steps. */
#define MAX_EXACT_ITEMS 24
#define MAX_EXACT_PATTERNS 8192
#define ONE_SIDED_PATTERNS 2000
#define ONE_SIDED_REACH 0.25
#define N_WARPS 5
#define MAX_LOSS 0.75
/* The share of a warp by which persons are moved to find its force. */
#define NUDGE 0.01
/* The priors' spreads are themselves estimated, and real items have longer tails than a normal. So
 * the errors trust a learned prior with only this share of its precision. */
#define TRUST 0.6

/* The furthest that differencing moves each term. */
static const double reaches[N_TERMS] = { 0.02, 0.02, 0.002 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC (gsl_matrix, gsl_matrix_free)

/* Matrices have a row for each direction, and a column for each term of each item. */
typedef struct
{
  const TailorState *state;
  TailorExpectation *expectation;
  gsize n_items;
  TailorItemPrior *priors;
  double *gradient;         /* At the state. */
  TailorItemMatrix *blocks; /* D⁻¹. */
  TailorGapStep *gap_steps; /* By category: how the gaps follow their items. */
  TailorStepError *step_errors;
  gsl_matrix *directions;
  gsize n_directions;
} Errors;

/* Whether a term is no parameter of the model, or rests on a limit. */
static gboolean
is_held (const Errors *self, gsize item, int term)
{
  const double value = self->state->items[item][term];

  if (tailor_state_is_anchor (self->state, item))
    return TRUE;

  return term == TAILOR_GUESS ? value < reaches[TAILOR_GUESS] || value > 0.99 * TAILOR_MAX_GUESS
                              : term == TAILOR_SLOPE && fabs (value) > 0.99 * TAILOR_MAX_SLOPE;
}

/* The gradients of an item's log-likelihood after a wrong and after a right answer. */
typedef struct
{
  double gradients[2][N_TERMS];
} Point;

static void
trace_item (const TailorState *state, gsize item, Point *points)
{
  const double ceiling = tailor_state_get_ceiling (state, item);

  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    {
      const double theta = tailor_quadrature_point (q);
      const TailorLogistic curve = tailor_item_terms_respond (state->items[item], ceiling, theta);
      const double by_terms[N_TERMS] = { curve.change * theta, curve.change, curve.fall };
      const double if_wrong = -1 / curve.wrong, if_right = 1 / curve.right;

      for (int k = 0; k < N_TERMS; k++)
        {
          points[q].gradients[0][k] = if_wrong * by_terms[k];
          points[q].gradients[1][k] = if_right * by_terms[k];
        }
    }
}

/* Fills @variances with the posterior variance of ability that is usual at each point. */
static void
find_variances (const Errors *self, double *variances)
{
  double informations[TAILOR_QUADRATURE_POINTS] = { 0 };

  for (gsize j = 0; j < self->n_items; j++)
    {
      const double *item = self->state->items[j];
      const TailorItemCounts *counts = &self->expectation->counts[j];
      Point points[TAILOR_QUADRATURE_POINTS];

      if (tailor_state_has_points (self->state, j))
        {
          double shifts[TAILOR_QUADRATURE_ROW];

          tailor_gaps_eliminate (self->state, j, item,
                                 tailor_expectation_get_rows (self->expectation, j),
                                 &(TailorGapsDetails){ .shifts = shifts }, &(TailorItemScore){ 0 });
          for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
            informations[q] += pow (item[TAILOR_SLOPE], 2) * shifts[q];
          continue;
        }

      trace_item (self->state, j, points);
      for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
        informations[q] -= (counts->wrong[q] + counts->right[q]) * pow (item[TAILOR_SLOPE], 2)
                           * points[q].gradients[0][TAILOR_INTERCEPT]
                           * points[q].gradients[1][TAILOR_INTERCEPT];
    }

  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    {
      double persons = 1e-30;

      for (gsize g = 0; g < self->state->n_populations; g++)
        persons += self->expectation->persons[g][q];
      variances[q] = persons / (persons + informations[q]);
    }
}

static void
find_precisions (const Errors *self, gsize item, double *precisions)
{
  for (int k = 0; k < N_TERMS; k++)
    precisions[k] = is_held (self, item, k) ? 1e30 : self->priors[item].precisions[k];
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

  trace_item (self->state, item, points);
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

  find_precisions (self, item, precisions);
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

/* The same for an item with points. */
static void
invert_points_block (Errors *self, gsize item, const double *variances)
{
  const gsize first = self->state->categories->first[item];
  const TailorGapsDetails details = { variances, self->gap_steps + first,
                                      self->step_errors != NULL ? self->step_errors + first
                                                                : NULL };
  double precisions[N_TERMS];
  TailorItemScore score;

  tailor_gaps_eliminate (self->state, item, self->state->items[item],
                         tailor_expectation_get_rows (self->expectation, item), &details, &score);
  find_precisions (self, item, precisions);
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
  double moves[TAILOR_QUADRATURE_POINTS];

  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    moves[q] = warp < 2 ? pow (tailor_quadrature_point (q), warp)
                        : exp (-pow (tailor_quadrature_point (q) - 1.3 * (warp - 3), 2));

  for (gsize j = 0; j < self->n_items; j++)
    {
      const gsize size =
          MAX (tailor_categories_count (self->state->categories, j), 2) * TAILOR_QUADRATURE_ROW;
      const double *rows = tailor_expectation_get_rows (self->expectation, j);
      g_autofree double *moved = g_memdup2 (rows, size * sizeof *rows);
      TailorItemScore score;

      for (gsize row = 0; row < size; row += TAILOR_QUADRATURE_ROW)
        for (int q = 1; q < TAILOR_QUADRATURE_POINTS - 1; q++)
          for (int side = -1; side <= 1; side += 2)
            moved[row + q + side] += NUDGE * side * moves[q] * rows[row + q];
      tailor_item_score (self->state, j, self->state->items[j], moved, &score);
      for (int k = 0; k < N_TERMS; k++)
        force[j * N_TERMS + k] =
            (score.gradient[k] - self->expectation->scores[j].gradient[k]) / NUDGE;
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

  self->directions = gsl_matrix_calloc (exact ? n_values : N_WARPS + TAILOR_N_CENTRES, n_values);
  for (gsize p = 0; exact && p < n_values; p++)
    if (!is_held (self, p / N_TERMS, p % N_TERMS))
      gsl_matrix_set (self->directions, self->n_directions++, p, 1);
  if (exact)
    return;

  for (int warp = 0; warp < N_WARPS; warp++)
    find_warp_force (self, warp, gsl_matrix_ptr (self->directions, self->n_directions++, 0));
  for (int centre = 0; centre < TAILOR_N_CENTRES; centre++)
    {
      const int term = tailor_centre_get_term (centre);
      double *force = gsl_matrix_ptr (self->directions, self->n_directions, 0);
      double total = 0;

      memset (force, 0, n_values * sizeof *force);
      for (gsize j = 0; j < self->n_items; j++)
        {
          force[j * N_TERMS + term] =
              is_held (self, j, term) ? 0 : self->priors[j].loadings[centre];
          total += force[j * N_TERMS + term];
        }
      self->n_directions += total > 0.5;
    }
  for (gsize v = 0; v < self->n_directions; v++)
    apply_blocks (self, gsl_matrix_ptr (self->directions, v, 0));
}

/* A prior with a learned centre ties the items to each other rather than to a fixed value. */
static void
add_prior_product (const Errors *self, const double *direction, double *product)
{
  for (gsize p = 0; p < self->n_items * N_TERMS; p++)
    product[p] += self->priors[p / N_TERMS].precisions[p % N_TERMS] * direction[p];

  for (int centre = 0; centre < TAILOR_N_CENTRES; centre++)
    {
      const int k = tailor_centre_get_term (centre);
      double pull = 0, stiffness = pow (tailor_centre_get_belief (self->state, centre).sd, -2);

      for (gsize j = 0; j < self->n_items; j++)
        {
          const double weight = self->priors[j].loadings[centre] * self->priors[j].precisions[k];

          pull += weight * direction[j * N_TERMS + k];
          stiffness += weight;
        }
      for (gsize j = 0; j < self->n_items; j++)
        product[j * N_TERMS + k] -=
            self->priors[j].loadings[centre] * self->priors[j].precisions[k] * pull / stiffness;
    }
}

static void
read_gradient (const Errors *self, double *gradient)
{
  for (gsize j = 0; j < self->n_items; j++)
    memcpy (gradient + j * N_TERMS, self->expectation->scores[j].gradient,
            N_TERMS * sizeof *gradient);
}

/* Fills @gradient with that at the state moved by @share of @direction. */
static void
find_gradient (const Errors *self, const double *direction, double share, double *gradient)
{
  const gsize n_values = self->n_items * N_TERMS;
  g_autoptr (TailorState) state = tailor_state_copy (self->state);

  for (gsize p = 0; p < n_values; p++)
    state->items[p / N_TERMS][p % N_TERMS] += share * direction[p];
  tailor_gaps_move (state, self->state, self->gap_steps, 0);
  tailor_expectation_run (self->expectation, state);
  read_gradient (self, gradient);
}

/* Adds the observed information times @direction to @product. A large sample's gradient is smooth
 * enough for a short step to one side, which takes one E-step instead of two. */
static void
add_product (const Errors *self, const double *direction, double *product)
{
  const gsize n_values = self->n_items * N_TERMS;
  const gboolean is_large = self->expectation->patterns->n_patterns >= ONE_SIDED_PATTERNS
                            && self->n_directions <= N_WARPS + TAILOR_N_CENTRES;
  g_autofree double *above = g_new (double, n_values);
  g_autofree double *below = g_memdup2 (self->gradient, n_values * sizeof (double));
  double length = 1e-300, share;

  for (gsize p = 0; p < n_values; p++)
    length = fmax (length, fabs (direction[p]) / reaches[p % N_TERMS]);
  share = (is_large ? ONE_SIDED_REACH : 1) / length;

  find_gradient (self, direction, share, above);
  if (!is_large)
    find_gradient (self, direction, -share, below);
  for (gsize p = 0; p < n_values; p++)
    product[p] += (below[p] - above[p]) / (is_large ? share : 2 * share);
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

gboolean
tailor_item_errors_find (const TailorState *state,
                         TailorExpectation *expectation,
                         TailorItemMatrix *covariances,
                         TailorStepError *step_errors)
{
  g_autofree TailorGapStep *gap_steps =
      g_new0 (TailorGapStep, tailor_categories_count_all (state->categories));
  const gsize n_items = state->n_items;
  g_autofree TailorItemPrior *priors = g_new (TailorItemPrior, n_items);
  g_autofree double *gradient = g_new (double, n_items *N_TERMS);
  Errors work = { .state = state,
                  .expectation = expectation,
                  .n_items = n_items,
                  .priors = priors,
                  .gradient = gradient,
                  .blocks = covariances,
                  .gap_steps = gap_steps,
                  .step_errors = step_errors };
  double variances[TAILOR_QUADRATURE_ROW] = { 0 };
  gboolean known;

  read_gradient (&work, gradient);
  find_variances (&work, variances);
  for (gsize j = 0; j < n_items; j++)
    {
      priors[j] = tailor_item_prior_get (state, j);
      for (int k = 0; k < N_TERMS; k++)
        priors[j].precisions[k] = fmin (priors[j].precisions[k], 1e8);
      /* A term that is not estimated is no member of a learned centre. */
      for (int centre = 0; centre < TAILOR_N_CENTRES; centre++)
        if (centre == 0 ? tailor_state_is_anchor (state, j)
                        : !tailor_state_has_free_asymptotes (state, j))
          priors[j].loadings[centre] = 0;
      if (state->model != TAILOR_FIT_RASCH)
        {
          priors[j].precisions[TAILOR_SLOPE] *= TRUST;
          priors[j].precisions[TAILOR_GUESS] *= TRUST;
        }
      if (tailor_state_has_points (state, j))
        invert_points_block (&work, j, variances);
      else
        invert_block (&work, j, variances);
    }
  choose_directions (&work);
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
