/* The table within a grid: its header, its body without titles and summaries, and a count of what
 * each column holds. */

#pragma once

#include "io/recognise/tailor-words.h"
#include "io/tailor-grid.h"
#include "io/tailor-reading.h"

/* Of a column's cells in the body. Missing answers, 9s included, are not counted. */
typedef struct
{
  const char *name;  /* In the file's encoding; "" where there is none. */
  gboolean is_empty; /* It has no name, and not even a mark for missing. */
  gsize n_filled;
  gsize n_binary;
  gsize n_zeros;
  gsize n_values;       /* Different ones; n_filled once there are too many to tell. */
  gsize n_other_values; /* Different ones that are not 0 or 1. */
  gboolean is_binary;   /* It holds 0 or 1, and nothing else. */
  gboolean has_text;
  gboolean repeats; /* Its values come twice or more, on average. */
  gboolean has_spilled;
  gboolean has_fractions;
  double highest;              /* Of its numbers, and 0 at least. */
  gboolean could_hold_answers; /* It has few different values. */
  gboolean
      holds_scores; /* Mostly 0 and 1, or none and full marks, or points out of a stated maximum. */
} TailorFrameColumn;

typedef struct
{
  const TailorGrid *grid;
  gssize header; /* A row of the grid, or -1; so are the next two. */
  gssize key_row;
  gssize maximum_row;
  gsize name_shift; /* 1 where the header has no cell over the first column, as R writes it. */
  gsize n_columns;
  guint32 *rows; /* Of the body. */
  gsize n_rows;
  gsize n_bare_rows; /* Rows within the body that have separators and nothing else. */

  /* Filled by tailor_frame_count(). */
  TailorFrameColumn *columns;
  guint32 *counts; /* How often each code occurs in each column: [code * n_columns + column]. */
} TailorFrame;

/* @grid must outlive the frame. Fails where there is no body, or a row of it is ragged. */
TailorFrame *tailor_frame_new (const TailorGrid *grid, TailorReading *reading, GError **error);
void tailor_frame_free (TailorFrame *self);
/* Also gives the preview its columns, all left out. */
gboolean tailor_frame_count (TailorFrame *self, TailorReading *reading, GError **error);
/* Takes the bare rows back into the body, as persons who answered nothing. */
void tailor_frame_restore_bare_rows (TailorFrame *self);

/* Returns: (transfer none): "" where the column has no name. */
const char *tailor_frame_get_name (const TailorFrame *self, gsize column);

/* The text in a row of the body. */
static inline const char *
tailor_frame_get_text (const TailorFrame *self, gsize row, gsize column)
{
  return tailor_grid_get_text (self->grid, self->rows[row], column);
}

static inline guint8
tailor_frame_get_code (const TailorFrame *self, gsize row, gsize column)
{
  return tailor_grid_get_code (self->grid, self->rows[row], column);
}

/* Returns: (transfer full): room for tailor_frame_read_row(). */
static inline guint8 *
tailor_frame_new_scratch (const TailorFrame *self)
{
  return g_malloc0 (MAX (self->n_columns, self->grid->n_columns) + sizeof (guint64));
}

/* A code for each column. Reading up to eight bytes past them is safe. */
static inline const guint8 *
tailor_frame_read_row (const TailorFrame *self, gsize row, guint8 *scratch)
{
  return tailor_grid_read_row (self->grid, self->rows[row], self->n_columns, scratch);
}

/* Whether two rows of the body have the same text in @column. */
static inline gboolean
tailor_frame_cells_equal (const TailorFrame *self, gsize row, gsize other, gsize column)
{
  if (!self->columns[column].has_spilled)
    return tailor_frame_get_code (self, row, column) == tailor_frame_get_code (self, other, column);

  return g_str_equal (tailor_frame_get_text (self, row, column),
                      tailor_frame_get_text (self, other, column));
}

/* For messages, (transfer none): a column's name in quotes, or its number; and "Row 3, column 5".
 */
const char *
tailor_frame_name_column (const TailorFrame *self, gsize column, TailorReading *reading);
const char *tailor_frame_name_cell (const TailorFrame *self,
                                    gsize grid_row,
                                    gsize column,
                                    TailorReading *reading);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorFrame, tailor_frame_free)
