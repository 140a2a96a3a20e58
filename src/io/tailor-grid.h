/* The table that every container is read into, before anything is known of what it means.
 *
 * A cell is one byte. An ASCII character is its own code; each column has codes for its first 127
 * longer texts; and further texts, such as ids, are kept in row order beside the codes. Rows may
 * differ in width, and empty ones are kept, so that messages can count as a spreadsheet does. In a
 * large table, long rows that hold little are packed: see tailor-packed-rows.h. */

#pragma once

#include "core/tailor-error.h"
#include "io/tailor-packed-rows.h"

#define TAILOR_N_CODES 256
#define TAILOR_CODE_EMPTY 0
#define TAILOR_CODE_SPILLED 255

typedef struct
{
  guint32 first_cell;
  guint32 first_spilled;
} TailorGridRow;

typedef struct
{
  gsize n_rows;
  gsize n_columns; /* Of the widest row. */

  /* What the container knows. */
  gboolean has_header;    /* Row 0 names the columns. */
  gboolean is_delimited;  /* A row that is too short has lost cells, not just ended early. */
  gboolean is_transposed; /* Messages swap rows and columns. */
  gboolean lacks_scaling; /* Item parameters whose D is as likely 1.7 as 1. */
  gsize first_item;       /* Where n_items is not 0, these columns are the items. */
  gsize n_items;
  gssize weight_column; /* The column that the file declares as its rows' weights, or -1. */
  gssize row_shift;     /* Added to the numbers in messages. */
  gssize column_shift;

  /*< private >*/
  guint8 *codes;
  gsize n_cells;
  gsize cells_room;
  TailorGridRow *rows; /* One more than n_rows: the last is being filled. */
  gsize rows_room;
  TailorPackedRows *packed; /* (nullable). Its rows have no cells among the codes. */
  char *spilled;
  gsize n_spilled;
  gsize spilled_room;
  GArray *columns;
  GStringChunk *words;
  gsize word_bytes;
  gboolean
      borrows_text; /* The row being filled has one spilled text, which is the previous row's. */
  gboolean too_large;
  gboolean binary;
  char characters[128][2];
} TailorGrid;

TailorGrid *tailor_grid_new (void);
void tailor_grid_free (TailorGrid *self);

/* Adds a cell to the row being filled, without the white space around it. */
void tailor_grid_add_text (TailorGrid *self, const char *text, gsize length);
void tailor_grid_add_string (TailorGrid *self, const char *text);
/* Adds empty cells until the next one is in @column. */
void tailor_grid_skip_to (TailorGrid *self, gsize column);
void tailor_grid_end_row (TailorGrid *self);
/* For writing codes directly: returns where the next goes, with room for @n, or NULL if that is
 * past the limits. Committing makes those before @end part of the row being filled. */
guint8 *tailor_grid_reserve (TailorGrid *self, gsize n);
/* Fails once the cells were binary or past the limits. Readers ask now and then, and at the end. */
gboolean tailor_grid_check (const TailorGrid *self, GError **error);

/* Records that the container gives @text in @column a value label. */
void
tailor_grid_set_value_label (TailorGrid *self, gsize column, const char *text, const char *label);
/* Returns: (transfer none) (nullable) */
const char *tailor_grid_get_value_label (const TailorGrid *self, gsize column, const char *text);

/* The same for what the container says of a whole column: SPSS's variable label. */
void tailor_grid_set_column_label (TailorGrid *self, gsize column, const char *label);
/* Returns: (transfer none) (nullable) */
const char *tailor_grid_get_column_label (const TailorGrid *self, gsize column);

/* Both return (transfer none) bytes in the file's encoding. A cell past its row's end is "". */
const char *tailor_grid_get_text (const TailorGrid *self, gsize row, gsize column);
const char *tailor_grid_get_code_text (const TailorGrid *self, gsize column, guint8 code);
/* The number of cells in @row that are not empty. */
gsize tailor_grid_count_filled (const TailorGrid *self, gsize row);

/* Writes the codes of @row to @codes, and empty cells after them up to @n_columns. */
void tailor_grid_copy_row (const TailorGrid *self, gsize row, gsize n_columns, guint8 *codes);

/* A copy with rows and columns swapped. Rows before @first_row come out empty, and that row
 * is first moved @indent cells to the right. */
TailorGrid *tailor_grid_transpose (const TailorGrid *self, gsize first_row, gsize indent);

/* tailor_grid_add_text() with the usual case inline. */
static inline void
tailor_grid_add (TailorGrid *self, const char *text, gsize length)
{
  if (G_LIKELY (length == 1 && (gint8) text[0] > ' ' && self->n_cells < self->cells_room))
    self->codes[self->n_cells++] = text[0];
  else
    tailor_grid_add_text (self, text, length);
}

static inline void
tailor_grid_commit (TailorGrid *self, const guint8 *end)
{
  self->n_cells = end - self->codes;
}

/* Where the next code goes. */
static inline guint8 *
tailor_grid_get_end (TailorGrid *self)
{
  return self->codes + self->n_cells;
}

/* tailor_grid_check() without the message. */
static inline gboolean
tailor_grid_is_sound (const TailorGrid *self)
{
  return !self->binary && !self->too_large;
}

/* The codes of the row being filled. */
static inline const guint8 *
tailor_grid_get_open_row (const TailorGrid *self)
{
  return self->codes + self->rows[self->n_rows].first_cell;
}

/* The first of the texts that @row has spilled. */
static inline const char *
tailor_grid_peek_spilled (const TailorGrid *self, gsize row)
{
  return self->spilled + self->rows[row].first_spilled;
}

static inline gsize
tailor_grid_get_width (const TailorGrid *self, gsize row)
{
  const gsize width = self->rows[row + 1].first_cell - self->rows[row].first_cell;

  return G_UNLIKELY (width == 0) && tailor_packed_rows_has (self->packed, row) ? self->packed->width
                                                                               : width;
}

static inline guint8
tailor_grid_get_code (const TailorGrid *self, gsize row, gsize column)
{
  const gsize first = self->rows[row].first_cell;

  if (G_LIKELY (column < self->rows[row + 1].first_cell - first))
    return self->codes[first + column];

  return self->packed != NULL ? tailor_packed_rows_get_code (self->packed, row, column)
                              : TAILOR_CODE_EMPTY;
}

/* The codes of @row in @n_columns at least: its own, past which eight bytes can be read, or else a
 * copy in @scratch. */
static inline const guint8 *
tailor_grid_read_row (const TailorGrid *self, gsize row, gsize n_columns, guint8 *scratch)
{
  if (G_LIKELY (self->rows[row + 1].first_cell - self->rows[row].first_cell >= n_columns))
    return self->codes + self->rows[row].first_cell;

  tailor_grid_copy_row (self, row, n_columns, scratch);

  return scratch;
}

/* Starts a row, for which there is room, with the first cell of the row before, which has one. */
static inline void
tailor_grid_repeat_first_cell (TailorGrid *self)
{
  TailorGridRow *row = &self->rows[self->n_rows];
  const guint8 code = tailor_grid_get_code (self, self->n_rows - 1, 0);

  self->codes[self->n_cells++] = code;
  self->borrows_text = code == TAILOR_CODE_SPILLED;
  if (self->borrows_text)
    row->first_spilled = row[-1].first_spilled;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorGrid, tailor_grid_free)
