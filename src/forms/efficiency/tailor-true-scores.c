#include "forms/efficiency/tailor-true-scores-private.h"

#include <gsl/gsl_linalg.h>
#include <math.h>

#define EDGE 0.002    /* True scores stay this far from 0 and 1. */
#define STRAYS 0.0005 /* The share of persons whose score may be anything. */
/* The error model is not exact, least so for a short test. However many persons there are, they
 * count as no more than this many times the squared number of scores, or the fit would bend the
 * curves to make up for it. */
#define TRUST 20
#define MAX_STEPS 60
/* The gain in the log of the posterior that is not worth a step; a replicate may be rougher. */
#define TOLERANCE 0.002
#define ROUGH_TOLERANCE 0.05

/* The floor is MAX_FLOOR times a logistic function of the two parameters, weighted so. */
#define MAX_FLOOR 0.35
#define SHARED_FLOOR_SD 1.5
#define OWN_FLOOR_SD 0.15
/* A tilt of both curves at once stands for a skewed population. */
#define SHARED_TILT_SD 0.15
#define OWN_TILT_SD 0.022

/* How far the logarithm of the error variance strays from formula 18, as a share of 2k / n. */
#define DISTORTION 0.15

/* The state of one search. */
typedef struct
{
  TailorScores *scores[TAILOR_SIDES];
  TailorCompoundKernel *compound;
  TailorRowProductsKernel *multiply;
  const double *centre; /* Of the prior. */

  TailorNodeValues chances[MAX_SCORES];
  TailorNodeValues slopes[MAX_SCORES];
  /* By each parameter: the derivatives of the masses, and of one test's true scores times them. */
  TailorNodeValues mass_changes[N_HUMPS];
  TailorNodeValues zeta_changes[N_OWN];
  /* Of each fitted frequency by each parameter, and its residual, in standard errors. */
  double jacobian[N_PARAMETERS * TAILOR_SIDES * MAX_SCORES];
  double residuals[TAILOR_SIDES * MAX_SCORES];
  gsize n_cells;
} Search;

static double
node (gsize q)
{
  return q * SPACING - REACH;
}

static double
logistic (double x)
{
  return 1 / (1 + exp (-x));
}

/* Bells whose sum, with standard normal weights, is a smooth random function of deviation @size. */
static void
fill_bells (TailorNodeValues *bells, gsize n, double gap, double size)
{
  const double width = 1.2 * gap;

  for (gsize j = 0; j < n; j++)
    for (gsize q = 0; q < TAILOR_NODES; q++)
      bells[j][q] = size * sqrt (gap / width / sqrt (G_PI))
                    * exp (-pow ((node (q) - (j - (n - 1) / 2.0) * gap) / width, 2) / 2);
}

/* Centres the prior, loosely, on the logistic curve that gives the scores' mean and variance. */
static void
init_prior (Prior *self, const TailorScores *scores)
{
  const TailorScoreMoments moments = tailor_scores_get_moments (scores);
  const double n = scores->n_items;
  const double mean = CLAMP (moments.mean / n, 0.02, 0.98);
  const double true_variance =
      moments.variance * fmax (tailor_scores_get_reliability (scores), 0.1);
  const double floor = fmin (0.1, mean / 2);
  const double above = (mean - floor) / (1 - floor);
  const double share = fmin (true_variance / pow (n * (1 - floor), 2) / (above * (1 - above)), 0.8);
  const double slope = 2.1 * sqrt (share) / (1 - share);
  /* In a short test, single items show. */
  const double size = sqrt (fmax (45 / n, 1));
  /* Items of one difficulty give a logistic curve; the more they differ, the more it may wander. */
  const double freedom = (0.7 + 0.85 * sqrt (scores->k / n)) * size;

  self->tilt_sd = OWN_TILT_SD * size;
  self->log_slope = log (slope);
  self->level = log (above / (1 - above)) * sqrt (1 + 0.35 * slope * slope);
  fill_bells (self->terms + BUMP, N_BUMPS, 1, 0.07 * freedom);
  for (gsize q = 0; q < TAILOR_NODES; q++)
    {
      self->terms[LEVEL][q] = 1;
      self->terms[SLOPE][q] = 0.4;
      self->terms[TILT][q] = self->tilt_sd * node (q);
      self->terms[BEND][q] = 0.1 * freedom * (hypot (node (q), 1.5) - 1.8);
    }
}

