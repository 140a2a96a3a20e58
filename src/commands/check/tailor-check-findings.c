/* The list of what needs a look, and the notes on what the checks could not show. */

#include <glib/gi18n.h>

#include "commands/check/tailor-check.h"
#include "core/tailor-names.h"
#include "core/tailor-sentences.h"
#include "core/tailor-statistics.h"

/* With fewer persons the checks find only gross faults. */
#define FEW_PERSONS 200
#define MAX_SETS_NAMED 6
#define MAX_CELL 44
/* An attribute accounts for the abilities if this share of each one's items have one value. */
#define MIN_AGREEMENT 0.75
/* The z at which a single pair is found about half the time. */
#define VISIBLE_Z 4.3

/* From the worst down. */
typedef enum
{
  REVERSED,
  ABILITIES,
  FLAT,
  DEPENDENCE,
  MISFIT,
  PERSONS,
} Kind;

static const TailorChoice kinds[] = {
  [REVERSED] = { "reversed", N_ ("Abler persons do worse") },
  [ABILITIES] = { "abilities", N_ ("More than one ability") },
  [FLAT] = { "flat", N_ ("Abler persons do no better") },
  [DEPENDENCE] = { "dependence", N_ ("Items depend on each other") },
  [MISFIT] = { "misfit", N_ ("Answers stray from the curve") },
  [PERSONS] = { "persons", N_ ("Persons answer erratically") },
  { NULL },
};

static const char *const remedies[] = {
  [REVERSED] = N_ ("Check the key, and score again or exclude the item."),
  [ABILITIES] = N_ ("Report a score for each, or keep their shares the same in every form."),
  [FLAT] = N_ ("Check the key and the wording; else exclude the item."),
  [DEPENDENCE] = N_ ("Score each set as one item with points, or keep one item of it."),
  [MISFIT] = N_ ("Look at the curve, and revise the item or leave it out of tailoring."),
  [PERSONS] = N_ ("Look at their answers before you rely on their scores."),
};

typedef struct
{
  const TailorCheck *check;
  TailorResult *result;
  TailorTable *table;
} List;

/* @names are those of the @count items, sets, abilities or persons that @text is about. */
static void
add_finding (const List *self, Kind kind, gsize count, const char *names, const char *text)
{
  const gsize row = tailor_table_add_rows (self->table, 1);
  g_autofree char *few_names = tailor_name_abridge (names, MAX_CELL);

  tailor_table_set_text (self->table, row, 0, kinds[kind].name);
  tailor_table_set_number (self->table, row, 1, count);
  tailor_table_set_text (self->table, row, 2, few_names);
  tailor_table_set_text (self->table, row, 3, _ (remedies[kind]));
  tailor_notes_add (self->result->notes, TAILOR_NOTE_WARNING, "%s %s", text, _ (remedies[kind]));
}

/* Returns: (transfer container): the @labels whose @keys are not NAN, from the least key up. */
static GPtrArray *
list_by_key (const TailorLabels *labels, const double *keys)
{
  const gsize n = tailor_labels_get_length (labels);
  g_autofree guint32 *order = g_new (guint32, n);
  const gsize n_listed = tailor_order (keys, n, order);
  GPtrArray *names = g_ptr_array_new ();

  for (gsize place = 0; place < n_listed; place++)
    g_ptr_array_add (names, (char *) tailor_labels_get (labels, order[place]));

  return names;
}

/* Returns: (transfer container): the items that have @concern, with the worst misfit first. */
static GPtrArray *
list_items (const TailorCheck *check, TailorConcern concern)
{
  g_autofree double *keys = g_new (double, check->answers->n_items);

  for (gsize j = 0; j < check->answers->n_items; j++)
    keys[j] = check->concerns[j] != concern      ? NAN
              : concern == TAILOR_CONCERN_MISFIT ? -check->fits[j].distance
                                                 : 0;

  return list_by_key (check->answers->item_labels, keys);
}

static char *
describe_items (Kind kind, guint n, const char *names)
{
  if (kind == REVERSED)
    return g_strdup_printf (
        ngettext ("Abler persons do worse on %u item, which is probably miskeyed: %s.",
                  "Abler persons do worse on %u items, which are probably miskeyed: %s.", n),
        n, names);
  if (kind == FLAT)
    return g_strdup_printf (
        ngettext ("Abler persons do hardly better on %u item, so it adds only noise: %s.",
                  "Abler persons do hardly better on %u items, so they add only noise: %s.", n),
        n, names);

  return g_strdup_printf (ngettext ("The answers to %u item stray from the model’s curve: %s.",
                                    "The answers to %u items stray from the model’s curves: %s.",
                                    n),
                          n, names);
}

