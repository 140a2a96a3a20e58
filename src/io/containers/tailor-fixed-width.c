#include "io/containers/tailor-fixed-width.h"

#include <glib/gi18n.h>
#include <math.h>

#include "data/tailor-answers.h"
#include "io/containers/tailor-line-format.h"
#include "io/tailor-number.h"

#define SAMPLE_LINES 64
#define MAX_CONTROL_LINES 20000
#define MAX_POSITION 1000000
#define PARAMETER_TITLE_LINES 4

/* Of the name, a, b and c in a parameter file as BILOG-MG writes it. */
static const TailorLineSpan parameter_spans[] = { { 0, 8 }, { 36, 46 }, { 56, 66 }, { 96, 106 } };

/* A file of answer strings. */
typedef struct
{
  TailorLines lines; /* Before the first person. */
  TailorLineFormat format;
  GHashTable *control; /* Upper-case keywords and their values. */
  GPtrArray *names;    /* The first items' names. */
} Strings;

/* Moves @n characters on from @at, and no further than @limit. */
static inline const char *
advance (const char *at, const char *limit, gsize n)
{
  for (; n > 0 && at < limit; n--)
    at += tailor_character_length (at, limit);

  return at;
}

static char *
dup_span (const TailorLines *line, TailorLineSpan span)
{
  const char *limit = line->text + line->length;
  const char *first = advance (line->text, limit, span.first);

  return g_strstrip (g_strndup (first, advance (first, limit, span.end - span.first) - first));
}

static gboolean
is_parameter_line (const TailorLines *line)
{
  for (gsize i = 1; i < G_N_ELEMENTS (parameter_spans); i++)
    {
      g_autofree char *text = dup_span (line, parameter_spans[i]);

      if (strlen (text) < 7 || text[strlen (text) - 6] != '.' || isnan (tailor_number_parse (text)))
        return FALSE;
    }

  return TRUE;
}

static gboolean
is_parameter_file (TailorLines lines)
{
  while (tailor_lines_next (&lines) && lines.number <= PARAMETER_TITLE_LINES)
    if (is_parameter_line (&lines))
      return FALSE;

  return lines.number > PARAMETER_TITLE_LINES && is_parameter_line (&lines);
}

static void
read_parameters (TailorGrid *grid, TailorLines lines)
{
  static const char *const names[] = { "item", "a", "b", "c" };

  grid->lacks_scaling = TRUE;
  grid->row_shift = PARAMETER_TITLE_LINES - 1;
  while (tailor_lines_next (&lines) && tailor_grid_check (grid, NULL))
    if (lines.number >= PARAMETER_TITLE_LINES)
      {
        for (gsize i = 0; i < G_N_ELEMENTS (parameter_spans); i++)
          {
            g_autofree char *text = dup_span (&lines, parameter_spans[i]);

            tailor_grid_add_string (grid, lines.number == PARAMETER_TITLE_LINES ? names[i] : text);
          }
        tailor_grid_end_row (grid);
      }
}

/* Returns: (transfer full): the current line of a control header, without its comment. */
static char *
dup_statement (const TailorLines *line)
{
  char *text = g_strndup (line->text, MIN (line->length, MAX_POSITION));

  text[strcspn (text, ";")] = '\0';

  return g_strstrip (text);
}

/* Reads up to &END. Returns: (transfer full) (nullable): NULL unless that lays out the answers. */
static GHashTable *
read_control (TailorLines *lines)
{
  g_autoptr (GHashTable) control = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);

  while (lines->number < MAX_CONTROL_LINES && tailor_lines_next (lines))
    {
      g_autofree char *statement = dup_statement (lines);
      char *value = strchr (statement, '=');

      if (g_ascii_strcasecmp (statement, "&END") == 0)
        return g_hash_table_contains (control, "ITEM1") ? g_steal_pointer (&control) : NULL;
      if (value == NULL)
        continue;

      *value++ = '\0';
      value = g_strstrip (value);
      value += *value == '"';
      g_hash_table_insert (control, g_ascii_strup (g_strstrip (statement), -1),
                           g_strndup (value, strcspn (value, "\"")));
    }

  return NULL;
}

gboolean
tailor_fixed_width_has_control (const char *head, gsize size)
{
  g_autoptr (GHashTable) control = NULL;

  if (memchr (head, '&', size) != NULL)
    control = read_control (&(TailorLines){ .next = head, .limit = head + size });

  return control != NULL;
}

gboolean
tailor_fixed_width_matches (const char *head, gsize size)
{
  TailorLines lines = { .next = head, .limit = head + size };
  gsize n_lines = 0, n_strings = 0, n_changes = 0, previous = 0, n_words;

  if (is_parameter_file (lines))
    return TRUE;

  while (n_lines < SAMPLE_LINES && tailor_lines_next (&lines))
    if (!tailor_lines_is_blank (&lines))
      {
        n_strings += tailor_line_has_string (&lines, &n_words);
        n_changes += n_lines++ > 0 && n_words != previous;
        previous = n_words;
      }

  /* Blanks for missing answers break the strings up, into a number of words that keeps changing. */
  return 2 * n_strings > n_lines || (n_strings > 0 && 3 * n_changes > n_lines && n_lines >= 8);
}

