/* A sheet of questions: a row for each, with its text, a column for each choice, and its key. */

#include <glib/gi18n.h>

#include "io/questions/tailor-question-formats.h"
#include "io/recognise/tailor-words.h"
#include "io/tailor-csv-writer.h"
#include "io/tailor-number.h"

/* The header may follow a title and some notes. */
#define MAX_HEADER_ROW 30
#define N_RANKS 3

#define CHOICE_PATTERN                                                                             \
  "^(?:(wrong|incorrect|distr[a]?[ck]tor|falsche?)[ "                                              \
  "_.-]*)?(?:(?:option|opt|choice|answer|alternative|response|antwort)[ "                          \
  "_.-]*)?\\(?([a-z]|\\d\\d?)[.):]?$"

typedef enum
{
  TEXT,
  NAME,
  KEY,
  IMAGE,
  SHUFFLE,
  DIFFICULTY,
  EASINESS,
  N_ROLES,
} Role;

/* For each role, lists of headings. A later list counts only if no column has one of the earlier.
 */
static const char *const headings[N_ROLES][N_RANKS] = {
  [TEXT] = { "questiontext itemtext stem prompt fragetext", "question questions frage",
             "text aufgabe item" },
  [NAME] = { "item itemid itemname questionid questionname id name",
             "question no nr number code title titel" },
  [KEY] = { "key answerkey correct correctanswer correctoption correctchoice rightanswer lösung "
            "loesung schlüssel richtigeantwort",
            "answer solution right antwort richtig" },
  [IMAGE] = { "image picture figure bild" },
  [SHUFFLE] = { "shuffle shufflechoices mischen" },
  [DIFFICULTY] = { "difficulty hardness schwierigkeit" },
  [EASINESS] = { "easiness facility shareright proportionright pvalue" },
};

/* The ways in which a key names a choice. */
typedef enum
{
  BY_LETTER,
  BY_TEXT,
  BY_NUMBER,
  N_NAMINGS,
} Naming;

/* A column that the sheet lacks is past its last, and so reads as empty. */
typedef struct
{
  const TailorGrid *grid;
  gsize header;
  gsize columns[N_ROLES];
  gsize choices[TAILOR_MAX_CHOICES];
  gsize n_choices;
  gboolean lists_distractors; /* The choices are the wrong ones, and the key is the right one. */
} Sheet;

static const char *
get_cell (const Sheet *self, gsize row, gsize column)
{
  return tailor_csv_unguard (tailor_grid_get_text (self->grid, row, column));
}

static char *
dup_cell (const Sheet *self, gsize row, gsize column)
{
  g_autofree char *valid = g_utf8_make_valid (get_cell (self, row, column), -1);
  GString *text = g_string_new (valid);

  g_string_replace (text, "\r\n", "\n", 0);

  return g_strdelimit (g_string_free (text, FALSE), "\r", '\n');
}

static gboolean
is_taken (const Sheet *self, gsize column, Role n_roles)
{
  for (Role role = 0; role < n_roles; role++)
    if (self->columns[role] == column)
      return TRUE;
  for (gsize k = 0; k < self->n_choices; k++)
    if (self->choices[k] == column)
      return TRUE;

  return FALSE;
}

/* Whether the heading of @column names the next choice. If so, it is taken. */
static gboolean
take_choice (Sheet *self, const GRegex *pattern, gsize column)
{
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *wrong = NULL, *label = NULL;

  if (!g_regex_match (pattern, get_cell (self, self->header, column), 0, &match))
    return FALSE;

  wrong = g_match_info_fetch (match, 1);
  label = g_match_info_fetch (match, 2);
  if (g_ascii_toupper (*label) != 'A' + (int) self->n_choices
      && g_ascii_strtoull (label, NULL, 10) != self->n_choices + 1)
    return FALSE;

  self->lists_distractors |= *wrong != '\0';
  self->choices[self->n_choices++] = column;

  return TRUE;
}

/* The columns whose headings count on from A or from 1. Each is looked for to the right of the one
 * before it, and then from the left. */
static void
find_choices (Sheet *self, const GRegex *pattern)
{
  const gsize n = self->grid->n_columns;

  for (gsize c = 0, n_misses = 0; n_misses < n && self->n_choices < TAILOR_MAX_CHOICES;
       c = (c + 1) % n)
    n_misses = take_choice (self, pattern, c) ? 0 : n_misses + 1;
}

