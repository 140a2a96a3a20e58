#include "supermatrix/tailor-matrix-tile.h"

#include <math.h>

#include "supermatrix/tailor-matrix-kernel.h"

/* A strip of X this wide stays in the first-level cache. */
#define STRIP_WIDTH 512
/* The sample in which the greatest count is sought. */
#define PEAK_LINES 256
#define PEAK_WIDTH 1024
/* After the marks, the channel that sums the counts. */
#define COUNT_CHANNEL TAILOR_N_MARKS
#define N_CHANNELS (TAILOR_N_MARKS + 1)

/* The elements that are read along one axis, bin by bin. */
typedef struct
{
  gsize n_bins;
  gsize *starts; /* n_bins + 1 offsets into indices. */
  guint32 *indices;
} Sample;

typedef struct
{
  const TailorSupermatrix *matrix;
  TailorBlock block;
  Sample lines;
  Sample across;
  TailorBinFunc func;
  gpointer user_data;
  TailorContext *context;
} Aggregation;

/* Takes one element in @thinning from each bin, and at least one. */
static Sample
sample_new (const TailorSupermatrix *matrix,
            const TailorTile *tile,
            TailorMatrixAxis axis,
            gsize n_bins,
            double thinning)
{
  const TailorSpan *span = &tile->spans[axis];
  const guint32 *order = matrix->order[tailor_block_get_side (tile->block, axis)];
  const Sample self = { n_bins, g_new0 (gsize, n_bins + 1), g_new (guint32, span->n) };

  for (gsize bin = 0; bin < n_bins; bin++)
    {
      const gsize first = tailor_span_get_bin_start (span, bin, n_bins);
      const gsize size = tailor_span_get_bin_start (span, bin + 1, n_bins) - first;
      const gsize n_taken = ceil (size / thinning);

      for (gsize k = 0; k < n_taken; k++)
        self.indices[self.starts[bin] + k] = order[first + (2 * k + 1) * size / (2 * n_taken)];
      self.starts[bin + 1] = self.starts[bin] + n_taken;
    }

  return self;
}

static gsize
sample_get_size (const Sample *self)
{
  return self->starts[self->n_bins];
}

static void
sample_clear (Sample *self)
{
  g_free (self->starts);
  g_free (self->indices);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Sample, sample_clear)

TailorTile
tailor_tile_for_block (const TailorSupermatrix *matrix, TailorBlock block)
{
  return (TailorTile){ block,
                       { { 0, matrix->n[tailor_block_get_side (block, TAILOR_MATRIX_ROWS)] },
                         { 0, matrix->n[tailor_block_get_side (block, TAILOR_MATRIX_COLUMNS)] } } };
}

static const guint32 *
get_indices (const TailorTile *self, const TailorSupermatrix *matrix, TailorMatrixAxis axis)
{
  return matrix->order[tailor_block_get_side (self->block, axis)] + self->spans[axis].first;
}

TailorMatrixValue *
tailor_tile_read (const TailorTile *self, const TailorSupermatrix *matrix)
{
  const TailorMatrixAxis axis = tailor_block_get_line_axis (self->block);
  const gsize n_lines = self->spans[axis].n, width = self->spans[!axis].n;
  TailorMatrixValue *cells = g_new0 (TailorMatrixValue, n_lines * width);
  g_autoptr (TailorMatrixReader) reader = NULL;

  if (tailor_supermatrix_is_null (matrix, self->block))
    return cells;

  reader = tailor_matrix_reader_new (matrix, self->block, get_indices (self, matrix, !axis), width);
  for (gsize l = 0; l < n_lines; l++)
    {
      const TailorMatrixLine line =
          tailor_matrix_reader_read (reader, get_indices (self, matrix, axis)[l]);

      for (gsize i = 0; i < width; i++)
        cells[axis == TAILOR_MATRIX_ROWS ? l * width + i : i * n_lines + l] =
            (TailorMatrixValue){ tailor_matrix_line_get_value (&line, i), line.marks[i] };
    }

  return cells;
}

TailorMatrixValue
tailor_matrix_read_cell (const TailorSupermatrix *matrix, const TailorCell *cell)
{
  const TailorTile tile = { tailor_cell_get_block (cell),
                            { { matrix->places[cell->row.side][cell->row.index], 1 },
                              { matrix->places[cell->column.side][cell->column.index], 1 } } };
  g_autofree TailorMatrixValue *cells = tailor_tile_read (&tile, matrix);

  return cells[0];
}

double
tailor_tile_get_cost (const TailorTile *self, const TailorSupermatrix *matrix)
{
  const TailorMatrixAxis axis = tailor_block_get_line_axis (self->block);
  const double n_lines = self->spans[axis].n * (matrix->before != NULL ? 2.0 : 1.0);
  const double n_items = matrix->n[TAILOR_SIDE_ITEMS];
  const double item_words = matrix->now->seen->stride;
  const double person_words = matrix->now->seen_by_item->stride;

  if (tailor_supermatrix_is_null (matrix, self->block))
    return 0;
  if (tailor_block_is_square (self->block))
    return n_lines * self->spans[!axis].n
           * (self->block == TAILOR_BLOCK_N ? person_words : MAX (item_words, 2));
  /* Marks are spread out a bit at a time, which costs as much as several comparisons. */
  if (!tailor_supermatrix_has_counts (matrix))
    return n_lines * n_items * 4;
  if (matrix->now->source->rule.route == TAILOR_ROUTE_SUPERMATRIX)
    return n_lines * person_words * (64 * item_words + n_items);

  return n_lines * n_items * (item_words + 4);
}

