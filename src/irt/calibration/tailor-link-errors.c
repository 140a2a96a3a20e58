/* Suppose that the persons of each population lie off their estimated places by a shift and a
 * stretch about their mean. To an item, that is a change in its intercept and slope. The items that
 * populations share resist such moves, which gives the moves an information S; an item's terms then
 * follow them by a matrix G. If the populations were known, sampling would hold the moves with a
 * further precision K. As they are estimated, it holds only the mean and spread of the first group,
 * with a precision E. So an item's covariance grows by
 *
 *   G ((S + E)⁻¹ - (S + K)⁻¹) G'. */

#include "irt/calibration/tailor-link-errors.h"

#include <gsl/gsl_linalg.h>

#include "irt/calibration/tailor-item-step.h"
#include "irt/calibration/tailor-population-step.h"
#include "irt/calibration/tailor-population.h"

#define N_TERMS TAILOR_N_TERMS

/* Each population has a shift and then a stretch. */
enum
{
  SHIFT,
  STRETCH,
  N_MOVES,
};

typedef struct
{
  double n_persons;
  double mean;
  double sd;
} Summary;

/* A column of G that is not 0. */
typedef struct
{
  gsize move;
  double forces[N_TERMS]; /* The change in the item's gradient. */
  double follows[N_TERMS];
} Response;

typedef struct
{
  const TailorState *state;
  const TailorExpectation *expectation;
  Summary *summaries;
  gsize n_moves;
} Links;

static double
dot (const double *x, const double *y)
{
  return x[0] * y[0] + x[1] * y[1] + x[2] * y[2];
}

static double
get_share (const Links *self, gsize population, gsize item)
{
  const TailorGrouping *grouping = self->expectation->patterns->grouping;

  return grouping->answered_shares[population * grouping->n_items + item];
}

/* The information that @population gives on @item. It does not depend on what they answered. */
static TailorItemMatrix
get_information (const Links *self, gsize population, gsize item)
{
  const double share = get_share (self, population, item);
  const gsize n_categories = MAX (tailor_categories_count (self->state->categories, item), 2);
  g_autofree double *rows = g_new0 (double, n_categories *TAILOR_QUADRATURE_ROW);
  TailorItemScore score;

  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    rows[q] = share * self->expectation->persons[population][q];
  tailor_item_score (self->state, item, self->state->items[item], rows, &score);

  return score.information;
}

/* Fills @responses with those of @item, and returns their number. Adds the item's part of S to
 * @information (nullable). */
static gsize
find_responses (const Links *self, gsize item, Response *responses, gsl_matrix *information)
{
  const double slope = self->state->items[item][TAILOR_SLOPE];
  TailorItemMatrix total = { 0 }, inverse;
  gsize n = 0;

  for (gsize p = 0; p < self->state->n_populations; p++)
    {
      const double changes[N_MOVES][N_TERMS] = {
        [SHIFT] = { [TAILOR_INTERCEPT] = slope },
        [STRETCH] = { [TAILOR_SLOPE] = slope,
                      [TAILOR_INTERCEPT] = -slope * self->summaries[p].mean },
      };
      TailorItemMatrix own;

      if (get_share (self, p, item) == 0)
        continue;

      own = get_information (self, p, item);
      for (int k = 0; k < N_TERMS * N_TERMS; k++)
        total.at[k / N_TERMS][k % N_TERMS] += own.at[k / N_TERMS][k % N_TERMS];
      for (int m = 0; m < N_MOVES; m++, n++)
        {
          responses[n].move = N_MOVES * p + m;
          for (int k = 0; k < N_TERMS; k++)
            responses[n].forces[k] = dot (own.at[k], changes[m]);
          for (int l = 0; information != NULL && l < N_MOVES; l++)
            *gsl_matrix_ptr (information, N_MOVES * p + m, N_MOVES * p + l) +=
                dot (responses[n].forces, changes[l]);
        }
    }

  inverse =
      tailor_item_matrix_invert (&total, tailor_item_prior_get (self->state, item).precisions);
  for (gsize r = 0; r < n; r++)
    {
      for (int k = 0; k < N_TERMS; k++)
        responses[r].follows[k] = dot (inverse.at[k], responses[r].forces);
      for (gsize s = 0; information != NULL && s < n; s++)
        *gsl_matrix_ptr (information, responses[r].move, responses[s].move) -=
            dot (responses[r].follows, responses[s].forces);
    }

  return n;
}

/* The precision of a move of a population of @n_persons. */
static double
get_sampling_precision (const Links *self, gsize move, double n_persons)
{
  return move % N_MOVES == SHIFT ? n_persons / pow (self->summaries[move / N_MOVES].sd, 2)
                                 : 2 * n_persons;
}

