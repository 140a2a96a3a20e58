#include "tailoring/calibrated/tailor-preparation.h"

#include <glib/gi18n.h>

#include "irt/abilities/tailor-abilities.h"
#include "irt/abilities/tailor-dimensions.h"
#include "irt/calibration/tailor-calibration.h"
#include "irt/tailor-axes.h"
#include "irt/tailor-bank-sample.h"
#include "irt/tailor-deal.h"
#include "irt/tailor-linking.h"
#include "tailoring/calibrated/tailor-form-choice.h"

/* With slips, an errorless item is given this slope, per unit. */
#define STEEPEST 12
/* A fold's calibration needs no more answers to each item than this. Further ones would add about
 * 0.0001 to the correlation of the scores with the truth. */
#define ENOUGH_ANSWERS 10000.0

/* Returns: (transfer full): the first @n items of @bank. */
static TailorBank *
select_first (const TailorBank *bank, gsize n)
{
  g_autofree guint32 *items = g_new (guint32, n);

  for (gsize j = 0; j < n; j++)
    items[j] = j;

  return tailor_bank_select (bank, items, n);
}

/* Returns: (transfer full): the bank of the persons of @cohort who have @weights (nullable), on the
 * standard scale, or NULL. */
static TailorBank *
calibrate (const TailorPreparation *self,
           const TailorCohort *cohort,
           const double *weights,
           TailorContext *context)
{
  const TailorAnswers *answers =
      cohort->with_held_out != NULL ? cohort->with_held_out : cohort->answers;
  const TailorCalibrationOptions options = { .form = TAILOR_POPULATION_NORMAL,
                                             .rough = TRUE,
                                             .weights = weights };
  const TailorAbilitiesOptions further = { .n_abilities = self->n_abilities,
                                           .weights = weights,
                                           .areas = answers->item_attributes,
                                           .rough = TRUE };
  g_autoptr (TailorCalibration) one = tailor_calibrate (answers, &options, context, NULL);
  g_autoptr (TailorAbilities) all =
      one != NULL ? tailor_abilities_learn (answers, one, &further, context, NULL) : NULL;

  return all != NULL ? select_first (all->bank, cohort->answers->n_items) : NULL;
}

/* @sample and @weights are as in TailorFormChoice. */
static gboolean
choose_form (const TailorPreparation *self,
             TailorPrecalibration *precalibration,
             gsize fold,
             const TailorAnswers *sample,
             const double *weights,
             TailorContext *context,
             GError **error)
{
  const TailorFormChoice choice = { self->state, self->seed, sample, weights };

  return precalibration->form_length == 0
         || tailor_form_choice_run (&choice, precalibration, fold, context, error);
}

/* Calibrates a fold's bank on the persons of @cohort who have @weights (nullable), and chooses its
 * form. */
static gboolean
learn (const TailorPreparation *self,
       TailorPrecalibration *precalibration,
       gsize fold,
       const TailorCohort *cohort,
       const double *weights,
       TailorContext *context,
       GError **error)
{
  g_autoptr (TailorBank) bank = calibrate (self, cohort, weights, context);

  if (!tailor_context_check (context, error))
    return FALSE;
  if (bank == NULL)
    {
      g_set_error_literal (
          error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
          _ ("This method calibrates the items on other persons, and their answers "
             "vary on fewer than two items. Give an item bank, or choose a method "
             "that needs no calibration."));
      return FALSE;
    }

  precalibration->banks[fold] =
      tailor_link_convert_bank ((TailorLink){ precalibration->unit, precalibration->origin }, bank);
  tailor_bank_set_sample (precalibration->banks[fold], cohort->answers, weights);

  return choose_form (self, precalibration, fold, cohort->answers, weights, context, error);
}

/* Returns: (transfer full): by person, whether they may be calibrated on. In very large data that
 * is a random sample, as large as the item with the fewest answers needs. */
static guint8 *
draw_calibration_persons (const TailorAnswers *answers, const TailorSeed *seed, gsize n_folds)
{
  const double enough = ENOUGH_ANSWERS * n_folds / MAX (n_folds - 1, 1);
  g_autofree guint32 *counts = g_new0 (guint32, answers->n_items);
  guint8 *is_drawn = g_new (guint8, answers->n_persons);
  double share = 0;
  TailorRandom random;

  tailor_sample_count_answers (answers, NULL, counts);
  for (gsize j = 0; j < answers->n_items; j++)
    share = counts[j] > 0 ? fmax (share, enough / counts[j]) : share;
  tailor_random_init (&random, seed, TAILOR_PURPOSE_CALIBRATION_SAMPLE, 1);
  for (gsize i = 0; i < answers->n_persons; i++)
    is_drawn[i] = share >= 1 || tailor_random_uniform (&random) < share;

  return is_drawn;
}

/* Deals the persons into folds at random, and calibrates each fold's bank on the other folds. No
 * fit starts from another, which would have seen the fold's own persons. If the first shows only
 * one ability, the others are spared the search for more. */
