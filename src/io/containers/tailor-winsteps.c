#include "io/containers/tailor-winsteps.h"

#include <glib/gi18n.h>

#include "data/tailor-answers.h"
#include "io/containers/tailor-line-format.h"
#include "io/containers/tailor-rescoring.h"

#define MAX_POSITION 1000000
#define DEFAULT_ID_LENGTH 30
#define MAX_KEY_LINES 99

/* Which of the items, or of the persons, the control lines leave in. */
typedef struct
{
  gsize n_entries;       /* The most that there can be. */
  guint8 *deleted;       /* (nullable): by entry number, from 1. */
  GPatternSpec *pattern; /* (nullable): what a name must match. */
  gsize n_left_out;
} Selection;

typedef struct
{
  TailorReading *reading;
  TailorLines lines;
  TailorControl *control;
  TailorRescoring *rescoring;
  TailorLineSpan id;
  gsize first_answer;
  gsize n_items;
  gsize width;
  GPtrArray *names; /* Of the first items. */
  guint8 *kept_items;
  Selection items;
  Selection persons;
} Winsteps;

static void
selection_clear (Selection *self)
{
  g_free (self->deleted);
  g_clear_pointer (&self->pattern, g_pattern_spec_free);
}

static void
winsteps_clear (Winsteps *self)
{
  g_clear_pointer (&self->control, tailor_control_free);
  g_clear_pointer (&self->rescoring, tailor_rescoring_free);
  g_ptr_array_unref (self->names);
  g_free (self->kept_items);
  selection_clear (&self->items);
  selection_clear (&self->persons);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Winsteps, winsteps_clear)

/* Deletes the entry or range at @text, and moves past it. A + puts entries back; if that comes
 * first, all others are deleted. */
static gboolean
delete_range (Selection *self, const char **text)
{
  const gboolean puts_back = **text == '+';
  gsize first, last;

  *text += puts_back;
  if (!tailor_control_parse_range (text, &first, &last))
    return FALSE;

  if (self->deleted == NULL)
    self->deleted = memset (g_malloc (self->n_entries + 1), puts_back, self->n_entries + 1);
  if (first <= self->n_entries)
    memset (self->deleted + first, !puts_back, MIN (last, self->n_entries) - first + 1);

  return TRUE;
}

/* @statement (nullable) is a line such as “2,5,7-9”, or a list with one entry or range a line. */
static gboolean
delete_entries (Selection *self,
                const TailorStatement *statement,
                TailorReading *reading,
                GError **error)
{
  gboolean understood = TRUE;

  if (statement == NULL)
    return TRUE;

  for (guint i = 0; statement->list != NULL && i < statement->list->len && understood; i++)
    {
      const char *text = statement->list->pdata[i];

      understood = delete_range (self, &text) && *text == '\0';
    }
  for (const char *text = statement->value; statement->list == NULL && *text != '\0' && understood;
       text += strspn (text, ", \t"))
    understood = g_str_has_suffix (statement->keyword, "DELETE") && delete_range (self, &text);

  return understood || tailor_control_ask (statement->keyword, reading, error);
}

/* @side is I for the items or P for the persons, as their keywords start. A pattern describes the
 * start of a name, with ? for any character and * for any run of them. */
static gboolean
selection_init (Selection *self, char side, gsize n_entries, Winsteps *file, GError **error)
{
  g_autofree char *on_one_line = g_strdup_printf ("%cDELETE", side);
  g_autofree char *in_a_list = g_strdup_printf ("%cDFILE", side);
  g_autofree char *by_name = g_strdup_printf ("%cSELECT", side);
  const char *pattern = tailor_control_get (file->control, by_name);

  self->n_entries = n_entries;
  if (pattern != NULL)
    {
      g_autofree char *open_ended = g_strconcat (pattern, "*", NULL);

      if (strpbrk (pattern, "{}@$") != NULL || !g_utf8_validate (pattern, -1, NULL))
        return tailor_control_ask (by_name, file->reading, error);
      self->pattern = g_pattern_spec_new (open_ended);
    }

  return delete_entries (self, tailor_control_find (file->control, in_a_list), file->reading, error)
         && delete_entries (self, tailor_control_find (file->control, on_one_line), file->reading,
                            error);
}

/* Whether the entry @number, whose name is the @length bytes at @name, stays. */
static gboolean
selection_keeps (Selection *self, gsize number, const char *name, gsize length)
{
  gboolean keeps = self->deleted == NULL || number > self->n_entries || !self->deleted[number];

  if (keeps && self->pattern != NULL)
    {
      g_autofree char *valid = g_utf8_make_valid (name, length);

      keeps = g_pattern_spec_match_string (self->pattern, valid);
    }
  self->n_left_out += !keeps;

  return keeps;
}

