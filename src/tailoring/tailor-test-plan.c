#include "tailoring/tailor-test-plan.h"

TailorTestPlan *
tailor_test_plan_new (gsize n_items)
{
  TailorTestPlan *self = g_atomic_rc_box_new (TailorTestPlan);

  *self = (TailorTestPlan){ .n_items = n_items, .cut = NAN, .pass_rate = NAN };

  return self;
}

TailorTestPlan *
tailor_test_plan_ref (const TailorTestPlan *self)
{
  return g_atomic_rc_box_acquire ((TailorTestPlan *) self);
}

static void
plan_clear (gpointer data)
{
  TailorTestPlan *self = data;

  g_free (self->full_points);
  g_clear_pointer (&self->item_attributes, tailor_attributes_unref);
  g_clear_pointer (&self->prior_bank, tailor_bank_unref);
  g_clear_pointer (&self->blueprint, tailor_blueprint_free);
  g_clear_pointer (&self->rules, tailor_rules_free);
}

void
tailor_test_plan_unref (TailorTestPlan *self)
{
  g_atomic_rc_box_release_full (self, plan_clear);
}

TailorTestPlan *
tailor_test_plan_select (const TailorTestPlan *self, const guint32 *items, gsize n)
{
  TailorTestPlan *part = tailor_test_plan_new (n);

  if (self->full_points != NULL)
    {
      part->full_points = g_new (guint8, n);
      for (gsize k = 0; k < n; k++)
        part->full_points[k] = self->full_points[items != NULL ? items[k] : k];
    }
  part->item_attributes = tailor_attributes_select (self->item_attributes, items, n);
  if (self->prior_bank != NULL)
    part->prior_bank = items != NULL ? tailor_bank_select (self->prior_bank, items, n)
                                     : tailor_bank_ref (self->prior_bank);

  if (self->rules != NULL)
    part->rules = tailor_rules_select (self->rules, items, n);
  for (gsize r = 0; part->rules != NULL && r < part->rules->list->len; r++)
    {
      TailorRule *rule = part->rules->list->pdata[r];

      if (n < self->n_items)
        rule->least = MIN (rule->least, MAX (tailor_rule_total (rule, NULL), 0));
    }

  part->pass_rate = self->pass_rate;
  if (isnan (self->pass_rate) || n == self->n_items)
    part->cut = ceil (self->cut * tailor_test_plan_get_top_score (part)
                      / tailor_test_plan_get_top_score (self));

  return part;
}

gsize
tailor_test_plan_get_top_score (const TailorTestPlan *self)
{
  return tailor_count_full_points (self->full_points, self->n_items);
}
