/* What the user is shown of the codes, and asked about them. */

#include <glib/gi18n.h>

#include "io/recognise/tailor-coding-private.h"

static int
compare_codes (gconstpointer a, gconstpointer b)
{
  const TailorPreviewCode *first = a, *second = b;

  return (first->count < second->count) - (first->count > second->count);
}

void
tailor_coding_show_codes (const Decision *self)
{
  GArray *codes = self->reading->preview->codes;
  g_autoptr (GPtrArray) texts = g_ptr_array_new ();

  for (const Value *value = self->values; value < self->end; value++)
    {
      TailorPreviewCode *code;
      guint index;

      if (!g_ptr_array_find_with_equal_func (texts, value->text, g_str_equal, &index)
          && !g_ptr_array_find_with_equal_func (texts, value->text, (GEqualFunc) tailor_cell_equal,
                                                &index))
        {
          if ((index = texts->len) == MAX_PREVIEW_CODES)
            continue;
          g_ptr_array_add (texts, (char *) value->text);
          g_array_append_val (codes, ((TailorPreviewCode){ g_utf8_make_valid (value->text, -1), 0,
                                                           value->meaning }));
        }
      code = &g_array_index (codes, TailorPreviewCode, index);
      code->count += value->count;
      if (code->meaning != value->meaning)
        code->meaning = is_open (value) || code->meaning == TAILOR_MEANING_UNKNOWN
                            ? TAILOR_MEANING_UNKNOWN
                            : TAILOR_MEANING_BY_ITEM;
    }

  g_array_sort (codes, compare_codes);
}

static const char *
name_first_cell (const Decision *self, gsize column, guint8 code)
{
  const TailorFrame *frame = self->frame;
  gsize i = 0;

  while (i + 1 < frame->n_rows
         && tailor_grid_get_code (frame->grid, frame->rows[i], column) != code)
    i++;

  return tailor_frame_name_cell (frame, frame->rows[i], column, self->reading);
}

static int
compare_texts (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

gboolean
tailor_coding_ask_about_coding (const Decision *self, GError **error)
{
  g_autoptr (GPtrArray) texts = g_ptr_array_new ();

  for (const Value *value = self->values; value < self->end; value++)
    if (is_open (value))
      add_text_once (texts, value->text);
  g_ptr_array_sort (texts, compare_texts);

  if (texts->len == 2)
    return tailor_reading_ask (
        self->reading, "correct", error,
        _ ("The values are %s and %s, and the file does not say which is right. Choose the right "
           "one (--correct VALUE), or give a key if they are raw choices (--key FILE)."),
        tailor_reading_quote (self->reading, texts->pdata[0]),
        tailor_reading_quote (self->reading, texts->pdata[1]));

  return tailor_reading_ask (
      self->reading, "key", error,
      _ ("The answers are raw choices (%s) and need a key. Give a key file (--key FILE), or add a "
         "row whose id is KEY. If they are codes, say which are right (--correct VALUE)."),
      tailor_reading_quote_all (self->reading, texts));
}

gboolean
tailor_coding_ask_about_value (const Decision *self, const Value *value, GError **error)
{
  const char *place = name_first_cell (self, value->item->column, value->code);
  const char *text = tailor_reading_quote (self->reading, value->text);

  if (value->item->key != NULL)
    return tailor_reading_ask (
        self->reading, "missing-codes", error,
        _ ("%s: %s is not among the choices that the key suggests. Mend the cell, or say that it "
           "means missing (--missing-codes) or wrong (--incorrect)."),
        place, text);
  if (value->cell.number > 0 && !(value->cell.number > value->item->maximum)
      && tailor_reading_get (self->reading, "correct") == NULL)
    return tailor_reading_ask (
        self->reading, "partial-credit", error,
        _ ("%s: %s is neither right nor wrong. If it is partial credit, choose how that counts "
           "(--partial-credit wrong or right). Otherwise mend the cell, or say what it means "
           "(--correct, --incorrect or --missing-codes)."),
        place, text);

  return tailor_reading_ask (
      self->reading, "missing-codes", error,
      _ ("%s: %s is not a known code. Mend the cell, or say that it means right (--correct), wrong "
         "(--incorrect) or missing (--missing-codes)."),
      place, text);
}
