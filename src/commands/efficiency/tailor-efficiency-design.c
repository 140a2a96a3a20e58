/* What the design of the answers means for the comparison: unlinked sets, and passages. */

#include "commands/efficiency/tailor-efficiency-report.h"

#include <glib/gi18n.h>

#include "data/tailor-booklets.h"
#include "forms/efficiency/tailor-efficiency-passages.h"

/* A test is seldom divided into more content areas than this, or into so few passages. */
#define MAX_AREAS 4
/* A larger change of the mean ln RE is worth a question. */
#define MAX_UNASKED_SHIFT 0.1

/* Marks in @used the linked sets that hold an item of one test. Returns how many are new. */
static gsize
mark_sets (const TailorEfficiencyProblem *problem,
           TailorTestSide side,
           const TailorBooklets *booklets,
           gboolean *used)
{
  const TailorForm *form = &problem->pair->forms[side];
  const TailorEfficiencyTest *test = &problem->tests[side];
  gsize n_new = 0;

  for (gsize j = 0; form->answers != NULL && j < test->subset.n_items; j++)
    {
      const guint32 set = booklets->set_of_item[form->columns[test->items[j]]];

      if (set != TAILOR_UNPLACED && !used[set])
        {
          used[set] = TRUE;
          n_new++;
        }
    }

  return n_new;
}

/* The number of linked sets over which the tests' items are spread. Equivalent groups need no link
 * between the two tests, so for them it is the larger of each test's own number. */
static gsize
count_sets (const TailorEfficiencyProblem *problem)
{
  const TailorAnswers *pool = problem->pair->pool;
  g_autoptr (TailorBooklets) booklets = NULL;
  g_autofree gboolean *used = NULL;
  gsize n_in_y;

  if (tailor_answers_count (pool) == pool->n_persons * pool->n_items)
    return 1;

  booklets = tailor_booklets_find (pool);
  used = g_new0 (gboolean, booklets->n_linked_sets + 1);
  n_in_y = mark_sets (problem, TAILOR_Y, booklets, used);
  if (problem->pair->groups != TAILOR_GROUPS_EQUIVALENT)
    return n_in_y + mark_sets (problem, TAILOR_X, booklets, used);

  memset (used, 0, booklets->n_linked_sets * sizeof *used);

  return fmax (n_in_y, mark_sets (problem, TAILOR_X, booklets, used));
}

gboolean
tailor_efficiency_report_check_links (TailorEfficiencyReport *self, GError **error)
{
  const gsize n_sets = self->problem->pair->pool != NULL ? count_sets (self->problem) : 1;

  if (n_sets <= 1)
    return TRUE;

  self->has_unlinked_sets = TRUE;
  if (tailor_settings_get_choice (self->request->settings, "groups") == TAILOR_GROUPS_EQUIVALENT)
    {
      self->problem->equivalent_booklets = TRUE;
      tailor_notes_add (self->notes, TAILOR_NOTE_WARNING,
                        _ ("The items fall into %zu sets that no person’s answers link. The groups "
                           "that took them are taken to be equally able."),
                        n_sets);
      return TRUE;
    }

  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_AMBIGUOUS,
               _ ("The items fall into %zu sets that no person’s answers link, so nothing tells a "
                  "harder set from a weaker group. If the sets were given out at random, say that "
                  "the groups are equivalent. Otherwise choose both tests from one set."),
               n_sets);
  tailor_error_offer (error, "groups", "equivalent");

  return FALSE;
}

/* Returns: (transfer none) (nullable): the values of the attribute called @name, or with NULL of
 * one that is called after passages. */
static const TailorLabels *
find_attribute (const TailorAnswers *answers, const char *name)
{
  const TailorAttributes *attributes = answers != NULL ? answers->item_attributes : NULL;

  return name != NULL ? tailor_attributes_find (attributes, name)
                      : tailor_passages_find_names (attributes);
}

/* Gives the items of @form that have one of @values the same key: the column of the first. A common
 * item that has a key from the other form passes that on instead. */
static void
key_by_attribute (const TailorForm *form, const TailorLabels *values, guint32 *keys)
{
  g_autoptr (GHashTable) first_columns = g_hash_table_new (g_str_hash, g_str_equal);

  for (gsize j = 0; j < form->answers->n_items; j++)
    {
      const char *value = tailor_labels_get (values, j);
      guint32 *key = &keys[form->columns[j]];
      const guint32 *first = g_hash_table_lookup (first_columns, value);

      if (value[0] == '\0')
        continue;
      if (*key == TAILOR_NO_PASSAGE)
        *key = first != NULL ? *first : form->columns[j];
      if (first == NULL)
        g_hash_table_insert (first_columns, (gpointer) value, key);
    }
}