/* The integral of @values from the middle of the grid. */
static void
integrate (const double *values, double *integral)
{
  double middle;

  integral[0] = 0;
  for (gsize q = 1; q < TAILOR_NODES; q++)
    integral[q] = integral[q - 1] + (values[q - 1] + values[q]) * (SPACING / 2);

  middle = (integral[TAILOR_NODES / 2 - 1] + integral[TAILOR_NODES / 2]) / 2;
  for (gsize q = 0; q < TAILOR_NODES; q++)
    integral[q] -= middle;
}

/* Adds to @sum the @terms from @first to @end, weighted by @weights. */
static void
add_terms (double *sum,
           const TailorNodeValues *terms,
           const double *weights,
           gsize first,
           gsize end)
{
  for (gsize j = first; j < end; j++)
    for (gsize q = 0; q < TAILOR_NODES; q++)
      sum[q] += weights[j] * terms[j][q];
}

static void
update_population (TailorTrueScores *self, Search *search)
{
  double total = 0;

  for (gsize q = 0; q < TAILOR_NODES; q++)
    self->masses[q] = -node (q) * node (q) / 2;
  add_terms (self->masses, self->humps, self->parameters, 0, N_HUMPS);

  for (gsize q = 0; q < TAILOR_NODES; q++)
    total += self->masses[q] = exp (self->masses[q]);
  for (gsize q = 0; q < TAILOR_NODES; q++)
    self->masses[q] /= total;

  for (gsize j = 0; j < N_HUMPS; j++)
    {
      double mean;

      search->multiply (self->humps[j], 1, self->masses, 1, TAILOR_NODES, &mean, 1);
      for (gsize q = 0; q < TAILOR_NODES; q++)
        search->mass_changes[j][q] = self->masses[q] * (self->humps[j][q] - mean);
    }
}

/* ζ = c + (1 - c) logistic (f), where ln f' is a weighted sum of the prior's terms. */
static void
update_test (TailorTrueScores *self, Search *search, TailorTestSide side)
{
  const Prior *prior = &self->priors[side];
  const double *own = self->parameters + OWN (side);
  const double lift =
      logistic (SHARED_FLOOR_SD * self->parameters[SHARED_FLOOR] + OWN_FLOOR_SD * own[FLOOR] - 1.2);
  const double floor = EDGE + MAX_FLOOR * lift;
  Test *test = &self->tests[side];
  TailorNodeValues slope, logit, change;

  for (gsize q = 0; q < TAILOR_NODES; q++)
    test->log_slope[q] =
        prior->log_slope + SHARED_TILT_SD * self->parameters[SHARED_TILT] * node (q);
  test->floor = floor;
  add_terms (test->log_slope, prior->terms, own, SLOPE, N_OWN);
  for (gsize q = 0; q < TAILOR_NODES; q++)
    slope[q] = exp (test->log_slope[q]);
  integrate (slope, logit);

  for (gsize q = 0; q < TAILOR_NODES; q++)
    {
      const double above = logistic (logit[q] + prior->level + own[LEVEL]);
      const double rise = (1 - EDGE - floor) * above * (1 - above);

      test->zeta[q] = floor + (1 - EDGE - floor) * above;
      test->log_rise[q] = log (rise * slope[q] + G_MINDOUBLE);
      search->zeta_changes[LEVEL][q] = self->masses[q] * rise;
      search->zeta_changes[FLOOR][q] =
          self->masses[q] * (1 - above) * MAX_FLOOR * lift * (1 - lift) * OWN_FLOOR_SD;
    }

  for (gsize j = SLOPE; j < N_OWN; j++)
    {
      for (gsize q = 0; q < TAILOR_NODES; q++)
        change[q] = slope[q] * prior->terms[j][q];
      integrate (change, search->zeta_changes[j]);
      for (gsize q = 0; q < TAILOR_NODES; q++)
        search->zeta_changes[j][q] *= search->zeta_changes[LEVEL][q];
    }
}

