/* Rows of a grid that are nearly all alike, as those of a wide file are where most cells are empty
 * or NA. Each is kept as its differences from one background row. */

#pragma once

#include <glib.h>

/* It owns its arrays. */
typedef struct
{
  gsize width;
  guint8 *background;
  gsize n_filled;  /* The background's cells that are not 0. */
  gsize first_row; /* The grid's row for which starts[0] stands. */
  GArray *starts;  /* Of guint32: where each row's differences begin, and last their number. */
  GArray
      *differences; /* Of guint32: a column above a code. A packed row has its column 0 at least. */
} TailorPackedRows;

/* Takes the background from three @rows of codes, of which two agree in nearly every column. The
 * code @never is not taken. Returns NULL if they differ too much for packing to pay. */
TailorPackedRows *
tailor_packed_rows_new (const guint8 *const rows[3], gsize width, guint8 never, gsize first_row);
void tailor_packed_rows_free (TailorPackedRows *self);

/* Call it for every row from the first on. Returns whether the row was packed. */
gboolean tailor_packed_rows_add (TailorPackedRows *self, const guint8 *codes, gsize width);

/* The differences of a row. */
typedef struct
{
  const guint32 *first;
  const guint32 *end;
} TailorDifferences;

/* None for a row that is not packed, or a NULL @self. */
static inline TailorDifferences
tailor_packed_rows_get (const TailorPackedRows *self, gsize row)
{
  const guint32 *starts, *all;

  if (self == NULL || row < self->first_row || row - self->first_row + 1 >= self->starts->len)
    return (TailorDifferences){ 0 };

  starts = &g_array_index (self->starts, guint32, row - self->first_row);
  all = &g_array_index (self->differences, guint32, 0);

  return (TailorDifferences){ all + starts[0], all + starts[1] };
}

static inline gsize
tailor_difference_get_column (guint32 difference)
{
  return difference >> 8;
}

static inline guint8
tailor_difference_get_code (guint32 difference)
{
  return difference & 0xff;
}

static inline gboolean
tailor_packed_rows_has (const TailorPackedRows *self, gsize row)
{
  const TailorDifferences own = tailor_packed_rows_get (self, row);

  return own.first != own.end;
}

/* 0 for a row that is not packed, and past the end of one. */
guint8
tailor_packed_rows_get_code (const TailorPackedRows *self, gsize row, gsize column) G_GNUC_PURE;
/* Writes the codes of a packed @row to @codes. */
void tailor_packed_rows_unpack (const TailorPackedRows *self, gsize row, guint8 *codes);
/* The cells of a packed @row that are not 0. */
gsize tailor_packed_rows_count_filled (const TailorPackedRows *self, gsize row);
