#include <glib/gi18n.h>

#include "commands/assemble/tailor-assemble.h"
#include "forms/equating/tailor-irt-equating.h"

#define FORM_COLUMN                                                                                \
  {                                                                                                \
    "form", N_ ("Form"), TAILOR_COLUMN_NUMBER, 0                                                   \
  }

static TailorTable *
build_items (const TailorAssembleFindings *self)
{
  static const TailorColumn columns[] = {
    FORM_COLUMN,
    { "item", N_ ("Item"), TAILOR_COLUMN_TEXT },
    { "a", N_ ("Slope"), TAILOR_COLUMN_NUMBER, 2 },
    { "b", N_ ("Difficulty"), TAILOR_COLUMN_NUMBER, 2 },
    { NULL },
  };
  const TailorFormPlan *plan = self->plan;
  TailorTable *table = tailor_table_new ("items", _ ("Items"), TAILOR_JSON_NONE, columns);
  g_autoptr (GArray) listed = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (TailorAttributes) attributes = NULL;

  for (gsize f = 0; f < self->assembly->n_forms; f++)
    for (gsize k = 0; k < self->assembly->forms[f]->len; k++)
      {
        const guint32 item = g_array_index (self->assembly->forms[f], guint32, k);
        const gsize row = tailor_table_add_rows (table, 1);

        tailor_table_set_number (table, row, 0, f + 1);
        tailor_table_set_text (table, row, 1, tailor_labels_get (plan->pool.labels, item));
        if (plan->bank != NULL)
          {
            tailor_table_set_number (table, row, 2, plan->bank->items[item].a);
            tailor_table_set_number (table, row, 3, plan->bank->items[item].b);
          }
        g_array_append_val (listed, item);
      }
  attributes =
      tailor_attributes_select (plan->pool.attributes, (const guint32 *) listed->data, listed->len);
  tailor_attributes_add_to_table (attributes, table);

  return table;
}

/* Returns: (transfer full): by item, whether it is in @form. */
static gboolean *
mark_items (const TailorAssembleFindings *self, gsize form)
{
  const GArray *items = self->assembly->forms[form];
  gboolean *given = g_new0 (gboolean, self->plan->rules->n_items);

  for (gsize k = 0; k < items->len; k++)
    given[g_array_index (items, guint32, k)] = TRUE;

  return given;
}

static gsize
find_overlap (const TailorAssembleFindings *self, gsize form)
{
  g_autofree gboolean *given = mark_items (self, form);
  gsize most = 0;

  for (gsize f = 0; f < self->assembly->n_forms; f++)
    {
      gsize shared = 0;

      for (gsize k = 0; f != form && k < self->assembly->forms[f]->len; k++)
        shared += given[g_array_index (self->assembly->forms[f], guint32, k)];
      most = MAX (most, shared);
    }

  return most;
}

