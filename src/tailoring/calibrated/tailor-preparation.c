#include "tailoring/calibrated/tailor-preparation.h"

#include <glib/gi18n.h>

#include "irt/calibration/tailor-calibration.h"

/* A form is judged at these abilities, from -3 to 3 deviations. */
#define FORM_POINTS 32

static double
form_point (int index)
{
  return (index - (FORM_POINTS - 1) / 2.0) * 6 / FORM_POINTS;
}

/* Returns: (transfer full): each item's information at each point, times the share of @sample
 * (nullable) who answered it, among those with @weights (nullable). */
static float *
tabulate_information (const TailorPrecalibration *precalibration,
                      const TailorBank *bank,
                      const TailorAnswers *sample,
                      const double *weights)
{
  float *table = g_new (float, FORM_POINTS * bank->n_items);
  g_autofree guint32 *n_missing = g_new0 (guint32, 64 * tailor_bits_words (bank->n_items));
  gsize n_persons = 0;

  for (gsize i = 0; sample != NULL && i < sample->n_persons; i++)
    {
      if (weights != NULL && weights[i] == 0)
        continue;
      n_persons++;
      for (gsize w = 0; w < sample->stride; w++)
        for (guint64 word = ~(tailor_answers_right_row (sample, i)[w]
                              | tailor_answers_wrong_row (sample, i)[w]);
             word != 0;)
          n_missing[64 * w + tailor_bits_pop (&word)]++;
    }

  for (gsize j = 0; j < bank->n_items; j++)
    {
      const double share = 1 - (double) n_missing[j] / MAX (n_persons, 1);
      TailorItem item = bank->items[j];

      /* An errorless item has all its information at one point, which the points would miss. */
      item.a = CLAMP (item.a * precalibration->unit, -12, 12);
      item.b = (item.b - precalibration->origin) / precalibration->unit;
      for (int q = 0; q < FORM_POINTS; q++)
        table[j * FORM_POINTS + q] = share * tailor_item_information (&item, form_point (q));
    }

  return table;
}

/* Adds one item at a time: that which most lowers the mean over a normal population of the error
 * variance 1 / (1 + information). So every beginning of the form is a short form too. */
static void
choose_form (TailorPrecalibration *precalibration,
             gsize fold,
             const TailorAnswers *sample,
             const double *weights,
             TailorContext *context)
{
  const TailorBank *bank = precalibration->banks[fold];
  guint32 *form = precalibration->forms + fold * precalibration->form_length;
  g_autofree float *table = tabulate_information (precalibration, bank, sample, weights);
  g_autofree guint8 *chosen = g_new0 (guint8, bank->n_items);
  float densities[FORM_POINTS], precisions[FORM_POINTS];

  for (int q = 0; q < FORM_POINTS; q++)
    {
      densities[q] = exp (-form_point (q) * form_point (q) / 2);
      precisions[q] = 1;
    }

  for (gsize k = 0; k < precalibration->form_length && !tailor_context_is_cancelled (context); k++)
    {
      float best = -2;

      for (gsize j = 0; j < bank->n_items; j++)
        {
          const float *row = table + j * FORM_POINTS;
          float gain = 0;

#pragma omp simd reduction(+ : gain)
          for (int q = 0; q < FORM_POINTS; q++)
            gain += densities[q] * row[q] / (precisions[q] * (precisions[q] + row[q]));
          gain = tailor_item_is_usable (&bank->items[j]) ? gain : -1;
          if (!chosen[j] && gain > best)
            {
              best = gain;
              form[k] = j;
            }
        }

      chosen[form[k]] = TRUE;
      for (int q = 0; q < FORM_POINTS; q++)
        precisions[q] += table[form[k] * FORM_POINTS + q];
    }
}

/* Calibrates a fold's bank on the persons of @sample who have @weights (nullable), and chooses its
 * form. Leaves the bank NULL where that fails. */
static void
learn (TailorPrecalibration *precalibration,
       gsize fold,
       const TailorAnswers *sample,
       const double *weights,
       TailorContext *context)
{
  const TailorCalibrationOptions options = { .form = TAILOR_POPULATION_NORMAL,
                                             .rough = TRUE,
                                             .weights = weights };
  g_autoptr (TailorCalibration) calibration = tailor_calibrate (sample, &options, context, NULL);

  if (calibration == NULL)
    return;

  for (gsize j = 0; j < sample->n_items; j++)
    {
      TailorItem *item = &calibration->bank->items[j];

      item->a /= precalibration->unit;
      item->b = precalibration->origin + precalibration->unit * item->b;
    }
  precalibration->banks[fold] = tailor_bank_ref (calibration->bank);
  if (precalibration->form_length > 0)
    choose_form (precalibration, fold, sample, weights, context);
}

/* Deals the persons into folds at random, and calibrates each fold's bank on all the other folds.
 * No fit starts from another, which would have seen the fold's own persons. */
static void
learn_from_others (TailorPrecalibration *precalibration,
                   const TailorPreparation *self,
                   TailorContext *context)
{
  const TailorAnswers *answers = self->cohort->answers;
  const gsize n_persons = answers->n_persons;
  g_autofree guint32 *order = g_new (guint32, n_persons);
  g_autofree double *weights = g_new (double, n_persons);
  TailorRandom random;

  tailor_random_init (&random, self->seed, TAILOR_PURPOSE_FOLDS, 0);
  tailor_random_sample (&random, order, n_persons, n_persons);
  precalibration->fold_of_person = g_new (guint8, n_persons);
  for (gsize k = 0; k < n_persons; k++)
    {
      const gsize n_answers = tailor_answers_count_right (answers, order[k])
                              + tailor_answers_count_wrong (answers, order[k]);
      const gsize fold = k % precalibration->n_folds;

      precalibration->fold_of_person[order[k]] = fold;
      precalibration->n_sample_persons += fold != 0 && n_answers > 0;
      precalibration->n_sample_responses += fold != 0 ? n_answers : 0;
    }

  for (gsize fold = 0; fold < precalibration->n_folds && !tailor_context_is_cancelled (context);
       fold++)
    {
      for (gsize i = 0; i < n_persons; i++)
        weights[i] = precalibration->fold_of_person[i] != fold;
      learn (precalibration, fold, answers, weights, context);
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
  learn (precalibration, 0, sample->answers, NULL, context);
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
        choose_form (precalibration, 0, NULL, NULL, context);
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
