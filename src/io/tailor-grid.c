#include "io/tailor-grid.h"

#include <glib/gi18n.h>

#include "data/tailor-answers.h"

#define FIRST_WORD 128
#define MAX_WORDS (TAILOR_CODE_SPILLED - FIRST_WORD)
#define PADDING 8

/* Room for the largest matrix, either way round, and for other columns beside it. */
#define MAX_CELLS ((gsize) TAILOR_MAX_CELLS / 4 * 5)
#define MAX_DIFFERENCES ((gsize) TAILOR_MAX_COMPACT_ANSWERS / 2 * 5)
#define MAX_PACKED_CELLS ((gsize) 1 << 34)
#define MAX_COLUMNS (TAILOR_MAX_PERSONS + 1000)
#define MAX_ROWS ((gsize) 1 << 26)
#define MAX_SPILLED_BYTES ((gsize) 1 << 30)
#define MAX_WORD_BYTES ((gsize) 1 << 28)
/* Rows are packed once the table has so many cells, if they are this long. */
#define PACKED_FROM_CELLS (1 << 20)
#define PACKED_FROM_WIDTH 512
/* Until packing has begun, one row in so many is tried as its start. */
#define ROWS_BETWEEN_TRIES 16

typedef struct
{
  guint64 tag; /* The text itself if it is short, else a hash. */
  const char *text;
} Word;

typedef struct
{
  Word *words;
  guint8 n_words;
  guint8 last_found;
  guint8 has_spilled;
  GHashTable *value_labels; /* (nullable) */
  const char *label;        /* (nullable) */
} Column;

static void
column_clear (gpointer data)
{
  Column *column = data;

  g_free (column->words);
  g_clear_pointer (&column->value_labels, g_hash_table_unref);
}

/* Returns @data with room for @needed elements, or as it was if that is past @limit or memory. */
static gpointer
grow (TailorGrid *self, gpointer data, gsize *room, gsize needed, gsize limit, gsize size)
{
  const gsize wanted = MIN (MAX (2 * needed, 1024), limit);
  gpointer grown;

  if (needed <= *room || self->too_large)
    return data;

  grown = needed <= limit ? g_try_realloc (data, wanted * size + PADDING) : NULL;
  self->too_large = grown == NULL;
  if (grown == NULL)
    return data;
  *room = wanted;

  return grown;
}

TailorGrid *
tailor_grid_new (void)
{
  TailorGrid *self = g_new0 (TailorGrid, 1);

  self->weight_column = -1;
  self->codes = g_malloc0 (PADDING);
  self->rows = g_new0 (TailorGridRow, 1);
  self->columns = g_array_new (FALSE, TRUE, sizeof (Column));
  g_array_set_clear_func (self->columns, column_clear);
  self->words = g_string_chunk_new (4096);
  for (gsize code = 0; code < FIRST_WORD; code++)
    self->characters[code][0] = code;

  return self;
}

void
tailor_grid_free (TailorGrid *self)
{
  g_free (self->codes);
  g_free (self->rows);
  g_clear_pointer (&self->packed, tailor_packed_rows_free);
  g_free (self->spilled);
  g_array_unref (self->columns);
  g_string_chunk_free (self->words);
  g_free (self);
}

static gsize
open_width (const TailorGrid *self)
{
  return self->n_cells - self->rows[self->n_rows].first_cell;
}

static Column *
ensure_column (TailorGrid *self, gsize index)
{
  if (index >= self->columns->len)
    g_array_set_size (self->columns, index + 1);

  return &g_array_index (self->columns, Column, index);
}

static void
append_spilled (TailorGrid *self, const char *text, gsize length)
{
  memcpy (self->spilled + self->n_spilled, text, length);
  self->spilled[self->n_spilled + length] = '\0';
  self->n_spilled += length + 1;
}

static guint8
spill (TailorGrid *self, const char *text, gsize length)
{
  TailorGridRow *row = &self->rows[self->n_rows];
  /* A row that has borrowed its first text needs a copy of it, before the next one. */
  const gsize n_borrowed = self->borrows_text ? strlen (self->spilled + row->first_spilled) + 1 : 0;

  self->spilled = grow (self, self->spilled, &self->spilled_room,
                        self->n_spilled + n_borrowed + length + 1, MAX_SPILLED_BYTES, 1);
  if (self->too_large)
    return TAILOR_CODE_EMPTY;

  if (self->borrows_text)
    {
      const char *borrowed = self->spilled + row->first_spilled;

      row->first_spilled = self->n_spilled;
      append_spilled (self, borrowed, n_borrowed - 1);
      self->borrows_text = FALSE;
    }
  append_spilled (self, text, length);

  return TAILOR_CODE_SPILLED;
}

