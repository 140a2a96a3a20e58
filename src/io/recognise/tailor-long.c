/* A row for each answer: a person, an item and a value. */

#include <glib/gi18n.h>

#include "data/tailor-answers-builder.h"
#include "io/recognise/tailor-doubts.h"
#include "io/recognise/tailor-factor.h"
#include "io/recognise/tailor-items.h"
#include "io/recognise/tailor-layouts.h"
#include "io/recognise/tailor-variables.h"
#include "io/recognise/tailor-versions.h"
#include "io/tailor-number.h"

#define EXCLUDED G_MAXUINT32

static const char value_names[] = "resp response responses answer correct iscorrect score scored "
                                  "itemscore value result outcome points mark accuracy acc y";

typedef struct
{
  const TailorFrame *frame;
  TailorReading *reading;
  TailorFactor persons;
  TailorFactor items;
  gsize value;
  guint32 *counts; /* [code * the number of items + item] */
} Table;

static void
table_clear (Table *self)
{
  tailor_factor_clear (&self->persons);
  tailor_factor_clear (&self->items);
  g_free (self->counts);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Table, table_clear)

/* pivot_longer() in R calls the two columns name and value. */
static gsize
find_item_column (const TailorFrame *frame)
{
  for (gsize c = 0; c < frame->n_columns; c++)
    if (tailor_name_is_item (frame->columns[c].name))
      return c;

  return tailor_columns_find (frame, "value") != TAILOR_NO_COLUMN
             ? tailor_columns_find (frame, "name")
             : TAILOR_NO_COLUMN;
}

gboolean
tailor_long_matches (const TailorFrame *frame)
{
  const gsize item = find_item_column (frame);
  gsize n_binary = 0, n_filled = 0;

  for (gsize c = 0; c < frame->n_columns; c++)
    {
      n_binary += frame->columns[c].is_binary;
      n_filled += !frame->columns[c].is_empty;
    }
  if (item == TAILOR_NO_COLUMN || n_filled < 3 || tailor_question_sheet_matches (frame))
    return FALSE;

  return tailor_columns_find (frame, value_names) != TAILOR_NO_COLUMN
             ? n_binary <= 4 || frame->columns[item].n_binary < frame->n_rows
             : n_binary == 1 && !frame->columns[item].is_binary && frame->columns[item].repeats;
}

/* Under the name “correct”, several letters or words are the right choices, and no verdicts. */
static gboolean
holds_keys (const TailorFrameColumn *column)
{
  return tailor_name_get_part (column->name) == TAILOR_PART_KEY
         || (tailor_name_is (column->name, "correct") && column->has_text && column->n_binary == 0
             && column->n_values > 3);
}

static gboolean
holds_maxima (const TailorFrameColumn *column)
{
  return tailor_name_get_part (column->name) == TAILOR_PART_MAXIMUM
         && tailor_name_has (column->name, "score point points pts mark marks");
}

/* Scores are preferred to raw choices, unless there is a key for those. @rival gets a second column
 * that would do as well. */
static gsize
find_value_column (const Table *self, gsize *rival)
{
  const gboolean keyed = tailor_reading_get (self->reading, "key") != NULL;
  gsize best = TAILOR_NO_COLUMN;
  guint best_rank = 0;

  for (gsize c = 0; c < self->frame->n_columns; c++)
    {
      const TailorFrameColumn *column = &self->frame->columns[c];
      const TailorColumnPart part = tailor_name_get_part (column->name);
      const gboolean names_scores = part == TAILOR_PART_SCORE && column->holds_scores
                                    && !tailor_name_is_covariate (column->name);
      const gboolean is_named = tailor_name_is (column->name, value_names) || names_scores;
      const guint rank = part == TAILOR_PART_MAXIMUM || holds_keys (column)
                             ? 0
                             : 2 * is_named + ((column->is_binary || names_scores) != keyed);

      if (c == self->items.column || c == self->persons.column || rank == 0 || rank < best_rank)
        continue;
      *rival = rank == best_rank ? c : TAILOR_NO_COLUMN;
      best = rank > best_rank ? c : best;
      best_rank = rank;
    }

  return best;
}