static gboolean
find_layout (Sheet *self, const TailorGrid *grid)
{
  g_autoptr (GRegex) pattern =
      g_regex_new (CHOICE_PATTERN, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
  const gsize none = grid->n_columns;

  for (gsize row = 0; row < MIN (grid->n_rows, MAX_HEADER_ROW); row++)
    {
      *self = (Sheet){ grid, row };
      find_choices (self, pattern);
      for (Role role = 0; role < N_ROLES; role++)
        {
          self->columns[role] = none;
          for (gsize rank = 0; rank < N_RANKS; rank++)
            for (gsize c = 0; c < none && self->columns[role] == none; c++)
              if (!is_taken (self, c, role) && headings[role][rank] != NULL
                  && tailor_name_is (get_cell (self, row, c), headings[role][rank]))
                self->columns[role] = c;
        }
      if (self->columns[TEXT] < none && (self->n_choices >= 2 || self->columns[KEY] < none))
        return TRUE;
    }

  return FALSE;
}

gboolean
tailor_question_sheet_has_headings (const TailorGrid *grid)
{
  Sheet sheet;

  return find_layout (&sheet, grid);
}

/* Returns the place of the choice that the key in @row names in this way, or -1. */
static gint
find_key (const Sheet *self, gsize row, Naming naming)
{
  const char *key = get_cell (self, row, self->columns[KEY]);
  const char *letter = key + (*key == '(');
  const gboolean is_letter =
      g_ascii_isalpha (*letter)
      && (letter[1] == '\0' || (strchr (".)", letter[1]) != NULL && letter[2] == '\0'));

  /* A choice that reads exactly as the key comes before one that differs in case. */
  for (gsize pass = 0; pass < 2; pass++)
    for (gint k = 0; k < (gint) self->n_choices; k++)
      {
        const char *choice = get_cell (self, row, self->choices[k]);
        const gboolean by_letter =
            (is_letter && g_ascii_toupper (*letter) == 'A' + k)
            || (!g_ascii_isdigit (*key)
                && g_ascii_strcasecmp (key, get_cell (self, self->header, self->choices[k])) == 0);
        const gboolean named[N_NAMINGS] = {
          [BY_LETTER] = by_letter,
          [BY_TEXT] = pass == 0 ? g_str_equal (key, choice) : tailor_cell_equal (key, choice),
          [BY_NUMBER] = tailor_number_parse (key) == k + 1,
        };

        if (*choice != '\0' && named[naming])
          return k;
      }

  return -1;
}

/* Chooses the way that explains most keys. Numbers that could as well be places as texts are not
 * guessed at, nor are places that may count from 0. */
static gboolean
find_naming (const Sheet *self, Naming *naming, GError **error)
{
  gsize counts[N_NAMINGS] = { 0 }, disputed_row = 0, zero_row = 0;

  for (gsize row = self->header + 1; row < self->grid->n_rows; row++)
    {
      gint keys[N_NAMINGS];

      for (Naming way = 0; way < N_NAMINGS; way++)
        {
          keys[way] = find_key (self, row, way);
          counts[way] += keys[way] >= 0;
        }
      if (disputed_row == 0 && keys[BY_TEXT] >= 0 && keys[BY_NUMBER] >= 0
          && keys[BY_TEXT] != keys[BY_NUMBER])
        disputed_row = row + 1;
      if (zero_row == 0 && g_str_equal (get_cell (self, row, self->columns[KEY]), "0")
          && self->n_choices > 0 && *get_cell (self, row, self->choices[0]) != '\0')
        zero_row = row + 1;
    }

  *naming = BY_LETTER;
  for (Naming way = 0; way < N_NAMINGS; way++)
    if (counts[way] > counts[*naming])
      *naming = way;

  if (*naming == BY_TEXT && counts[BY_NUMBER] == counts[BY_TEXT] && disputed_row > 0)
    return tailor_input_error (
        error,
        _ ("The key in row %zu may be a choice’s place or its text. Write the keys as letters."),
        disputed_row);
  if (*naming == BY_NUMBER && zero_row > 0)
    return tailor_input_error (error,
                               _ ("The key in row %zu is 0, so the keys may count from 0 or from "
                                  "1. Write them as letters."),
                               zero_row);

  return TRUE;
}

/* A key that is not written in the sheet's usual way holds if it can mean only one choice. */
static gint
choose_key (const Sheet *self, gsize row, Naming usual)
{
  gint key = find_key (self, row, usual);

  if (key >= 0)
    return key;

  for (Naming way = 0; way < N_NAMINGS; way++)
    {
      const gint other = find_key (self, row, way);

      if (other >= 0 && key >= 0 && other != key)
        return -1;
      key = MAX (key, other);
    }

  return key;
}

static void
read_choices (const Sheet *self, gsize row, Naming naming, TailorRawQuestion *draft)
{
  g_autofree char *key_text = dup_cell (self, row, self->columns[KEY]);
  const gint key = self->lists_distractors ? -1 : choose_key (self, row, naming);
  const gboolean says_true = tailor_name_is (key_text, "true t wahr richtig w");

  if (self->lists_distractors)
    tailor_raw_question_add_choice (draft, g_strdup (key_text), 1);
  draft->has_key_apart = self->lists_distractors;
  for (gsize k = 0; k < self->n_choices; k++)
    tailor_raw_question_add_choice (draft, dup_cell (self, row, self->choices[k]), (gint) k == key);

  if (draft->choices->len == 0 && (says_true || tailor_name_is (key_text, "false f falsch")))
    tailor_raw_question_add_true_false (draft, says_true);
  else if (draft->key == TAILOR_NO_KEY && draft->choices->len > 1
           && g_regex_match_simple (
               "^[A-H1-9](\\s*(,|;|/|\\||&|\\+|and|und| )\\s*[A-H1-9])+$|^(?-i:[A-H]{2,})$",
               key_text, G_REGEX_CASELESS, 0))
    draft->omission = TAILOR_OMIT_SEVERAL_KEYS;
  else if (draft->choices->len == 2 && !self->lists_distractors
           && tailor_name_is (draft->choices->pdata[0], "true wahr richtig yes ja"))
    draft->keeps_order = TRUE;
}

/* From 1 for very easy to 5 for very hard, or else the number that @text is. */
static double
parse_difficulty (const char *text)
{
  static const char *const grades[] = {
    "veryeasy sehrleicht",
    "easy low leicht einfach",
    "medium moderate average middle mittel",
    "hard difficult high schwer schwierig",
    "veryhard verydifficult sehrschwer",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (grades); i++)
    if (tailor_name_is (text, grades[i]))
      return (double) i + 1;

  return tailor_number_parse (text);
}

/* Item analysis calls the share of right answers "difficulty", where higher is easier. */
static gboolean
difficulties_may_be_shares (const Sheet *self)
{
  gboolean has_fraction = FALSE;

  if (tailor_name_is (get_cell (self, self->header, self->columns[DIFFICULTY]), "hardness"))
    return FALSE;

  for (gsize row = self->header + 1; row < self->grid->n_rows; row++)
    {
      const double value = parse_difficulty (get_cell (self, row, self->columns[DIFFICULTY]));

      if (value < 0 || value > 1)
        return FALSE;
      has_fraction |= value > 0 && value < 1;
    }

  return has_fraction;
}

static void
read_attributes (const Sheet *self, gsize row, TailorRawQuestion *draft)
{
  for (gsize c = 0; c < tailor_grid_get_width (self->grid, row); c++)
    {
      g_autofree char *name = dup_cell (self, self->header, c);
      g_autofree char *value = dup_cell (self, row, c);

      if (*name != '\0' && !is_taken (self, c, DIFFICULTY)
          && !tailor_name_has (name, "feedback explanation rationale erklärung"))
        tailor_raw_question_add_attribute (draft, name, value);
    }
}

static void
read_text (const Sheet *self, gsize row, TailorRawQuestion *draft)
{
  g_autofree char *text = dup_cell (self, row, self->columns[TEXT]);
  g_autofree char *image = dup_cell (self, row, self->columns[IMAGE]);

  draft->name = g_strdelimit (dup_cell (self, row, self->columns[NAME]), "\n", ' ');
  draft->text = *image != '\0' ? g_strstrip (g_strdup_printf ("%s\n\n![](%s)", text, image))
                               : g_strdup (text);
}

/* Whether @row has more cells than the header, as when a comma in a text was not put in quotes. */
static gboolean
overflows (const Sheet *self, gsize row)
{
  for (gsize c = tailor_grid_get_width (self->grid, self->header);
       c < tailor_grid_get_width (self->grid, row); c++)
    if (self->grid->is_delimited && *get_cell (self, row, c) != '\0')
      return TRUE;

  return FALSE;
}

gboolean
tailor_question_sheet_read (TailorQuestionList *list,
                            const TailorGrid *grid,
                            TailorReading *reading,
                            GError **error)
{
  Naming naming = BY_LETTER;
  gboolean uses_difficulty;
  Sheet self;

  if (!find_layout (&self, grid)
      || (!self.lists_distractors && !find_naming (&self, &naming, error)))
    return FALSE;

  uses_difficulty = !difficulties_may_be_shares (&self);
  if (!uses_difficulty)
    tailor_reading_warn (reading, _ ("The difficulties are not used: between 0 and 1, a higher one "
                                     "may mean harder or easier. Call "
                                     "their column “hardness” or “easiness”."));

  for (gsize row = self.header + 1; row < grid->n_rows; row++)
    {
      g_autoptr (TailorRawQuestion) draft = NULL;

      if (tailor_grid_count_filled (grid, row) == 0)
        continue;
      if (overflows (&self, row))
        return tailor_input_error (error, _ ("Row %zu has more cells than the header."), row + 1);

      draft = tailor_raw_question_new ();
      read_text (&self, row, draft);
      read_choices (&self, row, naming, draft);
      read_attributes (&self, row, draft);
      draft->keeps_order |=
          tailor_name_is (get_cell (&self, row, self.columns[SHUFFLE]), "no n false 0 nein falsch");
      if (self.columns[EASINESS] < grid->n_columns)
        draft->difficulty = -tailor_number_parse (get_cell (&self, row, self.columns[EASINESS]));
      else if (uses_difficulty)
        draft->difficulty = parse_difficulty (get_cell (&self, row, self.columns[DIFFICULTY]));
      if (!tailor_question_list_add (list, draft, error))
        return FALSE;
    }

  return TRUE;
}