/* Adds to @information the precision with which sampling holds the mean of the first group within
 * @set, or for a @power of 2 its mean square. */
static void
hold_moment (const Links *self, gsize set, int power, gsl_matrix *information)
{
  const TailorGrouping *grouping = self->expectation->patterns->grouping;
  g_autofree double *effects = g_new0 (double, self->n_moves);
  double variance = 1e-9;

  for (gsize p = 0; p < grouping->n_populations; p++)
    {
      const Summary *summary = &self->summaries[p];

      if (grouping->group_of_population[p] != 0 || grouping->set_of_population[p] != set)
        continue;
      effects[N_MOVES * p + SHIFT] = summary->n_persons * (power == 1 ? 1 : summary->mean);
      effects[N_MOVES * p + STRETCH] =
          power == 1 ? 0 : summary->n_persons * summary->sd * summary->sd;
    }
  for (gsize m = 0; m < self->n_moves; m++)
    variance += effects[m] * effects[m]
                / get_sampling_precision (self, m, self->summaries[m / N_MOVES].n_persons + 1);

  for (gsize m = 0; m < self->n_moves; m++)
    for (gsize l = 0; effects[m] != 0 && l < self->n_moves; l++)
      *gsl_matrix_ptr (information, m, l) += effects[m] * effects[l] / variance;
}

/* Turns S in @information into (S + E)⁻¹ - (S + K)⁻¹. The populations' priors are part of both. */
static gboolean
find_extra_covariance (const Links *self, gsl_matrix *information)
{
  gsl_matrix *known = gsl_matrix_alloc (self->n_moves, self->n_moves);
  gboolean found;

  for (gsize m = 0; m < self->n_moves; m++)
    *gsl_matrix_ptr (information, m, m) += get_sampling_precision (
        self, m, m % N_MOVES == SHIFT ? TAILOR_MEAN_PERSONS : TAILOR_VARIANCE_PERSONS);
  gsl_matrix_memcpy (known, information);
  for (gsize m = 0; m < self->n_moves; m++)
    *gsl_matrix_ptr (known, m, m) +=
        get_sampling_precision (self, m, self->summaries[m / N_MOVES].n_persons);
  for (gsize set = 0; set < self->expectation->patterns->grouping->n_sets; set++)
    for (int power = 1; power <= 2; power++)
      hold_moment (self, set, power, information);

  found = gsl_linalg_cholesky_decomp1 (information) == GSL_SUCCESS
          && gsl_linalg_cholesky_invert (information) == GSL_SUCCESS
          && gsl_linalg_cholesky_decomp1 (known) == GSL_SUCCESS
          && gsl_linalg_cholesky_invert (known) == GSL_SUCCESS;
  gsl_matrix_sub (information, known);
  gsl_matrix_free (known);

  return found;
}

static void
add_to_item (const Response *responses,
             gsize n,
             const gsl_matrix *extra,
             TailorItemMatrix *covariance)
{
  for (gsize r = 0; r < n; r++)
    {
      double row[N_TERMS] = { 0 };

      for (gsize s = 0; s < n; s++)
        for (int l = 0; l < N_TERMS; l++)
          row[l] += gsl_matrix_get (extra, responses[r].move, responses[s].move)
                    * responses[s].follows[l];
      for (int k = 0; k < N_TERMS; k++)
        for (int l = 0; l < N_TERMS; l++)
          covariance->at[k][l] += responses[r].follows[k] * row[l];
    }
}

void
tailor_link_errors_add (const TailorState *state,
                        const TailorExpectation *expectation,
                        TailorItemMatrix *covariances)
{
  const gsize n_moves = N_MOVES * state->n_populations;
  g_autofree Summary *summaries = g_new (Summary, state->n_populations);
  g_autofree Response *responses = g_new (Response, n_moves);
  const Links links = { state, expectation, summaries, n_moves };
  gsl_matrix *matrix = gsl_matrix_calloc (n_moves, n_moves);

  for (gsize p = 0; p < state->n_populations; p++)
    summaries[p].n_persons =
        tailor_population_measure (expectation->persons[p], &summaries[p].mean, &summaries[p].sd);
  for (gsize j = 0; j < state->n_items; j++)
    find_responses (&links, j, responses, matrix);
  if (find_extra_covariance (&links, matrix))
    for (gsize j = 0; j < state->n_items; j++)
      add_to_item (responses, find_responses (&links, j, responses, NULL), matrix, &covariances[j]);
  gsl_matrix_free (matrix);
}