/* The search starts at the word found last, so a sorted or a cycling column costs a step or two. */
static guint8
encode_word (TailorGrid *self, const char *text, gsize length)
{
  Column *column = ensure_column (self, open_width (self));
  const gboolean is_short = length < sizeof (guint64);
  guint64 tag = is_short ? 0 : length;
  gboolean binary = FALSE;

  for (gsize i = 0; i < length; i++)
    {
      binary |= text[i] == '\0';
      tag = tag * 257 + (guint8) text[i];
    }
  self->binary |= binary;
  if (binary)
    return TAILOR_CODE_EMPTY;
  if (column->has_spilled)
    return spill (self, text, length);

  tag = tag << 1 | is_short;
  for (guint n = 0, w = column->last_found; n < column->n_words; n++)
    {
      const Word *word = &column->words[w];

      if (word->tag == tag
          && (is_short || (strncmp (word->text, text, length) == 0 && word->text[length] == '\0')))
        {
          column->last_found = w;
          return FIRST_WORD + w;
        }
      w = w + 1 < column->n_words ? w + 1 : 0;
    }

  column->has_spilled = column->n_words == MAX_WORDS || self->word_bytes > MAX_WORD_BYTES;
  if (column->has_spilled)
    return spill (self, text, length);

  if ((column->n_words & (column->n_words - 1)) == 0)
    column->words = g_renew (Word, column->words, MAX (2 * column->n_words, 1));
  column->words[column->n_words] =
      (Word){ tag, g_string_chunk_insert_len (self->words, text, length) };
  self->word_bytes += length + 2 * sizeof (Word);

  return FIRST_WORD + column->n_words++;
}

/* The bytes of white space at the start of @text: controls, a space or a no-break space. */
static inline gsize
space_length (const char *text, gsize length)
{
  if (length > 0 && text[0] > '\0' && text[0] <= ' ')
    return 1;

  return length >= 2 && text[0] == '\xc2' && text[1] == '\xa0' ? 2 : 0;
}

void
tailor_grid_add_text (TailorGrid *self, const char *text, gsize length)
{
  guint8 code;

  if (self->n_cells == self->cells_room)
    self->codes = grow (self, self->codes, &self->cells_room, self->n_cells + 1, MAX_CELLS, 1);
  self->too_large |= open_width (self) >= MAX_COLUMNS;
  if (self->too_large)
    return;

  for (gsize n; (n = space_length (text, length)) > 0; length -= n)
    text += n;
  while (length > 0)
    if (space_length (text + length - 1, 1) == 1)
      length--;
    else if (length >= 2 && space_length (text + length - 2, 2) == 2)
      length -= 2;
    else
      break;

  if (length == 0)
    code = TAILOR_CODE_EMPTY;
  else if (length == 1 && (gint8) text[0] > 0)
    code = text[0];
  else
    code = encode_word (self, text, length);
  self->codes[self->n_cells++] = code;
}

guint8 *
tailor_grid_reserve (TailorGrid *self, gsize n)
{
  self->codes = grow (self, self->codes, &self->cells_room, self->n_cells + n, MAX_CELLS, 1);

  return self->too_large ? NULL : self->codes + self->n_cells;
}

void
tailor_grid_add_string (TailorGrid *self, const char *text)
{
  tailor_grid_add (self, text, strlen (text));
}

void
tailor_grid_skip_to (TailorGrid *self, gsize column)
{
  const gsize n = column - MIN (open_width (self), column);
  guint8 *codes;

  self->too_large |= column > MAX_COLUMNS;
  codes = tailor_grid_reserve (self, n);
  if (codes == NULL)
    return;

  memset (codes, TAILOR_CODE_EMPTY, n);
  tailor_grid_commit (self, codes + n);
}

