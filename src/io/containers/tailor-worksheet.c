#include "io/containers/tailor-worksheet.h"

#include <glib/gi18n.h>

#include "io/containers/tailor-number-format.h"

#define MAX_ROWS (1 << 20)
#define MAX_COLUMNS (1 << 14)
#define MAX_FORMAT_LENGTH 64
/* A column's heading is looked for in so many rows. */
#define HEADING_ROWS 16

typedef struct
{
  gboolean is_hidden;
  gboolean is_filled;
  gboolean is_summary;     /* Its heading calls it a total or the like. */
  gboolean has_result;     /* One of its formulas has a value that is no placeholder. */
  guint32 placeholder_row; /* From 1: of its first formula that may hold a placeholder. */
  guint32 valueless_row;   /* From 1: of its first formula with no value at all. */
} Column;

typedef struct
{
  const TailorWorksheetCommons *commons;
  gboolean formats_numbers;
  TailorGrid *grid;
  Column *columns; /* MAX_COLUMNS of them. */
  gsize n_hidden_rows;
  gsize first_hidden_row; /* From 1. */

  /* The current row and cell. */
  gboolean row_is_hidden;
  gboolean row_is_summary;
  gsize column;
  gsize next_column;
  char type; /* s for a shared string, b for a truth, n for a number, and t for any other text. */
  const char *id_format; /* (nullable) */
  const char *format_code;
  gboolean has_formula;
} Sheet;

char *
tailor_worksheet_dup_id_format (const char *code)
{
  g_autoptr (GString) shown = g_string_new (NULL);
  gboolean quoted = FALSE;
  gsize n_digits = 0;

  for (const char *at = code; *at != '\0' && (quoted || *at != ';'); at++)
    {
      const gboolean escaped = !quoted && *at == '\\' && at[1] != '\0';
      const gboolean is_literal = quoted || escaped || *at == '-' || *at == ' ';

      at += escaped;
      if (*at == '"' && !escaped)
        quoted = !quoted;
      else if (is_literal == (*at == '0'))
        return NULL;
      else
        {
          n_digits += *at == '0';
          g_string_append_c (shown, *at);
        }
    }

  return n_digits >= 2 && shown->len <= MAX_FORMAT_LENGTH ? g_strdup (shown->str) : NULL;
}

/* Writes the digits in @text into the places of @format, from the right. The first place takes all
 * that are left over. */
static void
apply_id_format (GString *text, const char *format)
{
  const char *first_place = strchr (format, '0');
  gsize n_left = text->len;

  for (const char *at = format + strlen (format); at-- > first_place;)
    if (*at == '0' && n_left > 0)
      n_left--;
    else
      g_string_insert_c (text, n_left, *at);
  g_string_prepend_len (text, format, first_place - format);
}

/* Whether @text starts with a word for a summary, and has no number that would make it an item. */
static gboolean
names_summary (const char *text)
{
  static const char *const words[] = { "total",   "totals",  "sum",        "mean",
                                       "average", "percent", "percentage", "grade",
                                       "rank",    "passed",  "score",      "%" };

  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    if (g_ascii_strncasecmp (text, words[i], strlen (words[i])) == 0
        && !g_ascii_isalpha (text[strlen (words[i])]))
      return strpbrk (text, "0123456789") == NULL;

  return FALSE;
}

static inline gboolean
is_called (const char *name, char letter)
{
  return name[0] == letter && name[1] == '\0';
}

static gboolean
start_row (Sheet *self, const TailorXmlAttributes *attributes)
{
  const char *reference = tailor_xml_get (attributes, "r");
  const guint64 number =
      *reference != '\0' ? g_ascii_strtoull (reference, NULL, 10) : self->grid->n_rows + 1;

  if (number <= self->grid->n_rows || number > MAX_ROWS)
    return FALSE;

  for (gsize row = self->grid->n_rows + 1; row < number; row++)
    tailor_grid_end_row (self->grid);
  self->next_column = 0;
  self->row_is_hidden = tailor_xml_get_flag (attributes, "hidden");
  self->row_is_summary = FALSE;

  return TRUE;
}

static void
end_row (Sheet *self)
{
  TailorGrid *grid = self->grid;

  tailor_grid_end_row (grid);
  if (self->row_is_hidden && grid->n_rows > 0
      && tailor_grid_count_filled (grid, grid->n_rows - 1) > 0 && self->n_hidden_rows++ == 0)
    self->first_hidden_row = grid->n_rows;
}

