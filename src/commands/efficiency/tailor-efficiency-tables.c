#include "commands/efficiency/tailor-efficiency-report.h"

#include <glib/gi18n.h>

static void
add_ratios (TailorTable *table,
            const char *key,
            const char *title,
            const double *log_re,
            int sign,
            const double *width)
{
  double ratios[TAILOR_PERCENTILES];

  tailor_fill_ratios (ratios, log_re, sign, width);
  tailor_table_add_numbers (table, &(TailorColumn){ key, title, TAILOR_COLUMN_NUMBER, 2 }, ratios);
}

static TailorTable *
new_percentile_table (const char *name, const char *title)
{
  static const TailorColumn columns[] = { { "percentile", N_ ("Percentile"), TAILOR_COLUMN_NUMBER },
                                          { NULL } };
  TailorTable *table = tailor_table_new (name, title, TAILOR_JSON_OBJECTS, columns);

  tailor_table_add_rows (table, TAILOR_PERCENTILES);
  for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
    tailor_table_set_number (table, i, 0, i + 1);

  return table;
}

static TailorTable *
build_curve (const TailorEfficiencyReport *self)
{
  TailorTable *table = new_percentile_table ("curve", _ ("Relative efficiency"));
  const double *low = tailor_efficiency_report_get_edge (self, -1);
  const double *high = tailor_efficiency_report_get_edge (self, 1);
  const TailorEfficiencyBand *band = self->band;
  TailorEfficiencyCurve none;

  tailor_curve_clear (&none);
  add_ratios (table, "re", N_ ("Efficiency (RE)"),
              tailor_efficiency_report_is_range (self) ? none.log_re : low, 0, NULL);
  add_ratios (table, "lower", N_ ("Lower"), low, -1, band != NULL ? band->pointwise : none.log_re);
  add_ratios (table, "upper", N_ ("Upper"), high, 1, band != NULL ? band->pointwise : none.log_re);
  if (band != NULL)
    {
      add_ratios (table, "simultaneous_lower", N_ ("Lower, simultaneous"), low, -1,
                  band->simultaneous);
      add_ratios (table, "simultaneous_upper", N_ ("Upper, simultaneous"), high, 1,
                  band->simultaneous);
    }
  if (self->overlaid != NULL && self->overlaid->method == TAILOR_EFFICIENCY_BY_ITEMS)
    add_ratios (table, "re_items", N_ ("Efficiency by items"), self->overlaid->curve.log_re, 0,
                NULL);
  else if (self->overlaid != NULL)
    add_ratios (table, "re_scores", N_ ("Efficiency by scores"), self->overlaid->curve.log_re, 0,
                NULL);
  if (tailor_efficiency_estimate_lacks_k (self->leading))
    {
      add_ratios (table, "lowest", N_ ("Lowest plausible"), self->lowest, 0, NULL);
      add_ratios (table, "highest", N_ ("Highest plausible"), self->highest, 0, NULL);
    }
  if (!isnan (tailor_curve_central_mean (self->truth)))
    add_ratios (table, "re_true", N_ ("True efficiency"), self->truth, 0, NULL);

  return table;
}

static TailorTable *
build_precision (const TailorEfficiencyReport *self)
{
  static const TailorColumn columns[][TAILOR_SIDES] = {
    { { "y_true_score", N_ ("True score on Y"), TAILOR_COLUMN_NUMBER, 1 },
      { "x_true_score", N_ ("True score on X"), TAILOR_COLUMN_NUMBER, 1 } },
    { { "y_error", N_ ("Standard error of Y"), TAILOR_COLUMN_NUMBER, 2 },
      { "x_error", N_ ("Standard error of X"), TAILOR_COLUMN_NUMBER, 2 } },
    { { "y_information", N_ ("Information of Y"), TAILOR_COLUMN_NUMBER, 2 },
      { "x_information", N_ ("Information of X"), TAILOR_COLUMN_NUMBER, 2 } },
    { { "y_fisher", N_ ("Fisher information of Y"), TAILOR_COLUMN_NUMBER, 2 },
      { "x_fisher", N_ ("Fisher information of X"), TAILOR_COLUMN_NUMBER, 2 } },
  };
  TailorTable *table = new_percentile_table ("precision", _ ("Precision of Each Test"));
  const TailorEfficiencyEstimate *by_items = tailor_efficiency_report_get_items (self);
  TailorEfficiencyCurve none;

  tailor_curve_clear (&none);
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      const gboolean is_open = tailor_efficiency_report_lacks_errors (self, side);

      tailor_table_add_numbers (table, &columns[0][side], self->leading->curve.true_score[side]);
      tailor_table_add_numbers (table, &columns[1][side],
                                is_open ? none.error[side] : self->leading->curve.error[side]);
    }
  if (by_items == NULL)
    return table;

  tailor_table_add_numbers (table,
                            &(TailorColumn){ "ability", N_ ("Ability"), TAILOR_COLUMN_NUMBER, 2 },
                            by_items->curve.ability);
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      tailor_table_add_numbers (table, &columns[2][side], by_items->curve.information[side]);
      tailor_table_add_numbers (table, &columns[3][side], by_items->curve.fisher[side]);
    }

  return table;
}

