#include "commands/assemble/tailor-form-plan.h"

#include <glib/gi18n.h>
#include <gsl/gsl_cdf.h>

#include "commands/assemble/tailor-form-quality.h"
#include "commands/form-pair/tailor-item-list.h"
#include "core/tailor-statistics.h"
#include "data/tailor-booklets.h"
#include "forms/equating/tailor-irt-equating.h"
#include "forms/tailor-imputation.h"
#include "forms/tailor-information.h"
#include "irt/tailor-axes.h"
#include "irt/tailor-bank-match.h"
#include "irt/tailor-bank-sample.h"
#include "tailoring/tailor-cut.h"

#define FEWEST_PERSONS 20
/* Forms are chosen on a model, and not on the answers, if a smaller share of the cells has one. So
 * they are from a larger pool, whose covariances grow with the square of its items. */
#define LEAST_ANSWERED_SHARE 0.1
#define MOST_ITEMS_ON_ANSWERS 5000
/* Unless told otherwise, an old form is matched at so many abilities, from the 5th percentile to
 * the 95th. */
#define N_MATCHED_ABILITIES 13

void
tailor_form_plan_free (TailorFormPlan *self)
{
  g_ptr_array_unref (self->notes);
  g_clear_pointer (&self->observed, tailor_answers_unref);
  g_clear_pointer (&self->answers, tailor_answers_unref);
  g_clear_pointer (&self->calibration, tailor_calibration_free);
  g_clear_pointer (&self->bank, tailor_bank_unref);
  g_clear_pointer (&self->whole, g_array_unref);
  g_clear_pointer (&self->old_form, g_array_unref);
  g_clear_pointer (&self->blueprint, tailor_blueprint_free);
  g_clear_pointer (&self->rules, tailor_rules_free);
  g_free (self);
}

static const TailorAnswers *
find_answers (const TailorRequest *request)
{
  const TailorDataset *input = tailor_request_get_input (request, 0);

  return input != NULL ? input->answers : NULL;
}

static const TailorDataset *
find_bank (const TailorRequest *request)
{
  const TailorDataset *input = tailor_request_get_input (request, 0);

  return input != NULL && input->bank != NULL ? input : request->bank;
}

TailorItemPool
tailor_form_plan_get_pool_of (const TailorDataset *dataset)
{
  if (dataset == NULL)
    return (TailorItemPool){ NULL };
  if (dataset->answers != NULL)
    return (TailorItemPool){ dataset->answers->item_labels, dataset->answers->item_attributes };

  return (TailorItemPool){ dataset->bank->labels, dataset->bank->attributes };
}

static gboolean
refuse (GError **error, TailorError code, const char *message, const char *setting)
{
  g_set_error_literal (error, TAILOR_ERROR, code, message);
  if (setting != NULL)
    tailor_error_offer (error, setting, NULL);

  return FALSE;
}

static gboolean
take_persons (TailorFormPlan *self, const TailorAnswers *answers, GError **error)
{
  g_autofree guint32 *persons = g_new (guint32, answers->n_persons);
  gsize n = 0;

  for (gsize i = 0; i < answers->n_persons; i++)
    if (tailor_answers_count_answered (answers, i) > 0)
      persons[n++] = i;
  if (n < FEWEST_PERSONS)
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
                   _ ("Choosing items and checking the choice takes the answers of at least %d "
                      "persons, and the file has those of %zu."),
                   FEWEST_PERSONS, n);
      return FALSE;
    }

  self->observed = n < answers->n_persons ? tailor_answers_select (answers, persons, n, NULL, 0)
                                          : tailor_answers_ref (answers);

  return TRUE;
}

static gboolean
can_go_by_answers (const TailorAnswers *observed)
{
  const gsize n_cells = observed->n_persons * observed->n_items;

  return observed->n_items <= MOST_ITEMS_ON_ANSWERS && n_cells <= TAILOR_MAX_CELLS
         && tailor_answers_count (observed) >= LEAST_ANSWERED_SHARE * n_cells;
}

/* The aims that go by the answers alone do without a calibration that fails, and lose its curves.
 */
static gboolean
calibrate (TailorFormPlan *self, TailorContext *context, GError **error)
{
  g_autoptr (GError) failure = NULL;

  self->calibration = tailor_calibrate (
      self->observed,
      &(TailorCalibrationOptions){ .rough = tailor_sample_is_ample (self->observed) }, context,
      &failure);
  if (self->calibration != NULL)
    {
      self->bank = tailor_bank_ref (self->calibration->bank);
      return self->calibration->n_linked_sets <= 1
             || refuse (error, TAILOR_ERROR_UNSUPPORTED,
                        _ ("The answers fall into sets of persons and items that nothing links, so "
                           "their items cannot be compared. Choose the items of one set, or give "
                           "a bank that has them all on one scale."),
                        "bank");
    }
  if (!tailor_form_plan_aims_by_parameters (self) && can_go_by_answers (self->observed)
      && !tailor_context_is_cancelled (context))
    return TRUE;

  g_propagate_error (error, g_steal_pointer (&failure));

  return FALSE;
}

