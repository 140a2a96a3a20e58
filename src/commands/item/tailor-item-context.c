#include "commands/item/tailor-item-context.h"

#include "irt/tailor-posterior.h"

#define MAX_PLACEMENTS 50000
#define BAND_WIDTH 0.5
#define PERSONS_IN_BLOCK 256

typedef struct
{
  TailorItemContext *result;
  const TailorLikelihoods *likelihoods;
} Placing;

static void
place_persons (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Placing *placing = user_data;
  const TailorItemContext *self = placing->result;
  const TailorCalibration *calibration = self->calibration;
  const TailorPopulation *all = &calibration->populations[TAILOR_ALL_GROUPS];
  const TailorAnswers *answers = self->analysis->answers;
  double posterior[TAILOR_QUADRATURE_POINTS];

  for (gsize k = first; k < end; k++)
    {
      TailorPlacement *placement = &self->placements[k];

      placement->person = k * answers->n_persons / self->n_placements;
      tailor_posterior_find (placing->likelihoods,
                             tailor_calibration_get_prior (calibration, placement->person)->weights,
                             answers, placement->person, posterior);
      for (gsize q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
        {
          const double place =
              (calibration->grid[q] - all->mean) / all->sd / BAND_WIDTH + TAILOR_N_BANDS / 2.0;
          const gsize band = (gsize) fmin (fmax (place, 0), TAILOR_N_BANDS - 1);

          placement->shares[band] += posterior[q];
          placement->moments[band] += posterior[q] * calibration->grid[q];
        }
    }
}

static void
place (TailorItemContext *self, TailorContext *context)
{
  const TailorQuadrature grid = { TAILOR_QUADRATURE_POINTS, 1, self->calibration->grid,
                                  self->calibration->populations[TAILOR_ALL_GROUPS].weights };
  g_autoptr (TailorLikelihoods) likelihoods =
      tailor_likelihoods_new (self->calibration->bank, &grid);

  self->n_placements = MIN (self->analysis->answers->n_persons, MAX_PLACEMENTS);
  self->placements = g_new0 (TailorPlacement, self->n_placements);
  tailor_parallel_for (context, self->n_placements, PERSONS_IN_BLOCK, place_persons,
                       &(Placing){ self, likelihoods });
}

TailorItemContext *
tailor_item_context_new (const TailorAnswers *answers, TailorContext *context, GError **error)
{
  g_autoptr (TailorItemContext) self = g_atomic_rc_box_new0 (TailorItemContext);
  g_autoptr (GError) failure = NULL;

  self->analysis = tailor_item_analysis_new (answers, context, error);
  if (self->analysis == NULL)
    return NULL;

  self->verdicts = tailor_judge_items (self->analysis);
  self->calibration =
      tailor_calibrate (answers, &(TailorCalibrationOptions){ .slips = TRUE }, context, &failure);
  if (self->calibration != NULL)
    place (self, context);
  else
    self->failure = g_strdup (failure->message);

  return tailor_context_check (context, error) ? g_steal_pointer (&self) : NULL;
}

TailorItemContext *
tailor_item_context_ref (const TailorItemContext *self)
{
  return g_atomic_rc_box_acquire ((TailorItemContext *) self);
}

static void
clear (gpointer data)
{
  TailorItemContext *self = data;

  g_clear_pointer (&self->analysis, tailor_item_analysis_free);
  g_clear_pointer (&self->calibration, tailor_calibration_free);
  g_free (self->verdicts);
  g_free (self->failure);
  g_free (self->placements);
}

void
tailor_item_context_unref (TailorItemContext *self)
{
  g_atomic_rc_box_release_full (self, clear);
}
