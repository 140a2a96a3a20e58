/* Rectangles of cells: read one by one, or averaged over bins where they are too many to show. */

#pragma once

#include "supermatrix/tailor-matrix-reader.h"

/* Places on one side. */
typedef struct
{
  gsize first;
  gsize n;
} TailorSpan;

typedef struct
{
  TailorBlock block;
  TailorSpan spans[TAILOR_N_MATRIX_AXES];
} TailorTile;

TailorTile tailor_tile_for_block (const TailorSupermatrix *matrix, TailorBlock block);

typedef struct
{
  guint32 value;
  guint32 marks;
} TailorMatrixValue;

/* Returns: (transfer full): the cells of @tile, row by row. */
TailorMatrixValue *tailor_tile_read (const TailorTile *self, const TailorSupermatrix *matrix);
TailorMatrixValue tailor_matrix_read_cell (const TailorSupermatrix *matrix, const TailorCell *cell);

/* The means over the cells of a bin. */
typedef struct
{
  float value;
  float shares[TAILOR_N_MARKS];
} TailorBin;

/* Called once for each bin, on any thread. */
typedef void (*TailorBinFunc) (gsize row, gsize column, const TailorBin *bin, gpointer user_data);

/* Where bin @bin of @n_bins starts within @span; bin @n_bins is its end. */
static inline gsize
tailor_span_get_bin_start (const TailorSpan *span, gsize bin, gsize n_bins)
{
  return span->first + bin * span->n / n_bins;
}

/* The effort of an export: enough for every cell of X at 30,000 persons and 100 items. */
#define TAILOR_EFFORT_EXPORT 2e9

/* About how many 64-bit words must be compared to read every cell of @tile. */
double tailor_tile_get_cost (const TailorTile *self, const TailorSupermatrix *matrix);

/* Averages @tile, which is not of a null block, over @n_bins bins on each axis, no more than it has
 * cells. If it costs more than @effort, each bin is a stratum, from which evenly spaced rows and
 * columns are read. Returns whether any cell was left out. */
gboolean tailor_tile_aggregate (const TailorTile *self,
                                const TailorSupermatrix *matrix,
                                const gsize n_bins[TAILOR_N_MATRIX_AXES],
                                double effort,
                                TailorBinFunc func,
                                gpointer user_data,
                                TailorContext *context);

/* Finds the greatest count in @block. Returns whether it looked at a sample only. */
gboolean
tailor_matrix_find_peak (const TailorSupermatrix *matrix, TailorBlock block, guint32 *peak);
