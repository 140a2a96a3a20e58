#include "supermatrix/tailor-matrix-numbers.h"

#include <glib/gi18n.h>
#include <math.h>

#include "io/tailor-csv-writer.h"

#define MAX_LISTED_CELLS 250000
#define MAX_BINS 200
#define ROWS_AT_ONCE 64

enum
{
  COLUMN_BLOCK,
  COLUMN_ROW,
  COLUMN_COLUMN,
  COLUMN_VALUE,
  COLUMN_MARK, /* Bins have the last of their rows and of their columns here instead. */
  COLUMN_CHANGED,
  COLUMN_SAMPLED,
};

static const char *const block_keys[TAILOR_N_BLOCKS] = { "N", "wrong", "right", "X" };
static const char *const mark_keys[TAILOR_MARK_CHANGED] = {
  "observed", "implied", "contradicted", "wrongly_implied", "dominates", "open",
};

static const TailorColumn cell_columns[] = {
  { "block", N_ ("Block"), TAILOR_COLUMN_TEXT },
  { "row", N_ ("Row"), TAILOR_COLUMN_TEXT },
  { "column", N_ ("Column"), TAILOR_COLUMN_TEXT },
  { "value", N_ ("Value"), TAILOR_COLUMN_NUMBER },
  { "mark", N_ ("Mark"), TAILOR_COLUMN_TEXT },
  { "changed", N_ ("Changed"), TAILOR_COLUMN_NUMBER },
  { NULL },
};

static const TailorColumn bin_columns[] = {
  { "block", N_ ("Block"), TAILOR_COLUMN_TEXT },
  { "first_row", N_ ("First row"), TAILOR_COLUMN_TEXT },
  { "first_column", N_ ("First column"), TAILOR_COLUMN_TEXT },
  { "mean", N_ ("Mean"), TAILOR_COLUMN_NUMBER, 3 },
  { "last_row", N_ ("Last row"), TAILOR_COLUMN_TEXT },
  { "last_column", N_ ("Last column"), TAILOR_COLUMN_TEXT },
  { "sampled", N_ ("Sampled"), TAILOR_COLUMN_NUMBER },
  { NULL },
};

typedef struct
{
  const TailorSupermatrix *matrix;
  const TailorTile *tile;
  TailorTable *table;
  gsize first_row; /* Of the table. */
  gsize n_bins[TAILOR_N_MATRIX_AXES];
} Listing;

static const char *
get_label (const Listing *self, TailorMatrixAxis axis, gsize place)
{
  const TailorSide side = tailor_block_get_side (self->tile->block, axis);

  return tailor_supermatrix_get_label (self->matrix,
                                       (TailorElement){ side, self->matrix->order[side][place] });
}

static void
list_cells (const Listing *self)
{
  const TailorSpan rows = self->tile->spans[TAILOR_MATRIX_ROWS];
  const TailorSpan columns = self->tile->spans[TAILOR_MATRIX_COLUMNS];
  const gsize first = tailor_table_add_rows (self->table, rows.n * columns.n);
  g_autofree TailorMatrixValue *cells = tailor_tile_read (self->tile, self->matrix);

  for (gsize i = 0; i < rows.n * columns.n; i++)
    {
      const int mark = g_bit_nth_lsf (cells[i].marks, -1);

      tailor_table_set_text (self->table, first + i, COLUMN_BLOCK, block_keys[self->tile->block]);
      tailor_table_set_text (self->table, first + i, COLUMN_ROW,
                             get_label (self, TAILOR_MATRIX_ROWS, rows.first + i / columns.n));
      tailor_table_set_text (
          self->table, first + i, COLUMN_COLUMN,
          get_label (self, TAILOR_MATRIX_COLUMNS, columns.first + i % columns.n));
      tailor_table_set_number (self->table, first + i, COLUMN_VALUE, cells[i].value);
      if (mark >= 0 && mark < TAILOR_MARK_CHANGED)
        tailor_table_set_text (self->table, first + i, COLUMN_MARK, mark_keys[mark]);
      if (self->matrix->before != NULL)
        tailor_table_set_number (self->table, first + i, COLUMN_CHANGED,
                                 cells[i].marks >> TAILOR_MARK_CHANGED);
    }
}

static void
list_bin (gsize row, gsize column, const TailorBin *bin, gpointer data)
{
  const Listing *self = data;
  const gsize bins[TAILOR_N_MATRIX_AXES] = { row, column };
  const gsize at = self->first_row + row * self->n_bins[TAILOR_MATRIX_COLUMNS] + column;

  tailor_table_set_text (self->table, at, COLUMN_BLOCK, block_keys[self->tile->block]);
  /* A float holds no more decimals than these. */
  tailor_table_set_number (self->table, at, COLUMN_VALUE, round (bin->value * 1e5) / 1e5);
  for (TailorMatrixAxis axis = 0; axis < TAILOR_N_MATRIX_AXES; axis++)
    {
      const TailorSpan *span = &self->tile->spans[axis];
      const gsize first = tailor_span_get_bin_start (span, bins[axis], self->n_bins[axis]);
      const gsize end = tailor_span_get_bin_start (span, bins[axis] + 1, self->n_bins[axis]);

      tailor_table_set_text (self->table, at, COLUMN_ROW + axis, get_label (self, axis, first));
      tailor_table_set_text (self->table, at, COLUMN_MARK + axis, get_label (self, axis, end - 1));
    }
}

