#include "io/containers/tailor-rescoring.h"

#include <glib/gi18n.h>

#include "io/containers/tailor-line-format.h"

#define MAX_CODES 1000
#define MAX_KEYS 99
#define MAX_SCORE 254
#define CODE_SIZE (4 * TAILOR_MAX_CODE_WIDTH + 1)

/* In place of a score. */
enum
{
  MISSING = -1,
  AS_WRITTEN = -2,
};

struct _TailorRescoring
{
  gsize n_items;
  gsize width;
  GPtrArray *codes;   /* (nullable): NULL where every answer is handed on as it is written. */
  GHashTable *places; /* Each code's index, plus one. */
  guint16 character_places[128]; /* The same for codes of one character, which is faster. */
  gint16 *scores;                /* [item * n_codes + code] */
  gssize other_score;            /* Of an answer that is no code. */
  gboolean is_rescored;
  gboolean
      in_words; /* Scores are written as right and wrong, lest a setting take them for codes. */

  gsize n_coded;
  gsize n_uncoded; /* Letters and digits that are no code. */
  char first_uncoded[CODE_SIZE];
};

void
tailor_rescoring_free (TailorRescoring *self)
{
  g_clear_pointer (&self->places, g_hash_table_unref);
  g_clear_pointer (&self->codes, g_ptr_array_unref);
  g_free (self->scores);
  g_free (self);
}

/* Returns: (transfer full): @value cut into fields of @width characters. The spaces in a field are
 * dropped, so that a code matches however it is aligned. */
static GPtrArray *
split_fields (const char *value, gsize width)
{
  GPtrArray *fields = g_ptr_array_new_with_free_func (g_free);
  const char *limit = value + strlen (value);

  for (const char *next; value < limit; value = next)
    {
      next = tailor_characters_skip (value, limit, width);
      g_ptr_array_add (fields, g_strstrip (g_strndup (value, next - value)));
    }

  return fields;
}

static gssize
find_code (const TailorRescoring *self, const char *code)
{
  return GPOINTER_TO_SIZE (g_hash_table_lookup (self->places, code)) - 1;
}

static gint16 *
item_scores (const TailorRescoring *self, gsize item)
{
  return self->scores + item * self->codes->len;
}

/* Anything but a number stands for an item that was not given. */
static gint16
parse_score (const char *text)
{
  guint64 score;

  return g_ascii_string_to_unsigned (text, 10, 0, MAX_SCORE, &score, NULL) ? (gint16) score
                                                                           : MISSING;
}

static gboolean
refuse_length (const char *keyword, gsize n, gsize wanted, GError **error)
{
  return tailor_input_error (error,
                             _ ("In the control lines, the number of entries in %s= is %zu, and "
                                "should be %zu. Mend that line."),
                             keyword, n, wanted);
}

static gboolean
set_codes (TailorRescoring *self, GPtrArray *codes, GError **error)
{
  self->codes = codes;
  if (codes->len > MAX_CODES)
    return refuse_length ("CODES", codes->len, MAX_CODES, error);

  self->places = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint c = codes->len; c-- > 0;)
    {
      const char *code = codes->pdata[c];

      g_hash_table_insert (self->places, (char *) code, GUINT_TO_POINTER (c + 1));
      if (strlen (code) <= 1 && (gint8) *code >= 0)
        self->character_places[*code != '\0' ? *code : ' '] = c + 1;
    }
  self->scores = g_new (gint16, self->n_items * codes->len);
  for (gsize i = 0; i < self->n_items * codes->len; i++)
    self->scores[i] = AS_WRITTEN;

  return TRUE;
}

/* Gives @score to the code that @keyword has for each item, unless a lower key has taken it. An
 * item's other codes become wrong. An asterisk or a blank leaves the item alone. */
