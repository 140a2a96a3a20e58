#include "irt/calibration/tailor-steps-kernel.h"

#include "core/tailor-vector-math.h"

#define ROW TAILOR_QUADRATURE_ROW
/* No chance is smaller, so that each has a logarithm as a float. */
#define LEAST_CHANCE 1e-35
#define LEAST_LOG (-80.0)
/* A gradient far from linear could seem to lose more information than there is. */
#define MAX_LOSS 0.75

/* One category on the grid. */
typedef struct
{
  double chance[ROW];
  double rise[ROW]; /* The chance of this category or a higher one. */
  double fall[ROW]; /* 1 - rise. */
  /* The information between the intercept of its step and a shift of them all, for one person. */
  double shift[ROW];
} Curve;

static void
trace_graded (const TailorSteps *steps, Curve *curves)
{
  const guint last = steps->n_steps;

  for (guint k = 1; k <= last; k++)
#pragma omp simd
    for (int q = 0; q < ROW; q++)
      {
        const TailorLogistic boundary = tailor_logistic (
            steps->slope * tailor_quadrature_point (q) + steps->intercepts[k], 0, 1);

        curves[k].rise[q] = boundary.rise;
        curves[k].fall[q] = boundary.fall;
      }

  memcpy (curves[0].chance, curves[1].fall, sizeof curves->chance);
  memcpy (curves[last].chance, curves[last].rise, sizeof curves->chance);
  for (guint k = 1; k < last; k++)
    {
      const double width = -expm1 (steps->intercepts[k + 1] - steps->intercepts[k]);

#pragma omp simd
      for (int q = 0; q < ROW; q++)
        curves[k].chance[q] = curves[k].rise[q] * curves[k + 1].fall[q] * width + LEAST_CHANCE;
    }
}

static void
trace_partial_credit (const TailorSteps *steps, Curve *curves)
{
  const guint last = steps->n_steps;
  double peaks[ROW] = { 0 }, totals[ROW] = { 0 };

  /* The chances start as their logarithms. */
  memset (curves[0].chance, 0, sizeof curves->chance);
  for (guint k = 1; k <= last; k++)
    {
      const double worth = tailor_steps_get_worth (steps, k);

#pragma omp simd
      for (int q = 0; q < ROW; q++)
        {
          curves[k].chance[q] =
              curves[k - 1].chance[q]
              + worth * (steps->slope * tailor_quadrature_point (q) + steps->intercepts[k]);
          peaks[q] = MAX (peaks[q], curves[k].chance[q]);
        }
    }
  for (guint k = 0; k <= last; k++)
#pragma omp simd
    for (int q = 0; q < ROW; q++)
      {
        curves[k].chance[q] = exp (MAX (curves[k].chance[q] - peaks[q], LEAST_LOG));
        totals[q] += curves[k].chance[q];
      }

  for (int q = 0; q < ROW; q++)
    totals[q] = 1 / totals[q];
  for (guint k = 0; k <= last; k++)
#pragma omp simd
    for (int q = 0; q < ROW; q++)
      curves[k].chance[q] *= totals[q];
}

/* Returns: (transfer full): a curve for each category. */
static Curve *
trace (const TailorSteps *steps)
{
  Curve *curves = g_new (Curve, steps->n_steps + 1);

  if (steps->model == TAILOR_ITEM_GRADED)
    trace_graded (steps, curves);
  else
    trace_partial_credit (steps, curves);

  return curves;
}

void
TAILOR_KERNEL (tailor_steps_tabulate) (const TailorSteps *steps, float *logs)
{
  g_autofree Curve *curves = trace (steps);

  for (gsize k = 0; k <= steps->n_steps; k++)
#pragma omp simd
    for (int q = 0; q < ROW; q++)
      logs[k * ROW + q] = logf ((float) curves[k].chance[q]);
}

/* Sums over the grid, of values alone and times θ. */
typedef struct
{
  double plain;
  double by_theta;
} Sums;

static inline Sums
sum_products (const double *x, const double *y)
{
  double plain = 0, by_theta = 0;

#pragma omp simd reduction(+ : plain, by_theta)
  for (int q = 0; q < ROW; q++)
    {
      plain += x[q] * y[q];
      by_theta += x[q] * y[q] * tailor_quadrature_point (q);
    }

  return (Sums){ plain, by_theta };
}

static inline double *
get_entry (const TailorStepsJob *job, guint row, guint column)
{
  return &job->system[(gsize) row * (job->steps->n_steps + 2) + column];
}

static inline void
add_information (const TailorStepsJob *job, guint row, guint column, double value)
{
  *get_entry (job, row, column) += value;
  if (row != column)
    *get_entry (job, column, row) += value;
}

/* The slope moves the logit of every step by θ, so its gradient follows from theirs. */
static inline void
add_gradient (const TailorStepsJob *job, guint step, Sums gradient)
{
  *get_entry (job, step, job->steps->n_steps + 1) = gradient.plain;
  *get_entry (job, 0, job->steps->n_steps + 1) += gradient.by_theta;
}

/* Adds what one person at each point tells of the intercepts @u and @v. */
static inline void
add_pair (const TailorStepsJob *job,
          Curve *curves,
          const double *persons,
          guint u,
          guint v,
          const double *information)
{
  add_information (job, u, v, sum_products (persons, information).plain);
#pragma omp simd
  for (int q = 0; q < ROW; q++)
    curves[u].shift[q] += information[q];
  if (u != v)
#pragma omp simd
    for (int q = 0; q < ROW; q++)
      curves[v].shift[q] += information[q];
}

