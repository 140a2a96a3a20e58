#include <glib/gi18n.h>

#include "commands/check/tailor-check.h"

/* Within a set that matters, a pair is listed as dependent from this z on. */
#define MIN_PAIR_Z 1.0

static const TailorChoice yes_or_no[] = { { "true", N_ ("Yes") },
                                          { "false", N_ ("No") },
                                          { NULL } };

static const TailorChoice concerns[] = {
  [TAILOR_CONCERN_NONE] = { "none", "–" },
  [TAILOR_CONCERN_UNCHECKED] = { "unchecked", N_ ("Not checked") },
  [TAILOR_CONCERN_GUESSED] = { "guessed", N_ ("Mostly guessed") },
  [TAILOR_CONCERN_MISFIT] = { "misfit", N_ ("Strays from its curve") },
  [TAILOR_CONCERN_FLAT] = { "flat", N_ ("Flat") },
  [TAILOR_CONCERN_REVERSED] = { "reversed", N_ ("Probably miskeyed") },
  { NULL },
};

static const TailorColumn item_columns[] = {
  { "name", N_ ("Item"), TAILOR_COLUMN_TEXT },
  { "concern", N_ ("Concern"), TAILOR_COLUMN_TEXT, .wording = concerns },
  { "flagged", N_ ("Flagged"), TAILOR_COLUMN_FLAG, .wording = yes_or_no },
  { "distance", N_ ("Distance"), TAILOR_COLUMN_NUMBER, 3,
    N_ ("How far the mean points lie from the item’s curve, beyond what chance gives") },
  { "s_x2", N_ ("Misfit (S-X²)"), TAILOR_COLUMN_NUMBER, 1, N_ ("The misfit at each total score") },
  { "s_x2_df", N_ ("df"), TAILOR_COLUMN_NUMBER, 0, N_ ("The degrees of freedom of S-X²") },
  { "s_x2_p", N_ ("p"), TAILOR_COLUMN_NUMBER, 3,
    N_ ("The chance of so large an S-X² if the item fits") },
  { "infit", N_ ("Infit"), TAILOR_COLUMN_NUMBER, 2,
    N_ ("Above 1, the answers of persons near the item’s level are less predictable than "
        "expected") },
  { "outfit", N_ ("Outfit"), TAILOR_COLUMN_NUMBER, 2,
    N_ ("Above 1, there are more very unlikely answers than expected") },
  { "dimension", N_ ("Ability"), TAILOR_COLUMN_NUMBER, 0,
    N_ ("The ability that the item measures most") },
  { "set", N_ ("Set"), TAILOR_COLUMN_NUMBER, 0, N_ ("The dependent set that the item belongs to") },
  { NULL },
};

static const char *
get_name (const TailorCheck *check, guint32 place)
{
  return tailor_labels_get (check->answers->item_labels, check->structure->items[place]);
}

static TailorTable *
tabulate_items (const TailorCheck *check)
{
  const TailorStructure *structure = check->structure;
  TailorTable *table =
      tailor_table_new (TAILOR_CHECK_ITEM_TABLE, _ ("Item fit"), TAILOR_JSON_OBJECTS, item_columns);
  const gsize ability_column = tailor_table_find_column (table, "dimension");
  const gsize set_column = tailor_table_find_column (table, "set");

  tailor_table_add_rows (table, check->answers->n_items);
  tailor_table_set_labels (table, 0, check->answers->item_labels);
  for (gsize j = 0; j < check->answers->n_items; j++)
    {
      const TailorItemFit *fit = &check->fits[j];
      const double values[] = { tailor_check_is_flagged (check, j),
                                fit->distance,
                                fit->s_x2,
                                fit->df,
                                fit->p,
                                check->mean_squares[j].infit,
                                check->mean_squares[j].outfit };

      tailor_table_set_text (table, j, 1, concerns[check->concerns[j]].name);
      for (gsize k = 0; k < G_N_ELEMENTS (values); k++)
        tailor_table_set_number (table, j, 2 + k, values[k]);
    }

  for (gsize place = 0; place < structure->n_items; place++)
    if (check->concerns[structure->items[place]] != TAILOR_CONCERN_UNCHECKED)
      tailor_table_set_number (table, structure->items[place], ability_column,
                               structure->areas->area_of_item[place] + 1);
  for (guint s = structure->sets->len; s-- > 0;)
    {
      const TailorDependentSet *set = &g_array_index (structure->sets, TailorDependentSet, s);

      for (guint p = 0; p < set->places->len && set->matters; p++)
        tailor_table_set_number (table, structure->items[g_array_index (set->places, guint32, p)],
                                 set_column, s + 1);
    }
  tailor_attributes_add_to_table (check->answers->item_attributes, table);

  return table;
}

