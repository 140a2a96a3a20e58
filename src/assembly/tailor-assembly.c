#include "assembly/tailor-assembly.h"

#include <glib/gi18n.h>

#include "assembly/tailor-programme.h"
#include "assembly/tailor-search.h"
#include "core/tailor-statistics.h"

/* Searches with random numbers of their own, of which the best is kept. */
#define N_CHAINS 2
/* A level this close to 1 counts as 1, as that of the old form itself must. */
#define ONE (1 - 1e-9)

void
tailor_assembly_free (TailorAssembly *self)
{
  for (gsize f = 0; f < self->n_forms; f++)
    g_array_unref (self->forms[f]);
  g_free (self);
}

static TailorAssembly *
collect_forms (const TailorSearchSpace *space, const TailorSearchOutcome *outcome)
{
  const TailorRules *rules = space->task->rules;
  TailorAssembly *self = g_new (TailorAssembly, 1);

  *self = (TailorAssembly){ space->task->n_forms, .level = outcome->level,
                            .other_level = outcome->level, .bound = NAN, .shortest_bound = NAN };
  for (gsize f = 0; f < self->n_forms; f++)
    {
      g_autofree gboolean *given = g_memdup2 (space->is_pinned, rules->n_units * sizeof (gboolean));

      for (const guint32 *member = outcome->members + f * (space->n_candidates + 1);
           *member != G_MAXUINT32; member++)
        given[space->units[*member]] = TRUE;

      self->forms[f] = g_array_new (FALSE, FALSE, sizeof (guint32));
      for (guint32 j = 0; j < rules->n_items; j++)
        if (given[rules->unit_of_item[j]])
          g_array_append_val (self->forms[f], j);
    }

  return self;
}

typedef struct
{
  const TailorSearchSpace *space;
  const gboolean *start;
  const TailorContext *context;
  TailorSearchOutcome outcomes[N_CHAINS];
} Chains;

static void
run_chain (gsize chain, gsize end, guint worker, gpointer user_data)
{
  Chains *self = user_data;

  self->outcomes[chain] = tailor_search_run (self->space, chain, self->start, self->context);
}

/* Searches the @wanted units (nullable), from @start (nullable). Returns NULL if it is cancelled or
 * finds nothing, and then @hardest (out) is the rule that resisted most, or NULL for the task's own
 * limits. */
static TailorAssembly *
search (const TailorAssemblyTask *task,
        const gboolean *wanted,
        const gboolean *start,
        const TailorRule **hardest,
        TailorContext *context)
{
  g_autoptr (TailorSearchSpace) space = tailor_search_space_new (task, wanted);
  Chains chains = { space, start, context };
  const TailorSearchOutcome *best = chains.outcomes;
  TailorAssembly *assembly = NULL;

  tailor_parallel_for (context, N_CHAINS, 1, run_chain, &chains);
  for (gsize c = 1; c < N_CHAINS; c++)
    if (chains.outcomes[c].level > best->level)
      best = &chains.outcomes[c];

  *hardest = best->hardest < space->n_limits ? space->limits[best->hardest].source : NULL;
  if (!tailor_context_is_cancelled (context) && isfinite (best->level))
    assembly = collect_forms (space, best);
  for (gsize c = 0; c < N_CHAINS; c++)
    {
      if (assembly != NULL && isfinite (chains.outcomes[c].level))
        assembly->other_level = MIN (assembly->other_level, chains.outcomes[c].level);
      g_free (chains.outcomes[c].members);
    }

  return assembly;
}

/* Returns: (transfer full): by unit, whether it is worth searching. A unit that would cost the
 * linear programme much is in no good form, so the search keeps to those that the programme uses
 * and the next cheapest. */
static gboolean *
choose_core (const TailorAssemblyTask *task, const double *costs)
{
  const gsize n = task->rules->n_units;
  g_autofree guint32 *order = g_new (guint32, n);
  g_autofree gboolean *is_barred = tailor_rules_mark_units (task->rules, TAILOR_RULE_BARRED);
  gboolean *wanted = g_new0 (gboolean, n);
  gsize n_used = 0, room;

  for (gsize u = 0; u < n; u++)
    n_used += !is_barred[u] && costs[u] < 1e-9;
  /* Where the ceilings only approximate the aim, so do the costs. */
  room = task->aim->kind == TAILOR_AIM_LINEAR ? 1.2 * n_used + 40 : 3 * n_used + 128;

  tailor_order (costs, n, order);
  for (gsize i = 0; i < n && room > 0; i++)
    if (!is_barred[order[i]])
      {
        wanted[order[i]] = TRUE;
        room--;
      }

  return wanted;
}

