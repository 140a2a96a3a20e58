#include "assembly/tailor-programme.h"

#include <glpk.h>
#include <setjmp.h>

/* With overlap, a unit has a column for its first use, its second, and all further ones. */
#define MAX_USES 3
/* Limits on the work, in steps rather than seconds so that the outcome is the same anywhere. */
#define MAX_ITERATIONS 20000
#define MAX_BRANCHINGS 2000
#define MAX_CONFLICT_BRANCHINGS 20000

typedef struct _Programme Programme;
typedef void (*SolveFunc) (Programme *self);

struct _Programme
{
  const TailorAssemblyTask *task;
  const TailorContext *context;
  TailorGoal goal;
  TailorOptimum optimum;
  double *costs;
  gboolean *used;
  gboolean *is_dropped; /* By rule. */

  /* What follows belongs to solve(). */
  glp_prob *lp;
  jmp_buf escape;
  gsize n_uses;
  gboolean *is_pinned; /* By unit. */
  double *sizes;       /* By unit. */
  GPtrArray *terms;    /* By rule: its GArray of terms by unit. */
  int *rows;           /* By rule: its row, or 0 while it has none. */
  int *indices;        /* A row while it is built, from 1 as GLPK counts. */
  double *values;
  int n_entries;
  gsize n_branchings, most_branchings;
};

static int
get_column (const Programme *self, gsize unit, gsize use)
{
  return 1 + unit * self->n_uses + use;
}

static void
put_entry (Programme *self, int column, double value)
{
  /* Smaller entries change nothing, and make the solver unstable. */
  if (fabs (value) < 1e-9)
    return;

  self->indices[++self->n_entries] = column;
  self->values[self->n_entries] = value;
}

static void
put_unit (Programme *self, gsize unit, double value)
{
  for (gsize use = 0; use < self->n_uses; use++)
    put_entry (self, get_column (self, unit, use), value);
}

static int
classify_bounds (double least, double most)
{
  if (isinf (least))
    return isinf (most) ? GLP_FR : GLP_UP;
  if (isinf (most))
    return GLP_LO;

  return least == most ? GLP_FX : GLP_DB;
}

/* Makes a row of the entries that were put. */
static int
end_row (Programme *self, double least, double most)
{
  const int row = glp_add_rows (self->lp, 1);

  glp_set_mat_row (self->lp, row, self->n_entries, self->indices, self->values);
  glp_set_row_bnds (self->lp, row, classify_bounds (least, most), least, most);
  self->n_entries = 0;

  return row;
}

/* The greatest whole number that divides every weight; 0 if some weight is not whole. */
static double
find_divisor (const GArray *terms)
{
  double divisor = 0;

  for (gsize t = 0; t < terms->len; t++)
    {
      double rest = fabs (g_array_index (terms, TailorTerm, t).weight);

      if (rest != floor (rest))
        return 0;
      while (rest > 0)
        {
          const double next = fmod (divisor, rest);

          divisor = rest;
          rest = next;
        }
    }

  return divisor;
}

/* Gives the rule at @index a row, or its row the rule's limits. With passages of three items each,
 * a count can only be a multiple of three, so the limits are rounded inwards. GLPK's tolerances
 * are absolute, so the row counts in typical items, whatever a budget is measured in. */
static void
enforce_rule (Programme *self, gsize index)
{
  const TailorRule *rule = tailor_rules_get (self->task->rules, index);
  const GArray *terms = self->terms->pdata[index];
  const double divisor = find_divisor (terms), unit = tailor_rule_get_unit (rule);
  const double factor = self->task->n_forms / unit;
  const double least =
      factor * (divisor > 0 ? ceil (rule->least / divisor) * divisor : rule->least);
  const double most = factor * (divisor > 0 ? floor (rule->most / divisor) * divisor : rule->most);

  if (self->rows[index] > 0)
    {
      glp_set_row_bnds (self->lp, self->rows[index], classify_bounds (least, most), least, most);
      return;
    }

  for (gsize t = 0; t < terms->len; t++)
    put_unit (self, g_array_index (terms, TailorTerm, t).index,
              g_array_index (terms, TailorTerm, t).weight / unit);
  self->rows[index] = end_row (self, least, most);
}

