#include "io/containers/tailor-delimited.h"

#include <csv.h>
#include <glib/gi18n.h>

#include "io/containers/tailor-lines.h"
#include "io/containers/tailor-short-cells.h"

#define SAMPLE_LINES 64
#define MAX_CELL_BYTES (1 << 20)
/* A short cut of fewer bytes does not pay, and is then tried ever more rarely. */
#define WORTHWHILE_BYTES 16
#define MAX_BYTES_BETWEEN_TRIES 4096
/* The part of a reading's progress that parsing takes. */
#define PARSING_SHARE 0.8

static const char separator_bytes[] = "\0\t;|, ";

typedef struct
{
  TailorGrid *grid;
  gsize cells_at_return; /* The cells read when a carriage return last ended a row. */
  struct csv_parser parser;
  gboolean padded;      /* Runs of spaces separate, so there are no empty cells. */
  gboolean stray_quote; /* The current cell has a quotation mark out of place. */
  gsize runaway_row;    /* From 1: the first in which such a cell ran past its line, or 0. */
  TailorShortCells short_cells;
} Parse;

/* How often a separator occurs in each of the first rows that are not blank. */
typedef struct
{
  gsize counts[SAMPLE_LINES];
  gsize n_lines;
} Tally;

/* Returns the closing mark of the quoted cell that opens at @at, which may be lines further on. For
 * a mark that opens no cell, or one that is never closed, returns @at. */
static const char *
skip_quoted (const char *at, const TailorLines *line, char separator)
{
  const char *before = at, *end;

  while (before > line->text && before[-1] == ' ' && separator != ' ')
    before--;
  if (before > line->text && before[-1] != separator && strchr ("\t;|,\"", before[-1]) == NULL)
    return at;

  end = memchr (at + 1, '"', line->limit - at - 1);

  return end != NULL ? end : at;
}

static void
tally_init (Tally *self, const char *head, gsize size, char separator)
{
  TailorLines lines = { .next = head, .limit = head + size };

  *self = (Tally){ 0 };
  while (self->n_lines < SAMPLE_LINES && tailor_lines_next (&lines))
    {
      const gboolean is_blank = tailor_lines_is_blank (&lines);

      for (const char *at = lines.text; at < lines.text + lines.length; at++)
        {
          self->counts[self->n_lines] += *at == separator;
          if (*at == '"')
            at = skip_quoted (at, &lines, separator);
          /* The row goes on in the line where the quoted cell ends. */
          if (at >= lines.text + lines.length)
            {
              lines.next = at;
              tailor_lines_next (&lines);
            }
        }
      self->n_lines += !is_blank;
    }
}

/* The most lines that agree on a count above 0. */
static gsize
tally_agreement (const Tally *self)
{
  gsize best = 0;

  for (gsize i = 0; i < self->n_lines; i++)
    {
      gsize n = 0;

      for (gsize k = i; k < self->n_lines; k++)
        n += self->counts[i] > 0 && self->counts[k] == self->counts[i];
      best = MAX (best, n);
    }

  return best;
}

/* Titles may outnumber the rows of a small table, but the table comes last. */
static gboolean
tally_is_plausible (const Tally *self)
{
  gsize n_with = 0;

  for (gsize i = 0; i < self->n_lines; i++)
    n_with += self->counts[i] > 0;

  return 2 * n_with > self->n_lines - (n_with >= 2)
         || (n_with >= 2 && self->counts[self->n_lines - 1] > 0
             && self->counts[self->n_lines - 2] > 0);
}

TailorSeparator
tailor_delimited_find_separator (const char *head, gsize size)
{
  TailorSeparator best = TAILOR_SEPARATOR_AUTO;
  gsize best_agreement = 0;

  for (TailorSeparator s = TAILOR_SEPARATOR_TAB; s <= TAILOR_SEPARATOR_COMMA; s++)
    {
      Tally tally;

      tally_init (&tally, head, size, separator_bytes[s]);
      if (tally_is_plausible (&tally) && tally_agreement (&tally) > best_agreement)
        {
          best = s;
          best_agreement = tally_agreement (&tally);
        }
    }

  return best;
}

/* Whether each space separates, so that two in a row enclose an empty cell, as against padding. */
static gboolean
has_single_spaces (const char *head, gsize size)
{
  TailorLines first = { .next = head, .limit = head + size };
  Tally tally;

  tally_init (&tally, head, size, ' ');

  return tailor_lines_next (&first) && first.length > 0 && first.text[0] != ' '
         && memmem (first.text, first.length, "  ", 2) == NULL
         && tally_agreement (&tally) == tally.n_lines;
}

static void
cell_cb (void *text, size_t length, void *user_data)
{
  Parse *parse = user_data;

  if (text == NULL)
    return;

  if (G_UNLIKELY (parse->stray_quote) && parse->runaway_row == 0
      && (memchr (text, '\n', length) != NULL || memchr (text, '\r', length) != NULL))
    parse->runaway_row = parse->grid->n_rows + 1;
  parse->stray_quote = FALSE;
  tailor_grid_add (parse->grid, text, length);
}