static gboolean
apply_key (TailorRescoring *self,
           const char *keyword,
           const char *value,
           gint16 score,
           TailorReading *reading,
           GError **error)
{
  g_autoptr (GPtrArray) keys = split_fields (value, self->width);

  if (keys->len > self->n_items || (keys->len < self->n_items && !self->is_rescored))
    return refuse_length (keyword, keys->len, self->n_items, error);

  for (guint j = 0; j < keys->len; j++)
    {
      const char *key = keys->pdata[j];
      const gssize code = find_code (self, key);
      gint16 *scores = item_scores (self, j);

      if (key[strspn (key, "*.-")] == '\0' && (code < 0 || *key == '\0'))
        continue;
      if (code < 0)
        return tailor_input_error (error,
                                   _ ("In the control lines, %s= gives item %u the key %s, which "
                                      "is not among CODES=. Mend one of the two lines."),
                                   keyword, j + 1, tailor_reading_quote (reading, key));
      for (guint c = 0; c < self->codes->len; c++)
        scores[c] = scores[c] == AS_WRITTEN ? 0 : scores[c];
      scores[code] = scores[code] == 0 ? score : scores[code];
    }
  self->is_rescored = TRUE;

  return TRUE;
}

/* KEYSCR= says what each key is worth. Without it Winsteps gives KEYn= n points; as every key earns
 * credit, each counts as right here unless the user says how partial credit counts. */
static gboolean
apply_keys (TailorRescoring *self,
            const TailorControl *control,
            TailorReading *reading,
            GError **error)
{
  const char *stated = tailor_control_get (control, "KEYSCR");
  g_autoptr (GPtrArray) worths = split_fields (stated != NULL ? stated : "", self->width);
  const gboolean all_right = stated == NULL
                             && tailor_settings_get_choice (reading->settings, "partial-credit")
                                    == TAILOR_PARTIAL_CREDIT_ASK;
  guint highest = 0;

  for (guint k = 1; k <= MAX_KEYS; k++)
    {
      g_autofree char *keyword = g_strdup_printf ("KEY%u", k);
      const char *value = tailor_control_get (control, keyword);
      gint16 score = all_right ? 1 : (gint16) k;

      if (value == NULL)
        continue;
      if (k <= worths->len)
        score = parse_score (worths->pdata[k - 1]);
      if (!apply_key (self, keyword, value, score, reading, error))
        return FALSE;
      highest = k;
    }

  if (highest > 1 && all_right)
    {
      TailorNote *note = tailor_notes_add (
          reading->notes, TAILOR_NOTE_WARNING,
          _ ("There are several keys, and an answer that matches any was taken as right. Without "
             "KEYSCR=, Winsteps gives KEY2= two points, which makes KEY1= partial credit."));

      tailor_offers_add (note->offers, "partial-credit", "wrong");
    }

  return TRUE;
}

/* Scores @item by the value of @keyword, which has an entry for each code. */
static gboolean
recode_item (TailorRescoring *self,
             gsize item,
             const TailorControl *control,
             const char *keyword,
             GError **error)
{
  g_autoptr (GPtrArray) fields = split_fields (tailor_control_get (control, keyword), self->width);

  if (fields->len != self->codes->len)
    return refuse_length (keyword, fields->len, self->codes->len, error);

  for (guint c = 0; c < fields->len; c++)
    item_scores (self, item)[c] = parse_score (fields->pdata[c]);
  self->is_rescored = TRUE;

  return TRUE;
}

/* Fills @marks with the character that @statement has for each item. It is a string of them, or a
 * list of lines such as “3-7 B”. */
static gboolean
read_item_marks (const TailorStatement *statement,
                 char *marks,
                 gsize n_items,
                 TailorReading *reading,
                 GError **error)
{
  if (statement->list == NULL)
    {
      if (strlen (statement->value) != n_items)
        return refuse_length (statement->keyword, strlen (statement->value), n_items, error);
      memcpy (marks, statement->value, n_items);
      return TRUE;
    }

  for (guint i = 0; i < statement->list->len; i++)
    {
      const char *text = statement->list->pdata[i];
      gsize first, last;

      if (!tailor_control_parse_range (&text, &first, &last) || last > n_items || *text == '\0'
          || (text[1] != '\0' && !g_ascii_isspace (text[1])))
        return tailor_control_ask (statement->keyword, reading, error);
      memset (marks + first - 1, *text, last - first + 1);
    }

  return TRUE;
}

