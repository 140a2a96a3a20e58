#include "irt/calibration/tailor-guess-profile.h"

#include <string.h>

#include "irt/calibration/tailor-item-step.h"

#define MAX_STEPS 6
/* A step that promises less log-likelihood than this is trusted without being tried. */
#define TRUSTED_GAIN 0.8
/* The walk ends where the log-evidence has fallen this far below its peak. */
#define HOPELESS 8.0

typedef struct
{
  const TailorItemCounts *counts;
  TailorItemPrior prior;
  double ceiling;
  TailorIsa isa;
} Walk;

/* Fits the slope and intercept in @terms, and returns the logarithm of the evidence by Laplace's
 * method. @ridge gets the change in those two for each unit that guessing rises. */
static double
fit_at_guess (const Walk *self, double *terms, double *ridge)
{
  const double precisions[] = { self->prior.precisions[0], self->prior.precisions[1], INFINITY };

  for (int n = 1;; n++)
    {
      double change[TAILOR_N_TERMS] = { 0 }, gradient[2], gain = 0, value;
      TailorItemScore score;
      TailorItemMatrix inverse;

      value = TAILOR_KERNEL_SELECT (tailor_weigh_item, self->isa) (terms, self->ceiling,
                                                                   self->counts, &score);
      inverse = tailor_item_matrix_invert (&score.information, precisions);
      for (int k = 0; k < 2; k++)
        {
          const double distance = terms[k] - self->prior.centres[k];

          gradient[k] = score.gradient[k] - precisions[k] * distance;
          value -= precisions[k] * distance * distance / 2;
        }
      for (int k = 0; k < 2; k++)
        {
          change[k] = inverse.at[k][0] * gradient[0] + inverse.at[k][1] * gradient[1];
          gain += change[k] * gradient[k] / 2;
          ridge[k] = -inverse.at[k][0] * score.information.at[0][TAILOR_GUESS]
                     - inverse.at[k][1] * score.information.at[1][TAILOR_GUESS];
        }
      tailor_item_move (terms, change);

      if (gain < TRUSTED_GAIN || n == MAX_STEPS)
        {
          const double determinant =
              inverse.at[0][0] * inverse.at[1][1] - inverse.at[0][1] * inverse.at[0][1];

          return value + fmin (gain, TRUSTED_GAIN) + log (fmax (determinant, DBL_MIN)) / 2;
        }
    }
}

/* Walks from the point nearest the item's own guessing, upwards and then downwards. */
void
tailor_guess_profile_find (TailorGuessProfile *self,
                           const TailorState *state,
                           const TailorExpectation *expectation,
                           gsize item)
{
  const Walk walk = { &expectation->counts[item], tailor_item_prior_get (state, item),
                      tailor_state_get_ceiling (state, item), expectation->isa };
  const int start = MIN (lround (state->items[item][TAILOR_GUESS] / TAILOR_PROFILE_STEP),
                         TAILOR_PROFILE_POINTS - 1);
  double logs[TAILOR_PROFILE_POINTS], first_ridge[2], peak;

  memcpy (self->terms[start], state->items[item], sizeof self->terms[start]);
  self->terms[start][TAILOR_GUESS] = start * TAILOR_PROFILE_STEP;
  peak = logs[start] = fit_at_guess (&walk, self->terms[start], first_ridge);

  for (int way = 1; way >= -1; way -= 2)
    {
      double ridge[] = { first_ridge[0], first_ridge[1] };

      for (int g = start + way; g >= 0 && g < TAILOR_PROFILE_POINTS; g += way)
        {
          const double step = way * TAILOR_PROFILE_STEP;

          memcpy (self->terms[g], self->terms[g - way], sizeof self->terms[g]);
          logs[g] = logs[g - way];
          if (logs[g] < peak - HOPELESS)
            {
              logs[g] = peak - 2 * HOPELESS;
              continue;
            }

          tailor_item_move (self->terms[g], (double[]){ step * ridge[0], step * ridge[1], 0 });
          self->terms[g][TAILOR_GUESS] = g * TAILOR_PROFILE_STEP;
          logs[g] = fit_at_guess (&walk, self->terms[g], ridge);
          peak = fmax (peak, logs[g]);
        }
    }

  for (int g = 0; g < TAILOR_PROFILE_POINTS; g++)
    self->evidence[g] = exp (fmax (logs[g] - peak, -2 * HOPELESS));
}