/* A unit that is in m forms is shared by m (m - 1) / 2 pairs of them: its second use adds one pair,
 * and each further use at least two. */
static void
add_columns (Programme *self)
{
  const TailorAssemblyTask *task = self->task;
  const double n_forms = task->n_forms;

  glp_add_cols (self->lp, task->rules->n_units * self->n_uses);
  for (gsize u = 0; u < task->rules->n_units; u++)
    for (gsize use = 0; use < self->n_uses; use++)
      {
        double most = use + 1 == MAX_USES ? n_forms - use : 1;

        if (self->is_pinned[u])
          most = use == 0 ? n_forms : 0;
        glp_set_col_bnds (self->lp, get_column (self, u, use), classify_bounds (0, most), 0, most);
        put_entry (self, get_column (self, u, use), use * self->sizes[u]);
      }
  end_row (self, -INFINITY, task->overlap * n_forms * (n_forms - 1) / 2);

  for (gsize u = 0; u < task->rules->n_units; u++)
    put_unit (self, u, self->sizes[u]);
  end_row (self, n_forms * MAX (task->least, 1), task->most > 0 ? n_forms * task->most : INFINITY);
}

/* A last column stands for the lowest level, and a row for each level keeps it below that. */
static void
add_levels (Programme *self)
{
  const TailorRules *rules = self->task->rules;
  const TailorAim *aim = self->task->aim;
  const int column = glp_add_cols (self->lp, 1);
  double highest = 1;

  for (gsize k = 0; k < aim->n_levels; k++)
    {
      g_autofree double *sums = g_new0 (double, rules->n_units);

      for (gsize j = 0; j < rules->n_items; j++)
        sums[rules->unit_of_item[j]] += aim->ceilings[j * aim->n_levels + k];
      for (gsize u = 0; u < rules->n_units; u++)
        {
          put_unit (self, u, sums[u]);
          highest += sums[u];
        }
      put_entry (self, column, -(double) self->task->n_forms);
      end_row (self, 0, INFINITY);
    }

  if (self->goal == TAILOR_GOAL_HIGHEST_LEVEL)
    {
      glp_set_col_bnds (self->lp, column, GLP_DB, 0, highest);
      glp_set_obj_coef (self->lp, column, -1);
    }
  else
    glp_set_col_bnds (self->lp, column, GLP_FX, 1, 1);
}

/* The programme always minimises. */
static void
build (Programme *self)
{
  const TailorRules *rules = self->task->rules;
  const double sign = self->goal == TAILOR_GOAL_LONGEST ? -1 : 1;

  self->lp = glp_create_prob ();
  add_columns (self);
  if (self->goal == TAILOR_GOAL_HIGHEST_LEVEL || self->goal == TAILOR_GOAL_SHORTEST_AT_LEVEL_1)
    add_levels (self);
  if (self->goal != TAILOR_GOAL_NONE && self->goal != TAILOR_GOAL_HIGHEST_LEVEL)
    for (gsize u = 0; u < rules->n_units; u++)
      for (gsize use = 0; use < self->n_uses; use++)
        glp_set_obj_coef (self->lp, get_column (self, u, use),
                          sign * self->sizes[u] / self->task->n_forms);

  for (gsize r = 0; r < rules->list->len; r++)
    if (tailor_rules_get (rules, r)->kind != TAILOR_RULE_ENEMIES)
      enforce_rule (self, r);
}

/* There may be thousands of enemies, of which few matter. So they get rows only once a solution has
 * broken them. Returns whether any did. */
static gboolean
enforce_broken_rules (Programme *self, double (*get_value) (glp_prob *lp, int column))
{
  gboolean any = FALSE;

  for (gsize r = 0; r < self->terms->len; r++)
    if (self->rows[r] == 0 && !self->is_dropped[r])
      {
        const GArray *terms = self->terms->pdata[r];
        double total = 0;

        for (gsize t = 0; t < terms->len; t++)
          {
            const TailorTerm *term = &g_array_index (terms, TailorTerm, t);

            for (gsize use = 0; use < self->n_uses; use++)
              total += term->weight * get_value (self->lp, get_column (self, term->index, use));
          }
        if (total > self->task->n_forms * tailor_rules_get (self->task->rules, r)->most + 1e-6)
          {
            enforce_rule (self, r);
            any = TRUE;
          }
      }

  return any;
}