static gsize
find_person_column (const Table *self)
{
  gsize best = TAILOR_NO_COLUMN;
  guint best_rank = 0;

  for (gsize c = 0; c < self->frame->n_columns; c++)
    {
      const TailorFrameColumn *column = &self->frame->columns[c];
      /* Beside a column called person, one called id numbers the rows. */
      const guint rank =
          tailor_name_is (column->name, "id") ? 3 : 2 * tailor_name_rank_as_id (column->name);

      if (c != self->items.column && rank > best_rank)
        {
          best = c;
          best_rank = rank;
        }
    }

  return best;
}

/* The first column with values that has no part yet. Row names, which have no name, are passed. */
static gsize
next_free_column (const Table *self)
{
  for (gsize c = 0; c < self->frame->n_columns; c++)
    if (c != self->persons.column && c != self->items.column && c != self->value
        && self->frame->columns[c].n_filled > 0
        && (self->frame->header < 0 || *self->frame->columns[c].name != '\0'))
      return c;

  return TAILOR_NO_COLUMN;
}

static gboolean
choose_columns (Table *self, GError **error)
{
  const TailorFrame *frame = self->frame;
  TailorReading *reading = self->reading;
  gsize rival = TAILOR_NO_COLUMN;

  self->items.column = find_item_column (frame);
  if (!tailor_columns_choose (frame, "item-columns", &self->items.column, reading, error))
    return FALSE;
  self->persons.column = find_person_column (self);
  if (!tailor_columns_choose (frame, "id-column", &self->persons.column, reading, error))
    return FALSE;
  self->value = find_value_column (self, &rival);
  if (!tailor_columns_choose (frame, "value-column", &self->value, reading, error))
    return FALSE;

  if (self->persons.column == TAILOR_NO_COLUMN)
    self->persons.column = next_free_column (self);
  if (self->items.column == TAILOR_NO_COLUMN)
    self->items.column = next_free_column (self);
  if (self->value == TAILOR_NO_COLUMN)
    self->value = next_free_column (self);
  tailor_columns_set_role (reading, self->persons.column, TAILOR_ROLE_ID);
  tailor_columns_set_role (reading, self->items.column, TAILOR_ROLE_ITEM);
  tailor_columns_set_role (reading, self->value, TAILOR_ROLE_VALUE);

  if (tailor_columns_get_role (reading, self->persons.column) != TAILOR_ROLE_ID
      || tailor_columns_get_role (reading, self->items.column) != TAILOR_ROLE_ITEM
      || self->value == TAILOR_NO_COLUMN)
    return tailor_reading_ask_among (
        reading,
        tailor_reading_list_offers (reading, "id-column", NULL, "item-columns", NULL,
                                    "value-column", NULL, NULL),
        error, _ ("A long file needs three columns: persons, items and answers. Choose them."));
  if (rival != TAILOR_NO_COLUMN && tailor_reading_get (reading, "value-column") == NULL)
    {
      g_autofree char *first = tailor_columns_dup_reference (frame, self->value);
      g_autofree char *second = tailor_columns_dup_reference (frame, rival);

      return tailor_reading_ask_among (
          reading,
          tailor_reading_list_offers (reading, "value-column", first, "value-column", second, NULL),
          error, _ ("Both %s and %s could hold the answers. Choose one."),
          tailor_frame_name_column (frame, self->value, reading),
          tailor_frame_name_column (frame, rival, reading));
    }

  return TRUE;
}

static gboolean
refuse_size (const char *message, GError **error)
{
  g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_LIMIT, message);

  return FALSE;
}

/* Stops at the first person or item that is past a limit. */
static gboolean
read_factors (Table *self, GError **error)
{
  gsize max_items = TAILOR_MAX_ITEMS;

  if (!tailor_factor_read (&self->persons, self->frame, TAILOR_MAX_PERSONS, self->reading, error))
    return FALSE;
  if (self->persons.texts->len > TAILOR_MAX_PERSONS)
    return refuse_size (_ ("It has more persons than the limit of 1,000,000."), error);

  if (self->frame->n_rows > TAILOR_MAX_COMPACT_ANSWERS)
    max_items = MIN (max_items, TAILOR_MAX_CELLS / self->persons.texts->len);
  if (!tailor_factor_read (&self->items, self->frame, max_items, self->reading, error))
    return FALSE;
  if (self->items.texts->len > TAILOR_MAX_ITEMS)
    return refuse_size (_ ("It has more items than the limit of 65,000."), error);

  return self->items.texts->len <= max_items
         || refuse_size (_ ("It has more than 30 million answers, which is the limit where persons "
                            "times items exceed 200 million."),
                         error);
}

