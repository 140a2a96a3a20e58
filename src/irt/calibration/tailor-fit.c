#include "irt/calibration/tailor-fit.h"

#include <string.h>

#include "irt/calibration/tailor-accelerator.h"
#include "irt/calibration/tailor-item-step.h"
#include "irt/calibration/tailor-population.h"

#define MAX_ITERATIONS 500

/* Each item starts at the usual slope and guessing, with the intercept that gives its share right.
 */
static void
start_state (TailorFit *self, TailorExpectation *expectation)
{
  const TailorPatterns *patterns = expectation->patterns;
  TailorState *state = self->state;

  for (gsize g = 0; g < patterns->n_groups; g++)
    tailor_population_set_normal (state->log_densities[g], 0, 1);
  tailor_item_prior_start (state, self->model);

  /* Any run leaves counts whose sums are the items' totals. */
  if (expectation->log_likelihood == 0)
    tailor_expectation_run (expectation, state, TAILOR_ALL_GROUPS);

  for (gsize j = 0; j < patterns->n_items; j++)
    {
      const double guess = state->centres[TAILOR_GUESS];
      double right = 0.5, wrong = 0.5, share;

      for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
        {
          right += expectation->counts[j].right[q];
          wrong += expectation->counts[j].wrong[q];
        }
      share = right / (right + wrong);
      memcpy (state->items[j], state->centres, sizeof state->centres);
      state->items[j][TAILOR_GUESS] = fmin (guess, share / 2);
      state->items[j][TAILOR_INTERCEPT] =
          1.25 * log ((share - state->items[j][TAILOR_GUESS]) / (1 - share));
    }
}

TailorFit *
tailor_fit_new (TailorExpectation *expectation,
                TailorFitModel model,
                TailorPopulationForm form,
                gboolean no_prior,
                const TailorState *start)
{
  const gsize size = tailor_state_size (expectation->patterns->n_items);
  TailorFit *self = g_new (TailorFit, 1);

  *self = (TailorFit){ model, form, no_prior, g_malloc0 (size) };
  if (start != NULL)
    memcpy (self->state, start, size);
  else
    start_state (self, expectation);

  return self;
}

void
tailor_fit_free (TailorFit *self)
{
  g_free (self->state);
  g_free (self);
}

/* The M-step. It lets the first group's mean and deviation move too, and then rescales everything
 * to make them 0 and 1 again (Liu, Rubin & Wu 1998). Plain EM finds the scale very slowly. */
static void
maximise (TailorFit *self, const TailorExpectation *expectation, TailorState *state)
{
  const TailorPatterns *patterns = expectation->patterns;
  double origin, unit, slopes = 0;

  self->n_effective = tailor_item_step (state, expectation->scores, self->kinds, patterns->n_items,
                                        self->model, self->no_prior);

  tailor_population_measure (expectation->persons[0], &origin, &unit);

  /* The likelihood is the same with the scale turned round; higher is to be abler. */
  for (gsize j = 0; j < patterns->n_items; j++)
    slopes += patterns->statuses[j] == TAILOR_ITEM_SOUND ? state->items[j][TAILOR_SLOPE] : 0;
  unit = copysign (unit, slopes);

  for (gsize g = 0; g < patterns->n_groups; g++)
    {
      double mean, sd;

      if (self->form == TAILOR_POPULATION_SMOOTH)
        {
          tailor_population_smooth (state->log_densities[g], expectation->persons[g]);
          tailor_population_rescale (state->log_densities[g], origin, unit);
          continue;
        }
      tailor_population_measure (expectation->persons[g], &mean, &sd);
      tailor_population_set_normal (state->log_densities[g], (mean - origin) / unit, sd / unit);
    }

  state->centres[TAILOR_SLOPE] *= unit;
  for (gsize j = 0; j < patterns->n_items; j++)
    {
      state->items[j][TAILOR_INTERCEPT] += state->items[j][TAILOR_SLOPE] * origin;
      state->items[j][TAILOR_SLOPE] *= unit;
      tailor_item_confine (state->items[j]);
    }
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
  const double *from = (const double *) self->state, *to = (const double *) image;
  double sum = 0;

  for (int k = 0; k < TAILOR_N_TERMS; k++)
    {
      weights->log_spreads[k] = patterns->n_items;
      for (gsize j = 0; j < patterns->n_items; j++)
        {
          const double information = expectation->scores[j].information.at[k][k];

          /* That on guessing has no bound as guessing nears 0. */
          weights->items[j][k] = fmin (information, 20.0 * patterns->n_persons);
        }
    }
  for (gsize g = 0; g < patterns->n_groups; g++)
    memcpy (weights->log_densities[g], expectation->persons[g], sizeof expectation->persons[g]);

  for (gsize i = 0; i < tailor_state_size (patterns->n_items) / sizeof (double); i++)
    sum += ((const double *) weights)[i] * (to[i] - from[i]) * (to[i] - from[i]);

  return sum / (2 * patterns->n_items);
}