static void
explain_conflict (const TailorAssemblyTask *task, const TailorContext *context, GError **error)
{
  g_autoptr (GPtrArray) conflict = tailor_programme_find_conflict (task, context);
  g_autofree char *rules = tailor_rules_describe (conflict);
  const gboolean has_passages = task->rules->n_units < task->rules->n_items;
  const char *proviso = has_passages ? _ (" Passages are kept whole.") : "";

  if (conflict->len == 0)
    g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
                 _ ("There are too few items for so many forms.%s"), proviso);
  else if (task->n_forms == 1)
    g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
                 _ ("No form can meet these rules: %s.%s"), rules, proviso);
  else
    g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
                 _ ("%zu forms with an overlap of at most %zu cannot all meet these rules: %s.%s"),
                 task->n_forms, task->overlap, rules, proviso);

  if (task->n_forms > 1)
    {
      tailor_error_offer (error, "overlap", NULL);
      tailor_error_offer (error, "forms", NULL);
    }
  if (has_passages)
    tailor_error_offer (error, "split-passages", NULL);
}

/* Passages are blamed only if the task could be met with them split. */
static void
explain_impossibility (const TailorAssemblyTask *task, const TailorContext *context, GError **error)
{
  g_autoptr (TailorRules) split = tailor_rules_new (task->rules->n_items);
  g_autofree gboolean *used = g_new (gboolean, split->n_units);
  TailorAssemblyTask without = *task;

  g_ptr_array_unref (split->list);
  split->list = g_ptr_array_ref (task->rules->list);
  without.rules = split;
  if (task->rules->n_units < split->n_units
      && tailor_programme_find_any (&without, used, context) == TAILOR_PROGRAMME_IMPOSSIBLE)
    task = &without;
  explain_conflict (task, context, error);
}

static void
explain_failure (const TailorRule *hardest, GError **error)
{
  g_autofree char *rule = hardest != NULL ? tailor_rule_describe (hardest) : NULL;

  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
               _ ("The search found no forms that meet every rule, though it could not prove that "
                  "there are none. The hardest to meet was this: %s. Relax it, or search longer."),
               rule != NULL ? rule : _ ("the limit on overlap"));
  tailor_error_offer (error, "effort", "10");
}

/* Copies of a form that meets the rules break only the limit on overlap, so that is to blame. */
static void
explain_too_many_forms (const TailorAssemblyTask *task, GError **error)
{
  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
               _ ("One form can meet every rule, but the search found no %zu forms with an overlap "
                  "of at most %zu, though it could not prove that there are none. Allow more "
                  "overlap, ask for fewer forms, or search longer."),
               task->n_forms, task->overlap);
  tailor_error_offer (error, "overlap", NULL);
  tailor_error_offer (error, "forms", NULL);
  tailor_error_offer (error, "effort", "10");
}

/* For when the first search finds nothing: proves that it could not, or else searches all units
 * from a form that the solver has found. */
static TailorAssembly *
search_again (const TailorAssemblyTask *task, TailorContext *context, GError **error)
{
  g_autofree gboolean *start = g_new (gboolean, task->rules->n_units);
  g_autofree gboolean *used = g_new (gboolean, task->rules->n_units);
  TailorAssemblyTask one = *task, longer = *task;
  const TailorAssemblyTask *impossible = NULL;
  const TailorRule *hardest = NULL;
  TailorAssembly *assembly = NULL;
  TailorProgrammeStatus status;

  one.n_forms = 1;
  longer.effort = MAX (2 * task->effort, 1);
  status = tailor_programme_find_any (&one, start, context);
  if (status == TAILOR_PROGRAMME_IMPOSSIBLE)
    impossible = &one;
  else if (task->n_forms > 1
           && tailor_programme_find_any (task, used, context) == TAILOR_PROGRAMME_IMPOSSIBLE)
    impossible = task;
  else
    assembly =
        search (&longer, NULL, status == TAILOR_PROGRAMME_SOLVED ? start : NULL, &hardest, context);

  if (assembly != NULL || !tailor_context_check (context, error))
    return assembly;

  if (impossible != NULL)
    explain_impossibility (impossible, context, error);
  else if (task->n_forms > 1 && status == TAILOR_PROGRAMME_SOLVED)
    explain_too_many_forms (task, error);
  else
    explain_failure (hardest, error);

  return NULL;
}