static void
find_items (const List *self, Kind kind, TailorConcern concern)
{
  g_autoptr (GPtrArray) names = list_items (self->check, concern);
  g_autofree char *plain = tailor_names_join (names);
  g_autofree char *quoted = tailor_names_quote (names);
  g_autofree char *text = describe_items (kind, names->len, quoted);

  if (names->len > 0)
    add_finding (self, kind, names->len, plain, text);
}

/* Returns: (transfer none) (nullable): the one of @values that most items of @ability have. */
static const char *
find_usual_value (const TailorStructure *structure, const TailorLabels *values, guint ability)
{
  g_autoptr (GHashTable) counts = g_hash_table_new (g_str_hash, g_str_equal);
  const double enough = MIN_AGREEMENT * tailor_areas_get_size (structure->areas, ability);

  for (gsize place = 0; place < structure->n_items; place++)
    if (structure->areas->area_of_item[place] == ability)
      {
        const char *value = tailor_labels_get (values, structure->items[place]);
        const gsize count = GPOINTER_TO_SIZE (g_hash_table_lookup (counts, value)) + 1;

        if (count >= enough && value[0] != '\0')
          return value;
        g_hash_table_insert (counts, (gpointer) value, GSIZE_TO_POINTER (count));
      }

  return NULL;
}

/* Names the first of the items' attributes in which each ability has a value of its own. */
static void
explain_abilities (const TailorCheck *check, GString *text)
{
  const TailorAttributes *attributes = check->answers->item_attributes;

  for (gsize c = 0; c < tailor_attributes_get_n_columns (attributes); c++)
    {
      g_autoptr (GPtrArray) usual = g_ptr_array_new ();
      g_autofree char *name = NULL;
      g_autofree char *values = NULL;

      for (guint a = 0; a < check->structure->areas->n_areas; a++)
        {
          const char *value =
              find_usual_value (check->structure, tailor_attributes_get_values (attributes, c), a);

          if (value != NULL && !g_ptr_array_find_with_equal_func (usual, value, g_str_equal, NULL))
            g_ptr_array_add (usual, (char *) value);
        }
      if (usual->len < check->structure->areas->n_areas)
        continue;

      name = tailor_name_quote (tailor_attributes_get_name (attributes, c));
      values = tailor_names_quote (usual);
      tailor_sentences_add (text, _ ("They largely follow the items’ attribute %s: %s."), name,
                            values);
      return;
    }
}

static void
find_abilities (const List *self)
{
  const TailorAreas *areas = self->check->structure->areas;
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GString) all_names = g_string_new (NULL);

  if (areas->n_areas == 1)
    return;

  if (areas->n_areas == 2)
    tailor_sentences_add (text, _ ("The test measures two abilities, which correlate %.2f."),
                          tailor_areas_get_closest (areas));
  else
    tailor_sentences_add (
        text, _ ("The test measures %zu abilities, which correlate from %.2f to %.2f."),
        areas->n_areas, tailor_areas_get_furthest (areas), tailor_areas_get_closest (areas));
  for (guint a = 0; a < areas->n_areas; a++)
    {
      g_autofree char *names = tailor_check_name_ability (self->check, a);

      tailor_sentences_add (text, _ ("Ability %u has the items %s."), a + 1, names);
      g_string_append_printf (all_names, "%s%s", a > 0 ? "; " : "", names);
    }
  explain_abilities (self->check, text);
  add_finding (self, ABILITIES, areas->n_areas, all_names->str, text->str);
}

/* Appends to @names the first few of the sets that matter, or of those that do not.
 * Returns the number of such sets. */
static gsize
name_sets (const TailorCheck *check, gboolean matter, GString *names)
{
  gsize n = 0;

  for (guint s = 0; s < check->structure->sets->len; s++)
    {
      const TailorDependentSet *set =
          &g_array_index (check->structure->sets, TailorDependentSet, s);
      g_autofree char *own = NULL;

      if (set->matters != matter || n++ > MAX_SETS_NAMED)
        continue;
      own = n <= MAX_SETS_NAMED ? tailor_check_name_set (check, set) : g_strdup ("…");
      g_string_append_printf (names, "%s%s", n > 1 ? "; " : "", own);
    }

  return n;
}

static gsize
find_dependence (const List *self)
{
  g_autoptr (GString) names = g_string_new (NULL);
  const gsize n = name_sets (self->check, TRUE, names);
  g_autofree char *text = g_strdup_printf (
      ngettext (
          "In %zu set, items go together beyond what ability explains, as the questions on one "
          "passage do, so scores seem more precise than they are: %s.",
          "In %zu sets, items go together beyond what ability explains, as the questions on one "
          "passage do, so scores seem more precise than they are: %s.",
          n),
      n, names->str);

  if (n > 0)
    add_finding (self, DEPENDENCE, n, names->str, text);

  return n;
}