/* Returns minus the log-likelihood of one test's scores, and fills in its cells from @first on. */
static double
compare_scores (TailorTrueScores *self, Search *search, TailorTestSide side, gsize first)
{
  const TailorScores *scores = search->scores[side];
  const gsize n = scores->n_items + 1;
  const gsize stride = search->n_cells;
  const double n_persons = tailor_scores_get_moments (scores).n_persons;
  double *cells = search->jacobian + first;
  double *fitted = self->tests[side].fitted;
  const double weight = 1 / (1 + n_persons / (TRUST * n * n));
  double loss = 0;

  search->compound (n - 1, scores->k, self->tests[side].zeta, search->chances, search->slopes);
  search->multiply (self->masses, 1, search->chances[0], n, TAILOR_NODES, fitted, n);
  search->multiply (search->mass_changes[0], N_HUMPS, search->chances[0], n, TAILOR_NODES, cells,
                    stride);
  search->multiply (search->zeta_changes[0], N_OWN, search->slopes[0], n, TAILOR_NODES,
                    cells + OWN (side) * stride, stride);

  for (gsize x = 0; x < n; x++)
    {
      const double share = (1 - STRAYS) * fitted[x] + STRAYS / n;
      const double scale = sqrt (weight * n_persons / share);

      loss -= weight * scores->counts[x] * log (share);
      search->residuals[first + x] = (scores->counts[x] / n_persons - share) * scale;
      cells[SHARED_FLOOR * stride + x] =
          cells[(OWN (side) + FLOOR) * stride + x] * SHARED_FLOOR_SD / OWN_FLOOR_SD;
      cells[SHARED_TILT * stride + x] =
          cells[(OWN (side) + TILT) * stride + x] * SHARED_TILT_SD / self->priors[side].tilt_sd;
      for (gsize j = 0; j < N_PARAMETERS; j++)
        cells[j * stride + x] *= (1 - STRAYS) * scale;
    }

  return loss;
}

/* Brings everything up to date with the parameters. Returns minus the log of the posterior. */
static double
evaluate (TailorTrueScores *self, Search *search)
{
  double loss = 0;
  gsize first = 0;

  update_population (self, search);
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      update_test (self, search, side);
      loss += compare_scores (self, search, side, first);
      first += search->scores[side]->n_items + 1;
    }

  for (gsize j = 0; j < N_PARAMETERS; j++)
    loss += pow (self->parameters[j] - search->centre[j], 2) / 2;

  return loss;
}

/* Fills @step with that of Fisher scoring, and returns the fall in the loss that it promises. */
static double
find_step (const TailorTrueScores *self, const Search *search, double damping, double *step)
{
  double information[N_PARAMETERS][N_PARAMETERS];
  double gradient[N_PARAMETERS];
  gsl_matrix_view matrix = gsl_matrix_view_array (information[0], N_PARAMETERS, N_PARAMETERS);
  gsl_vector_view vector = gsl_vector_view_array (step, N_PARAMETERS);
  const double *rows = search->jacobian;
  const gsize n = search->n_cells;
  double promise;

  search->multiply (search->residuals, 1, rows, N_PARAMETERS, n, gradient, 0);
  for (gsize j = 0; j < N_PARAMETERS; j++)
    {
      search->multiply (rows + j * n, 1, rows, j + 1, n, information[j], 0);
      information[j][j] += 1 + damping;
      step[j] = gradient[j] -= self->parameters[j] - search->centre[j];
    }

  if (gsl_linalg_cholesky_decomp1 (&matrix.matrix) != GSL_SUCCESS
      || gsl_linalg_cholesky_svx (&matrix.matrix, &vector.vector) != GSL_SUCCESS)
    return 0;
  search->multiply (gradient, 1, step, 1, N_PARAMETERS, &promise, 0);

  return promise / 2;
}

