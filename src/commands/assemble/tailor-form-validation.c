#include "commands/assemble/tailor-form-validation.h"

#include "irt/tailor-bank-sample.h"
#include "irt/tailor-deal.h"

#define N_FOLDS 5
/* Fewer persons than this calibrate the items too roughly to judge by. */
#define FEWEST_TO_CALIBRATE 100
/* Each fold at work holds the covariances of all items, so with more than this they take turns. */
#define MOST_ITEMS_IN_PARALLEL 2000
#define N_RANDOM_FORMS 20

typedef struct
{
  TailorFormQuality quality;
  double log_efficiency[TAILOR_FORM_CURVE_POINTS];
  double levels[TAILOR_MAX_LEVELS];
  GError *error;
} Fold;

typedef struct
{
  const TailorFormPlan *plan;
  const TailorAssembly *assembly; /* From all persons. */
  const guint8 *fold_of_person;
  TailorContext *context;
  Fold folds[N_FOLDS];
} Validation;

/* Returns: (transfer full): the answers of the persons in @fold, or else of the others. */
static TailorAnswers *
select_persons (const Validation *self, gsize fold, gboolean inside)
{
  const TailorAnswers *answers = self->plan->answers;
  g_autofree guint32 *persons = g_new (guint32, answers->n_persons);
  gsize n = 0;

  for (gsize i = 0; i < answers->n_persons; i++)
    if ((self->fold_of_person[i] == fold) == inside)
      persons[n++] = i;

  return tailor_answers_select (answers, persons, n, NULL, 0);
}

/* Returns: (transfer full) (nullable): the items as those same persons calibrate them. */
static TailorBank *
calibrate_persons (const Validation *self,
                   gsize fold,
                   gboolean inside,
                   TailorContext *context,
                   GError **error)
{
  const TailorFormPlan *plan = self->plan;
  g_autofree double *weights = NULL;
  g_autoptr (TailorCalibration) calibration = NULL;

  /* No item is then lucky enough to be chosen for it. */
  if (tailor_sample_is_ample (plan->observed))
    return tailor_bank_ref (plan->bank);

  weights = g_new (double, plan->observed->n_persons);
  for (gsize i = 0; i < plan->observed->n_persons; i++)
    weights[i] = (self->fold_of_person[i] == fold) == inside;
  calibration = tailor_calibrate (
      plan->observed,
      &(TailorCalibrationOptions){ .rough = TRUE, .weights = weights, .start = plan->calibration },
      context, error);

  return calibration != NULL ? tailor_bank_ref (calibration->bank) : NULL;
}

/* The mean over the forms of their information at @theta: Fisher's, or else that in the number
 * right relative to the plan's reference. NAN without a @bank. */
static double
measure_forms (const TailorFormPlan *plan,
               const TailorAssembly *assembly,
               const TailorBank *bank,
               double theta,
               gboolean relative)
{
  double sum = 0;

  if (bank == NULL)
    return NAN;

  for (gsize f = 0; f < assembly->n_forms; f++)
    {
      const TailorInformation own = tailor_form_get_information (bank, assembly->forms[f], theta);

      sum += relative ? own.number_right : own.fisher;
    }
  if (relative)
    sum /= tailor_form_get_information (bank, tailor_form_plan_get_reference (plan), theta)
               .number_right;

  return sum / assembly->n_forms;
}

/* The judges are few, so the priors of their calibration flatten every item, and its information
 * spreads too wide. That bias cancels between two sets of forms. The forms from all persons owe
 * some luck to these judges and the fold's @forms owe none, so their ratio is what remains without
 * luck.
 */
static double
discount_luck (const Validation *self,
               const TailorAssembly *forms,
               const TailorBank *judges_bank,
               double theta,
               gboolean relative)
{
  const TailorFormPlan *plan = self->plan;

  return measure_forms (plan, self->assembly, plan->bank, theta, relative)
         * measure_forms (plan, forms, judges_bank, theta, relative)
         / measure_forms (plan, self->assembly, judges_bank, theta, relative);
}