/* The same from the passages that were @found in the pool. */
static void
key_by_search (const TailorForm *form, const TailorPassages *found, guint32 *keys)
{
  for (gsize j = 0; j < form->answers->n_items; j++)
    {
      const guint32 column = form->columns[j], passage = found->passage_of_item[column];
      guint32 first = 0;

      if (passage == TAILOR_NO_PASSAGE || keys[column] != TAILOR_NO_PASSAGE)
        continue;
      while (found->passage_of_item[first] != passage)
        first++;
      keys[column] = first;
    }
}

/* Takes each form's passages from its attribute in @values, and where it has none from the answers.
 */
static TailorPassages *
combine_passages (const TailorFormPair *pair, const TailorLabels *const *values)
{
  g_autofree guint32 *keys = g_new (guint32, pair->pool->n_items);

  for (gsize j = 0; j < pair->pool->n_items; j++)
    keys[j] = TAILOR_NO_PASSAGE;
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    if (values[side] != NULL)
      key_by_attribute (&pair->forms[side], values[side], keys);

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    if (values[side] == NULL && pair->forms[side].answers != NULL)
      {
        g_autoptr (TailorPassages) found = tailor_passages_find (pair->pool);

        key_by_search (&pair->forms[side], found, keys);
      }

  return tailor_passages_new (pair->pool, keys);
}

static gboolean
is_automatic (const char *setting)
{
  return g_str_equal (setting, "auto") || setting[0] == '\0';
}

gboolean
tailor_efficiency_report_settle_passages (TailorEfficiencyReport *self, GError **error)
{
  TailorEfficiencyProblem *problem = self->problem;
  const TailorForm *forms = problem->pair->forms;
  const char *setting = tailor_settings_get_text (self->request->settings, "passages");
  const char *name = is_automatic (setting) || g_str_equal (setting, "found") ? NULL : setting;
  const TailorLabels *const values[] = { find_attribute (forms[TAILOR_Y].answers, name),
                                         find_attribute (forms[TAILOR_X].answers, name) };

  g_clear_pointer (&problem->passages, tailor_passages_free);
  /* Simulated items are independent. */
  if (problem->pair->pool == NULL || self->cohort != NULL || g_str_equal (setting, "none"))
    return TRUE;

  self->passages_are_named = values[TAILOR_Y] != NULL || values[TAILOR_X] != NULL;
  if (name != NULL && !self->passages_are_named)
    {
      g_set_error (
          error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
          _ ("The items have no attribute “%s” to take their passages from. Give a file of "
             "item information that has such a column, or let the answers show the passages."),
          name);
      tailor_error_offer (error, "passages", "auto");
      return FALSE;
    }

  problem->passages = self->passages_are_named ? combine_passages (problem->pair, values)
                                               : tailor_passages_find (problem->pair->pool);
  if (problem->passages->n_passages == 0
      || (!self->passages_are_named && !tailor_efficiency_passages_matter (problem)))
    g_clear_pointer (&problem->passages, tailor_passages_free);

  return TRUE;
}

/* Returns a bit for each of the few passages that one test draws on, or 0 if most of its items
 * stand alone. */
static guint
get_covering_passages (const TailorEfficiencyProblem *problem, TailorTestSide side)
{
  const TailorForm *form = &problem->pair->forms[side];
  const TailorEfficiencyTest *test = &problem->tests[side];
  gsize n_within = 0;
  guint bits = 0;

  for (gsize j = 0; form->answers != NULL && j < test->subset.n_items; j++)
    {
      const guint32 passage = problem->passages->passage_of_item[form->columns[test->items[j]]];

      if (passage != TAILOR_NO_PASSAGE)
        {
          bits |= 1u << passage;
          n_within++;
        }
    }

  return 2 * n_within > test->subset.n_items ? bits : 0;
}

/* Every form has the same content areas, so sets that only one test has are passages. */
gboolean
tailor_efficiency_report_check_passages (const TailorEfficiencyReport *self, GError **error)
{
  const TailorEfficiencyProblem *problem = self->problem;

  if (problem->passages == NULL || self->passages_are_named
      || !is_automatic (tailor_settings_get_text (self->request->settings, "passages"))
      || problem->passages->n_passages > MAX_AREAS
      || !(fabs (self->leading->passage_shift) > MAX_UNASKED_SHIFT)
      || (get_covering_passages (problem, TAILOR_Y) & get_covering_passages (problem, TAILOR_X))
             == 0)
    return TRUE;

  g_set_error_literal (
      error, TAILOR_ERROR, TAILOR_ERROR_AMBIGUOUS,
      _ ("Both tests draw on a few sets of items that go together, and the result depends on what "
         "those are. If they are content areas, which every form would have, choose no passages. "
         "If "
         "they are passages, which another form would replace, choose the passages that were "
         "found."));
  tailor_error_offer (error, "passages", "none");
  tailor_error_offer (error, "passages", "found");

  return FALSE;
}
