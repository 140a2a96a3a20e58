#include "assembly/tailor-search-space.h"

#include "core/tailor-bits.h"
#include "core/tailor-kernel.h"

#define NO_CANDIDATE G_MAXUINT32

/* Returns: (transfer full): by unit, its candidate or NO_CANDIDATE. */
static guint32 *
choose_candidates (TailorSearchSpace *self, const gboolean *wanted)
{
  const TailorRules *rules = self->task->rules;
  g_autofree gboolean *is_barred = tailor_rules_mark_units (rules, TAILOR_RULE_BARRED);
  guint32 *candidates = g_new (guint32, rules->n_units);

  self->units = g_new (guint32, rules->n_units);
  for (gsize u = 0; u < rules->n_units; u++)
    {
      candidates[u] = NO_CANDIDATE;
      if (!self->is_pinned[u] && !is_barred[u] && (wanted == NULL || wanted[u]))
        {
          candidates[u] = self->n_candidates;
          self->units[self->n_candidates++] = u;
        }
    }
  self->stride = 64 * tailor_bits_words (self->n_candidates);

  return candidates;
}

static void
sum_features (TailorSearchSpace *self, const guint32 *candidates)
{
  const TailorAim *aim = self->task->aim;
  const gsize n = aim->n_features;

  self->sizes = g_new0 (guint32, self->n_candidates + 1);
  self->features = g_new0 (double, (self->n_candidates + 1) * n);
  self->columns = tailor_vector_new0 (float, self->stride *n);
  memcpy (self->origin, aim->origin, sizeof self->origin);

  for (gsize j = 0; j < aim->n_items; j++)
    {
      const guint32 unit = self->task->rules->unit_of_item[j], candidate = candidates[unit];
      double *sums = self->origin;

      if (candidate != NO_CANDIDATE)
        {
          sums = self->features + candidate * n;
          self->sizes[candidate]++;
        }
      else if (!self->is_pinned[unit])
        continue;
      for (gsize k = 0; k < n; k++)
        sums[k] += aim->features[j * n + k];
    }

  for (gsize c = 0; c < self->n_candidates; c++)
    for (gsize k = 0; k < n; k++)
      self->columns[k * self->stride + c] = self->features[c * n + k];
}

/* Adds @rule as a limit, with its terms by candidate to @lists, unless no form could break it. */
static void
add_limit (TailorSearchSpace *self,
           const TailorRule *rule,
           const guint32 *candidates,
           GPtrArray *lists)
{
  g_autoptr (GArray) list = tailor_rules_sum_by_unit (self->task->rules, rule);
  TailorTerm *terms = (TailorTerm *) list->data;
  double pinned = 0, lowest = 0, highest = 0;
  TailorSearchLimit limit = { rule->subject != NULL ? rule : NULL };
  gsize n = 0;

  for (gsize t = 0; t < list->len; t++)
    if (self->is_pinned[terms[t].index])
      pinned += terms[t].weight;
    else if (candidates[terms[t].index] != NO_CANDIDATE)
      {
        lowest += MIN (terms[t].weight, 0);
        highest += MAX (terms[t].weight, 0);
        terms[n++] = (TailorTerm){ candidates[terms[t].index], terms[t].weight };
      }
  g_array_set_size (list, n);

  limit.unit = highest > lowest ? (highest - lowest) / n : 1;
  limit.least = rule->least - pinned - 1e-7 * limit.unit;
  limit.most = rule->most - pinned + 1e-7 * limit.unit;
  if (rule->kind == TAILOR_RULE_LENGTH && rule->least == rule->most)
    self->only_swaps = highest == n;
  if (lowest < limit.least || highest > limit.most)
    {
      self->limits[self->n_limits++] = limit;
      g_ptr_array_add (lists, g_steal_pointer (&list));
    }
}

/* Turns the @lists of terms by limit into lists by candidate. */
static void
transpose_terms (TailorSearchSpace *self, const GPtrArray *lists)
{
  g_autofree guint32 *next = g_new0 (guint32, self->n_candidates + 1);
  gsize n_terms = 0;

  for (gsize l = 0; l < lists->len; l++)
    for (gsize t = 0; t < ((GArray *) lists->pdata[l])->len; t++)
      next[g_array_index ((GArray *) lists->pdata[l], TailorTerm, t).index]++;

  self->first_terms = g_new (guint32, self->n_candidates + 1);
  for (gsize c = 0; c <= self->n_candidates; c++)
    {
      self->first_terms[c] = n_terms;
      n_terms += next[c] + 1;
      next[c] = self->first_terms[c];
    }

  self->terms = g_new (TailorTerm, n_terms);
  for (gsize l = 0; l < lists->len; l++)
    for (gsize t = 0; t < ((GArray *) lists->pdata[l])->len; t++)
      {
        const TailorTerm *term = &g_array_index ((GArray *) lists->pdata[l], TailorTerm, t);

        self->terms[next[term->index]++] = (TailorTerm){ l, term->weight };
      }
  for (gsize c = 0; c <= self->n_candidates; c++)
    self->terms[next[c]] = (TailorTerm){ G_MAXUINT32 };
}

TailorSearchSpace *
tailor_search_space_new (const TailorAssemblyTask *task, const gboolean *wanted)
{
  TailorSearchSpace *self = g_new0 (TailorSearchSpace, 1);
  g_autoptr (GPtrArray) lists = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_autoptr (GArray) all_items = g_array_new (FALSE, FALSE, sizeof (TailorTerm));
  TailorRule length = { TAILOR_RULE_LENGTH, NULL, MAX (task->least, 1),
                        task->most > 0 ? task->most : INFINITY, all_items };
  g_autofree guint32 *candidates = NULL;

  self->task = task;
  self->is_pinned = tailor_rules_mark_units (task->rules, TAILOR_RULE_PINNED);
  candidates = choose_candidates (self, wanted);
  sum_features (self, candidates);

  self->limits = g_new (TailorSearchLimit, task->rules->list->len + 1);
  for (gsize r = 0; r < task->rules->list->len; r++)
    add_limit (self, tailor_rules_get (task->rules, r), candidates, lists);
  for (gsize j = 0; j < task->rules->n_items; j++)
    tailor_rule_add_term (&length, j, 1);
  add_limit (self, &length, candidates, lists);
  transpose_terms (self, lists);

  return self;
}

void
tailor_search_space_free (TailorSearchSpace *self)
{
  g_free (self->is_pinned);
  g_free (self->units);
  g_free (self->sizes);
  g_free (self->features);
  g_aligned_free (self->columns);
  g_free (self->limits);
  g_free (self->first_terms);
  g_free (self->terms);
  g_free (self);
}