/* RESCORE= has a 1 for each item that NEWSCORE= applies to. Without it, or if it is 2, all are. */
static gboolean
apply_new_scores (TailorRescoring *self,
                  const TailorControl *control,
                  TailorReading *reading,
                  GError **error)
{
  const TailorStatement *chosen = tailor_control_find (control, "RESCORE");
  const gboolean all = chosen == NULL || g_str_equal (chosen->value, "2");
  g_autofree char *marks = g_malloc0 (self->n_items);

  if (!all && !read_item_marks (chosen, marks, self->n_items, reading, error))
    return FALSE;

  for (gsize j = 0; j < self->n_items; j++)
    if ((all || marks[j] == '1') && !recode_item (self, j, control, "NEWSCORE", error))
      return FALSE;

  return TRUE;
}

/* IREFER= gives each item a letter x, and IVALUEx= scores the items that have it. */
static gboolean
apply_item_values (TailorRescoring *self,
                   const TailorControl *control,
                   TailorReading *reading,
                   GError **error)
{
  const TailorStatement *types = tailor_control_find (control, "IREFER");
  g_autofree char *marks = g_malloc0 (self->n_items);

  if (types == NULL)
    return tailor_input_error (error, _ ("The control lines have IVALUE keywords, but no IREFER= "
                                         "to say which items each is for. Add that line."));
  if (!read_item_marks (types, marks, self->n_items, reading, error))
    return FALSE;

  for (gsize j = 0; j < self->n_items; j++)
    {
      g_autofree char *keyword = g_strdup_printf ("IVALUE%c", g_ascii_toupper (marks[j]));

      if (tailor_control_find (control, keyword) != NULL
          && !recode_item (self, j, control, keyword, error))
        return FALSE;
    }

  return TRUE;
}

static gboolean
apply_control (TailorRescoring *self,
               const TailorControl *control,
               TailorReading *reading,
               GError **error)
{
  const char *codes = tailor_control_get (control, "CODES");
  const gboolean has_keys = tailor_control_has_series (control, "KEY");
  const gboolean has_values = tailor_control_has_series (control, "IVALUE");
  const gboolean has_new_scores = tailor_control_find (control, "NEWSCORE") != NULL;

  if (!tailor_control_get_number (control, "MISSCORE", MISSING, MAX_SCORE + 1, &self->other_score,
                                  error))
    return FALSE;
  if (self->other_score > MAX_SCORE)
    self->other_score = MISSING;
  if (has_keys + has_values + has_new_scores > 1)
    return tailor_input_error (
        error, _ ("The control lines score the answers in more than one way, among KEY1=, "
                  "NEWSCORE= and IVALUEA=. Keep one, or open the scored answers that Winsteps "
                  "writes with RFILE=."));
  if (codes == NULL && !has_keys && !has_values && !has_new_scores && self->other_score == MISSING)
    return TRUE;

  return set_codes (self,
                    codes != NULL ? split_fields (codes, self->width)
                                  : split_fields (has_keys ? "ABCDEFGH12345678" : "01", 1),
                    error)
         && (!has_keys || apply_keys (self, control, reading, error))
         && (!has_values || apply_item_values (self, control, reading, error))
         && (!has_new_scores || apply_new_scores (self, control, reading, error));
}

/* The user's key replaces the file's scoring. So do the user's right codes, unless that scoring
 * gives points, which they then choose among. The user's missing codes are the file's codes. */
