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

static gboolean
needs_parser (guint64 text)
{
  return (tailor_bytes_equal (text, TAILOR_EACH_BYTE ('"'))
          | tailor_bytes_equal (text, TAILOR_EACH_BYTE ('\n'))
          | tailor_bytes_equal (text, TAILOR_EACH_BYTE ('\r')))
         != 0;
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
  const guint8 *row = tailor_grid_get_codes (grid, grid->n_rows);

  if (codes == NULL)
    return at;

  while (end - at > (gssize) sizeof (guint64))
    {
      const guint64 word = tailor_bytes_load (at);
      const guint64 separators = tailor_bytes_equal (word, TAILOR_EACH_BYTE (separator));
      const guint64 text = word & (separators ^ (separators - 1));
      const guint32 column = codes - row;
      const gsize slot =
          ((text + column * G_GUINT64_CONSTANT (0x1000193)) * 0x9e3779b97f4a7c15) >> 52;

      if (separators == 0)
        break;
      if (has_only_characters (word, separators))
        {
          codes = store_characters (codes, word, separators);
          at += 8 - __builtin_clzll (separators) / 8;
          continue;
        }

      if (self->slots[slot].text == text && self->slots[slot].column == column)
        *codes = self->slots[slot].code;
      else if (needs_parser (text))
        break;
      else
        {
          tailor_grid_commit (grid, codes);
          tailor_grid_add_text (grid, at, __builtin_ctzll (separators) / 8);
          if (!tailor_grid_check (grid, NULL))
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