static void
run_fold (const Validation *self, gsize index, Fold *fold)
{
  const TailorFormPlan *plan = self->plan;
  g_autoptr (TailorContext) context = tailor_context_new_serial (self->context);
  g_autoptr (TailorAnswers) choosers = select_persons (self, index, FALSE);
  g_autoptr (TailorAnswers) judges = select_persons (self, index, TRUE);
  g_autoptr (TailorBank) choosers_bank = NULL;
  g_autoptr (TailorBank) judges_bank = NULL;
  g_autoptr (TailorAssembly) assembly = NULL;
  TailorFormEvidence evidence = { choosers, plan->bank };

  if (plan->calibration != NULL && tailor_form_plan_aims_by_parameters (plan))
    {
      evidence.bank = choosers_bank = calibrate_persons (self, index, FALSE, context, &fold->error);
      if (choosers_bank == NULL)
        return;
    }
  if ((assembly = tailor_form_plan_assemble (plan, &evidence, context, &fold->error)) == NULL)
    return;

  for (gsize f = 0; f < assembly->n_forms; f++)
    {
      const GArray *form = assembly->forms[f];
      const TailorFormQuality quality =
          tailor_form_judge (plan, &(TailorFormEvidence){ judges }, form,
                             tailor_form_find_cut (plan, &evidence, form));

      tailor_form_quality_add (&fold->quality, &quality, 1.0 / assembly->n_forms);
    }

  if (plan->calibration != NULL && judges->n_persons >= FEWEST_TO_CALIBRATE)
    judges_bank = calibrate_persons (self, index, TRUE, context, NULL);
  for (gsize q = 0; q < TAILOR_FORM_CURVE_POINTS; q++)
    fold->log_efficiency[q] =
        log (discount_luck (self, assembly, judges_bank, tailor_form_curve_point (q), TRUE));
  for (gsize k = 0; k < plan->n_abilities; k++)
    fold->levels[k] = discount_luck (self, assembly, judges_bank, plan->abilities[k],
                                     plan->aim == TAILOR_FORM_AIM_EFFICIENCY);
}

static void
run_folds (gsize first, gsize end, guint worker, gpointer user_data)
{
  Validation *self = user_data;

  for (gsize index = first; index < end; index++)
    run_fold (self, index, &self->folds[index]);
}

gboolean
tailor_form_validate (const TailorFormPlan *plan,
                      const TailorAssembly *assembly,
                      TailorFormValidation *validation,
                      TailorContext *context,
                      GError **error)
{
  g_autofree guint8 *folds =
      tailor_deal_folds (&plan->task.seed, plan->answers->n_persons, N_FOLDS);
  Validation self = { plan, assembly, folds, context };
  double levels[TAILOR_MAX_LEVELS] = { 0 };
  gboolean succeeded;

  tailor_parallel_for (context, N_FOLDS,
                       plan->answers->n_items > MOST_ITEMS_IN_PARALLEL ? N_FOLDS : 1, run_folds,
                       &self);
  succeeded = tailor_context_check (context, error);

  *validation = (TailorFormValidation){ .level = NAN };
  for (Fold *fold = self.folds; fold < self.folds + N_FOLDS; fold++)
    {
      if (fold->error != NULL && succeeded)
        {
          g_propagate_error (error, g_steal_pointer (&fold->error));
          succeeded = FALSE;
        }
      g_clear_error (&fold->error);

      tailor_form_quality_add (&validation->quality, &fold->quality, 1.0 / N_FOLDS);
      for (gsize q = 0; q < TAILOR_FORM_CURVE_POINTS; q++)
        validation->log_efficiency[q] += fold->log_efficiency[q] / N_FOLDS;
      for (gsize k = 0; k < plan->n_abilities; k++)
        levels[k] += fold->levels[k] / N_FOLDS;
    }
  for (gsize k = 0; k < plan->n_abilities; k++)
    validation->level = fmin (validation->level, levels[k]);

  return succeeded;
}

TailorFormQuality
tailor_form_judge_random (const TailorFormPlan *plan, gsize length, const TailorContext *context)
{
  const TailorFormEvidence evidence = tailor_form_plan_get_evidence (plan);
  g_autofree guint32 *places = g_new (guint32, plan->whole->len);
  TailorFormQuality mean = { 0 };
  TailorRandom random;

  tailor_random_init (&random, &plan->task.seed, TAILOR_PURPOSE_FIXED_TEST, 0);
  for (gsize draw = 0; draw < N_RANDOM_FORMS && !tailor_context_is_cancelled (context); draw++)
    {
      g_autoptr (GArray) form = g_array_new (FALSE, FALSE, sizeof (guint32));
      TailorFormQuality quality;

      tailor_random_sample (&random, places, plan->whole->len, length);
      for (gsize k = 0; k < length; k++)
        g_array_append_val (form, g_array_index (plan->whole, guint32, places[k]));
      quality =
          tailor_form_judge (plan, &evidence, form, tailor_form_find_cut (plan, &evidence, form));
      tailor_form_quality_add (&mean, &quality, 1.0 / N_RANDOM_FORMS);
    }

  return mean;
}
