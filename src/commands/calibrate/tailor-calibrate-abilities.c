#include "commands/calibrate/tailor-calibrate-abilities.h"

#include <glib/gi18n.h>

#include "core/tailor-statistics.h"
#include "irt/abilities/tailor-loadings.h"

#define MAX_ITEMS_NAMED 12
#define LEAST_LOADING_SHOWN 0.3
/* Where this share of the items load most on one ability, the others are minor. */
#define DOMINANT_SHARE 0.8

static const TailorColumn dimensions_column = { "dimensions", N_ ("Number of abilities"),
                                                TAILOR_COLUMN_NUMBER };

typedef struct
{
  const TailorCalibrateFindings *findings;
  const TailorAbilities *abilities;
  const TailorLoadings *loadings;
  const TailorLabels *names; /* Of the loadings' abilities. */
  const double *scores;
  const double *errors;
} Report;

static TailorLabels *
name_abilities (const TailorAbilities *abilities, const TailorLoadings *loadings)
{
  TailorLabels *names = tailor_labels_new ();

  for (gsize k = 0; k < loadings->n_abilities; k++)
    {
      const char *given = abilities->names[loadings->axes[k]];
      g_autofree char *name = given != NULL ? g_strdup (given)
                              : k >= loadings->n_broad
                                  ? g_strdup_printf (_ ("Group %zu"), k + 1 - loadings->n_broad)
                              : loadings->n_broad == 1 ? g_strdup (_ ("General ability"))
                                                       : g_strdup_printf (_ ("Ability %zu"), k + 1);

      tailor_labels_append (names, name, -1);
    }

  return names;
}

static gboolean
belongs (const Report *self, gsize item, gsize ability)
{
  return !isnan (tailor_loadings_get (self->loadings, item, ability))
         && (ability >= self->loadings->n_broad
             || tailor_loadings_find_main (self->loadings, item) == ability);
}

/* Adds a column that JSON shows as member @number, from 0, of the list @key. */
static gsize
add_listed_column (TailorTable *table,
                   const char *key,
                   gsize number,
                   const char *title,
                   guint digits)
{
  g_autofree char *numbered = g_strdup_printf ("%s.%zu", key, number + 1);

  return tailor_table_add_column (table,
                                  &(TailorColumn){ numbered, title, TAILOR_COLUMN_NUMBER, digits });
}

static TailorTable *
tabulate_loadings (const Report *self)
{
  static const TailorColumn columns[] = { { "name", N_ ("Item"), TAILOR_COLUMN_TEXT }, { NULL } };
  const TailorBank *bank = self->abilities->bank;
  TailorTable *table = tailor_table_new ("loadings", _ ("Loadings"), TAILOR_JSON_OBJECTS, columns);

  tailor_table_add_rows (table, bank->n_items);
  tailor_table_set_labels (table, 0, bank->labels);
  for (gsize k = 0; k < self->loadings->n_abilities; k++)
    {
      const gsize column =
          add_listed_column (table, "loadings", k, tailor_labels_get (self->names, k), 2);

      for (gsize j = 0; j < bank->n_items; j++)
        tailor_table_set_number (table, j, column, tailor_loadings_get (self->loadings, j, k));
    }
  tailor_attributes_add_to_table (self->findings->answers->item_attributes, table);

  return table;
}

static TailorTable *
tabulate_abilities (const Report *self)
{
  static const TailorColumn columns[] = {
    { "name", N_ ("Ability"), TAILOR_COLUMN_TEXT },
    { "n_items", N_ ("Items"), TAILOR_COLUMN_NUMBER, 0,
      N_ ("Those of the group, or those that load most on the ability") },
    { "mean_loading", N_ ("Mean loading"), TAILOR_COLUMN_NUMBER, 2 },
    { "first_items", N_ ("First items"), TAILOR_COLUMN_TEXT },
    { NULL },
  };
  const TailorBank *bank = self->abilities->bank;
  TailorTable *table =
      tailor_table_new ("abilities", _ ("Abilities and their items"), TAILOR_JSON_OBJECTS, columns);

  tailor_table_add_rows (table, self->loadings->n_abilities);
  for (gsize k = 0; k < self->loadings->n_abilities; k++)
    {
      g_autoptr (GString) items = g_string_new (NULL);
      TailorMoments moments = { 0 };

      for (gsize j = 0; j < bank->n_items; j++)
        if (belongs (self, j, k))
          {
            if (moments.n <= MAX_ITEMS_NAMED)
              g_string_append_printf (
                  items, "%s%s", moments.n > 0 ? ", " : "",
                  moments.n < MAX_ITEMS_NAMED ? tailor_labels_get (bank->labels, j) : "…");
            tailor_moments_add (&moments, tailor_loadings_get (self->loadings, j, k));
          }
      tailor_table_set_text (table, k, 0, tailor_labels_get (self->names, k));
      tailor_table_set_number (table, k, 1, moments.n);
      tailor_table_set_number (table, k, 2, tailor_moments_get_mean (&moments));
      tailor_table_set_text (table, k, 3, items->str);
    }

  return table;
}