static const char *
control_text (const Strings *self, const char *keyword)
{
  return self->control != NULL ? g_hash_table_lookup (self->control, keyword) : NULL;
}

/* Returns 0 for anything but a position or a count. */
static gsize
control_number (const Strings *self, const char *keyword, gsize fallback)
{
  guint64 number = fallback;

  if (control_text (self, keyword) != NULL
      && !g_ascii_string_to_unsigned (control_text (self, keyword), 10, 1, MAX_POSITION, &number,
                                      NULL))
    return 0;

  return number;
}

/* The names stand between &END and END NAMES, or END LABELS. */
static void
read_names (Strings *self)
{
  TailorLines lines = self->lines;

  while (self->names->len <= 2 * TAILOR_MAX_ITEMS && tailor_lines_next (&lines))
    {
      g_autofree char *name = dup_statement (&lines);

      if (g_ascii_strcasecmp (name, "END NAMES") == 0
          || g_ascii_strcasecmp (name, "END LABELS") == 0)
        {
          self->lines = lines;
          return;
        }
      if (*name != '\0')
        g_ptr_array_add (self->names, g_steal_pointer (&name));
    }

  g_ptr_array_set_size (self->names, 0);
}

static gboolean
apply_control (Strings *self, TailorReading *reading, GError **error)
{
  static const char *const rearranging[] = { "DATA", "FORMAT", "DELIMITER", "SEPARATOR", "MFORMS" };
  static const char *const rescoring[] = { "NEWSCORE", "RESCORE", "IVALUEA", "KEY2", "KEYFORM" };
  const gsize first = control_number (self, "ITEM1", 0), n_items = control_number (self, "NI", 0);
  const gsize width = control_number (self, "XWIDE", 1), id = control_number (self, "NAME1", 1);
  const gsize id_length = control_number (
      self, "NAMELENGTH", control_number (self, "NAMLEN", id < first ? first - id : 30));

  for (gsize i = 0; i < G_N_ELEMENTS (rearranging); i++)
    if (control_text (self, rearranging[i]) != NULL)
      return tailor_input_error (error,
                                 _ ("The control lines use %s=, which Tailor does not follow. Open "
                                    "the answers themselves, as CSV or fixed-width text."),
                                 rearranging[i]);
  for (gsize i = 0; i < G_N_ELEMENTS (rescoring); i++)
    if (control_text (self, rescoring[i]) != NULL
        && tailor_reading_get (reading, "correct") == NULL)
      return tailor_reading_ask (reading, "correct", error,
                                 _ ("The control lines rescore the answers with %s=, which Tailor "
                                    "does not follow. Say which codes are right (--correct)."),
                                 rescoring[i]);
  if (first == 0 || n_items == 0 || width == 0 || id == 0)
    return tailor_input_error (error, _ ("The control lines need whole numbers from 1 for ITEM1= "
                                         "and NI=, and for NAME1= and XWIDE= if they are there."));

  self->format.answers = (TailorLineSpan){ first - 1, first - 1 + n_items * width };
  self->format.answer_width = width;
  if (id != first)
    self->format.id = (TailorLineSpan){ id - 1, id - 1 + id_length };
  read_names (self);

  return TRUE;
}

static gboolean
apply_positions (Strings *self, const char *positions, TailorReading *reading, GError **error)
{
  char *end;
  const guint64 first = g_ascii_strtoull (positions, &end, 10);
  const guint64 last = *end == '-' || *end == ':' ? g_ascii_strtoull (end + 1, &end, 10) : 0;

  if (first == 0 || last < first || last > MAX_POSITION || *end != '\0')
    return tailor_reading_ask (reading, "answer-positions", error,
                               _ ("%s is no range of positions. Give the first and the last, such "
                                  "as 7-18 (--answer-positions)."),
                               tailor_reading_quote (reading, positions));

  self->format = (TailorLineFormat){ { 0, first - 1 }, { first - 1, last }, 1 };

  return TRUE;
}

/* Titles are the first lines that have no string of answers and are mostly letters. */
static void
skip_titles (Strings *self, TailorReading *reading)
{
  for (TailorLines line = self->lines;
       tailor_lines_next (&line) && !tailor_line_has_string (&line, NULL); self->lines = line)
    {
      g_autofree char *text = dup_statement (&line);
      gsize n_letters = 0;

      for (const char *at = text; *at != '\0'; at++)
        n_letters += g_ascii_isalpha (*at);
      if (line.number > SAMPLE_LINES
          || (2 * n_letters <= strlen (text) && *text != '\0' && *text != '('))
        return;
      if (*text != '\0')
        tailor_reading_note (reading,
                             _ ("Row %zu, %s, was left out: it holds no person’s answers."),
                             line.number, tailor_reading_quote (reading, text));
    }
}

