#include <glib/gi18n.h>

#include "commands/calibrate/tailor-calibrate.h"

/* The constant that brings the logistic curve closest to the normal ogive. */
#define NORMAL_SCALING 1.702

static const TailorColumn item_columns[] = {
  { "name", N_ ("Item"), TAILOR_COLUMN_TEXT },
  { "a", N_ ("a (D = 1)"), TAILOR_COLUMN_NUMBER, 3, N_ ("The slope, in the logistic metric") },
  { "se_a", N_ ("SE of a"), TAILOR_COLUMN_NUMBER, 3 },
  { "b", N_ ("b"), TAILOR_COLUMN_NUMBER, 3,
    N_ ("The difficulty; for an item with points, the mean of its thresholds") },
  { "se_b", N_ ("SE of b"), TAILOR_COLUMN_NUMBER, 3 },
  { "c", N_ ("c"), TAILOR_COLUMN_NUMBER, 3, N_ ("The chance that the least able pass") },
  { "se_c", N_ ("SE of c"), TAILOR_COLUMN_NUMBER, 3 },
  { "d", N_ ("d"), TAILOR_COLUMN_NUMBER, 3, N_ ("The chance that the ablest pass") },
  { "a_normal", N_ ("a (D = 1.702)"), TAILOR_COLUMN_NUMBER, 3,
    N_ ("The slope, in the normal metric") },
  { "rmsd", N_ ("Misfit"), TAILOR_COLUMN_NUMBER, 3,
    N_ ("The root mean square distance of the shares of the points from the item’s curve") },
  { "flag", N_ ("Flag"), TAILOR_COLUMN_TEXT },
  { NULL },
};

static const char *const flags[] = {
  [TAILOR_ITEM_UNANSWERED] = N_ ("Unanswered"),
  [TAILOR_ITEM_ALL_RIGHT] = N_ ("All right"),
  [TAILOR_ITEM_ALL_WRONG] = N_ ("All wrong"),
  [TAILOR_ITEM_NEGATIVE] = N_ ("Negative slope"),
  [TAILOR_ITEM_FLAT] = N_ ("Flat"),
  [TAILOR_ITEM_STEEP] = N_ ("Slope at its limit"),
};

/* Adds the column of @sets, which has one for each row. */
static void
add_sets (TailorTable *table, const guint32 *sets)
{
  const gsize column = tailor_table_add_column (
      table,
      &(TailorColumn){ "set", N_ ("Linked set"), TAILOR_COLUMN_NUMBER, .list_key = "person_sets" });

  for (gsize row = 0; row < tailor_table_get_n_rows (table); row++)
    if (sets[row] != TAILOR_UNPLACED)
      tailor_table_set_number (table, row, column, sets[row] + 1.0);
}

void
tailor_calibrate_add_thresholds (TailorTable *table,
                                 const TailorItem *items,
                                 const char *key,
                                 gboolean are_errors)
{
  const gsize first = tailor_table_get_n_columns (table);

  for (gsize j = 0; j < tailor_table_get_n_rows (table); j++)
    for (guint k = 0; k < MAX (items[j].n_thresholds, 1); k++)
      {
        if (first + k == tailor_table_get_n_columns (table))
          {
            g_autofree char *numbered = g_strdup_printf ("%s.%u", key, k + 1);
            g_autofree char *title =
                g_strdup_printf (are_errors ? _ ("SE of threshold %u") : _ ("Threshold %u"), k + 1);

            tailor_table_add_column (table,
                                     &(TailorColumn){ numbered, title, TAILOR_COLUMN_NUMBER, 3 });
          }
        tailor_table_set_number (table, j, first + k,
                                 items[j].n_thresholds > 0 ? items[j].thresholds[k] : items[j].b);
      }
}

static void
add_anchor_marks (TailorTable *table, const TailorCalibrateFindings *findings)
{
  const gsize column = tailor_table_add_column (
      table, &(TailorColumn){ "anchor", N_ ("Anchor"), TAILOR_COLUMN_FLAG, 0,
                              N_ ("Whether the item was held at the bank’s values") });

  for (gsize j = 0; j < tailor_table_get_n_rows (table); j++)
    tailor_table_set_number (table, j, column, tailor_calibrate_is_anchor (findings, j));
}

