#include "forms/tailor-imputation.h"

#define PERSON_BLOCK 64

typedef double GridValues[TAILOR_QUADRATURE_POINTS];

typedef struct
{
  TailorAnswers *answers;
  const TailorPopulation *population;
  GridValues *chances; /* By item. */
  const TailorSeed *seed;
  guint32 stream;
} Imputation;

static gsize
draw_ability (const Imputation *self, gsize person, TailorRandom *random)
{
  GridValues posterior;
  double total = 1;
  gsize point = 0;

  memcpy (posterior, self->population->weights, sizeof posterior);
  for (gsize j = 0; j < self->answers->n_items; j++)
    {
      const TailorAnswer answer = tailor_answers_get (self->answers, person, j);
      const double scale = 1 / total;

      if (answer == TAILOR_MISSING)
        continue;

      total = 0;
#pragma omp simd reduction(+ : total)
      for (gsize q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
        {
          posterior[q] *= scale * (0.5 + answer * (self->chances[j][q] - 0.5));
          total += posterior[q];
        }
    }

  total *= tailor_random_uniform (random);
  while (point + 1 < TAILOR_QUADRATURE_POINTS && total > posterior[point])
    total -= posterior[point++];

  return point;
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

      if (tailor_answers_count_right (answers, i) + tailor_answers_count_wrong (answers, i)
          == answers->n_items)
        continue;

      point = draw_ability (self, i, &random);
      for (gsize j = 0; j < answers->n_items; j++)
        if (tailor_answers_get (answers, i, j) == TAILOR_MISSING)
          tailor_answers_set (answers, i, j,
                              tailor_random_uniform (&random) < self->chances[j][point]
                                  ? TAILOR_RIGHT
                                  : TAILOR_WRONG);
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
  g_autofree GridValues *chances = NULL;

  if (tailor_answers_count (answers) == answers->n_persons * answers->n_items)
    return tailor_answers_ref (answers);

  calibration =
      tailor_calibrate (answers, &(TailorCalibrationOptions){ .rough = TRUE }, context, error);
  if (calibration == NULL)
    return NULL;

  chances = g_new (GridValues, answers->n_items);
  for (gsize j = 0; j < answers->n_items; j++)
    for (gsize q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
      {
        const double chance =
            tailor_item_probability (&calibration->bank->items[j], calibration->grid[q], NULL);

        chances[j][q] = fmin (fmax (chance, 1e-9), 1 - 1e-9);
      }

  filled = tailor_answers_select (answers, NULL, 0, NULL, 0);
  tailor_parallel_for (context, answers->n_persons, PERSON_BLOCK, fill_block,
                       &(Imputation){ filled, calibration->populations, chances, seed, stream });

  return tailor_context_check (context, error) ? g_steal_pointer (&filled) : NULL;
}
