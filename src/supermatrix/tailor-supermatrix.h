/* The supermatrix of Cudeck, McCormick & Cliff (1979) at one round and one stage of their Figure 4.
 * Items and then persons run along both axes, and a 1 says that the row dominates the column:
 *
 *   N  S̃′      item over item      item over person
 *   S  X       person over item    person over person
 *
 * It holds nothing persons by persons: cells are worked out when they are read. */

#pragma once

#include "supermatrix/tailor-matrix-state.h"

typedef enum
{
  TAILOR_STAGE_A,
  TAILOR_STAGE_A2_COUNTS,
  TAILOR_STAGE_A2_BINARY,
  TAILOR_STAGE_A2A_COUNTS,
  TAILOR_STAGE_A2A_BINARY,
  TAILOR_STAGE_G,
  TAILOR_N_STAGES,
} TailorStage;

/* The hardest item and the ablest person come first, as in the paper. */
typedef enum
{
  TAILOR_SORT_COMPUTED,
  TAILOR_SORT_TRUE, /* On real answers, the order of the full test. */
  TAILOR_SORT_FILE,
} TailorSort;

typedef enum
{
  TAILOR_MATRIX_ROWS,
  TAILOR_MATRIX_COLUMNS,
  TAILOR_N_MATRIX_AXES,
} TailorMatrixAxis;

/* Twice the side of its rows, plus the side of its columns. */
typedef enum
{
  TAILOR_BLOCK_N,
  TAILOR_BLOCK_WRONG,
  TAILOR_BLOCK_RIGHT,
  TAILOR_BLOCK_X,
  TAILOR_N_BLOCKS,
} TailorBlock;

/* What can be said of a cell. A cell's marks are a set of these, as bits: at most one of those
 * before TAILOR_MARK_CHANGED, and that one beside it. */
typedef enum
{
  TAILOR_MARK_OBSERVED,
  TAILOR_MARK_IMPLIED,
  TAILOR_MARK_CONTRADICTED, /* Observed, though the other answers imply the opposite. */
  TAILOR_MARK_MISTAKEN,     /* Implied, though the answer on file is the opposite. */
  TAILOR_MARK_ORDERED,      /* In N and X: the row dominates. */
  TAILOR_MARK_OPEN,         /* Neither of a person and an item dominates yet. */
  TAILOR_MARK_CHANGED,
  TAILOR_N_MARKS,
} TailorMark;

#define TAILOR_MARK_BIT(mark) (1U << (mark))
/* The marks of a cell that holds a 1. */
#define TAILOR_MARKS_ONE (TAILOR_MARK_BIT (TAILOR_MARK_OPEN) - 1)

typedef struct
{
  TailorElement row;
  TailorElement column;
} TailorCell;

/* How the supermatrix is looked at. */
typedef struct
{
  gsize round; /* Anything past the last round means the last. */
  TailorStage stage;
  TailorSort sort;
  gboolean changes; /* Whether to mark what the round changed. */
} TailorMatrixOptions;

/* Person–item pairs, as they stand in G. */
typedef struct
{
  guint64 observed; /* The contradicted included. */
  guint64 implied;  /* The mistaken included. */
  guint64 contradicted;
  guint64 mistaken;
  guint64 open;
} TailorMatrixTotals;

/* Reference counted and immutable, so threads may share it. It owns every member. */
typedef struct
{
  TailorMatrixOptions options;
  TailorMatrixState *now;
  TailorMatrixState *before; /* NULL unless changes are marked. */
  gsize n[TAILOR_N_SIDES];
  guint32 *order[TAILOR_N_SIDES];  /* The index of the element in each place. */
  guint32 *places[TAILOR_N_SIDES]; /* The place of each element. */
  TailorMatrixTotals totals;
  const char *longest_label;
  guint32 peaks[TAILOR_N_BLOCKS]; /* In a stage of counts, the greatest found in each block. */
  gboolean peak_is_sampled[TAILOR_N_BLOCKS];
} TailorSupermatrix;

/* In the order of their enumerations. */
extern const TailorChoice tailor_stage_choices[];
extern const TailorChoice tailor_sort_choices[];

/* Takes over what work it can from @previous (nullable). Returns NULL if cancelled. */
TailorSupermatrix *tailor_supermatrix_new (const TailorMatrixSource *source,
                                           const TailorMatrixOptions *options,
                                           const TailorSupermatrix *previous,
                                           TailorContext *context,
                                           GError **error);
TailorSupermatrix *tailor_supermatrix_ref (const TailorSupermatrix *self);
void tailor_supermatrix_unref (TailorSupermatrix *self);

/* Returns: (transfer none) */
const char *tailor_supermatrix_get_label (const TailorSupermatrix *self, TailorElement element);
/* Finds the next element after @after, in the order shown, whose label contains @text in any case.
 * Without @after, a label that is @text comes first. Returns whether there is one. */
gboolean tailor_supermatrix_find (const TailorSupermatrix *self,
                                  const char *text,
                                  const TailorElement *after,
                                  TailorElement *found);

/* Whether the stage shows counts, as against ones and zeros. */
gboolean tailor_supermatrix_has_counts (const TailorSupermatrix *self);
/* The marks that can occur in @block, as bits. */
guint tailor_supermatrix_get_marks (const TailorSupermatrix *self, TailorBlock block);
/* Whether @block is all zero by construction at this stage. */
gboolean tailor_supermatrix_is_null (const TailorSupermatrix *self, TailorBlock block);

/* Whether the order shown is that of a method other than TAILOR. */
static inline gboolean
tailor_supermatrix_shows_own_order (const TailorSupermatrix *self)
{
  return self->options.stage == TAILOR_STAGE_G && self->now->source->own_order;
}

static inline TailorSide
tailor_block_get_side (TailorBlock block, TailorMatrixAxis axis)
{
  return axis == TAILOR_MATRIX_ROWS ? block / 2 : block % 2;
}

/* Whether it is N or X, which set elements against their own kind. */
static inline gboolean
tailor_block_is_square (TailorBlock block)
{
  return block == TAILOR_BLOCK_N || block == TAILOR_BLOCK_X;
}

static inline TailorBlock
tailor_cell_get_block (const TailorCell *cell)
{
  return 2 * cell->row.side + cell->column.side;
}

static inline TailorElement
tailor_cell_get_element (const TailorCell *cell, TailorMatrixAxis axis)
{
  return axis == TAILOR_MATRIX_ROWS ? cell->row : cell->column;
}

static inline gboolean
tailor_element_equal (TailorElement a, TailorElement b)
{
  return a.side == b.side && a.index == b.index;
}

/* An element's position along a whole axis, and back. */
static inline gsize
tailor_supermatrix_get_position (const TailorSupermatrix *self, TailorElement element)
{
  return (element.side == TAILOR_SIDE_PERSONS ? self->n[TAILOR_SIDE_ITEMS] : 0)
         + self->places[element.side][element.index];
}

static inline TailorElement
tailor_supermatrix_get_element (const TailorSupermatrix *self, gsize position)
{
  const gsize n_items = self->n[TAILOR_SIDE_ITEMS];
  const TailorSide side = position < n_items ? TAILOR_SIDE_ITEMS : TAILOR_SIDE_PERSONS;

  return (TailorElement){ side,
                          self->order[side][position < n_items ? position : position - n_items] };
}

/* The length of an axis. */
static inline gsize
tailor_supermatrix_get_size (const TailorSupermatrix *self)
{
  return self->n[TAILOR_SIDE_ITEMS] + self->n[TAILOR_SIDE_PERSONS];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorSupermatrix, tailor_supermatrix_unref)
