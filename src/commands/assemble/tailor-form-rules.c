/* The rules of a plan, from its blueprint and from the settings that stand for rules. */

#include <glib/gi18n.h>

#include "commands/assemble/tailor-form-plan.h"
#include "commands/form-pair/tailor-item-list.h"
#include "core/tailor-names.h"
#include "io/import/tailor-test-plan-file.h"

#define LONGEST_USUAL_FORM 60

static const char *const time_names[] = { "seconds", "minutes", "time", "duration", NULL };
static const char *const passage_names[] = { "passage", "testlet", "stimulus", NULL };

static gssize
find_any_attribute (const TailorItemPool *pool, const char *const *names)
{
  gssize column = -1;

  while (column < 0 && *names != NULL)
    column = tailor_item_pool_find_attribute (pool, *names++);

  return column;
}

static gboolean
read_blueprint (TailorFormPlan *self, const TailorRequest *request, GError **error)
{
  const TailorSettings *settings = request->settings;
  const TailorDataset *input = tailor_request_get_input (request, 0);
  const TailorSettings *import = (input != NULL ? input : request->bank)->import;

  return tailor_blueprint_read (self->blueprint, settings, self->pool.labels, import, error)
         && tailor_blueprint_apply (self->blueprint, &self->pool, self->rules, self->notes, error);
}

static gboolean
limit_time (TailorFormPlan *self, double time, GError **error)
{
  const gssize column = find_any_attribute (&self->pool, time_names);
  g_autoptr (TailorBlueprint) blueprint = tailor_blueprint_new ();

  if (column < 0)
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
                   _ ("A form of a given time needs each item’s time, as an attribute called "
                      "seconds, minutes or time."));
      tailor_error_offer (error, "item-info", NULL);
      return FALSE;
    }

  tailor_blueprint_add_row (blueprint, tailor_attributes_get_name (self->pool.attributes, column),
                            TAILOR_BLUEPRINT_SUM, -INFINITY, time);

  return tailor_blueprint_apply (blueprint, &self->pool, self->rules, self->notes, error);
}

static void
fix_item (TailorFormPlan *self, guint32 item, gboolean given)
{
  g_autofree char *name = tailor_name_quote (tailor_labels_get (self->pool.labels, item));

  tailor_rules_fix_item (self->rules, item, name, given);
}

static gboolean
fix_listed_items (TailorFormPlan *self,
                  const TailorSettings *settings,
                  gboolean given,
                  GError **error)
{
  const char *setting = given ? "pin" : "bar";
  const char *text = tailor_settings_get_text (settings, setting);
  g_autoptr (GArray) items =
      tailor_item_list_parse (text != NULL ? text : "", self->pool.labels, setting, error);

  for (gsize i = 0; items != NULL && i < items->len; i++)
    fix_item (self, g_array_index (items, guint32, i), given);

  return items != NULL;
}

static void
bar_unknown_items (TailorFormPlan *self)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autofree char *quoted = NULL;

  for (gsize j = 0; self->bank != NULL && j < self->bank->n_items; j++)
    if (!tailor_item_is_usable (&self->bank->items[j]))
      {
        fix_item (self, j, FALSE);
        g_ptr_array_add (names, (char *) tailor_labels_get (self->pool.labels, j));
      }

  quoted = tailor_names_quote (names);
  if (names->len > 0)
    tailor_notes_add (self->notes, TAILOR_NOTE_INFO,
                      _ ("These items have no parameters, and were not considered: %s."), quoted);
}

static gboolean
join_passages (TailorFormPlan *self, const TailorSettings *settings, GError **error)
{
  const char *name = tailor_settings_get_text (settings, "passages");
  const gssize column = name != NULL ? tailor_item_pool_require_attribute (&self->pool, name, error)
                                     : find_any_attribute (&self->pool, passage_names);
  g_autofree char *quoted = NULL;
  TailorNote *note;

  if (column < 0)
    return name == NULL;

  tailor_item_pool_join_passages (&self->pool, column, self->rules);
  quoted = tailor_name_quote (tailor_attributes_get_name (self->pool.attributes, column));
  note = tailor_notes_add (self->notes, TAILOR_NOTE_INFO,
                           _ ("Items with the same %s are given together or not at all."), quoted);
  tailor_offers_add (note->offers, "split-passages", NULL);

  return TRUE;
}

/* A length is chosen only where no rule ends a form. Passages may not add up to it exactly, so with
 * them it is a limit. */
static void
choose_length (TailorFormPlan *self)
{
  const gsize usual = CLAMP (self->whole->len / 2, 1, LONGEST_USUAL_FORM);
  gsize length;

  if (tailor_rules_limit (self->rules, TAILOR_RULE_LENGTH)
      || tailor_rules_limit (self->rules, TAILOR_RULE_SUM))
    return;

  length = tailor_assembly_fit_length (&self->task, usual);
  self->task.most = length;
  self->task.least = self->rules->n_units == self->rules->n_items ? length : 0;
}

gboolean
tailor_form_plan_read_rules (TailorFormPlan *self, const TailorRequest *request, GError **error)
{
  const TailorSettings *settings = request->settings;
  const gsize length = tailor_settings_get_integer (settings, "length");
  const gsize n_forms = tailor_settings_get_integer (settings, "forms");
  const double time = tailor_settings_get_real (settings, "time");

  self->blueprint = tailor_blueprint_new ();
  self->rules = tailor_rules_new (tailor_labels_get_length (self->pool.labels));
  self->task = (TailorAssemblyTask){
    .rules = self->rules,
    .n_forms = n_forms,
    .overlap = n_forms > 1 ? tailor_settings_get_integer (settings, "overlap") : 0,
    .effort = tailor_settings_get_real (settings, "effort"),
    .seed = tailor_request_get_seed (request),
  };

  if (length > 0)
    tailor_rules_add_length (self->rules, length, length);
  bar_unknown_items (self);
  if (!read_blueprint (self, request, error) || (!isnan (time) && !limit_time (self, time, error))
      || !fix_listed_items (self, settings, TRUE, error)
      || !fix_listed_items (self, settings, FALSE, error)
      || (!tailor_settings_get_flag (settings, "split-passages")
          && !join_passages (self, settings, error)))
    return FALSE;

  self->seeks_shortest = self->aim == TAILOR_FORM_AIM_EFFICIENCY && length == 0;
  if (!self->seeks_shortest)
    choose_length (self);

  return TRUE;
}