static void
hide_columns (Sheet *self, const TailorXmlAttributes *attributes)
{
  const guint64 first = g_ascii_strtoull (tailor_xml_get (attributes, "min"), NULL, 10);
  const guint64 last = g_ascii_strtoull (tailor_xml_get (attributes, "max"), NULL, 10);

  for (guint64 c = MAX (first, 1); c <= MIN (last, MAX_COLUMNS) && !self->columns[c - 1].is_hidden;
       c++)
    self->columns[c - 1].is_hidden = TRUE;
}

/* Nearly all of a sheet is cells, so their attributes are gone through once. */
static gboolean
start_cell (Sheet *self, const TailorXmlAttributes *attributes)
{
  const GPtrArray *formats = self->commons->id_formats;
  const char *reference = "", *type = "";
  guint64 style = 0;
  gsize number = 0;

  for (gsize i = 0; attributes->names[i] != NULL; i++)
    if (is_called (attributes->names[i], 'r'))
      reference = attributes->values[i];
    else if (is_called (attributes->names[i], 't'))
      type = attributes->values[i];
    else if (is_called (attributes->names[i], 's'))
      style = g_ascii_strtoull (attributes->values[i], NULL, 10);

  for (; g_ascii_isupper (*reference) && number <= MAX_COLUMNS; reference++)
    number = 26 * number + (*reference - 'A' + 1);
  self->column = number > 0 ? number - 1 : self->next_column;
  self->type = type[0] == '\0' ? 'n' : type[1] == '\0' ? type[0] : 't';
  self->id_format = style < formats->len ? formats->pdata[style] : NULL;
  self->format_code = style < formats->len ? self->commons->format_codes->pdata[style] : "";
  self->has_formula = FALSE;

  return self->column >= self->next_column && self->column < MAX_COLUMNS;
}

/* Programs that write formulas without calculating them give each no value, or else a 0. In a
 * summary that is no reason to refuse the sheet, but such a @value is emptied. */
static void
weigh_formula (Sheet *self, GString *value)
{
  Column *column = &self->columns[self->column];
  const guint32 row = self->grid->n_rows + 1;
  const gboolean is_doubtful =
      self->commons->awaits_calculation && (value->len == 0 || g_str_equal (value->str, "0"));

  if (column->is_summary || self->row_is_summary)
    g_string_truncate (value, is_doubtful ? 0 : value->len);
  /* A formula that gave text, even empty text, has a type. */
  else if (value->len == 0 && self->type == 'n')
    column->valueless_row = column->valueless_row > 0 ? column->valueless_row : row;
  else if (is_doubtful)
    column->placeholder_row = column->placeholder_row > 0 ? column->placeholder_row : row;
  else
    column->has_result = TRUE;
}

/* Returns: (transfer none) (nullable): the cell's text; NULL if it refers to no shared string. */
static const char *
show_cell (const Sheet *self, GString *value)
{
  if (self->type == 'b')
    return *value->str == '0' ? "FALSE" : "TRUE";
  if (self->type == 's')
    {
      const guint64 index = g_ascii_strtoull (value->str, NULL, 10);

      return index < tailor_labels_get_length (self->commons->strings)
                 ? tailor_labels_get (self->commons->strings, index)
                 : NULL;
    }

  if (self->type != 'n')
    tailor_xml_unescape (value);
  else if (self->id_format != NULL && strspn (value->str, "0123456789") == value->len)
    apply_id_format (value, self->id_format);
  else if (self->formats_numbers)
    {
      g_autofree char *shown = tailor_number_format_apply (
          self->format_code, g_ascii_strtod (value->str, NULL), self->commons->counts_from_1904);

      g_string_assign (value, shown);
    }

  return value->str;
}

static gboolean
end_cell (Sheet *self, GString *value)
{
  const char *text;

  self->next_column = self->column + 1;
  if (self->has_formula)
    weigh_formula (self, value);
  if (value->len == 0)
    return TRUE;

  text = show_cell (self, value);
  if (text == NULL)
    return FALSE;

  if (self->type != 'n' && self->grid->n_rows < HEADING_ROWS && self->column > 0)
    self->columns[self->column].is_summary |= names_summary (text);
  if (self->type != 'n' && self->column == 0)
    self->row_is_summary = names_summary (text);
  self->columns[self->column].is_filled = TRUE;
  tailor_grid_skip_to (self->grid, self->column);
  tailor_grid_add_string (self->grid, text);

  return TRUE;
}