static inline guint8
code_at (const Table *self, gsize row)
{
  return tailor_grid_get_code (self->frame->grid, self->frame->rows[row], self->value);
}

/* Whether @column has one value for all the rows of each level of @factor. */
static gboolean
is_constant_within (const Table *self, const TailorFactor *factor, gsize column)
{
  const guint32 *first_rows = (const guint32 *) factor->first_rows->data;

  for (gsize i = 0; i < self->frame->n_rows; i++)
    if (!tailor_frame_cells_equal (self->frame, i, first_rows[factor->indices[i]], column))
      return FALSE;

  return TRUE;
}

/* Follows the columns that give each item's key, where the answers are raw choices, or its full
 * marks, where they are points. */
static void
read_item_facts (const Table *self, TailorCoding *items)
{
  const TailorFrameColumn *values = &self->frame->columns[self->value];
  const gboolean are_choices =
      !values->holds_scores && tailor_name_get_part (values->name) != TAILOR_PART_SCORE;

  for (gsize c = 0; c < self->frame->n_columns; c++)
    {
      const TailorFrameColumn *column = &self->frame->columns[c];
      const gboolean is_wanted =
          are_choices ? holds_keys (column) && tailor_reading_get (self->reading, "key") == NULL
                      : holds_maxima (column) && !values->is_binary;

      if (c == self->value || !is_wanted || !is_constant_within (self, &self->items, c))
        continue;
      for (gsize j = 0; j < self->items.texts->len; j++)
        {
          const char *text = tailor_frame_get_text (
              self->frame, g_array_index (self->items.first_rows, guint32, j), c);

          if (are_choices && tailor_cell_classify (text).kind != TAILOR_CELL_MISSING)
            items[j].key = text;
          else if (tailor_number_parse (text) > 0)
            items[j].maximum = tailor_number_parse (text);
        }
    }
}

/* Returns: (transfer full) */
static TailorCoding *
list_items (Table *self)
{
  const gsize n_items = self->items.texts->len;
  TailorCoding *items = g_new (TailorCoding, n_items);

  self->counts = g_new0 (guint32, n_items * TAILOR_N_CODES);
  for (gsize i = 0; i < self->frame->n_rows; i++)
    self->counts[code_at (self, i) * n_items + self->items.indices[i]]++;
  for (gsize j = 0; j < self->items.texts->len; j++)
    items[j] = (TailorCoding){
      self->items.texts->pdata[j], self->value, self->counts + j, n_items, NULL, NAN
    };
  read_item_facts (self, items);

  return items;
}

static gboolean
ask_about_repeat (const Table *self, gsize row, GError **error)
{
  const guint32 person = self->persons.indices[row], item = self->items.indices[row];
  const gssize shift = 1 + self->frame->grid->row_shift;
  gsize earlier = 0;

  while (self->persons.indices[earlier] != person || self->items.indices[earlier] != item)
    earlier++;

  return tailor_reading_ask_among (
      self->reading,
      tailor_reading_list_offers (self->reading, "repeats", "first", "repeats", "last", NULL),
      error,
      _ ("Person %s answers item %s twice, in rows %zd and %zd. Remove the repeat, or choose which "
         "counts."),
      tailor_reading_quote (self->reading, self->persons.texts->pdata[person]),
      tailor_reading_quote (self->reading, self->items.texts->pdata[item]),
      self->frame->rows[earlier] + shift, self->frame->rows[row] + shift);
}

/* What a code means on an item. */
typedef struct
{
  gint8 answer;
  guint8 points;
  guint8 slot;
} Meaning;

/* Returns: (transfer full): at [code * the number of items + item], for the codes that occur. Rows
 * come in any order of items, and these few fit the cache where the items' codings do not. */