static TailorTable *
build_items (const TailorEfficiencyReport *self)
{
  static const TailorColumn columns[] = { { "test", N_ ("Test") },
                                          { "item", N_ ("Item") },
                                          { NULL } };
  TailorTable *table =
      tailor_table_new ("subsets", _ ("Items of Each Test"), TAILOR_JSON_OBJECTS, columns);

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      const TailorForm *form = &self->problem->pair->forms[side];
      const TailorEfficiencyTest *test = &self->problem->tests[side];

      for (gsize j = 0; test->items != NULL && j < test->subset.n_items; j++)
        {
          const gsize row = tailor_table_add_rows (table, 1);

          tailor_table_set_text (table, row, 0, tailor_side_get_name (side));
          tailor_table_set_text (table, row, 1,
                                 tailor_labels_get (tailor_form_get_labels (form), test->items[j]));
        }
    }

  return table;
}

static TailorTable *
build_drift (const TailorEfficiencyReport *self)
{
  static const TailorColumn columns[] = {
    { "item", N_ ("Item") },
    { "x_difficulty", N_ ("Difficulty in X’s group"), TAILOR_COLUMN_NUMBER, 2 },
    { "y_difficulty", N_ ("Difficulty in Y’s group"), TAILOR_COLUMN_NUMBER, 2 },
    { "z", N_ ("z"), TAILOR_COLUMN_NUMBER, 1 },
    { "drifts", N_ ("Drifts"), TAILOR_COLUMN_NUMBER, 0,
      N_ ("1 if the difference is beyond chance and large enough to matter") },
    { NULL },
  };
  TailorTable *table =
      tailor_table_new ("common_items", _ ("Common Items"), TAILOR_JSON_OBJECTS, columns);
  const TailorEfficiencyProblem *problem = self->problem;

  tailor_table_add_rows (table, self->named_common->len);
  for (gsize c = 0; c < self->named_common->len; c++)
    {
      const guint32 item = g_array_index (self->named_common, TailorIndexPair, c)[TAILOR_Y];
      const TailorDrift *drift = &self->drift[item];
      const double values[] = { drift->difficulties[0], drift->difficulties[1], drift->z,
                                drift->drifts };

      tailor_table_set_text (
          table, c, 0,
          tailor_labels_get (tailor_form_get_labels (&problem->pair->forms[TAILOR_Y]), item));
      for (gsize v = 0; v < G_N_ELEMENTS (values); v++)
        tailor_table_set_number (table, c, v + 1, values[v]);
    }

  return table;
}

/* Adds a row for each item of @side's test that is in @passage. */
static void
add_passage_items (TailorTable *table,
                   const TailorEfficiencyProblem *problem,
                   TailorTestSide side,
                   guint32 passage,
                   double strength)
{
  const TailorForm *form = &problem->pair->forms[side];
  const TailorEfficiencyTest *test = &problem->tests[side];

  for (gsize j = 0; form->answers != NULL && j < test->subset.n_items; j++)
    if (problem->passages->passage_of_item[form->columns[test->items[j]]] == passage)
      {
        const gsize row = tailor_table_add_rows (table, 1);

        tailor_table_set_number (table, row, 0, passage + 1);
        tailor_table_set_text (table, row, 1, tailor_side_get_name (side));
        tailor_table_set_text (table, row, 2,
                               tailor_labels_get (form->answers->item_labels, test->items[j]));
        tailor_table_set_number (table, row, 3, strength);
      }
}

static TailorTable *
build_passages (const TailorEfficiencyProblem *problem)
{
  static const TailorColumn columns[] = {
    { "passage", N_ ("Passage"), TAILOR_COLUMN_NUMBER },
    { "test", N_ ("Test") },
    { "item", N_ ("Item") },
    { "strength", N_ ("Strength"), TAILOR_COLUMN_NUMBER, 2,
      N_ ("The variance of the passage’s own effect, over that of ability") },
    { NULL },
  };
  TailorTable *table = tailor_table_new ("passages", _ ("Passages"), TAILOR_JSON_OBJECTS, columns);
  g_autoptr (TailorPassageEffects) effects = tailor_passage_effects_new (problem->passages, NULL);

  for (guint32 p = 0; p < problem->passages->n_passages; p++)
    for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
      add_passage_items (table, problem, side, p, effects->strengths[p]);

  return table;
}

void
tailor_efficiency_report_write_tables (const TailorEfficiencyReport *self, TailorResult *result)
{
  const TailorEfficiencyTest *tests = self->problem->tests;

  tailor_result_add_table (result, build_curve (self));
  tailor_result_add_table (result, build_precision (self));
  if (self->drift != NULL)
    tailor_result_add_table (result, build_drift (self));
  if (tests[TAILOR_Y].items != NULL || tests[TAILOR_X].items != NULL)
    tailor_result_add_table (result, build_items (self));
  if (self->problem->passages != NULL)
    tailor_result_add_table (result, build_passages (self->problem));
}
