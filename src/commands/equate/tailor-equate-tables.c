#include <glib/gi18n.h>

#include "commands/equate/tailor-equate.h"
#include "forms/equating/tailor-irt-equating.h"

#define SCORE_COLUMN                                                                               \
  {                                                                                                \
    "score", N_ ("Score on X"), TAILOR_COLUMN_NUMBER                                               \
  }
#define EQUIVALENT_COLUMN                                                                          \
  {                                                                                                \
    "equivalent", N_ ("Equivalent on Y"), TAILOR_COLUMN_NUMBER, 2                                  \
  }

static void
set_row (TailorTable *table, gsize row, gsize first_column, const double *values, gsize n)
{
  for (gsize k = 0; k < n; k++)
    tailor_table_set_number (table, row, first_column + k, values[k]);
}

static void
add_abilities (TailorTable *table, const TailorEquateFindings *self)
{
  g_autoptr (TailorBank) form = tailor_equating_get_bank (self->equating, TAILOR_X);
  const gsize column = tailor_table_add_column (
      table, &(TailorColumn){ "ability", N_ ("Ability"), TAILOR_COLUMN_NUMBER, 2,
                              N_ ("On Y’s scale, at which this is the true score on X") });

  for (gsize x = 0; x < tailor_table_get_n_rows (table); x++)
    tailor_table_set_number (table, x, column, tailor_irt_equating_find_ability (form, x));
}

static TailorTable *
tabulate_conversion (const TailorEquateFindings *self)
{
  static const TailorColumn columns[] = {
    SCORE_COLUMN,
    EQUIVALENT_COLUMN,
    { "se", N_ ("SE"), TAILOR_COLUMN_NUMBER, 2, N_ ("By the bootstrap over persons") },
    { "lower", N_ ("Lower"), TAILOR_COLUMN_NUMBER, 2,
      /* xgettext:no-c-format */
      N_ ("Of the 95% interval") },
    { "upper", N_ ("Upper"), TAILOR_COLUMN_NUMBER, 2,
      /* xgettext:no-c-format */
      N_ ("Of the 95% interval") },
    { "rounded", N_ ("Rounded"), TAILOR_COLUMN_NUMBER, 0, N_ ("The nearest score that Y has") },
    { "share", N_ ("Persons"), TAILOR_COLUMN_PERCENT, 1, N_ ("Of X’s group, with this score") },
    { NULL },
  };
  TailorTable *table =
      tailor_table_new ("conversion", _ ("Conversion table"), TAILOR_JSON_OBJECTS, columns);
  const TailorScores *scores = self->scores[TAILOR_X];
  const double n_persons = tailor_scores_get_moments (scores).n_persons;

  for (gsize x = 0; x <= scores->n_items; x++)
    {
      const double equivalent = tailor_equate_get_equivalents (self)[x];
      const double margin = tailor_equate_get_margin (self, x);
      const double values[] = {
        x,
        equivalent,
        self->errors != NULL ? self->errors[x] : NAN,
        equivalent - margin,
        equivalent + margin,
        CLAMP (floor (equivalent + 0.5), 0, tailor_equate_get_top (self, TAILOR_Y)),
        scores->counts[x] / n_persons,
      };

      set_row (table, tailor_table_add_rows (table, 1), 0, values, G_N_ELEMENTS (values));
    }
  if (self->method == TAILOR_EQUATE_IRT_TRUE_SCORE)
    add_abilities (table, self);

  return table;
}

static TailorTable *
tabulate_methods (const TailorEquateFindings *self)
{
  TailorTable *table =
      tailor_table_new ("methods", _ ("Equivalents by each method"), TAILOR_JSON_OBJECTS,
                        (const TailorColumn[]){ SCORE_COLUMN, { NULL } });

  for (gsize x = 0; x <= tailor_equate_get_top (self, TAILOR_X); x++)
    tailor_table_set_number (table, tailor_table_add_rows (table, 1), 0, x);

  for (const TailorChoice *method = tailor_equating_method_choices; method->name != NULL; method++)
    if (method->value != TAILOR_CHOICE_UNSET && self->conversions[method->value] != NULL)
      {
        g_autofree char *key = g_strdelimit (g_strdup (method->name), "-", '_');

        tailor_table_add_numbers (table,
                                  &(TailorColumn){ key, method->label, TAILOR_COLUMN_NUMBER, 2 },
                                  self->conversions[method->value]);
      }

  return table;
}

