#include "stats/dif/tailor-logistic-dif.h"

#include <gsl/gsl_linalg.h>
#include <math.h>

/* The level, the group and their product. */
#define N_PREDICTORS 3
#define MAX_STEPS 30
#define MAX_HALVINGS 12
/* The fit ends when a step gains less log-likelihood than this. */
#define TOLERANCE 1e-7
/* Keeps a step finite where a predictor is constant, or parts the answers completely. */
#define RIDGE 1e-8

/* The persons who are alike in all that the regression sees. */
typedef struct
{
  double n;
  guint rank; /* Of their category, among those that occur. */
  double predictors[N_PREDICTORS];
} Cell;

/* The log odds of a rank of k or more are parameter k - 1 plus the predictors times their slopes,
 * which are the last parameters. It owns every member. */
typedef struct
{
  GArray *cells;
  double n;
  guint n_cuts;
  double *parameters;
  double null_log_likelihood;
} Regression;

static void
clear_regression (Regression *self)
{
  g_array_unref (self->cells);
  g_free (self->parameters);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Regression, clear_regression)

/* Lists the cells, and fits the cuts without predictors. Returns FALSE if there is nothing to fit.
 */
static gboolean
start_regression (Regression *self, const TailorStrata *strata)
{
  g_autofree double *totals = g_new0 (double, strata->n_categories);
  double sizes[2] = { 0 }, below = 0;
  guint n_ranks = 0;

  *self = (Regression){ g_array_new (FALSE, FALSE, sizeof (Cell)),
                        .parameters = g_new0 (double, strata->n_categories + N_PREDICTORS) };
  for (guint k = 0; k < strata->n_categories; k++)
    {
      for (gsize s = 0; s < strata->n_strata; s++)
        for (TailorGroupRole role = TAILOR_REFERENCE; role <= TAILOR_FOCAL; role++)
          {
            const Cell cell = { tailor_strata_get_counts (strata, s, role)[k],
                                n_ranks,
                                { strata->levels[s], role, strata->levels[s] * role } };

            if (cell.n > 0)
              g_array_append_val (self->cells, cell);
            totals[n_ranks] += cell.n;
            sizes[role] += cell.n;
          }
      n_ranks += totals[n_ranks] > 0;
    }
  if (n_ranks < 2 || sizes[TAILOR_REFERENCE] == 0 || sizes[TAILOR_FOCAL] == 0)
    return FALSE;

  self->n = sizes[TAILOR_REFERENCE] + sizes[TAILOR_FOCAL];
  self->n_cuts = n_ranks - 1;
  for (guint rank = 0; rank < n_ranks; rank++)
    {
      if (rank > 0)
        self->parameters[rank - 1] = log ((self->n - below) / below);
      below += totals[rank];
      self->null_log_likelihood += totals[rank] * log (totals[rank] / self->n);
    }

  return TRUE;
}

/* Adds a cell's part to the @gradient and to the lower triangle of the @information, of @size
 * parameters. Its chance is @reach - @pass, those of reaching its rank and of passing it. */
static void
add_derivatives (const Regression *self,
                 const Cell *cell,
                 double reach,
                 double pass,
                 gsize size,
                 double *gradient,
                 double *information)
{
  /* The first and the second derivatives of the log chance, by the logits of the two cuts. */
  const double by_lower = reach * (1 - reach) / (reach - pass);
  const double by_upper = -pass * (1 - pass) / (reach - pass);
  const double lower_twice = by_lower * (1 - 2 * reach - by_lower);
  const double upper_twice = by_upper * (1 - 2 * pass - by_upper), by_both = -by_lower * by_upper;
  /* The lowest rank has no lower cut, and the highest no upper one. Their derivatives are 0, so any
   * parameter may take them. */
  const gsize lower = MAX (cell->rank, 1) - 1, upper = MIN (cell->rank, self->n_cuts - 1);

  gradient[lower] += cell->n * by_lower;
  gradient[upper] += cell->n * by_upper;
  information[lower * size + lower] -= cell->n * lower_twice;
  information[upper * size + upper] -= cell->n * upper_twice;
  information[upper * size + lower] -= cell->n * by_both;
  for (gsize p = self->n_cuts; p < size; p++)
    {
      const double weight = cell->n * cell->predictors[p - self->n_cuts];

      gradient[p] += weight * (by_lower + by_upper);
      information[p * size + lower] -= weight * (lower_twice + by_both);
      information[p * size + upper] -= weight * (upper_twice + by_both);
      for (gsize q = self->n_cuts; q <= p; q++)
        information[p * size + q] -=
            weight * cell->predictors[q - self->n_cuts] * (lower_twice + upper_twice + 2 * by_both);
    }
}

