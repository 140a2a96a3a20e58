#include "commands/run/tailor-run-blueprint.h"

#include <glib/gi18n.h>

#include "core/tailor-statistics.h"

/* Sums of an attribute may miss a limit by rounding. */
#define TOLERANCE 1e-6

enum
{
  COLUMN_RULE,
  COLUMN_MIN,
  COLUMN_MAX,
  COLUMN_FEWEST,
  COLUMN_MEAN,
  COLUMN_MOST,
  COLUMN_MET,
};

/* Owns its arrays, which are by person. */
typedef struct
{
  const TailorOutcome *outcome;
  const TailorAnswers *by_item;
  double *totals;   /* Under the latest rule. */
  gboolean *failed; /* Whether any rule of the present row was broken. */
} Tally;

static void
tally_rule (const Tally *self, const TailorRule *rule)
{
  const gsize n_persons = self->outcome->seen->n_persons;

  memset (self->totals, 0, n_persons * sizeof (double));
  for (guint t = 0; t < rule->terms->len; t++)
    {
      const TailorTerm *term = &g_array_index (rule->terms, TailorTerm, t);
      const guint64 *right = tailor_answers_right_row (self->by_item, term->index);
      const guint64 *wrong = tailor_answers_wrong_row (self->by_item, term->index);

      for (gsize w = 0; w < self->by_item->stride; w++)
        for (guint64 asked = right[w] | wrong[w]; asked != 0;)
          self->totals[64 * w + tailor_bits_pop (&asked)] += term->weight;
    }
  for (gsize i = 0; i < n_persons; i++)
    self->failed[i] |=
        self->totals[i] < rule->least - TOLERANCE || self->totals[i] > rule->most + TOLERANCE;
}

/* Adds a row for the rules that were tallied since the last one. Persons who were asked nothing
 * took no test, and are left out. */
static gsize
add_row (TailorTable *table, const Tally *tally, const char *name)
{
  const gsize row = tailor_table_add_rows (table, 1);
  gsize n_tested = 0, n_met = 0;

  for (gsize i = 0; i < tally->outcome->seen->n_persons; i++)
    {
      n_tested += tally->outcome->n_asked[i] > 0;
      n_met += tally->outcome->n_asked[i] > 0 && !tally->failed[i];
      tally->failed[i] = FALSE;
    }
  tailor_table_set_text (table, row, COLUMN_RULE, name);
  tailor_table_set_number (table, row, COLUMN_MET, tailor_ratio (n_met, n_tested));

  return row;
}

static void
add_total (TailorTable *table, const Tally *tally, const TailorRule *rule)
{
  double fewest = NAN, most = NAN;
  TailorMoments totals = { 0 };
  gsize row;

  tally_rule (tally, rule);
  row = add_row (table, tally, rule->subject);
  for (gsize i = 0; i < tally->outcome->seen->n_persons; i++)
    if (tally->outcome->n_asked[i] > 0)
      {
        fewest = fmin (fewest, tally->totals[i]);
        most = fmax (most, tally->totals[i]);
        tailor_moments_add (&totals, tally->totals[i]);
      }

  tailor_table_set_number (table, row, COLUMN_MIN, isfinite (rule->least) ? rule->least : NAN);
  tailor_table_set_number (table, row, COLUMN_MAX, isfinite (rule->most) ? rule->most : NAN);
  tailor_table_set_number (table, row, COLUMN_FEWEST, fewest);
  tailor_table_set_number (table, row, COLUMN_MEAN, tailor_moments_get_mean (&totals));
  tailor_table_set_number (table, row, COLUMN_MOST, most);
}

static void
add_kind (TailorTable *table, const Tally *tally, TailorRuleKind kind, const char *name)
{
  const TailorRules *rules = tally->outcome->blueprint;
  g_autofree char *counted = NULL;
  gsize n = 0;

  for (guint r = 0; r < rules->list->len; r++)
    if (tailor_rules_get (rules, r)->kind == kind)
      {
        tally_rule (tally, tailor_rules_get (rules, r));
        n++;
      }

  counted = g_strdup_printf ("%s (%zu)", name, n);
  if (n > 0)
    add_row (table, tally, counted);
}

TailorTable *
tailor_run_blueprint_table (const TailorOutcome *outcome)
{
  const TailorRules *rules = outcome->blueprint;
  const guint digits = tailor_rules_limit (rules, TAILOR_RULE_SUM) ? 1 : 0;
  const TailorColumn columns[] = {
    [COLUMN_RULE] = { "rule", N_ ("Rule"), TAILOR_COLUMN_TEXT },
    [COLUMN_MIN] = { "min", N_ ("At least"), TAILOR_COLUMN_NUMBER, digits },
    [COLUMN_MAX] = { "max", N_ ("At most"), TAILOR_COLUMN_NUMBER, digits },
    [COLUMN_FEWEST] = { "fewest", N_ ("Fewest given"), TAILOR_COLUMN_NUMBER, digits },
    [COLUMN_MEAN] = { "mean", N_ ("Mean"), TAILOR_COLUMN_NUMBER, 1 },
    [COLUMN_MOST] = { "most", N_ ("Most given"), TAILOR_COLUMN_NUMBER, digits },
    [COLUMN_MET] = { "met", N_ ("Met for"), TAILOR_COLUMN_PERCENT, 1,
                     N_ ("The share of persons whose test met the rule") },
    { NULL },
  };
  TailorTable *table =
      tailor_table_new ("blueprint", _ ("How the blueprint was met"), TAILOR_JSON_OBJECTS, columns);
  g_autoptr (TailorAnswers) by_item = tailor_answers_transpose (outcome->seen);
  g_autofree double *totals = g_new (double, outcome->seen->n_persons);
  g_autofree gboolean *failed = g_new0 (gboolean, outcome->seen->n_persons);
  const Tally tally = { outcome, by_item, totals, failed };

  for (guint r = 0; r < rules->list->len; r++)
    {
      const TailorRule *rule = tailor_rules_get (rules, r);

      if (rule->kind == TAILOR_RULE_LENGTH || rule->kind == TAILOR_RULE_COUNT
          || rule->kind == TAILOR_RULE_SUM)
        add_total (table, &tally, rule);
    }
  add_kind (table, &tally, TAILOR_RULE_ENEMIES, _ ("Enemies kept apart"));
  add_kind (table, &tally, TAILOR_RULE_PINNED, _ ("Items that must be given"));
  add_kind (table, &tally, TAILOR_RULE_BARRED, _ ("Items that must not be given"));

  return table;
}
