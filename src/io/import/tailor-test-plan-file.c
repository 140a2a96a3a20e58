#include "io/import/tailor-test-plan-file.h"

#include <glib/gi18n.h>

#include "io/import/tailor-import.h"
#include "io/recognise/tailor-blueprint-file.h"
#include "irt/tailor-bank-match.h"
#include "irt/tailor-keying.h"
#include "tailoring/tailor-cut.h"
#include "tailoring/tailor-method.h"

gboolean
tailor_blueprint_read (TailorBlueprint *self,
                       const TailorSettings *settings,
                       const TailorLabels *items,
                       const TailorSettings *import,
                       GError **error)
{
  const char *rows = tailor_settings_get_text (settings, "blueprint");
  const char *enemies = tailor_settings_get_text (settings, "enemies");

  return (rows == NULL || tailor_blueprint_read_rows (self, rows, import, error))
         && (enemies == NULL || tailor_blueprint_read_enemies (self, enemies, items, import, error))
         && tailor_blueprint_parse (self, settings, error);
}

TailorPlanSource
tailor_plan_source_of_cohort (const TailorCohort *cohort,
                              const TailorBank *bank,
                              const TailorSettings *import)
{
  const TailorAnswers *answers = cohort->answers;
  const gboolean is_simulated = cohort->abilities != NULL;

  return (TailorPlanSource){
    .n_items = answers->n_items,
    .labels = answers->item_labels,
    .attributes = answers->item_attributes,
    .full_points = answers->full_points,
    .answers = is_simulated ? NULL : answers,
    .bank = bank,
    .is_simulated = is_simulated,
    .import = import,
  };
}

TailorItemPool
tailor_plan_source_get_pool (const TailorPlanSource *self)
{
  TailorItemPool pool = { self->labels, self->attributes };

  if (self->bank != NULL && pool.labels == NULL)
    pool.labels = self->bank->labels;
  if (self->bank != NULL && tailor_attributes_get_n_columns (pool.attributes) == 0)
    pool.attributes = self->bank->attributes;

  return pool;
}

static gboolean
load_blueprint (TailorTestPlan *self,
                const TailorSettings *settings,
                const TailorPlanSource *source,
                GPtrArray *notes,
                GError **error)
{
  const TailorItemPool pool = { source->labels, self->item_attributes };
  g_autoptr (TailorBlueprint) blueprint = tailor_blueprint_new ();

  if (!tailor_blueprint_read (blueprint, settings, source->labels, source->import, error))
    return FALSE;
  if (blueprint->rows->len + blueprint->enemies->len == 0)
    return TRUE;

  self->blueprint = g_steal_pointer (&blueprint);
  self->rules = tailor_rules_new (self->n_items);

  return tailor_blueprint_apply (self->blueprint, &pool, self->rules, notes, error);
}

static gboolean
load_prior_bank (TailorTestPlan *self,
                 const char *path,
                 const TailorPlanSource *source,
                 GPtrArray *notes,
                 TailorContext *context,
                 GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (TailorDataset) prior =
      tailor_dataset_load (file, TAILOR_DATASET_BANK, NULL, context, error);
  g_autoptr (TailorBank) turned = NULL;

  if (prior == NULL)
    return FALSE;

  turned = tailor_keying_follow (prior->bank, source->answers);
  self->prior_bank = tailor_bank_match_some (turned, prior->name, source->labels, notes, error);

  return self->prior_bank != NULL;
}

static gboolean
load_cut (TailorTestPlan *self,
          const TailorSettings *settings,
          const TailorPlanSource *source,
          GPtrArray *notes,
          TailorContext *context,
          GError **error)
{
  const TailorCutEvidence evidence = { tailor_test_plan_get_top_score (self), source->answers,
                                       source->bank != NULL || source->answers != NULL
                                           ? source->bank
                                           : self->prior_bank,
                                       source->whole_scores };
  const gboolean is_score = !isnan (tailor_settings_get_real (settings, "cut"));

  if (!tailor_cut_check (settings, error))
    return FALSE;
  if (source->is_simulated && !is_score)
    return TRUE;

  self->cut = tailor_cut_find (settings, &evidence, context, error);
  if (isnan (self->cut))
    return FALSE;

  if (source->answers != NULL)
    self->pass_rate = tailor_cut_find_pass_rate (source->answers, self->cut);
  if (!is_score)
    tailor_notes_add (notes, TAILOR_NOTE_INFO,
                      _ ("The lowest passing score on the whole test comes to %g of %zu."),
                      self->cut, evidence.top_score);

  return TRUE;
}

TailorTestPlan *
tailor_test_plan_load (const TailorSettings *settings,
                       const TailorPlanSource *source,
                       GPtrArray *notes,
                       TailorContext *context,
                       GError **error)
{
  g_autoptr (TailorTestPlan) self = tailor_test_plan_new (source->n_items);
  g_autoptr (TailorLabels) numbers = NULL;
  const char *prior = tailor_settings_applies (settings, "prior-bank")
                          ? tailor_settings_get_text (settings, "prior-bank")
                          : NULL;
  const TailorItemPool pool = tailor_plan_source_get_pool (source);
  TailorPlanSource named = *source;

  named.labels = pool.labels;
  named.attributes = pool.attributes;
  if (named.labels == NULL)
    named.labels = numbers = tailor_labels_new_numbered ("I", source->n_items);

  if (named.full_points != NULL)
    self->full_points = g_memdup2 (named.full_points, self->n_items);
  if (named.attributes != NULL)
    self->item_attributes = tailor_attributes_ref (named.attributes);

  if (!load_blueprint (self, settings, &named, notes, error)
      || (prior != NULL && !load_prior_bank (self, prior, &named, notes, context, error))
      || (tailor_cut_is_given (settings)
          && !load_cut (self, settings, &named, notes, context, error)))
    return NULL;

  return g_steal_pointer (&self);
}

void
tailor_test_plan_settle (const TailorTestPlan *self, TailorSettings *settings)
{
  if (self->blueprint != NULL)
    tailor_blueprint_put (self->blueprint, settings);
  tailor_settings_put (settings, "blueprint", NULL);
  tailor_settings_put (settings, "enemies", NULL);

  if (!isnan (self->cut))
    {
      tailor_cut_clear (settings);
      tailor_settings_put_number (settings, "cut", self->cut);
    }
}