static void
climb (TailorTrueScores *self, Search *search, double tolerance)
{
  double loss = evaluate (self, search);
  double damping = 20;

  for (guint i = 0; i < MAX_STEPS; i++)
    {
      double step[N_PARAMETERS], from[N_PARAMETERS];
      const double before = loss;
      double length = 1;

      if (find_step (self, search, damping, step) < tolerance && damping < 0.5)
        return;

      memcpy (from, self->parameters, sizeof from);
      do
        {
          for (gsize j = 0; j < N_PARAMETERS; j++)
            self->parameters[j] = from[j] + length * step[j];
          loss = evaluate (self, search);
          length /= 2;
        }
      while (!(loss < before) && length > 1e-4);

      if (!(loss < before))
        {
          memcpy (self->parameters, from, sizeof from);
          evaluate (self, search);
          return;
        }
      damping = length == 0.5 ? damping / 4 : damping;
    }
}

static void
search_mode (TailorTrueScores *self,
             const TailorScores *y,
             const TailorScores *x,
             const double *centre,
             double tolerance)
{
  const TailorScores *scores[TAILOR_SIDES] = { y, x };
  const TailorIsa isa = tailor_isa_get ();
  Search *search = g_new0 (Search, 1);

  search->compound = TAILOR_KERNEL_SELECT (tailor_compound, isa);
  search->multiply = TAILOR_KERNEL_SELECT (tailor_row_products, isa);
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      self->tests[side].n_items = scores[side]->n_items;
      self->tests[side].k = scores[side]->k;
      search->scores[side] = tailor_scores_shorten (scores[side], MAX_LENGTH);
      search->n_cells += search->scores[side]->n_items + 1;
    }

  search->centre = centre;
  climb (self, search, tolerance);

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    tailor_scores_free (search->scores[side]);
  g_free (search);
}

TailorTrueScores *
tailor_true_scores_fit (const TailorScores *y, const TailorScores *x)
{
  TailorTrueScores *self = g_new0 (TailorTrueScores, 1);

  fill_bells (self->humps, N_HUMPS, 0.6, 0.8);
  init_prior (&self->priors[TAILOR_Y], y);
  init_prior (&self->priors[TAILOR_X], x);
  search_mode (self, y, x, (double[N_PARAMETERS]){ 0 }, TOLERANCE);

  return self;
}

/* Fills @y and @x with @n standard normal numbers each, which correlate by @correlation. */
static void
draw_pairs (double *y, double *x, gsize n, double correlation, TailorRandom *random)
{
  for (gsize j = 0; j < n; j++)
    {
      y[j] = tailor_random_normal (random);
      x[j] =
          correlation * y[j] + sqrt (1 - correlation * correlation) * tailor_random_normal (random);
    }
}

static void
distort (TailorTrueScores *self, double overlap, TailorRandom *random)
{
  double weights[TAILOR_SIDES][N_HUMPS];

  draw_pairs (weights[TAILOR_Y], weights[TAILOR_X], N_HUMPS, overlap, random);
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      Test *test = &self->tests[side];

      for (gsize j = 0; j < N_HUMPS; j++)
        weights[side][j] *= DISTORTION * 2 * test->k / test->n_items;
      add_terms (test->distortion, self->humps, weights[side], 0, N_HUMPS);
    }
}

TailorTrueScores *
tailor_true_scores_refit (const TailorTrueScores *self,
                          const TailorScores *y,
                          const TailorScores *x,
                          double overlap,
                          TailorRandom *random)
{
  TailorTrueScores *copy = g_memdup2 (self, sizeof *self);
  double centre[N_PARAMETERS] = { 0 };

  if (random != NULL)
    {
      centre[SHARED_FLOOR] = tailor_random_normal (random);
      draw_pairs (centre + OWN (TAILOR_Y), centre + OWN (TAILOR_X), N_OWN, overlap, random);
      distort (copy, overlap, random);
    }
  search_mode (copy, y, x, centre, random != NULL ? ROUGH_TOLERANCE : TOLERANCE);

  return copy;
}

void
tailor_true_scores_free (TailorTrueScores *self)
{
  g_free (self);
}
