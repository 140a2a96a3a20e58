#include "irt/calibration/tailor-steps.h"

#define POINTS TAILOR_QUADRATURE_POINTS
/* A graded category takes about this share of the persons for each logit of its width. */
#define SHARE_PER_LOGIT 0.15

static void
describe_item (TailorSteps *self, const TailorState *state, gsize item)
{
  self->model = tailor_state_get_item_model (state, item);
  self->n_steps = tailor_categories_count (state->categories, item) - 1;
  self->points = state->categories->points + state->categories->first[item];
}

void
tailor_steps_init (TailorSteps *self, const TailorState *state, gsize item, const double *terms)
{
  describe_item (self, state, item);
  self->slope = terms[TAILOR_SLOPE];
  tailor_steps_spread (self, terms[TAILOR_INTERCEPT], tailor_state_get_gaps (state, item),
                       self->intercepts);
}

void
tailor_steps_spread (const TailorSteps *self, double mean, const double *gaps, double *intercepts)
{
  intercepts[1] = mean;
  for (guint k = 1; k < self->n_steps; k++)
    intercepts[1] += (1 - tailor_steps_get_share (self, k)) * gaps[k];
  for (guint k = 1; k < self->n_steps; k++)
    intercepts[k + 1] = intercepts[k] - gaps[k];
}

void
tailor_steps_store (const TailorSteps *self, TailorState *state, gsize item)
{
  double *terms = state->items[item], *gaps = tailor_state_get_gaps (state, item);

  terms[TAILOR_SLOPE] = self->slope;
  terms[TAILOR_INTERCEPT] = terms[TAILOR_GUESS] = 0;
  for (guint k = 1; k <= self->n_steps; k++)
    terms[TAILOR_INTERCEPT] +=
        self->intercepts[k]
        * (tailor_steps_get_share (self, k) - tailor_steps_get_share (self, k - 1));
  for (guint k = 1; k < self->n_steps; k++)
    gaps[k] = self->intercepts[k] - self->intercepts[k + 1];
}

static double
add_logs (double x, double y)
{
  return fmax (x, y) + log1p (exp (-fabs (x - y)));
}

/* The logarithm of the mean over @persons of exp (@slope θ - @logs), where @logs is (nullable). */
static double
average_logs (const double *persons, double slope, const double *logs)
{
  double sum = -1e300, total = 0;

  for (int q = 0; q < POINTS; q++)
    {
      sum = add_logs (sum, log (persons[q] + 1e-30) + slope * tailor_quadrature_point (q)
                               - (logs != NULL ? logs[q] : 0));
      total += persons[q] + 1e-30;
    }

  return sum - log (total);
}

/* The chance of x points is in proportion to exp (x slope θ + level x), and each intercept is the
 * difference of two neighbouring levels. */
static void
fill_partial_credit (const TailorSteps *self,
                     guint full_points,
                     const double *persons,
                     double share,
                     double *intercepts)
{
  double levels[TAILOR_MAX_CATEGORIES], log_totals[POINTS];

  for (guint x = 0; x <= full_points; x++)
    levels[x] = NAN;
  levels[self->points[0]] = 0;
  for (guint k = 1; k <= self->n_steps; k++)
    levels[self->points[k]] =
        levels[self->points[k - 1]] + tailor_steps_get_worth (self, k) * self->intercepts[k];

  for (int q = 0; q < POINTS; q++)
    {
      log_totals[q] = -1e300;
      for (const guint8 *x = self->points; x <= self->points + self->n_steps; x++)
        log_totals[q] =
            add_logs (log_totals[q], *x * self->slope * tailor_quadrature_point (q) + levels[*x]);
    }
  for (guint x = 0; x <= full_points; x++)
    if (isnan (levels[x]))
      levels[x] = log (share) - average_logs (persons, x * self->slope, log_totals);

  for (guint x = 1; x <= full_points; x++)
    intercepts[x] = levels[x] - levels[x - 1];
}

/* An empty category between others is a narrow one just below the next boundary. Empty ones at
 * either end lie beyond nearly everybody. */
static void
fill_graded (const TailorSteps *self,
             guint full_points,
             const double *persons,
             double share,
             double *intercepts)
{
  const guint lowest = self->points[0], highest = self->points[self->n_steps];
  const double width = share / SHARE_PER_LOGIT;

  for (guint k = 1; k <= self->n_steps; k++)
    {
      const double room = k > 1 ? self->intercepts[k - 1] - self->intercepts[k] : INFINITY;
      const double gap = fmin (width, room / (2 * tailor_steps_get_worth (self, k)));

      for (guint x = self->points[k - 1] + 1; x <= self->points[k]; x++)
        intercepts[x] = self->intercepts[k] + (self->points[k] - x) * gap;
    }
  for (guint x = lowest; x > 0; x--)
    intercepts[x] = fmax (intercepts[x + 1] + width,
                          average_logs (persons, -self->slope, NULL) - log (x * share));
  for (guint x = highest + 1; x <= full_points; x++)
    intercepts[x] =
        fmin (intercepts[x - 1] - width,
              log ((full_points + 1 - x) * share) - average_logs (persons, self->slope, NULL));
}

void
tailor_steps_find_thresholds (const TailorSteps *self,
                              guint full_points,
                              const double *persons,
                              double rarity,
                              double *thresholds)
{
  const guint n_empty = full_points - self->n_steps;
  double intercepts[TAILOR_MAX_CATEGORIES] = { 0 };

  if (n_empty == 0)
    memcpy (intercepts + 1, self->intercepts + 1, full_points * sizeof (double));
  else if (self->model == TAILOR_ITEM_GRADED)
    fill_graded (self, full_points, persons, rarity / n_empty, intercepts);
  else
    fill_partial_credit (self, full_points, persons, rarity / n_empty, intercepts);

  for (guint x = 1; x <= full_points; x++)
    thresholds[x - 1] = -intercepts[x] / self->slope;
}
