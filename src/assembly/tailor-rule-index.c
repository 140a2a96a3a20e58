#include "assembly/tailor-rule-index.h"

#include <string.h>

static void
add_limit (TailorRuleIndex *self, const TailorRule *rule)
{
  guint64 *members = self->members + self->n_limits * self->stride;
  TailorLimit *limit = &self->limits[self->n_limits++];

  *limit = (TailorLimit){ rule->kind, rule->least,     rule->most, tailor_rule_get_unit (rule),
                          TRUE,       TAILOR_NO_FAMILY };
  for (gsize t = 0; t < rule->terms->len; t++)
    {
      const TailorTerm *term = &g_array_index (rule->terms, TailorTerm, t);

      tailor_bits_set (members, term->index);
      self->first_term[term->index + 1]++;
      limit->only_grows &= term->weight >= 0;
    }
}

/* @sources has the rule of each limit but the first. */
static void
list_terms (TailorRuleIndex *self, const TailorRule *const *sources)
{
  g_autofree guint32 *ends = NULL;

  for (gsize j = 0; j < self->n_items; j++)
    self->first_term[j + 1] += self->first_term[j] + 1;
  self->terms = g_new (TailorTerm, self->first_term[self->n_items]);
  ends = g_memdup2 (self->first_term, self->n_items * sizeof (guint32));

  for (gsize j = 0; j < self->n_items; j++)
    self->terms[ends[j]++] = (TailorTerm){ TAILOR_LENGTH_LIMIT, 1 };
  for (gsize l = 1; l < self->n_limits; l++)
    for (gsize t = 0; t < sources[l]->terms->len; t++)
      {
        const TailorTerm *term = &g_array_index (sources[l]->terms, TailorTerm, t);

        self->terms[ends[term->index]++] = (TailorTerm){ l, term->weight };
        if (tailor_limit_is_budget (&self->limits[l]))
          self->bulks[term->index] += term->weight / self->limits[l].unit;
      }
}

/* Each count that has a minimum joins the first family with which it shares no item. */
static void
find_families (TailorRuleIndex *self)
{
  g_autofree guint64 *taken = g_new0 (guint64, self->n_limits * self->stride);

  for (gsize l = 1; l < self->n_limits; l++)
    {
      const guint64 *members = tailor_rule_index_get_members (self, l);
      gsize family = 0;

      if (self->limits[l].kind == TAILOR_RULE_SUM || self->limits[l].least <= 0)
        continue;

      while (tailor_bits_count_both (members, taken + family * self->stride, self->stride) > 0)
        family++;
      for (gsize w = 0; w < self->stride; w++)
        taken[family * self->stride + w] |= members[w];
      self->limits[l].family = family;
      self->n_families = MAX (self->n_families, family + 1);
    }
}

/* Each count splits the cells so far into its members and the others. Cells are not numbered
 * without gaps. */
static void
find_cells (TailorRuleIndex *self)
{
  self->n_cells = 1;
  for (gsize l = 1; l < self->n_limits; l++)
    {
      const guint64 *members = tailor_rule_index_get_members (self, l);
      g_autofree guint32 *split = NULL;

      if (self->limits[l].kind == TAILOR_RULE_ENEMIES || self->limits[l].kind == TAILOR_RULE_SUM)
        continue;

      split = g_new0 (guint32, self->n_cells);
      for (gsize j = 0; j < self->n_items; j++)
        if (tailor_bits_get (members, j))
          {
            if (split[self->cells[j]] == 0)
              split[self->cells[j]] = self->n_cells++;
            self->cells[j] = split[self->cells[j]];
          }
    }
}

TailorRuleIndex *
tailor_rule_index_new (const TailorRules *rules, gsize least, gsize most)
{
  TailorRuleIndex *self = g_new0 (TailorRuleIndex, 1);
  const gsize room = rules->list->len + 1;
  g_autofree const TailorRule **sources = g_new0 (const TailorRule *, room);
  TailorLimit *length;

  self->n_items = rules->n_items;
  self->stride = tailor_bits_words (rules->n_items);
  self->limits = g_new (TailorLimit, room);
  self->members = g_new0 (guint64, room * self->stride);
  self->first_term = g_new0 (guint32, self->n_items + 1);
  self->cells = g_new0 (guint32, self->n_items);
  self->bulks = g_new0 (float, self->n_items);

  length = &self->limits[self->n_limits++];
  *length = (TailorLimit){ TAILOR_RULE_LENGTH, least, most, 1, TRUE, TAILOR_NO_FAMILY };
  for (gsize j = 0; j < self->n_items; j++)
    tailor_bits_set (self->members, j);

  for (gsize r = 0; r < rules->list->len; r++)
    {
      const TailorRule *rule = tailor_rules_get (rules, r);

      if (rule->kind == TAILOR_RULE_LENGTH)
        {
          length->least = MAX (length->least, ceil (rule->least));
          length->most = MIN (length->most, floor (rule->most));
          continue;
        }
      sources[self->n_limits] = rule;
      add_limit (self, rule);
    }
  list_terms (self, sources);
  find_families (self);
  find_cells (self);

  return self;
}

void
tailor_rule_index_free (TailorRuleIndex *self)
{
  g_free (self->limits);
  g_free (self->members);
  g_free (self->first_term);
  g_free (self->terms);
  g_free (self->cells);
  g_free (self->bulks);
  g_free (self);
}

void
tailor_rule_index_sum (const TailorRuleIndex *self, const guint64 *items, double *totals)
{
  memset (totals, 0, self->n_limits * sizeof (double));
  for (gsize w = 0; w < self->stride; w++)
    for (guint64 word = items[w]; word != 0;)
      tailor_rule_index_add (self, 64 * w + tailor_bits_pop (&word), 1, totals);
}
