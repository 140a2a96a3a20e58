#include "forms/efficiency/tailor-true-scores-private.h"

#include <gsl/gsl_linalg.h>
#include <math.h>

#include "irt/tailor-item.h"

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

/* A tilt of both curves at once stands for a skewed population. */
#define SHARED_TILT_SD 0.15
#define OWN_TILT_SD 0.022

/* How far the logarithm of the error variance strays from formula 18, as a share of 2k / n. */
#define DISTORTION 0.15

/* The data have a cell for each score of a test, and two for its asymptotes. */
#define MAX_CELLS (TAILOR_SIDES * (MAX_SCORES + 2) + TAILOR_ROW_MULTIPLE)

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
  TailorNodeValues mass_changes[N_POPULATION_BELLS];
  TailorNodeValues zeta_changes[N_OWN];
  /* The derivatives of that test's guessing and slips by their logits. */
  double floor_change;
  double ceiling_change;
  /* Of each fitted frequency by each parameter, and its residual, in standard errors. */
  double jacobian[N_PARAMETERS * MAX_CELLS];
  double residuals[MAX_CELLS];
  gsize n_cells;

  /* Half the log determinant of the posterior's curvature, at the latest find_step(). */
  double log_narrowing;
} Search;

static double
node (gsize q)
{
  return q * SPACING - REACH;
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
init_prior (Prior *self, const Format *format, const TailorScores *scores)
{
  const TailorScoreMoments moments = tailor_scores_get_moments (scores);
  const double n = scores->n_items;
  const double mean = CLAMP (moments.mean / n, 0.02, 0.98);
  const double true_variance =
      moments.variance * fmax (tailor_scores_get_reliability (scores), 0.1);
  const double floor = fmin (format->usual_floor, 0.8 * mean);
  const double above = (mean - floor) / (1 - floor);
  const double share = fmin (true_variance / pow (n * (1 - floor), 2) / (above * (1 - above)), 0.8);
  const double slope = 2.1 * sqrt (share) / (1 - share);
  /* In a short test, single items show. */
  const double size = sqrt (fmax (45 / n, 1));
  /* Items of one difficulty give a logistic curve; the more they differ, the more the curve may
   * depart from it. */
  const double freedom = (0.7 + 0.85 * sqrt (scores->k / n)) * size;

  self->format = *format;
  self->tilt_sd = OWN_TILT_SD * size;
  self->log_slope = log (slope);
  self->level = log (above / (1 - above)) * sqrt (1 + 0.35 * slope * slope);
  fill_bells (self->terms + BELL, N_SLOPE_BELLS, 1, 0.07 * freedom);
  for (gsize q = 0; q < TAILOR_NODES; q++)
    {
      self->terms[SLOPE][q] = format->slope_sd;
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
update_population (TailorTrueScoreFit *self, Search *search)
{
  double means[N_POPULATION_BELLS];
  double total = 0;

  for (gsize q = 0; q < TAILOR_NODES; q++)
    self->masses[q] = -node (q) * node (q) / 2;
  add_terms (self->masses, self->bells, self->parameters, 0, N_POPULATION_BELLS);

  for (gsize q = 0; q < TAILOR_NODES; q++)
    total += self->masses[q] = exp (self->masses[q]);
  for (gsize q = 0; q < TAILOR_NODES; q++)
    self->masses[q] /= total;

  search->multiply (self->masses, 1, self->bells[0], N_POPULATION_BELLS, TAILOR_NODES, means, 0);
  for (gsize j = 0; j < N_POPULATION_BELLS; j++)
    {
      const double mean = means[j];

      for (gsize q = 0; q < TAILOR_NODES; q++)
        search->mass_changes[j][q] = self->masses[q] * (self->bells[j][q] - mean);
    }
}

/* The distance of an asymptote from 0 or 1. @change gets its derivative by the logit. */
static double
place_asymptote (const AsymptotePrior *asymptote, double own, double shared, double *change)
{
  const double share =
      tailor_logistic (asymptote->centre + asymptote->own_sd * own + asymptote->shared_sd * shared,
                       0, 1)
          .rise;

  *change = asymptote->most * share * (1 - share);

  return EDGE + asymptote->most * share;
}

/* ζ = floor + (ceiling - floor) logistic (f), where ln f' is a weighted sum of the prior's terms.
 */
static void
update_test (TailorTrueScoreFit *self, Search *search, TailorTestSide side)
{
  const Prior *prior = &self->priors[side];
  const double *own = self->parameters + OWN (side);
  const Format *format = &prior->format;
  Test *test = &self->tests[side];
  TailorNodeValues slope, logit, by_logit, change;

  test->floor = place_asymptote (&format->floor, own[FLOOR], self->parameters[SHARED_FLOOR],
                                 &search->floor_change);
  test->ceiling = 1 - place_asymptote (&format->ceiling, own[CEILING], 0, &search->ceiling_change);

  for (gsize q = 0; q < TAILOR_NODES; q++)
    test->log_slope[q] =
        prior->log_slope + SHARED_TILT_SD * self->parameters[SHARED_TILT] * node (q);

  add_terms (test->log_slope, prior->terms, own, SLOPE, N_OWN);
  for (gsize q = 0; q < TAILOR_NODES; q++)
    slope[q] = exp (test->log_slope[q]);
  integrate (slope, logit);

  for (gsize q = 0; q < TAILOR_NODES; q++)
    {
      const TailorLogistic curve = tailor_logistic (
          logit[q] + prior->level + format->level_sd * own[LEVEL], test->floor, test->ceiling);

      test->zeta[q] = curve.right;
      test->rise[q] = curve.change * slope[q];
      by_logit[q] = self->masses[q] * curve.change;
      search->zeta_changes[LEVEL][q] = by_logit[q] * format->level_sd;
      search->zeta_changes[FLOOR][q] =
          self->masses[q] * curve.fall * search->floor_change * format->floor.own_sd;
      search->zeta_changes[CEILING][q] =
          -self->masses[q] * curve.rise * search->ceiling_change * format->ceiling.own_sd;
    }

  for (gsize j = SLOPE; j < N_OWN; j++)
    {
      for (gsize q = 0; q < TAILOR_NODES; q++)
        change[q] = slope[q] * prior->terms[j][q];
      integrate (change, search->zeta_changes[j]);
      for (gsize q = 0; q < TAILOR_NODES; q++)
        search->zeta_changes[j][q] *= by_logit[q];
    }
}

/* Returns minus the log-likelihood of one test's scores, and fills in its cells from @first on. */
static double
compare_scores (TailorTrueScoreFit *self, Search *search, TailorTestSide side, gsize first)
{
  const TailorScores *scores = search->scores[side];
  const gsize n = scores->n_items + 1;
  const gsize stride = search->n_cells;
  const AsymptotePrior *floor = &self->priors[side].format.floor;
  const double n_persons = tailor_scores_get_moments (scores).n_persons;
  double *cells = search->jacobian + first;
  double *fitted = self->tests[side].fitted;
  const double weight = 1 / (1 + n_persons / (TRUST * n * n));
  double loss = 0;

  search->compound (n - 1, scores->k, self->tests[side].zeta, search->chances, search->slopes);
  search->multiply (self->masses, 1, search->chances[0], n, TAILOR_NODES, fitted, n);
  search->multiply (search->mass_changes[0], N_POPULATION_BELLS, search->chances[0], n,
                    TAILOR_NODES, cells, stride);
  search->multiply (search->zeta_changes[0], N_OWN, search->slopes[0], n, TAILOR_NODES,
                    cells + OWN (side) * stride, stride);

  for (gsize x = 0; x < n; x++)
    {
      const double share = (1 - STRAYS) * fitted[x] + STRAYS / n;
      const double scale = sqrt (weight * n_persons / share);

      loss -= weight * scores->counts[x] * log (share);
      search->residuals[first + x] = (scores->counts[x] / n_persons - share) * scale;
      cells[SHARED_FLOOR * stride + x] =
          cells[(OWN (side) + FLOOR) * stride + x] * floor->shared_sd / floor->own_sd;
      cells[SHARED_TILT * stride + x] =
          cells[(OWN (side) + TILT) * stride + x] * SHARED_TILT_SD / self->priors[side].tilt_sd;
      for (gsize j = 0; j < N_PARAMETERS; j++)
        cells[j * stride + x] *= (1 - STRAYS) * scale;
    }

  return loss;
}

/* The same for the two cells that set the test's floor and ceiling against those that its answers
 * show. */
static double
compare_asymptotes (const TailorTrueScoreFit *self,
                    Search *search,
                    TailorTestSide side,
                    gsize first)
{
  const Prior *prior = &self->priors[side];
  const TailorAsymptote *guessing = &prior->asymptotes.guessing, *slips = &prior->asymptotes.slips;
  const gsize stride = search->n_cells;
  double *cells = search->jacobian + first;
  double *residuals = search->residuals + first;

  residuals[0] = (guessing->value - self->tests[side].floor) / guessing->error;
  cells[(OWN (side) + FLOOR) * stride] =
      search->floor_change * prior->format.floor.own_sd / guessing->error;
  cells[SHARED_FLOOR * stride] =
      search->floor_change * prior->format.floor.shared_sd / guessing->error;

  residuals[1] = (slips->value - (1 - self->tests[side].ceiling)) / slips->error;
  cells[(OWN (side) + CEILING) * stride + 1] =
      search->ceiling_change * prior->format.ceiling.own_sd / slips->error;

  return (residuals[0] * residuals[0] + residuals[1] * residuals[1]) / 2;
}

/* Brings everything up to date with the parameters. Returns minus the log of the posterior. */
static double
evaluate (TailorTrueScoreFit *self, Search *search)
{
  double loss = 0;
  gsize first = 0;

  update_population (self, search);
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      update_test (self, search, side);
      loss += compare_scores (self, search, side, first);
      first += search->scores[side]->n_items + 1;
      loss += compare_asymptotes (self, search, side, first);
      first += 2;
    }

  for (gsize j = 0; j < N_PARAMETERS; j++)
    loss += pow (self->parameters[j] - search->centre[j], 2) / 2;

  return loss;
}

/* Fills @step with that of Fisher scoring, and returns the fall in the loss that it promises. */
static double
find_step (const TailorTrueScoreFit *self, Search *search, double damping, double *step)
{
  double information[N_PARAMETERS][N_PARAMETERS];
  double gradient[N_PARAMETERS];
  gsl_matrix_view matrix = gsl_matrix_view_array (information[0], N_PARAMETERS, N_PARAMETERS);
  gsl_vector_view vector = gsl_vector_view_array (step, N_PARAMETERS);
  const double *rows = search->jacobian;
  const gsize n = search->n_cells;
  double promise = 0;

  search->multiply (search->residuals, 1, rows, N_PARAMETERS, n, gradient, 0);
  /* Only the lower triangle is read. */
  for (gsize j = 0; j < N_PARAMETERS; j += 2)
    search->multiply (rows + j * n, MIN (2, N_PARAMETERS - j), rows, MIN (j + 2, N_PARAMETERS), n,
                      information[j], N_PARAMETERS);
  for (gsize j = 0; j < N_PARAMETERS; j++)
    {
      information[j][j] += 1 + damping;
      step[j] = gradient[j] -= self->parameters[j] - search->centre[j];
    }

  if (gsl_linalg_cholesky_decomp1 (&matrix.matrix) != GSL_SUCCESS
      || gsl_linalg_cholesky_svx (&matrix.matrix, &vector.vector) != GSL_SUCCESS)
    return 0;

  search->log_narrowing = 0;
  for (gsize j = 0; j < N_PARAMETERS; j++)
    search->log_narrowing += log (information[j][j]);
  for (gsize j = 0; j < N_PARAMETERS; j++)
    promise += gradient[j] * step[j];

  return promise / 2;
}

/* Returns the loss at the mode. */
static double
climb (TailorTrueScoreFit *self, Search *search, double tolerance)
{
  double loss = evaluate (self, search);
  double damping = 20;

  for (guint i = 0; i < MAX_STEPS; i++)
    {
      double step[N_PARAMETERS], from[N_PARAMETERS];
      const double before = loss;
      double length = 1;

      if (find_step (self, search, damping, step) < tolerance && damping < 0.5)
        break;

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
          return evaluate (self, search);
        }
      /* A full step that gained shows that longer ones can be trusted. */
      if (length == 0.5)
        damping /= 4;
    }

  return loss;
}

/* Returns the logarithm of the evidence. */
static double
search_mode (TailorTrueScoreFit *self,
             const TailorScores *const *scores,
             const double *centre,
             double tolerance)
{
  const TailorIsa isa = tailor_isa_get ();
  Search *search = g_new0 (Search, 1);
  double log_evidence, step[N_PARAMETERS];

  search->compound = TAILOR_KERNEL_SELECT (tailor_compound, isa);
  search->multiply = TAILOR_KERNEL_SELECT (tailor_row_products, isa);
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      self->tests[side].n_items = scores[side]->n_items;
      self->tests[side].k = scores[side]->k;
      search->scores[side] = tailor_scores_shorten (scores[side], MAX_LENGTH);
      search->n_cells += search->scores[side]->n_items + 1 + 2;
    }

  /* The cells that this adds stay zero. */
  search->n_cells += -search->n_cells % TAILOR_ROW_MULTIPLE;
  search->centre = centre;
  log_evidence = -climb (self, search, tolerance);
  if (tolerance == TOLERANCE)
    find_step (self, search, 0, step);
  log_evidence -= search->log_narrowing;

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    tailor_scores_free (search->scores[side]);
  g_free (search);

  return log_evidence;
}