static gboolean
read_layout (Winsteps *self, GError **error)
{
  const TailorControl *control = self->control;
  gssize first = 0, n_items = 0, width = 1, id = 1, id_length;

  if (!tailor_control_get_number (control, "ITEM1", 1, MAX_POSITION, &first, error)
      || !tailor_control_get_number (control, "NI", 1, MAX_POSITION, &n_items, error)
      || !tailor_control_get_number (control, "XWIDE", 1, TAILOR_MAX_CODE_WIDTH, &width, error)
      || !tailor_control_get_number (control, "NAME1", 1, MAX_POSITION, &id, error))
    return FALSE;
  if (first == 0 || n_items == 0)
    return tailor_input_error (error, _ ("The control lines need ITEM1= and NI=, for the place of "
                                         "the first answer and the number of items."));

  id_length = id < first ? first - id : DEFAULT_ID_LENGTH;
  if (!tailor_control_get_number (control, "NAMELENGTH", 0, MAX_POSITION, &id_length, error))
    return FALSE;

  self->first_answer = first - 1;
  self->n_items = n_items;
  self->width = width;
  if (id != first)
    self->id = (TailorLineSpan){ id - 1, id - 1 + id_length };

  return tailor_answers_check_size (1, self->n_items, error);
}

/* Moves to the next line that is neither blank nor a comment. */
static gboolean
next_record (TailorLines *lines)
{
  while (tailor_lines_next (lines))
    if (!tailor_lines_is_blank (lines) && *lines->text != ';')
      return TRUE;

  return FALSE;
}

/* @keyword counts the keys that stand on the next lines, laid out like answers or as KEYn=. */
static gboolean
read_key_lines (Winsteps *self, const char *keyword, GError **error)
{
  gssize n = 0;

  if (!tailor_control_get_number (self->control, keyword, 0, MAX_KEY_LINES, &n, error))
    return FALSE;

  for (gssize k = 1; k <= n; k++)
    {
      g_autofree char *name = g_strdup_printf ("KEY%zd", k);
      g_autofree char *key = NULL;
      const char *limit, *first, *equals;

      if (!next_record (&self->lines))
        return tailor_control_ask (keyword, self->reading, error);

      limit = self->lines.text + self->lines.length;
      first = tailor_characters_skip (self->lines.text, limit, self->first_answer);
      equals = memchr (self->lines.text, '=', self->lines.length);
      if (equals != NULL && (equals >= first || (equals + 1 < limit && equals[1] != ' ')))
        for (first = equals + 1; first < limit && *first == ' ';)
          first++;
      key = g_strndup (first,
                       tailor_characters_skip (first, limit, self->n_items * self->width) - first);
      tailor_control_set (self->control, name, key);
    }

  return TRUE;
}

static gboolean
ends_names (const char *line)
{
  if (g_ascii_strncasecmp (line, "END", 3) != 0)
    return FALSE;

  line += 3 + strspn (line + 3, " ");

  return g_ascii_strcasecmp (line, "NAMES") == 0 || g_ascii_strcasecmp (line, "LABELS") == 0;
}

/* Whether the next lines are names that lack their END NAMES: one for each item, all too short to
 * hold the answers, and then a line that is long enough. */
static gboolean
has_unended_names (const Winsteps *self)
{
  const gsize full_length = self->first_answer + (self->n_items - 1) * self->width + 1;
  TailorLines lines = self->lines;
  gsize n_short = 0;

  while (n_short <= self->n_items && next_record (&lines))
    if (lines.length < full_length)
      n_short++;
    else
      return n_short == self->n_items;

  return FALSE;
}

/* The names stand before END NAMES, or in the list ILFILE=. */
static gboolean
read_names (Winsteps *self, GError **error)
{
  const TailorStatement *listed = tailor_control_find (self->control, "ILFILE");
  TailorLines lines = self->lines;
  gboolean ended = FALSE;

  while (!ended && self->names->len <= 2 * TAILOR_MAX_ITEMS && next_record (&lines))
    {
      g_autofree char *name = tailor_control_dup_line (&lines);

      ended = ends_names (name);
      if (!ended && *name != '\0')
        g_ptr_array_add (self->names, g_steal_pointer (&name));
    }

  if (ended)
    self->lines = lines;
  else if (has_unended_names (self))
    return tailor_input_error (error, _ ("The items’ names run into the answers. Put a line that "
                                         "says END NAMES between them."));
  if (!ended || listed != NULL)
    g_ptr_array_set_size (self->names, 0);
  if (listed != NULL && listed->list == NULL)
    return tailor_control_ask ("ILFILE", self->reading, error);
  for (guint j = 0; listed != NULL && j < listed->list->len; j++)
    g_ptr_array_add (self->names, g_strdup (listed->list->pdata[j]));

  if (self->names->len > 0 && self->names->len != self->n_items)
    tailor_notes_add (self->reading->notes, TAILOR_NOTE_WARNING,
                      _ ("The number of the items’ names is %u, but NI= is %zu. They were given to "
                         "the items in their order."),
                      self->names->len, self->n_items);

  return TRUE;
}