static gboolean
start_cb (TailorPart *part, const char *element, const TailorXmlAttributes *attributes)
{
  Sheet *self = part->user_data;

  if (is_called (element, 'c'))
    {
      g_string_truncate (part->text, 0);
      return start_cell (self, attributes);
    }
  if (g_str_equal (element, "row") && part->depth == 3)
    return start_row (self, attributes);

  /* Some programs write an inline string's text as a value too. */
  if (is_called (element, 'v') || g_str_equal (element, "is"))
    g_string_truncate (part->text, 0);
  else if (is_called (element, 'f'))
    self->has_formula = TRUE;
  else if (g_str_equal (element, "col") && tailor_xml_get_flag (attributes, "hidden"))
    hide_columns (self, attributes);

  return TRUE;
}

static gboolean
end_cb (TailorPart *part, const char *element)
{
  if (g_str_equal (element, "row") && part->depth == 2)
    end_row (part->user_data);

  return !is_called (element, 'c') || end_cell (part->user_data, part->text);
}

/* Returns: (transfer full): A for column 0, and so on. */
static char *
dup_letters (gsize column)
{
  GString *letters = g_string_new (NULL);

  for (gsize number = column + 1; number > 0; number = (number - 1) / 26)
    g_string_prepend_c (letters, 'A' + (number - 1) % 26);

  return g_string_free (letters, FALSE);
}

static gboolean
check_formulas (const Sheet *self, GError **error)
{
  for (gsize c = 0; c < MAX_COLUMNS; c++)
    {
      const Column *column = &self->columns[c];
      const guint32 row = column->valueless_row > 0 || column->has_result ? column->valueless_row
                                                                          : column->placeholder_row;
      g_autofree char *letters = row > 0 ? dup_letters (c) : NULL;

      if (row > 0)
        {
          g_set_error (
              error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
              _ ("Cell %s%u holds a formula that was never calculated: the program that wrote the "
                 "file left that to a spreadsheet. Open the file in Excel or LibreOffice, "
                 "recalculate it, and save it."),
              letters, row);
          return FALSE;
        }
    }

  return TRUE;
}

static void
note_hidden (const Sheet *self, TailorReading *reading)
{
  g_autoptr (GPtrArray) hidden = g_ptr_array_new_with_free_func (g_free);

  for (gsize c = 0; c < MIN (self->grid->n_columns, MAX_COLUMNS); c++)
    if (self->columns[c].is_hidden && self->columns[c].is_filled)
      g_ptr_array_add (hidden, dup_letters (c));

  if (self->n_hidden_rows > 0)
    tailor_notes_add (
        reading->notes, TAILOR_NOTE_WARNING,
        ngettext ("%'zu row is hidden or filtered out in the sheet, and was read all the same: row "
                  "%zu. Delete it there if it should not count.",
                  "%'zu rows are hidden or filtered out in the sheet, and were read all the same. "
                  "The first is row %zu. Delete them there if they should not count.",
                  self->n_hidden_rows),
        self->n_hidden_rows, self->first_hidden_row);
  if (hidden->len > 0)
    {
      TailorNote *note = tailor_notes_add (
          reading->notes, TAILOR_NOTE_WARNING,
          ngettext ("%u column is hidden in the sheet, and was read all the same: %s.",
                    "%u columns are hidden in the sheet, and were read all the same: %s.",
                    hidden->len),
          hidden->len, tailor_reading_quote_all (reading, hidden));

      tailor_offers_add (note->offers, "exclude-items", NULL);
    }
}

TailorGrid *
tailor_worksheet_read (const TailorPackage *package,
                       const char *path,
                       const TailorWorksheetCommons *commons,
                       TailorReading *reading,
                       GError **error)
{
  g_autoptr (TailorGrid) grid = tailor_grid_new ();
  g_autofree Column *columns = g_new0 (Column, MAX_COLUMNS);
  Sheet self = { .commons = commons,
                 .formats_numbers = reading->formats_numbers,
                 .grid = grid,
                 .columns = columns };
  TailorPart part = { .start = start_cb, .end = end_cb, .user_data = &self, .grid = grid };

  if (!tailor_package_read_part (package, path, &part, error) || !check_formulas (&self, error))
    return NULL;

  note_hidden (&self, reading);

  return g_steal_pointer (&grid);
}
