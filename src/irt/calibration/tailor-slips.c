#include "irt/calibration/tailor-slips.h"

#include "irt/calibration/tailor-item-step.h"

#define LONGEST_STEP 0.03

/* The gradient of an item's log-likelihood by its slip, and Fisher's information. */
typedef struct
{
  double gradient;
  double information;
  double cross[TAILOR_N_TERMS]; /* Between the slip and each term. */
} SlipScore;

static SlipScore
score_slip (const double *item, double ceiling, const TailorItemCounts *counts)
{
  SlipScore score = { 0 };

  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    {
      const double theta = tailor_quadrature_point (q);
      const double n = counts->right[q] + counts->wrong[q];
      TailorLogistic curve;
      double weight;

      if (n < 1e-6)
        continue;

      /* The chance of a right answer falls with the slip at the rate of curve.rise. */
      curve = tailor_item_terms_respond (item, ceiling, theta);
      weight = -curve.rise / (curve.right * curve.wrong);
      score.gradient += weight * (counts->right[q] - n * curve.right);
      score.information -= n * weight * curve.rise;
      score.cross[TAILOR_SLOPE] += n * weight * curve.change * theta;
      score.cross[TAILOR_INTERCEPT] += n * weight * curve.change;
      score.cross[TAILOR_GUESS] += n * weight * curve.fall;
    }

  return score;
}

void
tailor_slips_step (TailorState *state, TailorExpectation *expectation)
{
  g_autofree SlipScore *scores = g_new (SlipScore, state->n_items);
  double pulls[TAILOR_N_KINDS] = { 0 }, stiffnesses[TAILOR_N_KINDS] = { 0 }, moves[TAILOR_N_KINDS];

  for (gsize j = 0; j < state->n_items; j++)
    {
      const TailorItemStep step = tailor_item_solve (state, j, &expectation->scores[j]);
      const int kind = state->kinds[j] + 1;

      scores[j] = score_slip (state->items[j], tailor_state_get_ceiling (state, j),
                              &expectation->counts[j]);
      pulls[kind] += scores[j].gradient;
      stiffnesses[kind] += scores[j].information;
      for (int k = 0; k < TAILOR_N_TERMS; k++)
        {
          pulls[kind] -= scores[j].cross[k] * step.change[k];
          for (int l = 0; l < TAILOR_N_TERMS; l++)
            stiffnesses[kind] -= scores[j].cross[k] * step.inverse.at[k][l] * scores[j].cross[l];
        }
    }

  for (int kind = 0; kind < TAILOR_N_KINDS; kind++)
    {
      double *slip = &state->shared->slips[kind];
      const double move = stiffnesses[kind] > 0 ? pulls[kind] / stiffnesses[kind] : -*slip;

      moves[kind] =
          CLAMP (move, -fmin (*slip, LONGEST_STEP), fmin (TAILOR_MAX_SLIP - *slip, LONGEST_STEP));
      *slip += moves[kind];
    }

  for (gsize j = 0; j < state->n_items; j++)
    for (int k = 0; k < TAILOR_N_TERMS; k++)
      expectation->scores[j].gradient[k] -= scores[j].cross[k] * moves[state->kinds[j] + 1];
}