/* Returns the log-likelihood at the first @size of these @parameters, and fills in its derivatives.
 */
static double
evaluate (const Regression *self,
          const double *parameters,
          gsize size,
          double *gradient,
          double *information)
{
  double log_likelihood = 0;

  memset (gradient, 0, size * sizeof *gradient);
  memset (information, 0, size * size * sizeof *information);
  for (guint c = 0; c < self->cells->len; c++)
    {
      const Cell *cell = &g_array_index (self->cells, Cell, c);
      double shift = 0, reach = 1, pass = 0;

      for (gsize p = self->n_cuts; p < size; p++)
        shift += parameters[p] * cell->predictors[p - self->n_cuts];
      if (cell->rank > 0)
        reach = 1 / (1 + exp (-parameters[cell->rank - 1] - shift));
      if (cell->rank < self->n_cuts)
        pass = 1 / (1 + exp (-parameters[cell->rank] - shift));
      if (!(reach > pass))
        return -INFINITY;
      log_likelihood += cell->n * log (reach - pass);
      add_derivatives (self, cell, reach, pass, size, gradient, information);
    }

  return log_likelihood;
}

static gboolean
solve (double *information, const double *gradient, gsize size, double *step)
{
  gsl_matrix_view matrix = gsl_matrix_view_array (information, size, size);
  gsl_vector_view vector =
      gsl_vector_view_array (memcpy (step, gradient, size * sizeof *step), size);

  gsl_matrix_add_diagonal (&matrix.matrix, RIDGE);

  return gsl_linalg_cholesky_decomp1 (&matrix.matrix) == GSL_SUCCESS
         && gsl_linalg_cholesky_svx (&matrix.matrix, &vector.vector) == GSL_SUCCESS;
}

/* Newton's method for the first @n_predictors, from the fit so far. Returns the log-likelihood. */
static double
fit (Regression *self, guint n_predictors)
{
  const gsize size = self->n_cuts + n_predictors;
  g_autofree double *gradient = g_new (double, size);
  g_autofree double *information = g_new (double, size *size);
  g_autofree double *step = g_new (double, size);
  g_autofree double *trial = g_new (double, size);
  double best = evaluate (self, self->parameters, size, gradient, information), gain = INFINITY;

  for (guint s = 0; s < MAX_STEPS && gain > TOLERANCE && solve (information, gradient, size, step);
       s++)
    {
      gain = -INFINITY;
      for (int halvings = 0; halvings < MAX_HALVINGS && gain < -TOLERANCE; halvings++)
        {
          for (gsize p = 0; p < size; p++)
            trial[p] = self->parameters[p] + ldexp (step[p], -halvings);
          gain = evaluate (self, trial, size, gradient, information) - best;
        }
      if (gain > 0)
        {
          memcpy (self->parameters, trial, size * sizeof *trial);
          best += gain;
        }
    }

  return best;
}

static double
get_r2 (const Regression *self, double log_likelihood)
{
  return expm1 (2 * (self->null_log_likelihood - log_likelihood) / self->n)
         / expm1 (2 * self->null_log_likelihood / self->n);
}

TailorLogisticDif
tailor_logistic_dif_test (const TailorStrata *strata)
{
  g_auto (Regression) regression = { NULL };
  double level, group, product;

  if (!start_regression (&regression, strata))
    return (TailorLogisticDif){ NAN, NAN, NAN };

  level = fit (&regression, 1);
  group = fit (&regression, 2);
  product = fit (&regression, 3);

  return (TailorLogisticDif){ 2 * fdim (group, level), 2 * fdim (product, group),
                              get_r2 (&regression, product) - get_r2 (&regression, level) };
}

double
tailor_logistic_dif_find_slope (const TailorStrata *strata)
{
  g_auto (Regression) regression = { NULL };

  if (!start_regression (&regression, strata))
    return NAN;
  fit (&regression, 2);

  return regression.parameters[regression.n_cuts];
}