static void
add_header (Winsteps *self, TailorGrid *grid)
{
  self->kept_items = g_malloc (self->n_items);
  tailor_grid_add_string (grid, "id");
  for (gsize j = 0; j < self->n_items; j++)
    {
      g_autofree char *numbered = g_strdup_printf ("I%zu", j + 1);
      const char *name = j < self->names->len ? self->names->pdata[j] : numbered;

      self->kept_items[j] = selection_keeps (&self->items, j + 1, name, strlen (name));
      if (self->kept_items[j])
        tailor_grid_add_string (grid, name);
    }
  tailor_grid_end_row (grid);

  grid->first_item = 1;
  grid->n_items = self->n_items - self->items.n_left_out;
  grid->column_shift = (gssize) self->first_answer - 1;
  grid->row_shift = self->lines.number - grid->n_rows;
}

static void
add_person (Winsteps *self, TailorGrid *grid, gsize number)
{
  const char *limit = self->lines.text + self->lines.length;
  const char *id = tailor_characters_skip (self->lines.text, limit, self->id.first);
  const gsize id_length = tailor_characters_skip (id, limit, self->id.end - self->id.first) - id;
  const char *at = tailor_characters_skip (self->lines.text, limit, self->first_answer);

  if (!selection_keeps (&self->persons, number, id, id_length))
    return;

  tailor_grid_add_text (grid, id, id_length);
  for (gsize j = 0; j < self->n_items; j++)
    {
      const char *next = tailor_characters_skip (at, limit, self->width);

      if (self->kept_items[j])
        tailor_rescoring_add_answer (self->rescoring, grid, j, at, next - at);
      at = next;
    }
}

/* Every line gets a row, empty if it is left out, so that messages count the file's lines. */
static gboolean
add_persons (Winsteps *self, TailorGrid *grid, GError **error)
{
  gsize n_persons = 0;

  while (tailor_lines_next (&self->lines))
    {
      if (!tailor_lines_is_blank (&self->lines) && *self->lines.text != ';')
        add_person (self, grid, ++n_persons);
      tailor_grid_end_row (grid);
      if (!tailor_grid_check (grid, error) || !tailor_context_check (self->reading->context, error))
        return FALSE;
    }

  if (n_persons == self->persons.n_left_out || grid->n_items == 0)
    return tailor_input_error (error, _ ("The control lines leave no answers to read. They must "
                                         "stand below END NAMES, and not all be deleted."));

  return TRUE;
}

static void
note_left_out (const Winsteps *self)
{
  const gsize n_items = self->items.n_left_out, n_persons = self->persons.n_left_out;

  if (n_items > 0)
    tailor_reading_note (self->reading,
                         ngettext ("%zu item was left out, as the control lines say.",
                                   "%zu items were left out, as the control lines say.", n_items),
                         n_items);
  if (n_persons > 0)
    tailor_reading_note (self->reading,
                         ngettext ("%'zu person was left out, as the control lines say.",
                                   "%'zu persons were left out, as the control lines say.",
                                   n_persons),
                         n_persons);
}

gboolean
tailor_winsteps_read (TailorGrid *grid, TailorLines lines, TailorReading *reading, GError **error)
{
  g_auto (Winsteps) self = { .reading = reading,
                             .lines = lines,
                             .names = g_ptr_array_new_with_free_func (g_free) };

  /* The keys of KEYFROM= stand before the names, and those of KEYFORM= after them. */
  self.control = tailor_control_read (&self.lines, reading, error);
  if (self.control == NULL || !read_layout (&self, error)
      || !read_key_lines (&self, "KEYFROM", error) || !read_names (&self, error)
      || !read_key_lines (&self, "KEYFORM", error)
      || !selection_init (&self.items, 'I', self.n_items, &self, error)
      || !selection_init (&self.persons, 'P', TAILOR_MAX_PERSONS, &self, error))
    return FALSE;

  self.rescoring = tailor_rescoring_new (self.control, self.n_items, self.width, reading, error);
  if (self.rescoring == NULL)
    return FALSE;

  add_header (&self, grid);
  if (!add_persons (&self, grid, error))
    return FALSE;
  note_left_out (&self);

  return tailor_rescoring_finish (self.rescoring, reading, error);
}
