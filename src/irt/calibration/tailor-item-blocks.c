#include "irt/calibration/tailor-item-blocks.h"

#include <string.h>

#define N_TERMS TAILOR_N_TERMS
#define MAX_LOSS 0.75
/* The priors' spreads are themselves estimated, and real items have longer tails than a normal. So
 * the errors trust a learned prior with only this share of its precision. */
#define TRUST 0.6

gboolean
tailor_item_blocks_is_held (const TailorItemBlocks *self, gsize item, int term)
{
  const double value = self->state->items[item][term];

  if (tailor_state_is_anchor (self->state, item))
    return TRUE;

  return term == TAILOR_GUESS ? value < TAILOR_LEAST_FREE_GUESS || value > 0.99 * TAILOR_MAX_GUESS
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
find_variances (const TailorItemBlocks *self, double *variances)
{
  double informations[TAILOR_QUADRATURE_POINTS] = { 0 };

  for (gsize j = 0;
       j < self->state->n_items && !tailor_context_is_cancelled (self->expectation->context); j++)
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
find_precisions (const TailorItemBlocks *self, gsize item, double *precisions)
{
  for (int k = 0; k < N_TERMS; k++)
    precisions[k] =
        tailor_item_blocks_is_held (self, item, k) ? 1e30 : self->priors[item].precisions[k];
}

/* An item's block is Fisher's information less the posterior variance of its gradient (Louis 1982),
 * with the gradient taken as linear in ability across a posterior. */
static void
invert_block (const TailorItemBlocks *self, gsize item, const double *variances)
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
  self->covariances[item] = tailor_item_matrix_invert (&score.information, precisions);

  /* A gradient far from linear could seem to lose more than there is. */
  for (int k = 0; k < N_TERMS; k++)
    for (int l = 0; l < N_TERMS; l++)
      lost += self->covariances[item].at[k][l] * loss.at[k][l];
  for (int k = 0; k < N_TERMS; k++)
    for (int l = 0; l < N_TERMS; l++)
      score.information.at[k][l] -= fmin (1, MAX_LOSS / lost) * loss.at[k][l];
  self->covariances[item] = tailor_item_matrix_invert (&score.information, precisions);
}

/* The same for an item with points. */
static void
invert_points_block (const TailorItemBlocks *self, gsize item, const double *variances)
{
  const gsize first = self->state->categories->first[item];
  const TailorGapRange gaps = tailor_item_blocks_get_gaps (self, item);
  const gsize n_gaps = gaps.end - gaps.first;
  const TailorGapsDetails details = {
    .variances = variances,
    .steps = self->gap_steps + first,
    .errors = self->step_errors != NULL ? self->step_errors + first : NULL,
    .inverse = g_new (double, n_gaps *n_gaps),
  };
  double precisions[N_TERMS];
  TailorItemScore score;

  self->gap_covariances[item] = details.inverse;
  tailor_gaps_eliminate (self->state, item, self->state->items[item],
                         tailor_expectation_get_rows (self->expectation, item), &details, &score);
  find_precisions (self, item, precisions);
  self->covariances[item] = tailor_item_matrix_invert (&score.information, precisions);
}

static TailorItemPrior
get_trusted_prior (const TailorState *state, gsize item)
{
  TailorItemPrior prior = tailor_item_prior_get (state, item);

  for (int k = 0; k < N_TERMS; k++)
    prior.precisions[k] = fmin (prior.precisions[k], 1e8);
  /* A term that is not estimated is no member of a learned centre. */
  for (int centre = 0; centre < TAILOR_N_CENTRES; centre++)
    if (centre == 0 ? tailor_state_is_anchor (state, item)
                    : !tailor_state_has_free_asymptotes (state, item))
      prior.loadings[centre] = 0;
  if (state->model != TAILOR_FIT_RASCH)
    {
      prior.precisions[TAILOR_SLOPE] *= TRUST;
      prior.precisions[TAILOR_GUESS] *= TRUST;
    }

  return prior;
}

typedef struct
{
  TailorItemBlocks *self;
  double variances[TAILOR_QUADRATURE_ROW];
} Inversion;

static void
invert_blocks (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Inversion *inversion = user_data;
  const TailorItemBlocks *self = inversion->self;

  for (gsize j = first; j < end; j++)
    {
      self->priors[j] = get_trusted_prior (self->state, j);
      if (tailor_state_has_points (self->state, j))
        invert_points_block (self, j, inversion->variances);
      else
        invert_block (self, j, inversion->variances);
    }
}

TailorItemBlocks *
tailor_item_blocks_new (const TailorState *state,
                        const TailorExpectation *expectation,
                        TailorItemMatrix *covariances,
                        TailorStepError *step_errors)
{
  TailorItemBlocks *self = g_new (TailorItemBlocks, 1);
  Inversion inversion = { self };

  *self = (TailorItemBlocks){
    .state = state,
    .expectation = expectation,
    .covariances = covariances,
    .step_errors = step_errors,
    .priors = g_new (TailorItemPrior, state->n_items),
    .gap_steps = g_new0 (TailorGapStep, tailor_categories_count_all (state->categories)),
    .gap_covariances = g_new0 (double *, state->n_items),
  };
  find_variances (self, inversion.variances);
  tailor_parallel_for (expectation->context, state->n_items, TAILOR_ITEM_BLOCK, invert_blocks,
                       &inversion);

  return self;
}

void
tailor_item_blocks_free (TailorItemBlocks *self)
{
  for (gsize j = 0; j < self->state->n_items; j++)
    g_free (self->gap_covariances[j]);
  g_free (self->gap_covariances);
  g_free (self->gap_steps);
  g_free (self->priors);
  g_free (self);
}

TailorGapRange
tailor_item_blocks_get_gaps (const TailorItemBlocks *self, gsize item)
{
  const TailorState *state = self->state;

  if (!tailor_state_has_points (state, item) || tailor_state_is_anchor (state, item))
    return (TailorGapRange){ 0 };

  return (TailorGapRange){ state->categories->first[item] + 1,
                           state->categories->first[item + 1] - 1 };
}

void
tailor_item_blocks_apply (const TailorItemBlocks *self, double *vector)
{
  double *gaps = vector + self->state->n_items * N_TERMS;

  for (gsize j = 0; j < self->state->n_items; j++, vector += N_TERMS)
    {
      const TailorGapRange range = tailor_item_blocks_get_gaps (self, j);
      const gsize n_gaps = range.end - range.first;
      double old[TAILOR_MAX_CATEGORIES];

      memcpy (old, vector, N_TERMS * sizeof *old);
      for (int k = 0; k < N_TERMS; k++)
        {
          const double *row = self->covariances[j].at[k];

          vector[k] = tailor_item_blocks_is_held (self, j, k)
                          ? 0
                          : row[0] * old[0] + row[1] * old[1] + row[2] * old[2];
        }

      memcpy (old, gaps + range.first, n_gaps * sizeof *old);
      for (gsize k = 0; k < n_gaps; k++)
        {
          gaps[range.first + k] = 0;
          for (gsize l = 0; l < n_gaps; l++)
            gaps[range.first + k] += self->gap_covariances[j][k * n_gaps + l] * old[l];
        }
    }
}
