#include "io/tailor-table-writer.h"

#include <locale.h>

#include "io/tailor-csv-writer.h"
#include "io/tailor-number.h"

/* A format whose columns are padded to line up. */
typedef struct
{
  const char *row_start;
  const char *between;
  const char *row_end;
  void (*escape) (GString *cell, char byte);
  TailorNotation notation;
} Style;

typedef struct
{
  const TailorTable *table;
  TailorTableFormat format;
  const Style *style;
  gsize *widths;
  GString *cell;
  GString *text;
} Layout;

static gboolean
is_text (const TailorTable *table, gsize column)
{
  return tailor_table_get_column (table, column)->kind == TAILOR_COLUMN_TEXT;
}

/* A spreadsheet reads pasted numbers with the decimal mark of its locale. */
static void
add_pasted_number (TailorCsvWriter *writer, double value)
{
  char text[TAILOR_NUMBER_SIZE];

  tailor_number_serialize (text, value);
  if (g_str_equal (localeconv ()->decimal_point, ","))
    g_strdelimit (text, ".", ',');
  tailor_csv_writer_add_label (writer, text);
}

static gboolean
write_separated (const TailorTable *table,
                 gboolean for_pasting,
                 GOutputStream *stream,
                 GCancellable *cancellable,
                 GError **error)
{
  g_autoptr (TailorCsvWriter) writer =
      tailor_csv_writer_new (stream, for_pasting ? '\t' : ',', cancellable);
  const gsize n_columns = tailor_table_get_n_columns (table);

  for (gsize c = 0; c < n_columns; c++)
    {
      const TailorColumn *column = tailor_table_get_column (table, c);

      tailor_csv_writer_add_label (writer, for_pasting ? column->title : column->key);
    }
  for (gsize row = 0; tailor_csv_writer_end_row (writer) && row < tailor_table_get_n_rows (table);
       row++)
    for (gsize c = 0; c < n_columns; c++)
      if (is_text (table, c))
        tailor_csv_writer_add_label (writer, tailor_table_get_text (table, row, c));
      else if (for_pasting)
        add_pasted_number (writer, tailor_table_get_number (table, row, c));
      else
        tailor_csv_writer_add_number (writer, tailor_table_get_number (table, row, c));

  return tailor_csv_writer_finish (writer, error);
}

static void
escape_plain (GString *cell, char byte)
{
  g_string_append_c (cell, byte);
}

static void
escape_markdown (GString *cell, char byte)
{
  if (strchr ("\\`*_[]<>|&~$", byte) != NULL)
    g_string_append_c (cell, '\\');
  g_string_append_c (cell, byte);
}

static void
escape_latex (GString *cell, char byte)
{
  static const char named[] = "\\~^<>|";
  static const char *const names[] = { "backslash", "asciitilde", "asciicircum",
                                       "less",      "greater",    "bar" };
  const char *place = strchr (named, byte);

  if (place != NULL)
    g_string_append_printf (cell, "\\text%s{}", names[place - named]);
  else if (strchr ("&%$#_{}", byte) != NULL)
    g_string_append_printf (cell, "\\%c", byte);
  /* At the start of a row these would be taken as arguments of the line break before it. */
  else if (byte == '[' || byte == '*')
    g_string_append_printf (cell, "{%c}", byte);
  else
    g_string_append_c (cell, byte);
}

/* Fills self->cell, and returns its width on a terminal. Line 0 is the header. */
static gsize
render_cell (Layout *self, gsize line, gsize column)
{
  const TailorColumn *spec = tailor_table_get_column (self->table, column);
  const gboolean number = line > 0 && spec->kind != TAILOR_COLUMN_TEXT;
  g_autofree char *text = NULL;
  gsize width = 0;

  if (line == 0)
    text = g_strdup (spec->title);
  else
    text = tailor_table_format_in (self->table, line - 1, column, self->style->notation);

  g_string_truncate (self->cell, 0);
  for (const char *at = text; *at != '\0'; at++)
    if (number && at == text && *at == '-' && self->format == TAILOR_TABLE_FORMAT_LATEX)
      g_string_append (self->cell, "$-$");
    else
      self->style->escape (self->cell, g_ascii_iscntrl (*at) ? ' ' : *at);

  for (const char *at = self->cell->str; *at != '\0'; at = g_utf8_next_char (at))
    if (!g_unichar_iszerowidth (g_utf8_get_char (at)))
      width += g_unichar_iswide (g_utf8_get_char (at)) ? 2 : 1;

  return width;
}

static void
append_repeated (GString *text, char byte, gsize n)
{
  while (n-- > 0)
    g_string_append_c (text, byte);
}

