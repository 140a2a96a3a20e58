/* A table on paper, with level rules only and its header repeated on each page. */

#include "report/tailor-typesetter.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_ROWS 250 /* A longer table is data. */
#define MAX_COLUMNS 40
#define HEADER G_MAXSIZE /* Stands for the header where a row is asked for. */
#define GAP 12.0
#define PADDING 2.5
#define SCALE 0.88

typedef struct
{
  TailorTypesetter *document;
  const TailorTable *table;
  gsize n_rows;
  double widths[MAX_COLUMNS];
  gsize n_keys; /* The first columns, which every part of the table repeats. */
  gsize first;  /* The columns that follow them in this part. */
  gsize end;
  double stretch;
} Typesetter;

static char *
get_cell (const Typesetter *self, gsize row, gsize column)
{
  return row == HEADER ? g_strdup (tailor_table_get_column (self->table, column)->title)
                       : tailor_table_format (self->table, row, column);
}

/* A title wraps between its words, rather than widen its column much. */
static double
measure_column (const Typesetter *self, gsize column)
{
  TailorText *text = self->document->text;
  const char *title = tailor_table_get_column (self->table, column)->title;
  g_auto (GStrv) words = g_strsplit (title, " ", -1);
  const TailorTextStyle bold = { SCALE, TRUE }, plain = { SCALE };
  double width = 0.5 * tailor_text_measure (text, title, &bold, NULL);

  for (char **word = words; *word != NULL; word++)
    width = fmax (width, tailor_text_measure (text, *word, &bold, NULL));
  for (gsize row = 0; row < self->n_rows; row++)
    {
      g_autofree char *cell = get_cell (self, row, column);

      width = fmax (width, tailor_text_measure (text, cell, &plain, NULL));
    }

  return fmin (width + 1, (self->document->width - GAP) / 2 - 1);
}

static gsize
get_next_column (const Typesetter *self, gsize column)
{
  return column + 1 == self->n_keys ? self->first : column + 1;
}

/* Returns the height of the row's text. */
static double
set_row (const Typesetter *self, gsize row, gboolean draw)
{
  TailorTypesetter *document = self->document;
  double x = 0, tallest = 0, height;

  for (gsize column = 0; column < self->end; column = get_next_column (self, column))
    {
      g_autofree char *cell = get_cell (self, row, column);
      gboolean number = tailor_table_get_column (self->table, column)->kind != TAILOR_COLUMN_TEXT;
      double width = self->widths[column] * self->stretch;
      const TailorTextStyle style = { SCALE, row == HEADER, width, 8, number };

      if (draw)
        height = tailor_typesetter_place_text (document, cell, &style, TAILOR_COLOUR_INK,
                                               x + number * width, document->y + PADDING);
      else
        tailor_text_measure (document->text, cell, &style, &height);
      tallest = fmax (tallest, height);
      x += width + GAP;
    }

  return tallest + 2 * PADDING;
}

static void
draw_rule (const Typesetter *self, TailorColour colour, double thickness)
{
  double width = -GAP;

  for (gsize column = 0; column < self->end; column = get_next_column (self, column))
    width += GAP + self->widths[column] * self->stretch;
  tailor_typesetter_place_rule (self->document, colour, 0, width, thickness);
}

static void
draw_header (const Typesetter *self)
{
  draw_rule (self, TAILOR_COLOUR_INK, 0.9);
  self->document->y += set_row (self, HEADER, TRUE) + 1;
  draw_rule (self, TAILOR_COLOUR_INK, 0.5);
}

static void
draw_part (const Typesetter *self)
{
  TailorTypesetter *document = self->document;

  tailor_typesetter_reserve (document, 85);
  draw_header (self);
  for (gsize row = 0; row < self->n_rows; row++)
    {
      if (tailor_typesetter_reserve (document, set_row (self, row, FALSE)))
        draw_header (self);
      else if (row > 0)
        draw_rule (self, TAILOR_COLOUR_GRID, 0.5);
      document->y += set_row (self, row, TRUE);
    }
  draw_rule (self, TAILOR_COLOUR_INK, 0.9);
  document->y += 9;
}

/* Whether the key columns tell all rows apart. */
static gboolean
has_distinct_rows (const Typesetter *self)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (gsize row = 0; row < self->n_rows; row++)
    {
      GString *key = g_string_new (NULL);

      for (gsize column = 0; column < self->n_keys; column++)
        {
          g_autofree char *cell = get_cell (self, row, column);

          g_string_append_printf (key, "%s\t", cell);
        }
      if (!g_hash_table_add (seen, g_string_free (key, FALSE)))
        return FALSE;
    }

  return TRUE;
}

/* The key columns take at most half of the page. */
static void
choose_keys (Typesetter *self, gsize n_columns)
{
  double width = self->widths[0] + GAP;

  for (self->n_keys = 1; self->n_keys < n_columns && !has_distinct_rows (self); self->n_keys++)
    {
      width += self->widths[self->n_keys] + GAP;
      if (width > self->document->width / 2)
        break;
    }
  self->end = self->n_keys;
}

/* Takes the next columns that fit across the page, and at least one. */
static void
choose_columns (Typesetter *self, gsize n_columns)
{
  double total = 0, room = self->document->width + GAP;

  for (gsize column = 0; column < self->n_keys; column++)
    {
      total += self->widths[column];
      room -= GAP;
    }
  for (self->first = self->end; self->end < n_columns; self->end++)
    {
      if (self->end > self->first && total + GAP + self->widths[self->end] > room)
        break;
      total += self->widths[self->end];
      room -= GAP;
    }
  self->stretch = fmin (room / total, 2);
}

static void
note_omission (TailorTypesetter *self, const char *format, const TailorTable *table, gsize count)
{
  g_autofree char *number = tailor_format_number (count, TAILOR_COLUMN_NUMBER, 0);
  g_autofree char *text = g_strdup_printf (format, tailor_table_get_title (table), number);

  self->y += 4;
  tailor_typesetter_add_text (self, TAILOR_PARAGRAPH_ASIDE, text);
}

void
tailor_typesetter_add_table (TailorTypesetter *self, const TailorTable *table)
{
  const gsize n_rows = tailor_table_get_n_rows (table),
              n_columns = tailor_table_get_n_columns (table);
  const gsize n_shown = MIN (n_columns, MAX_COLUMNS);
  Typesetter typesetter = { self, table, n_rows };

  if (n_rows > MAX_ROWS)
    note_omission (self, _ ("The table “%s” has %s rows, and is not printed. Export it as CSV."),
                   table, n_rows);
  if (n_rows == 0 || n_rows > MAX_ROWS || n_columns == 0)
    return;

  tailor_typesetter_add_text (self, TAILOR_PARAGRAPH_HEADING, tailor_table_get_title (table));
  for (gsize column = 0; column < n_shown; column++)
    typesetter.widths[column] = measure_column (&typesetter, column);
  choose_keys (&typesetter, n_shown);
  do
    {
      choose_columns (&typesetter, n_shown);
      draw_part (&typesetter);
    }
  while (typesetter.end < n_shown);

  if (n_columns > n_shown)
    note_omission (self,
                   _ ("The table “%s” has %s more columns. Export it as CSV for all of them."),
                   table, n_columns - n_shown);
}
