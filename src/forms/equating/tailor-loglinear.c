#include "forms/equating/tailor-loglinear.h"

#include <gsl/gsl_linalg.h>
#include <math.h>

#include "forms/equating/tailor-equipercentile.h"

#define LEAST_AUTO_DEGREE 2
#define MOST_AUTO_DEGREE 8
#define CROSS_DEGREE 2
#define MAX_TERMS (1 + 2 * TAILOR_MAX_DEGREE + CROSS_DEGREE * CROSS_DEGREE)
#define MAX_STEPS 100
/* Fitting ends where a step would gain less than this in the log-likelihood. */
#define TOLERANCE 1e-7
/* Persons who are spread over all cells. With them the maximum exists, however many are empty. */
#define PHANTOMS 1e-4

/* A Poisson regression of the cells' counts on terms that are added one by one. */
typedef struct
{
  gsize n_cells;
  gsize n_terms;
  double *counts;
  double *terms; /* A row for each term. They are kept orthonormal, for a well-conditioned step. */
  double *logs;  /* Of the fitted counts. */
  double *fitted;
} Model;

static double
multiply (const Model *self, const double *first, const double *second, const double *weights)
{
  double sum = 0;

  for (gsize i = 0; i < self->n_cells; i++)
    sum += first[i] * second[i] * weights[i];

  return sum;
}

static double *
get_term (const Model *self, gsize term)
{
  return self->terms + term * self->n_cells;
}

/* Adds the term x^@x_power v^@v_power, unless the earlier ones hold it already. @x and @v are by
 * cell. */
static void
add_term (Model *self, const double *x, guint x_power, const double *v, guint v_power)
{
  double *term = get_term (self, self->n_terms);
  double before, after;

  for (gsize i = 0; i < self->n_cells; i++)
    term[i] = gsl_pow_uint (x[i], x_power) * gsl_pow_uint (v[i], v_power);

  before = multiply (self, term, term, self->counts);
  for (gsize t = 0; t < self->n_terms; t++)
    {
      const double *earlier = get_term (self, t);
      const double overlap = multiply (self, term, earlier, self->counts);

      for (gsize i = 0; i < self->n_cells; i++)
        term[i] -= overlap * earlier[i];
    }
  after = multiply (self, term, term, self->counts);
  if (!(after > 1e-20 * before))
    return;

  for (gsize i = 0; i < self->n_cells; i++)
    term[i] /= sqrt (after);
  self->n_terms++;
}

/* Starts with no terms, and the same count in every cell. */
static Model
start_model (const double *counts, gsize n_cells, gsize most_terms)
{
  const Model model = {
    .n_cells = n_cells,
    .counts = g_new (double, n_cells),
    .terms = g_new (double, n_cells *most_terms),
    .logs = g_new (double, n_cells),
    .fitted = g_new (double, n_cells),
  };
  double total = 0;

  for (gsize i = 0; i < n_cells; i++)
    {
      model.counts[i] = counts[i] + PHANTOMS / n_cells;
      total += model.counts[i];
    }
  for (gsize i = 0; i < n_cells; i++)
    model.logs[i] = log (total / n_cells);

  return model;
}

static void
clear_model (Model *self)
{
  g_free (self->counts);
  g_free (self->terms);
  g_free (self->logs);
  g_free (self->fitted);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Model, clear_model)

/* Sets the fitted counts to those at @length along @direction. Returns their log-likelihood. */
static double
try_step (Model *self, const double *direction, double length)
{
  double log_likelihood = 0;

  for (gsize i = 0; i < self->n_cells; i++)
    {
      const double log_count = self->logs[i] + length * direction[i];

      self->fitted[i] = exp (log_count);
      log_likelihood += self->counts[i] * log_count - self->fitted[i];
    }

  return log_likelihood;
}

/* Fills @direction with Newton's step in each cell's logarithm. Returns what it should gain. */
static double
find_direction (const Model *self, double *direction)
{
  double information[MAX_TERMS * MAX_TERMS], gradient[MAX_TERMS] = { 0 }, step[MAX_TERMS];
  const gsize n = self->n_terms;
  gsl_matrix_view matrix = gsl_matrix_view_array (information, n, n);
  gsl_vector_view known = gsl_vector_view_array (gradient, n);
  gsl_vector_view unknown = gsl_vector_view_array (step, n);
  double gain = 0;

  for (gsize t = 0; t < n; t++)
    {
      const double *term = get_term (self, t);

      for (gsize i = 0; i < self->n_cells; i++)
        gradient[t] += term[i] * (self->counts[i] - self->fitted[i]);
      for (gsize u = 0; u <= t; u++)
        information[t * n + u] = multiply (self, term, get_term (self, u), self->fitted);
      information[t * n + t] += 1e-12;
    }
  if (gsl_linalg_cholesky_decomp1 (&matrix.matrix) != GSL_SUCCESS)
    return 0;
  gsl_linalg_cholesky_solve (&matrix.matrix, &known.vector, &unknown.vector);

  memset (direction, 0, self->n_cells * sizeof (double));
  for (gsize t = 0; t < n; t++)
    {
      gain += gradient[t] * step[t] / 2;
      for (gsize i = 0; i < self->n_cells; i++)
        direction[i] += step[t] * get_term (self, t)[i];
    }

  return gain;
}

