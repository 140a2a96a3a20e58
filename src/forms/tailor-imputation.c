#include "forms/tailor-imputation.h"

#include "irt/tailor-posterior.h"

#define PERSON_BLOCK 64

typedef struct
{
  TailorAnswers *answers;
  const TailorCalibration *calibration;
  const TailorLikelihoods *likelihoods;
  const TailorSeed *seed;
  guint32 stream;
} Imputation;

/* Returns a point of the grid, drawn from @person's posterior. */
static gsize
draw_ability (const Imputation *self, gsize person, TailorRandom *random)
{
  double posterior[TAILOR_QUADRATURE_POINTS];
  double left = tailor_random_uniform (random);
  gsize point = 0;

  tailor_posterior_find (self->likelihoods,
                         tailor_calibration_get_prior (self->calibration, person)->weights,
                         self->answers, person, posterior);
  while (point + 1 < TAILOR_QUADRATURE_POINTS && left > posterior[point])
    left -= posterior[point++];

  return point;
}

/* Small numbers give high categories, as in tailor_item_draw(). */
static guint
draw_points (const Imputation *self, gsize item, gsize point, TailorRandom *random)
{
  guint points = tailor_item_get_n_categories (&self->calibration->bank->items[item]) - 1;
  double left = tailor_random_uniform (random);

  while (points > 0
         && (left -= tailor_likelihoods_get_row (self->likelihoods, item, points)[point]) >= 0)
    points--;

  return points;
}

static void
fill_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Imputation *self = user_data;
  TailorAnswers *answers = self->answers;
  TailorRandom random;

  tailor_random_init (&random, self->seed, TAILOR_PURPOSE_IMPUTATION,
                      (guint64) self->stream << 32 | first);
  for (gsize i = first; i < end; i++)
    {
      gsize point;

      if (tailor_answers_count_answered (answers, i) == answers->n_items)
        continue;

      point = draw_ability (self, i, &random);
      for (gsize j = 0; j < answers->n_items; j++)
        if (tailor_answers_get (answers, i, j) == TAILOR_MISSING)
          tailor_answers_set_points (answers, i, j, draw_points (self, j, point, &random));
    }
}

TailorAnswers *
tailor_impute (const TailorAnswers *answers,
               const TailorSeed *seed,
               guint32 stream,
               TailorContext *context,
               GError **error)
{
  g_autoptr (TailorCalibration) calibration = NULL;
  g_autoptr (TailorAnswers) filled = NULL;
  g_autoptr (TailorLikelihoods) likelihoods = NULL;

  if (tailor_answers_count (answers) == answers->n_persons * answers->n_items)
    return tailor_answers_ref (answers);

  calibration =
      tailor_calibrate (answers, &(TailorCalibrationOptions){ .rough = TRUE }, context, error);
  if (calibration == NULL)
    return NULL;

  likelihoods = tailor_likelihoods_new (
      calibration->bank, &(TailorQuadrature){ TAILOR_QUADRATURE_POINTS, 1, calibration->grid,
                                              calibration->populations[0].weights });
  filled = tailor_answers_select (answers, NULL, 0, NULL, 0);
  tailor_parallel_for (context, answers->n_persons, PERSON_BLOCK, fill_block,
                       &(Imputation){ filled, calibration, likelihoods, seed, stream });

  return tailor_context_check (context, error) ? g_steal_pointer (&filled) : NULL;
}