static TailorProgrammeStatus
solve_in_fractions (Programme *self)
{
  glp_smcp options;

  glp_init_smcp (&options);
  options.msg_lev = GLP_MSG_OFF;
  options.meth = GLP_DUALP;
  options.r_test = GLP_RT_FLIP;
  options.it_lim = MAX_ITERATIONS;
  do
    {
      const int failure = glp_simplex (self->lp, &options);

      if (failure == GLP_EBOUND || (failure == 0 && glp_get_status (self->lp) == GLP_NOFEAS))
        return TAILOR_PROGRAMME_IMPOSSIBLE;
      if (failure != 0 || glp_get_status (self->lp) != GLP_OPT)
        return TAILOR_PROGRAMME_UNDECIDED;
    }
  while (enforce_broken_rules (self, glp_get_col_prim));

  return TAILOR_PROGRAMME_SOLVED;
}

static void
branching_cb (glp_tree *tree, void *user_data)
{
  Programme *self = user_data;

  self->n_branchings += glp_ios_reason (tree) == GLP_IBRANCH;
  if (self->n_branchings > self->most_branchings || tailor_context_is_cancelled (self->context))
    glp_ios_terminate (tree);
}

static TailorProgrammeStatus
solve_in_whole_numbers (Programme *self)
{
  glp_iocp options;

  glp_init_iocp (&options);
  options.msg_lev = GLP_MSG_OFF;
  options.bt_tech = GLP_BT_DFS;
  options.cb_func = branching_cb;
  options.cb_info = self;
  self->most_branchings = MIN (self->n_branchings + MAX_BRANCHINGS, MAX_CONFLICT_BRANCHINGS);
  for (int column = 1; column <= glp_get_num_cols (self->lp); column++)
    glp_set_col_kind (self->lp, column, GLP_IV);

  do
    {
      const TailorProgrammeStatus status = solve_in_fractions (self);

      if (status != TAILOR_PROGRAMME_SOLVED)
        return status;
      if (glp_intopt (self->lp, &options) != 0)
        return TAILOR_PROGRAMME_UNDECIDED;
      if (glp_mip_status (self->lp) == GLP_NOFEAS)
        return TAILOR_PROGRAMME_IMPOSSIBLE;
    }
  while (enforce_broken_rules (self, glp_mip_col_val));

  return TAILOR_PROGRAMME_SOLVED;
}

static int
silence_cb (void *user_data, const char *text)
{
  return TRUE;
}

static void
failure_cb (void *user_data)
{
  longjmp (((Programme *) user_data)->escape, 1);
}

/* GLPK prints to the terminal, and on an internal error ends the program unless a hook jumps out.
 * Its environment, with the hooks and all of its memory, belongs to the thread and is freed here.
 * A GLPK that was built without thread-local storage has one environment, so the threads queue. */
static void
run_guarded (Programme *self, SolveFunc func)
{
  static GMutex mutex;

  if (glp_config ("TLS") == NULL)
    g_mutex_lock (&mutex);

  if (setjmp (self->escape) == 0)
    {
      glp_term_hook (silence_cb, NULL);
      glp_error_hook (failure_cb, self);
      build (self);
      func (self);
    }
  else
    self->optimum.status = TAILOR_PROGRAMME_UNDECIDED;
  glp_free_env ();

  if (glp_config ("TLS") == NULL)
    g_mutex_unlock (&mutex);
}