TailorAssembly *
tailor_assemble (const TailorAssemblyTask *task, TailorContext *context, GError **error)
{
  const gboolean is_bounded = task->aim->ceilings != NULL;
  g_autofree double *costs = g_new (double, task->rules->n_units);
  const TailorOptimum optimum = tailor_programme_relax (
      task, is_bounded ? TAILOR_GOAL_HIGHEST_LEVEL : TAILOR_GOAL_NONE, costs);
  const gboolean has_bound = is_bounded && optimum.status == TAILOR_PROGRAMME_SOLVED;
  g_autofree gboolean *wanted = has_bound ? choose_core (task, costs) : NULL;
  const TailorRule *hardest;
  TailorAssembly *self = NULL;

  if (optimum.status != TAILOR_PROGRAMME_IMPOSSIBLE)
    self = search (task, wanted, NULL, &hardest, context);
  if (self == NULL && tailor_context_check (context, error))
    self = search_again (task, context, error);
  if (self != NULL && has_bound)
    self->bound = MAX (optimum.value, self->level);

  return self;
}

/* Returns the length that is the goal's optimum, rounded inwards, or @fallback if there is none. */
static gsize
find_length (const TailorAssemblyTask *task, TailorGoal goal, gsize fallback)
{
  const TailorOptimum optimum = tailor_programme_relax (task, goal, NULL);

  if (optimum.status != TAILOR_PROGRAMME_SOLVED)
    return fallback;

  return goal == TAILOR_GOAL_LONGEST ? floor (optimum.value + 1e-6) : ceil (optimum.value - 1e-6);
}

gsize
tailor_assembly_fit_length (const TailorAssemblyTask *task, gsize usual)
{
  const gsize longest = find_length (task, TAILOR_GOAL_LONGEST, usual);
  const gsize shortest = find_length (task, TAILOR_GOAL_SHORTEST, usual);

  return MAX (MIN (usual, longest), shortest);
}

/* The level grows about as the length does, which suggests the next length to try. Once one length
 * has failed and another succeeded, the range between them is halved. */
TailorAssembly *
tailor_assemble_shortest (const TailorAssemblyTask *task, TailorContext *context, GError **error)
{
  const gsize longest = find_length (task, TAILOR_GOAL_LONGEST, task->rules->n_items);
  const gsize bound = find_length (task, TAILOR_GOAL_SHORTEST_AT_LEVEL_1, 0);
  g_autoptr (TailorAssembly) best = NULL;
  g_autoptr (GError) failure = NULL;
  TailorAssemblyTask trial = *task;
  gsize failed = (bound > 0 ? bound : longest) - 1, succeeded = longest + 1;

  /* A last tenth of a per cent seldom saves an item. */
  trial.effort /= 4;
  trial.most = failed + 1;
  do
    {
      g_autoptr (TailorAssembly) found = NULL;
      double level;

      g_clear_error (&failure);
      found = tailor_assemble (&trial, context, &failure);
      if (!tailor_context_check (context, error))
        return NULL;

      level = found != NULL ? found->level : 0;
      if (found != NULL && (best == NULL || level >= MIN (best->level, ONE)))
        {
          g_clear_pointer (&best, tailor_assembly_free);
          best = g_steal_pointer (&found);
        }
      *(level >= ONE ? &succeeded : &failed) = trial.most;
      trial.most = succeeded <= longest ? (failed + succeeded) / 2
                                        : MIN ((gsize) ceil (failed / MAX (level, 0.7)), longest);
    }
  while (failed + 1 < succeeded);

  if (best == NULL)
    g_propagate_error (error, g_steal_pointer (&failure));
  else if (bound > 0)
    best->shortest_bound = bound;

  return g_steal_pointer (&best);
}

/* Where an item's worth does not depend on the others, the greedy order is that of their worth. */
static guint32 *
order_by_merit (const TailorAim *aim)
{
  g_autofree double *costs = g_new (double, aim->n_items);
  guint32 *order = g_new (guint32, aim->n_items);

  for (gsize j = 0; j < aim->n_items; j++)
    costs[j] = -aim->features[j];
  tailor_order (costs, aim->n_items, order);

  return order;
}

static guint32 *
order_by_search (const TailorAim *aim, gsize length, const TailorContext *context)
{
  g_autoptr (TailorRules) rules = tailor_rules_new (aim->n_items);
  const TailorAssemblyTask task = { rules, aim, .n_forms = 1, .least = length, .most = length };
  g_autoptr (TailorSearchSpace) space = tailor_search_space_new (&task, NULL);

  return tailor_search_run (space, 0, NULL, context).members;
}

void
tailor_assemble_nested (const TailorAim *aim,
                        gsize length,
                        guint32 *items,
                        const TailorContext *context)
{
  g_autofree guint32 *order = NULL;

  if (length == 0)
    return;

  order = aim->n_features == 1 ? order_by_merit (aim) : order_by_search (aim, length, context);
  memcpy (items, order, length * sizeof (guint32));
}