static TailorTable *
tabulate_correlations (const Report *self)
{
  static const TailorColumn columns[] = { { "name", N_ ("Ability"), TAILOR_COLUMN_TEXT },
                                          { NULL } };
  TailorTable *table = tailor_table_new ("correlations", _ ("Correlations of the abilities"),
                                         TAILOR_JSON_OBJECTS, columns);

  tailor_table_add_rows (table, self->loadings->n_abilities);
  for (gsize k = 0; k < self->loadings->n_abilities; k++)
    {
      tailor_table_set_text (table, k, 0, tailor_labels_get (self->names, k));
      tailor_table_set_numbers (
          table,
          add_listed_column (table, "correlations", k, tailor_labels_get (self->names, k), 2),
          self->loadings->correlations[k]);
    }

  return table;
}

static TailorTable *
tabulate_items (const Report *self)
{
  static const TailorColumn columns[] = {
    { "name", N_ ("Item"), TAILOR_COLUMN_TEXT },
    { "a", N_ ("a (D = 1)"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("The slope on what the whole test measures") },
    { "b", N_ ("b"), TAILOR_COLUMN_NUMBER, 3 },
    { "c", N_ ("c"), TAILOR_COLUMN_NUMBER, 3, N_ ("The chance that the least able pass") },
    { "d", N_ ("d"), TAILOR_COLUMN_NUMBER, 3, N_ ("The chance that the ablest pass") },
    { NULL },
  };
  const TailorBank *bank = self->abilities->bank;
  TailorTable *table =
      tailor_table_new ("items", _ ("Item parameters"), TAILOR_JSON_OBJECTS, columns);

  tailor_table_add_rows (table, bank->n_items);
  tailor_table_set_labels (table, 0, bank->labels);
  for (gsize k = 1; k < self->abilities->n_abilities; k++)
    {
      g_autofree char *title = g_strdup_printf ("a%zu", k + 1);

      add_listed_column (table, "further_slopes", k - 1, title, 3);
    }
  for (gsize j = 0; j < bank->n_items; j++)
    {
      const TailorItem *item = &bank->items[j];
      const double values[] = { item->a, item->b, item->c, item->d };

      for (gsize k = 0; k < G_N_ELEMENTS (values) && tailor_item_is_usable (item); k++)
        tailor_table_set_number (table, j, 1 + k, values[k]);
      for (guint k = 0; k < item->n_further; k++)
        tailor_table_set_number (table, j, 1 + G_N_ELEMENTS (values) + k, item->further_slopes[k]);
    }
  if (self->findings->calibration->points_model != TAILOR_ITEM_LOGISTIC)
    tailor_calibrate_add_thresholds (table, bank->items, "thresholds", FALSE);
  tailor_attributes_add_to_table (self->findings->answers->item_attributes, table);

  return table;
}

static TailorFigure *
draw_loadings (const Report *self)
{
  const gsize n_items = self->abilities->bank->n_items, n = self->loadings->n_abilities,
              n_broad = self->loadings->n_broad;
  g_autofree double *x = g_new (double, n_items), *y = g_new (double, n_items);
  TailorFigure *figure = tailor_figure_new (
      "loadings", _ ("What each item measures"),
      _ ("Each item’s greatest loading, and any other of 0.3 or more, in the order of the test"));

  tailor_figure_add_panel (
      figure, &(TailorPanel){ .x = { _ ("Item"), TAILOR_AXIS_WHOLE }, .y = { _ ("Loading") } });
  tailor_figure_add_layer (figure, &(TailorLayer){ TAILOR_LAYER_RULE_Y });
  for (gsize k = 0; k < n; k++)
    {
      /* Many groups share one colour, and one entry of the legend. */
      const gboolean is_pooled = k >= n_broad && n > TAILOR_N_SERIES_COLOURS;
      const gsize style = is_pooled ? n_broad : k;

      for (gsize j = 0; j < n_items; j++)
        {
          x[j] = j + 1.0;
          y[j] = tailor_loadings_get (self->loadings, j, k);
          if (fabs (y[j]) < LEAST_LOADING_SHOWN && !belongs (self, j, k))
            y[j] = NAN;
        }
      tailor_figure_add_layer (
          figure, &(TailorLayer){
                      TAILOR_LAYER_POINTS,
                      is_pooled ? _ ("The item’s group") : tailor_labels_get (self->names, k),
                      style % TAILOR_N_SERIES_COLOURS, .marker = 1 + style % (TAILOR_N_MARKERS - 1),
                      .n = n_items, .x = x, .y = y });
    }

  return figure;
}

static double
find_reliability (const Report *self)
{
  TailorMoments scores = { 0 }, squares = { 0 };

  for (gsize i = 0; i < self->findings->answers->n_persons; i++)
    if (!isnan (self->scores[i]))
      {
        tailor_moments_add (&scores, self->scores[i]);
        tailor_moments_add (&squares, self->errors[i] * self->errors[i]);
      }

  return 1 / (1 + squares.mean / pow (tailor_moments_get_sd (&scores), 2));
}

static char *
write_sentence (const Report *self, double reliability)
{
  const TailorLoadings *loadings = self->loadings;
  const gsize n_groups = loadings->n_abilities - loadings->n_broad;
  GString *sentence = g_string_new (NULL);
  const gsize n_items = self->abilities->bank->n_items;
  double least = 1, most = -1, share = 0;

  for (gsize j = 0; j < n_items; j++)
    share += belongs (self, j, 0) / (double) n_items;
  for (gsize k = 0; k < loadings->n_broad; k++)
    for (gsize l = 0; l < k; l++)
      {
        least = MIN (least, loadings->correlations[k][l]);
        most = MAX (most, loadings->correlations[k][l]);
      }
  if (loadings->n_broad == 1)
    g_string_append (sentence, _ ("The items measure one general ability."));
  else if (share >= DOMINANT_SHARE)
    g_string_append_printf (
        sentence,
        _ ("The model has %zu abilities, but %.0f%% of the items mainly measure the first."),
        loadings->n_broad, 100 * share);
  else if (loadings->n_broad == 2)
    g_string_append_printf (sentence, _ ("The model has two abilities, which correlate %.2f."),
                            most);
  else
    g_string_append_printf (sentence,
                            _ ("The model has %zu abilities, which correlate from %.2f to %.2f."),
                            loadings->n_broad, least, most);
  if (n_groups > 0)
    g_string_append_printf (
        g_string_append_c (sentence, ' '),
        ngettext (
            "%zu group of items has more in common, as those of a passage or a content area do.",
            "%zu groups of items have more in common, as those of a passage or a content area do.",
            n_groups),
        n_groups);
  g_string_append_printf (g_string_append_c (sentence, ' '),
                          _ ("Scores on what the whole test measures have a reliability of %.2f."),
                          reliability);

  return g_string_free (sentence, FALSE);
}

void
tailor_calibrate_describe_abilities (TailorResult *result,
                                     const TailorCalibrateFindings *findings,
                                     const TailorAnswers *answers,
                                     const TailorAbilities *abilities,
                                     TailorContext *context)
{
  g_autoptr (TailorLoadings) loadings = tailor_loadings_new (abilities);
  g_autoptr (TailorLabels) names = name_abilities (abilities, loadings);
  g_autofree double *scores = g_new0 (double, answers->n_persons),
                    *errors = g_new0 (double, answers->n_persons);
  const Report report = { findings, abilities, loadings, names, scores, errors };
  /* The one calibration's values and persons, with these in their place. */
  TailorCalibration several = *findings->calibration;
  TailorCalibrateFindings shown = *findings;

  tailor_abilities_score (abilities->bank, answers, findings->calibration, scores, errors, context);
  several.log_likelihood = abilities->log_likelihood;
  several.n_parameters = abilities->n_parameters;
  several.n_iterations += abilities->n_iterations;
  several.form = TAILOR_POPULATION_NORMAL;
  several.abilities = scores;
  several.ability_errors = errors;
  shown.calibration = &several;
  /* The items are taken to be overfitted by as much as with one ability. */
  shown.reliability.apparent = find_reliability (&report);
  shown.reliability.validated *= shown.reliability.apparent / findings->reliability.apparent;

  result->sentence = write_sentence (&report, shown.reliability.validated);
  tailor_calibrate_add_values (result, &shown);
  tailor_result_add_value (result, &dimensions_column, abilities->n_abilities);
  tailor_calibrate_add_notes (result, &shown);
  if (!abilities->converged)
    tailor_notes_add (
        result->notes, TAILOR_NOTE_WARNING, "%s",
        _ ("The further abilities did not settle. The answers may not support so many."));
  if (abilities->n_persons < 0.9 * findings->calibration->n_persons)
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO,
                      _ ("The further abilities were learned from %'zu of the persons."),
                      abilities->n_persons);

  tailor_result_add_table (result, tabulate_loadings (&report));
  tailor_result_add_table (result, tabulate_abilities (&report));
  tailor_result_add_table (result, tabulate_correlations (&report));
  tailor_result_add_table (result, tabulate_items (&report));
  tailor_result_add_table (result, tailor_calibrate_tabulate_persons (&shown));
  tailor_result_add_figure (result, draw_loadings (&report));
}

void
tailor_calibrate_note_one_ability (TailorResult *result)
{
  tailor_result_add_value (result, &dimensions_column, 1);
  tailor_notes_add (result->notes, TAILOR_NOTE_INFO, "%s",
                    _ ("The answers support no more than one ability."));
}
