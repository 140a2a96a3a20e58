#include "irt/calibration/tailor-fit.h"

#include <string.h>

#include "irt/calibration/tailor-accelerator.h"
#include "irt/calibration/tailor-anchors.h"
#include "irt/calibration/tailor-item-step.h"
#include "irt/calibration/tailor-population-step.h"
#include "irt/calibration/tailor-population.h"
#include "irt/calibration/tailor-slips.h"

#define MAX_ITERATIONS 500
/* The most plain steps after an extrapolation that lost ground. */
#define LONGEST_REST 6
/* With this many answers to each item, the priors hardly count beside the likelihood. */
#define AMPLE_ANSWERS 10000.0
/* The log-likelihood that an extrapolation may then lose: the next plain step wins it back. */
#define AMPLE_SLACK 5.0
/* A change in the log-likelihood that no test could tell from none. */
#define NO_CHANGE 0.1
/* See is_on_plateau(). The step is in standard errors. */
#define PLATEAU_ITERATIONS 20
#define PLATEAU_STEP 0.05

/* An item starts at the usual slope and guessing, with the intercept that gives its share right
 * among persons as able as the last run found those who answered it. */
static void
start_item (TailorState *state, const TailorExpectation *expectation, gsize item)
{
  const TailorItemCounts *counts = &expectation->counts[item];
  double *terms = state->items[item];
  double right = 0.5, wrong = 0.5, abilities = 0, share;

  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    {
      right += counts->right[q];
      wrong += counts->wrong[q];
      abilities += tailor_quadrature_point (q) * (counts->right[q] + counts->wrong[q]);
    }
  if (tailor_state_has_points (state, item))
    {
      tailor_gaps_start (state, item, tailor_expectation_get_rows (expectation, item),
                         abilities / (right + wrong));
      return;
    }

  share = right / (right + wrong);
  terms[TAILOR_SLOPE] = state->shared->slope_centre;
  terms[TAILOR_GUESS] = fmin (state->shared->guess_centres[0], share / 2);
  terms[TAILOR_INTERCEPT] = 1.25 * log ((share - terms[TAILOR_GUESS]) / (1 - share))
                            - state->shared->slope_centre * abilities / (right + wrong);
}

/* The common slope of the partial credit model counts for each point, so it starts lower. */
static double
get_mean_full_points (const TailorCategories *categories)
{
  double sum = 0;

  for (gsize j = 0; j < categories->n_items; j++)
    sum += categories->full_points[j];

  return sum / categories->n_items;
}

/* The grid's 0 starts where the anchors' first difficulties agree with their known ones. */
static void
start_anchors (TailorState *state, const TailorBank *anchors, const TailorItemStatus *statuses)
{
  double sum = 0, n = 0;

  state->anchors = tailor_bank_ref (anchors);
  state->shared->unit =
      fmin (state->shared->slope_centre / fabs (tailor_anchors_get_mean_slope (anchors)), 1e3);
  for (gsize j = 0; j < state->n_items; j++)
    if (tailor_state_is_anchor (state, j) && statuses[j] == TAILOR_ITEM_SOUND)
      {
        const double weight = pow (anchors->items[j].a, 2);

        sum += weight
               * (anchors->items[j].b
                  + state->shared->unit * state->items[j][TAILOR_INTERCEPT]
                        / state->items[j][TAILOR_SLOPE]);
        n += weight;
      }
  state->shared->origin = n > 0 ? sum / n : 0;
  tailor_anchors_place (state);
}

TailorState *
tailor_fit_guess_state (TailorExpectation *expectation,
                        TailorFitModel model,
                        const TailorCalibrationOptions *options)
{
  const TailorPatterns *patterns = expectation->patterns;
  TailorState *state = tailor_state_new (patterns->n_items, patterns->grouping->n_populations,
                                         options->kinds, patterns->categories);

  state->model = model;
  state->points_model = model != TAILOR_FIT_RASCH && options->points_model == TAILOR_ITEM_GRADED
                            ? TAILOR_ITEM_GRADED
                            : TAILOR_ITEM_PARTIAL_CREDIT;
  state->form = TAILOR_POPULATION_NORMAL;
  state->no_prior = options->no_prior;
  for (gsize p = 0; p < state->n_populations; p++)
    {
      double mean = 0, sd = 1;

      if (state->n_populations > 1)
        tailor_population_measure (expectation->persons[p], &mean, &sd);
      tailor_population_set_normal (state->log_densities[p], mean, sd);
    }
  tailor_item_prior_start (state);
  if (model == TAILOR_FIT_RASCH && state->categories != NULL)
    state->shared->slope_centre /= sqrt (get_mean_full_points (state->categories));

  /* Any run leaves counts whose sums are the items' totals. */
  tailor_gaps_confine (state);
  if (expectation->log_likelihood == 0)
    tailor_expectation_run (expectation, state);

  for (gsize j = 0; j < patterns->n_items; j++)
    start_item (state, expectation, j);
  if (options->anchors != NULL)
    start_anchors (state, options->anchors, patterns->statuses);

  return state;
}