/* A long file repeats an id on row after row. Such rows share one copy. */
static void
share_spilled (TailorGrid *self)
{
  TailorGridRow *row = &self->rows[self->n_rows];
  const gsize length = self->n_spilled - row->first_spilled;

  if (length == 0 || self->n_rows == 0 || row->first_spilled - row[-1].first_spilled != length
      || memcmp (self->spilled + row[-1].first_spilled, self->spilled + row->first_spilled, length)
             != 0)
    return;

  self->n_spilled = row->first_spilled;
  row->first_spilled = row[-1].first_spilled;
}

/* Looks for a background in the row being filled and the two before it. */
static void
begin_packing (TailorGrid *self)
{
  const TailorGridRow *row = &self->rows[self->n_rows];
  const gsize width = open_width (self);

  if (self->n_cells < PACKED_FROM_CELLS || self->n_rows % ROWS_BETWEEN_TRIES != 2
      || tailor_grid_get_width (self, self->n_rows - 1) != width
      || tailor_grid_get_width (self, self->n_rows - 2) != width)
    return;

  self->packed = tailor_packed_rows_new ((const guint8 *[]){ self->codes + row[-2].first_cell,
                                                             self->codes + row[-1].first_cell,
                                                             self->codes + row->first_cell },
                                         width, TAILOR_CODE_SPILLED, self->n_rows);
}

static void
pack_row (TailorGrid *self)
{
  if (tailor_packed_rows_add (self->packed, tailor_grid_get_open_row (self), open_width (self)))
    self->n_cells = self->rows[self->n_rows].first_cell;
  self->too_large |= self->packed->differences->len > MAX_DIFFERENCES
                     || self->packed->starts->len * self->packed->width > MAX_PACKED_CELLS;
}

void
tailor_grid_end_row (TailorGrid *self)
{
  if (self->n_rows + 2 > self->rows_room)
    self->rows = grow (self, self->rows, &self->rows_room, self->n_rows + 2, MAX_ROWS,
                       sizeof (TailorGridRow));
  self->too_large |= open_width (self) > MAX_COLUMNS;
  if (self->too_large)
    return;

  if (!self->borrows_text)
    share_spilled (self);
  self->borrows_text = FALSE;
  self->n_columns = MAX (self->n_columns, open_width (self));
  if (self->packed == NULL && open_width (self) >= PACKED_FROM_WIDTH)
    begin_packing (self);
  if (self->packed != NULL)
    pack_row (self);
  self->rows[++self->n_rows] = (TailorGridRow){ self->n_cells, self->n_spilled };
}

gboolean
tailor_grid_check (const TailorGrid *self, GError **error)
{
  if (self->binary)
    g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
                 _ ("The file is damaged: there are binary data near row %zu. Export it again."),
                 self->n_rows);
  else if (self->too_large)
    g_set_error_literal (
        error, TAILOR_ERROR, TAILOR_ERROR_LIMIT,
        _ ("The table is too large. The limits are 1,000,000 persons, 65,000 items, "
           "200 million answers (30 million where most cells are empty), 67 million rows and 1 GB "
           "of other text."));

  return tailor_grid_is_sound (self);
}

void
tailor_grid_set_value_label (TailorGrid *self, gsize column, const char *text, const char *label)
{
  Column *target = ensure_column (self, column);

  if (target->value_labels == NULL)
    target->value_labels = g_hash_table_new (g_str_hash, g_str_equal);
  g_hash_table_insert (target->value_labels, g_string_chunk_insert_const (self->words, text),
                       g_string_chunk_insert_const (self->words, label));
}

const char *
tailor_grid_get_value_label (const TailorGrid *self, gsize column, const char *text)
{
  GHashTable *labels = column < self->columns->len
                           ? g_array_index (self->columns, Column, column).value_labels
                           : NULL;

  return labels != NULL ? g_hash_table_lookup (labels, text) : NULL;
}

void
tailor_grid_set_column_label (TailorGrid *self, gsize column, const char *label)
{
  ensure_column (self, column)->label = g_string_chunk_insert (self->words, label);
}

const char *
tailor_grid_get_column_label (const TailorGrid *self, gsize column)
{
  return column < self->columns->len ? g_array_index (self->columns, Column, column).label : NULL;
}

const char *
tailor_grid_get_code_text (const TailorGrid *self, gsize column, guint8 code)
{
  g_return_val_if_fail (code != TAILOR_CODE_SPILLED, "");

  return code < FIRST_WORD
             ? self->characters[code]
             : g_array_index (self->columns, Column, column).words[code - FIRST_WORD].text;
}

