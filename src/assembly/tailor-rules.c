#include "assembly/tailor-rules.h"

#include <glib/gi18n.h>

/* A message spells out so many rules. */
#define MAX_NAMED_RULES 12

static void
free_rule (gpointer data)
{
  TailorRule *rule = data;

  g_free (rule->subject);
  g_array_unref (rule->terms);
  g_free (rule);
}

TailorRules *
tailor_rules_new (gsize n_items)
{
  TailorRules *self = g_new (TailorRules, 1);

  *self = (TailorRules){ n_items, g_ptr_array_new_with_free_func (free_rule), n_items,
                         g_new (guint32, n_items) };
  for (gsize j = 0; j < n_items; j++)
    self->unit_of_item[j] = j;

  return self;
}

TailorRules *
tailor_rules_select (const TailorRules *self, const guint32 *items, gsize n)
{
  TailorRules *selected = tailor_rules_new (items != NULL ? n : self->n_items);
  g_autofree guint32 *numbers = g_new0 (guint32, self->n_items); /* Each new place plus one. */

  for (gsize k = 0; k < selected->n_items; k++)
    numbers[items != NULL ? items[k] : k] = k + 1;
  for (gsize r = 0; r < self->list->len; r++)
    {
      const TailorRule *rule = tailor_rules_get (self, r);
      TailorRule *copy =
          tailor_rules_add (selected, rule->kind, rule->subject, rule->least, rule->most);

      for (gsize t = 0; t < rule->terms->len; t++)
        {
          const TailorTerm *term = &g_array_index (rule->terms, TailorTerm, t);

          if (numbers[term->index] > 0)
            tailor_rule_add_term (copy, numbers[term->index] - 1, term->weight);
        }
    }

  return selected;
}

void
tailor_rules_free (TailorRules *self)
{
  g_ptr_array_unref (self->list);
  g_free (self->unit_of_item);
  g_free (self);
}

TailorRule *
tailor_rules_add (TailorRules *self,
                  TailorRuleKind kind,
                  const char *subject,
                  double least,
                  double most)
{
  TailorRule *rule = g_new (TailorRule, 1);

  *rule = (TailorRule){ kind, g_strdup (subject), least, most,
                        g_array_new (FALSE, FALSE, sizeof (TailorTerm)) };
  g_ptr_array_add (self->list, rule);

  return rule;
}

void
tailor_rule_add_term (TailorRule *self, guint32 item, double weight)
{
  const TailorTerm term = { item, weight };

  g_array_append_val (self->terms, term);
}

void
tailor_rules_add_length (TailorRules *self, double least, double most)
{
  TailorRule *rule = tailor_rules_add (self, TAILOR_RULE_LENGTH, _ ("Length"), least, most);

  for (gsize j = 0; j < self->n_items; j++)
    tailor_rule_add_term (rule, j, 1);
}

void
tailor_rules_fix_item (TailorRules *self, guint32 item, const char *name, gboolean given)
{
  TailorRule *rule = given ? tailor_rules_add (self, TAILOR_RULE_PINNED, name, 1, INFINITY)
                           : tailor_rules_add (self, TAILOR_RULE_BARRED, name, -INFINITY, 0);

  tailor_rule_add_term (rule, item, 1);
}

gboolean
tailor_rules_limit (const TailorRules *self, TailorRuleKind kind)
{
  for (gsize r = 0; r < self->list->len; r++)
    if (tailor_rules_get (self, r)->kind == kind && isfinite (tailor_rules_get (self, r)->most))
      return TRUE;

  return FALSE;
}

gboolean *
tailor_rules_mark_units (const TailorRules *self, TailorRuleKind kind)
{
  gboolean *marked = g_new0 (gboolean, self->n_units);

  for (gsize r = 0; r < self->list->len; r++)
    {
      const TailorRule *rule = tailor_rules_get (self, r);

      for (gsize t = 0; rule->kind == kind && t < rule->terms->len; t++)
        marked[self->unit_of_item[g_array_index (rule->terms, TailorTerm, t).index]] = TRUE;
    }

  return marked;
}

static int
compare_terms (gconstpointer a, gconstpointer b)
{
  return (int) ((const TailorTerm *) a)->index - (int) ((const TailorTerm *) b)->index;
}

GArray *
tailor_rules_sum_by_unit (const TailorRules *self, const TailorRule *rule)
{
  GArray *sums = g_array_copy (rule->terms);
  TailorTerm *terms = (TailorTerm *) sums->data;
  gsize n = 0;

  for (gsize t = 0; t < sums->len; t++)
    terms[t].index = self->unit_of_item[terms[t].index];
  g_array_sort (sums, compare_terms);
  for (gsize t = 0; t < sums->len; t++)
    if (n > 0 && terms[n - 1].index == terms[t].index)
      terms[n - 1].weight += terms[t].weight;
    else
      terms[n++] = terms[t];

  return g_array_set_size (sums, n);
}

double
tailor_rule_get_unit (const TailorRule *self)
{
  double size = 0;

  for (gsize t = 0; t < self->terms->len; t++)
    size += fabs (g_array_index (self->terms, TailorTerm, t).weight);

  return size > 0 ? size / self->terms->len : 1;
}

double
tailor_rule_total (const TailorRule *self, const gboolean *given)
{
  double total = 0;

  for (gsize t = 0; t < self->terms->len; t++)
    {
      const TailorTerm *term = &g_array_index (self->terms, TailorTerm, t);

      if (given == NULL || given[term->index])
        total += term->weight;
    }

  return total;
}

char *
tailor_rule_describe (const TailorRule *self)
{
  if (self->kind == TAILOR_RULE_ENEMIES)
    return g_strdup_printf (_ ("%s are enemies"), self->subject);
  if (self->kind == TAILOR_RULE_PINNED)
    return g_strdup_printf (_ ("%s must be given"), self->subject);
  if (self->kind == TAILOR_RULE_BARRED)
    return g_strdup_printf (_ ("%s must not be given"), self->subject);
  if (self->least == self->most)
    return g_strdup_printf (_ ("%s: exactly %g"), self->subject, self->most);
  if (isinf (self->most))
    return g_strdup_printf (_ ("%s: at least %g"), self->subject, self->least);
  if (isinf (self->least))
    return g_strdup_printf (_ ("%s: at most %g"), self->subject, self->most);

  return g_strdup_printf (_ ("%s: %g to %g"), self->subject, self->least, self->most);
}

char *
tailor_rules_describe (const GPtrArray *rules)
{
  GString *text = g_string_new (NULL);

  for (gsize r = 0; r < MIN (rules->len, MAX_NAMED_RULES); r++)
    {
      const TailorRule *rule = rules->pdata[r];
      g_autofree char *phrase = tailor_rule_describe (rule);

      g_string_append_printf (text, "%s%s", r > 0 ? "; " : "", phrase);
      if (rule->kind <= TAILOR_RULE_SUM && rule->least > 0)
        g_string_append_printf (text, _ (" (the pool has %g)"), tailor_rule_total (rule, NULL));
    }
  if (rules->len > MAX_NAMED_RULES)
    g_string_append_printf (text, _ ("; and %u more"), rules->len - MAX_NAMED_RULES);

  return g_string_free (text, FALSE);
}
