#include "data/tailor-compact-shape.h"

static gsize
count_words (gsize n_rows, const guint32 *starts, const guint32 *columns)
{
  gsize n_words = 0;

  for (gsize i = 0; i < n_rows; i++)
    for (gsize k = starts[i]; k < starts[i + 1]; k++)
      n_words += k == starts[i] || columns[k] / 64 != columns[k - 1] / 64;

  return n_words;
}

TailorCompactShape *
tailor_compact_shape_new (gsize n_rows, const guint32 *starts, const guint32 *columns)
{
  TailorCompactShape *self = g_atomic_rc_box_new0 (TailorCompactShape);
  gsize n_words = 0;

  self->n_cells = starts[n_rows];
  self->n_words = count_words (n_rows, starts, columns);
  self->starts = g_new0 (guint32, n_rows + 1);
  self->places = g_new (guint32, self->n_words + 1);
  self->room = g_new (guint64, self->n_words + 1);
  self->ranks = g_new (guint32, self->n_words + 1);

  for (gsize i = 0; i < n_rows; i++)
    {
      for (gsize k = starts[i]; k < starts[i + 1]; n_words++)
        {
          const guint32 place = columns[k] / 64;
          guint64 room = 0;

          self->ranks[n_words] = k;
          for (; k < starts[i + 1] && columns[k] / 64 == place; k++)
            room |= G_GUINT64_CONSTANT (1) << (columns[k] % 64);
          self->places[n_words] = place;
          self->room[n_words] = room;
        }
      self->starts[i + 1] = n_words;
    }
  self->ranks[n_words] = self->n_cells;

  return self;
}

TailorCompactShape *
tailor_compact_shape_ref (const TailorCompactShape *self)
{
  return self != NULL ? g_atomic_rc_box_acquire ((TailorCompactShape *) self) : NULL;
}

static void
shape_clear (gpointer data)
{
  TailorCompactShape *self = data;

  g_free (self->starts);
  g_free (self->places);
  g_free (self->room);
  g_free (self->ranks);
}

void
tailor_compact_shape_unref (TailorCompactShape *self)
{
  g_atomic_rc_box_release_full (self, shape_clear);
}

gsize
tailor_compact_shape_find_word (const TailorCompactShape *self, gsize row, gsize column)
{
  const guint32 place = column / 64;
  gsize word = self->starts[row], n = self->starts[row + 1] - word;

  if (n == 0)
    return TAILOR_NOT_KEPT;

  for (; n > 1; n -= n / 2)
    word += self->places[word + n / 2] <= place ? n / 2 : 0;

  return self->places[word] == place && tailor_bits_get (&self->room[word], column % 64)
             ? word
             : TAILOR_NOT_KEPT;
}

gsize
tailor_compact_shape_find_cell (const TailorCompactShape *self, gsize row, gsize column)
{
  const gsize word = tailor_compact_shape_find_word (self, row, column);

  return word != TAILOR_NOT_KEPT ? tailor_compact_shape_get_cell (self, word, column % 64) : word;
}
