#include "io/tailor-packed-rows.h"

#include "io/tailor-bytes.h"

/* A difference takes four bytes where a cell takes one. A row is packed if at most one cell in so
 * many differs. */
#define CELLS_PER_DIFFERENCE 8

TailorPackedRows *
tailor_packed_rows_new (const guint8 *const rows[3], gsize width, guint8 never, gsize first_row)
{
  TailorPackedRows *self;
  gsize n_unlike = 0;

  for (gsize c = 0; c < width; c++)
    n_unlike += rows[0][c] != rows[1][c] || rows[0][c] != rows[2][c];
  if (n_unlike * CELLS_PER_DIFFERENCE > 2 * width)
    return NULL;

  self = g_new0 (TailorPackedRows, 1);
  self->width = width;
  self->background = g_malloc0 (width + sizeof (guint64));
  self->first_row = first_row;
  self->starts = g_array_new (FALSE, TRUE, sizeof (guint32));
  self->differences = g_array_sized_new (FALSE, FALSE, sizeof (guint32), width);
  g_array_set_size (self->starts, 1);
  for (gsize c = 0; c < width; c++)
    {
      const guint8 code = rows[0][c] == rows[1][c] ? rows[0][c] : rows[2][c];

      self->background[c] = code != never ? code : 0;
      self->n_filled += self->background[c] != 0;
    }

  return self;
}

void
tailor_packed_rows_free (TailorPackedRows *self)
{
  g_free (self->background);
  g_array_unref (self->starts);
  g_array_unref (self->differences);
  g_free (self);
}

/* Writes the differences to @found, which has room for @most and eight more. Returns their number,
 * or 0 if there are more than @most. */
static gsize
find_differences (const TailorPackedRows *self, const guint8 *codes, guint32 *found, gsize most)
{
  gsize n = 0;

  found[n++] = codes[0];
  for (gsize first = 1; first < self->width && n <= most; first += 8)
    if (first + 8 > self->width
        || tailor_bytes_load (codes + first) != tailor_bytes_load (self->background + first))
      for (gsize c = first; c < MIN (first + 8, self->width); c++)
        {
          found[n] = c << 8 | codes[c];
          n += codes[c] != self->background[c];
        }

  return n <= most ? n : 0;
}

gboolean
tailor_packed_rows_add (TailorPackedRows *self, const guint8 *codes, gsize width)
{
  const gsize before = self->differences->len, most = width / CELLS_PER_DIFFERENCE;
  guint32 end = before;

  if (width == self->width)
    {
      g_array_set_size (self->differences, before + most + 8);
      end +=
          find_differences (self, codes, &g_array_index (self->differences, guint32, before), most);
      g_array_set_size (self->differences, end);
    }
  g_array_append_val (self->starts, end);

  return end > before;
}

guint8
tailor_packed_rows_get_code (const TailorPackedRows *self, gsize row, gsize column)
{
  const TailorDifferences own = tailor_packed_rows_get (self, row);
  const guint32 *at = own.first;

  if (own.first == own.end || column >= self->width)
    return 0;

  for (gsize n = own.end - own.first; n > 1; n -= n / 2)
    at += tailor_difference_get_column (at[n / 2]) <= column ? n / 2 : 0;

  return tailor_difference_get_column (*at) == column ? tailor_difference_get_code (*at)
                                                      : self->background[column];
}

void
tailor_packed_rows_unpack (const TailorPackedRows *self, gsize row, guint8 *codes)
{
  const TailorDifferences own = tailor_packed_rows_get (self, row);

  memcpy (codes, self->background, self->width);
  for (const guint32 *at = own.first; at != own.end; at++)
    codes[tailor_difference_get_column (*at)] = tailor_difference_get_code (*at);
}

gsize
tailor_packed_rows_count_filled (const TailorPackedRows *self, gsize row)
{
  const TailorDifferences own = tailor_packed_rows_get (self, row);
  gsize n = self->n_filled;

  for (const guint32 *at = own.first; at != own.end; at++)
    n += (tailor_difference_get_code (*at) != 0)
         - (self->background[tailor_difference_get_column (*at)] != 0);

  return n;
}