static TailorTable *
tabulate_abilities (const TailorCheck *check)
{
  static const TailorColumn columns[] = {
    { "dimension", N_ ("Ability"), TAILOR_COLUMN_NUMBER },
    { "n_items", N_ ("Items"), TAILOR_COLUMN_NUMBER },
    { NULL },
  };
  const TailorAreas *areas = check->structure->areas;
  TailorTable *table =
      tailor_table_new ("abilities", _ ("Abilities"), TAILOR_JSON_OBJECTS, columns);
  gsize names_column;

  tailor_table_add_rows (table, areas->n_areas);
  for (guint a = 0; a < areas->n_areas; a++)
    {
      g_autofree char *key = g_strdup_printf ("correlation_%u", a + 1);
      g_autofree char *title = g_strdup_printf (_ ("Correlation with %u"), a + 1);

      tailor_table_add_numbers (table, &(TailorColumn){ key, title, TAILOR_COLUMN_NUMBER, 2 },
                                areas->correlations[a]);
    }
  names_column =
      tailor_table_add_column (table, &(TailorColumn){ "names", N_ ("Names"), TAILOR_COLUMN_TEXT });
  for (guint a = 0; a < areas->n_areas; a++)
    {
      g_autofree char *names = tailor_check_name_ability (check, a);

      tailor_table_set_number (table, a, 0, a + 1);
      tailor_table_set_number (table, a, 1, tailor_areas_get_size (areas, a));
      tailor_table_set_text (table, a, names_column, names);
    }

  return table;
}