static void
report_bins (const Aggregation *self, gsize line_bin, gsize first, gsize end, const guint32 *sums)
{
  const gsize *starts = self->across.starts;
  const gsize width = starts[end] - starts[first];
  const gsize n_lines = self->lines.starts[line_bin + 1] - self->lines.starts[line_bin];
  const guint marks = tailor_supermatrix_get_marks (self->matrix, self->block);
  const gboolean has_counts = tailor_supermatrix_has_counts (self->matrix);
  const gboolean by_rows = tailor_block_get_line_axis (self->block) == TAILOR_MATRIX_ROWS;

  for (gsize b = first; b < end; b++)
    {
      const float weight = 1.0F / (n_lines * (starts[b + 1] - starts[b]));
      TailorBin bin = { 0 };

      for (guint64 channels = marks | has_counts << COUNT_CHANNEL; channels != 0;)
        {
          const guint channel = tailor_bits_pop (&channels);
          guint64 sum = 0;

          for (gsize i = starts[b]; i < starts[b + 1]; i++)
            sum += sums[channel * width + i - starts[first]];
          if (channel != COUNT_CHANNEL)
            bin.shares[channel] = sum * weight;
          if (channel == COUNT_CHANNEL || (TAILOR_MARK_BIT (channel) & TAILOR_MARKS_ONE))
            bin.value += sum * weight;
        }
      self->func (by_rows ? line_bin : b, by_rows ? b : line_bin, &bin, self->user_data);
    }
}

/* The bins from @first to @end across, for the bins from @first_line to @end_line. */
static void
aggregate_strip (const Aggregation *self, gsize first, gsize end, gsize first_line, gsize end_line)
{
  const gsize offset = self->across.starts[first], width = self->across.starts[end] - offset;
  const guint marks = tailor_supermatrix_get_marks (self->matrix, self->block);
  TailorTallyKernel *tally = TAILOR_KERNEL_SELECT (tailor_matrix_tally, tailor_isa_get ());
  g_autoptr (TailorMatrixReader) reader =
      tailor_matrix_reader_new (self->matrix, self->block, self->across.indices + offset, width);
  g_autofree guint32 *sums = g_new (guint32, N_CHANNELS * width);

  for (gsize bin = first_line; bin < end_line; bin++)
    {
      memset (sums, 0, N_CHANNELS * width * sizeof (guint32));
      for (gsize l = self->lines.starts[bin]; l < self->lines.starts[bin + 1]; l++)
        {
          const TailorMatrixLine line = tailor_matrix_reader_read (reader, self->lines.indices[l]);

          for (guint64 left = marks; left != 0;)
            {
              const TailorMark mark = tailor_bits_pop (&left);

              tally (line.marks, width, mark, 1, sums + mark * width);
            }
          if (line.counts != NULL)
            tally (line.counts, width, 0, G_MAXUINT32, sums + COUNT_CHANNEL * width);
          if (l % 8 == 0 && tailor_context_is_cancelled (self->context))
            return;
        }
      report_bins (self, bin, first, end, sums);
    }
}

/* N and X are shared out in strips, so that each column's record is laid out once. */
static void
aggregate_strips (gsize first, gsize end, guint worker, gpointer data)
{
  const Aggregation *self = data;

  aggregate_strip (self, first, end, 0, self->lines.n_bins);
}

/* The other blocks are shared out by persons, so that each one's line is worked out once. */
static void
aggregate_lines (gsize first, gsize end, guint worker, gpointer data)
{
  const Aggregation *self = data;

  aggregate_strip (self, 0, self->across.n_bins, first, end);
}

gboolean
tailor_tile_aggregate (const TailorTile *self,
                       const TailorSupermatrix *matrix,
                       const gsize n_bins[TAILOR_N_MATRIX_AXES],
                       double effort,
                       TailorBinFunc func,
                       gpointer user_data,
                       TailorContext *context)
{
  const TailorMatrixAxis axis = tailor_block_get_line_axis (self->block);
  const gboolean is_square = tailor_block_is_square (self->block);
  const double excess = MAX (tailor_tile_get_cost (self, matrix) / effort, 1);
  g_auto (Sample) lines =
      sample_new (matrix, self, axis, n_bins[axis], is_square ? sqrt (excess) : excess);
  g_auto (Sample) across =
      sample_new (matrix, self, !axis, n_bins[!axis], is_square ? sqrt (excess) : 1);
  Aggregation aggregation = { matrix, self->block, lines, across, func, user_data, context };

  if (is_square)
    tailor_parallel_for (context, across.n_bins,
                         STRIP_WIDTH * across.n_bins / sample_get_size (&across), aggregate_strips,
                         &aggregation);
  else
    tailor_parallel_for (context, lines.n_bins, 32, aggregate_lines, &aggregation);

  return sample_get_size (&lines) < self->spans[axis].n
         || sample_get_size (&across) < self->spans[!axis].n;
}

static void
raise_peak (gsize row, gsize column, const TailorBin *bin, gpointer data)
{
  guint32 *peak = data;

  *peak = MAX (*peak, (guint32) bin->value);
}

gboolean
tailor_matrix_find_peak (const TailorSupermatrix *matrix, TailorBlock block, guint32 *peak)
{
  const TailorTile tile = tailor_tile_for_block (matrix, block);
  const TailorMatrixAxis axis = tailor_block_get_line_axis (block);
  gsize n_bins[TAILOR_N_MATRIX_AXES];

  /* With the least effort each bin is a single cell. */
  n_bins[axis] = MIN (tile.spans[axis].n, PEAK_LINES);
  n_bins[!axis] =
      MIN (tile.spans[!axis].n, tailor_block_is_square (block) ? PEAK_WIDTH : TAILOR_MAX_ITEMS);
  *peak = 0;

  return tailor_tile_aggregate (&tile, matrix, n_bins, 1e-9, raise_peak, peak, NULL);
}
