/* A table on paper, with level rules only and its header repeated on each page. */

#include "report/tailor-typesetter.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_ROWS 120 /* A longer table is data, and shows only its start. */
#define SAMPLE_ROWS 20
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
  gsize first; /* The columns that now follow column 0. */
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

/* Returns the height of the row's text. */
static double
set_row (const Typesetter *self, gsize row, gboolean draw)
{
  TailorTypesetter *document = self->document;
  double x = 0, tallest = 0, height;

  tailor_theme_set_source (&document->theme, document->cr, TAILOR_COLOUR_INK, 1);
  for (gsize column = 0; column < self->end; column = MAX (column + 1, self->first))
    {
      g_autofree char *cell = get_cell (self, row, column);
      gboolean number = tailor_table_get_column (self->table, column)->kind != TAILOR_COLUMN_TEXT;
      double width = self->widths[column] * self->stretch;
      const TailorTextStyle style = { SCALE, row == HEADER, width, 8, number };

      if (draw)
        height = tailor_text_draw (document->text, document->cr, cell, &style, x + number * width,
                                   document->y + PADDING);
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
  TailorTypesetter *document = self->document;
  double width = self->widths[0] * self->stretch;

  for (gsize column = self->first; column < self->end; column++)
    width += GAP + self->widths[column] * self->stretch;
  tailor_theme_set_source (&document->theme, document->cr, colour, 1);
  cairo_rectangle (document->cr, 0, document->y - thickness / 2, width, thickness);
  cairo_fill (document->cr);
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

/* Takes the next columns that fit across the page. */
static void
choose_columns (Typesetter *self, gsize n_columns)
{
  double total = self->widths[0], room = self->document->width;

  for (self->first = self->end; self->end < n_columns; self->end++)
    {
      if (total + GAP + self->widths[self->end] > room)
        break;
      total += self->widths[self->end];
      room -= GAP;
    }
  self->stretch = fmin (room / total, 2);
}

void
tailor_typesetter_add_table (TailorTypesetter *self, const TailorTable *table)
{
  gsize n_rows = tailor_table_get_n_rows (table), n_columns = tailor_table_get_n_columns (table);
  Typesetter typesetter = { self, table, n_rows > MAX_ROWS ? SAMPLE_ROWS : n_rows, .end = 1 };
  g_autofree char *rest = NULL;

  if (n_rows == 0 || n_columns == 0)
    return;

  tailor_typesetter_add_text (self, TAILOR_PARAGRAPH_HEADING, tailor_table_get_title (table));
  for (gsize column = 0; column < MIN (n_columns, MAX_COLUMNS); column++)
    typesetter.widths[column] = measure_column (&typesetter, column);
  do
    {
      choose_columns (&typesetter, MIN (n_columns, MAX_COLUMNS));
      draw_part (&typesetter);
    }
  while (typesetter.end < MIN (n_columns, MAX_COLUMNS));

  if (n_rows <= MAX_ROWS && n_columns <= MAX_COLUMNS)
    return;

  rest = g_strdup_printf (
      _ ("This is the start of a table of %lu × %lu cells. Export it as CSV for all of them."),
      (gulong) n_rows, (gulong) n_columns);
  tailor_typesetter_add_text (self, TAILOR_PARAGRAPH_ASIDE, rest);
}
