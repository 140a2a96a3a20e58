#include <glib/gi18n.h>

#include "commands/dif/tailor-dif-report.h"
#include "core/tailor-statistics.h"

static const TailorChoice yes_or_no[] = { { "true", N_ ("Yes") },
                                          { "false", N_ ("No") },
                                          { NULL } };

static const TailorChoice classes[] = {
  [TAILOR_ETS_NONE] = { "", N_ ("No verdict") },
  [TAILOR_ETS_A] = { "A", N_ ("A: negligible") },
  [TAILOR_ETS_B] = { "B", N_ ("B: moderate") },
  [TAILOR_ETS_C] = { "C", N_ ("C: large") },
  { NULL },
};

static const TailorColumn text_columns[] = {
  { "name", N_ ("Item"), TAILOR_COLUMN_TEXT },
  { "ets", N_ ("Class"), TAILOR_COLUMN_TEXT, 0, N_ ("The size of the difference, by ETS’s rules"),
    .wording = classes },
  { "favours", N_ ("Favours"), TAILOR_COLUMN_TEXT, 0,
    N_ ("The group that has the advantage, in classes B and C") },
  { NULL },
};

static const TailorColumn number_columns[] = {
  { "flagged", N_ ("Flagged"), TAILOR_COLUMN_FLAG, 0,
    N_ ("The difference holds up after allowing for the number of items and for the groups’ "
        "abilities"),
    .wording = yes_or_no },
  { "delta", N_ ("Delta"), TAILOR_COLUMN_NUMBER, 2,
    N_ ("−2.35 ln α: above 0, the item is easier for the focal group than for its matches") },
  { "delta_se", N_ ("SE"), TAILOR_COLUMN_NUMBER, 2, N_ ("The standard error of delta") },
  { "chi2", N_ ("Test (χ²)"), TAILOR_COLUMN_NUMBER, 2,
    N_ ("Mantel and Haenszel’s test; for points, Mantel’s") },
  { "p", N_ ("p"), TAILOR_COLUMN_NUMBER, 3 },
  { "adjusted_delta", N_ ("Adjusted"), TAILOR_COLUMN_NUMBER, 2,
    N_ ("Delta without what the groups’ difference in ability adds to it") },
  { "difference", N_ ("Points"), TAILOR_COLUMN_NUMBER, 3,
    N_ ("The focal group’s mean points, less those of its matches") },
  { "alpha", N_ ("Odds ratio (α)"), TAILOR_COLUMN_NUMBER, 2,
    N_ ("The reference group’s odds over the focal group’s") },
  { "lr_uniform", N_ ("Level χ²"), TAILOR_COLUMN_NUMBER, 1,
    N_ ("Logistic regression: whether one group’s curve lies higher") },
  { "lr_nonuniform", N_ ("Slope χ²"), TAILOR_COLUMN_NUMBER, 1,
    N_ ("Logistic regression: whether one group’s curve is steeper") },
  { "r2_change", N_ ("Effect (ΔR²)"), TAILOR_COLUMN_NUMBER, 3,
    N_ ("What both add to Nagelkerke’s R²") },
};

static const TailorColumn focal_column = { "focal", N_ ("Focal group"), TAILOR_COLUMN_TEXT };

static TailorTable *
start_table (const char *name, const char *title, gboolean names_focal)
{
  TailorTable *table = tailor_table_new (name, title, TAILOR_JSON_OBJECTS, text_columns);

  if (names_focal)
    tailor_table_add_column (table, &focal_column);
  for (gsize k = 0; k < G_N_ELEMENTS (number_columns); k++)
    tailor_table_add_column (table, &number_columns[k]);

  return table;
}

static void
add_row (TailorTable *table,
         const TailorDifReport *report,
         const TailorDifComparison *comparison,
         gsize j)
{
  const TailorItemDif *item = &comparison->dif->items[j];
  const gsize row = tailor_table_add_rows (table, 1);
  const gsize first_number = tailor_table_get_n_columns (table) - G_N_ELEMENTS (number_columns);
  const double values[] = { tailor_item_dif_is_flagged (item),
                            item->mh.delta,
                            item->mh.delta_error,
                            item->mh.chi2,
                            item->mh.p,
                            item->adjusted_delta,
                            item->mh.difference,
                            item->mh.alpha,
                            item->logistic.uniform,
                            item->logistic.nonuniform,
                            item->logistic.r2_change };

  G_STATIC_ASSERT (G_N_ELEMENTS (values) == G_N_ELEMENTS (number_columns));
  tailor_table_set_text (table, row, 0, tailor_labels_get (report->answers->item_labels, j));
  tailor_table_set_text (table, row, 1, classes[item->ets].name);
  if (item->ets >= TAILOR_ETS_B)
    tailor_table_set_text (table, row, 2,
                           tailor_dif_report_name_group (
                               report, item->mh.delta > 0 ? comparison->focal : report->reference));
  if (report->n_comparisons > 1)
    tailor_table_set_text (table, row, 3, tailor_dif_report_name_group (report, comparison->focal));
  for (gsize k = 0; k < G_N_ELEMENTS (values); k++)
    tailor_table_set_number (table, row, first_number + k, values[k]);
}