/* An answer that a person left out earns no points, as in the test itself. One that they were never
 * asked for is filled in from the model. */
static gboolean
complete_answers (TailorFormPlan *self,
                  const TailorSeed *seed,
                  TailorContext *context,
                  GError **error)
{
  g_autoptr (TailorAnswers) observed =
      tailor_answers_convert (self->observed, TAILOR_STORAGE_DENSE);
  const gsize n_cells = observed->n_persons * observed->n_items;
  const gsize n_missing = n_cells - tailor_answers_count (observed);
  g_autoptr (TailorBooklets) design = n_missing > 0 ? tailor_booklets_find (observed) : NULL;
  g_autofree char *share =
      tailor_format_number ((double) n_missing / n_cells, TAILOR_COLUMN_PERCENT, 1);

  self->is_imputed = design != NULL && design->kind != TAILOR_DESIGN_COMPLETE;
  if (self->is_imputed)
    tailor_notes_add (
        self->notes, TAILOR_NOTE_WARNING,
        _ ("Persons were not given every item, so the missing answers (%s) were drawn "
           "from a model of one ability. Figures about the whole test rest on that "
           "model, and are too favourable if the items measure several things."),
        share);
  else if (n_missing > 0)
    tailor_notes_add (self->notes, TAILOR_NOTE_INFO,
                      _ ("Answers that were left out (%s) earn no points."), share);

  self->answers = self->is_imputed ? tailor_impute (observed, seed, 0, context, error)
                                   : tailor_answers_ref (observed);

  return self->answers != NULL;
}

static gboolean
gather_evidence (TailorFormPlan *self,
                 const TailorRequest *request,
                 TailorContext *context,
                 GError **error)
{
  const TailorAnswers *answers = find_answers (request);
  const TailorDataset *bank = find_bank (request);
  const TailorSeed seed = tailor_request_get_seed (request);

  if (answers == NULL)
    {
      self->bank = tailor_bank_reduce (bank->bank, 1);
      tailor_notes_add (
          self->notes, TAILOR_NOTE_INFO,
          _ ("There are no answers to check the forms on. The figures take the bank’s "
             "parameters as exact, and ability as standard normal."));
      return TRUE;
    }

  if (!take_persons (self, answers, error))
    return FALSE;
  if (bank != NULL)
    {
      g_autoptr (TailorBank) reduced = tailor_bank_reduce (bank->bank, 1);

      self->bank = tailor_bank_match (reduced, bank->name, self->pool.labels, self->notes, error);
      if (self->bank == NULL)
        return FALSE;
      if (tailor_attributes_get_n_columns (self->pool.attributes) == 0)
        self->pool.attributes = self->bank->attributes;
    }

  if (bank == NULL && !calibrate (self, context, error))
    return FALSE;
  if (can_go_by_answers (self->observed))
    return complete_answers (self, &seed, context, error);

  tailor_notes_add (
      self->notes, TAILOR_NOTE_WARNING, "%s",
      _ ("The items are too many, or each person answered too few of them, for forms to be checked "
         "on the answers. The figures come from a model of one ability, with its parameters taken "
         "as exact and ability as standard normal, and so are too favourable."));

  return TRUE;
}

static void
list_whole_test (TailorFormPlan *self)
{
  self->whole = g_array_new (FALSE, FALSE, sizeof (guint32));
  for (guint32 j = 0; j < tailor_labels_get_length (self->pool.labels); j++)
    if (self->answers != NULL || tailor_item_is_usable (&self->bank->items[j]))
      g_array_append_val (self->whole, j);
}

static gboolean
read_cut (TailorFormPlan *self, const TailorSettings *settings, GError **error)
{
  const TailorFormEvidence evidence = tailor_form_plan_get_evidence (self);
  const TailorCutEvidence whole = { tailor_form_get_top_score (&evidence, self->whole),
                                    self->answers, self->bank };

  self->cut = NAN;
  if (!tailor_cut_is_given (settings))
    return self->aim != TAILOR_FORM_AIM_DECISIONS
           || refuse (error, TAILOR_ERROR_USAGE, _ ("To keep the decisions, give a cut score."),
                      "cut");

  self->cut = tailor_cut_find (settings, &whole, NULL, error);

  return !isnan (self->cut);
}

static gboolean
read_abilities (TailorFormPlan *self, const TailorSettings *settings, GError **error)
{
  g_auto (GStrv) list = tailor_settings_get_list (settings, "abilities");
  const gboolean matches = self->aim == TAILOR_FORM_AIM_EFFICIENCY;
  const gsize n_given = g_strv_length (list), n_usual = matches ? N_MATCHED_ABILITIES : 5;
  const double reach = matches ? gsl_cdf_ugaussian_Qinv (0.05) : 2;

  if (n_given > TAILOR_MAX_LEVELS)
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_LIMIT, _ ("Give at most %d abilities."),
                   TAILOR_MAX_LEVELS);
      return FALSE;
    }

  self->abilities_are_given = n_given > 0;
  self->n_abilities = n_given > 0 ? n_given : n_usual;
  for (gsize k = 0; k < self->n_abilities; k++)
    self->abilities[k] =
        n_given > 0 ? g_ascii_strtod (list[k], NULL) : reach * (2.0 * k / (n_usual - 1) - 1);

  return TRUE;
}