static void
row_cb (int terminator, void *user_data)
{
  Parse *parse = user_data;

  if (terminator != '\n' || parse->cells_at_return != parse->grid->n_cells)
    tailor_grid_end_row (parse->grid);
  parse->cells_at_return = terminator == '\r' ? parse->grid->n_cells : G_MAXSIZE;
}

static gboolean
refuse_open_quote (const Parse *self, GError **error)
{
  return tailor_input_error (
      error,
      _ ("Row %zu has a quotation mark that is never closed, or a cell of over a megabyte. Mend "
         "it, or export the file again if it was cut short."),
      self->runaway_row > 0 ? self->runaway_row : self->grid->n_rows + 1);
}

/* A stray quotation mark is harmless within a line. But after "Tommy" Lee, libcsv's lenient mode
 * takes the cell for still open, and swallows rows up to the next mark. So it is kept strict, to
 * find such marks, and is lenient for one byte at a time. */
static gboolean
parse_bytes (Parse *self, const char *at, const char *end)
{
  struct csv_parser *parser = &self->parser;

  while ((at += csv_parse (parser, at, end - at, cell_cb, row_cb, self)) < end)
    {
      const int options = csv_get_opts (parser);

      self->stray_quote = TRUE;
      csv_set_opts (parser, options & ~CSV_STRICT);
      if (csv_parse (parser, at++, 1, cell_cb, row_cb, self) != 1)
        return FALSE;
      csv_set_opts (parser, options);
    }

  return self->runaway_row == 0;
}

/* The short cut may start wherever libcsv has just taken a separator for the end of a cell. */
static gboolean
parse_chunk (Parse *self, const char *at, const char *end)
{
  const char separator = csv_get_delim (&self->parser);
  const char *stop;

  for (gssize distance = 0;
       !self->padded && end - at > distance
       && (stop = memchr (at + distance, separator, end - at - distance)) != NULL;)
    {
      gsize n_cells;

      if (!parse_bytes (self, at, stop))
        return FALSE;
      n_cells = self->grid->n_cells;
      if (!parse_bytes (self, stop, stop + 1))
        return FALSE;
      at = self->grid->n_cells > n_cells
               ? tailor_short_cells_add (&self->short_cells, self->grid, stop + 1, end, separator)
               : stop + 1;
      distance = at - stop > WORTHWHILE_BYTES ? 0 : MIN (2 * distance + 1, MAX_BYTES_BETWEEN_TRIES);
    }

  return parse_bytes (self, at, end);
}

static gboolean
feed (Parse *self,
      GBufferedInputStream *stream,
      goffset size,
      TailorContext *context,
      GError **error)
{
  struct csv_parser *parser = &self->parser;
  const TailorGrid *grid = self->grid;
  gssize n_read = 1;

  for (gsize done = 0, n; n_read > 0; done += n)
    {
      const char *data = g_buffered_input_stream_peek_buffer (stream, &n);

      if (!parse_chunk (self, data, data + n) || csv_get_buffer_size (parser) > MAX_CELL_BYTES)
        return refuse_open_quote (self, error);
      if (!tailor_grid_check (grid, error) || !tailor_context_check (context, error))
        return FALSE;
      tailor_context_report (context, size > 0 ? PARSING_SHARE * MIN ((double) done / size, 1) : -1,
                             NULL);
      g_input_stream_skip (G_INPUT_STREAM (stream), n, NULL, NULL);
      n_read = g_buffered_input_stream_fill (stream, -1, tailor_context_get_cancellable (context),
                                             error);
    }
  if (n_read < 0)
    return FALSE;

  if (csv_fini (parser, cell_cb, row_cb, self) != 0 || self->runaway_row > 0)
    return refuse_open_quote (self, error);

  return tailor_grid_check (grid, error);
}

TailorGrid *
tailor_delimited_read (GBufferedInputStream *stream,
                       goffset size,
                       TailorSeparator separator,
                       TailorReading *reading,
                       GError **error)
{
  g_autoptr (TailorGrid) grid = tailor_grid_new ();
  gsize n;
  const char *head = g_buffered_input_stream_peek_buffer (stream, &n);
  g_autofree Parse *parse = g_new0 (Parse, 1);
  gboolean done;

  grid->is_delimited = TRUE;
  parse->grid = grid;
  parse->cells_at_return = G_MAXSIZE;
  parse->padded = separator == TAILOR_SEPARATOR_SPACES && !has_single_spaces (head, n);
  csv_init (&parse->parser,
            CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL | (parse->padded ? CSV_EMPTY_IS_NULL : 0));
  csv_set_delim (&parse->parser, separator_bytes[separator]);
  csv_set_blk_size (&parse->parser, MAX_CELL_BYTES / 16);
  done = feed (parse, stream, size, reading->context, error);
  csv_free (&parse->parser);

  return done ? g_steal_pointer (&grid) : NULL;
}