static void
add_points_columns (TailorTable *table, const TailorCalibration *calibration)
{
  const TailorBank *bank = calibration->bank;
  const gsize column = tailor_table_add_column (
      table, &(TailorColumn){ "model", N_ ("Model"), .wording = tailor_fit_model_choices });

  for (gsize j = 0; j < bank->n_items; j++)
    {
      const TailorItem *item = &bank->items[j];
      const TailorFitModel model = item->model == TAILOR_ITEM_LOGISTIC      ? calibration->model
                                   : item->model == TAILOR_ITEM_GRADED      ? TAILOR_FIT_GRM
                                   : calibration->model == TAILOR_FIT_RASCH ? TAILOR_FIT_PCM
                                                                            : TAILOR_FIT_GPCM;

      tailor_table_set_text (table, j, column,
                             tailor_choices_find (tailor_fit_model_choices, model)->name);
    }
  tailor_calibrate_add_thresholds (table, bank->items, "thresholds", FALSE);
  tailor_calibrate_add_thresholds (table, calibration->errors, "se_thresholds", TRUE);
}

static TailorTable *
tabulate_items (const TailorCalibrateFindings *findings)
{
  const TailorCalibration *calibration = findings->calibration;
  const TailorBank *bank = calibration->bank;
  TailorTable *table =
      tailor_table_new ("items", _ ("Item parameters"), TAILOR_JSON_OBJECTS, item_columns);

  tailor_table_add_rows (table, bank->n_items);
  tailor_table_set_labels (table, 0, bank->labels);
  for (gsize j = 0; j < bank->n_items; j++)
    {
      const TailorItem *item = &bank->items[j], *error = &calibration->errors[j];
      const double values[] = { item->a,
                                error->a,
                                item->b,
                                error->b,
                                item->c,
                                error->c,
                                item->d,
                                item->a / NORMAL_SCALING,
                                calibration->misfits[j] };

      for (gsize k = 0; k < G_N_ELEMENTS (values) && tailor_item_is_usable (item); k++)
        tailor_table_set_number (table, j, 1 + k, values[k]);
      if (tailor_calibrate_is_unlinked (findings, j))
        tailor_table_set_text (table, j, 1 + G_N_ELEMENTS (values), _ ("Not linked"));
      else if (calibration->statuses[j] != TAILOR_ITEM_SOUND)
        tailor_table_set_text (table, j, 1 + G_N_ELEMENTS (values),
                               _ (flags[calibration->statuses[j]]));
    }
  if (calibration->points_model != TAILOR_ITEM_LOGISTIC)
    add_points_columns (table, calibration);
  if (findings->anchors != NULL)
    add_anchor_marks (table, findings);
  if (findings->unlinked != NULL)
    add_sets (table, findings->unlinked->set_of_item);
  tailor_attributes_add_to_table (findings->answers->item_attributes, table);

  return table;
}

static void
add_populations (TailorTable *table, const TailorCalibration *calibration)
{
  const gsize column = tailor_table_add_column (
      table, &(TailorColumn){ "population", N_ ("Population"), TAILOR_COLUMN_NUMBER,
                              .list_key = "person_populations" });

  for (gsize i = 0; i < tailor_table_get_n_rows (table); i++)
    if (!isnan (calibration->abilities[i]))
      tailor_table_set_number (
          table, i, column,
          1.0 + (tailor_calibration_get_prior (calibration, i) - calibration->booklet_populations));
}

TailorTable *
tailor_calibrate_tabulate_persons (const TailorCalibrateFindings *findings)
{
  const TailorCalibration *calibration = findings->calibration;
  const TailorAnswers *answers = findings->answers;
  static const TailorColumn columns[] = {
    { "name", N_ ("Person"), TAILOR_COLUMN_TEXT },
    { "ability", N_ ("Ability"), TAILOR_COLUMN_NUMBER, 3, N_ ("The posterior mean (EAP)"),
      "person_scores" },
    { "se", N_ ("Standard error"), TAILOR_COLUMN_NUMBER, 3, N_ ("The posterior standard deviation"),
      "person_errors" },
    { NULL },
  };
  TailorTable *table = tailor_table_new ("persons", _ ("Abilities"), TAILOR_JSON_LISTS, columns);

  tailor_table_add_rows (table, answers->n_persons);
  tailor_table_set_labels (table, 0, answers->person_labels);
  tailor_table_set_numbers (table, 1, calibration->abilities);
  tailor_table_set_numbers (table, 2, calibration->ability_errors);
  for (gsize i = 0; tailor_calibrate_is_overfitted (findings) && i < answers->n_persons; i++)
    tailor_table_set_number (
        table, i, 2,
        sqrt (pow (calibration->ability_errors[i], 2)
              + tailor_reliability_get_extra_variance (&findings->reliability, calibration)));
  if (calibration->n_booklet_populations > 0)
    add_populations (table, calibration);
  if (findings->unlinked != NULL)
    add_sets (table, findings->unlinked->set_of_person);
  tailor_attributes_add_to_table (answers->person_variables, table);

  return table;
}

