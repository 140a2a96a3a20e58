/* The shape of compact rows of bits: compressed sparse rows, over 64-bit words.
 *
 * Each row has room for some of its cells, and keeps only the words that hold one of them. The kept
 * words of all rows lie end to end, and the shape says where each belongs in its full row. Any
 * number of arrays can share one shape: those of words, such as right and wrong answers, and those
 * with a value for each cell that there is room for, such as points. */

#pragma once

#include "core/tailor-bits.h"

/* The index of a word or a cell that is not kept. */
#define TAILOR_NOT_KEPT G_MAXSIZE

/* Reference counted and immutable. It owns its arrays. */
typedef struct
{
  gsize n_words;
  gsize n_cells;
  guint32 *starts; /* Row i keeps the words from starts[i] to before starts[i + 1]. */
  /* By kept word: */
  guint32 *places; /* its place in the full row, rising within a row; */
  guint64 *room;   /* the cells that it has room for; */
  guint32 *ranks;  /* and the number of cells in all words before it. One more entry ends them. */
} TailorCompactShape;

/* Row i gets room for @columns[@starts[i]] to before @columns[@starts[i + 1]], which rise. The
 * cells are numbered as in @columns. */
TailorCompactShape *
tailor_compact_shape_new (gsize n_rows, const guint32 *starts, const guint32 *columns);
/* Returns NULL for a NULL @self. */
TailorCompactShape *tailor_compact_shape_ref (const TailorCompactShape *self);
void tailor_compact_shape_unref (TailorCompactShape *self);

/* The index of the word, or of the cell, at @row and @column; TAILOR_NOT_KEPT if there is no room
 * for that cell. Both search the row by halving. */
gsize tailor_compact_shape_find_word (const TailorCompactShape *self,
                                      gsize row,
                                      gsize column) G_GNUC_PURE;
gsize tailor_compact_shape_find_cell (const TailorCompactShape *self,
                                      gsize row,
                                      gsize column) G_GNUC_PURE;

/* The index of the cell at @bit of the kept @word, which has room for it. */
static inline gsize
tailor_compact_shape_get_cell (const TailorCompactShape *self, gsize word, guint bit)
{
  return self->ranks[word]
         + tailor_bits_count_word (self->room[word] & ((G_GUINT64_CONSTANT (1) << bit) - 1));
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorCompactShape, tailor_compact_shape_unref)