/* Builds the programme and calls @func. Returns: (transfer full): is_dropped. */
static gboolean *
solve (Programme *self, SolveFunc func)
{
  const TailorRules *rules = self->task->rules;
  const gsize n_uses = self->task->overlap > 0 ? MIN (self->task->n_forms, MAX_USES) : 1;
  g_autofree gboolean *is_pinned = tailor_rules_mark_units (rules, TAILOR_RULE_PINNED);
  g_autofree double *sizes = g_new0 (double, rules->n_units);
  g_autoptr (GPtrArray) terms = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_autofree int *rows = g_new0 (int, rules->list->len + 1);
  g_autofree int *indices = g_new (int, rules->n_units *n_uses + 2);
  g_autofree double *values = g_new (double, rules->n_units *n_uses + 2);

  for (gsize j = 0; j < rules->n_items; j++)
    sizes[rules->unit_of_item[j]]++;
  for (gsize r = 0; r < rules->list->len; r++)
    g_ptr_array_add (terms, tailor_rules_sum_by_unit (rules, tailor_rules_get (rules, r)));

  self->n_uses = n_uses;
  self->is_pinned = is_pinned;
  self->sizes = sizes;
  self->terms = terms;
  self->rows = rows;
  self->indices = indices;
  self->values = values;
  self->is_dropped = g_new0 (gboolean, rules->list->len + 1);
  run_guarded (self, func);

  return self->is_dropped;
}

static void
relax (Programme *self)
{
  self->optimum.status = solve_in_fractions (self);
  self->optimum.value = fabs (glp_get_obj_val (self->lp));
  for (gsize u = 0; self->costs != NULL && u < self->task->rules->n_units; u++)
    self->costs[u] = glp_get_col_dual (self->lp, get_column (self, u, 0));
}

TailorOptimum
tailor_programme_relax (const TailorAssemblyTask *task, TailorGoal goal, double *costs)
{
  Programme self = { .task = task, .goal = goal };

  self.costs = costs;
  g_free (solve (&self, relax));

  return self.optimum;
}

static void
find_any (Programme *self)
{
  self->optimum.status = solve_in_whole_numbers (self);
  for (gsize u = 0; u < self->task->rules->n_units; u++)
    self->used[u] = glp_mip_col_val (self->lp, get_column (self, u, 0)) > 0.5;
}

TailorProgrammeStatus
tailor_programme_find_any (const TailorAssemblyTask *task,
                           gboolean *used,
                           const TailorContext *context)
{
  Programme self = { .task = task, .context = context };

  self.used = used;
  g_free (solve (&self, find_any));

  return self.optimum.status;
}

static void
set_dropped (Programme *self, gsize first, gsize end, gboolean dropped)
{
  for (gsize r = first; r < end; r++)
    {
      self->is_dropped[r] = dropped;
      if (self->rows[r] > 0 && dropped)
        glp_set_row_bnds (self->lp, self->rows[r], GLP_FR, 0, 0);
      else if (self->rows[r] > 0)
        enforce_rule (self, r);
    }
}

/* A deletion filter: drops each run of rules without which the rest are still impossible. Runs that
 * cannot go are tried again in halves, down to single rules. */
static void
drop_needless_rules (Programme *self)
{
  const gsize n = self->terms->len;
  const gboolean in_fractions = solve_in_fractions (self) == TAILOR_PROGRAMME_IMPOSSIBLE;

  for (gsize width = (gsize) 1 << g_bit_storage (n); width > 0; width /= 2)
    for (gsize first = 0; first < n && !tailor_context_is_cancelled (self->context); first += width)
      if (!self->is_dropped[first])
        {
          const gsize end = MIN (first + width, n);

          set_dropped (self, first, end, TRUE);
          if ((in_fractions ? solve_in_fractions (self) : solve_in_whole_numbers (self))
              != TAILOR_PROGRAMME_IMPOSSIBLE)
            set_dropped (self, first, end, FALSE);
        }
}

GPtrArray *
tailor_programme_find_conflict (const TailorAssemblyTask *task, const TailorContext *context)
{
  Programme self = { .task = task, .context = context };
  g_autofree gboolean *is_dropped = solve (&self, drop_needless_rules);
  GPtrArray *conflict = g_ptr_array_new ();

  for (gsize r = 0; r < task->rules->list->len; r++)
    if (!is_dropped[r])
      g_ptr_array_add (conflict, task->rules->list->pdata[r]);

  return conflict;
}