/* Makes an extrapolated state a valid one. */
static void
confine_state (TailorState *state, const TailorPatterns *patterns)
{
  for (int k = 0; k < TAILOR_N_TERMS; k++)
    state->log_spreads[k] = CLAMP (state->log_spreads[k], -8, 3);
  state->centres[TAILOR_GUESS] = CLAMP (state->centres[TAILOR_GUESS], 0, TAILOR_MAX_GUESS);
  for (gsize g = 0; g < patterns->n_groups; g++)
    tailor_population_normalise (state->log_densities[g]);
  for (gsize j = 0; j < patterns->n_items; j++)
    tailor_item_confine (state->items[j]);
}

/* Whether a state is better than the fit's last. Priors that are being learned leave no one
 * quantity that must rise, so a shrinking step counts too: @growth is its squared ratio to the
 * last. */
static gboolean
has_gained (const TailorFit *self, double log_likelihood, double growth)
{
  const double gain = log_likelihood - self->log_likelihood;

  if (self->no_prior)
    return gain > 0 || (growth < 0.9 && gain > -0.002 + 1e-7 * log_likelihood);

  return (growth < 1 && gain > -10 - self->n_effective) || (growth < 25 && gain > -0.1);
}

gboolean
tailor_fit_run (TailorFit *self, TailorExpectation *expectation, double tolerance)
{
  const TailorPatterns *patterns = expectation->patterns;
  const gsize size = tailor_state_size (patterns->n_items);
  g_autoptr (TailorAccelerator) accelerator = tailor_accelerator_new (size / sizeof (double));
  g_autofree TailorState *image = g_malloc (size);
  g_autofree TailorState *fallback = g_memdup2 (self->state, size);
  g_autofree TailorState *weights = g_malloc0 (size);
  gboolean extrapolated = FALSE;
  double last_step = INFINITY;
  guint n_setbacks = 0;
  guint plain_until = 1; /* The first steps are too far from linear to extrapolate from. */

  self->converged = FALSE;
  for (guint n = 0; n < MAX_ITERATIONS && !self->converged; n++, self->n_iterations++)
    {
      double step;

      if (!tailor_expectation_run (expectation, self->state, TAILOR_ALL_GROUPS))
        return FALSE;
      memcpy (image, self->state, size);
      maximise (self, expectation, image);
      step = measure_step (self, expectation, image, weights);

      /* An extrapolation that lost ground is given up for ever more plain steps. */
      if (extrapolated && !has_gained (self, expectation->log_likelihood, step / last_step))
        {
          memcpy (self->state, fallback, size);
          tailor_accelerator_forget (accelerator);
          extrapolated = FALSE;
          plain_until = n + 2 * n_setbacks++;
          continue;
        }

      self->log_likelihood = expectation->log_likelihood;
      self->converged = step < tolerance * tolerance;
      last_step = step;
      memcpy (fallback, image, size);
      if (n <= plain_until)
        tailor_accelerator_forget (accelerator);
      extrapolated = tailor_accelerator_advance (accelerator, (double *) self->state,
                                                 (const double *) image, (const double *) weights);
      confine_state (self->state, patterns);
    }
  memcpy (self->state, fallback, size);

  return TRUE;
}