static gsize
find_persons (const List *self)
{
  const TailorCheck *check = self->check;
  g_autofree double *keys = g_new (double, check->answers->n_persons);
  g_autoptr (GPtrArray) names = NULL;
  g_autofree char *plain = NULL;
  g_autofree char *text = NULL;

  for (gsize i = 0; i < check->answers->n_persons; i++)
    keys[i] = check->persons[i].misfits ? check->persons[i].lz : NAN;
  names = list_by_key (check->answers->person_labels, keys);
  if (names->len == 0)
    return 0;

  plain = tailor_names_join (names);
  text = g_strdup_printf (
      ngettext (
          "%'u person gives answers that no one level of ability explains, as happens with haste, "
          "copying, or uneven preparation: %s.",
          "%'u persons give answers that no one level of ability explains, as happens with haste, "
          "copying, or uneven preparation: %s.",
          names->len),
      names->len, plain);
  add_finding (self, PERSONS, names->len, plain, text);

  return names->len;
}

static void
note_model (GPtrArray *notes, const TailorCheck *check)
{
  const TailorScoredSample *sample = check->sample;

  if (sample->calibration != NULL)
    {
      tailor_notes_add (
          notes, TAILOR_NOTE_INFO, _ ("Fit is judged against this model of the answers: %s."),
          _ (tailor_choices_find (tailor_fit_model_choices,
                                  tailor_calibration_get_named_model (sample->calibration))
                 ->label));
      return;
    }

  tailor_notes_add (
      notes, TAILOR_NOTE_INFO, "%s",
      check->is_own_sample
          ? _ ("The bank fits these answers so closely that it was taken to come from "
               "them: S-X² loses a degree of freedom for each parameter.")
          : _ ("The bank was taken to come from other persons: S-X² keeps all its "
               "degrees of freedom."));
  if (sample->population.mean != 0 || sample->population.sd != 1)
    tailor_notes_add (notes, TAILOR_NOTE_INFO,
                      _ ("On the bank’s scale these persons have a mean ability of %.2f and a "
                         "standard deviation of %.2f, which the checks allow for."),
                      sample->population.mean, sample->population.sd);
}

static void
note_items (GPtrArray *notes, const TailorCheck *check)
{
  g_autoptr (GPtrArray) guessed = list_items (check, TAILOR_CONCERN_GUESSED);
  g_autoptr (GPtrArray) unchecked = list_items (check, TAILOR_CONCERN_UNCHECKED);
  g_autofree char *guessed_names = tailor_names_quote (guessed);
  g_autofree char *unchecked_names = tailor_names_quote (unchecked);
  gboolean has_s_x2 = FALSE;

  if (guessed->len > 0)
    tailor_notes_add (
        notes, TAILOR_NOTE_INFO,
        _ ("Nearly everybody seems to guess on these items, so the answers cannot show "
           "whether they are very hard or miskeyed: %s."),
        guessed_names);
  if (unchecked->len > 0)
    tailor_notes_add (notes, TAILOR_NOTE_INFO,
                      _ ("These items could not be checked, for lack of parameters or of answers "
                         "that differ: %s."),
                      unchecked_names);

  for (gsize j = 0; j < check->answers->n_items; j++)
    has_s_x2 |= !isnan (check->fits[j].s_x2);
  if (!has_s_x2)
    tailor_notes_add (
        notes, TAILOR_NOTE_INFO, "%s",
        _ ("S-X² takes enough persons who were all given the same items, whatever they "
           "answered. There are none here, so fit is judged by groups of ability alone."));
}

/* The middle number of persons among the pairs that enough answered; NAN without such pairs. */
static double
count_typical_pair (const TailorCheck *check)
{
  const TailorResiduals *residuals = check->structure->residuals;
  g_autofree double *counts = g_new (double, check->n_pairs);

  for (gsize p = 0; p < check->n_pairs; p++)
    counts[p] = isfinite (residuals->errors[check->pair_cells[p]])
                    ? residuals->counts[check->pair_cells[p]]
                    : NAN;

  return tailor_median (counts, check->n_pairs);
}

static void
note_structure (GPtrArray *notes, const TailorCheck *check, double n_paired)
{
  const TailorStructure *structure = check->structure;
  g_autoptr (GString) names = g_string_new (NULL);

  if (!isnan (structure->close_correlation))
    tailor_notes_add (
        notes, TAILOR_NOTE_INFO,
        _ ("The answers show traces of a further ability, but it correlates %.2f with "
           "another, which is too close to count."),
        structure->close_correlation);
  if (name_sets (check, FALSE, names) > 0)
    tailor_notes_add (notes, TAILOR_NOTE_INFO,
                      _ ("In these passages the dependence is slight, or no more than chance could "
                         "give with this many persons: %s."),
                      names->str);
  if (n_paired > 0 && VISIBLE_Z / sqrt (n_paired) > 0.15)
    tailor_notes_add (
        notes, TAILOR_NOTE_INFO,
        _ ("With about %'.0f persons to a pair of items, two items show as dependent only "
           "from a Q3 of about %.2f. Weaker passages may go unseen, and so may those "
           "whose items nearly everybody passes or fails."),
        n_paired, MIN (VISIBLE_Z / sqrt (n_paired), 1));
  if (structure->n_items < check->answers->n_items)
    tailor_notes_add (
        notes, TAILOR_NOTE_INFO,
        _ ("Abilities and dependence were looked for among %zu of the items, from all "
           "parts of the test."),
        structure->n_items);
}