/* Adds to @table, whose one column names them, a row for each of @n @populations. */
static void
fill_populations (TailorTable *table, const TailorPopulation *populations, gsize n)
{
  static const TailorColumn columns[] = {
    { "n_persons", N_ ("Persons"), TAILOR_COLUMN_NUMBER },
    { "mean", N_ ("Mean ability"), TAILOR_COLUMN_NUMBER, 3 },
    { "sd", N_ ("Spread of ability"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("The population’s standard deviation") },
  };

  for (gsize c = 0; c < G_N_ELEMENTS (columns); c++)
    tailor_table_add_column (table, &columns[c]);
  tailor_table_add_rows (table, n);
  for (gsize p = 0; p < n; p++)
    {
      tailor_table_set_number (table, p, 1, round (populations[p].n_persons));
      tailor_table_set_number (table, p, 2, populations[p].mean);
      tailor_table_set_number (table, p, 3, populations[p].sd);
    }
}

static TailorTable *
tabulate_populations (const TailorCalibration *calibration)
{
  static const TailorColumn columns[] = {
    { "population", N_ ("Population"), TAILOR_COLUMN_NUMBER, 0,
      N_ ("Numbered in the order of their first persons") },
    { NULL },
  };
  TailorTable *table =
      tailor_table_new ("populations", _ ("Populations"), TAILOR_JSON_OBJECTS, columns);

  fill_populations (table, calibration->booklet_populations, calibration->n_booklet_populations);
  for (gsize p = 0; p < calibration->n_booklet_populations; p++)
    tailor_table_set_number (table, p, 0, p + 1.0);

  return table;
}

static TailorTable *
tabulate_groups (const TailorCalibrateFindings *findings)
{
  static const TailorColumn columns[] = { { "group", N_ ("Group"), TAILOR_COLUMN_TEXT }, { NULL } };
  const TailorCalibration *calibration = findings->calibration;
  TailorTable *table = tailor_table_new ("groups", _ ("Groups"), TAILOR_JSON_OBJECTS, columns);

  fill_populations (table, calibration->populations, calibration->n_groups);
  for (gsize g = 0; g < calibration->n_groups; g++)
    tailor_table_set_text (table, g, 0, tailor_labels_get (findings->group_names, g));

  return table;
}

static TailorTable *
tabulate_sets (const TailorCalibrateFindings *findings)
{
  static const TailorColumn columns[] = {
    { "set", N_ ("Linked set"), TAILOR_COLUMN_NUMBER },
    { "n_persons", N_ ("Persons"), TAILOR_COLUMN_NUMBER },
    { "n_items", N_ ("Items"), TAILOR_COLUMN_NUMBER },
    { "first_items", N_ ("First items"), TAILOR_COLUMN_TEXT },
    { NULL },
  };
  const TailorBooklets *design = findings->unlinked;
  TailorTable *table = tailor_table_new ("sets", _ ("Linked sets"), TAILOR_JSON_OBJECTS, columns);

  tailor_table_add_rows (table, design->n_linked_sets);
  for (guint32 set = 0; set < design->n_linked_sets; set++)
    {
      g_autofree char *names = tailor_calibrate_name_set (findings, set);

      tailor_table_set_number (table, set, 0, set + 1.0);
      tailor_table_set_number (table, set, 1, design->set_sizes[set].n_persons);
      tailor_table_set_number (table, set, 2, design->set_sizes[set].n_items);
      tailor_table_set_text (table, set, 3, names);
    }

  return table;
}

void
tailor_calibrate_add_tables (TailorResult *result, const TailorCalibrateFindings *findings)
{
  tailor_result_add_table (result, tabulate_items (findings));
  tailor_result_add_table (result, tailor_calibrate_tabulate_persons (findings));
  if (findings->group_names != NULL)
    tailor_result_add_table (result, tabulate_groups (findings));
  if (findings->calibration->n_booklet_populations > 0)
    tailor_result_add_table (result, tabulate_populations (findings->calibration));
  if (findings->unlinked != NULL)
    tailor_result_add_table (result, tabulate_sets (findings));
}
