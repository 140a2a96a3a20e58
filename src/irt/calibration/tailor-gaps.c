#include "irt/calibration/tailor-gaps.h"

#include "irt/calibration/tailor-steps-kernel.h"

/* Under partial credit, a gap has a normal prior. */
#define USUAL_GAP 0.5
#define GAP_SPREAD 3.0
/* A graded item's gap has a gamma prior, which counts as this many persons in its category. */
#define GAP_PERSONS 0.5
#define USUAL_GRADED_GAP 1.5
/* Without priors, this share of them only keeps the equations regular. */
#define TRACE 1e-4
#define LEAST_GAP 1e-7
#define LONGEST_STEP 1.5

/* The equations of Fisher scoring, as in TailorStepsJob. */
typedef struct
{
  double *values;
  guint n_rows;
} System;

static inline double *
at (const System *self, guint row, guint column)
{
  return &self->values[(gsize) row * (self->n_rows + 1) + column];
}

/* Turns derivatives by the intercepts, which lie @stride apart from @values[stride] on, into those
 * by their mean and then by each gap. */
static void
change_to_gaps (const TailorSteps *steps, double *values, gsize stride)
{
  double total = 0, so_far = 0;

  for (guint k = 1; k <= steps->n_steps; k++)
    total += values[k * stride];
  for (guint k = 1; k <= steps->n_steps; k++)
    {
      const double own = values[k * stride];

      values[k * stride] = k == 1 ? total : so_far - tailor_steps_get_share (steps, k - 1) * total;
      so_far += own;
    }
}

/* Gap k has row k + 1. */
static void
add_priors (const System *self, const TailorSteps *steps, const double *gaps, double weight)
{
  for (guint k = 1; k < steps->n_steps; k++)
    {
      double *information = at (self, k + 1, k + 1), *gradient = at (self, k + 1, self->n_rows);

      if (steps->model == TAILOR_ITEM_GRADED)
        {
          *gradient += weight * GAP_PERSONS * (1 / gaps[k] - 1 / USUAL_GRADED_GAP);
          *information += weight * GAP_PERSONS / (gaps[k] * gaps[k]);
        }
      else
        {
          *gradient += weight * (USUAL_GAP - gaps[k]) / (GAP_SPREAD * GAP_SPREAD);
          *information += weight / (GAP_SPREAD * GAP_SPREAD);
        }
    }
}

/* The sweep operator (Goodnight 1979). Once all gaps are swept, their own block holds its inverse,
 * the rest of their rows the solutions, and the other rows the equations without them. */
static void
sweep (const System *self, guint pivot)
{
  const double inverse = 1 / fmax (*at (self, pivot, pivot), 1e-12);
  double *own = at (self, pivot, 0);

  own[pivot] = 1;
  for (guint column = 0; column <= self->n_rows; column++)
    own[column] *= inverse;
  for (guint row = 0; row < self->n_rows; row++)
    if (row != pivot)
      {
        double *other = at (self, row, 0);
        const double factor = other[pivot];

        other[pivot] = 0;
        for (guint column = 0; column <= self->n_rows; column++)
          other[column] -= factor * own[column];
      }
}

/* The intercepts are linear in their mean and the gaps, and tailor_steps_spread() is that map. */
static void
find_errors (const System *self, const TailorSteps *steps, TailorStepError *errors)
{
  double gaps[TAILOR_MAX_CATEGORIES], intercepts[TAILOR_MAX_CATEGORIES];

  for (int term = TAILOR_SLOPE; term <= TAILOR_INTERCEPT; term++)
    {
      for (guint k = 1; k < steps->n_steps; k++)
        gaps[k] = -*at (self, k + 1, term);
      tailor_steps_spread (steps, term == TAILOR_INTERCEPT, gaps, intercepts);
      for (guint k = 1; k <= steps->n_steps; k++)
        errors[k] =
            (TailorStepError){ { term == TAILOR_SLOPE ? intercepts[k] : errors[k].follows[0],
                                 intercepts[k] } };
    }

  for (guint gap = 1; gap < steps->n_steps; gap++)
    {
      tailor_steps_spread (steps, 0, at (self, gap + 1, 1), intercepts);
      for (guint k = 1; k <= steps->n_steps; k++)
        errors[k].variance += intercepts[k] * ((gap >= k) - tailor_steps_get_share (steps, gap));
    }
}

static void
solve_for_gaps (const System *self, const TailorSteps *steps, const TailorGapsDetails *details)
{
  for (guint k = 1; k < steps->n_steps && details->steps != NULL; k++)
    {
      details->steps[k].gradient = *at (self, k + 1, self->n_rows);
      details->steps[k].information = *at (self, k + 1, k + 1);
    }
  for (guint k = 1; k < steps->n_steps; k++)
    sweep (self, k + 1);

  for (guint k = 1; k < steps->n_steps && details->steps != NULL; k++)
    {
      details->steps[k].change = *at (self, k + 1, self->n_rows);
      for (int term = TAILOR_SLOPE; term <= TAILOR_INTERCEPT; term++)
        details->steps[k].follows[term] = -*at (self, k + 1, term);
    }
  for (gsize k = 1, n = steps->n_steps - 1; k <= n && details->inverse != NULL; k++)
    memcpy (details->inverse + (k - 1) * n, at (self, k + 1, 2), n * sizeof (double));
  if (details->errors != NULL)
    find_errors (self, steps, details->errors);
}