static char *
write_sentence (const List *self, double n_paired)
{
  const gsize n_findings = tailor_table_get_n_rows (self->table);
  const gsize n_abilities = self->check->structure->areas->n_areas;
  GString *text = g_string_new (NULL);

  if (isnan (n_paired))
    tailor_sentences_add (
        text, "%s", _ ("Too few persons answered the same items to show what the test measures."));
  else if (n_abilities == 1 && n_paired < FEW_PERSONS)
    tailor_sentences_add (
        text, "%s",
        _ ("The answers show one ability, though so few persons can reveal only gross faults."));
  else if (n_abilities == 1)
    tailor_sentences_add (text, "%s", _ ("The test measures one ability."));
  else
    tailor_sentences_add (text,
                          ngettext ("The test measures %zu ability.",
                                    "The test measures %zu abilities.", n_abilities),
                          n_abilities);

  if (n_findings == 0)
    tailor_sentences_add (text, "%s", _ ("Nothing was found that needs a look."));
  else if (n_findings == 1)
    tailor_sentences_add (text, "%s", _ ("One finding needs a look."));
  else
    tailor_sentences_add (
        text, ngettext ("%zu finding needs a look.", "%zu findings need a look.", n_findings),
        n_findings);

  return g_string_free (text, FALSE);
}

static void
add_values (const List *self, gsize n_sets, gsize n_persons)
{
  TailorResult *result = self->result;
  gsize n_items = 0;

  for (gsize j = 0; j < self->check->answers->n_items; j++)
    n_items += tailor_check_is_flagged (self->check, j);

  tailor_result_add_headline (
      result,
      &(TailorColumn){ "dimensions", N_ ("Abilities"), TAILOR_COLUMN_NUMBER, 0,
                       N_ ("How many distinct abilities the test measures") },
      self->check->structure->areas->n_areas);
  tailor_result_add_headline (
      result,
      &(TailorColumn){
          "n_dependent_sets", N_ ("Dependent sets"), TAILOR_COLUMN_NUMBER, 0,
          N_ ("Pairs and passages of items that go together beyond what ability explains") },
      n_sets);
  tailor_result_add_headline (
      result, &(TailorColumn){ "n_flagged_items", N_ ("Flagged items"), TAILOR_COLUMN_NUMBER },
      n_items);
  tailor_result_add_headline (
      result, &(TailorColumn){ "n_flagged_persons", N_ ("Flagged persons"), TAILOR_COLUMN_NUMBER },
      n_persons);
}

void
tailor_check_add_findings (TailorResult *result, const TailorCheck *check)
{
  static const TailorColumn columns[] = {
    { "kind", N_ ("Finding"), TAILOR_COLUMN_TEXT, .wording = kinds },
    { "count", N_ ("Number"), TAILOR_COLUMN_NUMBER },
    { "names", N_ ("Where"), TAILOR_COLUMN_TEXT },
    { "remedy", N_ ("What to do"), TAILOR_COLUMN_TEXT },
    { NULL },
  };
  const List list = { check, result,
                      tailor_table_new (TAILOR_CHECK_FINDING_TABLE, _ ("Findings"),
                                        TAILOR_JSON_OBJECTS, columns) };
  const double n_paired = count_typical_pair (check);
  gsize n_sets, n_persons;

  find_items (&list, REVERSED, TAILOR_CONCERN_REVERSED);
  find_abilities (&list);
  find_items (&list, FLAT, TAILOR_CONCERN_FLAT);
  n_sets = find_dependence (&list);
  find_items (&list, MISFIT, TAILOR_CONCERN_MISFIT);
  n_persons = find_persons (&list);

  result->sentence = write_sentence (&list, n_paired);
  add_values (&list, n_sets, n_persons);
  tailor_result_add_table (result, list.table);
  if (check->structure->areas->n_areas > 1 && tailor_table_get_n_rows (list.table) > 1)
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO, "%s",
                      _ ("Items and persons may misfit just because the test measures several "
                         "abilities. To tell, check each ability’s items by themselves."));
  note_model (result->notes, check);
  note_items (result->notes, check);
  note_structure (result->notes, check, n_paired);
}
