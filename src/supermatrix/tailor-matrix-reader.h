/* Works out the cells of one block, a line at a time. In N and X a line is a row; in the other two
 * blocks it is always a person, so in S̃′ it is a column. Use a reader in a single thread. */

#pragma once

#include "supermatrix/tailor-supermatrix.h"

typedef struct _TailorMatrixReader TailorMatrixReader;

/* The axis whose elements are the lines of @block. */
static inline TailorMatrixAxis
tailor_block_get_line_axis (TailorBlock block)
{
  return block == TAILOR_BLOCK_WRONG ? TAILOR_MATRIX_COLUMNS : TAILOR_MATRIX_ROWS;
}

/* Reads where lines meet the @n elements with @indices. @matrix and @indices must outlive it, and
 * @block must not be null. */
TailorMatrixReader *tailor_matrix_reader_new (const TailorSupermatrix *matrix,
                                              TailorBlock block,
                                              const guint32 *indices,
                                              gsize n);
void tailor_matrix_reader_free (TailorMatrixReader *self);

/* They belong to the reader, and last until it reads again. */
typedef struct
{
  const guint32 *marks;
  const guint32 *counts; /* NULL unless the stage has counts. */
} TailorMatrixLine;

/* The line of the element with @index. */
TailorMatrixLine tailor_matrix_reader_read (TailorMatrixReader *self, guint32 index);

/* A cell's number: its count, or else 1 or 0. */
static inline guint32
tailor_matrix_line_get_value (const TailorMatrixLine *line, gsize i)
{
  return line->counts != NULL ? line->counts[i] : (line->marks[i] & TAILOR_MARKS_ONE) != 0;
}

TailorMatrixTotals tailor_matrix_count_totals (const TailorMatrixState *state);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorMatrixReader, tailor_matrix_reader_free)
