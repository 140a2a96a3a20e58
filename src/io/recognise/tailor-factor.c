#include "io/recognise/tailor-factor.h"

#include <glib/gi18n.h>

#define ROWS_BETWEEN_CHECKS (1 << 16)
#define NO_LEVEL G_MAXUINT32

/* In a sorted file the text is that of the row before, or the next in order: no need to hash it. */
static guint32
find_index (TailorFactor *self, const char *text, guint32 previous)
{
  gpointer number;
  guint32 index;

  for (guint32 guess = previous; self->is_in_order && guess < MIN (previous + 2, self->texts->len);
       guess++)
    if (strcmp (text, self->texts->pdata[guess]) == 0)
      return guess;

  number = g_hash_table_lookup (self->numbers, text);
  if (number == NULL)
    {
      char *copy = g_string_chunk_insert (self->copies, text);

      g_ptr_array_add (self->texts, copy);
      number = GUINT_TO_POINTER (self->texts->len);
      g_hash_table_insert (self->numbers, copy, number);
    }
  index = GPOINTER_TO_UINT (number) - 1;
  self->is_in_order = index == previous || index == previous + 1;

  return index;
}

/* Finds the level of each row. Most rows need no text: a code is looked up once, and rows that
 * repeat an id share its copy in the grid. */
gboolean
tailor_factor_read (TailorFactor *self,
                    const TailorFrame *frame,
                    gsize limit,
                    TailorReading *reading,
                    GError **error)
{
  const gsize column = self->column;
  guint32 by_code[TAILOR_N_CODES], index = 0;
  const char *previous = NULL;

  memset (by_code, 0xff, sizeof by_code);
  self->texts = g_ptr_array_new ();
  self->copies = g_string_chunk_new (1 << 16);
  self->numbers = g_hash_table_new (g_str_hash, g_str_equal);
  self->first_rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->indices = g_new (guint32, frame->n_rows);
  for (gsize i = 0; i < frame->n_rows; i++)
    {
      const guint8 code = tailor_frame_get_code (frame, i, column);
      const char *text;

      if (i % ROWS_BETWEEN_CHECKS == 0 && !tailor_context_check (reading->context, error))
        return FALSE;
      if (by_code[code] != NO_LEVEL)
        {
          self->indices[i] = by_code[code];
          continue;
        }

      text = column == 0 && code == TAILOR_CODE_SPILLED
                 ? tailor_grid_peek_spilled (frame->grid, frame->rows[i])
                 : tailor_frame_get_text (frame, i, column);
      if (text == previous)
        {
          self->indices[i] = index;
          continue;
        }
      if (*text == '\0')
        return tailor_input_error (
            error,
            _ ("%s is empty, but each answer needs its person and its item. Fill it in, or remove "
               "the row."),
            tailor_frame_name_cell (frame, frame->rows[i], column, reading));

      previous = text;
      self->indices[i] = index = find_index (self, text, index);
      if (code != TAILOR_CODE_SPILLED)
        by_code[code] = index;
      if (index == self->first_rows->len)
        g_array_append_val (self->first_rows, (guint32){ i });
      if (index == limit)
        break;
    }

  return TRUE;
}

void
tailor_factor_clear (TailorFactor *self)
{
  g_clear_pointer (&self->texts, g_ptr_array_unref);
  g_clear_pointer (&self->numbers, g_hash_table_unref);
  g_clear_pointer (&self->copies, g_string_chunk_free);
  g_free (self->indices);
  g_clear_pointer (&self->first_rows, g_array_unref);
}