static Meaning *
list_meanings (const Table *self, const TailorCoding *items, const TailorAnswers *answers)
{
  const gsize n_items = answers->n_items;
  Meaning *meanings = g_new0 (Meaning, TAILOR_N_CODES * n_items);

  for (gsize code = 0; code < TAILOR_N_CODES; code++)
    if (self->frame->counts[code * self->frame->n_columns + self->value] > 0)
      for (gsize j = 0; j < n_items; j++)
        meanings[code * n_items + j] =
            (Meaning){ items[j].answers[code], items[j].points[code],
                       answers->choices != NULL && answers->choices->items[j].labels != NULL
                           ? items[j].slots[code]
                           : 0 };

  return meanings;
}

/* What the answers keep beside right and wrong. */
static inline void
keep_details (TailorAnswers *answers, gsize person, gsize item, Meaning meaning)
{
  if (answers->points != NULL)
    answers->points[tailor_answers_find_cell (answers, person, item)] = meaning.points;
  if (answers->choices != NULL)
    tailor_raw_choices_set_slot (answers->choices, person, item, meaning.slot);
}

/* Returns: (transfer full): for each item of the file, its place among the @n_items that are kept,
 * or EXCLUDED. */
static guint32 *
find_places (const Table *self, const TailorCoding *items, gsize n_items)
{
  guint32 *places = g_new (guint32, self->items.texts->len);

  for (gsize j = 0; j < self->items.texts->len; j++)
    places[j] = EXCLUDED;
  for (gsize j = 0; j < n_items; j++)
    places[items[j].counts - self->counts] = j;

  return places;
}

/* Returns: (transfer full): missing answers, with room for each row's. Fails past the limits. */
static TailorAnswers *
new_answers (const Table *self, const guint32 *places, gsize n_items, GError **error)
{
  const gsize n_persons = self->persons.texts->len, n_rows = self->frame->n_rows;
  TailorAnswersBuilder *builder;
  TailorAnswers *answers;
  TailorStorage storage;

  if (!tailor_items_choose_storage (n_persons, n_items, n_rows, self->reading, &storage, error))
    return NULL;
  if (storage == TAILOR_STORAGE_DENSE)
    return tailor_answers_new (n_persons, n_items);

  builder = tailor_answers_builder_new (n_persons, n_items, NULL, n_rows);
  for (gsize i = 0; i < n_rows; i++)
    if (places[self->items.indices[i]] != EXCLUDED)
      tailor_answers_builder_add (builder, self->persons.indices[i], places[self->items.indices[i]],
                                  0);
  answers = tailor_answers_builder_end (builder, TAILOR_STORAGE_COMPACT);
  tailor_answers_reset (answers);

  return answers;
}

static gboolean
fill_answers (const Table *self,
              const TailorCoding *items,
              const guint32 *places,
              TailorAnswers *answers,
              GError **error)
{
  const TailorRepeats repeats = tailor_settings_get_choice (self->reading->settings, "repeats");
  g_autofree Meaning *meanings = list_meanings (self, items, answers);
  g_autofree guint64 *seen = g_new0 (guint64, answers->n_words);
  const gsize n_rows = self->frame->n_rows;
  const gboolean keeps_more = answers->points != NULL || answers->choices != NULL;
  gsize n_repeats = 0;

  for (gsize i = 0; i < n_rows; i++)
    {
      const guint32 person = self->persons.indices[i], item = places[self->items.indices[i]];
      const guint place = item % 64;
      gsize word;
      Meaning meaning;

      if (item == EXCLUDED)
        continue;
      word = tailor_answers_find_word (answers, person, item);
      meaning = meanings[code_at (self, i) * answers->n_items + item];
      if (keeps_more && (repeats == TAILOR_REPEATS_LAST || !((seen[word] >> place) & 1)))
        keep_details (answers, person, item, meaning);
      if (G_UNLIKELY ((seen[word] >> place) & 1))
        {
          if (repeats == TAILOR_REPEATS_ASK)
            return ask_about_repeat (self, i, error);
          if (repeats == TAILOR_REPEATS_LAST)
            tailor_answers_set (answers, person, item, meaning.answer);
          n_repeats++;
          continue;
        }
      /* Right and wrong come at random, so a branch on them would often be mispredicted. */
      seen[word] |= G_GUINT64_CONSTANT (1) << place;
      answers->right_words[word] |= (guint64) (meaning.answer == TAILOR_RIGHT) << place;
      answers->wrong_words[word] |= (guint64) (meaning.answer == TAILOR_WRONG) << place;
    }

  if (n_repeats > 0)
    tailor_reading_note (self->reading,
                         ngettext ("%'zu repeated answer was left out.",
                                   "%'zu repeated answers were left out.", n_repeats),
                         n_repeats);

  return tailor_items_finish (answers, self->reading, error);
}