/* Goes on from the last fit by Newton's method, halving steps that overshoot. Returns the AIC. */
static double
fit (Model *self)
{
  g_autofree double *direction = g_new0 (double, self->n_cells);
  double log_likelihood = try_step (self, direction, 0);

  for (int n = 0; n < MAX_STEPS && find_direction (self, direction) > TOLERANCE; n++)
    {
      double length = 1;
      double reached = try_step (self, direction, length);

      while (!(reached >= log_likelihood) && length > 0)
        {
          length = length > 1e-12 ? length / 2 : 0;
          reached = try_step (self, direction, length);
        }
      if (length == 0)
        break;

      log_likelihood = reached;
      for (gsize i = 0; i < self->n_cells; i++)
        self->logs[i] += length * direction[i];
    }

  return 2.0 * self->n_terms - 2 * log_likelihood;
}

guint
tailor_loglinear_smooth (TailorScores *scores, guint degree)
{
  const gsize n_cells = scores->n_items + 1;
  const guint least = degree == TAILOR_DEGREE_AUTO ? LEAST_AUTO_DEGREE : degree;
  const guint most = degree == TAILOR_DEGREE_AUTO ? MOST_AUTO_DEGREE : degree;
  const double mean = tailor_scores_get_moments (scores).mean;
  g_auto (Model) model = start_model (scores->counts, n_cells, most + 1);
  g_autofree double *x = g_new (double, n_cells);
  double best = INFINITY;

  for (gsize i = 0; i < n_cells; i++)
    x[i] = (i - mean) / n_cells;

  for (guint power = 0; power <= most; power++)
    {
      double aic;

      add_term (&model, x, power, x, 0);
      if (power < MIN (least, LEAST_AUTO_DEGREE))
        continue;

      aic = fit (&model);
      if (power >= least && aic < best - TOLERANCE)
        {
          best = aic;
          degree = power;
          memcpy (scores->counts, model.fitted, n_cells * sizeof (double));
        }
    }
  tailor_equipercentile_fill_tails (scores);

  return degree;
}

void
tailor_loglinear_smooth_joint (TailorJointScores *scores, guint degree)
{
  const gsize size = (scores->top + 1) * (scores->anchor_top + 1);
  g_autoptr (TailorScores) totals = tailor_joint_scores_get_totals (scores);
  g_autoptr (TailorScores) anchors = tailor_joint_scores_get_anchors (scores);
  const guint x_degree = tailor_loglinear_smooth (totals, degree);
  const guint v_degree = tailor_loglinear_smooth (anchors, degree);
  const double x_mean = tailor_scores_get_moments (totals).mean;
  const double v_mean = tailor_scores_get_moments (anchors).mean;
  g_autofree double **cells = g_new (double *, size);
  g_autofree double *counts = g_new (double, size);
  g_autofree double *x = g_new (double, size);
  g_autofree double *v = g_new (double, size);
  g_auto (Model) model = { 0 };
  gsize n_cells = 0;

  for (gsize score = 0; score <= scores->top; score++)
    for (gsize anchor = 0; anchor <= scores->anchor_top; anchor++)
      if (tailor_joint_scores_is_possible (scores, score, anchor))
        {
          cells[n_cells] = tailor_joint_scores_at (scores, score, anchor);
          counts[n_cells] = *cells[n_cells];
          x[n_cells] = (score - x_mean) / (scores->top + 1);
          v[n_cells++] = (anchor - v_mean) / (scores->anchor_top + 1);
        }

  /* The bivariate normal is fitted first, as a start from which the higher powers converge. */
  model = start_model (counts, n_cells, MAX_TERMS);
  for (guint order = 0; order <= MAX (MAX (x_degree, v_degree), 2 * CROSS_DEGREE); order++)
    {
      for (guint x_power = 0; x_power <= order; x_power++)
        {
          const guint v_power = order - x_power;
          const gboolean is_product = x_power > 0 && v_power > 0;

          if (x_power <= x_degree && v_power <= v_degree
              && (!is_product || MAX (x_power, v_power) <= CROSS_DEGREE))
            add_term (&model, x, x_power, v, v_power);
        }
      if (order == 2)
        fit (&model);
    }
  fit (&model);

  for (gsize i = 0; i < n_cells; i++)
    *cells[i] = model.fitted[i];
}