static gboolean
read_old_form (TailorFormPlan *self, const TailorSettings *settings, GError **error)
{
  const char *text = tailor_settings_get_text (settings, "old-form");
  g_autoptr (GArray) listed =
      tailor_item_list_parse (text != NULL ? text : "", self->pool.labels, "old-form", error);
  g_autofree gboolean *is_listed = g_new0 (gboolean, tailor_labels_get_length (self->pool.labels));

  if (listed == NULL || listed->len == 0)
    return listed != NULL;

  for (gsize i = 0; i < listed->len; i++)
    is_listed[g_array_index (listed, guint32, i)] = TRUE;
  self->old_form = g_array_new (FALSE, FALSE, sizeof (guint32));
  for (gsize i = 0; i < self->whole->len; i++)
    if (is_listed[g_array_index (self->whole, guint32, i)])
      g_array_append_val (self->old_form, g_array_index (self->whole, guint32, i));

  return self->old_form->len > 0
         || refuse (error, TAILOR_ERROR_INPUT, _ ("No item of the old form has parameters."),
                    "old-form");
}

TailorFormPlan *
tailor_form_plan_new (const TailorRequest *request, TailorContext *context, GError **error)
{
  g_autoptr (TailorFormPlan) self = g_new0 (TailorFormPlan, 1);
  const TailorSettings *settings = request->settings;

  self->notes = tailor_notes_new ();
  self->pool = tailor_form_plan_get_pool_of (
      request->inputs->len > 0 ? tailor_request_get_input (request, 0) : request->bank);
  self->aim = tailor_assemble_get_aim (settings, find_answers (request) != NULL);
  if (self->pool.labels == NULL)
    {
      refuse (error, TAILOR_ERROR_USAGE,
              _ ("There are no items to choose from. Open a file of answers, or an item bank."),
              "bank");
      return NULL;
    }
  if (request->bank != NULL && find_bank (request) != request->bank)
    {
      refuse (error, TAILOR_ERROR_USAGE,
              _ ("Two item banks are given, and forms are assembled from one. Leave one out."),
              "bank");
      return NULL;
    }
  if (!gather_evidence (self, request, context, error))
    return NULL;

  list_whole_test (self);
  if (!read_cut (self, settings, error) || !read_old_form (self, settings, error)
      || (tailor_form_plan_aims_by_parameters (self) && !read_abilities (self, settings, error))
      || !tailor_form_plan_read_rules (self, request, error))
    return NULL;

  return g_steal_pointer (&self);
}

static TailorAim *
aim_at_scores (const TailorFormPlan *self,
               const TailorFormEvidence *evidence,
               TailorContext *context)
{
  const double cut = self->aim == TAILOR_FORM_AIM_DECISIONS ? self->cut : NAN;
  g_autoptr (TailorScoreStructure) structure = NULL;

  if (evidence->answers != NULL)
    structure = tailor_score_structure_fit (evidence->answers, cut, context);
  else
    {
      g_autoptr (TailorBank) whole = tailor_form_select (evidence->bank, self->whole);

      structure = tailor_score_structure_imply (
          evidence->bank, isnan (cut) ? NAN : tailor_irt_equating_find_ability (whole, cut - 0.5));
    }

  return tailor_aim_new_correlation (structure);
}

static TailorAim *
aim_at_reference (const TailorFormPlan *self, const TailorBank *bank)
{
  const GArray *reference = tailor_form_plan_get_reference (self);
  double targets[TAILOR_MAX_LEVELS];

  for (gsize k = 0; k < self->n_abilities; k++)
    targets[k] =
        MAX (tailor_form_get_information (bank, reference, self->abilities[k]).number_right, 1e-6);

  return tailor_aim_new_efficiency (bank, self->abilities, targets, self->n_abilities);
}

TailorAssembly *
tailor_form_plan_assemble (const TailorFormPlan *self,
                           const TailorFormEvidence *evidence,
                           TailorContext *context,
                           GError **error)
{
  TailorAssemblyTask task = self->task;
  g_autoptr (TailorAim) aim = NULL;

  if (self->aim == TAILOR_FORM_AIM_INFORMATION)
    aim = tailor_aim_new_information (evidence->bank, self->abilities, self->n_abilities);
  else if (self->aim == TAILOR_FORM_AIM_EFFICIENCY)
    aim = aim_at_reference (self, evidence->bank);
  else
    aim = aim_at_scores (self, evidence, context);
  task.aim = aim;
  if (!tailor_context_check (context, error))
    return NULL;

  return self->seeks_shortest ? tailor_assemble_shortest (&task, context, error)
                              : tailor_assemble (&task, context, error);
}
