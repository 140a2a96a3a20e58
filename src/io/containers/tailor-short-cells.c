#include "io/containers/tailor-short-cells.h"

#include "io/tailor-bytes.h"

#define HIGH_BITS TAILOR_EACH_BYTE (0x80)
#define EVERY_OTHER_BYTE G_GUINT64_CONSTANT (0x8000800080008000)

/* Whether each byte of @word is a separator, or a lone character that is its own code. Those from
 * the asterisk up include no quotation mark and no white space. */
static inline gboolean
has_only_characters (guint64 word, guint64 separators)
{
  const guint64 others = separators ^ HIGH_BITS;
  const guint64 plain = ((word & ~HIGH_BITS) + TAILOR_EACH_BYTE (0x80 - '*')) & ~word;

  return (others & ((others << 8) | ~plain)) == 0;
}

/* Stores the byte before each separator, or nothing for an empty cell. Returns the new end. */
static inline guint8 *
store_characters (guint8 *codes, guint64 word, guint64 separators)
{
  const guint64 before = (word & ~((separators >> 7) * 0xff)) << 8;

  if (separators == EVERY_OTHER_BYTE)
    {
      for (guint i = 0; i < 4; i++)
        codes[i] = word >> (16 * i);
      return codes + 4;
    }

#pragma GCC unroll 8
  for (guint i = 0; i < 8; i++)
    {
      *codes = before >> (8 * i);
      codes += (separators >> (8 * i + 7)) & 1;
    }

  return codes;
}

/* The highest bit of each quotation mark and line end in @word. */
static inline guint64
find_parser_bytes (guint64 word)
{
  return tailor_bytes_equal (word, TAILOR_EACH_BYTE ('"'))
         | tailor_bytes_equal (word, TAILOR_EACH_BYTE ('\n'))
         | tailor_bytes_equal (word, TAILOR_EACH_BYTE ('\r'));
}

/* The first cell of the latest row, in the input. A long file opens row after row with the same id.
 */
typedef struct
{
  const char *text; /* (nullable) */
  gsize length;
} Opening;

/* Eight bytes can be read at @text. */
static inline gboolean
repeats_opening (const Opening *self, const char *text, gsize length)
{
  if (self->text == NULL || self->length != length || length == 0)
    return FALSE;

  return length <= sizeof (guint64)
             ? (tailor_bytes_load (text) ^ tailor_bytes_load (self->text)) << (64 - 8 * length) == 0
             : memcmp (text, self->text, length) == 0;
}

/* The first separator, line end or quotation mark from @at on, or NULL if none is well before @end.
 */
static inline const char *
find_cell_end (const char *at, const char *end, char separator)
{
  for (; end - at > (gssize) sizeof (guint64); at += sizeof (guint64))
    {
      const guint64 word = tailor_bytes_load (at);
      const guint64 stops =
          tailor_bytes_equal (word, TAILOR_EACH_BYTE (separator)) | find_parser_bytes (word);

      if (stops != 0)
        return at + __builtin_ctzll (stops) / 8;
    }

  return NULL;
}

/* Adds the cell at @at, of any length. If it ends its line, it also ends the row and adds the first
 * cell of the next, so as to stop after a separator. Returns where that is, or NULL if nothing was
 * added because libcsv is needed. */
static const char *
add_plain_cell (TailorGrid *grid, Opening *opening, const char *at, const char *end, char separator)
{
  const char *stop = find_cell_end (at, end, separator);
  const char *line, *next_stop;

  if (stop == NULL || *stop == '"' || (*stop == '\r' && stop[1] != '\n'))
    return NULL;
  if (*stop == separator)
    {
      tailor_grid_add (grid, at, stop - at);
      return stop + 1;
    }

  line = stop + (*stop == '\r' ? 2 : 1);
  next_stop = find_cell_end (line, end, separator);
  if (next_stop == NULL || *next_stop != separator)
    return NULL;

  tailor_grid_add (grid, at, stop - at);
  tailor_grid_end_row (grid);
  if (repeats_opening (opening, line, next_stop - line) && tailor_grid_is_sound (grid))
    tailor_grid_repeat_first_cell (grid);
  else
    tailor_grid_add (grid, line, next_stop - line);
  *opening = (Opening){ line, next_stop - line };

  return next_stop + 1;
}

const char *
tailor_short_cells_add (TailorShortCells *self,
                        TailorGrid *grid,
                        const char *at,
                        const char *end,
                        char separator)
{
  /* There is room for a cell from each byte, so the codes do not move. */
  guint8 *codes = tailor_grid_reserve (grid, end - at);
  const guint8 *row = tailor_grid_get_open_row (grid);
  Opening opening = { 0 };

  if (codes == NULL)
    return at;

  while (end - at > (gssize) sizeof (guint64))
    {
      const guint64 word = tailor_bytes_load (at);
      const guint64 separators = tailor_bytes_equal (word, TAILOR_EACH_BYTE (separator));
      const guint64 text = word & (separators ^ (separators - 1));
      const guint32 column = codes - row;
      const gsize slot = (guint16) ((text * 0x9e3779b97f4a7c15 >> 48) + column);

      if (separators != 0 && has_only_characters (word, separators))
        {
          codes = store_characters (codes, word, separators);
          at += 8 - __builtin_clzll (separators) / 8;
          continue;
        }

      if (separators != 0 && self->slots[slot].text == text && self->slots[slot].column == column)
        *codes = self->slots[slot].code;
      else if (separators == 0 || find_parser_bytes (text) != 0)
        {
          const char *next;

          tailor_grid_commit (grid, codes);
          next = add_plain_cell (grid, &opening, at, end, separator);
          if (next == NULL || !tailor_grid_is_sound (grid))
            return next != NULL ? next : at;
          at = next;
          row = tailor_grid_get_open_row (grid);
          codes = tailor_grid_get_end (grid);
          continue;
        }
      else
        {
          tailor_grid_commit (grid, codes);
          tailor_grid_add_text (grid, at, __builtin_ctzll (separators) / 8);
          if (!tailor_grid_is_sound (grid))
            return at;
          if (*codes != TAILOR_CODE_SPILLED)
            self->slots[slot] = (TailorShortCell){ text, column, *codes };
        }
      codes++;
      at += __builtin_ctzll (separators) / 8 + 1;
    }

  tailor_grid_commit (grid, codes);

  return at;
}
