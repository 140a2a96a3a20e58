/* A request for forms, made ready: the pool, the rules and the aim. */

#pragma once

#include "assembly/tailor-assembly.h"
#include "assembly/tailor-blueprint.h"
#include "commands/assemble/tailor-assemble-settings.h"
#include "irt/calibration/tailor-calibration.h"
#include "jobs/tailor-job.h"

/* What is known of the items. At least one member is set; it borrows them. */
typedef struct
{
  const TailorAnswers *answers; /* A missing answer in them earns no points. */
  const TailorBank *bank;
} TailorFormEvidence;

/* Owns every member but the pool, which points into the request. */
typedef struct
{
  TailorItemPool pool;
  GPtrArray *notes;

  /* All (nullable), as a bank can stand alone and answers may defy calibration. */
  TailorAnswers *observed; /* Without the persons who answered nothing. */
  TailorAnswers *answers;  /* The same, with what persons were not offered filled in. */
  TailorCalibration *calibration;
  TailorBank *bank;
  gboolean is_imputed;

  TailorFormAim aim;
  double cut; /* On the whole test, or NAN. */
  double abilities[TAILOR_MAX_LEVELS];
  gsize n_abilities;
  gboolean abilities_are_given;
  GArray *whole;    /* Of guint32: all items, but for those that lack parameters in a lone bank. */
  GArray *old_form; /* (nullable): of guint32. */

  TailorBlueprint *blueprint; /* From its files and from the settings' text. */
  TailorRules *rules;
  TailorAssemblyTask task; /* It has no aim. */
  gboolean seeks_shortest;
} TailorFormPlan;

/* @request must outlive the plan. */
TailorFormPlan *
tailor_form_plan_new (const TailorRequest *request, TailorContext *context, GError **error);
void tailor_form_plan_free (TailorFormPlan *self);

/* The items of answers or a bank. Without a @dataset, the labels are NULL. */
TailorItemPool tailor_form_plan_get_pool_of (const TailorDataset *dataset);
/* Fills in the blueprint, rules and task. For tailor_form_plan_new(). */
gboolean
tailor_form_plan_read_rules (TailorFormPlan *self, const TailorRequest *request, GError **error);

/* The whole procedure, on @evidence: the plan's own, or that of some of its persons. */
TailorAssembly *tailor_form_plan_assemble (const TailorFormPlan *self,
                                           const TailorFormEvidence *evidence,
                                           TailorContext *context,
                                           GError **error);

static inline TailorFormEvidence
tailor_form_plan_get_evidence (const TailorFormPlan *self)
{
  return (TailorFormEvidence){ self->answers, self->bank };
}

/* Returns: (transfer none): the items that Lord's curve compares a form with. */
static inline const GArray *
tailor_form_plan_get_reference (const TailorFormPlan *self)
{
  return self->old_form != NULL ? self->old_form : self->whole;
}

static inline gboolean
tailor_form_plan_aims_by_parameters (const TailorFormPlan *self)
{
  return self->aim == TAILOR_FORM_AIM_INFORMATION || self->aim == TAILOR_FORM_AIM_EFFICIENCY;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorFormPlan, tailor_form_plan_free)