static void
append_line (Layout *self, gsize line)
{
  const gsize n_columns = tailor_table_get_n_columns (self->table);

  g_string_append (self->text, self->style->row_start);
  for (gsize c = 0; c < n_columns; c++)
    {
      const gsize padding = self->widths[c] - render_cell (self, line, c);
      const gboolean ragged = c + 1 == n_columns && self->format == TAILOR_TABLE_FORMAT_TEXT;

      g_string_append (self->text, c > 0 ? self->style->between : "");
      append_repeated (self->text, ' ', is_text (self->table, c) ? 0 : padding);
      g_string_append (self->text, self->cell->str);
      append_repeated (self->text, ' ', is_text (self->table, c) && !ragged ? padding : 0);
    }
  g_string_append (self->text, self->style->row_end);
}

static void
append_header (Layout *self)
{
  const gsize n_columns = tailor_table_get_n_columns (self->table);

  if (self->format == TAILOR_TABLE_FORMAT_LATEX)
    {
      g_string_append (self->text, "\\begin{tabular}{");
      for (gsize c = 0; c < n_columns; c++)
        g_string_append_c (self->text, is_text (self->table, c) ? 'l' : 'r');
      g_string_append (self->text, "}\n\\toprule\n");
    }

  append_line (self, 0);

  if (self->format == TAILOR_TABLE_FORMAT_LATEX)
    g_string_append (self->text, "\\midrule\n");
  if (self->format == TAILOR_TABLE_FORMAT_MARKDOWN)
    {
      for (gsize c = 0; c < n_columns; c++)
        {
          g_string_append (self->text, is_text (self->table, c) ? "|:" : "|-");
          append_repeated (self->text, '-', self->widths[c]);
          g_string_append_c (self->text, is_text (self->table, c) ? '-' : ':');
        }
      g_string_append (self->text, "|\n");
    }
}

static gboolean
write_aligned (const TailorTable *table,
               TailorTableFormat format,
               GOutputStream *stream,
               GCancellable *cancellable,
               GError **error)
{
  static const Style styles[] = {
    [TAILOR_TABLE_FORMAT_MARKDOWN] = { "| ", " | ", " |\n", escape_markdown,
                                       TAILOR_NOTATION_PLAIN },
    [TAILOR_TABLE_FORMAT_LATEX] = { "", " & ", " \\\\\n", escape_latex, TAILOR_NOTATION_PLAIN },
    [TAILOR_TABLE_FORMAT_TEXT] = { "", "  ", "\n", escape_plain, TAILOR_NOTATION_LOCAL },
  };
  const gsize n_rows = tailor_table_get_n_rows (table);
  g_autofree gsize *widths = g_new0 (gsize, tailor_table_get_n_columns (table));
  g_autoptr (GString) cell = g_string_new (NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  Layout layout = { table, format, &styles[format], widths, cell, text };

  for (gsize line = 0; line <= n_rows; line++)
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      for (gsize c = 0; c < tailor_table_get_n_columns (table); c++)
        {
          const gsize width = render_cell (&layout, line, c);

          widths[c] = MAX (widths[c], width);
        }
    }

  append_header (&layout);
  for (gsize line = 1; line <= n_rows; line++)
    {
      if (!g_output_stream_write_all (stream, text->str, text->len, NULL, cancellable, error))
        return FALSE;
      g_string_truncate (text, 0);
      append_line (&layout, line);
    }
  if (format == TAILOR_TABLE_FORMAT_LATEX)
    g_string_append (text, "\\bottomrule\n\\end{tabular}\n");

  return g_output_stream_write_all (stream, text->str, text->len, NULL, cancellable, error);
}

gboolean
tailor_table_write (const TailorTable *table,
                    TailorTableFormat format,
                    GOutputStream *stream,
                    GCancellable *cancellable,
                    GError **error)
{
  if (format == TAILOR_TABLE_FORMAT_CSV || format == TAILOR_TABLE_FORMAT_TSV)
    return write_separated (table, format == TAILOR_TABLE_FORMAT_TSV, stream, cancellable, error);

  return write_aligned (table, format, stream, cancellable, error);
}

gboolean
tailor_table_write_csv (GOutputStream *stream,
                        gconstpointer table,
                        GCancellable *cancellable,
                        GError **error)
{
  return tailor_table_write (table, TAILOR_TABLE_FORMAT_CSV, stream, cancellable, error);
}

char *
tailor_table_to_text (const TailorTable *table, TailorTableFormat format)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();

  tailor_table_write (table, format, stream, NULL, NULL);
  g_output_stream_write (stream, "", 1, NULL, NULL);
  g_output_stream_close (stream, NULL, NULL);

  return g_memory_output_stream_steal_data (G_MEMORY_OUTPUT_STREAM (stream));
}