static void
apply_settings (TailorRescoring *self, TailorReading *reading)
{
  g_auto (GStrv) missing = tailor_reading_get_list (reading, "missing-codes");
  const gsize n_scores = self->n_items * self->codes->len;
  gboolean has_points = FALSE;

  for (gsize i = 0; i < n_scores; i++)
    has_points |= self->scores[i] > 1;
  if (tailor_reading_get (reading, "key") != NULL
      || (tailor_reading_get (reading, "correct") != NULL && !has_points))
    {
      for (gsize i = 0; i < n_scores; i++)
        self->scores[i] = AS_WRITTEN;
      self->in_words = TRUE;
      tailor_reading_note (reading, _ ("The scoring in the control lines was replaced by yours."));
      return;
    }

  self->in_words =
      !has_points && (missing[0] != NULL || tailor_reading_get (reading, "incorrect") != NULL);
  for (gsize m = 0; missing[m] != NULL; m++)
    for (gsize j = 0; j < self->n_items && find_code (self, missing[m]) >= 0; j++)
      item_scores (self, j)[find_code (self, missing[m])] = MISSING;
  tailor_reading_note (reading, _ ("The answers were scored as the control lines say."));
}

TailorRescoring *
tailor_rescoring_new (const TailorControl *control,
                      gsize n_items,
                      gsize width,
                      TailorReading *reading,
                      GError **error)
{
  g_autoptr (TailorRescoring) self = g_new0 (TailorRescoring, 1);

  self->n_items = n_items;
  self->width = width;
  self->other_score = MISSING;
  if (!apply_control (self, control, reading, error))
    return NULL;

  if (self->is_rescored)
    apply_settings (self, reading);
  if (self->other_score != MISSING)
    tailor_reading_note (reading,
                         _ ("Blanks and other answers that are not among CODES= were scored %zd, "
                            "as MISSCORE= says."),
                         self->other_score);

  return g_steal_pointer (&self);
}

static void
add_score (const TailorRescoring *self, TailorGrid *grid, gssize score)
{
  char digits[8] = { '0' + score % 10 };

  if (score == MISSING)
    tailor_grid_add_text (grid, "", 0);
  else if (self->in_words && score <= 1)
    tailor_grid_add_string (grid, score == 1 ? "correct" : "wrong");
  else
    tailor_grid_add (grid, digits,
                     score < 10 ? 1 : g_snprintf (digits, sizeof digits, "%d", (int) score));
}

/* Returns the index of the answer's code, or -1, and counts it. */
static gssize
identify (TailorRescoring *self, const char *text, gsize length)
{
  char code[CODE_SIZE];
  gssize index = length == 1 && (gint8) *text >= 0 ? self->character_places[(gint8) *text] - 1 : -1;

  if (index < 0)
    {
      memcpy (code, text, length);
      code[length] = '\0';
      index = find_code (self, g_strstrip (code));
      if (index < 0 && g_ascii_isalnum (*code) && self->n_uncoded++ == 0)
        g_strlcpy (self->first_uncoded, code, sizeof self->first_uncoded);
    }
  self->n_coded += index >= 0;

  return index;
}

void
tailor_rescoring_add_answer (TailorRescoring *self,
                             TailorGrid *grid,
                             gsize item,
                             const char *text,
                             gsize length)
{
  gssize score = AS_WRITTEN;

  if (self->codes != NULL)
    {
      const gssize code = identify (self, text, MIN (length, CODE_SIZE - 1));

      score = code >= 0 ? item_scores (self, item)[code] : self->other_score;
    }

  if (score == AS_WRITTEN)
    tailor_grid_add (grid, text, length);
  else
    add_score (self, grid, score);
}

gboolean
tailor_rescoring_finish (const TailorRescoring *self, TailorReading *reading, GError **error)
{
  if (self->codes != NULL && self->n_coded == 0)
    return tailor_input_error (error,
                               _ ("No answer is among the codes of the control lines. Check "
                                  "CODES=, ITEM1= and XWIDE= against the lines of answers."));

  if (self->n_uncoded > 0)
    tailor_notes_add (
        reading->notes,
        10 * self->n_uncoded > self->n_coded ? TAILOR_NOTE_WARNING : TAILOR_NOTE_INFO,
        ngettext ("%'zu answer is not among CODES=, and counts as a blank does: %s.",
                  "%'zu answers are not among CODES=, and count as blanks do. The first is %s.",
                  self->n_uncoded),
        self->n_uncoded, tailor_reading_quote (reading, self->first_uncoded));

  return TRUE;
}