static TailorTable *
tabulate_anchor (const TailorEquateFindings *self)
{
  static const TailorColumn columns[] = {
    { "name", N_ ("Item in X"), TAILOR_COLUMN_TEXT },
    { "name_y", N_ ("Item in Y"), TAILOR_COLUMN_TEXT },
    { "difficulty_x", N_ ("Difficulty in X"), TAILOR_COLUMN_NUMBER, 2 },
    { "difficulty_y", N_ ("Difficulty in Y"), TAILOR_COLUMN_NUMBER, 2 },
    { "z", N_ ("z"), TAILOR_COLUMN_NUMBER, 1, N_ ("Positive where the item is harder in Y") },
    { "drifts", N_ ("Drifts"), TAILOR_COLUMN_FLAG },
    { "linking", N_ ("In the link"), TAILOR_COLUMN_FLAG },
    { NULL },
  };
  TailorTable *table =
      tailor_table_new ("anchor", _ ("Common items"), TAILOR_JSON_OBJECTS, columns);

  for (guint c = 0; c < self->equating->anchor->items->len; c++)
    {
      const TailorAnchorItem *item = tailor_equate_get_common_item (self, c);
      const double values[] = { item->difficulties[TAILOR_X], item->difficulties[TAILOR_Y], item->z,
                                item->drifts, item->linking };

      tailor_table_add_rows (table, 1);
      tailor_table_set_text (table, c, 0, tailor_equate_get_common_label (self, c, TAILOR_X));
      tailor_table_set_text (table, c, 1, tailor_equate_get_common_label (self, c, TAILOR_Y));
      set_row (table, c, 2, values, G_N_ELEMENTS (values));
    }

  return table;
}

static TailorTable *
tabulate_links (const TailorEquateFindings *self)
{
  static const TailorColumn columns[] = {
    { "link", N_ ("Linking"), TAILOR_COLUMN_TEXT, .wording = tailor_linking_choices },
    { "a", N_ ("Slope of the link (A)"), TAILOR_COLUMN_NUMBER, 4 },
    { "b", N_ ("Intercept of the link (B)"), TAILOR_COLUMN_NUMBER, 4 },
    { NULL },
  };
  TailorTable *table =
      tailor_table_new ("links", _ ("Links by each method"), TAILOR_JSON_OBJECTS, columns);

  for (TailorLinkMethod method = 0; method < TAILOR_N_LINK_METHODS; method++)
    {
      const TailorLink link =
          tailor_linked_forms_find_link (self->equating->linked, self->pair, method);
      const gsize row = tailor_table_add_rows (table, 1);

      tailor_table_set_text (table, row, 0,
                             tailor_choices_find (tailor_linking_choices, method)->name);
      if (tailor_link_is_sound (link))
        set_row (table, row, 1, (const double[]){ link.slope, link.intercept }, 2);
    }

  return table;
}

/* A missing answer earns no points here: nobody's own score rests on a random draw. */
static void
add_persons (TailorTable *table, const TailorEquateFindings *self, TailorTestSide side)
{
  const TailorAnswers *answers = self->pair->forms[side].answers;
  const GArray *items = self->equating->forms[side].items;
  const gsize first = tailor_table_add_rows (table, answers->n_persons);

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      gsize score = 0, n_missing = 0;
      double equivalent;

      for (guint k = 0; k < items->len; k++)
        {
          const guint32 item = g_array_index (items, guint32, k);

          score += tailor_answers_get_points (answers, i, item);
          n_missing += tailor_answers_get (answers, i, item) == TAILOR_MISSING;
        }
      equivalent = side == TAILOR_X ? tailor_equate_get_equivalents (self)[score] : score;

      tailor_table_set_text (table, first + i, 0, tailor_labels_get (answers->person_labels, i));
      tailor_table_set_text (table, first + i, 1, tailor_side_get_name (side));
      set_row (table, first + i, 2, (const double[]){ score, n_missing, equivalent }, 3);
    }
}

static TailorTable *
tabulate_persons (const TailorEquateFindings *self)
{
  static const TailorColumn columns[] = {
    { "name", N_ ("Person"), TAILOR_COLUMN_TEXT },
    { "form", N_ ("Form"), TAILOR_COLUMN_TEXT },
    { "score", N_ ("Score"), TAILOR_COLUMN_NUMBER },
    { "missing", N_ ("Missing"), TAILOR_COLUMN_NUMBER, 0,
      N_ ("Items without an answer, which earn no points") },
    EQUIVALENT_COLUMN,
    { NULL },
  };
  TailorTable *table =
      tailor_table_new ("persons", _ ("Both groups’ scores"), TAILOR_JSON_NONE, columns);

  for (TailorTestSide side = TAILOR_SIDES; side-- > 0;)
    if (self->pair->forms[side].answers != NULL)
      add_persons (table, self, side);

  return table;
}

void
tailor_equate_add_tables (TailorResult *result, const TailorEquateFindings *self)
{
  const TailorLinkedForms *linked = self->equating->linked;

  tailor_result_add_table (result, tabulate_conversion (self));
  tailor_result_add_table (result, tabulate_methods (self));
  if (self->equating->anchor->items->len > 0)
    tailor_result_add_table (result, tabulate_anchor (self));
  if (linked != NULL && linked->linking < TAILOR_N_LINK_METHODS)
    tailor_result_add_table (result, tabulate_links (self));
  if (self->pair->pool != NULL)
    tailor_result_add_table (result, tabulate_persons (self));
}
