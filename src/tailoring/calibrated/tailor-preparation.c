#include "tailoring/calibrated/tailor-preparation.h"

#include <glib/gi18n.h>

#include "irt/calibration/tailor-calibration.h"
#include "irt/tailor-bank-sample.h"
#include "irt/tailor-deal.h"
#include "tailoring/calibrated/tailor-form-choice.h"

/* Returns: (transfer full): the first @n items of @bank. */
static TailorBank *
select_first (const TailorBank *bank, gsize n)
{
  g_autofree guint32 *items = g_new (guint32, n);

  for (gsize j = 0; j < n; j++)
    items[j] = j;

  return tailor_bank_select (bank, items, n);
}

/* Calibrates a fold's bank on the persons of @cohort who have @weights (nullable), and chooses its
 * form. Leaves the bank NULL where that fails. */
static void
learn (TailorPrecalibration *precalibration,
       gsize fold,
       const TailorCohort *cohort,
       const double *weights,
       TailorContext *context)
{
  const TailorAnswers *sample = cohort->answers;
  const TailorCalibrationOptions options = { .form = TAILOR_POPULATION_NORMAL,
                                             .rough = TRUE,
                                             .weights = weights };
  g_autoptr (TailorCalibration) calibration = tailor_calibrate (
      cohort->with_held_out != NULL ? cohort->with_held_out : sample, &options, context, NULL);

  if (calibration == NULL)
    return;

  for (gsize j = 0; j < sample->n_items; j++)
    {
      TailorItem *item = &calibration->bank->items[j];

      item->a /= precalibration->unit;
      item->b = precalibration->origin + precalibration->unit * item->b;
    }
  precalibration->banks[fold] = select_first (calibration->bank, sample->n_items);
  tailor_bank_set_sample (precalibration->banks[fold], sample, weights);
  if (precalibration->form_length > 0)
    tailor_short_form_choose (precalibration, fold, sample, weights, context);
}

/* Deals the persons into folds at random, and calibrates each fold's bank on all the other folds.
 * No fit starts from another, which would have seen the fold's own persons. */
static void
learn_from_others (TailorPrecalibration *precalibration,
                   const TailorPreparation *self,
                   TailorContext *context)
{
  const TailorAnswers *answers =
      self->cohort->with_held_out != NULL ? self->cohort->with_held_out : self->cohort->answers;
  const gsize n_persons = answers->n_persons;
  g_autofree double *weights = g_new (double, n_persons);

  precalibration->fold_of_person =
      tailor_deal_folds (self->seed, n_persons, precalibration->n_folds);
  for (gsize i = 0; i < n_persons; i++)
    {
      const gsize n_answers =
          tailor_answers_count_right (answers, i) + tailor_answers_count_wrong (answers, i);
      const gsize fold = precalibration->fold_of_person[i];

      precalibration->n_sample_persons += fold != 0 && n_answers > 0;
      precalibration->n_sample_responses += fold != 0 ? n_answers : 0;
    }

  for (gsize fold = 0; fold < precalibration->n_folds && !tailor_context_is_cancelled (context);
       fold++)
    {
      for (gsize i = 0; i < n_persons; i++)
        weights[i] = precalibration->fold_of_person[i] != fold;
      learn (precalibration, fold, self->cohort, weights, context);
    }
}

/* Other persons from the cohort's population answer its items. */
static void
learn_from_sample (TailorPrecalibration *precalibration,
                   const TailorPreparation *self,
                   TailorContext *context)
{
  TailorSimulation simulation = self->cohort->simulation;
  g_autoptr (TailorCohort) sample = NULL;
  TailorSeed seed = *self->seed;
  TailorRandom random;

  tailor_random_init (&random, self->seed, TAILOR_PURPOSE_CALIBRATION_SAMPLE, 0);
  seed.seed = tailor_random_bits (&random);
  seed.seed = seed.seed << 32 | tailor_random_bits (&random);

  simulation.n_persons = MIN (self->n_sample_persons, TAILOR_MAX_CELLS / simulation.n_items);
  sample = tailor_cohort_new_simulated (&simulation);
  memcpy (sample->bank->items, self->cohort->bank->items, simulation.n_items * sizeof (TailorItem));
  tailor_cohort_draw_persons (sample, &seed, context);

  precalibration->n_sample_persons = simulation.n_persons;
  precalibration->n_sample_responses = tailor_answers_count (sample->answers);
  learn (precalibration, 0, sample, NULL, context);
}

static TailorPrecalibrationSource
choose_source (const TailorPreparation *self)
{
  if (self->bank != NULL)
    return TAILOR_PRECALIBRATED_FROM_BANK;
  if (self->cohort->bank == NULL)
    return TAILOR_PRECALIBRATED_FROM_OTHERS;

  return self->n_sample_persons > 0 ? TAILOR_PRECALIBRATED_FROM_SAMPLE
                                    : TAILOR_PRECALIBRATED_FROM_TRUTH;
}

TailorPrecalibration *
tailor_preparation_run (const TailorPreparation *self, TailorContext *context, GError **error)
{
  const TailorPrecalibrationSource source = choose_source (self);
  const TailorDistribution *population = &self->cohort->simulation.ability;
  const gsize n_folds = source == TAILOR_PRECALIBRATED_FROM_OTHERS
                            ? CLAMP (self->cohort->answers->n_persons, 1, TAILOR_MAX_FOLDS)
                            : 1;
  g_autoptr (TailorPrecalibration) precalibration = tailor_precalibration_new (source, n_folds);

  precalibration->form_length = self->form_length;
  precalibration->forms = g_new0 (guint32, n_folds * self->form_length);
  if (source != TAILOR_PRECALIBRATED_FROM_BANK && population->sd > 0)
    {
      precalibration->origin = population->mean;
      precalibration->unit = population->sd;
    }

  if (source == TAILOR_PRECALIBRATED_FROM_OTHERS)
    learn_from_others (precalibration, self, context);
  else if (source == TAILOR_PRECALIBRATED_FROM_SAMPLE)
    learn_from_sample (precalibration, self, context);
  else
    {
      precalibration->banks[0] =
          tailor_bank_ref (self->bank != NULL ? self->bank : self->cohort->bank);
      if (self->form_length > 0)
        tailor_short_form_choose (precalibration, 0, NULL, NULL, context);
    }
  if (!tailor_context_check (context, error))
    return NULL;

  for (gsize fold = 0; fold < n_folds; fold++)
    if (precalibration->banks[fold] == NULL)
      {
        g_set_error_literal (
            error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
            _ ("This method calibrates the items on other persons, and their answers "
               "vary on fewer than two items. Give an item bank, or choose a method "
               "that needs no calibration."));
        return NULL;
      }

  return g_steal_pointer (&precalibration);
}