TailorFit *
tailor_fit_new (TailorState *start)
{
  TailorFit *self = g_new0 (TailorFit, 1);

  self->state = start;

  return self;
}

void
tailor_fit_free (TailorFit *self)
{
  tailor_state_free (self->state);
  g_free (self);
}

/* With more guessing, a wider range of slopes and intercepts fits an item's answers. The joint mode
 * ignores that, and in a small sample finds too little guessing in every item. Integrating those
 * two terms out subtracts half the logarithm of the determinant of their information (Cox & Reid
 * 1987). The information on each falls about as 1 - c, so the gradient gains 1 / (1 - c). */
static void
adjust_guessing (const TailorState *state, TailorExpectation *expectation)
{
  for (gsize j = 0; j < state->n_items; j++)
    {
      TailorItemScore *score = &expectation->scores[j];
      const double information = score->information.at[TAILOR_INTERCEPT][TAILOR_INTERCEPT];

      if (!tailor_state_has_free_asymptotes (state, j))
        continue;
      /* An item with hardly any answers is held by its prior, whatever its guessing. */
      score->gradient[TAILOR_GUESS] +=
          information / (information + 1) / (1 - state->items[j][TAILOR_GUESS]);
    }
}

/* The M-step, which moves @state from the fit's own. */
static void
maximise (TailorFit *self, TailorExpectation *expectation, TailorState *state)
{
  if (state->model == TAILOR_FIT_3PL && !state->no_prior)
    adjust_guessing (state, expectation);
  if (state->has_slips)
    tailor_slips_step (state, expectation);
  if (state->anchors != NULL)
    tailor_anchors_step (state, expectation->scores);
  self->n_effective = tailor_item_step (state, expectation->scores)
                      + tailor_state_count_slips (state) + tailor_gaps_count (state);
  tailor_gaps_move (state, self->state, expectation->gap_steps, 1);
  tailor_population_step (state, expectation);
  tailor_anchors_place (state);
}

/* Gives each value of the state a weight near its inverse squared standard error, and returns the
 * mean weighted square of the step from the fit's state to @image. */
static double
measure_step (const TailorFit *self,
              const TailorExpectation *expectation,
              const TailorState *image,
              TailorState *weights)
{
  const TailorPatterns *patterns = expectation->patterns;
  const double *from = self->state->values, *to = image->values;
  double sum = 0;

  for (int k = 0; k < TAILOR_N_TERMS; k++)
    {
      weights->shared->log_spreads[k] = patterns->n_items;
      for (gsize j = 0; j < patterns->n_items; j++)
        {
          const double information = expectation->scores[j].information.at[k][k];

          /* That on guessing has no bound as guessing nears 0. */
          weights->items[j][k] = fmin (information, 20.0 * patterns->n_persons);
        }
    }
  for (int kind = 0; kind < TAILOR_N_KINDS; kind++)
    weights->shared->slips[kind] = patterns->n_persons * patterns->mean_length;
  for (gsize c = 0; c < tailor_categories_count_all (image->categories); c++)
    weights->gaps[c] = expectation->gap_steps[c].information;
  memcpy (weights->log_densities, expectation->persons,
          image->n_populations * sizeof *expectation->persons);

  for (gsize i = 0; i < image->n_values; i++)
    sum += weights->values[i] * (to[i] - from[i]) * (to[i] - from[i]);

  return sum / (2 * patterns->n_items + tailor_gaps_count (image));
}

/* Makes an extrapolated state a valid one. */
static void
confine_state (TailorState *state)
{
  TailorSharedTerms *shared = state->shared;

  for (int k = 0; k < TAILOR_N_TERMS; k++)
    shared->log_spreads[k] = CLAMP (shared->log_spreads[k], -8, 3);
  for (int f = 0; f < TAILOR_N_FORMATS; f++)
    shared->guess_centres[f] = CLAMP (shared->guess_centres[f], 0, TAILOR_MAX_GUESS);
  for (int kind = 0; kind < TAILOR_N_KINDS; kind++)
    shared->slips[kind] = CLAMP (shared->slips[kind], 0, TAILOR_MAX_SLIP);
  for (gsize p = 0; p < state->n_populations; p++)
    tailor_population_normalise (state->log_densities[p]);
  for (gsize j = 0; j < state->n_items; j++)
    tailor_item_confine (state->items[j]);
  tailor_gaps_confine (state);
  shared->unit = fabs (shared->unit);
  tailor_anchors_place (state);
}