static void
list_bins (Listing *self, TailorContext *context)
{
  gboolean sampled;

  for (TailorMatrixAxis axis = 0; axis < TAILOR_N_MATRIX_AXES; axis++)
    self->n_bins[axis] = MIN (self->tile->spans[axis].n, MAX_BINS);
  self->first_row = tailor_table_add_rows (self->table, self->n_bins[TAILOR_MATRIX_ROWS]
                                                            * self->n_bins[TAILOR_MATRIX_COLUMNS]);
  sampled = tailor_tile_aggregate (self->tile, self->matrix, self->n_bins, TAILOR_EFFORT_EXPORT,
                                   list_bin, self, context);
  for (gsize row = self->first_row; row < tailor_table_get_n_rows (self->table); row++)
    tailor_table_set_number (self->table, row, COLUMN_SAMPLED, sampled);
}

TailorTable *
tailor_matrix_to_table (const TailorSupermatrix *matrix,
                        const TailorTile *tiles,
                        gsize n_tiles,
                        TailorContext *context)
{
  Listing listing = { matrix };
  gsize n_cells = 0;

  for (gsize t = 0; t < n_tiles; t++)
    if (!tailor_supermatrix_is_null (matrix, tiles[t].block))
      n_cells += tiles[t].spans[TAILOR_MATRIX_ROWS].n * tiles[t].spans[TAILOR_MATRIX_COLUMNS].n;
  listing.table = tailor_table_new ("supermatrix", _ ("Supermatrix"), TAILOR_JSON_OBJECTS,
                                    n_cells > MAX_LISTED_CELLS ? bin_columns : cell_columns);

  for (listing.tile = tiles; listing.tile < tiles + n_tiles; listing.tile++)
    {
      if (tailor_supermatrix_is_null (matrix, listing.tile->block)
          || tailor_context_is_cancelled (context))
        continue;
      if (n_cells > MAX_LISTED_CELLS)
        list_bins (&listing, context);
      else
        list_cells (&listing);
    }

  return listing.table;
}

/* Returns FALSE once writing has failed. */
static gboolean
write_rows (const TailorSupermatrix *matrix,
            TailorCsvWriter *writer,
            TailorSide side,
            TailorSpan rows)
{
  g_autofree TailorMatrixValue *items = tailor_tile_read (
      &(TailorTile){ 2 * side, { rows, { 0, matrix->n[TAILOR_SIDE_ITEMS] } } }, matrix);
  g_autofree TailorMatrixValue *persons = tailor_tile_read (
      &(TailorTile){ 2 * side + 1, { rows, { 0, matrix->n[TAILOR_SIDE_PERSONS] } } }, matrix);
  const TailorMatrixValue *cells[TAILOR_N_SIDES] = { items, persons };

  for (gsize row = 0; row < rows.n; row++)
    {
      const TailorElement element = { side, matrix->order[side][rows.first + row] };

      tailor_csv_writer_add_label (writer, tailor_supermatrix_get_label (matrix, element));
      tailor_csv_writer_add_label (writer, side == TAILOR_SIDE_ITEMS ? "item" : "person");
      tailor_csv_writer_add_number (writer, matrix->now->scores[side][element.index]);
      for (TailorSide across = 0; across < TAILOR_N_SIDES; across++)
        for (gsize i = 0; i < matrix->n[across]; i++)
          tailor_csv_writer_add_number (writer, cells[across][row * matrix->n[across] + i].value);
      if (!tailor_csv_writer_end_row (writer))
        return FALSE;
    }

  return TRUE;
}

gboolean
tailor_matrix_write_csv (const TailorSupermatrix *matrix,
                         GOutputStream *stream,
                         GCancellable *cancellable,
                         GError **error)
{
  const gsize size = tailor_supermatrix_get_size (matrix);
  g_autoptr (TailorCsvWriter) writer = tailor_csv_writer_new (stream, ',', cancellable);
  gboolean going;

  if (size > TAILOR_MATRIX_MAX_WRITTEN)
    {
      g_set_error (
          error, TAILOR_ERROR, TAILOR_ERROR_LIMIT,
          _ ("The supermatrix is %'zu cells square, and no more than 20,000 can be written "
             "out in full. The figure’s numbers give it in bins."),
          size);
      return FALSE;
    }

  tailor_csv_writer_add_label (writer, "id");
  tailor_csv_writer_add_label (writer, "kind");
  tailor_csv_writer_add_label (writer, "score");
  for (gsize position = 0; position < size; position++)
    tailor_csv_writer_add_label (
        writer,
        tailor_supermatrix_get_label (matrix, tailor_supermatrix_get_element (matrix, position)));
  going = tailor_csv_writer_end_row (writer);

  for (TailorSide side = 0; side < TAILOR_N_SIDES; side++)
    for (gsize first = 0; going && first < matrix->n[side]; first += ROWS_AT_ONCE)
      going = write_rows (matrix, writer, side,
                          (TailorSpan){ first, MIN (ROWS_AT_ONCE, matrix->n[side] - first) });

  return tailor_csv_writer_finish (writer, error);
}