/* A boundary moves chance between the two categories beside it, at the rate rise × fall. */
static void
score_graded (const TailorStepsJob *job, Curve *curves, const double *persons)
{
  for (guint k = 1; k <= job->steps->n_steps; k++)
    {
      const double *below = job->counts + (gsize) (k - 1) * ROW, *above = below + ROW;
      double rates[ROW], residuals[ROW], own[ROW], with_previous[ROW];

#pragma omp simd
      for (int q = 0; q < ROW; q++)
        {
          const double lower = 1 / curves[k - 1].chance[q], upper = 1 / curves[k].chance[q];

          rates[q] = curves[k].rise[q] * curves[k].fall[q];
          residuals[q] = above[q] * upper - below[q] * lower;
          own[q] = rates[q] * rates[q] * (upper + lower);
          with_previous[q] = -rates[q] * lower;
        }
      add_gradient (job, k, sum_products (rates, residuals));
      add_pair (job, curves, persons, k, k, own);
      if (k == 1)
        continue;

#pragma omp simd
      for (int q = 0; q < ROW; q++)
        with_previous[q] *= curves[k - 1].rise[q] * curves[k - 1].fall[q];
      add_pair (job, curves, persons, k, k - 1, with_previous);
    }
}

/* The model is an exponential family in the steps taken. So the gradient is the persons who took a
 * step less those expected to, and the information is the covariance of taking two. */
static void
score_partial_credit (const TailorStepsJob *job, Curve *curves, const double *persons)
{
  const guint last = job->steps->n_steps;
  double rise[ROW] = { 0 }, fall[ROW] = { 0 }, taken[ROW] = { 0 };

  for (guint k = 1; k <= last; k++)
#pragma omp simd
    for (int q = 0; q < ROW; q++)
      curves[k].fall[q] = fall[q] += curves[k - 1].chance[q];

  for (guint k = last; k > 0; k--)
    {
      const double worth = tailor_steps_get_worth (job->steps, k);
      double residuals[ROW], worths[ROW];

#pragma omp simd
      for (int q = 0; q < ROW; q++)
        {
          rise[q] += curves[k].chance[q];
          taken[q] += job->counts[k * ROW + q];
          residuals[q] = taken[q] - persons[q] * rise[q];
          worths[q] = worth;
        }
      add_gradient (job, k, sum_products (worths, residuals));
      for (guint v = 1; v <= k; v++)
        {
          const double both = worth * tailor_steps_get_worth (job->steps, v);
          double covariances[ROW];

#pragma omp simd
          for (int q = 0; q < ROW; q++)
            covariances[q] = both * rise[q] * curves[v].fall[q];
          add_pair (job, curves, persons, k, v, covariances);
        }
    }
}

/* Ability that is off by e shifts every intercept by slope × e, and the gradient with them. Its
 * variance from that is lost. @on_shift is what one person at each point tells of such a shift. */
static void
subtract_doubt (const TailorStepsJob *job,
                const Curve *curves,
                const double *persons,
                const double *on_shift)
{
  const double square = job->steps->slope * job->steps->slope;
  double losses[ROW], products[ROW];

  for (int q = 0; q < ROW; q++)
    {
      const double theta = tailor_quadrature_point (q);

      losses[q] = persons[q] * fmin (job->variances[q] * square, MAX_LOSS / (on_shift[q] + 1e-300));
      *get_entry (job, 0, 0) -=
          losses[q] * pow (theta * on_shift[q], 2) + MAX_LOSS * job->variances[q] * job->shifts[q];
    }
  for (guint u = 1; u <= job->steps->n_steps; u++)
    {
      for (int q = 0; q < ROW; q++)
        products[q] = losses[q] * curves[u].shift[q];
      add_information (job, u, 0, -sum_products (products, on_shift).by_theta);
      for (guint v = 1; v <= u; v++)
        add_information (job, u, v, -sum_products (products, curves[v].shift).plain);
    }
}

void
TAILOR_KERNEL (tailor_steps_score) (TailorStepsJob *job)
{
  const gsize last = job->steps->n_steps;
  g_autofree Curve *curves = trace (job->steps);
  double persons[ROW] = { 0 }, on_shift[ROW] = { 0 }, by_theta[ROW];

  memset (job->system, 0, (last + 1) * (last + 2) * sizeof (double));
  for (gsize k = 0; k <= last; k++)
#pragma omp simd
    for (int q = 0; q < ROW; q++)
      {
        persons[q] += job->counts[k * ROW + q];
        curves[k].shift[q] = 0;
      }

  if (job->steps->model == TAILOR_ITEM_GRADED)
    score_graded (job, curves, persons);
  else
    score_partial_credit (job, curves, persons);

  for (guint k = 1; k <= last; k++)
    {
      add_information (job, k, 0, sum_products (persons, curves[k].shift).by_theta);
#pragma omp simd
      for (int q = 0; q < ROW; q++)
        on_shift[q] += curves[k].shift[q];
    }
#pragma omp simd
  for (int q = 0; q < ROW; q++)
    {
      job->shifts[q] = persons[q] * on_shift[q];
      by_theta[q] = tailor_quadrature_point (q);
    }
  *get_entry (job, 0, 0) = sum_products (job->shifts, by_theta).by_theta;

  if (job->variances != NULL)
    subtract_doubt (job, curves, persons, on_shift);
}