static TailorTable *
tabulate_sets (const TailorCheck *check)
{
  static const TailorColumn columns[] = {
    { "set", N_ ("Set"), TAILOR_COLUMN_NUMBER },
    { "n_items", N_ ("Items"), TAILOR_COLUMN_NUMBER },
    { "adjusted_q3", N_ ("Tie (adjusted Q3)"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("The mean correlation between its items that the abilities leave") },
    { "z", N_ ("z"), TAILOR_COLUMN_NUMBER, 1, N_ ("How many standard errors that is above 0") },
    { "flagged", N_ ("Flagged"), TAILOR_COLUMN_FLAG, .wording = yes_or_no },
    { "names", N_ ("Names"), TAILOR_COLUMN_TEXT },
    { NULL },
  };
  const GArray *sets = check->structure->sets;
  TailorTable *table =
      tailor_table_new ("sets", _ ("Dependent sets"), TAILOR_JSON_OBJECTS, columns);

  tailor_table_add_rows (table, sets->len);
  for (guint s = 0; s < sets->len; s++)
    {
      const TailorDependentSet *set = &g_array_index (sets, TailorDependentSet, s);
      const double values[] = { s + 1, set->places->len, set->q3, set->z, set->matters };
      g_autofree char *names = tailor_check_name_set (check, set);

      for (gsize k = 0; k < G_N_ELEMENTS (values); k++)
        tailor_table_set_number (table, s, k, values[k]);
      tailor_table_set_text (table, s, G_N_ELEMENTS (values), names);
    }

  return table;
}

/* Returns: (transfer full): a bit for each cell of the residuals whose items share a set that
 * matters.
 */
static guint64 *
mark_dependent_cells (const TailorStructure *structure)
{
  guint64 *cells = g_new0 (guint64, tailor_bits_words (structure->n_items * structure->n_items));

  for (guint s = 0; s < structure->sets->len; s++)
    {
      const TailorDependentSet *set = &g_array_index (structure->sets, TailorDependentSet, s);
      const guint32 *places = &g_array_index (set->places, guint32, 0);

      for (guint a = 0; a < set->places->len && set->matters; a++)
        for (guint b = a + 1; b < set->places->len; b++)
          if (tailor_residuals_get_z (structure->residuals, places[a], places[b]) > MIN_PAIR_Z)
            tailor_bits_set (cells, places[a] * structure->n_items + places[b]);
    }

  return cells;
}

/* Adds the table of all pairs, and the names of those that are flagged in it. */
static void
add_pairs (TailorResult *result, const TailorCheck *check)
{
  static const TailorColumn name_columns[] = {
    { "first", N_ ("Item"), TAILOR_COLUMN_TEXT },
    { "second", N_ ("Other item"), TAILOR_COLUMN_TEXT },
    { NULL },
  };
  static const TailorColumn number_columns[] = {
    { "q3", N_ ("Q3"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("The correlation of the two items’ residuals from the model. It is a little below 0 for "
          "independent items") },
    { "adjusted_q3", N_ ("Tie (adjusted Q3)"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("The correlation that the abilities leave. It is about 0 for independent items") },
    { "z", N_ ("z"), TAILOR_COLUMN_NUMBER, 1, N_ ("How many standard errors that is above 0") },
    { "flagged", N_ ("Flagged"), TAILOR_COLUMN_FLAG, .wording = yes_or_no },
  };
  const TailorResiduals *residuals = check->structure->residuals;
  g_autofree guint64 *dependent = mark_dependent_cells (check->structure);
  TailorTable *all =
      tailor_table_new ("pairs", _ ("Pairs of items"), TAILOR_JSON_OBJECTS, name_columns);
  TailorTable *flagged =
      tailor_table_new ("dependent_pairs", _ ("Dependent pairs"), TAILOR_JSON_ARRAYS, name_columns);

  for (gsize k = 0; k < G_N_ELEMENTS (number_columns); k++)
    tailor_table_add_column (all, &number_columns[k]);
  tailor_table_add_rows (all, check->n_pairs);
  for (gsize p = 0; p < check->n_pairs; p++)
    {
      const gsize j = check->pair_cells[p] / residuals->n_items;
      const gsize k = check->pair_cells[p] % residuals->n_items;
      const gboolean is_dependent = tailor_bits_get (dependent, check->pair_cells[p]);
      const double values[] = { check->pairs[p].q3, tailor_residuals_get_q3 (residuals, j, k),
                                tailor_residuals_get_z (residuals, j, k), is_dependent };

      tailor_table_set_text (all, p, 0, get_name (check, j));
      tailor_table_set_text (all, p, 1, get_name (check, k));
      for (gsize c = 0; c < G_N_ELEMENTS (values); c++)
        tailor_table_set_number (all, p, 2 + c, values[c]);
      if (is_dependent)
        {
          const gsize row = tailor_table_add_rows (flagged, 1);

          tailor_table_set_text (flagged, row, 0, get_name (check, j));
          tailor_table_set_text (flagged, row, 1, get_name (check, k));
        }
    }
  tailor_result_add_table (result, all);
  tailor_result_add_table (result, flagged);
}

static TailorTable *
tabulate_persons (const TailorCheck *check)
{
  static const TailorColumn columns[] = {
    { "name", N_ ("Person"), TAILOR_COLUMN_TEXT },
    { "ability", N_ ("Ability"), TAILOR_COLUMN_NUMBER, 2, N_ ("The posterior mean (EAP)") },
    { "lz", N_ ("Fit (lz*)"), TAILOR_COLUMN_NUMBER, 2,
      N_ ("Far below 0, the person fails easy items and passes hard ones"), "person_fits" },
    { "infit", N_ ("Infit"), TAILOR_COLUMN_NUMBER, 2,
      N_ ("Above 1, the answers are less predictable than expected") },
    { "flagged", N_ ("Flagged"), TAILOR_COLUMN_FLAG, .list_key = "person_flags",
      .wording = yes_or_no },
    { NULL },
  };
  TailorTable *table =
      tailor_table_new (TAILOR_CHECK_PERSON_TABLE, _ ("Person fit"), TAILOR_JSON_LISTS, columns);

  tailor_table_add_rows (table, check->answers->n_persons);
  tailor_table_set_labels (table, 0, check->answers->person_labels);
  tailor_table_set_numbers (table, 1, check->sample->abilities);
  for (gsize i = 0; i < check->answers->n_persons; i++)
    {
      tailor_table_set_number (table, i, 2, check->persons[i].lz);
      tailor_table_set_number (table, i, 3, check->persons[i].infit);
      tailor_table_set_number (table, i, 4, check->persons[i].misfits);
    }
  tailor_attributes_add_to_table (check->answers->person_variables, table);

  return table;
}

void
tailor_check_add_tables (TailorResult *result, const TailorCheck *check)
{
  tailor_result_add_table (result, tabulate_items (check));
  if (check->structure->areas->n_areas > 1)
    tailor_result_add_table (result, tabulate_abilities (check));
  if (check->structure->sets->len > 0)
    tailor_result_add_table (result, tabulate_sets (check));
  add_pairs (result, check);
  tailor_result_add_table (result, tabulate_persons (check));
}
