/* The persons or the items of a long file, as numbers. */

#pragma once

#include "io/recognise/tailor-frame.h"

/* The different texts of a column, in the order in which they first appear. */
typedef struct
{
  gsize column;
  GPtrArray *texts;
  GStringChunk *copies; /* Of the texts, which lie far apart in the grid. */
  GHashTable *numbers;  /* A text → its index plus one. */
  guint32 *indices;     /* For each row. */
  gboolean is_in_order; /* The latest text was that of the row before, or the next in order. */
  GArray *first_rows;   /* Of guint32, for each text. */
} TailorFactor;

/* Reads self->column of @frame; all else in @self is zero. It stops once it has more texts than
 * @limit. Fails at an empty cell, or if cancelled. */
gboolean tailor_factor_read (TailorFactor *self,
                             const TailorFrame *frame,
                             gsize limit,
                             TailorReading *reading,
                             GError **error);
void tailor_factor_clear (TailorFactor *self);