static gboolean
is_listed_code (const char *codes, gsize width, const char *text, gsize length)
{
  for (gsize at = 0, n = strlen (codes); length == width && at + width <= n; at += width)
    if (memcmp (codes + at, text, width) == 0)
      return TRUE;

  return FALSE;
}

/* Adds a cell for each answer from @at on. Those not among @codes (nullable) are missing. */
static void
add_answers (TailorGrid *grid,
             const TailorLineFormat *format,
             const guint8 *skipped,
             const char *at,
             const char *limit,
             const char *codes)
{
  for (gsize p = 0; p < format->answers.end - format->answers.first && at < limit;
       p += format->answer_width)
    {
      const char *next = advance (at, limit, format->answer_width);

      if (!skipped[p] || *at != ' ')
        tailor_grid_add (
            grid, at,
            codes == NULL || is_listed_code (codes, format->answer_width, at, next - at) ? next - at
                                                                                         : 0);
      at = next;
    }
  tailor_grid_end_row (grid);
}

static void
add_header (TailorGrid *grid, const Strings *self)
{
  tailor_grid_add_string (grid, "id");
  for (gsize j = 0; j < grid->n_items; j++)
    {
      g_autofree char *numbered = g_strdup_printf ("I%zu", j + 1);

      tailor_grid_add_string (grid, j < self->names->len ? self->names->pdata[j] : numbered);
    }
  tailor_grid_end_row (grid);
}

static gboolean
add_persons (TailorGrid *grid, Strings *self, TailorContext *context, GError **error)
{
  const TailorLineFormat *format = &self->format;
  const char *key = control_text (self, "KEY1") != NULL ? control_text (self, "KEY1")
                                                        : control_text (self, "KEY");
  const char *codes = control_text (self, "CODES");
  g_autofree guint8 *skipped = g_malloc0 (format->answers.end - format->answers.first);

  for (gsize i = 0; i < format->n_skipped; i++)
    skipped[format->skipped[i] - format->answers.first] = TRUE;
  if (key != NULL)
    {
      tailor_grid_add_string (grid, "KEY");
      add_answers (grid, format, skipped, key, key + strlen (key), NULL);
    }
  grid->row_shift = self->lines.number - grid->n_rows;

  while (tailor_lines_next (&self->lines))
    {
      const char *limit = self->lines.text + self->lines.length;
      g_autofree char *id = dup_span (&self->lines, format->id);

      if (self->control != NULL && *self->lines.text == ';')
        tailor_grid_end_row (grid);
      else
        {
          tailor_grid_add_string (grid, id);
          add_answers (grid, format, skipped,
                       advance (self->lines.text, limit, format->answers.first), limit, codes);
        }
      if (!tailor_grid_check (grid, error) || !tailor_context_check (context, error))
        return FALSE;
    }

  return TRUE;
}

static gboolean
read_strings (TailorGrid *grid, TailorLines lines, TailorReading *reading, GError **error)
{
  TailorLines after_control = lines;
  g_autoptr (GHashTable) control = read_control (&after_control);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  const char *positions = tailor_reading_get (reading, "answer-positions");
  Strings self = { .lines = control != NULL ? after_control : lines,
                   .control = control,
                   .names = names };

  if (control == NULL)
    skip_titles (&self, reading);
  if (control != NULL     ? !apply_control (&self, reading, error)
      : positions != NULL ? !apply_positions (&self, positions, reading, error)
                          : !tailor_line_format_infer (&self.format, self.lines, reading, error))
    return FALSE;

  grid->is_delimited = self.format.has_full_lines;
  grid->first_item = 1;
  grid->n_items = (self.format.answers.end - self.format.answers.first) / self.format.answer_width
                  - self.format.n_skipped;
  grid->column_shift = (gssize) self.format.answers.first - 1;
  if (!tailor_answers_check_size (1, grid->n_items, error))
    return FALSE;

  add_header (grid, &self);

  return add_persons (grid, &self, reading->context, error);
}

TailorGrid *
tailor_fixed_width_read (GBytes *bytes, TailorReading *reading, GError **error)
{
  g_autoptr (TailorGrid) grid = tailor_grid_new ();
  const char *text = g_bytes_get_size (bytes) > 0 ? g_bytes_get_data (bytes, NULL) : "";
  const TailorLines lines = { .next = text, .limit = text + g_bytes_get_size (bytes) };

  grid->has_header = TRUE;
  if (is_parameter_file (lines))
    read_parameters (grid, lines);
  else if (!read_strings (grid, lines, reading, error))
    return NULL;

  return tailor_grid_check (grid, error) ? g_steal_pointer (&grid) : NULL;
}
