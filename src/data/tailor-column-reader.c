#include "data/tailor-column-reader.h"

TailorColumnReader *
tailor_column_reader_new (const TailorAnswers *answers)
{
  TailorColumnReader *self = g_new0 (TailorColumnReader, 1);

  self->answers = tailor_answers_ref (answers);
  if (answers->shape == NULL)
    self->transposed = tailor_answers_transpose (answers);
  else
    self->lists = tailor_answers_by_item_new (answers);

  return self;
}

void
tailor_column_reader_free (TailorColumnReader *self)
{
  tailor_answers_unref (self->answers);
  g_clear_pointer (&self->transposed, tailor_answers_unref);
  g_clear_pointer (&self->lists, tailor_answers_by_item_free);
  g_free (self);
}

/* Returns the number of answers. */
static gsize
read_dense (const TailorColumnReader *self,
            gsize item,
            guint32 *restrict persons,
            guint8 *restrict points)
{
  const TailorAnswers *answers = self->answers;
  const TailorAnswerRow row = tailor_answers_get_row (self->transposed, item);
  gsize n = 0;

  for (gsize w = 0; w < row.n_words; w++)
    for (guint64 right = row.right[w], word = right | row.wrong[w]; word != 0; n++)
      {
        points[n] = (right & word & -word) != 0;
        persons[n] = 64 * w + tailor_bits_pop (&word);
      }
  for (gsize k = 0; answers->points != NULL && k < n; k++)
    points[k] = answers->points[persons[k] * answers->n_items + item];

  return n;
}

void
tailor_column_reader_read (const TailorColumnReader *self, gsize item, TailorItemColumn *column)
{
  const TailorAnswersByItem *lists = self->lists;

  if (lists != NULL)
    {
      column->n = lists->starts[item + 1] - lists->starts[item];
      column->persons = lists->persons + lists->starts[item];
      column->points = lists->points + lists->starts[item];
      return;
    }

  if (column->own_persons == NULL)
    {
      column->persons = column->own_persons = g_new (guint32, self->answers->n_persons + 1);
      column->points = column->own_points = g_new (guint8, self->answers->n_persons + 1);
    }
  column->n = read_dense (self, item, column->own_persons, column->own_points);
}

void
tailor_item_column_clear (TailorItemColumn *self)
{
  g_free (self->own_persons);
  g_free (self->own_points);
}