double
tailor_true_score_fit_init (TailorTrueScoreFit *self,
                            const TailorScores *const *scores,
                            const TailorAsymptotes *asymptotes,
                            const Format *const *formats,
                            const TailorTrueScoreFit *start)
{
  if (start != NULL)
    {
      memcpy (self->bells, start->bells, sizeof self->bells);
      memcpy (self->parameters, start->parameters, N_POPULATION_BELLS * sizeof (double));
    }
  else
    fill_bells (self->bells, N_POPULATION_BELLS, 0.6, 0.8);
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      init_prior (&self->priors[side], formats[side], scores[side]);
      self->priors[side].asymptotes = asymptotes[side];
    }

  return search_mode (self, scores, (double[N_PARAMETERS]){ 0 }, TOLERANCE);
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
distort (TailorTrueScoreFit *self, double overlap, TailorRandom *random)
{
  double weights[TAILOR_SIDES][N_POPULATION_BELLS];

  draw_pairs (weights[TAILOR_Y], weights[TAILOR_X], N_POPULATION_BELLS, overlap, random);
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      Test *test = &self->tests[side];

      for (gsize j = 0; j < N_POPULATION_BELLS; j++)
        weights[side][j] *= DISTORTION * 2 * test->k / test->n_items;
      add_terms (test->distortion, self->bells, weights[side], 0, N_POPULATION_BELLS);
    }
}