/* The texts that @row has spilled before @column, where it has one. */
static gsize
count_spilled_before (const TailorGrid *self, gsize row, gsize column)
{
  const TailorDifferences packed = tailor_packed_rows_get (self->packed, row);
  const guint8 *codes = self->codes + self->rows[row].first_cell;
  gsize n = 0;

  for (const guint32 *at = packed.first;
       at != packed.end && tailor_difference_get_column (*at) < column; at++)
    n += tailor_difference_get_code (*at) == TAILOR_CODE_SPILLED;
  for (gsize c = 0; packed.first == packed.end && c < column; c++)
    n += codes[c] == TAILOR_CODE_SPILLED;

  return n;
}

const char *
tailor_grid_get_text (const TailorGrid *self, gsize row, gsize column)
{
  const guint8 code = tailor_grid_get_code (self, row, column);
  const char *text;

  if (code != TAILOR_CODE_SPILLED)
    return tailor_grid_get_code_text (self, column, code);

  text = tailor_grid_peek_spilled (self, row);
  for (gsize n = count_spilled_before (self, row, column); n > 0; n--)
    text += strlen (text) + 1;

  return text;
}

void
tailor_grid_copy_row (const TailorGrid *self, gsize row, gsize n_columns, guint8 *codes)
{
  const gsize width = tailor_grid_get_width (self, row);

  if (tailor_packed_rows_has (self->packed, row))
    tailor_packed_rows_unpack (self->packed, row, codes);
  else
    memcpy (codes, self->codes + self->rows[row].first_cell, width);
  if (width < n_columns)
    memset (codes + width, TAILOR_CODE_EMPTY, n_columns - width);
}

gsize
tailor_grid_count_filled (const TailorGrid *self, gsize row)
{
  const guint8 *codes = self->codes + self->rows[row].first_cell;
  gsize n = 0;

  if (tailor_packed_rows_has (self->packed, row))
    return tailor_packed_rows_count_filled (self->packed, row);

  for (gsize c = 0; c < tailor_grid_get_width (self, row); c++)
    n += codes[c] != TAILOR_CODE_EMPTY;

  return n;
}

/* How far a row has been read, from left to right. */
typedef struct
{
  const char *spilled;
  TailorDifferences packed;
} Cursor;

/* The text in @column, which is the one after that of the last call. */
static const char *
read_next_cell (const TailorGrid *self, gsize row, gsize column, Cursor *cursor)
{
  TailorDifferences *packed = &cursor->packed;
  const char *text = cursor->spilled;
  guint8 code;

  if (packed->first == NULL || column >= self->packed->width)
    code = tailor_grid_get_code (self, row, column);
  else if (packed->first < packed->end && tailor_difference_get_column (*packed->first) == column)
    code = tailor_difference_get_code (*packed->first++);
  else
    code = self->packed->background[column];
  if (code != TAILOR_CODE_SPILLED)
    return tailor_grid_get_code_text (self, column, code);

  cursor->spilled += strlen (text) + 1;

  return text;
}

TailorGrid *
tailor_grid_transpose (const TailorGrid *self, gsize first_row, gsize indent)
{
  TailorGrid *copy = tailor_grid_new ();
  g_autofree Cursor *cursors = NULL;

  copy->is_transposed = TRUE;
  copy->row_shift = self->column_shift;
  copy->column_shift = self->row_shift;
  copy->too_large =
      self->n_rows > MAX_COLUMNS
      || self->n_rows * self->n_columns > (self->packed != NULL ? MAX_PACKED_CELLS : MAX_CELLS);
  if (copy->too_large)
    return copy;

  cursors = g_new0 (Cursor, self->n_rows + 1);
  for (gsize row = first_row; row < self->n_rows; row++)
    {
      cursors[row].spilled = self->spilled != NULL ? tailor_grid_peek_spilled (self, row) : "";
      if (tailor_packed_rows_has (self->packed, row))
        cursors[row].packed = tailor_packed_rows_get (self->packed, row);
    }
  for (gsize column = 0; column < self->n_columns && !copy->too_large; column++)
    {
      tailor_grid_skip_to (copy, first_row);
      for (gsize row = first_row; row < self->n_rows; row++)
        tailor_grid_add_string (
            copy,
            read_next_cell (self, row, column - (row == first_row ? indent : 0), &cursors[row]));
      tailor_grid_end_row (copy);
    }

  return copy;
}
