#include "irt/calibration/tailor-slips.h"

#include "irt/calibration/tailor-item-step.h"

#define LONGEST_STEP 0.03

void
tailor_slips_step (TailorState *state, TailorExpectation *expectation)
{
  TailorSlipKernel *score_slip = TAILOR_KERNEL_SELECT (tailor_score_slip, expectation->isa);
  g_autofree TailorSlipScore *scores = g_new0 (TailorSlipScore, state->n_items);
  double pulls[TAILOR_N_KINDS] = { 0 }, stiffnesses[TAILOR_N_KINDS] = { 0 }, moves[TAILOR_N_KINDS];

  for (gsize j = 0; j < state->n_items; j++)
    {
      const TailorItemStep step = tailor_item_solve (state, j, &expectation->scores[j]);
      const int kind = state->kinds[j] + 1;

      if (!tailor_state_has_free_asymptotes (state, j))
        continue;
      score_slip (state->items[j], tailor_state_get_ceiling (state, j), &expectation->counts[j],
                  &scores[j]);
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