static void
move_asymptote (TailorAsymptote *asymptote, double deviate)
{
  if (isfinite (asymptote->error))
    asymptote->value += asymptote->error * deviate;
}

static void
redraw_asymptotes (TailorTrueScoreFit *self, double overlap, TailorRandom *random)
{
  double deviates[TAILOR_SIDES][2];

  draw_pairs (deviates[TAILOR_Y], deviates[TAILOR_X], 2, overlap, random);
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      move_asymptote (&self->priors[side].asymptotes.guessing, deviates[side][0]);
      move_asymptote (&self->priors[side].asymptotes.slips, deviates[side][1]);
    }
}

void
tailor_true_score_fit_update (TailorTrueScoreFit *self,
                              const TailorScores *const *scores,
                              double overlap,
                              TailorRandom *random)
{
  double centre[N_PARAMETERS] = { 0 };

  if (random != NULL)
    {
      centre[SHARED_FLOOR] = tailor_random_normal (random);
      draw_pairs (centre + OWN (TAILOR_Y), centre + OWN (TAILOR_X), N_OWN, overlap, random);
      distort (self, overlap, random);
      redraw_asymptotes (self, overlap, random);
    }
  search_mode (self, scores, centre, random != NULL ? ROUGH_TOLERANCE : TOLERANCE);
}