static TailorTable *
tabulate_items (const TailorDifReport *report)
{
  TailorTable *table = start_table (TAILOR_DIF_ITEM_TABLE, _ ("Items"), report->n_comparisons > 1);

  for (gsize j = 0; j < report->answers->n_items; j++)
    add_row (table, report, tailor_dif_report_find_gravest (report, j), j);
  tailor_attributes_add_to_table (report->answers->item_attributes, table);

  return table;
}

static TailorTable *
tabulate_comparisons (const TailorDifReport *report)
{
  TailorTable *table = start_table ("comparisons", _ ("Every comparison"), TRUE);

  for (gsize c = 0; c < report->n_comparisons; c++)
    for (gsize j = 0; j < report->answers->n_items; j++)
      add_row (table, report, &report->comparisons[c], j);

  return table;
}

/* Wilson's (1927) interval for a @rate among @n persons: the lower end for a @side of -1. */
static double
bound_rate (double rate, double n, double side)
{
  const double z = TAILOR_Z_95;

  return (rate + z * z / (2 * n) + side * z * sqrt (rate * (1 - rate) / n + z * z / (4 * n * n)))
         / (1 + z * z / n);
}

static void
add_pass_rates (TailorTable *table, const TailorDifReport *report)
{
  static const TailorColumn columns[] = {
    { "pass_rate", N_ ("Pass rate"), TAILOR_COLUMN_PERCENT, 1 },
    { "pass_rate_lower", N_ ("From"), TAILOR_COLUMN_PERCENT, 1,
      N_ ("The lower end of its interval (95%)") },
    { "pass_rate_upper", N_ ("To"), TAILOR_COLUMN_PERCENT, 1,
      N_ ("The upper end of its interval (95%)") },
    { "pass_ratio", N_ ("Ratio"), TAILOR_COLUMN_NUMBER, 2,
      N_ ("The pass rate over the reference group’s") },
  };
  const TailorPersonGroups *groups = report->groups;
  double values[G_N_ELEMENTS (columns)][TAILOR_MAX_PERSON_GROUPS] = { { 0 } }, *rates = values[0];

  for (gsize i = 0; i < report->answers->n_persons; i++)
    if (groups->of_person[i] != TAILOR_NO_GROUP)
      rates[groups->of_person[i]] += round (report->scores[i]) >= report->cut;
  for (gsize g = 0; g < groups->n_groups; g++)
    rates[g] /= groups->sizes[g];
  for (gsize g = 0; g < groups->n_groups; g++)
    {
      values[1][g] = bound_rate (rates[g], groups->sizes[g], -1);
      values[2][g] = bound_rate (rates[g], groups->sizes[g], 1);
      values[3][g] = tailor_ratio (rates[g], rates[report->reference]);
    }
  for (gsize k = 0; k < G_N_ELEMENTS (columns); k++)
    tailor_table_add_numbers (table, &columns[k], values[k]);
}

static TailorTable *
tabulate_groups (const TailorDifReport *report)
{
  static const TailorColumn columns[] = {
    { "name", N_ ("Group"), TAILOR_COLUMN_TEXT },
    { "n_persons", N_ ("Persons"), TAILOR_COLUMN_NUMBER },
    { "mean", N_ ("Mean score"), TAILOR_COLUMN_NUMBER, 2, N_ ("In points on the whole test") },
    { "mean_se", N_ ("SE"), TAILOR_COLUMN_NUMBER, 2, N_ ("The standard error of the mean") },
    { "sd", N_ ("Standard deviation"), TAILOR_COLUMN_NUMBER, 2 },
    { "effect_size", N_ ("Lead (d)"), TAILOR_COLUMN_NUMBER, 2,
      N_ ("The mean less the reference group’s, in standard deviations of the two groups") },
    { NULL },
  };
  const TailorPersonGroups *groups = report->groups;
  TailorTable *table =
      tailor_table_new (TAILOR_DIF_GROUP_TABLE, _ ("Groups"), TAILOR_JSON_OBJECTS, columns);
  TailorMoments moments[TAILOR_MAX_PERSON_GROUPS] = { { 0 } };
  const TailorMoments *reference = &moments[report->reference];

  for (gsize i = 0; i < report->answers->n_persons; i++)
    if (groups->of_person[i] != TAILOR_NO_GROUP)
      tailor_moments_add (&moments[groups->of_person[i]], report->scores[i]);

  tailor_table_add_rows (table, groups->n_groups);
  tailor_table_set_labels (table, 0, groups->names);
  for (gsize g = 0; g < groups->n_groups; g++)
    {
      const TailorMoments *own = &moments[g];
      const double sd =
          sqrt (tailor_ratio (own->squares + reference->squares, own->n + reference->n - 2.0));
      const double values[] = { own->n, own->mean, tailor_moments_get_se (own),
                                tailor_moments_get_sd (own),
                                own != reference ? tailor_ratio (own->mean - reference->mean, sd)
                                                 : NAN };

      for (gsize k = 0; k < G_N_ELEMENTS (values); k++)
        tailor_table_set_number (table, g, 1 + k, values[k]);
    }
  if (!isnan (report->cut))
    add_pass_rates (table, report);

  return table;
}

void
tailor_dif_add_tables (TailorResult *result, const TailorDifReport *report)
{
  tailor_result_add_table (result, tabulate_items (report));
  tailor_result_add_table (result, tabulate_groups (report));
  if (report->n_comparisons > 1)
    tailor_result_add_table (result, tabulate_comparisons (report));
}