/* Whether a state is better than the fit's last. Priors that are being learned leave no one
 * quantity that must rise, so a shrinking step counts too. Both steps are as measure_step() gives
 * them. */
static gboolean
has_gained (const TailorFit *self,
            const TailorPatterns *patterns,
            double log_likelihood,
            double step,
            double last_step)
{
  const double gain = log_likelihood - self->log_likelihood, growth = step / last_step;
  const gboolean is_ample =
      patterns->n_persons * patterns->mean_length >= AMPLE_ANSWERS * patterns->n_items;

  if (self->state->no_prior)
    return gain > 0 || (growth < 0.9 && gain > -0.002 + 1e-7 * log_likelihood);

  /* A long leap along a flat direction unsettles the steep ones, so the next step is far larger
   * than the last although the state is better. Within a standard error, that does no harm. */
  return (is_ample && gain > -AMPLE_SLACK) || (growth < 1 && gain > -10 - self->n_effective)
         || ((growth < 25 || step < 1) && gain > -NO_CHANGE);
}

/* A log-likelihood, and the iteration since which the fit has stayed near it. */
typedef struct
{
  double level;
  guint since;
} Plateau;

/* A free shape of the abilities can trade against guessing and slopes, along a ridge on which the
 * likelihood does not change. Steps there never end, and lead nowhere better. So such a fit has
 * settled once its likelihood stays level. */
static gboolean
is_on_plateau (const TailorFit *self, Plateau *plateau, guint iteration, double step)
{
  if (self->state->form == TAILOR_POPULATION_NORMAL || step > PLATEAU_STEP * PLATEAU_STEP)
    return FALSE;
  if (fabs (self->log_likelihood - plateau->level) > NO_CHANGE)
    *plateau = (Plateau){ self->log_likelihood, iteration };

  return iteration >= plateau->since + PLATEAU_ITERATIONS;
}

gboolean
tailor_fit_run (TailorFit *self, TailorExpectation *expectation, double tolerance)
{
  TailorState *state = self->state;
  g_autoptr (TailorAccelerator) accelerator = tailor_accelerator_new (state->n_values);
  g_autoptr (TailorState) image = tailor_state_copy (state);
  g_autoptr (TailorState) fallback = tailor_state_copy (state);
  g_autoptr (TailorState) weights =
      tailor_state_new (state->n_items, state->n_populations, NULL, state->categories);
  Plateau plateau = { 0 };
  gboolean extrapolated = FALSE;
  double last_step = INFINITY;
  guint n_setbacks = 0;
  guint plain_until = 1; /* The first steps are too far from linear to extrapolate from. */

  self->converged = FALSE;
  for (guint n = 0; n < MAX_ITERATIONS && !self->converged; n++, self->n_iterations++)
    {
      double step;

      if (!tailor_expectation_run (expectation, state))
        return FALSE;
      tailor_state_assign (image, state);
      maximise (self, expectation, image);
      step = measure_step (self, expectation, image, weights);

      /* An extrapolation that lost ground is given up for some plain steps. */
      if (extrapolated
          && !has_gained (self, expectation->patterns, expectation->log_likelihood, step,
                          last_step))
        {
          tailor_state_assign (state, fallback);
          tailor_accelerator_forget (accelerator);
          extrapolated = FALSE;
          plain_until = n + MIN (2 * n_setbacks, LONGEST_REST);
          n_setbacks++;
          continue;
        }

      self->log_likelihood = expectation->log_likelihood;
      self->converged = step < tolerance * tolerance || is_on_plateau (self, &plateau, n, step);
      last_step = step;
      tailor_state_assign (fallback, image);
      if (self->needs_slips && tailor_state_count_slips (image) == 0)
        break;
      if (n <= 1)
        tailor_accelerator_forget (accelerator);
      extrapolated =
          tailor_accelerator_advance (accelerator, state->values, image->values, weights->values);
      if (n <= plain_until)
        {
          tailor_state_assign (state, image);
          extrapolated = FALSE;
        }
      confine_state (state);
    }
  tailor_state_assign (state, fallback);

  return TRUE;
}