void
tailor_gaps_eliminate (const TailorState *state,
                       gsize item,
                       const double *terms,
                       const double *counts,
                       const TailorGapsDetails *details,
                       TailorItemScore *score)
{
  const gsize n = tailor_categories_count (state->categories, item);
  g_autofree double *values = g_new (double, n *(n + 1));
  const System system = { values, n };
  TailorSteps steps;
  TailorStepsJob job = { &steps, counts, details->variances, values };

  tailor_steps_init (&steps, state, item, terms);
  TAILOR_KERNEL_SELECT (tailor_steps_score, tailor_isa_get ()) (&job);
  if (details->shifts != NULL)
    memcpy (details->shifts, job.shifts, sizeof job.shifts);

  for (guint row = 0; row < n; row++)
    change_to_gaps (&steps, at (&system, row, 0), 1);
  for (guint column = 0; column <= n; column++)
    change_to_gaps (&steps, at (&system, 0, column), n + 1);
  if (!tailor_state_is_anchor (state, item))
    {
      add_priors (&system, &steps, tailor_state_get_gaps (state, item),
                  state->no_prior ? TRACE : 1);
      solve_for_gaps (&system, &steps, details);
    }

  *score = (TailorItemScore){ 0 };
  for (int k = TAILOR_SLOPE; k <= TAILOR_INTERCEPT; k++)
    {
      score->gradient[k] = *at (&system, k, n);
      for (int l = TAILOR_SLOPE; l <= TAILOR_INTERCEPT; l++)
        score->information.at[k][l] = *at (&system, k, l);
    }
}

/* Scoring trusts a quadratic, so a long step is shortened, and a graded gap never closes. */
void
tailor_gaps_move (TailorState *state,
                  const TailorState *before,
                  const TailorGapStep *steps,
                  double free_share)
{
  for (gsize j = 0; j < state->n_items && state->categories != NULL; j++)
    {
      const gboolean is_graded = tailor_state_get_item_model (state, j) == TAILOR_ITEM_GRADED;
      const double longest = LONGEST_STEP * fmax (1, fabs (state->items[j][TAILOR_SLOPE]) / 2);

      for (gsize c = state->categories->first[j] + 1; c + 1 < state->categories->first[j + 1]; c++)
        {
          double change = free_share * steps[c].change;

          for (int term = TAILOR_SLOPE; term <= TAILOR_INTERCEPT; term++)
            change += steps[c].follows[term] * (state->items[j][term] - before->items[j][term]);
          state->gaps[c] =
              before->gaps[c]
              + CLAMP (change, is_graded ? -0.75 * before->gaps[c] : -longest, longest);
        }
    }
}

void
tailor_gaps_confine (TailorState *state)
{
  for (gsize j = 0; j < state->n_items && state->categories != NULL; j++)
    if (tailor_state_get_item_model (state, j) == TAILOR_ITEM_GRADED)
      for (gsize c = state->categories->first[j] + 1; c + 1 < state->categories->first[j + 1]; c++)
        state->gaps[c] = fmax (state->gaps[c], LEAST_GAP);
}

/* As for a right-or-wrong item, the log odds among all persons are widened by a quarter. Under
 * partial credit a slope counts for each point, so points that spread widely get a lower one. */
void
tailor_gaps_start (TailorState *state, gsize item, const double *counts, double ability)
{
  double totals[TAILOR_MAX_CATEGORIES], n = 0, sum = 0, squares = 0, below = 0;
  TailorSteps steps;

  tailor_steps_init (&steps, state, item, state->items[item]);
  for (guint k = 0; k <= steps.n_steps; k++)
    {
      totals[k] = 0.5;
      for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
        totals[k] += counts[k * TAILOR_QUADRATURE_ROW + q];
      n += totals[k];
      sum += totals[k] * steps.points[k];
      squares += totals[k] * steps.points[k] * steps.points[k];
    }

  steps.slope = state->shared->slope_centre;
  if (steps.model == TAILOR_ITEM_PARTIAL_CREDIT && state->model != TAILOR_FIT_RASCH)
    steps.slope /= fmax (1.5 * sqrt (squares / n - sum * sum / (n * n)), 1);
  for (guint k = 1; k <= steps.n_steps; k++)
    {
      const double middle = (steps.points[k] + steps.points[k - 1]) / 2.0;

      below += totals[k - 1];
      steps.intercepts[k] = -steps.slope * ability;
      if (steps.model == TAILOR_ITEM_GRADED)
        steps.intercepts[k] += 1.25 * log ((n - below) / below);
      else
        /* Those who take a high step are abler than the mean. */
        steps.intercepts[k] +=
            log (totals[k] / totals[k - 1]) / tailor_steps_get_worth (&steps, k)
            - (middle - sum / n) * pow (steps.slope, 2)
                  / (1 + pow (steps.slope, 2) * (squares / n - sum * sum / (n * n)) / 2);
    }
  tailor_steps_store (&steps, state, item);
}

gsize
tailor_gaps_count (const TailorState *state)
{
  gsize n = 0;

  for (gsize j = 0; j < state->n_items && state->categories != NULL; j++)
    if (!tailor_state_is_anchor (state, j))
      n += MAX (tailor_categories_count (state->categories, j), 2) - 2;

  return n;
}