static gboolean
learn_from_others (const TailorPreparation *self,
                   TailorPrecalibration *precalibration,
                   TailorContext *context,
                   GError **error)
{
  const TailorAnswers *answers =
      self->cohort->with_held_out != NULL ? self->cohort->with_held_out : self->cohort->answers;
  const gsize n_persons = answers->n_persons;
  g_autofree guint8 *is_drawn =
      draw_calibration_persons (answers, self->seed, precalibration->n_folds);
  g_autofree double *weights = g_new (double, n_persons);
  TailorPreparation next = *self;

  precalibration->fold_of_person =
      tailor_deal_folds (self->seed, n_persons, precalibration->n_folds);
  for (gsize i = 0; i < n_persons; i++)
    if (is_drawn[i] && precalibration->fold_of_person[i] != 0)
      {
        const gsize n_answers = tailor_answers_count_answered (answers, i);

        precalibration->n_sample_persons += n_answers > 0;
        precalibration->n_sample_responses += n_answers;
      }

  for (gsize fold = 0; fold < precalibration->n_folds; fold++)
    {
      for (gsize i = 0; i < n_persons; i++)
        weights[i] = is_drawn[i] && precalibration->fold_of_person[i] != fold;
      if (!learn (&next, precalibration, fold, self->cohort, weights, context, error))
        return FALSE;
      if (tailor_bank_get_n_abilities (precalibration->banks[0]) == 1)
        next.n_abilities = 1;
    }

  return TRUE;
}

/* Takes over the folds and banks that are @calibrated, and chooses their forms. */
static gboolean
take_over (const TailorPreparation *self,
           const TailorPrecalibration *calibrated,
           TailorPrecalibration *precalibration,
           TailorContext *context,
           GError **error)
{
  const TailorAnswers *answers = self->cohort->answers;
  const guint8 *folds = calibrated->fold_of_person;
  g_autofree double *weights = g_new (double, answers->n_persons);

  precalibration->fold_of_person = g_memdup2 (folds, answers->n_persons);
  precalibration->n_sample_persons = calibrated->n_sample_persons;
  precalibration->n_sample_responses = calibrated->n_sample_responses;
  for (gsize fold = 0; fold < precalibration->n_folds; fold++)
    {
      precalibration->banks[fold] = tailor_bank_ref (calibrated->banks[fold]);
      for (gsize i = 0; folds != NULL && i < answers->n_persons; i++)
        weights[i] = folds[i] != fold;
      if (!choose_form (self, precalibration, fold, folds != NULL ? answers : NULL, weights,
                        context, error))
        return FALSE;
    }

  return TRUE;
}

/* Other persons from the cohort's population answer its items. */
static gboolean
learn_from_sample (const TailorPreparation *self,
                   TailorPrecalibration *precalibration,
                   TailorContext *context,
                   GError **error)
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
  tailor_bank_assign (sample->bank, self->cohort->bank);
  tailor_cohort_draw_persons (sample, &seed, context);

  precalibration->n_sample_persons = simulation.n_persons;
  precalibration->n_sample_responses = tailor_answers_count (sample->answers);

  return learn (self, precalibration, 0, sample, NULL, context, error);
}

/* Returns: (transfer full): the simulated @cohort's bank. Careless slips lower both asymptotes of a
 * right-or-wrong item. */
static TailorBank *
get_true_bank (const TailorCohort *cohort, double unit)
{
  TailorBank *bank;

  if (cohort->simulation.slips == 0)
    return tailor_bank_ref (cohort->bank);

  bank = select_first (cohort->bank, cohort->bank->n_items);
  for (TailorItem *item = bank->items; item < bank->items + bank->n_items; item++)
    if (item->model == TAILOR_ITEM_LOGISTIC)
      {
        item->a = isinf (item->a) ? STEEPEST / unit : item->a;
        item->c *= 1 - cohort->simulation.slips;
        item->d *= 1 - cohort->simulation.slips;
      }

  return bank;
}

static gboolean
take_known_bank (const TailorPreparation *self,
                 TailorPrecalibration *precalibration,
                 TailorContext *context,
                 GError **error)
{
  g_autoptr (TailorBank) bank = self->bank != NULL
                                    ? tailor_bank_ref (self->bank)
                                    : get_true_bank (self->cohort, precalibration->unit);
  const gboolean is_limited = self->n_abilities != TAILOR_DIMENSIONS_AUTO
                              && self->n_abilities < tailor_bank_get_n_abilities (bank);

  precalibration->banks[0] =
      is_limited ? tailor_bank_reduce_on_scale (bank, self->n_abilities, precalibration->origin,
                                                precalibration->unit)
                 : tailor_bank_ref (bank);

  return choose_form (self, precalibration, 0, NULL, NULL, context, error);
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
  const TailorPrecalibration *calibrated = self->state != NULL ? self->state->calibrated : NULL;
  gboolean is_done;

  precalibration->form_length =
      self->wants_forms && self->state != NULL ? self->state->rules.max_length : 0;
  precalibration->forms = g_new0 (guint32, n_folds * precalibration->form_length);
  if (source != TAILOR_PRECALIBRATED_FROM_BANK && population->sd > 0)
    {
      precalibration->origin = population->mean;
      precalibration->unit = population->sd;
    }

  if (calibrated != NULL && calibrated->source == source)
    is_done = take_over (self, calibrated, precalibration, context, error);
  else if (source == TAILOR_PRECALIBRATED_FROM_OTHERS)
    is_done = learn_from_others (self, precalibration, context, error);
  else if (source == TAILOR_PRECALIBRATED_FROM_SAMPLE)
    is_done = learn_from_sample (self, precalibration, context, error);
  else
    is_done = take_known_bank (self, precalibration, context, error);

  return is_done ? g_steal_pointer (&precalibration) : NULL;
}