static TailorTable *
build_forms (const TailorAssembleFindings *self)
{
  static const TailorColumn columns[] = {
    FORM_COLUMN,
    { "length", N_ ("Items"), TAILOR_COLUMN_NUMBER, 0 },
    { "mean", N_ ("Mean"), TAILOR_COLUMN_NUMBER, 2 },
    { "sd", N_ ("SD"), TAILOR_COLUMN_NUMBER, 2 },
    { "reliability", N_ ("Reliability"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("On the persons who chose the form, so it is a little too high") },
    { "correlation", N_ ("Correlation"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("On the persons who chose the form, so it is a little too high") },
    { NULL },
  };
  static const TailorColumn cut = { "cut", N_ ("Cut score"), TAILOR_COLUMN_NUMBER, 0,
                                    N_ ("The lowest passing score on the form") };
  static const TailorColumn overlap = { "overlap", N_ ("Overlap"), TAILOR_COLUMN_NUMBER, 0,
                                        N_ ("The most items that it shares with another form") };
  const gsize n_forms = self->assembly->n_forms;
  TailorTable *table = tailor_table_new ("forms", _ ("Forms"), TAILOR_JSON_NONE, columns);
  double overlaps[TAILOR_MAX_FORMS];

  tailor_table_add_rows (table, n_forms);
  for (gsize f = 0; f < n_forms; f++)
    {
      const TailorFormQuality *quality = &self->qualities[f];
      const double values[] = { f + 1,       self->assembly->forms[f]->len, quality->mean,
                                quality->sd, quality->reliability,          quality->correlation };

      for (gsize c = 0; c < G_N_ELEMENTS (values); c++)
        tailor_table_set_number (table, f, c, values[c]);
      overlaps[f] = find_overlap (self, f);
    }
  if (!isnan (self->plan->cut))
    tailor_table_add_numbers (table, &cut, self->cuts);
  if (n_forms > 1)
    tailor_table_add_numbers (table, &overlap, overlaps);

  return table;
}

/* Enemies and single items have no counts to show. */
static TailorTable *
build_blueprint (const TailorAssembleFindings *self)
{
  const TailorRules *rules = self->plan->rules;
  g_autoptr (GPtrArray) counted = g_ptr_array_new ();
  TailorColumn columns[] = {
    { "rule", N_ ("Rule"), TAILOR_COLUMN_TEXT },
    { "min", N_ ("At least"), TAILOR_COLUMN_NUMBER },
    { "max", N_ ("At most"), TAILOR_COLUMN_NUMBER },
    { "pool", N_ ("In the pool"), TAILOR_COLUMN_NUMBER },
    { NULL },
  };
  TailorTable *table;
  guint digits = 0;

  for (gsize r = 0; r < rules->list->len; r++)
    if (tailor_rules_get (rules, r)->kind <= TAILOR_RULE_SUM)
      {
        g_ptr_array_add (counted, rules->list->pdata[r]);
        if (fmod (tailor_rule_total (rules->list->pdata[r], NULL), 1) != 0)
          digits = 2;
      }
  columns[1].digits = columns[2].digits = columns[3].digits = digits;

  table = tailor_table_new ("blueprint", _ ("Blueprint"), TAILOR_JSON_OBJECTS, columns);
  tailor_table_add_rows (table, counted->len);
  for (gsize row = 0; row < counted->len; row++)
    {
      const TailorRule *rule = counted->pdata[row];

      tailor_table_set_text (table, row, 0, rule->subject);
      tailor_table_set_number (table, row, 1, isfinite (rule->least) ? rule->least : NAN);
      tailor_table_set_number (table, row, 2, isfinite (rule->most) ? rule->most : NAN);
      tailor_table_set_number (table, row, 3, tailor_rule_total (rule, NULL));
    }

  for (gsize f = 0; f < self->assembly->n_forms; f++)
    {
      g_autofree char *key = g_strdup_printf ("form_%zu", f + 1);
      g_autofree char *title = g_strdup_printf (_ ("Form %zu"), f + 1);
      g_autofree gboolean *given = mark_items (self, f);
      const gsize column = tailor_table_add_column (
          table, &(TailorColumn){ key, title, TAILOR_COLUMN_NUMBER, digits });

      for (gsize row = 0; row < counted->len; row++)
        tailor_table_set_number (table, row, column,
                                 tailor_rule_total (counted->pdata[row], given));
    }

  return table;
}

static void
add_conversion_rows (TailorTable *table, const TailorAssembleFindings *self, gsize f)
{
  const TailorFormPlan *plan = self->plan;
  const TailorFormEvidence evidence = tailor_form_plan_get_evidence (plan);
  const GArray *form = self->assembly->forms[f];
  const gsize top = tailor_form_get_top_score (&evidence, form);
  g_autoptr (TailorBank) bank = plan->bank != NULL ? tailor_form_select (plan->bank, form) : NULL;
  g_autofree double *whole = tailor_form_convert (&evidence, form, plan->whole);
  g_autofree double *old =
      plan->old_form != NULL ? tailor_form_convert (&evidence, form, plan->old_form) : NULL;

  for (gsize score = 0; score <= top; score++)
    {
      const gsize row = tailor_table_add_rows (table, 1);
      gsize column = 0;

      tailor_table_set_number (table, row, column++, f + 1);
      tailor_table_set_number (table, row, column++, score);
      tailor_table_set_number (table, row, column++, whole[score]);
      tailor_table_set_number (table, row, column++,
                               bank != NULL ? tailor_irt_equating_find_ability (bank, score) : NAN);
      if (old != NULL)
        tailor_table_set_number (table, row, column++, old[score]);
      if (!isnan (plan->cut))
        tailor_table_set_number (table, row, column, score >= self->cuts[f]);
    }
}

static TailorTable *
build_conversion (const TailorAssembleFindings *self)
{
  static const TailorColumn columns[] = {
    FORM_COLUMN,
    { "score", N_ ("Score"), TAILOR_COLUMN_NUMBER, 0 },
    { "equivalent", N_ ("On the whole test"), TAILOR_COLUMN_NUMBER, 1,
      N_ ("The score of the same percentile rank, or from a bank the same true score") },
    { "ability", N_ ("Ability"), TAILOR_COLUMN_NUMBER, 2,
      N_ ("At which this is the expected score") },
    { NULL },
  };
  static const TailorColumn old = { "old_equivalent", N_ ("On the old form"), TAILOR_COLUMN_NUMBER,
                                    1 };
  static const TailorColumn passes = { "passes", N_ ("Passes"), TAILOR_COLUMN_FLAG };
  TailorTable *table =
      tailor_table_new ("conversion", _ ("Conversion"), TAILOR_JSON_OBJECTS, columns);

  if (self->plan->old_form != NULL)
    tailor_table_add_column (table, &old);
  if (!isnan (self->plan->cut))
    tailor_table_add_column (table, &passes);
  for (gsize f = 0; f < self->assembly->n_forms; f++)
    add_conversion_rows (table, self, f);

  return table;
}

void
tailor_assemble_add_tables (TailorResult *result, const TailorAssembleFindings *findings)
{
  g_autoptr (TailorTable) blueprint = build_blueprint (findings);

  tailor_result_add_table (result, build_items (findings));
  tailor_result_add_table (result, build_forms (findings));
  if (tailor_table_get_n_rows (blueprint) > 0)
    tailor_result_add_table (result, g_steal_pointer (&blueprint));
  tailor_result_add_table (result, build_conversion (findings));
}