/* Returns: (transfer full) (nullable): the unused columns that depend on @factor alone. */
static TailorAttributes *
read_variables (const Table *self, const TailorFactor *factor, TailorRole role)
{
  g_autofree guint8 *wanted = g_new (guint8, self->frame->n_columns);
  const guint32 *first_rows = (const guint32 *) factor->first_rows->data;

  tailor_variables_find (self->frame, self->reading, wanted);
  for (gsize c = 0; c < self->frame->n_columns; c++)
    wanted[c] = wanted[c] && is_constant_within (self, factor, c);

  return tailor_variables_read (self->frame, wanted, first_rows, factor->texts->len, role,
                                self->reading);
}

static void
keep_other_columns (const Table *self, const TailorCoding *items, TailorAnswers *answers)
{
  g_autoptr (TailorAttributes) of_all_items = NULL;
  g_autofree guint32 *kept = g_new (guint32, answers->n_items);

  answers->person_variables = read_variables (self, &self->persons, TAILOR_ROLE_VARIABLE);
  of_all_items = read_variables (self, &self->items, TAILOR_ROLE_ATTRIBUTE);
  for (gsize j = 0; j < answers->n_items; j++)
    kept[j] = items[j].counts - self->counts;
  answers->item_attributes = tailor_attributes_select (of_all_items, kept, answers->n_items);
  tailor_columns_note_left_out (self->frame, self->reading);
}

gboolean
tailor_long_read (TailorFrame *frame,
                  TailorDataset *dataset,
                  TailorReading *reading,
                  GError **error)
{
  g_auto (Table) self = { frame, reading, .value = TAILOR_NO_COLUMN };
  g_autoptr (TailorKey) key = NULL;
  g_autofree TailorCoding *items = NULL;
  g_autoptr (TailorLabels) labels = NULL;
  g_autofree guint32 *places = NULL;
  gsize n;

  if (!tailor_versions_keep_rows (frame, reading, error) || !choose_columns (&self, error)
      || !read_factors (&self, error))
    return FALSE;

  items = list_items (&self);
  n = self.items.texts->len;
  if (tailor_reading_get (reading, "key") != NULL
      && ((key = tailor_key_load (reading, error)) == NULL
          || !tailor_items_apply_key (items, n, key, frame, reading, error)))
    return FALSE;

  tailor_reading_note (
      reading,
      _ ("Each row is one answer, with the person in %s, the item in %s and the answer in %s."),
      tailor_frame_name_column (frame, self.persons.column, reading),
      tailor_frame_name_column (frame, self.items.column, reading),
      tailor_frame_name_column (frame, self.value, reading));
  labels = tailor_items_settle (items, &n, frame, reading, error);
  if (labels == NULL)
    return FALSE;

  places = find_places (&self, items, n);
  dataset->answers = new_answers (&self, places, n, error);
  if (dataset->answers == NULL)
    return FALSE;

  tailor_items_make_room (items, frame, dataset->answers);
  dataset->answers->item_labels = g_steal_pointer (&labels);
  dataset->answers->person_labels = tailor_labels_new ();
  for (gsize i = 0; i < self.persons.texts->len; i++)
    if (!tailor_columns_add_label (dataset->answers->person_labels, self.persons.texts->pdata[i],
                                   "P", reading, error))
      return FALSE;

  keep_other_columns (&self, items, dataset->answers);

  return fill_answers (&self, items, places, dataset->answers, error)
         && tailor_doubts_check (dataset->answers, items, frame, reading, error);
}
