/* What each column of a frame holds. */

#include <glib/gi18n.h>
#include <math.h>

#include "core/tailor-names.h"
#include "data/tailor-answers.h"
#include "io/recognise/tailor-frame.h"

#define MAX_COLUMNS (4 * TAILOR_MAX_ITEMS)
#define MAX_ANSWER_VALUES 12
#define CELLS_IN_BLOCK (1 << 20)
#define PREVIEW_CHARACTERS 40

typedef struct
{
  const TailorFrame *frame;
  guint32 **counts; /* For each worker, once it has a block. */
} Census;

static void
count_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Census *census = user_data;
  const TailorFrame *frame = census->frame;
  const gsize n_columns = frame->n_columns;
  g_autofree guint8 *scratch = tailor_frame_new_scratch (frame);
  guint32 *counts;

  if (census->counts[worker] == NULL)
    census->counts[worker] = g_new0 (guint32, TAILOR_N_CODES * n_columns);
  counts = census->counts[worker];

  for (gsize i = first; i < end; i++)
    {
      const guint8 *codes = tailor_frame_read_row (frame, i, scratch);

#pragma GCC unroll 4
      for (gsize c = 0; c < n_columns; c++)
        counts[codes[c] * n_columns + c]++;
    }
}

static void
count_codes (TailorFrame *self, TailorContext *context)
{
  const guint n_workers = tailor_context_get_n_threads (context);
  g_autofree guint32 **counts = g_new0 (guint32 *, n_workers);

  counts[0] = self->counts = g_new0 (guint32, TAILOR_N_CODES * self->n_columns);
  tailor_parallel_for (context, self->n_rows, CELLS_IN_BLOCK / self->n_columns, count_block,
                       &(Census){ self, counts });
  for (guint worker = 1; worker < n_workers; worker++)
    {
      /* Most codes never occur, and their pages of memory stay untouched. */
      for (gsize i = 0; counts[worker] != NULL && i < TAILOR_N_CODES * self->n_columns; i++)
        if (counts[worker][i] > 0)
          self->counts[i] += counts[worker][i];
      g_free (counts[worker]);
    }
}

static gboolean
holds_scores (const TailorFrameColumn *column, gboolean states_maximum)
{
  const gboolean mostly_binary = 2 * column->n_binary >= column->n_filled
                                 && (column->n_zeros > 0 || column->has_text || column->is_binary);
  const gboolean all_or_nothing = column->n_zeros > 0 && column->n_values == 2;

  return column->n_filled > 0 && column->could_hold_answers
         && (mostly_binary || (!column->has_text && (all_or_nothing || states_maximum)));
}

static TailorFrameColumn
describe_column (const TailorFrame *self, gsize c)
{
  const guint32 n_spilled = self->counts[TAILOR_CODE_SPILLED * self->n_columns + c];
  TailorFrameColumn column = { .name = tailor_frame_get_name (self, c),
                               .n_filled = n_spilled,
                               .has_spilled = n_spilled > 0 };
  gboolean states_maximum = tailor_name_parse_maximum (column.name) > 0;

  column.is_empty = *column.name == '\0' && self->counts[c] == self->n_rows;
  for (guint code = 1; code < TAILOR_CODE_SPILLED; code++)
    {
      const guint32 count = self->counts[code * self->n_columns + c];
      const char *text;
      TailorCellValue cell;

      if (count == 0)
        continue;
      text = tailor_grid_get_code_text (self->grid, c, code);
      cell = tailor_cell_classify (text);
      if (cell.kind == TAILOR_CELL_MISSING || tailor_number_is_missing_code (cell.number))
        continue;
      column.n_filled += count;
      column.n_binary += tailor_cell_is_binary (cell) ? count : 0;
      column.n_zeros += cell.number == 0 ? count : 0;
      column.n_values++;
      column.highest = fmax (column.highest, cell.number);
      column.has_fractions |= cell.number > floor (cell.number);
      states_maximum |= tailor_cell_parse_maximum (text) > 0;
      column.n_other_values += !tailor_cell_is_binary (cell);
      column.has_text |= cell.kind >= TAILOR_CELL_LETTER;
    }
  column.is_binary = column.n_filled > 0 && column.n_binary == column.n_filled;
  column.repeats = column.n_filled - n_spilled >= 2 * column.n_values;
  if (column.has_spilled)
    column.n_values = column.n_other_values = column.n_filled;
  column.could_hold_answers = column.n_values <= MAX_ANSWER_VALUES;
  column.holds_scores = holds_scores (&column, states_maximum);

  return column;
}

gboolean
tailor_frame_count (TailorFrame *self, TailorReading *reading, GError **error)
{
  if (self->n_columns > MAX_COLUMNS)
    {
      g_set_error (
          error, TAILOR_ERROR, TAILOR_ERROR_LIMIT,
          _ ("The table has %zu columns. The limit is 65,000 items, among 260,000 columns. "
             "If the columns are persons, say so."),
          self->n_columns);
      tailor_error_offer (error, "layout", "items-in-rows");
      return FALSE;
    }

  g_clear_pointer (&self->counts, g_free);
  g_clear_pointer (&self->columns, g_free);
  count_codes (self, reading->context);
  if (!tailor_context_check (reading->context, error))
    return FALSE;

  self->columns = g_new (TailorFrameColumn, self->n_columns);
  g_array_set_size (reading->preview->columns, 0);
  g_array_set_size (reading->preview->columns, self->n_columns);
  for (gsize c = 0; c < self->n_columns; c++)
    {
      TailorPreviewColumn *shown =
          &g_array_index (reading->preview->columns, TailorPreviewColumn, c);

      self->columns[c] = describe_column (self, c);
      shown->name = tailor_name_abridge (self->columns[c].name, PREVIEW_CHARACTERS);
      for (gsize i = 0; i < MIN (self->n_rows, TAILOR_PREVIEW_ROWS); i++)
        shown->cells[i] =
            tailor_name_abridge (tailor_frame_get_text (self, i, c), PREVIEW_CHARACTERS);
    }

  return TRUE;
}
